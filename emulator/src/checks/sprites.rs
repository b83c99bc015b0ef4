//! The arguments of the bundled sprite routines.

use std::fmt;

use tapesmith_program::{Action, Cpu, SpriteRoutine};
use tapesmith_source::{Diagnostic, Result};

use super::Check;
use crate::Machine;
use crate::Register::{A, D, DE, E, HL, X, Y};
use crate::memory::Location;
use crate::names::Names;

/// A program that draws in more places than this without erasing is not one that erases.
const MAX_DRAWINGS: usize = 1 << 16;

pub struct Entry {
    pub location: Location,
    routine: SpriteRoutine,
    sprite: usize,
    /// On the Oric, where the clipped routines find x and y, and the `_moved` ones the old x and y.
    position: [Option<u16>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Drawing {
    sprite: usize,
    /// Where erasing depends on it.
    frame: Option<i32>,
    x: i32,
    y: i32,
}

impl fmt::Display for Drawing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let what = self.frame.map_or("the one".into(), |frame| format!("frame {frame}"));
        write!(f, "{what} at x {}, y {}", self.x, self.y)
    }
}

pub fn entries(names: &Names) -> Vec<Entry> {
    let routines = &names.program.sprite_routines;
    let position =
        ["sprite_x", "sprite_y"].map(|name| names.program.symbol(name).map(|symbol| symbol.value as u16));
    let entry = |routine: &SpriteRoutine| Entry {
        location: names.span(routine.address, routine.bank, 0).start,
        sprite: routines.iter().take_while(|other| other.sprite != routine.sprite).count(),
        routine: routine.clone(),
        position,
    };
    routines.iter().map(entry).collect()
}

impl Machine {
    /// Checks a call that has just reached `location`. Sprites may share a routine, and one must fit.
    pub(super) fn check_sprite_call(&mut self, location: Location) -> Result<()> {
        let entries = self.checks.routines.clone();
        // One routine may hand over to another: clipped to plain, or stamp to draw.
        let outer = self.board.parts().calls.stack.iter().rev().take_while(|call| !call.interrupt).nth(1);
        if outer.is_some_and(|call| entries.iter().any(|entry| entry.location == call.target)) {
            return Ok(());
        }
        let (mut fits, mut problem) = (false, None);
        for entry in entries.iter().filter(|entry| entry.location == location) {
            match self.check_arguments(entry) {
                // One erasure undoes one drawing, whichever of the sprites it was.
                Ok(()) if entry.routine.action == Action::Erase => return Ok(()),
                Ok(()) => fits = true,
                Err(error) => problem = problem.or(Some(error)),
            }
        }
        problem
            .filter(|_| !fits)
            .map_or(Ok(()), |mut error| Err(self.report_call(error.diagnostics.remove(0)).into()))
    }

