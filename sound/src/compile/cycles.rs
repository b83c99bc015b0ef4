//! What each token costs in the bundled players. The asset compiler's tests run them to check it.

use tapesmith_machine::Cpu;

use super::format::Form;

/// Each figure is the most that its path can take.
pub struct Cycles {
    /// The worst frame that a tune is compiled for, unless it asks for another.
    pub usual_budget: u16,
    /// A frame without its streams, in which no register changes.
    pub frame: i32,
    /// For what depends on addresses and counters: crossing a page, and carrying.
    pub allowance: i32,
    /// The mixer or a byte of a period, if it changes. The Z80 writes those in every frame.
    pub write: i32,
    /// A stream in the middle of a wait.
    pub idle: i32,
    // A stream that reads one of these tokens.
    pub wait: i32,
    pub voice: i32,
    pub listed_period: i32,
    pub step: i32,
    pub period: i32,
    pub longer_period: i32,
    // What each of these adds to that.
    pub noise: i32,
    pub shape: i32,
    pub phrases: [i32; 4],
    pub phrase_end: i32,
    pub jump: i32,
}

const Z80: Cycles = Cycles {
    usual_budget: 3_000,
    frame: 518,
    allowance: 76,
    write: 0,
    idle: 68,
    wait: 148,
    voice: 246,
    listed_period: 185,
    step: 203,
    period: 273,
    longer_period: 296,
    noise: 222,
    shape: 205,
    phrases: [391, 427, 465, 504],
    phrase_end: 79,
    jump: 299,
};

const M6502: Cycles = Cycles {
    usual_budget: 1_200,
    frame: 121,
    allowance: 30,
    write: 33,
    idle: 22,
    wait: 58,
    voice: 97,
    listed_period: 62,
    step: 71,
    period: 99,
    longer_period: 142,
    noise: 83,
    shape: 76,
    phrases: [152, 182, 230, 300],
    phrase_end: 31,
    jump: 215,
};

impl Cycles {
    pub fn of(cpu: Cpu) -> &'static Cycles {
        match cpu {
            Cpu::Z80 => &Z80,
            Cpu::M6502 => &M6502,
        }
    }

    /// What it takes to tell the chip that a period has changed. `None` could be anything.
    pub fn writes(&self, before: Option<u16>, after: Option<u16>) -> i32 {
        let changed = before.zip(after).map_or(u16::MAX, |(old, new)| old ^ new);
        self.write * (i32::from(changed >> 8 != 0) + i32::from(changed & 0xFF != 0))
    }

    pub fn phrase(&self, form: Form) -> i32 {
        self.phrases[form as usize]
    }
}
