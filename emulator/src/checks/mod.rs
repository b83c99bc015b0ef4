//! Crash checks. Each sets marks in memory as the program starts, and judges them when they are hit.

mod code;
mod sprites;
mod writes;

use std::collections::HashMap;
use std::ops::Range;

use tapesmith_program::{Cpu, RegionKind};
use tapesmith_source::{Diagnostic, Result};

use crate::memory::{Location, NO_CODE, NO_PUSH, NO_WRITE, WATCH};
use crate::{Machine, Register};

/// A kind of crash that a machine can watch for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Check {
    /// Running into data, into memory that nothing loaded, or into the Spectrum's reset.
    Data,
    /// The stack growing into the program, or out of the 6502's page 1.
    Stack,
    /// HALT with interrupts off, or a JAM.
    Halt,
    /// The program writing into memory that the build placed.
    Write,
    /// A sprite routine called with a frame or position out of range.
    Range,
    /// Erasing a sprite that was not drawn there.
    Erase,
}

impl Check {
    /// Each check by the name that users give it.
    pub const NAMES: [(&'static str, Check); 6] = [
        ("data", Check::Data),
        ("stack", Check::Stack),
        ("halt", Check::Halt),
        ("write", Check::Write),
        ("range", Check::Range),
        ("erase", Check::Erase),
    ];
}

#[derive(Clone, Default)]
pub struct Checks {
    on: [bool; Check::NAMES.len()],
    /// How many times each sprite, frame, x and y has been drawn and not erased.
    drawn: HashMap<sprites::Drawing, u32>,
    /// The sprite routines by location, each with a number for its sprite.
    routines: std::sync::Arc<Vec<sprites::Entry>>,
    /// When a test last called a routine itself.
    pub called_directly_at: Option<u64>,
}

impl Machine {
    /// Turns every crash check on or off. They start on in a [`Bench`](crate::Bench), and otherwise off.
    pub fn set_checks(&mut self, on: bool) {
        self.checks.on.fill(on);
        if self.target().cpu() == Cpu::M6502 {
            self.board.parts_mut().memory.mark(0x100..0x101, NO_PUSH);
        } else {
            self.views(0).into_iter().for_each(|reset| self.watch(reset));
        }
    }

    /// Turns one crash check on or off.
    pub fn set_check(&mut self, check: Check, on: bool) {
        self.checks.on[check as usize] = on;
    }

    fn checking(&self, check: Check) -> bool {
        self.checks.on[check as usize]
    }

    /// Lets the program run, write and push here.
    pub(crate) fn allow(&mut self, locations: Range<Location>) {
        self.board.parts_mut().memory.unmark(locations, NO_CODE | NO_WRITE | NO_PUSH);
    }

    /// Has calls of the routine here noticed even when they are jumps.
    pub(crate) fn watch(&mut self, routine: Location) {
        self.board.parts_mut().memory.mark(routine..routine + 1, WATCH);
    }

    /// Marks the memory of a program that has just been loaded.
    pub(crate) fn mark_program(&mut self) {
        let (names, screen) = (self.names.clone(), self.board.screen_locations());
        let memory = &mut self.board.parts_mut().memory;
        memory.mark(screen, NO_CODE);
        for span in names.segment_spans() {
            memory.unmark(span.clone(), NO_CODE);
            memory.mark(span, NO_PUSH);
        }
        for line in names.program.lines.iter().filter(|line| !line.is_code) {
            // Space that nothing loads is marked already, and its address may be in ROM.
            let span = names.line_span(line);
            if memory.cells.get(span.start).is_some_and(|cell| cell & NO_PUSH != 0) {
                memory.mark(span, NO_CODE);
            }
        }
        for line in names.program.lines.iter().filter(|line| line.is_code) {
            memory.unmark(names.line_span(line), NO_CODE);
        }
        for region in &names.program.regions {
            let span = names.region_span(region);
            match region.kind {
                RegionKind::Runtime => memory.mark(span, NO_WRITE),
                RegionKind::Data => memory.mark(span, NO_WRITE | NO_CODE),
                RegionKind::Buffer => memory.mark(span, NO_PUSH | NO_CODE),
                RegionKind::Variables => memory.mark(span, NO_PUSH),
                _ => {}
            }
        }
        // The 6502's unpacker takes its destination in one of its own operands.
        if let Some(argument) = names.program.symbol("unpack_to") {
            memory.unmark(names.span(argument.value as u16, None, 2), NO_WRITE);
        }
        self.checks.routines = sprites::entries(&names).into();
        let routines = self.checks.routines.clone();
        routines.iter().map(|entry| entry.location).chain(names.wait).for_each(|routine| self.watch(routine));
    }

    pub(crate) fn check_stuck(&mut self) -> Result<()> {
        if !self.checking(Check::Halt) {
            return Ok(());
        }
        let problem = match self.target().cpu() {
            Cpu::Z80 => Diagnostic::error("HALT with interrupts off: the program will never go on")
                .help("put `ei` before it, or end the program with `jr $`"),
            Cpu::M6502 => {
                Diagnostic::error(format!("the 6502 has jammed on the opcode ${:02X}", self.peek(self.pc())))
            }
        };
        Err(self.report_call(problem).into())
    }

    /// Deals with a `WATCH` mark at PC.
    pub(crate) fn enter_watched(&mut self) -> Result<()> {
        let (location, sp, now) = (self.location(self.pc()), self.get(Register::SP), self.cycles());
        if self.pc() == 0 {
            return self.check_reset();
        }
        let parts = self.board.parts_mut();
        parts.returned(now, sp);
        if parts.calls.stack.last().is_none_or(|call| call.target != location) {
            let from = parts.memory.location(parts.at);
            parts.calls.push(parts.clock(now), from, location, sp, false);
        }
        // A routine may loop back to its own first instruction.
        let first_visit =
            parts.calls.stack.last_mut().is_some_and(|call| !std::mem::replace(&mut call.checked, true));
        if first_visit { self.check_sprite_call(location) } else { Ok(()) }
    }
}
