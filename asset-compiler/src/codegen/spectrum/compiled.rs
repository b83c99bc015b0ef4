//! `compiled`: each frame and shift is straight-line code.
//!
//! A step down the screen is `inc h`, and a count in B of the lines to the next character cell.
//! Lines eight apart reach their next cell together, so rows go in pairs, one through HL and one
//! through DE, with one count between them.

use std::collections::HashMap;

use super::art::{Art, Grid};
use super::band::{self, BAND, LOWER};
use super::bytes::Constants;
use super::code::{Code, Output, Time, ops};
use super::dispatch::{Index, Start, Surface, Switch, address, for_each_start};
use super::helpers::HELPERS;
use super::path::{footprint, zigzag};

/// With fewer rows than this, a second pointer does not pay for itself.
const PAIRED_ROWS: usize = 11;

/// Starts each band but the first, from HL at its first row.
pub const NEXT_BAND: &str = "ex de,hl : ld a,e : add a,32 : ld l,a : ld h,d : call c,__third_hl";

/// Points HL eight lines below DE, given E in A, unless it carries into the next third.
const SPLIT: &str = "add a,32 : ld l,a : ld h,d";

/// What follows when the first split carries. It ends by making the jump again.
const FIRST_THIRD: &str = "ld a,h : add a,8 : ld h,a : jp .go";

/// Whether the art is one band high, and has enough code to be worth the room that the last 15 T
/// take: a page of line counts, a larger table of jumps, and more routines for a cell's end.
pub fn suits_quick_entry(art: &Art) -> bool {
    let is_one_band = (PAIRED_ROWS..=BAND).contains(&art.bounds.height);
    is_one_band && art.step == 1 && (4..=8).contains(&art.frames())
}

/// `is_quick` is for art that [suits it](suits_quick_entry), with one start on the main screen.
pub fn draw(art: &Art, out: &mut Output, stem: &str, starts: &[Start], is_quick: bool) -> Time {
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
            let mut version = Version::compile(&label, &grid, is_paired, is_quick);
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
        let table = format!("{stem}_jumps");
        let cycles = if is_quick {
            enter_quickly(&mut code, out, &table, art, &routines)
        } else {
            let switch = index.switch(&mut code, out, &table, &routines);
            code.add(&['d'], art.bounds.top as i32);
            enter(&mut code, &switch, is_paired, *surface)
        };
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
    split(code, switch)
}

/// As [`enter`], with the choice among `routines`, for up to 8 frames at every shift. Rotating x
/// gives the column in its low bits and the shift in its high ones, so one rotation serves both.
fn enter_quickly(
    code: &mut Code,
    out: &mut Output,
    table: &str,
    art: &Art,
    routines: &[String],
) -> u32 {
    let index = Index::of(art);
    let routine = |at: usize| routines[index.position(at % 8 % art.frames(), 0, at / 8)].clone();
    let routines: Vec<_> = (0..56 + art.frames()).map(routine).collect();
    code.ops("add a,a : add a,a : ld c,a");
    code.add(&['d'], art.bounds.top as i32);
    code.ops("ld a,e : rrca : rrca : rrca : ld e,a : and $E0 : xor c");
    let switch = Switch::by_a(code, out, table, &routines);
    code.ops("xor c : xor e : ld l,d : ld h,__rows>>8 : or (hl) : ld e,a");
    code.ops("inc h : ld d,(hl) : inc h : ld b,(hl)");
    split(code, &switch)
}

