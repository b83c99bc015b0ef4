//! What the Oric's scrollers share: following the camera, and going through the rows.
//!
//! The map is cut into *cells* of one byte by [`BAND`] lines. `plain` draws a row of them from
//! tables. It is the general scroller, and it serves the compiled ones for a new picture and for the
//! rows that have sprites. `across` and `down` are the compiled rows.
//!
//! | Variable | Holds |
//! |---|---|
//! | `NAME__shown`, `NAME__steps` | the camera on the screen, in pixels and in steps |
//! | `NAME__way` | 1 or 255 for the last move, or 0 if the camera stayed |
//! | `NAME__stale` | 128 if a pickup has changed, and 192 if the camera has jumped |
//! | `NAME__row` | the row's number in the window |
//! | `NAME__line` | its first line, counted from [`BAND`] lines above the window |
//! | `NAME__cells` | the address of the numbers of its cells |

mod across;
mod down;
mod plain;

use tapesmith_machine::Family;
use tapesmith_machine::oric::BITMAP;
use tapesmith_source::Result;

use self::plain::Plain;
use super::output::{Output, PAGE, timed};
use super::{BAND, HEADERS, Job, Method, NOWHERE, Scenery, Step, StepTime};
use crate::codegen::code::ops;
use crate::codegen::oric::LINE_BYTES;
use crate::codegen::oric::code::Code;
use crate::codegen::rooms::Pattern;

/// A row that a step draws.
#[derive(Clone, Copy)]
struct Row {
    /// Its number in the map.
    number: usize,
    /// As `NAME__line`.
    line: usize,
    /// The map's first column in the window.
    column: usize,
    is_forward: bool,
}

/// The cycles of drawing a row.
type RowTime<'a> = Box<dyn Fn(Row) -> u32 + 'a>;

/// What a branch costs more when it is taken. No branch that is timed here crosses a page.
fn taken() -> u32 {
    Code::extra_if_taken("bne 0")
}

/// What an indexed read costs more, from a place in a table that starts a page.
fn crossing(offset: usize, index: usize) -> u32 {
    u32::from(offset % PAGE + index >= PAGE)
}

/// How far the first byte of one of the window's lines is from the screen's.
fn line_offset(scenery: &Scenery, line: usize) -> usize {
    (scenery.top + line) * LINE_BYTES + scenery.left
}

fn line_address(scenery: &Scenery, line: usize) -> usize {
    BITMAP.start as usize + line_offset(scenery, line)
}

/// Adds a scroller, and gives the time of `NAME_scroll`.
pub fn generate<'a>(job: &Job<'a>, method: Method, out: &mut Output) -> Result<StepTime<'a>> {
    let scenery = job.scenery;
    for word in ["camera", "_steps", "_cells"] {
        out.variable(word, &[0, 0]);
    }
    out.variable("_shown", &NOWHERE.to_le_bytes());
    for byte in ["_way", "_stale", "_row", "_line"] {
        out.variable(byte, &[0]);
    }
    let mut plain = Plain::new(scenery, out)?;
    let compiled = match method {
        Method::Compiled(_) if scenery.is_across => Some(across::generate(scenery, out)?),
        Method::Compiled(_) => Some(down::generate(scenery, &mut plain, out)?),
        _ => None,
    };
    let stride = plain.stride();
    let plain_time = plain.add(out);
    let row_time = compiled.unwrap_or_else(|| {
        out.library
            .alias(out.label("quick_row"), out.label("plain_row"));
        plain_time
    });
    let [forward, back] = add_tracking(scenery, out);
    let (own, each_row) = add_scroll(job, stride, out);
    Ok(Box::new(move |step| {
        let tracking = if step.is_forward { forward } else { back };
        let rows = rows_of(scenery, step).map(|row| each_row + row_time(row));
        tracking + own + rows.sum::<u32>()
    }))
}

