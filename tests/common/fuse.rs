//! Running a tape in Fuse, with no display.

use std::path::PathBuf;
use std::process::Command;

use tapesmith_emulator::Machine;
use tapesmith_machine::Target;

use crate::common::Folder;

/// Loads `tape` in Fuse, and gives these values at a visit to `address` after the first `visits`.
pub fn fuse(
    folder: &Folder,
    machine: &str,
    tape: &str,
    stop: (u16, u32),
    values: &[String],
) -> Vec<u32> {
    let (address, visits) = stop;
    let prints: String = values
        .iter()
        .map(|value| format!("print {value}\n"))
        .collect();
    let commands = format!(
        "break {address}\nignore 1 {visits}\ncommands 1\n{prints}exit 0\nend\n\
         break time 0 if spectrum:frames > 9000\ncommands 2\nexit 1\nend"
    );
    let output = Command::new("fuse")
        .args([
            "--machine",
            machine,
            "--tape",
            tape,
            "--debugger-command",
            &commands,
        ])
        .args(["--no-sound", "--speed", "100000", "--auto-load"])
        .env("SDL_VIDEODRIVER", "dummy")
        .env("HOME", folder.path(""))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{machine}: {output:?}");
    let said = String::from_utf8(output.stdout).unwrap();
    let number = |line: &str| u32::from_str_radix(line.strip_prefix("0x")?, 16).ok();
    said.lines().filter_map(number).collect()
}

/// Fuse looks for ROMs in the folder that it runs in. True if the +2A's are there too.
pub fn add_roms(folder: &Folder) -> bool {
    folder.write("48.rom", Machine::new(Target::Zx48).read(0, 0x4000));
    let mut machine = Machine::new(Target::Zx128);
    for rom in 0..2 {
        machine.set_paging(rom << 4);
        folder.write(&format!("128-{rom}.rom"), machine.read(0, 0x4000));
    }
    let Some(roms) = std::env::var_os("TAPESMITH_SPECTRUM_ROMS").map(PathBuf::from) else {
        return false;
    };
    for name in (0..4).map(|rom| format!("plus3-{rom}.rom")) {
        folder.write(&name, std::fs::read(roms.join(&name)).unwrap());
    }
    true
}
