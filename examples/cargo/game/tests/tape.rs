//! Tests of the tape that build.rs made.

// Each [[test]] of tapesmith.toml, and GAME for tests of your own.
include!(concat!(env!("OUT_DIR"), "/tapesmith_tests.rs"));

#[test]
fn the_tape_loads_and_the_hero_stays_on_screen() -> tapesmith_asset_compiler::Result<()> {
    let mut game = GAME.bench()?;
    let start = game.byte("hero_x")?;
    game.run_frames(50)?;
    let x = game.byte("hero_x")?;
    assert!(x > start && usize::from(x) + game::HERO_WIDTH <= 240);
    Ok(())
}
