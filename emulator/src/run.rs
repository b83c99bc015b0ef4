//! Running a machine: for a time, to an address, or through one routine.

use std::ops::Range;

use tapesmith_source::{Diagnostic, Result};

use crate::board::Exit;
use crate::memory::{BREAK, Location, NO_CODE, PAGE, PAGE_OF_BANK, TRAP, WATCH};
use crate::profiler::Profiler;
use crate::{Machine, Profile, Register};

/// What a run can be waiting for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Event {
    Time,
    Frame,
    Break,
    Block,
    TapeEnd,
}

impl Machine {
    /// Runs to the next event, dealing with traps and checks on the way.
    pub(crate) fn next_event(&mut self, until: u64) -> Result<Event> {
        loop {
            match self.board.run(until) {
                Exit::Time => return Ok(Event::Time),
                Exit::Frame => {
                    self.frame_ended_at = Some(self.cycles());
                    return Ok(Event::Frame);
                }
                Exit::Block => return Ok(Event::Block),
                Exit::TapeEnd => return Ok(Event::TapeEnd),
                Exit::Stuck => self.check_stuck()?,
                Exit::Write { location, push } => self.check_write(location, push)?,
                Exit::Mark => {
                    let (pc, now) = (self.pc(), self.cycles());
                    let marks = self.board.parts().memory.cell(pc);
                    if marks & BREAK != 0 && self.stopped_at.replace(now) != Some(now) {
                        return Ok(Event::Break);
                    }
                    if marks & NO_CODE != 0 {
                        self.check_code()?;
                    }
                    if marks & WATCH != 0 {
                        self.enter_watched()?;
                    }
                    if marks & TRAP != 0 {
                        self.board
                            .trap()
                            .map_err(|mut error| self.report_call(error.diagnostics.remove(0)))?;
                    }
                    if self.pc() == pc {
                        self.board.parts_mut().pass_at = now;
                    }
                }
            }
        }
    }

    /// Runs until `count` more frames have ended.
    pub fn run_frames(&mut self, count: u64) -> Result<()> {
        let end = self.frame().saturating_add(count);
        while self.frame() < end {
            self.next_event(u64::MAX)?;
        }
        Ok(())
    }

    /// Runs whole instructions until at least `count` cycles have passed.
    pub fn run_cycles(&mut self, count: u64) -> Result<()> {
        let until = self.cycles().saturating_add(count);
        while self.next_event(until)? != Event::Time {}
        Ok(())
    }

    /// Runs one instruction, or takes one interrupt, and gives its cycles.
    pub fn step(&mut self) -> Result<u64> {
        let start = self.cycles();
        self.run_cycles(1)?;
        Ok(self.cycles() - start)
    }

    /// Takes an interrupt now, before the next instruction. False if the CPU would not accept one.
    pub fn interrupt(&mut self) -> bool {
        self.board.interrupt()
    }

    /// Runs until the instruction at `address` is next, in whatever bank. If the last run stopped there, this one
    /// goes on to its next visit.
    pub fn run_until(&mut self, address: u16) -> Result<()> {
        let locations = self.views(address);
        self.run_until_at(&locations)
    }

    /// Every location that can appear at `address`.
    pub(crate) fn views(&self, address: u16) -> Vec<Location> {
        let pages = match (self.board.parts().memory.all().len() / PAGE, address >> 14) {
            (pages @ 5.., 0) => vec![0, pages - 1],
            (5.., 3) => PAGE_OF_BANK.to_vec(),
            (_, quarter) => vec![quarter.into()],
        };
        pages.into_iter().map(|page| page * PAGE + usize::from(address) % PAGE).collect()
    }

    pub(crate) fn run_until_at(&mut self, locations: &[Location]) -> Result<()> {
        if self.run_to(locations, self.timeout)? {
            return Ok(());
        }
        Err(self
            .timed_out(&format!("{} was not reached", self.names.quoted(locations[0])), self.timeout)
            .into())
    }

    /// Runs until one of `locations` is next, for at most `frames`. False if they pass.
    pub(crate) fn run_to(&mut self, locations: &[Location], frames: u64) -> Result<bool> {
        let end = self.frame().saturating_add(frames);
        self.with_breaks(locations, |machine| {
            while machine.frame() < end {
                if machine.next_event(u64::MAX)? == Event::Break {
                    return Ok(true);
                }
            }
            Ok(false)
        })
    }

