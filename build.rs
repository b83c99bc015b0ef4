//! A short run of the command is mostly page faults at start-up. On x86-64 Linux, these two settings
//! spare it the relocation of its tables and the loading of libgcc_s: a sixth of a small assembly's time.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |key: &str| std::env::var(key).unwrap_or_default();
    let is_static = setting("CARGO_CFG_TARGET_FEATURE").contains("crt-static");
    if setting("TARGET") == "x86_64-unknown-linux-gnu" && setting("PROFILE") == "release" && !is_static {
        println!("cargo::rustc-link-arg-bins=-no-pie");
        println!("cargo::rustc-link-arg-bins=-Wl,--whole-archive,-lgcc_eh,--no-whole-archive");
    }
}
