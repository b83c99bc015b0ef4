//! The AY's registers and the Spectrum's beeper: what they hold, and when they changed.
//!
//! No samples are made here. A synthesiser makes them from the log of [`SoundWrite`]s, which is
//! kept only on request. Left out: the tape's signal, and the faint sound of the MIC bit.

use tapesmith_machine::{Family, Model, Target};

use crate::Computer;

const MIXER: usize = 7;
const VOLUMES: usize = 8;
const ENVELOPE_PERIOD: usize = 11;
const SHAPE: usize = 13;
/// The bit of a volume that hands it to the envelope.
const ENVELOPED: u8 = 0x10;
const HIGHEST_HEARD: u32 = 20_000;
/// A bare volume that changes this many times in a row, each within `SAMPLE_GAP` cycles of the
/// last, is playing a recording.
const SAMPLE_RUN: u32 = 8;
const SAMPLE_GAP: u64 = 5_000;

/// A change to what makes a machine's sound. Its time is as [`Computer::cycles`] counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SoundWrite {
    /// One of the AY's registers 0 to 13 changed, or the envelope was restarted.
    Register {
        /// When.
        cycle: u64,
        /// Which.
        register: u8,
        /// What it now holds.
        value: u8,
    },
    /// The beeper moved.
    Beeper {
        /// When.
        cycle: u64,
        /// Which way.
        is_high: bool,
    },
}

/// Something that can sound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Voice {
    /// The AY's first channel.
    A,
    /// Its second.
    B,
    /// Its third.
    C,
    /// The Spectrum's loudspeaker, on bit 4 of port $FE.
    Beeper,
}

impl Voice {
    /// Those that `target` has.
    pub fn all(target: Target) -> impl Iterator<Item = Voice> {
        let channels = [Voice::A, Voice::B, Voice::C].into_iter();
        let beeper = (target.family() == Family::Spectrum).then_some(Voice::Beeper);
        channels
            .filter(move |_| target.model().has_ay)
            .chain(beeper)
    }
}

#[derive(Clone, Default)]
pub struct Sound {
    pub registers: [u8; 16],
    pub selected: u8,
    envelope_started: u64,
    /// For each channel, when its volume last changed with no tone or noise, and how many such
    /// changes had come in a row.
    samples: [(u64, u32); 3],
    is_beeper_high: bool,
    beeper_moved: Option<u64>,
    log: Option<Vec<SoundWrite>>,
}

impl Sound {
    /// Writes to the selected register.
    #[inline]
    pub fn write(&mut self, cycle: u64, value: u8) {
        match self.selected {
            // The Oric reads its keyboard through a port, many times a frame.
            port @ (14 | 15) => self.registers[usize::from(port)] = value,
            register => self.write_audible(cycle, register, value),
        }
    }

    #[inline(never)]
    fn write_audible(&mut self, cycle: u64, register: u8, value: u8) {
        const BITS: [u8; 14] = [255, 15, 255, 15, 255, 15, 31, 255, 31, 31, 31, 255, 255, 15];
        let index = usize::from(register);
        let Some(value) = BITS.get(index).map(|bits| value & bits) else {
            return;
        };
        if index == SHAPE {
            self.envelope_started = cycle;
        } else if self.registers[index] == value {
            return;
        }
        self.registers[index] = value;
        if (VOLUMES..ENVELOPE_PERIOD).contains(&index) {
            let channel = index - VOLUMES;
            let is_bare = self.registers[MIXER] >> channel & 8 != 0
                && (self.registers[MIXER] >> channel & 1 != 0 || self.word(2 * channel) <= 1);
            let (last, run) = self.samples[channel];
            let follows = is_bare && cycle.saturating_sub(last) < SAMPLE_GAP;
            self.samples[channel] = (cycle, if follows { run.saturating_add(1) } else { 1 });
        }
        self.note(SoundWrite::Register {
            cycle,
            register,
            value,
        });
    }

    pub fn read(&self) -> u8 {
        let register = self.registers.get(usize::from(self.selected));
        register.copied().unwrap_or(0xFF)
    }

    #[inline]
    pub fn move_beeper(&mut self, cycle: u64, is_high: bool) {
        self.is_beeper_high = is_high;
        self.beeper_moved = Some(cycle);
        self.note(SoundWrite::Beeper { cycle, is_high });
    }

    #[inline]
    fn note(&mut self, write: SoundWrite) {
        if let Some(log) = &mut self.log {
            append(log, write);
        }
    }

    fn word(&self, low: usize) -> u32 {
        u16::from_le_bytes([self.registers[low], self.registers[low + 1]]).into()
    }

    /// Whether a channel's registers make a sound at the time `now`.
    fn is_channel_on(&self, channel: usize, now: u64, model: &Model) -> bool {
        let is_heard = |period: u32| model.ay_clock / period.max(1) < HIGHEST_HEARD;
        let is_off = self.registers[MIXER] >> channel;
        let has_tone = is_off & 1 == 0 && is_heard(16 * self.word(2 * channel));
        let has_wave = has_tone || is_off & 8 == 0;
        let volume = self.registers[VOLUMES + channel];
        if volume & ENVELOPED == 0 {
            return has_wave && volume > 0;
        }
        let period = u64::from(self.word(ENVELOPE_PERIOD).max(1));
        let ramp = 256 * period * u64::from(model.clock) / u64::from(model.ay_clock);
        match self.registers[SHAPE] {
            // These repeat, which is a wave in itself.
            8 | 10 | 12 | 14 => true,
            // These end at full volume, and the rest in silence.
            11 | 13 => has_wave,
            _ => has_wave && now < self.envelope_started + ramp,
        }
    }
}

#[cold]
#[inline(never)]
fn append(log: &mut Vec<SoundWrite>, write: SoundWrite) {
    log.push(write);
}

impl Computer {
    /// The registers of the AY sound chip.
    pub fn sound_registers(&self) -> [u8; 16] {
        self.board.parts().sound.registers
    }

    /// Whether the beeper is pushed out.
    pub fn is_beeper_high(&self) -> bool {
        self.board.parts().sound.is_beeper_high
    }

    /// Whether `voice` can be heard. A channel can if it has a volume and an audible tone, noise
    /// or a repeating envelope. The beeper can if it has moved within the length of a frame, and
    /// so can a channel whose volume plays a recording.
    pub fn is_sounding(&self, voice: Voice) -> bool {
        let sound = &self.board.parts().sound;
        let now = self.cycles();
        let is_recent = |cycle: u64| now <= cycle + u64::from(self.target().frame_cycles());
        if voice == Voice::Beeper {
            return sound.beeper_moved.is_some_and(is_recent);
        }
        let channel = voice as usize;
        let (changed, run) = sound.samples[channel];
        run >= SAMPLE_RUN && is_recent(changed)
            || sound.is_channel_on(channel, now, self.target().model())
    }

    /// Starts an empty log of sound writes, or ends the log. It grows until it is taken.
    pub fn set_sound_log(&mut self, on: bool) {
        self.board.parts_mut().sound.log = on.then(Vec::new);
    }

    /// What has been logged since the last call, oldest first.
    pub fn take_sound_log(&mut self) -> Vec<SoundWrite> {
        let log = self.board.parts_mut().sound.log.as_mut();
        log.map(std::mem::take).unwrap_or_default()
    }
}
