//! What a tape must load, and the memory that is left for doing it.

use std::ops::Range;
use tapesmith_program::{Program, Region, RegionKind, Target};
use tapesmith_source::{Diagnostic, Result, listed};

/// A gap up to this long, such as alignment leaves, is loaded as zeros: that is quicker than a new block.
const MAX_FILLED: u32 = 256;
pub(crate) const PAGED: u32 = 0xC000;

/// Bytes that load together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Chunk {
    /// The bank at $C000. All of a 48K and an Oric, and the 128K's banks 5, 2 and 0, count as bank 0.
    pub bank: u8,
    pub address: u32,
    pub bytes: Vec<u8>,
}

impl Chunk {
    pub fn new(address: u32, bytes: Vec<u8>) -> Chunk {
        Chunk { bank: 0, address, bytes }
    }

    pub fn range(&self) -> Range<u32> {
        self.address..self.address + self.bytes.len() as u32
    }

    /// The part within `range`, if there is any.
    pub fn part(&self, range: Range<u32>) -> Option<Chunk> {
        let (start, end) = (range.start.max(self.address), range.end.min(self.range().end));
        let bytes = || self.bytes[(start - self.address) as usize..(end - self.address) as usize].to_vec();
        (start < end).then(|| Chunk { bank: self.bank, address: start, bytes: bytes() })
    }

    /// The parts below and above `range`.
    pub fn around(&self, range: &Range<u32>) -> Vec<Chunk> {
        if self.bank != 0 || !overlap(&self.range(), range) {
            return vec![self.clone()];
        }
        [0..range.start, range.end..0x10000].into_iter().filter_map(|side| self.part(side)).collect()
    }
}

pub(crate) fn overlap(a: &Range<u32>, b: &Range<u32>) -> bool {
    a.start.max(b.start) < a.end.min(b.end)
}

pub(crate) fn span(range: &Range<u32>) -> String {
    format!("${:04X}-${:04X}", range.start, range.end - 1)
}

pub(crate) fn region(name: &str, range: &Range<u32>, kind: RegionKind) -> Region {
    Region { name: name.into(), address: range.start as u16, bank: None, size: range.len() as u32, kind }
}

/// A set of addresses, as ranges in order.
#[derive(Clone, Debug, Default)]
pub(crate) struct Space(pub Vec<Range<u32>>);

impl Space {
    pub fn new(range: Range<u32>) -> Space {
        Space(Vec::from([range]))
    }

    pub fn without(mut self, taken: impl IntoIterator<Item = Range<u32>>) -> Space {
        for cut in taken.into_iter().filter(|cut| !cut.is_empty()) {
            let sides =
                |free: Range<u32>| [free.start..free.end.min(cut.start), free.start.max(cut.end)..free.end];
            self.0 = self.0.into_iter().flat_map(sides).filter(|side| !side.is_empty()).collect();
        }
        self
    }

    pub fn within(&self, range: Range<u32>) -> Space {
        self.clone().without([0..range.start, range.end..0x10000])
    }

    /// The highest `size` bytes that lie together.
    pub fn highest(&self, size: u32) -> Option<Range<u32>> {
        self.0.iter().rev().find(|free| free.len() as u32 >= size).map(|free| free.end - size..free.end)
    }

    pub fn largest(&self) -> Option<Range<u32>> {
        self.0.iter().max_by_key(|free| free.len()).cloned()
    }
}

/// A program as the loader sees it.
pub(crate) struct Image {
    pub target: Target,
    /// In order of bank and address. None overlaps or touches another.
    pub chunks: Vec<Chunk>,
    /// The program's regions, by bank and range.
    regions: Vec<(u8, Range<u32>, Region)>,
    pub entry: u16,
}

impl Image {
    pub fn new(program: &Program, target: Target) -> Result<Image> {
        if program.cpu != target.cpu() {
            return Err(Diagnostic::error(format!("a {} program cannot run on {target}", program.cpu)).into());
        }
        let mut chunks = Vec::new();
        for segment in &program.segments {
            let whole = Chunk::new(segment.address.into(), segment.bytes.clone());
            for (bank, range, from) in places(target, segment.bank, segment.range())? {
                let part = whole.part(from..from + range.len() as u32);
                chunks.extend(part.map(|part| Chunk { bank, address: range.start, ..part }));
            }
        }
        chunks.sort_by_key(|chunk| (chunk.bank, chunk.address));
        let mut regions = Vec::new();
        for region in program
            .regions
            .iter()
            .filter(|region| !matches!(region.kind, RegionKind::Stack | RegionKind::Loader))
        {
            let places = places(target, region.bank, region.range())?;
            regions.extend(places.into_iter().map(|(bank, range, _)| (bank, range, region.clone())));
        }
        let entry = program.start().filter(|_| !chunks.is_empty());
        let entry = entry.ok_or_else(|| Diagnostic::error("the program has no bytes to put on a tape"))?;
        let mut image = Image { target, chunks: Vec::new(), regions, entry };
        for chunk in chunks {
            image.append(chunk)?;
        }
        Ok(image)
    }

