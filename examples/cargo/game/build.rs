fn main() -> std::process::ExitCode {
    tapesmith_asset_compiler::compile("tapesmith.toml")
}
