//! Packs a room's cells, for `__room_unpack`.
//!
//! A room is too short for ZX0 to gain much on this format, which knows that cells repeat across
//! and down, and which unpacks in half the time with a routine of half the size.

/// The most cells that one byte can count.
const LONGEST_PLAIN: usize = 127;
const LONGEST_REPEAT: usize = 32;
const FARTHEST: usize = 255;

const REPEAT: u8 = 0x80;
/// The bits of a repeat which say that a byte with its distance follows.
const DISTANCE_FOLLOWS: u8 = 3 << 5;

// About how many of the Z80's cycles a run takes, beyond those for its cells.
const PLAIN_CYCLES: u32 = 40;
const REPEAT_CYCLES: u32 = 135;

/// The most of those cycles for each cell of a room, which bounds the time that drawing takes.
const CYCLES_A_CELL: u32 = 18;

/// The cycles that a byte saved is worth. Each is tried until the room unpacks in time.
const BYTE_WORTHS: [u32; 7] = [1024, 160, 110, 80, 55, 30, 0];

/// The cheapest way to pack the cells from some place on.
#[derive(Clone, Copy, Default)]
struct Step {
    /// Its cycles, and the worth of its bytes.
    cost: u32,
    cycles: u32,
    length: usize,
    /// How far back the cells that it repeats are, or 0 for plain cells.
    distance: usize,
}

/// Packs rows of `columns` cells.
pub(super) fn pack(cells: &[u8], columns: usize) -> Vec<u8> {
    let usual_distances = [1, 2, columns];
    let limit = CYCLES_A_CELL * cells.len() as u32;
    let mut steps = Vec::new();
    for worth in BYTE_WORTHS {
        steps = cheapest_steps(cells, &usual_distances, worth);
        if steps[0].cycles <= limit {
            break;
        }
    }
    let mut bytes = Vec::new();
    let mut at = 0;
    while at < cells.len() {
        let Step {
            length, distance, ..
        } = steps[at];
        let repeat = REPEAT | (length - 1) as u8;
        if distance == 0 {
            bytes.push(length as u8);
            bytes.extend(&cells[at..at + length]);
        } else if let Some(kind) = usual_distances.iter().position(|&usual| usual == distance) {
            bytes.push(repeat | (kind as u8) << 5);
        } else {
            bytes.extend([repeat | DISTANCE_FOLLOWS, (distance as u8).wrapping_neg()]);
        }
        at += length;
    }
    bytes.push(0);
    bytes
}

/// Works back from the end, so that the cost of the rest is known for each run that is tried.
fn cheapest_steps(cells: &[u8], usual_distances: &[usize], byte_worth: u32) -> Vec<Step> {
    let mut steps = vec![Step::default(); cells.len() + 1];
    // For each distance, how many cells from here on are the same as those so far back.
    let mut alike = [0; FARTHEST + 1];
    for at in (0..cells.len()).rev() {
        let reach = at.min(FARTHEST);
        let mut longest = 0;
        for distance in 1..=reach {
            let is_same = cells[at] == cells[at - distance];
            alike[distance] = if is_same { alike[distance] + 1 } else { 0 };
            if alike[distance] > alike[longest] {
                longest = distance;
            }
        }
        let mut best = Step {
            cost: u32::MAX,
            ..Step::default()
        };
        let mut offer = |cycles: u32, bytes: usize, length: usize, distance: usize| {
            let rest = steps[at + length];
            let cost = cycles + bytes as u32 * byte_worth + rest.cost;
            if cost < best.cost {
                best = Step {
                    cost,
                    cycles: cycles + rest.cycles,
                    length,
                    distance,
                };
            }
        };
        for length in 1..=LONGEST_PLAIN.min(cells.len() - at) {
            offer(PLAIN_CYCLES, length + 1, length, 0);
        }
        let usual = usual_distances.iter().map(|&distance| (distance, 1));
        for (distance, size) in usual.chain([(longest, 2)]) {
            let most = if distance <= reach {
                alike[distance]
            } else {
                0
            };
            for length in 1..=LONGEST_REPEAT.min(most) {
                offer(REPEAT_CYCLES, size, length, distance);
            }
        }
        steps[at] = best;
    }
    steps
}

#[cfg(test)]
mod tests {
    use super::pack;

    #[test]
    fn repeats_across_and_down_take_a_byte_each() {
        assert_eq!(pack(&[7; 33], 11), [1, 7, 0x9F, 0]);
        assert_eq!(pack(&[1, 2, 3].repeat(5), 3), [3, 1, 2, 3, 0xCB, 0]);
    }

    #[test]
    fn cells_that_never_repeat_grow_by_a_byte_for_each_127() {
        let cells: Vec<u8> = (0..254).collect();
        assert_eq!(pack(&cells, 16).len(), 254 + 2 + 1);
    }
}
