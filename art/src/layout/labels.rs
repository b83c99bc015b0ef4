//! The strides, labels and pictures that tell a reader of a table where things are.

use super::model::{Loop, Plan, Plane};
use crate::export::Mark;
use crate::read::COLOUR_LETTERS;
use crate::{Colours, Sheet};

/// Wider frames get no picture: some assemblers, and QBasic, limit the length of a line.
const WIDEST_PICTURE: usize = 128;

fn plane_name(plane: Plane) -> &'static str {
    if plane == Plane::Mask { "mask" } else { "ink" }
}

fn named(constants: Vec<(String, usize)>) -> Vec<(String, i32)> {
    constants
        .into_iter()
        .map(|(name, value)| (name, value as i32))
        .collect()
}

pub fn constants(plan: &Plan) -> Vec<(String, i32)> {
    let mut constants = vec![
        ("columns".into(), plan.count(Loop::Byte)),
        ("rows".into(), plan.rows),
    ];
    let mut add = |name: &str, value| constants.push((name.to_owned(), value));
    if plan.lead > 0 {
        add("lead_size", plan.lead);
    }
    for &each in &plan.order {
        let stride = plan.stride(each);
        match each {
            Loop::Frame => add("frame_stride", stride),
            Loop::Shift if plan.count(each) > 1 => {
                add("shift_count", plan.count(each));
                add("shift_stride", stride);
            }
            Loop::Plane if plan.count(each) > 1 => add(
                &format!("{}_offset", plane_name(plan.model.planes[1])),
                stride,
            ),
            Loop::Shift | Loop::Plane => {}
            Loop::Row | Loop::Line => add("row_stride", stride),
            Loop::Cell => add("cell_stride", stride),
            Loop::Byte => add("column_stride", stride),
        }
    }
    named(constants)
}

/// A label for each turn of the loops outside the rows: `f2`, `f2_s4`, `f2_c1`, `f2_mask`.
pub fn marks(plan: &Plan, sheet: &Sheet) -> Vec<Mark> {
    let is_rows = |each: &Loop| matches!(each, Loop::Row | Loop::Cell | Loop::Line);
    let outer: Vec<Loop> = plan
        .order
        .iter()
        .copied()
        .take_while(|each| !is_rows(each))
        .collect();
    // A line of source holds one row, or else one column of a cell.
    let row = plan.stride(Loop::Row) + plan.stride(Loop::Line);
    let line = if plan.stride(Loop::Byte) > row {
        row * 8
    } else {
        row
    };
    let mut marks = Vec::new();
    for turn in 0..outer.iter().map(|&each| plan.count(each)).product() {
        let mut rest = turn;
        let mut offset = plan.lead;
        let mut indices = [None; 7];
        for &each in outer
            .iter()
            .rev()
            .filter(|&&each| each == Loop::Frame || plan.count(each) > 1)
        {
            indices[each as usize] = Some(rest % plan.count(each));
            offset += rest % plan.count(each) * plan.stride(each);
            rest /= plan.count(each);
        }
        let [frame, shift, plane, .., column] = indices;
        let parts = [
            frame.map(|frame| format!("f{frame}")),
            shift.map(|copy| format!("s{}", copy * plan.step)),
            plane.map(|plane| plane_name(plan.model.planes[plane]).to_owned()),
            column.map(|column| format!("c{column}")),
        ];
        let label = parts.into_iter().flatten().collect::<Vec<_>>().join("_");
        let starts = frame.filter(|_| {
            [shift, plane, column]
                .iter()
                .all(|index| index.unwrap_or(0) == 0)
        });
        add(
            &mut marks,
            sheet,
            starts,
            Mark {
                offset,
                label,
                line,
                comment: Vec::new(),
            },
        );
    }
    marks
}

/// The size of a split-line row, and of a block, at each shift.
fn split_line_sizes(
    sheet: &Sheet,
    step: usize,
) -> impl Iterator<Item = (usize, usize, usize)> + Clone {
    let width = sheet.width;
    let rows = sheet.height.next_multiple_of(2);
    (0..6)
        .step_by(step)
        .map(move |shift| (shift, (width + shift).div_ceil(6) + 1))
        .map(move |(s, row)| (s, row, row * rows))
}

pub fn split_line_constants(sheet: &Sheet, step: usize) -> Vec<(String, i32)> {
    let mut constants = vec![("rows".into(), sheet.height.next_multiple_of(2))];
    let mut offset = 0;
    for (shift, row, block) in split_line_sizes(sheet, step) {
        match step {
            6 => constants.push(("row_stride".into(), row)),
            _ => constants.extend([
                (format!("s{shift}_offset"), offset),
                (format!("s{shift}_row_stride"), row),
            ]),
        }
        offset += block;
    }
    constants.push(("frame_stride".into(), offset));
    constants.extend((step < 6).then(|| ("shift_count".into(), 6_usize.div_ceil(step))));
    named(constants)
}

pub fn split_line_marks(sheet: &Sheet, step: usize) -> Vec<Mark> {
    let mut marks = Vec::new();
    let mut offset = 0;
    for frame in 0..sheet.frames.len() {
        for (shift, line, block) in split_line_sizes(sheet, step) {
            let label = if step == 6 {
                format!("f{frame}")
            } else {
                format!("f{frame}_s{shift}")
            };
            add(
                &mut marks,
                sheet,
                (shift == 0).then_some(frame),
                Mark {
                    offset,
                    label,
                    line,
                    comment: Vec::new(),
                },
            );
            offset += block;
        }
    }
    marks
}

/// Adds a mark. If a frame `starts` there, its picture and its plain label go first.
fn add(marks: &mut Vec<Mark>, sheet: &Sheet, starts: Option<usize>, mark: Mark) {
    let start = starts.map(|frame| Mark {
        label: format!("f{frame}"),
        comment: picture(sheet, frame),
        ..mark
    });
    let is_new = start.as_ref().is_none_or(|start| start.label != mark.label);
    marks.extend(start.into_iter().chain(is_new.then_some(mark)));
}

/// The frame in the letters of a text sprite.
fn picture(sheet: &Sheet, index: usize) -> Vec<String> {
    let frame = &sheet.frames[index];
    let letter = |x, y| match (
        frame.ink.get(x, y),
        frame.solid.get(x, y),
        frame.colour(x, y),
    ) {
        (true, _, colour @ 0..7) if sheet.colours == Colours::Oric => {
            char::from(COLOUR_LETTERS[usize::from(colour)])
        }
        (true, ..) => '#',
        (_, true, _) => '-',
        _ => '.',
    };
    let rows = if sheet.width <= WIDEST_PICTURE {
        sheet.height
    } else {
        0
    };
    (0..rows)
        .map(|y| (0..sheet.width).map(|x| letter(x, y)).collect())
        .collect()
}
