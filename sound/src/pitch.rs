//! Keeping the pitch when the AY has another clock.

use std::ops::RangeInclusive;

use tapesmith_source::Diagnostic;

use crate::tune::{FRAME_RATE, Frame, MAX_NOISE, MAX_TONE, Tune, USUAL_CLOCK};

/// The clocks that a file or a setting may give, in Hz.
pub const CLOCKS: RangeInclusive<u32> = 500_000..=4_000_000;

/// Further out of tune than this, a note is heard as wrong.
const MAX_CENTS: f64 = 25.0;

/// Envelopes with periods up to this are heard as notes.
const LONGEST_NOTE: u16 = 255;

/// What periods are multiplied by.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Scale(f64);

impl Scale {
    /// The Spectrums' clocks are within 2% of each other, and count as one: rounding each period
    /// would do more harm than shifting them all.
    pub fn between(from: u32, to: u32) -> Scale {
        let plain = |clock: u32| match clock.abs_diff(USUAL_CLOCK) < USUAL_CLOCK / 50 {
            true => f64::from(USUAL_CLOCK),
            false => f64::from(clock),
        };
        Scale(plain(to) / plain(from))
    }

    fn exact(self, period: u16) -> f64 {
        f64::from(period) * self.0
    }

    /// A period of 0 sounds as 1, and is kept as it is.
    fn rounded(self, period: u16) -> u32 {
        (self.exact(period).round() as u32).max(period.min(1).into())
    }

    /// A tone that is too low for the chip goes up by octaves.
    pub fn tone(self, period: u16) -> u16 {
        let mut period = self.rounded(period);
        while period > MAX_TONE.into() {
            period /= 2;
        }
        period as u16
    }

    pub fn noise(self, period: u8) -> u8 {
        self.rounded(period.into()).min(MAX_NOISE.into()) as u8
    }

    fn envelope(self, period: u16) -> u16 {
        self.rounded(period).min(u16::MAX.into()) as u16
    }

    fn is_out_of_tune(self, period: u16) -> bool {
        let cents = || 1200.0 * (f64::from(self.envelope(period)) / self.exact(period)).log2();
        (1..=LONGEST_NOTE).contains(&period) && cents().abs() > MAX_CENTS
    }
}

impl Tune {
    /// The tune at the same pitch on an AY with this clock. `name` is for its warnings.
    pub fn at_clock(mut self, clock: u32, name: &str) -> Tune {
        let scale = Scale::between(self.clock, clock);
        self.clock = clock;
        if scale == Scale(1.0) {
            return self;
        }
        let mut repeats = false;
        let mut out_of_tune = Vec::new();
        let mut too_low = Vec::new();
        for (index, frame) in self.frames.iter_mut().enumerate() {
            // The other shapes rise or fall once, and so have no pitch.
            repeats = frame.shape.map_or(repeats, |shape| shape & 9 == 8);
            if repeats && frame.has_envelope() && scale.is_out_of_tune(frame.envelope) {
                out_of_tune.push(index);
            }
            let mut tones = frame.channels.iter().filter_map(|channel| channel.tone);
            if tones.any(|tone| scale.rounded(tone) > MAX_TONE.into()) {
                too_low.push(index);
            }
            rescale(frame, scale);
        }
        let megahertz = f64::from(clock) / 1e6;
        if let Some(when) = when(&out_of_tune) {
            let message =
                format!("`{name}` has envelope notes over {MAX_CENTS} cents out of tune {when}");
            let warning = Diagnostic::warning(message)
                .note(format!("at {megahertz} MHz, no period is nearer to them"))
                .help("play those notes an octave lower, or write the tune for this clock");
            self.warnings.push(warning);
        }
        if let Some(when) = when(&too_low) {
            let message = format!("`{name}` has tones that are played an octave higher {when}");
            let note = format!("at {megahertz} MHz, the AY goes no lower");
            self.warnings.push(Diagnostic::warning(message).note(note));
        }
        self
    }
}

fn rescale(frame: &mut Frame, scale: Scale) {
    for channel in &mut frame.channels {
        channel.tone = channel.tone.map(|tone| scale.tone(tone));
    }
    frame.noise = scale.noise(frame.noise);
    frame.envelope = scale.envelope(frame.envelope);
}

fn when(frames: &[usize]) -> Option<String> {
    let first = minutes(*frames.first()?);
    Some(format!("in {} frames, first at {first}", frames.len()))
}

/// So many frames as minutes and seconds: `3:05`.
pub fn minutes(frames: usize) -> String {
    let seconds = frames / FRAME_RATE as usize;
    format!("{}:{:02}", seconds / 60, seconds % 60)
}
