//! A sprite's drawing routines: the entries that find the image and the address, for either blitter.

use std::collections::HashMap;

use tapesmith_link::{Library, Piece};

use crate::code::{Code, Cycles, plus};
use crate::shape::{Image, Look, Shape};
use crate::table::Tables;
use crate::{clip, compiled};

/// The images that one table of jumps can hold. A sprite with more is made in parts.
const IMAGES_IN_PART: usize = 128;

const INPUTS: &str = "In, A = frame, X = x, Y = y. Changes A, X, Y.";

/// The routines that depend on the frame.
pub const ROUTINES: [&str; 7] = [
    "draw",
    "draw_shadow",
    "draw_ghost",
    "stamp",
    "draw_clipped",
    "draw_shadow_clipped",
    "draw_ghost_clipped",
];

/// Adds [`ROUTINES`] for each of `looks`, and gives the cycles of `_draw` for each image.
pub fn add(library: &mut Library, name: &str, shape: &Shape, compile: bool, looks: &[Look]) -> Vec<Cycles> {
    let frames = IMAGES_IN_PART / shape.shifts;
    let parts: Vec<_> = shape.images.chunks(frames * shape.shifts).collect();
    if let [images] = parts[..] {
        return Part::new(name.into(), shape, images).add(library, compile, looks);
    }
    let mut reach = Vec::new();
    for routine in ROUTINES {
        let mut code =
            Code::new(&format!("{name}_{routine}"), "Passes the frame on to the part that has it.");
        let mut passed = Cycles::default();
        reach.clear();
        for part in 0..parts.len() {
            let (jump, is_last) = (format!("jmp {name}__part{part}_{routine}"), part + 1 == parts.len());
            if !is_last {
                code.ops(&format!("cmp #{frames} : bcs after{part}"));
                passed += code.take();
            }
            code.ops(&jump);
            reach.push(passed + code.take());
            if !is_last {
                code.label(&format!("after{part}"));
                code.ops(&format!("sbc #{frames}"));
                passed += code.take() + Cycles::TAKEN;
            }
        }
        library.add(code.finish());
    }
    let mut cycles = Vec::new();
    for (index, (images, reach)) in parts.into_iter().zip(reach).enumerate() {
        let part = Part::new(format!("{name}__part{index}"), shape, images);
        cycles.extend(part.add(library, compile, looks).into_iter().map(|draw| reach + draw));
    }
    cycles
}

/// Some of a sprite's frames.
struct Part<'a> {
    name: String,
    shape: &'a Shape,
    /// Its images, each once.
    distinct: Vec<&'a Image>,
    /// For each frame and shift, its place in `distinct`.
    order: Vec<usize>,
}

