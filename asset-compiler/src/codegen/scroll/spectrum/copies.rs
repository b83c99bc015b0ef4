//! The general scroller across, which copies the whole window from a buffer.
//!
//! There is a buffer for each shift. Its lines follow each other, so moving on by a column is only
//! to start a byte later, and to fill the one column that comes into view. Where memory is short,
//! there is one buffer, and its pixels are shifted.

use tapesmith_source::Result;

use super::{Engine, band_count, band_lines, divide, line_address, multiply};
use crate::codegen::code::ops;
use crate::codegen::scroll::numbering::Numbering;
use crate::codegen::scroll::output::{Output, timed};
use crate::codegen::scroll::scenery::CELL_LINES;
use crate::codegen::scroll::{BAND, Scenery, check_size};
use crate::codegen::spectrum::code::Code;
use crate::link::Piece;

/// The columns that a buffer's line has beyond the window's. A buffer may be a column behind the
/// camera or ahead of it, and a pickup is changed in all at once.
const SPARE_COLUMNS: usize = 2;

/// The instructions of `NAME__fill` that depend on the shift take this many bytes.
const SHIFTING_BYTES: usize = 7;

struct Maker<'a> {
    scenery: &'a Scenery,
    name: String,
    bands: usize,
    /// The bytes from one line of a buffer to the next.
    stride: usize,
    /// Whether there is only one buffer.
    shifts_pixels: bool,
}

pub fn generate<'a>(
    scenery: &'a Scenery,
    shifts_pixels: bool,
    out: &mut Output,
) -> Result<Engine<'a>> {
    let maker = Maker {
        scenery,
        name: out.entry.name.clone(),
        bands: band_count(scenery),
        stride: scenery.width + SPARE_COLUMNS,
        shifts_pixels,
    };
    for variable in ["_column", "_origin", "_view"] {
        out.variable(variable, &[0, 0]);
    }
    maker.add_strips(out)?;
    maker.add_refill(out);
    let [forward, back] = maker.add_move(out);
    let band_times = maker.add_bands(out);
    Ok(Engine {
        uses_stack: false,
        covers_all: true,
        joins_bands: false,
        move_time: Box::new(move |step| if step.is_forward { forward } else { back }),
        band_time: Box::new(move |band, _| band_times[band]),
    })
}

/// The cycles of a loop that ends in DJNZ, given those of a pass that does not branch.
fn looped(pass: u32, count: usize) -> u32 {
    let taken = Code::extra_if_taken("djnz 0");
    count as u32 * (pass + taken) - taken
}

