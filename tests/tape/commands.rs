//! What `tape` and `compress` print, write and refuse.

use tapesmith_machine::{Cpu, Target};
use tapesmith_program::{Program, write_elf, write_hex};
use tapesmith_tape::{Block, Tape};

use crate::cases::{Case, ORIC, code_like};
use crate::common::Folder;

fn payload_sizes(tape: &Tape) -> Vec<usize> {
    match tape {
        Tape::Spectrum(blocks) => blocks
            .iter()
            .filter_map(Block::data)
            .map(|data| data.payload().len())
            .collect(),
        Tape::Oric(files) => files.iter().map(|file| file.bytes.len()).collect(),
    }
}

#[test]
fn the_default_tape_holds_the_usual_loader_and_nothing_else() {
    let folder = Case::named("plain").pack("-o game.tap").folder;
    assert_eq!(payload_sizes(&folder.tape("game.tap")), [17, 59, 17, 700]);
    let listing = folder.ok("tape list game.tap");
    for line in [
        "10 CLEAR 32767: LOAD \"\" CODE: POKE 23611,204: RANDOMIZE USR 32768",
        "Bytes \"game\", 700 at 32768 ($8000), checksum ok",
        "loading time: 22.5 s",
    ] {
        assert!(listing.contains(line), "{listing}");
    }
    assert_eq!(
        payload_sizes(&ORIC[0].pack("-o game.tap").folder.tape("game.tap")),
        [300]
    );
    assert_eq!(
        payload_sizes(&ORIC[2].pack("-o game.tap").folder.tape("game.tap")),
        [303]
    );
}

#[test]
fn a_short_gap_is_filled_and_a_long_one_is_not() {
    let folder = Folder::new();
    folder
        .write("a.bin", [1])
        .ok("tape pack a.bin@0x8000 a.bin@0x8101 a.bin@0x8203 --target zx48 -o game.tap");
    assert_eq!(
        payload_sizes(&folder.tape("game.tap"))[2..],
        [17, 258, 17, 1]
    );
}

#[test]
fn elf_and_hex_give_the_same_tape_as_the_binary() {
    for (cpu, target, origin) in [(Cpu::Z80, "zx48", 0x8000), (Cpu::M6502, "oric", 0x600)] {
        let folder = Folder::new();
        let bytes = code_like(1, 100);
        let program = Program::from_bytes(cpu, origin, bytes.clone()).unwrap();
        folder
            .write("a.bin", bytes)
            .write("a.out", write_elf(&program))
            .write("a.IHX", write_hex(&program));
        let tapes = [&format!("a.bin --origin {origin}"), "a.out", "a.IHX"].map(|input| {
            folder.ok(&format!("tape pack {input} --target {target} -o game.tap"));
            folder.read("game.tap")
        });
        assert!(tapes[0] == tapes[1] && tapes[0] == tapes[2]);
    }
}

#[test]
fn bad_input_is_explained_and_writes_nothing() {
    let folder = Folder::new();
    folder
        .write("a.bin", [0; 20])
        .write("main.bin", [0; 0x4001])
        .write("empty.bin", [])
        .write("full.bin", [1; 0xC000]);
    folder.write(
        "a.elf",
        write_elf(&Program::from_bytes(Cpu::M6502, 0x600, vec![0]).unwrap()),
    );
    folder.write(
        "one.bas",
        "10 CLEAR 32767: LOAD \"\"CODE : RANDOMIZE USR {entry}",
    );
    folder.write("high.bas", "10 CLEAR VAL \"32780\": LOAD \"\"CODE");
    for (words, message) in [
        ("a.bin --target zx48", "give it one with `--origin N`"),
        (
            "a.bin --target zx48 --origin 65530",
            "14 bytes past the end of memory",
        ),
        (
            "main.bin@0x8000 --bank 0=a.bin --target zx128",
            "main.bin ($8000-$C000) and a.bin ($C000-$C013) overlap",
        ),
        (
            "main.bin@0x8000 --bank 2=a.bin --target zx128",
            "overlap at $8000-$8013",
        ),
        (
            "a.bin@0x8000 --bank 1=a.bin --target zx48",
            "banks need the target zx128",
        ),
        ("a.bin@0x8000 --bank 8=a.bin --target zx128", "no bank 8"),
        ("a.bin@0x3FFF --target zx48", "which is the ROM"),
        ("a.bin@0xBFF0 --target oric", "which is the ROM"),
        ("a.bin@0x3FF --target oric", "the Oric's ports"),
        (
            "a.bin@0x8000 --entry 0x9000 --target zx48",
            "give an entry within $8000-$8013",
        ),
        ("empty.bin@0x8000 --target zx48", "empty.bin is empty"),
        ("full.bin@0x4000 --target zx48", "no room for a stack"),
        ("a.elf --target zx48", "is for the 6502"),
        (
            "a.bin@0x8000 --target zx48 --turbo",
            "a .tap file cannot hold a turbo tape",
        ),
        (
            "a.bin@0x8000 --target oric --turbo --baud 2450",
            "can only be `max`",
        ),
        (
            "a.bin@0x8000 --target oric -o x.sna",
            "must be .tap or .wav",
        ),
        (
            "a.bin@0x8000 --target zx48 --stack 0x8010",
            "there is room under $8000",
        ),
        (
            "a.bin@0x8000 --target zx48 --loader high.bas",
            "the stack cannot lie under $800D",
        ),
        (
            "a.bin@0x8000 --target zx48 --loader one.bas --compress",
            "LOAD cannot read a tape made with `--compress`",
        ),
        (
            "a.bin@23800 --target zx48 --loader one.bas",
            "put the program at 24064 or higher",
        ),
        (
            "a.bin@0x8000 --bank 1=a.bin --target zx128 --loader one.bas",
            "add POKE 23388,17: OUT 32765,17",
        ),
    ] {
        let said = folder.fails(&format!("tape pack {words} -o out.tap"));
        assert!(
            said.contains(message) && !folder.path("out.tap").exists(),
            "{words}\n{said}"
        );
    }
}

