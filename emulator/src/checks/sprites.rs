//! The arguments of the bundled sprite routines.

use std::collections::HashMap;
use std::fmt;

use tapesmith_machine::{Family, Register, Screen};
use tapesmith_program::header::{Action, Declared, Holder, SpriteShape, Type};
use tapesmith_source::{Diagnostic, Result};

use crate::names::Names;
use crate::{Check, Location, Machine};

/// A program that draws in more places than this without erasing is not one that erases.
const MAX_DRAWINGS: usize = 1 << 16;

/// The check that a call fails, and why.
type Verdict = Result<(), Box<(Check, Diagnostic)>>;

/// A routine that draws or erases a sprite, with its inputs as its header gives them.
pub struct Routine {
    pub location: Location,
    name: String,
    action: Action,
    shape: SpriteShape,
    /// A number for its sprite.
    sprite: usize,
    frame: Option<Input>,
    place: [Input; 2],
    /// Where it erases the sprite from, if it moves it.
    old_place: Option<[Input; 2]>,
    /// Whether it takes any position.
    clips: bool,
    /// Whether the sprite's erasing must be told which frame was drawn.
    erases_by_frame: bool,
}

#[derive(Clone, Copy)]
struct Input {
    of: Type,
    source: Source,
}

#[derive(Clone, Copy)]
enum Source {
    Register(Register),
    Memory(u16),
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
        let what = self
            .frame
            .map_or("the one".into(), |frame| format!("frame {frame}"));
        write!(f, "{what} at x {}, y {}", self.x, self.y)
    }
}

/// The program's sprite routines.
pub fn routines(names: &Names) -> Vec<Routine> {
    let declared = &names.program.declared;
    let addresses: HashMap<_, _> = declared
        .iter()
        .map(|declared| (declared.name.as_str(), declared.at.cpu))
        .collect();
    let input = |routine: &Declared, name: &str| {
        let passing = routine.header.input(name)?;
        let source = match passing.holder {
            Holder::Register(register) => Source::Register(register),
            Holder::Variable(variable) => Source::Memory(*addresses.get(variable)?),
            Holder::AX | Holder::None => return None,
        };
        Some(Input {
            of: passing.of,
            source,
        })
    };
    let mut sprites = HashMap::new();
    let mut routines = Vec::new();
    for routine in declared {
        let (Some(action), Some(shape)) = (routine.header.sprite, &routine.sprite) else {
            continue;
        };
        let (Some(x), Some(y)) = (input(routine, "x"), input(routine, "y")) else {
            continue;
        };
        let next = sprites.len();
        routines.push(Routine {
            location: names.locate(routine.at),
            name: routine.name.clone(),
            action,
            shape: shape.clone(),
            sprite: *sprites.entry(&shape.name).or_insert(next),
            frame: input(routine, "frame"),
            place: [x, y],
            old_place: input(routine, "old_x")
                .zip(input(routine, "old_y"))
                .map(Into::into),
            clips: x.of == Type::Signed,
            erases_by_frame: false,
        });
    }
    let mut by_frame = vec![false; sprites.len()];
    for eraser in routines
        .iter()
        .filter(|routine| routine.action == Action::Erase)
    {
        by_frame[eraser.sprite] |= eraser.frame.is_some();
    }
    for routine in &mut routines {
        routine.erases_by_frame = by_frame[routine.sprite];
    }
    routines
}

impl Machine {
    /// Checks a call that has just reached PC. Sprites may share a routine, and one must fit.
    pub(super) fn check_sprite_call(&mut self) -> Result<()> {
        let location = self.location(self.pc());
        let routines = self.checks.routines.clone();
        // One routine may hand over to another: clipped to plain, or stamp to draw.
        let outer = self
            .calls()
            .stack
            .iter()
            .rev()
            .take_while(|call| !call.interrupt)
            .nth(1);
        if outer.is_some_and(|call| {
            routines
                .iter()
                .any(|routine| routine.location == call.target)
        }) {
            return Ok(());
        }
        let mut fits = false;
        let mut problem = None;
        for routine in routines
            .iter()
            .filter(|routine| routine.location == location)
        {
            match self.check_arguments(routine) {
                // One erasure undoes one drawing, whichever of the sprites it was.
                Ok(()) if routine.action == Action::Erase => return Ok(()),
                Ok(()) => fits = true,
                Err(error) => problem = problem.or(Some(*error)),
            }
        }
        match problem {
            Some((check, problem)) if !fits => Err(self.crash(check, problem).into()),
            _ => Ok(()),
        }
    }

    fn argument(&self, Input { of, source }: Input) -> i32 {
        let word = match source {
            Source::Register(register) => self.get(register),
            Source::Memory(address) => self.peek_word(address),
        };
        if of == Type::Signed {
            (word as i16).into()
        } else {
            (word as u8).into()
        }
    }

