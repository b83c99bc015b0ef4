//! The check `beam`: each frame must show a listed sprite as it was before a sweep, or as it is
//! after.
//!
//! Only the sweep's own writes count, so that what the program draws at other times is never
//! blamed.

use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use tapesmith_emulator_core::{ScreenCell, ScreenWrite};
use tapesmith_program::header::{Action, Declared};
use tapesmith_source::{Diagnostic, Result};

use crate::{Check, Location, Machine, Register};

/// One call of the sprite list.
#[derive(Clone, Default)]
pub struct Sweep {
    /// What it has drawn and erased.
    sprites: Vec<Sprite>,
    /// Its writes from the first of those on, up to the time `collected`.
    writes: Vec<ScreenWrite>,
    collected: u64,
    /// The cycles that interrupts had taken by the first.
    interrupted: u64,
}

#[derive(Clone)]
struct Sprite {
    name: String,
    is_drawn: bool,
    across: Range<i32>,
    down: Range<i32>,
}

impl Machine {
    pub(super) fn begin_sweep(&mut self) {
        // A test's own call takes time that the program would have had.
        let called = self.checks.called_directly_at;
        let is_disturbed = std::mem::replace(&mut self.sweeps.called_directly_at, called) != called;
        self.sweeps.current = None;
        if is_disturbed || !self.checking(Check::Beam) {
            return;
        }
        let back = self.location(self.peek_word(self.get(Register::SP)));
        self.stop_at_return(back);
        self.sweeps.current = Some(Sweep::default());
    }

    /// Notes where a routine that is starting will draw or erase, if the list has called it.
    pub(super) fn note_sprite(&mut self, routine: &Declared) {
        let [x, y] = ["x", "y"].map(|name| self.register_input(routine, name));
        let (now, interrupted) = (self.cycles(), self.calls().interrupted);
        let (Some(sweep), Some(shape), Some(x), Some(y)) =
            (&mut self.sweeps.current, &routine.sprite, x, y)
        else {
            return;
        };
        if sweep.sprites.is_empty() {
            sweep.collected = now;
            sweep.interrupted = interrupted;
        }
        let x = x - x.rem_euclid(i32::from(shape.step).max(1));
        sweep.sprites.push(Sprite {
            name: shape.name.clone(),
            is_drawn: routine.header.sprite != Some(Action::Erase),
            across: x..x + shape.width as i32,
            down: y..y + shape.height as i32,
        });
    }

    pub(super) fn collect_sweep(&mut self) {
        let has_begun = |sweep: &&mut Sweep| !sweep.sprites.is_empty();
        if let Some(sweep) = self.sweeps.current.as_mut().filter(has_begun) {
            sweep
                .writes
                .extend(self.computer.screen_writes(sweep.collected));
            sweep.collected = self.computer.cycles();
        }
    }

    pub(super) fn end_sweep(&mut self) -> Result<()> {
        self.collect_sweep();
        let is_disturbed = self.sweeps.called_directly_at != self.checks.called_directly_at;
        let Some(sweep) = self.sweeps.current.take() else {
            return Ok(());
        };
        if is_disturbed || !self.checking(Check::Beam) {
            return Ok(());
        }
        let Some((sprite, how, frame)) = self.flicker(&sweep) else {
            return Ok(());
        };
        let Sprite {
            name, across, down, ..
        } = sprite;
        let problem = Diagnostic::error(format!(
            "the beam showed `{name}` {how} in frame {frame}, at x {}, y {}",
            across.start, down.start
        ))
        .note("the sprite list had not finished with it when the beam came round")
        .help("do less in a frame, use a quicker `blitter`, or set `sprite_list_pace` to 2");
        Err(self.flicker_report(problem).into())
    }

    /// The first sprite that a frame showed neither as it was nor as it is, how, and that frame.
    fn flicker<'a>(&self, sweep: &'a Sweep) -> Option<(&'a Sprite, &'static str, u64)> {
        let beam = Beam {
            machine: self,
            frame_start: (self.cycles() - self.cycles_into_frame()) as i64,
            frame_cycles: self.target().frame_cycles().into(),
        };
        let frames = beam.first_frames(&sweep.writes)?;
        if frames.start() == frames.end() {
            return None;
        }
        let mut writes: HashMap<_, Vec<_>> = HashMap::new();
        for write in &sweep.writes {
            writes.entry(write.location).or_default().push(*write);
        }
        // An interrupt handler runs as a frame starts, and its bytes are not the list's.
        let handlers = (self.calls().interrupted - sweep.interrupted) as i64;
        let is_lists =
            |write: &ScreenWrite| beam.since(write, 0).rem_euclid(beam.frame_cycles) >= handlers;
        writes.retain(|_, writes| writes.iter().all(is_lists));

        (*frames.start()..*frames.end()).find_map(|frame| {
            let look = |sprite| (sprite, beam.look(sprite, &writes, frame));
            let looks: Vec<_> = sweep.sprites.iter().map(look).collect();
            let (sprite, how) = match split(&looks) {
                Some(sprite) => (sprite, "in part"),
                None => (missing(&looks)?, "nowhere"),
            };
            Some((sprite, how, self.frame().saturating_add_signed(frame)))
        })
    }
}

