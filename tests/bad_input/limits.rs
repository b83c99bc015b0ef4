//! Input past each stated limit is refused, under a cap on memory and on processor time.

use tapesmith_art::Image;
use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};

/// Far more than any of these needs, so that only a runaway meets them.
const CAPS: [&str; 2] = ["-v 2000000", "-t 60"];

#[track_caller]
fn refuses(folder: &Folder, arguments: &str, message: &str) {
    let output = folder.under(&CAPS, arguments);
    let said = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(1), "{arguments}: {said}");
    assert_says(&said, &[message]);
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn files() {
    let folder = Folder::new();
    for (name, size, arguments, message) in [
        ("a", 256 << 20, "asm a", "limit of 256 MiB"),
        ("a", 4 << 20, "compress a -o b", "from 1 to 4194304"),
        (
            "a.json",
            16 << 20,
            "sprite a.json -o b.bin",
            "limit of 16 MiB",
        ),
        ("tapesmith.toml", 1 << 20, "build", "limit of 1 MiB"),
    ] {
        std::fs::File::create(folder.path(name))
            .unwrap()
            .set_len(size + 1)
            .unwrap();
        refuses(&folder, arguments, message);
    }
}

#[test]
fn manifests() {
    let long = "a".repeat(400_000);
    for (rest, message) in [
        (
            numbered(4097, |n| format!("data.d{n}.source = 'a'\n")),
            "the limit is 4096",
        ),
        (format!("x = {}", "[".repeat(100_000)), "recursion"),
        (
            format!("[memory]\nreserve = [{}]", "'$F000-$F001',".repeat(257)),
            "the limit is 256",
        ),
        ("[data.d]\nsource = 'large'".into(), "65536"),
        (
            format!(
                "[sprites.s]\nsource = 'a'\nframes = '{}0'",
                "0,".repeat(256)
            ),
            "the limit is 256",
        ),
        // Looking for the name that was meant must not compare these two.
        (
            format!("uses = ['{long}b']\n[data.{long}]\nsource = 'a'"),
            "aab",
        ),
    ] {
        let folder = Folder::project(Target::Zx48, " org $8000\n ret\n", &rest);
        refuses(
            folder.write("a", "#.\n").write("large", [0; 65537]),
            "build",
            message,
        );
    }
}

#[test]
fn a_sprite_that_could_never_fit_is_not_compiled() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pixels = (0..480 * 1024).map(|_| [255 * rng.u8(..2); 4]).collect();
    let sheet = Image::from_pixels(480, 1024, pixels).to_png();
    for (target, source, keys) in [
        (Target::Zx48, " org $8000\n call s_draw\n", ""),
        (Target::Oric, " *= $600\n jsr s_draw\n", "rows = 'all'"),
    ] {
        let rest = format!(
            "[sprites.s]\nsource = 'a.png'\nsize = '120x64'\nstep = 1\nblitter = 'compiled'\n{keys}"
        );
        refuses(
            Folder::project(target, source, &rest).write("a.png", &sheet),
            "build",
            "would take over",
        );
    }
}

#[test]
fn art() {
    let folder = Folder::new();
    folder
        .write("a", "#.\n")
        .write("a.json", "[".repeat(100_000))
        .write("many", "[]\n#\n".repeat(1000));
    refuses(&folder, "sprite a.json -o b.bin", "recursion limit");
    refuses(&folder, "sprite a --pad 60000 -o b.bin", "limit");
    refuses(
        &folder,
        &format!("sprite many --frames {}0 -o b.bin", "0-999,".repeat(1000)),
        "limit",
    );
    refuses(
        &folder,
        "sprite many --step 1 --blank-rows 255 --blank-columns 255 -o b.bin",
        "the limit is 128",
    );
}

#[test]
fn runs() {
    let folder = Folder::project(Target::Zx48, " org $8000\n jr $\n", "");
    refuses(&folder, "run --frames 1000001", "limit of 1000000");
    refuses(&folder, "run --frames 30001 --gif a.gif", "limit of 30000");
    assert_eq!(
        folder
            .under(&CAPS, "run --scale 9 --gif a.gif")
            .status
            .code(),
        Some(2)
    );
    folder.write(
        "tapesmith.toml",
        folder.text("tapesmith.toml") + "\n[[test]]\nframes = 1000001",
    );
    refuses(&folder, "test", "limit of 1000000");
}

#[test]
fn too_many_sprites_are_refused_before_their_art_is_read() {
    let folder = Folder::project(
        Target::Zx48,
        " org $8000\n ret\n",
        "[sprites.all]\nsource = 'art'",
    );
    for number in 0..1025 {
        folder.write(&format!("art/s{number}.sprite"), "?");
    }
    refuses(&folder, "build", "1025 sprites, and the limit is 1024");
}

#[test]
fn a_hopeless_build_stops_before_all_its_code_is_made() {
    let source = " org $8000\n".to_owned() + &numbered(140, |n| format!(" call s{n}_draw\n"));
    let rest = "[sprites.all]\nsource = 'art'\nblitter = 'table'";
    let folder = Folder::project(Target::Zx48, &source, rest);
    for number in 0..140 {
        folder.write(
            &format!("art/s{number}.sprite"),
            "#-#-#-#-#-#-#-#.\n".repeat(16),
        );
    }
    refuses(&folder, "build", "128 of its 140 entries");
}
