//! Which custom fields the objects' records have, how large each is, and where it lies.

use std::collections::{BTreeMap, BTreeSet};

use tapesmith_source::{Diagnostic, Result};

use super::{MAX_RECORD, Record};
use crate::map::names::label;
use crate::map::plan::offer;
use crate::map::{FieldValue, Map, MapSettings};

/// Text that is longer than this is prose, and no name.
const MAX_NAME: usize = 32;

/// One field of all the records that have it.
#[derive(Default)]
pub struct Column {
    kinds: BTreeSet<usize>,
    /// The names that it holds, as labels, and their numbers.
    pub names: BTreeMap<String, i64>,
    pub size: usize,
    pub offset: usize,
}

impl Map {
    /// The fields to store. One that holds neither numbers nor names is left out, or is an error if
    /// `fields` asks for it.
    pub(super) fn columns(
        &self,
        settings: &MapSettings,
        records: &[Record],
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<Vec<(String, Column)>> {
        let origin = &settings.origin;
        let found: BTreeSet<_> = records
            .iter()
            .flat_map(|record| record.values.keys())
            .collect();
        let parse = |name: &String| match name.strip_suffix(":word") {
            Some(name) => (label(name), true),
            None => (label(name), false),
        };
        let wanted: Vec<_> = match &settings.fields {
            Some(names) => names.iter().map(parse).collect(),
            None => found.iter().map(|&field| (field.clone(), false)).collect(),
        };
        if wanted.len() > 8 * MAX_RECORD {
            return Err(self.too_many_fields(settings));
        }
        let is_listed = settings.fields.is_some();
        let warning = |message: String| Diagnostic::warning(message).at(origin.place_of("fields"));
        let mut columns = Vec::new();
        for (field, is_word) in wanted {
            let values: Vec<_> = records
                .iter()
                .filter_map(|record| Some((record, record.values.get(&field)?)))
                .collect();
            if values.is_empty() {
                let message = format!(
                    "no object in {} has the field {field:?}",
                    self.path.display()
                );
                warnings.push(offer(
                    warning(message),
                    &field,
                    found.iter().map(|name| &name[..]).collect(),
                ));
            }
            let mut column = match Column::new(&values) {
                Ok(column) => column,
                Err((record, why)) => {
                    let message = self.about(record.object, format!("has {why} in {field:?}"));
                    if is_listed {
                        return Err(origin.error("fields", message).into());
                    }
                    let help = format!("list the fields to keep in `{}`", origin.name("fields"));
                    warnings
                        .push(warning(format!("{message}, so that field was left out")).help(help));
                    continue;
                }
            };
            if is_word {
                column.size = 2;
            } else if is_listed && column.size == 2 {
                let message = format!(
                    "the field {field:?} of {} does not fit a byte",
                    self.path.display()
                );
                return Err(origin
                    .error("fields", message)
                    .help(format!("list it as \"{field}:word\""))
                    .into());
            }
            let lacks_it = |record: &&Record| {
                let has_it = || {
                    record
                        .object
                        .fields
                        .iter()
                        .any(|(name, _)| field.starts_with(&label(name)))
                };
                record.object.may_lack_defaults && column.kinds.contains(&record.kind) && !has_it()
            };
            if let Some(record) = records.iter().find(lacks_it) {
                let what = format!("has no {field:?} as others of its class do, so that is 0");
                let key = origin.name("project");
                let help =
                    format!("give it one, or name the .tiled-project with its default in `{key}`");
                warnings.push(warning(self.about(record.object, what)).help(help));
            }
            columns.push((field, column));
        }
        Ok(columns)
    }
}

/// What a value is, if it cannot be stored in a field that has names, or in one that has none.
fn misfit(value: &FieldValue, has_names: bool) -> Option<&'static str> {
    let is_in_name = |c: char| c.is_alphanumeric() || "_- ".contains(c);
    match value {
        FieldValue::Fraction(_) => Some("a fraction"),
        FieldValue::Number(number) if has_names && *number != 0 => Some("a number among names"),
        FieldValue::Text(text)
            if text.chars().count() > MAX_NAME
                || !text.chars().all(is_in_name)
                || label(text).is_empty() =>
        {
            Some("text that is no name")
        }
        _ => None,
    }
}

impl Column {
    /// The smallest that holds these values, or else the first record that none can hold, and why.
    fn new<'a>(
        values: &[(&'a Record<'a>, &FieldValue)],
    ) -> Result<Column, (&'a Record<'a>, &'static str)> {
        let has_names = values
            .iter()
            .any(|(_, value)| matches!(value, FieldValue::Text(_)));
        let mut column = Column::default();
        for &(record, value) in values {
            if let Some(why) = misfit(value, has_names) {
                return Err((record, why));
            }
            column.kinds.insert(record.kind);
            if let FieldValue::Text(name) = value {
                column.names.insert(label(name), 0);
            }
        }
        for (number, place) in column.names.values_mut().zip(1..) {
            *number = place;
        }
        let numbers = || values.iter().map(|(_, value)| column.number(value));
        let fits_byte = numbers().all(|number| u8::try_from(number).is_ok())
            || numbers().all(|number| i8::try_from(number).is_ok());
        column.size = if fits_byte { 1 } else { 2 };
        Ok(column)
    }

    pub fn number(&self, value: &FieldValue) -> i64 {
        match value {
            FieldValue::Number(number) => *number,
            FieldValue::Text(name) => self.names[&label(name)],
            _ => 0,
        }
    }
}

/// Gives each field its offset, and returns the size of a record. Fields that no kind has both of
/// may share their bytes.
pub fn place_columns(columns: &mut [(String, Column)], start: usize, may_share: bool) -> usize {
    let mut ends = [start; 256];
    let mut size = start;
    // The fields of the most kinds come first, so that the fewest bytes are skipped.
    let mut order: Vec<_> = columns.iter_mut().map(|(_, column)| column).collect();
    if may_share {
        order.sort_by_key(|column| std::cmp::Reverse(column.kinds.len()));
    }
    for column in order {
        let free = column.kinds.iter().map(|&kind| ends[kind]).max();
        column.offset = free.filter(|_| may_share).unwrap_or(size);
        for &kind in &column.kinds {
            ends[kind] = column.offset + column.size;
        }
        size = size.max(column.offset + column.size);
    }
    size
}
