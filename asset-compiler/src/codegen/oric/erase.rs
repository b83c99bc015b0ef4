//! Erasing, through the ladder: one load and one store for every other line of the screen, indexed
//! by X.
//!
//! An erase puts an `rts` on the rung below the sprite, and then calls the rung at its top once for
//! each column of odd lines and each of even lines. That is 9 cycles a byte with no pointer to
//! move, and all sprites share the code.

use tapesmith_machine::oric::BITMAP;

use crate::link::{Library, Piece};

use super::code::{Code, Cycles, ops, plus};
use super::shape::{Band, Shape};

/// Rung `n` is line `2n - 1`. With 40 more in X it is the even line below.
const RUNGS: usize = 101;
const RUNG_BYTES: usize = 6;

/// The ladder, and the tables of its rungs' addresses.
pub fn ladder() -> [Piece; 3] {
    let comment =
        "Restores column X of every other line, from the rung at (__vector) to the first rts.";
    let mut code = Code::at("__ladder");
    code.about(comment);
    code.line("jmp (__vector)");
    for offset in (0..RUNGS as i32).map(|rung| 80 * rung - 40) {
        code.line(&format!("lda background{offset:+},x"));
        code.line(&format!("sta ${:04x},x", BITMAP.start as i32 + offset));
    }
    code.line("rts");
    let table = |name: &str, part: char| {
        let mut code = Code::at(name);
        code.about("Half of the address of each rung, and of the end.");
        for rung in 0..=RUNGS {
            code.line(&format!(".byt {part}(__ladder+{})", 3 + RUNG_BYTES * rung));
        }
        code.piece()
    };
    [
        code.piece(),
        table("__rung_low", '<'),
        table("__rung_high", '>'),
    ]
}

/// Makes `name` erase any frame, and gives its cycles for each shift. Sprites that change the same
/// bytes share their routines, so those go to `shared`.
pub fn add(library: &mut Library, shared: &mut Library, name: &str, shape: &Shape) -> Vec<Cycles> {
    let boxes: Vec<_> = (0..shape.shifts)
        .map(|shift| routine(shared, shape, &shape.bands(shift)))
        .collect();
    let runs: Vec<_> = boxes.chunk_by(|a, b| a.0 == b.0).collect();
    if let [run] = runs[..] {
        library.alias(name, &run[0].0);
        return run.iter().map(|(_, cycles)| *cycles).collect();
    }
    let mut code = Code::at(name);
    code.indexed(&format!("lda __shifts{},x", shape.shifts), 120);
    let mut passed = code.take();
    let mut cycles = Vec::new();
    for run in runs {
        let end = cycles.len() + run.len();
        if end < shape.shifts {
            ops!(code, "cmp #{end} : bcs from{end}");
            passed += code.take();
        }
        ops!(code, "jmp {}", run[0].0);
        cycles.resize(end, passed + code.take() + run[0].1);
        code.label(&format!("from{end}"));
        passed += Code::taken();
    }
    library.add(code.piece());
    cycles
}

/// Adds the routine that restores `bands`, and gives its name and cycles.
fn routine(shared: &mut Library, shape: &Shape, bands: &[Band; 2]) -> (String, Cycles) {
    let spell =
        |Band { columns, lines }: &Band| format!("{}_{}x{lines}", columns.start + 1, columns.len());
    let kind = if shape.split { "split" } else { "plain" };
    let name = format!(
        "__erase_{kind}_{}_{}_{}",
        shape.top,
        spell(&bands[0]),
        spell(&bands[1])
    );
    // What to add to the sprite's column, and how many rungs to run.
    let columns = |(down, band): (i32, &Band)| {
        let lines = band.lines;
        band.columns
            .clone()
            .map(move |column| (down + column, lines))
    };
    let passes: Vec<_> = [0, 40].into_iter().zip(bands).flat_map(columns).collect();

    let mut code = Code::at(&name);
    code.ops(if shape.split {
        "tya : lsr : tay"
    } else {
        "iny : tya : lsr : tay"
    });
    code.indexed("lda __columns,x", 120);
    if !shape.split {
        code.unless("bcc", "odd", "adc #39", 0.5);
    }
    let (mut x, mut exit) = passes[0];
    if x != 0 {
        ops!(code, "clc : adc #{x}");
    }
    code.ops("tax");
    for (table, pointer) in [("__rung_low", "__vector"), ("__rung_high", "__vector+1")] {
        code.indexed(
            &format!(
                "lda {},y",
                plus(table, shape.top + usize::from(shape.split))
            ),
            45,
        );
        ops!(code, "sta {pointer}");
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
            distance => ops!(code, "txa : clc : adc #{}", distance as u8),
        }
        if !(0..=1).contains(&(offset - x)) {
            code.ops("tax");
        }
        code.ops("jsr __ladder");
        rungs += pass(lines, offset as usize + if shape.split { 19 } else { 39 });
        x = offset;
        exit = lines;
    }
    patch(&mut code, exit, false);
    code.ops("rts");
    let cycles = code.take() + rungs;
    shared.add(code.piece());
    (name, cycles)
}

/// Puts an `rts` on the rung `lines` down, or its `lda` back. Y lasts from the one to the other.
fn patch(code: &mut Code, lines: usize, stop: bool) {
    let offset = lines * RUNG_BYTES;
    code.repeat(offset / 256, "inc __vector+1");
    code.ops(&if stop {
        format!("ldy #{} : lda #$60", offset % 256)
    } else {
        "lda #$bd".into()
    });
    code.ops("sta (__vector),y");
    code.repeat(offset / 256, "dec __vector+1");
}

/// The cycles inside the ladder, for a typical X.
fn pass(lines: usize, x: usize) -> Cycles {
    let mut code = Code::default();
    code.indexed("lda background,x", x);
    code.ops("sta background,x");
    let rungs = code.take().times(lines as f64);
    code.ops("jmp (__vector) : rts");
    rungs + code.take()
}