/// Whether a frame's picture of some cells is the one before a sweep, and the one after.
#[derive(Clone, Copy)]
struct Look {
    is_old: bool,
    is_new: bool,
}

/// A sprite whose cells are neither, and if possible one that was drawn.
fn split<'a>(looks: &[(&'a Sprite, Look)]) -> Option<&'a Sprite> {
    let splits = looks
        .iter()
        .filter(|(_, look)| !look.is_old && !look.is_new);
    splits
        .map(|&(sprite, _)| sprite)
        .min_by_key(|sprite| !sprite.is_drawn)
}

/// A sprite that has moved so far that it has gone from one place, and is not yet in the other.
fn missing<'a>(looks: &[(&'a Sprite, Look)]) -> Option<&'a Sprite> {
    let shows = |(sprite, look): &&(&Sprite, Look)| match sprite.is_drawn {
        true => look.is_new,
        false => look.is_old,
    };
    let late = looks.iter().filter(|it| it.0.is_drawn && !shows(it));
    late.map(|&(sprite, _)| sprite).find(|sprite| {
        let kind = || looks.iter().filter(|(other, _)| other.name == sprite.name);
        let drawn = kind().filter(|(other, _)| other.is_drawn).count();
        let erased = kind().count() - drawn;
        kind().filter(shows).count() < drawn.min(erased)
    })
}

/// When the screen is read. Frames are counted from the present one.
struct Beam<'a> {
    machine: &'a Machine,
    frame_start: i64,
    frame_cycles: i64,
}

impl Beam<'_> {
    /// The cycles to a write from the moment `read_at` in the present frame.
    fn since(&self, write: &ScreenWrite, read_at: u32) -> i64 {
        write.time as i64 - self.frame_start - i64::from(read_at)
    }

    /// The first frame in which a cell that is read at `read_at` shows a write.
    fn first_frame(&self, write: &ScreenWrite, read_at: u32) -> i64 {
        self.since(write, read_at).div_euclid(self.frame_cycles) + 1
    }

    /// The frames in which some of the writes are first seen.
    fn first_frames(&self, writes: &[ScreenWrite]) -> Option<RangeInclusive<i64>> {
        let frames = |write: &ScreenWrite| write.read_at.map(|at| self.first_frame(write, at));
        let all = || writes.iter().flat_map(frames);
        Some(all().min()?..=all().max()?)
    }

    /// How a frame shows a sprite's cells.
    fn look(
        &self,
        sprite: &Sprite,
        writes: &HashMap<Location, Vec<ScreenWrite>>,
        frame: i64,
    ) -> Look {
        let screen = &self.machine.target().platform().screen;
        let within = |range: &Range<i32>, size: usize| {
            range.start.max(0) as usize..range.end.clamp(0, size as i32) as usize
        };
        let across = within(&sprite.across, screen.width);
        let columns = across.start / screen.byte_width..across.end.div_ceil(screen.byte_width);
        let pixels = |cell: &ScreenCell, frame: i64| {
            let byte = |location: Location| {
                let Some(writes) = writes.get(&location) else {
                    return self.machine.bytes_at(location..location + 1)[0];
                };
                let is_seen = |write: &&ScreenWrite| self.first_frame(write, cell.read_at) <= frame;
                writes
                    .iter()
                    .rfind(is_seen)
                    .map_or(writes[0].old, |write| write.new)
            };
            ScreenCell::colours(cell.locations.map(byte))
        };
        let (mut is_old, mut is_new) = (true, true);
        for y in within(&sprite.down, screen.height) {
            for column in columns.clone() {
                let cell = self.machine.screen_cell(column, y);
                let shown = pixels(&cell, frame);
                is_old &= shown == pixels(&cell, i64::MIN);
                is_new &= shown == pixels(&cell, i64::MAX);
            }
        }
        Look { is_old, is_new }
    }
}
