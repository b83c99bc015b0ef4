//! Tapes and snapshots.

use tapesmith_emulator::Register::*;
use tapesmith_emulator::{Bench, Machine, Rom};
use tapesmith_machine::Target::{self, Oric, Zx48, Zx128};
use tapesmith_tape::{Block, Data, Header, OricFile, Snapshot, Tape, Timing, basic};

use crate::{assemble, assert_fails};

fn bytes(target: Target, source: &str) -> Vec<u8> {
    assemble(target, source).segments.remove(0).bytes
}

/// `CLEAR 32767: LOAD ""CODE : RANDOMIZE USR 32768`, and the code.
pub fn spectrum_blocks(code: &[u8]) -> Vec<Block> {
    let line = [
        &[0xFD],
        &basic::number(32767)[..],
        b":\xEF\"\"\xAF:\xF9\xC0",
        &basic::number(32768),
    ]
    .concat();
    [
        Block::file(Header::program("test", Some(10)), &basic::line(10, &line)),
        Block::file(Header::code("code", 32768), code),
    ]
    .concat()
}

fn load(target: Target, rom: &Rom, fast: bool, tape: &Tape) -> Machine {
    let mut machine = if *rom == Rom::BuiltIn {
        Machine::new(target)
    } else {
        Machine::with_rom(target, rom).unwrap()
    };
    machine.set_fast_load(fast);
    machine.load_tape(tape).unwrap();
    machine
}

#[test]
fn a_spectrum_tape_loads_at_once_or_from_its_pulses() {
    let code: Vec<u8> = [0x18, 0xFE].into_iter().chain(0..=255).collect();
    let tape = Tape::Spectrum(spectrum_blocks(&code));
    for (target, fast) in [(Zx48, true), (Zx48, false), (Zx128, true), (Zx128, false)] {
        let machine = load(target, &Rom::BuiltIn, fast, &tape);
        assert_eq!(machine.read(0x8000, code.len()), code);
        assert_eq!(
            [PC, BC, IY, AltHL, I, IM, IFF].map(|r| machine.get(r)),
            [
                0x8000,
                0x8000,
                0x5C3A,
                0x2758,
                if target == Zx48 { 0x3F } else { 0 },
                1,
                1
            ]
        );
        assert_eq!(machine.cycles() > 40_000_000, !fast);
    }
}

#[test]
fn a_return_to_basic_raises_no_alarm() {
    for target in [Zx48, Zx128] {
        let program = assemble(
            target,
            "start: ld a,2 / call $1601 / ld a,'!' / rst 16 / ret",
        );
        let mut bench = Bench::load(
            target,
            &Tape::Spectrum(spectrum_blocks(&program.segments[0].bytes)),
            &program,
        )
        .unwrap();
        for keys in ["enter", "enter", "1", "enter"] {
            bench.run_frames(30).unwrap();
            bench.press(keys).unwrap();
            bench.run_frames(5).unwrap();
            bench.release(keys).unwrap();
        }
        assert!(bench.pc() < 0x6000);
    }
    let program = assemble(Oric, "start rts");
    let tape = Tape::Oric(vec![OricFile::code("", 0x600, vec![0x60], true)]);
    Bench::load(Oric, &tape, &program)
        .unwrap()
        .run_frames(30)
        .unwrap();
}

/// Copies the ROM's loader to $9556, halves its times, and reads 300 bytes to $C000.
const TURBO: &str = "start: ld hl,$0556 / ld de,$9556 / ld bc,$B0 / ldir
    ld hl,calls / ld b,8\nfix: ld e,(hl) / inc hl / ld d,$95 / ld a,d / ld (de),a / djnz fix
    ld a,$BD / ld ($95CF),a / ld a,8 / ld ($95E8),a
    ld ix,$C000 / ld de,300 / ld a,$FF / scf / call $9556 / sbc a,a / ld ($BFFF),a / jp $C000
calls: db $6E, $7D, $84, $93, $9D, $CC, $D7, $E5";

