//! The constants that a map's own names become.

use std::collections::HashMap;

use tapesmith_source::{Diagnostic, Result};

use super::Map;
use crate::sheet::label_part;

/// A name as part of a label. It is in one case, since BASIC would not tell `Bat` from `bat`.
pub fn label(name: &str) -> String {
    // A letter of another alphabet becomes its code, so that such names stay apart.
    let spelt = |letter: char| match letter {
        _ if letter.is_ascii() || !letter.is_alphanumeric() => letter.to_string(),
        _ => format!("u{:x}", u32::from(letter)),
    };
    label_part(&name.to_lowercase().chars().map(spelt).collect::<String>())
}

/// Constants in the order given, of which no two have one label.
pub struct Constants<'a> {
    map: &'a Map,
    pub list: Vec<(String, i32)>,
    /// What each label was made from, and its value.
    known: HashMap<String, (String, i32)>,
}

impl<'a> Constants<'a> {
    pub fn new(map: &'a Map) -> Constants<'a> {
        Constants {
            map,
            list: Vec::new(),
            known: HashMap::new(),
        }
    }

    /// Adds `prefix_name`, unless nothing is left of the name in a label.
    pub fn add(&mut self, prefix: &str, name: &str, value: usize) -> Result<()> {
        if label(name).is_empty() {
            return Ok(());
        }
        let (suffix, value) = (label(&format!("{prefix} {name}")), value as i32);
        match self.known.insert(suffix.clone(), (name.into(), value)) {
            None => self.list.push((suffix, value)),
            Some((_, known)) if known == value => {}
            Some((other, known)) => {
                let message = format!(
                    "{}: {other:?} and {name:?} would both give the constant `{suffix}`, as {known} \
                     and as {value}",
                    self.map.path.display()
                );
                return Err(Diagnostic::error(message).help("rename one of them").into());
            }
        }
        Ok(())
    }

    /// Adds constants that were made apart.
    pub fn extend(&mut self, constants: Vec<(String, i32)>) -> Result<()> {
        constants
            .into_iter()
            .try_for_each(|(suffix, value)| self.add("", &suffix, value as usize))
    }
}

impl Map {
    /// The suffixes and values of `flag_NAME` for each flag that has a name, and of `level_NAME`,
    /// the first room of each LDtk level.
    pub fn constants(&self) -> Result<Vec<(String, i32)>> {
        let mut constants = Constants::new(self);
        for (name, flag) in &self.flag_names {
            constants.add("flag", name, usize::from(*flag))?;
        }
        for (name, rect) in &self.levels {
            let room = self.room_at(rect.x as i32, rect.y as i32);
            constants.add("level", name, room.unwrap_or(0))?;
        }
        Ok(constants.list)
    }
}
