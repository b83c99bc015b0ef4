//! Each sprite's `_clipped` entries. A frame that is wholly on the screen goes to the fast routine;
//! any other is described to those of `routines/clip.s`.

use tapesmith_link::{Library, Piece};

use crate::code::{Code, plus};
use crate::draw::{image_number, shift_number};
use crate::shape::{Look, Shape};
use crate::table::Tables;

const INPUTS: &str = "In, A = frame, and signed words at sprite_x and sprite_y. Changes A, X, Y.";

/// Adds the clipped form of each look. `order` gives each image's place in `tables`.
pub fn add_drawing(library: &mut Library, name: &str, shape: &Shape, tables: &Tables, order: &[usize]) {
    let pixels = if shape.split { "jsr __clip_inks : jmp __clip_pixels" } else { "jmp __clip_plain_pixels" };
    for look in Look::ALL {
        let mut code = entry(&format!("{name}_{}", look.routine()), shape);
        code.ops(&format!("jsr {name}__clip : bcs done"));
        match look {
            Look::Whole if shape.split => code.ops("jsr __clip_inks : jmp __clip_pairs"),
            Look::Whole => code.ops(&format!("jsr __clip_masks : {pixels}")),
            Look::Shadow => code.ops("jmp __clip_masks"),
            Look::Ghost => code.ops(pixels),
        }
        code.label("done");
        code.ops("rts");
        library.add(code.finish());
    }

    let comment = "Describes frame A in __clip. Out, carry set if none of it shows.";
    let mut code = Code::new(&format!("{name}__clip"), comment);
    code.ops("sta frame : jsr __clip_locate : bcc near : rts");
    code.label("near");
    code.ops("lda frame");
    image_number(&mut code, shape);
    code.ops("asl : tax : lda starts,x : sta __clip_tables : lda starts+1,x : sta __clip_tables+1");
    let (stride, changes) = (tables.stride(), tables.changes);
    set(&mut code, &[("stride", stride % 256), ("stride+1", stride / 256), ("changes", changes)]);
    let to_pixels = stride * shape.columns.len();
    set(&mut code, &[("to_pixels", to_pixels % 256), ("to_pixels+1", to_pixels / 256 % 256)]);
    set(&mut code, &[("left", shape.columns.start), ("width", shape.columns.len())]);
    set(&mut code, &[("top", 2 * shape.top), ("height", shape.lines()), ("split", shape.split.into())]);
    // A is now 1 for a split-line sprite, which keeps column 0 for its ink.
    code.ops("jmp __clip_box");
    code.label("starts");
    order.iter().for_each(|at| code.uncounted(&format!(".word {}", plus(&tables.name, at * shape.rows))));
    library.add(code.finish());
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
    code.ops(&format!("lda {name}__lefts,y : sta __clip_left : lda {name}__widths,y : sta __clip_width"));
    set(&mut code, &[("top", 2 * shape.top), ("height", height), ("split", shape.split.into())]);
    code.ops("jmp __box_restore");
    code.label("done");
    code.ops("rts");
    library.add(code.finish());
}

/// Starts the clipped form of `routine`. What follows runs only for a frame that crosses an edge.
fn entry(routine: &str, shape: &Shape) -> Code {
    let (width, height) = shape.size;
    // An even y is made odd, which moves a split-line sprite down.
    let too_low = if shape.split { (201 - height) & !1 } else { 201 - height };
    let mut code = Code::new(&format!("{routine}_clipped"), INPUTS);
    code.ops("ldx sprite_x+1 : bne edge : ldy sprite_y+1 : bne edge");
    code.ops(&format!("ldx sprite_x : cpx #{} : bcs edge", 241 - width));
    if shape.split {
        code.ops("cpx #6 : bcc edge");
    }
    code.ops(&format!("ldy sprite_y : cpy #{too_low} : bcs edge : jmp {routine}"));
    code.label("edge");
    code
}

fn set(code: &mut Code, fields: &[(&str, usize)]) {
    fields.iter().for_each(|(field, value)| code.ops(&format!("lda #{value} : sta __clip_{field}")));
}
