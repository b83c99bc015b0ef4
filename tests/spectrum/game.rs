//! examples/full-fathom: its own tests, and its claim not to flicker.

use std::process::Command;

use tapesmith_asset_compiler::Project;
use tapesmith_emulator::Bench;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/full-fathom");

#[test]
fn full_fathom_is_won_and_lost() {
    let output = Command::new(env!("CARGO_BIN_EXE_tapesmith"))
        .args(["test", FOLDER])
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success(),
        "{report}{}",
        String::from_utf8_lossy(&output.stderr)
    );
    assert!(
        report.contains("the diver wins the crown ... ok"),
        "{report}"
    );

    // Its tables and routines lie among each other in well over a hundred pieces.
    let map = std::fs::read_to_string(format!("{FOLDER}/build/full-fathom.map")).unwrap();
    assert!(
        map.lines().count() < 60 && map.contains("interleaved") && map.contains("grotto"),
        "{map}"
    );
}

#[test]
fn the_beam_shows_each_turn_whole_and_once() {
    let build = Project::open(FOLDER).unwrap().build().unwrap();
    let mut game = Bench::load(build.target, &build.tape, &build.program).unwrap();
    game.run_until("title_loop").unwrap();
    game.press("space+p").unwrap();
    game.run_until("play").unwrap();
    // The panel is written between sweeps, so only the room is compared.
    let room = |screen: tapesmith_emulator::Screen| screen.bitmap().pixels[..256 * 168].to_vec();
    let mut watched = game.clone();
    watched.run_frames(2).unwrap();
    for turn in 0..150 {
        // Just after the call of sprite_list_update.
        game.run_until("frame_show+3").unwrap();
        watched.run_frames(1).unwrap();
        assert!(
            room(watched.screen()) == room(game.screen_now()),
            "turn {turn}"
        );
    }
    assert!(game.byte("pearls_left").unwrap() < 12);
}
