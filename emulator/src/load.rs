//! Switching a machine on, and loading tapes and snapshots.

use std::sync::{Arc, OnceLock};

use tapesmith_program::{Cpu, Program, Target};
use tapesmith_source::{Diagnostic, Result};
use tapesmith_tape::{Block, Kind, Snapshot, Tape};

use crate::board::Board;
use crate::checks::Checks;
use crate::deck::Deck;
use crate::memory::{BREAK, NO_CODE, PAGE};
use crate::names::Names;
use crate::oric::Oric;
use crate::run::Event;
use crate::spectrum::Spectrum;
use crate::{Machine, Register};

/// With the tape still for this many frames, loading is taken to be over.
const QUIET_FRAMES: u64 = 250;
/// How long a loader may leave the tape still while it unpacks, or waits, before it enters a known program.
const PATIENCE: u64 = 3000;

/// Which ROM a machine has.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Rom {
    /// Sinclair's on a Spectrum. On an Oric, a stand-in that programs take for ROM 1.1.
    #[default]
    BuiltIn,
    /// The same stand-in with the vectors of ROM 1.0. A Spectrum takes this as `BuiltIn`.
    Oric1StandIn,
    /// The user's own: 16 KB, or 32 KB for the 128K.
    Image(Vec<u8>),
}

impl Machine {
    /// A machine that has started up and waits for a key.
    pub fn new(target: Target) -> Machine {
        static BOOTED: [OnceLock<Machine>; 3] = [const { OnceLock::new() }; 3];
        let boot = || Machine::with_rom(target, &Rom::BuiltIn).expect("the built-in ROMs start");
        BOOTED[target as usize].get_or_init(boot).clone()
    }

    /// The same with a choice of ROM.
    pub fn with_rom(target: Target, rom: &Rom) -> Result<Machine> {
        let mut machine = Machine::power_on(target, rom, None)?;
        machine.run_frames(machine.board.boot_frames())?;
        let spared = machine.board.system_code();
        machine.board.parts_mut().memory.mark_ram(NO_CODE, &spared);
        machine.restart_frames();
        Ok(machine)
    }

    /// A Spectrum in the state of a snapshot. A 128K can take a 48K's.
    pub fn from_snapshot(target: Target, rom: &Rom, snapshot: &Snapshot) -> Result<Machine> {
        if target == Target::Oric || target == Target::Zx48 && snapshot.paging.is_some() {
            let model = if snapshot.paging.is_some() { Target::Zx128 } else { Target::Zx48 };
            return Err(Diagnostic::error(format!(
                "the snapshot is of a {model}, and cannot run on the {target}"
            ))
            .into());
        }
        Machine::power_on(target, rom, Some(snapshot))
    }

