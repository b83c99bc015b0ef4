//! `unrolled`, and erasing that follows the shape: code for each y modulo 8 too, so that nothing is
//! counted.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use super::art::{Art, Grid};
use super::bytes::Constants;
use super::code::{Code, Output, Time, ops};
use super::dispatch::{Index, Start, Surface, address, for_each_start};
use super::erase::both_addresses;
use super::helpers::HELPERS;
use super::path::{Footprint, Stop, footprint, tour};

pub fn draw(art: &Art, out: &mut Output, stem: &str, starts: &[Start]) -> Time {
    let compile = |grid: &Grid| {
        let constants = Constants::choose(grid, &['e', 'd', 'c', 'b']);
        let footprint = footprint(grid);
        std::array::from_fn(|first| {
            let mut run = Run::new(first);
            constants.load(&mut run.code);
            for stop in tour(&footprint, first) {
                run.go(stop, false);
                constants.apply(
                    &mut run.code,
                    grid[8 * stop.cell + stop.line - first][stop.column],
                    false,
                );
            }
            run.code.ops("ret");
            run
        })
    };
    let find_address = |code: &mut Code, surface| address(code, surface, 'h', 'l');
    by_line(
        art,
        out,
        stem,
        starts,
        &|grid| grid,
        &compile,
        &find_address,
        HELPERS.third,
    )
}

/// Restores just the bytes that were drawn.
pub fn erase(art: &Art, out: &mut Output, target: &Start) -> Time {
    let compile = |footprint: &Footprint| std::array::from_fn(|first| restore(footprint, first));
    let starts = std::slice::from_ref(target);
    by_line(
        art,
        out,
        &target.label,
        starts,
        &|grid| footprint(&grid),
        &compile,
        &both_addresses,
        HELPERS.third_both,
    )
}

/// Copies the bytes of `footprint` from HL to DE, which start on line `first` of a cell.
pub fn restore(footprint: &Footprint, first: usize) -> Run {
    let mut run = Run::new(first);
    let stops = tour(footprint, first);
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
        Run {
            code: Code::default(),
            at: Stop {
                cell: 0,
                line: first,
                column: 0,
            },
        }
    }

    /// Moves HL, and DE with it if `both`.
    fn go(&mut self, to: Stop, both: bool) {
        let from = std::mem::replace(&mut self.at, to);
        let across = to.column as i32 - from.column as i32;
        if to.cell == from.cell {
            self.code
                .add(if both { &['l', 'e'] } else { &['l'] }, across);
        }
        for cell in from.cell..to.cell {
            ops!(
                self.code,
                "ld a,l : add a,{} : ld l,a",
                if cell == from.cell { 32 + across } else { 32 }
            );
            self.code.ops(if both {
                "ld e,a : call c,__third_both"
            } else {
                "call c,__third_hl"
            });
        }
        self.code.add(
            if both { &['h', 'd'] } else { &['h'] },
            to.line as i32 - from.line as i32,
        );
    }

    /// Its cycles at a given y, when entering a new third adds `third`.
    pub fn time(&self, third: u32) -> impl Fn(usize) -> u32 + use<> {
        let cycles = self.code.cycles;
        let cells = self.at.cell;
        move |y| cycles + third * ((y / 8 % 8 + cells) / 8) as u32
    }
}

/// Compiles each different `key` of the art for all eight lines, and makes the entries that choose.
#[expect(
    clippy::too_many_arguments,
    reason = "drawing and erasing differ in just these"
)]
fn by_line<Key: Eq + Hash>(
    art: &Art,
    out: &mut Output,
    stem: &str,
    starts: &[Start],
    key: &dyn Fn(Grid) -> Key,
    compile: &dyn Fn(&Key) -> [Run; 8],
    find_address: &dyn Fn(&mut Code, Surface),
    third: u32,
) -> Time {
    let copies = Index::of(art);
    let top = art.bounds.top;
    let mut known = HashMap::new();
    let mut names = Vec::new();
    let mut times = Vec::new();
    let mut cases = Vec::new();
    for (frame, _, shift) in copies.cases() {
        let next = names.len();
        let case = match known.entry(key(art.shifted(frame, shift))) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(new) => {
                let name = format!("{stem}_f{frame}_s{shift}");
                let runs = compile(new.key());
                for (line, run) in runs.iter().enumerate() {
                    let mut code = Code::at(&format!("{name}_y{line}"));
                    code.append(&run.code);
                    out.own(
                        code.about(&format!(
                            "{shift} pixels to the right, from line {line} of a cell."
                        ))
                        .piece(),
                    );
                }
                names.push(name);
                times.push(runs.map(|run| run.time(third)));
                *new.insert(next)
            }
        };
        cases.push(case);
    }
    // Frames of one outline are erased alike, and then need not be told apart.
    let shifts = art.shifts().count();
    let is_one = cases.chunks(shifts).all(|frame| frame == &cases[..shifts]);
    let index = Index {
        by_line: true,
        frames: if is_one { 1 } else { art.frames() },
        ..copies
    };
    let routine = |(frame, y, shift)| {
        format!(
            "{}_y{}",
            names[cases[copies.position(frame, 0, shift)]],
            (y + top) % 8
        )
    };
    let routines: Vec<_> = index.cases().map(routine).collect();
    let start = for_each_start(starts, |Start { label, surface }| {
        let mut code = Code::at(label);
        let switch = index.switch(&mut code, out, &format!("{stem}_jumps"), &routines);
        code.add(&['d'], top as i32);
        find_address(&mut code, *surface);
        switch.go(&mut code, "jp");
        out.own(code.piece());
        code.cycles
    });
    Box::new(move |frame, shift, y| {
        start + times[cases[copies.position(frame, 0, shift)]][(y + top) % 8](y + top)
    })
}
