//! Booting an Oric's disk.

use tapesmith_asset_compiler::loader::disk::handover_of;
use tapesmith_emulator_core::Interface;
use tapesmith_program::Program;
use tapesmith_source::{Diagnostic, Result};
use tapesmith_tape::OricDisk;

use crate::{Bench, Machine};

/// Loading and unpacking all of memory takes less than half as many frames.
const PATIENCE: u64 = 1500;

impl Machine {
    /// Boots a disk that Tapesmith made, and stops at its program's entry.
    pub fn boot_disk(&mut self, disk: &OricDisk, interface: Interface) -> Result<()> {
        self.insert_disk(disk, interface)?;
        let handover = handover_of(disk).ok_or_else(|| {
            let error = Diagnostic::error("this disk was not made by Tapesmith");
            error.help("run it in an emulator that has the drive's own ROM, such as Oricutron")
        })?;
        self.stopped_at = None;
        if !self.run_to(&[handover.into()], PATIENCE)? {
            let error = Diagnostic::error("the disk did not start its program");
            return Err(error.help("it is damaged, so build it again").into());
        }
        let entry = u16::from_le_bytes([1, 2].map(|offset| self.peek(handover + offset)));
        self.run_to(&[entry.into()], PATIENCE)?;
        self.restart_frames();
        Ok(())
    }
}

impl Bench {
    /// Boots `disk`, which holds `program`, and stops at the program's entry.
    pub fn boot(
        mut machine: Machine,
        disk: &OricDisk,
        interface: Interface,
        program: &Program,
    ) -> Result<Bench> {
        machine.boot_disk(disk, interface)?;
        Ok(Bench::start(machine, program))
    }
}
