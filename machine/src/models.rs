//! One row for each machine.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::{Banks, Cpu, Family, Platform, oric, spectrum};

/// The memory and timing of one machine.
#[derive(Debug)]
#[non_exhaustive]
pub struct Model {
    /// The name that users give it.
    pub name: &'static str,
    /// What it shares with its family.
    pub platform: &'static Platform,
    /// CPU cycles in a second.
    pub clock: u32,
    /// Its frame.
    pub timing: Timing,
    /// How many ROMs of 16 KB it has.
    pub roms: u32,
    /// Its paged RAM.
    pub banks: Option<Banks>,
    /// The addresses that are always slowed down by the video chip.
    pub contended: Range<u32>,
    /// Whether that chip is Amstrad's gate array, which has a pattern of delays of its own and
    /// slows only the cycles that read or write memory.
    pub has_gate_array: bool,
    /// Whether a port that nothing answers shows what the video chip is reading.
    pub has_floating_bus: bool,
    /// Whether it has an AY sound chip.
    pub has_ay: bool,
    /// That chip's clock in Hz, or the clock of the usual add-on if it has none.
    pub ay_clock: u32,
    /// Where a build puts what it adds, unless the manifest says.
    pub usual_free: Range<u32>,
}

/// A 50 Hz frame, in CPU cycles from its start. A Spectrum's starts with its interrupt.
#[derive(Debug)]
#[non_exhaustive]
pub struct Timing {
    /// The length of a frame.
    pub frame: u32,
    /// The length of a line.
    pub line: u32,
    /// When the beam reaches the bitmap's first pixel.
    pub first_pixel: u32,
    /// How long the frame interrupt is held, or 0 if there is none.
    pub interrupt: u32,
}

macro_rules! models {
    ($(#[doc = $about:literal] $target:ident = $model:expr;)*) => {
        /// A machine.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Target {
            $(#[doc = $about] $target,)*
        }

        impl Target {
            /// Every machine. Within a family, the smallest comes first.
            pub const ALL: &[Target] = &[$(Target::$target),*];

            /// What it is, in a sentence.
            pub fn about(self) -> &'static str {
                [$($about),*][self as usize].trim()
            }
        }

        static MODELS: &[Model] = &[$($model),*];
    };
}

models! {
    /// The 48K ZX Spectrum.
    Zx48 = Model {
        name: "zx48",
        platform: &spectrum::PLATFORM,
        clock: 3_500_000,
        timing: Timing { frame: 69_888, line: 224, first_pixel: 14_336, interrupt: 32 },
        roms: 1,
        banks: None,
        contended: spectrum::CONTENDED,
        has_gate_array: false,
        has_floating_bus: true,
        has_ay: false,
        ay_clock: 1_773_400,
        usual_free: spectrum::ABOVE_BASIC..spectrum::INTERRUPT_TABLES,
    };
    /// The 128K ZX Spectrum and the grey +2.
    Zx128 = Model {
        name: "zx128",
        platform: &spectrum::PLATFORM,
        clock: 3_546_900,
        timing: Timing { frame: 70_908, line: 228, first_pixel: 14_362, interrupt: 36 },
        roms: 2,
        banks: Some(spectrum::BANKS),
        contended: spectrum::CONTENDED,
        has_gate_array: false,
        has_floating_bus: true,
        has_ay: true,
        ay_clock: 1_773_450,
        usual_free: spectrum::ABOVE_BASIC..spectrum::BANKS.window.start,
    };
    /// The ZX Spectrum +2A and +3, without a disk drive.
    Plus3 = Model {
        name: "plus3",
        platform: &spectrum::PLATFORM,
        clock: 3_546_900,
        timing: Timing { frame: 70_908, line: 228, first_pixel: 14_365, interrupt: 32 },
        roms: 4,
        banks: Some(Banks {
            contended: &[4, 5, 6, 7],
            port_lines: 0xC002,
            pages_on_read: false,
            all_ram: &[[0, 1, 2, 3], [4, 5, 6, 7], [4, 5, 6, 3], [4, 7, 6, 3]],
            ..spectrum::BANKS
        }),
        contended: spectrum::CONTENDED,
        has_gate_array: true,
        has_floating_bus: false,
        has_ay: true,
        ay_clock: 1_773_450,
        usual_free: spectrum::ABOVE_BASIC..spectrum::BANKS.window.start,
    };
    /// The Pentagon 128, a clone of the 128K with a longer frame and no contention.
    Pentagon = Model {
        name: "pentagon",
        platform: &spectrum::PLATFORM,
        clock: 3_500_000,
        timing: Timing { frame: 71_680, line: 224, first_pixel: 17_988, interrupt: 36 },
        roms: 2,
        banks: Some(Banks { contended: &[], pages_on_read: false, ..spectrum::BANKS }),
        contended: 0..0,
        has_gate_array: false,
        has_floating_bus: false,
        has_ay: true,
        ay_clock: 1_750_000,
        usual_free: spectrum::ABOVE_BASIC..spectrum::BANKS.window.start,
    };
    /// The 48K Oric-1 and Atmos.
    Oric = Model {
        name: "oric",
        platform: &oric::PLATFORM,
        clock: 1_000_000,
        timing: Timing { frame: 19_968, line: 64, first_pixel: 2_816, interrupt: 0 },
        roms: 1,
        banks: None,
        contended: 0..0,
        has_gate_array: false,
        has_floating_bus: false,
        has_ay: true,
        ay_clock: 1_000_000,
        usual_free: oric::PROGRAM,
    };
}

impl Target {
    /// Its memory and timing.
    pub fn model(self) -> &'static Model {
        &MODELS[self as usize]
    }

    /// What it shares with its family.
    pub fn platform(self) -> &'static Platform {
        self.model().platform
    }

    /// Its family.
    pub fn family(self) -> Family {
        self.platform().family
    }

    /// Its CPU.
    pub fn cpu(self) -> Cpu {
        self.platform().cpu
    }

    /// CPU cycles in one 50 Hz frame.
    pub fn frame_cycles(self) -> u32 {
        self.model().timing.frame
    }

    /// Its paged RAM, if it has any.
    pub fn banks(self) -> Option<&'static Banks> {
        self.model().banks.as_ref()
    }

    /// Whether it can run what was made for `other`.
    pub fn can_run(self, other: Target) -> bool {
        self.family() == other.family() && (self.banks().is_some() || other.banks().is_none())
    }

    /// The smallest machine with this CPU, and with banks if they are needed and any has them.
    pub fn smallest(cpu: Cpu, needs_banks: bool) -> Target {
        let candidates = Target::ALL
            .iter()
            .copied()
            .filter(|target| target.cpu() == cpu);
        let best = candidates.min_by_key(|target| needs_banks && target.banks().is_none());
        best.expect("each CPU has a machine")
    }
}

impl Default for Target {
    fn default() -> Target {
        Target::ALL[0]
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.model().name)
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Target, String> {
        let known = Target::ALL
            .iter()
            .find(|target| target.model().name.eq_ignore_ascii_case(text));
        known.copied().ok_or_else(|| {
            let names: Vec<_> = Target::ALL
                .iter()
                .map(|target| target.model().name)
                .collect();
            format!("it must be one of {}", names.join(", "))
        })
    }
}
