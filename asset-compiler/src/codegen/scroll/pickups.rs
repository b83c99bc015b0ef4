//! The tables with which a program takes tiles away. `generated/scroll` describes their records.

use super::output::Output;
use super::{HEADERS, Scenery};
use crate::codegen::rooms::Pattern;

const ROUTINES: [&str; 3] = ["NAME_remove_tile", "NAME_restore_tiles", "NAME__toggle"];

pub fn add(scenery: &Scenery, out: &mut Output) {
    if scenery.pickups.is_empty() {
        return;
    }
    let byte_width = scenery.byte_width();
    let along_first = |x: usize, y: usize| if scenery.is_across { [x, y] } else { [y, x] };
    let size = along_first(scenery.tile_span * byte_width, scenery.tile_height);
    let corner = along_first(scenery.left * byte_width, scenery.top);

    let patches_label = out.label("patches");
    let mut patches = Vec::new();
    let mut records = Vec::new();
    for (pickup, changes) in scenery.pickups.iter().zip(&out.patches) {
        let [along, beside] = along_first(pickup.column, pickup.row);
        records.extend([
            format!("{patches_label}+{}", 2 * patches.len()),
            (along * size[0]).to_string(),
            (beside * size[1]).to_string(),
            u16::from_le_bytes(pickup.flags).to_string(),
        ]);
        for (address, gain) in changes {
            patches.extend([address.clone(), (*gain as u16).to_string()]);
        }
        patches.push("0".into());
    }
    records.push("0".into());
    out.own(out.words(&out.label("pickups"), &records));
    out.own(out.words(&patches_label, &patches).cold());

    let pattern = Pattern::new(scenery.family, HEADERS, &out.entry.name)
        .with_truth("is_across", scenery.is_across)
        .with("along_start", corner[0])
        .with("beside_start", corner[1])
        .with("along_size", size[0])
        .with("beside_size", size[1]);
    for name in ROUTINES {
        out.own(pattern.piece(name));
    }
}
