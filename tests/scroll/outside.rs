//! Scrolling in another emulator, and from C.

use std::process::Command;

use fastrand::Rng;
use tapesmith_asset_compiler::Target;

use crate::common::Folder;
use crate::fuse::{add_roms, fuse};
use crate::game::{Game, Parts, RUNTIME_HANDLER, State};
use crate::rig::Rig;
use crate::scene::{Scene, Shape, number_of};
use crate::world::{BLACK, WHITE};

const UPDATES: usize = 60;

/// A program that moves the camera by itself, with sprites at some places. It notes the count of
/// interrupts at $7000 after each update.
fn autopilot(places: &[(i32, i32)]) -> String {
    let slots = places
        .iter()
        .map(|(x, y)| format!(" dw hero_sprite,{y},{x},0\n"));
    format!(
        " org $8000\nstart:\n{RUNTIME_HANDLER}
 ld hl,slots\n ld de,sprite_list\n ld bc,{}\n ldir\n ld iy,$7000\n call cave_scroll_start
loop: ld hl,cave_camera\n inc (hl)\n call sprite_list_update
 ld a,(ticks)\n ld (iy),a\n inc iy\nagain: jr loop\nslots:\n{}",
        8 * places.len(),
        slots.collect::<String>()
    )
}

#[test]
#[ignore = "needs Fuse"]
fn fuse_shows_the_map_and_its_sprites_at_50_hz() {
    let rng = &mut Rng::with_seed(1);
    for is_across in [true, false] {
        let scene = Scene::new(rng, Shape::usual(Target::Zx48, is_across));
        let game = Game::new(&mut rng.clone(), scene.clone(), Parts::USUAL);
        let (folder, _) = Game::project(rng, &scene, Parts::USUAL);
        let places = game.script(rng, 8, 4)().places;
        folder.write("main.asm", autopilot(&places)).ok("build");
        add_roms(&folder);
        let again = folder
            .build()
            .unwrap()
            .program
            .symbol("again")
            .unwrap()
            .value as u16;

        let byte = |y: usize, column: usize| {
            0x4000 + ((y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2) + column
        };
        let window = (64..192).flat_map(|y| (2..30).map(move |column| byte(y, column)));
        let peeks = (0x7000..0x7000 + UPDATES)
            .chain(window)
            .map(|at| format!("[{at}]"));
        let stop = (again, UPDATES as u32 - 1);
        let seen = fuse(
            &folder,
            ["128", "48"][usize::from(is_across)],
            "build/game.tap",
            stop,
            &Vec::from_iter(peeks),
        );
        let (ticks, bytes) = seen.split_at(UPDATES);
        assert_eq!(
            ticks[UPDATES - 1] - ticks[9],
            UPDATES as u32 - 10,
            "{ticks:?}"
        );
        let pixel = |byte: u32, bit: u32| {
            number_of(if byte << bit & 0x80 == 0 {
                BLACK
            } else {
                WHITE
            })
        };
        let pixels = bytes
            .iter()
            .flat_map(|&byte| (0..8).map(move |bit| pixel(byte, bit)));
        let camera = UPDATES;
        assert!(pixels.eq(game.picture(&State { camera, places }).concat()));
    }
}

const PROGRAM: &str = "
#include \"assets.h\"
void stop(void) { for (;;); }
void main(void) {
#ifdef __CC65__
    hires_enter();
#endif
    cave_scroll_start();
    *(unsigned char *)0x7000 = cave_remove_tile(100, 100);
    cave_restore_tiles();
    *(unsigned char *)0x7001 = cave_remove_tile(100, 100);
    *(unsigned char *)0x7002 = cave_remove_tile(100, 100);
    while (cave_camera < CAVE_LAST_CAMERA) {
        cave_camera += CAVE_STEP;
        sprite_list_update();
    }
    scroll_stop();
    cave_camera -= CAVE_STEP;
    cave_scroll();
    stop();
}
";

fn check_c(target: Target, program: &str, free: &str, tools: &[&str]) {
    let mut scene = Scene::new(&mut Rng::with_seed(2), Shape::usual(target, true));
    let coin = scene.world.cell(100, 100).unwrap();
    scene.world.layers[0].1[coin] = 1;
    scene.world.layers[1].1[coin] = 5;
    let own = "camera scroll_start scroll remove_tile restore_tiles".split(' ');
    let mut uses: Vec<_> = own.map(|it| format!("cave_{it}")).collect();
    uses.extend(["sprite_list_update".into(), "scroll_stop".into()]);
    uses.extend((target == Target::Oric).then(|| "hires_enter".into()));
    let tables = scene
        .world
        .tables(&scene.keys("flags = 'walls'\npickups = '5'"));
    let head = format!("name = 'game'\ntarget = '{target}'\n[program]\n{program}\nuses = {uses:?}");
    let folder = Folder::new();
    scene.world.save(&folder);
    folder.write(
        "tapesmith.toml",
        format!("{head}\n[memory]\nfree = '{free}'\n{tables}"),
    );
    folder.write("main.c", PROGRAM).ok("assets");
    for tool in tools {
        let mut shell = Command::new("sh");
        let status = shell
            .args(["-c", tool])
            .current_dir(folder.path(""))
            .status();
        assert!(status.unwrap().success(), "{tool}");
    }
    let rig = Rig::load(&folder);
    assert_eq!(rig.bench.read(0x7000, 3), [5, 5, 0]);
    scene.world.layers[0].1[coin] = 0;
    scene.check(
        &rig,
        &scene.painted(),
        scene.last_camera() - scene.shape.step,
    );
}

#[test]
#[ignore = "needs sdcc"]
fn sdcc_calls_every_routine() {
    let tools = [
        "sdasz80 -o crt0.rel build/crt0.s && sdasz80 -o assets.rel build/assets.s",
        "sdcc -mz80 -Ibuild -c main.c",
        "sdcc -mz80 --no-std-crt0 --code-loc 0x8000 --data-loc 0 -o main.ihx crt0.rel assets.rel main.rel",
    ];
    check_c(Target::Zx48, "hex = 'main.ihx'", "$9000-$FCFF", &tools);
}

#[test]
#[ignore = "needs cc65"]
fn cc65_calls_every_routine() {
    let tool = "cl65 -t none -Oi -I build -C build/assets.cfg -Ln main.lbl -o main.bin main.c build/assets.s";
    check_c(
        Target::Oric,
        "binary = 'main.bin'\norigin = 0x600",
        "$2000-$6FFF",
        &[tool],
    );
}
