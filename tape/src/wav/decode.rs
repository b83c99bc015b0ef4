//! Finds the bytes in a recording's pulses, which are in seconds.

use crate::block::CLOCK;
use crate::{Block, Data, Parsed, Tape, Timing, oric};

/// As many pulses of a leading tone as the Spectrum's ROM asks for.
const PILOT: usize = 256;

pub(super) fn tape(pulses: &[f32]) -> Parsed<Tape> {
    // A bit is a whole wave, and nothing tells which edge starts one: the fewer parity errors
    // decide.
    let readings = [0, 1].map(|phase| oric_bytes(pulses.get(phase..).unwrap_or(&[])));
    let oric = readings
        .iter()
        .filter(|(bytes, _)| oric::OricFile::starts(bytes))
        .min_by_key(|(_, errors)| errors);
    match oric {
        Some((bytes, 0)) => oric::read(bytes).map(Tape::Oric),
        Some((_, errors)) => Err(format!(
            "it is an Oric recording, but {errors} of its bytes have the wrong parity"
        )),
        None => match spectrum_blocks(pulses) {
            blocks if blocks.is_empty() => {
                Err("no Spectrum block or Oric file can be heard in it".into())
            }
            blocks => Ok(Tape::Spectrum(blocks)),
        },
    }
}

/// The bytes from the first leader on, and how many of them have the wrong parity.
fn oric_bytes(pulses: &[f32]) -> (Vec<u8>, usize) {
    let waves: Vec<f32> = pulses
        .chunks_exact(2)
        .map(|wave| wave[0] + wave[1])
        .collect();
    let byte_at = |at: usize| {
        let frame = waves
            .get(at..at + 10)
            .filter(|frame| frame.iter().all(|&wave| wave < 1.2e-3))?;
        let word = frame
            .iter()
            .rev()
            .fold(0u16, |word, &wave| word << 1 | u16::from(wave < 510e-6));
        (word & 1 == 0).then_some(((word >> 1) as u8, word.count_ones() % 2 == 1))
    };
    let mut bytes = Vec::new();
    let mut errors = 0;
    let mut at = 0;
    let mut in_step = false;
    while at < waves.len() {
        in_step &= waves[at] < 1.2e-3;
        match byte_at(at) {
            Some((byte, sound))
                if in_step || (byte == oric::SYNC && sound && is_leader(at, &byte_at)) =>
            {
                bytes.push(byte);
                errors += usize::from(!sound);
                at += 10;
                in_step = true;
            }
            _ => at += 1,
        }
    }
    (bytes, errors)
}

/// Whether sync bytes follow one another from here, each within a few stop bits of the last.
fn is_leader(mut at: usize, byte_at: &dyn Fn(usize) -> Option<(u8, bool)>) -> bool {
    for _ in 0..16 {
        match (at + 11..at + 16).find_map(|next| Some((next, byte_at(next)?))) {
            Some((next, (oric::SYNC, true))) => at = next,
            _ => return false,
        }
    }
    true
}

fn spectrum_blocks(mut pulses: &[f32]) -> Vec<Block> {
    let mut blocks = Vec::new();
    while pulses.len() > PILOT {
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
