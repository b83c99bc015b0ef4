//! `unrolled`, and erasing that follows the shape: code for each y modulo 8 too, so that nothing is counted.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::Hash;

use crate::art::{Art, Grid};
use crate::bytes::Constants;
use crate::code::{Code, Output, THIRD, THIRD_BOTH, Time, ops};
use crate::dispatch::{Index, Surface, Target, address};
use crate::erase::both_addresses;
use crate::path::{Footprint, Stop, footprint, tour};

pub fn draw(art: &Art, out: &mut Output, stem: &str, targets: &[Target]) -> Time {
    let compile = |grid: &Grid| {
        let (constants, footprint) = (Constants::choose(grid, &['e', 'd', 'c', 'b']), footprint(grid));
        std::array::from_fn(|first| {
            let mut run = Run::new(first);
            constants.load(&mut run.code);
            for stop in tour(&footprint, first) {
                run.go(stop, false);
                constants.apply(&mut run.code, grid[8 * stop.cell + stop.line - first][stop.column]);
            }
            run.code.ops("ret");
            run
        })
    };
    let start = |code: &mut Code, surface| address(code, surface, 'h', 'l');
    by_line(art, out, stem, targets, &|grid| grid, &compile, &start, THIRD)
}

/// Restores just the bytes that were drawn.
pub fn erase(art: &Art, out: &mut Output, target: &Target) -> Time {
    let compile = |footprint: &Footprint| std::array::from_fn(|first| restore(footprint, first));
    let targets = std::slice::from_ref(target);
    by_line(art, out, &target.0, targets, &|grid| footprint(&grid), &compile, &both_addresses, THIRD_BOTH)
}

/// Copies the bytes of `footprint` from HL to DE, which start on line `first` of a cell.
pub fn restore(footprint: &Footprint, first: usize) -> Run {
    let (mut run, stops) = (Run::new(first), tour(footprint, first));
    for (index, &stop) in stops.iter().enumerate() {
        run.go(stop, true);
        // `ldi` and `ldd` move the pointers for 2 T more than a plain copy.
        let next = stops
            .get(index + 1)
            .filter(|next| next.cell == stop.cell)
            .map_or(stop.column, |next| next.column);
        let (copy, column) = match next.cmp(&stop.column) {
            Ordering::Greater => ("ldi", stop.column + 1),
            Ordering::Less => ("ldd", stop.column - 1),
            Ordering::Equal => ("ld a,(hl) : ld (de),a", stop.column),
        };
        run.code.ops(copy);
        run.at.column = column;
    }
    run.code.ops("ret");
    run
}

/// Code for a known line of a cell, and where it has got to.
pub struct Run {
    pub code: Code,
    at: Stop,
}

impl Run {
    fn new(first: usize) -> Run {
        Run { code: Code::default(), at: Stop { cell: 0, line: first, column: 0 } }
    }

    /// Moves HL, and DE with it if `both`.
    fn go(&mut self, to: Stop, both: bool) {
        let from = std::mem::replace(&mut self.at, to);
        let across = to.column as i32 - from.column as i32;
        if to.cell == from.cell {
            self.code.add(if both { &['l', 'e'] } else { &['l'] }, across);
        }
        for cell in from.cell..to.cell {
            ops!(self.code, "ld a,l : add a,{} : ld l,a", if cell == from.cell { 32 + across } else { 32 });
            self.code.ops(if both { "ld e,a : call c,__third_both" } else { "call c,__third_hl" });
        }
        self.code.add(if both { &['h', 'd'] } else { &['h'] }, to.line as i32 - from.line as i32);
    }

    /// Its cycles at a given y, when entering a new third adds `third`.
    pub fn time(&self, third: u32) -> impl Fn(usize) -> u32 + use<> {
        let (cycles, cells) = (self.code.cycles, self.at.cell);
        move |y| cycles + third * ((y / 8 % 8 + cells) / 8) as u32
    }
}

/// Compiles each different `key` of the art for all eight lines, and makes the entries that choose.
#[expect(clippy::too_many_arguments, reason = "drawing and erasing differ in just these")]
fn by_line<Key: Eq + Hash>(
    art: &Art,
    out: &mut Output,
    stem: &str,
    targets: &[Target],
    key: &dyn Fn(Grid) -> Key,
    compile: &dyn Fn(&Key) -> [Run; 8],
    start: &dyn Fn(&mut Code, Surface),
    third: u32,
) -> Time {
    let (copies, top) = (Index::of(art), art.bounds.top);
    let mut known = HashMap::new();
    let (mut names, mut times, mut cases) = (Vec::new(), Vec::new(), Vec::new());
    for (frame, _, shift) in copies.cases() {
        cases.push(*known.entry(key(art.shifted(frame, shift))).or_insert_with_key(|key| {
            let (name, runs) = (format!("{stem}_f{frame}_s{shift}"), compile(key));
            for (line, run) in runs.iter().enumerate() {
                let label = format!("{name}_y{line}");
                let mut code = Code::at(&label);
                code.append(&run.code);
                out.own(
                    code.piece(&label, &format!("{shift} pixels to the right, from line {line} of a cell.")),
                );
            }
            names.push(name);
            times.push(runs.map(|run| run.time(third)));
            times.len() - 1
        }));
    }
    // Frames of one outline are erased alike, and then need not be told apart.
    let shifts = art.shifts().count();
    let is_one = cases.chunks(shifts).all(|frame| frame == &cases[..shifts]);
    let index = Index { by_line: true, frames: if is_one { 1 } else { art.frames() }, ..copies };
    let routine =
        |(frame, y, shift)| format!("{}_y{}", names[cases[copies.position(frame, 0, shift)]], (y + top) % 8);
    let routines: Vec<_> = index.cases().map(routine).collect();
    let starts = targets.iter().map(|(label, surface)| {
        let mut code = Code::at(label);
        let switch = index.switch(&mut code, out, &format!("{stem}_jumps"), &routines);
        code.add(&['d'], top as i32);
        start(&mut code, *surface);
        switch.go(&mut code, "jp");
        out.own(code.piece(label, "A = frame, D = y, E = x."));
        code.cycles
    });
    let start = starts.collect::<Vec<_>>()[0];
    Box::new(move |frame, shift, y| {
        start + times[cases[copies.position(frame, 0, shift)]][(y + top) % 8](y + top)
    })
}