#[test]
fn a_loader_of_its_own_hears_pulses_under_fast_loading() {
    let payload: Vec<u8> = [0x18, 0xFE]
        .into_iter()
        .chain((0..298).map(|n| (n * 7) as u8))
        .collect();
    let timing = Timing {
        zero: 500,
        one: 1000,
        ..Timing::rom(0xFF)
    };
    let mut blocks = spectrum_blocks(&bytes(Zx48, TURBO));
    blocks.push(Block::Data(Data {
        timing,
        ..Data::new(0xFF, &payload)
    }));
    let tape = Tape::parse(&Tape::Spectrum(blocks).to_tzx().unwrap()).unwrap();
    for (target, fast) in [(Zx48, true), (Zx48, false), (Zx128, true)] {
        let mut machine = load(target, &Rom::BuiltIn, fast, &tape);
        machine.run_frames(1).unwrap();
        assert_eq!((machine.pc(), machine.peek(0xBFFF)), (0xC000, 0xFF));
        assert_eq!(machine.read(0xC000, 300), payload);
    }
}

#[test]
fn a_level_that_is_loaded_later_waits_on_the_tape() {
    let source =
        "start: ld a,$7F / in a,($FE) / rra / jr c,start\nheld: ld a,$7F / in a,($FE) / rra / jr nc,held
        ld ix,$C000 / ld de,2 / ld a,$FF / scf / call $0556 / jr $";
    let mut blocks = spectrum_blocks(&bytes(Zx48, source));
    blocks.push(Block::Data(Data::new(0xFF, &[12, 34])));
    for fast in [true, false] {
        let mut machine = load(Zx48, &Rom::BuiltIn, fast, &Tape::Spectrum(blocks.clone()));
        assert_eq!(machine.pc(), 0x8000);
        machine.run_frames(400).unwrap();
        machine
            .press("space")
            .and_then(|()| machine.run_frames(1))
            .and_then(|()| machine.release("space"))
            .unwrap();
        machine.run_frames(if fast { 1 } else { 150 }).unwrap();
        assert_eq!(machine.read(0xC000, 2), [12, 34]);
    }
}

#[test]
fn a_tape_that_cannot_start_says_why() {
    let load = |target, tape| Machine::new(target).load_tape(&tape);
    let blocks = spectrum_blocks(&[0x18, 0xFE]);
    assert_fails(
        load(Zx48, Tape::Spectrum(blocks[2..].into())),
        &["CODE for address 32768", "no BASIC loader", "tape pack"],
    );
    assert_fails(
        load(Zx48, Tape::Spectrum(blocks[..3].into())),
        &["tape ends"],
    );
    assert_fails(
        load(Oric, Tape::Spectrum(blocks.clone())),
        &["Spectrum tape"],
    );
    for target in [Zx48, Zx128] {
        let damaged = [
            &blocks[..3],
            &[Block::Data(Data::from_bytes(vec![0xFF, 0x18, 0xFE, 0]))],
        ]
        .concat();
        assert_fails(
            load(target, Tape::Spectrum(damaged)),
            &["R Tape loading error"],
        );
    }
    assert_fails(
        load(
            Oric,
            Tape::Oric(vec![OricFile::code("", 0x600, vec![0x60], false)]),
        ),
        &["does not start itself"],
    );
    let basic = OricFile {
        kind: OricFile::BASIC,
        ..OricFile::code("", 0x501, b"\x08\x05\x0A\x00\xBA1\0\0\0".into(), true)
    };
    assert_fails(
        load(Oric, Tape::Oric(vec![basic])),
        &["BASIC program", "--rom"],
    );
    assert_fails(
        Machine::with_rom(Zx128, &Rom::Image(vec![0; 16384])),
        &["16384", "32768"],
    );
}

