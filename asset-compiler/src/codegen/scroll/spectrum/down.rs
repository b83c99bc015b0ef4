//! The scrollers down, which keep a ring of code with a slot for each line of the window.
//!
//! A step writes code only for the lines that come into view: it copies a *template*, and fills the
//! template's holes with that line's words. The compiled scroller has templates for each row of the
//! map, which skip what is empty and load a word once for as long as it repeats. The general one
//! has a single template, with a hole for every word.
//!
//! A slot starts with HL at the line's *anchor*, near its right end, and L again in C. B counts the
//! lines of a row of cells. After the last it goes to IX, with the next slot in HL.

use std::ops::Range;

use tapesmith_source::Result;

use super::{Engine, LINE_BYTES, band_count, band_lines, divide, line_address, multiply};
use crate::codegen::code::ops;
use crate::codegen::scroll::numbering::Numbering;
use crate::codegen::scroll::output::{Output, timed};
use crate::codegen::scroll::scenery::CELL_LINES;
use crate::codegen::scroll::{BAND, Job, Scenery, Step, check_size};
use crate::codegen::spectrum::code::Code;
use crate::link::Piece;

/// The bytes of a block, which is a word wide and a row high.
const BLOCK: usize = 2 * BAND;

/// What ends a slot after its DJNZ.
const EXIT: &str = "ld hl,0 : jp (ix)";

/// The bytes of that and the DJNZ.
const TAIL_BYTES: usize = 7;

/// Slots are a multiple of this, so that more maps can share a ring.
const SLOT_UNIT: usize = 4;

/// A row has a template for its first step of lines, for its middle and for its last step.
const PARTS: usize = 3;

/// What a template writes in one place of a line.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Word {
    Nothing,
    Zero,
    /// The word of the block in this place of the row.
    Of(usize),
}

struct Template {
    code: Code,
    /// Where each hole is in the code, and the place in the row of the block that fills it.
    holes: Vec<(usize, usize)>,
}

struct Maker<'a> {
    scenery: &'a Scenery,
    name: String,
    is_compiled: bool,
    /// Whether an interrupt may come while SP is in the screen.
    is_guarded: bool,
}

pub fn generate<'a>(
    job: &Job<'a>,
    is_compiled: bool,
    joins_bands: bool,
    out: &mut Output,
) -> Result<Engine<'a>> {
    let scenery = job.scenery;
    let maker = Maker {
        scenery,
        name: job.entry.name.clone(),
        is_compiled,
        is_guarded: job.is_listed,
    };
    let (templates, rows) = maker.add_rows(out)?;
    let longest = templates.iter().map(|it| it.code.bytes).max().unwrap_or(0);
    let slot = (longest + TAIL_BYTES).next_multiple_of(SLOT_UNIT);
    let ring = out.buffer("ring", slot * scenery.height + 3);
    for (number, template) in templates.iter().enumerate() {
        out.own(maker.template_piece(number, template, slot));
    }
    let finding = maker.add_slot(&ring, slot, out);
    let making = maker.add_lines(&templates, slot, out);
    let [forward, back] = maker.add_move(&ring, slot, out);
    let band_starts = maker.add_bands(joins_bands, out);

    let (step, height) = (scenery.step, scenery.height);
    let template_of = move |line: usize| {
        let part = usize::from(line % BAND >= step) + usize::from(line % BAND >= BAND - step);
        rows[line / BAND][part]
    };
    let lines: Vec<_> = (0..scenery.lines).map(template_of).collect();
    let drawing: Vec<_> = lines.iter().map(|&it| templates[it].code.cycles).collect();
    let move_time = move |Step { camera, is_forward }| {
        let (first, own) = if is_forward {
            (camera + height - step, forward)
        } else {
            (camera, back)
        };
        let made = lines[first..][..step]
            .iter()
            .map(|&it| making[it] + finding);
        own + finding + made.sum::<u32>()
    };
    let (wrap, branch) = (Code::cycles_of("jp 0"), Code::extra_if_taken("djnz 0"));
    let row_end = Code::cycles_of(EXIT) - branch;
    let line_end = Code::cycles_of("djnz 0") + branch;
    let band_time = move |band: usize, camera: usize| {
        let own = band_lines(scenery, band);
        // The ring is taken to have been built with the camera at 0.
        let time = |line: usize| {
            let wraps = line > 0 && (camera + line).is_multiple_of(height);
            drawing[camera + line] + line_end + if wraps { wrap } else { 0 }
        };
        band_starts[band] + (own.len() / CELL_LINES) as u32 * row_end + own.map(time).sum::<u32>()
    };
    Ok(Engine {
        uses_stack: true,
        covers_all: !is_compiled,
        joins_bands,
        move_time: Box::new(move_time),
        band_time: Box::new(band_time),
    })
}

