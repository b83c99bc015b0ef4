//! The kinds of value that a test's keys take. Symbols in them are looked up once the program is
//! built.

use std::ops::RangeInclusive;

use tapesmith_source::{Field, Form, Place, Result, Setting, Value, parse_range};

/// A table such as `{ lives = 3, x = ">= 100" }`.
#[derive(Clone, Debug, Default)]
pub struct Values(pub Vec<NamedValue>);

/// One key of such a table.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct NamedValue {
    /// A symbol, an address or a register.
    pub name: String,
    /// Its size in bytes, if it was written as `{ byte = ... }` or `{ word = ... }`.
    pub size: Option<u8>,
    /// Whether it was written as `{ signed = ... }`.
    pub is_signed: bool,
    /// What it is or must be.
    pub value: Given,
    /// Where it was written.
    pub place: Option<Place>,
}

/// A value as a test gives it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Given {
    /// A number.
    Number(i64),
    /// An expression, a comparison or a range.
    Text(String),
    /// Bytes.
    List(Vec<Given>),
}

impl Given {
    fn read(field: &Field) -> Result<Given> {
        match field.value {
            Value::List(_) => field
                .items()
                .iter()
                .map(Given::read_one)
                .collect::<Result<_>>()
                .map(Given::List),
            _ => Given::read_one(field),
        }
    }

    fn read_one(field: &Field) -> Result<Given> {
        match field.value {
            Value::Integer(number) => Ok(Given::Number(*number)),
            Value::Bool(truth) => Ok(Given::Number((*truth).into())),
            Value::Text(text) => Ok(Given::Text(text.clone())),
            _ => Err(field.error("this must be a number or a symbol").into()),
        }
    }
}

/// The keys of a table by their whole names, since TOML reads the symbol `hero.x` as a table in a
/// table. A table that `is_value` is not opened.
fn flattened<'a>(
    field: &Field<'a>,
    is_value: &dyn Fn(&Field) -> bool,
) -> Result<Vec<(String, Field<'a>)>> {
    let mut all = Vec::new();
    for inner in field.fields()? {
        if matches!(inner.value, Value::Table(_)) && !is_value(&inner) {
            let deeper = flattened(&inner, is_value)?;
            all.extend(
                deeper
                    .into_iter()
                    .map(|(name, field)| (format!("{}.{name}", inner.key), field)),
            );
        } else {
            all.push((inner.key.to_owned(), inner));
        }
    }
    Ok(all)
}

/// The key that says what kind of value a table holds, if it has one.
fn typed<'a>(field: &Field<'a>) -> Option<Field<'a>> {
    let mut fields = field.fields().ok()?.into_iter();
    fields.find(|inner| ["byte", "word", "signed", "text"].contains(&inner.key))
}

impl NamedValue {
    fn read(name: String, field: &Field) -> Result<NamedValue> {
        let plain = |value| NamedValue {
            name: name.clone(),
            size: None,
            is_signed: false,
            value,
            place: field.place(),
        };
        let Some(inner) = typed(field) else {
            return Given::read(field).map(plain);
        };
        if field.fields()?.len() > 1 {
            return Err(field.must_be("a table with one key: `byte`, `word`, `signed` or `text`"));
        }
        if inner.key == "text" {
            let text = String::from_field(&inner)?;
            let bytes = text.bytes().map(|byte| Given::Number(byte.into()));
            let mut named = plain(Given::List(bytes.collect()));
            named.size = Some(1);
            return Ok(named);
        }
        let mut named = NamedValue::read(name, &inner)?;
        named.place = field.place();
        match inner.key {
            "signed" => named.is_signed = true,
            _ if named.size.is_some() => return Err(field.must_be("of one size")),
            "byte" => named.size = Some(1),
            _ => named.size = Some(2),
        }
        Ok(named)
    }
}

