//! What the collision routines know of a sprite. `runtime/FAMILY/collision` describes the tables.

use tapesmith_art::settings::Rect;
use tapesmith_art::{Bitmap, Colours, Rows};
use tapesmith_machine::{Family, Target};

use super::Sprite;
use super::listing::{Listing, Records};
use crate::link::Piece;
use crate::manifest::{Acting, Collision};

/// The table `label`, behind a word that points to it, and the frames that it lists. Without
/// `has_pixels` those are boxes alone.
pub(crate) fn pieces(
    label: &str,
    sprite: &Sprite,
    acting: &Acting,
    target: Target,
    has_pixels: bool,
) -> [Piece; 2] {
    let Sprite { sheet, step, .. } = sprite;
    let step = usize::from(*step);
    let paces = if sprite.walk { 8 / step } else { 1 };
    let head = match target.family() {
        Family::Spectrum => [0x100 - step, paces.ilog2() as usize],
        Family::Oric => {
            let is_split = sheet.colours == Colours::Oric && sheet.rows != Rows::All;
            [step, is_split.into()]
        }
    };
    let mut records = Records::new(sprite.entry.symbol("_outlines"));
    let mut table = Listing::new(target.cpu());
    table.words([label]).label(label).bytes(head);
    table.words((0..sheet.frames.len()).map(|index| {
        let is_mirrored = sheet.mirrored && index >= sheet.frames.len() / 2;
        // A mirrored figure takes its paces from the last, as x falls.
        let frame = &sheet.frames[if is_mirrored {
            index ^ (paces - 1)
        } else {
            index
        }];
        let pixels = match acting.collision {
            Collision::Mask => &frame.solid,
            Collision::Ink => &frame.ink,
        };
        let pixels = within(pixels, acting.hitbox, is_mirrored);
        record(&pixels, has_pixels).map_or("0".into(), |record| records.add(record))
    }));
    [table.piece(label), records.piece()]
}

fn within(pixels: &Bitmap, hitbox: Option<Rect>, is_mirrored: bool) -> Bitmap {
    let width = pixels.width();
    let counts = |x: usize, y: usize| {
        let x = if is_mirrored { width - 1 - x } else { x };
        hitbox.is_none_or(|part| {
            (part.x..part.x + part.width).contains(&x)
                && (part.y..part.y + part.height).contains(&y)
        })
    };
    Bitmap::from_fn(width, pixels.height(), |x, y| {
        pixels.get(x, y) && counts(x, y)
    })
}

/// `None` if no pixel is set.
fn record(pixels: &Bitmap, has_pixels: bool) -> Option<Vec<u8>> {
    let (across, down) = (0..pixels.width(), 0..pixels.height());
    let in_column = |x: &usize| down.clone().any(|y| pixels.get(*x, y));
    let in_row = |y: &usize| across.clone().any(|x| pixels.get(x, *y));
    let left = across.clone().find(in_column)?;
    let right = across.clone().rfind(in_column)?;
    let top = down.clone().find(in_row)?;
    let bottom = down.clone().rfind(in_row)?;
    let mut bytes = [left, top, right - left, bottom - top]
        .map(|number| number as u8)
        .to_vec();
    if has_pixels {
        for x in (left..=right).step_by(8) {
            bytes.extend((top..=bottom).map(|y| pixels.bits(x as i32, y, 8)));
        }
    }
    Some(bytes)
}
