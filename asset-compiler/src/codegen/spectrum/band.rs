//! How a band's pairs of rows use the registers: which row goes through DE, and what C holds.

use super::art::Byte;
use super::bytes::{constant_uses, is_one_bit, slower_through_de};

/// The rows that two pointers draw between them.
pub const BAND: usize = 16;

/// The second half of a band, which starts in HL. The first is 0.
pub const LOWER: usize = 1;

/// The cycles of `ex de,hl` and of `ld c,n`, and those that a constant saves by being in C.
const EXCHANGE: i16 = 4;
const LOAD: i16 = 7;
const USE: i16 = 3;

/// C holds one of 256 values, or nothing of use.
const NOTHING: usize = 256;

/// The registers after a pair.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct State {
    /// The half that is in HL. If that changed, the pair's rows both went through HL.
    pub in_hl: usize,
    /// What C held for the pair.
    pub constant: Option<u8>,
}

/// The quickest states for the 8 pairs of `rows`, which may lack their last ones. If `goes_on`, the
/// lower half has to end in HL.
pub fn plan(rows: &[Vec<Byte>], goes_on: bool) -> [State; 8] {
    // For each half in HL and each constant, the cycles of the best way there, and where it was.
    let mut best = [[i16::MAX / 2; NOTHING + 1]; 2];
    best[LOWER][NOTHING] = 0;
    let mut trail = Vec::new();
    for pair in 0..8 {
        let row = |half: usize| rows.get(8 * half + pair).map_or(&[][..], |row| row);
        let cycles = [0, 1].map(|half| RowCycles::of(row(half)));
        let cheapest = best.map(|it| (0..=NOTHING).min_by_key(|&at| it[at]).unwrap_or(0));
        let before = best;
        let mut came = [[(0, 0); NOTHING + 1]; 2];
        for in_hl in 0..2 {
            for constant in 0..=NOTHING {
                let arrive = |half: usize| {
                    let loaded = before[half][cheapest[half]] + LOAD;
                    let kept = before[half][constant];
                    match constant == NOTHING || kept <= loaded {
                        true => (kept, (half, constant)),
                        false => (loaded, (half, cheapest[half])),
                    }
                };
                let other = 1 - in_hl;
                let (mut same, mut exchanged) = (arrive(in_hl), arrive(other));
                same.0 += cycles[other].by_de[constant];
                exchanged.0 += EXCHANGE + cycles[other].by_hl[constant];
                let (so_far, from) = same.min(exchanged);
                best[in_hl][constant] = so_far + cycles[in_hl].by_hl[constant];
                came[in_hl][constant] = from;
            }
        }
        trail.push(came);
    }

    let ends = (0..2).flat_map(|in_hl| (0..=NOTHING).map(move |constant| (in_hl, constant)));
    let total = |&(in_hl, constant): &(usize, usize)| {
        best[in_hl][constant] + EXCHANGE * i16::from(goes_on && in_hl != LOWER)
    };
    let mut at = ends.min_by_key(total).unwrap_or((LOWER, NOTHING));
    let mut states = [State {
        in_hl: LOWER,
        constant: None,
    }; 8];
    for (state, came) in states.iter_mut().zip(trail).rev() {
        state.in_hl = at.0;
        state.constant = u8::try_from(at.1).ok();
        at = came[at.0][at.1];
    }
    states
}

/// For each constant in C, a row's cycles beyond those that it takes through HL with none.
struct RowCycles {
    by_hl: [i16; NOTHING + 1],
    by_de: [i16; NOTHING + 1],
}

impl RowCycles {
    fn of(row: &[Byte]) -> RowCycles {
        let slower: u32 = row.iter().copied().map(slower_through_de).sum();
        let mut by_hl = [0; NOTHING + 1];
        let mut by_de = [slower as i16; NOTHING + 1];
        let save = |cycles: &mut [i16], uses: &[u8]| {
            for (cycles, &uses) in cycles.iter_mut().zip(uses) {
                *cycles -= USE * i16::from(uses);
            }
        };
        for &byte in row.iter().filter(|byte| !byte.is_clear()) {
            let uses = constant_uses(byte);
            save(&mut by_de, &uses);
            if !is_one_bit(byte) {
                save(&mut by_hl, &uses);
            }
        }
        RowCycles { by_hl, by_de }
    }
}