    fn check_arguments(&mut self, entry: &Entry) -> Result<()> {
        let routine = &entry.routine;
        let is_oric = self.target().cpu() == Cpu::M6502;
        let in_memory = entry.position.map(|at| at.map_or(0, |at| self.peek_word(at)));
        let position = match (is_oric, routine.clipped) {
            (false, false) => [E, D].map(|register| self.get(register).into()),
            (false, true) => [HL, DE].map(|register| (self.get(register) as i16).into()),
            (true, false) => [X, Y].map(|register| self.get(register).into()),
            (true, true) => in_memory.map(|word| (word as i16).into()),
        };
        let old_position =
            routine.name.ends_with("_moved").then(|| in_memory.map(|word| (word as u8).into()));
        // The Oric erases a box that holds every frame, so its erasers do not read A. Nor does `_put`, which draws a buffer.
        let is_buffer = routine.name.ends_with("_put");
        let frame =
            if is_buffer || is_oric && routine.action == Action::Erase { 0 } else { self.get(A).into() };
        let screen = if is_oric { [240, 200] } else { [256, 192] };
        if self.checking(Check::Range) {
            in_range(routine, "frame", frame, 0, routine.frames as i32 - 1)?;
            on_screen(routine, ["x", "y"], position, screen)?;
            old_position.map_or(Ok(()), |old| on_screen(routine, ["old x", "old y"], old, screen))?;
        }

        let size = [routine.width as i32, routine.height as i32];
        let is_hidden = (0..2).any(|axis| position[axis] >= screen[axis] || position[axis] + size[axis] <= 0);
        if is_hidden || !self.checking(Check::Erase) {
            return Ok(());
        }
        let drawing = |[x, y]: [i32; 2]| Drawing {
            sprite: entry.sprite,
            frame: (!is_oric && !is_buffer).then_some(frame),
            x: x - x.rem_euclid(i32::from(routine.step).max(1)),
            y: y | i32::from(routine.split_line),
        };
        // A sprite first appears by moving from where it already is, so the old place may be empty.
        if let Some(old) = old_position {
            self.forget(drawing(old));
        }
        if routine.action != Action::Erase {
            let count = self.checks.drawn.entry(drawing(position)).or_default();
            *count = count.saturating_add(1);
            self.set_check(Check::Erase, self.checks.drawn.len() <= MAX_DRAWINGS);
        } else if !self.forget(drawing(position)) && self.checks.called_directly_at != Some(self.cycles()) {
            let [x, y] = position;
            return Err(self.not_drawn(routine, Drawing { x, y, ..drawing(position) }).into());
        }
        Ok(())
    }

    /// Takes one drawing off the screen. False if it is not there.
    fn forget(&mut self, drawing: Drawing) -> bool {
        match self.checks.drawn.get_mut(&drawing) {
            Some(1) => _ = self.checks.drawn.remove(&drawing),
            Some(count) => *count -= 1,
            None => return drawing.frame.is_some() && self.forget(Drawing { frame: None, ..drawing }),
        }
        true
    }

    fn not_drawn(&self, routine: &SpriteRoutine, wanted: Drawing) -> Diagnostic {
        let SpriteRoutine { name, sprite, .. } = routine;
        let same_sprite = self.checks.drawn.keys().filter(|other| other.sprite == wanted.sprite);
        let nearest = same_sprite
            .min_by_key(|other| (other.x.abs_diff(wanted.x) + other.y.abs_diff(wanted.y), **other));
        let note = match nearest {
            Some(nearest) => format!("the nearest `{sprite}` on screen is {nearest}"),
            None => format!("no `{sprite}` is on screen"),
        };
        Diagnostic::error(format!("`{name}` was called for {wanted}, which was not drawn"))
            .note(note)
            .help("erase just what was drawn, or put `ignore = [\"erase\"]` in the manifest's `[emulator]`")
    }
}

fn in_range(routine: &SpriteRoutine, what: &str, value: i32, first: i32, last: i32) -> Result<()> {
    if (first..=last).contains(&value) {
        return Ok(());
    }
    let SpriteRoutine { name, sprite, width, height, .. } = routine;
    let mut error = Diagnostic::error(format!(
        "`{name}` was called with {what} {value}, which must be from {first} to {last}"
    ));
    error.help = (what != "frame").then(|| {
        format!("`{sprite}` is {width}x{height}; `{sprite}_draw_clipped` and `{sprite}_erase_clipped` take any position")
    });
    Err(error.into())
}

/// Checks that an unclipped routine's frame is wholly on a screen of this size, once x and y are rounded.
fn on_screen(routine: &SpriteRoutine, names: [&str; 2], [x, y]: [i32; 2], screen: [i32; 2]) -> Result<()> {
    if routine.clipped {
        return Ok(());
    }
    let step = i32::from(routine.step).max(1);
    let (last_left, last_top) = (screen[0] - routine.width as i32, screen[1] - routine.height as i32);
    let (first_x, last_y) = if routine.split_line { (6, (last_top - 1) | 1) } else { (0, last_top) };
    in_range(routine, names[0], x, first_x, last_left - last_left.rem_euclid(step) + step - 1)?;
    in_range(routine, names[1], y, 0, last_y)
}
