//! The two CPUs, and their registers by name.

use std::fmt;

/// An instruction set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cpu {
    /// The Zilog Z80.
    Z80,
    /// The NMOS 6502.
    M6502,
}

impl fmt::Display for Cpu {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Cpu::Z80 => "Z80",
            Cpu::M6502 => "6502",
        })
    }
}

macro_rules! registers {
    ($($variant:ident $name:literal $bits:literal $cpu:pat, $doc:literal;)*) => {
        /// A register or flag. A, PC, SP, `IFF`, `Carry` and `Zero` are on both CPUs.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Register {
            $(#[doc = $doc] $variant,)*
        }

        impl Register {
            /// Those that `cpu` has.
            pub fn all(cpu: Cpu) -> impl Iterator<Item = Register> {
                [$(matches!(cpu, $cpu).then_some(Register::$variant)),*].into_iter().flatten()
            }

            /// Its name in a manifest, in lower case.
            pub fn name(self) -> &'static str {
                match self {
                    $(Register::$variant => $name,)*
                }
            }

            /// How many bits it holds.
            pub fn bits(self) -> u32 {
                match self {
                    $(Register::$variant => $bits,)*
                }
            }
        }
    };
}

registers! {
    A "a" 8 _, "The accumulator.";
    F "f" 8 Cpu::Z80, "The Z80's flags.";
    B "b" 8 Cpu::Z80, "B.";
    C "c" 8 Cpu::Z80, "C.";
    D "d" 8 Cpu::Z80, "D.";
    E "e" 8 Cpu::Z80, "E.";
    H "h" 8 Cpu::Z80, "H.";
    L "l" 8 Cpu::Z80, "L.";
    AF "af" 16 Cpu::Z80, "AF.";
    BC "bc" 16 Cpu::Z80, "BC.";
    DE "de" 16 Cpu::Z80, "DE.";
    HL "hl" 16 Cpu::Z80, "HL.";
    IX "ix" 16 Cpu::Z80, "IX.";
    IY "iy" 16 Cpu::Z80, "IY.";
    AltAF "af'" 16 Cpu::Z80, "AF'.";
    AltBC "bc'" 16 Cpu::Z80, "BC'.";
    AltDE "de'" 16 Cpu::Z80, "DE'.";
    AltHL "hl'" 16 Cpu::Z80, "HL'.";
    I "i" 8 Cpu::Z80, "The interrupt page.";
    R "r" 8 Cpu::Z80, "The refresh counter.";
    IM "im" 2 Cpu::Z80, "The interrupt mode.";
    X "x" 8 Cpu::M6502, "X.";
    Y "y" 8 Cpu::M6502, "Y.";
    P "p" 8 Cpu::M6502, "The 6502's flags.";
    S "s" 8 Cpu::M6502, "The 6502's stack pointer, without its page.";
    SP "sp" 16 _, "The stack pointer, as an address.";
    PC "pc" 16 _, "The address of the next instruction.";
    IFF "iff" 1 _, "1 while interrupts are on.";
    Carry "carry" 1 _, "The carry flag.";
    Zero "zero" 1 _, "The zero flag.";
}

impl Register {
    /// The register of `cpu` that has this name, in any letter case.
    pub fn named(cpu: Cpu, name: &str) -> Option<Register> {
        Register::all(cpu).find(|register| register.name().eq_ignore_ascii_case(name))
    }

    /// The high and the low half of one of the Z80's main pairs.
    pub fn halves(self) -> Option<[Register; 2]> {
        match self {
            Register::AF => Some([Register::A, Register::F]),
            Register::BC => Some([Register::B, Register::C]),
            Register::DE => Some([Register::D, Register::E]),
            Register::HL => Some([Register::H, Register::L]),
            _ => None,
        }
    }
}

impl fmt::Display for Register {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name().to_uppercase())
    }
}
