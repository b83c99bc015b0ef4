//! The start of a routine: from a frame and a position to a screen address, and to the code or data
//! for them.

use crate::link::Piece;

use super::art::Art;
use super::code::{Code, Output, ops};

/// Pages from the main screen to the background.
pub const BACKGROUND_PAGES: &str = "0+(background>>8)-$40";

/// The bitmap that a routine works on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Surface {
    Main,
    /// The one that `screen_select` chose.
    Selected,
    Background,
}

/// A label, and the surface that its routine works on. A blitter makes a routine for each.
pub struct Start {
    pub label: String,
    pub surface: Surface,
}

/// Makes a routine with `write` for each of `starts`, and gives what it returns for the first.
pub fn for_each_start<T>(starts: &[Start], write: impl FnMut(&Start) -> T) -> T {
    let mut results: Vec<_> = starts.iter().map(write).collect();
    results.swap_remove(0)
}

/// From D = y and E = x to the address of that byte in `high` and `low`, which are H and L or D and
/// E. A is the low byte too, and HL is changed either way.
pub fn address(code: &mut Code, surface: Surface, high: char, low: char) {
    code.ops("ld l,d : ld h,__rows>>8 : ld a,e : rrca : rrca : rrca : and 31 : or (hl) : inc h");
    match surface {
        Surface::Main => ops!(code, "ld {high},(hl) : ld {low},a"),
        Surface::Selected => ops!(
            code,
            "ld e,a : ld a,(__screen) : or (hl) : ld {high},a : ld a,e"
        ),
        Surface::Background => {
            ops!(
                code,
                "ld e,a : ld a,{BACKGROUND_PAGES} : add a,(hl) : ld {high},a : ld a,e"
            )
        }
    }
    if surface != Surface::Main && low != 'e' {
        ops!(code, "ld {low},a");
    }
}

/// What tells a sprite's routines or tables apart: the frame in A, y modulo 8 in D, and the shift
/// in E.
#[derive(Clone, Copy)]
pub struct Index {
    pub frames: usize,
    pub by_line: bool,
    /// 8 if the shift does not count.
    pub step: usize,
}

impl Index {
    /// By frame and shift.
    pub fn of(art: &Art) -> Index {
        Index {
            frames: art.frames(),
            by_line: false,
            step: art.step,
        }
    }

    /// Each frame, line and shift, in the order of a table.
    pub fn cases(self) -> impl Iterator<Item = (usize, usize, usize)> {
        let lines = self.lines();
        let shifts = 8 / self.step;
        (0..self.len()).map(move |at| {
            (
                at / shifts / lines,
                at / shifts % lines,
                at % shifts * self.step,
            )
        })
    }

    /// A case's place in a table.
    pub fn position(self, frame: usize, y: usize, shift: usize) -> usize {
        (frame * self.lines() + y % self.lines()) * (8 / self.step) + shift / self.step
    }

    fn lines(self) -> usize {
        if self.by_line { 8 } else { 1 }
    }

    fn len(self) -> usize {
        self.frames * self.lines() * (8 / self.step)
    }

    /// The registers that add to the frame, each with the lowest of its three low bits that counts.
    fn fields(self) -> impl Iterator<Item = (char, u32)> {
        let shift = (self.step < 8).then_some(('e', self.step.trailing_zeros()));
        self.by_line.then_some(('d', 0)).into_iter().chain(shift)
    }

    /// The position, times 2 to the power `scale`, into A. It must fit.
    fn to_a(self, code: &mut Code, scale: u32) {
        let mut is_empty = self.frames == 1;
        let mut lowest = 0;
        for (register, bit) in self.fields() {
            let mask = 7 >> bit << bit;
            if is_empty {
                ops!(code, "ld a,{register} : and {mask}");
            } else {
                code.rotate(3);
                ops!(code, "xor {register} : and {} : xor {register}", 255 - mask);
            }
            is_empty = false;
            lowest = bit;
        }
        code.rotate(scale as i32 - lowest as i32);
    }

    /// Loads BC with this case's entry of `words`. It changes A and HL.
    pub fn look_up(self, code: &mut Code, out: &mut Output, table: &str, words: &[String]) {
        if words.iter().all(|word| *word == words[0]) {
            return ops!(code, "ld bc,{}", words[0]);
        }
        let mut list = Code::words(table, words);
        let piece = list.about("An address for each case.").piece();
        if words.len() <= 128 {
            self.to_a(code, 1);
            let piece = in_page(code, piece, words.len() * 2);
            ops!(
                code,
                "ld l,a : ld h,{table}>>8 : ld c,(hl) : inc l : ld b,(hl)"
            );
            return own_once(out, piece);
        }
        self.to_hl(code);
        ops!(
            code,
            "add hl,hl : ld bc,{table} : add hl,bc : ld c,(hl) : inc hl : ld b,(hl)"
        );
        own_once(out, piece);
    }