fn rows_of(scenery: &Scenery, Step { camera, is_forward }: Step) -> impl Iterator<Item = Row> {
    let (column, top) = if scenery.is_across {
        (camera / scenery.byte_width(), 0)
    } else {
        (0, camera)
    };
    (top / BAND..(top + scenery.height).div_ceil(BAND)).map(move |number| Row {
        number,
        line: BAND + BAND * number - top,
        column,
        is_forward,
    })
}

/// Adds `NAME__track`, and gives its cycles going forward and going back.
fn add_tracking(scenery: &Scenery, out: &mut Output) -> [u32; 2] {
    let name = &out.entry.name;
    let (step, last) = (scenery.step, scenery.last_camera());
    let mut code = Code::at(&out.label("track"));
    code.about("Keeps the camera within the map, and follows it.");
    ops!(
        code,
        "lda #<{last} : cmp {name}_camera : lda #>{last} : sbc {name}_camera+1 : bcc limit"
    );
    code.label("inside");
    code.ops("jsr ahead : bne behind");
    let start = code.cycles;
    let mut forward = timed(
        &mut code,
        &format!("cpx #{step} : bcc stay : cpx #{} : bcs far", 2 * step),
    );
    code.label("forward");
    forward += taken()
        + timed(
            &mut code,
            &format!("lda #{step} : ldx #1 : ldy #0 : beq move"),
        );
    code.label("behind");
    let mut back = taken()
        + timed(
            &mut code,
            &format!("cmp #255 : bne far : cpx #{} : bcc far", 256 - step),
        );
    back += timed(
        &mut code,
        &format!("lda #{} : ldx #255 : ldy #255", 256 - step),
    );
    code.label("move");
    let add = |word: &str| {
        format!(
            "clc : adc {name}__{word} : sta {name}__{word} : tya : adc {name}__{word}+1 : sta {name}__{word}+1"
        )
    };
    let moving = format!(
        "stx {name}__way : {} : txa : {} : rts",
        add("shown"),
        add("steps")
    );
    let mut shared = start + timed(&mut code, &moving);
    code.label("stay");
    ops!(code, "lda #0 : sta {name}__way : rts");

    code.label("limit");
    ops!(
        code,
        "ldx #<{last} : ldy #>{last} : bit {name}_camera+1 : bpl store : ldx #0 : ldy #0"
    );
    code.label("store");
    ops!(code, "stx {name}_camera : sty {name}_camera+1 : jmp inside");

    // The steps are counted from the map's start, as the 6502 cannot divide.
    code.label("far");
    ops!(
        code,
        "lda #0 : sta {name}__shown : sta {name}__shown+1 : sta {name}__steps : sta {name}__steps+1"
    );
    ops!(code, "lda #192 : sta {name}__stale : bne count");
    code.label("again");
    code.ops("jsr forward");
    code.label("count");
    ops!(
        code,
        "jsr ahead : bne again : cpx #{step} : bcs again : rts"
    );

    code.label("ahead");
    let ahead = format!(
        "lda {name}_camera : sec : sbc {name}__shown : tax : lda {name}_camera+1 : sbc {name}__shown+1 : rts"
    );
    shared += timed(&mut code, &ahead);
    out.own(code.piece().within_page());

    let mut clear = Code::at("__scroll_clear");
    clear.about("Blanks the window.");
    ops!(clear, "ldx #{}", scenery.height);
    clear.label("line");
    ops!(
        clear,
        "lda __scroll_low+{0},x : sta __screen : lda __scroll_high+{0},x : sta __screen+1",
        BAND - 1
    );
    ops!(
        clear,
        "lda #{} : ldy #{}",
        scenery.blank(),
        scenery.width - 1
    );
    clear.label("byte");
    clear.ops("sta (__screen),y : dey : bpl byte : dex : bne line : rts");
    out.share(clear.piece());
    [shared + forward, shared + back]
}

