//! The best bytes for one HIRES line.
//!
//! Between two bytes the ULA remembers only an ink and a paper: 64 states. The search keeps the
//! cheapest way into each state after each byte, so it misses no encoding, however far ahead an
//! attribute has to be placed.

use crate::Rgba;
use crate::colour::oric_rgba;

use super::ula::{BLANK, INVERSE, PAPER};
use crate::screen::fit::{Fit, Patch};

/// The most pixels in a line.
pub(crate) const MAX_WIDTH: usize = 16384;

/// Which bytes may stand in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Rule {
    /// Any.
    Free,
    /// Scenery that sprites cover: plain pixels or an ink attribute.
    Behind,
    /// Scenery that covers sprites: inverse pixels or an inverse ink attribute.
    Front,
    /// $40 alone.
    Blank,
}

/// A line's bytes, and the first at which no encoding could keep up with the picture.
pub(crate) struct LineSearch {
    pub bytes: Vec<u8>,
    pub stuck_at: Option<usize>,
}

// Among encodings that look alike, take the one a person would write: few attributes, fewer inverse
// bytes, and flat colour as paper. It packs well and takes sprites well.
const SOLID_INK_COST: u64 = 1;
const ATTRIBUTE_COST: u64 = 3;
const INVERSE_COST: u64 = 4;
/// The least error in the picture outweighs all those preferences, along the widest line.
const ERROR_SHIFT: u32 = 16;
const NEVER: u64 = 1 << 60;

/// The state at the start of every line. A state is `8 * paper + ink`.
const START: usize = 7;

/// The cost of each pair of colours in one byte's six pixels.
type Pairs = [[u64; 8]; 8];

/// How a state was reached: from which state, and by which byte (pixels not yet filled in).
#[derive(Clone, Copy, Default)]
struct Move {
    from: u8,
    byte: u8,
}

/// Finds the bytes that come nearest to line `y`. A pixel of `None` may show any colour.
pub(crate) fn encode_line(
    pixels: &[Option<Rgba>],
    rules: &[Rule],
    fit: Fit,
    y: usize,
) -> LineSearch {
    let mut costs = [NEVER; 64];
    costs[START] = 0;
    let mut steps = vec![[Move::default(); 64]; rules.len()];
    let mut stuck_at = None;
    let mut patch = Patch::new(fit, (0..8).map(oric_rgba).collect());
    let mut pairs = [[0; 8]; 8];
    let mut last_cell = &pixels[..0];
    for (column, cell) in pixels.chunks(6).enumerate() {
        if cell != last_cell {
            patch.fill(&mut cell.iter().flatten().copied());
            pairs = pair_costs(&patch);
            last_cell = cell;
        }
        costs = advance(&costs, &pairs, rules[column], &mut steps[column]);
        if stuck_at.is_none() && costs.iter().all(|cost| cost >> ERROR_SHIFT != 0) {
            stuck_at = Some(column);
        }
    }

    let mut bytes = vec![0; rules.len()];
    let mut state = cheapest(&costs);
    for (column, cell) in pixels.chunks(6).enumerate().rev() {
        let Move { from, mut byte } = steps[column][state];
        if byte & BLANK != 0 && rules[column] != Rule::Blank {
            let flip = if byte & INVERSE == 0 { 0 } else { 7 };
            let ink = oric_rgba(state as u8 & 7 ^ flip);
            let paper = oric_rgba(state as u8 >> 3 ^ flip);
            for (at, pixel) in cell.iter().enumerate() {
                if pixel.is_some_and(|pixel| fit.is_ink(pixel, ink, paper, 6 * column + at, y)) {
                    byte |= 0x20 >> at;
                }
            }
        }
        bytes[column] = byte;
        state = from.into();
    }
    LineSearch { bytes, stuck_at }
}

/// The first pixel that no encoding shows together with all those before it, given the byte that
/// holds it.
pub(crate) fn first_impossible_pixel(
    pixels: &[Option<Rgba>],
    rules: &[Rule],
    column: usize,
) -> usize {
    let mut start = pixels[..6 * column + 6].to_vec();
    for x in (6 * column..6 * column + 6).rev() {
        start[x] = None;
        if encode_line(&start, &rules[..=column], Fit::Exact, 0)
            .stuck_at
            .is_none()
        {
            return x;
        }
    }
    6 * column
}

fn cheapest(costs: &[u64]) -> usize {
    let mut best = 0;
    for at in 1..costs.len() {
        if costs[at] < costs[best] {
            best = at;
        }
    }
    best
}

fn pair_costs(patch: &Patch) -> Pairs {
    let mut pairs = [[0; 8]; 8];
    for (a, b) in (0..8).flat_map(|b| (0..=b).map(move |a| (a, b))) {
        pairs[a][b] = patch.error(a, b) << ERROR_SHIFT;
        pairs[b][a] = pairs[a][b];
    }
    pairs
}

/// The cheapest way into each state after one more byte.
fn advance(costs: &[u64; 64], pairs: &Pairs, rule: Rule, steps: &mut [Move; 64]) -> [u64; 64] {
    let mut next = [NEVER; 64];
    let mut offer = |state: usize, cost: u64, from: usize, byte: u8| {
        if cost < next[state] {
            next[state] = cost;
            steps[state] = Move {
                from: from as u8,
                byte,
            };
        }
    };
    if rule == Rule::Blank {
        for (state, cost) in costs.iter().enumerate() {
            offer(state, cost + pairs[state >> 3][state >> 3], state, BLANK);
        }
        return next;
    }

    // An attribute replaces half of the state, so only the cheapest state with the other half
    // matters.
    let mut best_with_ink = [0, 1, 2, 3, 4, 5, 6, 7];
    let mut best_with_paper = [0, 8, 16, 24, 32, 40, 48, 56];
    for state in 0..64 {
        if costs[state] < costs[best_with_ink[state & 7]] {
            best_with_ink[state & 7] = state;
        }
        if costs[state] < costs[best_with_paper[state >> 3]] {
            best_with_paper[state >> 3] = state;
        }
    }

    let polarities: &[(usize, u8, u64)] = match rule {
        Rule::Front => &[(7, INVERSE, 0)],
        Rule::Behind => &[(0, 0, 0)],
        _ => &[(0, 0, 0), (7, INVERSE, INVERSE_COST)],
    };
    let papers = if rule == Rule::Free { 8 } else { 1 };
    for &(flip, inverse, extra) in polarities {
        for paper in 0..papers {
            let shown = &pairs[paper ^ flip];
            let flat = shown[paper ^ flip];
            for ink in 0..8 {
                let state = 8 * paper + ink;
                let both = shown[ink ^ flip];
                let solid = both < flat && both == pairs[ink ^ flip][ink ^ flip];
                let pixels = both + extra + if solid { SOLID_INK_COST } else { 0 };
                offer(state, costs[state] + pixels, state, BLANK | inverse);

                let attribute = flat + extra + ATTRIBUTE_COST;
                let from = best_with_paper[paper];
                offer(state, costs[from] + attribute, from, ink as u8 | inverse);
                if rule == Rule::Free {
                    let from = best_with_ink[ink];
                    offer(
                        state,
                        costs[from] + attribute,
                        from,
                        PAPER | paper as u8 | inverse,
                    );
                }
            }
        }
    }
    next
}
