//! The tokens that could come next at one place in a stream.
//!
//! A phrase fits if playing it gives the wanted values wherever they are heard, and no frame takes
//! more cycles than the stream has there.

use super::format::{Form, MAX_DEPTH, MAX_LONG, MAX_SHORT, MAX_WAIT};
use super::history::{Change, History, Tariff, Token, Usage};
use super::streams::{Kind, Stream, Want};

/// Prices are in tenths of a byte.
pub const BYTE: i32 = 10;

/// A phrase that starts with another takes twice the time, and so is harder to use again.
const NESTING_PRICE: i32 = 6;

/// How many of the latest tokens that start with the right change are tried.
const MAX_SOURCES: usize = 400;

/// The same for those that start with no change. They are many, and their matches are long.
const MAX_IDLE_SOURCES: usize = 40;

/// A match is cut by no more than this in search of a good end.
const MAX_LENGTHS_TRIED: usize = 64;

/// A place in a stream, as the tokens before it leave it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub frame: usize,
    /// `None` if it could be anything.
    pub value: Option<u16>,
    pub follows_phrase: bool,
    /// The cycles for writing what the last frame changed.
    pub writes: i32,
}

impl Place {
    pub fn start() -> Place {
        Place {
            frame: 0,
            value: None,
            follows_phrase: false,
            writes: 0,
        }
    }

