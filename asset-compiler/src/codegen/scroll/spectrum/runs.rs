//! The part of the compiled scroller across that draws a stretch whose cells repeat.
//!
//! Each line of such a *run* is one word over and over, or two words in turn, which PUSH writes at
//! 5.5 T a byte. A run's own code only loads the words. A routine for its length pushes them.

use super::cells::Shape;
use crate::codegen::code::ops;
use crate::codegen::scroll::Scenery;
use crate::codegen::scroll::output::{Output, timed};
use crate::codegen::scroll::scenery::CELL_LINES;
use crate::codegen::spectrum::code::Code;

/// The fewest words in a run.
pub const SHORTEST: usize = 2;

/// After how many columns a run may repeat.
pub const PERIODS: [usize; 2] = [2, 4];

/// The routines that all runs of one period share, and their cycles.
pub struct Runs {
    label: String,
    /// The lines whose words BC and DE can hold at once.
    lines_at_once: usize,
    /// The columns at the window's left that runs keep out of.
    margin: usize,
    /// From a run's call up to its own code, and from there up to `__scroll_seek`.
    opening: u32,
    /// What is added if the run ends before the window does.
    shortening: u32,
    /// From a run's call up to its cell, if there is no room for it.
    refusing: u32,
    /// Pushing BC and DE, by the words in a line.
    pushing: Vec<u32>,
}

impl Runs {
    pub fn add(scenery: &Scenery, period: usize, is_guarded: bool, out: &mut Output) -> Runs {
        let margin = if is_guarded { 2 } else { 0 };
        let label = format!("__scroll_run_{period}_{margin}");
        let table = format!("__scroll_pushes_{period}");
        let mut code = Code::at(&label);
        code.about("Prepares for the run whose code called it. Without room, it goes to the next jump, which is the cell's.");
        let least = 2 * SHORTEST + margin - 1;
        let test = timed(&mut code, &format!("sub {least} : jp c,.cell"));
        ops!(
            code,
            "srl a : add a,{SHORTEST} : ex de,hl : cp (hl) : jp c,.fits"
        );
        let shortening = timed(&mut code, "ld a,(hl)");
        code.label(".fits");
        code.ops("ex de,hl : ex (sp),hl : add a,a : ld e,a : ld a,b : ld d,a : sub e : ld b,a");
        code.ops("ld a,d : exx : push de : add a,e : ld l,a : ld h,d : inc hl : exx");
        ops!(code, "ld a,e : add a,255&({table}-{})", 2 * SHORTEST);
        ops!(code, "ld e,a : ld d,{table}>>8");
        code.ops("ld a,(de) : ld ixl,a : inc e : ld a,(de) : ld ixh,a");
        code.ops("ld (__scroll_stack),sp : jp (hl)");
        let opening = code.cycles - shortening;
        code.label(".cell");
        let refusing = test
            + timed(
                &mut code,
                "pop af : ld a,b : inc l : inc l : inc l : jp (hl)",
            );
        out.share(code.piece());

        let mut end = Code::at("__scroll_ran");
        end.ops("ld sp,(__scroll_stack) : exx : pop de : exx : pop hl");
        end.ops("ld a,b : or a : jp p,__scroll_seek");
        end.line("ret");
        out.share(end.piece());

        let lines_at_once = 4 / period;
        let mut pushing = vec![0; SHORTEST];
        let mut labels = Vec::new();
        for words in SHORTEST..=scenery.width / 2 {
            let label = format!("__scroll_push_{period}_{words}");
            let mut code = Code::at(&label);
            for pairs in ["bc", "de"].chunks(period / 2) {
                code.ops("ld sp,hl");
                for pair in pairs.iter().cycle().take(words) {
                    ops!(code, "push {pair}");
                }
                code.ops("inc h");
            }
            code.ops("exx : jp (hl)");
            out.share(code.piece());
            pushing.push(code.cycles);
            labels.push(label);
        }
        out.share(Code::words(&table, &labels).piece().within_page());
        Runs {
            label,
            lines_at_once,
            margin,
            opening: opening + end.cycles,
            shortening,
            refusing: refusing + Code::cycles_of("call 0 : jp 0"),
            pushing,
        }
    }

    /// A run's own code, from the bytes of one period's cells, the rightmost first. It must lie
    /// within a page.
    pub fn loader(&self, label: &str, shape: Shape, cells: &[Vec<u8>]) -> Code {
        let mut code = Code::at(label);
        ops!(code, "call {}", self.label);
        let lines = cells[0].len();
        let words_of = |line: usize| {
            let word = move |pair: &[Vec<u8>]| u16::from_be_bytes([pair[0][line], pair[1][line]]);
            cells.chunks(2).map(word)
        };
        let (mut bc, mut de) = (None, None);
        for line in (0..lines).step_by(self.lines_at_once) {
            let next = line + self.lines_at_once;
            code.label(&format!(".line_{line}"));
            if next < lines {
                ops!(code, "ld l,.line_{next}&255 : exx");
            } else {
                code.ops("ld hl,__scroll_ran : exx");
            }
            if line == CELL_LINES {
                ops!(code, "ld de,{} : add hl,de", shape.distance() - 0x800);
                de = None;
            }
            let words = Vec::from_iter((line..next).flat_map(words_of));
            let (first, second) = (words[0], words[1]);
            if bc.replace(first) != Some(first) {
                ops!(code, "ld bc,{first}");
            }
            match de.replace(second) {
                Some(held) if held == second => {}
                _ if second == first => code.ops("ld d,b : ld e,c"),
                _ => ops!(code, "ld de,{second}"),
            }
            code.ops("jp (ix)");
        }
        code
    }

    /// The cycles of a run that the window does not cut, up to `__scroll_seek` and without its
    /// loader's.
    pub fn whole_time(&self, words: usize, lines: usize) -> u32 {
        let passes = (lines / self.lines_at_once) as u32;
        self.opening + self.shortening + passes * self.pushing[words]
    }

    /// The columns that a run draws from a column of the window to the left, and its cycles. The
    /// error is the cycles up to its cell.
    pub fn time(&self, words: usize, column: usize, lines: usize) -> Result<(usize, u32), u32> {
        match (column + 1).saturating_sub(self.margin) / 2 {
            room if room < SHORTEST => Err(self.refusing),
            room if room < words => Ok((2 * room, self.whole_time(room, lines) - self.shortening)),
            _ => Ok((2 * words, self.whole_time(words, lines))),
        }
    }
}