    /// The state of a Spectrum, as a snapshot. An Oric has none.
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.board.snapshot()
    }

    fn power_on(target: Target, rom: &Rom, snapshot: Option<&Snapshot>) -> Result<Machine> {
        let size = if target == Target::Zx128 { 2 * PAGE } else { PAGE };
        if let Rom::Image(image) = rom
            && image.len() != size
        {
            let message =
                format!("the ROM image has {} bytes, and the {target}'s must have {size}", image.len());
            return Err(Diagnostic::error(message).into());
        }
        let board: Box<dyn Board> = if target == Target::Oric {
            Box::new(Oric::new(rom))
        } else {
            let mut spectrum = Spectrum::new(target, rom);
            snapshot.inspect(|snapshot| spectrum.restore(snapshot));
            Box::new(spectrum)
        };
        let (names, checks) = (Names::new(target, None), Checks::default());
        Ok(Machine {
            board,
            names,
            checks,
            fast_load: true,
            timeout: Machine::TIMEOUT,
            stopped_at: None,
            frame_ended_at: None,
        })
    }

    /// Loads a tape as a user would, with `LOAD ""`, the 128K's menu or `CLOAD""`, and stops as its machine code is
    /// entered after the last block that it asks for. Blocks that it reads later are played then.
    pub fn load_tape(&mut self, tape: &Tape) -> Result<()> {
        self.insert(tape, false)?;
        while self.run_to_machine_code()? && self.board.parts().deck.is_unfinished() {
            // This is a loader if it goes on to read the tape, and otherwise the program.
            let entered = self.clone();
            if !self.run_to_block() {
                *self = entered;
                break;
            }
        }
        if let Some(entry) = tape.entry() {
            self.finish_unpacking(entry);
        }
        self.restart_frames();
        Ok(())
    }

    /// Loads a tape that holds `program`, and stops at its entry.
    pub(crate) fn load_program(&mut self, tape: &Tape, program: &Program) -> Result<()> {
        let Some(entry) = program.start() else { return self.load_tape(tape) };
        self.insert(tape, !self.fast_load)?;
        // A loader may run at the same address before the program is unpacked there.
        let holds_entry = |segment: &&tapesmith_program::Segment| segment.range().contains(&entry.into());
        let first_bytes: Vec<u8> = (program.segments.iter().find(holds_entry).into_iter())
            .flat_map(|segment| segment.bytes.iter().skip((entry - segment.address).into()).take(16).copied())
            .collect();
        self.with_breaks(&self.views(entry), |machine| {
            let mut quiet = 0;
            while quiet < PATIENCE {
                match machine.loading_event(&mut quiet)? {
                    Event::Break if machine.read(entry, first_bytes.len()) == first_bytes => return Ok(()),
                    // A user's own BASIC loader may show a picture until a key is pressed.
                    Event::Frame if quiet == QUIET_FRAMES => _ = machine.board.type_key(b' '),
                    _ => {}
                }
            }
            let error = Diagnostic::error(format!("the tape did not start the program at ${entry:04X}"));
            Result::<()>::Err(machine.report(error, machine.board.parts().at).into())
        })?;
        self.board.parts_mut().deck.continuous = false;
        self.restart_frames();
        Ok(())
    }

    /// Makes this the start of frame 0, so that a run does not depend on how long its tape took to load.
    pub(crate) fn restart_frames(&mut self) {
        self.board.restart_frame();
        self.board.set(Register::SP, self.get(Register::SP));
        let parts = self.board.parts_mut();
        (parts.frame, parts.beam, parts.calls, parts.pass_at) =
            (0, Default::default(), Default::default(), u64::MAX);
        self.stopped_at = None;
    }

    /// Types the command that loads, and puts the tape in.
    fn insert(&mut self, tape: &Tape, continuous: bool) -> Result<()> {
        check_tape(tape, self.target())?;
        let clock = self.clock().into();
        self.board.parts_mut().deck = Deck::new(Arc::new(tape.clone()), self.fast_load, clock);
        self.board.parts_mut().deck.continuous = continuous;
        for &key in self.board.load_command() {
            let end = self.frame() + QUIET_FRAMES;
            while !self.board.type_key(key) {
                if self.frame() >= end {
                    return Err(
                        Diagnostic::error("the ROM does not take the command that loads a tape").into()
                    );
                }
                self.run_frames(1)?;
            }
        }
        Ok(())
    }

    /// A program that keeps starting the same file is not loading once the longest tape could have played.
    fn tape_is_moving(&self) -> bool {
        self.board.parts().deck.playing && self.frame() < u64::from(tapesmith_tape::MAX_SECONDS) * 60
    }

    /// The next event, with loading's errors. `quiet` counts the frames since the tape last moved.
    fn loading_event(&mut self, quiet: &mut u64) -> Result<Event> {
        let event = self.next_event(u64::MAX)?;
        let in_rom = self.board.parts().memory.cell(self.pc()) & crate::memory::ROM != 0;
        match event {
            Event::TapeEnd => {
                return Err(
                    Diagnostic::error("the tape ends while its loader still waits for a block").into()
                );
            }
            Event::Block => *quiet = 0,
            Event::Frame if self.tape_is_moving() => *quiet = 0,
            Event::Frame => *quiet += 1,
            _ => {}
        }
        match self.board.basic_error() {
            // Only once all is quiet, since a loader of its own may have put anything in BASIC's variables.
            Some(report) if *quiet == QUIET_FRAMES - 1 && in_rom => {
                Err(Diagnostic::error(format!("the tape's BASIC loader stopped with the report: {report}"))
                    .into())
            }
            _ => Ok(event),
        }
    }

    /// Runs until an instruction in RAM is next. If none comes, goes back to the end of the last block: a program
    /// in BASIC starts there.
    fn run_to_machine_code(&mut self) -> Result<bool> {
        let spared = self.board.system_code();
        self.board.parts_mut().memory.mark_ram(BREAK, &spared);
        self.stopped_at = None;
        let (mut quiet, mut after_block) = (0, None);
        let entered = loop {
            match self.loading_event(&mut quiet) {
                Ok(Event::Break) => break Ok(true),
                Ok(Event::Block) => after_block = Some(self.clone()),
                Ok(_) if quiet < QUIET_FRAMES => {}
                Ok(_) => {
                    after_block.into_iter().for_each(|machine| *self = machine);
                    break Ok(false);
                }
                Err(error) => break Err(error),
            }
        };
        let memory = &mut self.board.parts_mut().memory;
        memory.unmark(memory.all(), BREAK);
        entered
    }

    /// Runs to the end of the next block. False if the tape stays still.
    fn run_to_block(&mut self) -> bool {
        let mut quiet = 0;
        while quiet < QUIET_FRAMES {
            match self.next_event(u64::MAX) {
                Ok(Event::Block) => return true,
                Ok(Event::Frame) if !self.tape_is_moving() => quiet += 1,
                Ok(_) => {}
                // A fault of the program's own will come again when it is run.
                Err(_) => break,
            }
        }
        false
    }

    /// Runs one of Tapesmith's own loaders to its end, unless it has given up on the tape.
    fn finish_unpacking(&mut self, entry: u16) {
        let (mut ahead, end) = (self.clone(), self.frame() + PATIENCE);
        ahead.stopped_at = None;
        while let Ok(true) = ahead.run_to(&self.views(entry), end.saturating_sub(ahead.frame())) {
            // A Spectrum loader may itself run at that address. It enters the program as USR does.
            if self.target().cpu() == Cpu::M6502 || ahead.get(Register::BC) == entry {
                *self = ahead;
                break;
            }
        }
    }
}