impl<'a> Part<'a> {
    fn new(name: String, shape: &'a Shape, images: &'a [Image]) -> Part<'a> {
        let (mut seen, mut distinct) = (HashMap::new(), Vec::new());
        let place = |image| {
            *seen.entry(image).or_insert_with(|| {
                distinct.push(image);
                distinct.len() - 1
            })
        };
        let order = images.iter().map(place).collect();
        Part { name, shape, distinct, order }
    }

    fn add(&self, library: &mut Library, compile: bool, looks: &[Look]) -> Vec<Cycles> {
        let (name, shape) = (&self.name, self.shape);
        let tables = Tables::new(format!("{name}__tables"), shape, &self.distinct);
        let in_bank = if compile { 1 } else { tables.images_in_bank() };
        let mut cycles = Vec::new();
        for &look in looks {
            let routine = look.routine();
            let mut bodies = Vec::new();
            let body = |bank: usize| format!("{name}__{routine}{bank}");
            for (bank, images) in self.distinct.chunks(in_bank).enumerate() {
                let (code, each) = if compile {
                    let (code, cycles) = compiled::compile(&body(bank), shape, images[0], look);
                    (code, vec![cycles])
                } else {
                    tables.routine(&body(bank), bank * in_bank..bank * in_bank + images.len(), look)
                };
                library.add(code.finish());
                bodies.extend(each);
            }
            let target = if self.distinct.len() > in_bank {
                let mut jumps = Code::new(&format!("{name}__{routine}_jumps"), "For each frame and shift.");
                self.order.iter().for_each(|at| jumps.uncounted(&format!(".word {}", body(at / in_bank))));
                library.add(jumps.finish().within_page());
                Target::Jumps(format!("{name}__{routine}_jumps"))
            } else {
                Target::Only(body(0))
            };

            let mut code = Code::new(&format!("{name}_{routine}"), INPUTS);
            self.enter(&mut code, &target, compile, false);
            let entry = code.take();
            library.add(code.finish());
            if look == Look::Whole {
                cycles = self.order.iter().map(|&at| entry + bodies[at]).collect();
                let mut code = Code::new(&format!("{name}_stamp"), INPUTS);
                code.ops(&format!("sta first : stx count : sty temp : jsr {name}_draw"));
                code.ops("lda first : ldx count : ldy temp");
                self.enter(&mut code, &target, compile, true);
                library.add(code.finish());
            }
        }
        let firsts = self.order.iter().map(|at| (at % in_bank * shape.rows) as u8).collect();
        library.add(Piece::bytes(format!("{name}__first_rows"), firsts));
        clip::add_drawing(library, name, shape, &tables, &self.order);
        library.add(Piece::bytes(&tables.name, tables.bytes()));
        cycles
    }

    /// From A, X and Y to the image's code, with its pointers on the screen or in the background.
    fn enter(&self, code: &mut Code, target: &Target, compile: bool, to_background: bool) {
        let shape = self.shape;
        let reads_row = !compile && self.distinct.len() > 1;
        if reads_row || matches!(target, Target::Jumps(_)) {
            image_number(code, shape);
        }
        if reads_row {
            code.ops("sta frame");
        }
        if let Target::Jumps(jumps) = target {
            code.ops(&format!("asl : adc #<{jumps} : sta go+1"));
        }

        code.ops("tya : lsr : tay");
        code.indexed("lda __columns,x", 120);
        if shape.split {
            code.ops("clc");
        } else {
            code.unless("bcc", "even", "adc #39", 0.5);
        }
        code.indexed(&format!("adc {},y", plus("__pair_low", shape.top)), 45);
        code.ops("sta screen");
        code.indexed(&format!("lda {},y", plus("__pair_high", shape.top)), 45);
        code.ops(if to_background { "adc #>(background+$6000) : clc" } else { "adc #0" });
        code.ops("sta screen+1");
        if compile && shape.split {
            code.ops("tay : lda screen : adc #40 : sta other");
            code.unless("bcc", "same", "iny", 40.0 / 256.0);
            code.ops("sty other+1");
        }

        if reads_row {
            code.ops("ldy frame");
            code.indexed(&format!("ldx {}__first_rows,y", self.name), self.order.len() / 2);
        } else if !compile {
            code.ops("ldx #0");
        }
        code.label("go");
        code.ops(&match target {
            Target::Only(body) => format!("jmp {body}"),
            Target::Jumps(jumps) => format!("jmp ({jumps})"),
        });
    }
}

/// Where an entry goes on to.
enum Target {
    Only(String),
    /// A table that has an address for each image.
    Jumps(String),
}

/// Turns the frame in A and the x in X into the image's number, in A. Keeps X and Y.
pub fn image_number(code: &mut Code, shape: &Shape) {
    // The number is under 128, so the carry stays clear after the first shift.
    match shape.shifts {
        1 => return,
        2 => code.ops("asl"),
        3 => code.ops("sta frame : asl : adc frame"),
        _ => code.ops("sta frame : asl : adc frame : asl"),
    }
    code.indexed(&format!("adc __shifts{},x", shape.shifts), 120);
}
