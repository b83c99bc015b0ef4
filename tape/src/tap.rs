//! The Spectrum's `.tap`: each block after its length, and nothing else.

use crate::{Block, Data, Parsed};
use tapesmith_source::{Diagnostic, Result};

pub(crate) fn read(bytes: &[u8]) -> Parsed<Vec<Block>> {
    let mut rest = bytes;
    let mut blocks = Vec::new();
    // Some tools pad the file with zeros.
    while rest.iter().any(|&byte| byte != 0) {
        let at = bytes.len() - rest.len();
        let length = usize::from(rest[0]) | usize::from(rest.get(1).copied().unwrap_or(0)) << 8;
        let Some(block) = rest.get(2..2 + length) else {
            let hint = if blocks.is_empty() {
                "it is not a .tap, .tzx or .wav file, or is"
            } else {
                "it is"
            };
            return Err(format!(
                "{hint} cut short: block {} at offset {at} should have {length} bytes, and {} remain",
                blocks.len() + 1,
                rest.len().saturating_sub(2)
            ));
        };
        if blocks.len() > crate::MAX_SECONDS as usize {
            return Err(crate::too_long());
        }
        blocks.push(Block::Data(Data::from_bytes(block.to_vec())));
        rest = &rest[2 + length..];
    }
    if blocks.is_empty() {
        Err("it holds no blocks".into())
    } else {
        Ok(blocks)
    }
}

pub(crate) fn write(blocks: &[Block]) -> Result<Vec<u8>> {
    let mut out = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        let why = match block {
            Block::Pause(_) | Block::Note { .. } => continue,
            Block::Tone { .. } | Block::Pulses(_) => "is bare pulses",
            Block::Data(data) if !data.is_rom_speed() => "is not at the ROM's speed",
            Block::Data(data) => match u16::try_from(data.bytes.len()) {
                Ok(length) => {
                    out.extend(length.to_le_bytes());
                    out.extend(&data.bytes);
                    continue;
                }
                Err(_) => "is longer than 65,535 bytes",
            },
        };
        return Err(Diagnostic::error(format!(
            "a .tap file cannot hold this tape: block {} {why}",
            index + 1
        ))
        .help("write a .tzx or a .wav file")
        .into());
    }
    if out.is_empty() {
        return Err(Diagnostic::error(
            "this tape holds no data for a .tap file, only pauses and notes",
        )
        .into());
    }
    Ok(out)
}
