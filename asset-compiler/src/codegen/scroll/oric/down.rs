//! The compiled scroller down, which moves two lines at a time.
//!
//! Each row of the map has a loop over its pairs of lines. The loop loads a byte once for all the
//! columns that have it, and leaves out the columns that are the same all the way down. Those
//! change only where they meet the row above or below, and each of the two edges has its own code.

use std::collections::{BTreeMap, HashMap};

use tapesmith_source::Result;

use super::plain::{Plain, cell};
use super::{Row, RowTime, crossing, line_address, taken};
use crate::codegen::code::ops;
use crate::codegen::oric::LINE_BYTES;
use crate::codegen::oric::code::Code;
use crate::codegen::scroll::numbering::Numbering;
use crate::codegen::scroll::output::{Output, PAGE, timed};
use crate::codegen::scroll::scenery::Cut;
use crate::codegen::scroll::{BAND, Scenery, check_size};
use crate::link::Piece;

/// The pairs of lines in a row.
const PAIRS: usize = BAND / 2;

/// The furthest back that a branch reaches.
const BRANCH_REACH: usize = 128;

/// The stores of one pair of lines: for each source, the offsets from the pair's first byte.
type Stores<T> = BTreeMap<T, Vec<usize>>;

/// A table of a byte for each pair, and for one that pickups change, its offset in the row's pair
/// and those pickups.
type Source = (usize, Option<(usize, Vec<usize>)>);

/// The cycles of a row's routines.
#[derive(Clone, Copy)]
struct Times {
    /// The top edge's and the bottom edge's.
    edges: [u32; 2],
    body: Body,
}

#[derive(Clone, Copy, Default)]
struct Body {
    /// For each pair, and once.
    pair: u32,
    once: u32,
    /// What a pair takes more if the next is in another page.
    carry: u32,
}

struct Maker<'a, 'b> {
    scenery: &'a Scenery,
    out: &'a mut Output<'b>,
    tables: Numbering<Vec<u8>>,
    bodies: HashMap<Stores<Source>, (String, Body)>,
    edges: HashMap<Stores<u8>, (String, u32)>,
    bytes: usize,
}

/// Adds `NAME__quick_row`, and gives its time. The rows' tails get their routines' addresses.
pub fn generate<'a>(
    scenery: &'a Scenery,
    plain: &mut Plain,
    out: &mut Output,
) -> Result<RowTime<'a>> {
    let mut maker = Maker {
        scenery,
        out,
        tables: Numbering::new(),
        bodies: HashMap::new(),
        edges: HashMap::new(),
        bytes: 0,
    };
    let mut rows = Vec::new();
    for (row, tail) in plain.tails.iter_mut().enumerate() {
        let (labels, times) = maker.row(row);
        tail.extend(
            labels
                .iter()
                .flat_map(|label| [format!("<{label}"), format!(">{label}")]),
        );
        rows.push(times);
        check_size(maker.out.entry, maker.bytes)?;
    }
    let tables = maker.tables.items.concat();
    out.own(Piece::bytes(out.label("pairs"), tables).aligned(PAIRS as u32));
    let own = add_driver(scenery, out);

    let stride = plain.stride();
    Ok(Box::new(move |row: Row| {
        let Times { edges, body } = rows[row.number];
        let edge = usize::from(!row.is_forward);
        let read = |at: usize| crossing(row.number * stride, scenery.width + at);
        let reading: u32 = [2 * edge, 2 * edge + 1, 4, 5].map(read).iter().sum();
        let lines = row.line.max(BAND) - BAND..row.line.min(scenery.height);
        let pair = |line| {
            let carries = line_address(scenery, line) % PAGE + 2 * LINE_BYTES >= PAGE;
            body.pair + if carries { body.carry } else { 0 }
        };
        own(row) + reading + edges[edge] + body.once + lines.step_by(2).map(pair).sum::<u32>()
    }))
}

impl Maker<'_, '_> {
    /// Gives the labels of a row's top edge, bottom edge and loop, and their cycles.
    fn row(&mut self, row: usize) -> ([String; 3], Times) {
        let scenery = self.scenery;
        let mut body = Stores::<Source>::new();
        let mut edges = [Stores::new(), Stores::new()];
        for column in 0..scenery.width {
            let Cut { pickups, versions } = cell(scenery, column, row);
            for line in 0..2 {
                let offset = column + line * LINE_BYTES;
                let table =
                    |bytes: &Vec<u8>| Vec::from_iter(bytes[line..].iter().step_by(2).copied());
                let tables = Vec::from_iter(versions.iter().map(table));
                let byte = tables[0][0];
                if tables.iter().flatten().any(|&other| other != byte) {
                    let changing = (!pickups.is_empty()).then(|| (offset, pickups.clone()));
                    let source = (self.tables.number(&tables), changing);
                    body.entry(source).or_default().push(offset);
                    continue;
                }
                let top = (BAND * row + line) as isize;
                for (edge, next) in edges.iter_mut().zip([top - 2, top + BAND as isize]) {
                    if (0..2).any(|picture| scenery.byte(picture, column as isize, next) != byte) {
                        edge.entry(byte).or_default().push(offset);
                    }
                }
            }
        }
        let before = self.bytes;
        let [(top, top_time), (bottom, bottom_time)] = edges.map(|stores| self.edge(stores));
        let (label, body) = self.body(body);
        self.out.charge(
            self.bytes - before,
            0..scenery.width,
            BAND * row..BAND * (row + 1),
        );
        let edges = [top_time, bottom_time];
        ([top, bottom, label], Times { edges, body })
    }

