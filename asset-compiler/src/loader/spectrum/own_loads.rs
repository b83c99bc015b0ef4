//! Makes the tape that the LOAD statements of the author's own BASIC expect, or says why none can.

use tapesmith_machine::spectrum::SCREEN;
use tapesmith_machine::{Bank, show_range};
use tapesmith_source::{Diagnostic, Result};

use super::own_basic::{OwnBasic, preceded_by, with_statement};
use super::rehearsal::{Action, Ending, Event, Load, Path, STOP, Spot};
use super::{Job, Made, Named, PAGED, layout, leave_128k_mode, paging};
use crate::loader::memory::{Chunk, Image};

/// The low byte of the screen channel's output routine. With 111 there, nothing prints.
const PRINT_HOOK: u32 = 23739;
const LEAVE_IT: &str =
    "or take out every LOAD and the USR, and a line that loads and starts the program is added";

/// A LOAD, and the block that it has been given.
struct Slot<'a> {
    /// Its place among the path's events.
    index: usize,
    event: &'a Event,
    load: &'a Load,
    chunk: Option<Chunk>,
}

impl Slot<'_> {
    /// Whether the memory that `chunk` is for is paged in.
    fn sees(&self, chunk: &Chunk) -> bool {
        is_in_view(chunk, self.event.bank)
    }

    /// Whether its block puts a byte at `address`.
    fn fills(&self, address: u32) -> bool {
        self.chunk.as_ref().is_some_and(|chunk| {
            let start = self.load.address.unwrap_or(chunk.address);
            (start..start + chunk.bytes.len() as u32).contains(&address)
        })
    }
}

fn is_paged(chunk: &Chunk, bank: Option<Bank>) -> bool {
    bank.is_none() || paging(bank) == paging(chunk.bank)
}

fn is_in_view(chunk: &Chunk, bank: Option<Bank>) -> bool {
    chunk.range().end <= PAGED || is_paged(chunk, bank)
}

fn page(bank: Option<Bank>) -> String {
    format!("POKE 23388,{0}: OUT 32765,{0}", paging(bank))
}

pub(super) fn tape(job: &Job, own: &OwnBasic, first_load: Spot) -> Result<Made> {
    let recipe = job.recipe;
    for (key, is_on) in [
        ("compress", recipe.compress),
        ("turbo", recipe.turbo.is_some()),
    ] {
        if is_on {
            let name = recipe.origin.name(key);
            let error = own.error(
                first_load,
                format!("LOAD cannot read a tape made with `{name}`"),
            );
            return Err(error.help(format!("leave out `{name}`; {LEAVE_IT}")).into());
        }
    }
    own.first_good(|path| {
        Fitting {
            job,
            own,
            path,
            first_load,
        }
        .tape()
    })
}

/// The tape for one way through the BASIC.
struct Fitting<'a> {
    job: &'a Job<'a>,
    own: &'a OwnBasic,
    path: &'a Path,
    first_load: Spot,
}

