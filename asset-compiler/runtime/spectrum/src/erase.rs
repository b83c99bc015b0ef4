//! Erasing a sprite's box: from the background, or from what was saved under it.

use crate::art::Art;
use crate::cells::Job;
use crate::code::{Code, Output, THIRD_BOTH, Time, ops};
use crate::dispatch::{BACKGROUND_PAGES, Surface, Target, address, switch_by_box, widths};
use crate::unrolled::restore;

/// The bytes that each saved record starts with.
const RECORD_HEAD: usize = 6;

/// From D = y and E = x to the screen's address in DE and the background's in HL.
pub fn both_addresses(code: &mut Code, surface: Surface) {
    address(code, Surface::Main, 'd', 'e');
    ops!(code, "ld l,a : ld a,d : add a,{BACKGROUND_PAGES} : ld h,a");
    if surface == Surface::Selected {
        code.ops("ld a,(__screen) : or d : ld d,a");
    }
}

/// The time of a routine that takes `start` cycles, and then what `routines` says for the box's width and y.
pub fn box_time(art: &Art, start: u32, routines: impl FnMut(usize) -> Box<dyn Fn(usize) -> u32>) -> Time {
    let (widths, top) = (widths(art), art.bounds.top);
    let times: Vec<_> = widths.iter().copied().map(routines).collect();
    let is_narrow: [bool; 8] = std::array::from_fn(|shift| art.columns(shift) != widths[0]);
    Box::new(move |_, shift, y| start + times[usize::from(is_narrow[shift])](y + top))
}

/// Restores the box from the background. `is_inline` spends about 70 bytes a row to save 60 T.
pub fn from_background(art: &Art, out: &mut Output, (label, surface): &Target, is_inline: bool) -> Time {
    let height = art.bounds.height;
    let routine = |columns, line| match is_inline {
        true => format!("__erase_{columns}x{height}_inline_y{line}"),
        false => Job::Erase.label(columns, height, line),
    };
    let mut code = Code::at(label);
    let (switch, _) = switch_by_box(&mut code, out, &format!("{label}_jumps"), art, &[&routine]);
    both_addresses(&mut code, *surface);
    switch.go(&mut code, "jp");
    out.own(code.piece(label, "D = y, E = x."));
    box_time(art, code.cycles, |columns| {
        if !is_inline {
            return Job::Erase.routines(out, columns, height);
        }
        let times: [_; 8] = std::array::from_fn(|line| {
            let (run, label) = (restore(&vec![(0..columns).collect(); height], line), routine(columns, line));
            let mut code = Code::at(&label);
            code.append(&run.code);
            out.share(
                code.piece(
                    &label,
                    &format!("{columns} bytes by {height} lines, from line {line} of a cell."),
                ),
            );
            run.time(THIRD_BOTH)
        });
        Box::new(move |y| times[y % 8](y))
    })
}

/// Makes a routine that saves the box as a record. Returns its time, and that of `__unsave` for the record.
pub fn save(art: &Art, out: &mut Output, (label, surface): &Target) -> (Time, Time) {
    let (height, table) = (art.bounds.height, format!("{label}_jumps"));
    let save = |columns, line| Job::Save.label(columns, height, line);
    let restore = |columns, line| Job::Restore.label(columns, height, line);
    let mut code = Code::at(label);
    let (switch, distance) = switch_by_box(&mut code, out, &table, art, &[&save, &restore]);
    ops!(code, "add a,{distance} : ld c,a : ld b,{table}>>8");
    address(&mut code, *surface, 'd', 'e');
    code.ops("call __saved_open : ex de,hl");
    switch.go(&mut code, "call");
    code.ops("ld (__saved_top),de : ret");
    out.own(code.piece(label, "Saves what the sprite will cover. D = y, E = x."));
    let (open, unsave, jump) = (146, 164, 10);
    (
        box_time(art, code.cycles + open, |columns| Job::Save.routines(out, columns, height)),
        box_time(art, unsave + 2 * jump, |columns| Job::Restore.routines(out, columns, height)),
    )
}

/// The most that one drawing saves of a frame of this size, whichever routine does it.
pub fn record_size(width: usize, height: usize, step: usize, is_coloured: bool) -> usize {
    let columns = (width + 8 - step).div_ceil(8);
    let cells = if is_coloured { RECORD_HEAD + 2 + columns * (height + 7).div_ceil(8) } else { 0 };
    RECORD_HEAD + 3 + columns * height + cells
}
