//! A tune as what the AY is told in each frame, whatever file it came from.

use std::sync::Arc;

use tapesmith_source::{Diagnostic, File, Result};

use crate::{psg, pt3, ym};

/// Frames in a second, as both machines play them.
pub const FRAME_RATE: u32 = 50;

/// The longest tune, which is 20 minutes. The players count frames in 16 bits.
pub const MAX_FRAMES: usize = 60_000;

/// The AY's clock that tunes and effects are taken to be made for, unless they say.
pub const USUAL_CLOCK: u32 = 1_773_400;

/// The volume that hands a channel to the envelope.
pub const ENVELOPE: u8 = 16;

pub(crate) const MAX_TONE: u16 = 0xFFF;
pub(crate) const MAX_NOISE: u8 = 31;

/// One of the AY's three channels in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Channel {
    /// From 0 to 15, or [`ENVELOPE`].
    pub volume: u8,
    /// The tone's period, if it is heard.
    pub tone: Option<u16>,
    /// Whether the noise is heard.
    pub has_noise: bool,
}

impl Channel {
    /// A channel with no volume has no tone or noise either, so all silences are equal.
    pub fn new(volume: u8, tone: Option<u16>, has_noise: bool) -> Channel {
        Channel {
            volume: volume.min(ENVELOPE),
            tone: tone.filter(|_| volume > 0).map(|tone| tone & MAX_TONE),
            has_noise: has_noise && volume > 0,
        }
    }
}

/// What the AY is told in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Frame {
    /// A, B and C.
    pub channels: [Channel; 3],
    /// The noise's period, or 0 if no channel has noise.
    pub noise: u8,
    /// The envelope's period.
    pub envelope: u16,
    /// The envelope's shape, if it starts again in this frame.
    pub shape: Option<u8>,
}

impl Frame {
    /// What can be heard of the first 13 registers, and of a write to the 14th.
    pub fn from_registers(registers: &[u8; 13], shape: Option<u8>) -> Frame {
        let word = |at: usize| u16::from_le_bytes([registers[at], registers[at + 1]]);
        let channels = std::array::from_fn(|index| {
            let is_on = |bit: u8| registers[7] & bit << index == 0;
            let tone = is_on(1).then(|| word(2 * index));
            Channel::new(registers[8 + index] & 31, tone, is_on(8))
        });
        Frame::new(channels, registers[6], word(11), shape)
    }

    pub(crate) fn new(
        channels: [Channel; 3],
        noise: u8,
        envelope: u16,
        shape: Option<u8>,
    ) -> Frame {
        let has_noise = channels.iter().any(|channel| channel.has_noise);
        Frame {
            channels,
            noise: if has_noise { noise & MAX_NOISE } else { 0 },
            envelope,
            shape: shape.map(|shape| shape & 15),
        }
    }

    /// Each register that plays it, with its value.
    pub fn writes(&self) -> impl Iterator<Item = (u8, u8)> + use<> {
        let mut registers = [0; 13];
        for (index, channel) in self.channels.iter().enumerate() {
            let tone = channel.tone.unwrap_or(0).to_le_bytes();
            registers[2 * index..][..2].copy_from_slice(&tone);
            let off = u8::from(channel.tone.is_none()) | u8::from(!channel.has_noise) << 3;
            registers[7] |= off << index;
            registers[8 + index] = channel.volume;
        }
        registers[6] = self.noise;
        registers[11..].copy_from_slice(&self.envelope.to_le_bytes());
        (0..).zip(registers.into_iter().chain(self.shape))
    }

    /// Whether a channel takes its volume from the envelope.
    pub fn has_envelope(&self) -> bool {
        let mut channels = self.channels.iter();
        channels.any(|channel| channel.volume == ENVELOPE)
    }
}

/// For each frame, whether its envelope will be heard, then or later, before it starts again. Its
/// period matters from its start on, since that decides where it has got to.
pub(crate) fn envelope_matters(frames: &[Frame], after_the_end: bool) -> Vec<bool> {
    let mut matters = vec![false; frames.len()];
    let mut is_heard_later = after_the_end;
    for (frame, matters) in frames.iter().zip(&mut matters).rev() {
        *matters = is_heard_later || frame.has_envelope();
        is_heard_later = *matters && frame.shape.is_none();
    }
    matters
}

/// A tune.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tune {
    /// Each 50th of a second. There is at least one.
    pub frames: Vec<Frame>,
    /// The frame that follows the last, unless the tune ends.
    pub loop_start: Option<usize>,
    /// The AY's clock in Hz that its periods are for.
    pub clock: u32,
    /// What could not be kept as the file has it.
    pub warnings: Vec<Diagnostic>,
}

impl Tune {
    /// A tune for the usual clock.
    pub fn new(frames: Vec<Frame>, loop_start: Option<usize>) -> Tune {
        Tune {
            frames,
            loop_start,
            clock: USUAL_CLOCK,
            warnings: Vec::new(),
        }
    }

    /// Reads a PT3, YM or PSG file, whatever its name. If it is not to loop, it is played once.
    pub fn read(file: &Arc<File>, loops: bool) -> Result<Tune> {
        file.check_is_text()?;
        let bytes = file.bytes();
        let mut tune = if psg::is_psg(bytes) {
            psg::read(file)?
        } else if ym::is_ym(bytes) {
            ym::read(file)?
        } else {
            pt3::read(file, loops)?
        };
        if tune.frames.is_empty() {
            return Err(fault(file, "has no frames").into());
        }
        tune.loop_start = tune.loop_start.filter(|_| loops);
        Ok(tune)
    }

    /// Its frames as they are heard, which go on for ever if it loops.
    pub fn played(&self) -> impl Iterator<Item = &Frame> {
        let again = &self.frames[self.loop_start.unwrap_or(self.frames.len())..];
        self.frames.iter().chain(again.iter().cycle())
    }

    /// Takes frames that come `rate` times a second. The Pentagon's 48.8 count as 50.
    pub(crate) fn at_frame_rate(mut self, rate: f64, file: &File) -> Result<Tune> {
        let step = rate / f64::from(FRAME_RATE);
        if (step - 1.0).abs() < 0.03 {
            return Ok(self);
        }
        let count = (self.frames.len() as f64 / step).ceil() as usize;
        check_length(count, file)?;
        let mut next = 0;
        let frames = (0..count).map(|index| {
            let at = ((index as f64 * step) as usize).min(self.frames.len() - 1);
            let passed = &self.frames[std::mem::replace(&mut next, at + 1)..at + 1];
            Frame {
                shape: passed.iter().rev().find_map(|frame| frame.shape),
                ..self.frames[at]
            }
        });
        self.frames = frames.collect();
        let moved = |start: usize| ((start as f64 / step) as usize).min(count.saturating_sub(1));
        self.loop_start = self.loop_start.map(moved);
        let message = format!(
            "{} has {rate} frames a second, and is played with {FRAME_RATE}",
            file.path().display()
        );
        let warning = Diagnostic::warning(message)
            .note("it keeps its speed, so frames are dropped or repeated")
            .help("export it at 50 Hz");
        self.warnings.push(warning);
        Ok(self)
    }
}

/// An error about a whole file: `what` follows its name.
pub(crate) fn fault(file: &File, what: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(format!("{} {what}", file.path().display()))
}

pub(crate) fn check_length(frames: usize, file: &File) -> Result<()> {
    if frames > MAX_FRAMES {
        let what = format!("is longer than the limit of {MAX_FRAMES} frames, or 20 minutes");
        return Err(fault(file, what).help("split it into tunes").into());
    }
    Ok(())
}
