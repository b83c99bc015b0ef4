//! Storing values in bytes, at once or when they are known.

use tapesmith_source::Diagnostic;

use crate::assembler::Assembler;
use crate::problems::Site;
use crate::value::Value;
use crate::warnings::Warning;

/// The bits to store for a value, and what is wrong with it, if anything.
pub type Stored = (i32, Option<Diagnostic>);

/// A place for a value in an instruction or in data.
pub struct Field {
    /// How many bytes it spans.
    pub size: usize,
    /// The lowest value that is stored as it is.
    pub min: i32,
    /// The highest.
    pub max: i32,
    /// Deals with any other.
    pub otherwise: fn(&Assembler, i32) -> Stored,
}

pub(crate) struct Fixup {
    pub(crate) offset: u32,
    pub(crate) value: Value,
    field: &'static Field,
    site: Site,
}

/// How the error of a branch that is out of reach starts.
pub(crate) const TOO_FAR: &str = "the target is";

/// A byte, signed or not.
pub static BYTE: Field = Field {
    size: 1,
    min: -128,
    max: 255,
    otherwise: wide_byte,
};
/// Two bytes, low first.
pub static WORD: Field = Field {
    size: 2,
    min: -0x8000,
    max: 0xFFFF,
    otherwise: |asm, value| wide(asm, value, 16),
};
/// Three.
pub static TRIPLE: Field = Field {
    size: 3,
    min: -0x80_0000,
    max: 0xFF_FFFF,
    otherwise: |asm, value| wide(asm, value, 24),
};
/// Four.
pub static LONG: Field = Field {
    size: 4,
    min: i32::MIN,
    max: i32::MAX,
    otherwise: |_, value| (value, None),
};
/// A branch's distance from the instruction after it.
pub static RELATIVE: Field = Field {
    size: 1,
    min: -128,
    max: 127,
    otherwise: far,
};

fn wide_byte(asm: &Assembler, value: i32) -> Stored {
    let value = asm.syntax.signed(value);
    // `~$80` is -129, and is plainly meant as a mask.
    let is_mask = || {
        let place = asm.place_of(asm.site, b"");
        place.file.bytes()[place.range].contains(&b'~')
    };
    if (-128..0).contains(&value)
        || (-256..0).contains(&value) && (!asm.syntax.strict_bytes || is_mask())
    {
        return (value, None);
    }
    let message = format!("{value} does not fit in a byte, which holds -128 to 255");
    let problem = if asm.syntax.strict_bytes {
        Diagnostic::error(message)
    } else {
        Diagnostic::warning(message)
    };
    (
        value,
        Some(problem.help("to keep only its low byte, write `(value) & 255`")),
    )
}

fn wide(asm: &Assembler, value: i32, bits: u32) -> Stored {
    let min = -1 << (bits - 1);
    let max = (1 << bits) - 1;
    let problem = asm.trap(format!(
        "{value} does not fit in {bits} bits, which hold {min} to {max}"
    ));
    (
        value,
        Some(problem.help(format!(
            "to keep only its low bits, write `(value) & ${max:X}`"
        ))),
    )
}

fn far(asm: &Assembler, distance: i32) -> Stored {
    // Addresses wrap at the end of memory.
    let distance = if distance.unsigned_abs() <= 0x10001 {
        i32::from(distance as i16)
    } else {
        distance
    };
    let (way, reach) = match distance {
        -128..=127 => return (distance, None),
        ..-128 => ("back", 128),
        _ => ("ahead", 127),
    };
    let length = distance.unsigned_abs();
    let message = format!(
        "{TOO_FAR} {length} bytes {way}, and a branch reaches {reach}: {} too far",
        length - reach
    );
    let help = match asm.syntax.cpu {
        tapesmith_machine::Cpu::Z80 => "use `jp`, or `jq`, which is short where it fits",
        tapesmith_machine::Cpu::M6502 => {
            "use `jeq`, `jne`, `jcc` or their like, which are short where they fit"
        }
    };
    (0, Some(Diagnostic::error(message).help(help)))
}

impl Assembler<'_> {
    /// Emits a value.
    #[inline(always)]
    pub fn emit(&mut self, field: &'static Field, value: Value) {
        let bytes = &mut self.layout.bytes;
        let offset = bytes.len();
        let is_plain = value.node() == 0 && value.number >= field.min && value.number <= field.max;
        bytes.extend_from_slice(&if is_plain { value.number } else { 0 }.to_le_bytes());
        bytes.truncate(offset + field.size);
        if !is_plain {
            self.fill(offset, field, value);
        }
    }

    /// Emits the distance to `target`, as the last byte of a branch.
    #[inline]
    pub fn emit_branch(&mut self, target: Value) {
        self.emit(
            &RELATIVE,
            target.plus(self.address().wrapping_add(1).wrapping_neg()),
        );
    }

    /// Sets a value's bits in bytes that are already emitted.
    #[inline]
    pub fn fill(&mut self, offset: usize, field: &'static Field, value: Value) {
        match value.known() {
            Some(number) => self.store(offset, field, number),
            None => self.deferred.fixups.push(Fixup {
                offset: offset as u32,
                value,
                field,
                site: self.site,
            }),
        }
    }

    fn store(&mut self, offset: usize, field: &Field, mut number: i32) {
        if number < field.min || number > field.max {
            number = self.as_at(self.site, |asm| asm.misfit(field, number));
        }
        for (byte, bits) in self.layout.bytes[offset..offset + field.size]
            .iter_mut()
            .zip(number.to_le_bytes())
        {
            *byte |= bits;
        }
    }

    /// What is stored for a number that is outside a field's plain range.
    #[cold]
    fn misfit(&mut self, field: &Field, number: i32) -> i32 {
        let (stored, problem) = (field.otherwise)(self, number);
        if let Some(problem) = problem {
            self.warn(Warning::RANGE, problem);
        }
        stored
    }

    pub(crate) fn apply_fixups(&mut self) {
        for Fixup {
            offset,
            value,
            field,
            site,
        } in std::mem::take(&mut self.deferred.fixups)
        {
            if let Some(number) = self.settle(value, site) {
                self.site = site;
                self.store(offset as usize, field, number);
            }
        }
    }
}
