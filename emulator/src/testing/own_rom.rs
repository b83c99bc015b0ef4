//! The ROM that a user names once, for all projects.

use std::env;

use tapesmith_emulator_core::{Computer, Rom};
use tapesmith_machine::Target;
use tapesmith_source::{Files, Result};

/// The image that `TAPESMITH_ROM_<TARGET>` names, or the built-in ROM if that is unset or empty.
pub fn read(target: Target, files: &Files) -> Result<Rom> {
    let variable = format!("TAPESMITH_ROM_{target}").to_uppercase();
    let Some(path) = env::var_os(&variable).filter(|path| !path.is_empty()) else {
        return Ok(Rom::BuiltIn);
    };
    let checked = files.read(&path).and_then(|file| {
        let rom = Rom::Image(file.bytes().to_vec());
        Computer::power_on(target, &rom).map(|_| rom)
    });
    // The user may have set it long ago, so say where the name came from.
    checked.map_err(|mut error| {
        let note = format!("the environment variable {variable} names {path:?}");
        let noted = error.diagnostics.drain(..).map(|each| each.note(&note));
        error.diagnostics = noted.collect();
        error
    })
}
