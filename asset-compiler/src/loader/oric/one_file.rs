//! A packed program as one file that unpacks itself. It reads no tape, so it can be put on a disk
//! or behind another tool's fast loader.
//!
//! The file holds the blocks side by side, next to the loader's own place. The loader moves each to
//! where a tape would have loaded it.

use std::ops::Range;

use tapesmith_machine::RangeSet;

use super::script::paged;
use super::{JMP, SEI};
use crate::loader::memory::Chunk;
use crate::loader::plan::Step;

/// Such a file starts with `sei`, a jump to its loader, this mark and the program's entry.
const MARK: [u8; 3] = *b"ZX0";
const HEAD: u32 = 9;
const INY: u8 = 0xC8;
const DEY: u8 = 0x88;

/// Where the parts of the file lie.
pub(super) struct Layout {
    /// The whole file.
    pub range: Range<u32>,
    loader: Range<u32>,
    /// The blocks' bytes, in order, and where the first lies.
    blocks: Vec<u8>,
    first: u32,
}

impl Layout {
    /// Lays the file out around a loader whose `home` starts with room for the head, if the file
    /// then lies within `room`.
    pub fn new(steps: &[Step], home: &Range<u32>, room: &RangeSet, entry: u16) -> Option<Layout> {
        let blocks: Vec<u8> = loads(steps)
            .flat_map(|chunk| &chunk.bytes)
            .copied()
            .collect();
        let size = blocks.len() as u32;
        // Emulators and debuggers wait for the program at its entry, so the head keeps off it.
        let is_clear = |start: &u32| !(*start..start + HEAD).contains(&entry.into());
        let highest = home.start.checked_sub(size + HEAD);
        let below = highest.and_then(|highest| (0..=highest).rev().find(is_clear));
        let below = below.map(|start| (start..home.end, home.start - size));
        let above = (home.start..home.end + size, home.end);
        let fits = |range: &Range<u32>| {
            room.within(range.clone())
                .highest(range.len() as u32)
                .is_some()
        };
        let (range, first) = below
            .into_iter()
            .chain([above])
            .find(|(range, _)| fits(range))?;
        Some(Layout {
            range,
            loader: origin(home)..home.end,
            blocks,
            first,
        })
    }

    /// What `move` is told for each block, in an order in which none lands on one that has yet to
    /// move: those that go down from the lowest, and then the others from the highest.
    pub fn moves(&self, steps: &[Step]) -> Vec<String> {
        let mut down = Vec::new();
        let mut up = Vec::new();
        let mut from = self.first;
        for Chunk { address, bytes, .. } in loads(steps) {
            let (lacking, pages) = paged(bytes.len());
            let fields = |offset: u16, first: u8, [opcode, end, step]: [u8; 3]| {
                let [from, to] = [from, *address].map(|at| (at as u16).wrapping_add(offset));
                format!(" .word {from},{to}\n .byte {first},{pages},{opcode},{end},{step}\n")
            };
            if *address < from {
                down.push(fields(
                    u16::from(lacking).wrapping_neg(),
                    lacking,
                    [INY, 0, 1],
                ));
            } else {
                up.push(fields(
                    256 * (u16::from(pages) - 1),
                    !lacking,
                    [DEY, 255, 255],
                ));
            }
            from += bytes.len() as u32;
        }
        down.into_iter().chain(up.into_iter().rev()).collect()
    }

    /// The file's bytes, with the loader's `code`.
    pub fn bytes(&self, code: &[u8], entry: u16) -> Vec<u8> {
        let [loader, entry] = [self.loader.start as u16, entry].map(u16::to_le_bytes);
        let head = [&[SEI, JMP], &loader[..], &MARK, &entry].concat();
        let mut bytes = vec![0; self.range.len()];
        for (address, part) in [
            (self.range.start, &head[..]),
            (self.first, &self.blocks),
            (self.loader.start, code),
        ] {
            bytes[(address - self.range.start) as usize..][..part.len()].copy_from_slice(part);
        }
        bytes
    }
}

/// Where the code of a loader starts, in a `home` that also has room for the head.
pub(super) fn origin(home: &Range<u32>) -> u32 {
    home.start + HEAD
}

fn loads(steps: &[Step]) -> impl Iterator<Item = &Chunk> {
    steps.iter().filter_map(Step::loaded)
}

/// The program's entry, if `bytes` are such a file.
pub(super) fn entry_of(bytes: &[u8]) -> Option<u16> {
    match *bytes {
        [SEI, JMP, _, _, z, x, zero, low, high, ..] if [z, x, zero] == MARK => {
            Some(u16::from_le_bytes([low, high]))
        }
        _ => None,
    }
}
