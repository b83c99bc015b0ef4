//! The order in which to visit a picture's bytes, so that the pointer walks least.

use super::art::{Byte, Grid};

/// The columns of a row that are not clear, from the left.
pub fn columns(row: &[Byte]) -> Vec<usize> {
    (0..row.len())
        .filter(|&column| !row[column].is_clear())
        .collect()
}

/// The columns of each row that are not clear.
pub type Footprint = Vec<Vec<usize>>;

pub fn footprint(grid: &Grid) -> Footprint {
    grid.iter().map(|row| columns(row)).collect()
}

/// Turns round those of `rows` that are best taken from the right, for a pointer that starts at
/// column `start`. It reaches a row for which `is_free` holds at no cost, wherever that row starts.
pub fn zigzag(start: usize, rows: &mut [Vec<usize>], is_free: &dyn Fn(usize) -> bool) {
    // For a walk that ends at the right of the last row, and for one at its left: cost, column,
    // turns.
    let mut walks = [(0, start, Vec::new()), (0, start, Vec::new())];
    for (index, row) in rows.iter().enumerate().filter(|(_, row)| !row.is_empty()) {
        let ends = [row[0], row[row.len() - 1]];
        walks = [0, 1].map(|side| {
            let cost = |(cost, column, _): &(usize, usize, Vec<usize>)| {
                cost + if is_free(index) {
                    0
                } else {
                    column.abs_diff(ends[side]).min(4)
                }
            };
            let best = &walks[usize::from(cost(&walks[1]) < cost(&walks[0]))];
            (
                cost(best),
                ends[1 - side],
                best.2
                    .iter()
                    .copied()
                    .chain((side == 1).then_some(index))
                    .collect(),
            )
        });
    }
    for &index in &walks[usize::from(walks[1].0 < walks[0].0)].2 {
        rows[index].reverse();
    }
}

/// A screen byte, counted from the cell that holds a picture's top left corner.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Stop {
    pub cell: usize,
    pub line: usize,
    pub column: usize,
}

/// Every byte of `footprint`, when its first row is on line `first` of a cell. Each cell is entered
/// at its nearer end, top or bottom, so that going from one to the next changes the low address
/// alone.
pub fn tour(footprint: &Footprint, first: usize) -> Vec<Stop> {
    let mut lines = Vec::new();
    let mut line = first;
    let used: Vec<_> = (0..footprint.len())
        .filter(|&row| !footprint[row].is_empty())
        .map(|row| row + first)
        .collect();
    for cell in used.chunk_by(|a, b| a / 8 == b / 8) {
        let start = lines.len();
        lines.extend(cell);
        if line.abs_diff(cell[cell.len() - 1] % 8) < line.abs_diff(cell[0] % 8) {
            lines[start..].reverse();
        }
        line = lines[lines.len() - 1] % 8;
    }
    let mut rows: Vec<_> = lines
        .iter()
        .map(|&line: &usize| footprint[line - first].clone())
        .collect();
    zigzag(0, &mut rows, &|index| {
        lines[index] / 8 != index.checked_sub(1).map_or(0, |before| lines[before] / 8)
    });
    let stops = |(&line, row): (&usize, Vec<usize>)| {
        row.into_iter().map(move |column| Stop {
            cell: line / 8,
            line: line % 8,
            column,
        })
    };
    lines.iter().zip(rows).flat_map(stops).collect()
}
