//! examples/last-light: its own tests, and its claim not to flicker.

use std::process::Command;

use tapesmith_asset_compiler::Project;
use tapesmith_emulator::Bench;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/last-light");

#[test]
fn last_light_is_won_and_lost() {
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
        report.contains("the keeper lights the lamp ... ok"),
        "{report}"
    );
}

#[test]
fn the_keeper_is_whole_wherever_the_beam_is_at_the_tick() {
    let build = Project::open(FOLDER).unwrap().build().unwrap();
    let mut title = Bench::load(build.target, &build.tape, &build.program).unwrap();
    title.run_until("title_loop").unwrap();
    // By now he has walked past the fence, which hides some of his rows.
    title.run_frames(90).unwrap();
    // `lda #$4d : sta $0305 : rts` restarts the tick. The title has no use for the shadow's trail.
    title
        .set_bytes("trail_x", &[0xA9, 0x4D, 0x8D, 0x05, 0x03, 0x60])
        .unwrap();
    for phase in (0..19_968).step_by(624) {
        let mut bench = title.clone();
        bench.run_cycles(phase).unwrap();
        bench.call("trail_x", &[]).unwrap();
        bench.restore_registers();
        for _ in 0..8 {
            bench.run_frames(1).unwrap();
            let screen = bench.screen();
            let missing = (146..=176)
                .step_by(2)
                .find(|&y| (0..240).all(|x| screen.get(x, y) == 0));
            assert_eq!(missing, None, "with the tick moved by {phase} cycles");
        }
    }
}
