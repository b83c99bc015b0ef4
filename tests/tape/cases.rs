//! One of every kind of tape, and the memory that each must leave.

use std::process::{Command, Output};

use fastrand::Rng;
use tapesmith_machine::Target;
use tapesmith_source::Files;
use tapesmith_tape::{Snapshot, Tape};

use crate::common::Folder;

/// Bytes that pack to about two thirds, as code does.
pub fn code_like(seed: u64, size: usize) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let mut bytes = vec![seed as u8 | 1];
    while bytes.len() < size {
        let offset = rng.usize(1..=bytes.len());
        let length = if rng.u8(..) == 0 {
            rng.usize(..700)
        } else {
            rng.usize(1..7)
        };
        let is_copy = length > 6 || rng.u8(..3) == 0;
        for _ in 0..length {
            bytes.push(if is_copy {
                bytes[bytes.len() - offset]
            } else {
                rng.u8(..)
            });
        }
    }
    bytes.truncate(size);
    bytes
}

impl Folder {
    pub fn tape(&self, name: &str) -> Tape {
        Tape::read(&Files::new().read(self.path(name)).unwrap()).unwrap()
    }

    pub fn snapshot(&self, name: &str) -> Snapshot {
        Snapshot::read(&Files::new().read(self.path(name)).unwrap()).unwrap()
    }

    /// Runs an outside program here.
    pub fn run(&self, program: &str, words: &str) -> Output {
        let output = Command::new(program)
            .args(words.split(' '))
            .current_dir(self.path(""))
            .output();
        output.unwrap_or_else(|why| panic!("cannot run {program}: {why}"))
    }
}

/// A bank (0 for none), an address and a size.
pub type Part = (u8, u16, usize);

#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    pub target: Target,
    /// The first starts with the entry, unless the flags say otherwise.
    pub parts: &'static [Part],
    pub flags: &'static str,
    pub basic: &'static str,
}

const fn case(
    name: &'static str,
    target: Target,
    parts: &'static [Part],
    flags: &'static str,
) -> Case {
    Case {
        name,
        target,
        parts,
        flags,
        basic: "",
    }
}

const USUAL: &[Part] = &[(0, 0x8000, 700)];
const BANKS: &[Part] = &[
    (0, 0x8000, 300),
    (3, 0xC000, 400),
    (1, 0xFFFF, 1),
    (7, 0xE500, 600),
    (0, 0xC000, 200),
];
const ALL: &str = "--screen picture --compress --turbo";
const PAGING: &str = "10 CLEAR {clear}: POKE 23739,111: LOAD \"\"SCREEN$ : LOAD \"\"CODE
    20 POKE 23388,19: OUT 32765,19: LOAD \"\"CODE : POKE 23388,17: OUT 32765,17: LOAD \"\"CODE
    30 POKE 23388,16: OUT 32765,16: RANDOMIZE USR {entry}";

pub const SPECTRUM: &[Case] = &[
    case("plain", Target::Zx48, USUAL, ""),
    case("plain on a 128K", Target::Zx128, &[(0, 0xE000, 100)], ""),
    case(
        "several blocks, to the last byte",
        Target::Zx48,
        &[(0, 0x9000, 50), (0, 0x6000, 50), (0, 0xFF00, 256)],
        "",
    ),
    case(
        "the lowest that BASIC can load",
        Target::Zx128,
        &[(0, 24064, 100)],
        "",
    ),
    case(
        "under the lowest CLEAR",
        Target::Zx48,
        &[(0, 23800, 700)],
        "",
    ),
    case(
        "over the system variables",
        Target::Zx128,
        &[(0, 0x5B00, 1500)],
        "--entry 24000",
    ),
    case("in the screen", Target::Zx48, &[(0, 0x4000, 300)], ""),
    case(
        "low memory reserved",
        Target::Zx48,
        USUAL,
        "--reserve 0x5B00-0x7FFF",
    ),
    case(
        "for a 16K",
        Target::Zx48,
        &[(0, 24576, 8192)],
        "--screen picture --compress",
    ),
    case("a loading screen", Target::Zx48, USUAL, "--screen picture"),
    case("banks", Target::Zx128, BANKS, ""),
    case(
        "starting in a bank",
        Target::Zx128,
        &[(0, 0x8000, 9), (4, 0xD000, 9)],
        "--entry 53248",
    ),
    case(
        "packed",
        Target::Zx48,
        &[(0, 0x8000, 900), (0, 0xFC00, 0x400)],
        "--compress",
    ),
    case("turbo", Target::Zx48, USUAL, "--turbo"),
    case(
        "the slowest turbo",
        Target::Zx128,
        USUAL,
        "--turbo --baud 2450",
    ),
    case("everything", Target::Zx48, USUAL, ALL),
    case("everything, in banks", Target::Zx128, BANKS, ALL),
    case(
        "memory full from 24576",
        Target::Zx48,
        &[(0, 24576, 40960)],
        "--screen picture --compress",
    ),
    case(
        "memory full from 24000",
        Target::Zx48,
        &[(0, 24000, 41536)],
        ALL,
    ),
    case(
        "memory full, not packed",
        Target::Zx48,
        &[(0, 24576, 40960)],
        "--turbo",
    ),
    case(
        "all RAM but the screen",
        Target::Zx48,
        &[(0, 0x5B00, 0xA500)],
        "--compress --turbo",
    ),
    Case {
        basic: PAGING,
        ..case(
            "the author's LOADs",
            Target::Zx128,
            &[(0, 0x8000, 9), (1, 0xC000, 1), (3, 0xC000, 1)],
            "--screen picture",
        )
    },
    Case {
        basic: "10 BORDER 0: PRINT \"Wait\"",
        ..case("the author's lines first", Target::Zx128, BANKS, "--turbo")
    },
];

