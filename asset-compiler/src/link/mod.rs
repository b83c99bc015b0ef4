//! Links pieces to a program. It knows no kind of asset.
//!
//! Whatever a build may add is a [`Piece`] in a [`Library`]. Pieces use each other's global labels.
//! Only those that the program reaches are kept; each is assembled once to learn its size and once
//! more where it was placed.

mod emit;
mod entry;
mod memory;
mod names;
mod numbered;
mod object;
mod overlay;
mod piece;
mod place;
mod text;

pub use entry::{Entry, identifier};
pub use memory::{Kept, Memory};
pub use names::{Constants, FREE_END, FREE_START, Linking, Name, Names, Used, free_symbols};
pub use object::{Linker, Object, Objects};
pub use overlay::{Overlay, Overlays};
pub use piece::{Body, Library, Piece};
pub use place::{Layout, Placed, Shortfall};
