//! The author's own BASIC: the tape fits it, leaves it time, or is refused.

use tapesmith_asset_compiler::loader::release;
use tapesmith_asset_compiler::manifest::TapeSettings;
use tapesmith_emulator::{Bench, Machine};
use tapesmith_machine::{Cpu, Target};
use tapesmith_program::Program;
use tapesmith_source::Files;
use tapesmith_tape::{Block, Header, Tape, basic};

use crate::common::{Folder, assert_says};

const CODE: [u8; 8] = [0x18, 0xFE, 0xC9, 1, 2, 3, 4, 5];
const START: &str = "RANDOMIZE USR 32768";

/// A program, a picture and `loader`, in which `START` stands for the statement that starts it.
fn folder(loader: &str) -> Folder {
    let folder = Folder::new();
    folder.write("a.bin", CODE).write("a.scr", [0x38; 6912]);
    folder.write("a.bas", loader.replace("START", START));
    folder
}

fn pack(flags: &str) -> String {
    format!("tape pack a.bin@32768 --target zx128 --loader a.bas {flags}")
}

/// Loads from a player that does not wait, and fails unless the program starts.
fn play(target: Target, tape: &Tape, name: &str) {
    let mut machine = Machine::new(target);
    machine.set_fast_load(false);
    let program = Program::from_bytes(Cpu::Z80, 0x8000, CODE.into()).unwrap();
    let bench = Bench::load_on(machine, tape, &program);
    let bench = bench.unwrap_or_else(|error| panic!("{target}, {name}: {error}"));
    assert_eq!(bench.peek(23611) & 0x10, 0, "{name}");
}

#[test]
fn the_tape_is_made_to_fit_a_loader_that_can_work() {
    for loader in [
        "10 CLEAR 29999: LOAD \"moon\"CODE: START",
        "10 LET n$=\"a very long name\": LOAD n$+STR$ 1 CODE 32768,8: START",
        "10 CLEAR VAL \"3e4\": LOAD \"\"CODE VAL \"2^15\",100: PRINT USR VAL \"32768\"",
        "10 LOAD \"one\"CODE 32768,3: LOAD \"two\"CODE 32771: START",
        "10 LOAD \"\"CODE : RANDOMIZE USR 32770: START: STOP",
        "10 GO SUB 100: IF NOT a THEN START\n100 READ a,b$: LOAD b$( TO 2)CODE : RETURN : DATA 0,\"abc\"",
        "10 IF PEEK 23388=99 THEN PRINT \"No\": STOP\n20 LOAD \"\"CODE : START: GO TO 10",
        "10 LOAD \"\"CODE : PAUSE 0: START",
        "10 POKE 23611,220: LOAD \"\"CODE\n20 START",
        "10 PRINT \"A key\": PAUSE 0: LOAD \"\"CODE : START",
        "10 IF INKEY$=\"\" THEN GO TO 10\n20 LOAD \"\"CODE : START",
        "1 REM \\{195}\\{0}\\{128}\n10 LOAD \"\"CODE : RANDOMIZE USR (PEEK 23635+256*PEEK 23636+5)",
        "10 POKE 30000,195: POKE 30001,0: POKE 30002,128: LOAD \"\"CODE : RANDOMIZE USR 30000",
        "10 GO SUB 100: GO TO 9999\n100 PRINT \"Wait\": RETURN",
    ] {
        let folder = folder(loader);
        folder.ok(&pack("-o a.tzx"));
        for target in [Target::Zx48, Target::Zx128] {
            play(target, &folder.tape("a.tzx"), loader);
        }
    }
}

#[test]
fn a_usr_may_call_a_jump_to_the_entry() {
    let folder = folder("10 LOAD \"\"CODE : LOAD \"\"CODE : RANDOMIZE USR 32000");
    folder.write("stub.bin", [0xF3, 0xC3, 0x00, 0x80]);
    folder.ok(&pack("stub.bin@32000 -o a.tap"));
    play(Target::Zx48, &folder.tape("a.tap"), "a stub");
}

