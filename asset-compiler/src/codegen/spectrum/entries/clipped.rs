//! The `_clipped` forms, which go to the plain routine unless the frame crosses an edge.

use super::{Maker, is_clipped};
use crate::codegen::spectrum::art::Art;
use crate::codegen::spectrum::automask;
use crate::codegen::spectrum::cached::Cached;
use crate::codegen::spectrum::code::{Code, ops};
use crate::codegen::spectrum::cut::{self, Cut, Gains};
use crate::codegen::spectrum::shifting::{self, Pictures};
use crate::manifest::{Blitter, Window};

/// The widest frame that is drawn a row at a time when it is cut.
pub(super) const WIDEST_ROWS: usize = cut::WIDEST;

/// Where a cut frame's picture comes from.
pub(super) enum Source<'a> {
    Tape(Pictures),
    Cache(&'a Cached<'a>),
}

/// Fewer cycles than `automask_make` takes for a byte of ink, at any size.
const MASK_CYCLES: u32 = 90;

impl Maker<'_> {
    /// Goes to `.edge` unless the frame is wholly in the window when its corner is at the bytes in
    /// `x` and `y`.
    pub(super) fn unless_inside(&self, code: &mut Code, x: char, y: char) {
        let Window { columns, lines } = &self.machine.window;
        let step = usize::from(self.sprite.step);
        let across = columns
            .len()
            .checked_sub(self.sheet.width)
            .map_or(0, |spare| spare - spare % step + step);
        let down = (lines.len() + 1).saturating_sub(self.sheet.height);
        for (register, start, count) in [(x, columns.start, across), (y, lines.start, down)] {
            if count < 256 {
                let from_start = if start > 0 {
                    format!("sub {start}")
                } else {
                    String::new()
                };
                ops!(
                    code,
                    "ld a,{register} : {from_start} : cp {count} : jr nc,.edge"
                );
            }
        }
    }

    /// Starts the clipped form of `routine`, which goes there if it can. What follows has the frame
    /// in C, DE = y, and HL = x rounded to the step.
    pub(super) fn start_clipped(&self, routine: &str) -> Code {
        let mut code = Code::at(&format!("{routine}_clipped"));
        code.ops("ld c,a : ld a,h : or d : jr nz,.edge");
        self.unless_inside(&mut code, 'l', 'e');
        ops!(code, "ld d,e : ld e,l : ld a,c : jp {routine}");
        code.label(".edge");
        self.round(&mut code, 'l');
        code
    }

    /// Makes the clipped form of the drawing routine `label`, from a REAL table or from bare ink.
    pub(super) fn clipped(&mut self, art: &Art, label: &str, source: &Source, blitter: Blitter) {
        let clipped = format!("{label}_clipped");
        let is_own = label == self.sprite.entry.symbol("draw");
        let is_reached = is_own && is_clipped(self.machine, self.sprite, self.used);
        if !is_reached && !self.used.contains(&clipped) {
            return;
        }
        let keeps_clock = is_reached && self.keeps_clock();
        let mut code = self.start_clipped(label);
        self.find_cut_table(&mut code, art, source);
        let quick = cut::suits(self.machine, self.sheet.width)
            .then(|| self.cut_routine(art, source, blitter, keeps_clock));
        let wants_box = self.saves || self.sprite.colour.is_some() || blitter == Blitter::Automask;
        if let Some(quick) = quick.as_ref().filter(|_| !wants_box) {
            ops!(code, "jp {quick}");
            return self.out.own(code.piece());
        }

        code.ops("ld (__put_table),bc");
        if quick.is_some() {
            code.ops("ld (.x+1),hl : ld (.y+1),de");
        }
        ops!(code, "{} : call __clip : ret c", self.size());
        if self.saves {
            ops!(code, "push bc : {} : pop bc", self.is_full());
            code.ops("jp c,__saved_full : call __save_box");
            if self.sprite.colour.is_some() {
                code.ops("call __save_cells");
            }
        }
        code.ops(&self.paint_box("(__screen)", true));
        if blitter == Blitter::Automask {
            self.make_mask(&mut code, art, keeps_clock);
        }
        if let Some(quick) = quick {
            code.label(".x");
            code.ops("ld hl,0");
            code.label(".y");
            ops!(code, "ld de,0 : ld bc,(__put_table) : jp {quick}");
        } else {
            code.ops("jp __put");
        }
        self.out.own(code.piece());
    }

    /// Loads BC with the picture of the frame in C, and keeps HL = x and DE = y.
    fn find_cut_table(&mut self, code: &mut Code, art: &Art, source: &Source) {
        let needs_place = art.walk || self.inked.is_some();
        code.ops("push hl : ld a,c");
        if needs_place {
            code.ops("push de : ld d,e : ld e,l");
        }
        self.choose_cells(code);
        match source {
            Source::Tape(pictures) => shifting::find(code, art, &mut self.out, pictures),
            Source::Cache(cached) => cached.find_table(code),
        }
        if needs_place {
            code.ops("pop de");
        }
        code.ops("pop hl");
    }

    /// Adds the routine that cuts frames of the sprite's size, and gives its label.
    fn cut_routine(
        &mut self,
        art: &Art,
        source: &Source,
        blitter: Blitter,
        keeps_clock: bool,
    ) -> String {
        let align = match (source, blitter) {
            // With its own alignment, `shifting` has the loops already.
            (_, Blitter::Shifting) => shifting::alignment(art),
            (Source::Cache(_), _) | (_, Blitter::Automask) => 1,
            _ if self.sprite.entry.at.is_some() => 1,
            // No pair then lies across two pages, and the loops are a little quicker.
            (Source::Tape(pictures), _) => {
                self.piece(&pictures.label).align = 2;
                2
            }
        };
        let cut = Cut {
            machine: self.machine,
            art,
            surface: self.surface,
            align,
            gain: keeps_clock.then(|| self.gains()),
        };
        cut.routine(&mut self.out)
    }

    /// The list's clock, for the routines that sprites share.
    pub(super) fn gains(&self) -> Gains {
        Gains(self.gain(Gains::SAMPLE))
    }

    /// Turns the ink at `__put_table` into a REAL table there, and keeps the box.
    fn make_mask(&mut self, code: &mut Code, art: &Art, keeps_clock: bool) {
        let buffer = automask::buffer(&mut self.out, art);
        code.ops("push bc : push de : ld hl,(__put_table)");
        ops!(code, "ld de,{buffer} : ld (__put_table),de");
        ops!(code, "{} : call automask_make", self.size());
        code.ops("pop de : pop bc");
        if keeps_clock {
            let ink = shifting::frame_size(art) as u32 / 2;
            let pairs = self.gain(MASK_CYCLES * ink) >> 8;
            ops!(code, "ld a,{pairs} : call __list_spend");
        }
    }
}
