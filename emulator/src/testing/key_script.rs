//! Which keys are down in each frame.

use std::ops::Range;

use crate::Keys;
use tapesmith_asset_compiler::manifest::KeyPresses;
use tapesmith_machine::Target;
use tapesmith_source::{Diagnostic, Result, parse_number};

use super::MAX_FRAMES;

/// A key with no length is held for this many frames, so that a game that reads keys every third
/// frame sees it.
const TAP: u64 = 3;

/// Keys held over ranges of frames, counted from 0.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KeyScript {
    /// In order, without gaps: the frame that each stretch ends before, and its keys.
    stretches: Vec<(u64, Keys)>,
}

impl KeyScript {
    /// Reads a sequence such as `right 30, right+space 4, wait 10, enter`: keys, then how many
    /// frames they are held. A key alone is tapped. Lines part the items too, and `#` starts a
    /// comment.
    pub fn parse(target: Target, text: &str) -> Result<KeyScript> {
        let mut script = KeyScript::default();
        let lines = text
            .trim_start_matches('\u{feff}')
            .split(['\n', '\r'])
            .filter_map(|line| line.split('#').next());
        for item in lines
            .flat_map(|line| line.split(','))
            .map(str::trim)
            .filter(|item| !item.is_empty())
        {
            let counted = item
                .rsplit_once(char::is_whitespace)
                .filter(|(names, _)| !names.trim_end().ends_with('+'));
            let (names, count) = match counted
                .and_then(|(names, count)| Some((names.trim(), parse_number(count)?)))
            {
                Some((names, count)) => (names, Some(u64::try_from(count).unwrap_or(u64::MAX))),
                None => (item, None),
            };
            let is_wait = names.eq_ignore_ascii_case("wait");
            if is_wait && count.is_none()
                || names
                    .split('+')
                    .any(|name| name.trim().contains(char::is_whitespace))
            {
                let help = "write keys and a number of frames, with commas between: `right 30, right+space 4, wait 10`";
                return Err(Diagnostic::error(format!("cannot read `{item}` as keys"))
                    .help(help)
                    .into());
            }
            script.hold(
                if is_wait {
                    Keys::NONE
                } else {
                    Keys::parse(target, names)?
                },
                count.unwrap_or(TAP),
            );
            if count.is_none() {
                script.hold(Keys::NONE, TAP);
            }
            if script.frames() > MAX_FRAMES {
                return Err(Diagnostic::error(format!(
                    "at `{item}`, the keys last longer than the limit of {MAX_FRAMES} frames"
                ))
                .into());
            }
        }
        Ok(script)
    }

    /// The script of a test's `keys`.
    pub(super) fn new(target: Target, given: &KeyPresses) -> Result<KeyScript> {
        let by_frame = match given {
            KeyPresses::Sequence(text) => return KeyScript::parse(target, text),
            KeyPresses::ByFrame(presses) => presses,
        };
        let mut presses: Vec<(Range<u64>, Keys)> = Vec::new();
        for press in by_frame {
            let keys = Keys::parse(target, &press.keys)
                .map_err(|error| error.or_at(press.place.clone()))?;
            let first = u64::from(*press.frames.start());
            let end = if press.is_tap {
                first + TAP
            } else {
                u64::from(*press.frames.end()) + 1
            };
            presses.push((first..end, keys));
        }
        let mut changes: Vec<u64> = presses
            .iter()
            .flat_map(|(frames, _)| [frames.start, frames.end])
            .collect();
        changes.sort_unstable();
        let mut script = KeyScript::default();
        for end in changes {
            let start = script.frames();
            let down = presses.iter().filter(|(frames, _)| frames.contains(&start));
            script.hold(
                down.fold(Keys::NONE, |keys, press| keys | press.1),
                end - start,
            );
        }
        Ok(script)
    }

    /// Adds `frames` frames with `keys` down.
    pub fn hold(&mut self, keys: Keys, frames: u64) {
        let end = self.frames().saturating_add(frames);
        match self.stretches.last_mut() {
            Some(last) if last.1 == keys => last.0 = end,
            _ if frames > 0 => self.stretches.push((end, keys)),
            _ => {}
        }
    }

    /// How many frames it lasts.
    pub fn frames(&self) -> u64 {
        self.stretches.last().map_or(0, |last| last.0)
    }

    /// The keys that are down in `frame`.
    pub fn at(&self, frame: u64) -> Keys {
        let index = self.stretches.partition_point(|&(end, _)| end <= frame);
        self.stretches
            .get(index)
            .map_or(Keys::NONE, |stretch| stretch.1)
    }

    /// The script as text that [`KeyScript::parse`] reads, an item a line.
    pub fn to_text(&self, target: Target) -> String {
        let starts = [0]
            .into_iter()
            .chain(self.stretches.iter().map(|stretch| stretch.0));
        let line = |(&(end, keys), start): (&(u64, Keys), u64)| {
            let names = if keys == Keys::NONE {
                "wait".into()
            } else {
                keys.names(target).join("+")
            };
            format!("{names} {}\n", end - start)
        };
        self.stretches.iter().zip(starts).map(line).collect()
    }
}
