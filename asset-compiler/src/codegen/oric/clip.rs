//! Each sprite's `_clipped` entries. A frame that is wholly on the screen goes to the fast routine;
//! any other is described to those of `runtime/oric/clip.s`.

use tapesmith_machine::oric::PLATFORM;

use crate::link::{Library, Piece};

use super::code::{Code, ops, plus};
use super::draw::{image_number, shift_number};
use super::shape::{Look, Shape};
use super::table::Tables;

/// Adds the clipped form of each look. `order` gives each image's place in `tables`.
pub fn add_drawing(
    library: &mut Library,
    name: &str,
    shape: &Shape,
    tables: &Tables,
    order: &[usize],
) {
    let pixels = if shape.split {
        "jsr __clip_inks : jmp __clip_pixels"
    } else {
        "jmp __clip_plain_pixels"
    };
    for look in Look::ALL {
        let mut code = entry(&format!("{name}_{}", look.routine()), shape);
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
    // A is now 1 for a split-line sprite, which keeps column 0 for its ink.
    code.ops("jmp __clip_box");
    code.label("starts");
    for at in order {
        code.line(&format!(".word {}", plus(&tables.name, at * shape.rows)));
    }
    library.add(code.piece());
}

/// Adds `_erase_clipped`, and the tables of each shift's first column and width.
pub fn add_erasing(library: &mut Library, name: &str, shape: &Shape) {
    let reaches: Vec<_> = (0..shape.shifts).map(|shift| shape.reach(shift)).collect();
    let lefts = reaches.iter().map(|reach| reach.start as u8).collect();
    library.add(Piece::bytes(format!("{name}__lefts"), lefts));
    library.add(Piece::bytes(
        format!("{name}__widths"),
        reaches.iter().map(|reach| reach.len() as u8).collect(),
    ));
    let [first, second] = shape.bands(0).map(|band| 2 * band.lines);
    let height = first.saturating_sub(1).max(second);
    let mut code = entry(&format!("{name}_erase"), shape);
    code.ops("jsr __clip_locate : bcs done");
    shift_number(&mut code, shape);
    ops!(
        code,
        "lda {name}__lefts,y : sta __clip_left : lda {name}__widths,y : sta __clip_width"
    );
    set(
        &mut code,
        &[
            ("top", 2 * shape.top),
            ("height", height),
            ("split", shape.split.into()),
        ],
    );
    code.ops("jmp __box_restore");
    code.label("done");
    code.ops("rts");
    library.add(code.piece());
}

/// Starts the clipped form of `routine`. What follows runs only for a frame that crosses an edge.
fn entry(routine: &str, shape: &Shape) -> Code {
    let (width, height) = shape.size;
    let places_down = PLATFORM.screen.height + 1 - height;
    // An even y is made odd, which moves a split-line sprite down.
    let too_low = if shape.split {
        places_down & !1
    } else {
        places_down
    };
    let mut code = Code::at(&format!("{routine}_clipped"));
    code.ops("ldx sprite_x+1 : bne edge : ldy sprite_y+1 : bne edge");
    ops!(
        code,
        "ldx sprite_x : cpx #{} : bcs edge",
        PLATFORM.screen.width + 1 - width
    );
    if shape.split {
        code.ops("cpx #6 : bcc edge");
    }
    ops!(
        code,
        "ldy sprite_y : cpy #{too_low} : bcs edge : jmp {routine}"
    );
    code.label("edge");
    code
}

fn set(code: &mut Code, fields: &[(&str, usize)]) {
    for (field, value) in fields {
        ops!(code, "lda #{value} : sta __clip_{field}");
    }
}
