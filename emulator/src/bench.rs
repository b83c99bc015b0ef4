//! A machine that knows its program's symbols.

use std::ops::{Deref, DerefMut, Range};
use std::path::Path;

use tapesmith_program::{Program, Symbol, Target};
use tapesmith_source::{Diagnostic, Result, parse_number};
use tapesmith_tape::Tape;

use crate::memory::{Location, ROM, address_of};
use crate::names::Names;
use crate::{Machine, Register, Routine, Screen};

/// A [`Machine`] with a program loaded, its crash checks on, and its symbols at hand.
///
/// Where a method takes a `name`, it may be a symbol, a number, or a sum such as `"table+3"`. Every other method of
/// `Machine` is available too; [`Bench::machine`] reaches those that take an address in place of a name.
#[derive(Clone)]
pub struct Bench {
    /// The machine itself.
    pub machine: Machine,
}

impl Bench {
    /// Loads `tape`, which holds `program`, through the ROM, and stops at the program's entry.
    pub fn load(target: Target, tape: &Tape, program: &Program) -> Result<Bench> {
        Bench::load_on(Machine::new(target), tape, program)
    }

    /// The same on a machine of your own making, such as one with another ROM or with fast loading off.
    pub fn load_on(mut machine: Machine, tape: &Tape, program: &Program) -> Result<Bench> {
        machine.load_program(tape, program)?;
        Ok(Bench::start(machine, program))
    }

    /// Puts `program` straight into memory, with no tape, and stops at its entry. The stack is BASIC's, at the top
    /// of memory on a Spectrum.
    pub fn new(target: Target, program: &Program) -> Bench {
        let mut machine = Machine::new(target);
        let names = Names::new(target, Some(program.clone()));
        for (segment, span) in program.segments.iter().zip(names.segment_spans()) {
            let memory = &mut machine.board.parts_mut().memory;
            let in_rom = memory.cells[span.clone()].iter().take_while(|&&cell| cell & ROM != 0).count();
            memory.fill(span.start + in_rom, &segment.bytes[in_rom..]);
        }
        if target == Target::Zx128 {
            machine.board.set_paging(0x10);
            machine.set(Register::SP, 0xBFFE);
        }
        machine.set(Register::PC, program.start().unwrap_or(machine.pc()));
        machine.restart_frames();
        Bench::start(machine, program)
    }

    fn start(mut machine: Machine, program: &Program) -> Bench {
        machine.names = Names::new(machine.target(), Some(program.clone()));
        machine.mark_program();
        machine.set_checks(true);
        Bench { machine }
    }

    /// The program.
    pub fn program(&self) -> &Program {
        &self.names.program
    }

    fn find(&self, name: &str) -> Result<&Symbol> {
        let known = self.program().symbols.iter().map(|symbol| &symbol.name[..]);
        let unknown =
            || Diagnostic::error(format!("the program has no symbol `{name}`")).suggest(name, known).into();
        self.program().symbol(name).ok_or_else(unknown)
    }

    /// The value of `name`, and the bank of its first label.
    fn evaluate(&self, name: &str) -> Result<(i64, Option<u8>)> {
        let (mut sum, mut bank) = (0i64, None);
        for term in name
            .replace('-', "+-")
            .split('+')
            .map(str::trim)
            .enumerate()
            .filter(|term| *term != (0, "") || name.trim().is_empty())
        {
            let (sign, term) = term.1.strip_prefix('-').map_or((1, term.1), |rest| (-1, rest.trim()));
            let value = match parse_number(term) {
                Some(number) => number,
                None => {
                    let symbol = self.find(term)?;
                    bank = bank.or(symbol.bank);
                    symbol.value.into()
                }
            };
            sum = sum.saturating_add(value.saturating_mul(sign));
        }
        Ok((sum, bank))
    }

    /// The value of a constant, a label or a sum.
    pub fn value(&self, name: &str) -> Result<i64> {
        Ok(self.evaluate(name)?.0)
    }

    /// The address of `name`.
    pub fn address(&self, name: &str) -> Result<u16> {
        let value = self.value(name)?;
        u16::try_from(value)
            .map_err(|_| Diagnostic::error(format!("`{name}` is {value}, which is not an address")).into())
    }

    /// The location of `name`: in its own bank if it has one, and otherwise in what is paged in.
    fn locate(&self, name: &str) -> Result<Location> {
        let (address, bank) = (self.address(name)?, self.evaluate(name)?.1);
        Ok(if bank.is_some() { self.names.span(address, bank, 0).start } else { self.location(address) })
    }

    /// Does something with the bank of `name` paged in.
    fn paged<T>(&mut self, name: &str, action: impl FnOnce(&mut Machine, u16) -> T) -> Result<T> {
        let (address, paging) = (self.address(name)?, self.paging());
        let Some(bank) = self.evaluate(name)?.1.filter(|_| address >= 0xC000) else {
            return Ok(action(self, address));
        };
        self.page_in(bank);
        let result = action(self, address);
        self.board.set_paging(paging);
        Ok(result)
    }

