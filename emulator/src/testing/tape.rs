//! Loading a tape on the machine that it needs.

use tapesmith_asset_compiler::loader::entry_of;
use tapesmith_machine::{PAGE_SIZE, Target};
use tapesmith_source::{Files, Result};
use tapesmith_tape::Tape;

use super::Setup;
use crate::{Machine, Rom};

/// How long a program that has started is watched for paging.
const TRIAL_FRAMES: u64 = 10;

impl Setup {
    /// Loads a tape, and stops as its machine code is entered. If neither `target` nor the size of
    /// `rom` names a machine, it is the smallest that has the paging which the tape uses.
    pub fn load_tape(&self, tape: &Tape, files: &Files) -> Result<Machine> {
        let target = self.first_choice(tape, files)?;
        if self.target.is_none() && self.rom.is_none() {
            return self.load_from(target, tape, files);
        }
        let mut machine = self.machine(target, files)?;
        start(&mut machine, tape)?;
        Ok(machine)
    }

    /// Loads on `target`, or on a larger machine if that is too small.
    fn load_from(&self, target: Target, tape: &Tape, files: &Files) -> Result<Machine> {
        let mut machine = self.machine(target, files)?;
        let started = start(&mut machine, tape);
        if let Some(larger) = wanted(&mut machine, tape, started.is_ok()) {
            return self.load_from(larger, tape, files);
        }
        match started {
            Ok(()) => Ok(machine),
            // A loader may tell that there are no banks without paging, and give up.
            Err(error) => match Target::smallest(target.cpu(), true) {
                banked if target.can_run(banked) => Err(error),
                banked => self.load_from(banked, tape, files).or(Err(error)),
            },
        }
    }

    /// The smallest machine of the tape's family that takes the ROM image, if there is one.
    fn first_choice(&self, tape: &Tape, files: &Files) -> Result<Target> {
        let smallest = Target::smallest(tape.family().platform().cpu, false);
        let Rom::Image(image) = self.read_rom(files)? else {
            return Ok(smallest);
        };
        let takes_it = |target: &Target| {
            target.can_run(smallest) && (target.model().roms * PAGE_SIZE) as usize == image.len()
        };
        let found = Target::ALL.iter().copied().find(takes_it);
        Ok(found.unwrap_or(smallest))
    }
}

fn start(machine: &mut Machine, tape: &Tape) -> Result<()> {
    machine.load_tape(tape)?;
    machine.check_started(tape)
}

/// The machine whose paging the tape's loader, or the start of its program, tries to use.
fn wanted(machine: &mut Machine, tape: &Tape, has_started: bool) -> Option<Target> {
    let by_loader = machine.take_wanted_machine();
    if !has_started {
        return by_loader;
    }
    // Our own loaders only look for banks. They start no program that needs what they do not find.
    let by_loader = by_loader.filter(|_| entry_of(tape).is_none());
    by_loader.or_else(|| {
        let mut ahead = machine.clone();
        // A fault of the program's own will come again when it is run.
        _ = ahead.run_frames(TRIAL_FRAMES);
        ahead.take_wanted_machine()
    })
}