/// Goes on from the upper pointer in DE, with E in A too.
fn split(code: &mut Code, switch: &Switch) -> u32 {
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

    /// Counts more cycles for a cell that starts at `row`.
    fn add(&mut self, row: usize, cycles: u32) {
        for y in (0..64).filter(|y| (y + row).is_multiple_of(8)) {
            self.0[y] += cycles;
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
    /// Whether it follows [`enter_quickly`], so that B counts down.
    is_quick: bool,
}

impl Version<'_> {
    fn compile<'a>(label: &str, grid: &'a Grid, is_paired: bool, is_quick: bool) -> Version<'a> {
        let mut rows = footprint(grid);
        rows.truncate(
            rows.iter()
                .rposition(|row| !row.is_empty())
                .map_or(0, |last| last + 1),
        );
        // Bands of sixteen rows go in pairs. What is left, from `single` on, goes through HL alone.
        let mut single = if is_paired && rows.len() > 8 { BAND } else { 0 };
        while single > 0 && rows.len() >= single + PAIRED_ROWS {
            single += BAND;
        }
        let steps_left = (single / 2 + rows.len().saturating_sub(single)).saturating_sub(1);
        let mut version = Version {
            code: Code::at(label),
            crossings: Crossings::default(),
            grid,
            constants: Constants::default(),
            steps_left,
            is_quick,
        };
        if is_paired {
            version.crossings.split(0);
            if single == 0 {
                version.code.ops("ex de,hl");
            }
        }

        rows.resize(rows.len().max(single), Vec::new());
        let count = rows.len();
        let mut column = 0;
        for top in (0..single).step_by(BAND) {
            if top > 0 {
                version.step(top, "__down", 0);
                version.code.ops(NEXT_BAND);
                version.crossings.split(top);
            }
            column = version.band(top, &mut rows[top..top + BAND], column, top + BAND < count);
        }
        let rest = grid.get(single..).unwrap_or_default();
        version.hold(Constants::choose(rest, &['e', 'd', 'c']));
        zigzag(column, &mut rows[single..], &|_| false);
        for (row, columns) in rows.iter().enumerate().skip(single) {
            if row > 0 {
                version.step(row, "__down", 0);
            }
            version.row(row, columns, &mut column, false);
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
        let states = band::plan(&self.grid[top..], goes_on);
        let mut columns = [column; 2];
        let mut in_hl = LOWER;
        for (pair, state) in states.into_iter().enumerate() {
            let own = |half: usize| &rows[8 * half + pair];
            if pair > 0 {
                let next = [0, 1].map(|half| *own(half).first().unwrap_or(&columns[half]));
                self.step_pair(top + pair, &mut columns, next, in_hl);
            }
            self.hold(Constants::in_c(state.constant));
            for half in [in_hl, 1 - in_hl] {
                if half != in_hl && half == state.in_hl {
                    in_hl = half;
                    self.code.ops("ex de,hl");
                }
                let row = top + 8 * half + pair;
                self.row(row, own(half), &mut columns[half], half != in_hl);
            }
        }
        if goes_on && in_hl != LOWER {
            self.code.ops("ex de,hl");
        }
        columns[LOWER]
    }

    /// Steps both pointers down to `row`. That is quicker the nearer their columns are, so part of
    /// the way to the `next` columns may come first.
    fn step_pair(&mut self, row: usize, columns: &mut [usize; 2], next: [usize; 2], in_hl: usize) {
        let towards = |half: usize, other: usize| {
            other.clamp(columns[half].min(next[half]), columns[half].max(next[half]))
        };
        let upper = towards(0, towards(LOWER, columns[0]));
        let lower = towards(LOWER, upper);
        for (half, column) in [upper, lower].into_iter().enumerate() {
            self.go(column, &mut columns[half], half != in_hl);
        }
        let place = match upper as i32 - lower as i32 {
            0 => "_level",
            _ if !self.is_quick => "",
            -1 => "_left",
            1 => "_right",
            _ => "",
        };
        let routine = ["__pair_down_hl", "__pair_down_de"][in_hl];
        self.code.ops("inc d");
        self.step(row, &format!("{routine}{place}"), 8);
    }

    /// Loads `constants`, unless they are there.
    fn hold(&mut self, constants: Constants) {
        if constants != self.constants {
            constants.load(&mut self.code);
            self.constants = constants;
        }
    }

    /// Steps down, as [`Crossings::step`] counts it.
    fn step(&mut self, row: usize, routine: &str, below: usize) {
        let again = if self.steps_left > 8 { "_again" } else { "" };
        let routine = format!("{routine}{again}");
        self.steps_left -= 1;
        self.crossings.step(row, &routine, below);
        if !self.is_quick {
            return ops!(self.code, "inc h : inc b : call z,{routine}");
        }
        ops!(self.code, "inc h : djnz .row_{row} : call {routine}");
        self.code.label(&format!(".row_{row}"));
        // The usual way is the jump. The step has counted the call as a conditional one.
        let slower = Code::cycles_of("call 0") - Code::extra_if_taken("djnz 0");
        self.code.cycles -= slower;
        self.crossings
            .add(row, slower - Code::extra_if_taken("call z,0"));
    }

    fn row(&mut self, row: usize, columns: &[usize], at: &mut usize, is_de: bool) {
        for &column in columns {
            self.go(column, at, is_de);
            let byte = self.grid[row][column];
            self.constants.apply(&mut self.code, byte, is_de);
        }
    }

    fn go(&mut self, column: usize, at: &mut usize, is_de: bool) {
        let low = if is_de { 'e' } else { 'l' };
        self.code.add(&[low], column as i32 - *at as i32);
        *at = column;
    }
}
