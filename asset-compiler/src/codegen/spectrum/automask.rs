//! `automask`: no stored mask. As in Andrey Bezuglov's AUTOMASK, the outline is made as each row is
//! drawn.
//!
//! A row is ORed with the two beside it (V), then with itself shifted left (U); U and U shifted
//! right are the solid pixels. The ink is stored with a blank row above and below each frame.

use crate::link::Piece;
use tapesmith_art::Sheet;

use super::art::Art;
use super::code::{Code, Output, Time, ops};
use super::dispatch::{Start, address, for_each_start};
use super::helpers::HELPERS;
use super::shifting::{Pictures, crossing_time, find, frame_size, row_loop, start_loop};

/// Each frame's ink in rows of whole bytes, with `gap` blank rows before, between and after.
pub fn ink(sheet: &Sheet, gap: usize) -> Vec<u8> {
    let columns = sheet.width.div_ceil(8);
    let mut bytes = vec![0; gap * columns];
    for frame in &sheet.frames {
        for y in 0..sheet.height + gap {
            bytes.extend((0..columns).map(|column| frame.ink.bits(8 * column as i32, y, 8)));
        }
    }
    bytes
}

/// Where the blitter's ink is.
pub fn layout(art: &Art, stem: &str) -> Pictures {
    let columns = art.sheet.width.div_ceil(8);
    Pictures {
        label: format!("{stem}_ink"),
        first: columns,
        stride: columns * (art.sheet.height + 1),
    }
}

/// Adds room for one frame's REAL table, and gives its label.
pub fn buffer(out: &mut Output, art: &Art) -> String {
    let size = frame_size(art);
    let label = format!("__automask_buffer_{size}");
    out.share(Piece::space(&label, size as u32));
    label
}

pub fn draw(art: &Art, out: &mut Output, stem: &str, starts: &[Start]) -> Time {
    let width = art.sheet.width;
    let height = art.sheet.height;
    let pictures = layout(art, stem);
    out.own(Piece::bytes(&pictures.label, ink(&art.sheet, 1)));
    let routine = format!("__automask_{width}");
    let is_narrow = width <= 16;
    let rows = if is_narrow {
        narrow(out, &routine, width, height)
    } else {
        wide(out, &routine, width, height)
    };
    let start = for_each_start(starts, |Start { label, surface }| {
        let mut code = Code::at(label);
        find(&mut code, art, out, &pictures);
        if is_narrow {
            ops!(code, "push bc : ld a,d : or $F8 : ld b,a : ld c,{height}");
            address(&mut code, *surface, 'h', 'l');
            ops!(code, "jp {routine}");
        } else {
            code.ops("push ix : ld ixh,b : ld ixl,c");
            start_loop(&mut code, height);
            address(&mut code, *surface, 'h', 'l');
            ops!(code, "call {routine} : pop ix : ret");
        }
        out.own(code.piece());
        code.cycles
    });
    Box::new(move |_, _, y| start + rows(y))
}

/// Turns the solid pixels in A into a mask. That of the last byte is cut to the width.
fn to_mask(code: &mut Code, width: usize, is_last: bool) {
    code.ops("cpl");
    if is_last && !width.is_multiple_of(8) {
        ops!(code, "or ${:02X}", 0xFF >> (width % 8));
    }
}

/// One or two bytes wide. The other registers hold the row in BC, the one above in DE, and HL at
/// the one below.
fn narrow(out: &mut Output, label: &str, width: usize, height: usize) -> Box<dyn Fn(usize) -> u32> {
    let is_two = width > 8;
    let mut code = Code::at(label);
    code.ops("exx : ex (sp),hl : ld de,0 : ld b,(hl) : inc hl");
    if is_two {
        code.ops("ld c,(hl) : inc hl");
    }
    code.ops("jr .row");
    let before = code.cycles;
    code.label(".next");
    code.ops("inc h : inc b : call z,__down_again : exx");
    code.ops(if is_two {
        "ld d,b : ld e,c : ld c,(hl) : dec hl : ld b,(hl) : inc hl : inc hl"
    } else {
        "ld d,b : ld b,(hl) : inc hl"
    });
    let between = code.cycles - before;
    code.label(".row");
    code.ops("ld a,d : or b : or (hl) : ld d,a");
    if is_two {
        code.ops(
            "inc hl : ld a,e : or c : or (hl) : ld e,a : add a,a : ld a,d : rla : or d : ld d,a : rra : or d",
        );
        to_mask(&mut code, width, false);
        code.ops("exx : and (hl) : exx : or b : exx : ld (hl),a : inc l : exx");
        code.ops("ld a,e : add a,a : or e : rr d : ld e,a : rra : or e");
    } else {
        code.ops("add a,a : or d : ld d,a : rra : or d");
    }
    to_mask(&mut code, width, true);
    code.ops(if is_two {
        "exx : and (hl) : exx : or c : exx : ld (hl),a : dec l"
    } else {
        "exx : and (hl) : exx : or b : exx : ld (hl),a"
    });
    code.ops("dec c : jp nz,.next");
    let each = code.cycles - before - between;
    code.ops("exx : pop hl : exx : ret");
    out.share(
        code.about(
            "Draws C rows at HL from the address on the stack. B counts up to the end of a cell.",
        )
        .piece(),
    );
    let total = code.cycles - between + (each + between) * (height as u32 - 1);
    let step = HELPERS.steps["__down_again"];
    Box::new(move |y| total + step.total(y, height))
}

/// Any width, from the right, with the row at IX. C is the last V, and B and D take turns as the
/// last U.
fn wide(out: &mut Output, label: &str, width: usize, height: usize) -> Box<dyn Fn(usize) -> u32> {
    let columns = width.div_ceil(8) as i32;
    let mut row = Code::default();
    row.add(&['l'], columns - 1);
    let mut last = 'b';
    let mut next = 'd';
    for column in (0..columns).rev() {
        ops!(
            row,
            "ld a,(ix{:+}) : or (ix+{column}) : or (ix+{})",
            column - columns,
            column + columns
        );
        if column == columns - 1 {
            ops!(row, "ld c,a : add a,a : or c : ld {last},a");
            continue;
        }
        ops!(
            row,
            "rl c : ld c,a : rla : or c : ld {next},a : rra : ld a,{last} : rra : or {last}"
        );
        to_mask(&mut row, width, column == columns - 2);
        ops!(row, "and (hl) : or (ix+{}) : ld (hl),a : dec l", column + 1);
        std::mem::swap(&mut last, &mut next);
    }
    ops!(
        row,
        "ld a,{last} : rra : or {last} : cpl : and (hl) : or (ix+0) : ld (hl),a : ld bc,{columns} : add ix,bc"
    );
    let (mut code, cycles) = row_loop(label, &row);
    out.share(
        code.about("Draws B' rows from IX at HL. C' counts up to the end of a cell.")
            .piece(),
    );
    Box::new(move |y| cycles(height) + crossing_time(y, height))
}
