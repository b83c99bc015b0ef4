//! Finds the bytes in a recording's pulses, which are in seconds.

use super::{RATE, oric_files};
use crate::block::CLOCK;
use crate::{Block, Data, Parsed, SAMPLE, Tape, Timing};

/// As many pulses of a leading tone as the Spectrum's ROM asks for.
const PILOT: usize = 256;
/// The pulses by which the tone of our fastest tapes is known.
const FAST_TONE: usize = 128;

pub(super) fn tape(pulses: &[f32]) -> Parsed<Tape> {
    if let Some(files) = oric_files::files(pulses) {
        return files.map(Tape::Oric);
    }
    match spectrum_blocks(pulses) {
        blocks if blocks.is_empty() => {
            Err("no Spectrum block or Oric file can be heard in it".into())
        }
        blocks => Ok(Tape::Spectrum(blocks)),
    }
}

/// The pulses of a block with two bits a wave, if one starts here. It is known by its tone: short,
/// long, long, short.
fn fast_block(pulses: &[f32]) -> Option<Vec<u32>> {
    let is_tone = |four: &[f32]| {
        let (short, long) = (four[0].max(four[3]), four[1].min(four[2]));
        long > 1.4 * short && four.iter().all(|&pulse| pulse < 200e-6)
    };
    pulses.get(..FAST_TONE)?.chunks(4).all(is_tone).then(|| {
        let heard = pulses.iter().take_while(|&&pulse| pulse < 1e-3);
        let ticks = |pulse: &f32| (pulse * (RATE * SAMPLE) as f32).round() as u32;
        heard.map(ticks).collect()
    })
}

fn spectrum_blocks(mut pulses: &[f32]) -> Vec<Block> {
    let mut blocks = Vec::new();
    while pulses.len() > PILOT {
        if let Some(fast) = fast_block(pulses) {
            let gap = pulses.get(fast.len()).map_or(0.0, |gap| gap * 1000.0);
            pulses = &pulses[fast.len()..];
            blocks.extend([
                Block::Pulses(fast),
                Block::Pause((gap.round() as u16).max(1)),
            ]);
            continue;
        }
        let pilot = mean(&pulses[..8]);
        let count = pulses
            .iter()
            .take_while(|&&pulse| (pulse - pilot).abs() < pilot / 3.0)
            .count();
        let (tone, rest) = pulses.split_at(count.max(1));
        pulses = rest;
        if let Some((data, used)) = (count >= PILOT).then(|| data(tone, rest)).flatten() {
            blocks.push(Block::Data(data));
            pulses = &rest[used..];
        }
    }
    blocks
}

/// The block that follows a leading tone, and how many pulses it took.
fn data(tone: &[f32], pulses: &[f32]) -> Option<(Data, usize)> {
    let pilot = mean(tone);
    let (sync, rest) = pulses
        .split_first_chunk::<2>()
        .filter(|(sync, _)| sync[0] < pilot * 0.6)?;
    let waves: Vec<f32> = rest
        .chunks_exact(2)
        .map(|wave| wave[0] + wave[1])
        .take_while(|&wave| wave < 2.0 * pilot)
        .collect();
    let waves = &waves[..waves.len() / 8 * 8];
    if waves.is_empty() {
        return None;
    }
    // The sync is about as long as a 0 and a 1 is twice that; the two kinds' own means then refine
    // the line.
    let mut line = 1.6 * (sync[0] + sync[1]);
    let mut zero = 0.0;
    let mut one = 0.0;
    for _ in 0..3 {
        let (zeros, ones): (Vec<f32>, Vec<f32>) = waves.iter().partition(|&&wave| wave < line);
        zero = if zeros.is_empty() {
            mean(&ones) / 2.0
        } else {
            mean(&zeros)
        };
        one = if ones.is_empty() {
            2.0 * zero
        } else {
            mean(&ones)
        };
        line = (zero + one) / 2.0;
    }
    let bytes = waves.chunks(8).map(|bits| {
        bits.iter()
            .fold(0, |byte, &wave| byte << 1 | u8::from(wave > line))
    });
    let ticks = |seconds: f32| (seconds * CLOCK as f32).round() as u16;
    let heard = Timing {
        pilot: ticks(pilot),
        pilot_count: tone.len().min(0xFFFF) as u16,
        sync: sync.map(ticks),
        zero: ticks(zero / 2.0),
        one: ticks(one / 2.0),
    };
    let used = 2 + 2 * waves.len();
    let gap: f32 = pulses[used..]
        .iter()
        .take_while(|&&pulse| pulse > 2.0 * pilot)
        .sum();
    let standard = Data {
        pause: ((gap * 1000.0).round() as u16).max(1),
        ..Data::from_bytes(bytes.collect())
    };
    let measured = Data {
        timing: heard,
        ..standard.clone()
    };
    Some((
        if measured.is_rom_speed() {
            standard
        } else {
            measured
        },
        used,
    ))
}

fn mean(values: &[f32]) -> f32 {
    (values.iter().map(|&value| f64::from(value)).sum::<f64>() / values.len() as f64) as f32
}
