//! The Rust types that one setting can be read as.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use tapesmith_machine::Target;

use crate::{Choice, Field, Form, Result, Table, Value, parse_number, parse_range};

/// The type of a key.
pub trait Setting: Sized {
    /// What its value looks like.
    const FORM: Form;
    /// Whether a key of this type may be left out though it has no default.
    const IS_OPTIONAL: bool = false;

    /// Reads one value.
    fn from_field(field: &Field) -> Result<Self>;

    /// The value of `key` if `table` lacks it.
    #[doc(hidden)]
    fn absent(_table: &Table, _key: &str) -> Self
    where
        Self: Default,
    {
        Self::default()
    }
}

impl<T: Setting> Setting for Option<T> {
    const FORM: Form = match T::FORM {
        Form::Switch => Form::Truth,
        form => form,
    };
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<Option<T>> {
        T::from_field(field).map(Some)
    }
}

/// A list, or one item alone.
impl<T: Setting> Setting for Vec<T> {
    const FORM: Form = Form::List(&T::FORM);
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<Vec<T>> {
        Ok(field
            .items()
            .iter()
            .filter_map(|item| field.keep(T::from_field(item)))
            .collect())
    }
}

impl Setting for String {
    const FORM: Form = Form::Text("TEXT");

    fn from_field(field: &Field) -> Result<String> {
        match field.value {
            Value::Text(text) => Ok(text.clone()),
            Value::Integer(number) => Ok(number.to_string()),
            _ => Err(field.must_be("text in quotes")),
        }
    }
}

impl Setting for bool {
    const FORM: Form = Form::Switch;
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<bool> {
        let truth = match field.value {
            Value::Bool(truth) => Some(*truth),
            Value::Text(text) => text.to_lowercase().parse().ok(),
            _ => None,
        };
        truth.ok_or_else(|| field.must_be("true or false"))
    }
}

/// A path from the manifest's folder. [`Files::find`](crate::Files::find) corrects its letter case.
impl Setting for PathBuf {
    const FORM: Form = Form::Path;

    fn from_field(field: &Field) -> Result<PathBuf> {
        let name = String::from_field(field)?;
        if name.contains(char::is_control) {
            let error = field.error("this path holds a control character");
            return Err(error
                .note("in quotes, `\\b` and `\\t` are escapes")
                .help("write paths with `/`")
                .into());
        }
        Ok(crate::path_under(field.origin().folder(), &name))
    }
}

/// `"$F000-$F7FF"` or `"60-199"`, both ends included; or one number.
impl Setting for RangeInclusive<u16> {
    const FORM: Form = Form::Text("FIRST-LAST");

    fn from_field(field: &Field) -> Result<RangeInclusive<u16>> {
        let range = String::from_field(field)
            .ok()
            .and_then(|text| parse_range(&text));
        range.ok_or_else(|| {
            field.must_be("a range from first to last, such as \"60-199\" or \"$F000-$F7FF\"")
        })
    }
}

impl Setting for Target {
    const FORM: Form = Form::Choice(|| {
        Target::ALL
            .iter()
            .map(|target| Choice {
                name: target.model().name,
                help: target.about(),
            })
            .collect()
    });

    fn from_field(field: &Field) -> Result<Target> {
        field.choice(Target::ALL, |target| target.model().name)
    }
}

macro_rules! integer_settings {
    ($($type:ty)*) => {$(
        impl Setting for $type {
            const FORM: Form = Form::Number { least: <$type>::MIN as i64, most: <$type>::MAX as i64 };

            fn from_field(field: &Field) -> Result<$type> {
                let number = match field.value {
                    Value::Integer(number) => Some(*number),
                    Value::Text(text) => parse_number(text),
                    _ => None,
                };
                let number = number.and_then(|number| number.try_into().ok());
                number.ok_or_else(|| field.must_be(format!("a number from {} to {}", <$type>::MIN, <$type>::MAX)))
            }
        }
    )*};
}
integer_settings!(u8 u16 u32);

/// The items of a list, or of some text with commas. There is at least one, unless the key was left
/// out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Words(pub Vec<String>);

impl Setting for Words {
    const FORM: Form = Form::Words("LIST");
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<Words> {
        let mut words = Vec::new();
        for item in field.items() {
            let text = String::from_field(&item)?;
            words.extend(
                text.split(',')
                    .map(str::trim)
                    .filter(|word| !word.is_empty())
                    .map(String::from),
            );
        }
        if words.is_empty() {
            return Err(field.error(format!("`{}` is empty", field.name())).into());
        }
        Ok(Words(words))
    }
}

/// A table whose keys are the user's own names, such as each `[sprites.NAME]`, in the order
/// written.
#[derive(Clone, Debug)]
pub struct Named<T>(pub Vec<(String, T)>);

impl<T> Default for Named<T> {
    fn default() -> Named<T> {
        Named(Vec::new())
    }
}

impl<T: Setting> Setting for Named<T> {
    const FORM: Form = Form::Named(&T::FORM);
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<Named<T>> {
        let read = |inner: &Field| {
            if matches!(T::FORM, Form::Table(_)) && !matches!(inner.value, Value::Table(_)) {
                let error = inner.error(format!("`{}` belongs in a table with a name", inner.key));
                return Err(error
                    .help(format!(
                        "start each entry with a heading such as [{}.NAME]",
                        field.key
                    ))
                    .into());
            }
            Ok((inner.key.to_owned(), T::from_field(inner)?))
        };
        Ok(Named(
            field
                .fields()?
                .iter()
                .filter_map(|inner| field.keep(read(inner)))
                .collect(),
        ))
    }
}
