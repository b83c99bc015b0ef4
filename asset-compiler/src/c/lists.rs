//! The first stage for assemblers and for Rust: its names as lists, and its bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::ops::Range;

use tapesmith_machine::{Bank, Cpu};
use tapesmith_program::{Program, write_hex};

use super::call::macro_name;
use super::{FirstStage, NOTICE};

const WORDS: [&str; 4] = ["tapesmith_1", "tapesmith_2", "tapesmith_3", "tapesmith_4"];

pub fn texts(stage: &FirstStage<'_>) -> Vec<(&'static str, String)> {
    let mut files = match stage.target.cpu() {
        Cpu::Z80 => {
            vec![
                ("assets.inc", include(stage, "=", "0x")),
                ("assets.equ", include(stage, "equ", "$")),
            ]
        }
        Cpu::M6502 => vec![("assets.inc", include(stage, "=", "$"))],
    };
    files.extend([
        ("assets.rs", rust(stage)),
        ("assets.hex", write_hex(stage.program)),
    ]);
    files
}

fn include(stage: &FirstStage<'_>, equals: &str, hex: &str) -> String {
    // No colon in a comment, where xa would start a statement.
    let mut text = format!("; {NOTICE}\n");
    for (bank, range) in extents(stage.program) {
        _ = writeln!(
            text,
            "; {} loads at {hex}{:04X}.",
            blob_name(bank),
            range.start
        );
    }
    text.push('\n');
    for symbol in stage.symbols() {
        let value = if symbol.is_label {
            format!("{hex}{:04X}", symbol.value)
        } else {
            symbol.value.to_string()
        };
        _ = writeln!(text, "{} {equals} {value}", symbol.name);
    }
    text += "\n; Put these four words anywhere in the program, in this order. By them, `tapesmith build` knows\n\
             ; a program that was assembled against older addresses.\n";
    for (name, word) in WORDS.iter().zip(stage.fingerprint().words()) {
        _ = writeln!(text, "{name} {equals} {hex}{word:04X}");
    }
    text
}

fn rust(stage: &FirstStage<'_>) -> String {
    let mut text = format!("// {NOTICE}\n\n");
    let mut spelt = BTreeSet::new();
    for symbol in stage.symbols() {
        if !spelt.insert(macro_name(symbol)) {
            continue;
        }
        let typed = match symbol.value {
            address if symbol.is_label => format!("u16 = 0x{address:04X}"),
            value @ 0..=0xFFFF => format!("u16 = {value}"),
            value => format!("i32 = {value}"),
        };
        _ = writeln!(text, "pub const {}: {typed};", macro_name(symbol));
    }
    text += "\n/// By this, `tapesmith build` knows a program that was compiled against older addresses.\n#[used]\n";
    text + &format!(
        "pub static TAPESMITH_FINGERPRINT: [u16; 4] = [{}];\n",
        stage.fingerprint().list("0x")
    )
}

/// The bytes of each bank, from its first to its last, with zeros in the gaps.
pub fn blobs(program: &Program) -> impl Iterator<Item = (String, Vec<u8>)> {
    extents(program).into_iter().map(|(bank, range)| {
        let mut bytes = vec![0; range.len()];
        for segment in program
            .segments
            .iter()
            .filter(|segment| segment.bank == bank)
        {
            let offset = usize::from(segment.address) - range.start as usize;
            bytes[offset..][..segment.bytes.len()].copy_from_slice(&segment.bytes);
        }
        (blob_name(bank), bytes)
    })
}

fn extents(program: &Program) -> BTreeMap<Option<Bank>, Range<u32>> {
    let mut extents = BTreeMap::new();
    for segment in &program.segments {
        let new = segment.range();
        let old = extents.entry(segment.bank).or_insert(segment.range());
        *old = old.start.min(new.start)..old.end.max(new.end);
    }
    extents
}

fn blob_name(bank: Option<Bank>) -> String {
    bank.map_or("assets.bin".into(), |bank| format!("assets.bank{bank}.bin"))
}
