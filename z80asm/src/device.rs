//! Devices: memories of pages, and the directives that put pages in slots.

use std::sync::Arc;

use tapesmith_asm_core::engine::{Assembler, Cursor, Guard, Paging, Step, lossy};
use tapesmith_program::Pages;
use tapesmith_source::Diagnostic;
use tapesmith_tape::Snapshot;

use crate::directives::refuse;
use crate::front::Front;
use crate::keywords::Directive;

const USUAL_RAMTOP: u16 = 0x5D5B;
/// In place of that, this asks for memory that is all zeros.
const BLANK: i32 = -1;

/// A machine's memory, and the slot that `page` changes.
#[derive(Clone, PartialEq, Eq)]
pub(crate) struct Device {
    pub(crate) name: String,
    /// The top of BASIC's memory, if it starts as BASIC leaves a Spectrum.
    pub(crate) ramtop: Option<u16>,
    paging: Paging,
    slot: usize,
}

#[derive(Default)]
pub(crate) struct Devices {
    known: Vec<Device>,
    current: Option<usize>,
}

impl Device {
    fn new(name: &str, size: u32, pages: u16, first_pages: &[u16]) -> Device {
        let count = 0x10000u32.div_ceil(size) as usize;
        let mut slots = Vec::new();
        for slot in 0..count {
            let next = slots.last().map_or(0, |&(page, _)| page + 1);
            slots.push((
                first_pages
                    .get(slot)
                    .copied()
                    .unwrap_or(next)
                    .min(pages - 1),
                Guard::None,
            ));
        }
        let first_pages = slots.iter().map(|&(page, _)| page).collect();
        let paging = Paging {
            size,
            pages,
            slots,
            first_pages,
            first_bytes: Arc::default(),
        };
        Device {
            name: name.into(),
            ramtop: None,
            paging,
            slot: count - 1,
        }
    }

    /// `ramtop` is what follows the name in `device`.
    fn built_in(name: &str, ramtop: Option<i32>) -> Option<Device> {
        let spectrum = Pages::spectrum();
        let (size, pages, first_pages): (_, _, &[u16]) = match name {
            "ZXSPECTRUM48" | "AMSTRADCPC464" => (0x4000, 4, &[]),
            "AMSTRADCPC6128" => (0x4000, 8, &[]),
            "AMSTRADCPCPLUS" => (0x4000, 32, &[]),
            "NOSLOT64K" => (0x10000, 32, &[]),
            _ => {
                let kilobytes = name.strip_prefix("ZXSPECTRUM")?.parse::<u16>().ok();
                (
                    0x4000,
                    kilobytes
                        .filter(|size| size.is_power_of_two() && (128..=8192).contains(size))?
                        / 16,
                    &spectrum.slots,
                )
            }
        };
        let mut device = Device::new(name, size, pages, first_pages);
        if name.starts_with("ZXSPECTRUM") && ramtop != Some(BLANK) {
            let given = ramtop.filter(|top| (0x5D00..=0xFFFF).contains(top));
            device.ramtop = Some(given.map_or(USUAL_RAMTOP, |top| top as u16));
            device.paging.first_bytes = Snapshot::of_device(false, 0, device.ramtop).ram.into();
        }
        Some(device)
    }

    /// A slot by its number or by its first address.
    fn slot_number(&self, asm: &mut Assembler, number: i32) -> Step<usize> {
        let size = self.paging.size as i32;
        let count = self.paging.slots.len() as i32;
        match number {
            _ if (0..count).contains(&number) => Ok(number as usize),
            0..0x10000 if number % size == 0 => Ok((number / size) as usize),
            _ => Err(asm.error(format!(
                "there is no slot {number}; {} has slots 0 to {}",
                self.name,
                count - 1
            ))),
        }
    }

    fn map(&mut self, asm: &mut Assembler, slot: usize, page: i32) -> Step {
        if !(0..self.paging.pages.into()).contains(&page) {
            return Err(asm.error(format!(
                "there is no page {page}; {} has pages 0 to {}",
                self.name,
                self.paging.pages - 1
            )));
        }
        self.paging.slots[slot].0 = page as u16;
        Ok(())
    }

