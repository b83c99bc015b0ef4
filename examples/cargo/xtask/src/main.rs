use std::process::ExitCode;

fn main() -> ExitCode {
    match std::env::args().nth(1).as_deref() {
        Some("elf") => elf(),
        _ => tapesmith::xtask(),
    }
}

/// A task of our own: makes an executable, as a compiler would, then builds and tests the project
/// that names it.
fn elf() -> ExitCode {
    match tapesmith::run(["asm", "elf/stripes.asm", "-o", "elf/build/stripes.elf"]) {
        ExitCode::SUCCESS => tapesmith::run(["test", "elf"]),
        failure => failure,
    }
}
