//! Finds the edges in a recording. Samples are read where they lie in the file, and never stored.

use hound::{SampleFormat, WavReader};

use crate::{MAX_SECONDS, Parsed};

/// An hour at the ROM's speed has at most 15 million.
const MAX_PULSES: usize = 20_000_000;
/// A recording's levels are measured on about this many samples, in runs from all over it.
const MEASURED: usize = 4 << 20;
const RUN: usize = 1024;

/// The samples of a file. A frame holds one for each channel.
struct Audio<'a> {
    data: &'a [u8],
    sample_size: usize,
    frame_size: usize,
    rate: u32,
}

/// Seconds between the edges. The first is the time before any, and those at odd places are high.
pub(super) fn pulses(bytes: &[u8]) -> Parsed<Vec<f32>> {
    let damaged = |why: &str| format!("its audio is not plain PCM, or is damaged ({why})");
    let reader = WavReader::new(bytes).map_err(|why| damaged(&why.to_string()))?;
    let spec = reader.spec();
    let rate = spec.sample_rate;
    if rate < 8000 {
        return Err(format!(
            "its sample rate of {rate} Hz is too low for a tape; record at 44,100 Hz"
        ));
    }
    let seconds = reader.duration() / rate;
    let count = reader.len() as usize;
    // The reader has stopped at the first sample, just after the size of them all.
    let rest = reader.into_inner();
    let size = bytes[..bytes.len() - rest.len()].last_chunk();
    let size = size.map_or(0, |&size| u32::from_le_bytes(size) as usize);
    let data = rest.get(..size).ok_or_else(|| damaged("it is cut short"))?;
    if seconds > MAX_SECONDS {
        return Err(crate::too_long());
    }
    let Some(sample_size) = size.checked_div(count) else {
        return Ok(Vec::new());
    };
    let audio = Audio {
        data,
        sample_size,
        frame_size: sample_size * usize::from(spec.channels),
        rate,
    };
    match (spec.sample_format, sample_size) {
        (SampleFormat::Int, 1) => audio.pulses(|[byte]| f32::from(byte) - 128.0),
        (SampleFormat::Int, 2) => audio.pulses(|bytes| i16::from_le_bytes(bytes).into()),
        (SampleFormat::Int, 3) => audio.pulses(|[a, b, c]| i32::from_le_bytes([0, a, b, c]) as f32),
        (SampleFormat::Int, 4) => audio.pulses(|bytes| i32::from_le_bytes(bytes) as f32),
        (SampleFormat::Float, 4) => audio.pulses(f32::from_le_bytes),
        _ => Err(damaged(&format!("a sample has {sample_size} bytes"))),
    }
}

impl Audio<'_> {
    /// Finds edges as the machines find them: by a trigger with hysteresis.
    fn pulses<const N: usize>(&self, level: impl Fn([u8; N]) -> f32) -> Parsed<Vec<f32>> {
        let sample = |frame: &[u8], offset: usize| {
            frame[offset..]
                .first_chunk()
                .map_or(0.0, |&bytes| level(bytes))
        };
        // The loudest channel: a mono lead in a stereo socket leaves the other one silent.
        let channels = (0..self.frame_size).step_by(self.sample_size);
        let (offset, (middle, swing)) = channels
            .map(|offset| (offset, self.levels(|frame| sample(frame, offset))))
            .max_by(|(_, (_, a)), (_, (_, b))| a.total_cmp(b))
            .unwrap_or_default();
        let margin = swing / 4.0;

        let frames = self.data.chunks_exact(self.frame_size);
        let end = frames.len() as f64;
        let seconds = |samples: f64| (samples / f64::from(self.rate)) as f32;
        let mut pulses = Vec::new();
        let mut last_edge = 0.0;
        let mut side = 0.0;
        let mut before = 0.0;
        for (at, frame) in frames.enumerate() {
            let now = sample(frame, offset) - middle;
            if now * side <= 0.0 && now.abs() > margin {
                if pulses.len() == MAX_PULSES {
                    return Err(format!(
                        "it has more than the limit of {} million pulses, so it is noise or too long",
                        MAX_PULSES / 1_000_000
                    ));
                }
                side = now.signum();
                // Between two samples, the moment the signal passed the trigger's level.
                let edge = at as f64 - f64::from((now - side * margin) / (now - before));
                pulses.push(seconds(edge - last_edge));
                last_edge = edge;
                if side < 0.0 && pulses.len() == 1 {
                    pulses.push(0.0);
                }
            }
            before = now;
        }
        pulses.push(seconds(end - last_edge));
        Ok(pulses)
    }

    /// A channel's mean level, and its mean distance from that.
    fn levels(&self, sample: impl Fn(&[u8]) -> f32) -> (f32, f32) {
        let stride = (self.data.len() / self.sample_size).div_ceil(MEASURED);
        let mean = |measure: &dyn Fn(f32) -> f32| {
            let runs = self.data.chunks(RUN * self.frame_size).step_by(stride);
            let mut sum = 0.0;
            let mut count = 0.0;
            for frame in runs.flat_map(|run| run.chunks_exact(self.frame_size)) {
                sum += f64::from(measure(sample(frame)));
                count += 1.0;
            }
            (sum / count) as f32
        };
        let middle = mean(&|level| level);
        (middle, mean(&|level| (level - middle).abs()))
    }
}
