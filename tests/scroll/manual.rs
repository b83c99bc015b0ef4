//! The programs in docs/scrolling.md, played.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;

use crate::common::Folder;
use crate::scene::{Scene, Shape};

const PAGE: &str = include_str!("../../docs/scrolling.md");

/// A block of code, by its language and its place among those in that language.
fn block(language: &str, index: usize) -> &'static str {
    let rest = PAGE
        .split(&format!("```{language}\n"))
        .nth(index + 1)
        .unwrap();
    rest.split_once("```").unwrap().0
}

/// The map has a coin where the hero will pass, and a bat beyond the first view.
fn play(target: Target, source: &str, manifest: &str, right: &str) -> Bench {
    let shape = Shape {
        spare: 10,
        ..Shape::usual(target, true)
    };
    let mut scene = Scene::new(&mut Rng::with_seed(1), shape);
    let world = &mut scene.world;
    world.tile_properties = "<tile id='0' type='coin'/>".into();
    world.layers[1].1[4 * world.size.0 + 9] = 1;
    world.objects = "<object id='1' type='bat' x='250' y='20' width='8' height='8'/>".into();
    let folder = Folder::project(target, source, manifest);
    world.save(&folder);
    folder.write("hero.sprite", "######\n".repeat(10));
    let build = folder.build().unwrap_or_else(|error| panic!("{error}"));
    let mut game = Bench::load(target, &build.tape, &build.program).unwrap();
    game.press(right).unwrap();
    game.run_frames(200).unwrap();
    let beyond =
        i64::from(game.word("cave_camera").unwrap()) - game.value("cave_last_camera").unwrap();
    assert!((0..=shape.step as i64).contains(&beyond), "{beyond}");
    game
}

#[test]
fn the_hero_flies_to_the_end_and_takes_a_coin_and_a_bat_comes_into_view() {
    let more = "call sprite_list_update\n call collect\n call enter";
    let main = block("z80", 0).replace("call sprite_list_update", more);
    let rest = "score: db 0\nbat: dw 0\nadd_bat: ld (bat),hl\n ret";
    let source = [&main, block("z80", 1), block("z80", 2), rest].concat();
    let keys = format!("{}[sprites.hero]", block("toml", 2));
    let manifest = block("toml", 0).replace("[sprites.hero]", &keys);
    let game = play(Target::Zx48, &source, &manifest, "p");
    assert_eq!(game.byte("score").unwrap(), 1);
    assert_eq!(game.word("bat").unwrap(), 239);
}

#[test]
fn the_orics_hero_flies_to_the_end() {
    play(Target::Oric, block("asm", 0), block("toml", 1), "right");
}