    pub(crate) fn with_breaks<T>(
        &mut self,
        locations: &[Location],
        run: impl FnOnce(&mut Machine) -> T,
    ) -> T {
        let one = |&location: &Location| -> Range<Location> { location..location + 1 };
        locations.iter().for_each(|location| self.board.parts_mut().memory.mark(one(location), BREAK));
        let result = run(self);
        locations.iter().for_each(|location| self.board.parts_mut().memory.unmark(one(location), BREAK));
        result
    }

    /// The error for a wait that has used up its frames: `what` did not happen, and where the program is.
    pub fn timed_out(&self, what: &str, frames: u64) -> Diagnostic {
        let frames = if frames == 1 { "1 frame".into() } else { format!("{frames} frames") };
        self.report(Diagnostic::error(format!("timed out: {what} in {frames}")), self.board.parts().at)
    }

    /// Calls the routine at `address` with these registers, on the program's own stack, and gives its cycles from
    /// its first instruction through its return. Interrupts go on, but their handlers' cycles are not counted.
    ///
    /// Afterwards PC and SP are as they were, and the other registers as the routine left them.
    pub fn call(&mut self, address: u16, registers: &[(Register, u16)]) -> Result<u64> {
        self.run_call(address, registers, None)
    }

    /// As [`Machine::call`], showing the machine to `before_each` before every instruction, those of interrupt
    /// handlers too. It may raise an [interrupt](Machine::interrupt).
    pub fn call_stepping(
        &mut self,
        address: u16,
        registers: &[(Register, u16)],
        mut before_each: impl FnMut(&mut Machine),
    ) -> Result<u64> {
        self.run_call(address, registers, Some(&mut before_each))
    }

    /// Puts every register back as it was before the last call, so that the program can run on.
    pub fn restore_registers(&mut self) {
        self.board.restore_cpu(true);
    }

    fn run_call(
        &mut self,
        address: u16,
        registers: &[(Register, u16)],
        mut before_each: Option<&mut dyn FnMut(&mut Machine)>,
    ) -> Result<u64> {
        self.board.save_cpu();
        registers.iter().for_each(|&(register, value)| self.set(register, value));
        let (pc, sp, start) = (self.pc(), self.get(Register::SP), self.cycles());
        let (was_stopped, at) = (self.stopped_at == Some(start), self.board.parts().at);
        self.board.begin_call(address);
        let inner_sp = self.get(Register::SP);
        let parts = self.board.parts_mut();
        parts.called(start, address, inner_sp, false);
        parts.pass_at = u64::MAX;
        let interrupted = parts.calls.interrupted;
        self.checks.called_directly_at = Some(start);
        let (end, routine) = (self.frame().saturating_add(self.timeout), self.location(address));

        self.with_breaks(&self.views(pc), |machine| {
            let mut shown = None;
            while (machine.pc(), machine.get(Register::SP)) != (pc, sp) {
                if machine.frame() >= end {
                    return Err(machine
                        .timed_out(
                            &format!("{} did not return", machine.names.quoted(routine)),
                            machine.timeout,
                        )
                        .into());
                }
                if let Some(before_each) = before_each.as_mut().filter(|_| shown != Some(machine.cycles())) {
                    shown = Some(machine.cycles());
                    before_each(machine);
                }
                machine.next_event(shown.map_or(u64::MAX, |time| time + 1))?;
            }
            Result::<()>::Ok(())
        })?;

        self.board.restore_cpu(false);
        self.stopped_at = was_stopped.then_some(self.cycles());
        self.board.parts_mut().at = at;
        Ok(self.cycles() - start - (self.board.parts().calls.interrupted - interrupted))
    }

    /// Starts a new profile. Running is slower while there is one.
    pub fn start_profile(&mut self) {
        let (frame, now) = (self.frame(), self.cycles());
        let root = self.names.start().unwrap_or(self.location(self.pc()));
        let parts = self.board.parts_mut();
        let clock = parts.clock(now);
        let mut profiler = Profiler::new(clock, frame, root, &self.names);
        if let Some(earlier) = parts.calls.profiler.take() {
            profiler.carry_work_from(*earlier, clock);
        }
        parts.calls.profile(profiler, clock);
    }

    /// Ends the profile, and forgets it.
    pub fn stop_profile(&mut self) {
        self.board.parts_mut().calls.profiler = None;
    }

    /// Where the cycles have gone since [`Machine::start_profile`], if that was called.
    pub fn profile(&self) -> Option<Profile> {
        let parts = self.board.parts();
        let profiler = parts.calls.profiler.clone()?;
        Some(profiler.finish(parts.clock(self.cycles()), self.target().frame_cycles(), &self.names))
    }
}
