//! A ZX Spectrum and Oric emulator, made for testing tapes.
//!
//! A [`Machine`] loads a tape through its ROM, runs it, calls routines, counts their cycles and shows the picture
//! that the beam drew. A [`Bench`] does the same by symbol name, and turns a crash into an error at a line of
//! source. Both are cheap to clone, so one load can serve many tests.
//!
//! ```
//! use tapesmith_emulator::{Machine, Register::*};
//! use tapesmith_program::Target;
//!
//! let mut machine = Machine::new(Target::Zx48);
//! machine.write(0x8000, &[0x87, 0xC9]); // add a,a / ret
//! assert_eq!(machine.call(0x8000, &[(A, 21)])?, 14);
//! assert_eq!(machine.get(A), 42);
//! # Ok::<(), tapesmith_source::Error>(())
//! ```
//!
//! Amstrad have kindly given their permission for the redistribution of their copyrighted material, the Spectrum's
//! ROMs, but retain that copyright.
//!
//! # Adding a machine
//!
//! Give it a folder beside `spectrum` and `oric`. Implement its CPU's `Bus` ([`z80::Bus`] or [`m6502::Bus`]) over
//! the marked memory of `memory.rs`, and the trait `Board` of `board.rs`; then name it in `Machine::power_on` and
//! give `keys.rs` its keyboard. Loading, calls, profiles and crash checks come with that.

mod beam;
mod bench;
mod board;
mod calls;
mod checks;
mod deck;
mod keys;
mod load;
pub mod m6502;
mod machine;
mod memory;
mod names;
mod oric;
mod profile;
mod profiler;
mod register;
mod report;
mod run;
mod screen;
mod spectrum;
pub mod z80;

pub use bench::Bench;
pub use checks::Check;
pub use keys::Keys;
pub use load::Rom;
pub use machine::Machine;
pub use profile::{FrameWork, Profile, Routine, thousands};
pub use register::Register;
pub use screen::{Animation, Rgb, Screen};
