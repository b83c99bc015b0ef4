//! What the bundled routines that generated code calls take, traced through their source.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::code::Code;
use crate::runtime::Tracer;

pub static HELPERS: LazyLock<Helpers> = LazyLock::new(Helpers::trace);

pub struct Helpers {
    /// What a taken call of `__third_hl` or `__third_de` adds.
    pub third: u32,
    /// The same for `__third_both`.
    pub third_both: u32,
    /// The routines that step down to the next cell, by name.
    pub steps: HashMap<String, StepDown>,
    pub find_box: u32,
    pub saved_open: u32,
    pub unsave: u32,
    pub paint: CellLoop,
    /// `__inked_paint` if every cell has ink, and what it saves on each that has none.
    pub inked_paint: CellLoop,
    pub inked_skipped: u32,
    pub save_cells: CellLoop,
    /// Putting saved cells back, and then going through `__unsave` to the record of the pixels.
    pub restore_cells: CellLoop,
}

/// What a taken call of a routine that steps down to the next cell adds.
#[derive(Clone, Copy)]
pub struct StepDown {
    pub usual: u32,
    pub into_third: u32,
}

/// A routine that goes over rows of attributes.
#[derive(Clone, Copy)]
pub struct CellLoop {
    once: u32,
    row: u32,
    cell: u32,
}

impl Helpers {
    fn trace() -> Helpers {
        let tracer = Tracer::new();
        let call = Code::extra_if_taken("call z,0");
        let step = |label: &str, into_third: &str| StepDown {
            usual: call + tracer.cycles(label, &[]),
            into_third: call + tracer.cycles(label, &[into_third]),
        };
        let mut steps = HashMap::from([(
            "__down_other".to_owned(),
            step("__down_other", "jr c,.done"),
        )]);
        for stem in [
            "__down",
            "__pair_down_de",
            "__pair_down_hl",
            "__pair_down_de_level",
            "__pair_down_hl_level",
        ] {
            for label in [stem.to_owned(), format!("{stem}_again")] {
                steps.insert(label.clone(), step(&label, "ret c"));
            }
        }
        for stem in ["__pair_down_de", "__pair_down_hl"] {
            for label in [format!("{stem}_left"), format!("{stem}_right")] {
                steps.insert(label.clone(), step(&label, "ret c"));
            }
        }
        let cell_loop = |label: &str, next_cell: &str, next_row: &str| {
            let one = tracer.cycles(label, &[]);
            let cell = tracer.cycles(label, &[next_cell]) - one;
            let row = tracer.cycles(label, &[next_row]) - one - cell;
            CellLoop {
                once: one - row - cell,
                row,
                cell,
            }
        };
        Helpers {
            third: call + tracer.cycles("__third_hl", &[]),
            third_both: call + tracer.cycles("__third_both", &[]),
            steps,
            find_box: tracer.cycles("__box", &[]),
            saved_open: tracer.cycles("__saved_open", &[]),
            unsave: tracer.cycles("__unsave", &[]),
            paint: cell_loop("__paint", "djnz .cell", "jp nz,.row"),
            inked_paint: cell_loop("__inked_paint", "djnz .cell", "djnz .row"),
            inked_skipped: tracer.cycles("__inked_paint", &[])
                - tracer.cycles("__inked_paint", &["jp m,.next"]),
            save_cells: cell_loop("__save_cells", "ldir", "jp nz,.save"),
            restore_cells: cell_loop("__save_cells.restore", "ldir", "jp nz,.row"),
        }
    }
}

/// How many times `rows` lines from `y` down enter a new third.
pub fn thirds_entered(y: usize, rows: usize) -> u32 {
    ((y % 64 + rows - 1) / 64) as u32
}

impl StepDown {
    /// The time of all the steps in `rows` lines from `y` down.
    pub fn total(self, y: usize, rows: usize) -> u32 {
        let cells = ((y % 8 + rows - 1) / 8) as u32;
        let thirds = thirds_entered(y, rows);
        self.usual * (cells - thirds) + self.into_third * thirds
    }
}

impl CellLoop {
    pub fn cycles(self, columns: usize, rows: usize) -> u32 {
        self.once + rows as u32 * (self.row + self.cell * columns as u32)
    }
}
