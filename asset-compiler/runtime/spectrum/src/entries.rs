//! The routines that a program calls for one sprite. They add clipping, colour and saving around a blitter.

use tapesmith_art::{Sheet, real_table};
use tapesmith_link::{Cost, Library, Piece, Sprite, Used};
use tapesmith_program::RegionKind;

use crate::art::{Art, MODES, Mode};
use crate::code::{Code, Output, Time, ops, timing};
use crate::dispatch::{BACKGROUND_PAGES, Surface, Target};
use crate::settings::{Colour, Erase, Style};
use crate::{Spectrum, automask, colour, compiled, erase, shifting, table, unrolled};

/// The cycles that the sprite list itself spends on each drawing and each erasing, at the least.
const LIST_CYCLES: (u32, u32) = (375, 205);

/// Sets carry if there is no room to save one more sprite. It changes BC and HL.
const FULL: &str = "ld hl,(__saved_top) : ld bc,(__saved_limit) : add hl,bc";

/// The ends of a sprite's names, other than those of the modes and the colour.
pub const SUFFIXES: [&str; 10] =
    ["draw", "erase", "draw_clipped", "erase_clipped", "stamp", "data", "ink", "automask", "put", "sprite"];

/// Whether the program erases the sprite, and so whether what is under it has to be saved.
pub fn is_erased(sprite: &Sprite<Style>, used: &Used) -> bool {
    ["erase", "erase_clipped", "sprite"].iter().any(|suffix| used.contains(&sprite.entry.symbol(suffix)))
}

/// The lines from a sprite's top to the last that drawing it may change, with the cells that it colours.
pub fn reach(sprite: &Sprite<Style>) -> usize {
    (sprite.sheet.height - 1 + if sprite.style.colour.is_some() { 7 } else { 0 }).min(191)
}

pub fn record_size(sprite: &Sprite<Style>) -> usize {
    erase::record_size(
        sprite.sheet.width,
        sprite.sheet.height,
        sprite.step.into(),
        sprite.style.colour.is_some(),
    )
}

pub fn make(machine: &Spectrum, sprite: &Sprite<Style>, used: &Used) -> (Library, Cost) {
    let has_second_screen = used.contains("screen_select") || used.contains("screen_flip");
    let mut maker = Maker {
        machine,
        sprite,
        used,
        out: Output { library: Library::default(), entry: &sprite.entry },
        name: &sprite.entry.name,
        sheet: &sprite.sheet,
        surface: if has_second_screen { Surface::Selected } else { Surface::Main },
        saves: machine.settings.save_under > 0 && is_erased(sprite, used),
    };
    let cost = maker.all();
    (maker.out.library, cost)
}

struct Maker<'a> {
    machine: &'a Spectrum,
    sprite: &'a Sprite<Style>,
    used: &'a Used,
    out: Output<'a>,
    name: &'a str,
    sheet: &'a Sheet,
    surface: Surface,
    saves: bool,
}

