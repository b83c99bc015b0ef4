//! Drawing a row of cells from tables: one for each line of a cell, by the cell's number.

use tapesmith_source::Result;

use super::{Row, RowTime, crossing, line_address, line_offset, taken};
use crate::codegen::code::ops;
use crate::codegen::oric::code::Code;
use crate::codegen::scroll::numbering::Sets;
use crate::codegen::scroll::output::{Output, PAGE, timed};
use crate::codegen::scroll::scenery::Cut;
use crate::codegen::scroll::{BAND, Scenery, check_size, too_rich};
use crate::link::Piece;

/// The bytes of the load and the store of one line of a cell.
const STORE_BYTES: usize = 6;

pub struct Plain<'a> {
    scenery: &'a Scenery,
    /// A cell's bytes. Number 0 has none: it is blank, and so are its neighbours.
    sets: Sets<Vec<u8>>,
    pickups: Vec<Vec<Vec<usize>>>,
    /// For each row, the bytes that follow its cells' numbers in their table.
    pub tails: Vec<Vec<String>>,
}

/// A walk along a row from right to left, which passes over the cells whose number is 0.
#[derive(Clone, Copy)]
pub struct Walk {
    /// The cycles for an empty column, for a cell without its own code, and once.
    empty: u32,
    cell: u32,
    once: u32,
}

impl Walk {
    /// Adds the loop. The code for a cell follows, with its number in A and its column in Y, and
    /// goes back to `skip`, which is [`Walk::SKIP`] bytes from the start.
    pub fn add(code: &mut Code, scenery: &Scenery) -> Walk {
        let start = timed(code, &format!("ldy #{}", scenery.width - 1));
        code.label("next");
        let mut column = timed(code, "lda (__table),y : bne cell");
        code.label("skip");
        column += timed(code, "dey : bpl next") + taken();
        let end = timed(code, "rts");
        code.label("cell");
        Walk {
            empty: column,
            cell: column + taken(),
            once: start + end - taken(),
        }
    }

    pub const SKIP: usize = 6;

    /// Its cycles over some numbers that are `offset` bytes into their table, given a cell's own.
    pub fn time(self, numbers: &[usize], offset: usize, own: impl Fn(usize) -> u32) -> u32 {
        let column = |(column, &number): (usize, &usize)| {
            let time = if number == 0 {
                self.empty
            } else {
                self.cell + own(number)
            };
            time + crossing(offset, column)
        };
        self.once + numbers.iter().enumerate().map(column).sum::<u32>()
    }
}

/// The cell in a column and a row.
pub fn cell(scenery: &Scenery, column: usize, row: usize) -> Cut {
    scenery.cut(column..column + 1, BAND * row..BAND * (row + 1))
}

