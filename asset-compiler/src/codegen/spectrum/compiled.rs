//! `compiled`: each frame and shift is straight-line code.
//!
//! A step down the screen is `inc h`, and a count in B of the lines to the next character cell.
//! Lines eight apart reach their next cell together, so rows go in pairs, one through HL and one
//! through DE, with one count between them.

use std::collections::HashMap;

use super::art::{Art, Grid};
use super::bytes::Constants;
use super::code::{Code, Output, Time, ops};
use super::dispatch::{Index, Start, Surface, Switch, address, for_each_start};
use super::helpers::HELPERS;
use super::path::{footprint, zigzag};

/// With fewer rows than this, a second pointer does not pay for itself.
const PAIRED_ROWS: usize = 11;

/// The rows that two pointers draw between them.
pub const BAND: usize = 16;

/// Starts each band but the first, from HL at its first row.
pub const NEXT_BAND: &str = "ex de,hl : ld a,e : add a,32 : ld l,a : ld h,d : call c,__third_hl";

/// Points HL eight lines below DE, given E in A, unless it carries into the next third.
const SPLIT: &str = "add a,32 : ld l,a : ld h,d";

/// What follows when the first split carries. It ends by making the jump again.
const FIRST_THIRD: &str = "ld a,h : add a,8 : ld h,a : jr .go";

pub fn draw(art: &Art, out: &mut Output, stem: &str, starts: &[Start]) -> Time {
    let is_paired = art.bounds.height >= PAIRED_ROWS;
    let index = Index::of(art);
    let mut known: HashMap<Grid, usize> = HashMap::new();
    let mut labels = Vec::new();
    let mut times = Vec::new();
    let mut cases = Vec::new();
    for (frame, _, shift) in index.cases() {
        let grid = art.shifted(frame, shift);
        if !known.contains_key(&grid) {
            let label = format!("{stem}_f{frame}_s{shift}");
            let mut version = Version::compile(&label, &grid, is_paired);
            let comment = format!(
                "Frame {}, {shift} pixels to the right.",
                art.shown(frame, shift)
            );
            out.own(version.code.about(&comment).piece());
            times.push(version.crossings.after(version.code.cycles));
            known.insert(grid.clone(), labels.len());
            labels.push(label);
        }
        cases.push(known[&grid]);
    }
    let routines: Vec<_> = cases
        .iter()
        .map(|&version| labels[version].clone())
        .collect();
    let start = for_each_start(starts, |Start { label, surface }| {
        let mut code = Code::at(label);
        let switch = index.switch(&mut code, out, &format!("{stem}_jumps"), &routines);
        code.add(&['d'], art.bounds.top as i32);
        let cycles = enter(&mut code, &switch, is_paired, *surface);
        out.own(code.piece());
        cycles
    });
    let top = art.bounds.top;
    Box::new(move |frame, shift, y| {
        start + times[cases[index.position(frame, 0, shift)]][(y + top) % 64]
    })
}

/// Goes from D = y of the first row and E = x to the code that `switch` has chosen, and returns the
/// cycles of all of `code`.
pub fn enter(code: &mut Code, switch: &Switch, is_paired: bool, surface: Surface) -> u32 {
    code.ops("ld a,d : or $F8 : ld b,a");
    if !is_paired {
        address(code, surface, 'h', 'l');
        switch.go(code, "jp");
        return code.cycles;
    }
    address(code, surface, 'd', 'e');
    code.ops(SPLIT);
    switch.go(code, "jp nc,");
    let cycles = code.cycles;
    code.ops(FIRST_THIRD);
    cycles
}

/// The cycles that going into new cells and thirds adds, by the first row's y modulo 64.
pub struct Crossings([u32; 64]);

impl Default for Crossings {
    fn default() -> Self {
        Crossings([0; 64])
    }
}

impl Crossings {
    /// Counts a step down to `row`, through `routine` at a cell's end. That is quicker if the line
    /// that is `below` further down starts a third.
    pub fn step(&mut self, row: usize, routine: &str, below: usize) {
        let step = HELPERS.steps[routine];
        for y in (0..64).filter(|y| (y + row).is_multiple_of(8)) {
            let is_third = (y + row + below).is_multiple_of(64);
            self.0[y] += if is_third {
                step.into_third
            } else {
                step.usual
            };
        }
    }

