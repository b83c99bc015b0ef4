//! Tapes as audio.

mod decode;
mod listen;

use crate::{Parsed, Tape};
use hound::{SampleFormat, WavSpec, WavWriter};
use std::io::Cursor;

const RATE: u32 = 44_100;
/// MAME samples an Oric's tape at 4,800 Hz, so each pulse must be a whole number of those samples.
const ORIC_RATE: u32 = 48_000;
/// Three quarters of full scale leaves room for a resampler's overshoot.
const LEVEL: i8 = 96;

pub(crate) fn write(tape: &Tape) -> hound::Result<Vec<u8>> {
    let mut out = Cursor::new(Vec::new());
    let is_oric = matches!(tape, Tape::Oric(_));
    let sample_rate = if is_oric { ORIC_RATE } else { RATE };
    let spec = WavSpec {
        channels: 1,
        sample_rate,
        bits_per_sample: 8,
        sample_format: SampleFormat::Int,
    };
    let mut writer = WavWriter::new(&mut out, spec)?;
    let mut play =
        |level: i8, samples: u64| (0..samples).try_for_each(|_| writer.write_sample(level));
    let clock = u64::from(tape.clock());
    let rate = u64::from(sample_rate);
    // Players often swallow the first and last moments of a file, and MAME's motor runs for 2.6 s
    // while an Oric starts up.
    play(0, if is_oric { 3 * rate } else { rate / 4 })?;
    let mut ticks = 0;
    let mut played = 0;
    let mut level = LEVEL;
    for pulse in tape.pulses() {
        ticks += u64::from(pulse);
        let samples = |ticks: u64| (ticks * rate + clock / 2) / clock;
        // Rounding each edge's time keeps the speed true, but would make the Oric's pulses uneven.
        let length = if is_oric {
            samples(pulse.into())
        } else {
            samples(ticks) - played
        };
        // A pause needs only the edge that ends the pulse before it; the rest is silence.
        let held = if length > rate / 20 {
            rate / 500
        } else {
            length
        };
        play(level, held)?;
        play(0, length - held)?;
        played += length;
        level = -level;
    }
    play(level, rate / 500)?;
    play(0, rate / 4)?;
    writer.finalize()?;
    Ok(out.into_inner())
}

pub(crate) fn read(bytes: &[u8]) -> Parsed<Tape> {
    decode::tape(&listen::pulses(bytes)?)
}
