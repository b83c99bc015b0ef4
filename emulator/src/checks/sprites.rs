//! The arguments of the bundled sprite routines.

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
    /// On the Oric, where the clipped routines find x and y.
    position: [Option<u16>; 2],
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Drawing {
    sprite: usize,
    frame: usize,
    x: i32,
    y: i32,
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
        let SpriteRoutine { name, sprite, action, clipped, frames, width, height, step, split_line, .. } =
            &entry.routine;
        let is_oric = self.target().cpu() == Cpu::M6502;
        let [x, y] = match (is_oric, clipped) {
            (false, false) => [E, D].map(|register| self.get(register).into()),
            (false, true) => [HL, DE].map(|register| (self.get(register) as i16).into()),
            (true, false) => [X, Y].map(|register| self.get(register).into()),
            (true, true) => entry.position.map(|at| at.map_or(0, |at| i32::from(self.peek_word(at) as i16))),
        };
        let (frame, step) = (usize::from(self.get(A)), i32::from(*step).max(1));
        let left = x - x.rem_euclid(step);
        let (screen_width, screen_height) = if is_oric { (240, 200) } else { (256, 192) };
        let (last_left, last_y) = (screen_width - *width as i32, screen_height - *height as i32);
        let last_x = last_left - last_left.rem_euclid(step) + step - 1;
        let (first_x, top) = if *split_line { (6, y | 1) } else { (0, y) };
        let last_y = if *split_line { (last_y - 1) | 1 } else { last_y };

        let out_of_range = |what: &str, value: i32, first: i32, last: i32| {
            let message =
                format!("`{name}` was called with {what} {value}, which must be from {first} to {last}");
            (!(first..=last).contains(&value)).then(|| Diagnostic::error(message))
        };
        let fits = frame < *frames && (*clipped || (first_x..=last_x).contains(&x) && y <= last_y);
        if !fits && self.checking(Check::Range) {
            let clip = format!(
                "`{sprite}` is {width}x{height}; `{sprite}_draw_clipped` and `{sprite}_erase_clipped` take any position"
            );
            let position = out_of_range("x", x, first_x, last_x)
                .or(out_of_range("y", y, 0, last_y))
                .map(|error| error.help(clip));
            let problem = out_of_range("frame", frame as i32, 0, *frames as i32 - 1).or(position);
            return problem.map_or(Ok(()), |problem| Err(problem.into()));
        }

        let is_hidden =
            x >= screen_width || y >= screen_height || x + *width as i32 <= 0 || y + *height as i32 <= 0;
        if is_hidden || !self.checking(Check::Erase) {
            return Ok(());
        }
        let drawing = Drawing { sprite: entry.sprite, frame, x: left, y: top };
        let is_direct = self.checks.called_directly_at == Some(self.cycles());
        let drawn = &mut self.checks.drawn;
        match (action, drawn.get_mut(&drawing)) {
            (Action::Erase, Some(1)) => _ = drawn.remove(&drawing),
            (Action::Erase, Some(count)) => *count -= 1,
            (Action::Erase, None) if is_direct => {}
            (Action::Erase, None) => {
                let same_sprite = drawn.keys().filter(|other| other.sprite == entry.sprite);
                let nearest = same_sprite.min_by_key(|other| {
                    (other.x.abs_diff(x) + other.y.abs_diff(y), other.frame, other.x, other.y)
                });
                let note = nearest.map_or(
                    format!("no `{sprite}` is on screen"),
                    |Drawing { frame, x, y, .. }| {
                        format!("the nearest `{sprite}` on screen is frame {frame} at x {x}, y {y}")
                    },
                );
                let message =
                    format!("`{name}` was called for frame {frame} at x {x}, y {y}, which was not drawn");
                let help = "erase with the frame and position that were drawn, or put `ignore = [\"erase\"]` in the manifest's `[emulator]`";
                return Err(Diagnostic::error(message).note(note).help(help).into());
            }
            (_, Some(count)) => *count = count.saturating_add(1),
            (_, None) => _ = drawn.insert(drawing, 1),
        }
        if drawn.len() > MAX_DRAWINGS {
            self.set_check(Check::Erase, false);
        }
        Ok(())
    }
}
