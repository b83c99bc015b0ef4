//! The kinds of value that the art's settings take.

use tapesmith_source::{Result, Table, Value, parse_number};

use crate::{Picture, Rgba, colour};

/// A part of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The left edge.
    pub x: usize,
    /// The top edge.
    pub y: usize,
    /// The width, at least 1.
    pub width: usize,
    /// The height, at least 1.
    pub height: usize,
}

/// The part of `picture` that `key` gives as `x,y,WxH`, or else the whole of it.
pub fn rect(table: &Table, key: &str, picture: &Picture) -> Result<Rect> {
    let Picture { width: all_width, height: all_height, .. } = *picture;
    let wanted = "a corner and a size, such as \"0,192,64x16\"";
    let Some(numbers) = numbers(table, key, wanted, |n| matches!(n, [_, _, (1..), (1..)]))? else {
        return Ok(Rect { x: 0, y: 0, width: all_width, height: all_height });
    };
    let (x, y, width, height) = (numbers[0], numbers[1], numbers[2], numbers[3]);
    if x + width > all_width || y + height > all_height {
        let (name, path) = (table.name(key), picture.path.display());
        let message = format!(
            "`{name}` ends at ({}, {}), but {path} is {all_width}x{all_height}",
            x + width,
            y + height
        );
        return Err(table.error(key, message).help(format!("give {wanted}")).into());
    }
    Ok(Rect { x, y, width, height })
}

/// The width and height that `key` gives as `16x24`, or as `16` for a square.
pub fn size(table: &Table, key: &str) -> Result<Option<(usize, usize)>> {
    let numbers = numbers(table, key, "a size such as \"16x24\"", |n| matches!(n, [(1..)] | [(1..), (1..)]))?;
    Ok(numbers.map(|n| (n[0], n[n.len() - 1])))
}

/// The colours that `key` gives, by name or as `#rrggbb`, in a list or parted by commas.
pub fn colours(table: &Table, key: &str) -> Result<Vec<Rgba>> {
    let parse = |word: &String| {
        colour::parse(word).ok_or_else(|| {
            let error = table.error(key, format!("`{word}` is not a colour"));
            error
                .help(format!("write it as \"#ff00ff\", or as one of {}", colour::ORIC_NAMES.join(", ")))
                .into()
        })
    };
    words(table, key)?.iter().map(parse).collect()
}

/// The items of a list, or of some text with commas.
pub(crate) fn words(table: &Table, key: &str) -> Result<Vec<String>> {
    let Some(items) = table.get::<Vec<String>>(key)? else { return Ok(Vec::new()) };
    let words = items.iter().flat_map(|item| item.split(',')).map(str::trim).filter(|word| !word.is_empty());
    let words: Vec<_> = words.map(String::from).collect();
    if words.is_empty() {
        return Err(table.error(key, format!("`{}` is empty", table.name(key))).into());
    }
    Ok(words)
}

/// Numbers up to 65535 in a list, or parted by commas or an `x`. `valid` says which will do.
pub(crate) fn numbers(
    table: &Table,
    key: &str,
    wanted: &str,
    valid: fn(&[usize]) -> bool,
) -> Result<Option<Vec<usize>>> {
    if table.get::<Value>(key)?.is_none() {
        return Ok(None);
    }
    let words = words(table, key).unwrap_or_default();
    let parts = words.iter().flat_map(|word| word.split(['x', 'X', '×']));
    let numbers = parts.map(|part| u16::try_from(parse_number(part)?).ok().map(usize::from));
    match numbers.collect::<Option<Vec<_>>>() {
        Some(numbers) if valid(&numbers) => Ok(Some(numbers)),
        _ => Err(table.error(key, format!("`{}` must be {wanted}", table.name(key))).into()),
    }
}
