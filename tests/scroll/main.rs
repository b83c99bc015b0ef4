//! Maps that scroll, run from tapes on both machines and compared with a plain model.

#[path = "../common/mod.rs"]
mod common;
mod game;
mod pickups;
mod pictures;
mod refusals;
#[allow(dead_code)] // The tests of rooms use the rest.
#[path = "../rooms/rig.rs"]
mod rig;
mod scene;
#[path = "../rooms/world.rs"]
mod world;
