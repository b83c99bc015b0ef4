//! Each machine that Tapesmith knows, as data. Every other crate asks this one for a fact about the
//! hardware.
//!
//! A [`Target`] names a [`Model`], which has the memory and timing of one machine. What a whole
//! family shares, such as its screen and keyboard, is in the model's [`Platform`].
//!
//! ```
//! use tapesmith_machine::{Address, Target};
//!
//! let model = Target::Zx128.model();
//! assert_eq!(model.timing.line, 228);
//! // Bank 5 is always in view at $4000, so these are two names for one byte.
//! assert_eq!(model.locate(Address::in_bank(0xC000, 5)), model.locate(Address::plain(0x4000)));
//! ```
//!
//! # How to add a model
//!
//! Add a row to `models.rs`. The linker, the loaders, the memory map and the emulator follow from
//! it.

mod cpu;
mod memory;
mod models;
pub mod oric;
mod palette;
mod platform;
mod ranges;
pub mod spectrum;

pub use cpu::{Cpu, Register};
pub use memory::{Address, Bank, Banks, PAGE_SIZE};
pub use models::{Model, Target, Timing};
pub use palette::{Palette, Rgb};
pub use platform::{Area, Family, Keyboard, Platform, RomHandler, Screen};
pub use ranges::{RangeSet, intersection, overlaps, show_range};
