//! Checks against SkoolKit, and on other people's art.

use std::path::PathBuf;
use std::process::Command;

use super::*;

/// Has SkoolKit draw a screen, in its own palette.
fn sna2img(folder: &Folder, screen: &str, picture: &str) -> Image {
    let mut command = Command::new("sna2img.py");
    assert!(
        command
            .arg("-n")
            .args([folder.path(screen), folder.path(picture)])
            .status()
            .unwrap()
            .success()
    );
    image(&folder.path(picture))
}

#[test]
#[ignore = "needs SkoolKit's sna2img.py"]
fn skoolkit_shows_the_picture_that_was_converted() {
    let folder = Folder::new();
    let before = sna2img(
        folder.write("a.scr", random_screen(Target::Zx48, 5)),
        "a.scr",
        "a.png",
    );
    folder.ok("screen a.png --target zx48 -o b.scr");
    assert!(sna2img(&folder, "b.scr", "b.png").pixels == before.pixels);
}

#[test]
#[ignore = "needs the reference material"]
fn reference_real_screens_tiles_and_fonts_survive_being_pictures() {
    let art = PathBuf::from(std::env::var_os("TAPESMITH_SHARED").unwrap()).join("data/art");
    for (name, kind, words) in [
        ("genesis_loading.scr", "", "6912 bytes"),
        ("genesis_end_6144.scr", "", "6912 bytes"),
        ("ianna_tiles.zxp", " --tiles --size 16", "a map of 16x10"),
        ("ianna_font.sev", " --font", "64 of 8x8"),
        (
            "kenney_1bit_packed_alpha.png",
            " --tiles --size 16 --map words",
            "a map of 20x20",
        ),
    ] {
        let folder = Folder::new();
        folder.write(name, std::fs::read(art.join(name)).unwrap());
        assert_says(
            &folder.ok(&format!(
                "screen {name} --target zx48{kind} --picture a.png"
            )),
            &[words],
        );
        folder.ok(&format!("screen a.png --target zx48{kind} --picture b.png"));
        assert!(folder.read("a.png") == folder.read("b.png"), "{name}");
    }
}
