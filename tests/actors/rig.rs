//! A program for either machine that only names some routines, and calls to those by their headers.

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Register::{self, *};
use tapesmith_emulator::{Bench, Machine};
use tapesmith_program::header::{Header, Holder};
use tapesmith_source::Result;

use crate::common::Folder;

pub const TARGETS: [Target; 2] = [Target::Zx48, Target::Oric];

/// Its mode 2 handler scribbles below the stack, as any may.
const Z80_SOURCE: &str = "
        org $8000
start:  di
        ld sp,stack
        ld a,vectors>>8
        ld i,a
        im 2
        ei
ready:  jr ready
scratch:
        ds $8181-$
        push hl
        ld hl,$A55A
        push hl
        pop hl
        pop hl
        ei
        ret
        ds $8200-$
vectors:
        ds 257,$81
        ds 63
stack:
";

const M6502_SOURCE: &str = "
        *= $0600
start   jsr hires_enter
        cli
ready   jmp ready
        .dsb $06c0-*
scratch .dsb 300
";

/// The program has `scratch`, which is 300 bytes of its own. `tables` follow `[program]`.
pub fn project(target: Target, names: &[&str], tables: &str) -> Folder {
    let source = match target {
        Target::Oric => M6502_SOURCE,
        _ => Z80_SOURCE,
    };
    Folder::project(target, source, &format!("uses = {names:?}\n{tables}"))
}

pub struct Rig {
    pub bench: Bench,
    pub scratch: u16,
    /// Whether calls get an interrupt before every instruction.
    pub interrupts: bool,
}

impl Rig {
    pub fn new(folder: &Folder) -> Rig {
        let build = folder.build().unwrap();
        let mut bench = Bench::load(build.target, &build.tape, &build.program).unwrap();
        bench.run_until("ready").unwrap();
        bench.step().unwrap();
        bench.set_timeout(2000);
        Rig {
            scratch: bench.address("scratch").unwrap(),
            bench,
            interrupts: true,
        }
    }

    pub fn at(&self, name: &str) -> u16 {
        self.bench.address(name).unwrap()
    }

    pub fn is_oric(&self) -> bool {
        self.bench.target() == Target::Oric
    }

    /// Calls a routine with its inputs in the order of its header, and gives A.
    #[track_caller]
    pub fn call(&mut self, routine: &str, inputs: &[u16]) -> u8 {
        self.try_call(routine, inputs).unwrap()
    }

    /// The same for a routine that also tells by Z whether A is 0.
    #[track_caller]
    pub fn ask(&mut self, routine: &str, inputs: &[u16]) -> u8 {
        let answer = self.call(routine, inputs);
        let (flags, zero) = if self.is_oric() { (P, 0x02) } else { (F, 0x40) };
        assert_eq!(self.bench.get(flags) & zero != 0, answer == 0, "{routine}");
        answer
    }

    pub fn try_call(&mut self, routine: &str, inputs: &[u16]) -> Result<u8> {
        let mut declared = self.bench.program().declared.iter();
        let header = declared.find(|it| it.name == routine).unwrap().header;
        self.pass(header, inputs);
        let kept = self.kept(header);
        let address = self.at(routine);
        if self.interrupts {
            let mut was_interrupted = false;
            let interrupt = |machine: &mut Machine| {
                if !machine.calls().stack.iter().any(|call| call.interrupt) {
                    was_interrupted = !was_interrupted;
                    assert!(!was_interrupted || machine.interrupt());
                }
            };
            self.bench.call_stepping(address, &[], interrupt)?;
        } else {
            self.bench.call(routine, &[])?;
        }
        assert_eq!(self.kept(header), kept, "{routine}");
        Ok(self.bench.get(A) as u8)
    }

    fn pass(&mut self, header: &Header, inputs: &[u16]) {
        assert_eq!(header.inputs.len(), inputs.len());
        let bench = &mut self.bench;
        // No routine may depend on the carry that it is given.
        let carry = fastrand::Rng::with_seed(bench.cycles()).u16(..2);
        bench.set(Carry, carry);
        for (input, &value) in header.inputs.iter().zip(inputs) {
            match input.passing.unwrap().holder {
                Holder::Register(register) => bench.set(register, value),
                Holder::Variable(name) => bench.set_bytes(name, &value.to_le_bytes()).unwrap(),
                _ => {
                    bench.set(A, value & 255);
                    bench.set(X, value >> 8);
                }
            }
        }
    }

    /// The registers that the header does not say that it changes.
    fn kept(&self, header: &Header) -> Vec<(Register, u16)> {
        let all: &[Register] = match self.is_oric() {
            true => &[X, Y],
            false => &[B, C, D, E, H, L, IX, IY, AltAF, AltBC, AltDE, AltHL],
        };
        let covers = |changed: Register, register: Register| {
            changed == register || changed.halves().is_some_and(|it| it.contains(&register))
        };
        let is_kept = |&register: &Register| !header.changes.iter().any(|&it| covers(it, register));
        let kept = all.iter().copied().filter(is_kept);
        kept.map(|it| (it, self.bench.get(it))).collect()
    }

    /// Puts a text and its 0 at `scratch`.
    pub fn text(&mut self, text: &[u8]) -> u16 {
        self.bench.write(self.scratch, &[text, &[0]].concat());
        self.scratch
    }
}

/// Rows of pixels.
pub type Pixels = Vec<Vec<bool>>;

/// A frame of a text sprite, in which a set pixel is `set(x, y)`.
pub fn typed(pixels: &Pixels, set: impl Fn(usize, usize) -> char) -> String {
    let mut text = String::new();
    for (y, row) in pixels.iter().enumerate() {
        let pixel = |(x, &is_set): (usize, &bool)| if is_set { set(x, y) } else { '.' };
        text.extend(row.iter().enumerate().map(pixel));
        text.push('\n');
    }
    text + "\n"
}
