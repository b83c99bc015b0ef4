//! A Spectrum as BASIC leaves it, so that a program in a snapshot can use the ROM.

use super::{BANK, Registers, Snapshot};

/// The system variables that are not zero while an empty BASIC program calls USR.
const VARIABLES: [(u16, &[u8]); 16] = [
    (0x5B5C, &[0x10]),                                       // BANKM, on a 128K
    (0x5C00, &[0xFF, 0, 0, 0, 0xFF]),                        // KSTATE: no key down
    (0x5C09, &[35, 5]),                                      // REPDEL, REPPER
    (0x5C10, &[1, 0, 6, 0, 11, 0, 1, 0, 1, 0, 6, 0, 16, 0]), // STRMS
    (0x5C36, &[0x00, 0x3C, 0x40, 0, 0xFF, 0xCC]),            // CHARS, RASP, PIP, ERR_NR, FLAGS
    (0x5C44, &[0xFF, 0xFE, 0xFF, 1, 0x38]),                  // NSPPC, PPC, SUBPPC, BORDCR
    (0x5C4B, &[0xCB, 0x5C, 0, 0, 0xB6, 0x5C, 0xBB, 0x5C]),   // VARS, DEST, CHANS, CURCHL
    (0x5C53, &[0xCB, 0x5C, 0xCB, 0x5C, 0xCA, 0x5C]),         // PROG, NXTLIN, DATADD
    (0x5C59, &[0xCC, 0x5C, 0xCC, 0x5C, 0xCC, 0x5C]),         // E_LINE, K_CUR, CH_ADD
    (0x5C61, &[0xCE, 0x5C, 0xCE, 0x5C, 0xCE, 0x5C]),         // WORKSP, STKBOT, STKEND
    (0x5C68, &[0x92, 0x5C, 0, 2]),                           // MEM, FLAGS2, DF_SZ
    (0x5C7B, &[0x58, 0xFF, 0, 0, 33, 0x00, 0x5B, 33, 23]),   // UDG, COORDS, P_POSN, PR_CC, ECHO_E
    (0x5C84, &[0x00, 0x40, 0xE0, 0x50, 33, 24, 33, 23]),     // DF_CC, DF_CCL, S_POSN, SPOSNL
    (0x5C8C, &[1, 0x38, 0, 0x38]),                           // SCR_CT, ATTR_P, MASK_P, ATTR_T
    (0x5CB4, &[0xFF, 0xFF]),                                 // P_RAMT
    (0x5CCA, &[0x80, 0x80, 0x0D, 0x80]), // the ends of the channels, variables and edit line
];
/// Each channel's output routine, input routine and letter, from $5CB6.
const CHANNELS: [(u16, u16, u8); 4] = [
    (0x09F4, 0x10A8, b'K'),
    (0x09F4, 0x15C4, b'S'),
    (0x0F81, 0x15C4, b'R'),
    (0x09F4, 0x15C4, b'P'),
];
const ERR_SP: u16 = 0x5C3D;
const RAMTOP: u16 = 0x5CB2;
/// Where BASIC goes when a command ends, to print its report.
const MAIN_4: u16 = 0x1303;

impl Snapshot {
    /// A machine with a white screen and BASIC's variables, about to run `entry` with interrupts
    /// on. The stack lies just under `stack` (0 for the top of memory); a RET from it ends in
    /// BASIC's report.
    pub fn fresh(has_banks: bool, entry: u16, stack: u16) -> Snapshot {
        let sp = stack.wrapping_sub(4);
        let registers = Registers {
            pc: entry,
            bc: entry,
            sp,
            iy: 0x5C3A,
            hl2: 0x2758,
            ..Registers::default()
        };
        let mut snapshot = Snapshot {
            registers: Registers {
                i: 0x3F,
                im: 1,
                iff1: true,
                iff2: true,
                ..registers
            },
            border: 7,
            paging: has_banks.then_some(0x10),
            ram: vec![0; if has_banks { 8 } else { 3 } * BANK],
            ..Snapshot::default()
        };
        snapshot.store(0x5800, None, &[0x38; 768]);
        for (address, bytes) in &VARIABLES[usize::from(!has_banks)..] {
            snapshot.store(*address, None, bytes);
        }
        for (address, (output, input, letter)) in (0x5CB6..).step_by(5).zip(CHANNELS) {
            snapshot.store(
                address,
                None,
                &[&output.to_le_bytes()[..], &input.to_le_bytes(), &[letter]].concat(),
            );
        }
        snapshot.store(ERR_SP, None, &sp.to_le_bytes());
        snapshot.store(RAMTOP, None, &stack.wrapping_sub(1).to_le_bytes());
        snapshot.store(
            sp,
            None,
            [MAIN_4, 0x3E00].map(u16::to_le_bytes).as_flattened(),
        );
        snapshot
    }
}
