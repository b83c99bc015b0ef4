//! `tapesmith run`.

use tapesmith_machine::Target;
use tapesmith_tape::{Block, Header, Tape};

use crate::common::{Folder, assert_says};
use crate::{game, project};

#[test]
fn a_project_its_tape_and_its_snapshot_run_alike() {
    let folder = game("[tape]\nformats = ['tap', 'z80']");
    let said = folder.ok("run --frames 20 --keys p --show hero.x --screenshot a.png --gif a.gif --dump a.bin --profile --folded a.txt");
    assert_says(
        &said,
        &[
            "ran 20 frames on the zx48",
            "hero.x: byte ",
            "block_draw",
            "worst frame",
            "work between waits",
        ],
    );
    assert!(!said.contains("__"), "{said}");
    assert_says(&folder.text("a.txt"), &["start;block_draw "]);
    assert!(folder.read("a.gif").starts_with(b"GIF89a"));
    assert_eq!(
        (folder.read("a.bin").len(), folder.read("a.bin")[0]),
        (65536, 0xF3)
    );

    folder.ok("run build/game.tap --frames 20 --keys p --screenshot b.png --dump b.bin");
    assert!(
        folder.read("a.png") == folder.read("b.png")
            && folder.read("a.bin") == folder.read("b.bin")
    );
    folder.ok("run build/game.z80 --frames 20 --keys p --dump c.bin");
    // Only the middle third, where the block is: the ROM has printed the tape's names at the top.
    let middle = |name: &str| folder.read(name)[0x4800..0x5000].to_vec();
    assert!(middle("a.bin") == middle("c.bin") && middle("a.bin").iter().any(|&byte| byte != 0));
    assert_says(
        &folder.ok("run --target zx128 --until draw"),
        &["on the zx128"],
    );
}

#[test]
fn a_gif_can_be_cut_from_a_run() {
    let folder = game("");
    // How many hundredths of a second each picture lasts. The taps keep the block moving.
    let delays = |flags: &str| {
        folder.ok(&format!("run --keys p,p,p,p,p,p --gif a.gif {flags}"));
        let bytes = folder.read("a.gif");
        bytes
            .windows(5)
            .filter(|block| block[..3] == [0x21, 0xF9, 4])
            .map(|block| block[4])
            .collect::<Vec<_>>()
    };
    let whole = delays("--frames 24");
    assert!(
        whole.len() > 4 && whole.iter().sum::<u8>() == 48,
        "{whole:?}"
    );
    assert_eq!(delays("--frames 40 --gif-frames 0-3,4,5-23"), whole);
    assert_eq!(delays("--frames 40 --gif-frames 0,20"), [2, 2]);
    assert_eq!(delays("--frames 24 --gif-every 12"), [24, 24]);
    assert_says(
        &folder.fails("run --frames 40 --gif a.gif --gif-frames 30-40"),
        &["up to 40", "--frames"],
    );
}

#[test]
fn an_oric_tape_is_told_from_a_spectrum_one() {
    let folder = project(
        Target::Oric,
        " *= $600\nstart lda #42\n sta $70\nstay jmp stay\n",
        "",
    );
    folder.ok("build");
    assert_says(
        &folder.ok("run build/game.tap --frames 1 --show $70"),
        &["on the oric", "byte 42"],
    );
    assert_says(
        &folder.fails("run build/game.tap --target zx48"),
        &["Oric tape"],
    );
}

#[test]
fn a_tape_of_one_code_block_says_so() {
    let folder = Folder::new();
    folder.write(
        "code.tap",
        Tape::Spectrum(Block::file(Header::code("code", 32768), &[0xC9]).into())
            .to_tap()
            .unwrap(),
    );
    assert_says(
        &folder.fails("run code.tap --screenshot a.png"),
        &["CODE", "no BASIC loader"],
    );
    assert!(!folder.path("a.png").exists());
}

#[test]
fn a_failed_run_writes_nothing_and_no_input_is_overwritten() {
    let folder = game("");
    assert_says(
        &folder.fails("run --until double --frames 5 --dump a.bin"),
        &["timed out", "`double`", "main.asm:"],
    );
    assert!(!folder.path("a.bin").exists());
    folder.fails("run --frames 1 --dump main.asm");
    folder.fails("run build/game.tap --frames 1 --dump build/game.tap");
    assert_eq!(folder.text("main.asm"), crate::SPECTRUM_GAME);
    assert_says(&folder.fails("run --screenshot a.jpg"), &[".png"]);
    assert_says(
        &folder.fails("run --frames 30001 --gif a.gif"),
        &["limit of 30000"],
    );
    assert_says(&folder.fails("run --rom main.asm"), &["must have 16384"]);
}
