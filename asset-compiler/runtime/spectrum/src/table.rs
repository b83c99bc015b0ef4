//! `table`: one routine a size reads pre-shifted mask and sprite pairs, at 40 T a byte.
//!
//! Each shift is only as wide as it needs to be, and every other row is stored from the right.

use std::collections::HashMap;

use tapesmith_link::Piece;

use crate::art::Art;
use crate::cells::Job;
use crate::code::{Code, Output, Time};
use crate::dispatch::{Index, Target, address, switch_by_box};
use crate::erase::box_time;

pub fn draw(art: &Art, out: &mut Output, stem: &str, targets: &[Target]) -> Time {
    let (index, bounds) = (Index::of(art), art.bounds);
    let job = |columns: usize| Job::Draw { is_long: 2 * columns * bounds.height > 256 };
    let mut known = HashMap::new();
    let mut copy = |(frame, _, shift): (usize, usize, usize)| {
        let left = bounds.left as i32 - ((bounds.left + shift) % 8) as i32;
        let mut grid = art.grid(art.shown(frame, shift), left, art.columns(shift));
        grid.iter_mut().skip(1).step_by(2).for_each(|row| row.reverse());
        let bytes: Vec<_> = grid.iter().flatten().flat_map(|byte| [byte.keep, byte.flip]).collect();
        let label = known.entry(bytes).or_insert_with_key(|bytes| {
            let label = format!("{stem}_f{frame}_s{shift}");
            let piece = Piece::bytes(&label, bytes.clone());
            out.own(if bytes.len() > 256 { piece.aligned(2) } else { piece.within_page() });
            label
        });
        label.clone()
    };
    let copies: Vec<_> = index.cases().map(&mut copy).collect();
    let starts = targets.iter().map(|(label, surface)| {
        let mut code = Code::at(label);
        index.look_up(&mut code, out, &format!("{stem}_copies"), &copies);
        let routine = |columns, line| job(columns).label(columns, bounds.height, line);
        let (switch, _) = switch_by_box(&mut code, out, &format!("{stem}_jumps"), art, &[&routine]);
        address(&mut code, *surface, 'd', 'e');
        code.ops("ld h,b : ld l,c");
        switch.go(&mut code, "jp");
        out.own(code.piece(label, "A = frame, D = y, E = x."));
        code.cycles
    });
    let start = starts.collect::<Vec<_>>()[0];
    box_time(art, start, |columns| job(columns).routines(out, columns, bounds.height))
}