/// Adds the routines that go through the rows. Gives the cycles of `NAME_scroll` that come once,
/// without `NAME__track`'s, and those that come around each row.
fn add_scroll(job: &Job, stride: usize, out: &mut Output) -> (u32, u32) {
    let (name, scenery) = (&job.entry.name, job.scenery);
    let first = first_row(scenery, stride, name);
    out.own(first.piece());

    let mut next = Code::at(&out.label("next_row"));
    next.about("Moves on to the next row. The carry is set if there is none.");
    ops!(
        next,
        "inc {name}__row : lda {name}__cells : clc : adc #<{stride} : sta {name}__cells"
    );
    ops!(
        next,
        "lda {name}__cells+1 : adc #>{stride} : sta {name}__cells+1"
    );
    ops!(
        next,
        "lda {name}__line : adc #{BAND} : sta {name}__line : cmp #{} : rts",
        BAND + scenery.height
    );
    out.own(next.piece());

    let mut draw = Code::at(&out.label("draw_row"));
    draw.about("Draws a row in the quickest way that will do.");
    ops!(
        draw,
        "lda {name}__cells : sta __table : lda {name}__cells+1 : sta __table+1"
    );
    ops!(
        draw,
        "bit {name}__stale : bmi plain : lda {name}__way : beq done : jmp {name}__quick_row"
    );
    let drawing = draw.cycles;
    draw.label("plain");
    ops!(draw, "jmp {name}__plain_row");
    draw.label("done");
    draw.ops("rts");
    out.own(draw.piece());

    let mut code = Code::at(&format!("{name}_scroll"));
    ops!(code, "jsr {name}__track : bit {name}__stale : bvs jumped");
    code.label("draw");
    ops!(code, "jsr {name}__first_row");
    code.label("row");
    let looping = timed(
        &mut code,
        &format!("jsr {name}__draw_row : jsr {name}__next_row : bcc row"),
    );
    ops!(code, "lda #0 : sta {name}__stale : rts");
    let cycles = code.cycles;
    code.label("jumped");
    code.ops("jsr __scroll_clear : jmp draw");
    out.own(code.piece().within_page());

    let mut start = Code::at(&format!("{name}_scroll_start"));
    ops!(
        start,
        "lda #<{NOWHERE} : sta {name}__shown : lda #>{NOWHERE} : sta {name}__shown+1"
    );
    if job.is_listed {
        ops!(
            start,
            "lda #<{name}__sweep : ldx #>{name}__sweep : jsr __scroll_begin"
        );
        let pattern = Pattern::new(Family::Oric, HEADERS, name);
        for routine in ["NAME__sweep", "NAME__jobs"] {
            out.own(pattern.piece(routine));
        }
    }
    ops!(start, "jmp {name}_scroll");
    out.own(start.piece());
    (
        cycles - looping - taken() + first.cycles,
        looping + taken() + drawing + next.cycles,
    )
}

/// Sets the variables for the window's first row. The table of cells has `stride` bytes a row.
fn first_row(scenery: &Scenery, stride: usize, name: &str) -> Code {
    let mut code = Code::at(&format!("{name}__first_row"));
    ops!(code, "lda #0 : sta {name}__row");
    ops!(
        code,
        "lda {name}__steps : sta __table : lda {name}__steps+1 : sta __table+1"
    );
    if scenery.is_across {
        ops!(code, "lda #{BAND} : sta {name}__line");
    } else {
        ops!(
            code,
            "lda __table : asl : and #{} : eor #255 : sec : adc #{BAND} : sta {name}__line",
            BAND - 1
        );
        code.repeat(
            (BAND / scenery.step).ilog2() as usize,
            "lsr __table+1 : ror __table",
        );
        code.ops("lda __table : sta __other : lda __table+1 : sta __other+1");
        let add = "clc : lda __table : adc __other : sta __table : lda __table+1 : adc __other+1 : sta __table+1";
        code.ops(&crate::codegen::rooms::times(
            stride,
            "asl __table : rol __table+1",
            add,
        ));
    }
    ops!(
        code,
        "lda __table : clc : adc #<{name}__numbers : sta {name}__cells"
    );
    ops!(
        code,
        "lda __table+1 : adc #>{name}__numbers : sta {name}__cells+1 : rts"
    );
    code
}
