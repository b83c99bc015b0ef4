//! Programs that we did not write as judges: SkoolKit with the real ROMs, and Fuse's tzxlist.

use std::path::PathBuf;

use tapesmith_machine::Target;

use crate::cases::{Case, Packed, SPECTRUM, stretched};
use crate::common::Folder;

/// Plays `tape` from its pulses. A turbo tape is played with contention, which its timing must
/// allow for.
fn load(packed: &Packed, name: &str, tape: &str, target: Target, is_turbo: bool) {
    let machine = if target == Target::Zx128 { 128 } else { 48 };
    let words = format!(
        "-c fast-load=0 -c machine={machine} -c cmio={} --start {} {tape} loaded.z80",
        u8::from(is_turbo),
        packed.entry
    );
    let said = String::from_utf8(packed.folder.run("tap2sna.py", &words).stdout).unwrap();
    assert!(said.contains("PC at start address"), "{name}: {said}");
    check(packed, name, "loaded.z80");
}

fn check(packed: &Packed, name: &str, file: &str) {
    let snapshot = packed.folder.snapshot(file);
    assert_eq!(snapshot.registers.pc, packed.entry, "{name}");
    packed.check(name, Some(snapshot.registers.sp), |bank, address| {
        snapshot.ram[snapshot.offset(address, Some(bank.into())).unwrap()]
    });
}

fn load_each(cases: impl Iterator<Item = &'static Case>) {
    for case in cases {
        let packed = case.pack("-o game.tzx");
        let listed = packed.folder.run("tzxlist", "game.tzx");
        assert!(
            listed.status.success() && listed.stderr.is_empty(),
            "{}: {listed:?}",
            case.name
        );
        assert!(
            !String::from_utf8_lossy(&listed.stdout).contains("FAIL"),
            "{}: {listed:?}",
            case.name
        );
        load(
            &packed,
            case.name,
            "game.tzx",
            case.target,
            case.flags.contains("--turbo"),
        );
    }
}

#[test]
#[ignore = "needs SkoolKit and tzxlist"]
fn every_tape_at_the_roms_speed_loads_in_skoolkit() {
    load_each(
        SPECTRUM
            .iter()
            .filter(|case| !case.flags.contains("--turbo")),
    );
}

#[test]
#[ignore = "needs SkoolKit and tzxlist"]
fn every_turbo_tape_loads_in_skoolkit() {
    load_each(
        SPECTRUM
            .iter()
            .filter(|case| case.flags.contains("--turbo")),
    );
}

#[test]
#[ignore = "needs SkoolKit"]
fn the_tap_beside_a_turbo_tape_and_a_48k_tape_on_a_128k_load_too() {
    let packed = Case::named("everything").pack("-o game.tap -o game.tzx");
    load(&packed, "the .tap", "game.tap", Target::Zx48, false);
    load(&packed, "on a 128K", "game.tzx", Target::Zx128, true);
}

#[test]
#[ignore = "needs SkoolKit"]
fn slow_basic_loads_whether_or_not_skoolkits_player_waits() {
    let lines = "10 CIRCLE 128,88,60: BEEP 6,0";
    let loads = "10 BEEP 6,0: LOAD \"moon\"CODE : RANDOMIZE USR {entry}";
    for (basic, flags, tape) in [
        (lines, "", "game.tap"),
        (lines, "--compress", "game.tap"),
        (lines, "--turbo", "game.tzx"),
        (loads, "", "game.tap"),
    ] {
        let packed = Case {
            basic,
            flags,
            ..Case::named("plain")
        }
        .pack(&format!("-o {tape}"));
        for player in ["-c fast-load=1", "-c fast-load=0 -c pause=0"] {
            let words = format!("{player} --start 32768 {tape} loaded.z80");
            let said = String::from_utf8(packed.folder.run("tap2sna.py", &words).stdout).unwrap();
            assert!(
                said.contains("PC at start address"),
                "{basic} {flags}: {said}"
            );
            check(&packed, basic, "loaded.z80");
        }
    }
}

#[test]
#[ignore = "needs SkoolKit"]
fn skoolkit_reads_our_snapshots() {
    for name in ["a loading screen", "banks"] {
        let packed = Case::named(name).pack("-o game.sna -o game.z80");
        for file in ["game.sna", "game.z80"] {
            // Runs the entry's jump to itself, and saves the machine again.
            assert!(
                packed
                    .folder
                    .run("trace.py", &format!("-n -m 1 {file} again.z80"))
                    .status
                    .success()
            );
            check(&packed, file, "again.z80");
        }
    }
}

#[test]
#[ignore = "needs SkoolKit and the reference material"]
fn reference_a_screen_and_16k_of_code_load_in_51_seconds_on_a_fast_or_slow_player() {
    let shared = PathBuf::from(std::env::var_os("TAPESMITH_SHARED").unwrap());
    let picture = std::fs::read(shared.join("data/art/genesis_loading.scr")).unwrap();
    let folder = Folder::new();
    // The code is the ROM, as SkoolKit saves it from a machine that has not run.
    folder.write(
        "rom.asm",
        "ld hl,0\n ld de,$8000\n ld bc,$4000\n ldir\n".replace("ld hl", " org $6000\n ld hl"),
    );
    folder.ok("asm rom.asm -o rom.bin");
    folder.ok("tape pack rom.bin@0x6000 --target zx48 -o rom.z80");
    assert!(
        folder
            .run("trace.py", "-n -S 24587 rom.z80 copied.z80")
            .status
            .success()
    );
    folder.ok("tape extract copied.z80 -o .");
    let code = folder.read("ram-4000.bin")[0x4000..0x8000].to_vec();
    assert_eq!(code[..2], [0xF3, 0xAF]);

    folder.write("title.scr", &picture).write("code.bin", &code);
    folder.ok(
        "tape pack code.bin --target zx48 --origin 32768 --screen title.scr --compress --turbo -o game.tzx",
    );
    let tape = folder.tape("game.tzx");
    assert!(tape.seconds() <= 51.0, "{} seconds", tape.seconds());
    let packed = Packed {
        folder,
        entry: 32768,
        memory: vec![(0, 0x4000, picture), (0, 32768, code)],
    };
    for percent in [97, 100, 103] {
        packed
            .folder
            .write("played.tzx", stretched(&tape, percent).to_tzx().unwrap());
        load(
            &packed,
            &format!("{percent}%"),
            "played.tzx",
            Target::Zx48,
            true,
        );
    }
}
