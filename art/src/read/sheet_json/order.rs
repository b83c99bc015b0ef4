//! The order of frames that are keyed by name. Tools that rewrite JSON often sort the keys, and
//! then `hero 10` comes before `hero 2`.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::Entry;
use crate::Tag;
use crate::read::{Fault, Read};

impl Entry<'_> {
    /// The name without its digits.
    fn stem(&self) -> String {
        self.name.replace(|c: char| c.is_ascii_digit(), "")
    }

    /// The numbers in the name.
    fn numbers(&self) -> Vec<u64> {
        let parts = self.name.split(|c: char| !c.is_ascii_digit());
        parts.filter_map(|digits| digits.parse().ok()).collect()
    }

    /// The last number in the name, which is where Aseprite puts the frame's.
    pub fn number(&self) -> Option<u64> {
        self.numbers().pop()
    }

    /// Its top and its left on the sheet.
    fn corner(&self) -> [Option<u64>; 2] {
        ["y", "x"].map(|key| self.value["frame"][key].as_u64())
    }
}

/// The entries in the order in which they were exported.
pub fn restore<'a>(entries: Vec<Entry<'a>>, tags: &[Tag]) -> Read<Vec<Entry<'a>>> {
    let is_sorted = entries.is_sorted_by_key(|entry| entry.name)
        || entries.is_sorted_by_key(|entry| entry.name.to_lowercase());
    let mut natural = entries.clone();
    natural.sort_by_cached_key(|entry| (entry.stem(), entry.numbers()));
    let runs: Vec<_> = natural.chunk_by(|a, b| a.stem() == b.stem()).collect();
    if !is_sorted {
        let is_shuffled = runs.len() == 1 && !follows_sheet(&entries) && follows_sheet(&natural);
        return Ok(if is_shuffled { natural } else { entries });
    }
    if let Some(ordered) = by_number(&natural).or_else(|| by_tag(&natural, tags)) {
        return Ok(ordered);
    }
    if runs.len() == 1 {
        return Ok(natural);
    }
    let mut runs = runs;
    // An exporter writes `duration` last. If it still is, the names were in order all along.
    if !entries
        .first()
        .is_some_and(|entry| starts_with_duration(entry.value))
    {
        runs.sort_by_key(|run| run[0].name.to_lowercase());
        return Ok(runs.concat());
    }
    runs.sort_by_key(|run| run[0].corner());
    Some(runs.concat())
        .filter(|ordered| follows_sheet(ordered))
        .ok_or_else(|| {
            Fault::new(
                "its keys were sorted, and neither the names nor the sheet tell the frames' order",
            )
            .help("export it again as an array, with `--format json-array`")
        })
}

fn starts_with_duration(entry: &Value) -> bool {
    let first = entry.as_object().and_then(|keys| keys.keys().next());
    first.is_some_and(|key| key == "duration")
}

/// For names that count right through the sheet.
fn by_number<'a>(entries: &[Entry<'a>]) -> Option<Vec<Entry<'a>>> {
    let mut ordered = entries.to_vec();
    ordered.sort_by_cached_key(Entry::number);
    let numbers: Vec<_> = ordered.iter().map(Entry::number).collect::<Option<_>>()?;
    let counts = numbers.windows(2).all(|pair| pair[1] - pair[0] == 1);
    counts.then_some(ordered)
}

/// For names that hold their tag, and count within it.
fn by_tag<'a>(entries: &[Entry<'a>], tags: &[Tag]) -> Option<Vec<Entry<'a>>> {
    let mut places = HashMap::new();
    let mut taken = vec![0; tags.len()];
    for &entry in entries {
        let named = (0..tags.len()).filter(|&index| entry.name.contains(&tags[index].name));
        let index = named.max_by_key(|&index| tags[index].name.len())?;
        places.insert(tags[index].first.checked_add(taken[index])?, entry);
        taken[index] += 1;
    }
    (0..entries.len())
        .map(|place| places.remove(&place))
        .collect()
}

/// Whether the frames run along the sheet's rows or down its columns, apart from any that repeat.
fn follows_sheet(entries: &[Entry]) -> bool {
    let mut seen = HashSet::new();
    let corners = entries.iter().map(Entry::corner);
    let corners: Vec<_> = corners.filter(|&corner| seen.insert(corner)).collect();
    corners.is_sorted() || corners.is_sorted_by_key(|&[y, x]| [x, y])
}
