//! The REAL table.

use crate::Sheet;

/// The REAL table.
pub fn real_table(sheet: &Sheet, step: usize) -> Vec<u8> {
    let step = step.max(1);
    let columns = (sheet.width + 7 / step * step).div_ceil(8);
    let mut bytes = Vec::new();
    for frame in &sheet.frames {
        for shift in (0..8).step_by(step) {
            for y in 0..sheet.height {
                for left in (0..columns).map(|column| column as i32 * 8 - shift) {
                    bytes.extend([!frame.solid.bits(left, y, 8), frame.ink.bits(left, y, 8)]);
                }
            }
        }
    }
    bytes
}
