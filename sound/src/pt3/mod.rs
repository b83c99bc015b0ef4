//! Pro Tracker 3 and Vortex Tracker modules. Both forms are read into a [`Module`], which is then
//! played as the usual Z80 player would play it.

mod binary;
mod play;
mod tables;
mod text;
mod voice;

use std::sync::Arc;

use tapesmith_source::{Diagnostic, File, Result};

pub(crate) use self::text::note_number;
use crate::tune::{Tune, fault};

const SAMPLES: usize = 32;
const ORNAMENTS: usize = 16;

/// A module, with its patterns laid end to end in the order of play.
struct Module {
    /// The digit after `3.`, which decides some tables and some commands.
    version: u8,
    tone_table: u8,
    /// The frames in a row, until a command changes it.
    speed: u8,
    rows: Vec<Row>,
    loop_row: usize,
    samples: Vec<Looped<SampleLine>>,
    ornaments: Vec<Looped<i8>>,
}

/// Each command of a row, with its channel, in the order in which they act.
type Row = Vec<(usize, Command)>;

#[derive(Clone, Copy)]
enum Command {
    /// From 0 for C-1.
    Note(u8),
    Rest,
    Sample(u8),
    Ornament(u8),
    Volume(u8),
    Envelope {
        shape: u8,
        period: u16,
    },
    NoEnvelope,
    Noise(u8),
    Glide(Slide),
    /// Slides from the last note to this row's.
    Portamento(Slide),
    SamplePosition(u8),
    OrnamentPosition(u8),
    /// Turns the channel on and off, for so many frames each.
    Gate {
        on: u8,
        off: u8,
    },
    EnvelopeSlide(Slide),
    Speed(u8),
}

/// A step that is added to a period every `delay` frames.
#[derive(Clone, Copy, Default, PartialEq)]
struct Slide {
    delay: u8,
    step: i16,
}

/// A sample or an ornament.
#[derive(Clone, Default)]
struct Looped<T> {
    /// There may be more than `length`, since a command can start it past its end.
    lines: Vec<T>,
    length: u8,
    loop_start: u8,
}

impl<T: Copy + Default> Looped<T> {
    /// The line at `position`, which is moved on.
    fn next(&self, position: &mut u8) -> T {
        let line = self.lines.get(usize::from(*position)).copied();
        *position = position.wrapping_add(1);
        if *position >= self.length {
            *position = self.loop_start;
        }
        line.unwrap_or_default()
    }
}

/// One frame of a sample.
#[derive(Clone, Copy, Default)]
struct SampleLine {
    has_tone: bool,
    has_noise: bool,
    has_envelope: bool,
    tone_offset: i16,
    keeps_tone_offset: bool,
    /// For the noise if the line has noise, and otherwise for the envelope.
    other_offset: i8,
    keeps_other_offset: bool,
    volume: u8,
    /// -1, 0 or 1, which adds up from line to line.
    volume_step: i8,
}

/// The low five bits as a signed number.
fn five_bits(byte: u8) -> i8 {
    (byte << 3) as i8 >> 3
}

fn two_chips(file: &File) -> Diagnostic {
    fault(file, "is a TurboSound module, for two chips")
        .note("the machines have one AY")
        .help("save one chip's part as a module of its own")
}

pub(crate) fn read(file: &Arc<File>, loops: bool) -> Result<Tune> {
    if text::is_text(file) {
        text::read(file, loops)
    } else {
        binary::read(file, loops)
    }
}
