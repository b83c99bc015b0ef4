//! Where an LDtk project's levels go on the one map.

use std::collections::BTreeMap;

use tapesmith_source::Diagnostic;

use super::MapSettings;
use super::document::{Document, Level, Point};
use crate::settings::Size;

/// A level's corner, and a number that it shares with the levels that it may lead to.
pub type Place = (Point, usize);

/// Levels keep their places, unless they would overlap or share a `unit`, which is a room or a cell.
pub fn place(
    document: &Document,
    settings: &MapSettings,
    unit: Point,
    warnings: &mut Vec<Diagnostic>,
) -> Vec<Place> {
    let levels = &document.levels;
    if document.is_infinite {
        let (x, y) = levels[0].start;
        return vec![((x.rem_euclid(unit.0), y.rem_euclid(unit.1)), 0)];
    }
    let places = stacked(levels, unit);
    let reaches = |a: usize, b: usize| {
        let (Size(width, height), from, to) = (levels[a].size, places[a].0, places[b].0);
        from.0 + width as i64 > to.0 && from.1 + height as i64 > to.1
    };
    let is_astray = |&a: &usize| {
        let (x, y) = places[a].0;
        (x % unit.0, y % unit.1) != (0, 0) || (0..a).any(|b| reaches(a, b) && reaches(b, a))
    };
    let Some(astray) = (0..levels.len()).find(is_astray) else {
        return places;
    };
    // Levels that are in a list have no places to lose.
    if levels.iter().any(|level| level.place != (0, 0)) {
        let name = &levels[astray].name;
        let message = format!(
            "level {name:?} overlaps another or is off the grid of {}x{} pixels, so the levels were \
             put side by side",
            unit.0, unit.1
        );
        let one = settings.origin.spell("level", name);
        let warning = document
            .warning(message)
            .at(settings.origin.place_of("source"));
        warnings.push(warning.help(format!("move it, or take one level, as in `{one}`")));
    }
    let mut right = 0;
    let beside = |(index, level): (usize, &Level)| {
        let left = right;
        right += level.size.0.next_multiple_of(unit.0 as usize) as i64;
        ((left, 0), index)
    };
    levels.iter().enumerate().map(beside).collect()
}

/// The levels of each plane as they lie, with each plane under the one before.
fn stacked(levels: &[Level], unit: Point) -> Vec<Place> {
    let mut planes = BTreeMap::<_, Vec<usize>>::new();
    for (index, level) in levels.iter().enumerate() {
        planes.entry(level.plane).or_default().push(index);
    }
    let mut places = vec![Place::default(); levels.len()];
    let mut bottom = 0_usize;
    for (plane, members) in planes.into_values().enumerate() {
        let corners = || members.iter().map(|&index| levels[index].place);
        let left = corners().map(|(x, _)| x).min().unwrap_or(0);
        let top = corners().map(|(_, y)| y).min().unwrap_or(0);
        let start = bottom.next_multiple_of(unit.1 as usize) as i64;
        for (&index, (x, y)) in members.iter().zip(corners()) {
            let y = start + y - top;
            places[index] = ((x - left, y), plane);
            bottom = bottom.max(y as usize + levels[index].size.1);
        }
    }
    places
}
