//! Each sprite's `_clipped` entries. A frame that is wholly in the window goes to the fast routine;
//! any other is described to those of `runtime/oric/clip.s`.

use std::ops::Range;

use tapesmith_machine::oric::PLATFORM;

use crate::link::{Library, Piece};
use crate::manifest::Window;

use super::code::{Code, ops, plus};
use super::draw::{image_number, shift_number};
use super::shape::{Look, Shape};
use super::table::Tables;

/// Adds the clipped form of each look, and the sprite list's. `order` gives each image's place in
/// `tables`.
pub fn add_drawing(
    library: &mut Library,
    name: &str,
    shape: &Shape,
    tables: &Tables,
    order: &[usize],
    window: &Window,
) {
    let pixels = if shape.split {
        "jsr __clip_inks : jmp __clip_pixels"
    } else {
        "jmp __clip_plain_pixels"
    };
    let entries = Look::ALL.map(|look| {
        let routine = format!("{name}_{}", look.routine());
        (entry(&routine, shape, window), look)
    });
    let listed = (Code::at(&format!("{name}__cut")), Look::Whole);
    for (mut code, look) in entries.into_iter().chain([listed]) {
        ops!(code, "jsr {name}__clip : bcs done");
        match look {
            Look::Whole if shape.split => code.ops("jsr __clip_inks : jmp __clip_pairs"),
            Look::Whole => ops!(code, "jsr __clip_masks : {pixels}"),
            Look::Shadow => code.ops("jmp __clip_masks"),
            Look::Ghost => code.ops(pixels),
        }
        code.label("done");
        code.ops("rts");
        library.add(code.piece());
    }

    let comment = "Describes frame A in __clip. Out, carry set if none of it shows.";
    let mut code = Code::at(&format!("{name}__clip"));
    code.about(comment);
    code.ops("sta __frame : jsr __clip_locate : bcc near : rts");
    code.label("near");
    code.ops("lda __frame");
    image_number(&mut code, shape);
    code.ops("asl : tax : lda starts,x : sta __clip_tables : lda starts+1,x : sta __clip_tables+1");
    let stride = tables.stride();
    let changes = tables.changes;
    set(
        &mut code,
        &[
            ("stride", stride % 256),
            ("stride+1", stride / 256),
            ("changes", changes),
        ],
    );
    let to_pixels = stride * shape.columns.len();
    set(
        &mut code,
        &[
            ("to_pixels", to_pixels % 256),
            ("to_pixels+1", to_pixels / 256 % 256),
        ],
    );
    set(
        &mut code,
        &[
            ("left", shape.columns.start),
            ("width", shape.columns.len()),
        ],
    );
    set(
        &mut code,
        &[
            ("top", 2 * shape.top),
            ("height", shape.lines()),
            ("split", shape.split.into()),
        ],
    );
    // A is now 1 for a split-line sprite, which keeps the first column for its ink.
    ops!(code, "jmp {}", cutter(window));
    code.label("starts");
    for at in order {
        code.line(&format!(".word {}", plus(&tables.name, at * shape.rows)));
    }
    library.add(code.piece());
}

/// Adds `_erase_clipped`, and the tables of each shift's first column and width.
pub fn add_erasing(library: &mut Library, name: &str, shape: &Shape, window: &Window) {
    let reaches: Vec<_> = (0..shape.shifts).map(|shift| shape.reach(shift)).collect();
    let lefts = reaches.iter().map(|reach| reach.start as u8).collect();
    library.add(Piece::bytes(format!("{name}__lefts"), lefts));
    library.add(Piece::bytes(
        format!("{name}__widths"),
        reaches.iter().map(|reach| reach.len() as u8).collect(),
    ));
    let [first, second] = shape.bands(0).map(|band| 2 * band.lines);
    let height = first.saturating_sub(1).max(second);
    let mut code = entry(&format!("{name}_erase"), shape, window);
    code.ops("jsr __clip_locate : bcs done");
    describe_box(&mut code, name, shape, height);
    if is_whole_screen(window) {
        code.ops("jmp __box_restore");
    } else {
        code.ops("lda #0 : jsr __clip_window : bcs done : jmp __restore");
    }
    code.label("done");
    code.ops("rts");
    library.add(code.piece());
}

/// Describes in `__clip` the box that holds every frame, after `__clip_locate`.
pub fn describe_box(code: &mut Code, name: &str, shape: &Shape, height: usize) {
    shift_number(code, shape);
    ops!(
        code,
        "lda {name}__lefts,y : sta __clip_left : lda {name}__widths,y : sta __clip_width"
    );
    set(
        code,
        &[
            ("top", 2 * shape.top),
            ("height", height),
            ("split", shape.split.into()),
        ],
    );
}

fn is_whole_screen(window: &Window) -> bool {
    let screen = &PLATFORM.screen;
    window.columns.len() == screen.width && window.lines.len() == screen.height
}

/// The routine that cuts the box in `__clip` to the window.
pub fn cutter(window: &Window) -> &'static str {
    if is_whole_screen(window) {
        "__clip_box"
    } else {
        "__clip_window"
    }
}

/// The x and the y at which a frame is wholly in the window.
pub fn inside(shape: &Shape, Window { columns, lines }: &Window) -> [Range<usize>; 2] {
    let (width, height) = shape.size;
    let too_far = (columns.end + 1).saturating_sub(width);
    if !shape.split {
        let too_low = (lines.end + 1).saturating_sub(height);
        return [columns.start..too_far, lines.start..too_low];
    }
    // The first column is kept for the ink, and an even y is made odd, which moves the sprite down.
    let too_low = (lines.end + 1).saturating_sub(height.next_multiple_of(2));
    [columns.start + 6..too_far, lines.start & !1..too_low & !1]
}

/// Starts the clipped form of `routine`. What follows runs only for a frame that crosses an edge.
fn entry(routine: &str, shape: &Shape, window: &Window) -> Code {
    let mut code = Code::at(&format!("{routine}_clipped"));
    code.ops("ldx sprite_x+1 : bne edge : ldy sprite_y+1 : bne edge");
    for (axis, range) in ['x', 'y'].into_iter().zip(inside(shape, window)) {
        ops!(
            code,
            "ld{axis} sprite_{axis} : cp{axis} #{} : bcs edge",
            range.end
        );
        if range.start > 0 {
            ops!(code, "cp{axis} #{} : bcc edge", range.start);
        }
    }
    ops!(code, "jmp {routine}");
    code.label("edge");
    code
}

fn set(code: &mut Code, fields: &[(&str, usize)]) {
    for (field, value) in fields {
        ops!(code, "lda #{value} : sta __clip_{field}");
    }
}
