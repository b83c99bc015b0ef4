//! The files of the AY Sound FX Editor: banks (.afb) and single effects (.afx).

use tapesmith_source::{Diagnostic, File, Result};

use super::{Effect, EffectFrame, MAX_EFFECT_FRAMES, MAX_EFFECTS};
use crate::tune::{MAX_NOISE, MAX_TONE, fault};

// The bits of a frame's first byte, above its volume.
const TONE_OFF: u8 = 0x10;
const TONE_FOLLOWS: u8 = 0x20;
const NOISE_FOLLOWS: u8 = 0x40;
const NOISE_OFF: u8 = 0x80;

/// In place of a noise's period, this ends the effect.
const END: u8 = 0x20;

pub fn read_bank(file: &File) -> Result<Vec<Effect>> {
    let bytes = file.bytes();
    let count = match bytes.first() {
        Some(0) => MAX_EFFECTS,
        Some(&count) => count.into(),
        None => return Ok(Vec::new()),
    };
    // Each offset counts from its own second byte.
    let start = |index: usize| {
        let offset = u16::from_le_bytes(*bytes.get(1 + 2 * index..)?.first_chunk()?);
        Some(2 + 2 * index + usize::from(offset))
    };
    let effect = |index: usize| {
        let mut rest = bytes.get(start(index)?..)?;
        let frames = frames(&mut rest)?;
        // A name lies between an effect and the next, if the bank was saved with names.
        let next = start(index + 1).filter(|_| index + 1 < count);
        let gap = next
            .unwrap_or(bytes.len())
            .saturating_sub(bytes.len() - rest.len());
        let name = rest
            .get(..gap)
            .and_then(|gap| std::ffi::CStr::from_bytes_until_nul(gap).ok());
        Some(Effect::new(
            name.unwrap_or_default().to_string_lossy(),
            frames,
        ))
    };
    let read = |index| Ok(effect(index).ok_or_else(|| damaged(file, index))?);
    (0..count).map(read).collect()
}

/// It takes its file's name.
pub fn read_effect(file: &File) -> Result<Effect> {
    let frames = frames(&mut file.bytes()).ok_or_else(|| damaged(file, 0))?;
    let name = file.path().file_stem().unwrap_or_default();
    Ok(Effect::new(name.to_string_lossy(), frames))
}

fn damaged(file: &File, index: usize) -> Diagnostic {
    fault(file, format!("is damaged or cut short in effect {index}"))
        .note(format!("an effect ends within {MAX_EFFECT_FRAMES} frames"))
        .help("save it again from the AY Sound FX Editor")
}

fn frames(bytes: &mut &[u8]) -> Option<Vec<EffectFrame>> {
    let mut next = || bytes.split_off_first().copied();
    let mut frames = Vec::new();
    let mut tone = 0;
    let mut noise = 0;
    while frames.len() <= MAX_EFFECT_FRAMES {
        let flags = next()?;
        if flags & TONE_FOLLOWS != 0 {
            tone = u16::from_le_bytes([next()?, next()?]) & MAX_TONE;
        }
        if flags & NOISE_FOLLOWS != 0 {
            noise = next()?;
            if noise == END {
                return Some(frames);
            }
        }
        frames.push(EffectFrame {
            volume: flags & 15,
            tone: (flags & TONE_OFF == 0).then_some(tone),
            noise: (flags & NOISE_OFF == 0).then_some(noise & MAX_NOISE),
        });
    }
    None
}
