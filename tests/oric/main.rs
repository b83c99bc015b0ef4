//! The Oric's runtime, tried by loading tapes into the emulator and comparing the screen with a
//! plain model.

#[path = "../common/mod.rs"]
mod common;
#[allow(dead_code)] // The Oric refuses no pair.
#[path = "../common/pairs.rs"]
mod pairs;

mod background;
mod checks;
mod disk;
mod example;
mod game;
mod hero;
mod list;
mod machine;
mod model;
mod rig;
mod rom;
mod scenes;
mod settings;
mod speed;
mod sweep;