#[test]
fn a_loader_that_cannot_work_is_refused_at_its_line() {
    let bank = "--bank 1=a.bin";
    for (line, flags, message) in [
        (
            "LOAD \"\"CODE 30000: START",
            "",
            "puts at 30000 ($7530) the block that belongs at 32768",
        ),
        ("LOAD \"\"CODE 32768,7: START", "", "at most 7 bytes"),
        (
            "LOAD \"\"CODE : RANDOMIZE USR 32769",
            "",
            "the program starts at 32768",
        ),
        (
            "LET a=4e4: LOAD \"\"CODE : RANDOMIZE USR a",
            "",
            "calls 40000",
        ),
        ("START: LOAD \"\"CODE", "", "nothing is loaded yet"),
        ("START", "", "before anything is loaded"),
        ("LOAD \"\"CODE", "", "ends before it starts the program"),
        ("LOAD \"\"CODE : STOP : START", "", "9 STOP statement"),
        (
            "LOAD \"\"CODE : RANDOMIZE USR start",
            "",
            "2 Variable not found",
        ),
        ("LOAD CODE : START", "", "C Nonsense in BASIC"),
        ("BORDER 9: LOAD \"\"CODE : START", "", "K Invalid colour"),
        (
            "LOAD \"\"CODE : LOAD \"\"CODE : START",
            "",
            "would wait for ever",
        ),
        ("LOAD \"\": START", "", "a file that is not on the tape"),
        (
            "LOAD \"\"SCREEN$ : LOAD \"\"CODE : START",
            "",
            "the tape has none",
        ),
        (
            "LOAD \"\"CODE : START",
            "--screen a.scr",
            "no LOAD reads the block for $4000",
        ),
        (
            "CLEAR 32775: LOAD \"\"CODE : START",
            "",
            "the stack cannot lie under",
        ),
        (
            "CLEAR 23900: LOAD \"\"CODE : START",
            "",
            "needs the memory below",
        ),
        ("CLEAR 24100", "--screen a.scr", "needs the memory below"),
        ("DIM a(2000): LOAD \"\"CODE : START", "", "its variables"),
        (
            "LOAD \"\"CODE : OUT 32765,17: LOAD \"\"CODE : START",
            bank,
            "add POKE 23388,17",
        ),
        ("PRINT \"Hello\": GO TO 20", "", "goes round for ever"),
        ("FOR i=1 TO 1e9: NEXT i", "", "limit of 10 minutes"),
        ("RETURN", "", "7 RETURN without GOSUB"),
    ] {
        let folder = folder(&format!("10 REM Moon\n20 {line}"));
        let said = folder.fails(pack(&format!("-o a.tap {flags}")).trim_end());
        assert_says(&said, &["a.bas:2", message]);
        assert!(!folder.path("a.tap").exists());
    }
}

/// Each takes some seconds, in its own way.
const SLOW: [&str; 13] = [
    "10 CIRCLE 128,88,80: CIRCLE 9,9,2: BEEP 2,0: PAUSE 150: PLOT 50,85: DRAW 150,0,3",
    "10 FOR i=1 TO 1200: NEXT i",
    "10 FOR i=0 TO 80: PLOT i,88+80*SIN (i/9)*COS i: NEXT i",
    "10 FOR i=1 TO 20: LET a=SQR i+ASN .3+i^1.5+LN i+EXP 1.1+TAN i+ATN i: NEXT i",
    "10 FOR i=1 TO 160: PRINT AT 5,0; INK 2;\"All work and no play makes Jack a dull boy\": NEXT i",
    "10 FOR i=1 TO 90: POKE 23692,255: PRINT i/7: NEXT i",
    "10 FOR j=1 TO 50: RESTORE : FOR i=0 TO 7: READ a: POKE USR \"a\"+i,a: NEXT i: NEXT j\n20 DATA 1,2,3,4,5,6,7,8",
    "10 FOR i=0 TO 120: PLOT 0,0: DRAW 255,i: NEXT i",
    "10 LET n=0\n20 GO SUB 50: IF n<300 THEN GO TO 20\n30 GO TO 60\n50 LET n=n+VAL \"1\": RETURN\n60 CLS",
    "10 FOR i=1 TO 40: POKE 23692,255: PRINT AT 21,0''1: NEXT i",
    "10 FOR i=1 TO 60: CLS : NEXT i",
    "10 FOR i=1 TO 70: IF RND<2 THEN BEEP .05,RND*20\n20 NEXT i",
    "10 FOR r=1 TO 81 STEP 10: CIRCLE 128,88,r: NEXT r",
];

#[test]
fn a_player_that_does_not_wait_leaves_slow_basic_its_time() {
    for lines in SLOW {
        let folder = folder(lines);
        folder.ok(&pack("--turbo -o a.tzx"));
        for target in [Target::Zx48, Target::Zx128] {
            play(target, &folder.tape("a.tzx"), lines);
        }
    }
    let tune = folder("10 PLAY \"T90 5cdef(3gab)\",\"9C\"");
    tune.ok(&pack("--turbo -o a.tzx"));
    play(Target::Zx128, &tune.tape("a.tzx"), "a tune");
}

