//! The game's tape, sprite tables and symbols, as build.rs made them.
#![no_std]

include!(concat!(env!("OUT_DIR"), "/tapesmith.rs"));
