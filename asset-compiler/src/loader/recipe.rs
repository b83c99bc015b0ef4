//! `[tape]`'s settings, checked and with their files read.

use std::sync::Arc;

use tapesmith_machine::{Family, Target};
use tapesmith_source::{Errors, File, Files, Origin, Result, listed};

use crate::manifest::{Baud, TapeFormat, TapeSettings};

/// The lowest and the highest top of a stack.
const STACK_TOPS: std::ops::RangeInclusive<u32> = 0x4040..=0x10000;

/// The speed of a turbo tape.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Turbo {
    /// One with a wide margin. The Spectrum has several, and this is the pulse of a 0 bit there.
    Pulse(u16),
    /// The machine's fastest.
    Fastest,
}

/// How to make a tape of any program.
pub(crate) struct Recipe {
    pub origin: Origin,
    pub target: Target,
    pub name: String,
    pub formats: Vec<TapeFormat>,
    pub picture: Option<Vec<u8>>,
    pub compress: bool,
    pub turbo: Option<Turbo>,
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
        if target.family() == Family::Oric && settings.baud.is_some_and(|baud| baud != Baud::Max) {
            let message = format!("on the Oric, `{}` can only be `max`", origin.name("baud"));
            errors.add(
                origin
                    .error("baud", message)
                    .help("leave it out for the speed with a wide margin"),
            );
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
            turbo: settings.turbo.then(|| {
                let pulse = settings.baud.unwrap_or_default().zero_pulse();
                pulse.map_or(Turbo::Fastest, Turbo::Pulse)
            }),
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
    if settings.is_disk() {
        return super::disk::formats(settings, target);
    }
    let origin = &settings.origin;
    let (known, fast, help) = match target.family() {
        Family::Spectrum => (
            TapeFormat::ALL,
            TapeFormat::Tzx,
            "write a .tzx or a .wav file",
        ),
        Family::Oric => (
            &[TapeFormat::Tap, TapeFormat::Wav][..],
            TapeFormat::Wav,
            "write a .wav file",
        ),
    };
    if settings.formats.0.is_empty() {
        return Ok(if settings.turbo {
            vec![TapeFormat::Tap, fast]
        } else {
            vec![TapeFormat::Tap]
        });
    }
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
        return Err(error.help(help).into());
    }
    Ok(formats)
}
