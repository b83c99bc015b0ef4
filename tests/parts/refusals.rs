//! What the build refuses.

use tapesmith_asset_compiler::Target::{self, Oric, Zx48, Zx128};

use crate::common::assert_says;
use crate::game::{lines, noise, project, sprite};

#[track_caller]
fn refuses(target: Target, part: &str, rest: &str, words: &[&str]) {
    let rest = format!("[parts.cave]\nsource = 'cave.asm'\n{rest}");
    let folder = project(target, "call run", "jsr run", &rest);
    folder
        .write("cave.asm", lines(part))
        .write("file", noise(0, 20_000));
    folder.write("bat.sprite", sprite(0));
    assert_says(&folder.build_error(), words);
}

#[test]
fn wrong_settings_are_named() {
    let run = "@run nop";
    let data = |keys: &str| format!("[data.file]\nsource = 'file'\n{keys}");
    refuses(Zx48, run, &data("part = 'cav'"), &["no part `cav`", "cave"]);
    refuses(
        Zx48,
        run,
        &data("part = 'cave'\nat = 0x9000"),
        &["`at` does not apply"],
    );
    refuses(
        Zx128,
        run,
        &data("banked = true\nbank = 1"),
        &["`bank` does not apply"],
    );
    refuses(Oric, run, "from = 'bank'", &["has no banks"]);
    refuses(
        Zx48,
        run,
        "from = 'ram'\ncompress = false",
        &["always packed"],
    );
    refuses(
        Zx48,
        run,
        "from = 'tape'\n[tape]\nformats = ['sna']",
        &["a .sna file cannot hold"],
    );
    refuses(
        Zx48,
        run,
        "from = 'bank'\n[tape]\nstack = 0xFF00",
        &["page out the stack"],
    );
    refuses(
        Zx128,
        run,
        "[memory]\nbanks = [5]",
        &["cannot fill bank 5", "1, 3, 4, 6 or 7"],
    );
    refuses(Zx48, run, "[parts.empty]", &["`empty` has no bytes"]);
    let bat = "[sprites.bat]\nsource = 'bat.sprite'\nbanked = true";
    refuses(Zx48, run, bat, &["cannot be `banked`"]);
    let many: String = (0..200).map(|n| format!("[parts.p{n}]\n")).collect();
    refuses(Zx48, run, &many, &["201 parts, and the limit is 200"]);
}

#[test]
fn a_lack_of_room_is_explained() {
    let part = "@run: dw file";
    let file = "[data.file]\nsource = 'file'\npart = 'cave'\n[memory]";
    let rest = format!("from = 'bank'\ncompress = false\n{file}\nbanks = [1]");
    refuses(
        Zx128,
        part,
        &rest,
        &["no room left for the 20002 bytes of the part `cave`"],
    );
    refuses(
        Zx48,
        part,
        &format!("{file}\nfree = '$9000-$AFFF'"),
        &["does not fit", "20000  file"],
    );
}

#[test]
fn faults_in_a_parts_source_are_placed_there() {
    refuses(Zx48, "@run: jp nowhere", "", &["nowhere", "cave.asm"]);
    refuses(Oric, "@run jmp nowhere", "", &["nowhere", "cave.asm"]);
    refuses(Zx48, "@run: frob a", "", &["cave.asm"]);
    refuses(
        Zx48,
        "org $9000; @run: ret",
        "",
        &["chooses its own memory, at $9000"],
    );
    refuses(
        Oric,
        "*= $9000; @run rts",
        "",
        &["chooses its own memory, at $9000"],
    );
    let twin = "[parts.wood]\nsource = 'cave.asm'";
    refuses(
        Zx48,
        "@run: ret",
        twin,
        &["`run` could be that of the part `cave` or `wood`"],
    );
    let pinned = "[memory]\nzero_page = 0xF0";
    refuses(
        Oric,
        "@run lda $f2; rts",
        pinned,
        &["page zero", "cave.asm"],
    );
}
