//! `[tape]`'s settings, checked and with their files read.

use std::sync::Arc;

use tapesmith_machine::{Family, Target};
use tapesmith_source::{Errors, File, Files, Origin, Result, listed};

use crate::manifest::{TapeFormat, TapeSettings};

/// The lowest and the highest top of a stack.
const STACK_TOPS: std::ops::RangeInclusive<u32> = 0x4040..=0x10000;

/// How to make a tape of any program.
pub(crate) struct Recipe {
    pub origin: Origin,
    pub target: Target,
    pub name: String,
    pub formats: Vec<TapeFormat>,
    pub picture: Option<Vec<u8>>,
    pub compress: bool,
    /// The pulse of a 0 bit, on a turbo tape.
    pub turbo: Option<u16>,
    pub loader: Option<Arc<File>>,
    /// The address just above the stack.
    pub stack: Option<u32>,
}

impl Recipe {
    /// `name` is for a tape whose settings give it none.
    pub fn new(
        settings: &TapeSettings,
        name: &str,
        target: Target,
        files: &Files,
    ) -> Result<Recipe> {
        let origin = &settings.origin;
        let mut errors = Errors::default();
        if settings.baud.is_some() && !settings.turbo && !origin.has("turbo") {
            let error = origin.error(
                "baud",
                format!("`{}` is the speed of a turbo tape", origin.name("baud")),
            );
            errors.add(error.help(format!("add `{}`", origin.spell("turbo", "true"))));
        }
        if settings
            .stack
            .is_some_and(|stack| !STACK_TOPS.contains(&stack))
        {
            let (lowest, highest) = STACK_TOPS.into_inner();
            errors.add(origin.error(
                "stack",
                format!("the top of the stack must be from ${lowest:X} to ${highest:X}"),
            ));
        }
        let recipe = Recipe {
            origin: origin.clone(),
            target,
            name: settings.name.as_deref().unwrap_or(name).to_owned(),
            formats: errors.keep(formats(settings, target)).unwrap_or_default(),
            picture: settings
                .screen
                .as_ref()
                .and_then(|screen| errors.keep(screen.bytes(target, files))),
            compress: settings.compress,
            turbo: settings
                .turbo
                .then(|| settings.baud.unwrap_or_default().zero_pulse()),
            loader: settings
                .loader
                .as_ref()
                .and_then(|path| errors.keep(origin.read("loader", path, files))),
            stack: settings.stack,
        };
        errors.finish()?;
        Ok(recipe)
    }
}

fn formats(settings: &TapeSettings, target: Target) -> Result<Vec<TapeFormat>> {
    let origin = &settings.origin;
    if settings.formats.0.is_empty() {
        return Ok(if settings.turbo {
            vec![TapeFormat::Tap, TapeFormat::Tzx]
        } else {
            vec![TapeFormat::Tap]
        });
    }
    let known = match target.family() {
        Family::Spectrum => TapeFormat::ALL,
        Family::Oric => &[TapeFormat::Tap, TapeFormat::Wav],
    };
    let mut formats = Vec::new();
    for format in &settings.formats.0 {
        if !known.contains(format) {
            let choices = listed(known.iter().map(|format| format!(".{format}")));
            let message = format!("for {target} the format must be {choices}, not `.{format}`");
            return Err(origin.error("formats", message).into());
        }
        if !formats.contains(format) {
            formats.push(*format);
        }
    }
    if settings.turbo && formats == [TapeFormat::Tap] {
        let error = origin.error("turbo", "a .tap file cannot hold a turbo tape");
        return Err(error.help("write a .tzx or a .wav file").into());
    }
    Ok(formats)
}
