//! A sheet's tags. Aseprite lists all that the source has, by the source's frame numbers, even if
//! it exported the frames of only one.

use std::path::Path;

use serde_json::Value;
use tapesmith_source::listed;

use super::{Entry, number};
use crate::Tag;
use crate::read::{Fault, Read};

/// Each frame's name may be searched for each tag.
const MAX_TAGS: usize = 1024;

pub fn read(json: &Value) -> Read<Vec<Tag>> {
    let tag = |tag: &Value| {
        let directions = ["forward", "reverse", "pingpong", "pingpong_reverse"];
        let direction = directions.iter().position(|name| tag["direction"] == *name);
        // Aseprite writes this number in quotes.
        let quoted = tag["repeat"].as_str().and_then(|text| text.parse().ok());
        let repeat = quoted.or_else(|| number(&tag["repeat"]));
        Some(Tag {
            name: tag["name"].as_str()?.into(),
            first: number(&tag["from"])?,
            last: number(&tag["to"])?,
            direction: direction.unwrap_or(0) as u8,
            repeat: repeat.unwrap_or(0),
        })
    };
    let tags = json["meta"]["frameTags"].as_array().into_iter().flatten();
    let tags: Option<Vec<_>> = tags.map(tag).collect();
    let mut tags =
        tags.ok_or_else(|| Fault::new("each of `frameTags` needs a `name`, `from` and `to`"))?;
    if tags.len() > MAX_TAGS {
        let message = format!("{} tags is over the limit of {MAX_TAGS}", tags.len());
        return Err(Fault::new(message).help("split the art into smaller files"));
    }
    tags.retain(|tag| tag.first <= tag.last);
    Ok(tags)
}

/// The tags whose frames were exported, counted from the sheet's first frame.
pub fn exported(tags: Vec<Tag>, entries: &[Entry], path: &Path) -> Read<Vec<Tag>> {
    let count = entries.len();
    let Some(beyond) = tags.iter().find(|tag| count > 0 && tag.last >= count) else {
        return Ok(tags);
    };
    let fitting: Vec<_> = tags
        .iter()
        .filter(|tag| tag.last - tag.first == count - 1)
        .collect();
    let Some(start) = first_frame(&fitting, entries, path) else {
        let message = match &fitting[..] {
            [] => format!(
                "the tag {:?} ends at frame {}, but the sheet has frames 0-{}",
                beyond.name,
                beyond.last,
                count - 1
            ),
            _ => format!(
                "its {count} frames are one tag's, and nothing says whether that is {}",
                listed(fitting.iter().map(|tag| format!("{:?}", tag.name)))
            ),
        };
        let help = "export every frame, or no tags, or one tag to a file that is named after it";
        return Err(Fault::new(message).help(help));
    };
    let moved = |tag: Tag| {
        let first = tag.first.checked_sub(start)?;
        let last = tag.last - start;
        (last < count).then_some(Tag { first, last, ..tag })
    };
    Ok(tags.into_iter().filter_map(moved).collect())
}

/// The source's number for the sheet's first frame. `fitting` are the tags of the sheet's length.
fn first_frame(fitting: &[&Tag], entries: &[Entry], path: &Path) -> Option<usize> {
    let among = |test: &dyn Fn(&Tag) -> bool| {
        let mut starts = fitting.iter().filter(|tag| test(tag)).map(|tag| tag.first);
        starts
            .next()
            .filter(|&first| starts.all(|other| other == first))
    };
    let file = path.file_stem().unwrap_or_default().to_string_lossy();
    // Old versions number the frames as the source does. A count from 0 or 1 tells nothing.
    let numbered = entries[0].number().filter(|&number| number > 1);
    among(&|_| true)
        .or_else(|| among(&|tag| entries.iter().all(|entry| has_words(entry.name, &tag.name))))
        .or_else(|| among(&|tag| numbered == Some(tag.first as u64)))
        .or_else(|| among(&|tag| has_words(&file, &tag.name)))
}

/// Whether `text` has `words` in it, and not as a part of a longer word.
fn has_words(text: &str, words: &str) -> bool {
    let text = text.to_lowercase();
    text.match_indices(&words.to_lowercase())
        .any(|(at, found)| {
            !text[..at].ends_with(char::is_alphabetic)
                && !text[at + found.len()..].starts_with(char::is_alphabetic)
        })
}
