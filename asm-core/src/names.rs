//! Interned names: each name in each scope gets one number.
//!
//! With `hashbrown::HashTable` and `rustc-hash` in place of this table and that of `keywords.rs`,
//! 20,000 lines of Z80 took 7% longer (2.29 ms against 2.14, the best of 300 runs on an AMD EPYC).
//! 100,000 symbols took the same time.

/// Names and their numbers, which count from 0 in the order of first sight.
#[derive(Default)]
pub(crate) struct Names {
    /// Open addressing. 0 is empty; otherwise the top byte of the hash, over the number plus one.
    slots: Vec<u32>,
    entries: Vec<Interned>,
    text: Vec<u8>,
}

struct Interned {
    /// Where its text ends; it starts where the one before ends.
    end: u32,
    scope: u32,
    hash: u32,
}

const NUMBER: u32 = 0x00FF_FFFF;

/// How many names there may be. It leaves room for those of the statement that reaches it.
pub(crate) const MAX_NAMES: usize = 8_000_000;

#[inline(always)]
fn hash(scope: u32, name: &[u8]) -> u32 {
    let mix = |state: u64, word: u64| {
        let product = u128::from(state ^ word) * 0x9E37_79B9_7F4A_7C15;
        product as u64 ^ (product >> 64) as u64
    };
    let mut state =
        u64::from(scope) << 40 ^ (name.len() as u64).wrapping_mul(0x2545_F491_4F6C_DD1D);
    let last = if let Some(last) = name.last_chunk() {
        let mut rest = name;
        while let Some((word, after @ [_, ..])) = rest.split_first_chunk() {
            state = mix(state, u64::from_le_bytes(*word));
            rest = after;
        }
        u64::from_le_bytes(*last)
    } else if let (Some(first), Some(last)) = (name.first_chunk(), name.last_chunk()) {
        u64::from(u32::from_le_bytes(*first)) << 32 | u64::from(u32::from_le_bytes(*last))
    } else {
        name.iter()
            .fold(0, |word, &byte| word << 8 | u64::from(byte))
    };
    mix(state, last) as u32
}

impl Names {
    pub(crate) fn reserve(&mut self, names: usize, bytes: usize) {
        self.entries.reserve(names);
        self.text.reserve(bytes);
    }

    pub(crate) fn len(&self) -> usize {
        self.entries.len()
    }

    #[inline]
    pub(crate) fn name(&self, number: u32) -> &[u8] {
        let start = if number == 0 {
            0
        } else {
            self.entries[number as usize - 1].end
        };
        &self.text[start as usize..self.entries[number as usize].end as usize]
    }

    pub(crate) fn scope(&self, number: u32) -> u32 {
        self.entries[number as usize].scope
    }

    /// The name's number, or else the empty slot where it belongs.
    #[inline(always)]
    fn search(&self, hash: u32, scope: u32, name: &[u8]) -> Result<u32, usize> {
        let mask = self.slots.len() - 1;
        let mut slot = hash as usize & mask;
        loop {
            let found = self.slots[slot];
            if found == 0 {
                return Err(slot);
            }
            let number = (found & NUMBER) - 1;
            if (found ^ hash) & !NUMBER == 0
                && self.scope(number) == scope
                && self.name(number) == name
            {
                return Ok(number);
            }
            slot = (slot + 1) & mask;
        }
    }

    #[inline]
    pub(crate) fn find(&self, scope: u32, name: &[u8]) -> Option<u32> {
        if self.slots.is_empty() {
            None
        } else {
            self.search(hash(scope, name), scope, name).ok()
        }
    }

    #[inline]
    pub(crate) fn intern(&mut self, scope: u32, name: &[u8]) -> u32 {
        if self.entries.len() * 3 >= self.slots.len() * 2 {
            self.grow();
        }
        let hash = hash(scope, name);
        self.search(hash, scope, name).unwrap_or_else(|slot| {
            self.text.extend_from_slice(name);
            self.entries.push(Interned {
                end: self.text.len() as u32,
                scope,
                hash,
            });
            self.slots[slot] = hash & !NUMBER | self.entries.len() as u32;
            self.entries.len() as u32 - 1
        })
    }

    #[cold]
    fn grow(&mut self) {
        // Fresh memory costs a page fault for each 4 KB, so the old is used again.
        let size = if self.slots.len() < 1 << 14 {
            self.slots.len() * 4
        } else {
            self.slots.len() * 2
        };
        self.slots.clear();
        self.slots.resize(size.max(64), 0);
        let mask = self.slots.len() - 1;
        for (number, entry) in (1..).zip(&self.entries) {
            let mut slot = entry.hash as usize & mask;
            while self.slots[slot] != 0 {
                slot = (slot + 1) & mask;
            }
            self.slots[slot] = entry.hash & !NUMBER | number;
        }
    }
}

/// A map from names, for macros and defines. Most look-ups miss, so a miss is made cheap.
pub struct NameMap<T> {
    names: Names,
    values: Vec<Option<T>>,
    /// For each first letter, a bit for each length that some name has.
    lengths: [u32; 32],
    count: usize,
}

impl<T> Default for NameMap<T> {
    fn default() -> NameMap<T> {
        NameMap {
            names: Names::default(),
            values: Vec::new(),
            lengths: [0; 32],
            count: 0,
        }
    }
}

#[inline(always)]
fn filter(name: &[u8]) -> (usize, u32) {
    (
        usize::from(name.first().unwrap_or(&0) & 31),
        1 << (name.len() % 32),
    )
}

impl<T> NameMap<T> {
    /// Whether it holds nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    /// The value of `name`.
    #[inline]
    pub fn get(&self, name: &[u8]) -> Option<&T> {
        let (letter, length) = filter(name);
        if self.lengths[letter] & length == 0 {
            return None;
        }
        self.values[self.names.find(0, name)? as usize].as_ref()
    }

    /// Sets the value of `name`, and gives the one it had.
    pub fn insert(&mut self, name: &[u8], value: T) -> Option<T> {
        let (letter, length) = filter(name);
        self.lengths[letter] |= length;
        let number = self.names.intern(0, name) as usize;
        self.values.resize_with(self.names.len(), || None);
        let old = self.values[number].replace(value);
        self.count += usize::from(old.is_none());
        old
    }

    /// Takes `name` out, and gives its value.
    pub fn remove(&mut self, name: &[u8]) -> Option<T> {
        let old = self.values[self.names.find(0, name)? as usize].take();
        self.count -= usize::from(old.is_some());
        old
    }

    /// The names that are text, for suggestions.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let held = (0..).zip(&self.values).filter(|(_, value)| value.is_some());
        held.filter_map(|(number, _)| str::from_utf8(self.names.name(number)).ok())
    }
}