impl<'a> Plain<'a> {
    pub fn new(scenery: &'a Scenery, out: &mut Output) -> Result<Plain<'a>> {
        let count = scenery.lines.div_ceil(BAND);
        check_size(out.entry, count * scenery.columns)?;
        let (across, down) = if scenery.is_across {
            (1, 0)
        } else {
            (0, scenery.step as isize)
        };
        let (mut rows, mut pickups) = (Vec::new(), Vec::new());
        let mut known = std::collections::HashSet::new();
        for row in 0..count {
            let mut cut_at = |column: usize| {
                let (x, y) = (column as isize, (BAND * row) as isize);
                if !scenery.has_ink(
                    x - across..x + 1 + across,
                    y - down..y + BAND as isize + down,
                ) {
                    return (vec![Vec::new()], Vec::new());
                }
                let cut = cell(scenery, column, row);
                if known.insert(cut.versions.clone()) {
                    out.charge(
                        BAND * cut.versions.len(),
                        column..column + 1,
                        BAND * row..BAND * (row + 1),
                    );
                }
                (cut.versions, cut.pickups)
            };
            let (cells, its_pickups): (Vec<_>, Vec<_>) =
                (0..scenery.columns).map(&mut cut_at).unzip();
            rows.push(cells);
            pickups.push(its_pickups);
        }
        let sets = Sets::new(&rows, Vec::new(), PAGE).map_err(|row| {
            let problem = format!(
                "has over {} different cells of 6x{BAND} pixels from line {} down",
                PAGE - 1,
                BAND * row
            );
            too_rich(out.entry, &problem)
        })?;
        check_size(out.entry, (sets.sets.len() - 1) * BAND * PAGE)?;
        Ok(Plain {
            scenery,
            sets,
            pickups,
            tails: vec![Vec::new(); count],
        })
    }

    /// Whether a row must say which set of tables it uses. Going down, it does so after its tail.
    fn has_sets(&self) -> bool {
        self.sets.sets.len() > 1
    }

    /// The bytes of a row in the table of numbers.
    pub fn stride(&self) -> usize {
        self.scenery.columns
            + self.tails[0].len()
            + usize::from(self.has_sets() && !self.scenery.is_across)
    }

    /// Adds the tables and `NAME__plain_row`, and gives its time.
    pub fn add(self, out: &mut Output) -> RowTime<'a> {
        let (scenery, name) = (self.scenery, &out.entry.name);
        self.add_numbers(out);
        self.add_lines(out);
        add_addresses(scenery, out);

        let lines = self.changing_lines();
        let mut code = Code::at(&out.label("plain_cells"));
        let walk = Walk::add(&mut code, scenery);
        let (first, before) = (code.bytes + 1, code.cycles);
        self.stores(&mut code, &lines, name);
        code.ops("jmp skip");
        let cell = code.cycles - before;
        out.own(code.piece().within_page());
        let mut aim = Code::at(&out.label("plain_row"));
        aim.about("Draws a row of the cells whose numbers are at __table.");
        self.aim(
            &mut aim,
            &lines,
            (&out.label("plain_cells"), first),
            "__scroll_high",
            name,
        );
        ops!(aim, "jmp {name}__plain_cells");
        out.own(aim.piece());

        let all = Vec::from_iter(0..BAND);
        let mut code = Code::at(&out.label("cell_background"));
        code.about("Draws cell A into the background, in the window's column Y.");
        self.stores(&mut code, &all, name);
        code.ops("rts");
        out.own(code.piece());
        let mut code = Code::at(&out.label("aim_background"));
        self.aim(
            &mut code,
            &all,
            (&out.label("cell_background"), 1),
            "__scroll_behind",
            name,
        );
        code.ops("rts");
        out.own(code.piece());

        Box::new(move |Row { number, column, .. }| {
            let numbers = &self.sets.rows[number].1[column..][..scenery.width];
            let offset = number * self.stride() + column;
            let is_read = self.has_sets() && !scenery.is_across;
            let set = if is_read {
                crossing(offset, self.stride() - 1)
            } else {
                0
            };
            aim.cycles + set + walk.time(numbers, offset, |_| cell)
        })
    }

    /// The lines of a cell that scrolling can change. In split-line scenery those are the odd ones.
    fn changing_lines(&self) -> Vec<usize> {
        let cells = || self.sets.sets.iter().flat_map(|set| &set.items);
        let has_ink = |line: usize| {
            cells().any(|cell| {
                cell.get(line)
                    .is_some_and(|&byte| byte != self.scenery.blank())
            })
        };
        let period = if self.scenery.is_across {
            BAND
        } else {
            self.scenery.step
        };
        let changes = |line: &usize| (line % period..BAND).step_by(period).any(has_ink);
        (0..BAND).filter(changes).collect()
    }

    fn stores(&self, code: &mut Code, lines: &[usize], name: &str) {
        code.ops("tax");
        for line in lines {
            match self.has_sets() {
                true => ops!(code, "lda {name}__set_0+{},x : sta $ffff,y", PAGE * line),
                false => ops!(code, "lda {name}__line_{line},x : sta $ffff,y"),
            }
        }
    }

