//! The `tapesmith` command.

fn main() -> std::process::ExitCode {
    tapesmith::main()
}
