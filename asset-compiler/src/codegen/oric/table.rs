//! The `table` blitter: one short loop reads every image of a sprite.
//!
//! The data is stored by column: a table holds one column's masks for every row of every image, the
//! next table the next column's, and so on. X is then the row, the same for all of them, and Y is
//! free for the screen. X reaches 256 rows, so a larger sprite has one loop for each bank of
//! images.

use std::ops::Range;

use super::code::{Code, Cycles, ops, plus};
use super::shape::{Cell, Image, Look, PIXELS, Row, Shape};

/// A loop is unrolled for at most so many cells.
const UNROLLED_CELLS: usize = 12;

/// A loop over an image's rows, with the first of them in X.
pub struct RowLoop {
    rows: usize,
    /// How many rows one turn draws.
    pub group: usize,
    pitch: usize,
}

impl RowLoop {
    /// For rows of `width` cells that reach as far as column `end`.
    pub fn new(shape: &Shape, width: usize, end: usize) -> RowLoop {
        let (rows, pitch) = (shape.rows, shape.pitch());
        // The rows of a group share a pointer, so Y has to reach the end of its last.
        let fits = |&group: &usize| group * width <= UNROLLED_CELLS && group * pitch + end <= 256;
        let group = (1..=rows).rev().find(fits).unwrap_or(1);
        RowLoop { rows, group, pitch }
    }

    /// Writes the loop round the rows of a group, and gives the cycles of the loop itself. The
    /// `pointers` move down together, and have the same low byte.
    pub fn write(
        &self,
        code: &mut Code,
        pointers: &[&str],
        row: &mut dyn FnMut(&mut Code, usize),
    ) -> Cycles {
        let RowLoop { rows, group, pitch } = *self;
        let turns = (rows - 1) / group;
        if turns > 0 {
            ops!(code, "txa : clc : adc #{} : sta __last", turns * group);
            code.label("rows");
        }
        let mut fixed = code.take();
        for phase in 0..group {
            row(code, phase);
            if phase == (rows - 1) % group && turns > 0 {
                code.ops("cpx __last : bne more");
                fixed += code.take().times((turns + 1) as f64) + Code::taken().times(turns as f64);
            }
            if phase == (rows - 1) % group {
                code.ops("rts");
                fixed += code.take();
                code.label("more");
            }
        }
        if turns > 0 {
            // The carry is still clear if the test for the end came last.
            if !rows.is_multiple_of(group) {
                code.ops("clc");
            }
            let down = group * pitch;
            ops!(code, "lda {} : adc #{down}", pointers[0]);
            for pointer in pointers {
                ops!(code, "sta {pointer}");
            }
            let carries: Vec<_> = pointers.iter().map(|to| format!("inc {to}+1")).collect();
            code.unless("bcc", "same", &carries.join(" : "), down as f64 / 256.0);
            code.repeat(group, "inx");
            code.ops("jmp rows");
            fixed += code.take().times(turns as f64);
        }
        fixed
    }
}

/// The tables of some images.
pub struct Tables<'a> {
    /// The label of the first.
    pub name: String,
    shape: &'a Shape,
    /// The masks of each column, the pixels of each, then inks and places for each change in a row.
    /// In all but the places, 0 means that there is nothing to do.
    tables: Vec<Vec<u8>>,
    /// The most changes of ink in a row.
    pub changes: usize,
    row_loop: RowLoop,
}

/// A test of one table's byte, and what the loop then spends.
struct Test {
    table: usize,
    zero: Cycles,
    other: Cycles,
}

