//! Each kind of text input, saved as people save it, gives the same bytes as the clean file.

use std::process::Command;

use tapesmith_art::Image;

use crate::common::{Folder, assert_says};

const PLACE: &str = "Mes jeux à l'été/año 1";
const SPRITE: &str = "; a dot\n[walk 40ms]\n  .-#-\n  -##.\n\n  -##.\n  .-#-\n";
const MANIFEST: &str = "# a game\nname = \"out\"\ntarget = \"zx48\"\n\n[program]\nsource = \"é é.asm\"\n\n\
    [sprites.dot]\nsource = \"dot.sprite\"\nblitter = \"compiled\"\nstep = 8\n";
const Z80: &str = "size equ 3 ; a count\n macro twice x\n db x, x\n endm\n org $8000\nstart: ld a, size\n\
    \x20if size > 2\n twice $1f\n else\n nop\n endif\n include \"é é.asm\"\n djnz start\n";
const XA: &str = "#define size 3\n#define twice(x) .byt x, \\\n x\n *= $600\nstart lda #size ; a count\n\
    #if size > 2\n twice($1f)\n#else\n nop\n#endif\n/* two\nlines */\n .(\nloop dex\n bne loop\n .)\n";
const JSON: &str = "{\n \"frames\": [\n  { \"frame\": { \"x\": 1, \"y\": 0, \"w\": 2, \"h\": 2 }, \"duration\": 40 }\n ],\n\
    \x20\"meta\": { \"image\": \"dot.png\" }\n}\n";

/// A file's name and text, the command that reads it, and whether its letter case is free.
const INPUTS: [(&str, &str, &str, bool); 12] = [
    ("tapesmith.toml", MANIFEST, "build {}", false),
    ("a.asm", Z80, "asm {} --dialect z80", true),
    ("a.asm", Z80, "asm {} --dialect sjasmplus", true),
    ("a.asm", Z80, "asm {} --dialect pasmo", true),
    ("a.s", XA, "asm {}", true),
    ("a.sprite", SPRITE, "sprite {}", true),
    ("a.txt", "00 0f 00\n0f 0f 0f\n", "sprite {}", true),
    (
        "a.bas",
        "10 data 0, 15, 0\n20 data 15, &hf, 15\n",
        "sprite {}",
        true,
    ),
    (
        "a.zxp",
        "ZX-Paintbrush extended image\n\n*01*****\n1*******\n\n07\nc2\n",
        "sprite {}",
        true,
    ),
    ("a.json", JSON, "sprite {}", false),
    (
        "a.bas",
        "10 clear 32767: load \"\" code\n20 randomize usr 32768\n",
        "tape pack a.bin@32768 --target zx48 --loader {}",
        true,
    ),
    (
        "a.hex",
        ":028000003e0a36\n:01800200c9b4\n:00000001ff\n",
        "tape pack {} --target zx48",
        true,
    ),
];

/// The output, or the error.
fn result(name: &str, bytes: &[u8], command: &str) -> Result<Vec<u8>, String> {
    let folder = Folder::new();
    let path = format!("{PLACE}/{name}");
    folder
        .write(&path, bytes)
        .write("a.bin", [0xC9])
        .write(&format!("{PLACE}/dot.sprite"), SPRITE);
    folder.write(&format!("{PLACE}/é é.asm"), " org $8010\n ret\n");
    folder.write(
        &format!("{PLACE}/dot.png"),
        Image::from_pixels(3, 2, [[255; 4], [0; 4]].repeat(3)).to_png(),
    );
    let mut run = Command::new(env!("CARGO_BIN_EXE_tapesmith"));
    run.args(command.split(' ').map(|word| word.replace("{}", &path)))
        .current_dir(folder.path(""));
    let output = match command.split(' ').next() {
        Some("build") => format!("{PLACE}/build/out.tap"),
        Some("tape") => format!("{PLACE}/out.tap"),
        _ => format!("{PLACE}/out.bin"),
    };
    let ran = if command.starts_with("build") {
        &mut run
    } else {
        run.args(["-o", &output])
    }
    .output()
    .unwrap();
    if ran.status.success() {
        Ok(folder.read(&output))
    } else {
        Err(String::from_utf8_lossy(&ran.stderr).into())
    }
}

#[test]
fn line_ends_marks_blanks_and_letter_case_change_nothing() {
    let mut faults = Vec::new();
    for (name, text, command, has_free_case) in INPUTS {
        let clean = result(name, text.as_bytes(), command).unwrap();
        assert!(!clean.is_empty());
        let mut forms = vec![
            ("Windows", format!("\u{feff}{}", text.replace('\n', "\r\n"))),
            (
                "tabs",
                text.replace(' ', "\t")
                    .replace("é\té", "é é")
                    .replace("h\textended\t", "h extended "),
            ),
            (
                "blanks at line ends",
                text.replace('\n', " \t\n").replace("\\ \t", "\\"),
            ),
            ("blank lines around", format!("\n \n{text}\n\n")),
            ("no last line end", text.trim_end().into()),
        ];
        forms.extend(has_free_case.then(|| ("capitals", text.to_uppercase())));
        for (form, text) in forms {
            let result = result(name, text.as_bytes(), command);
            if result.as_ref() != Ok(&clean) {
                faults.push(format!(
                    "{name}, `{command}`, {form}: {}",
                    result.err().unwrap_or("other bytes".into())
                ));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

#[test]
fn utf_16_is_named() {
    for (name, text, command, _) in INPUTS {
        let bytes: Vec<u8> = format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect();
        assert_says(
            &result(name, &bytes, command).unwrap_err(),
            &[name, "UTF-16"],
        );
    }
}

#[test]
fn a_manifest_key_in_capitals_is_named() {
    for (key, typed) in [
        ("target", "Target"),
        ("[program]", "[PROGRAM]"),
        ("blitter", "Blitter"),
    ] {
        let error = result(
            "tapesmith.toml",
            MANIFEST.replace(key, typed).as_bytes(),
            "build {}",
        )
        .unwrap_err();
        assert_says(
            &error,
            &[&format!("did you mean `{}`", key.trim_matches(['[', ']']))],
        );
    }
}

#[test]
fn a_no_break_space_is_named() {
    for (name, text, command, _) in INPUTS {
        // Before the last line, where it cannot be part of a comment. Some readers take it for a
        // blank.
        let (most, last) = text.trim_end().rsplit_once('\n').unwrap();
        match result(name, format!("{most}\n\u{a0}{last}\n").as_bytes(), command) {
            Ok(bytes) => assert_eq!(Ok(bytes), result(name, text.as_bytes(), command), "{name}"),
            Err(error) => assert_says(&error, &["no-break space"]),
        }
    }
}
