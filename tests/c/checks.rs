//! What the second stage refuses. None of this needs a compiler.

use tapesmith_asset_compiler::{Project, Target};

use crate::common::{Folder, assert_says};
use crate::{BALL, edit, project};

const ORIC: &str = "binary = 'main.bin'\norigin = 0x600";
const SPECTRUM: &str = "binary = 'main.bin'\norigin = 0x8000";

/// Runs the first stage, and assembles `main.bin` against it.
fn compile(folder: &Folder) {
    let source = "#include \"build/assets.inc\"\n *= $600\n jsr ball_draw\n rts\n .word tapesmith_1, tapesmith_2, tapesmith_3, tapesmith_4\n";
    folder.write("main.s", source).ok("assets");
    folder.ok("asm main.s -o main.bin");
}

#[test]
fn a_program_compiled_against_old_addresses_is_refused() {
    let changes = [
        (
            "tapesmith.toml",
            "rows = 'double'",
            "rows = 'double'\nblitter = 'compiled'",
        ),
        ("tapesmith.toml", "$3000-", "$3100-"),
        ("tapesmith.toml", "[memory]", "[memory]\nzero_page = 0x50"),
        (
            "tapesmith.toml",
            "[memory]",
            "[memory]\nreserve = '$2000-$20FF'",
        ),
        ("tapesmith.toml", "0x600", "0x700"),
        (
            "ball.sprite",
            "\n\n",
            "\n\n########\n########\n########\n########\n\n",
        ),
    ];
    for (file, from, to) in changes {
        let folder = project(Target::Oric, ORIC);
        compile(&folder);
        assert!(folder.build().unwrap().warnings.is_empty());
        edit(&folder, file, from, to);
        assert_says(
            &folder.fails("build"),
            &["this program was compiled against old", "tapesmith assets"],
        );
        assert!(!folder.path("build/game.tap").exists());
        // The first stage alone mends nothing.
        folder.ok("assets");
        assert_says(&folder.build_error(), &["against old addresses"]);
        compile(&folder);
        folder.build().unwrap();
    }
}

#[test]
fn one_old_file_among_new_ones_is_enough() {
    let folder = project(Target::Oric, ORIC);
    compile(&folder);
    let old = folder.read("main.bin");
    edit(&folder, "tapesmith.toml", "$3000-", "$4000-");
    compile(&folder);
    folder.write("main.bin", [folder.read("main.bin"), old].concat());
    assert_says(&folder.build_error(), &["a part of this program", "$0610"]);
}

#[test]
fn art_that_moves_nothing_needs_no_compiler() {
    let folder = project(Target::Oric, ORIC);
    compile(&folder);
    let before = folder.build().unwrap().outputs.remove(0).1;
    folder.write("ball.sprite", BALL.replace("##.###..", "#.####.."));
    assert_ne!(folder.build().unwrap().outputs[0].1, before);
}

#[test]
fn a_program_without_a_fingerprint_is_refused_once_there_is_a_first_stage() {
    let folder = project(Target::Oric, ORIC);
    let warnings = folder.write("main.bin", [0x60]).build().unwrap().warnings;
    assert_says(&warnings[0].render(false), &["no fingerprint"]);
    folder.ok("assets");
    assert_says(
        &folder.build_error(),
        &["no fingerprint", "assets.h", "fingerprint = false"],
    );
    edit(
        &folder,
        "tapesmith.toml",
        "[program]",
        "[program]\nfingerprint = false",
    );
    assert!(folder.build().unwrap().warnings.is_empty());
}

#[test]
fn the_blob_the_source_and_the_tape_hold_the_same_bytes() {
    let folder = project(Target::Oric, ORIC);
    compile(&folder);
    assert_says(
        &folder.text("build/assets.inc"),
        &["assets.bin loads at $3000"],
    );
    folder.ok("asm build/game.runtime.s -o again.hex");
    assert_eq!(
        folder.text("again.hex").lines().next(),
        folder.text("build/assets.hex").lines().next()
    );
    let blob = folder.read("build/assets.bin");
    let program = folder.build().unwrap().program;
    for segment in program
        .segments
        .iter()
        .filter(|segment| segment.address >= 0x3000)
    {
        assert_eq!(
            blob[usize::from(segment.address) - 0x3000..][..segment.bytes.len()],
            segment.bytes
        );
    }
    assert!(blob.len() > 500);
}

#[test]
fn each_bank_has_its_own_blob() {
    let folder = project(
        Target::Zx128,
        &format!("{SPECTRUM}\n[data.tune]\nsource = 'tune.bin'\nbank = 3"),
    );
    folder.write("tune.bin", [1, 2, 3]).ok("assets");
    assert_eq!(folder.read("build/assets.bank3.bin"), [1, 2, 3]);
    let parts = [
        "#define TUNE_BANK 3",
        "#define TUNE_SIZE 3",
        "TUNE_ADDRESS 0xC000",
        "const unsigned char tune[]",
    ];
    assert_says(&folder.text("build/assets.h"), &parts);
}