    fn check_arguments(&mut self, routine: &Routine) -> Verdict {
        let shape = &routine.shape;
        let screen = &self.target().platform().screen;
        let frame = routine.frame.map(|input| self.argument(input));
        let place = routine.place.map(|input| self.argument(input));
        let old_place = routine
            .old_place
            .map(|inputs| inputs.map(|input| self.argument(input)));
        if self.checking(Check::Range) {
            in_range(
                routine,
                "frame",
                frame.unwrap_or(0),
                0,
                shape.frames as i32 - 1,
            )?;
            on_screen(routine, ["x", "y"], place, screen)?;
            if let Some(old_place) = old_place {
                on_screen(routine, ["old x", "old y"], old_place, screen)?;
            }
        }

        if self.target().family() == Family::Oric {
            self.check_oric_call(routine, place)?;
        }

        let [x, y] = place;
        let shows = |start: i32, size: usize, screen: usize| {
            start < screen as i32 && start + size as i32 > 0
        };
        if !(shows(x, shape.width, screen.width)
            && shows(y, shape.height, screen.height)
            && self.checking(Check::Erase))
        {
            return Ok(());
        }
        let drawing = |[x, y]: [i32; 2]| Drawing {
            sprite: routine.sprite,
            frame: frame.filter(|_| routine.erases_by_frame),
            x: x - x.rem_euclid(i32::from(shape.step).max(1)),
            y: y | i32::from(shape.split_line),
        };
        // A sprite first appears by moving from where it already is, so the old place may be empty.
        if let Some(old_place) = old_place {
            self.forget(drawing(old_place));
        }
        if routine.action != Action::Erase {
            let count = self.checks.drawn.entry(drawing(place)).or_default();
            *count = count.saturating_add(1);
            self.set_check(Check::Erase, self.checks.drawn.len() <= MAX_DRAWINGS);
        } else if !self.forget(drawing(place))
            && self.checks.called_directly_at != Some(self.cycles())
        {
            let wanted = Drawing {
                x,
                y,
                ..drawing(place)
            };
            return Err(Box::new((Check::Erase, self.not_drawn(routine, wanted))));
        }
        Ok(())
    }

    fn check_oric_call(&self, routine: &Routine, place: [i32; 2]) -> Verdict {
        let Routine { name, shape, .. } = routine;
        let judge = |check: Check, problem: Option<Diagnostic>| match problem {
            Some(problem) if self.checking(check) => Err(Box::new((check, problem))),
            _ => Ok(()),
        };
        // A test that makes calls of its own may have skipped the program's start.
        if self.checks.called_directly_at.is_none() {
            judge(Check::Needs, self.in_text_mode(name))?;
        }
        // Erasing and moving start from the background, and not from what is on the screen.
        if !shape.split_line && routine.action != Action::Erase && routine.old_place.is_none() {
            let what = format!("`{name}` was called for");
            let screen = self.screen_locations().start as u16;
            let problem = self.covers_attribute(&what, shape, place, screen, routine.clips);
            judge(Check::Range, problem)?;
        }
        Ok(())
    }

    /// Takes one drawing off the screen. False if it is not there.
    fn forget(&mut self, drawing: Drawing) -> bool {
        match self.checks.drawn.get_mut(&drawing) {
            Some(1) => _ = self.checks.drawn.remove(&drawing),
            Some(count) => *count -= 1,
            None => {
                return drawing.frame.is_some()
                    && self.forget(Drawing {
                        frame: None,
                        ..drawing
                    });
            }
        }
        true
    }

    fn not_drawn(&self, routine: &Routine, wanted: Drawing) -> Diagnostic {
        let Routine {
            name,
            shape: SpriteShape { name: sprite, .. },
            ..
        } = routine;
        let same_sprite = self
            .checks
            .drawn
            .keys()
            .filter(|other| other.sprite == wanted.sprite);
        let nearest = same_sprite.min_by_key(|other| {
            (
                other.x.abs_diff(wanted.x) + other.y.abs_diff(wanted.y),
                **other,
            )
        });
        let note = match nearest {
            Some(nearest) => format!("the nearest `{sprite}` on screen is {nearest}"),
            None => format!("no `{sprite}` is on screen"),
        };
        Diagnostic::error(format!(
            "`{name}` was called for {wanted}, which was not drawn"
        ))
        .note(note)
        .help("erase just what was drawn")
    }
}

fn in_range(routine: &Routine, what: &str, value: i32, first: i32, last: i32) -> Verdict {
    if (first..=last).contains(&value) {
        return Ok(());
    }
    let Routine {
        name,
        shape:
            SpriteShape {
                name: sprite,
                width,
                height,
                ..
            },
        ..
    } = routine;
    let mut error = Diagnostic::error(format!(
        "`{name}` was called with {what} {value}, which must be from {first} to {last}"
    ));
    error.help = (what != "frame").then(|| {
        format!("`{sprite}` is {width}x{height}; `{sprite}_draw_clipped` and `{sprite}_erase_clipped` take any position")
    });
    Err(Box::new((Check::Range, error)))
}

/// Checks that an unclipped routine's frame is wholly on a screen of this size, once x and y are
/// rounded.
fn on_screen(routine: &Routine, names: [&str; 2], [x, y]: [i32; 2], screen: &Screen) -> Verdict {
    if routine.clips {
        return Ok(());
    }
    let shape = &routine.shape;
    let step = i32::from(shape.step).max(1);
    let last_left = screen.width as i32 - shape.width as i32;
    let last_top = screen.height as i32 - shape.height as i32;
    let (first_x, last_y) = if shape.split_line {
        (screen.byte_width as i32, last_top | 1)
    } else {
        (0, last_top)
    };
    in_range(
        routine,
        names[0],
        x,
        first_x,
        last_left - last_left.rem_euclid(step) + step - 1,
    )?;
    in_range(routine, names[1], y, 0, last_y)
}
