//! Every kind of tape in our own emulator, from its pulses.

use fastrand::Rng;
use tapesmith_asset_compiler::loader::release;
use tapesmith_asset_compiler::manifest::TapeSettings;
use tapesmith_emulator::{Bench, Machine, Register, Rom};
use tapesmith_machine::Target;
use tapesmith_program::{Program, Region, RegionKind, Segment};
use tapesmith_source::Files;
use tapesmith_tape::{Block, Tape};

use crate::cases::{Case, ORIC, Packed, SPECTRUM, code_like, stretched};
use crate::common::Folder;

pub fn program(target: Target, packed: &Packed) -> Program {
    let segment = |(bank, address, bytes): &(u8, u16, Vec<u8>)| Segment {
        address: *address,
        bank: (*bank != 0).then_some((*bank).into()),
        bytes: bytes.clone(),
    };
    let mut program = Program::new(target.cpu());
    program.segments = packed.memory.iter().map(segment).collect();
    program.entry = Some(packed.entry);
    program
}

/// Plays the pulses of a tape that never stops for its loader, and checks memory at the program's
/// entry.
pub fn play(name: &str, target: Target, rom: &Rom, tape: &Tape, packed: &Packed) {
    let mut machine = if *rom == Rom::BuiltIn {
        Machine::new(target)
    } else {
        Machine::with_rom(target, rom).unwrap()
    };
    machine.set_fast_load(false);
    let bench = Bench::load_on(machine, tape, &program(target, packed));
    check(
        name,
        &bench.unwrap_or_else(|error| panic!("{name}: {error}")),
        packed,
    );
}

pub fn check(name: &str, machine: &Machine, packed: &Packed) {
    assert_eq!(machine.pc(), packed.entry, "{name}");
    // With bit 4 of FLAGS set, a +2A's interrupts would undo the program's paging.
    let loads_flags = |(bank, address, bytes): &(u8, u16, Vec<u8>)| {
        *bank == 0 && (usize::from(*address)..usize::from(*address) + bytes.len()).contains(&23611)
    };
    if machine.target() == Target::Zx128 && !packed.memory.iter().any(loads_flags) {
        assert_eq!(machine.peek(23611) & 0x10, 0, "{name}");
    }
    let banks: Vec<_> = (0..8)
        .filter(|_| machine.target() == Target::Zx128)
        .map(|bank| machine.bank(bank))
        .collect();
    let stack = (machine.target() != Target::Oric).then(|| machine.get(Register::SP));
    packed.check(name, stack, |bank, address| {
        match (banks.get(usize::from(bank)), address.checked_sub(0xC000)) {
            (Some(bank), Some(offset)) => bank[usize::from(offset)],
            _ => machine.peek(address),
        }
    });
}

fn load_each(cases: &[Case], output: &str, roms: &[Rom]) {
    for case in cases {
        let packed = case.pack(&format!("-o {output}"));
        let tape = packed.folder.tape(output);
        for rom in roms {
            play(case.name, case.target, rom, &tape, &packed);
        }
    }
}

#[test]
fn every_spectrum_tape_loads() {
    load_each(SPECTRUM, "game.tzx", &[Rom::BuiltIn]);
}

#[test]
fn every_oric_tape_loads_with_both_roms() {
    load_each(ORIC, "game.tap", &[Rom::BuiltIn, Rom::Oric1StandIn]);
}

#[test]
fn an_oric_picture_stays_whole_while_the_program_runs() {
    for case in ORIC
        .iter()
        .filter(|case| case.name.contains("status line") || case.name == "a picture")
    {
        let packed = case.pack("-o game.tap");
        let mut bench = Bench::load_on(
            Machine::new(Target::Oric),
            &packed.folder.tape("game.tap"),
            &program(Target::Oric, &packed),
        )
        .unwrap();
        for _ in 0..6 {
            bench.run_frames(10).unwrap();
            packed.check(case.name, None, |_, address| bench.peek(address));
        }
    }
}

#[test]
fn the_emulator_finds_the_entry_of_a_tape_by_itself() {
    for case in SPECTRUM
        .iter()
        .chain(ORIC)
        .filter(|case| case.parts[0].2 < 5000)
    {
        let output = if case.target == Target::Oric {
            "game.tap"
        } else {
            "game.tzx"
        };
        let packed = case.pack(&format!("-o {output}"));
        let mut machine = Machine::new(case.target);
        machine
            .load_tape(&packed.folder.tape(output))
            .unwrap_or_else(|error| panic!("{}: {error}", case.name));
        // A plain Oric file is entered at its first byte, which here is the jump to the entry.
        if case.name == "an entry after the first byte" {
            machine.step().unwrap();
        }
        check(case.name, &machine, &packed);
    }
}

#[test]
fn a_turbo_tape_loads_fast_or_slow_and_from_its_audio() {
    let packed = Case::named("turbo").pack("-o game.tzx -o game.wav");
    let tape = packed.folder.tape("game.tzx");
    // The audio's own edges, each moved to a whole sample.
    let samples = packed.folder.read("game.wav").split_off(44);
    let pulses = samples
        .chunk_by(|a, b| a == b)
        .map(|run| (run.len() as u64 * 3_500_000 / 44_100) as u32);
    let heard = Tape::Spectrum(vec![Block::Pulses(pulses.collect())]);
    for (name, tape) in [
        ("slow", stretched(&tape, 110)),
        ("fast", stretched(&tape, 90)),
        ("audio", heard),
    ] {
        play(name, Target::Zx48, &Rom::BuiltIn, &tape, &packed);
    }
}

