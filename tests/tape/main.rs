//! Tapes from end to end: packed by the command, loaded from their pulses, and compared with
//! memory.

mod basic;
mod cases;
mod commands;
#[path = "../common/mod.rs"]
mod common;
mod fast;
#[path = "../common/fuse.rs"]
mod fuse;
mod loading;
mod models;
mod outside;
mod plus3;
mod unpackers;
