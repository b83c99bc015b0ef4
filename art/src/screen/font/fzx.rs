//! FZX, Andrew Owen and Einar Saukas's format for proportional fonts.
//!
//! Three bytes give the height, the gap between glyphs and the last code. Each code from the space
//! on then has three more: a word with the distance from itself to the glyph's rows and, in its top
//! two bits, the kern; and a byte with the blank lines above those rows and their width less one.
//! A last word points past the rows.

use super::{Glyph, MAX_SIDE, MAX_SPACING};
use crate::Bitmap;

const HEADER_SIZE: usize = 3;
const ENTRY_SIZE: usize = 3;

struct Entry<'a> {
    kern: usize,
    top: usize,
    width: usize,
    rows: &'a [u8],
}

impl Entry<'_> {
    fn row_size(&self) -> usize {
        self.width.div_ceil(8)
    }

    fn pixel(&self, x: usize, y: usize) -> bool {
        let row = y.checked_sub(self.top);
        let byte = row.and_then(|row| self.rows.get(row * self.row_size() + x / 8));
        byte.is_some_and(|byte| byte << (x % 8) & 0x80 != 0)
    }

    /// The line after its last row.
    fn bottom(&self) -> usize {
        match self.rows.len().div_ceil(self.row_size()) {
            0 => 0,
            rows => self.top + rows,
        }
    }
}

/// The error says what is wrong with the bytes.
pub(super) fn read(bytes: &[u8]) -> Result<Vec<Glyph>, String> {
    let &[line_height, gap, last @ b' '..=u8::MAX, ..] = bytes else {
        return Err("it does not start as a .fzx font does".into());
    };
    let count = usize::from(last - b' ') + 1;
    let table_end = HEADER_SIZE + ENTRY_SIZE * count + 2;
    if bytes.len() < table_end {
        return Err(format!("it ends within its table of {count} characters"));
    }
    let gap = usize::from(gap);
    if gap > MAX_SPACING {
        return Err(format!(
            "it has {gap} pixels between glyphs, and the limit is {MAX_SPACING}"
        ));
    }
    let place = |index: usize| HEADER_SIZE + ENTRY_SIZE * index;
    let word = |at: usize| usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]));
    let start = |index: usize| place(index) + (word(place(index)) & 0x3FFF);

    let mut entries = Vec::new();
    for (index, code) in (b' '..=last).enumerate() {
        let rows = bytes.get(start(index)..start(index + 1));
        let Some(rows) = rows.filter(|_| start(index) >= table_end) else {
            let character = char::from(code);
            return Err(format!("the rows of {character:?} are not in the file"));
        };
        let sizes = usize::from(bytes[place(index) + 2]);
        entries.push(Entry {
            kern: word(place(index)) >> 14,
            top: sizes >> 4,
            width: (sizes & 15) + 1,
            rows,
        });
    }

    // Tails may hang below the stated height.
    let bottoms = entries.iter().map(Entry::bottom);
    let height = bottoms.fold(line_height.into(), usize::max);
    if !(1..=MAX_SIDE).contains(&height) {
        return Err(format!(
            "it is {height} lines high, and a font can be 1 to {MAX_SIDE}"
        ));
    }
    let glyph = |entry: &Entry| {
        // The pen never goes backwards.
        let kern = entry.kern.min(entry.width + gap - 1);
        Glyph {
            ink: Bitmap::from_fn(entry.width, height, |x, y| entry.pixel(x, y)),
            kern,
            advance: entry.width + gap - kern,
        }
    };
    Ok(entries.iter().map(glyph).collect())
}