impl<'a> Tables<'a> {
    pub fn new(name: String, shape: &'a Shape, images: &[&Image]) -> Tables<'a> {
        let row_loop = RowLoop::new(shape, shape.columns.len(), shape.columns.end);
        let group = row_loop.group;
        let rows = || images.iter().flat_map(|image| image.iter().enumerate());
        let table = |byte: &dyn Fn(usize, &Row) -> u8| {
            rows().map(|(index, row)| byte(index, row)).collect()
        };
        let mask = |cell: Cell| match cell.solid {
            _ if cell.is_clear() => 0,
            PIXELS if !shape.split => 0x40,
            solid => !solid,
        };
        let pixels = |cell: Cell| if cell.ink == 0 { 0 } else { 0x40 | cell.ink };
        let mut tables: Vec<Vec<u8>> = Vec::new();
        tables.extend(
            shape
                .columns
                .clone()
                .map(|column| table(&|_, row| mask(row.cells[column]))),
        );
        tables.extend(
            shape
                .columns
                .clone()
                .map(|column| table(&|_, row| pixels(row.cells[column]))),
        );
        let changes = rows().map(|(_, row)| row.changes.len()).max().unwrap_or(0);
        for nth in 0..changes {
            tables.push(table(&|_, row| {
                row.changes.get(nth).map_or(0, |change| change.ink)
            }));
            tables.push(table(&|index, row| {
                row.changes.get(nth).map_or(0, |change| {
                    (shape.offset(index % group, change.column) + 40) as u8
                })
            }));
        }
        Tables {
            name,
            shape,
            tables,
            changes,
            row_loop,
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.tables.concat()
    }

    /// The length of each table.
    pub fn stride(&self) -> usize {
        self.tables[0].len()
    }

    /// How many images one loop can reach.
    pub fn images_in_bank(&self) -> usize {
        256 / self.shape.rows
    }

    /// The loop that draws any of `images` at `(__screen)`, given X = its first row counted from
    /// theirs; and the cycles for each of them.
    pub fn routine(&self, name: &str, images: Range<usize>, look: Look) -> (Code, Vec<Cycles>) {
        let rows = self.shape.rows;
        let bank = images.start * rows..images.end * rows;
        let mut code = Code::at(name);
        code.about("Draws an image from the tables. In, X = its first row.");
        let mut tests = Vec::new();
        let fixed = self
            .row_loop
            .write(&mut code, &["__screen"], &mut |code, phase| {
                tests.push(self.row(code, &bank, phase, look))
            });
        let row = |image: usize, row: usize| -> Cycles {
            let byte = |test: &Test| self.tables[test.table][image * rows + row];
            tests[row % self.row_loop.group]
                .iter()
                .map(|test| {
                    if byte(test) == 0 {
                        test.zero
                    } else {
                        test.other
                    }
                })
                .sum()
        };
        let cycles = images
            .map(|image| fixed + (0..rows).map(|index| row(image, index)).sum())
            .collect();
        (code, cycles)
    }

    /// The operand that reads a row of a group from one of the tables, for a bank that starts at
    /// row `first`.
    fn operand(&self, table: usize, first: usize, phase: usize) -> String {
        format!(
            "{},x",
            plus(&self.name, table * self.stride() + first + phase)
        )
    }

    /// The code for one row of a group. It leaves out whatever no image of the bank needs there.
    fn row(&self, code: &mut Code, bank: &Range<usize>, phase: usize, look: Look) -> Vec<Test> {
        let shape = self.shape;
        let width = self.shape.columns.len();
        let rows = || {
            bank.clone()
                .filter(|row| row % shape.rows % self.row_loop.group == phase)
        };
        let filled = |table: usize| rows().filter(|&row| self.tables[table][row] != 0).count();
        let read = |code: &mut Code, mnemonic: &str, table: usize| {
            code.indexed(
                &format!("{mnemonic} {}", self.operand(table, bank.start, phase)),
                bank.len() / 2,
            );
        };
        let mut tests = Vec::new();
        // Loads a table's byte and writes `then`, which is skipped for 0 unless the byte is never
        // that.
        let mut test = |code: &mut Code,
                        table: usize,
                        may_be_zero: bool,
                        next: &str,
                        then: &dyn Fn(&mut Code)| {
            read(code, "lda", table);
            if may_be_zero {
                ops!(code, "beq {next}");
            }
            let load = code.take();
            then(code);
            tests.push(Test {
                table,
                zero: load + Code::taken(),
                other: load + code.take(),
            });
            tests.len() - 1
        };
        let all = rows().count();

        for inks in (0..self.changes).map(|nth| 2 * (width + nth)) {
            if look != Look::Shadow && filled(inks) > 0 {
                let next = format!("inked{phase}_{inks}");
                test(code, inks, filled(inks) < all, &next, &|code| {
                    read(code, "ldy", inks + 1);
                    code.ops("sta (__screen),y");
                });
                code.label(&next);
            }
        }
        // Pairs of tests of which the second is made only if the first passes.
        let mut nested = Vec::new();
        for (masks, column) in shape.columns.clone().enumerate() {
            let pixels = masks + width;
            let y = shape.offset(phase, column as i32);
            let first = if look == Look::Ghost { pixels } else { masks };
            if filled(first) == 0 {
                continue;
            }
            let show = format!("show{phase}_{column}");
            let next = format!("next{phase}_{column}");
            let has_pixels = look == Look::Whole && filled(pixels) > 0;
            let put = format!("ldy #{} : sta (__screen),y", y + 40);
            let outer = test(code, first, filled(first) < all, &next, &|code| {
                ops!(code, "ldy #{y}");
                match (shape.split, look) {
                    (true, Look::Ghost) => {
                        code.indexed("lda (__screen),y", y);
                        ops!(code, "bmi {next}");
                        read(code, "lda", pixels);
                        code.ops(&put);
                    }
                    (true, _) => {
                        code.indexed("and (__screen),y", y);
                        ops!(
                            code,
                            "bmi {next} : cmp #$40 : bcc {show} : sta (__screen),y"
                        );
                        code.label(&show);
                    }
                    (false, _) => {
                        code.indexed(
                            if look == Look::Ghost {
                                "ora (__screen),y"
                            } else {
                                "and (__screen),y"
                            },
                            y,
                        );
                        if has_pixels {
                            read(code, "ora", pixels);
                        }
                        code.ops("sta (__screen),y");
                    }
                }
            });
            if shape.split && has_pixels {
                let inner = test(
                    code,
                    pixels,
                    filled(pixels) < filled(masks),
                    &next,
                    &|code| code.ops(&put),
                );
                nested.push((outer, inner));
            }
            code.label(&next);
        }
        for (outer, inner) in nested {
            let skipping = std::mem::take(&mut tests[inner].zero);
            tests[outer].other += skipping;
            tests[inner].other += skipping.times(-1.0);
        }
        tests
    }
}
