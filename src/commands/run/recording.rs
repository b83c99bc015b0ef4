//! The sound of a run, for `--wav`.

use tapesmith_emulator::Computer;
use tapesmith_sound::synthesis;
use tapesmith_source::Result;

use crate::listener::Listener;

const RATE: u32 = 44_100;

pub struct Recording {
    listener: Listener,
    samples: Vec<i16>,
}

impl Recording {
    pub fn start(computer: &mut Computer) -> Result<Recording> {
        Ok(Recording {
            listener: Listener::new(computer, RATE),
            samples: Vec::new(),
        })
    }

    /// Adds what has run since the last call.
    pub fn add(&mut self, computer: &mut Computer) {
        self.samples.extend(self.listener.hear(computer));
    }

    pub fn to_wav(&self) -> Vec<u8> {
        synthesis::wav(&self.samples, RATE)
    }
}
