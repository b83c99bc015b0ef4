//! The compiled form, which a .pt3 usually holds.

use tapesmith_source::{Diagnostic, File, Result};

use super::tables::TONE_TABLES;
use super::{Command, Looped, Module, ORNAMENTS, Row, SAMPLES, SampleLine, Slide};
use super::{five_bits, two_chips};
use crate::tune::{Tune, check_length, fault};

// Where the header keeps each thing.
const VERSION: usize = 13;
const SECOND_CHIP: usize = 98;
const TONE_TABLE: usize = 99;
const SPEED: usize = 100;
const LOOP_POSITION: usize = 102;
const PATTERN_TABLE: usize = 103;
const SAMPLE_TABLE: usize = 105;
const ORNAMENT_TABLE: usize = 169;
const POSITIONS: usize = 201;

/// The version of a module that names none, as Vortex Tracker's do not.
const USUAL_VERSION: u8 = 6;

/// The tone table of a module whose text is gone. It is the commonest by far.
const USUAL_TONE_TABLE: u8 = 2;

const SAMPLE_LINES: usize = 64;

/// No tracker writes so many commands for one channel of a row.
const MAX_COMMANDS: usize = 32;

pub fn read(file: &File, loops: bool) -> Result<Tune> {
    let bytes = file.bytes();
    if bytes.ends_with(b"02TS") || bytes.ends_with(b"03TS") {
        return Err(two_chips(file).into());
    }
    // Games often cut off the header's text, and the number of the tone table may go with it.
    for missing in [0, TONE_TABLE, SPEED] {
        let mut whole = [&[b' '; TONE_TABLE][..], &[USUAL_TONE_TABLE]].concat();
        whole.truncate(missing);
        whole.extend(bytes.iter().take(0x10000));
        if !is_module(&whole) {
            continue;
        }
        let mut tune = Reader {
            file,
            bytes: &whole,
        }
        .module()?
        .play(loops, file)?;
        if missing > TONE_TABLE {
            let path = file.path().display();
            let message = format!("{path} has no header, so its tone table is not known");
            let warning = Diagnostic::warning(message)
                .note(format!("it is played with table {USUAL_TONE_TABLE}"))
                .help("use the module as the tracker exported it");
            tune.warnings.push(warning);
        }
        return Ok(tune);
    }
    let help = "use a whole PT3 module, Vortex Tracker's text, a YM or a PSG; Vortex Tracker \
                converts other trackers' modules";
    Err(fault(file, "is not a tune that can be read")
        .help(help)
        .into())
}

/// The header's text may be anything, so a module is known by its list of positions. That ends
/// just before the table of patterns.
fn is_module(bytes: &[u8]) -> bool {
    positions(bytes).is_some_and(|positions| {
        let patterns = word(bytes, PATTERN_TABLE).unwrap_or(0);
        let is_named = bytes.starts_with(b"ProTracker 3") || bytes.starts_with(b"Vortex Tracker");
        !positions.is_empty()
            && positions.iter().all(|position| position % 3 == 0)
            && (is_named || patterns == POSITIONS + positions.len() + 1)
    })
}

/// Each is a pattern's number times 3.
fn positions(bytes: &[u8]) -> Option<&[u8]> {
    let list = bytes.get(POSITIONS..)?;
    let count = list.iter().take(257).position(|&byte| byte == 0xFF)?;
    Some(&list[..count])
}

fn word(bytes: &[u8], at: usize) -> Option<usize> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?).into())
}

struct Reader<'a> {
    file: &'a File,
    bytes: &'a [u8],
}

/// One channel's place in a pattern.
#[derive(Clone, Copy)]
struct Track<'a> {
    rest: &'a [u8],
    /// The rows from one of its entries to the next.
    gap: u8,
    /// The rows until its next entry.
    due: u8,
}

impl<'a> Reader<'a> {
    fn damaged(&self, part: impl std::fmt::Display) -> Diagnostic {
        fault(self.file, format!("is damaged or cut short in {part}")).help("export it again")
    }