impl Fitting<'_> {
    fn tape(&self) -> Result<Made> {
        let Fitting { job, own, path, .. } = *self;
        let start = self.start()?;
        let program = self.program(start);
        if !job.basic_survives(program.len()) {
            let floor = job.floor(program.len());
            let help = format!("put the program at {floor} or higher, and CLEAR just under it");
            let error = job
                .no_room_for_basic(program.len())
                .at(own.place(self.first_load));
            return Err(error.help(format!("{help}; {LEAVE_IT}")).into());
        }
        self.check_clears(start, program.len())?;
        let (slots, unread) = self.give_blocks(start);
        self.check_loads(start, &slots, &unread)?;
        self.check_calls(start, &slots)?;

        let named = slots
            .into_iter()
            .zip(&path.delays)
            .filter_map(|(slot, &delay)| {
                Some(Named {
                    chunk: slot.chunk?,
                    name: slot.load.name.clone(),
                    delay,
                })
            });
        let mut made = job.with_headers(&program, named);
        if job.recipe.picture.is_some() && !path.pokes.contains(&PRINT_HOOK) {
            let warning =
                Diagnostic::warning("the ROM will print \"Bytes:\" over the loading screen");
            let help = "POKE 23739,111 before the first LOAD, and POKE 23739,244 after the last";
            made.warnings
                .push(warning.at(own.place(self.first_load)).help(help));
        }
        Ok(made)
    }

    /// Which event starts the program: a USR of its entry, or else the last USR, if what that calls
    /// is out of sight.
    fn start(&self) -> Result<usize> {
        let Fitting { job, own, path, .. } = *self;
        let entry = u32::from(job.image.entry);
        let calls = || {
            path.events
                .iter()
                .enumerate()
                .filter_map(|(index, event)| match event.action {
                    Action::Call(address, is_poked) => Some((index, address, is_poked)),
                    _ => None,
                })
        };
        if let Some((index, ..)) = calls().find(|&(_, address, _)| {
            address.is_some_and(|address| leads_to_entry(job.image, address))
        }) {
            return Ok(index);
        }
        let is_cut_short = !matches!(path.ending, Ending::Finished | Ending::Never);
        let is_load = |event: &Event| matches!(event.action, Action::Load(_));
        match calls()
            .next_back()
            .filter(|&(index, ..)| !path.events[index..].iter().any(is_load))
        {
            Some((index, Some(address), false)) if !own.is_resident(address) => {
                if is_cut_short && path.ending != Ending::Report(STOP) {
                    return Err(own.ends_early(path, "starts the program").into());
                }
                let message = format!(
                    "this USR calls {address} (${address:04X}), and the program starts at {entry} (${entry:04X})"
                );
                let error = own.error(path.events[index].spot, message);
                Err(error
                    .help("write USR {entry}, or change the program's entry")
                    .into())
            }
            Some((index, ..)) => Ok(index),
            None => Err(own.ends_early(path, "starts the program").into()),
        }
    }

    /// The author's program, with the POKE and the CLEAR that it lacks.
    fn program(&self, start: usize) -> Vec<u8> {
        let events = &self.path.events;
        let mut program = self.own.program.clone();
        let spot = events[start].spot;
        let poke = leave_128k_mode();
        // A loader from `tape extract` has it already.
        if !program[..spot.offset - 1].ends_with(&poke) {
            program = with_statement(&program, spot, &poke);
        }
        let first = events
            .iter()
            .find(|event| !matches!(event.action, Action::Call(..)));
        if !first.is_some_and(|event| matches!(event.action, Action::Clear(_))) {
            program = preceded_by(&program, &self.job.clear());
        }
        program
    }

    fn check_clears(&self, start: usize, size: usize) -> Result<()> {
        for event in &self.path.events[..start] {
            let Action::Clear(address) = event.action else {
                continue;
            };
            let place = self.own.place(event.spot);
            layout::stack_under(self.job.image, address + 1, Some(place.clone()))?;
            if address + 1 < self.job.floor(size) {
                let error = self.job.no_room_for_basic(size).at(place);
                return Err(error.help("write CLEAR {clear}").into());
            }
        }
        Ok(())
    }

    /// Gives each LOAD the block that suits it best, and returns them and the blocks that are left.
    fn give_blocks(&self, start: usize) -> (Vec<Slot<'_>>, Vec<Chunk>) {
        let events = &self.path.events;
        let mut slots: Vec<Slot> = Vec::new();
        for (index, event) in events.iter().enumerate() {
            if let Action::Load(load) = &event.action {
                slots.push(Slot {
                    index,
                    event,
                    load,
                    chunk: None,
                });
            }
        }
        let mut unread: Vec<Chunk> = self.job.picture().into_iter().collect();
        unread.extend(self.job.image.chunks.iter().cloned());
        cut_for(&slots, &mut unread);

        // A picture is not what a LOAD without an address is meant for, if a LOAD is missing.
        let skips_picture = self.job.recipe.picture.is_some() && slots.len() < unread.len();
        let mut give = |suits: &dyn Fn(&Slot, &Chunk) -> bool| {
            for slot in slots.iter_mut().filter(|slot| slot.chunk.is_none()) {
                let suitable = |chunk: &Chunk| slot.sees(chunk) && suits(slot, chunk);
                let own_bank = |chunk: &Chunk| suitable(chunk) && is_paged(chunk, slot.event.bank);
                let found = unread.iter().position(own_bank);
                let found = found.or_else(|| unread.iter().position(suitable));
                slot.chunk = found.map(|index| unread.remove(index));
            }
        };
        give(&|slot, chunk| slot.load.address == Some(chunk.address));
        give(&|slot, chunk| {
            slot.load.address.is_none() && !(skips_picture && chunk.address == SCREEN.start)
        });
        // A block may load out of its place if machine code then runs, which may move it.
        give(&|slot, _| {
            let later = events.get(slot.index..start).unwrap_or_default();
            later
                .iter()
                .any(|event| matches!(event.action, Action::Call(..)))
        });
        (slots, unread)
    }

    fn check_loads(&self, start: usize, slots: &[Slot], unread: &[Chunk]) -> Result<()> {
        let refuse = |spot: Spot, message: String, help: &str| {
            Err(self
                .own
                .error(spot, message)
                .help(format!("{help}; {LEAVE_IT}"))
                .into())
        };
        let empty = slots
            .iter()
            .find(|slot| slot.chunk.is_none() && slot.index < start);
        if let Some(slot) = empty
            && let Some(address) = slot.load.address
        {
            let has_screen = self.job.recipe.picture.is_some() || self.job.image.loads(SCREEN);
            if address == SCREEN.start && !has_screen {
                let message = "this LOAD waits for a loading screen, and the tape has none".into();
                let help = format!("give one with `{}`", self.job.recipe.origin.name("screen"));
                return refuse(slot.event.spot, message, &help);
            }
            if let Some(chunk) = unread.iter().find(|chunk| slot.sees(chunk)) {
                let message = format!(
                    "this LOAD puts at {address} (${address:04X}) the block that belongs at {0} (${0:04X})",
                    chunk.address
                );
                return refuse(slot.event.spot, message, "leave out the numbers after CODE");
            }
        }
        if let Some(chunk) = unread.first() {
            let spot = empty.map_or(self.first_load, |slot| slot.event.spot);
            let load = "LOAD \"\"CODE";
            let (what, help) = match chunk.bank {
                None if empty.is_some() => (
                    show_range(&chunk.range()),
                    format!("add {} before it", page(None)),
                ),
                None => (show_range(&chunk.range()), format!("add {load}")),
                Some(number) => (
                    format!("bank {number}"),
                    format!("add {}: {load} : {}", page(chunk.bank), page(None)),
                ),
            };
            return refuse(spot, format!("no LOAD reads the block for {what}"), &help);
        }
        if let Some(slot) = empty {
            let count = slots.iter().filter(|slot| slot.chunk.is_some()).count();
            let message =
                format!("this LOAD would wait for ever: the tape has blocks for only {count}");
            return refuse(slot.event.spot, message, "take it out");
        }
        for slot in slots {
            if let Some((chunk, length)) = slot.chunk.as_ref().zip(slot.load.length)
                && chunk.bytes.len() > length as usize
            {
                let message = format!(
                    "this LOAD takes at most {length} bytes, and the block for {} has {}",
                    show_range(&chunk.range()),
                    chunk.bytes.len()
                );
                return refuse(
                    slot.event.spot,
                    message,
                    "write LOAD \"\"CODE with no numbers",
                );
            }
        }
        Ok(())
    }

    fn check_calls(&self, start: usize, slots: &[Slot]) -> Result<()> {
        let Fitting { job, own, path, .. } = *self;
        for (index, event) in path.events[..=start].iter().enumerate() {
            let Action::Call(Some(address), false) = event.action else {
                continue;
            };
            let is_loaded = slots
                .iter()
                .any(|slot| slot.index < index && slot.fills(address));
            // Earlier machine code may have put anything there.
            if !is_loaded && !own.is_resident(address) && event.bank.is_some() {
                let message = format!(
                    "this USR calls {address} (${address:04X}), where nothing is loaded yet"
                );
                return Err(own
                    .error(event.spot, message)
                    .help("LOAD the code first")
                    .into());
            }
        }
        let event = &path.events[start];
        let entry = u32::from(job.image.entry);
        let mut holders = job
            .image
            .chunks
            .iter()
            .filter(|chunk| chunk.range().contains(&entry));
        if let Some(chunk) = holders.clone().next()
            && let Some(bank) = event.bank
            && !holders.any(|chunk| is_in_view(chunk, event.bank))
        {
            let message = format!(
                "this USR starts the program while bank {bank} hides {}",
                show_range(&(chunk.address.max(PAGED)..chunk.range().end))
            );
            let help = format!("add {} before it", page(chunk.bank));
            return Err(own.error(event.spot, message).help(help).into());
        }
        Ok(())
    }
}