    /// Points the stores that start `first` bytes into a routine at the row's lines and its set.
    fn aim(
        &self,
        code: &mut Code,
        lines: &[usize],
        (stores, first): (&str, usize),
        high: &str,
        name: &str,
    ) {
        let places = || (first..).step_by(STORE_BYTES).zip(lines);
        ops!(code, "ldx {name}__line");
        for (at, line) in places() {
            ops!(code, "lda __scroll_low+{line},x : sta {stores}+{}", at + 4);
            ops!(code, "lda {high}+{line},x : sta {stores}+{}", at + 5);
        }
        if !self.has_sets() {
            return;
        }
        if self.scenery.is_across {
            ops!(code, "ldx {name}__row : lda {name}__sets,x : clc");
        } else {
            ops!(
                code,
                "lda {name}__cells : sta __other : lda {name}__cells+1 : sta __other+1"
            );
            ops!(code, "ldy #{} : lda (__other),y : clc", self.stride() - 1);
        }
        let mut reached = 0;
        for (at, &line) in places() {
            ops!(code, "adc #{} : sta {stores}+{}", line - reached, at + 2);
            reached = line;
        }
    }

    fn add_numbers(&self, out: &mut Output) {
        let table = out.label("numbers");
        let name = &out.entry.name;
        let page = |set: usize| format!(">{name}__set_{set}");
        let mut bytes = Vec::new();
        for (row, (set, numbers)) in self.sets.rows.iter().enumerate() {
            for (number, pickups) in numbers.iter().zip(&self.pickups[row]) {
                out.patch(pickups, &table, bytes.len(), 1);
                bytes.push(number.to_string());
            }
            bytes.extend(self.tails[row].iter().cloned());
            bytes.resize((row + 1) * self.stride(), page(*set));
        }
        // A patch changes a word, so the last number has a byte after it.
        bytes.push("0".into());
        out.own(out.bytes(&table, &bytes).aligned(PAGE as u32));
        if self.has_sets() && self.scenery.is_across {
            let pages = Vec::from_iter(self.sets.rows.iter().map(|(set, _)| page(*set)));
            out.own(out.bytes(&out.label("sets"), &pages).within_page());
        }
    }

    /// With several sets each table takes a whole page, so that a row changes only high bytes.
    fn add_lines(&self, out: &mut Output) {
        let blank = self.scenery.blank();
        for (number, set) in self.sets.sets.iter().enumerate() {
            let table = |line: usize| {
                Vec::from_iter(
                    set.items
                        .iter()
                        .map(|cell| *cell.get(line).unwrap_or(&blank)),
                )
            };
            let mut pages = Vec::new();
            for line in 0..BAND {
                if self.has_sets() {
                    pages.resize(PAGE * line, blank);
                    pages.extend(table(line));
                } else {
                    out.own(
                        Piece::bytes(out.label(&format!("line_{line}")), table(line)).within_page(),
                    );
                }
            }
            out.own(Piece::bytes(out.label(&format!("set_{number}")), pages).aligned(PAGE as u32));
        }
    }
}

/// Adds the address of each line on the screen and in the background, by `NAME__line`.
fn add_addresses(scenery: &Scenery, out: &mut Output) {
    let screen = |line| format!("${:04X}", line_address(scenery, line));
    let background = |line| format!("background+{}", line_offset(scenery, line));
    let tables: [(_, _, &dyn Fn(usize) -> String); 3] = [
        ("__scroll_low", '<', &screen),
        ("__scroll_high", '>', &screen),
        ("__scroll_behind", '>', &background),
    ];
    for (label, half, address) in tables {
        let entry = |line: usize| {
            let within = line.checked_sub(BAND).filter(|&line| line < scenery.height);
            format!("{half}({})", within.map_or("__scroll_dump".into(), address))
        };
        let entries = Vec::from_iter((0..scenery.height + 2 * BAND).map(entry));
        out.share(out.bytes(label, &entries).within_page());
    }
}