pub const ORIC: &[Case] = &[
    case("plain", Target::Oric, &[(0, 0x600, 300)], ""),
    case("in page 4", Target::Oric, &[(0, 0x400, 300)], ""),
    case(
        "an entry after the first byte",
        Target::Oric,
        &[(0, 0x600, 300)],
        "--entry 1600",
    ),
    case(
        "a later entry in page 4",
        Target::Oric,
        &[(0, 0x400, 300)],
        "--entry 1100",
    ),
    case(
        "several files",
        Target::Oric,
        &[(0, 0x4000, 256), (0, 0x600, 300), (0, 0x20, 16)],
        "",
    ),
    case(
        "bytes on the status line",
        Target::Oric,
        &[(0, 0x600, 30), (0, 0xA000, 8000)],
        "",
    ),
    case(
        "a picture",
        Target::Oric,
        &[(0, 0x600, 300)],
        "--screen picture",
    ),
    case(
        "packed",
        Target::Oric,
        &[(0, 0x600, 3000), (0, 0x8000, 900)],
        "--screen picture --compress",
    ),
    case(
        "all RAM from page 4",
        Target::Oric,
        &[(0, 0x400, 0xBC00)],
        "",
    ),
    case(
        "memory full",
        Target::Oric,
        &[(0, 0x400, 0x9400)],
        "--screen picture --compress",
    ),
];

/// A case's files, and what they must load.
pub struct Packed {
    pub folder: Folder,
    pub entry: u16,
    /// Each bank, address and bytes, the picture's too.
    pub memory: Vec<(u8, u16, Vec<u8>)>,
}

impl Case {
    pub fn named(name: &str) -> Case {
        *SPECTRUM.iter().find(|case| case.name == name).unwrap()
    }

    /// Runs `tape pack`, with these `-o` flags.
    pub fn pack(&self, outputs: &str) -> Packed {
        let folder = Folder::new();
        let mut memory = Vec::new();
        let entry = self
            .flags
            .strip_prefix("--entry ")
            .and_then(|rest| rest.split(' ').next())
            .map_or(self.parts[0].1, |entry| entry.parse().unwrap());
        let mut words = format!("tape pack --target {} {outputs} ", self.target);
        for (index, &(bank, address, size)) in self.parts.iter().enumerate() {
            let mut bytes = code_like(index as u64, size);
            if let Some(code) = entry
                .checked_sub(address)
                .and_then(|at| bytes.get_mut(at.into()..usize::from(at) + 3))
            {
                let [low, high] = entry.to_le_bytes();
                code.copy_from_slice(&[
                    if self.target == Target::Oric {
                        0x4C
                    } else {
                        0xC3
                    },
                    low,
                    high,
                ]);
            }
            folder.write(&format!("{index}.bin"), &bytes);
            words += &if bank == 0 {
                format!("{index}.bin@{address} ")
            } else {
                format!("--bank {bank}={index}.bin@{address} ")
            };
            memory.push((bank, address, bytes));
        }
        let (name, address, size) = if self.target == Target::Oric {
            ("title.hir", 0xA000, 8000)
        } else {
            ("title.scr", 0x4000, 6912)
        };
        if self.flags.contains("picture") {
            // No Oric attributes, which could leave HIRES.
            let picture: Vec<u8> = code_like(99, size)
                .into_iter()
                .map(|byte| byte | 0x40)
                .collect();
            folder.write(name, &picture);
            memory.push((0, address, picture));
        }
        if !self.basic.is_empty() {
            folder.write("loader.bas", self.basic);
            words += "--loader loader.bas ";
        }
        folder.ok((words + &self.flags.replace("picture", name)).trim_end());
        Packed {
            folder,
            entry,
            memory,
        }
    }
}

impl Packed {
    /// Compares memory, which `peek` reads by bank and address, and checks that the stack is
    /// outside it.
    pub fn check(&self, name: &str, stack: Option<u16>, peek: impl Fn(u8, u16) -> u8) {
        for (bank, start, bytes) in &self.memory {
            let wrong = (*start..=0xFFFF)
                .zip(bytes)
                .find(|&(address, &byte)| peek(*bank, address) != byte);
            assert_eq!(wrong, None, "{name}: bank {bank} is wrong");
            let range = usize::from(*start)..usize::from(*start) + bytes.len() + 16;
            assert!(
                stack.is_none_or(
                    |sp| *bank != 0 || !range.contains(&usize::from(sp.wrapping_sub(1)))
                ),
                "{name}: the stack"
            );
        }
    }
}

/// The same tape on a player whose every pulse is `percent` of its length.
pub fn stretched(tape: &Tape, percent: u32) -> Tape {
    let Tape::Spectrum(mut blocks) = tape.clone() else {
        unreachable!()
    };
    for block in &mut blocks {
        if let tapesmith_tape::Block::Data(tapesmith_tape::Data { timing, .. }) = block {
            let [first, second] = &mut timing.sync;
            for pulse in [
                &mut timing.pilot,
                first,
                second,
                &mut timing.zero,
                &mut timing.one,
            ] {
                *pulse = (u32::from(*pulse) * percent / 100) as u16;
            }
        }
    }
    Tape::Spectrum(blocks)
}