/// What a Spectrum's loader says on the top line once `tape` has played. The program must not have
/// started.
pub fn complaint(tape: &Tape, packed: &Packed) -> String {
    let mut machine = Machine::new(Target::Zx48);
    machine.load_tape(tape).unwrap();
    machine.set_timeout(500);
    assert!(machine.pc() != packed.entry && machine.run_until(packed.entry).is_err());
    let cell = |column: u16| {
        (0..8)
            .map(|row| machine.peek(0x4000 + 256 * row + column))
            .collect::<Vec<_>>()
    };
    let letter = |column| {
        (b' '..=b'~')
            .find(|&c| machine.read(0x3C00 + 8 * u16::from(c), 8) == cell(column))
            .map(char::from)
    };
    (0..32)
        .take_while(|&column| machine.peek(0x5800 + column) == 0x97)
        .filter_map(letter)
        .collect::<String>()
        .trim()
        .to_owned()
}

#[test]
fn a_bad_block_is_reported_and_not_run() {
    type Damage = fn(&mut Vec<u8>);
    let one_bit: Damage = |bytes| bytes[100] ^= 4;
    let cut_short: Damage = |bytes| bytes.truncate(300);
    let hidden_from_xor: Damage = |bytes| [100, 228].into_iter().for_each(|at| bytes[at] ^= 0x80);
    let swapped: Damage = |bytes| bytes[100..200].reverse();
    for (case, damage) in [
        ("turbo", one_bit),
        ("turbo", cut_short),
        ("turbo", hidden_from_xor),
        ("turbo", swapped),
        ("a loading screen", one_bit),
    ] {
        let packed = Case::named(case).pack("-o game.tzx");
        let Tape::Spectrum(mut blocks) = packed.folder.tape("game.tzx") else {
            unreachable!()
        };
        let Some(Block::Data(last)) = blocks.last_mut() else {
            unreachable!()
        };
        damage(&mut last.bytes);
        assert_eq!(
            complaint(&Tape::Spectrum(blocks), &packed),
            "Tape loading error"
        );
    }
}

#[test]
fn a_tape_with_banks_refuses_a_48k() {
    let packed = Case::named("banks").pack("-o game.tap");
    assert_eq!(
        complaint(&packed.folder.tape("game.tap"), &packed),
        "128K only"
    );
}

#[test]
fn a_bad_oric_file_is_reported_and_not_run() {
    let packed = ORIC[4].pack("-o game.tap");
    let Tape::Oric(mut files) = packed.folder.tape("game.tap") else {
        unreachable!()
    };
    files[2].bytes[7] ^= 1;
    let mut machine = Machine::new(Target::Oric);
    machine.load_tape(&Tape::Oric(files)).unwrap();
    machine.run_frames(20).unwrap();
    assert_ne!(machine.pc(), packed.entry);
    assert_eq!(machine.read(0xBFB9, 18), b"Tape loading error");
}

#[test]
fn a_program_can_use_the_rom_and_return_to_basic() {
    let folder = Folder::new();
    // Opens the screen's channel, prints a block graphic, waits for an interrupt and returns.
    folder.write(
        "a.bin",
        [
            0xCD, 0x6B, 0x0D, 0x3E, 2, 0xCD, 0x01, 0x16, 0x3E, 0x8F, 0xD7, 0x76, 0xC9,
        ],
    );
    folder.ok("tape pack a.bin@0x8000 --target zx48 --turbo -o game.tzx -o game.z80");
    let snapshot = folder.snapshot("game.z80");
    let mut loaded = Machine::new(Target::Zx48);
    loaded.load_tape(&folder.tape("game.tzx")).unwrap();
    for mut machine in [
        loaded,
        Machine::from_snapshot(Target::Zx48, &Rom::BuiltIn, &snapshot).unwrap(),
    ] {
        machine.run_frames(20).unwrap();
        let ok = [0x50E0, 0x50E2, 0x50E3].map(|cell| machine.peek(cell + 0x200));
        assert_eq!(
            (machine.peek(0x4000), ok),
            (
                0xFF,
                b"0OK".map(|c| machine.peek(0x3C02 + 8 * u16::from(c)))
            )
        );
    }
}

#[test]
fn programs_lying_anywhere_load_with_the_stack_outside_them() {
    let mut rng = Rng::with_seed(9);
    for round in 0..60 {
        let target = [Target::Zx48, Target::Zx128, Target::Oric][round % 3];
        let (mut at, end) = if target == Target::Oric {
            (0x400, 0xC000)
        } else {
            (0x5A00, 0x10000)
        };
        let mut program = Program::new(target.cpu());
        at += rng.u32(..0x800);
        while at < end {
            let longest = if rng.bool() { 900 } else { 20_000 };
            let address = at as u16;
            let size = rng.u32(1..longest).min(end - at);
            match rng.u8(..3) {
                0 if !program.segments.is_empty() => program.regions.push(Region {
                    name: "space".into(),
                    address,
                    bank: None,
                    size,
                    kind: RegionKind::Variables,
                }),
                _ => program.segments.push(Segment {
                    address,
                    bank: None,
                    bytes: code_like(rng.u64(..), size as usize),
                }),
            }
            at += size + [0, 3, 300, 1500][rng.usize(..4)];
        }
        let mut settings = TapeSettings::default();
        settings.compress = rng.bool();
        let release = release(&program, "any", target, &settings, &Files::new()).unwrap();
        let bench = Bench::load(target, &release.tape, &program)
            .unwrap_or_else(|error| panic!("round {round}: {error}"));
        for segment in &program.segments {
            assert!(
                bench.read(segment.address, segment.bytes.len()) == segment.bytes,
                "round {round}"
            );
        }
        let top = u32::from(bench.get(Register::SP).wrapping_sub(1));
        assert!(
            target == Target::Oric
                || program
                    .regions
                    .iter()
                    .all(|region| !region.range().contains(&top)),
            "round {round}"
        );
    }
}