impl Maker<'_> {
    /// Adds the different strips of a band's height, and the address of each column's. The table
    /// starts a column before the map.
    fn add_strips(&self, out: &mut Output) -> Result<()> {
        let (label, table) = (out.label("strips"), out.label("columns"));
        let mut strips = Numbering::new();
        strips.number_one(vec![0; BAND]);
        let mut addresses = vec![label.clone(); self.bands];
        for column in 0..self.scenery.columns + SPARE_COLUMNS {
            for top in (0..self.scenery.height).step_by(BAND) {
                let cut = self.scenery.cut(column..column + 1, top..top + BAND);
                let known = strips.items.len();
                let number = strips.number(&cut.versions);
                out.charge(
                    BAND * (strips.items.len() - known),
                    column..column + 1,
                    top..top + BAND,
                );
                out.patch(&cut.pickups, &table, 2 * addresses.len(), BAND as i32);
                addresses.push(format!("{label}+{}", BAND * number));
            }
            check_size(out.entry, BAND * strips.items.len() + 2 * addresses.len())?;
        }
        out.own(out.words(&table, &addresses));
        out.own(Piece::bytes(label, strips.items.concat()).aligned(BAND as u32));
        Ok(())
    }

    /// Adds `NAME__select`, and gives its cycles.
    fn add_select(&self, out: &mut Output) -> u32 {
        let (name, step) = (&self.name, self.scenery.step);
        let columns = if self.shifts_pixels {
            self.scenery.width
        } else {
            self.scenery.columns
        };
        let size = columns + SPARE_COLUMNS + self.stride * self.bands * BAND;
        let count = if self.shifts_pixels { 1 } else { 8 / step };
        let buffers: Vec<_> = (0..count)
            .map(|copy| out.buffer(&format!("copy_{copy}"), size))
            .collect();

        let mut code = Code::at(&out.label("select"));
        code.about("Chooses the buffer and the instructions for the shift in A.");
        code.ops("ld e,a : add a,a : add a,a : add a,a : add a,e : ld e,a : ld d,0");
        ops!(code, "ld hl,.shifts : add hl,de : ld de,{name}__shifting");
        code.repeat(SHIFTING_BYTES, "ldi");
        code.ops("ld a,(hl) : inc hl : ld h,(hl) : ld l,a");
        if self.shifts_pixels {
            ops!(code, "ld de,({name}__column) : or a : sbc hl,de");
        }
        ops!(code, "ld ({name}__origin),hl : ret");
        let cycles = code.cycles;
        code.label(".shifts");
        for shift in 0..8 {
            code.append(&shifting(shift));
            code.line(&format!("dw {}+1", buffers[shift / step % count]));
        }
        out.own(code.piece());
        cycles
    }

    /// Adds `NAME__fill`, and gives its cycles for all the bands.
    fn add_fill(&self, out: &mut Output) -> u32 {
        let (name, bands, stride) = (&self.name, self.bands, self.stride);
        let mut code = Code::at(&out.label("fill"));
        code.about("Puts the map's column HL into the chosen buffer, for B bands from band C.");
        ops!(
            code,
            "push hl : ld de,({name}__origin) : add hl,de : ld de,{}",
            BAND * stride
        );
        code.ops("ld a,c : inc a : jp .count");
        code.label(".down");
        code.line("add hl,de");
        code.label(".count");
        ops!(
            code,
            "dec a : jp nz,.down : push hl : exx : pop hl : ld de,{stride} : exx : pop hl"
        );
        multiply(&mut code, bands);
        code.ops("ld e,c : ld d,0 : add hl,de : add hl,hl");
        ops!(code, "ld de,{name}__columns+{} : add hl,de", 2 * bands);
        let start = std::mem::take(&mut code.cycles);
        code.label(&out.label("fill_band"));
        code.ops("push bc : ld e,(hl) : inc hl : ld d,(hl) : inc hl : push hl");
        ops!(code, "ld bc,{} : add hl,bc", 2 * bands - 2);
        ops!(
            code,
            "ld a,(hl) : inc hl : ld h,(hl) : ld l,a : ld b,{BAND}"
        );
        let mut band = std::mem::take(&mut code.cycles);
        code.label(&out.label("fill_line"));
        code.ops("ld a,(de) : xor (hl)");
        code.label(&out.label("shifting"));
        code.append(&shifting(0));
        code.ops("inc e : inc l : exx : ld (hl),a : add hl,de : exx");
        ops!(code, "djnz {name}__fill_line");
        band += looped(code.cycles, BAND);
        band += timed(
            &mut code,
            &format!("pop hl : pop bc : djnz {name}__fill_band"),
        );
        let end = timed(&mut code, "ret");
        out.own(code.piece());
        start + looped(band, bands) + end
    }

    /// Stores the camera's column, and leaves it in HL.
    fn find_column(&self, code: &mut Code) {
        ops!(code, "ld hl,({}__shown)", self.name);
        divide(code, 8);
        ops!(code, "ld ({}__column),hl", self.name);
    }

    /// Adds `NAME__rebuild` and `NAME__changed`, which fill some columns of every buffer.
    fn add_refill(&self, out: &mut Output) {
        let (name, bands, scenery) = (&self.name, self.bands, self.scenery);
        let mut code = Code::at(&out.label("rebuild"));
        self.find_column(&mut code);
        ops!(
            code,
            "ld a,{} : ld bc,{bands}*256 : jp {name}__refill",
            scenery.width
        );
        out.own(code.piece());

        let height = scenery.tile_height;
        let is_aligned = BAND.is_multiple_of(height) || height.is_multiple_of(BAND);
        let touched = (height.div_ceil(BAND) + usize::from(!is_aligned)).min(bands);
        let last = bands - touched;
        let mut code = Code::at(&out.label("changed"));
        ops!(
            code,
            "rrca : rrca : rrca : rrca : and 15 : cp {last} : jr c,.band : ld a,{last}"
        );
        code.label(".band");
        ops!(code, "ld c,a : ld b,{touched}");
        divide(&mut code, 8);
        ops!(
            code,
            "dec hl : ld a,{} : jp {name}__refill",
            scenery.tile_span + 1
        );
        out.own(code.piece());

        let mut code = Code::at(&out.label("refill"));
        code.about(
            "Fills those of A columns from HL that are near the window, for B bands from band C.",
        );
        code.ops("ld (.count+1),a");
        if self.shifts_pixels {
            ops!(code, "ld a,({name}__shown) : and 7");
        } else {
            code.ops("xor a");
        }
        code.label(".shift");
        ops!(
            code,
            "push af : push hl : push bc : call {name}__select : pop bc : pop hl : push hl"
        );
        code.label(".count");
        code.ops("ld a,0");
        code.label(".column");
        ops!(
            code,
            "push af : push bc : push hl : ld de,({name}__column) : or a : sbc hl,de"
        );
        ops!(code, "inc hl : ld de,{} : add hl,de", -(self.stride as i32));
        ops!(code, "pop hl : push hl : call nc,{name}__fill");
        code.ops("pop hl : pop bc : pop af : inc hl : dec a : jr nz,.column : pop hl : pop af");
        if !self.shifts_pixels {
            ops!(code, "add a,{} : cp 8 : jr c,.shift", scenery.step);
        }
        code.ops("ret");
        out.own(code.piece());
    }

    /// Adds `NAME__moved`, and gives its cycles going forward and going back.
    fn add_move(&self, out: &mut Output) -> [u32; 2] {
        let Scenery {
            width,
            height,
            step,
            ..
        } = *self.scenery;
        let name = &self.name;
        let called = self.add_select(out) + self.add_fill(out);
        let mut code = Code::at(&out.label("moved"));
        code.ops("push af");
        self.find_column(&mut code);
        ops!(code, "ld a,({name}__shown) : and 7 : call {name}__select");
        ops!(
            code,
            "ld hl,({name}__origin) : ld de,({name}__column) : add hl,de"
        );
        ops!(code, "ld ({name}__view),hl : pop af : ret z : jp c,.back");
        let start = called + std::mem::take(&mut code.cycles);
        let last = self.stride * (height - 1) + width - 1;
        let ways = [
            ("forward", last, "rl (hl) : dec hl", "dec hl", width - 1),
            ("back", 0, "rr (hl) : inc hl", "inc hl", 0),
        ];
        let times = ways.map(|(way, first, shift, skip, column)| {
            code.label(&format!(".{way}"));
            if self.shifts_pixels {
                let mut pass = Code::at(&out.label(&format!("shift_{way}")));
                let head =
                    format!("ld hl,({name}__view) : ld de,{first} : add hl,de : ld b,{height}");
                pass.ops(&head);
                let head = std::mem::take(&mut pass.cycles);
                pass.label(".line");
                pass.repeat(width, shift);
                pass.repeat(SPARE_COLUMNS, skip);
                pass.ops("djnz .line");
                let cycles = head + looped(pass.cycles, height) + timed(&mut pass, "ret");
                out.own(pass.piece());
                code.repeat(step, &format!("call {name}__shift_{way}"));
                code.cycles += step as u32 * cycles;
            }
            ops!(code, "ld hl,({name}__column) : ld de,{column} : add hl,de");
            ops!(code, "ld bc,{}*256 : jp {name}__fill", self.bands);
            start + std::mem::take(&mut code.cycles)
        });
        out.own(code.piece());
        times
    }

    /// Adds the bands' routines, and gives the cycles of each.
    fn add_bands(&self, out: &mut Output) -> Vec<u32> {
        let scenery = self.scenery;
        let mut copy = Code::at("__scroll_copy_lines");
        copy.about("Copies the 8 lines of a row of cells from a buffer at HL to the screen at DE.");
        copy.ops("ld a,e : ld b,8");
        let head = std::mem::take(&mut copy.cycles);
        copy.label(".line");
        // H is large, so that LDI leaves B alone. The line may have ended at the end of a page.
        copy.ops("ld c,h");
        copy.repeat(scenery.width, "ldi");
        copy.ops("dec de : ld e,a : inc d");
        copy.repeat(SPARE_COLUMNS, "inc hl");
        copy.ops("djnz .line");
        let copying = head + looped(copy.cycles, CELL_LINES) + timed(&mut copy, "ret");
        out.share(copy.piece());

        let add_band = |band| {
            let lines = band_lines(scenery, band);
            let mut code = Code::at(&out.label(&format!("band_{band}")));
            ops!(
                code,
                "ld hl,({}__view) : ld de,{} : add hl,de",
                self.name,
                lines.start * self.stride
            );
            for line in lines.clone().step_by(CELL_LINES) {
                let go = if line + CELL_LINES < lines.end {
                    "call"
                } else {
                    "jp"
                };
                ops!(
                    code,
                    "ld de,${:04X} : {go} __scroll_copy_lines",
                    line_address(scenery, line)
                );
                code.cycles += copying;
            }
            out.own(code.piece());
            code.cycles
        };
        (0..self.bands).map(add_band).collect()
    }
}

/// From A, which is the left byte XOR the right one at HL, to what shows of them at a shift. Every
/// shift takes the same bytes and the same time.
fn shifting(shift: usize) -> Code {
    let mut code = Code::default();
    ops!(code, "and {} : xor (hl)", 0xFF >> shift);
    code.rotate(shift as i32);
    code.repeat(SHIFTING_BYTES - code.bytes, "nop");
    code
}
