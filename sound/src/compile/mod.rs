//! The tune compiler.
//!
//! A tune becomes seven streams: a voice and a tone's period for each channel, and the envelope's
//! period. Most of a stream is phrases, which play earlier tokens again for some frames, so the
//! player needs no buffer but a small stack for each stream. A phrase is refused wherever it would
//! take a frame over its budget of cycles.

mod choose;
mod cycles;
mod encode;
pub(crate) mod format;
mod history;
mod moves;
mod parse;
mod streams;
mod tables;

use tapesmith_machine::Cpu;

use self::cycles::Cycles;
use self::moves::BYTE;
use self::parse::Parser;
use self::streams::Score;
use self::tables::Tables;
use crate::Tune;

/// No machine has room for a compiled tune that is larger.
pub const MAX_BYTES: usize = 48 * 1024;

/// How far each choice looks ahead. Further gains nothing.
const HORIZON: i32 = 6 * BYTE;

/// A tune for one of the bundled players.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Compiled {
    /// They can lie at the start of any page of 256 bytes.
    pub bytes: Vec<u8>,
    /// The offset that the player is started with.
    pub header: u8,
    /// No tick takes more cycles than this, without contention. It is over the budget only if the
    /// tune changes too much at once.
    pub worst: u32,
}

/// The cycles in a tick that tunes are compiled for, unless they ask for others.
pub fn usual_budget(cpu: Cpu) -> u16 {
    Cycles::of(cpu).usual_budget
}

/// Makes a tune as small as it can, with no tick taking more than `budget` cycles. It gives `None`
/// for one that would be over [`MAX_BYTES`].
pub fn compile(tune: &Tune, cpu: Cpu, budget: u16) -> Option<Compiled> {
    let score = Score::new(tune);
    let parse = |tables: &Tables, horizon| {
        let parser = Parser {
            score: &score,
            cycles: Cycles::of(cpu),
            tables,
            budget: budget.into(),
            horizon,
        };
        parser.parse()
    };
    // A quick trial shows what belongs in the tables.
    let trial = parse(&Tables::guess(&score), 0)?;
    let mut tables = Tables::learn(&trial.histories);
    let parsed = parse(&tables, HORIZON)?;
    tables.trim(&parsed.histories);
    let (bytes, header) = encode::encode(&parsed.histories, &tables, cpu);
    (bytes.len() <= MAX_BYTES).then_some(Compiled {
        bytes,
        header,
        worst: parsed.worst as u32,
    })
}
