//! Keys and joystick directions, by name.

use std::ops::BitOr;

use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Result};

/// Each machine's keyboard matrix, a row at a time from bit 0, and then its joystick. `_` is no key.
const SPECTRUM: [&str; 9] = [
    "shift z x c v",
    "a s d f g",
    "q w e r t",
    "1 2 3 4 5",
    "0 9 8 7 6",
    "p o i u y",
    "enter l k j h",
    "space symbol m n b",
    "joy_right joy_left joy_down joy_up joy_fire",
];
const ORIC: [&str; 9] = [
    "7 n 5 v _ 1 x 3",
    "j t r f _ escape q d",
    "m 6 b 4 ctrl z 2 c",
    "k 9 semicolon minus _ _ backslash quote",
    "space comma period up shift left down right",
    "u i o p funct delete right_bracket left_bracket",
    "y h g e _ a s w",
    "8 l 0 slash right_shift enter _ equals",
    "joy_right joy_left joy_fire joy_down joy_up",
];

/// The keys of a Spectrum+ that press two of the matrix.
const SPECTRUM_PAIRS: [(&str, &str); 10] = [
    ("left", "shift+5"),
    ("down", "shift+6"),
    ("up", "shift+7"),
    ("right", "shift+8"),
    ("delete", "shift+0"),
    ("break", "shift+space"),
    ("comma", "symbol+n"),
    ("period", "symbol+m"),
    ("semicolon", "symbol+o"),
    ("quote", "symbol+p"),
];
const OTHER_NAMES: [(&str, &str); 6] = [
    ("return", "enter"),
    ("caps", "shift"),
    ("sym", "symbol"),
    ("esc", "escape"),
    ("del", "delete"),
    ("fire", "joy_fire"),
];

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
            keys = keys | Keys::named(target, &name.to_lowercase()).ok_or_else(|| unknown(target, name))?;
        }
        Ok(keys)
    }

    /// The key of this name, in lower case, if the machine has one.
    pub fn named(target: Target, name: &str) -> Option<Keys> {
        let name = OTHER_NAMES.iter().find(|other| other.0 == name).map_or(name, |other| other.1);
        if let Some((_, both)) = pairs(target).iter().find(|pair| pair.0 == name) {
            return Keys::parse(target, both).ok();
        }
        matrix(target).find(|key| key.0 == name).map(|key| key.1)
    }

    /// The name of each key in the set.
    pub fn names(self, target: Target) -> Vec<&'static str> {
        matrix(target).filter(|key| self.0 & key.1.0 != 0).map(|key| key.0).collect()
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
        (0..8).filter(|row| rows >> row & 1 != 0).fold(0, |keys, row| keys | self.row(row))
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
    let rows = if target == Target::Oric { ORIC } else { SPECTRUM };
    (0..rows.len())
        .flat_map(move |row| rows[row].split(' ').zip(8 * row..).map(|(name, bit)| (name, Keys(1 << bit))))
        .filter(|key| key.0 != "_")
}

fn pairs(target: Target) -> &'static [(&'static str, &'static str)] {
    if target == Target::Oric { &[] } else { &SPECTRUM_PAIRS }
}

fn unknown(target: Target, name: &str) -> Diagnostic {
    let all = matrix(target).map(|key| key.0).chain(pairs(target).iter().map(|pair| pair.0));
    let mut words: Vec<_> = all.filter(|name| name.len() > 1).collect();
    words.sort_unstable();
    Diagnostic::error(format!("the {target} has no key `{name}`"))
        .note(format!("its keys are a to z, 0 to 9, {}", words.join(", ")))
        .suggest(name, words)
}
