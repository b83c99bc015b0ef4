//! The `.z80` format: all three versions are read, and the third is written.

use super::{BANK, Registers, Snapshot};
use crate::Parsed;

const HEADER: usize = 30;
const MARK: u8 = 0xED;

/// The file's number for each 16K of [`Snapshot::ram`].
fn pages(has_banks: bool) -> &'static [u8] {
    if has_banks {
        &[3, 4, 5, 6, 7, 8, 9, 10]
    } else {
        &[8, 4, 5]
    }
}

pub(super) fn read(bytes: &[u8]) -> Parsed<Snapshot> {
    let cut = || "it is cut short, or is not a .z80 file".to_string();
    let (head, rest) = bytes.split_first_chunk::<HEADER>().ok_or_else(cut)?;
    let word = |at: usize| u16::from_le_bytes([head[at], head[at + 1]]);
    let [bc, hl, pc, sp, de, bc2, de2, hl2, iy, ix] =
        [2, 4, 6, 8, 13, 15, 17, 19, 23, 25].map(word);
    let [af, af2] = [0, 21].map(|at| word(at).swap_bytes());
    let flags = if head[12] == 0xFF { 1 } else { head[12] };
    let i = head[10];
    let r = head[11] & 0x7F | flags << 7;
    let im = (head[29] & 3).min(2);
    let iff1 = head[27] != 0;
    let iff2 = head[28] != 0;
    let registers = Registers {
        af,
        bc,
        de,
        hl,
        af2,
        bc2,
        de2,
        hl2,
        ix,
        iy,
        sp,
        pc,
        i,
        r,
        iff1,
        iff2,
        im,
    };
    let mut snapshot = Snapshot {
        registers,
        border: flags >> 1 & 7,
        ..Snapshot::default()
    };
    if pc != 0 {
        snapshot.ram = expand(rest, flags & 0x20 != 0, 3 * BANK).ok_or_else(cut)?;
        return Ok(snapshot);
    }
    let (length, rest) = rest.split_first_chunk().ok_or_else(cut)?;
    let length = usize::from(u16::from_le_bytes(*length));
    let (extra, mut rest) = rest
        .split_at_checked(length)
        .filter(|_| matches!(length, 23 | 54 | 55))
        .ok_or_else(cut)?;
    let has_banks = match (extra[2], length) {
        (3, 23) | (4..=9 | 12 | 13, _) => true,
        (0 | 1 | 3, _) => false,
        (model, _) => {
            return Err(format!(
                "it is of machine {model}, which is not a 48K or a 128K Spectrum"
            ));
        }
    };
    snapshot.registers.pc = u16::from_le_bytes([extra[0], extra[1]]);
    snapshot.paging = has_banks.then_some(extra[3]);
    snapshot.ay_selected = extra[6];
    snapshot.ay.copy_from_slice(&extra[7..23]);
    let mut found = vec![None; pages(has_banks).len()];
    while let Some((&[low, high, page], tail)) = rest.split_first_chunk() {
        let length = u16::from_le_bytes([low, high]);
        let (body, tail) = tail
            .split_at_checked(if length == 0xFFFF {
                BANK
            } else {
                length.into()
            })
            .ok_or_else(cut)?;
        if let Some(index) = pages(has_banks).iter().position(|&known| known == page) {
            found[index] = Some((body, length != 0xFFFF));
        }
        rest = tail;
    }
    for page in found {
        snapshot.ram.extend(
            page.and_then(|(body, packed)| expand(body, packed, BANK))
                .ok_or_else(cut)?,
        );
    }
    Ok(snapshot)
}

fn expand(mut bytes: &[u8], packed: bool, size: usize) -> Option<Vec<u8>> {
    let mut out = Vec::with_capacity(size);
    while out.len() < size {
        let (count, byte, rest) = match bytes {
            [MARK, MARK, count, byte, rest @ ..] if packed => (*count, *byte, rest),
            [byte, rest @ ..] => (1, *byte, rest),
            [] => return None,
        };
        out.resize(size.min(out.len() + usize::from(count)), byte);
        bytes = rest;
    }
    Some(out)
}

fn squeeze(mut page: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    while let [byte, ..] = *page {
        let run = page
            .iter()
            .take(255)
            .take_while(|&&next| next == byte)
            .count();
        if run >= if byte == MARK { 2 } else { 5 } {
            out.extend([MARK, MARK, run as u8, byte]);
            page = &page[run..];
        } else {
            // The byte after a lone mark is always literal, or the two would read as a run.
            let (literal, rest) = page.split_at(page.len().min(if byte == MARK { 2 } else { 1 }));
            out.extend(literal);
            page = rest;
        }
    }
    out
}

pub(super) fn write(snapshot: &Snapshot) -> Vec<u8> {
    let r = &snapshot.registers;
    let words = |words: &[u16]| {
        words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect::<Vec<_>>()
    };
    let mut out = words(&[r.af.swap_bytes(), r.bc, r.hl, 0, r.sp]);
    out.extend([r.i, r.r & 0x7F, r.r >> 7 | snapshot.border << 1]);
    out.extend(words(&[
        r.de,
        r.bc2,
        r.de2,
        r.hl2,
        r.af2.swap_bytes(),
        r.iy,
        r.ix,
    ]));
    out.extend([r.iff1.into(), r.iff2.into(), r.im]);
    out.extend(words(&[54, r.pc]));
    out.extend([
        if snapshot.paging.is_some() { 4 } else { 0 },
        snapshot.paging.unwrap_or(0),
        0,
        0,
        snapshot.ay_selected,
    ]);
    out.extend(snapshot.ay);
    // The clock counts down through each quarter of a frame. This is just after the interrupt.
    out.extend(words(&[17_000]));
    out.extend([3, 0, 0, 0, 0xFF, 0xFF]);
    out.resize(HEADER + 2 + 54, 0);
    for (index, &number) in pages(snapshot.paging.is_some()).iter().enumerate() {
        let page = snapshot.bank(index);
        let packed = squeeze(snapshot.bank(index));
        let (length, body) = if packed.len() < BANK {
            (packed.len() as u16, &packed[..])
        } else {
            (0xFFFF, page)
        };
        out.extend([&length.to_le_bytes()[..], &[number], body].concat());
    }
    out
}
