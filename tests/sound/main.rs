//! Music and effects, from files to the AY's registers.

#[path = "../common/mod.rs"]
mod common;

mod c;
mod command;
mod effects;
mod formats;
mod interrupts;
mod rig;
mod tunes;
