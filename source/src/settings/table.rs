//! Keys and their values as the user wrote them, in a manifest or as flags.

use std::path::Path;
use std::sync::Arc;

use toml::de::{DeTable, DeValue};

use crate::{Diagnostic, File, Origin, Place, Result};

/// Limits on a TOML file, far above any real manifest: its bytes, and the keys of one table.
const MAX_SIZE: usize = 1 << 20;
const MAX_KEYS: usize = 4096;

/// A value from a manifest or a flag. Flags give only text, which reads as a number or a truth too.
#[derive(Clone, Debug)]
pub enum Value {
    /// A string.
    Text(String),
    /// A whole number.
    Integer(i64),
    /// `true` or `false`.
    Bool(bool),
    /// An array.
    List(Vec<Value>),
    /// A table, inline or with a heading.
    Table(Table),
}

/// Keys and their values, in the order written. [`Settings::read`](crate::Settings::read) gives
/// them their types.
#[derive(Clone, Debug, Default)]
pub struct Table {
    pub(super) pairs: Arc<Vec<Pair>>,
    pub(super) place: Option<Place>,
    /// What its paths are relative to.
    pub(super) folder: Option<Arc<Path>>,
    pub(super) is_flags: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Pair {
    pub key: String,
    pub value: Value,
    pub key_place: Option<Place>,
    pub value_place: Option<Place>,
}

impl Table {
    /// Parses TOML. Paths in it are relative to the file.
    pub fn parse(file: &Arc<File>) -> Result<Table> {
        file.check_is_text()?;
        if file.bytes().len() > MAX_SIZE {
            let message = format!(
                "{} is over the limit of 1 MiB for a manifest",
                file.path().display()
            );
            return Err(Diagnostic::error(message)
                .help("keep data in files of its own")
                .into());
        }
        let text = str::from_utf8(file.bytes()).map_err(|error| {
            let at = error.valid_up_to();
            Diagnostic::error("this is not UTF-8")
                .at(file.place(at..at + 1))
                .help("save the file as UTF-8")
        })?;
        let document = DeTable::parse(text).map_err(|error| {
            let place = file.place(error.span().unwrap_or_default());
            let line = &file.bytes()[file.line_range(place.range.start)];
            let diagnostic = Diagnostic::error(error.message()).at(place);
            match line {
                _ if line.contains(&b'\\') => {
                    diagnostic.help("write paths with `/`, which works on Windows too")
                }
                _ if line.contains(&b'$') => {
                    diagnostic.help("write an address as 0x8000, or in quotes as \"$8000\"")
                }
                _ => diagnostic,
            }
        })?;
        Table::from_toml(file, document.get_ref(), file.place(0..0))
    }

    fn from_toml(file: &Arc<File>, table: &DeTable<'_>, place: Place) -> Result<Table> {
        if table.len() > MAX_KEYS {
            let message = format!(
                "this table has {} keys, and the limit is {MAX_KEYS}",
                table.len()
            );
            return Err(Diagnostic::error(message).at(place).into());
        }
        let mut pairs = Vec::new();
        for (key, value) in table {
            let value_place = file.place(value.span());
            pairs.push(Pair {
                key: key.get_ref().to_string(),
                value: Table::value_from_toml(file, value.get_ref(), &value_place)?,
                key_place: Some(file.place(key.span())),
                value_place: Some(value_place),
            });
        }
        pairs.sort_by_key(|pair| pair.key_place.as_ref().map(|place| place.range.start));
        let folder = file.path().parent().map(Arc::from);
        Ok(Table {
            pairs: Arc::new(pairs),
            place: Some(place),
            folder,
            is_flags: false,
        })
    }

    fn value_from_toml(file: &Arc<File>, value: &DeValue<'_>, place: &Place) -> Result<Value> {
        Ok(match value {
            DeValue::String(text) => Value::Text(text.to_string()),
            DeValue::Integer(number) => Value::Integer(
                i64::from_str_radix(number.as_str(), number.radix())
                    .map_err(|_| Diagnostic::error("this number is too large").at(place.clone()))?,
            ),
            DeValue::Float(number) => Value::Text(number.as_str().to_owned()),
            DeValue::Datetime(date) => Value::Text(date.to_string()),
            DeValue::Boolean(truth) => Value::Bool(*truth),
            DeValue::Array(items) => Value::List(
                items
                    .iter()
                    .map(|item| {
                        Table::value_from_toml(file, item.get_ref(), &file.place(item.span()))
                    })
                    .collect::<Result<_>>()?,
            ),
            DeValue::Table(table) => Value::Table(Table::from_toml(file, table, place.clone())?),
        })
    }

    /// An empty table for command-line flags: messages spell its keys as `--key`.
    pub fn flags() -> Table {
        Table {
            is_flags: true,
            ..Table::default()
        }
    }

    /// An empty table whose paths are relative to `folder`.
    pub fn in_folder(folder: &Path) -> Table {
        Table {
            folder: Some(folder.into()),
            ..Table::default()
        }
    }

    /// A copy with `key` set to some text.
    pub fn with(self, key: &str, value: impl ToString) -> Table {
        self.with_value(key, Value::Text(value.to_string()))
    }

    /// A copy with `key` set.
    pub fn with_value(mut self, key: &str, value: Value) -> Table {
        let place = self.origin().place_of(key);
        let pairs = Arc::make_mut(&mut self.pairs);
        pairs.retain(|pair| pair.key != key);
        pairs.push(Pair {
            key: key.to_owned(),
            value,
            key_place: place.clone(),
            value_place: place,
        });
        self
    }

    /// The table under `key`, or else an empty one whose paths are relative to the same folder.
    pub fn inner(&self, key: &str) -> Table {
        match self.value(key) {
            Some(Value::Table(inner)) => inner.clone(),
            _ => Table {
                folder: self.folder.clone(),
                is_flags: self.is_flags,
                ..Table::default()
            },
        }
    }

    /// The value of `key`, if it is given.
    pub fn value(&self, key: &str) -> Option<&Value> {
        self.pair(key).map(|pair| &pair.value)
    }

    /// Where its keys are, and how its user spells them.
    pub fn origin(&self) -> Origin {
        Origin {
            table: self.clone(),
            is_faulty: false,
        }
    }

    pub(super) fn pair(&self, key: &str) -> Option<&Pair> {
        self.pairs.iter().find(|pair| pair.key == key)
    }
}
