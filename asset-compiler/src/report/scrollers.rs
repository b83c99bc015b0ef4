//! The summary's lines for the maps that scroll.

use std::fmt::Write;

use crate::{ScrollReport, TileCost, Timing};

/// Two lines for each map under a heading, or nothing if there are none.
pub(super) fn table(maps: &[ScrollReport]) -> String {
    let Some(width) = maps.iter().map(|map| map.name.len().max(6)).max() else {
        return String::new();
    };
    let mut text = format!("{:width$}  scroller  step  bytes  _scroll (worst)\n", "map");
    for map in maps {
        let ScrollReport {
            name,
            step,
            bytes,
            worst_camera,
            ..
        } = map;
        let Timing { mean, worst, .. } = map.cycles;
        let scroller = map.scroller.to_string();
        _ = writeln!(
            text,
            "{name:width$}  {scroller:8}  {step:4}  {bytes:5}  {mean} ({worst}, with the camera at {worst_camera})"
        );
        let describe = |TileCost { column, row, bytes }: &TileCost| {
            format!("{bytes} bytes for the tile in cell {column},{row}")
        };
        let tiles: Vec<_> = map.costly_tiles.iter().map(describe).collect();
        if !tiles.is_empty() {
            _ = writeln!(text, "{:width$}  {}", "", tiles.join("; "));
        }
    }
    text
}
