//! Timed writes to the AY and edges of the beeper in, samples out.
//!
//! The AY is `aym`'s model, and a write takes effect at the next sample. The beeper's edges keep
//! their exact times. Both machines have one loudspeaker, so the output is mono.
//!
//! ```
//! use tapesmith_machine::Target;
//! use tapesmith_sound::synthesis::Synthesiser;
//!
//! let mut synthesiser = Synthesiser::new(Target::Oric, 48_000);
//! for (register, value) in [(0, 142), (7, 0x7E), (8, 15)] {
//!     synthesiser.write(0, register, value);
//! }
//! // The Oric's CPU runs at 1 MHz, so this is a tenth of a second.
//! assert_eq!(synthesiser.samples_until(100_000).len(), 4_800);
//! ```

use std::io::Cursor;
use std::ops::RangeInclusive;

use aym::{AyMode, AymBackend, AymPrecise, SoundChip};
use tapesmith_machine::Target;

use crate::Tune;

/// The sample rates that can be made. Below these, the model of the AY loses steps.
pub const RATES: RangeInclusive<u32> = 32_000..=384_000;

/// With these shares of full scale, three channels and the beeper together do not clip.
const AY_GAIN: f64 = 0.33;
const BEEPER_GAIN: f64 = 0.25;

/// Like the machines' coupling capacitors, a filter takes out what is below this many Hz.
const LOWEST_HEARD: f64 = 15.0;

/// One machine's sound. Times are in CPU cycles from its start; one that is earlier than the last
/// counts as the last. The samples do not depend on how often they are taken.
pub struct Synthesiser {
    clock: u32,
    rate: u32,
    /// Left out until it is first written to, since it takes most of the time.
    chip: Option<Box<AymPrecise>>,
    chip_clock: u32,
    beeper: Beeper,
    /// The steady part of the signal.
    offset: f64,
    now: u64,
    made: u64,
    samples: Vec<i16>,
}

/// A square wave whose edges are each spread over three samples, so that they alias little.
#[derive(Default)]
struct Beeper {
    is_high: bool,
    level: f64,
    /// What the coming samples add to the level.
    rises: [f64; 3],
}

impl Synthesiser {
    /// A silent `target`, to be sampled `rate` times a second.
    ///
    /// # Panics
    ///
    /// If `rate` is not within [`RATES`].
    pub fn new(target: Target, rate: u32) -> Synthesiser {
        assert!(RATES.contains(&rate), "cannot make {rate} samples a second");
        Synthesiser {
            clock: target.model().clock,
            rate,
            chip: None,
            chip_clock: target.model().ay_clock,
            beeper: Beeper::default(),
            offset: 0.0,
            now: 0,
            made: 0,
            samples: Vec::new(),
        }
    }

    /// Writes to one of the AY's registers. Those of its ports, from 14 on, make no sound.
    pub fn write(&mut self, cycle: u64, register: u8, value: u8) {
        if usize::from(register) >= aym::AY_REGISTER_COUNT {
            return;
        }
        self.advance(cycle);
        let (clock, rate) = (self.chip_clock as usize, self.rate as usize);
        let power_on = || Box::new(AymBackend::new(SoundChip::AY, AyMode::Mono, clock, rate));
        let chip = self.chip.get_or_insert_with(power_on);
        chip.write_register(register, value);
    }

    /// Moves the beeper. Setting the level that it has already does nothing.
    pub fn set_beeper(&mut self, cycle: u64, is_high: bool) {
        let late = self.advance(cycle);
        self.beeper.set(is_high, late);
    }

    /// Takes the samples from the last that was taken up to `cycle`.
    pub fn samples_until(&mut self, cycle: u64) -> Vec<i16> {
        self.advance(cycle);
        std::mem::take(&mut self.samples)
    }

    /// Makes each sample that is whole by `cycle`, and gives the part of the next that has passed.
    fn advance(&mut self, cycle: u64) -> f64 {
        self.now = self.now.max(cycle);
        let ticks = u128::from(self.now) * u128::from(self.rate);
        let due = (ticks / u128::from(self.clock)) as u64;
        let leak = std::f64::consts::TAU * LOWEST_HEARD / f64::from(self.rate);
        for _ in self.made..due {
            let chip = self.chip.as_mut();
            let chip = chip.map_or(0.0, |chip| chip.next_sample().left);
            let level = chip * AY_GAIN + self.beeper.next_sample() * BEEPER_GAIN;
            self.offset += (level - self.offset) * leak;
            let sample = (level - self.offset) * f64::from(i16::MAX);
            self.samples.push(sample as i16);
        }
        self.made = due;
        (ticks % u128::from(self.clock)) as f64 / f64::from(self.clock)
    }
}

