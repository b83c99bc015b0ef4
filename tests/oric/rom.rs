//! Tapes that lean on the ROM, and the ROM that a user names for all projects.

use std::process::{Command, Output};

use tapesmith_asset_compiler::Target;
use tapesmith_tape::{OricFile, Tape};

use crate::common::{Folder, assert_says};

/// A tape of one BASIC program that does not start itself, with an RTS at $0520.
fn basic_tape(lines: &[&[u8]]) -> Folder {
    let mut bytes = Vec::new();
    for (number, line) in (1..).zip(lines) {
        let next = 0x0501 + (bytes.len() + line.len() + 5) as u16;
        bytes.extend([&next.to_le_bytes()[..], &[number, 0], line, &[0]].concat());
    }
    bytes.resize(0x1F, 0);
    // INC $4000, RTS.
    bytes.extend([0xEE, 0x00, 0x40, 0x60]);
    let file = OricFile {
        kind: OricFile::BASIC,
        ..OricFile::code("", 0x0501, bytes, false)
    };
    let folder = Folder::new();
    folder.write("a.tap", Tape::Oric(vec![file]).to_tap().unwrap());
    folder
}

#[test]
fn basic_that_is_one_call_is_run_and_any_more_is_refused() {
    let call = b"\xBF#520";
    for lines in [&[&call[..]][..], &[b"\xBF 1312:\x80"], &[call, b"\x80"]] {
        let folder = basic_tape(lines);
        folder.ok("run a.tap --frames 2 --dump memory");
        assert_eq!(folder.read("memory")[0x4000], 0x56);
    }
    let print = b"\xBA1";
    for lines in [&[&print[..]][..], &[b"\xBF#520:\xBA1"], &[call, print]] {
        let error = basic_tape(lines).fails("run a.tap --frames 2");
        assert_says(&error, &["BASIC", "--rom"]);
    }
}

#[test]
#[ignore = "needs cc65"]
fn cc65s_default_tape_prints_and_reads_keys() {
    let source = r#"
        #include <atmos.h>
        #include <conio.h>
        #include <stdio.h>
        int main(void) {
            char line[20];
            clrscr();
            printf("\nsix is %d\n", 6);
            fgets(line, sizeof line, stdin);
            printf("got %s", line);
            atmos_ping();
            cputsxy(2, 9, "key ");
            cputc(cgetc());
            return 0;
        }"#;
    let folder = Folder::new();
    folder.write("a.c", source);
    let mut compiler = Command::new("cl65");
    compiler.args(["-t", "atmos", "-o", "a.tap", "a.c"]);
    let status = compiler.current_dir(folder.path("")).status().unwrap();
    assert!(status.success());
    let keys = ["wait", "shift+h", "x", "delete", "i", "enter", "q", "wait"].join(" 8,wait 4,");
    let mut run = tapesmith(&folder, "run a.tap --dump memory --keys");
    assert!(run.arg(keys + " 8").status().unwrap().success());
    let memory = folder.read("memory");
    // Without the cursor.
    let text: Vec<_> = memory[0xBB80..0xBFE0]
        .iter()
        .map(|byte| byte & 0x7F)
        .collect();
    let rows = text.chunks(40);
    let rows = rows.map(|row| String::from_utf8_lossy(&row[2..]).trim().to_owned());
    let rows: Vec<_> = rows.filter(|row| !row.is_empty()).collect();
    assert_eq!(rows, ["six is 6", "Hi", "got Hi", "key q"]);
}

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
