//! Ranges of addresses, and sets of them.

use std::ops::Range;

/// Whether two ranges have an address in common.
pub fn overlaps(a: &Range<u32>, b: &Range<u32>) -> bool {
    !intersection(a, b).is_empty()
}

/// What two ranges have in common. It may be empty.
pub fn intersection(a: &Range<u32>, b: &Range<u32>) -> Range<u32> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// `$8000-$80FF`, with both ends included, as a manifest writes a range.
pub fn show_range(range: &Range<u32>) -> String {
    let last = range.end.max(range.start + 1) - 1;
    format!("${:04X}-${last:04X}", range.start)
}

/// A set of addresses. Its ranges are in order, and no two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RangeSet(Vec<Range<u32>>);

impl RangeSet {
    /// Its ranges, the lowest first.
    pub fn ranges(&self) -> &[Range<u32>] {
        &self.0
    }

    /// How many addresses it holds.
    pub fn size(&self) -> u32 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// What is left once `taken` is gone.
    pub fn without(&self, taken: impl IntoIterator<Item = Range<u32>>) -> RangeSet {
        let cuts: RangeSet = taken.into_iter().collect();
        let mut left = Vec::new();
        for range in &self.0 {
            let first_cut = cuts.0.partition_point(|cut| cut.end <= range.start);
            let mut from = range.start;
            for cut in cuts.0[first_cut..]
                .iter()
                .take_while(|cut| cut.start < range.end)
            {
                left.push(from..cut.start);
                from = cut.end;
            }
            left.push(from..range.end);
        }
        left.retain(|range| !range.is_empty());
        RangeSet(left)
    }

    /// The part that lies within `bounds`.
    pub fn within(&self, bounds: Range<u32>) -> RangeSet {
        self.0
            .iter()
            .map(|range| intersection(range, &bounds))
            .collect()
    }

    /// Its longest range. Of several, the highest.
    pub fn largest(&self) -> Option<Range<u32>> {
        self.0.iter().max_by_key(|range| range.len()).cloned()
    }

    /// The highest `size` addresses that lie together.
    pub fn highest(&self, size: u32) -> Option<Range<u32>> {
        let room = self
            .0
            .iter()
            .rfind(|range| range.end - range.start >= size)?;
        Some(room.end - size..room.end)
    }
}

impl From<Range<u32>> for RangeSet {
    fn from(range: Range<u32>) -> RangeSet {
        std::iter::once(range).collect()
    }
}

impl FromIterator<Range<u32>> for RangeSet {
    fn from_iter<I: IntoIterator<Item = Range<u32>>>(ranges: I) -> RangeSet {
        let mut sorted: Vec<_> = ranges
            .into_iter()
            .filter(|range| !range.is_empty())
            .collect();
        sorted.sort_unstable_by_key(|range| range.start);
        let mut joined: Vec<Range<u32>> = Vec::new();
        for range in sorted {
            match joined.last_mut() {
                Some(last) if last.end >= range.start => last.end = last.end.max(range.end),
                _ => joined.push(range),
            }
        }
        RangeSet(joined)
    }
}
