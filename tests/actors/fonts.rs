//! What the build makes of a font's files and keys, and the texts that it refuses.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};
use crate::rig::{Rig, project};
use crate::text::Font;

/// The left `width` columns of each glyph hold its code.
fn ch8(width: u32) -> Vec<u8> {
    let row = |code: u8| {
        if code == 32 {
            0
        } else {
            (code << 1 | 0x80) & !(0x7F >> (width - 1))
        }
    };
    (32..128).flat_map(|code| [row(code); 8]).collect()
}

fn font_project(target: Target, names: &[&str], keys: &str) -> Folder {
    let folder = project(
        target,
        names,
        &format!("[fonts.f]\nsource = 'f.ch8'\n{keys}"),
    );
    folder.write("f.ch8", ch8(8));
    folder
}

#[test]
fn a_ch8_file_gives_the_table_that_a_sheet_would() {
    let folder = font_project(Target::Zx48, &["f"], "");
    assert_eq!(Rig::new(&folder).bench.bytes("f", 768).unwrap(), ch8(8));
    folder.ok("screen f.ch8 --target zx48 --font -o f.bin");
    assert_eq!(folder.read("f.bin"), ch8(8));

    let folder = font_project(Target::Oric, &["f", "f_install"], "size = '6x8'");
    assert_says(&folder.build_error(), &["'!' has ink outside 6x8"]);
    folder.write("f.ch8", ch8(6));
    let narrow: Vec<_> = ch8(6).iter().map(|row| 0x40 | row >> 2).collect();
    assert_eq!(Rig::new(&folder).bench.bytes("f", 768).unwrap(), narrow);
}

#[test]
fn strings_get_the_codes_of_their_characters() {
    let keys = "characters = '''\n AÉ\r\nBñ'''\nstrings = { title = \"BÉ ñ\\nA\" }";
    let rig = Rig::new(&font_project(Target::Zx48, &["f_title"], keys));
    assert_eq!(rig.bench.bytes("f_title", 7).unwrap(), b"B\x80 \x81\nA\0");
    let rig = Rig::new(&font_project(Target::Zx48, &["f_c"], "strings.c = '©£'"));
    assert_eq!(rig.bench.bytes("f_c", 3).unwrap(), [127, 96, 0]);
}

#[test]
fn what_a_font_cannot_do_is_refused() {
    for (name, keys, words) in [
        (
            "f",
            "keep = 'HI'\nstrings.a = 'Hi'",
            &["no glyph for 'i'", "write 'I'", "strings.a"][..],
        ),
        ("f", "strings.a = 'é'", &["no glyph for 'é'"]),
        ("f", "characters = 'ABA'", &["'A' is listed twice"]),
        ("f", "spacing = 2", &["`spacing` does not apply"]),
        (
            "f",
            "proportional = true\nspace_width = 0",
            &["1 to 64, not 0"],
        ),
        ("f", "ink = 'light'", &["a font that is a picture"]),
        (
            "f_print_number",
            "keep = '012'",
            &["no glyph for '3'", "`f_print_number` needs it"],
        ),
        ("f_install", "", &["needs a fixed font of 6x8"]),
    ] {
        assert_says(
            &font_project(Target::Oric, &[name], keys).build_error(),
            words,
        );
    }
}

#[test]
fn a_text_in_the_source_is_checked_against_its_font() {
    let z80 = " org $8000\n ld hl,text\n ld de,$0808\n call f_print\n ret\ntext: db \"AB\",13\n db \"@\",0\n";
    let m6502 = " *= $600\n jsr hires_enter\n lda #<text\n sta text_pointer\n ldx #>text\n \
                 stx text_pointer+1\n ldx #6\n ldy #8\n jmp f_print\ntext .byt \"AB\",13\n .byt \"@\",0\n";
    for (target, source) in [(Target::Zx48, z80), (Target::Oric, m6502)] {
        let build = |last: &str| {
            let table = "[fonts.f]\nsource = 'f.ch8'\nkeep = 'ABC'";
            let folder = Folder::project(target, &source.replace('@', last), table);
            folder.write("f.ch8", ch8(8)).build()
        };
        build("C A").unwrap();
        let error = build("CD").err().unwrap().to_string();
        assert_says(
            &error,
            &["no glyph for 'D'", "\"CD\",0", "`f_print` gets it here"],
        );
    }
}

#[test]
fn a_damaged_font_is_an_error_or_a_font() {
    let rng = &mut Rng::with_seed(9);
    let whole = Font::fzx(rng).file.1;
    let folder = project(
        Target::Zx48,
        &[],
        "[fonts.f]\nsource = 'f.fzx'\nstrings.a = ' '",
    );
    for (length, words) in [
        (2, "does not start"),
        (100, "within its table"),
        (400, "not in the file"),
    ] {
        folder.write("f.fzx", &whole[..length]);
        assert_says(&folder.build_error(), &["f.fzx cannot be read", words]);
    }
    for _ in 0..40 {
        let mut bytes = whole.clone();
        bytes[rng.usize(..30)] = rng.u8(..);
        if let Err(error) = folder.write("f.fzx", bytes).build() {
            assert_says(&error.to_string(), &["f.fzx cannot be read"]);
        }
    }
}
