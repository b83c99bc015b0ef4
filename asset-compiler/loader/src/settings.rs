//! The keys of `[tape]`, which are also the flags of `tape pack`.

use std::sync::Arc;
use tapesmith_program::Target;
use tapesmith_source::{File, Files, Result, Table, Value, listed};

const FORMATS: [&str; 5] = ["tap", "tzx", "wav", "sna", "z80"];
/// Each turbo speed, and the pulse of a 0 bit: a whole number of samples at 44,100 Hz.
const BAUDS: [(&str, u16); 4] = [("2450", 476), ("2940", 397), ("3675", 317), ("4900", 238)];

pub(crate) struct Settings<'a> {
    pub table: &'a Table,
    pub name: String,
    pub formats: Vec<&'static str>,
    pub picture: Option<Vec<u8>>,
    pub compress: bool,
    /// The pulse of a 0 bit, on a turbo tape.
    pub turbo: Option<u16>,
    pub loader: Option<Arc<File>>,
    /// The address just above the stack.
    pub stack: Option<u32>,
}

impl<'a> Settings<'a> {
    pub fn read(table: &'a Table, name: &str, target: Target, files: &Files) -> Result<Settings<'a>> {
        let spectrum_only = ["turbo", "baud", "loader", "stack"];
        let is_on = |key: &&str| table.has(key) && !matches!(table.get::<bool>(key), Ok(Some(false)));
        if let Some(key) = spectrum_only.into_iter().find(is_on).filter(|_| target == Target::Oric) {
            return Err(table.error(key, format!("`{}` is for Spectrum tapes only", table.name(key))).into());
        }
        let turbo = match (table.get("turbo")?, table.choice("baud", &BAUDS)?) {
            (Some(true), pulse) => Some(pulse.unwrap_or(BAUDS[3].1)),
            (None, Some(_)) => {
                let error =
                    table.error("baud", format!("`{}` is the speed of a turbo tape", table.name("baud")));
                return Err(error.help(format!("add `{}`", table.spell("turbo", "true"))).into());
            }
            _ => None,
        };
        let stack = table.get::<u32>("stack")?;
        if stack.is_some_and(|stack| !(0x4040..=0x10000).contains(&stack)) {
            return Err(table.error("stack", "the top of the stack must be from $4040 to $10000").into());
        }
        let picture = |_| tapesmith_screen::loading_screen(table, "screen", target, files);
        Ok(Settings {
            table,
            name: table.get("name")?.unwrap_or_else(|| name.to_owned()),
            formats: formats(table, target, turbo.is_some())?,
            picture: table.get::<Value>("screen")?.map(picture).transpose()?,
            compress: table.get("compress")?.unwrap_or(false),
            turbo,
            loader: table.path("loader")?.map(|_| table.file("loader", files)).transpose()?,
            stack,
        })
    }
}

fn formats(table: &Table, target: Target, is_turbo: bool) -> Result<Vec<&'static str>> {
    let Some(given) = table.get::<Vec<String>>("formats")?.filter(|given| !given.is_empty()) else {
        return Ok(FORMATS[..1 + usize::from(is_turbo)].to_vec());
    };
    let known: &[&str] = if target == Target::Oric { &["tap", "wav"] } else { &FORMATS };
    let mut formats = Vec::new();
    for name in &given {
        let name = name.trim().trim_start_matches('.');
        let Some(format) = known.iter().find(|format| format.eq_ignore_ascii_case(name)) else {
            let choices = listed(known.iter().map(|format| format!(".{format}")));
            return Err(table
                .error("formats", format!("for {target} the format must be {choices}, not `.{name}`"))
                .into());
        };
        if !formats.contains(format) {
            formats.push(*format);
        }
    }
    if is_turbo && formats == ["tap"] {
        let error = table.error("turbo", "a .tap file cannot hold a turbo tape");
        return Err(error.help("write a .tzx or a .wav file").into());
    }
    Ok(formats)
}
