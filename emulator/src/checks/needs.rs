//! What the bundled routines and the ROM's interrupt handler take for granted.

use tapesmith_asset_compiler::runtime::Runtime;
use tapesmith_emulator_core::Guards;
use tapesmith_program::header::{Interrupts, Need};
use tapesmith_source::{Diagnostic, Result};

use crate::{Check, Location, Machine};

impl Machine {
    /// Checks that the routine at PC does not read a buffer that nothing has written.
    pub(super) fn check_needs(&mut self) -> Result<()> {
        // A test that calls routines itself may well skip the program's start.
        let is_moot = self.checks.are_needs_met || self.checks.called_directly_at.is_some();
        if is_moot || !self.checking(Check::Needs) {
            return Ok(());
        }
        let here = self.location(self.pc());
        let program = self.names.program.clone();
        let unmet: Vec<_> = program
            .needs
            .iter()
            .filter(|need| !self.is_met(need))
            .collect();
        self.checks.are_needs_met = unmet.is_empty();
        let Some(need) = unmet.iter().find(|need| self.names.locate(need.at) == here) else {
            return Ok(());
        };
        let Need {
            routine,
            buffer,
            filler,
            ..
        } = need;
        let message = format!("`{routine}` reads `{buffer}`, which nothing has filled yet");
        let problem = Diagnostic::error(message).help(format!("call `{filler}` first"));
        Err(self.crash(Check::Needs, problem).into())
    }

    /// A buffer keeps the guard `NO_CODE` on each byte until that is written.
    fn is_met(&self, need: &Need) -> bool {
        let names = &self.names;
        let mut declared = names.program.declared.iter();
        let buffer = declared.find(|declared| declared.name == need.buffer);
        let region = buffer.and_then(|buffer| names.region(names.locate(buffer.at)));
        region.is_none_or(|region| {
            let mut bytes = names.region_span(region);
            bytes.any(|byte| !self.is_guarded(byte, Guards::NO_CODE))
        })
    }

    pub(super) fn is_rom_handler(&self) -> bool {
        let entries = self.target().platform().rom_handler.entries;
        entries.contains(&self.pc()) && self.is_rom(self.location(self.pc()))
    }

    /// Checks that the ROM's handler, which starts at PC, will write to nothing of the program's.
    pub(super) fn check_rom_handler(&self) -> Result<()> {
        let is_interrupt = self.calls().stack.iter().any(|call| call.interrupt);
        if !is_interrupt || !self.checking(Check::Interrupt) {
            return Ok(());
        }
        let handler = &self.target().platform().rom_handler;
        let replace = self.ways_round_the_handler();
        if let Some((register, wanted)) = handler.base
            && self.get(register) != wanted
        {
            let value = self.get(register);
            let message = format!(
                "the ROM's interrupt handler ran with {register} = ${value:04X}, and writes through it"
            );
            let help =
                format!("keep {register} at ${wanted:04X} while interrupts are on, or {replace}");
            let problem = Diagnostic::error(message).help(help);
            return Err(self.crash(Check::Interrupt, problem).into());
        }
        // The guard `NO_PUSH` is on all that the program loads or sets aside.
        let written = handler.writes.iter().cloned().flatten();
        let mut written = written.map(|address| address as Location);
        let Some(location) = written.find(|&byte| self.is_guarded(byte, Guards::NO_PUSH)) else {
            return Ok(());
        };
        let message = format!(
            "the ROM's interrupt handler ran, and its variables lie over the program at {}",
            self.names.quoted(location)
        );
        let problem = Diagnostic::error(message)
            .also(self.source_line(location), "it writes here")
            .help(format!("move the program off them, or {replace}"));
        Err(self.crash_at(Check::Interrupt, location, problem).into())
    }

    /// Names the bundled routine that takes the interrupt from the ROM.
    fn ways_round_the_handler(&self) -> String {
        let mut headers = Runtime::of(self.target().family()).headers();
        match headers.find(|it| it.is_public && it.interrupts == Interrupts::Replaces) {
            Some(routine) => format!("call `{}` first", routine.name),
            None => "put a handler of your own in its place".into(),
        }
    }
}
