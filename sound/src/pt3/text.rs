//! Vortex Tracker's text form, which is saved as .vt2, as .txt and sometimes as .pt3.

use std::collections::BTreeMap;
use std::sync::Arc;

use tapesmith_source::{Diagnostic, File, Result};

use super::tables::{self, NOTES, TONE_TABLES};
use super::{Command, Looped, Module, ORNAMENTS, Row, SAMPLES, SampleLine, Slide};
use super::{five_bits, two_chips};
use crate::lines::{Line, lines};
use crate::pitch::CLOCKS;
use crate::tune::{FRAME_RATE, MAX_NOISE, Tune, USUAL_CLOCK, check_length};

const MAX_LINES: usize = 255;

pub fn is_text(file: &File) -> bool {
    let text = file.bytes()[file.text_start()..].trim_ascii_start();
    let start = text.get(..8);
    start.is_some_and(|start| start.eq_ignore_ascii_case(b"[Module]"))
}

/// What `[Module]` says.
struct Header<'a> {
    version: u8,
    tone_table: u8,
    speed: u8,
    clock: u32,
    /// In thousandths of a hertz.
    frame_rate: u32,
    /// The base that noise is written in.
    noise_radix: u32,
    order: Option<&'a Line>,
}

pub fn read(file: &Arc<File>, loops: bool) -> Result<Tune> {
    let mut lines: Vec<_> = lines(file).collect();
    // The author's notes may hold anything.
    let find = |heading: &str| lines.iter().position(|line| line.is(heading));
    if let (Some(start), Some(end)) = (find("[Info]"), find("[/Info]")) {
        lines.drain(start.min(end)..=end);
    }
    let mut sections = lines.chunk_by(|_, next| !next.text.starts_with('['));
    let first = sections.next().expect("the text starts with [Module]");
    let header = Header::read(&first[1..])?;
    let mut module = Module {
        version: header.version,
        tone_table: header.tone_table,
        speed: header.speed,
        rows: Vec::new(),
        loop_row: 0,
        samples: vec![Looped::default(); SAMPLES],
        ornaments: vec![Looped::default(); ORNAMENTS],
    };
    let mut patterns = BTreeMap::new();
    for section in sections {
        let (heading, body) = (&section[0], &section[1..]);
        if heading.is("[Module]") {
            return Err(two_chips(file).at(heading.place.clone()).into());
        } else if let Some(index) = numbered(heading, "[sample", SAMPLES)? {
            module.samples[index] = header.sample(body)?;
        } else if let Some(index) = numbered(heading, "[ornament", ORNAMENTS)? {
            module.ornaments[index] = ornament(body.first().unwrap_or(heading))?;
        } else if let Some(index) = numbered(heading, "[pattern", 256)? {
            let rows = body.iter().map(|line| header.row(line));
            patterns.insert(index, rows.collect::<Result<Vec<_>>>()?);
        }
    }

    let no_order = || first[0].error("the module has no `PlayOrder`");
    let order = header.order.ok_or_else(no_order)?;
    for (is_loop, position) in marked_items(value_of(order)) {
        let rows = position.parse().ok().and_then(|index| patterns.get(&index));
        let missing = || order.error(format!("the module has no pattern `{position}`"));
        if is_loop {
            module.loop_row = module.rows.len();
        }
        let rows = rows.filter(|rows| !rows.is_empty()).ok_or_else(missing)?;
        module.rows.extend_from_slice(rows);
        check_length(module.rows.len(), file)?;
    }
    let mut tune = module.play(loops, file)?;
    tune.clock = header.clock;
    tune.at_frame_rate(f64::from(header.frame_rate) / 1000.0, file)
}

/// The number in a heading such as `[Sample3]`, if it has this start.
fn numbered(heading: &Line, start: &str, count: usize) -> Result<Option<usize>> {
    let text = heading.text.to_ascii_lowercase();
    let Some(rest) = text.strip_prefix(start) else {
        return Ok(None);
    };
    let number = rest.trim_end_matches(']').trim().parse().ok();
    let wrong = || heading.error(format!("this needs a number below {count}"));
    Ok(Some(
        number.filter(|&number| number < count).ok_or_else(wrong)?,
    ))
}

fn value_of(line: &Line) -> &str {
    line.text.split_once('=').unwrap_or_default().1.trim()
}

