//! From a [`Table`] to typed settings, gathering every error on the way.

use std::cell::RefCell;

use tapesmith_machine::Family;

use super::table::Pair;
use crate::{Diagnostic, Error, Key, Origin, Place, Result, Schema, Setting, Table, Value, listed};

/// How many errors one reading lists.
const MAX_REPORTED: usize = 50;

/// A struct that [`settings!`](crate::settings) declared.
pub trait Settings: Sized {
    /// Its keys.
    const SCHEMA: &'static Schema;

    /// Reads a table, and reports all that is wrong with it. Keys for another family than `family`
    /// are errors.
    fn read(table: &Table, family: Option<Family>) -> Result<Self> {
        let (settings, faults) = Self::read_leniently(table, family);
        if faults.is_empty() {
            Ok(settings)
        } else {
            Err(faults.into())
        }
    }

    /// As [`Settings::read`], but a wrong key gets its default and marks its [`Origin`] as faulty.
    fn read_leniently(table: &Table, family: Option<Family>) -> (Self, Vec<Diagnostic>) {
        let reading = Reading {
            family,
            faults: RefCell::default(),
        };
        let settings = reading.table(table);
        let mut faults = reading.faults.into_inner();
        faults.sort_by_key(|fault| fault.place.as_ref().map(|place| place.range.start));
        faults.truncate(MAX_REPORTED);
        (settings, faults)
    }

    /// Reads its own keys and those of its parts, and ignores any others.
    #[doc(hidden)]
    fn read_keys(table: &Table, reading: &Reading) -> Self;

    /// Where it came from.
    #[doc(hidden)]
    fn origin_mut(&mut self) -> &mut Origin;
}

/// One reading of a table and those inside it.
#[derive(Default)]
pub struct Reading {
    family: Option<Family>,
    faults: RefCell<Vec<Diagnostic>>,
}

impl Reading {
    fn table<S: Settings>(&self, table: &Table) -> S {
        let before = self.faults.borrow().len();
        self.refuse_unknown(table, S::SCHEMA);
        let mut settings = S::read_keys(table, self);
        settings.origin_mut().is_faulty = self.faults.borrow().len() > before;
        settings
    }

    fn applies(&self, key: &Key) -> bool {
        key.only
            .zip(self.family)
            .is_none_or(|(only, family)| only == family)
    }

    fn refuse_unknown(&self, table: &Table, schema: &'static Schema) {
        let keys = schema.all_keys();
        let origin = table.origin();
        for pair in table.pairs.iter() {
            let name = origin.name(&pair.key);
            let fault = match keys.iter().find(|key| key.name == pair.key) {
                // Switching off what a machine lacks does no harm.
                Some(key) if self.applies(key) || matches!(pair.value, Value::Bool(false)) => {
                    continue;
                }
                Some(Key {
                    only: Some(family), ..
                }) => Diagnostic::error(format!("`{name}` is for the {family} only"))
                    .help("remove it"),
                _ => self.unknown(&origin, &pair.key, &keys),
            };
            self.report(fault.at(pair.key_place.clone()).into());
        }
    }

    fn unknown(&self, origin: &Origin, given: &str, keys: &[&Key]) -> Diagnostic {
        let error = if origin.is_flags() {
            Diagnostic::error(format!("`{}` does not apply here", origin.name(given)))
        } else {
            Diagnostic::error(format!("unknown key `{given}`"))
        };
        // The help of an error that will not be shown is not worth its time.
        if self.faults.borrow().len() > MAX_REPORTED {
            return error;
        }
        let known = || {
            keys.iter()
                .filter(|key| self.applies(key))
                .map(|key| key.name)
        };
        match crate::nearest(given, known().filter(|key| !origin.has(key))) {
            Some(near) => error.help(format!("did you mean `{}`?", origin.name(near))),
            None => error.help(format!(
                "what applies here is {}",
                listed(known().map(|key| origin.name(key)))
            )),
        }
    }

    fn report(&self, error: Error) {
        self.faults.borrow_mut().extend(error.diagnostics);
    }

