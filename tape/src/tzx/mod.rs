//! The `.tzx` format, version 1.20.

mod read;
mod signal;

use crate::block::MILLISECOND;
use crate::{Block, Data, SAMPLE, Timing};
pub(crate) use read::read;

pub(crate) const SIGNATURE: &[u8] = b"ZXTape!\x1A";

pub(crate) fn write(blocks: &[Block]) -> Vec<u8> {
    let mut out = [SIGNATURE, &[1, 20]].concat();
    for block in blocks {
        match block {
            Block::Data(data) => write_data(&mut out, data),
            Block::Tone { pulse, count } => words(&mut out, &[0x12], &[*pulse, *count]),
            Block::Pulses(pulses) if block.is_sampled() => write_recording(&mut out, pulses),
            Block::Pulses(pulses) => write_pulses(&mut out, pulses),
            Block::Pause(milliseconds) => words(&mut out, &[0x20], &[*milliseconds]),
            Block::Note { id, body } => out.extend([&[*id], &body[..]].concat()),
        }
    }
    out
}

fn words(out: &mut Vec<u8>, lead: &[u8], words: &[u16]) {
    out.extend(lead);
    out.extend(words.iter().flat_map(|word| word.to_le_bytes()));
}

fn write_data(out: &mut Vec<u8>, data: &Data) {
    let Timing {
        pilot,
        pilot_count,
        sync,
        zero,
        one,
    } = data.timing;
    let standard = data
        .flag()
        .is_some_and(|flag| data.timing == Timing::rom(flag))
        && data.last_bits == 8;
    if let (true, Ok(length)) = (standard, u16::try_from(data.bytes.len())) {
        words(out, &[0x10], &[data.pause, length]);
    } else {
        if pilot_count == 0 && sync == [0, 0] {
            words(out, &[0x14], &[zero, one]);
        } else {
            words(
                out,
                &[0x11],
                &[pilot, sync[0], sync[1], zero, one, pilot_count],
            );
        }
        words(out, &[data.last_bits], &[data.pause]);
        out.extend(&data.bytes.len().to_le_bytes()[..3]);
    }
    out.extend(&data.bytes);
}

/// A direct recording, with one bit a sample.
fn write_recording(out: &mut Vec<u8>, pulses: &[u32]) {
    let levels: Vec<bool> = (pulses.iter().enumerate())
        .flat_map(|(index, pulse)| std::iter::repeat_n(index % 2 == 0, (pulse / SAMPLE) as usize))
        .collect();
    words(out, &[0x15], &[SAMPLE as u16, 0]);
    out.push(((levels.len() - 1) % 8 + 1) as u8);
    out.extend(&levels.len().div_ceil(8).to_le_bytes()[..3]);
    out.extend(levels.chunks(8).map(|levels| {
        let byte = levels
            .iter()
            .fold(0, |byte, &high| byte << 1 | u8::from(high));
        byte << (8 - levels.len())
    }));
}

/// A pulse sequence holds 255 pulses of 16 bits. A longer pulse can only be a pause.
fn write_pulses(out: &mut Vec<u8>, pulses: &[u32]) {
    for run in pulses.split_inclusive(|&pulse| pulse > 0xFFFF) {
        let short: Vec<u16> = run
            .iter()
            .filter_map(|&pulse| pulse.try_into().ok())
            .collect();
        for sequence in short.chunks(255) {
            words(out, &[0x13, sequence.len() as u8], sequence);
        }
        if let Some(long) = run.get(short.len()) {
            words(out, &[0x20], &[(long / MILLISECOND).min(0xFFFF) as u16]);
        }
    }
}