    /// `mmu first [last|e|w|n], page`
    fn mmu(&mut self, asm: &mut Assembler, cursor: &mut Cursor) -> Step {
        let first = asm
            .number(cursor)
            .and_then(|number| self.slot_number(asm, number))?;
        let guards = [("e", Guard::Refuse), ("w", Guard::Warn), ("n", Guard::Wrap)];
        let guard = guards
            .into_iter()
            .find(|(word, _)| cursor.eat_word(word))
            .map_or(Guard::None, |(_, guard)| guard);
        let last = match cursor.peek() {
            b',' => first,
            _ => asm
                .number(cursor)
                .and_then(|number| self.slot_number(asm, number))?,
        };
        asm.expect(cursor, b',')?;
        let page = asm.number(cursor)?;
        if last < first {
            return Err(asm.error(format!(
                "the last slot, {last}, comes before the first, {first}"
            )));
        }
        for slot in first..=last {
            self.map(asm, slot, page.saturating_add((slot - first) as i32))?;
            self.paging.slots[slot].1 = guard;
        }
        Ok(())
    }
}

impl Devices {
    pub(crate) fn starting_with(asm: &mut Assembler, device: Option<Device>) -> Devices {
        if let Some(device) = &device {
            asm.set_paging(Some(device.paging.clone()));
        }
        Devices {
            current: device.as_ref().map(|_| 0),
            known: device.into_iter().collect(),
        }
    }

    pub(crate) fn current(&self) -> Option<&Device> {
        self.known.get(self.current?)
    }

    fn choose(&mut self, asm: &mut Assembler, cursor: &mut Cursor) -> Step {
        let word = asm.name(cursor)?;
        let name = lossy(word).to_uppercase();
        let ramtop = asm.next_number(cursor)?;
        self.current = self.known.iter().position(|device| device.name == name);
        match Device::built_in(&name, ramtop) {
            _ if self.current.is_some() || name == "NONE" => {}
            Some(device) => {
                self.current = Some(self.known.len());
                self.known.push(device);
            }
            None if name == "ZXSPECTRUMNEXT" => return refuse(asm, Directive::Next, word),
            None => {
                let problem = Diagnostic::error(format!("there is no device `{}`", lossy(word)));
                return Err(asm.report_on(
                    word,
                    problem.help("use ZXSPECTRUM48, ZXSPECTRUM128 or NONE"),
                ));
            }
        }
        Ok(())
    }

    /// `defdevice name, size, pages[, first pages]`
    fn define(&mut self, asm: &mut Assembler, cursor: &mut Cursor) -> Step {
        let name = lossy(asm.name(cursor)?).to_uppercase();
        let mut numbers = Vec::new();
        while let Some(number) = asm.next_number(cursor)? {
            numbers.push(number);
        }
        match numbers[..] {
            [size @ 0x100..=0x10000, pages @ 1..=1024, ref first @ ..]
                if first.iter().all(|page| (0..pages).contains(page)) =>
            {
                let first: Vec<_> = first.iter().map(|&page| page as u16).collect();
                if self.known.iter().all(|device| device.name != name) {
                    self.known.push(Device::new(&name, size as u32, pages as u16, &first));
                }
                Ok(())
            }
            _ => Err(asm.error(
                "a device needs a page size of 256 to 65536, then 1 to 1024 pages, then any of those pages",
            )),
        }
    }
}

impl Front<'_> {
    pub(crate) fn device_directive(
        &mut self,
        asm: &mut Assembler,
        directive: Directive,
        cursor: &mut Cursor,
    ) -> Step {
        let devices = &mut self.devices;
        let mut device = devices.current.map(|index| &mut devices.known[index]);
        // Code that wraps round a slot has changed the pages since the last directive.
        if let (Some(device), Some(paging)) = (&mut device, asm.paging()) {
            device.paging.clone_from(paging);
        }
        match (directive, device) {
            (Directive::Device, _) => {
                let is_late = asm.has_errors() && devices.current.is_none();
                devices.choose(asm, cursor)?;
                if is_late && let Some(device) = devices.current() {
                    self.hints
                        .borrow_mut()
                        .device
                        .get_or_insert_with(|| device.clone());
                }
            }
            (Directive::DefineDevice, _) => devices.define(asm, cursor)?,
            (Directive::Slot, Some(device)) => {
                device.slot = asm
                    .number(cursor)
                    .and_then(|number| device.slot_number(asm, number))?;
            }
            (Directive::Page, Some(device)) => asm
                .number(cursor)
                .and_then(|page| device.map(asm, device.slot, page))?,
            (_, Some(device)) => device.mmu(asm, cursor)?,
            (_, None) => return Err(asm.needs_device()),
        }
        asm.set_paging(devices.current().map(|device| device.paging.clone()));
        if directive == Directive::Mmu && cursor.eat(b',') {
            self.org(asm, cursor)
        } else {
            Ok(())
        }
    }
}
