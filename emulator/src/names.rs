//! What a program says about a location: its label, its line and its region.

use std::ops::Range;
use std::sync::Arc;

use tapesmith_program::{Line, Program, Region, RegionKind, Symbol, Target};

use crate::memory::{Location, address_of, locate};

#[derive(Clone)]
pub struct Names {
    pub target: Target,
    pub program: Arc<Program>,
    /// The routine that waits for the next frame.
    pub wait: Option<Location>,
}

impl Names {
    pub fn new(target: Target, program: Option<Program>) -> Names {
        let program = Arc::new(program.unwrap_or(Program::new(target.cpu())));
        let wait = program.symbol("frame_wait").map(|wait| locate(target, wait.value as u16, wait.bank));
        Names { target, program, wait }
    }

    /// The locations of `size` bytes at `address`.
    pub fn span(&self, address: u16, bank: Option<u8>, size: usize) -> Range<Location> {
        // Bytes that start below $C000 run on into the bank that is there at reset, as locations do.
        let start = locate(self.target, address, bank.filter(|_| address >= 0xC000));
        start..start + size.min(0x10000 - usize::from(address))
    }

    pub fn line_span(&self, line: &Line) -> Range<Location> {
        self.span(line.address, line.bank, line.size as usize)
    }

    pub fn region_span(&self, region: &Region) -> Range<Location> {
        self.span(region.address, region.bank, region.size as usize)
    }

    pub fn segment_spans(&self) -> impl Iterator<Item = Range<Location>> {
        self.program
            .segments
            .iter()
            .map(|segment| self.span(segment.address, segment.bank, segment.bytes.len()))
    }

    pub fn locate(&self, symbol: &Symbol) -> Location {
        self.span(symbol.value as u16, symbol.bank, 0).start
    }

    pub fn start(&self) -> Option<Location> {
        self.program.start().map(Location::from)
    }

    /// The statement that made this byte: an instruction, if overlays give a choice.
    pub fn line(&self, location: Location) -> Option<&Line> {
        let lines = self.program.lines.iter().filter(|line| self.line_span(line).contains(&location));
        lines.min_by_key(|line| !line.is_code)
    }

    pub fn region(&self, location: Location) -> Option<&Region> {
        let regions =
            self.program.regions.iter().filter(|region| self.region_span(region).contains(&location));
        regions.min_by_key(|region| region.kind == RegionKind::Loader)
    }

    pub fn labels(&self) -> impl Iterator<Item = (Location, &Symbol)> {
        self.program
            .symbols
            .iter()
            .filter(|symbol| symbol.is_label)
            .map(|symbol| (self.locate(symbol), symbol))
    }

    pub fn is_rom(&self, location: Location) -> bool {
        let (address, _) = address_of(location);
        if self.target == Target::Oric { address >= 0xC000 } else { address < 0x4000 }
    }

    /// Whether this is inside the bundled routines, at no label that a program could call.
    pub fn is_private(&self, location: Location) -> bool {
        let is_public = |name: &str| !name.contains("__") && !name.contains(['.', '@']);
        self.region(location).is_some_and(|region| region.kind == RegionKind::Runtime)
            && !self.labels().any(|(at, label)| at == location && is_public(&label.name))
    }

    /// The nearest label at or before `location` in the same run of the program, and the distance from it.
    pub fn nearest_label(&self, location: Location) -> Option<(&str, usize)> {
        let mut spans =
            self.segment_spans().chain(self.region(location).map(|region| self.region_span(region)));
        let first = spans.find(|span| span.contains(&location)).map_or(location, |span| span.start);
        let is_public = |name: &str| !name.contains("__") && !name.starts_with("free_");
        let candidates = self.labels().filter(|(at, _)| (first..=location).contains(at));
        let (at, symbol) = candidates.min_by_key(|(at, symbol)| {
            (location - at, !is_public(&symbol.name), symbol.name.contains('.'))
        })?;
        Some((&symbol.name, location - at))
    }

    /// `draw`, `draw+3`, or else the address.
    pub fn label(&self, location: Location) -> String {
        match self.nearest_label(location) {
            Some((name, 0)) => name.into(),
            Some((name, distance)) => format!("{name}+{distance}"),
            None => self.address(location),
        }
    }

    /// `$8003`, with its bank or `ROM` where that tells more.
    pub fn address(&self, location: Location) -> String {
        let (address, bank) = address_of(location);
        match bank {
            Some(bank) => format!("${address:04X} in bank {bank}"),
            None if self.is_rom(location) => format!("ROM ${address:04X}"),
            None => format!("${address:04X}"),
        }
    }

    /// The label in backticks and the address, or the address alone.
    pub fn quoted(&self, location: Location) -> String {
        match self.nearest_label(location) {
            Some(_) => format!("`{}` ({})", self.label(location), self.address(location)),
            None => self.address(location),
        }
    }
}