impl Setting for Values {
    const FORM: Form = Form::Named(&Form::Any);
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<Values> {
        let fields = flattened(field, &|inner| typed(inner).is_some())?;
        let values = fields
            .into_iter()
            .map(|(name, inner)| NamedValue::read(name, &inner));
        Ok(Values(
            values.filter_map(|value| field.keep(value)).collect(),
        ))
    }
}

/// What must be heard: a table of voices and sound registers. `true` is `{ any = true }`.
#[derive(Clone, Debug, Default)]
pub struct Sounds(pub Values);

impl Setting for Sounds {
    const FORM: Form = Form::Either(&[Form::Truth, Values::FORM]);
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<Sounds> {
        Ok(Sounds(match field.value {
            Value::Bool(_) => Values(vec![NamedValue::read("any".into(), field)?]),
            Value::Table(_) => Values::from_field(field)?,
            _ => return Err(field.must_be("true, false or a table such as `{ a = true }`")),
        }))
    }
}

/// What ends a step's run early.
#[derive(Clone, Debug)]
pub enum Until {
    /// The instruction at this label is next.
    Label(String),
    /// Memory holds these values at the end of a frame.
    Memory(Values),
}

impl Setting for Until {
    const FORM: Form = Form::Either(&[Form::Text("LABEL"), Values::FORM]);

    fn from_field(field: &Field) -> Result<Until> {
        match field.value {
            Value::Table(_) => Values::from_field(field).map(Until::Memory),
            _ => String::from_field(field).map(Until::Label),
        }
    }
}

/// Limits on cycles.
#[derive(Clone, Debug, Default)]
pub struct Budgets(pub Vec<Budget>);

/// A limit on the cycles of a routine's longest call, or of a frame's work.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Budget {
    /// The routine, or `None` for the frame.
    pub routine: Option<String>,
    /// The limit.
    pub cycles: u64,
    /// Where it was written.
    pub place: Option<Place>,
}

impl Setting for Budgets {
    const FORM: Form = Form::Named(&Form::Either(&[u32::FORM, Form::Named(&Form::Any)]));
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<Budgets> {
        let read = |(name, inner): (String, Field)| {
            let cycles = field.keep(u32::from_field(&inner))?.into();
            Some(Budget {
                routine: Some(name).filter(|name| name != "frame"),
                cycles,
                place: inner.place(),
            })
        };
        Ok(Budgets(
            flattened(field, &|_| false)?
                .into_iter()
                .filter_map(read)
                .collect(),
        ))
    }
}

/// The keys that a step presses.
#[derive(Clone, Debug)]
pub enum KeyPresses {
    /// One after another, as `right 30, wait 10`.
    Sequence(String),
    /// Each in its own frames.
    ByFrame(Vec<Press>),
}

/// Some keys, and when they are down.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Press {
    /// Such as `right+space`.
    pub keys: String,
    /// Counted from the start of the step.
    pub frames: RangeInclusive<u16>,
    /// Whether one frame was given, and not a range.
    pub is_tap: bool,
    /// Where it was written.
    pub place: Option<Place>,
}

impl Default for KeyPresses {
    fn default() -> KeyPresses {
        KeyPresses::Sequence(String::new())
    }
}

impl Press {
    fn read(field: &Field) -> Result<Press> {
        let Some(frames) = parse_range(field.key) else {
            let message = format!(
                "`{}` must be a frame or a range of them, such as 20-80",
                field.key
            );
            return Err(field.error(message).into());
        };
        Ok(Press {
            keys: String::from_field(field)?,
            frames,
            is_tap: !field.key.contains('-'),
            place: field.place(),
        })
    }
}

impl Setting for KeyPresses {
    const FORM: Form = Form::Either(&[Vec::<String>::FORM, Form::Named(&String::FORM)]);
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<KeyPresses> {
        if !matches!(field.value, Value::Table(_)) {
            return Ok(KeyPresses::Sequence(
                Vec::<String>::from_field(field)?.join("\n"),
            ));
        }
        Ok(KeyPresses::ByFrame(
            field
                .fields()?
                .iter()
                .filter_map(|press| field.keep(Press::read(press)))
                .collect(),
        ))
    }
}
