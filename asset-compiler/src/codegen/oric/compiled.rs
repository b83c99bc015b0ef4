//! The `compiled` blitter: each image becomes straight-line code.
//!
//! Y reaches 256 bytes from a pointer, so going further down the screen costs only an `inc` of its
//! high byte. A split-line sprite has a second pointer 40 bytes on, which lets one Y serve a mask
//! and the pixels below it.

use super::code::{Code, Cycles, ops};
use super::shape::{Cell, Image, Look, PIXELS, Shape};

/// All that happens at one offset from the pointers.
#[derive(Clone, Copy)]
struct Work {
    offset: usize,
    cell: Cell,
    attribute: Option<u8>,
}

/// The routine that draws `image` at `(__screen)` and `(__other)`, and its cycles.
pub fn compile(name: &str, shape: &Shape, image: &Image, look: Look) -> (Code, Cycles) {
    let mut code = Code::at(name);
    code.about("One frame at one shift.");
    let mut work = work(shape, image, look);
    // Within a page, lone attributes go first and by colour, so that they share their loads.
    let lone = |work: &Work| {
        work.attribute
            .filter(|_| work.cell.is_clear())
            .unwrap_or(u8::MAX)
    };
    work.sort_by_key(|work| (work.offset / 256, lone(work), work.offset));

    let mut page = 0;
    let mut y = None;
    let mut a = None;
    for (
        index,
        Work {
            offset,
            cell,
            attribute,
        },
    ) in work.into_iter().enumerate()
    {
        for _ in page..offset / 256 {
            code.ops(if shape.split {
                "inc __screen+1 : inc __other+1"
            } else {
                "inc __screen+1"
            });
        }
        page = offset / 256;
        let low = offset % 256;
        code.ops(&if y.map(|y| y + 1) == Some(low) {
            "iny".into()
        } else {
            format!("ldy #{low}")
        });
        y = Some(low);
        let mut store = |code: &mut Code, value: u8, pointer: &str| {
            if a.replace(value) != Some(value) {
                ops!(code, "lda #${value:02x}");
            }
            ops!(code, "sta ({pointer}),y");
        };
        if let Some(ink) = attribute {
            store(&mut code, ink, "__other");
        }
        if !shape.split && cell.solid == PIXELS {
            store(&mut code, 0x40 | cell.ink, "__screen");
        } else if !cell.is_clear() {
            code.indexed("lda (__screen),y", low);
            if shape.split {
                split_cell(&mut code, cell, index)
            } else {
                plain_cell(&mut code, cell)
            }
            a = None;
        }
    }
    code.ops("rts");
    let cycles = code.take();
    (code, cycles)
}

fn work(shape: &Shape, image: &Image, look: Look) -> Vec<Work> {
    let mut all = Vec::new();
    for (index, row) in image.iter().enumerate() {
        let first = if shape.split { -1 } else { 0 };
        for column in first..row.cells.len() as i32 {
            let (cell, attribute) = row.at(column, look);
            if attribute.is_some() || !cell.is_clear() {
                all.push(Work {
                    offset: shape.offset(index, column),
                    cell,
                    attribute,
                });
            }
        }
    }
    all
}

/// With the background's byte in A: leaves foreground and attributes alone, and hides pixels under
/// foreground.
fn split_cell(code: &mut Code, Cell { solid, ink }: Cell, index: usize) {
    let show = format!("show{index}");
    let next = format!("next{index}");
    code.ops(&match solid {
        0 => format!("bmi {next}"),
        // Only the two top bits are left, so the flags tell all three kinds of byte apart.
        PIXELS => format!("and #$c0 : bmi {next} : beq {show} : sta (__screen),y"),
        _ => format!(
            "and #${:02x} : bmi {next} : cmp #$40 : bcc {show} : sta (__screen),y",
            !solid
        ),
    });
    if solid != 0 {
        code.label(&show);
    }
    if ink != 0 {
        ops!(code, "lda #${:02x} : sta (__other),y", 0x40 | ink);
    }
    code.label(&next);
}

/// With the background's byte in A.
pub fn plain_cell(code: &mut Code, Cell { solid, ink }: Cell) {
    if solid & !ink != 0 {
        ops!(code, "and #${:02x}", !solid);
    }
    if ink != 0 {
        ops!(code, "ora #${:02x}", 0x40 | ink);
    }
    code.ops("sta (__screen),y");
}
