//! A step of a test, with its symbols and keys looked up.

use tapesmith_asset_compiler::manifest::{self, StepSettings, Values};
use tapesmith_source::{Errors, Place};

use super::KeyScript;
use super::condition::Condition;
use crate::{Bench, Keys};

/// What ends a step's run early.
pub enum Until {
    Label(String),
    Memory(Vec<Condition>),
}

pub struct Step {
    pub settings: StepSettings,
    pub set: Vec<Condition>,
    pub hold: Keys,
    pub keys: KeyScript,
    pub until: Option<Until>,
    pub always: Vec<Condition>,
    pub registers: Vec<Condition>,
    /// On memory, registers and sound, at the end.
    pub expected: Vec<Condition>,
}

/// Looks things up in a program, and keeps the errors.
struct Reader<'a> {
    bench: &'a Bench,
    errors: &'a mut Errors,
}

impl Step {
    /// What is wrong with it is added to `errors`, and then it must not be run.
    pub fn new(settings: &StepSettings, bench: &Bench, errors: &mut Errors) -> Step {
        let origin = &settings.origin;
        let target = bench.target();
        let mut reader = Reader { bench, errors };
        for (key, names) in [("call", settings.call.as_slice()), ("show", &settings.show)] {
            for name in names {
                reader.label(name, origin.place_of(key));
            }
        }
        for budget in &settings.budget.0 {
            if let Some(routine) = &budget.routine {
                reader.label(routine, budget.place.clone());
            }
        }
        let until = match &settings.until {
            Some(manifest::Until::Label(label)) => {
                reader.label(label, origin.place_of("until"));
                Some(Until::Label(label.clone()))
            }
            Some(manifest::Until::Memory(values)) => Some(Until::Memory(reader.memory(values))),
            None => None,
        };
        let hold = if settings.hold.is_empty() {
            Ok(Keys::NONE)
        } else {
            Keys::parse(target, &settings.hold.join("+"))
        };
        let hold = hold.map_err(|error| error.or_at(origin.place_of("hold")));
        let keys = KeyScript::new(target, &settings.keys)
            .map_err(|error| error.or_at(origin.place_of("keys")));
        let mut expected = reader.memory(&settings.memory);
        expected.extend(reader.registers(&settings.returns));
        for value in &settings.sound.0.0 {
            let condition = Condition::on_sound(&value.name, value, bench);
            expected.extend(reader.errors.keep(condition));
        }
        let step = Step {
            settings: settings.clone(),
            set: reader.memory(&settings.set),
            hold: reader.errors.keep(hold).unwrap_or_default(),
            keys: reader.errors.keep(keys).unwrap_or_default(),
            until,
            always: reader.memory(&settings.always),
            registers: reader.registers(&settings.registers),
            expected,
        };
        step.check(errors);
        step
    }

    /// Whether it can fail in any way but a crash.
    pub fn expects_something(&self) -> bool {
        let settings = &self.settings;
        let has_values = !(self.expected.is_empty() && self.always.is_empty());
        let has_limits = settings.cycles.is_some() || !settings.budget.0.is_empty();
        has_values || has_limits || self.until.is_some() || settings.screen.is_some()
    }

    fn check(&self, errors: &mut Errors) {
        for value in self.set.iter().chain(&self.registers) {
            errors.keep(value.exact());
        }
        let key_frames = self.keys.frames();
        let too_few = self
            .settings
            .frames
            .filter(|&frames| u64::from(frames) < key_frames && self.until.is_none());
        if let Some(frames) = too_few {
            let message = format!("the keys last {key_frames} frames, and the run only {frames}");
            let error = self.settings.origin.error("frames", message);
            errors.add(error.help("leave `frames` out, and the run lasts as long as the keys"));
        }
    }
}

impl Reader<'_> {
    fn label(&mut self, name: &str, place: Option<Place>) {
        self.errors
            .keep(self.bench.address(name).map_err(|error| error.or_at(place)));
    }

    fn memory(&mut self, values: &Values) -> Vec<Condition> {
        let conditions = values
            .0
            .iter()
            .map(|value| Condition::on_memory(value, self.bench));
        conditions
            .filter_map(|condition| self.errors.keep(condition))
            .collect()
    }

    fn registers(&mut self, values: &Values) -> Vec<Condition> {
        let conditions = values
            .0
            .iter()
            .map(|value| Condition::on_register(value, self.bench));
        conditions
            .filter_map(|condition| self.errors.keep(condition))
            .collect()
    }
}
