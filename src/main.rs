//! The `tapesmith` command.

fn main() -> std::process::ExitCode {
    tapesmith::run(std::env::args_os().skip(1))
}
