//! Keys and joystick directions, by name.

use std::ops::BitOr;

use tapesmith_machine::{Keyboard, Target};
use tapesmith_source::{Diagnostic, Result};

/// A set of one machine's keys and joystick directions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Keys(u128);

impl Keys {
    /// No key.
    pub const NONE: Keys = Keys(0);

    /// Reads names joined by `+`, in any case, such as `"q+space"` or `"joy_left"`.
    pub fn parse(target: Target, names: &str) -> Result<Keys> {
        let mut keys = Keys::NONE;
        for name in names.split('+').map(str::trim) {
            keys = keys
                | Keys::named(target, &name.to_lowercase()).ok_or_else(|| unknown(target, name))?;
        }
        Ok(keys)
    }

    /// The key of this name, in lower case, if the machine has one.
    pub fn named(target: Target, name: &str) -> Option<Keys> {
        let name = Keyboard::usual_name(name);
        if let Some((_, both)) = pairs(target).iter().find(|pair| pair.0 == name) {
            return Keys::parse(target, both).ok();
        }
        matrix(target).find(|key| key.0 == name).map(|key| key.1)
    }

    /// The name of each key in the set.
    pub fn names(self, target: Target) -> Vec<&'static str> {
        matrix(target)
            .filter(|key| self.0 & key.1.0 != 0)
            .map(|key| key.0)
            .collect()
    }

    /// These without `other`.
    pub fn without(self, other: Keys) -> Keys {
        Keys(self.0 & !other.0)
    }

    /// A bit for each key of a row that is down.
    pub(crate) fn row(self, row: u8) -> u8 {
        (self.0 >> (8 * row)) as u8
    }

    /// The same for all the rows that have a bit in `rows`, together.
    pub(crate) fn in_rows(self, rows: u8) -> u8 {
        if self == Keys::NONE {
            return 0;
        }
        (0..8)
            .filter(|row| rows >> row & 1 != 0)
            .fold(0, |keys, row| keys | self.row(row))
    }

    pub(crate) fn joystick(self) -> u8 {
        self.row(8)
    }
}

impl BitOr for Keys {
    type Output = Keys;

    fn bitor(self, other: Keys) -> Keys {
        Keys(self.0 | other.0)
    }
}

fn matrix(target: Target) -> impl Iterator<Item = (&'static str, Keys)> {
    target
        .platform()
        .keyboard
        .keys()
        .map(|(name, row, bit)| (name, Keys(1 << (8 * row + bit))))
}

fn pairs(target: Target) -> &'static [(&'static str, &'static str)] {
    target.platform().keyboard.pairs
}

fn unknown(target: Target, name: &str) -> Diagnostic {
    let all = matrix(target)
        .map(|key| key.0)
        .chain(pairs(target).iter().map(|pair| pair.0));
    let mut words: Vec<_> = all.filter(|name| name.len() > 1).collect();
    words.sort_unstable();
    Diagnostic::error(format!("the {target} has no key `{name}`"))
        .note(format!("its keys are a to z, 0 to 9, {}", words.join(", ")))
        .suggest(name, words)
}
