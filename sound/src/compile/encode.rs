//! Tokens and tables as bytes that can lie at the start of any page.
//!
//! First comes the table of steps and periods, so that a code is an entry's address. The header
//! follows: the number of steps, and then an offset from the tune's start for each other table and
//! each stream. The table of lengths ends within the first page too. The 6502 has a table for each
//! byte of an entry.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use tapesmith_machine::Cpu;

use super::format::{self, Form, MAX_FAVOURITES, MAX_SHORT};
use super::history::{Change, History, Token};
use super::streams::Kind;
use super::tables::Tables;
use crate::tune::MAX_TONE;

/// The bytes of a favourite's entry.
const FAVOURITE_SIZE: usize = 3;

/// A phrase's source and frames.
type Phrase = (usize, usize);

/// The streams of one kind.
struct Encoded {
    bytes: Vec<u8>,
    /// Of each entry so far.
    addresses: Vec<usize>,
    favourites: Vec<Phrase>,
}

/// The bytes, and the offset of their header.
pub fn encode(histories: &[History; 2], tables: &Tables, cpu: Cpu) -> (Vec<u8>, u8) {
    let [voices, periods] = [Kind::Voice, Kind::Period]
        .map(|kind| Encoded::new(&histories[kind as usize], kind, tables));
    let values = tables.steps.iter().chain(&tables.periods);
    let values = laid_out(&Vec::from_iter(values.map(|it| it.to_le_bytes())), cpu);
    let lengths: Vec<_> = tables.lengths.iter().map(|&frames| frames as u8).collect();
    let columns = laid_out::<FAVOURITE_SIZE>(&[], cpu).len();
    let streams: usize = histories.iter().map(|it| it.heads.len()).sum();

    let header = values.concat().len();
    let lengths_start = header + 1 + 2 * (values.len() + columns + streams);
    let voices_start = lengths_start + lengths.len();
    let periods_start = voices_start + voices.bytes.len();
    let favourites_start = periods_start + periods.bytes.len();

    // The periods' favourites run down from the middle of the table, and the voices' up. The
    // unused ends are left out.
    let lower = periods.favourite_rows(periods_start).rev();
    let rows: Vec<_> = lower.chain(voices.favourite_rows(voices_start)).collect();
    let favourites = laid_out(&rows, cpu);
    let unused = (MAX_FAVOURITES - periods.favourites.len()) * FAVOURITE_SIZE / columns;

    let mut offsets: Vec<_> = (1..values.len()).map(|it| it * values[0].len()).collect();
    offsets.push(lengths_start);
    let column = |index: usize| (favourites_start + index * rows.len()).wrapping_sub(unused);
    offsets.extend((0..columns).map(column));
    let starts = [(&voices, voices_start), (&periods, periods_start)];
    for (history, (encoded, start)) in histories.iter().zip(starts) {
        offsets.extend(
            history
                .heads
                .iter()
                .map(|&it| start + encoded.addresses[it]),
        );
    }

    let mut bytes = values.concat();
    bytes.push(tables.steps.len() as u8);
    bytes.extend(offsets.iter().flat_map(|&it| (it as u16).to_le_bytes()));
    let parts = [
        bytes,
        lengths,
        voices.bytes,
        periods.bytes,
        favourites.concat(),
    ];
    (parts.concat(), header as u8)
}

/// A table's entries as one run of bytes, or as one run for each byte of an entry.
fn laid_out<const WIDTH: usize>(rows: &[[u8; WIDTH]], cpu: Cpu) -> Vec<Vec<u8>> {
    let column = |at: usize| rows.iter().map(|row| row[at]).collect();
    match cpu {
        Cpu::Z80 => vec![rows.concat()],
        Cpu::M6502 => (0..WIDTH).map(column).collect(),
    }
}

