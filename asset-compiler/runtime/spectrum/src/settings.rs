//! The manifest's `[runtime]` table, and the Spectrum's own keys of a sprite.

use std::ops::Range;

use tapesmith_source::{Result, Table, Value, parse_number};

use crate::art::{MODES, Mode};

/// The slots of the sprite list, which lie in one page.
const MAX_SLOTS: u8 = 32;

/// Each key's name as `keys_test` takes it: bit 0 of each row of the keyboard, then bit 1, and so on.
pub const KEY_NAMES: &[u8; 40] = b"\x01AQ10P\r ZSW29OL\x02XDE38IKMCFR47UJNVGT56YHB";

/// The keys that have longer names.
const LONG_NAMES: [(&str, u8); 4] = [("CAPS", 1), ("SYMBOL", 2), ("ENTER", b'\r'), ("SPACE", b' ')];

const COLOURS: [&str; 8] = ["black", "blue", "red", "magenta", "green", "cyan", "yellow", "white"];

/// The `[runtime]` table.
pub struct Settings {
    /// The window's pixels across and down.
    pub columns: Range<usize>,
    pub lines: Range<usize>,
    /// Whether the background holds the attributes even if no sprite has a colour.
    pub attributes: bool,
    /// How many sprites may be on screen with what is under them saved; 0 to erase from the background.
    pub save_under: usize,
    pub list_length: usize,
    pub list_clips: bool,
    /// The codes of the keys for right, left, down, up and fire.
    pub keys: Vec<u8>,
}

impl Settings {
    pub fn read(table: &Table) -> Result<Settings> {
        let window = table.table("window")?;
        let list_length = table.get("list_length")?.unwrap_or(16);
        if !(1..=MAX_SLOTS).contains(&list_length) {
            let message = format!("the sprite list has 1 to {MAX_SLOTS} slots, not {list_length}");
            return Err(table.error("list_length", message).into());
        }
        let keys = table.table("keys")?;
        let defaults = [("right", b'P'), ("left", b'O'), ("down", b'A'), ("up", b'Q'), ("fire", b' ')];
        Ok(Settings {
            columns: span(&window, "x", "width", 256, 8)?,
            lines: span(&window, "y", "height", 192, 1)?,
            attributes: table.get("attributes")?.unwrap_or(false),
            save_under: table.get::<u8>("save_under")?.unwrap_or(0).into(),
            list_length: list_length.into(),
            list_clips: table.get("list_clips")?.unwrap_or(true),
            keys: defaults
                .iter()
                .map(|&(action, name)| key_code(&keys, action, name))
                .collect::<Result<_>>()?,
        })
    }
}

/// One direction of the window.
fn span(
    window: &Table,
    start_key: &str,
    length_key: &str,
    screen: usize,
    unit: usize,
) -> Result<Range<usize>> {
    let start = usize::from(window.get::<u16>(start_key)?.unwrap_or(0));
    if start >= screen {
        return Err(window
            .error(start_key, format!("`{start_key}` is {start}, and the screen ends at {}", screen - 1))
            .into());
    }
    let length = window.get::<u16>(length_key)?.map_or(screen - start, usize::from);
    if length == 0 || start + length > screen {
        let message = format!(
            "from {start_key} = {start} the {length_key} can be 1 to {}, not {length}",
            screen - start
        );
        return Err(window.error(length_key, message).into());
    }
    if let Some((key, value)) =
        [(start_key, start), (length_key, length)].into_iter().find(|(_, value)| value % unit != 0)
    {
        let error = window.error(
            key,
            format!("the window's sides are on whole bytes, and {value} is no multiple of {unit}"),
        );
        return Err(error
            .help(format!("use {} or {}", value - value % unit, value.next_multiple_of(unit)))
            .into());
    }
    Ok(start..start + length)
}

/// A setting that may be typed as a number or as text.
fn text_of(table: &Table, key: &str) -> Result<Option<String>> {
    match table.get::<Value>(key)? {
        Some(Value::Integer(number)) => Ok(Some(number.to_string())),
        _ => table.get(key),
    }
}

fn key_code(keys: &Table, action: &str, default: u8) -> Result<u8> {
    let name = text_of(keys, action)?.unwrap_or(char::from(default).into());
    let upper = name.to_ascii_uppercase();
    let long = LONG_NAMES.iter().find(|(long, _)| *long == upper).map(|&(_, short)| short);
    match KEY_NAMES.iter().position(|&short| Some(short) == long || [short] == upper.as_bytes()) {
        Some(index) => Ok(8 << (index / 8) | (index % 8) as u8),
        None => Err(keys
            .error(action, format!("the Spectrum has no key `{name}`"))
            .help("use a letter, a digit, `space`, `enter`, `caps` or `symbol`")
            .into()),
    }
}

/// What erasing restores from the background.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Erase {
    Box,
    Shape,
}

/// Makes a cell's attribute `(attribute & keep) | set`.
#[derive(Clone, Copy)]
pub struct Colour {
    pub keep: u8,
    pub set: u8,
}

/// The Spectrum's own keys of a `[sprites.NAME]` table.
#[derive(Clone)]
pub struct Style {
    pub(crate) mode: Mode,
    pub(crate) colour: Option<Colour>,
    pub(crate) walk: bool,
    pub(crate) erase: Option<Erase>,
}

impl Style {
    pub(crate) fn read(table: &Table) -> Result<Style> {
        let colour = |text: String| -> Result<Colour> {
            colour(&text).ok_or_else(|| {
                table.error("colour", format!("`{text}` is no Spectrum colour")).help(format!(
                    "give an ink (`yellow`), brightness too (`bright yellow`, `dim yellow`), all of it (`yellow on blue`) \
                     or an attribute from 0 to 255; the colours are {}",
                    COLOURS.join(", ")
                )).into()
            })
        };
        Ok(Style {
            mode: table.choice("mode", &MODES)?.unwrap_or(Mode::Masked),
            colour: text_of(table, "colour")?.map(colour).transpose()?,
            walk: table.get("walk")?.unwrap_or(false),
            erase: table.choice("erase", &[("box", Erase::Box), ("shape", Erase::Shape)])?,
        })
    }
}

/// `[bright|dim] INK [on PAPER]`, or a whole attribute as a number.
fn colour(text: &str) -> Option<Colour> {
    if let Some(number) = parse_number(text) {
        return Some(Colour { keep: 0, set: number.try_into().ok()? });
    }
    let text = text.to_ascii_lowercase();
    let number = |name: &str| COLOURS.iter().position(|&colour| colour == name).map(|number| number as u8);
    let words: Vec<_> = text.split_whitespace().collect();
    let (keep, bright, rest) = match words[..] {
        ["bright", ref rest @ ..] => (0xB8, 0x40, rest),
        ["dim", ref rest @ ..] => (0xB8, 0, rest),
        ref rest => (0xF8, 0, rest),
    };
    match *rest {
        [ink] => Some(Colour { keep, set: bright | number(ink)? }),
        [ink, "on", paper] => Some(Colour { keep: 0, set: bright | number(paper)? << 3 | number(ink)? }),
        _ => None,
    }
}