    /// The position into HL. It changes A.
    fn to_hl(self, code: &mut Code) {
        code.ops("ld l,a : ld h,0");
        for (register, bit) in self.fields() {
            code.repeat(3 - bit as usize, "add hl,hl");
            ops!(code, "ld a,{register}");
            code.repeat(bit as usize, "rrca");
            ops!(code, "and {} : or l : ld l,a", 7 >> bit);
        }
    }

    /// Points HL at this case's byte of `table`. It changes A and BC.
    pub fn point(self, code: &mut Code, table: &str, is_in_page: bool) {
        if is_in_page {
            self.to_a(code, 0);
            ops!(code, "add a,{table}&255 : ld l,a : ld h,{table}>>8");
        } else {
            self.to_hl(code);
            ops!(code, "ld bc,0+{table} : add hl,bc");
        }
    }

    /// Chooses among `routines` now, for a jump that is made later. It changes A, BC and HL.
    pub fn switch(
        self,
        code: &mut Code,
        out: &mut Output,
        table: &str,
        routines: &[String],
    ) -> Switch {
        if routines.iter().all(|routine| *routine == routines[0]) {
            Switch {
                target: routines[0].clone(),
                cycles: 0,
            }
        } else if routines.len() <= 64 {
            self.to_a(code, 2);
            Switch::by_a(code, out, table, routines)
        } else {
            self.look_up(code, out, table, routines);
            Switch::by_bc(code)
        }
    }
}

/// A jump whose address the routine has patched, so that no register has to hold it.
pub struct Switch {
    target: String,
    cycles: u32,
}

impl Switch {
    /// Chooses the routine at BC.
    pub fn by_bc(code: &mut Code) -> Switch {
        code.ops("ld (.go+1),bc");
        Switch {
            target: "0".into(),
            cycles: 0,
        }
    }

    /// Chooses the routine whose place in `routines` is a quarter of A, and leaves its low address
    /// in A.
    pub fn by_a(code: &mut Code, out: &mut Output, table: &str, routines: &[String]) -> Switch {
        let mut jumps = Code::at(table);
        for routine in routines {
            ops!(jumps, "jp {routine} : nop");
        }
        let piece = in_page(
            code,
            jumps.about("A jump for each case.").piece(),
            jumps.bytes,
        );
        own_once(out, piece);
        code.ops("ld (.go+1),a");
        Switch {
            target: table.into(),
            cycles: Code::cycles_of("jp 0"),
        }
    }

    /// Makes the jump, with `jp`, `call`, or a condition such as `jp z,`.
    pub fn go(&self, code: &mut Code, how: &str) {
        code.label(".go");
        ops!(
            code,
            "{how}{}{}",
            if how.ends_with(',') { "" } else { " " },
            self.target
        );
        code.cycles += self.cycles;
    }
}

/// Turns an offset in A into a table's low address. A large table is worth a page's start, which
/// saves that.
fn in_page(code: &mut Code, table: Piece, bytes: usize) -> Piece {
    if bytes >= 128 {
        return table.aligned(256);
    }
    ops!(code, "add a,{}&255", table.name);
    table.within_page()
}

/// The entries for each surface share their tables.
fn own_once(out: &mut Output, piece: Piece) {
    if !out.has(&piece.name) {
        out.own(piece);
    }
}

/// Moves D and E to the corner of the art's bounds, and then chooses by y modulo 8 and by how many
/// bytes wide they are there. `routine` names the one for a width and a line; with several, each
/// later one's jumps follow the first's at a distance that is returned.
pub fn switch_by_box(
    code: &mut Code,
    out: &mut Output,
    table: &str,
    art: &Art,
    routines: &[&dyn Fn(usize, usize) -> String],
) -> (Switch, usize) {
    code.add(&['e'], art.bounds.left as i32);
    code.add(&['d'], art.bounds.top as i32);
    let widths = widths(art);
    if widths.len() == 1 {
        code.ops("ld a,d : and 7");
    } else {
        // The first shift at which it spills into one more byte.
        let spills = 8 * widths[1] + 1 - art.bounds.width;
        ops!(
            code,
            "ld a,e : and {} : cp {spills} : ld a,d : rla : and 15",
            8 - art.step
        );
    }
    code.ops("add a,a : add a,a");
    let cases = |routine: &&dyn Fn(usize, usize) -> String| {
        (0..8)
            .flat_map(|line| widths.iter().map(move |&columns| routine(columns, line)))
            .collect::<Vec<_>>()
    };
    let names: Vec<_> = routines.iter().flat_map(cases).collect();
    (Switch::by_a(code, out, table, &names), 32 * widths.len())
}

/// The widths in bytes that the art's bounds take, the wider first.
pub fn widths(art: &Art) -> Vec<usize> {
    let mut widths: Vec<_> = art.shifts().map(|shift| art.columns(shift)).collect();
    widths.sort_unstable_by(|a, b| b.cmp(a));
    widths.dedup();
    widths
}
