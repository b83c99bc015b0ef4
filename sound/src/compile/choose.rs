//! Choosing each token by looking a few bytes ahead.

use super::format::MAX_WAIT;
use super::history::History;
use super::moves::{BYTE, Move, Place, Section};

/// What a tenth of a byte is expected to buy. At this rate a byte stands for about seven literals,
/// which gave the smallest results over a set of real tunes.
const PROGRESS_PER_PRICE: i32 = 18;

/// A way on from the place that is being decided.
#[derive(Clone, Copy)]
struct Path {
    first: Move,
    price: i32,
    to: Place,
}

pub struct Chooser<'a> {
    section: &'a Section<'a>,
    /// Paths are followed until they cost this much. With 0, only their first moves are compared.
    horizon: i32,
    /// For each frame, the tokens that those before it would need without phrases, in 27ths.
    progress: Vec<i32>,
    /// The moves from places ahead, by frame. They miss the latest tokens, which does little harm.
    known: Vec<Vec<(Place, Vec<Move>)>>,
}

impl<'a> Chooser<'a> {
    pub fn new(section: &'a Section, horizon: i32) -> Chooser<'a> {
        let mut progress = vec![0];
        let mut sum = 0;
        for &cycles in &section.plain[..section.wants.len()] {
            sum += if cycles > section.tariff.cycles.idle {
                MAX_WAIT as i32
            } else {
                1
            };
            progress.push(sum);
        }
        Chooser {
            section,
            horizon,
            known: vec![Vec::new(); progress.len()],
            progress,
        }
    }

    /// The first move of the path that gets furthest for its price.
    pub fn choose(&mut self, history: &History, from: Place) -> Move {
        let moves = self.section.moves(history, from);
        let start = |first: Move| Path {
            first,
            price: first.price,
            to: first.to,
        };
        let mut open: Vec<_> = moves.into_iter().map(start).collect();
        if let [only] = open[..] {
            return only.first;
        }
        let mut best = (i32::MIN, open[0].first);
        let mut furthest = from.frame;
        let mut onsets = Vec::new();
        while let Some(path) = take_cheapest(&mut open) {
            let frame = path.to.frame;
            let worth = self.progress[frame] - path.price * PROGRESS_PER_PRICE;
            if worth > best.0 {
                best = (worth, path.first);
            }
            let Some(want) = self.section.wants.get(frame) else {
                continue;
            };
            // A dearer path that is behind can only win by starting a phrase with its note.
            let is_hopeful = frame > furthest || want.is_onset && !onsets.contains(&frame);
            if !is_hopeful || path.price + BYTE > self.horizon {
                continue;
            }
            furthest = furthest.max(frame);
            onsets.push(frame);
            let horizon = self.horizon;
            for next in self.moves_from(history, path.to) {
                let price = path.price + next.price;
                if price <= horizon {
                    open.push(Path {
                        price,
                        to: next.to,
                        ..path
                    });
                }
            }
        }
        best.1
    }

    fn moves_from(&mut self, history: &History, place: Place) -> &[Move] {
        let known = &mut self.known[place.frame];
        let index = known.iter().position(|(other, _)| *other == place);
        let index = index.unwrap_or_else(|| {
            known.push((place, self.section.moves(history, place)));
            known.len() - 1
        });
        &known[index].1
    }
}

/// Of those that cost the same, the one that has got furthest.
fn take_cheapest(paths: &mut Vec<Path>) -> Option<Path> {
    let rank = |&index: &usize| (paths[index].price, std::cmp::Reverse(paths[index].to.frame));
    let index = (0..paths.len()).min_by_key(rank)?;
    Some(paths.remove(index))
}