impl Maker<'_> {
    /// The blocks in a row. The last may be half a word wide.
    fn places(&self) -> usize {
        self.scenery.width.div_ceil(2)
    }

    /// The words that start a row's record, before the addresses of its blocks.
    fn head(&self) -> usize {
        if self.is_compiled { PARTS } else { 0 }
    }

    /// The anchor's distance from the window's left. It is just past the whole words, unless L
    /// cannot count so far.
    fn anchor(&self) -> usize {
        let Scenery { left, width, .. } = *self.scenery;
        (width - width % 2).min(LINE_BYTES - 1 - left)
    }

    /// Adds the blocks and the rows' records. Gives the templates, and the numbers of each row's.
    fn add_rows(&self, out: &mut Output) -> Result<(Vec<Template>, Vec<[usize; PARTS]>)> {
        let (scenery, name, step) = (self.scenery, &self.name, self.scenery.step);
        let table = out.label("rows");
        let mut blocks = Numbering::new();
        blocks.number_one(vec![0; BLOCK]);
        let mut known = Numbering::new();
        let (mut templates, mut rows, mut record) = (Vec::new(), Vec::new(), Vec::new());
        let mut template_bytes = 0;
        for top in (0..scenery.lines).step_by(BAND) {
            let lines = top..top + BAND;
            let mut numbers = Vec::new();
            let mut addresses = Vec::new();
            for place in 0..self.places() {
                let columns = 2 * place..2 * place + 2;
                let cut = scenery.cut(columns.clone(), lines.clone());
                let before = blocks.items.len();
                let number = blocks.number(&cut.versions);
                out.charge(
                    BLOCK * (blocks.items.len() - before),
                    columns,
                    lines.clone(),
                );
                out.patch(
                    &cut.pickups,
                    &table,
                    2 * (record.len() + self.head() + place),
                    BLOCK as i32,
                );
                numbers.push(cut.pickups.is_empty().then_some(number));
                addresses.push(format!("{name}__blocks+{}", BLOCK * number));
            }
            // At a step of 8 there is no middle, and the first part serves for it.
            let middle = if step < BAND / 2 {
                step..BAND - step
            } else {
                0..step
            };
            let parts = [0..step, middle, BAND - step..BAND].map(|part| {
                let words = self.words(&numbers, top + part.start..top + part.end);
                let number = known.number_one(words.clone());
                if number == templates.len() {
                    let template = self.template(&words);
                    let bytes = template.code.bytes + 2 * template.holes.len();
                    out.charge(
                        bytes * usize::from(self.is_compiled),
                        0..scenery.width,
                        lines.clone(),
                    );
                    template_bytes += bytes;
                    templates.push(template);
                }
                number
            });
            let pointers = parts.iter().take(self.head());
            record.extend(pointers.map(|number| format!("{name}__template_{number}")));
            record.extend(addresses);
            rows.push(parts);
            check_size(
                out.entry,
                BLOCK * blocks.items.len() + 2 * record.len() + template_bytes,
            )?;
        }
        out.own(out.words(&table, &record));
        out.own(Piece::bytes(out.label("blocks"), blocks.items.concat()).aligned(BLOCK as u32));
        Ok((templates, rows))
    }

    /// What some lines of a row must write, given the number of each block that cannot change.
    fn words(&self, numbers: &[Option<usize>], lines: Range<usize>) -> Vec<Word> {
        let step = self.scenery.step as isize;
        let near = lines.start as isize - step..lines.end as isize + step;
        let word = |(place, number): (usize, &Option<usize>)| {
            let column = 2 * place as isize;
            match number {
                _ if !self.is_compiled => Word::Of(place),
                _ if !self.scenery.has_ink(column..column + 2, near.clone()) => Word::Nothing,
                Some(0) => Word::Zero,
                Some(_) => Word::Of(
                    numbers
                        .iter()
                        .position(|other| other == number)
                        .unwrap_or(place),
                ),
                None => Word::Of(place),
            }
        };
        numbers.iter().enumerate().map(word).collect()
    }

    /// The code for a line, from right to left, up to its DJNZ.
    fn template(&self, words: &[Word]) -> Template {
        let anchor = self.anchor();
        let mut code = Code::default();
        let mut holes = Vec::new();
        let mut held = Word::Nothing;
        // The columns that SP and L are at.
        let (mut stack, mut low) = (None, anchor);
        let mut move_low = |code: &mut Code, column: usize| {
            if low == anchor && column != anchor {
                code.ops("ld a,c");
            }
            if low != column {
                ops!(code, "sub {} : ld l,a", low - column);
            }
            low = column;
        };
        for (place, &word) in words.iter().enumerate().rev() {
            if word == Word::Nothing {
                continue;
            }
            let (column, end) = (2 * place, 2 * place + 2);
            let is_half = end > self.scenery.width;
            let is_margin = self.is_guarded && place == 0;
            let is_pushed = !(is_half || is_margin);
            match stack.map(|stack| stack - end) {
                _ if !is_pushed => {}
                Some(0) => {}
                Some(2) if held == Word::Zero => code.ops("push de"),
                Some(2) => code.ops("dec sp : dec sp"),
                _ if end > anchor => code.ops("ld sp,hl : inc sp"),
                _ => {
                    move_low(&mut code, end);
                    code.ops("ld sp,hl");
                }
            }
            if std::mem::replace(&mut held, word) != word {
                if let Word::Of(place) = word {
                    holes.push((code.bytes + 1, place));
                }
                code.ops("ld de,0");
            }
            if is_half {
                code.ops("ld (hl),e");
            } else if is_pushed {
                code.ops("push de");
                stack = Some(column);
            } else {
                // An interrupt would blank these bytes, if SP were just to their right.
                if stack == Some(end) {
                    code.ops("ld sp,(__scroll_stack)");
                }
                move_low(&mut code, column);
                code.ops("ld (hl),e : inc l : ld (hl),d");
            }
        }
        if low != anchor {
            code.ops("ld l,c");
        }
        code.ops("inc h");
        Template { code, holes }
    }

    /// A template's length and code, as far as the opcode of `ld hl`, and then its holes.
    fn template_piece(&self, number: usize, template: &Template, slot: usize) -> Piece {
        let mut code = Code::at(&format!("{}__template_{number}", self.name));
        code.line(&format!("db {}", template.code.bytes + 3));
        code.append(&template.code);
        ops!(code, "djnz $+{}", slot - template.code.bytes);
        code.line(&format!("db $21,{}", template.holes.len()));
        for (offset, place) in &template.holes {
            code.line(&format!("db {},{offset}", 2 * (self.head() + place)));
        }
        code.piece()
    }

    /// Adds `NAME__slot`, and gives its cycles.
    fn add_slot(&self, ring: &str, slot: usize, out: &mut Output) -> u32 {
        let turn = out.variable("_turn", &[0]);
        let mut code = Code::at(&out.label("slot"));
        code.about("Gives in HL the slot of the window's line A. The ring has turned back by NAME__turn lines.".replace("NAME", &self.name).as_str());
        ops!(code, "ld hl,{turn} : sub (hl)");
        self.wrap(&mut code);
        code.ops("ld l,a : ld h,0");
        multiply(&mut code, slot);
        ops!(code, "ld de,{ring} : add hl,de : ret");
        out.own(code.piece());
        code.cycles
    }

    /// Adds the window's height to A if the carry is set. It changes L.
    fn wrap(&self, code: &mut Code) {
        ops!(
            code,
            "ld l,a : sbc a,a : and {} : add a,l",
            self.scenery.height
        );
    }

    /// Adds `NAME__lines`. Gives its cycles for a line of each template, without `NAME__slot`'s.
    fn add_lines(&self, templates: &[Template], slot: usize, out: &mut Output) -> Vec<u32> {
        let (name, step) = (&self.name, self.scenery.step);
        let mut code = Code::at(&out.label("lines"));
        code.about(
            "Writes the code for those of B lines of the map from HL that are in the window.",
        );
        code.label(".line");
        ops!(
            code,
            "push bc : push hl : ld de,({name}__shown) : or a : sbc hl,de : ld a,l"
        );
        ops!(
            code,
            "ld de,-{} : add hl,de : jp c,.done",
            self.scenery.height
        );
        ops!(
            code,
            "call {name}__slot : ld (.slot+1),hl : pop hl : push hl"
        );
        ops!(
            code,
            "ld a,l : and {} : add a,a : ld (.within+1),a : ld c,a",
            BAND - 1
        );
        divide(&mut code, BAND);
        multiply(&mut code, 2 * (self.head() + self.places()));
        ops!(code, "ld de,{name}__rows : add hl,de : ld (.row+1),hl");
        if self.is_compiled {
            ops!(code, "ld a,c : cp {} : sbc a,a : ld b,a", 2 * step);
            ops!(code, "ld a,c : cp {} : sbc a,a", 2 * (BAND - step));
            code.ops("add a,b : add a,2 : add a,a : ld e,a : ld d,0 : add hl,de");
            code.ops("ld a,(hl) : inc hl : ld h,(hl) : ld l,a");
        } else {
            ops!(code, "ld hl,{name}__template_0");
        }
        code.ops("ld de,(.slot+1) : ld c,(hl) : inc hl : ld b,0 : ldir");
        ops!(
            code,
            "push hl : ld hl,(.slot+1) : ld c,{slot} : add hl,bc : ex de,hl"
        );
        code.ops("ld (hl),e : inc hl : ld (hl),d : inc hl : ld (hl),$DD : inc hl : ld (hl),$E9");
        code.ops("pop hl : ld b,(hl) : inc b : ld d,0 : jp .count");
        let mut line = std::mem::take(&mut code.cycles);
        code.label(".hole");
        code.ops("inc hl : ld e,(hl) : inc hl : ld c,(hl) : push hl");
        code.label(".row");
        code.ops("ld hl,0 : add hl,de : ld a,(hl) : inc hl : ld h,(hl)");
        code.label(".within");
        code.ops("or 0 : ld l,a : ld e,c : ld a,(hl) : inc l : ld c,(hl)");
        code.label(".slot");
        code.ops("ld hl,0 : add hl,de : ld (hl),a : inc hl : ld (hl),c : pop hl");
        code.label(".count");
        line += timed(&mut code, "dec b : jp nz,.hole");
        let hole = code.cycles;
        code.label(".done");
        line += timed(&mut code, "pop hl : pop bc : inc hl : dec b : jp nz,.line");
        code.ops("ret");
        out.own(code.piece());
        let byte = Code::cycles_of("ldir") + Code::extra_if_taken("ldir");
        let time =
            |it: &Template| line + byte * (it.code.bytes as u32 + 2) + hole * it.holes.len() as u32;
        templates.iter().map(time).collect()
    }

    /// Adds the three routines that prepare. Gives the cycles of `NAME__moved` going forward and
    /// going back, without those of its lines and of `NAME__slot`.
    fn add_move(&self, ring: &str, slot: usize, out: &mut Output) -> [u32; 2] {
        let Scenery {
            height,
            step,
            tile_height,
            ..
        } = *self.scenery;
        let name = &self.name;
        let mut code = Code::at(&out.label("rebuild"));
        let end = slot * height;
        ops!(
            code,
            "ld a,$C3 : ld ({ring}+{end}),a : ld hl,{ring} : ld ({ring}+{end}+1),hl"
        );
        ops!(code, "xor a : ld ({name}__turn),a");
        ops!(
            code,
            "ld hl,({name}__shown) : ld b,{height} : jp {name}__lines"
        );
        out.own(code.piece());

        let mut code = Code::at(&out.label("changed"));
        ops!(code, "ld b,{tile_height} : jp {name}__lines");
        out.own(code.piece());

        let mut code = Code::at(&out.label("moved"));
        let start = timed(
            &mut code,
            &format!(
                "jp z,.top : ld bc,{step}*256+{step} : ld de,{} : jp nc,.turn",
                height - step
            ),
        );
        let back = timed(&mut code, &format!("ld c,{} : ld e,0", height - step));
        code.label(".turn");
        ops!(code, "ld a,({name}__turn) : sub c");
        self.wrap(&mut code);
        ops!(
            code,
            "ld ({name}__turn),a : ld hl,({name}__shown) : add hl,de : call {name}__lines"
        );
        code.label(".top");
        ops!(
            code,
            "xor a : call {name}__slot : ld ({name}__enter_0+1),hl : ret"
        );
        out.own(code.piece());
        let rest = code.cycles - start - back + Code::cycles_of("ret");
        [start + rest, start + back + rest]
    }

    /// Adds the bands' routines, and gives the cycles of each outside the ring.
    fn add_bands(&self, is_joined: bool, out: &mut Output) -> Vec<u32> {
        let (scenery, name) = (self.scenery, &self.name);
        let bands = band_count(scenery);
        let mut code = Code::at(&out.label("bands"));
        let add_band = |band| {
            code.label(&format!("{name}__band_{band}"));
            if band == 0 || !is_joined {
                code.ops("ld (__scroll_stack),sp");
            }
            for line in band_lines(scenery, band).step_by(CELL_LINES) {
                let anchor = line_address(scenery, line) + self.anchor();
                ops!(
                    code,
                    "ld hl,${anchor:04X} : ld bc,{CELL_LINES}*256+{}",
                    anchor % 256
                );
                ops!(code, "ld ix,{name}__enter_{line}+3");
                code.label(&format!("{name}__enter_{line}"));
                code.ops("jp 0");
                if line + CELL_LINES < scenery.height {
                    ops!(code, "ld ({name}__enter_{}+1),hl", line + CELL_LINES);
                }
            }
            if band + 1 == bands || !is_joined {
                code.ops("ld sp,(__scroll_stack) : ret");
            }
            std::mem::take(&mut code.cycles)
        };
        let times = (0..bands).map(add_band).collect();
        out.own(code.piece());
        times
    }
}
