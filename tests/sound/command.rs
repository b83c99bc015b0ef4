//! `tapesmith music`.

use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};
use crate::formats::TEXT;
use crate::rig::{EFFECTS, Rig, TARGETS, tune};

#[test]
fn the_source_that_it_writes_plays_the_tune_alone() {
    for (target, file) in TARGETS.into_iter().zip(["player.asm", "player.s"]) {
        let source = match target {
            Target::Oric => " *= $5F00\n sei\nstop jmp stop\n#include \"player.s\"\n",
            _ => " org $8000\n di\nstop: jr stop\n include \"player.asm\"\n",
        };
        let folder = Folder::project(target, source, "");
        folder.write("a.psg", tune(6, 2).to_psg());
        let said = folder.ok(&format!(
            "music a.psg --target {target} --name song -o {file} -o a.bin"
        ));
        assert_says(
            &said,
            &["song: 0:0", "loops to 0:00", "song_play", "music_stop"],
        );

        let mut rig = Rig::new(&folder);
        let origin = if target == Target::Oric {
            0x6000
        } else {
            0xC000
        };
        let image = folder.read("a.bin");
        assert!(rig.bench.read(origin, image.len()) == image);
        rig.call("song_play");
        rig.expect(rig.scaled(&tune(6, 2)).played().take(500));
    }
}

#[test]
fn it_records_tunes_and_effects() {
    let folder = Folder::new();
    folder.write("a.vt2", TEXT).write("b.sfx", EFFECTS);
    folder.ok("music a.vt2 --loop false -o a.wav -o a.psg");
    let wav = folder.read("a.wav");
    let samples = wav[44..]
        .chunks(2)
        .map(|it| i16::from_le_bytes([it[0], it[1]]));
    // Seven frames of a 128K.
    assert_eq!(samples.len(), 7 * 70_908 * 44_100 / 3_546_900);
    assert!(samples.max().unwrap() > 2_000);
    assert_says(&folder.ok("music a.psg"), &["a: 0:00 and loops"]);
    assert_says(
        &folder.ok("music b.sfx -o b.wav"),
        &["1     8 frames  boom"],
    );

    for (arguments, part) in [
        ("a.vt2 -o a.s", "use .asm"),
        ("a.vt2 --org 0xFF00 -o a.asm", "do not fit at $FF00"),
        ("a.vt2 --org 0 -o a.asm", "$4000-$FFFF"),
        ("b.sfx -o b.asm", "use .wav"),
        ("a.psg -o a.psg", "a.psg"),
    ] {
        assert_says(&folder.fails(&format!("music {arguments}")), &[part]);
    }
}
