//! The program and its parts.

use std::ops::Range;

use tapesmith_source::{Diagnostic, Place, Result, parse_number};

use crate::Cpu;

/// What an assembler or the linker makes, and what tapes and the test bench are made from.
#[derive(Clone, Debug)]
pub struct Program {
    /// What it runs on.
    pub cpu: Cpu,
    /// The bytes to load, in the order in which they were made.
    pub segments: Vec<Segment>,
    /// Where it starts, if it says. See [`Program::start`].
    pub entry: Option<u16>,
    /// Labels and constants.
    pub symbols: Vec<Symbol>,
    /// Which statement made each run of bytes.
    pub lines: Vec<Line>,
    /// Instructions that address memory by a number or by the program's own label.
    pub references: Vec<Reference>,
    /// What each range of memory is for. An assembler lists only space that holds no bytes, as
    /// [`RegionKind::Variables`]; the linker lists everything.
    pub regions: Vec<Region>,
    /// The bundled sprite routines that were linked in, so that a test bench can check calls to them.
    pub sprite_routines: Vec<SpriteRoutine>,
}

/// Bytes that load at one address. They end at or before $10000.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Segment {
    /// Where the CPU sees the first.
    pub address: u16,
    /// The 128K RAM bank that they lie in, if one was chosen.
    pub bank: Option<u8>,
    /// The contents.
    pub bytes: Vec<u8>,
}

/// A name and its value.
#[derive(Clone, Debug)]
pub struct Symbol {
    /// In full, such as `module.label.local`.
    pub name: String,
    /// An address or a constant.
    pub value: i32,
    /// The bank of a label.
    pub bank: Option<u8>,
    /// Whether it marks an address in the program, as against a constant.
    pub is_label: bool,
    /// Where it is defined.
    pub place: Option<Place>,
}

/// The bytes of one statement.
#[derive(Clone, Debug)]
pub struct Line {
    /// Where they run.
    pub address: u16,
    /// Their bank, if one was chosen.
    pub bank: Option<u8>,
    /// How many there are.
    pub size: u32,
    /// An instruction, as against data or space.
    pub is_code: bool,
    /// The statement.
    pub place: Place,
}

/// An instruction that reads or writes a fixed address, or sets the stack pointer, with no name
/// from outside the source in its operand.
#[derive(Clone, Debug)]
pub struct Reference {
    /// The first byte that it touches. For `ld sp,n` that is n - 2.
    pub address: u16,
    /// How many bytes it touches.
    pub size: u8,
    /// The instruction.
    pub place: Place,
}

/// A range of memory with one use.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    /// What the memory map and messages call it.
    pub name: String,
    /// Its first byte.
    pub address: u16,
    /// Its bank, if one was chosen.
    pub bank: Option<u8>,
    /// Its length.
    pub size: u32,
    /// Its use.
    pub kind: RegionKind,
}

/// The use of a [`Region`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RegionKind {
    /// The user's own bytes.
    Program,
    /// The user's own space, which nothing loads.
    Variables,
    /// Kept clear by `reserve`.
    Reserved,
    /// Routines and their private tables, placed by the build. Only they may write here.
    Runtime,
    /// Sprite tables and data entries, placed by the build.
    Data,
    /// The runtime's space, which nothing loads, such as the background copy.
    Buffer,
    /// The stack as the loader leaves it.
    Stack,
    /// What the loader needs until the program starts.
    Loader,
}

/// One entry point of a sprite, such as `ball_draw_clipped`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SpriteRoutine {
    /// Its symbol.
    pub name: String,
    /// The sprite's name.
    pub sprite: String,
    /// Where it starts.
    pub address: u16,
    /// Its bank, if one was chosen.
    pub bank: Option<u8>,
    /// What it does.
    pub action: Action,
    /// Whether it takes signed positions that may be off screen.
    pub clipped: bool,
    /// How many frames the sprite has.
    pub frames: usize,
    /// A frame's width in pixels.
    pub width: usize,
    /// A frame's height in pixels.
    pub height: usize,
    /// x is rounded down to a multiple of this.
    pub step: u8,
    /// Whether it is drawn on the Oric's split line, so that x is 6 or more and y is made odd.
    pub split_line: bool,
}

/// What a [`SpriteRoutine`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// Draws to the screen, in any mode.
    Draw,
    /// Puts the background back.
    Erase,
    /// Draws to the screen and the background.
    Stamp,
}

impl Program {
    /// A program with nothing in it.
    pub fn new(cpu: Cpu) -> Program {
        Program {
            cpu,
            segments: Vec::new(),
            entry: None,
            symbols: Vec::new(),
            lines: Vec::new(),
            references: Vec::new(),
            regions: Vec::new(),
            sprite_routines: Vec::new(),
        }
    }

    /// A bare binary that loads at `origin`.
    pub fn from_bytes(cpu: Cpu, origin: u16, bytes: Vec<u8>) -> Result<Program> {
        Ok(Program { segments: vec![Segment::new(origin.into(), bytes)?], ..Program::new(cpu) })
    }

    /// Where it starts: at `entry`, else at the label `start`, else at its first byte.
    pub fn start(&self) -> Option<u16> {
        let label = || self.symbol("start").filter(|start| start.is_label).map(|start| start.value as u16);
        let first_byte =
            || self.segments.iter().find(|segment| !segment.bytes.is_empty()).map(|segment| segment.address);
        self.entry.or_else(label).or_else(first_byte)
    }

    /// The symbol of this name.
    pub fn symbol(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    /// The address that a user means by an entry: a number, or a symbol.
    pub fn entry_at(&self, text: &str) -> Result<u16> {
        let value = parse_number(text).or_else(|| self.symbol(text).map(|symbol| symbol.value.into()));
        value.and_then(|value| value.try_into().ok()).ok_or_else(|| {
            Diagnostic::error(format!("the entry `{text}` is neither an address nor a label of the program"))
                .help("write an address as 32768, 0x8000 or '$8000'")
                .suggest(text, self.symbols.iter().map(|symbol| symbol.name.as_str()))
                .into()
        })
    }
}

impl Segment {
    /// Bytes in no chosen bank, or an error if they run past the end of memory.
    pub fn new(address: u64, bytes: Vec<u8>) -> Result<Segment> {
        let end = address.saturating_add(bytes.len() as u64);
        match u16::try_from(address) {
            Ok(address) if end <= 0x10000 => Ok(Segment { address, bank: None, bytes }),
            _ => Err(Diagnostic::error(format!(
                "{} bytes at ${address:04X} run {} bytes past the end of memory",
                bytes.len(),
                end - 0x10000
            ))
            .help("load them lower, so that they end by $FFFF")
            .into()),
        }
    }

    /// The addresses that it covers.
    pub fn range(&self) -> Range<u32> {
        self.address.into()..u32::from(self.address) + self.bytes.len() as u32
    }
}

impl Region {
    /// The addresses that it covers.
    pub fn range(&self) -> Range<u32> {
        self.address.into()..u32::from(self.address) + self.size
    }
}