    fn edge(&mut self, stores: Stores<u8>) -> (String, u32) {
        if let Some(known) = self.edges.get(&stores) {
            return known.clone();
        }
        let label = self.out.label(&format!("edge_{}", self.edges.len()));
        let mut code = Code::at(&label);
        let mut index = None;
        for (byte, offsets) in &stores {
            ops!(code, "lda #{byte}");
            store(&mut code, offsets, &mut index);
        }
        code.ops("rts");
        self.out.own(code.piece());
        self.bytes += code.bytes;
        self.edges.insert(stores, (label.clone(), code.cycles));
        (label, code.cycles)
    }

    /// A loop from pair X up to the pair in `__last`. The carry is clear.
    fn body(&mut self, stores: Stores<Source>) -> (String, Body) {
        if let Some(known) = self.bodies.get(&stores) {
            return known.clone();
        }
        let label = self.out.label(&format!("row_{}", self.bodies.len()));
        let mut code = Code::at(&label);
        let mut body = Body::default();
        if !stores.is_empty() {
            let mut index = None;
            for ((table, changing), offsets) in &stores {
                if let Some((_, pickups)) = changing {
                    self.out
                        .patch(pickups, &label, code.bytes + 1, PAIRS as i32);
                }
                ops!(code, "lda {}+{},x", self.out.label("pairs"), PAIRS * table);
                store(&mut code, offsets, &mut index);
            }
            ops!(
                code,
                "lda __screen : adc #{} : sta __screen : bcc same",
                2 * LINE_BYTES
            );
            let carry = timed(&mut code, "inc __screen+1");
            code.label("same");
            code.ops("inx : cpx __last");
            let last_pair = if code.bytes + 2 <= BRANCH_REACH {
                ops!(code, "bne {label}");
                code.cycles += taken();
                taken()
            } else {
                code.ops("beq done");
                timed(&mut code, &format!("jmp {label}")) - taken()
            };
            body.pair = code.cycles - carry + taken();
            body.carry = carry - taken();
            code.label("done");
            body.once = timed(&mut code, "rts") - last_pair;
        } else {
            body.once = timed(&mut code, "rts");
        }
        let piece = code.piece();
        self.out.own(if code.bytes <= PAGE {
            piece.within_page()
        } else {
            piece
        });
        self.bytes += code.bytes;
        self.bodies.insert(stores, (label.clone(), body));
        (label, body)
    }
}

/// Stores A at some offsets from `__screen`. `index` follows Y.
fn store(code: &mut Code, offsets: &[usize], index: &mut Option<usize>) {
    let mut offsets = offsets.to_vec();
    offsets.sort_unstable();
    for offset in offsets {
        match index.replace(offset) {
            Some(last) if last + 1 == offset => code.ops("iny"),
            _ => ops!(code, "ldy #{offset}"),
        }
        code.ops("sta (__screen),y");
    }
}

/// Adds `NAME__quick_row`, and gives its own cycles.
fn add_driver(scenery: &Scenery, out: &mut Output) -> impl Fn(Row) -> u32 + use<> {
    let (name, width, height) = (&out.entry.name, scenery.width, scenery.height);
    let mut code = Code::at(&out.label("quick_row"));
    code.about("Draws the edge of a row that leads, and then its pairs of lines. A is the way.");
    ops!(code, "ldx {name}__line : ldy #{width} : asl : bcc edge");
    let back = timed(
        &mut code,
        &format!("txa : adc #{} : tax : ldy #{}", BAND - 3, width + 2),
    );
    code.label("edge");
    ops!(
        code,
        "jsr call : lda #{} : sec : sbc {name}__line : lsr : cmp #{PAIRS} : bcc short",
        BAND + height
    );
    let whole = timed(&mut code, &format!("lda #{PAIRS}"));
    code.label("short");
    ops!(
        code,
        "sta __last : lda #{BAND} : sec : sbc {name}__line : bcs cut"
    );
    let uncut = timed(&mut code, "lda #0");
    code.label("cut");
    ops!(
        code,
        "lsr : sta __first : asl : adc {name}__line : tax : ldy #{}",
        width + 4
    );
    let own = code.cycles - back - whole - uncut;
    code.label("call");
    code.ops("lda __scroll_low,x : sta __screen : lda __scroll_high,x : sta __screen+1");
    code.ops("lda (__table),y : sta __vector : iny : lda (__table),y : sta __vector+1");
    code.ops("ldx __first : clc : jmp (__vector)");
    let calls = 2 * (code.cycles - own - back - whole - uncut);
    out.own(code.piece().within_page());
    move |Row {
              line, is_forward, ..
          }| {
        let either = |is_taken: bool, skipped: u32| if is_taken { taken() } else { skipped };
        own + calls
            + either(is_forward, back)
            + either(line > height, whole)
            + either(line <= BAND, uncut)
    }
}