    /// `length` bytes at `name`, whether or not its bank is paged in.
    pub fn bytes(&self, name: &str, length: usize) -> Result<Vec<u8>> {
        let (address, location) = (self.address(name)?, self.locate(name)?);
        if location == self.location(address) {
            return Ok(self.read(address, length));
        }
        Ok(self.board.parts().memory.bytes(location..location + length.min(0x10000 - usize::from(address))))
    }

    /// The byte at `name`.
    pub fn byte(&self, name: &str) -> Result<u8> {
        Ok(self.bytes(name, 1)?[0])
    }

    /// The little-endian word at `name`.
    pub fn word(&self, name: &str) -> Result<u16> {
        Ok(self.bytes(name, 2)?.iter().rev().fold(0, |word, &byte| word << 8 | u16::from(byte)))
    }

    /// Changes the bytes at `name`.
    pub fn set_bytes(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        self.paged(name, |machine, address| machine.write(address, bytes))
    }

    /// As [`Machine::call`], with the routine's bank paged in for the while.
    pub fn call(&mut self, name: &str, registers: &[(Register, u16)]) -> Result<u64> {
        self.paged(name, |machine, address| machine.call(address, registers))?
    }

    /// As [`Machine::run_until`].
    pub fn run_until(&mut self, name: &str) -> Result<()> {
        let locations = self.places(name)?;
        self.run_until_at(&locations)
    }

    /// Runs until the instruction at `name` is next, or the frame ends. True for the first.
    pub fn run_frame_until(&mut self, name: &str) -> Result<bool> {
        let locations = self.places(name)?;
        self.run_to(&locations, 1)
    }

    /// Where `name` may be run: in its own bank if it has one, and otherwise in any.
    fn places(&self, name: &str) -> Result<Vec<Location>> {
        Ok(if self.evaluate(name)?.1.is_some() {
            vec![self.locate(name)?]
        } else {
            self.views(self.address(name)?)
        })
    }

    /// Has the profile count jumps to the routine `name` as calls of it. Bundled routines need not ask.
    pub fn time_routine(&mut self, name: &str) -> Result<()> {
        let location = self.locate(name)?;
        self.watch(location);
        Ok(())
    }

    /// Names the routine that waits for the next frame, if it is not `frame_wait` or a HALT. Call this before
    /// [`Machine::start_profile`].
    pub fn set_wait_routine(&mut self, name: &str) -> Result<()> {
        self.names.wait = Some(self.locate(name)?);
        self.time_routine(name)
    }

    /// The figures of the routine `name` in `profile`, under whichever of its labels, if it was called.
    pub fn figures<'a>(&self, profile: &'a crate::Profile, name: &str) -> Result<Option<&'a Routine>> {
        let location = self.locate(name)?;
        Ok(profile.routines.iter().find(|routine| routine.location == location))
    }

    /// Lets the program run, write and push in memory that the crash checks guard: a range such as
    /// `"$C000-$C7FF"`, an entry of the manifest, or a label and what follows it up to the next.
    pub fn allow(&mut self, what: &str) -> Result<()> {
        let locations = self.extent(what)?;
        self.machine.allow(locations);
        Ok(())
    }

    fn extent(&self, what: &str) -> Result<Range<Location>> {
        if let Some((first, last)) = what.split_once('-') {
            let (start, length) =
                (self.locate(first)?, self.address(last)?.saturating_sub(self.address(first)?));
            return Ok(start..start + usize::from(length) + 1);
        }
        let start = self.locate(what)?;
        let whole = self.names.region(start).map(|region| self.names.region_span(region));
        let next_label = self
            .names
            .labels()
            .filter(|(at, label)| *at > start && !label.name.contains('.'))
            .map(|label| label.0);
        let end_of_memory = start + 0x10000 - usize::from(address_of(start).0);
        Ok(start..next_label.chain(whole.map(|span| span.end)).fold(end_of_memory, usize::min))
    }

    /// Checks the picture against the PNG file at `path`: the last frame as the beam drew it if a frame has just
    /// ended, and otherwise [what memory holds](Machine::screen_now).
    ///
    /// A missing file is written, and is an error until someone has looked at it. A wrong screen writes
    /// `NAME.difference.png` beside it. With the environment variable `TAPESMITH_UPDATE` set, either is accepted.
    pub fn expect_screen(&self, path: impl AsRef<Path>) -> Result<()> {
        let (path, update) = (path.as_ref(), std::env::var_os("TAPESMITH_UPDATE").is_some());
        self.picture().expect(path, &path.with_extension("difference.png"), update).map(|_| ())
    }

    /// The picture that [`Bench::expect_screen`] checks.
    pub fn picture(&self) -> Screen {
        if self.frame_ended_at == Some(self.cycles()) { self.screen() } else { self.screen_now() }
    }
}

impl Deref for Bench {
    type Target = Machine;

    fn deref(&self) -> &Machine {
        &self.machine
    }
}

impl DerefMut for Bench {
    fn deref_mut(&mut self) -> &mut Machine {
        &mut self.machine
    }
}

/// A bench with no symbols, for a machine that has loaded someone else's tape. Its crash checks stay as they are.
impl From<Machine> for Bench {
    fn from(machine: Machine) -> Bench {
        Bench { machine }
    }
}
