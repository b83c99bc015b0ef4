//! Leaves time on the tape for the author's BASIC, since a player does not wait for it.

use tapesmith_tape::{Block, Data};

use super::rehearsal::Delay;

/// What the user gets to press a key in, where the tape cannot stop itself.
const KEY_SECONDS: f64 = 10.0;
/// The flag of a block that only fills time. Neither LOAD nor our loader takes it.
const FILLER: u8 = 0xFE;
/// A filler's bytes are zeros, whose pulses are least like a leading tone.
const ZEROS_A_SECOND: f64 = 256.0;
const LONGEST_GAP: f64 = 60.0;

/// The kind of block that BASIC must be done in time for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Header,
    Headerless,
    Turbo,
    Fastest,
}

impl Next {
    /// The seconds that its usual pause and tone leave to spare, less what the added BASIC takes.
    fn slack(self) -> f64 {
        match self {
            Next::Header => 4.2,
            Next::Headerless => 1.2,
            Next::Turbo => 0.6,
            Next::Fastest => 0.0,
        }
    }
}

/// What goes before `next` so that it is still to come after `delay`. Most often that is nothing.
pub(super) fn gap(delay: Delay, next: Next) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut left = delay.seconds - next.slack();
    if delay.needs_key {
        blocks.push(Block::Pause(0));
        left += KEY_SECONDS;
    }
    while left > 0.0 {
        let seconds = left.min(LONGEST_GAP);
        // A .tap file cannot hold a pause, so a tape at the ROM's speed gets a block instead.
        let block = if matches!(next, Next::Turbo | Next::Fastest) {
            Block::Pause((seconds * 1000.0).ceil() as u16)
        } else {
            let filler = |zeros: f64| Block::Data(Data::new(FILLER, &vec![0; zeros as usize]));
            filler((seconds - filler(0.0).seconds()) * ZEROS_A_SECOND + 1.0)
        };
        left -= block.seconds();
        blocks.push(block);
    }
    blocks
}
