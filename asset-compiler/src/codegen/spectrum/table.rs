//! `table`: one routine a size reads pre-shifted mask and sprite pairs, at 40 T a byte.
//!
//! Each shift is only as wide as it needs to be, and every other row is stored from the right.

use std::collections::HashMap;

use crate::link::Piece;

use super::art::Art;
use super::cells::Job;
use super::code::{Code, Output, Time};
use super::dispatch::{Index, Start, address, for_each_start, switch_by_box};
use super::erase::box_time;

pub fn draw(art: &Art, out: &mut Output, stem: &str, starts: &[Start]) -> Time {
    let index = Index::of(art);
    let bounds = art.bounds;
    let job = |columns: usize| Job::Draw {
        is_long: 2 * columns * bounds.height > 256,
    };
    let mut known = HashMap::new();
    let mut copies = Vec::new();
    for (frame, _, shift) in index.cases() {
        let left = bounds.left as i32 - ((bounds.left + shift) % 8) as i32;
        let mut grid = art.grid(art.shown(frame, shift), left, art.columns(shift));
        for row in grid.iter_mut().skip(1).step_by(2) {
            row.reverse();
        }
        let bytes: Vec<_> = grid
            .iter()
            .flatten()
            .flat_map(|byte| [byte.keep, byte.flip])
            .collect();
        if !known.contains_key(&bytes) {
            let label = format!("{stem}_f{frame}_s{shift}");
            let piece = Piece::bytes(&label, bytes.clone());
            out.own(if bytes.len() > 256 {
                piece.aligned(2)
            } else {
                piece.within_page()
            });
            known.insert(bytes.clone(), label);
        }
        copies.push(known[&bytes].clone());
    }
    let start = for_each_start(starts, |Start { label, surface }| {
        let mut code = Code::at(label);
        index.look_up(&mut code, out, &format!("{stem}_copies"), &copies);
        let routine = |columns, line| job(columns).label(columns, bounds.height, line);
        let (switch, _) = switch_by_box(&mut code, out, &format!("{stem}_jumps"), art, &[&routine]);
        address(&mut code, *surface, 'd', 'e');
        code.ops("ld h,b : ld l,c");
        switch.go(&mut code, "jp");
        out.own(code.piece());
        code.cycles
    });
    box_time(art, start, |columns| {
        job(columns).routines(out, columns, bounds.height)
    })
}
