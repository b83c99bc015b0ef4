//! The bytes after a second `*=`. xa joins them to those before, for the program to copy into
//! place. Where it shows no sign of doing so, the tape loads them where their labels are.

use std::ops::Range;

use tapesmith_machine::{Target, overlaps, show_range};
use tapesmith_program::{Displaced, Program, Segment};
use tapesmith_source::{Diagnostic, Result};

/// Moves each such run that nothing copies to its own address.
pub(super) fn settle(program: &mut Program, target: Target) -> Result<()> {
    let mut moved = Vec::new();
    let mut cuts = Vec::new();
    let mut copied_end = None;
    for run in program.displaced.iter().filter(|run| !run.is_explicit) {
        let loaded = u32::from(run.loads_at)..u32::from(run.loads_at) + run.range.len() as u32;
        // A copy starts from a label just before the `*=`, and may go on through further runs.
        let is_labelled = is_labelled(program, run);
        let is_copied = copied_end == Some(loaded.start) || is_labelled && is_read(program, run);
        if is_copied {
            copied_end = Some(loaded.end);
            continue;
        }
        let bytes = bytes_at(program, &loaded);
        // A label that no instruction names may mark an end, or be in a table of things to copy.
        if !is_labelled {
            cuts.push(loaded);
        }
        moved.push((run.clone(), bytes, is_labelled));
    }
    for cut in &cuts {
        let segments = std::mem::take(&mut program.segments);
        program.segments = segments.iter().flat_map(|old| around(old, cut)).collect();
    }
    for (run, bytes, may_be_copied) in moved {
        let usual = &target.model().usual_free;
        let is_usual = usual.start <= run.range.start && run.range.end <= usual.end;
        let mut loaded = program.segments.iter().map(Segment::range);
        let other = loaded.find(|other| overlaps(other, &run.range));
        // Zeros in page zero, on the screen or over other bytes only give names to that memory.
        let may_stay_out = may_be_copied || bytes.iter().all(|&byte| byte == 0);
        match other {
            _ if may_stay_out && (other.is_some() || !is_usual) => {}
            Some(other) => return Err(clash(&run, &other).into()),
            None => {
                let segment = Segment::new(run.range.start.into(), bytes)?;
                program.segments.push(segment);
            }
        }
    }
    Ok(())
}

fn is_labelled(program: &Program, run: &Displaced) -> bool {
    let first_line = run.place.range.start;
    program.symbols.iter().any(|symbol| {
        // A label of a later run may have this value by chance.
        let is_later = symbol.place.as_ref().is_some_and(|place| {
            place.file.path() == run.place.file.path() && place.range.start > first_line
        });
        symbol.is_label && symbol.value == i32::from(run.loads_at) && !is_later
    })
}

fn is_read(program: &Program, run: &Displaced) -> bool {
    let mut references = program.references.iter();
    references.any(|reference| reference.address == run.loads_at)
}

fn bytes_at(program: &Program, range: &Range<u32>) -> Vec<u8> {
    let parts = program.segments.iter().filter_map(|old| part(old, range));
    parts.flat_map(|part| part.bytes).collect()
}

fn around(segment: &Segment, cut: &Range<u32>) -> Vec<Segment> {
    let sides = [0..cut.start, cut.end..0x10000];
    sides
        .iter()
        .filter_map(|side| part(segment, side))
        .collect()
}

fn part(segment: &Segment, range: &Range<u32>) -> Option<Segment> {
    let shared = tapesmith_machine::intersection(&segment.range(), range);
    let offset = |address: u32| (address - u32::from(segment.address)) as usize;
    (!shared.is_empty()).then(|| Segment {
        address: shared.start as u16,
        bank: segment.bank,
        bytes: segment.bytes[offset(shared.start)..offset(shared.end)].to_vec(),
    })
}

fn clash(run: &Displaced, other: &Range<u32>) -> Diagnostic {
    let message = format!(
        "the bytes after this `*=` belong at {}, over the program's own at {}",
        show_range(&run.range),
        show_range(other)
    );
    Diagnostic::error(message).at(run.place.clone()).help(
        "move one of them; or put a label just before the `*=`, and copy the bytes from there",
    )
}
