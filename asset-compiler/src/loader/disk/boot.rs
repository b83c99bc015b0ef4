//! Track 0: what each interface's ROM looks for, and the driver that both boot sectors read.
//!
//! A Jasmin runs sector 1. A Microdisc takes that sector for a description of the disk, follows it
//! to the directory in sector 3, and runs the file SYSTEM.DOS, which is sector 2.

use tapesmith_machine::{Cpu, Family};
use tapesmith_source::Result;
use tapesmith_tape::{OricDisk, Sector};

use super::{constants, driver};
use crate::loader::{assemble, routine};

const SYSTEM_FILE: u8 = 2;
const DIRECTORY: u8 = 3;
const DRIVER: u8 = 4;

/// The disk's name, and where sector 1 has it.
const LABEL: &str = "TAPESMITH";
const LABEL_AT: usize = 24;

const JASMIN_ORIGIN: u16 = 0x0400;
/// From a Microdisc's controller to a Jasmin's.
const JASMIN_PORTS: u16 = 0x03F4 - 0x0310;
/// A Microdisc shows the text that the file has put here, so the file starts with a 0.
const MICRODISC_ORIGIN: u16 = 0x9FD0;

/// Whether these are the boot sectors of `disk`.
pub(super) fn is_on(disk: &OricDisk) -> bool {
    let first = disk.find(0, 0, 1);
    first.is_some_and(|sector| disk.data(sector)[LABEL_AT..].starts_with(LABEL.as_bytes()))
}

/// The first sectors of the disk. `script` is the operands of the request that loads the program's
/// loader.
pub(super) fn system(entry: u16, script: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    for sectors in [
        jasmin()?,
        microdisc()?,
        directory(),
        resident(entry, script)?,
    ] {
        bytes.extend(sectors);
        bytes.resize(bytes.len().next_multiple_of(Sector::SIZE), 0);
    }
    Ok(bytes)
}

fn boot_code(origin: u16, ports: u16, head: &str) -> Result<Vec<u8>> {
    let end = usize::from(DRIVER) + driver().len() / Sector::SIZE;
    let source = format!(
        "{}boot_ports = {ports}\nboot_first = {DRIVER}\nboot_end = {end}\n *= {origin}\n{head}\n{}",
        constants(),
        routine(Family::Oric, "disk/boot")
    );
    Ok(assemble(Cpu::M6502, source)?.bytes)
}

fn jasmin() -> Result<Vec<u8>> {
    // A Microdisc wants a first byte that is not 0, and the directory's sector and track at 18.
    let head = format!(" jmp boot\n .dsb 15,0\n .byt {DIRECTORY},0,0,0,0,0,\"{LABEL}\"");
    boot_code(JASMIN_ORIGIN, JASMIN_PORTS, &head)
}

fn microdisc() -> Result<Vec<u8>> {
    let code = boot_code(MICRODISC_ORIGIN, 0, " .byt 0")?;
    let last = MICRODISC_ORIGIN + code.len() as u16 - 1;
    // No sector follows, and a record starts. It has a first address, a last and an entry.
    let mut file = vec![0, 0, 0xFF, 0];
    for address in [MICRODISC_ORIGIN, last, MICRODISC_ORIGIN + 1] {
        file.extend(address.to_le_bytes());
    }
    file.push(code.len() as u8);
    file.extend(code);
    Ok(file)
}

/// No sector follows, and there is one file, with its length and its first and last sectors.
fn directory() -> Vec<u8> {
    let extent = [1, 0, SYSTEM_FILE, 0, SYSTEM_FILE, 0];
    [&[0, 0, 1][..], b"SYSTEMDOS", &extent].concat()
}

/// The driver, and the 6502's vectors. Those of the reset and the interrupt are ROM 1.1's, for the
/// programs that look at them to find the interrupt's jump.
fn resident(entry: u16, script: &str) -> Result<Vec<u8>> {
    let (tracks, sectors) = (OricDisk::TRACKS, OricDisk::SECTORS);
    let source = format!(
        "{}disk_tracks = {tracks}\ndisk_sectors = {sectors}\ndisk_entry = {entry}\n *= {}\n{}\n\
         disk_script .word {script}\n .dsb $fff9-*,0\n .byt 1\n .word disk_return,$f88f,$0244\n",
        constants(),
        driver().start,
        routine(Family::Oric, "disk/driver")
    );
    Ok(assemble(Cpu::M6502, source)?.bytes)
}