    fn module(&self) -> Result<Module> {
        let bytes = self.bytes;
        let version = match bytes[VERSION] {
            digit @ b'0'..=b'9' => digit - b'0',
            _ => USUAL_VERSION,
        };
        if version >= 7 && bytes[SECOND_CHIP] != b' ' {
            return Err(two_chips(self.file).into());
        }
        let positions = positions(bytes).unwrap_or_default();
        let loop_position = usize::from(bytes[LOOP_POSITION]);
        if bytes[TONE_TABLE] >= TONE_TABLES || loop_position >= positions.len() {
            return Err(self.damaged("its header").into());
        }

        let mut rows = Vec::new();
        let mut loop_row = 0;
        let mut tracks = [Track {
            rest: &[],
            gap: 1,
            due: 1,
        }; 3];
        for (index, &position) in positions.iter().enumerate() {
            if index == loop_position {
                loop_row = rows.len();
            }
            self.pattern(position.into(), &mut tracks, &mut rows)
                .ok_or_else(|| self.damaged(format!("pattern {}", position / 3)))?;
            check_length(rows.len(), self.file)?;
        }
        let samples = (0..SAMPLES).map(|index| self.sample(index));
        let ornaments = (0..ORNAMENTS).map(|index| self.ornament(index));
        let module = Module {
            version,
            tone_table: bytes[TONE_TABLE],
            speed: bytes[SPEED],
            loop_row,
            samples: samples.collect(),
            ornaments: ornaments.collect(),
            rows,
        };
        self.check_instruments(&module)?;
        Ok(module)
    }

    /// The pointers of those that no pattern uses may be anything.
    fn check_instruments(&self, module: &Module) -> Result<()> {
        let is_cut = |table: usize, index: u8, line_size: usize| {
            let at = word(self.bytes, table + 2 * usize::from(index)).unwrap_or(0);
            let lines = self
                .bytes
                .get(at + 1)
                .map_or(0, |&lines| usize::from(lines));
            at != 0 && at + 2 + lines * line_size > self.bytes.len()
        };
        for &(_, command) in module.rows.iter().flatten() {
            match command {
                Command::Sample(index) if is_cut(SAMPLE_TABLE, index, 4) => {
                    return Err(self.damaged(format!("sample {index}")).into());
                }
                Command::Ornament(index) if is_cut(ORNAMENT_TABLE, index, 1) => {
                    return Err(self.damaged(format!("ornament {index}")).into());
                }
                _ => {}
            }
        }
        Ok(())
    }

    /// Adds a pattern's rows. Channel A says where it ends.
    fn pattern(&self, at: usize, tracks: &mut [Track<'a>; 3], rows: &mut Vec<Row>) -> Option<()> {
        let table = word(self.bytes, PATTERN_TABLE)?;
        for (channel, track) in tracks.iter_mut().enumerate() {
            let start = word(self.bytes, table + 2 * (at + channel))?;
            track.rest = self.bytes.get(start..)?;
        }
        let mut row = vec![(0, Command::Noise(0))];
        for count in 0..=256 {
            if count > 0 && tracks[0].due == 1 && *tracks[0].rest.first()? == 0 {
                return Some(());
            }
            for (channel, track) in tracks.iter_mut().enumerate() {
                track.due = track.due.wrapping_sub(1);
                if track.due == 0 {
                    row.extend(track.entry()?.into_iter().map(|command| (channel, command)));
                    track.due = track.gap;
                }
            }
            rows.push(std::mem::take(&mut row));
        }
        None
    }

    /// The loop and length of a sample or ornament, and all the bytes after them.
    fn looped<T>(&self, pointer: usize, lines: impl Fn(&[u8]) -> Vec<T>) -> Option<Looped<T>> {
        let at = word(self.bytes, pointer).filter(|&at| at != 0)?;
        let (&[loop_start, length], rest) = self.bytes.get(at..)?.split_first_chunk()?;
        Some(Looped {
            lines: lines(rest),
            length,
            loop_start,
        })
    }

    fn sample(&self, index: usize) -> Looped<SampleLine> {
        let lines = |bytes: &[u8]| {
            let lines = bytes.as_chunks().0.iter().take(SAMPLE_LINES);
            lines.map(sample_line).collect()
        };
        let sample = self.looped(SAMPLE_TABLE + 2 * index, lines);
        sample.unwrap_or_default()
    }

    fn ornament(&self, index: usize) -> Looped<i8> {
        let steps = |bytes: &[u8]| bytes.iter().take(256).map(|&step| step as i8).collect();
        let ornament = self.looped(ORNAMENT_TABLE + 2 * index, steps);
        ornament.unwrap_or_default()
    }
}

fn sample_line(&[first, second, low, high]: &[u8; 4]) -> SampleLine {
    SampleLine {
        has_envelope: first & 1 == 0,
        other_offset: five_bits(first >> 1),
        volume_step: [0, 0, -1, 1][usize::from(first >> 6)],
        volume: second & 15,
        has_tone: second & 0x10 == 0,
        keeps_other_offset: second & 0x20 != 0,
        keeps_tone_offset: second & 0x40 != 0,
        has_noise: second & 0x80 == 0,
        tone_offset: i16::from_le_bytes([low, high]),
    }
}

impl Track<'_> {
    fn byte(&mut self) -> Option<u8> {
        self.rest.split_off_first().copied()
    }

