//! The cassette player. It starts when a loader listens, and stops after each block.

use std::sync::Arc;

use tapesmith_tape::{Block, Tape};

#[derive(Clone, Default)]
pub struct Deck {
    pub tape: Option<Arc<Tape>>,
    /// The first block or file that has not been started.
    pub next: usize,
    /// Whether the ROM's loader gets its bytes at once.
    pub fast: bool,
    /// Whether the tape plays on through the gaps between blocks, as it would with nobody at the
    /// buttons.
    pub continuous: bool,
    pub playing: bool,
    /// The signal.
    pub level: bool,
    /// When the pulse being played ends.
    pub edge: u64,
    /// The block being played, and how many of its pulses have been started.
    pulses: Arc<Vec<u32>>,
    pub played: usize,
    /// Whether its last pulse is silence.
    ends_in_gap: bool,
    /// The machine's cycles in a second.
    clock: u64,
}

/// What happened while the tape played.
#[derive(Default)]
pub struct Heard {
    pub rising_edge: bool,
    pub falling_edge: bool,
    pub block_end: bool,
}

impl Deck {
    pub fn new(tape: Arc<Tape>, fast: bool, clock: u64) -> Deck {
        let mut deck = Deck {
            tape: Some(tape),
            fast,
            clock,
            ..Deck::default()
        };
        deck.seek(0);
        deck
    }

    /// Whether any block has yet to be started.
    pub fn has_more(&self) -> bool {
        match self.tape.as_deref() {
            Some(Tape::Spectrum(blocks)) => blocks.iter().skip(self.next).any(makes_sound),
            Some(Tape::Oric(files)) => self.next < files.len(),
            None => false,
        }
    }

    /// Whether there is anything left to hear.
    pub fn is_unfinished(&self) -> bool {
        self.playing || self.has_more()
    }

    /// Whether the Oric file at hand has a fast loader's signal. It must then be played, and in one
    /// piece, as by a player that the motor's relay does not stop.
    pub fn is_at_signal(&self) -> bool {
        let Some(Tape::Oric(files)) = self.tape.as_deref() else {
            return false;
        };
        let file = files.get(self.next.saturating_sub(self.playing.into()));
        file.is_some_and(|file| !file.signal.is_empty())
    }

    /// Whether the Oric's ROM gets its next byte at once.
    pub fn hands_over_bytes(&self) -> bool {
        self.fast && !self.playing && !self.is_at_signal()
    }

    /// Stops at the first block from `index` on that makes a sound.
    pub fn seek(&mut self, index: usize) {
        self.next = index;
        self.playing = false;
        if let Some(Tape::Spectrum(blocks)) = self.tape.as_deref() {
            self.next += blocks
                .iter()
                .skip(index)
                .take_while(|block| !makes_sound(block))
                .count();
        }
    }

    /// How many pulses of this block have not been started.
    pub fn pulses_left(&self) -> usize {
        self.pulses.len() - self.played
    }

    pub fn play(&mut self, now: u64) {
        if !self.playing && self.has_more() {
            self.playing = true;
            self.edge = now;
            self.level = false;
            self.pulses = Arc::default();
            self.played = 0;
            self.ends_in_gap = false;
        }
    }

    fn start_next_block(&mut self) -> Option<()> {
        let (pulses, ends_in_gap) = match self.tape.as_deref()? {
            Tape::Spectrum(blocks) => {
                let block = blocks.get(self.next)?;
                (
                    block.pulses(),
                    matches!(block, Block::Pause(_))
                        || block.data().is_some_and(|data| data.pause > 0),
                )
            }
            Tape::Oric(files) => (files.get(self.next)?.pulses(), true),
        };
        self.pulses = Arc::new(pulses);
        self.played = 0;
        self.ends_in_gap = ends_in_gap;
        self.next += 1;
        Some(())
    }

    /// Plays up to `now`.
    #[inline]
    pub fn advance(&mut self, now: u64) -> Heard {
        let mut heard = Heard::default();
        while self.playing && self.edge <= now {
            self.next_pulse(&mut heard);
        }
        heard
    }

    /// Whether the next block asks the player to stop.
    fn is_at_stop(&self) -> bool {
        matches!(self.tape.as_deref(), Some(Tape::Spectrum(blocks)) if blocks.get(self.next) == Some(&Block::Pause(0)))
    }

    fn next_pulse(&mut self, heard: &mut Heard) {
        self.level = !self.level;
        heard.rising_edge |= self.level;
        heard.falling_edge |= !self.level;
        while self.pulses_left() == 0 {
            if self.start_next_block().is_none() {
                self.playing = false;
                heard.block_end = true;
                return;
            }
        }
        let tape_clock = self.tape.as_ref().map_or(1, |tape| tape.clock());
        self.edge += u64::from(self.pulses[self.played]) * self.clock / u64::from(tape_clock);
        self.played += 1;
        if self.ends_in_gap && self.pulses_left() == 0 {
            heard.block_end = true;
            if !self.continuous || self.is_at_stop() {
                self.seek(self.next);
            }
        }
    }
}

fn makes_sound(block: &Block) -> bool {
    !matches!(block, Block::Pause(_) | Block::Note { .. })
}
