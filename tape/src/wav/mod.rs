//! Tapes as audio.

mod decode;

use crate::{Parsed, Tape};
use hound::{SampleFormat, WavReader, WavSpec, WavWriter};
use std::io::Cursor;

const RATE: u32 = 44_100;
/// Three quarters of full scale leaves room for a resampler's overshoot.
const LEVEL: i8 = 96;

pub(crate) fn write(tape: &Tape) -> hound::Result<Vec<u8>> {
    let mut out = Cursor::new(Vec::new());
    let spec = WavSpec {
        channels: 1,
        sample_rate: RATE,
        bits_per_sample: 8,
        sample_format: SampleFormat::Int,
    };
    let mut writer = WavWriter::new(&mut out, spec)?;
    let mut play =
        |level: i8, samples: u64| (0..samples).try_for_each(|_| writer.write_sample(level));
    let clock = u64::from(tape.clock());
    let rate = u64::from(RATE);
    // Players often swallow the first and last moments of a file.
    play(0, rate / 4)?;
    let mut ticks = 0;
    let mut played = 0;
    let mut level = LEVEL;
    for pulse in tape.pulses() {
        // Rounding each edge's time, not each pulse, keeps the speed true.
        ticks += u64::from(pulse);
        let length = (ticks * rate + clock / 2) / clock - played;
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
    let (samples, rate) = samples(bytes)
        .map_err(|why| format!("its audio is not plain PCM, or is damaged ({why})"))?;
    if rate < 8000 {
        return Err(format!(
            "its sample rate of {rate} Hz is too low for a tape; record at 44,100 Hz"
        ));
    }
    decode::tape(&pulses(&samples, rate))
}

/// The loudest channel: a mono lead in a stereo socket leaves the other one silent.
fn samples(bytes: &[u8]) -> hound::Result<(Vec<f32>, u32)> {
    let mut reader = WavReader::new(bytes)?;
    let spec = reader.spec();
    let all: Vec<f32> = match spec.sample_format {
        SampleFormat::Float => reader.samples::<f32>().collect::<hound::Result<_>>()?,
        SampleFormat::Int => reader
            .samples::<i32>()
            .map(|sample| Ok(sample? as f32))
            .collect::<hound::Result<_>>()?,
    };
    let channel = |first: usize| {
        all.iter()
            .copied()
            .skip(first)
            .step_by(spec.channels.into())
    };
    let loudness = |first: usize| {
        channel(first)
            .map(|sample| f64::from(sample.abs()))
            .sum::<f64>()
    };
    let loudest = (0..spec.channels.into())
        .max_by(|&a, &b| loudness(a).total_cmp(&loudness(b)))
        .unwrap_or(0);
    Ok((channel(loudest).collect(), spec.sample_rate))
}

/// Seconds between the edges, found as the machines find them: by a trigger with hysteresis.
fn pulses(samples: &[f32], rate: u32) -> Vec<f32> {
    let count = samples.len().max(1) as f64;
    let middle = (samples.iter().map(|&sample| f64::from(sample)).sum::<f64>() / count) as f32;
    let margin = (samples
        .iter()
        .map(|&sample| f64::from((sample - middle).abs()))
        .sum::<f64>()
        / count
        / 4.0) as f32;
    let mut pulses = Vec::new();
    let mut last_edge = 0.0;
    let mut side = 0.0;
    let mut before = 0.0;
    for (at, sample) in samples.iter().map(|sample| sample - middle).enumerate() {
        if sample.abs() > margin && sample.signum() != side {
            side = sample.signum();
            // Between two samples, the moment the signal passed the trigger's level.
            let edge = at as f64 - f64::from((sample - side * margin) / (sample - before));
            pulses.push(((edge - last_edge) / f64::from(rate)) as f32);
            last_edge = edge;
        }
        before = sample;
    }
    pulses.push(((samples.len() as f64 - last_edge) / f64::from(rate)) as f32);
    pulses
}