#[test]
fn sdccs_variables_are_checked() {
    let folder = project(Target::Zx48, &format!("{SPECTRUM}\nfingerprint = false"));
    let link = |start: u32, size: u32| {
        let code = "DEF s__CODE 0x8000\nDEF l__CODE 0x10\nDEF _start 0x8008";
        let data =
            format!("DEF s__DATA 0x{start:X}\nDEF l__DATA 0x{size:X}\nDEF _lives 0x{start:X}");
        folder
            .write("main.bin", [0xC9; 16])
            .write("main.noi", format!("{code}\n{data}\nLOAD main.ihx\n"))
    };
    let program = link(0x8010, 0x1FF0).build().unwrap().program;
    assert_eq!(program.symbol("lives").unwrap().value, 0x8010);
    assert_eq!(
        program.entry,
        Some(0x8000),
        "a function called `start` is not the entry"
    );
    assert_says(
        &link(0x8010, 0x1FF1).build_error(),
        &["overlaps the variables at $8010-$A000"],
    );
    assert_says(
        &link(0x8000, 4).build_error(),
        &["$8000-$8003, over its own code", "--data-loc 0"],
    );
    assert_says(&link(0x200, 4).build_error(), &["outside the RAM"]);
    assert_says(
        &link(0xFFF0, 0xFFFF_FFFF).build_error(),
        &["outside the RAM"],
    );
}

#[test]
fn cc65s_variables_and_page_zero_are_checked() {
    let folder = project(Target::Oric, &format!("{ORIC}\nsymbols = 'labels.txt'"));
    compile(&folder);
    let error = |labels: &str| folder.write("labels.txt", labels).build_error();
    assert_says(
        &error("al 002F00 .__BSS_RUN__\nal 000200 .__BSS_SIZE__"),
        &["overlaps the variables"],
    );
    assert_says(
        &error("al 003400 .__STACKSTART__\nal 000800 .__STACKSIZE__"),
        &["overlaps the C stack"],
    );
    // As cc65's own atmos.cfg has it.
    assert_says(
        &error("al 0000E2 .sp\nal 0000F6 .regbank"),
        &["$00E2-$00FB overlaps the runtime's", "zero_page"],
    );
    assert_says(
        &error("al 0000E2 .sp\nModules list:"),
        &["labels.txt:2", "-Ln"],
    );
    let saved = "\u{FEFF}al 000050 .sp\r\n\r\n\tal  000064\t.regbank \r\nal C:0700 ._lives";
    assert_eq!(
        folder
            .write("labels.txt", saved)
            .build()
            .unwrap()
            .program
            .symbol("lives")
            .unwrap()
            .value,
        0x700
    );
}

#[test]
fn cc65s_page_zero_keeps_clear_of_the_runtimes() {
    for (ours, theirs) in [
        (0xF3, "$0050, size = $00A3"),
        (0x50, "$005D, size = $00A3"),
        (0x10, "$0050, size = $00B0"),
    ] {
        let folder = project(Target::Oric, ORIC);
        edit(
            &folder,
            "tapesmith.toml",
            "[memory]",
            &format!("[memory]\nzero_page = {ours}"),
        );
        folder.ok("assets");
        assert_says(
            &folder.text("build/assets.cfg"),
            &[theirs, "start = $0600", "value = $3000"],
        );
    }
}

#[test]
fn a_missing_program_or_sdccs_own_start_up_gets_the_way_out() {
    let folder = project(Target::Zx48, "hex = 'main.ihx'");
    assert_says(&folder.build_error(), &["cannot find", "tapesmith assets"]);
    folder.write("main.ihx", ":03000000C3000139\n:00000001FF\n");
    assert_says(&folder.build_error(), &["in the ROM", "--no-std-crt0"]);
}

#[test]
fn a_tape_is_not_taken_for_a_binary() {
    let folder = project(Target::Oric, ORIC);
    assert_says(
        &folder
            .write("main.bin", b"\x16\x16\x16\x24\0\0")
            .build_error(),
        &["Oric tape", "-t none"],
    );
}

#[test]
fn a_name_that_c_cannot_take_is_left_out_of_the_header_alone() {
    let folder = project(
        Target::Oric,
        &format!("{ORIC}\n[data.default]\nsource = 'ball.sprite'"),
    );
    let assets = Project::open(folder.path("")).unwrap().assets().unwrap();
    assert_says(
        &assets.warnings[0].render(false),
        &["`default` is left out", "`symbol`"],
    );
    assets.write().unwrap();
    assert!(!folder.text("build/assets.h").contains("default["));
    assert_says(&folder.text("build/assets.inc"), &["\ndefault = $"]);
}

#[test]
fn a_program_in_source_has_no_first_stage() {
    assert_says(
        &Folder::project(Target::Oric, " rts", "").fails("assets"),
        &["one stage", "tapesmith build"],
    );
}