    /// Where a loop starts, as any lap may leave it: only a value that was heard is known.
    pub fn at_loop(tariff: Tariff, stream: &Stream, frame: usize) -> Place {
        let value = stream.wants[frame - 1].value;
        Place {
            frame,
            value,
            follows_phrase: false,
            writes: tariff.writes(None, Change::Set(0)),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Move {
    pub token: Token,
    pub price: i32,
    pub to: Place,
}

/// A run of a stream that no token may pass the end of.
pub struct Section<'a> {
    /// From the stream's start to the section's end.
    pub wants: &'a [Want],
    /// The cycles that the stream may take in each frame.
    pub room: &'a [i32],
    /// The cycles of each frame's token, if there were no phrases.
    pub plain: &'a [i32],
    pub tariff: Tariff<'a>,
    /// How many favourites there may be by its end.
    pub favourites: usize,
}

/// How far playing from an entry fits.
#[derive(Clone, Copy, Default)]
struct Match {
    source: usize,
    frames: usize,
    /// The cycles that are left for the phrase's own token.
    spare: i32,
}

/// What a frame's literal does. `is_known` if the stream has the value that the frame before wants.
pub fn change(tariff: Tariff, wants: &[Want], frame: usize, is_known: bool) -> Change {
    let value = wants[frame].value.unwrap_or_default();
    match tariff.kind {
        Kind::Period if is_known => tariff.tables.change(wants, frame, value),
        _ => Change::Set(value),
    }
}

impl Section<'_> {
    pub fn moves(&self, history: &History, from: Place) -> Vec<Move> {
        let mut moves = Vec::new();
        self.add_plain_moves(from, &mut moves);

        // The longest match that each form but a favourite can reach.
        let mut longest = [Form::Near, Form::Far, Form::Long].map(|form| (form, Match::default()));
        for source in self.sources(history, from) {
            let found = self.find_match(history, from, source);
            if found.frames < 2 {
                continue;
            }
            let entry = &history.entries[source];
            for usage in entry.phrases.iter().filter(|it| it.frames <= found.frames) {
                self.add_phrase(history, from, found, usage.frames, &mut moves);
            }
            let nearest = Form::plain(history.bytes - entry.address, 1, true);
            for (form, best) in &mut longest {
                let is_affordable = found.spare >= self.tariff.cycles.phrase(*form);
                if nearest <= *form && is_affordable && found.frames > best.frames {
                    *best = found;
                }
            }
        }
        for (form, found) in longest {
            self.add_new_phrases(history, from, form, found, &mut moves);
        }
        moves
    }

    fn add_plain_moves(&self, from: Place, moves: &mut Vec<Move>) {
        let ahead = self.wants[from.frame..].iter().take(MAX_WAIT);
        let met = ahead.take_while(|want| want.is_met_by(from.value)).count();
        let by = |token, frames: usize, change: Change| Move {
            token,
            price: BYTE * self.tariff.of(token).0 as i32,
            to: Place {
                frame: from.frame + frames,
                value: change.applied_to(from.value),
                follows_phrase: false,
                writes: self.tariff.writes(from.value, change),
            },
        };
        if met == 0 {
            let change = change(self.tariff, self.wants, from.frame, from.value.is_some());
            let extras = self.wants[from.frame].extras;
            return moves.push(by(Token::Literal { change, extras }, 1, change));
        }
        let wait = |frames| by(Token::Wait { frames }, frames, Change::Hold);
        let mut waits = (1..=met)
            .rev()
            .map(wait)
            .filter(|it| self.can_resume(it.to));
        moves.push(waits.next().unwrap_or(wait(met)));
        moves.extend(waits.find(|it| self.wants[it.to.frame].is_onset));
    }

    /// Whether there is time to go on from a place with literals and waits.
    fn can_resume(&self, place: Place) -> bool {
        let Some(want) = self.wants.get(place.frame) else {
            return true;
        };
        let cycles = self.tariff.cycles;
        let has_room = |frame: usize, more: i32| {
            frame >= self.wants.len()
                || self.plain[frame].max(cycles.wait) + more <= self.room[frame]
        };
        let ending = i32::from(place.follows_phrase) * cycles.phrase_end;
        // A phrase may have left a period that nobody hears, and that takes longer to replace.
        let next = self.wants.get(want.next_heard).and_then(|want| want.value);
        let next = next.map_or(0, |next| self.tariff.writes(place.value, Change::Set(next)));
        has_room(place.frame, ending + place.writes) && has_room(want.next_heard + 1, next)
    }

    fn sources<'h>(&self, history: &'h History, from: Place) -> impl Iterator<Item = usize> + 'h {
        let want = self.wants[from.frame];
        let step = want
            .value
            .zip(from.value)
            .map(|(new, old)| new.wrapping_sub(old));
        let changes = [
            (want.value.map(Change::Set), MAX_SOURCES),
            (step.map(Change::Add), MAX_SOURCES),
            (
                want.is_met_by(from.value).then_some(Change::Hold),
                MAX_IDLE_SOURCES,
            ),
        ];
        changes.into_iter().flat_map(|(change, most)| {
            let all = change.map_or(&[][..], |change| history.starting_with(change));
            all[all.len().saturating_sub(most)..].iter().copied()
        })
    }

    fn find_match(&self, history: &History, from: Place, source: usize) -> Match {
        let cycles = self.tariff.cycles;
        let entry = &history.entries[source];
        let steps = &history.steps[entry.start..];
        let ending = i32::from(from.follows_phrase) * cycles.phrase_end;
        let end = self.wants.len().min(from.frame + MAX_LONG);
        let (wants, room) = (&self.wants[from.frame..end], &self.room[from.frame..end]);

        let mut found = Match {
            source,
            frames: 0,
            spare: i32::MAX,
        };
        let mut value = from.value;
        let mut writes = from.writes;
        let mut at = 0;
        for (want, room) in wants.iter().zip(room) {
            let step = &steps[at];
            let spare = room - step.cycles - writes;
            writes = self.tariff.writes(value, step.change);
            value = step.change.applied_to(value);
            let is_right = want.value.is_none() || want.value == value;
            if !is_right || !want.allows(step.extras) || step.depth >= MAX_DEPTH {
                break;
            }
            if at == 0 {
                // The phrase's own token is read here, at its start or as it runs into itself.
                let spare = spare + entry.inherited - ending;
                let least = if found.frames == 0 {
                    Form::Favourite
                } else {
                    Form::Far
                };
                if spare < cycles.phrase(least) {
                    break;
                }
                found.spare = found.spare.min(spare);
            } else if spare < 0 {
                break;
            }
            found.frames += 1;
            at = if at + 1 == steps.len() { 0 } else { at + 1 };
        }
        found
    }

    /// Adds the longest part of a match that `form` can store, and one that ends where a note starts.
    fn add_new_phrases(
        &self,
        history: &History,
        from: Place,
        form: Form,
        found: Match,
        moves: &mut Vec<Move>,
    ) {
        let most = if form == Form::Long {
            found.frames
        } else {
            found.frames.min(MAX_SHORT)
        };
        // The players take a low byte of 0 for 256.
        let is_storable = |&frames: &usize| {
            frames % 256 != 0 && (form != Form::Near || self.tariff.tables.has_length(frames))
        };
        let mut lengths = (2..=most).rev().filter(is_storable).take(MAX_LENGTHS_TRIED);
        let mut add = |frames| self.add_phrase(history, from, found, frames, moves);
        lengths.any(&mut add);
        if let Some(frames) = lengths.find(|frames| self.wants[from.frame + frames].is_onset) {
            add(frames);
        }
    }

    /// Adds the first `frames` of a match, unless a move to the same frame is as cheap. It says
    /// whether there is now a move to that frame.
    fn add_phrase(
        &self,
        history: &History,
        from: Place,
        found: Match,
        frames: usize,
        moves: &mut Vec<Move>,
    ) -> bool {
        let Match { source, spare, .. } = found;
        let (form, price) = self.form_and_price(history, source, frames);
        let is_nested = history.steps[history.entries[source].start].depth > 0;
        let price = price + i32::from(is_nested) * NESTING_PRICE;
        let rival = moves
            .iter()
            .position(|it| it.to.frame == from.frame + frames);
        let is_beaten = rival.is_some_and(|rival| moves[rival].price <= price);
        if is_beaten || spare < self.tariff.cycles.phrase(form) {
            return rival.is_some();
        }
        let to = self.place_after(history, from, source, frames);
        if !self.can_resume(to) {
            return rival.is_some();
        }
        let token = Token::Phrase {
            source,
            frames,
            form,
        };
        let new = Move { token, price, to };
        match rival {
            Some(rival) => moves[rival] = new,
            None => moves.push(new),
        }
        true
    }

    /// A phrase that has been used is likely to end up as a favourite, and so costs less.
    fn form_and_price(&self, history: &History, source: usize, frames: usize) -> (Form, i32) {
        let entry = &history.entries[source];
        let is_listed = self.tariff.tables.has_length(frames);
        let plain = Form::plain(history.bytes - entry.address, frames, is_listed);
        let full = BYTE * plain.bytes() as i32;
        let usage = entry.phrases.iter().find(|usage| usage.frames == frames);
        match usage.filter(|_| frames <= MAX_SHORT) {
            None => (plain, full),
            Some(Usage {
                is_favourite: true, ..
            }) => (Form::Favourite, BYTE),
            Some(usage) if usage.count >= 2 && history.favourites < self.favourites => {
                (Form::Favourite, BYTE + BYTE / 2)
            }
            Some(_) => (plain, full - BYTE / 2),
        }
    }

    fn place_after(&self, history: &History, from: Place, source: usize, frames: usize) -> Place {
        let steps = &history.steps[history.entries[source].start..];
        let change = |index: usize| steps[index % steps.len()].change;
        // Only what follows the last value that was heard needs playing.
        let wants = &self.wants[from.frame..][..frames - 1];
        let heard = wants.iter().rposition(|want| want.value.is_some());
        let (first, value) = heard.map_or((0, from.value), |at| (at + 1, wants[at].value));
        let before = (first..frames - 1).fold(value, |value, at| change(at).applied_to(value));
        let last = change(frames - 1);
        Place {
            frame: from.frame + frames,
            value: last.applied_to(before),
            follows_phrase: true,
            writes: self.tariff.writes(before, last),
        }
    }
}
