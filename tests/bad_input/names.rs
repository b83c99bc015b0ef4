//! Names from users' files stay plain text in all that is generated.

use tapesmith_art::Image;
use tapesmith_asset_compiler::Target;

use crate::common::Folder;
use crate::contents;

/// It would end a string, a comment, an element or a line in each language that is written.
const NAME: &str = "a\"'*/\\\n</text><b>&:\rOWN(); // \u{202e}é";

fn is_text(path: &std::path::Path) -> bool {
    !path.ends_with("game.tap") && !path.ends_with("assets.bin")
}

/// The name's letters may stay, as words of a label or as escaped text.
fn assert_plain(name: &str, text: &[u8]) {
    let text = String::from_utf8_lossy(text);
    for part in ["OWN(", "own(", "<b>", "*/\\", "\rOWN", "\rown", "\u{202e}"] {
        assert!(!text.contains(part), "{name} holds {part:?}:\n{text}");
    }
}

#[test]
fn a_tag_stays_part_of_a_label_in_every_language() {
    let folder = Folder::new();
    let tag = format!("{NAME:?}").replace("\\u{202e}", "\u{202e}");
    let sheet = r#"{"frames":[{"frame":{"x":0,"y":0,"w":2,"h":1}}],
        "meta":{"image":"a.png","frameTags":[{"name":TAG,"from":0,"to":0}]}}"#;
    folder.write("a.json", sheet.replace("TAG", &tag)).write(
        "a.png",
        Image::from_pixels(2, 1, vec![[255; 4], [0; 4]]).to_png(),
    );
    for format in [
        "z80", "xa", "z88dk", "sdcc", "ca65", "c", "header", "rust", "boriel", "qbasic",
    ] {
        folder.ok(&format!("sprite a.json --format {format} -o out"));
        assert_plain(format, &folder.read("out"));
        assert!(
            folder
                .text("out")
                .to_lowercase()
                .replace('.', "_")
                .contains("text_b_own"),
            "{format}"
        );
    }
}

#[test]
fn an_entry_stays_a_label_in_all_that_a_build_writes() {
    let key = format!("{NAME:?}").replace("\\u{202e}", "\u{202e}");
    let entries = format!("uses = ['a_text_b_OWN_draw']\n[sprites.{key}]\nsource = 'a.sprite'\n");
    for (target, source) in [
        (Target::Zx48, " org $8000\n ret\n"),
        (Target::Oric, " *= $600\n rts\n"),
    ] {
        let folder = Folder::project(target, source, &entries);
        folder.write("a.sprite", "..\n#.\n").ok("build");
        let linked = format!("name = 'game'\ntarget = '{target}'\nmemory.free = '$6000-$96FF'\n");
        folder
            .write(
                "tapesmith.toml",
                format!("{linked}[program]\nhex = 'a.hex'\n{entries}"),
            )
            .ok("assets");
        for (path, bytes) in contents(&folder.path("build"))
            .iter()
            .filter(|(path, _)| is_text(path))
        {
            assert_plain(&path.to_string_lossy(), bytes);
        }
        assert!(folder.text("build/assets.h").contains("a_text_b_OWN_draw("));
    }
}

#[cfg(unix)]
#[test]
fn a_files_name_stays_part_of_a_label() {
    let folder = Folder::new();
    let name = NAME.replace(['/', ' ', '\\', '\n', '\r'], "") + ".sprite";
    folder.write(&name, "#.\n");
    for output in ["a.asm", "a.s", "a.c", "a.rs", "a.bas", "a.bi"] {
        folder.ok(&format!("sprite {name} -o {output}"));
        assert_plain(output, &folder.read(output));
    }
}

#[test]
fn a_projects_name_stays_text_in_the_loader_and_the_map() {
    let folder = Folder::project(
        Target::Zx48,
        " org $8000\n ret\n",
        "[tape]\nname = \"\\\":NEW\\r\\u0016é\"",
    );
    folder
        .write(
            "tapesmith.toml",
            folder.text("tapesmith.toml").replace("'game'", "'&lt;'"),
        )
        .ok("build");
    assert_eq!(&folder.read("build/&lt;.tap")[4..14], b"\":NEW___  ");
    assert!(folder.text("build/&lt;.map.svg").contains("&amp;lt;"));
    folder.ok("tape extract build/&lt;.tap -o parts");
    assert!(!folder.text("parts/02-NEW.bas").contains("NEW"));
}
