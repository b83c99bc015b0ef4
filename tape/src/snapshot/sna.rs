//! The `.sna` format.

use tapesmith_machine::Bank;
use tapesmith_machine::spectrum::BANKS;

use super::{BANK, Registers, Snapshot};
use crate::Parsed;

const HEADER: usize = 27;
const SIZE_48K: usize = HEADER + 3 * BANK;

/// The banks of a 128K file: the three that the CPU sees, then the rest.
fn order(paging: u8) -> Vec<usize> {
    let fixed = BANKS
        .slots
        .into_iter()
        .flatten()
        .filter(|&bank| BANKS.is_always_in_view(bank));
    let seen: Vec<Bank> = fixed.chain([Bank::from(paging) % BANKS.count]).collect();
    let rest = (0..BANKS.count).filter(|bank| !seen.contains(bank));
    seen.iter().copied().chain(rest).map(usize::from).collect()
}

pub(super) fn read(bytes: &[u8]) -> Parsed<Snapshot> {
    let paging = bytes.get(SIZE_48K + 2).copied();
    let wanted = paging.map_or(SIZE_48K, |paging| HEADER + 4 + BANK * order(paging).len());
    if bytes.len() != wanted {
        return Err(format!(
            "it has {} bytes, where a .sna file has 49179, 131103 or 147487",
            bytes.len()
        ));
    }
    let word = |at: usize| u16::from_le_bytes([bytes[at], bytes[at + 1]]);
    let [hl2, de2, bc2, af2, hl, de, bc, iy, ix, af, sp] =
        [1, 3, 5, 7, 9, 11, 13, 15, 17, 21, 23].map(word);
    let i = bytes[0];
    let r = bytes[20];
    let im = (bytes[25] & 3).min(2);
    let iff1 = bytes[19] & 4 != 0;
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
        pc: 0,
        i,
        r,
        iff1,
        iff2: iff1,
        im,
    };
    let ram = bytes[HEADER..SIZE_48K].to_vec();
    let mut snapshot = Snapshot {
        registers,
        border: bytes[26] & 7,
        paging,
        ram,
        ..Snapshot::default()
    };
    if let Some(paging) = paging {
        let stored = std::mem::replace(&mut snapshot.ram, vec![0; 8 * BANK]);
        for (bank, page) in order(paging).into_iter().zip(
            stored
                .chunks(BANK)
                .chain(bytes[SIZE_48K + 4..].chunks(BANK)),
        ) {
            snapshot.ram[bank * BANK..][..BANK].copy_from_slice(page);
        }
        snapshot.registers.pc = word(SIZE_48K);
    } else if (0x4000..0xFFFF).contains(&sp) {
        snapshot.registers.pc = word(HEADER + usize::from(sp) - BANK);
        snapshot.registers.sp = sp.wrapping_add(2);
    } else {
        return Err(format!(
            "its stack, which holds PC, is at ${sp:04X}, outside RAM"
        ));
    }
    Ok(snapshot)
}

pub(super) fn write(snapshot: &Snapshot) -> Option<Vec<u8>> {
    let mut r = snapshot.registers;
    let body = if let Some(paging) = snapshot.paging {
        let banks: Vec<&[u8]> = order(paging)
            .into_iter()
            .map(|bank| snapshot.bank(bank))
            .collect();
        [
            &banks[..3].concat()[..],
            &r.pc.to_le_bytes(),
            &[paging, 0],
            &banks[3..].concat(),
        ]
        .concat()
    } else {
        r.sp = r.sp.wrapping_sub(2);
        let mut ram = snapshot.ram.clone();
        ram.get_mut(snapshot.offset(r.sp, None)?..)?
            .get_mut(..2)?
            .copy_from_slice(&r.pc.to_le_bytes());
        ram
    };
    let pairs = [r.hl2, r.de2, r.bc2, r.af2, r.hl, r.de, r.bc, r.iy, r.ix].map(u16::to_le_bytes);
    let af = r.af.to_le_bytes();
    let sp = r.sp.to_le_bytes();
    Some(
        [
            &[r.i],
            pairs.as_flattened(),
            &[u8::from(r.iff2) << 2, r.r],
            &af,
            &sp,
            &[r.im, snapshot.border],
            &body,
        ]
        .concat(),
    )
}
