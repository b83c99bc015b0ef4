//! What each of the seven streams must give in each frame.

use super::format;
use crate::tune::{Frame, Tune, envelope_matters};

/// Each stream jumps back in a quiet frame of its own, one of so many after the tune's end.
const JUMP_FRAMES: usize = 32;

/// A jump takes about as long as so many literals.
const JUMP_LOAD: usize = 3;

/// Phrases are shared among the streams of one kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// A channel's volume and mixer bits, with the noise's period and the envelope's shape.
    Voice,
    /// A tone's period or the envelope's. It is read a frame early, so that phrases which begin
    /// with a note do not all cost their time in one frame.
    Period,
}

impl Kind {
    /// How many frames early it is read.
    fn lead(self) -> usize {
        (self == Kind::Period).into()
    }
}

/// The writes that come before a voice.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Extras {
    pub noise: Option<u8>,
    pub shape: Option<u8>,
}

/// Whether a stream writes a register that the streams share.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Rule {
    /// Nobody would hear it.
    #[default]
    Free,
    Never,
    May(u8),
    Must(u8),
}

impl Rule {
    fn allows(self, written: Option<u8>) -> bool {
        match self {
            Rule::Free => true,
            Rule::Never => written.is_none(),
            Rule::May(value) => written.is_none_or(|written| written == value),
            Rule::Must(value) => written == Some(value),
        }
    }

    fn needed(self) -> Option<u8> {
        match self {
            Rule::Must(value) => Some(value),
            _ => None,
        }
    }
}

/// One frame of a stream.
#[derive(Clone, Copy, Default)]
pub struct Want {
    /// `None` where it cannot be heard.
    pub value: Option<u16>,
    /// The least that meets the rules.
    pub extras: Extras,
    /// Whether a note seems to start, which is a good place for a phrase to.
    pub is_onset: bool,
    /// The next frame, from this one on, that has a value.
    pub next_heard: usize,
    noise: Rule,
    shape: Rule,
}

impl Want {
    pub fn allows(&self, extras: Extras) -> bool {
        extras == self.extras || self.noise.allows(extras.noise) && self.shape.allows(extras.shape)
    }

    /// Whether nothing need be done to a stream that has this value.
    pub fn is_met_by(&self, value: Option<u16>) -> bool {
        (self.value.is_none() || self.value == value) && self.extras == Extras::default()
    }
}

pub struct Stream {
    pub kind: Kind,
    pub wants: Vec<Want>,
    /// The frame that it jumps to after its last.
    pub loop_start: Option<usize>,
}

/// A tune as its streams, in the order in which the players read them.
pub struct Score {
    pub streams: Vec<Stream>,
    /// For each tick of the first lap, whether it may change the mixer.
    pub changes_mixer: Vec<bool>,
    loop_start: usize,
}

impl Score {
    pub fn new(tune: &Tune) -> Score {
        let loop_start = tune.loop_start.unwrap_or(0);
        let lap = tune.frames.len() - loop_start;
        // A short loop is repeated until the jumps fit in it. A tune that ends has a tick for that.
        let end = match tune.loop_start {
            Some(_) => loop_start + (JUMP_FRAMES + 2).next_multiple_of(lap),
            None => tune.frames.len() + 1,
        };
        // One more lap tells whether the last envelope is heard.
        let played = tune
            .played()
            .copied()
            .chain(std::iter::repeat(Frame::default()));
        let mut frames: Vec<_> = played.take(end + JUMP_FRAMES + lap).collect();
        let matters = envelope_matters(&frames, false);
        frames.truncate(end + tune.loop_start.map_or(0, |_| JUMP_FRAMES));

        let voices = (0..3).map(|channel| (Kind::Voice, voices(&frames, &matters, channel)));
        let tones = (0..3).map(|channel| (Kind::Period, tones(&frames, channel)));
        let envelope = (Kind::Period, envelopes(&frames, &matters));
        let all: Vec<_> = voices.chain(tones).chain([envelope]).collect();

        let mut score = Score {
            streams: Vec::new(),
            changes_mixer: vec![false; end],
            loop_start,
        };
        for frame in 0..frames.len() {
            let mixer = |frame: usize| frames[frame].channels.map(|it| format::voice(it) & 3);
            let tick = score.tick(Kind::Voice, frame).unwrap_or_default();
            score.changes_mixer[tick] |= frame == 0 || mixer(frame) != mixer(frame - 1);
        }
        let mut loads: Vec<_> = (0..JUMP_FRAMES)
            .map(|it| load(&all, loop_start + it))
            .collect();
        for (kind, mut wants) in all {
            // The tick at the loop's start is not the same in every lap.
            let quietest = (1..JUMP_FRAMES)
                .min_by_key(|&tick| loads[tick])
                .unwrap_or(1);
            loads[quietest] += JUMP_LOAD;
            let delay = quietest + kind.lead();
            wants.truncate(match tune.loop_start {
                Some(_) => end + delay,
                None => tune.frames.len() + kind.lead(),
            });
            let mut next_heard = wants.len();
            for (frame, want) in wants.iter_mut().enumerate().rev() {
                next_heard = want.value.map_or(next_heard, |_| frame);
                want.next_heard = next_heard;
            }
            score.streams.push(Stream {
                kind,
                wants,
                loop_start: tune.loop_start.map(|start| start + delay),
            });
        }
        score
    }

