//! The emulator's tests. Each runs a small program of its own.

mod checks;
mod loading;
mod oric;
mod profile;
mod skoolkit;
mod spectrum;
mod vectors;

use tapesmith_emulator::Bench;
use tapesmith_program::{Cpu, Program, Target};
use tapesmith_source::Files;
use tapesmith_z80asm::{Dialect, Options};

/// Assembles `source`, at $8000 for a Spectrum or $0600 for the Oric. ` / ` parts statements, as lines do.
fn assemble(target: Target, source: &str) -> Program {
    let files = Files::new();
    let source = [files.insert("main.asm", source.replace(" / ", "\n "))];
    let options = |origin| Options { details: true, origin: Some(origin), ..Options::default() };
    match target.cpu() {
        Cpu::Z80 => tapesmith_z80asm::assemble(&files, &source, Dialect::Z80, &options(0x8000)),
        Cpu::M6502 => tapesmith_6502asm::assemble(&files, &source, &options(0x0600)),
    }
    .unwrap()
    .program
}

fn bench(target: Target, source: &str) -> Bench {
    Bench::new(target, &assemble(target, source))
}

#[track_caller]
fn assert_fails<T>(result: tapesmith_source::Result<T>, words: &[&str]) {
    let message = result.err().expect("it should fail").to_string();
    for word in words {
        assert!(message.contains(word), "no `{word}` in:\n{message}");
    }
}
