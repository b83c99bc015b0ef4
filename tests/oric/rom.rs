//! Tapes that lean on the ROM, and the ROM that a user names for all projects.

use std::process::{Command, Output};

use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};

fn tapesmith(folder: &Folder, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_tapesmith"));
    command.args(arguments.split(' '));
    command.current_dir(folder.path(""));
    command
}

fn with_own_rom(folder: &Folder, machine: &str, rom: &str, arguments: &str) -> Output {
    let mut command = tapesmith(folder, arguments);
    command.env(format!("TAPESMITH_ROM_{machine}"), folder.path(rom));
    command.output().unwrap()
}

/// A project, and two copies of the Spectrum's ROM that differ in a byte that it does not use.
fn project_and_roms(manifest: &str) -> Folder {
    let source = " org $8000\nstart: ld a,($3900)\n ld (seen),a\nstop: jr stop\nseen: db 9";
    let folder = Folder::project(Target::Zx48, source, manifest);
    let mut image = tapesmith_emulator::Machine::new(Target::Zx48).read(0, 0x4000);
    for mark in [1, 2] {
        image[0x3900] = mark;
        folder.write(&format!("{mark}.rom"), &image);
    }
    folder
}

#[test]
fn a_users_own_rom_yields_to_the_flag_and_the_manifest() {
    for (machine, manifest, flag, mark) in [
        ("ZX48", "", "", 1),
        ("ORIC", "", "", 255),
        ("ZX48", "", " --rom 2.rom", 2),
        ("ZX48", "[emulator]\nrom = '2.rom'", "", 2),
    ] {
        let folder = project_and_roms(manifest);
        let arguments = format!("run --frames 1 --dump memory{flag}");
        let output = with_own_rom(&folder, machine, "1.rom", &arguments);
        assert!(output.status.success(), "{output:?}");
        assert_eq!(folder.read("memory")[0x8008], mark, "{manifest}{flag}");
    }
}

#[test]
fn a_users_own_rom_does_not_change_tests() {
    let folder = project_and_roms("[[test]]\nframes = 1\nmemory = { seen = 255 }");
    let output = with_own_rom(&folder, "ZX48", "1.rom", "test");
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn a_wrong_own_rom_is_traced_to_its_variable() {
    let folder = Folder::project(Target::Oric, "*= $0600\nstart jmp start", "");
    for rom in ["missing.rom", "main.s"] {
        let output = with_own_rom(&folder, "ORIC", rom, "run");
        assert_eq!(output.status.code(), Some(1));
        let error = String::from_utf8_lossy(&output.stderr);
        assert_says(&error, &["TAPESMITH_ROM_ORIC", rom]);
    }
}
