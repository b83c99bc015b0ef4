//! Key scripts, for both machines' keyboards.
#![no_main]

use tapesmith_emulator::testing::KeyScript;
use tapesmith_fuzz::{Parser, target, texts};
use tapesmith_machine::Target;
use tapesmith_source::Result;

target![Parser {
    name: "keys",
    seeds: || texts(&[
        "right 30, right+space 4, wait 10, enter",
        "# a comment\r\njoy_left $10\np + 1 2\n"
    ]),
    read,
}];

fn read(bytes: &[u8]) -> Result<()> {
    let target = if bytes.len().is_multiple_of(2) {
        Target::Zx48
    } else {
        Target::Oric
    };
    let script = KeyScript::parse(target, &String::from_utf8_lossy(bytes))?;
    assert_eq!(
        KeyScript::parse(target, &script.to_text(target)).unwrap(),
        script
    );
    Ok(())
}
