//! One channel of a module as it plays. Sums wrap where the Z80's do.

use super::tables::{self, NOTES};
use super::{Module, Slide};
use crate::tune::{Channel, ENVELOPE};

/// What lasts from note to note.
#[derive(Clone, PartialEq)]
pub struct Voice {
    pub is_on: bool,
    pub note: u8,
    pub sample: u8,
    pub ornament: u8,
    pub volume: u8,
    pub has_envelope: bool,
    pub progress: Progress,
}

/// What each note and rest starts again.
#[derive(Clone, Default, PartialEq)]
pub struct Progress {
    pub sample_position: u8,
    pub ornament_position: u8,
    pub slide: Sliding,
    /// The note that the slide ends on, and how far away that is.
    pub goal: Option<(u8, i16)>,
    pub gate: Gate,
    volume_offset: i8,
    tone_offset: i16,
    noise_offset: i8,
    envelope_offset: i8,
}

/// A [`Slide`] under way.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Sliding {
    pub by: Slide,
    /// Frames until the next step, or 0 for none.
    pub count: u8,
    pub offset: i16,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub struct Gate {
    pub on: u8,
    pub off: u8,
    /// Frames until it turns, or 0 for never.
    pub count: u8,
}

/// What the channels' samples add to the periods that they share.
#[derive(Clone, Default, PartialEq)]
pub struct Offsets {
    pub noise: i8,
    pub envelope: i8,
}

impl Sliding {
    pub fn start(&mut self, by: Slide) {
        self.by = by;
        self.count = by.delay;
    }

    /// Lets a frame pass, and says whether it took a step.
    pub fn advance(&mut self) -> bool {
        let steps = self.count == 1;
        self.count = self.count.saturating_sub(1);
        if steps {
            self.count = self.by.delay;
            self.offset = self.offset.wrapping_add(self.by.step);
        }
        steps
    }
}

impl Voice {
    pub fn new() -> Voice {
        Voice {
            is_on: false,
            note: 0,
            sample: 1,
            ornament: 0,
            volume: 15,
            has_envelope: false,
            progress: Progress::default(),
        }
    }

    /// Plays a frame.
    pub fn play(&mut self, module: &Module, periods: &[u16], offsets: &mut Offsets) -> Channel {
        let mut channel = Channel::default();
        if self.is_on {
            channel = self.sound(module, periods, offsets);
            self.slide();
        }
        let gate = &mut self.progress.gate;
        if gate.count == 1 {
            self.is_on = !self.is_on;
            gate.count = if self.is_on { gate.on } else { gate.off };
        } else {
            gate.count = gate.count.saturating_sub(1);
        }
        channel
    }

    fn sound(&mut self, module: &Module, periods: &[u16], offsets: &mut Offsets) -> Channel {
        let now = &mut self.progress;
        let line = module.samples[usize::from(self.sample)].next(&mut now.sample_position);
        let step = module.ornaments[usize::from(self.ornament)].next(&mut now.ornament_position);

        let note = step.wrapping_add_unsigned(self.note).max(0) as usize;
        let tone_offset = now.tone_offset.wrapping_add(line.tone_offset);
        if line.keeps_tone_offset {
            now.tone_offset = tone_offset;
        }
        let tone_offset = tone_offset.wrapping_add(now.slide.offset);
        let tone = periods[note.min(NOTES - 1)].wrapping_add_signed(tone_offset);

        let kept = match line.has_noise {
            true => &mut now.noise_offset,
            false => &mut now.envelope_offset,
        };
        let offset = kept.wrapping_add(line.other_offset);
        if line.keeps_other_offset {
            *kept = offset;
        }
        if line.has_noise {
            offsets.noise = offset;
        } else {
            offsets.envelope = offsets.envelope.wrapping_add(offset);
        }

        now.volume_offset = (now.volume_offset + line.volume_step).clamp(-15, 15);
        let level = line.volume.saturating_add_signed(now.volume_offset).min(15);
        let volume = match self.has_envelope && line.has_envelope {
            true => ENVELOPE,
            false => tables::volume(self.volume, level, module.version),
        };
        Channel::new(volume, line.has_tone.then_some(tone), line.has_noise)
    }

    fn slide(&mut self) {
        let Progress { slide, goal, .. } = &mut self.progress;
        if slide.advance()
            && let Some((note, distance)) = *goal
        {
            let has_arrived = match slide.by.step {
                ..0 => slide.offset <= distance,
                0.. => slide.offset >= distance,
            };
            if has_arrived {
                self.note = note;
                *slide = Sliding::default();
            }
        }
    }
}
