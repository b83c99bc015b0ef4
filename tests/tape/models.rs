//! Spectrums that are no targets of their own: the 16K, the +2A and +3, and one with Interface 1.

use tapesmith_emulator::{Bench, Machine, Register};
use tapesmith_machine::Target;

use crate::cases::{Case, Part};
use crate::common::Folder;
use crate::fuse::{add_roms, fuse};
use crate::loading::{check, program};

/// A 48K in which BASIC has been moved up as Interface 1 moves it: by the ROM's MAKE-ROOM.
fn with_interface_1() -> Machine {
    let mut machine = Machine::new(Target::Zx48);
    let [low, high] = machine.pc().to_le_bytes();
    // Saves the registers, makes 58 bytes of room after $5CB5, and goes back.
    let code = [
        0xF5, 0xC5, 0xD5, 0xE5, 0x21, 0xB5, 0x5C, 0x01, 58, 0, 0xCD, 0x55, 0x16, 0xE1, 0xD1, 0xC1,
        0xF1, 0xC3, low, high,
    ];
    machine.write(0xF000, &code);
    machine.set(Register::PC, 0xF000);
    machine.run_frames(2).unwrap();
    assert_eq!(machine.peek_word(23635), 23755 + 58);
    machine
}

fn case(address: u16, size: usize, flags: &'static str) -> Case {
    let parts: &[Part] = vec![(0, address, size)].leak();
    Case {
        parts,
        flags,
        ..Case::named("plain")
    }
}

#[test]
fn a_program_at_any_low_address_loads_with_interface_1() {
    let machine = with_interface_1();
    for address in (23800..24500).step_by(50).chain([23983, 24063, 24064]) {
        for flags in ["", "--compress"] {
            let packed = case(address, 600, flags).pack("-o game.tap");
            let name = format!("{address} {flags}");
            let tape = packed.folder.tape("game.tap");
            let bench = Bench::load_on(machine.clone(), &tape, &program(Target::Zx48, &packed));
            check(
                &name,
                &bench.unwrap_or_else(|error| panic!("{name}: {error}")),
                &packed,
            );
        }
    }
}

#[test]
#[ignore = "needs Fuse"]
fn a_program_that_fits_loads_on_fuses_16k() {
    let everything = "--screen picture --compress";
    for (address, size, flags) in [
        (24576, 8192, ""),
        (24576, 8192, everything),
        (25000, 2000, everything),
        (23800, 3000, ""),
        (23800, 8000, everything),
        (24000, 8768, everything),
    ] {
        let packed = case(address, size, flags).pack("-o game.tap");
        add_roms(&packed.folder);
        let bytes = packed
            .memory
            .iter()
            .flat_map(|(_, start, bytes)| (*start..).zip(bytes));
        let (peeks, wanted): (Vec<String>, Vec<u32>) = bytes
            .step_by(97)
            .map(|(at, &byte)| (format!("[{at}]"), u32::from(byte)))
            .unzip();
        let seen = fuse(&packed.folder, "16", "game.tap", (address, 1), &peeks);
        assert_eq!(seen, wanted, "{address} {flags}");
    }
}

/// Pages bank 3 and flips the screens, and notes what is in force after an interrupt.
const PAGES_AND_FLIPS: &str = " org $8000
start: jr main
done: jr done
seen: db 0
main: ld bc,$7ffd
 ld a,$13
 out (c),a
 ld a,77
 ld ($c000),a
 halt
 halt
 ld a,($c000)
 ld (seen),a
 call screen_flip
 call screen_flip
 halt
 halt
 jr done";

#[test]
#[ignore = "needs Fuse; the +2A and +3 are tried if TAPESMITH_SPECTRUM_ROMS names a folder with their ROMs"]
fn paging_and_flipping_outlast_interrupts_in_fuse() {
    let own_loader = "10 CLEAR {clear}: LOAD \"\"CODE : RANDOMIZE USR {entry}";
    for tape in [
        "",
        "compress = true",
        "turbo = true",
        "turbo = true\nbaud = 'max'",
        "loader = 'a.bas'",
    ] {
        let rest = format!("[tape]\nformats = ['tzx']\n{tape}");
        let folder = Folder::project(Target::Zx128, PAGES_AND_FLIPS, &rest);
        folder.write("a.bas", own_loader).ok("build");
        let mut machines = vec!["128"];
        if add_roms(&folder) {
            machines.extend(["plus2a", "plus3"]);
        }
        for machine in machines {
            let values = ["[0x8004]".into(), "ula:mem7ffd & 0x18".into()];
            let seen = fuse(&folder, machine, "build/game.tzx", (0x8002, 1), &values);
            assert_eq!(seen, [77, 0x18], "{machine}: {tape}");
        }
    }
}
