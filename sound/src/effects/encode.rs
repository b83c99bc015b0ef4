//! Effects as the bundled players read them. Their sources describe the bytes.

use tapesmith_machine::{Cpu, Model};

use super::{Effect, EffectFrame};
use crate::compile::format;
use crate::tune::USUAL_CLOCK;

const TONE_FOLLOWS: u8 = 0x40;
const NOISE_FOLLOWS: u8 = 0x80;
const END: u8 = 0;

// The beeper's player, in T-states: all but its loop, an edge, and a round of the wait after that.
const BEEPER_FRAME: u32 = 400;
const BEEPER_EDGE: u32 = 75;
const BEEPER_ROUND: u32 = 26;
const BEEPER_REST: u8 = 1;
const BEEPER_NOISE: u16 = 0x8000;

/// Some effects, ready to play.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Bank {
    /// They can lie at any address.
    pub bytes: Vec<u8>,
    /// The most cycles that they add to a tick.
    pub worst: u32,
}

/// The effects for a machine's AY.
pub fn for_ay(effects: &[Effect], model: &Model) -> Bank {
    let encode = |effect: &Effect| {
        let mut bytes = Vec::new();
        let mut held = EffectFrame::default();
        for frame in effect.frames.iter().map(|it| it.at_clock(model.ay_clock)) {
            let tone = frame.tone.filter(|_| frame.tone != held.tone);
            let noise = frame.noise.filter(|_| frame.noise != held.noise);
            held.tone = tone.or(held.tone);
            held.noise = noise.or(held.noise);
            let follows = tone.map_or(0, |_| TONE_FOLLOWS) | noise.map_or(0, |_| NOISE_FOLLOWS);
            bytes.push(format::voice(frame.channel()) | follows);
            bytes.extend(tone.into_iter().flat_map(u16::to_le_bytes));
            bytes.extend(noise);
        }
        bytes
    };
    Bank {
        bytes: bank(effects, encode),
        worst: match model.platform.cpu {
            Cpu::Z80 => 1_200,
            Cpu::M6502 => 550,
        },
    }
}

/// The effects for a Spectrum's beeper. Each frame is a burst, which takes up to `cycles` at full
/// volume and less at a lower one.
pub fn for_beeper(effects: &[Effect], model: &Model, cycles: u16) -> Bank {
    let longest = u32::from(cycles).max(2 * BEEPER_FRAME) - BEEPER_FRAME;
    let burst = |frame: &EffectFrame| {
        // The AY's tone turns over every 8 cycles times its period, and its noise may every 16.
        let noise = frame.noise.map(|period| 2 * u16::from(period.max(1)));
        let period = frame.tone.or(noise).filter(|_| frame.volume > 0)?;
        let wanted = 8.0 * f64::from(period) * f64::from(model.clock) / f64::from(USUAL_CLOCK);
        let rounds = ((wanted - f64::from(BEEPER_EDGE)) / f64::from(BEEPER_ROUND)).round() as u32;
        // A tone that is too low to fit becomes one pulse a frame.
        let rounds = rounds.clamp(1, (longest / 2 - BEEPER_EDGE) / BEEPER_ROUND);
        let time = longest * u32::from(frame.volume) / 15;
        let waves = time / (2 * (BEEPER_EDGE + rounds * BEEPER_ROUND));
        // The player makes one edge fewer than it is told, and then brings the beeper to rest.
        let edges = 2 * waves.clamp(1, 127) as u8 + 1;
        let [low, high] = (rounds as u16 | noise.map_or(0, |_| BEEPER_NOISE)).to_le_bytes();
        Some(vec![edges, low, high])
    };
    let encode = |effect: &Effect| {
        let frames = effect.frames.iter();
        frames
            .flat_map(|it| burst(it).unwrap_or(vec![BEEPER_REST]))
            .collect()
    };
    Bank {
        bytes: bank(effects, encode),
        worst: longest + BEEPER_FRAME,
    }
}

/// Offsets wrap only in a bank that is too large for any machine.
fn bank(effects: &[Effect], encode: impl Fn(&Effect) -> Vec<u8>) -> Vec<u8> {
    let mut table = vec![(effects.len() as u8).wrapping_sub(1)];
    let mut bodies = Vec::new();
    for (index, effect) in effects.iter().enumerate() {
        let offset = 2 * (effects.len() - index) - 1 + bodies.len();
        table.extend((offset as u16).to_le_bytes());
        bodies.push(effect.priority);
        bodies.extend(encode(effect));
        bodies.push(END);
    }
    [table, bodies].concat()
}