#[test]
fn a_tap_file_leaves_that_time_too_and_still_loads_at_once() {
    let own_loads = "10 BEEP 7,0: LOAD \"\"CODE 32768,4: PAUSE 3500: LOAD \"\"CODE 32772: START";
    for (loader, flags) in [(SLOW[0], ""), (SLOW[0], " --compress"), (own_loads, "")] {
        let folder = folder(loader);
        folder.ok(&pack(&format!("-o a.tap{flags}")));
        play(Target::Zx48, &folder.tape("a.tap"), loader);
        if loader != own_loads {
            assert_says(&folder.ok("run a.tap --frames 1"), &["PC=$8000"]);
        }
    }
}

#[test]
fn quick_basic_adds_no_time() {
    let folder = folder("10 BORDER 0: PAPER 0: INK 7: CLS\n20 PRINT AT 10,8;\"MOON QUEST\"");
    for (flags, count) in [("", 4), (" --compress", 3), (" --turbo", 3)] {
        folder.ok(&pack(&format!("-o a.tzx{flags}")));
        assert!(matches!(folder.tape("a.tzx"), Tape::Spectrum(blocks) if blocks.len() == count));
    }
}

#[test]
fn run_fails_with_the_report_of_a_loader_that_stops() {
    for (line, message) in [
        (
            "LOAD \"\"CODE : PRINT a: START",
            "2 Variable not found, in line 10",
        ),
        (
            "LOAD \"\"CODE : STOP : START",
            "9 STOP statement, in line 10",
        ),
        ("LOAD \"\"CODE 32768,2: START", "R Tape loading error"),
        ("CLEAR 23800: LOAD \"\"CODE : START", "M RAMTOP no good"),
        (
            "PAUSE 400: BORDER 9: LOAD \"\"CODE : START",
            "K Invalid colour",
        ),
        (
            "LOAD \"\"CODE : RANDOMIZE USR 32770: RETURN",
            "7 RETURN without GOSUB",
        ),
        ("PRINT \"No LOAD\"", "0 OK"),
        ("LOAD \"\"CODE 30000: START", "where nothing is loaded"),
    ] {
        let folder = Folder::new();
        let file =
            tapesmith_source::File::new("a.bas", format!("10 {line}").replace("START", START));
        let program = basic::tokenise(&file, &[]).unwrap();
        let blocks = [
            Block::file(Header::program("a", Some(10)), &program),
            Block::file(Header::code("a", 32768), &CODE),
        ];
        folder.write("a.tap", Tape::Spectrum(blocks.concat()).to_tap().unwrap());
        for target in ["zx48", "zx128"] {
            assert_says(
                &folder.fails(&format!("run a.tap --target {target}")),
                &[message],
            );
        }
    }
    let folder = folder("");
    folder.ok("tape pack a.bin@32768 --bank 1=a.bin --target zx128 -o a.tap");
    assert_says(
        &folder.fails("run a.tap --target zx48"),
        &["--target zx128"],
    );
}

#[test]
fn any_basic_gives_a_tape_or_an_error_with_a_place() {
    let commands = "LOAD |LET a=|LET a$=|LET b(1)=|DIM b(|DIM a$(|FOR i=1 TO |NEXT i|IF |GO TO |GO SUB |RETURN|\
        PRINT |READ |DATA |POKE |CLEAR |RANDOMIZE USR |BEEP |PAUSE |PLAY |INPUT |DEF FN f(x)=|RUN |CIRCLE ";
    let parts = "1|0|20|32768|65535|1e38|a|a$|i|b(|\"\"|\"9c(T\"|(|)|,|,|+|-|*|/|^|=| TO | THEN CLS| CODE | VAL |\
        SCREEN$ | PEEK | RND | INKEY$ | STR$ | CHR$ | FN f(| LN | NOT | AT ";
    let [commands, parts] = [commands, parts].map(|list| list.split('|').collect::<Vec<_>>());
    let program = Program::from_bytes(Cpu::Z80, 0x8000, CODE.into()).unwrap();
    let folder = Folder::new();
    let mut settings = TapeSettings::default();
    settings.loader = Some(folder.path("a.bas"));
    let mut rng = fastrand::Rng::with_seed(4);
    let mut tapes = 0;
    for _ in 0..500 {
        let mut text = "1 LET a=2: LET a$=\"ab\": DIM b(2): FOR i=1 TO 2".to_owned();
        for line in 1..rng.usize(2..4) {
            text += &format!("\n{line}0 {}", rng.choice(&commands).unwrap());
            text.extend((0..rng.usize(..5)).map(|_| *rng.choice(&parts).unwrap()));
        }
        folder.write("a.bas", &text);
        match release(&program, "a", Target::Zx48, &settings, &Files::new()) {
            Ok(_) => tapes += 1,
            Err(error) => assert!(error.to_string().contains("a.bas:"), "{text}\n{error}"),
        }
    }
    assert!(tapes > 5, "{tapes}");
}
