//! Mnemonics and directives, looked up in either case.

/// A fixed table of words.
pub struct Keywords<T> {
    slots: Box<[(u64, u16); SLOTS]>,
    entries: Vec<(&'static str, T)>,
}

const SLOTS: usize = 512;

/// The last eight bytes in lower case, which for nearly every keyword is all of it.
#[inline(always)]
fn key(word: &[u8]) -> u64 {
    match *word {
        [a, b, c] => u64::from(u32::from_be_bytes([0, a, b, c]) | 0x20_2020),
        _ => word
            .iter()
            .fold(0, |key, &byte| key << 8 | u64::from(byte | 0x20)),
    }
}

#[inline(always)]
fn home(key: u64) -> usize {
    (key.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 55) as usize
}

impl<T: Copy> Keywords<T> {
    /// Takes words in lower case. Of two that are alike, the first counts.
    pub fn new(entries: impl IntoIterator<Item = (&'static str, T)>) -> Keywords<T> {
        let entries: Vec<_> = entries.into_iter().collect();
        assert!(entries.len() < SLOTS * 3 / 4);
        let mut slots = Box::new([(0, 0); SLOTS]);
        for (index, (word, _)) in entries.iter().enumerate() {
            let key = key(word.as_bytes());
            let mut slot = home(key);
            while slots[slot].0 != 0 {
                slot = (slot + 1) % SLOTS;
            }
            slots[slot] = (key, index as u16);
        }
        Keywords { slots, entries }
    }

    /// What `word` stands for.
    #[inline(always)]
    pub fn get(&self, word: &[u8]) -> Option<T> {
        let key = key(word);
        let mut slot = home(key);
        loop {
            let (found, index) = self.slots[slot % SLOTS];
            if found == 0 {
                return None;
            }
            if found == key {
                let (name, meaning) = self.entries[usize::from(index)];
                if word.len() < 8 || word.eq_ignore_ascii_case(name.as_bytes()) {
                    return Some(meaning);
                }
            }
            slot += 1;
        }
    }

    /// All the words.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.iter().map(|&(name, _)| name)
    }
}
