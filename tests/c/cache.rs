//! The sprite cache and colour from the art, called from C.

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;

use crate::glue::SDCC;
use crate::{edit, project, run};

const USES: &str = "hex = 'main.ihx'
uses = ['ball_draw', 'ball_draw_clipped', 'ball_prepare', 'ball_prepare_frames', 'sprite_cache_clear']";

/// Only the drawings that are marked find nothing prepared.
const MAIN: &str = r#"#include "assets.h"
void done(void) { for (;;); }
void main(void) {
    ball_prepare();
    ball_draw(3, 21, 30);
    ball_draw_clipped(2, -3, 50);
    sprite_cache_clear();
    ball_prepare_frames(1, 2);
    ball_draw(0, 43, 30); /* a miss */
    ball_draw(1, 64, 30);
    ball_draw(2, 87, 30);
    ball_draw(3, 101, 30); /* a miss */
    done();
}
"#;

#[test]
#[ignore = "needs sdcc"]
fn sdcc_programs_prepare_and_draw_cached_sprites_in_both_conventions() {
    let old = format!("{} --sdcccall 0", SDCC[2]);
    let screens =
        [("table", SDCC[2]), ("cached", SDCC[2]), ("cached", &old)].map(|(blitter, cc)| {
            let folder = project(Target::Zx48, USES);
            let keys =
                format!("[sprites.ball]\nblitter = '{blitter}'\nmirror = true\ncolour = 'art'");
            edit(&folder, "tapesmith.toml", "[sprites.ball]", &keys);
            folder.write("main.c", MAIN).ok("assets");
            run(&folder, &[SDCC[0], SDCC[1], cc, SDCC[3]]);
            let build = folder.build().unwrap();
            let mut bench = Bench::load(build.target, &build.tape, &build.program).unwrap();
            bench.write(0x4000, &[0; 6912]);
            bench.start_profile();
            bench.run_until("done").unwrap();
            let misses = bench.profile().unwrap().misses.map(|it| it.count);
            assert_eq!(misses, (blitter == "cached").then_some(2));
            bench.screen_bytes()
        });
    assert!(screens[0].contains(&0x47), "nothing was drawn");
    assert!(screens.iter().all(|screen| *screen == screens[0]));
}
