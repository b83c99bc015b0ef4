//! A scene that comes as screen bytes. They are checked against the rules, and kept.

use tapesmith_source::Result;

use super::Area;
use super::sentinels::is_sentinel;
use crate::screen::cutting::Cutting;
use crate::screen::faults::Faults;
use crate::screen::job::Job;
use crate::screen::oric::ula::{BLANK, COLUMNS};

/// The bytes without their sentinels, and with the even lines blank. The caller checks that those
/// showed nothing.
pub(super) fn check(
    job: &Job,
    cutting: &Cutting,
    area: &Area,
    stored: &[u8],
    thin: bool,
) -> Result<Vec<u8>> {
    let mut faults = Faults::new("bytes");
    let mut bytes = stored.to_vec();
    for (at, byte) in bytes.iter_mut().enumerate() {
        let x = at % COLUMNS * 6;
        let y = at / COLUMNS;
        let fault = match *byte & 0x7F {
            _ if is_sentinel(*byte) || thin && area.is_for_sprites(at) => None,
            0x18..=0x1F => Some("changes the video mode, and only $1C-$1F are sentinels (rule 3)"),
            0x11..=0x17 if area.0.contains(&y) => {
                Some("sets the paper, which stays black where sprites go (rule 4)")
            }
            _ => None,
        };
        if let Some(fault) = fault {
            faults.add(|| format!("the byte ${byte:02X} at {} {fault}", cutting.describe(x, y)));
            faults.mark(x, y, 6, 1);
        }
        if is_sentinel(*byte) || area.is_for_sprites(at) {
            *byte = BLANK;
        } else if area.is_masked(at) && *byte & 0x20 != 0 {
            // $20-$3F are pixels to the ULA, but a sprite's mask would pass over them as
            // attributes.
            *byte |= BLANK;
        }
    }
    if faults.is_empty() {
        return Ok(bytes);
    }
    let help = format!(
        "change those bytes, or have the picture encoded afresh with {}",
        job.spell("nearest", "true")
    );
    Err(faults.into_error(job, &cutting.image(), help))
}
