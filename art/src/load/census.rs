//! Counts a picture's colours, taking near-equal shades for one.

use std::cmp::Reverse;

use super::grid::Grid;
use crate::Rgba;
use crate::colour::{hex, is_clear, is_near, luma};

/// A colour, with the shades near it.
#[derive(Clone, Copy)]
pub struct Group {
    /// Its commonest shade.
    pub colour: Rgba,
    pub count: usize,
}

pub struct Census {
    /// The opaque colours, darkest first.
    pub groups: Vec<Group>,
    pub has_clear: bool,
    /// The group of each colour, by its top five bits a channel.
    group_of: Vec<u16>,
}

/// The colours that stand for clear, besides any with alpha under 128.
pub struct Keys(pub Vec<Rgba>);

impl Keys {
    /// A key must match exactly: artists use an off-black outline to tell it from a black key.
    #[inline]
    pub fn is_opaque(&self, pixel: Rgba) -> bool {
        !is_clear(pixel) && !self.0.iter().any(|key| key[..3] == pixel[..3])
    }
}

#[inline]
fn bucket([r, g, b, _]: Rgba) -> usize {
    usize::from(r >> 3) << 10 | usize::from(g >> 3) << 5 | usize::from(b >> 3)
}

impl Census {
    pub fn take(grid: &Grid, keys: &Keys) -> Self {
        // Until the shades are grouped, this holds each bucket's place among them, from 1.
        let mut group_of = vec![0_u16; 1 << 15];
        // With each shade goes its lead in a majority vote among the exact colours of its bucket.
        let mut shades: Vec<(Group, usize)> = Vec::new();
        let mut has_clear = false;
        for &cell in &grid.cells {
            for run in (0..grid.height).flat_map(|y| grid.row(cell, y).chunk_by(|a, b| a == b)) {
                let colour = run[0];
                let count = run.len();
                if !keys.is_opaque(colour) {
                    has_clear = true;
                    continue;
                }
                let slot = &mut group_of[bucket(colour)];
                if *slot == 0 {
                    shades.push((Group { colour, count: 0 }, 0));
                    *slot = shades.len() as u16;
                }
                let (shade, lead) = &mut shades[usize::from(*slot) - 1];
                shade.count += count;
                match shade.colour == colour {
                    true => *lead += count,
                    false if *lead >= count => *lead -= count,
                    false => (shade.colour, *lead) = (colour, count - *lead),
                }
            }
        }
        shades.sort_by_key(|(shade, _)| Reverse(shade.count));
        let mut groups: Vec<Group> = Vec::new();
        for (shade, _) in &shades {
            if !groups
                .iter()
                .any(|group| is_near(group.colour, shade.colour))
            {
                groups.push(Group { count: 0, ..*shade });
            }
        }
        groups.sort_by_key(|group| (luma(group.colour), group.colour));
        for (shade, _) in &shades {
            let apart = |group: &Group| {
                (0..3)
                    .map(|i| group.colour[i].abs_diff(shade.colour[i]))
                    .max()
            };
            let index = (0..groups.len())
                .min_by_key(|&index| apart(&groups[index]))
                .unwrap_or(0);
            groups[index].count += shade.count;
            group_of[bucket(shade.colour)] = index as u16;
        }
        Self {
            groups,
            has_clear,
            group_of,
        }
    }

    /// The group of an opaque pixel that was counted.
    #[inline]
    pub fn group(&self, pixel: Rgba) -> usize {
        self.group_of[bucket(pixel)].into()
    }

    /// The commonest group along the edge of a grid with no clear pixels; the darkest of equals.
    pub fn edge_group(&self, grid: &Grid) -> usize {
        let mut counts = vec![0; self.groups.len()];
        for pixel in grid.edge() {
            counts[self.group(pixel)] += 1;
        }
        (0..counts.len())
            .min_by_key(|&index| Reverse(counts[index]))
            .unwrap_or(0)
    }

    /// The colours for a message, commonest first.
    pub fn list(&self) -> String {
        let mut groups = self.groups.clone();
        groups.sort_by_key(|group| Reverse(group.count));
        let shown = groups
            .iter()
            .take(12)
            .map(|group| format!("{} ({})", hex(group.colour), group.count));
        let more = (groups.len() > 12).then(|| format!("and {} more", groups.len() - 12));
        format!(
            "its colours, with their counts of pixels: {}",
            shown.chain(more).collect::<Vec<_>>().join(", ")
        )
    }
}

/// The first of the light groups, where the darkest-first `groups` part best into dark and light
/// (Otsu's method). One colour alone is light unless it is dark in every channel.
pub fn first_light(groups: &[Group]) -> usize {
    if let [only] = groups {
        return usize::from(only.colour[..3].iter().all(|&level| level < 0x80));
    }
    let weigh = |groups: &[Group]| {
        let count: f64 = groups.iter().map(|group| group.count as f64).sum();
        (
            count,
            groups
                .iter()
                .map(|g| g.count as f64 * f64::from(luma(g.colour)))
                .sum::<f64>()
                / count,
        )
    };
    let contrast = |split: usize| {
        let (dark, dark_mean) = weigh(&groups[..split]);
        let (light, light_mean) = weigh(&groups[split..]);
        dark * light * (light_mean - dark_mean) * (light_mean - dark_mean)
    };
    (1..groups.len())
        .max_by(|&a, &b| contrast(a).total_cmp(&contrast(b)))
        .unwrap_or(0)
}
