//! An interrupt handler of the program's own, which may come while the sprite list has paged in a
//! sprite's bank.
//!
//! That is harmless if the handler leaves the window alone, or pages for itself and puts the list's
//! bank back. Such a handler is run an instruction at a time, to see that it does.

use std::ops::Range;

use tapesmith_emulator_core::{Access, Event};
use tapesmith_machine::spectrum::PAGING_PORT;
use tapesmith_machine::{Bank, PAGE_SIZE};
use tapesmith_program::header::{Declared, PagingUse};
use tapesmith_source::{Diagnostic, Result};

use super::paging::SCREEN_PAGING;
use crate::{Check, Location, Machine, Register};

/// The table of the runtime's own handler, which puts the program's bank back.
const RUNTIMES_VECTORS: &str = "__vectors";

#[derive(Clone, Default)]
pub struct Handlers {
    /// The bank that was paged in when the list last began to page.
    programs_bank: Bank,
    /// Whether the list has another paged in.
    is_borrowed: bool,
    /// Where the program's handlers start.
    pub entries: Vec<Location>,
    /// The handler that has interrupted the list.
    running: Option<Running>,
}

#[derive(Clone, Copy)]
struct Running {
    /// How many calls were in progress, with its own.
    depth: usize,
    lists_bank: Bank,
    /// Whether it has written to the paging port.
    has_paged: bool,
}

impl Machine {
    /// Notes the paging that a routine which is starting will do. The problem, if that hides the
    /// way to the program's handler.
    pub(super) fn hidden_handler(&mut self, routine: &Declared) -> Option<Diagnostic> {
        if routine.header.paging != PagingUse::Changes || self.sweeps.handlers.running.is_some() {
            return None;
        }
        if routine.header.reads.contains(&SCREEN_PAGING) {
            self.sweeps.handlers.programs_bank = self.paged_bank();
        }
        let bank = self.register_input(routine, "bank")? as Bank % self.target().banks()?.count;
        let own = self.sweeps.handlers.programs_bank;
        let table = self.get(Register::I) << 8;
        let is_runtimes = self.declared(RUNTIMES_VECTORS).map(|it| it.at.cpu) == Some(table);
        self.sweeps.handlers.is_borrowed = bank != own;
        if bank == own || is_runtimes || self.get(Register::IM) != 2 || self.get(Register::IFF) == 0
        {
            return None;
        }

        // A program may keep the same table and jump in every bank.
        let byte = |bank, address| self.bytes_at(self.span_in(bank, address, 1))[0];
        let vector = [table | 0xFF, (table | 0xFF).wrapping_add(1)];
        let entry = u16::from_le_bytes(vector.map(|address| byte(own, address)));
        let mut way = vector.into_iter().chain([entry]);
        if let Some(lost) = way.find(|&address| byte(bank, address) != byte(own, address)) {
            let message = format!(
                "the sprite list must page in bank {bank}, and an interrupt needs ${lost:04X} of bank {own}"
            );
            let help = "use `interrupts_start`, or keep the table and the handler below $C000";
            return Some(Diagnostic::error(message).help(help));
        }
        let entry = self.span_in(bank, entry, 1).start;
        if !self.sweeps.handlers.entries.contains(&entry) {
            self.sweeps.handlers.entries.push(entry);
            self.computer.add_breakpoint(entry);
        }
        None
    }

    /// Starts to follow a handler at PC, if it has interrupted the list with a sprite's bank in.
    pub(super) fn enter_handler(&mut self) {
        let Handlers {
            programs_bank,
            is_borrowed,
            running,
            ..
        } = self.sweeps.handlers;
        let stack = &self.calls().stack;
        let is_interrupt = stack.last().is_some_and(|call| call.interrupt);
        let lists_bank = self.paged_bank();
        if !is_borrowed || !is_interrupt || running.is_some() || lists_bank == programs_bank {
            return;
        }
        self.sweeps.handlers.running = Some(Running {
            depth: stack.len(),
            lists_bank,
            has_paged: false,
        });
        self.watch_bank(lists_bank, true);
    }

    /// The time at which the next run of the computer must stop.
    pub(crate) fn run_limit(&self, until: u64) -> u64 {
        match self.sweeps.handlers.running {
            Some(_) => until.min(self.cycles() + 1),
            None => until,
        }
    }

    /// Judges what a followed handler has just done, and will do next.
    pub(crate) fn follow_handler(&mut self, event: Event) -> Result<()> {
        let Some(running) = self.sweeps.handlers.running else {
            return Ok(());
        };
        let Running { lists_bank, .. } = running;
        let window = self.window_of(lists_bank);
        let has_returned = self.calls().stack.len() < running.depth;
        if has_returned || self.has_just_paged() {
            self.watch_bank(lists_bank, false);
            self.sweeps.handlers.running = (!has_returned).then_some(Running {
                has_paged: true,
                ..running
            });
            let left = self.paged_bank();
            if !has_returned || left == lists_bank {
                return Ok(());
            }
            let message = format!(
                "the interrupt handler has left bank {left} paged in, and the sprite list had bank {lists_bank}"
            );
            let help =
                "send BANKM ($5B5C) to port $7FFD before it returns, or use `interrupts_start`";
            let problem = Diagnostic::error(message).help(help);
            return Err(self.crash(Check::Range, problem).into());
        }
        let touched = match event {
            Event::Watchpoint { location, .. } => location,
            _ => self.location(self.pc()),
        };
        if running.has_paged || !window.contains(&touched) {
            return Ok(());
        }
        let message = format!(
            "the interrupt handler used ${:04X} while the sprite list had paged in bank {lists_bank}, in place of bank {}",
            self.names.address_of(touched).cpu,
            self.sweeps.handlers.programs_bank
        );
        let help = "use `interrupts_start`, or have the handler page its bank in and then send BANKM ($5B5C) to port $7FFD";
        let problem = Diagnostic::error(message).help(help);
        Err(self.crash(Check::Range, problem).into())
    }

    /// Whether the last instruction was `out (c),r` or `out (n),a`, to the paging port.
    fn has_just_paged(&self) -> bool {
        let port = match self.peek_word(self.last_pc()).to_le_bytes() {
            [0xED, second] if second & 0xC7 == 0x41 => self.get(Register::BC),
            [0xD3, low] => self.get(Register::A) << 8 | u16::from(low),
            _ => return false,
        };
        let banks = self.target().banks();
        banks.is_some_and(|banks| (port ^ PAGING_PORT) & banks.port_lines == 0)
    }

    fn watch_bank(&mut self, bank: Bank, is_on: bool) {
        let window = self.window_of(bank);
        for access in [Access::Read, Access::Write] {
            if is_on {
                self.computer.add_watchpoint(window.clone(), access);
            } else {
                self.computer.remove_watchpoint(window.clone(), access);
            }
        }
    }

    /// The locations of a bank that is seen only through the window, or else none.
    fn window_of(&self, bank: Bank) -> Range<Location> {
        match self.target().banks() {
            Some(banks) if !banks.is_always_in_view(bank) => {
                self.span_in(bank, banks.window.start as u16, PAGE_SIZE as usize)
            }
            _ => 0..0,
        }
    }

    /// The locations of some bytes, while a bank is paged in.
    fn span_in(&self, bank: Bank, address: u16, length: usize) -> Range<Location> {
        let views = self.views(address);
        let banks = self.target().banks();
        let is_paged = banks.is_some_and(|banks| banks.window.contains(&address.into()));
        let start = views[if is_paged { usize::from(bank) } else { 0 }];
        start..start + length
    }
}