/// Each item of a list such as `0,L1,2`, and whether it is marked as the start of the loop.
fn marked_items(list: &str) -> impl Iterator<Item = (bool, &str)> {
    let items = list
        .split(',')
        .map(str::trim)
        .filter(|item| !item.is_empty());
    items.map(|item| match item.strip_prefix(['L', 'l']) {
        Some(rest) => (true, rest.trim()),
        None => (false, item),
    })
}

/// Lines that loop from the last that is marked.
fn looped<T>(lines: Vec<(bool, T)>) -> Looped<T> {
    Looped {
        loop_start: lines.iter().rposition(|line| line.0).unwrap_or(0) as u8,
        length: lines.len() as u8,
        lines: lines.into_iter().map(|line| line.1).collect(),
    }
}

fn too_long(line: &Line) -> Diagnostic {
    line.error(format!(
        "a sample or an ornament has at most {MAX_LINES} steps"
    ))
}

fn ornament(line: &Line) -> Result<Looped<i8>> {
    let step = |(is_loop, text): (bool, &str)| Some((is_loop, text.parse().ok()?));
    let steps: Option<Vec<_>> = marked_items(&line.text).map(step).collect();
    let steps = steps.ok_or_else(|| line.error("an ornament is a list such as `L0,4,7`"))?;
    if steps.len() > MAX_LINES {
        return Err(too_long(line).into());
    }
    Ok(looped(steps))
}

/// A number in which dots are zeros.
fn digits(text: &str, radix: u32) -> Option<u16> {
    u16::from_str_radix(&text.replace('.', "0"), radix).ok()
}

/// A note such as `C#4`, `C-4` or `C4`, from 0 for C-1.
pub fn note_number(text: &str) -> Option<u8> {
    let (letter, is_sharp, octave) = match *text.as_bytes() {
        [letter, b'#', octave] => (letter, true, octave),
        [letter, b'-', octave] | [letter, octave] => (letter, false, octave),
        _ => return None,
    };
    let letter = letter.to_ascii_uppercase();
    let step = b"C D EF G A B".iter().position(|&known| known == letter)?;
    let note = usize::from(octave.checked_sub(b'1')?) * 12 + step + usize::from(is_sharp);
    (note < NOTES && letter != b' ').then_some(note as u8)
}