/// Those that were promised a place, then those that save the most.
fn favourites(history: &History) -> Vec<Phrase> {
    let mut worths = BTreeMap::new();
    for entry in &history.entries {
        if let Token::Phrase {
            source,
            frames,
            form,
        } = entry.token
            && frames <= MAX_SHORT
        {
            let (is_promised, saved) = worths.entry((source, frames)).or_insert((false, 0));
            *is_promised |= form == Form::Favourite;
            *saved += form.bytes() - 1;
        }
    }
    let mut worths: Vec<_> = worths.into_iter().collect();
    worths.retain(|&(_, (is_promised, saved))| is_promised || saved > FAVOURITE_SIZE);
    worths.sort_by_key(|&(_, worth)| Reverse(worth));
    worths.iter().take(MAX_FAVOURITES).map(|it| it.0).collect()
}

impl Encoded {
    fn new(history: &History, kind: Kind, tables: &Tables) -> Encoded {
        let mut encoded = Encoded {
            bytes: Vec::new(),
            addresses: Vec::new(),
            favourites: favourites(history),
        };
        for entry in &history.entries {
            encoded.addresses.push(encoded.bytes.len());
            encoded.add(entry.token, kind, tables);
        }
        encoded
    }

    /// Each favourite's entry, given where these bytes start.
    fn favourite_rows(
        &self,
        start: usize,
    ) -> impl DoubleEndedIterator<Item = [u8; FAVOURITE_SIZE]> {
        self.favourites.iter().map(move |&(source, frames)| {
            let [low, high] = ((start + self.addresses[source]) as u16).to_le_bytes();
            [low, high, frames as u8]
        })
    }

    fn add(&mut self, token: Token, kind: Kind, tables: &Tables) {
        match token {
            Token::Literal {
                change: Change::Set(voice),
                extras,
            } if kind == Kind::Voice => {
                self.bytes
                    .extend(extras.shape.map(|shape| format::SHAPE + shape));
                self.bytes
                    .extend(extras.noise.map(|noise| format::NOISE + noise));
                self.bytes.push(voice as u8);
            }
            Token::Literal { change, .. } => self.add_period(change, tables),
            Token::Wait { frames } => self.bytes.push(format::WAIT + (frames - 1) as u8),
            Token::Phrase { source, frames, .. } => self.add_phrase(source, frames, kind, tables),
            Token::Jump { source } => {
                let [low, high] = self.offset(source, 3);
                self.bytes.extend([format::JUMP, high, low]);
            }
            Token::End => self.bytes.push(format::END),
        }
    }

    fn add_period(&mut self, change: Change, tables: &Tables) {
        let steps = tables.steps.iter().map(|&step| Change::Add(step));
        let mut listed = steps.chain(tables.periods.iter().map(|&period| Change::Set(period)));
        if let Some(index) = listed.position(|known| known == change) {
            self.bytes.push(index as u8);
        } else if let Change::Set(period) = change {
            let [low, high] = period.to_le_bytes();
            match period {
                ..=MAX_TONE => self.bytes.extend([format::PERIOD + high, low]),
                _ => self.bytes.extend([format::LONG_PERIOD, high, low]),
            }
        }
    }

    fn add_phrase(&mut self, source: usize, frames: usize, kind: Kind, tables: &Tables) {
        if let Some(rank) = self
            .favourites
            .iter()
            .position(|&it| it == (source, frames))
        {
            let index = match kind {
                Kind::Voice => rank,
                Kind::Period => MAX_FAVOURITES - 1 - rank,
            };
            return self.bytes.push(format::FAVOURITE + index as u8);
        }
        let listed = tables.lengths.binary_search(&frames);
        let distance = self.bytes.len() - self.addresses[source];
        let form = Form::plain(distance, frames, listed.is_ok());
        let [low, high] = self.offset(source, form.bytes());
        let [frames, laps] = (frames as u16).to_le_bytes();
        match (form, listed) {
            (Form::Near, Ok(index)) => self.bytes.extend([format::NEAR + index as u8, low]),
            (Form::Far, _) => self.bytes.extend([format::FAR + high, frames, low]),
            _ => self.bytes.extend([format::LONG + laps, frames, high, low]),
        }
    }

    /// From the last byte of the next token, which has this size, back to `source`.
    fn offset(&self, source: usize, size: usize) -> [u8; 2] {
        ((self.bytes.len() + size - 1 - self.addresses[source]) as u16).to_le_bytes()
    }
}
