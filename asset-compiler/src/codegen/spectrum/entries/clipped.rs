//! The `_clipped` forms, which go to the plain routine unless the frame crosses an edge.

use super::Maker;
use crate::codegen::spectrum::Spectrum;
use crate::codegen::spectrum::art::Art;
use crate::codegen::spectrum::code::{Code, ops};
use crate::codegen::spectrum::shifting::{self, Pictures};
use crate::link::Piece;
use crate::manifest::{Blitter, Mode};

/// The widest frame that is drawn a row at a time when only its top or bottom is cut.
pub(super) const WIDEST_ROWS: usize = 32;

/// Fewer cycles than `automask_make` takes for a byte of ink, at any size.
const MASK_CYCLES: u32 = 90;

impl Maker<'_> {
    /// Goes to `.edge` unless the frame is wholly in the window when its corner is at the bytes in
    /// `x` and `y`.
    pub(super) fn unless_inside(&self, code: &mut Code, x: char, y: char) {
        let Spectrum { columns, lines, .. } = self.machine;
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
    pub(super) fn clipped(&mut self, art: &Art, label: &str, source: &Pictures, blitter: Blitter) {
        let clipped = format!("{label}_clipped");
        let is_reached = label == self.sprite.entry.symbol("draw") && self.wants_clipped_draw();
        if !is_reached && !self.used.contains(&clipped) {
            return;
        }
        let keeps_clock = is_reached && self.keeps_clock();
        let mut code = self.start_clipped(label);
        code.ops("push hl : push de : ld e,l : ld a,c");
        shifting::find(&mut code, art, &mut self.out, source);
        code.ops("ld (__put_table),bc");
        // With only rows cut, a frame can go through the quicker loops of `shifting`. Wide ones are
        // too large.
        let align = if blitter == Blitter::Shifting {
            shifting::alignment(art)
        } else {
            1
        };
        let rows = if self.sheet.width <= WIDEST_ROWS {
            let (switch, cycles) =
                shifting::choose_loop(&mut code, art, &mut self.out, &format!("{clipped}_"), align);
            if keeps_clock {
                self.find_row_gain(&mut code, art, &cycles);
                code.ops("ld (.gain+1),bc");
            }
            Some(switch)
        } else {
            None
        };
        ops!(
            code,
            "pop de : pop hl : {} : call __clip : ret c",
            self.size()
        );
        if self.saves {
            ops!(code, "push bc : {} : pop bc", self.is_full());
            code.ops("jp c,__saved_full : call __save_box");
            if self.sprite.colour.is_some() {
                code.ops("call __save_cells");
            }
        }
        code.ops(&self.paint("(__screen)"));
        if blitter == Blitter::Automask {
            let size = shifting::frame_size(art);
            let buffer = format!("__automask_buffer_{size}");
            self.out.share(Piece::space(&buffer, size as u32));
            ops!(
                code,
                "push bc : push de : ld hl,(__put_table) : ld de,{buffer} : ld (__put_table),de"
            );
            ops!(
                code,
                "{} : call automask_make : pop de : pop bc",
                self.size()
            );
            if keeps_clock {
                let pairs = self.gain(MASK_CYCLES * size as u32 / 2) >> 8;
                ops!(code, "ld a,{pairs} : call __list_spend");
            }
        }
        match &rows {
            Some(rows) if keeps_clock => {
                code.ops("call __put_rows : jp nz,__put : push hl");
                code.label(".gain");
                code.ops("ld hl,0 : call __list_lines : pop hl");
                rows.go(&mut code, "jp");
            }
            Some(rows) => {
                code.ops("call __put_rows");
                rows.go(&mut code, "jp z,");
                code.ops("jp __put");
            }
            None => code.ops("jp __put"),
        }
        self.out.own(code.piece());
    }

    /// Whether the sprite list, or the name of the sprite's own mode, leads to `_draw_clipped`.
    fn wants_clipped_draw(&self) -> bool {
        self.uses("sprite")
            || Mode::ALL
                .iter()
                .any(|mode| self.uses(&format!("draw_{mode}_clipped")))
    }
}
