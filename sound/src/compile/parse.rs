//! Turning the streams into tokens, one stream after another, within the cycles of each tick.

use super::MAX_BYTES;
use super::choose::Chooser;
use super::cycles::Cycles;
use super::format::MAX_FAVOURITES;
use super::history::{Change, History, Step, Tariff, Token};
use super::moves::{Place, Section, change};
use super::streams::{Kind, Score, Stream};
use super::tables::Tables;

/// A stream may make so many favourites as it goes, which leaves some for the later ones.
const FAVOURITES_PER_STREAM: usize = 20;

pub struct Parsed {
    /// By [`Kind`].
    pub histories: [History; 2],
    /// The most cycles that a tick can take.
    pub worst: i32,
}

pub struct Parser<'a> {
    pub score: &'a Score,
    pub cycles: &'a Cycles,
    pub tables: &'a Tables,
    pub budget: i32,
    /// How far each choice looks ahead, as a price.
    pub horizon: i32,
}

impl Parser<'_> {
    /// `None` if the tokens would take more than [`MAX_BYTES`].
    pub fn parse(&self) -> Option<Parsed> {
        let streams = &self.score.streams;
        let fixed = self.cycles.frame + self.cycles.allowance;
        let mixers = self.score.changes_mixer.iter();
        let mut ticks: Vec<_> = mixers
            .map(|&it| fixed + i32::from(it) * self.cycles.write)
            .collect();

        // Each stream is first given what it needs without phrases.
        let plain: Vec<_> = streams.iter().map(|it| self.plain_steps(it)).collect();
        let shares = streams.iter().zip(&plain);
        let shares: Vec<_> = shares.map(|(it, plain)| self.by_tick(it, plain)).collect();
        for share in &shares {
            ticks
                .iter_mut()
                .zip(share)
                .for_each(|(tick, cycles)| *tick += cycles);
        }
        // If one tick must be far over the budget, it would be a waste to hold the others to it.
        let busiest = ticks.iter().copied().max().unwrap_or_default();
        let budget = self.budget.max(busiest - self.cycles.jump);

        let mut histories = [History::default(), History::default()];
        for ((stream, plain), share) in streams.iter().zip(&plain).zip(&shares) {
            let room = |frame: usize| {
                let tick = self.score.tick(stream.kind, frame);
                let room = tick.map_or(i32::MAX / 4, |it| (budget - ticks[it]).max(0) + share[it]);
                room - self.jump_cycles(stream, frame)
            };
            let room: Vec<_> = (0..stream.wants.len()).map(room).collect();
            let history = &mut histories[stream.kind as usize];
            let taken = self.parse_stream(stream, plain, &room, history)?;
            for (tick, taken) in self.by_tick(stream, &taken).into_iter().enumerate() {
                ticks[tick] += taken - share[tick];
            }
        }
        let worst = ticks.into_iter().max().unwrap_or_default();
        Some(Parsed { histories, worst })
    }

    fn tariff(&self, kind: Kind) -> Tariff<'_> {
        Tariff {
            kind,
            cycles: self.cycles,
            tables: self.tables,
        }
    }

    /// What a frame takes on top of its tokens. A stream starts as if a phrase had just ended, and
    /// one may end just before the jump.
    fn jump_cycles(&self, stream: &Stream, frame: usize) -> i32 {
        let ending = i32::from(frame == 0) * self.cycles.phrase_end;
        let jumps = stream.loop_start == Some(frame);
        ending + i32::from(jumps) * (self.cycles.phrase_end + self.cycles.jump)
    }

    /// What a stream would do without phrases.
    fn plain_steps(&self, stream: &Stream) -> Vec<Step> {
        let tariff = self.tariff(stream.kind);
        let mut was_literal = true;
        let step = |frame: usize| {
            let extras = stream.wants[frame].extras;
            let before = frame.checked_sub(1).and_then(|it| stream.wants[it].value);
            let is_literal = !stream.wants[frame].is_met_by(before);
            let starts = std::mem::replace(&mut was_literal, is_literal);
            let (change, cycles) = if is_literal {
                let change = change(tariff, &stream.wants, frame, true);
                (change, tariff.of(Token::Literal { change, extras }).1)
            } else if starts || stream.loop_start == Some(frame) {
                (Change::Hold, self.cycles.wait)
            } else {
                (Change::Hold, self.cycles.idle)
            };
            Step {
                change,
                extras,
                depth: 0,
                cycles,
            }
        };
        (0..stream.wants.len()).map(step).collect()
    }

    /// The most that a stream takes in each tick of any lap.
    fn by_tick(&self, stream: &Stream, steps: &[Step]) -> Vec<i32> {
        let tariff = self.tariff(stream.kind);
        let mut ticks = vec![0; self.score.changes_mixer.len()];
        let mut place = Place::start();
        for (frame, step) in steps.iter().enumerate() {
            if stream.loop_start == Some(frame) {
                place = Place::at_loop(tariff, stream, frame);
            }
            if let Some(tick) = self.score.tick(stream.kind, frame) {
                let cycles = step.cycles + place.writes + self.jump_cycles(stream, frame);
                ticks[tick] = ticks[tick].max(cycles);
            }
            // The first periods are written before the first tick.
            place.writes = i32::from(frame > 0) * tariff.writes(place.value, step.change);
            place.value = step.change.applied_to(place.value);
        }
        ticks
    }

    /// Gives what the stream does in each frame.
    fn parse_stream(
        &self,
        stream: &Stream,
        plain: &[Step],
        room: &[i32],
        history: &mut History,
    ) -> Option<Vec<Step>> {
        let plain: &Vec<_> = &plain.iter().map(|step| step.cycles).collect();
        let tariff = self.tariff(stream.kind);
        let first_step = history.steps.len();
        history.heads.push(history.entries.len());
        let mut place = Place::start();
        let mut source = 0;
        for end in stream.loop_start.into_iter().chain([stream.wants.len()]) {
            source = history.entries.len();
            let section = Section {
                wants: &stream.wants[..end],
                room,
                plain,
                tariff,
                favourites: MAX_FAVOURITES.min(FAVOURITES_PER_STREAM * history.heads.len()),
            };
            let mut chooser = Chooser::new(&section, self.horizon);
            while place.frame < end {
                let chosen = chooser.choose(history, place);
                history.push(chosen.token, tariff);
                place = chosen.to;
                if history.bytes > MAX_BYTES {
                    return None;
                }
            }
            place = Place::at_loop(tariff, stream, end);
        }

        let mut taken = history.steps[first_step..].to_vec();
        if let Some(start) = stream.loop_start {
            taken[start].cycles -= history.entries[source].inherited;
        }
        let last = stream
            .loop_start
            .map_or(Token::End, |_| Token::Jump { source });
        history.push(last, tariff);
        Some(taken)
    }
}
