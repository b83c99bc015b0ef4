//! Sprites that people type: our own format, grids of hex pairs, and BASIC's DATA lines.

use super::lines::{Line, lines};
use super::{Fault, MAX_PIXELS, Read, check_size, indexed};
use crate::colour::{CLEAR, oric_rgba, vga_palette};
use crate::{Bitmap, Image, Picture, Tag};

/// The letter of each Oric colour, in the order of their numbers.
pub const COLOUR_LETTERS: &[u8; 8] = b"krgybmcw";
const CLEAR_PIXEL: u8 = 8;
const DEFAULT_MILLISECONDS: u32 = 100;
const PIXELS_HELP: &str =
    "`#` is ink, `-` paper and `.` clear; `r g y b m c w` are coloured ink; `;` starts a comment";

/// Rows of pixel values gathered into frames, under their headings.
#[derive(Default)]
struct Frames<'a> {
    /// Each frame's rows, with the line that each came from.
    rows: Vec<Vec<(Line<'a>, Vec<u8>)>>,
    /// Whether the next row continues the last frame.
    open: bool,
    pixels: usize,
    /// Each heading's line, the frame after it, its tag and its duration.
    headings: Vec<(Line<'a>, usize, String, Option<u32>)>,
}

pub fn read(bytes: &[u8]) -> Read<Picture> {
    let data = lines(bytes)
        .any(|line| statements(line).any(|statement| statement.after("data").is_some()));
    let code = || lines(bytes).map(|line| (line, line.before(b";")));
    let first = code()
        .map(|(_, code)| code)
        .find(|code| !code.text.is_empty() && code.text[0] != b'[');
    let hex = !data
        && first.is_some_and(|row| {
            row.words()
                .next()
                .is_some_and(|word| hex_byte(word).is_ok())
        });
    let mut frames = Frames::default();
    if data {
        frames.read_data(bytes)?;
    } else {
        for (line, code) in code() {
            match code.text.first() {
                None => frames.open &= !line.text.is_empty(),
                Some(b'[') => frames.add_heading(code)?,
                Some(_) if hex => {
                    frames.add_row(code, code.words().map(hex_byte).collect::<Read<_>>()?)?
                }
                Some(_) => frames.add_row(code, pixels(code)?)?,
            }
        }
    }
    frames.finish(data || hex)
}

fn pixels(row: Line) -> Read<Vec<u8>> {
    let pixel = |(x, c): (usize, &u8)| match c.to_ascii_lowercase() {
        b'.' => Ok(CLEAR_PIXEL),
        b'-' | b'o' => Ok(0),
        b'#' | b'x' => Ok(7),
        c => COLOUR_LETTERS
            .iter()
            .position(|&letter| letter == c)
            .map(|colour| colour as u8)
            .ok_or_else(|| {
                let what = if c.is_ascii_whitespace() {
                    "a blank inside a row"
                } else {
                    "this character"
                };
                Fault::new(format!("{what} is not a pixel"))
                    .at(row.range(x..x + 1))
                    .help(PIXELS_HELP)
            }),
    };
    row.text.iter().enumerate().map(pixel).collect()
}

fn hex_digits(word: Line) -> Option<Line> {
    ["&h", "$", "0x"]
        .iter()
        .find_map(|prefix| word.after(prefix))
}

fn hex_byte(word: Line) -> Read<u8> {
    hex_digits(word).unwrap_or(word).hex_pair()
}

/// The statements of a line of BASIC, without its number and its comment.
fn statements(line: Line) -> impl Iterator<Item = Line> {
    let digits = line.text.iter().take_while(|c| c.is_ascii_digit()).count();
    // What follows a quote is no picture's data, whatever colons it holds.
    let code = line.part(digits..line.text.len()).before(b"';\"");
    code.split(|&c| c == b':')
        .take_while(|statement| statement.after("rem").is_none())
}

impl<'a> Frames<'a> {
    fn add_row(&mut self, line: Line<'a>, values: Vec<u8>) -> Read<()> {
        // A row costs memory however short it is.
        self.pixels += values.len().max(4);
        if self.pixels > MAX_PIXELS {
            return Err(line.fault("this row is past the limit of 4096x4096 pixels in all"));
        }
        match self.rows.last_mut() {
            Some(frame) if self.open => frame.push((line, values)),
            _ => self.rows.push(vec![(line, values)]),
        }
        self.open = true;
        Ok(())
    }

    /// `[walk]`, `[walk 120ms]` or `[120ms]`.
    fn add_heading(&mut self, line: Line<'a>) -> Read<()> {
        let wrong = |part: Line| part.fault("a heading is `[name]`, `[name 120ms]` or `[120ms]`");
        let inner = line
            .text
            .strip_suffix(b"]")
            .map(|text| line.part(1..text.len()))
            .ok_or_else(|| wrong(line))?;
        let is_name = |word: &Line| word.text[0].is_ascii_alphabetic();
        let mut words = inner.words().peekable();
        let name = words.next_if(is_name).map_or(String::new(), |word| {
            String::from_utf8_lossy(word.text).into()
        });
        let duration = match words.next() {
            Some(word) => {
                let digits = word.before(b"mM");
                let unit = word.part(digits.text.len()..word.text.len());
                let unit = if unit.text.is_empty() {
                    words.next().unwrap_or(unit)
                } else {
                    unit
                };
                Some(
                    digits
                        .number(10)
                        .filter(|_| unit.text.eq_ignore_ascii_case(b"ms"))
                        .ok_or_else(|| wrong(word))?,
                )
            }
            None => None,
        };
        if let Some(extra) = words.next() {
            return Err(wrong(extra));
        }
        check_size(1, 1, self.headings.len() + 1)?;
        self.headings.push((line, self.rows.len(), name, duration));
        self.open = false;
        Ok(())
    }

    /// A row for each DATA statement. A blank line or a label ends a frame; other statements are
    /// passed over.
    fn read_data(&mut self, bytes: &'a [u8]) -> Read<()> {
        // `DATA 0A,10` is read by VAL("&H" + ...), so one bare hex digit makes every number hex.
        let items = |line| {
            statements(line)
                .filter_map(|s: Line<'a>| s.after("data"))
                .filter(|s| is_data(*s))
        };
        let is_hex = |word: Line| word.number(10).is_none() && word.hex_pair().is_ok();
        let radix = if lines(bytes)
            .flat_map(items)
            .flat_map(Line::words)
            .any(is_hex)
        {
            16
        } else {
            10
        };
        for line in lines(bytes) {
            // A no-break space would make a row pass for some other statement.
            if let Some(statement) = statements(line).find(|statement| !statement.text.is_ascii()) {
                return Err(statement.fault("this statement has a character that is not ASCII"));
            }
            self.open &= !line.text.is_empty() && !line.before(b"'").text.ends_with(b":");
            for row in items(line) {
                let value = |word: Line| {
                    let value =
                        hex_digits(word).map_or(word.number(radix), |digits| digits.number(16));
                    let value = value.and_then(|value| u8::try_from(value).ok());
                    value.ok_or_else(|| word.fault("a pixel must be a number from 0 to 255"))
                };
                self.add_row(row, row.words().map(value).collect::<Read<_>>()?)?;
            }
        }
        // Programs often READ the width and height first.
        for frame in &mut self.rows {
            if let [(_, size), (_, first), ..] = &frame[..]
                && size
                    .iter()
                    .map(|&n| usize::from(n))
                    .eq([first.len(), frame.len() - 1])
                && first.len() != 2
            {
                frame.remove(0);
            }
        }
        Ok(())
    }

    fn finish(self, byte_per_pixel: bool) -> Read<Picture> {
        let Some(first) = self.rows.first() else {
            return Err(Fault::new("it holds no pixels").help(PIXELS_HELP));
        };
        let width = first[0].1.len();
        let height = first.len();
        let count = self.rows.len();
        check_size(width, height, count)?;
        if height == 1 && count > 1 && self.headings.len() < count {
            return Err(self.rows[1][0].0.fault("blank lines make each row a frame of its own").help(
                "remove the blank lines within a frame; or, for frames one row high, put `[]` above each",
            ));
        }
        let mut palette = vga_palette();
        palette[0] = CLEAR;
        let mut images = Vec::new();
        for rows in &self.rows {
            if rows.len() != height {
                let message = format!(
                    "this frame has {} rows, but the first has {height}",
                    rows.len()
                );
                return Err(rows[0]
                    .0
                    .fault(message)
                    .help("a blank line ends a frame; all frames are one size"));
            }
            let mut values = Vec::with_capacity(width * height);
            for (line, row) in rows {
                line.expect_length(row.len(), width, "pixels")?;
                values.extend(row);
            }
            images.push(if byte_per_pixel {
                indexed(width, height, values, &palette)?
            } else {
                image(width, &values)
            });
        }
        let mut picture = Picture::new(images);
        if self.headings.iter().any(|heading| heading.3.is_some()) {
            picture.durations = vec![DEFAULT_MILLISECONDS; count];
        }
        for (index, (line, first, name, duration)) in self.headings.iter().enumerate() {
            let end = self.headings.get(index + 1).map_or(count, |next| next.1);
            if end == *first {
                return Err(line.fault("no frame follows this heading"));
            }
            if let Some(duration) = duration {
                picture.durations[*first..end].fill(*duration);
            }
            match picture.tags.last_mut() {
                _ if !name.is_empty() => {
                    picture.tags.push(Tag {
                        name: name.clone(),
                        first: *first,
                        last: end - 1,
                        ..Tag::default()
                    });
                }
                // A heading that only changes the duration leaves the tag running.
                Some(tag) if duration.is_some() && tag.last + 1 == *first => tag.last = end - 1,
                _ => {}
            }
        }
        Ok(picture)
    }
}

/// Whether what follows the letters `data` is a list, and not the rest of a name or an assignment.
fn is_data(rest: Line) -> bool {
    !rest.text.is_empty() && !rest.text.contains(&b'=')
}

fn image(width: usize, values: &[u8]) -> Image {
    let height = values.len() / width;
    let plane = |test: fn(u8) -> bool| {
        Some(Bitmap::from_fn(width, height, |x, y| {
            test(values[y * width + x])
        }))
    };
    let pixels = values.iter().map(|&value| {
        if value == CLEAR_PIXEL {
            CLEAR
        } else {
            oric_rgba(value)
        }
    });
    Image {
        ink: plane(|value| value != 0 && value != CLEAR_PIXEL),
        solid: plane(|value| value != CLEAR_PIXEL),
        ..Image::from_pixels(width, height, pixels.collect())
    }
}
