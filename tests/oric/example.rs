//! examples/split-line, played from the keyboard.

use tapesmith_asset_compiler::{Project, Target};
use tapesmith_emulator::Bench;

#[test]
fn the_wizard_follows_the_floor_and_passes_behind_a_column() {
    let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/split-line");
    let build = Project::open(folder).unwrap().build().unwrap();
    let mut bench = Bench::load(Target::Oric, &build.tape, &build.program).unwrap();
    bench.press("right").unwrap();
    let floor = bench.bytes("temple_floor", 40).unwrap();
    let height = bench.value("wizard_height").unwrap();
    let mut levels = Vec::new();
    let mut was_hidden = false;
    for _ in 0..80 {
        bench.run_until("rest").unwrap();
        bench.run_until("loop").unwrap();
        let [x, y] = ["trail_x", "trail_y"].map(|name| usize::from(bench.byte(name).unwrap()));
        let ground = usize::from(floor[x / 6 + 1]);
        assert!(
            (ground - 8..=ground).contains(&(y + height as usize - 1)),
            "at ({x}, {y})"
        );
        levels.push(y);

        // His robe is the only red on even lines. The columns are 18 wide, from x = 138 and 180.
        let screen = bench.screen_now();
        let is_seen = (0..240).any(|x| screen.get(x, y + 17) == 1);
        match x {
            138..=141 | 180..=183 => assert!(!is_seen, "seen at ({x}, {y})"),
            ..=132 | 150..=174 | 192.. => assert!(is_seen, "unseen at ({x}, {y})"),
            _ => {}
        }
        was_hidden |= !is_seen;
    }
    levels.dedup();
    assert!(was_hidden && levels.len() > 6);
    assert_eq!(bench.byte("trail_x").unwrap(), 225);
}
