//! The signal with two bits in each wave: every turbo tape's on the Oric, and the fastest on the
//! Spectrum. `runtime/oric/loader/turbo.s` and `runtime/spectrum/loader/fastest.asm` read it.
//!
//! A wave is timed between two edges of one direction, so an input that favours one level does no
//! harm. The tone tells the reader which direction that is, whatever the player's polarity.

use super::plan::Step;

/// The lengths of a signal's waves, in samples.
pub(super) struct Waves {
    pub rate: u32,
    /// For the bits 00, 01, 10 and 11.
    pub bits: [u32; 4],
    /// The halves of the tone's waves, which change places in every other one. Together they are
    /// as long as a 00, and two short ones are not.
    pub tone: [u32; 2],
}

/// The most seconds that a loader's work takes.
pub(super) struct Pace {
    /// To check one byte.
    pub sum: f64,
    /// To read one packed byte.
    pub packed: f64,
    /// To write the whole picture.
    pub picture: f64,
}

impl Waves {
    /// The samples of each pulse of a block, whose tone lasts `seconds`.
    pub fn block(&self, seconds: f64, bytes: &[u8]) -> Vec<u32> {
        let [short, long] = self.tone;
        let pairs = seconds * f64::from(self.rate) / f64::from(2 * (short + long));
        let mut pulses = [short, long, long, short].repeat(pairs.ceil() as usize);
        let mut add = |wave: u32| pulses.extend([wave.div_ceil(2), wave / 2]);
        for page in bytes.rchunks(256).rev() {
            // The reader counts pages during the first of these.
            add(short + long);
            add(self.bits[1]);
            for byte in page {
                for shift in [6, 4, 2, 0] {
                    add(self.bits[usize::from(byte >> shift & 3)]);
                }
            }
        }
        // The last bits need an edge to end on.
        add(self.bits[3]);
        pulses
    }
}

/// Each block that `steps` load after the block `first`, with the seconds for which the loader may
/// be busy before it.
pub(super) fn blocks<'a>(first: &[u8], steps: &'a [Step], pace: &Pace) -> Vec<(f64, &'a [u8])> {
    let mut blocks = Vec::new();
    let mut last = first.len() as f64;
    let mut busy = pace.sum * last;
    for step in steps {
        match step {
            Step::Load(chunk) => {
                blocks.push((busy, &chunk.bytes[..]));
                last = chunk.bytes.len() as f64;
                busy = pace.sum * last;
            }
            // Only a picture unpacks before the last block, and straight after its own.
            Step::Unpack { .. } => busy += pace.packed * last + pace.picture,
            Step::Page(_) | Step::Put(_) => {}
        }
    }
    blocks
}
