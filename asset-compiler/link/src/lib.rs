//! Links a machine's runtime, sprites and data to a program.
//!
//! Whatever a build may add is a [`Piece`] in a [`Library`]. Pieces use each other's global labels.
//! Only those that the program reaches are kept; each is assembled once to learn its size and once
//! more where it was placed. A machine's routines come from its [`Runtime`].

mod entry;
mod piece;
mod runtime;

pub use entry::{Entry, identifier};
pub use piece::{Body, Library, Piece};
pub use runtime::{Cost, Name, Runtime, Sprite, Timing, Used};
