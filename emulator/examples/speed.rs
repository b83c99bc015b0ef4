//! Runs a tape or a snapshot for some frames, and prints the cycles run in each second.
//!
//!     cargo run --release -p tapesmith-emulator --example speed -- game.tap 20000 [zx128]

use std::time::Instant;

use tapesmith_emulator::{Machine, Rom};
use tapesmith_program::Target;
use tapesmith_source::Files;
use tapesmith_tape::{Snapshot, Tape};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [path, frames, target @ ..] = &arguments[..] else {
        return Err("give a tape and a number of frames".into());
    };
    let target: Option<Target> = target.first().map(|name| name.parse()).transpose()?;
    let (file, start) = (Files::new().read(path)?, Instant::now());
    let mut machine;
    if path.rsplit('.').next().is_some_and(Snapshot::is_extension) {
        machine =
            Machine::from_snapshot(target.unwrap_or(Target::Zx48), &Rom::BuiltIn, &Snapshot::read(&file)?)?;
    } else {
        let tape = Tape::read(&file)?;
        machine = Machine::new(target.unwrap_or(if matches!(tape, Tape::Oric(_)) {
            Target::Oric
        } else {
            Target::Zx48
        }));
        machine.load_tape(&tape)?;
    }
    let (loading, first, start) = (start.elapsed(), machine.cycles(), Instant::now());
    machine.run_frames(frames.parse()?)?;
    let speed = (machine.cycles() - first) as f64 / start.elapsed().as_secs_f64() / 1e6;
    println!("{path}: loaded in {loading:.1?}, then {speed:.0} million cycles a second");
    Ok(())
}