    /// Counts the start of the band at `row`.
    pub fn split(&mut self, row: usize) {
        let third = match row {
            0 => Code::cycles_of(FIRST_THIRD) + Code::cycles_of("jp nc,0"),
            _ => HELPERS.third,
        };
        for y in (0..64).filter(|y| (y + row) % 64 >= 56) {
            self.0[y] += third;
        }
    }

    /// The whole time of code that takes `cycles` if it crosses nothing.
    pub fn after(&self, cycles: u32) -> [u32; 64] {
        self.0.map(|extra| extra + cycles)
    }
}

/// One frame at one shift, as it is being compiled.
struct Version<'a> {
    code: Code,
    crossings: Crossings,
    grid: &'a Grid,
    constants: Constants,
    /// How many more times B is counted.
    steps_left: usize,
}

impl Version<'_> {
    fn compile<'a>(label: &str, grid: &'a Grid, is_paired: bool) -> Version<'a> {
        let mut rows = footprint(grid);
        rows.truncate(
            rows.iter()
                .rposition(|row| !row.is_empty())
                .map_or(0, |last| last + 1),
        );
        // Bands of sixteen rows go in pairs. What is left, from `single` on, goes through HL alone.
        let mut single = if is_paired && rows.len() > 8 { 16 } else { 0 };
        while single > 0 && rows.len() >= single + PAIRED_ROWS {
            single += 16;
        }
        let constants = Constants::choose(grid, if single > 0 { &['c'] } else { &['e', 'd', 'c'] });
        let steps_left = (single / 2 + rows.len().saturating_sub(single)).saturating_sub(1);
        let mut version = Version {
            code: Code::at(label),
            crossings: Crossings::default(),
            grid,
            constants,
            steps_left,
        };
        if is_paired {
            version.crossings.split(0);
            if single == 0 {
                version.code.ops("ex de,hl");
            }
        }
        version.constants.load(&mut version.code);

        rows.resize(rows.len().max(single), Vec::new());
        let count = rows.len();
        let mut column = 0;
        for top in (0..single).step_by(16) {
            if top > 0 {
                version.step(top, "__down", 0);
                version.code.ops(NEXT_BAND);
                version.crossings.split(top);
            }
            column = version.band(top, &mut rows[top..top + 16], column, top + 16 < count);
        }
        zigzag(column, &mut rows[single..], &|_| false);
        for (row, columns) in rows.iter().enumerate().skip(single) {
            if row > 0 {
                version.step(row, "__down", 0);
            }
            version.row(row, columns, &mut column);
        }
        version.code.ops("ret");
        version
    }

    /// Sixteen rows from `top`, with the upper pointer in DE and the lower in HL. If `goes_on`, the
    /// lower ends in HL, at the column that is returned.
    fn band(&mut self, top: usize, rows: &mut [Vec<usize>], column: usize, goes_on: bool) -> usize {
        for half in rows.chunks_mut(8) {
            zigzag(column, half, &|_| false);
        }
        let mut columns = [column; 2];
        let mut in_hl = 1;
        for pair in 0..8 {
            if pair > 0 {
                self.code.ops("inc d");
                let routine = ["__pair_down_hl", "__pair_down_de"][in_hl];
                let level = if columns[0] == columns[1] {
                    "_level"
                } else {
                    ""
                };
                self.step(top + pair, &format!("{routine}{level}"), 8);
            }
            for half in [in_hl, 1 - in_hl]
                .into_iter()
                .filter(|half| !rows[8 * half + pair].is_empty())
            {
                if in_hl != half {
                    in_hl = half;
                    self.code.ops("ex de,hl");
                }
                self.row(
                    top + 8 * half + pair,
                    &rows[8 * half + pair],
                    &mut columns[half],
                );
            }
        }
        if goes_on && in_hl == 0 {
            self.code.ops("ex de,hl");
        }
        columns[1]
    }

    /// Steps down, as [`Crossings::step`] counts it.
    fn step(&mut self, row: usize, routine: &str, below: usize) {
        self.steps_left -= 1;
        let routine = format!(
            "{routine}{}",
            if self.steps_left >= 8 { "_again" } else { "" }
        );
        ops!(self.code, "inc h : inc b : call z,{routine}");
        self.crossings.step(row, &routine, below);
    }

    fn row(&mut self, row: usize, columns: &[usize], at: &mut usize) {
        for &column in columns {
            self.code.add(&['l'], column as i32 - *at as i32);
            *at = column;
            self.constants.apply(&mut self.code, self.grid[row][column]);
        }
    }
}
