//! The Spectrum runtime, run from tapes in the emulator and compared with a plain model of the
//! screen.

mod blitters;
mod cached;
mod combined;
#[path = "../common/mod.rs"]
mod common;
mod costs;
mod game;
mod list;
mod model;
#[path = "../common/pairs.rs"]
mod pairs;
mod rig;
mod routines;
mod settings;
