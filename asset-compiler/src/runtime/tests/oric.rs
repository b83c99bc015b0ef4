//! A case for each `cycles` line of the Oric's routines, in the order of those lines.

use tapesmith_machine::Register::{A, X, Y};

use super::Case;
use super::rig::{BUFFER, Rig, SOURCE};

fn rectangle(rig: &mut Rig, width: u16, height: u16) -> &mut Rig {
    rig.words(&[("sprite_x", 60), ("sprite_y", 50)])
        .set(&[(X, width), (Y, height)])
}

/// Describes a sprite of 12x24 pixels in `__clip`, with a byte of its width off the left edge.
fn described(rig: &mut Rig, is_split: bool) -> &mut Rig {
    let rows = if is_split { 12 } else { 24 };
    rig.computer.write(SOURCE, &[0x55; 256]);
    rig.words(&[("sprite_x", -6_i16 as u16), ("sprite_y", 51)])
        .first("__clip_locate");
    rig.bytes(&[
        ("__clip_width", 3),
        ("__clip_height", 24),
        ("__clip_split", is_split.into()),
        ("__clip_changes", 1),
    ]);
    rig.words(&[
        ("__clip_tables", SOURCE),
        ("__clip_stride", rows),
        ("__clip_to_pixels", 3 * rows),
    ]);
    rig.set(&[(A, is_split.into())])
}

/// The same, with the part that shows worked out.
fn cut(rig: &mut Rig, is_split: bool) -> &mut Rig {
    described(rig, is_split).first("__clip_box")
}

fn moved(rig: &mut Rig) {
    rig.words(&[
        ("__screen", u16::from_le_bytes([10, 13])),
        ("__table", u16::from_le_bytes([11, 14])),
    ]);
    rig.bytes(&[("__first", 51), ("__count", 51), ("__frame", 24)]);
}

/// A box of the sprite list's that is 3 bytes wide.
fn listed_box(rig: &mut Rig, lines: u8) {
    rig.words(&[("__table", u16::from_le_bytes([10, 13]))]);
    rig.bytes(&[("__first", 51), ("__last", 51 + lines)]);
}

fn walk(rig: &mut Rig) {
    let nothing = rig.address("__nothing");
    cut(rig, true)
        .words(&[("__vector", nothing)])
        .set(&[(A, 0), (X, 0)]);
}

pub const CASES: &[Case] = &[
    ("__room_missing", |_| {}),
    ("__room_unknown", |_| {}),
    ("__room_full", |_| {}),
    ("__room_skip", |_| {}),
    ("background_capture", |_| {}),
    ("background_capture_box", |rig| _ = rectangle(rig, 12, 24)),
    ("background_capture_box", |rig| _ = rectangle(rig, 60, 60)),
    ("background_restore_box", |rig| _ = rectangle(rig, 12, 24)),
    ("background_restore_box", |rig| _ = rectangle(rig, 60, 60)),
    ("__box_measure", |rig| _ = rectangle(rig, 12, 24)),
    ("__box_restore", |rig| {
        _ = rectangle(rig, 12, 24).first("__box_measure")
    }),
    ("__restore_rest", moved),
    ("__restore", |rig| {
        _ = rectangle(rig, 12, 24)
            .first("__box_measure")
            .set(&[(A, 0)])
            .first("__clip_box")
    }),
    ("__scene_show", |rig| {
        _ = rig.words(&[("__table", SOURCE)]).set(&[(X, 0), (Y, 200)])
    }),
    ("sentinels_scan", |_| {}),
    ("__clip_locate", |rig| {
        _ = rig.words(&[("sprite_x", -6_i16 as u16)])
    }),
    ("__clip_box", |rig| _ = described(rig, true)),
    ("__clip_address", |rig| _ = rig.set(&[(A, 51), (X, 10)])),
    ("__clip_rows", |rig| {
        _ = cut(rig, true).set(&[(A, 0), (X, 1)])
    }),
    ("__clip_table", |rig| _ = cut(rig, true).set(&[(X, 4)])),
    ("__clip_skip", |rig| _ = cut(rig, true).set(&[(X, 4)])),
    ("__clip_walk", walk),
    ("__clip_masks", |rig| _ = cut(rig, true)),
    ("__clip_pixels", |rig| _ = cut(rig, true)),
    ("__clip_pairs", |rig| _ = cut(rig, true)),
    ("__clip_inks", |rig| _ = cut(rig, true)),
    ("__clip_plain_pixels", |rig| _ = cut(rig, false)),
    ("sprite_list_draw", |_| {}),
    ("sprite_list_erase", |_| {}),
    ("sprite_list_reset", |_| {}),
    ("__list_gather", |_| {}),
    ("__list_outside", |_| {}),
    ("__list_box", |_| {}),
    ("__list_restore", |rig| listed_box(rig, 24)),
    ("__list_restore", |rig| listed_box(rig, 2)),
    ("music_stop", |_| {}),
    ("music_pause", |_| {}),
    ("music_resume", |_| {}),
    ("effects_stop", |_| {}),
    ("__sound_interrupt", |_| {}),
    ("__sound_output", |rig| _ = rig.first("__sound_output")),
    ("__sound_restore", |_| {}),
    ("keys_read", |_| {}),
    ("joystick_read", |_| {}),
    ("hires_enter", |_| {}),
    ("__timer_start", |_| {}),
    ("frame_pace", |rig| {
        _ = rig.bytes(&[("frame_ticks", 2)]).set(&[(A, 2)])
    }),
    ("unpack", |rig| {
        _ = rig
            .packed_zeros()
            .words(&[("unpack_to", BUFFER)])
            .set(&[(A, SOURCE & 255), (X, SOURCE >> 8)])
    }),
    ("hires", |_| {}),
];