#[test]
fn an_oric_tape_leaves_the_state_of_cload() {
    let code = OricFile::code("GAME", 0x600, bytes(Oric, "start jmp start"), true);
    let stub = OricFile {
        kind: OricFile::BASIC,
        ..OricFile::code(
            "",
            0x501,
            b"\x0B\x05\x0A\x00\xBF#50D\0\0\0\x4C\x0D\x05".into(),
            true,
        )
    };
    for (file, entry) in [(code, 0x600), (stub, 0x50D)] {
        let machine = load(Oric, &Rom::BuiltIn, true, &Tape::Oric(vec![file]));
        assert_eq!(
            [PC, S, IFF].map(|register| machine.get(register)),
            [entry, 0xFC, 1]
        );
        assert_eq!(
            (machine.peek(0x5000), machine.peek_word(0xFFFE)),
            (0x55, 0x0244)
        );
    }
}

#[test]
fn oric_files_chain_through_either_roms_entry_points() {
    let atmos = "lda #0 / sta $027F / sta $024D / sta $025A / sta $025B / jsr $E76A / jsr $E4AC / jsr $E4E0 / jsr $E93D";
    let oric_1 = "lda #0 / sta $35 / sta $67 / jsr $E6CA / jsr $E4A8 / jsr $E804";
    // Real ROMs are tried too, if these variables name their images.
    let real = |name| {
        std::env::var(name)
            .ok()
            .map(|path| Rom::Image(std::fs::read(path).unwrap()))
    };
    let mut cases = vec![
        (Rom::BuiltIn, atmos),
        (Rom::BuiltIn, oric_1),
        (Rom::Oric1StandIn, oric_1),
    ];
    cases.extend(real("TAPESMITH_ORIC_ROM_10").map(|rom| (rom, oric_1)));
    cases.extend(real("TAPESMITH_ORIC_ROM_11").map(|rom| (rom, atmos)));
    for (index, (rom, calls)) in cases.iter().enumerate() {
        let loader = bytes(
            Oric,
            &format!("start jsr next / jsr next / jmp $2000\nnext php / {calls} / plp / rts"),
        );
        let data: Vec<u8> = (0..=255).chain(0..9).collect();
        let tape = Tape::Oric(vec![
            OricFile::code("LOADER", 0x600, loader, true),
            OricFile::code("DATA", 0x30F7, data.clone(), false),
            OricFile::code("", 0x2000, vec![0x4C, 0x00, 0x20], false),
        ]);
        for fast in [true, false] {
            let mut machine = load(Oric, rom, fast, &tape);
            machine.set_timeout(1);
            machine
                .run_until(0x2000)
                .unwrap_or_else(|error| panic!("case {index}, fast {fast}: {error}"));
            assert_eq!(
                machine.read(0x30F6, 267),
                [&[0x55], &data[..], &[0x55]].concat(),
                "case {index}, fast {fast}"
            );
        }
    }
}

#[test]
fn snapshots_run_on() {
    for (target, is_128k) in [(Zx48, false), (Zx128, false), (Zx128, true)] {
        let mut snapshot = Snapshot::fresh(is_128k, 0x8000, 0x7FF0);
        let at = snapshot.offset(0x8000, None).unwrap();
        let code = bytes(target, "start: halt / ld ($C000),hl / jr $");
        snapshot.ram[at..at + code.len()].copy_from_slice(&code);
        snapshot.registers.hl = 0x1234;
        snapshot.border = 3;
        snapshot.paging = snapshot.paging.map(|_| 0x14);
        let mut machine = Machine::from_snapshot(target, &Rom::BuiltIn, &snapshot).unwrap();
        assert!(machine.snapshot() == Some(snapshot) || (target, is_128k) == (Zx128, false));
        machine.run_frames(2).unwrap();
        assert_eq!(
            (
                &machine.bank(if is_128k { 4 } else { 0 })[..2],
                machine.screen().get(0, 0)
            ),
            (&[0x34, 0x12][..], 3)
        );
    }
    assert_fails(
        Machine::from_snapshot(Zx48, &Rom::BuiltIn, &Snapshot::fresh(true, 0, 0x7000)),
        &["zx128"],
    );
}
