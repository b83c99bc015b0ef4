//! Routines that read what another must have written, as their headers' `needs` say.

use tapesmith_program::header::{Header, Need};
use tapesmith_program::{Line, Program};
use tapesmith_source::{Diagnostic, Result};

use super::Pipeline;
use super::choose::Chosen;
use crate::manifest::Check;

impl Pipeline<'_> {
    /// The needs of the routines that were linked.
    fn needs(&self, chosen: &Chosen) -> Vec<Need> {
        let mut needs = Vec::new();
        for name in self.names.all() {
            let (Some(header), Some(&at)) = (name.header, chosen.layout.labels.get(&name.name))
            else {
                continue;
            };
            for (filler, buffer) in self.filled_for(header) {
                // Settings such as `save_under` make routines that do without the buffer.
                let reached = chosen.objects.reach([name.name.as_str()]);
                if reached.is_ok_and(|reached| reached.defines(buffer)) {
                    needs.push(Need {
                        routine: name.name.clone(),
                        at,
                        buffer,
                        filler,
                    });
                }
            }
        }
        needs
    }

    /// Each routine that `header` needs, with a variable that the one writes and the other reads.
    fn filled_for(&self, header: &Header) -> impl Iterator<Item = (&'static str, &'static str)> {
        let fillers = header.needs.iter();
        fillers.filter_map(|&filler| {
            let mut written = self.runtime.header(filler)?.writes.iter();
            let buffer = written.find(|buffer| header.reads.contains(buffer))?;
            Some((filler, *buffer))
        })
    }

    /// The needs for buffers that start with no value, which the emulator then watches.
    pub(super) fn unloaded_needs(&self, chosen: &Chosen) -> Vec<Need> {
        let mut needs = self.needs(chosen);
        needs.retain(|need| {
            let buffer = self.runtime.header(need.buffer);
            buffer.is_some_and(|buffer| buffer.space.is_some())
        });
        needs
    }

    /// Refuses a call of a routine whose buffer nothing in the program could fill.
    pub(super) fn check_needs(&self, program: &Program, chosen: &Chosen) -> Result<()> {
        if self
            .project
            .manifest
            .emulator
            .ignore
            .contains(&Check::Needs)
        {
            return Ok(());
        }
        for need in self.needs(chosen) {
            let Need {
                routine,
                buffer,
                filler,
                ..
            } = &need;
            // A sprite's routine writes no more than its own box.
            let fills = |header: &Header| header.writes.contains(buffer) && header.sprite.is_none();
            let used = chosen.used.iter().filter_map(|name| self.names.get(name));
            let mut headers = used.filter_map(|name| name.header);
            let is_called = chosen.used.contains(routine);
            if !is_called || chosen.used.contains(*buffer) || headers.any(fills) {
                continue;
            }
            // A routine that is only named, for a test to call, is left to the crash check.
            let names_it = |line: &&Line| {
                let operand = need.at.cpu.to_le_bytes();
                line.is_code && program.bytes_of(line).get(1..) == Some(&operand)
            };
            if let Some(call) = program.lines.iter().find(names_it) {
                let message = format!("`{routine}` reads `{buffer}`, which nothing fills");
                return Err(Diagnostic::error(message)
                    .at(call.place.clone())
                    .help(format!("call `{filler}` first"))
                    .note("to allow it, put `ignore = [\"needs\"]` under [emulator]")
                    .into());
            }
        }
        Ok(())
    }
}
