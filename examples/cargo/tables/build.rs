use tapesmith_asset_compiler::{Builder, Target};

fn main() -> std::process::ExitCode {
    Builder::new(Target::Zx48)
        .folder("art", &[("mask", "outline")])
        .compile()
}
