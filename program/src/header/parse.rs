//! Reading the headers of a file of the runtime.

use tapesmith_machine::{Cpu, Register};
use tapesmith_source::{listed, parse_number};

use super::*;

const HEADING: &str = ";;; ";
const FIELD: &str = ";   ";

/// The one of an enum's choices that a word names.
macro_rules! named {
    ($choices:ident, $word:expr) => {
        $choices::ALL
            .iter()
            .copied()
            .find(|choice| choice.name() == $word)
            .ok_or_else(|| format!("`{}` is not {}", $word, listed($choices::ALL)))
    };
}

/// Every header in some source, in order. The error starts with the number of a line.
pub fn parse_headers(cpu: Cpu, source: &'static str) -> Result<Vec<Header>, String> {
    let mut headers: Vec<Header> = Vec::new();
    let mut start = 0;
    for (index, whole) in source.split_inclusive('\n').enumerate() {
        let end = start + whole.len();
        let line = whole.trim_end();
        let located = |why: String| format!("{}: {why}", index + 1);
        // A header goes on for as long as comments follow each other.
        let open = headers
            .last_mut()
            .filter(|header| header.range.end == start && line.starts_with(';'));
        if let Some(heading) = line.strip_prefix(HEADING) {
            headers.push(Header {
                range: start..end,
                ..read_heading(heading).map_err(located)?
            });
        } else if let Some(header) = open {
            header.range.end = end;
            match line.strip_prefix(FIELD) {
                Some(field) => read_field(cpu, header, field).map_err(located)?,
                None => header.about.push(line[1..].trim()),
            }
        }
        start = end;
    }
    for header in &mut headers {
        header.text = &source[header.range.clone()];
    }
    Ok(headers)
}

fn read_heading(heading: &'static str) -> Result<Header, String> {
    let private = heading.strip_prefix("private ");
    let (kind, name) = first_word(private.unwrap_or(heading));
    Ok(Header {
        kind: named!(HeaderKind, kind)?,
        name,
        is_public: private.is_none(),
        ..Header::default()
    })
}

fn read_field(cpu: Cpu, header: &mut Header, field: &'static str) -> Result<(), String> {
    let (key, text) = first_word(field);
    let words = text.split_whitespace();
    let places = text.split(',').map(str::trim);
    match key {
        "in" => header.inputs.push(read_parameter(cpu, text)?),
        "out" => header.outputs.push(read_parameter(cpu, text)?),
        "changes" => {
            header.changes = words
                .map(|name| register(cpu, name))
                .collect::<Result<_, _>>()?
        }
        "reads" => header.reads.extend(places),
        "writes" => header.writes.extend(places),
        "destroys" => header.destroys.extend(places),
        "needs" => header.needs.extend(places),
        "fails" => header.fails.push(text),
        "interrupts" => header.interrupts = named!(Interrupts, text)?,
        "paging" => header.paging = named!(PagingUse, text)?,
        "waits" => header.waits = Some(named!(Wait, text)?),
        "sprite" => header.sprite = Some(named!(Action, text)?),
        "cycles" => header.cycles.push(read_duration(text)),
        "holds" => header.holds = Some(read_holding(text)?),
        "value" => header.value = Some(number(text)?),
        "bytes" => header.bytes = Some(number(text)?),
        "space" => header.space = Some(text),
        "flags" => {
            header.flags = words
                .map(|word| named!(Flag, word))
                .collect::<Result<_, _>>()?
        }
        _ => return Err(format!("a header has no field `{key}`")),
    }
    Ok(())
}

/// `byte x = E, the left edge`, or words alone.
fn read_parameter(cpu: Cpu, text: &'static str) -> Result<Parameter, String> {
    let (declaration, about) = text.split_once(", ").unwrap_or((text, ""));
    let [of, name, "=", holder] = declaration.split(' ').collect::<Vec<_>>()[..] else {
        return Ok(Parameter {
            passing: None,
            about: text,
        });
    };
    // Registers are in capitals, and variables are not.
    let holder = match holder {
        "none" => Holder::None,
        "AX" => Holder::AX,
        name if name.contains(|c: char| c.is_ascii_lowercase()) => Holder::Variable(name),
        name => Holder::Register(register(cpu, name)?),
    };
    Ok(Parameter {
        passing: Some(Passing {
            of: named!(Type, of)?,
            name,
            holder,
        }),
        about,
    })
}

fn read_duration(text: &'static str) -> Duration {
    let (first, rest) = first_word(text);
    match first.parse() {
        Ok(count) => Duration {
            count: Some(count),
            condition: rest,
        },
        Err(_) => Duration {
            count: None,
            condition: text,
        },
    }
}

/// `byte`, `byte[8]` or `slot[]`.
fn read_holding(text: &'static str) -> Result<Holding, String> {
    let array = text.strip_suffix(']').and_then(|text| text.split_once('['));
    let of = array.map_or(text, |(of, _)| of);
    Ok(Holding {
        of: named!(Type, of)?,
        length: array.map(|(_, length)| length),
    })
}

fn first_word(text: &str) -> (&str, &str) {
    let (first, rest) = text.split_once(' ').unwrap_or((text, ""));
    (first, rest.trim_start())
}

fn register(cpu: Cpu, name: &str) -> Result<Register, String> {
    Register::named(cpu, name).ok_or_else(|| format!("the {cpu} has no register {name}"))
}

fn number<T: TryFrom<i64>>(text: &str) -> Result<T, String> {
    let number = parse_number(text).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| format!("`{text}` is not a number"))
}
