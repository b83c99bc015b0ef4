//! Finds an Oric's files in a recording's pulses, and keeps what a fast loader reads after one.

use crate::{OricFile, Parsed, oric};

/// No wave that the ROM saves is as short as this.
const FAST_WAVE: f32 = 340e-6;
/// This many such waves after a file are a fast loader's, and no click.
const FAST_WAVES: usize = 128;
/// The waves of a byte, without its stop bits.
const FRAME: usize = 10;

/// A byte in the ROM's format.
struct Heard {
    byte: u8,
    has_right_parity: bool,
    /// The index of its first pulse.
    start: usize,
}

/// The files, unless this is no Oric's recording.
pub(super) fn files(pulses: &[f32]) -> Option<Parsed<Vec<OricFile>>> {
    // A bit is a whole wave, and nothing tells which edge starts one: the fewer parity errors
    // decide.
    let readings = [0, 1].map(|phase| Reading::new(pulses, &bytes(pulses, phase)));
    let best = (readings.into_iter())
        .filter(|reading| OricFile::starts(&reading.bytes))
        .min_by_key(|reading| reading.errors)?;
    Some(best.files())
}

/// A recording, taken apart.
#[derive(Default)]
struct Reading {
    /// As a `.tap` file would hold them.
    bytes: Vec<u8>,
    /// How many have the wrong parity.
    errors: usize,
    /// What follows each of the first files.
    signals: Vec<Vec<u32>>,
}

impl Reading {
    fn new(pulses: &[f32], heard: &[Heard]) -> Reading {
        let bytes: Vec<u8> = heard.iter().map(|heard| heard.byte).collect();
        let mut reading = Reading::default();
        let mut at = 0;
        while let Some(length) = oric::first_length(&bytes[at..]) {
            let end = at + length;
            let next = (end..bytes.len())
                .find(|&next| bytes[next..].starts_with(&[oric::SYNC; 16]))
                .unwrap_or(bytes.len());
            // Both are made odd, so that the signal keeps its polarity.
            let from = (heard[end - 1].start + 2 * FRAME) | 1;
            let to = heard.get(next).map_or(pulses.len(), |next| next.start | 1);
            let signal = signal(pulses.get(from..to).unwrap_or_default());
            reading.add(&heard[at..if signal.is_empty() { next } else { end }]);
            reading.signals.push(signal);
            at = next;
        }
        reading.add(&heard[at..]);
        reading
    }

    fn add(&mut self, heard: &[Heard]) {
        self.bytes.extend(heard.iter().map(|heard| heard.byte));
        self.errors += heard.iter().filter(|heard| !heard.has_right_parity).count();
    }

    fn files(self) -> Parsed<Vec<OricFile>> {
        if self.errors > 0 {
            return Err(format!(
                "it is an Oric recording, but {} of its bytes have the wrong parity",
                self.errors
            ));
        }
        let mut files = oric::read(&self.bytes)?;
        for (file, signal) in files.iter_mut().zip(self.signals) {
            file.signal = signal;
        }
        Ok(files)
    }
}

/// The whole waves of `pulses` in microseconds, if they are a fast loader's.
fn signal(pulses: &[f32]) -> Vec<u32> {
    let waves = || pulses.chunks_exact(2);
    if waves().filter(|wave| wave[0] + wave[1] < FAST_WAVE).count() < FAST_WAVES {
        return Vec::new();
    }
    let ticks = |pulse: &f32| (pulse * oric::CLOCK as f32).round() as u32;
    waves().flatten().map(ticks).collect()
}

/// The bytes from the first leader on, with waves that start at pulse `phase`.
fn bytes(pulses: &[f32], phase: usize) -> Vec<Heard> {
    let waves: Vec<f32> = (pulses.get(phase..).unwrap_or_default())
        .chunks_exact(2)
        .map(|wave| wave[0] + wave[1])
        .collect();
    let byte_at = |at: usize| {
        let frame = waves
            .get(at..at + FRAME)
            .filter(|frame| frame.iter().all(|&wave| wave < 1.2e-3))?;
        let word = frame
            .iter()
            .rev()
            .fold(0u16, |word, &wave| word << 1 | u16::from(wave < 510e-6));
        (word & 1 == 0).then_some(((word >> 1) as u8, word.count_ones() % 2 == 1))
    };
    let mut heard = Vec::new();
    let mut at = 0;
    let mut in_step = false;
    while at < waves.len() {
        in_step &= waves[at] < 1.2e-3;
        match byte_at(at) {
            Some((byte, has_right_parity))
                if in_step
                    || (byte == oric::SYNC && has_right_parity && is_leader(at, &byte_at)) =>
            {
                heard.push(Heard {
                    byte,
                    has_right_parity,
                    start: phase + 2 * at,
                });
                at += FRAME;
                in_step = true;
            }
            _ => at += 1,
        }
    }
    heard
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
