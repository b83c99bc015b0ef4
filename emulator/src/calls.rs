//! The calls in progress, followed beside the machine's own stack.
//!
//! A call lasts until the stack pointer is seen above its return address, so routines that drop that address
//! or use a return as a jump do no harm.

use crate::memory::Location;
use crate::profiler::Profiler;

/// Beyond this depth the outer half of the calls is forgotten.
const MAX_DEPTH: usize = 512;
const RECENT: usize = 8;

/// A moment, with the running totals that are not a routine's own work.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub now: u64,
    pub contention: u64,
    pub halted: u64,
}

#[derive(Clone, Copy)]
pub struct Call {
    /// The instruction that made it, or that was interrupted.
    pub from: Location,
    pub target: Location,
    /// The stack pointer just after it.
    pub sp: u16,
    pub interrupt: bool,
    /// Whether its arguments have been checked.
    pub checked: bool,
    /// The busy clock at its start.
    start: u64,
    /// Its node in the profile; 0 if it began before profiling.
    node: usize,
}

#[derive(Clone, Default)]
pub struct Calls {
    /// Outermost first.
    pub stack: Vec<Call>,
    recent: [Location; RECENT],
    count: usize,
    /// Cycles spent in interrupt handlers that have returned.
    pub interrupted: u64,
    pub profiler: Option<Box<Profiler>>,
}

impl Calls {
    /// A clock that stands still in HALT and, once they return, in interrupt handlers.
    fn busy(&self, clock: Clock) -> u64 {
        clock.now.wrapping_sub(clock.halted).wrapping_sub(self.interrupted)
    }

    #[inline(always)]
    pub fn enter(&mut self, clock: Clock, from: Location, target: Location, sp: u16, interrupt: bool) {
        self.leave(clock, sp.saturating_add(1));
        self.push(clock, from, target, sp, interrupt);
    }

    /// Starts a call without ending those at the same depth: a jump to a routine.
    #[inline(always)]
    pub fn push(&mut self, clock: Clock, from: Location, target: Location, sp: u16, interrupt: bool) {
        if self.stack.len() == MAX_DEPTH {
            self.stack.drain(..MAX_DEPTH / 2);
        }
        let node = self.profiler.as_mut().map_or(0, |profiler| profiler.enter(clock, target, interrupt));
        self.stack.push(Call { from, target, sp, interrupt, checked: false, start: self.busy(clock), node });
    }

    /// Ends every call whose return address is below `sp`.
    #[inline(always)]
    pub fn leave(&mut self, clock: Clock, sp: u16) {
        // A stack that starts at the very top of memory is empty when SP is 0.
        while let Some(call) = self.stack.pop_if(|call| call.sp < sp || sp == 0) {
            let cycles = self.busy(clock).wrapping_sub(call.start);
            if call.interrupt {
                self.interrupted = self.interrupted.wrapping_add(cycles);
            }
            if let Some(profiler) = &mut self.profiler {
                profiler.leave(clock, call.node, cycles, self.stack.last().map_or(0, |outer| outer.node));
            }
        }
    }

    pub fn halt(&mut self, clock: Clock) {
        if let Some(profiler) = &mut self.profiler {
            profiler.halt(clock);
        }
    }

    pub fn end_frame(&mut self, clock: Clock) {
        if let Some(profiler) = &mut self.profiler {
            profiler.end_frame(clock);
        }
    }

    /// Starts a new profile, which names the calls in progress but does not count them.
    pub fn profile(&mut self, mut profiler: Profiler, clock: Clock) {
        for call in &mut self.stack {
            call.node = profiler.resume(clock, call.target, call.interrupt);
        }
        self.profiler = Some(Box::new(profiler));
    }

    /// Adds a routine to those called last.
    #[inline(always)]
    pub fn remember(&mut self, target: Location) {
        self.recent[self.count % RECENT] = target;
        self.count = self.count.wrapping_add(1);
    }

    /// The routines called last, oldest first.
    pub fn recent(&self) -> impl Iterator<Item = Location> {
        (self.count.saturating_sub(RECENT)..self.count).map(|call| self.recent[call % RECENT])
    }
}
