//! Sound effects: short sounds for one channel, with no envelope.

mod ayfx;
mod encode;
mod text;

use std::sync::Arc;

use tapesmith_source::{File, Result, has_extension};

pub use self::encode::{Bank, for_ay, for_beeper};
use crate::pitch::Scale;
use crate::tune::{Channel, Frame, Tune, USUAL_CLOCK, fault};

/// An effect is chosen by a byte.
pub const MAX_EFFECTS: usize = 256;

/// As in ayFX's editor. It is 82 seconds.
pub const MAX_EFFECT_FRAMES: usize = 4_096;

/// The priority of an effect that is given none. It is the lowest.
const USUAL_PRIORITY: u8 = 1;

/// The silence after each effect of a bank that is played through.
const PAUSE_FRAMES: usize = 25;

/// An effect, with periods for [`USUAL_CLOCK`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Effect {
    /// As its file gives it. It may be empty.
    pub name: String,
    /// From 1. An effect cannot interrupt one whose priority is higher.
    pub priority: u8,
    /// Each 50th of a second.
    pub frames: Vec<EffectFrame>,
}

/// One frame of an effect.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct EffectFrame {
    /// From 0 to 15.
    pub volume: u8,
    /// The tone's period, if it is heard.
    pub tone: Option<u16>,
    /// The noise's period, if it is heard.
    pub noise: Option<u8>,
}

impl Effect {
    fn new(name: impl Into<String>, frames: Vec<EffectFrame>) -> Effect {
        Effect {
            name: name.into(),
            priority: USUAL_PRIORITY,
            frames,
        }
    }
}

impl EffectFrame {
    /// What is heard of it, at the same pitch on an AY with this clock.
    fn at_clock(self, clock: u32) -> EffectFrame {
        let scale = Scale::between(USUAL_CLOCK, clock);
        let is_heard = self.volume > 0;
        EffectFrame {
            volume: self.volume,
            tone: self.tone.filter(|_| is_heard).map(|it| scale.tone(it)),
            noise: self.noise.filter(|_| is_heard).map(|it| scale.noise(it)),
        }
    }

    fn channel(self) -> Channel {
        Channel::new(self.volume, self.tone, self.noise.is_some())
    }
}

/// The extensions of an ayFX bank, of one of its effects, and of our text.
pub const EXTENSIONS: [&str; 3] = ["afb", "afx", "sfx"];

/// Reads an ayFX bank or effect, which are known by their extensions, or else text.
pub fn read(file: &Arc<File>) -> Result<Vec<Effect>> {
    let [bank, single, _] = EXTENSIONS.map(|extension| has_extension(file.path(), extension));
    let effects = if bank {
        ayfx::read_bank(file)?
    } else if single {
        vec![ayfx::read_effect(file)?]
    } else {
        text::read(file)?
    };
    if effects.is_empty() {
        let help = "start each with a line such as `effect jump`";
        return Err(fault(file, "has no effects").help(help).into());
    }
    Ok(effects)
}

/// The effects one after another, to listen to.
pub fn as_tune(effects: &[Effect]) -> Tune {
    let pause = [EffectFrame::default(); PAUSE_FRAMES];
    let frames = effects.iter().flat_map(|it| it.frames.iter().chain(&pause));
    let frames = frames.map(|frame| {
        let channels = [Channel::default(), Channel::default(), frame.channel()];
        Frame::new(channels, frame.noise.unwrap_or(0), 0, None)
    });
    Tune::new(frames.take(crate::MAX_FRAMES).collect(), None)
}