impl Maker<'_> {
    fn all(&mut self) -> Cost {
        let (name, own_mode) = (self.name, self.sprite.style.mode);
        let art = self.art(own_mode);
        let others = MODES.iter().filter(|(mode, _)| {
            self.uses(&format!("draw_{mode}")) || self.uses(&format!("draw_{mode}_clipped"))
        });
        let others: Vec<_> = others.collect();
        // The other modes may change any pixel of the frame, and one erase has to serve them all.
        let erased = if others.iter().all(|(_, mode)| *mode == own_mode) {
            self.art(own_mode)
        } else {
            self.art(Mode::Pset)
        };

        self.tables(&art);
        let (save, erase) = self.erasing(&erased);
        let draw = self.drawing(&art, own_mode, "draw", self.sprite.blitter, save);
        for &(mode_name, mode) in others {
            if mode == own_mode {
                self.out.library.alias(format!("{name}_draw_{mode_name}"), format!("{name}_draw"));
                self.out
                    .library
                    .alias(format!("{name}_draw_{mode_name}_clipped"), format!("{name}_draw_clipped"));
            } else {
                _ = self.drawing(&self.art(mode), mode, &format!("draw_{mode_name}"), "shifting", None);
            }
        }
        let ((draw, least_draw), (erase, least_erase)) = (timing(&art, &draw), timing(&art, &erase));
        if self.uses("sprite") {
            self.description(least_draw + LIST_CYCLES.0, least_erase + LIST_CYCLES.1);
        }
        Cost { draw, erase }
    }

    fn uses(&self, suffix: &str) -> bool {
        self.used.contains(&self.sprite.entry.symbol(suffix))
    }

    fn art(&self, mode: Mode) -> Art {
        Art::new(self.sheet, mode, self.sprite.step.into(), self.sprite.style.walk)
    }

    /// Loads B with the height and C with the width.
    fn size(&self) -> String {
        format!("ld bc,{}*256+{}", self.sheet.height, self.sheet.width % 256)
    }

    /// Rounds the x in `register` down to the step.
    fn round(&self, code: &mut Code, register: char) {
        if self.sprite.step > 1 {
            ops!(code, "ld a,{register} : and {} : ld {register},a", 256 - usize::from(self.sprite.step));
        }
    }

    /// The REAL table of a mode.
    fn table(&mut self, art: &Art, mode: Mode, blitter: &str) -> String {
        let (name, suffix) =
            (self.name, MODES.iter().find(|(_, one)| *one == mode).map_or("", |(name, _)| name));
        let label =
            if mode == Mode::Masked { format!("{name}_data") } else { format!("{name}__{suffix}_data") };
        if !self.out.has(&label) {
            self.out.own(Piece::bytes(&label, real_table(&art.sheet, 8)).cold());
        }
        if blitter == "shifting" {
            let table = self.out.library.pieces.iter_mut().filter(|piece| piece.name == label);
            table.for_each(|piece| (piece.align, piece.cold) = (shifting::alignment(art) as u32, false));
        }
        label
    }

    /// What does not depend on the blitter.
    fn tables(&mut self, art: &Art) {
        let name = self.name;
        self.table(&self.art(Mode::Masked), Mode::Masked, "");
        let ink = format!("{name}_ink");
        self.out.own(Piece::bytes(&ink, automask::ink(self.sheet, 0)).cold());
        if let Some(colour) = self.sprite.style.colour {
            self.out.own(Piece {
                kind: RegionKind::Buffer,
                ..Piece::bytes(format!("{name}_colour"), vec![colour.set])
            });
        }
        if self.uses("automask") {
            let label = format!("{name}_automask");
            let (mut code, plain) = (Code::at(&label), Art::new(self.sheet, Mode::Masked, 8, false));
            shifting::find(&mut code, &plain, &mut self.out, (&ink, 0, shifting::frame_size(art) / 2));
            ops!(code, "ld h,b : ld l,c : {} : jp automask_make", self.size());
            self.out.own(
                code.piece(&label, "Makes a frame's REAL table from its ink. A = frame, DE = the buffer."),
            );
        }
        if self.uses("put") {
            let target = (format!("{name}_put"), self.surface);
            shifting::draw_buffer(art, &mut self.out, &format!("{name}__buffer"), &target);
        }
    }

    /// Makes `_erase` and `_erase_clipped`. Returns the time of saving, if there is any, and of erasing.
    fn erasing(&mut self, art: &Art) -> (Option<Time>, Time) {
        let (name, is_coloured) = (self.name, self.sprite.style.colour.is_some());
        let (label, inner) = (format!("{name}_erase"), format!("{name}__erase"));
        let is_saved = self.machine.settings.save_under > 0;
        let clipped = format!("{label}_clipped");
        let mut code = self.start_clipped(&label);
        ops!(code, "{} : call __clip : ret c", self.size());
        code.ops(match (is_saved, is_coloured) {
            (true, _) => "jp __unsave",
            (false, true) => "call __restore_cells : jp __restore_box",
            (false, false) => "jp __restore_box",
        });
        self.out.own(code.piece(&clipped, "A = frame, DE = y, HL = x."));

        let cells = self.cells();
        if is_saved {
            let mut code = Code::at(&label);
            code.ops("jp __unsave");
            self.out.own(code.piece(&label, "Puts back what the latest drawing covered."));
            let (save, restore) = erase::save(art, &mut self.out, &(format!("{name}__save"), self.surface));
            let restore_cells = move |shift, y| if is_coloured { cells(shift, y, (207, 92, 21)) } else { 0 };
            return (
                Some(save),
                Box::new(move |frame, shift, y| restore(frame, shift, y) + restore_cells(shift, y)),
            );
        }
        let target = (if is_coloured { inner.clone() } else { label.clone() }, self.surface);
        let usual = if self.sprite.blitter == "unrolled" { Erase::Shape } else { Erase::Box };
        let pixels = if self.sprite.style.erase.unwrap_or(usual) == Erase::Shape {
            unrolled::erase(art, &mut self.out, &target)
        } else {
            // Inline code is worth its room only beside a good deal of other code.
            let (copies, bytes) = (art.frames() * art.shifts().count(), art.columns(0) * art.bounds.height);
            let is_inline =
                matches!(self.sprite.blitter, "compiled" | "unrolled") && copies >= 16 && bytes <= 72;
            erase::from_background(art, &mut self.out, &target, is_inline)
        };
        if !is_coloured {
            return (None, pixels);
        }
        let mut code = Code::at(&label);
        let cells = colour::restore(&mut code, art, self.surface, &inner);
        self.out.own(code.piece(&label, "A = frame, D = y, E = x."));
        (None, Box::new(move |frame, shift, y| cells(frame, shift, y) + pixels(frame, shift, y)))
    }

    /// The cycles at a shift and y of a routine that takes so many at first, a row of cells, and a cell.
    fn cells(&self) -> impl Fn(usize, usize, (u32, u32, u32)) -> u32 + use<> {
        let (width, height) = (self.sheet.width, self.sheet.height);
        move |shift, y, (first, row, cell)| {
            first + (y % 8 + height).div_ceil(8) as u32 * (row + cell * (shift + width).div_ceil(8) as u32)
        }
    }

    /// Runs `work` with the frame's box in D, E, B and C, and keeps A and DE.
    fn with_box(&self, code: &mut Code, work: &str) {
        code.ops("push af : push de");
        self.round(code, 'e');
        ops!(code, "{} : call __box : {work} : pop de : pop af", self.size());
        code.cycles += 83;
    }

    /// Colours a box's cells, on the surface that `pages` gives.
    fn paint(&self, pages: &str) -> String {
        let paint =
            |keep| format!("ld hl,({}_colour) : ld h,{keep} : ld a,{pages} : call __paint", self.name);
        self.sprite.style.colour.map_or(String::new(), |colour| paint(colour.keep))
    }

    /// Makes a drawing routine, its clipped form, and for the sprite's own mode `_stamp`.
    fn drawing(&mut self, art: &Art, mode: Mode, suffix: &str, blitter: &str, save: Option<Time>) -> Time {
        let (name, is_coloured) = (self.name, self.sprite.style.colour.is_some());
        let (label, stem) = (format!("{name}_{suffix}"), format!("{name}__{suffix}"));
        let is_bare = !is_coloured && !self.saves;
        let mut targets: Vec<Target> =
            vec![(if is_bare { label.clone() } else { stem.clone() }, self.surface)];
        if suffix == "draw" && self.uses("stamp") {
            targets.extend(self.stamp(&targets[0].0));
        }
        let data = self.table(art, mode, blitter);
        let pixels = match blitter {
            "compiled" => compiled::draw(art, &mut self.out, &stem, &targets),
            "unrolled" => unrolled::draw(art, &mut self.out, &stem, &targets),
            "shifting" => shifting::draw(art, &mut self.out, &stem, &data, &targets),
            "automask" => automask::draw(art, &mut self.out, &stem, &targets),
            _ => table::draw(art, &mut self.out, &stem, &targets),
        };
        let source = if blitter == "automask" {
            automask::layout(art, &stem)
        } else {
            (data, 0, shifting::frame_size(art))
        };
        self.clipped(art, &label, (&source.0, source.1, source.2), blitter);
        if is_bare {
            return pixels;
        }

        let mut code = Code::at(&label);
        if self.saves {
            ops!(code, "{FULL} : ret c : push af : push de : call {name}__save : pop de : pop af");
        }
        if self.saves && is_coloured {
            self.with_box(&mut code, "call __save_cells");
        }
        let start: Time = if let Some(Colour { keep, .. }) = self.sprite.style.colour {
            colour::paint(&mut code, art, self.surface, keep, &format!("{name}_colour"), &stem)
        } else {
            ops!(code, "jp {stem}");
            let cycles = code.cycles;
            Box::new(move |_, _, _| cycles)
        };
        self.out.own(code.piece(&label, "A = frame, D = y, E = x."));
        let (cells, save) = (self.cells(), save.filter(|_| self.saves));
        Box::new(move |frame, shift, y| {
            let save_cells = if is_coloured { cells(shift, y, (457, 69, 21)) } else { 0 };
            let saving = save.as_ref().map_or(0, |save| save(frame, shift, y) + save_cells);
            start(frame, shift, y) + saving + pixels(frame, shift, y)
        })
    }

    /// Makes `_stamp`, and returns the blitter's entry that it needs beside `on_screen`.
    fn stamp(&mut self, on_screen: &str) -> Option<Target> {
        let (label, under) = (format!("{}_stamp", self.name), format!("{}__stamp", self.name));
        let has_background = self.machine.settings.save_under == 0
            || self.used.iter().any(|name| name.starts_with("background"));
        let mut code = Code::at(&label);
        if self.sprite.style.colour.is_some() {
            let below = if has_background { self.paint(BACKGROUND_PAGES) } else { String::new() };
            self.with_box(&mut code, &format!("{} : {below}", self.paint("(__screen)")));
        }
        if has_background {
            ops!(code, "push af : push de : call {under} : pop de : pop af");
        }
        ops!(code, "jp {on_screen}");
        self.out.own(code.piece(&label, "A = frame, D = y, E = x."));
        has_background.then_some((under, Surface::Background))
    }

    /// Goes to `.edge` unless the frame is wholly in the window when its corner is at the bytes in `x` and `y`.
    fn unless_inside(&self, code: &mut Code, x: char, y: char) {
        let (settings, step) = (&self.machine.settings, usize::from(self.sprite.step));
        let across = settings
            .columns
            .len()
            .checked_sub(self.sheet.width)
            .map_or(0, |spare| spare - spare % step + step);
        let down = (settings.lines.len() + 1).saturating_sub(self.sheet.height);
        for (register, start, count) in [(x, settings.columns.start, across), (y, settings.lines.start, down)]
        {
            if count < 256 {
                let from_start = if start > 0 { format!("sub {start}") } else { String::new() };
                ops!(code, "ld a,{register} : {from_start} : cp {count} : jr nc,.edge");
            }
        }
    }

    /// Starts the clipped form of `routine`, which goes there if it can. What follows has the frame in C,
    /// DE = y, and HL = x rounded to the step.
    fn start_clipped(&self, routine: &str) -> Code {
        let mut code = Code::at(&format!("{routine}_clipped"));
        code.ops("ld c,a : ld a,h : or d : jr nz,.edge");
        self.unless_inside(&mut code, 'l', 'e');
        ops!(code, "ld d,e : ld e,l : ld a,c : jp {routine}");
        code.label(".edge");
        self.round(&mut code, 'l');
        code
    }

    /// Makes the clipped form of the drawing routine `label`, from a REAL table or from bare ink.
    fn clipped(&mut self, art: &Art, label: &str, source: (&str, usize, usize), blitter: &str) {
        let clipped = format!("{label}_clipped");
        let is_reached = label.ends_with("_draw") && self.wants_clipped_draw();
        if !is_reached && !self.used.contains(&clipped) {
            return;
        }
        let mut code = self.start_clipped(label);
        code.ops("push hl : push de : ld e,l : ld a,c");
        shifting::find(&mut code, art, &mut self.out, source);
        code.ops("ld (__put_table),bc");
        // With only rows cut, a frame can go through the quicker loops of `shifting`. Wide ones are too large.
        let align = if blitter == "shifting" { shifting::alignment(art) } else { 1 };
        let rows = (self.sheet.width <= 32)
            .then(|| shifting::choose_loop(&mut code, art, &mut self.out, &format!("{clipped}_"), align).0);
        ops!(code, "pop de : pop hl : {} : call __clip : ret c", self.size());
        if self.saves {
            ops!(code, "push bc : {FULL} : pop bc : ret c : call __save_box");
            if self.sprite.style.colour.is_some() {
                code.ops("call __save_cells");
            }
        }
        code.ops(&self.paint("(__screen)"));
        if blitter == "automask" {
            let size = shifting::frame_size(art);
            let buffer = format!("__automask_buffer_{size}");
            self.out.share(Piece::space(&buffer, size as u32));
            ops!(code, "push bc : push de : ld hl,(__put_table) : ld de,{buffer} : ld (__put_table),de");
            ops!(code, "{} : call automask_make : pop de : pop bc", self.size());
        }
        if let Some(rows) = &rows {
            code.ops("call __put_rows");
            rows.go(&mut code, "jp z,");
        }
        code.ops("jp __put");
        self.out.own(code.piece(&clipped, "A = frame, DE = y, HL = x."));
    }

    /// Whether the sprite list, or the name of the sprite's own mode, leads to `_draw_clipped`.
    fn wants_clipped_draw(&self) -> bool {
        self.uses("sprite") || MODES.iter().any(|(mode, _)| self.uses(&format!("draw_{mode}_clipped")))
    }

    /// Describes the sprite to the sprite list, whose clock in IX gains the least that each routine takes.
    fn description(&mut self, draw: u32, erase: u32) {
        let (name, label) = (self.name, format!("{}_sprite", self.name));
        let mut code = Code::at(&label);
        code.line(&format!("db {}", reach(self.sprite)));
        ops!(code, "jp {name}__listed_erase");
        let clips = self.machine.settings.list_clips;
        if clips {
            ops!(code, "jp {name}_draw_clipped : call __list_negative : jp {name}_erase_clipped");
        }
        for (routine, cycles, more_if_clipping) in [("draw", draw, 70), ("erase", erase, 26)] {
            code.label(&format!("{name}__listed_{routine}"));
            if clips {
                code.ops("ld c,a");
                self.unless_inside(&mut code, 'e', 'd');
                code.ops("ld a,c");
            }
            // Half a frame is all that the clock can take at once.
            let cycles = (cycles + if clips { more_if_clipping } else { 0 }).min(30_000);
            ops!(
                code,
                "ld bc,{} : add ix,bc : jp {name}_{routine}",
                cycles * 128 / self.machine.line_cycles()
            );
            if clips {
                code.label(".edge");
                ops!(code, "ld l,e : ld h,0 : ld e,d : ld d,h : ld a,c : jp {name}_{routine}_clipped");
            }
        }
        self.out.own(code.piece(&label, "What the sprite list knows of the sprite."));
    }
}