#[test]
fn the_authors_loader_gets_its_blocks_in_its_own_order() {
    let packed = Case::named("the author's LOADs").pack("-o game.tap");
    let Tape::Spectrum(blocks) = packed.folder.tape("game.tap") else {
        unreachable!()
    };
    let loaded: Vec<&[u8]> = blocks
        .iter()
        .skip(3)
        .step_by(2)
        .map(|block| block.data().unwrap().payload())
        .collect();
    assert_eq!(loaded, [3, 0, 2, 1].map(|part| &packed.memory[part].2[..]));
}

#[test]
fn a_wrong_checksum_is_reported() {
    let folder = Case::named("plain").pack("-o game.tap").folder;
    let mut bytes = folder.read("game.tap");
    bytes[200] ^= 1;
    assert!(
        folder
            .write("game.tap", bytes)
            .fails("tape list game.tap")
            .contains("checksum of block 4 is wrong")
    );
}

#[test]
fn extracted_parts_make_the_same_tape_again() {
    let folder = Case::named("plain").pack("-o game.tap").folder;
    folder.ok("tape extract game.tap -o parts");
    folder.ok(
        "tape pack parts/04-game-8000.bin@32768 --loader parts/02-game.bas --target zx48 -o again/game.tap",
    );
    assert_eq!(folder.read("again/game.tap"), folder.read("game.tap"));
}

#[test]
fn a_name_on_a_tape_cannot_steer_extraction() {
    let folder = Folder::new();
    folder
        .write("a.bin", [1])
        .ok("tape pack a.bin@0x600 --target oric --name ../../x:y -o game.tap");
    folder.ok("tape extract game.tap -o parts");
    assert_eq!(folder.read("parts/01-x-y-0600.bin"), [1]);
}

#[test]
fn audio_converts_back_to_the_same_tape() {
    for case in [Case::named("plain"), ORIC[4]] {
        let folder = case.pack("-o game.tap -o game.wav").folder;
        folder.ok("tape convert game.wav -o heard.tap");
        assert_eq!(folder.read("heard.tap"), folder.read("game.tap"));
        assert!(
            folder
                .fails("tape convert game.tap -o game.tap")
                .contains("is an input")
        );
    }
    let folder = Case::named("turbo").pack("-o game.tzx -o game.wav").folder;
    folder.ok("tape extract game.wav -o heard");
    assert_eq!(folder.read("heard/03.bin"), folder.read("0.bin"));
}

#[test]
fn the_zx0_version_can_be_chosen_and_is_stated() {
    let folder = Folder::new();
    let bytes = code_like(1, 2000);
    folder.write("a.bin", &bytes).write("empty.bin", []);
    assert!(
        folder
            .ok("compress a.bin -o 2.zx0")
            .contains("ZX0 version 2")
    );
    assert!(
        folder
            .ok("compress a.bin --format zx0v1 -o 1.zx0")
            .contains("ZX0 version 1")
    );
    assert_eq!(
        tapesmith_zx0::unpack(&folder.read("1.zx0"), tapesmith_zx0::Version::V1)
            .unwrap()
            .bytes,
        bytes
    );
    assert!(
        folder
            .fails("compress -d 1.zx0 -o b.bin")
            .contains("add `--format zx0v1`")
    );
    folder.ok("compress -d 2.zx0 -o b.bin");
    assert_eq!(folder.read("b.bin"), bytes);
    assert!(
        folder
            .fails("compress empty.bin -o e.zx0")
            .contains("has 0 bytes")
    );
}

#[test]
fn a_manifest_makes_each_format_and_its_banks_arrive() {
    let rest = "[data.three]\nsource = '3.bin'\nbank = 3\n[data.one]\nsource = '1.bin'\nbank = 1\n\
        [tape]\nscreen = 'title.scr'\ncompress = true\nturbo = true\nformats = ['tap', 'TZX', '.wav', 'sna', 'z80']";
    let folder = Folder::project(
        Target::Zx128,
        " org $8000\nstart: jr start\n dw three, one",
        rest,
    );
    folder
        .write("3.bin", [0x33])
        .write("1.bin", [0x11])
        .write("title.scr", [0x47; 6912])
        .ok("build");
    let snapshots = ["sna", "z80"].map(|format| folder.snapshot(&format!("build/game.{format}")));
    let converted = ["tap", "tzx", "wav"].map(|format| {
        folder.ok(&format!(
            "tape convert build/game.{format} --target zx128 -o loaded.z80"
        ));
        folder.snapshot("loaded.z80")
    });
    for snapshot in snapshots.iter().chain(&converted) {
        let peek = |address, bank| snapshot.ram[snapshot.offset(address, bank).unwrap()];
        assert_eq!(
            (
                snapshot.registers.pc,
                peek(0xC000, Some(3)),
                peek(0xC000, Some(1))
            ),
            (0x8000, 0x33, 0x11)
        );
        assert!((0x4000..0x5B00).all(|address| peek(address, None) == 0x47));
    }
}
