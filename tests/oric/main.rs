//! The Oric's runtime, tried by loading tapes into the emulator and comparing the screen with a
//! plain model.

#[path = "../common/mod.rs"]
mod common;

mod background;
mod disk;
mod example;
mod game;
mod hero;
mod machine;
mod model;
mod rig;
mod rom;
mod scenes;
mod speed;
mod sweep;
