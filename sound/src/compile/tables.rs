//! A tune's tables of what it uses most: steps, periods and lengths of phrases.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::format::{MAX_LENGTHS, MAX_NEAR_OFFSET, MAX_SHORT, MAX_VALUES};
use super::history::{Change, History, Token};
use super::streams::{Kind, Score, Want};

/// The rest of the table is left for periods.
const MAX_STEPS: usize = 40;

/// An entry takes two bytes, and saves one each time.
const LEAST_USES: usize = 3;

/// Each is in order.
#[derive(Default)]
pub struct Tables {
    pub steps: Vec<u16>,
    pub periods: Vec<u16>,
    pub lengths: Vec<usize>,
}

impl Tables {
    /// A first guess, from how many different values each follows or leads to.
    pub fn guess(score: &Score) -> Tables {
        let mut steps = BTreeSet::new();
        let mut periods = BTreeSet::new();
        for stream in score.streams.iter().filter(|it| it.kind == Kind::Period) {
            for (at, pair) in stream.wants.windows(2).enumerate() {
                let (before, Some(now)) = (pair[0].value, pair[1].value) else {
                    continue;
                };
                match natural_step(&stream.wants, at + 1) {
                    _ if before == Some(now) => false,
                    Some(step) => steps.insert((step, now)),
                    None => periods.insert((now, before)),
                };
            }
        }
        let steps = commonest(steps.iter().map(|it| it.0), LEAST_USES, MAX_STEPS);
        let room = MAX_VALUES - steps.len();
        Tables {
            steps,
            periods: commonest(periods.iter().map(|it| it.0), LEAST_USES, room),
            lengths: Vec::new(),
        }
    }

    /// What would have served a trial best.
    pub fn learn(histories: &[History]) -> Tables {
        let values = changes(histories).filter(|change| *change != Change::Hold);
        let mut tables = Tables::default();
        for value in commonest(values, LEAST_USES, MAX_VALUES) {
            match value {
                Change::Add(step) => tables.steps.push(step),
                Change::Set(period) => tables.periods.push(period),
                Change::Hold => {}
            }
        }
        let lengths = histories.iter().flat_map(|history| {
            history
                .entries
                .iter()
                .filter_map(|entry| match entry.token {
                    Token::Phrase { source, frames, .. } if frames <= MAX_SHORT => {
                        let distance = entry.address - history.entries[source].address;
                        (distance < MAX_NEAR_OFFSET).then_some(frames)
                    }
                    _ => None,
                })
        });
        tables.lengths = commonest(lengths, 2, MAX_LENGTHS);
        tables
    }

    /// Drops the steps and periods that are not used, and fills the room with periods that are.
    pub fn trim(&mut self, histories: &[History]) {
        let used: BTreeSet<_> = changes(histories).collect();
        self.steps.retain(|&step| used.contains(&Change::Add(step)));
        self.periods
            .retain(|&period| used.contains(&Change::Set(period)));
        let others = changes(histories).filter_map(|change| match change {
            Change::Set(period) if !self.has_period(period) => Some(period),
            _ => None,
        });
        let room = MAX_VALUES - self.steps.len() - self.periods.len();
        let more = commonest(others, LEAST_USES, room);
        self.periods.extend(more);
        self.periods.sort_unstable();
    }

    pub fn has_period(&self, period: u16) -> bool {
        self.periods.binary_search(&period).is_ok()
    }

    pub fn has_length(&self, frames: usize) -> bool {
        self.lengths.binary_search(&frames).is_ok()
    }

    /// How a period's stream reaches its value in a frame where that changes.
    pub fn change(&self, wants: &[Want], at: usize, value: u16) -> Change {
        let step = natural_step(wants, at).filter(|step| self.steps.binary_search(step).is_ok());
        step.map_or(Change::Set(value), Change::Add)
    }
}

/// The step to a frame's period, if it looks like a vibrato or a slide. Stored as steps, those
/// serve every note.
fn natural_step(wants: &[Want], at: usize) -> Option<u16> {
    let value = |back: usize| wants[at.checked_sub(back)?].value;
    let (now, before) = (value(0)?, value(1)?);
    let step = now.wrapping_sub(before);
    let is_small = now.abs_diff(before) <= (now / 24).max(2);
    let is_steady = value(2).is_some_and(|earlier| before.wrapping_sub(earlier) == step);
    (is_small || is_steady).then_some(step)
}

fn changes(histories: &[History]) -> impl Iterator<Item = Change> {
    let entries = histories[Kind::Period as usize].entries.iter();
    entries.filter_map(|entry| match entry.token {
        Token::Literal { change, .. } => Some(change),
        _ => None,
    })
}

/// Up to `room` of the items that come at least `least` times, in order.
fn commonest<T: Ord + Copy>(items: impl Iterator<Item = T>, least: usize, room: usize) -> Vec<T> {
    let mut counts = BTreeMap::new();
    for item in items {
        *counts.entry(item).or_insert(0) += 1;
    }
    let mut counts: Vec<_> = counts.into_iter().filter(|it| it.1 >= least).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    let mut kept: Vec<_> = counts.into_iter().take(room).map(|it| it.0).collect();
    kept.sort_unstable();
    kept
}