    /// The value of one key. If it is wrong, that is reported and the default serves.
    #[doc(hidden)]
    pub fn key<T: Setting + Default>(&self, table: &Table, name: &str, default: Option<&str>) -> T {
        if let Some(pair) = table.pair(name) {
            match T::from_field(&self.field(table, pair)) {
                Ok(value) => return value,
                Err(error) => self.report(error),
            }
        } else if default.is_none() && !T::IS_OPTIONAL {
            self.report(missing::<T>(&table.origin(), name).into());
        }
        let Some(default) = default else {
            return T::absent(table, name);
        };
        let field = Field {
            reading: self,
            table,
            key: name,
            value: &Value::Text(default.into()),
            place: None,
        };
        T::from_field(&field).expect("a key's default is one of its values")
    }

    fn field<'a>(&'a self, table: &'a Table, pair: &'a Pair) -> Field<'a> {
        Field {
            reading: self,
            table,
            key: &pair.key,
            value: &pair.value,
            place: pair.value_place.as_ref(),
        }
    }

    /// Settings for a table that was left out. It is not their fault if they lack a key.
    #[doc(hidden)]
    pub fn absent_table<S: Settings>(table: &Table, key: &str) -> S {
        S::read_keys(&table.inner(key), &Reading::default())
    }
}

fn missing<T: Setting>(origin: &Origin, key: &str) -> Diagnostic {
    let error = origin.error(key, format!("`{}` is missing", origin.name(key)));
    match T::FORM {
        crate::Form::Choice(choices) => error.help(format!(
            "add {}",
            listed(
                choices()
                    .iter()
                    .map(|choice| origin.spell(key, choice.name))
            )
        )),
        _ => error,
    }
}

/// One value that is being read.
#[derive(Clone, Copy)]
pub struct Field<'a> {
    reading: &'a Reading,
    table: &'a Table,
    place: Option<&'a Place>,
    /// Its key.
    pub key: &'a str,
    /// What the user wrote.
    pub value: &'a Value,
}

impl<'a> Field<'a> {
    /// Its key, as this user writes it.
    pub fn name(&self) -> String {
        self.table.origin().name(self.key)
    }

    /// The table that it is in.
    pub fn origin(&self) -> Origin {
        self.table.origin()
    }

    /// Where it is.
    pub fn place(&self) -> Option<Place> {
        self.place.cloned()
    }

    /// An error at it.
    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place())
    }

    /// The error for a value of the wrong kind. `wanted` is such as "a number from 0 to 255".
    pub fn must_be(&self, wanted: impl std::fmt::Display) -> Error {
        self.error(format!("`{}` must be {wanted}", self.name()))
            .into()
    }

    /// The items of a list, or else the value alone.
    pub fn items(&self) -> Vec<Field<'a>> {
        match self.value {
            Value::List(items) => items.iter().map(|value| Field { value, ..*self }).collect(),
            _ => vec![*self],
        }
    }

    /// The values of a table, in the order written.
    pub fn fields(&self) -> Result<Vec<Field<'a>>> {
        let Value::Table(table) = self.value else {
            return Err(self.must_be("a table"));
        };
        Ok(table
            .pairs
            .iter()
            .map(|pair| self.reading.field(table, pair))
            .collect())
    }

    /// Reads a table of settings.
    pub fn settings<S: Settings>(&self) -> Result<S> {
        match self.value {
            Value::Table(table) => Ok(self.reading.table(table)),
            _ => Err(self.must_be("a table")),
        }
    }

    /// Notes the error in `result`, if it has one, so that reading can go on to the next item.
    pub fn keep<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.reading.report(error)).ok()
    }

    /// The one of `choices` that it names, in any letter case.
    pub fn choice<T: Copy>(&self, choices: &[T], name: impl Fn(T) -> &'static str) -> Result<T> {
        let given = String::from_field(self)?;
        let names = || choices.iter().map(|&choice| name(choice));
        let chosen = names().position(|name| name.eq_ignore_ascii_case(given.trim()));
        chosen.map(|index| choices[index]).ok_or_else(|| {
            let message = format!(
                "`{}` must be {}, not `{given}`",
                self.name(),
                listed(names())
            );
            self.error(message).suggest(&given, names()).into()
        })
    }
}
