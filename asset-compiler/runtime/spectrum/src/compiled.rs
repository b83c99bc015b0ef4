//! `compiled`: each frame and shift is straight-line code.
//!
//! A step down the screen is `inc h`, and a count in B of the lines to the next character cell. Lines eight
//! apart reach their next cell together, so rows go in pairs, one through HL and one through DE, with one
//! count between them.

use std::collections::HashMap;

use crate::art::{Art, Grid};
use crate::bytes::Constants;
use crate::code::{CALL_TAKEN, Code, Output, THIRD, Time, ops};
use crate::dispatch::{Index, Target, address};
use crate::path::{footprint, zigzag};

/// With fewer rows than this, a second pointer does not pay for itself.
const PAIRED_ROWS: usize = 11;

/// Points HL eight lines below DE, given E in A, unless it carries into the next third.
const SPLIT: &str = "add a,32 : ld l,a : ld h,d";

/// What it adds when the first split carries.
const FIRST_THIRD: u32 = 37;

pub fn draw(art: &Art, out: &mut Output, stem: &str, targets: &[Target]) -> Time {
    let is_paired = art.bounds.height >= PAIRED_ROWS;
    let index = Index::of(art);
    let mut known: HashMap<Grid, usize> = HashMap::new();
    let (mut labels, mut times, mut cases) = (Vec::new(), Vec::new(), Vec::new());
    for (frame, _, shift) in index.cases() {
        cases.push(*known.entry(art.shifted(frame, shift)).or_insert_with_key(|grid| {
            let (picture, label) = (art.shown(frame, shift), format!("{stem}_f{frame}_s{shift}"));
            let copy = Copy::compile(&label, grid, is_paired);
            out.own(copy.code.piece(&label, &format!("Frame {picture}, {shift} pixels to the right.")));
            labels.push(label);
            times.push(copy.extra.map(|extra| extra + copy.code.cycles));
            times.len() - 1
        }));
    }
    let routines: Vec<_> = cases.iter().map(|&copy| labels[copy].clone()).collect();
    let starts = targets.iter().map(|(label, surface)| {
        let mut code = Code::at(label);
        let switch = index.switch(&mut code, out, &format!("{stem}_jumps"), &routines);
        code.add(&['d'], art.bounds.top as i32);
        code.ops("ld a,d : or $F8 : ld b,a");
        if is_paired {
            address(&mut code, *surface, 'd', 'e');
            code.ops(SPLIT);
        } else {
            address(&mut code, *surface, 'h', 'l');
        }
        switch.go(&mut code, if is_paired { "jp nc," } else { "jp" });
        let cycles = code.cycles;
        if is_paired {
            code.ops("ld a,h : add a,8 : ld h,a : jr .go");
        }
        out.own(code.piece(label, "A = frame, D = y, E = x."));
        cycles
    });
    let (start, top) = (starts.collect::<Vec<_>>()[0], art.bounds.top);
    Box::new(move |frame, shift, y| start + times[cases[index.position(frame, 0, shift)]][(y + top) % 64])
}

/// One frame at one shift, as it is being compiled.
struct Copy<'a> {
    code: Code,
    /// The cycles that taken calls add, by the first row's y modulo 64.
    extra: [u32; 64],
    grid: &'a Grid,
    constants: Constants,
    /// How many more times B is counted.
    steps_left: usize,
}

impl Copy<'_> {
    fn compile<'a>(label: &str, grid: &'a Grid, is_paired: bool) -> Copy<'a> {
        let mut rows = footprint(grid);
        rows.truncate(rows.iter().rposition(|row| !row.is_empty()).map_or(0, |last| last + 1));
        // Bands of sixteen rows go in pairs. What is left, from `single` on, goes through HL alone.
        let mut single = if is_paired && rows.len() > 8 { 16 } else { 0 };
        while single > 0 && rows.len() >= single + PAIRED_ROWS {
            single += 16;
        }
        let constants = Constants::choose(grid, if single > 0 { &['c'] } else { &['e', 'd', 'c'] });
        let steps_left = (single / 2 + rows.len().saturating_sub(single)).saturating_sub(1);
        let mut copy = Copy { code: Code::at(label), extra: [0; 64], grid, constants, steps_left };
        if is_paired {
            copy.note_split(0, FIRST_THIRD);
            if single == 0 {
                copy.code.ops("ex de,hl");
            }
        }
        copy.constants.load(&mut copy.code);

        rows.resize(rows.len().max(single), Vec::new());
        let (count, mut column) = (rows.len(), 0);
        for top in (0..single).step_by(16) {
            if top > 0 {
                copy.step(top, "__down", 0, (45, 26));
                ops!(copy.code, "ex de,hl : ld a,e : {SPLIT} : call c,__third_hl");
                copy.note_split(top, THIRD);
            }
            column = copy.band(top, &mut rows[top..top + 16], column, top + 16 < count);
        }
        zigzag(column, &mut rows[single..], &|_| false);
        for (row, columns) in rows.iter().enumerate().skip(single) {
            if row > 0 {
                copy.step(row, "__down", 0, (45, 26));
            }
            copy.row(row, columns, &mut column);
        }
        copy.code.ops("ret");
        copy
    }

    /// Sixteen rows from `top`, with the upper pointer in DE and the lower in HL. If `goes_on`, the lower
    /// ends in HL, at the column that is returned.
    fn band(&mut self, top: usize, rows: &mut [Vec<usize>], column: usize, goes_on: bool) -> usize {
        rows.chunks_mut(8).for_each(|half| zigzag(column, half, &|_| false));
        let (mut columns, mut in_hl) = ([column; 2], 1);
        for pair in 0..8 {
            if pair > 0 {
                self.code.ops("inc d");
                let routine = ["__pair_down_hl", "__pair_down_de"][in_hl];
                match columns[0] == columns[1] {
                    true => self.step(top + pair, &format!("{routine}_level"), 8, (53, 45)),
                    false => self.step(top + pair, routine, 8, (64, 56)),
                }
            }
            for half in [in_hl, 1 - in_hl].into_iter().filter(|half| !rows[8 * half + pair].is_empty()) {
                if std::mem::replace(&mut in_hl, half) != half {
                    self.code.ops("ex de,hl");
                }
                self.row(top + 8 * half + pair, &rows[8 * half + pair], &mut columns[half]);
            }
        }
        if goes_on && in_hl == 0 {
            self.code.ops("ex de,hl");
        }
        columns[1]
    }

    /// Steps down to `row`. At a cell's end `routine` takes the first of `cycles`, or the second if the
    /// line that is `below` further down starts a third.
    fn step(&mut self, row: usize, routine: &str, below: usize, cycles: (u32, u32)) {
        self.steps_left -= 1;
        let (again, restart) = if self.steps_left >= 8 { ("_again", 7) } else { ("", 0) };
        ops!(self.code, "inc h : inc b : call z,{routine}{again}");
        for y in (0..64).filter(|y| (y + row).is_multiple_of(8)) {
            let is_third = (y + row + below).is_multiple_of(64);
            self.extra[y] += CALL_TAKEN + restart + if is_third { cycles.1 } else { cycles.0 };
        }
    }

    fn note_split(&mut self, row: usize, third: u32) {
        (0..64).filter(|y| (y + row) % 64 >= 56).for_each(|y| self.extra[y] += third);
    }

    fn row(&mut self, row: usize, columns: &[usize], at: &mut usize) {
        for &column in columns {
            self.code.add(&['l'], column as i32 - std::mem::replace(at, column) as i32);
            self.constants.apply(&mut self.code, self.grid[row][column]);
        }
    }
}