impl Beeper {
    /// `late` is how far into the coming sample the edge is, from 0 to 1.
    fn set(&mut self, is_high: bool, late: f64) {
        let step = f64::from(i8::from(is_high) - i8::from(self.is_high));
        self.is_high = is_high;
        let first = (1.0 - late).powi(2) / 2.0;
        let last = late.powi(2) / 2.0;
        for (rise, share) in self.rises.iter_mut().zip([first, 1.0 - first - last, last]) {
            *rise += step * share;
        }
    }

    fn next_sample(&mut self) -> f64 {
        self.level += self.rises[0];
        self.rises = [self.rises[1], self.rises[2], 0.0];
        self.level
    }
}

/// One pass of a tune whose periods are for `target`'s clock.
pub fn render(tune: &Tune, target: Target, rate: u32) -> Vec<i16> {
    let mut synthesiser = Synthesiser::new(target, rate);
    let mut cycle = 0;
    for frame in &tune.frames {
        for (register, value) in frame.writes() {
            synthesiser.write(cycle, register, value);
        }
        cycle += u64::from(target.frame_cycles());
    }
    synthesiser.samples_until(cycle)
}

/// The samples as a .wav file.
pub fn wav(samples: &[i16], rate: u32) -> Vec<u8> {
    let spec = hound::WavSpec {
        channels: 1,
        sample_rate: rate,
        bits_per_sample: 16,
        sample_format: hound::SampleFormat::Int,
    };
    let mut file = Cursor::new(Vec::new());
    let written = hound::WavWriter::new(&mut file, spec).and_then(|mut writer| {
        for &sample in samples {
            writer.write_sample(sample)?;
        }
        writer.finalize()
    });
    written.expect("memory takes any write");
    file.into_inner()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rising_edges(samples: &[i16]) -> usize {
        let rises = |pair: &&[i16]| pair[0] < 0 && pair[1] >= 0;
        samples.windows(2).filter(rises).count()
    }

    #[test]
    fn a_tone_has_the_pitch_that_the_machines_clock_gives() {
        for &target in Target::ALL {
            let second = u64::from(target.model().clock);
            let mut synthesiser = Synthesiser::new(target, 44_100);
            for (register, value) in [(2, 200), (7, 0x7D), (9, 15)] {
                synthesiser.write(0, register, value);
            }
            synthesiser.samples_until(second);
            let samples = synthesiser.samples_until(2 * second);
            assert_eq!(samples.len(), 44_100);
            let pitch = target.model().ay_clock as usize / (16 * 200);
            assert!(rising_edges(&samples).abs_diff(pitch) <= 1, "{target}");
        }
    }

    #[test]
    fn the_beeper_sounds_the_same_whole_or_in_pieces_and_then_falls_silent() {
        let play = |in_pieces: bool| {
            let mut synthesiser = Synthesiser::new(Target::Zx48, 48_000);
            let mut samples = Vec::new();
            for edge in 0..2_001 {
                synthesiser.set_beeper(edge * 1_750, edge % 2 == 0);
                if in_pieces {
                    samples.extend(synthesiser.samples_until(edge * 1_750 + 333));
                }
            }
            samples.extend(synthesiser.samples_until(7_000_000));
            samples
        };
        let samples = play(false);
        assert_eq!(samples, play(true));
        assert_eq!(rising_edges(&samples[12_024..36_024]), 500);
        assert_eq!(samples.last(), Some(&0));
    }

    #[test]
    fn everything_at_once_does_not_clip() {
        let mut synthesiser = Synthesiser::new(Target::Zx128, 48_000);
        for (register, value) in [(7, 0x3F), (8, 15), (9, 15), (10, 15)] {
            synthesiser.write(0, register, value);
        }
        synthesiser.set_beeper(0, true);
        let peak = synthesiser.samples_until(70_000).into_iter().max();
        assert!((24_000..i16::MAX).contains(&peak.unwrap()), "{peak:?}");
    }
}