    /// The commands up to a note, a rest or an empty row. The special commands' parameters follow
    /// that, the last one's first.
    fn entry(&mut self) -> Option<Vec<Command>> {
        let mut commands = Vec::new();
        let mut specials = Vec::new();
        for _ in 0..MAX_COMMANDS {
            let code = self.byte()?;
            match code {
                0x00..=0x0F => specials.push(code),
                0x10 => commands.extend([Command::NoEnvelope, self.sample()?]),
                0x11..=0x1F => commands.extend([self.envelope(code - 0x10)?, self.sample()?]),
                0x20..=0x3F => commands.push(Command::Noise(code - 0x20)),
                0x40..=0x4F => commands.push(Command::Ornament(code - 0x40)),
                0x50..=0xAF => commands.push(Command::Note(code - 0x50)),
                0xB0 => commands.push(Command::NoEnvelope),
                0xB1 => self.gap = self.byte()?,
                0xB2..=0xBF => commands.push(self.envelope(code - 0xB1)?),
                0xC0 => commands.push(Command::Rest),
                0xC1..=0xCF => commands.push(Command::Volume(code - 0xC0)),
                0xD0 => {}
                0xD1..=0xEF => commands.push(Command::Sample(code - 0xD0)),
                0xF0..=0xFF => {
                    let ornament = Command::Ornament(code - 0xF0);
                    commands.extend([Command::NoEnvelope, ornament, self.sample()?]);
                }
            }
            if matches!(code, 0x50..=0xAF | 0xC0 | 0xD0) {
                for special in specials.into_iter().rev() {
                    self.special(special, &mut commands)?;
                }
                return Some(commands);
            }
        }
        None
    }

    fn sample(&mut self) -> Option<Command> {
        let index = self.byte()? / 2;
        (usize::from(index) < SAMPLES).then_some(Command::Sample(index))
    }

    fn envelope(&mut self, shape: u8) -> Option<Command> {
        let period = u16::from_be_bytes([self.byte()?, self.byte()?]);
        Some(Command::Envelope { shape, period })
    }

    /// `unused` bytes lie between its delay and its step.
    fn slide(&mut self, unused: usize) -> Option<Slide> {
        let delay = self.byte()?;
        self.rest = self.rest.get(unused..)?;
        let step = i16::from_le_bytes([self.byte()?, self.byte()?]);
        Some(Slide { delay, step })
    }

    fn special(&mut self, code: u8, commands: &mut Vec<Command>) -> Option<()> {
        commands.push(match code {
            1 => Command::Glide(self.slide(0)?),
            2 => Command::Portamento(self.slide(2)?),
            3 => Command::SamplePosition(self.byte()?),
            4 => Command::OrnamentPosition(self.byte()?),
            5 => Command::Gate {
                on: self.byte()?,
                off: self.byte()?,
            },
            8 => Command::EnvelopeSlide(self.slide(0)?),
            9 => Command::Speed(self.byte()?),
            _ => return Some(()),
        });
        Some(())
    }
}