    /// The tick of the first lap that reads a frame. The first periods are read before any.
    pub fn tick(&self, kind: Kind, frame: usize) -> Option<usize> {
        let tick = frame.checked_sub(kind.lead())?;
        let beyond = tick.checked_sub(self.changes_mixer.len());
        Some(beyond.map_or(tick, |beyond| self.loop_start + beyond))
    }
}

fn is_onset(frames: &[Frame], at: usize, channel: usize) -> bool {
    let (before, now) = (&frames[at.saturating_sub(1)], &frames[at]);
    let restarts = now.shape.is_some() && now.channels[channel].volume == crate::ENVELOPE;
    restarts || now.channels[channel].volume > before.channels[channel].volume
}

/// The first channel that has noise writes its period, and likewise for the envelope's shape.
fn voices(frames: &[Frame], envelope_matters: &[bool], channel: usize) -> Vec<Want> {
    let noise_owner = |frame: &Frame| frame.channels.iter().position(|it| it.has_noise);
    let want = |(at, frame): (usize, &Frame)| {
        let before = at.checked_sub(1).map(|before| &frames[before]);
        let is_kept = before.is_some_and(|it| noise_owner(it).is_some() && it.noise == frame.noise);
        let noise = match noise_owner(frame) {
            None => Rule::Free,
            Some(owner) if owner == channel && !is_kept => Rule::Must(frame.noise),
            Some(_) => Rule::May(frame.noise),
        };
        let owner = frame
            .channels
            .iter()
            .position(|it| it.volume == crate::ENVELOPE);
        let shape = match frame.shape {
            _ if !envelope_matters[at] => Rule::Free,
            None => Rule::Never,
            Some(shape) if owner.unwrap_or(0) == channel => Rule::Must(shape),
            Some(shape) => Rule::May(shape),
        };
        Want {
            value: Some(format::voice(frame.channels[channel]).into()),
            extras: Extras {
                noise: noise.needed(),
                shape: shape.needed(),
            },
            is_onset: is_onset(frames, at, channel),
            noise,
            shape,
            ..Want::default()
        }
    };
    frames.iter().enumerate().map(want).collect()
}

fn tones(frames: &[Frame], channel: usize) -> Vec<Want> {
    let want = |at: usize| Want {
        value: frames[at].channels[channel].tone,
        is_onset: is_onset(frames, at, channel),
        ..Want::default()
    };
    (0..frames.len()).map(want).collect()
}

fn envelopes(frames: &[Frame], matters: &[bool]) -> Vec<Want> {
    let want = |(frame, &matters): (&Frame, &bool)| Want {
        value: matters.then_some(frame.envelope),
        is_onset: frame.shape.is_some(),
        ..Want::default()
    };
    frames.iter().zip(matters).map(want).collect()
}

/// How many literals a tick reads or writes.
fn load(streams: &[(Kind, Vec<Want>)], tick: usize) -> usize {
    let count = |(kind, wants): &(Kind, Vec<Want>)| {
        let pairs = wants.windows(2).skip(tick.saturating_sub(1));
        let pairs = pairs.take(1 + kind.lead());
        pairs
            .filter(|pair| !pair[1].is_met_by(pair[0].value))
            .count()
    };
    streams.iter().map(count).sum()
}
