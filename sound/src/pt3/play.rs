//! Playing a module into frames, and finding where they repeat.

use tapesmith_source::{File, Result};

use super::tables::{self, NOTES};
use super::voice::{Gate, Offsets, Progress, Sliding, Voice};
use super::{Command, Module, Row, Slide};
use crate::tune::{Frame, MAX_FRAMES, Tune, check_length, envelope_matters};

/// How long notes that carry over the loop are given to settle: this many frames, and two passes.
const SETTLING_FRAMES: usize = 1_000;

#[derive(Clone, PartialEq)]
struct Player {
    periods: [u16; NOTES],
    voices: [Voice; 3],
    speed: u8,
    noise: u8,
    envelope: u16,
    envelope_slide: Sliding,
    shape: Option<u8>,
    offsets: Offsets,
}

impl Module {
    pub(super) fn play(&self, loops: bool, file: &File) -> Result<Tune> {
        let mut player = Player::new(self);
        let mut frames = Vec::new();
        let (opening, repeated) = self.rows.split_at(self.loop_row);
        player.play_rows(self, opening, &mut frames);
        let mut passes = vec![(frames.len(), player.clone())];
        player.play_rows(self, repeated, &mut frames);
        check_length(frames.len(), file)?;
        let once = Tune::new(frames.clone(), Some(passes[0].0));
        if !loops || repeated.is_empty() {
            return Ok(once);
        }

        // A note or a setting can carry over the loop, so later passes need not be like the first.
        while frames.len() <= MAX_FRAMES {
            if let Some((start, _)) = passes.iter().find(|(_, earlier)| *earlier == player) {
                return Ok(shortest(frames, *start));
            }
            if let [_, .., (before, _), (last, _)] = passes[..]
                && frames.len() > once.frames.len() + SETTLING_FRAMES
            {
                // Something counts on and on, though it may not be heard.
                let has_settled = heard(&frames[before..last], 0) == heard(&frames[last..], 0);
                frames.truncate(last);
                return Ok(if has_settled {
                    shortest(frames, before)
                } else {
                    once
                });
            }
            passes.push((frames.len(), player.clone()));
            player.play_rows(self, repeated, &mut frames);
        }
        Ok(once)
    }
}

/// The frames of a loop without envelopes that nobody hears.
fn heard(frames: &[Frame], loop_start: usize) -> Vec<Frame> {
    let again = &frames[loop_start..];
    let is_carried = envelope_matters(again, false)[0] && again[0].shape.is_none();
    let plain = |(&frame, matters): (&Frame, bool)| match matters {
        true => frame,
        false => Frame::new(frame.channels, frame.noise, 0, None),
    };
    let matters = envelope_matters(frames, is_carried);
    frames.iter().zip(matters).map(plain).collect()
}

/// Moves the loop back for as long as that makes no difference.
fn shortest(mut frames: Vec<Frame>, mut loop_start: usize) -> Tune {
    let heard = heard(&frames, loop_start);
    while loop_start > 0 && heard[loop_start - 1] == heard[frames.len() - 1] {
        loop_start -= 1;
        frames.pop();
    }
    Tune::new(frames, Some(loop_start))
}

impl Player {
    fn new(module: &Module) -> Player {
        Player {
            periods: tables::periods(module.tone_table, module.version),
            voices: std::array::from_fn(|_| Voice::new()),
            speed: module.speed,
            noise: 0,
            envelope: 0,
            envelope_slide: Sliding::default(),
            shape: None,
            offsets: Offsets::default(),
        }
    }

    /// Stops once there are too many frames.
    fn play_rows(&mut self, module: &Module, rows: &[Row], frames: &mut Vec<Frame>) {
        for row in rows {
            if frames.len() > MAX_FRAMES {
                return;
            }
            let before = self.voices.clone();
            for &(channel, command) in row {
                self.obey(command, channel, &before[channel], module.version);
            }
            // A speed of 0 is 256.
            for _ in 0..=self.speed.wrapping_sub(1) {
                frames.push(self.frame(module));
            }
        }
    }

    /// `before` is the channel's voice as the row found it.
    fn obey(&mut self, command: Command, channel: usize, before: &Voice, version: u8) {
        let voice = &mut self.voices[channel];
        let now = &mut voice.progress;
        match command {
            Command::Note(note) => {
                *now = Progress::default();
                voice.note = note;
                voice.is_on = true;
            }
            Command::Rest => {
                *now = Progress::default();
                voice.is_on = false;
            }
            Command::Sample(sample) => voice.sample = sample,
            Command::Ornament(ornament) => {
                voice.ornament = ornament;
                now.ornament_position = 0;
            }
            Command::Volume(volume) => voice.volume = volume,
            Command::Envelope { shape, period } => {
                voice.has_envelope = true;
                now.ornament_position = 0;
                self.shape = Some(shape);
                self.envelope = period;
                self.envelope_slide = Sliding::default();
            }
            Command::NoEnvelope => {
                voice.has_envelope = false;
                now.ornament_position = 0;
            }
            Command::Noise(noise) => self.noise = noise,
            Command::Glide(slide) => {
                now.slide.start(slide);
                // From version 3.7, no delay means one step at once.
                now.slide.count = slide.delay.max((version >= 7).into());
                now.goal = None;
                now.gate.count = 0;
            }
            Command::Portamento(slide) => {
                let period = |note: u8| self.periods[usize::from(note)] as i16;
                let distance = period(voice.note) - period(before.note);
                if version >= 6 {
                    now.slide.offset = before.progress.slide.offset;
                }
                let step = towards(slide.step, distance.wrapping_sub(now.slide.offset));
                now.slide.start(Slide { step, ..slide });
                now.goal = Some((voice.note, distance));
                now.gate.count = 0;
                voice.note = before.note;
            }
            Command::SamplePosition(position) => now.sample_position = position,
            Command::OrnamentPosition(position) => now.ornament_position = position,
            Command::Gate { on, off } => {
                now.gate = Gate { on, off, count: on };
                now.slide = Sliding::default();
            }
            Command::EnvelopeSlide(slide) => self.envelope_slide.start(slide),
            Command::Speed(speed) => self.speed = speed,
        }
    }

    fn frame(&mut self, module: &Module) -> Frame {
        self.offsets.envelope = 0;
        let voices = self.voices.each_mut();
        let channels = voices.map(|voice| voice.play(module, &self.periods, &mut self.offsets));
        let noise = self.noise.wrapping_add_signed(self.offsets.noise);
        let envelope = self
            .envelope
            .wrapping_add_signed(self.offsets.envelope.into())
            .wrapping_add_signed(self.envelope_slide.offset);
        self.envelope_slide.advance();
        Frame::new(channels, noise, envelope, self.shape.take())
    }
}

/// The step with the sign of `distance`.
fn towards(step: i16, distance: i16) -> i16 {
    if (step < 0) == (distance < 0) {
        return step;
    }
    // The Z80 player negates each byte alone, so that a step of 0 becomes -256.
    let [low, high] = step.to_le_bytes();
    i16::from_le_bytes([low.wrapping_neg(), !high])
}
