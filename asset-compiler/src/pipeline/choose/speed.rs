//! What a choice costs beyond its variants' own cycles: the cache's misses, and contention.

use super::Candidate;
use crate::SpriteReport;
use crate::link::{Body, Layout, Memory, Piece};

/// The piece that the code of `cached` sprites runs from.
const SPRITE_CACHE: &str = "__sprite_cache";

/// How much longer a sprite takes over a whole frame if its code lies in contended memory, and if
/// the tables that it reads do. The first was measured on a 48K, and the second is in proportion to
/// the reads.
const CONTENDED_CODE: f64 = 0.16;
const CONTENDED_TABLES: f64 = 0.04;

/// What some sprites ask of the cache together.
#[derive(Clone, Copy, Default)]
pub(super) struct CacheLoad {
    /// The cache's bytes, or 0 if none of them is drawn from it.
    pub size: u32,
    /// The parts of its bytes and of its blocks that they would fill.
    bytes: f64,
    blocks: f64,
    /// Their cycles in a frame if every drawing missed.
    all_missing: f64,
}

impl CacheLoad {
    /// The same with one more sprite.
    pub fn with(self, report: Option<&SpriteReport>) -> CacheLoad {
        let Some((weight, cache)) = report.and_then(|it| Some((it.weight, it.cache?))) else {
            return self;
        };
        // One alone faces one way for long enough that turning round hardly counts.
        let in_use = if cache.is_mirrored && weight <= 1 {
            0.5
        } else {
            1.0
        };
        let part = |its: u32, whole: u32| in_use * f64::from(its) / f64::from(whole);
        CacheLoad {
            size: cache.size,
            bytes: self.bytes + part(cache.bytes, cache.size),
            blocks: self.blocks + part(cache.blocks, cache.most_blocks),
            all_missing: self.all_missing + f64::from(weight) * f64::from(cache.miss),
        }
    }

    /// The cycles that misses take in a frame, if frames and shifts are drawn in no order.
    pub fn cycles(self) -> u64 {
        let held = 1.0 / self.bytes.max(self.blocks).max(1.0);
        ((1.0 - held) * self.all_missing) as u64
    }
}

/// The cycles in a frame that `picks` lose to contention, where `layout` has put them.
pub(super) fn contention(picks: &[&Candidate], layout: &Layout, memory: &Memory) -> u64 {
    let slow = memory.target.model().contended_locations();
    // Each piece that is in steady use, with its bytes and those of them that are contended.
    let hot = layout.pieces.iter().filter(|it| !it.object.piece.cold);
    let measured: Vec<_> = hot
        .map(|placed| {
            let contended = slow.within(memory.span_of(placed)).size();
            (&placed.object.piece, placed.object.size, contended)
        })
        .collect();
    let part = |counts: &dyn Fn(&Piece) -> bool| {
        let pieces = measured.iter().filter(|(piece, ..)| counts(piece));
        let (all, contended) = pieces.fold((0, 0), |sums, it| (sums.0 + it.1, sums.1 + it.2));
        f64::from(contended) / f64::from(all.max(1))
    };
    let loss = |pick: &&Candidate| {
        let is_cached = pick.report.as_ref().is_some_and(|it| it.cache.is_some());
        let is_own = |piece: &Piece| {
            piece
                .owner
                .as_ref()
                .is_some_and(|it| it.name == pick.name())
        };
        let code = part(&|piece| match piece.body {
            Body::Source(_) => piece.owner.is_none() || is_own(piece),
            _ => is_cached && piece.name == SPRITE_CACHE,
        });
        let tables = part(&|piece| matches!(piece.body, Body::Bytes(_)) && is_own(piece));
        pick.cycles as f64 * (CONTENDED_CODE * code + CONTENDED_TABLES * tables)
    };
    picks.iter().map(loss).sum::<f64>() as u64
}
