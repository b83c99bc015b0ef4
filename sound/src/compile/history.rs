//! The tokens so far in the streams of one kind, and what playing them does.

use std::collections::HashMap;

use super::cycles::Cycles;
use super::format::Form;
use super::streams::{Extras, Kind};
use super::tables::Tables;
use crate::tune::MAX_TONE;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Change {
    Hold,
    Set(u16),
    Add(u16),
}

impl Change {
    pub fn applied_to(self, value: Option<u16>) -> Option<u16> {
        match self {
            Change::Hold => value,
            Change::Set(new) => Some(new),
            Change::Add(step) => value.map(|old| old.wrapping_add(step)),
        }
    }
}

#[derive(Clone, Copy)]
pub enum Token {
    Literal {
        change: Change,
        extras: Extras,
    },
    Wait {
        frames: usize,
    },
    /// Plays on from an earlier token for so many frames. It may run into itself, and so repeat.
    /// It is stored in `form` or a smaller one.
    Phrase {
        source: usize,
        frames: usize,
        form: Form,
    },
    Jump {
        source: usize,
    },
    End,
}

/// What tokens take.
#[derive(Clone, Copy)]
pub struct Tariff<'a> {
    pub kind: Kind,
    pub cycles: &'a Cycles,
    pub tables: &'a Tables,
}

impl Tariff<'_> {
    /// What a change of value adds to the stream's next frame, in whose tick a period is written.
    pub fn writes(&self, before: Option<u16>, change: Change) -> i32 {
        match self.kind {
            Kind::Period if change != Change::Hold => {
                self.cycles.writes(before, change.applied_to(before))
            }
            _ => 0,
        }
    }

    /// A token's bytes, and its cycles in its first frame.
    pub fn of(&self, token: Token) -> (usize, i32) {
        let cycles = self.cycles;
        match token {
            Token::Literal { extras, .. } if self.kind == Kind::Voice => {
                let (noise, shape) = (extras.noise.is_some(), extras.shape.is_some());
                let more = i32::from(noise) * cycles.noise + i32::from(shape) * cycles.shape;
                let bytes = 1 + usize::from(noise) + usize::from(shape);
                (bytes, cycles.voice + more)
            }
            Token::Literal { change, .. } => match change {
                Change::Set(period) if self.tables.has_period(period) => (1, cycles.listed_period),
                Change::Set(..=MAX_TONE) => (2, cycles.period),
                Change::Set(_) => (3, cycles.longer_period),
                _ => (1, cycles.step),
            },
            Token::Wait { .. } => (1, cycles.wait),
            Token::Phrase { form, .. } => (form.bytes(), cycles.phrase(form)),
            Token::Jump { .. } => (3, cycles.jump),
            Token::End => (1, 0),
        }
    }
}

pub struct Entry {
    pub token: Token,
    /// Where it lies among the tokens of its kind. It can only come closer to the others.
    pub address: usize,
    /// The first of its steps.
    pub start: usize,
    /// The part of that step's cycles that went on ending the phrase before.
    pub inherited: i32,
    /// The length of each phrase that starts here, and how it has been used.
    pub phrases: Vec<Usage>,
    cycles: i32,
}

#[derive(Clone, Copy)]
pub struct Usage {
    pub frames: usize,
    pub count: usize,
    pub is_favourite: bool,
}

/// What a stream does in one frame.
#[derive(Clone, Copy)]
pub struct Step {
    pub change: Change,
    pub extras: Extras,
    pub depth: u8,
    pub cycles: i32,
}

#[derive(Default)]
pub struct History {
    pub entries: Vec<Entry>,
    /// Each stream's frames, and after them a step that nothing can afford.
    pub steps: Vec<Step>,
    /// The first entry of each stream.
    pub heads: Vec<usize>,
    pub bytes: usize,
    pub favourites: usize,
    by_first_change: HashMap<Change, Vec<usize>>,
}

impl History {
    /// The entries that start with this change, the oldest first.
    pub fn starting_with(&self, change: Change) -> &[usize] {
        self.by_first_change.get(&change).map_or(&[], Vec::as_slice)
    }

    /// Adds a token to the last stream.
    pub fn push(&mut self, token: Token, tariff: Tariff) {
        let last = self.entries.last().map(|entry| entry.token);
        let follows_phrase = matches!(last, Some(Token::Phrase { .. }));
        let inherited = i32::from(follows_phrase) * tariff.cycles.phrase_end;
        let (bytes, cycles) = tariff.of(token);
        let (index, start) = (self.entries.len(), self.steps.len());
        self.entries.push(Entry {
            token,
            address: self.bytes,
            start,
            inherited,
            phrases: Vec::new(),
            cycles,
        });
        self.bytes += bytes;
        match token {
            Token::Literal { .. } => self.play(index, 1, 0, inherited, tariff.cycles),
            Token::Wait { frames } => self.play(index, frames, 0, inherited, tariff.cycles),
            Token::Phrase {
                source,
                frames,
                form,
            } => {
                self.note_use(source, frames, form == Form::Favourite);
                self.play(source, frames, 1, inherited + cycles, tariff.cycles);
            }
            Token::Jump { .. } | Token::End => {
                return self.add_step(Change::Hold, Extras::default(), 0, i32::MAX / 2);
            }
        }
        let first = self.steps[start].change;
        self.by_first_change.entry(first).or_default().push(index);
    }

    fn note_use(&mut self, source: usize, frames: usize, is_favourite: bool) {
        let phrases = &mut self.entries[source].phrases;
        let Some(usage) = phrases.iter_mut().find(|usage| usage.frames == frames) else {
            return phrases.push(Usage {
                frames,
                count: 1,
                is_favourite,
            });
        };
        usage.count += 1;
        self.favourites += usize::from(is_favourite && !usage.is_favourite);
        usage.is_favourite |= is_favourite;
    }

    /// Does what the players do from the entry `at`, for `left` frames. The first costs `owed` more.
    fn play(&mut self, mut at: usize, mut left: usize, depth: u8, mut owed: i32, cost: &Cycles) {
        while left > 0 {
            let cycles = std::mem::take(&mut owed) + self.entries[at].cycles;
            let token = self.entries[at].token;
            at += 1;
            match token {
                Token::Literal { change, extras } => {
                    self.add_step(change, extras, depth, cycles);
                    left -= 1;
                }
                Token::Wait { frames } => {
                    for frame in 0..frames.min(left) {
                        let cycles = if frame == 0 { cycles } else { cost.idle };
                        self.add_step(Change::Hold, Extras::default(), depth, cycles);
                        left -= 1;
                    }
                }
                // A phrase that would outlast the one that it lies in takes its place.
                Token::Phrase { source, frames, .. } if frames >= left => {
                    at = source;
                    owed = cycles;
                }
                Token::Phrase { source, frames, .. } => {
                    self.play(source, frames, depth + 1, cycles, cost);
                    left -= frames;
                    owed = cost.phrase_end;
                }
                Token::Jump { .. } | Token::End => unreachable!("no phrase passes a stream's end"),
            }
        }
    }

    fn add_step(&mut self, change: Change, extras: Extras, depth: u8, cycles: i32) {
        self.steps.push(Step {
            change,
            extras,
            depth,
            cycles,
        });
    }
}
