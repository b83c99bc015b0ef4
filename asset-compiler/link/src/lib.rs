//! Links a machine's runtime, sprites and data to a program.
//!
//! Whatever a build may add is a [`Piece`] in a [`Library`]. Pieces use each other's global labels.
//! Only those that the program reaches are kept; each is assembled once to learn its size and once
//! more where it was placed. A machine's routines come from its [`Runtime`].
//!
//! ```
//! use tapesmith_link::{Library, Linker, Memory, Piece};
//! use tapesmith_program::{Cpu, Target};
//! use tapesmith_source::Table;
//!
//! let mut library = Library::default();
//! library.add(Piece::source("play", "play: ld hl,tune\n ret\n"));
//! library.add(Piece::bytes("tune", vec![1, 2, 3]));
//! library.add(Piece::bytes("unused", vec![4]));
//! let linker = Linker::new(Cpu::Z80, Default::default());
//! let objects = linker.measure(library)?.reach(["play"])?;
//! let layout = Memory::read(&Table::default(), Target::Zx48)?.place(&objects, &[])?.expect("it fits");
//! let (added, _source) = linker.emit(&layout, "added.asm".as_ref())?;
//! assert_eq!(added.segments[0].bytes, [0x21, 0x04, 0x80, 0xC9, 1, 2, 3]);
//! # Ok::<(), tapesmith_source::Error>(())
//! ```

mod emit;
mod entry;
mod memory;
mod object;
mod piece;
mod place;
mod runtime;
mod text;

pub use entry::{Entry, identifier};
pub use memory::{Memory, show};
pub use object::{Linker, Object, Objects};
pub use piece::{Body, Library, Piece};
pub use place::{Layout, Placed, Shortfall};
pub use runtime::{Cost, Name, Runtime, Sprite, Timing, Used};
