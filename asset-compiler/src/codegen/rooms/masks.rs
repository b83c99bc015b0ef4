//! The bit that stands for each flag in the routines that test many cells at once.

use std::collections::BTreeSet;

use tapesmith_art::map::Map;

const BITS: usize = u8::BITS as usize;

/// Each flag's mask. Where flags are numbers, such as an IntGrid's, OR would turn 1 and 2 into 3.
pub(crate) struct Masks {
    /// The mask of each number. Flags that are bits are their own masks, and have no table.
    pub table: Option<Vec<u8>>,
    /// The flags that have a mask to themselves, each with that mask.
    pub own: Vec<(u8, u8)>,
    /// The mask that the rest share, if there are too many for a bit each.
    pub shared: Option<u8>,
}

impl Masks {
    pub fn of(map: &Map) -> Masks {
        let named: BTreeSet<u8> = map.flag_names.iter().map(|&(_, flag)| flag).collect();
        if map.flags_are_bits {
            return Masks {
                table: None,
                own: named.into_iter().map(|flag| (flag, flag)).collect(),
                shared: None,
            };
        }
        let used: BTreeSet<u8> = map.flags.iter().copied().collect();
        let all = named.iter().chain(used.difference(&named)).copied();
        let mut flags: Vec<u8> = all.filter(|&flag| flag != 0).collect();
        // Low numbers keep their bits whichever of them a map uses, so that maps agree.
        if flags.iter().all(|&flag| usize::from(flag) <= BITS) {
            flags = (1..=BITS as u8).collect();
        }
        let shared = (flags.len() > BITS).then_some(1 << (BITS - 1));
        let own_count = BITS - usize::from(shared.is_some());
        let bits = (0..own_count).map(|bit| 1 << bit);
        let own: Vec<(u8, u8)> = flags.iter().copied().zip(bits).collect();

        let highest = flags.iter().copied().max().unwrap_or(0);
        let mut table = vec![shared.unwrap_or(0); usize::from(highest) + 1];
        table[0] = 0;
        for &(flag, mask) in &own {
            table[usize::from(flag)] = mask;
        }
        Masks {
            table: Some(table),
            own,
            shared,
        }
    }

    /// One more than the highest flag that a cell may have.
    pub(super) fn flag_limit(&self) -> usize {
        self.table.as_ref().map_or(1 << BITS, Vec::len)
    }
}