impl<'a> Header<'a> {
    fn read(lines: &'a [Line]) -> Result<Header<'a>> {
        let mut header = Header {
            version: 6,
            tone_table: 0,
            speed: 3,
            clock: USUAL_CLOCK,
            frame_rate: 1000 * FRAME_RATE,
            noise_radix: 16,
            order: None,
        };
        for line in lines {
            let key = line.text.split('=').next().unwrap_or_default().trim();
            let value = value_of(line);
            let number = |range| line.number(key, value, range);
            match key.to_ascii_lowercase().as_str() {
                "version" if value == "3.5" => header.version = 5,
                "version" if value == "3.7" => header.version = 7,
                "notetable" => header.tone_table = number(0..=u32::from(TONE_TABLES) - 1)? as u8,
                "speed" => header.speed = number(1..=255)? as u8,
                "chipfreq" => header.clock = number(CLOCKS)?,
                "intfreq" => header.frame_rate = number(1_000..=2_000_000)?,
                "noise" if value.eq_ignore_ascii_case("dec") => header.noise_radix = 10,
                "playorder" => header.order = Some(line),
                _ => {}
            }
        }
        Ok(header)
    }

    fn sample(&self, body: &[Line]) -> Result<Looped<SampleLine>> {
        if let Some(line) = body.get(MAX_LINES) {
            return Err(too_long(line).into());
        }
        let read = |line: &Line| {
            let wrong = || line.error("a sample's line looks like `TN. +000_ +00_ F_`");
            Ok(self.sample_line(&line.text).ok_or_else(wrong)?)
        };
        Ok(looped(body.iter().map(read).collect::<Result<_>>()?))
    }

    /// Also says whether the loop starts there.
    fn sample_line(&self, text: &str) -> Option<(bool, SampleLine)> {
        let words: Vec<_> = text.split_ascii_whitespace().take(6).collect();
        let [flags, tone, other, volume, ref mark @ ..] = words[..] else {
            return None;
        };
        let offset = |text: &str, radix| {
            let number = i32::from_str_radix(text.strip_suffix(['_', '^'])?, radix).ok()?;
            Some((number as i16, text.ends_with('^')))
        };
        let (tone_offset, keeps_tone_offset) = offset(tone, 16)?;
        let (other_offset, keeps_other_offset) = offset(other, self.noise_radix)?;
        let level = digits(volume.strip_suffix(['_', '+', '-'])?, 16)?;
        let line = SampleLine {
            has_tone: flags.contains('T'),
            has_noise: flags.contains('N'),
            has_envelope: flags.contains('E'),
            tone_offset,
            keeps_tone_offset,
            other_offset: five_bits(other_offset as u8),
            keeps_other_offset,
            volume: (level < 16).then_some(level as u8)?,
            volume_step: i8::from(volume.ends_with('+')) - i8::from(volume.ends_with('-')),
        };
        Some((matches!(mark, ["L" | "l"]), line))
    }

    fn row(&self, line: &Line) -> Result<Row> {
        let wrong = || {
            line.error("this is not a row of a pattern")
                .note("a row looks like `....|..|C-4 1F.F ....|--- .... ....|R-- .... ....`")
        };
        Ok(self.commands(&line.text).ok_or_else(wrong)?)
    }

    fn commands(&self, text: &str) -> Option<Row> {
        let columns: Vec<_> = text.split('|').map(str::trim).take(6).collect();
        let [envelope, noise, a, b, c] = columns[..] else {
            return None;
        };
        // The envelope's period may be shown as the note that it plays.
        let envelope = digits(envelope, 16).or_else(|| {
            let periods = tables::periods(self.tone_table, self.version);
            Some((periods[usize::from(note_number(envelope)?)] + 8) / 16)
        })?;
        let noise = digits(noise, self.noise_radix).filter(|&noise| noise <= MAX_NOISE.into())?;
        let mut row = vec![(0, Command::Noise(noise as u8))];
        for (channel, text) in [a, b, c].into_iter().enumerate() {
            let commands = self.cell(text, envelope)?.into_iter().flatten();
            row.extend(commands.map(|command| (channel, command)));
        }
        Some(row)
    }

    /// One channel of a row: a note; a sample, envelope, ornament and volume; a special command.
    fn cell(&self, text: &str, period: u16) -> Option<[Option<Command>; 6]> {
        let words: Vec<_> = text.split_ascii_whitespace().take(4).collect();
        let [note, settings, special] = words[..] else {
            return None;
        };
        let note = match note {
            "---" => None,
            "R--" | "r--" => Some(Command::Rest),
            note => Some(Command::Note(note_number(note)?)),
        };
        let digit = |at: usize, radix| Some(digits(settings.get(at..=at)?, radix)? as u8);
        let sample = digit(0, SAMPLES as u32)?;
        let [shape, ornament, volume] = [digit(1, 16)?, digit(2, 16)?, digit(3, 16)?];
        let envelope = match shape {
            0 => None,
            15 => Some(Command::NoEnvelope),
            shape => Some(Command::Envelope { shape, period }),
        };
        Some([
            (sample > 0 && note.is_some()).then_some(Command::Sample(sample)),
            envelope,
            (shape > 0 || ornament > 0).then_some(Command::Ornament(ornament)),
            (volume > 0).then_some(Command::Volume(volume)),
            note,
            self.special(digits(special, 16)?, note),
        ])
    }

    /// Its four digits are a number, a delay and a parameter.
    fn special(&self, digits: u16, note: Option<Command>) -> Option<Command> {
        let [high, parameter] = digits.to_be_bytes();
        let slide = |sign: i16| Slide {
            delay: high & 15,
            step: sign * i16::from(parameter),
        };
        let may_slide = match note {
            Some(note) => matches!(note, Command::Note(_)),
            None => self.version >= 6,
        };
        Some(match high >> 4 {
            1 => Command::Glide(slide(1)),
            2 => Command::Glide(slide(-1)),
            3 if may_slide => Command::Portamento(slide(1)),
            4 => Command::SamplePosition(parameter),
            5 => Command::OrnamentPosition(parameter),
            6 => Command::Gate {
                on: parameter >> 4,
                off: parameter & 15,
            },
            9 => Command::EnvelopeSlide(slide(1)),
            10 => Command::EnvelopeSlide(slide(-1)),
            11 if parameter > 0 => Command::Speed(parameter),
            _ => return None,
        })
    }
}
