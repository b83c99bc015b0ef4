//! Erasing, through the ladder: one load and one store for every other line of the screen, indexed by X.
//!
//! An erase puts an `rts` on the rung below the sprite, and then calls the rung at its top once for
//! each column of odd lines and each of even lines. That is 9 cycles a byte with no pointer to move,
//! and all sprites share the code.

use tapesmith_link::{Library, Piece};

use crate::code::{Code, Cycles, plus};
use crate::shape::{Band, Shape};

/// Rung `n` is line `2n - 1`. With 40 more in X it is the even line below.
const RUNGS: usize = 101;
const RUNG_BYTES: usize = 6;

const INPUTS: &str = "In, X = x, Y = y. Changes A, X, Y.";

/// The ladder, and the tables of its rungs' addresses.
pub fn ladder() -> [Piece; 3] {
    let comment = "Restores column X of every other line, from the rung at (vector) to the first rts.";
    let mut code = Code::new("__ladder", comment);
    code.uncounted("jmp (vector)");
    for offset in (0..RUNGS as i32).map(|rung| 80 * rung - 40) {
        code.uncounted(&format!("lda background{offset:+},x"));
        code.uncounted(&format!("sta ${:04x},x", 0xA000 + offset));
    }
    code.uncounted("rts");
    let table = |name: &str, part: char| {
        let mut code = Code::new(name, "Half of the address of each rung, and of the end.");
        (0..=RUNGS)
            .for_each(|rung| code.uncounted(&format!(".byt {part}(__ladder+{})", 3 + RUNG_BYTES * rung)));
        code.finish()
    };
    [code.finish(), table("__rung_low", '<'), table("__rung_high", '>')]
}

/// Makes `name` erase any frame, and gives its cycles for each shift. Sprites that change the same
/// bytes share their routines, so those go to `shared`.
pub fn add(library: &mut Library, shared: &mut Library, name: &str, shape: &Shape) -> Vec<Cycles> {
    let boxes: Vec<_> = (0..shape.shifts).map(|shift| routine(shared, shape, &shape.bands(shift))).collect();
    let runs: Vec<_> = boxes.chunk_by(|a, b| a.0 == b.0).collect();
    if let [run] = runs[..] {
        library.alias(name, &run[0].0);
        return run.iter().map(|(_, cycles)| *cycles).collect();
    }
    let mut code = Code::new(name, INPUTS);
    code.indexed(&format!("lda __shifts{},x", shape.shifts), 120);
    let (mut passed, mut cycles) = (code.take(), Vec::new());
    for run in runs {
        let end = cycles.len() + run.len();
        if end < shape.shifts {
            code.ops(&format!("cmp #{end} : bcs from{end}"));
            passed += code.take();
        }
        code.ops(&format!("jmp {}", run[0].0));
        cycles.resize(end, passed + code.take() + run[0].1);
        code.label(&format!("from{end}"));
        passed += Cycles::TAKEN;
    }
    library.add(code.finish());
    cycles
}

/// Adds the routine that restores `bands`, and gives its name and cycles.
fn routine(shared: &mut Library, shape: &Shape, bands: &[Band; 2]) -> (String, Cycles) {
    let spell = |Band { columns, lines }: &Band| format!("{}_{}x{lines}", columns.start + 1, columns.len());
    let kind = if shape.split { "split" } else { "plain" };
    let name = format!("__erase_{kind}_{}_{}_{}", shape.top, spell(&bands[0]), spell(&bands[1]));
    // What to add to the sprite's column, and how many rungs to run.
    let columns = |(down, band): (i32, &Band)| {
        let lines = band.lines;
        band.columns.clone().map(move |column| (down + column, lines))
    };
    let passes: Vec<_> = [0, 40].into_iter().zip(bands).flat_map(columns).collect();

    let mut code = Code::new(&name, INPUTS);
    code.ops(if shape.split { "tya : lsr : tay" } else { "iny : tya : lsr : tay" });
    code.indexed("lda __columns,x", 120);
    if !shape.split {
        code.unless("bcc", "odd", "adc #39", 0.5);
    }
    let (mut x, mut exit) = passes[0];
    if x != 0 {
        code.ops(&format!("clc : adc #{x}"));
    }
    code.ops("tax");
    for (table, pointer) in [("__rung_low", "vector"), ("__rung_high", "vector+1")] {
        code.indexed(&format!("lda {},y", plus(table, shape.top + usize::from(shape.split))), 45);
        code.ops(&format!("sta {pointer}"));
    }
    patch(&mut code, exit, true);
    let mut rungs = Cycles::default();
    for (offset, lines) in passes {
        if lines != exit {
            patch(&mut code, exit, false);
            patch(&mut code, lines, true);
        }
        match offset - x {
            0 => {}
            1 => code.ops("inx"),
            distance => code.ops(&format!("txa : clc : adc #{}", distance as u8)),
        }
        if !(0..=1).contains(&(offset - x)) {
            code.ops("tax");
        }
        code.ops("jsr __ladder");
        rungs += pass(lines, offset as usize + if shape.split { 19 } else { 39 });
        (x, exit) = (offset, lines);
    }
    patch(&mut code, exit, false);
    code.ops("rts");
    let cycles = code.take() + rungs;
    shared.add(code.finish());
    (name, cycles)
}

/// Puts an `rts` on the rung `lines` down, or its `lda` back. Y lasts from the one to the other.
fn patch(code: &mut Code, lines: usize, stop: bool) {
    let offset = lines * RUNG_BYTES;
    (0..offset / 256).for_each(|_| code.ops("inc vector+1"));
    code.ops(&if stop { format!("ldy #{} : lda #$60", offset % 256) } else { "lda #$bd".into() });
    code.ops("sta (vector),y");
    (0..offset / 256).for_each(|_| code.ops("dec vector+1"));
}

/// The cycles inside the ladder, for a typical X.
fn pass(lines: usize, x: usize) -> Cycles {
    let mut code = Code::new("", "");
    code.indexed("lda background,x", x);
    code.ops("sta background,x");
    let rungs = code.take().times(lines as f32);
    code.ops("jmp (vector) : rts");
    rungs + code.take()
}