/// Refuses at once a tape that could never start.
fn check_tape(tape: &Tape, target: Target) -> Result<()> {
    let pack = |address: u16| {
        format!(
            "`tapesmith tape extract` takes the bytes off it, and `tapesmith tape pack FILE --target {target} --origin {address} -o OUT` makes a tape that starts"
        )
    };
    let error = match (tape, target.cpu()) {
        (Tape::Spectrum(_), Cpu::M6502) => {
            Diagnostic::error("this is a Spectrum tape, and cannot run on the oric")
        }
        (Tape::Oric(_), Cpu::Z80) => {
            Diagnostic::error(format!("this is an Oric tape, and cannot run on the {target}"))
        }
        (Tape::Oric(files), _) => match files.first() {
            Some(file) if file.autorun => return Ok(()),
            Some(file) => {
                Diagnostic::error("the tape's first file does not start itself, so nothing would run")
                    .help(pack(file.address))
            }
            None => Diagnostic::error("the tape is empty"),
        },
        (Tape::Spectrum(blocks), _) => {
            let headers: Vec<_> = blocks.iter().filter_map(|block| block.data()?.header()).collect();
            let has_pulses =
                blocks.iter().any(|block| matches!(block, Block::Pulses(_) | Block::Tone { .. }));
            let code = headers.iter().find(|header| header.kind == Kind::Code);
            match (headers.iter().find(|header| header.kind == Kind::Program), code) {
                (Some(program), _) if program.start < 0x8000 => return Ok(()),
                (Some(_), _) => {
                    Diagnostic::error("the tape's BASIC program does not start itself, so nothing would run")
                }
                _ if has_pulses => return Ok(()),
                (None, Some(code)) => {
                    let message = format!(
                        "the tape has CODE for address {} but no BASIC loader, so nothing would run",
                        code.start
                    );
                    Diagnostic::error(message).help(pack(code.start))
                }
                (None, None) => Diagnostic::error("the tape has no BASIC loader, so nothing would run"),
            }
        }
    };
    Err(error.into())
}