/// Whether `address` is the entry, or a stub that jumps there, as a program's first bytes often do.
fn leads_to_entry(image: &Image, mut address: u32) -> bool {
    const STUB_INSTRUCTIONS: usize = 8;
    for _ in 0..STUB_INSTRUCTIONS {
        if address == u32::from(image.entry) {
            return true;
        }
        let code = image.chunks.iter().find_map(|chunk| {
            chunk
                .part(address..address + 3)
                .filter(|part| part.address == address)
        });
        address = match code.as_ref().map_or(&[][..], |code| &code.bytes) {
            // JP and JR.
            [0xC3, low, high] => u16::from_le_bytes([*low, *high]).into(),
            [0x18, offset, ..] => (address + 2).wrapping_add_signed((*offset as i8).into()),
            // DI, EI and LD SP,nn.
            [0xF3 | 0xFB, ..] => address + 1,
            [0x31, ..] => address + 3,
            _ => return false,
        };
    }
    false
}

/// Cuts blocks at the addresses that LOADs name, while there are LOADs to spare.
fn cut_for(slots: &[Slot], chunks: &mut Vec<Chunk>) {
    for slot in slots {
        let Some(address) = slot.load.address.filter(|_| chunks.len() < slots.len()) else {
            continue;
        };
        let halves = chunks.iter().enumerate().find_map(|(index, chunk)| {
            let high = chunk
                .part(address..0x10000)
                .filter(|high| slot.sees(high))?;
            Some((index, [chunk.part(0..address)?, high]))
        });
        if let Some((index, halves)) = halves {
            chunks.splice(index..=index, halves);
        }
    }
}
