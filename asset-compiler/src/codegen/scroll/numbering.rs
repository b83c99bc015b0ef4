//! Giving numbers to the different things that a map is made of.
//!
//! The versions of a thing that touches pickups get numbers in a row, so that taking a pickup away
//! is only an addition to the tables that hold those numbers.

use std::collections::HashMap;
use std::hash::Hash;

/// Things in the order of their numbers.
#[derive(Clone)]
pub struct Numbering<T> {
    pub items: Vec<T>,
    firsts: HashMap<Vec<T>, usize>,
}

/// Numberings that are small enough for a byte, each of which serves some rows.
pub struct Sets<T> {
    pub sets: Vec<Numbering<T>>,
    /// Each row's set, and the numbers of its things.
    pub rows: Vec<(usize, Vec<usize>)>,
}

impl<T: Clone + Eq + Hash> Numbering<T> {
    pub fn new() -> Self {
        Numbering {
            items: Vec::new(),
            firsts: HashMap::new(),
        }
    }

    /// The number of the first of some versions.
    pub fn number(&mut self, versions: &[T]) -> usize {
        if let Some(&first) = self.firsts.get(versions) {
            return first;
        }
        let first = self.items.len();
        self.items.extend_from_slice(versions);
        self.firsts.insert(versions.to_vec(), first);
        first
    }

    /// The number of a thing that has no other version.
    pub fn number_one(&mut self, item: T) -> usize {
        self.number(&[item])
    }
}

impl<T: Clone + Eq + Hash> Sets<T> {
    /// Numbers the rows in as few sets as it can, where `zero` is number 0 of each. The error is a
    /// row that has more than `capacity` things by itself.
    pub fn new(rows: &[Vec<Vec<T>>], zero: T, capacity: usize) -> Result<Self, usize> {
        let mut fresh = Numbering::new();
        fresh.number_one(zero);
        let mut sets = vec![fresh.clone()];
        let mut numbered = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let added_to = |set: &Numbering<T>| {
                let mut set = set.clone();
                let numbers: Vec<_> = row.iter().map(|versions| set.number(versions)).collect();
                (set.items.len() <= capacity).then_some((set, numbers))
            };
            let mut last = sets.len() - 1;
            let (set, numbers) = match added_to(&sets[last]) {
                Some(added) => added,
                None => {
                    sets.push(fresh.clone());
                    last += 1;
                    added_to(&fresh).ok_or(index)?
                }
            };
            sets[last] = set;
            numbered.push((last, numbers));
        }
        Ok(Sets {
            sets,
            rows: numbered,
        })
    }
}
