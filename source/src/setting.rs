//! The value of one setting, and the Rust types that it can be read as.

use std::ops::RangeInclusive;

use crate::{Table, parse_number};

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

/// A type that [`Table::get`] can read.
pub trait Setting: Sized {
    /// The value as this type, or else what it must be, such as "a number from 0 to 255".
    fn from_value(value: &Value) -> Result<Self, String>;
}

impl Setting for Value {
    fn from_value(value: &Value) -> Result<Value, String> {
        Ok(value.clone())
    }
}

impl Setting for String {
    fn from_value(value: &Value) -> Result<String, String> {
        match value {
            Value::Text(text) => Ok(text.clone()),
            Value::Integer(number) => Ok(number.to_string()),
            _ => Err("text in quotes".into()),
        }
    }
}

impl Setting for bool {
    fn from_value(value: &Value) -> Result<bool, String> {
        match value {
            Value::Bool(truth) => Some(*truth),
            Value::Text(text) => text.to_lowercase().parse().ok(),
            _ => None,
        }
        .ok_or_else(|| "true or false".into())
    }
}

impl Setting for Table {
    fn from_value(value: &Value) -> Result<Table, String> {
        match value {
            Value::Table(table) => Ok(table.clone()),
            _ => Err("a table".into()),
        }
    }
}

/// A list, or one item alone.
impl<T: Setting> Setting for Vec<T> {
    fn from_value(value: &Value) -> Result<Vec<T>, String> {
        match value {
            Value::List(items) => items.iter().map(T::from_value).collect(),
            one => T::from_value(one).map(|item| vec![item]),
        }
        .map_err(|each| format!("{each}, or a list of those"))
    }
}

/// `"$F000-$F7FF"` or `"60-199"`, both ends included; or one number.
impl Setting for RangeInclusive<u16> {
    fn from_value(value: &Value) -> Result<RangeInclusive<u16>, String> {
        let number = |text: &str| u16::try_from(parse_number(text)?).ok();
        String::from_value(value)
            .ok()
            .and_then(|text| {
                let (first, last) = text.split_once('-').unwrap_or((&text, &text));
                Some(number(first)?..=number(last)?)
            })
            .filter(|range| !range.is_empty())
            .ok_or_else(|| "a range from first to last, such as \"60-199\" or \"$F000-$F7FF\"".into())
    }
}

macro_rules! integer_settings {
    ($($type:ty)*) => {$(
        impl Setting for $type {
            fn from_value(value: &Value) -> Result<$type, String> {
                match value {
                    Value::Integer(number) => Some(*number),
                    Value::Text(text) => parse_number(text),
                    _ => None,
                }
                .and_then(|number| number.try_into().ok())
                .ok_or_else(|| format!("a number from {} to {}", <$type>::MIN, <$type>::MAX))
            }
        }
    )*};
}
integer_settings!(u8 u16 u32 u64 usize i16 i32 i64);
