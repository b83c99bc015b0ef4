use tapesmith_asset_compiler::{Project, Result};
use tapesmith_emulator::Bench;

#[test]
fn the_tape_loads_and_the_hero_stays_on_screen() -> Result<()> {
    let build = Project::open(".")?.build()?;
    let mut game = Bench::load(build.target, &build.tape, &build.program)?;
    let start = game.byte("hero_x")?;
    game.run_frames(50)?;
    let x = game.byte("hero_x")?;
    assert!(x > start && usize::from(x) + game::HERO_WIDTH <= 240);
    Ok(())
}
