//! A folder of art as statics, with no manifest: what a game written in Rust would link.
#![no_std]

include!(concat!(env!("OUT_DIR"), "/tapesmith.rs"));

/// One frame of the bat: a mask byte and a sprite byte for each row.
pub fn bat(frame: usize) -> &'static [u8] {
    &ENEMIES_BAT_DATA[frame % ENEMIES_BAT_FRAME_COUNT * ENEMIES_BAT_FRAME_STRIDE..]
        [..ENEMIES_BAT_FRAME_STRIDE]
}

#[test]
fn the_bat_flaps() {
    assert_eq!(
        (ENEMIES_BAT_WIDTH, ENEMIES_BAT_FRAME_COUNT, bat(0).len()),
        (8, 2, 16)
    );
    assert_ne!(bat(0), bat(1));
}