    fn append(&mut self, chunk: Chunk) -> Result<()> {
        let last = self.chunks.last().filter(|last| last.bank == chunk.bank).map(Chunk::range);
        if let Some(last) = last.clone().filter(|last| last.end > chunk.address) {
            let shared = chunk.address..last.end.min(chunk.range().end);
            let parties = match &self.names(chunk.bank, &shared)[..] {
                [first, second, ..] => format!("{first} and {second}"),
                _ => format!("the bytes at {} and those at {}", span(&last), span(&chunk.range())),
            };
            let mut error = Diagnostic::error(format!("{parties} overlap at {}", span(&shared)));
            if self.target == Target::Zx128 && chunk.bank == 0 {
                error = error.note("banks 5, 2 and 0 are the memory at $4000, $8000 and $C000");
            }
            return Err(error.help("move one of them").into());
        }
        let can_fill = last.map(|last| last.end..chunk.address).is_some_and(|gap| {
            let is_kept = |(bank, range, region): &(u8, Range<u32>, Region)| {
                *bank == chunk.bank && region.kind == RegionKind::Reserved && overlap(range, &gap)
            };
            // The ROMs keep their variables, and the Oric its ports, below these addresses.
            let machine = if self.target == Target::Oric { 0..0x400 } else { 0..0x5CCB };
            gap.len() as u32 <= MAX_FILLED && !overlap(&gap, &machine) && !self.regions.iter().any(is_kept)
        });
        match self.chunks.last_mut() {
            Some(last) if can_fill => {
                last.bytes.resize((chunk.address - last.address) as usize, 0);
                last.bytes.extend(chunk.bytes);
            }
            _ => self.chunks.push(chunk),
        }
        Ok(())
    }

    fn names(&self, bank: u8, range: &Range<u32>) -> Vec<String> {
        let there = self.regions.iter().filter(|(its_bank, its, _)| *its_bank == bank && overlap(its, range));
        there.map(|(.., region)| format!("{} ({})", region.name, span(&region.range()))).collect()
    }

    /// The ranges of bank 0 that the tape loads.
    pub fn loaded(&self) -> impl Iterator<Item = Range<u32>> {
        self.chunks.iter().filter(|chunk| chunk.bank == 0).map(Chunk::range)
    }

    pub fn loads(&self, range: Range<u32>) -> bool {
        self.loaded().any(|loaded| overlap(&loaded, &range))
    }

    pub fn has_banks(&self) -> bool {
        self.chunks.iter().any(|chunk| chunk.bank != 0)
    }

    /// What the program has no use for at all.
    pub fn free(&self) -> Space {
        self.space(|_| true)
    }

    /// What a loader may use until the program starts: free memory, and space that nothing loads.
    pub fn idle(&self) -> Space {
        self.space(|kind| kind == RegionKind::Reserved)
    }

    fn space(&self, is_taken: impl Fn(RegionKind) -> bool) -> Space {
        let taken = self.regions.iter().filter(|(bank, _, region)| *bank == 0 && is_taken(region.kind));
        Space::new(0..0x10000).without(self.loaded()).without(taken.map(|(_, range, _)| range.clone()))
    }

    /// Refuses bytes in `range`, which is `what`.
    pub fn keep_out(&self, range: Range<u32>, what: &str, help: &str) -> Result<()> {
        let Some(loaded) = self.loaded().find(|loaded| overlap(loaded, &range)) else { return Ok(()) };
        let names = self.names(0, &(loaded.start.max(range.start)..loaded.end.min(range.end)));
        let who = if names.is_empty() { format!("the program ({})", span(&loaded)) } else { listed(names) };
        Err(Diagnostic::error(format!("{who} reaches into {}, which is {what}", span(&range)))
            .help(help)
            .into())
    }

    /// The bank that holds the entry. Only the ROM is a fair place to start without loading.
    pub fn entry_bank(&self, rom: Range<u32>) -> Result<u8> {
        let entry = u32::from(self.entry);
        let holder = self.chunks.iter().find(|chunk| chunk.range().contains(&entry));
        holder.map(|chunk| chunk.bank).or(rom.contains(&entry).then_some(0)).ok_or_else(|| {
            let loaded: Vec<String> = self.chunks.iter().take(8).map(|chunk| span(&chunk.range())).collect();
            let error =
                Diagnostic::error(format!("the program starts at ${entry:04X}, where nothing is loaded"));
            error.help(format!("give an entry within {}", listed(loaded))).into()
        })
    }
}

/// Where a range really lies: for each part, its bank, its range, and the address it was given as.
fn places(target: Target, bank: Option<u8>, range: Range<u32>) -> Result<Vec<(u8, Range<u32>, u32)>> {
    let Some(bank) = bank else { return Ok(vec![(0, range.clone(), range.start)]) };
    if target != Target::Zx128 || bank > 7 {
        let help = if target == Target::Zx48 {
            "banks need the target zx128"
        } else {
            "only zx128 has banks, 0 to 7"
        };
        return Err(Diagnostic::error(format!("{target} has no bank {bank}")).help(help).into());
    }
    let slots = (range.start >> 14..range.end.div_ceil(0x4000)).map(|slot| {
        let (start, end) = (range.start.max(slot << 14), range.end.min((slot + 1) << 14));
        let (bank, base) = match bank {
            5 => (0, 0x4000),
            2 => (0, 0x8000),
            _ => (bank, PAGED),
        };
        (bank, base + start % 0x4000..base + start % 0x4000 + (end - start), start)
    });
    Ok(slots.collect())
}
