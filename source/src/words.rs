//! Numbers and names as users type them.

use std::ops::RangeInclusive;
use std::path::Path;

/// Reads `32768`, `0x8000` or `$8000`, with an optional minus sign.
pub fn parse_number(text: &str) -> Option<i64> {
    let text = text.trim();
    let (sign, text) = text.strip_prefix('-').map_or((1, text), |rest| (-1, rest));
    let hex = ["$", "0x", "0X"]
        .iter()
        .find_map(|prefix| text.strip_prefix(prefix));
    let (digits, radix) = hex.map_or((text, 10), |digits| (digits, 16));
    let unsigned = digits.starts_with(|c: char| c.is_ascii_hexdigit());
    i64::from_str_radix(digits, radix)
        .ok()
        .filter(|_| unsigned)
        .map(|number| sign * number)
}

/// Reads `60-199` or `$F000-$F7FF`, with both ends included, or one number. The first may not be
/// above the last.
pub fn parse_range<T: TryFrom<i64> + PartialOrd>(text: &str) -> Option<RangeInclusive<T>> {
    let (first, last) = text.split_once('-').unwrap_or((text, text));
    let first = T::try_from(parse_number(first)?).ok()?;
    let last = T::try_from(parse_number(last)?).ok()?;
    (first <= last).then_some(first..=last)
}

/// Whether `path` ends in this extension, in any letter case.
pub fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension()
        .is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

/// The one of `known` that `name` is most likely a misspelling of, if any is near.
pub fn nearest<'a>(name: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes time by the square of the length, and no one types a name as long as this.
    if name.len() > 200 {
        return None;
    }
    let (name, most) = (name.to_lowercase(), (name.len() / 3).clamp(1, 4));
    known
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(name.len()) <= most)
        .map(|candidate| {
            (
                strsim::osa_distance(&name, &candidate.to_lowercase()),
                candidate,
            )
        })
        .filter(|&(distance, _)| distance <= most)
        .min()
        .map(|(_, candidate)| candidate)
}

/// Joins choices for a message: `a, b or c`.
pub fn listed<T: std::fmt::Display>(items: impl IntoIterator<Item = T>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} or {last}", rest.join(", ")),
        _ => items.concat(),
    }
}
