//! A dialect's comments, names, numbers and operators, as data.

use tapesmith_machine::Cpu;

use crate::Instruction;
use crate::cursor::CharSet;
use crate::value::{Binary, Unary};

/// What the shared parts need to know of a dialect.
#[derive(Clone, Copy)]
pub struct Syntax {
    /// What it assembles for.
    pub cpu: Cpu,
    /// How it writes comments and numbers, and how its labels are scoped.
    pub family: Family,
    /// The bytes that may start a name.
    pub name_start: CharSet,
    /// The bytes that may go on with one.
    pub name: CharSet,
    /// What a backslash means between double quotes.
    pub escapes: Escapes,
    /// How tightly each [`Binary`] operator binds; 0 if the dialect lacks it. See [`precedences`].
    pub precedence: [u8; Binary::COUNT],
    /// The operand of `-`, `~`, `!` and `not` takes in every operator tighter than this.
    pub sign_reach: u8,
    /// The same for the operators that pick the high or the low byte.
    pub byte_reach: u8,
    /// The operators that are written as words.
    pub words: &'static [(&'static str, Word)],
    /// The names that it defines itself. Each starts with an underscore.
    pub constants: &'static [(&'static str, i32)],
    /// The same for strings.
    pub texts: &'static [(&'static str, &'static str)],
    /// What a comparison that holds gives.
    pub truth: i32,
    /// The bits that arithmetic keeps.
    pub mask: i32,
    /// Whether a byte that does not fit is an error, as against a warning.
    pub strict_bytes: bool,
    /// Whether a word that does not fit, and bytes written twice, are errors.
    pub strict: bool,
    /// How the raw output is laid out.
    pub output: Output,
    /// Where code goes if nothing says.
    pub origin: u16,
    /// Reads back an instruction, for listings and cycle counts.
    pub disassemble: fn(&[u8], u16) -> Option<Instruction>,
}

/// The assembler that a dialect takes after.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Family {
    /// Colons between statements, C comments, modules, `.local` and numbered labels.
    Sjasmplus,
    /// One statement a line, `$` ignored in names and numbers, labels declared `local`.
    Pasmo,
    /// C comments, `*` for the address, nested blocks, `@cheap` labels.
    Xa,
}

/// What a backslash means between double quotes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Escapes {
    /// Itself.
    None,
    /// A letter follows, as in `\n`. Before anything else it stands for itself.
    Letters,
    /// As in C, with `\x41` and `\101`.
    Numbers,
}

/// How the raw output is laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Output {
    /// From the lowest address to the highest, with zeros in the gaps.
    Image,
    /// All the bytes in order. The program still has each at its own address.
    Joined,
    /// All the bytes in order, and that is how they load too.
    LoadedJoined,
}

/// An operator that is written as a word.
#[derive(Clone, Copy)]
pub enum Word {
    /// One with an operand after it.
    Prefix(Unary),
    /// One between two operands.
    Infix(Binary),
    /// Whether a symbol is defined by this line.
    Defined,
    /// Whether a symbol is defined anywhere.
    Exists,
    /// The bytes from a label to the next.
    SizeOf,
    /// Whether nothing follows.
    Empty,
}

/// Makes [`Syntax::precedence`] from rows of operators, loosest first. The first row is level 1.
pub const fn precedences(rows: &[&[Binary]]) -> [u8; Binary::COUNT] {
    let mut table = [0; Binary::COUNT];
    let mut row = 0;
    while row < rows.len() {
        let mut column = 0;
        while column < rows[row].len() {
            table[rows[row][column] as usize] = row as u8 + 1;
            column += 1;
        }
        row += 1;
    }
    table
}

impl Syntax {
    /// A value as a signed number, which matters where arithmetic is 16 bits wide.
    #[inline]
    pub fn signed(&self, value: i32) -> i32 {
        if self.mask == -1 {
            value
        } else {
            (value as i16).into()
        }
    }
}
