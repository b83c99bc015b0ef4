//! The screen mode, the timer and input.

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::{Bench, Keys, Register};

use crate::common::Folder;
use crate::model::{self, BLANK, Picture};
use crate::rig::{Rig, project};

const FRAME: u64 = 19968;

#[test]
fn hires_enter_clears_the_screen_keeps_the_font_and_stops_the_cursor() {
    let mut rig = Rig::new(&project("0", ""));
    let fresh = Bench::load(Target::Oric, &rig.build.tape, &rig.build.program).unwrap();
    assert!(rig.bench.read(0x9900, 0x300) == fresh.read(0xB500, 0x300));
    rig.bench.run_frames(60).unwrap();
    assert!(rig.bytes() == [BLANK; 8000]);
    assert!(rig.bench.screen().pixels.iter().all(|&colour| colour == 0));

    rig.bench.write(0xA000, &model::stripes(0x55));
    rig.run("hires_enter");
    rig.bench.run_frames(2).unwrap();
    Picture(rig.bench.screen().bitmap().pixels)
        .assert_is(&Picture::of(&model::stripes(0x55)), "entered twice");
    assert!(rig.bench.read(0x9900, 0x300) == fresh.read(0xB500, 0x300));
}

/// The ULA takes a frame's length from the last mode that it read, which `hires_enter` put there.
#[test]
fn sentinels_that_select_60_hz_leave_the_frame_as_long_as_it_was() {
    let mut rig = Rig::new(&project("0", ""));
    rig.bench.write(0xA000 + 40 * 100, &[0x1C, 0x1D]);
    rig.bench.run_frames(2).unwrap();
    let start = rig.bench.cycles();
    rig.bench.run_frames(10).unwrap();
    assert!((rig.bench.cycles() - start).abs_diff(10 * FRAME) < 8);
}

#[test]
fn hires_enter_keeps_a_loading_picture() {
    let folder = project("0", "[tape]\nscreen = 'title.hir'");
    folder.write("title.hir", model::stripes(0x6A));
    let mut rig = Rig::new(&folder);
    rig.bench.run_frames(40).unwrap();
    Picture(rig.bench.screen().bitmap().pixels)
        .assert_is(&Picture::of(&model::stripes(0x6A)), "the title");
}

#[test]
fn frame_wait_ticks_once_a_frame_whoever_has_the_interrupt() {
    let own_handler = "jsr hires_enter\nsei\nlda $fffe\nsta 0\nlda $ffff\nsta 1\nldy #1\n\
        lda #<tick\nsta (0),y\niny\nlda #>tick\nsta (0),y\ncli";
    for setup in [
        "jsr hires_enter",
        "jsr hires_enter\nsei",
        "sei",
        "nop",
        own_handler,
    ] {
        let source = format!(
            "*= $0500\nstart\n{setup}\nstop jmp stop\ntick bit $0304\ninc ticks\nrti\nticks .byt 0\n.word frame_wait"
        );
        let mut rig = Rig::new(&Folder::project(Target::Oric, &source, ""));
        rig.run("frame_wait");
        let start = rig.bench.cycles();
        let ticks = rig.bench.byte("ticks").unwrap();
        // The ROM's handler scans the keys on every third tick, which delays the return.
        for _ in 0..21 {
            _ = rig.run("frame_wait");
        }
        assert!(
            (rig.bench.cycles() - start).abs_diff(21 * FRAME) < 300,
            "{setup}"
        );
        assert_eq!(
            rig.bench.byte("ticks").unwrap() - ticks,
            if setup == own_handler { 21 } else { 0 }
        );
    }
}

#[test]
fn frame_pace_keeps_a_steady_rate_and_does_not_catch_up() {
    let mut rig = Rig::new(&project("frame_pace", ""));
    let mut frames_for = |work: u64, interrupts: bool| {
        rig.bench.set_interrupts(interrupts);
        let start = rig.bench.cycles();
        rig.bench.run_cycles(work).unwrap();
        rig.call("frame_pace", 2, 0, 0);
        (rig.bench.cycles() - start + FRAME / 2) / FRAME
    };
    for _ in 0..2 {
        _ = frames_for(0, true);
    }
    let frames = [100, 9000, 22000, 39000, 5 * FRAME, 100].map(|work| frames_for(work, true));
    assert_eq!(frames, [2, 2, 2, 2, 5, 2]);
    assert_eq!(frames_for(100, false), 2);
}

/// Holds `keys` and calls `routine`. Gives A, having checked Z against it.
fn read(rig: &mut Rig, routine: &str, keys: &str) -> u16 {
    rig.bench.set_keys(if keys.is_empty() {
        Keys::NONE
    } else {
        Keys::parse(Target::Oric, keys).unwrap()
    });
    rig.run(routine);
    let a = rig.bench.get(Register::A);
    assert_eq!(rig.bench.get(Register::Zero), u16::from(a == 0));
    a
}

#[test]
fn keys_read_finds_each_key() {
    let mut rig = Rig::new(&project("keys_read, keys_down", ""));
    let cases: [(&str, u16, [u8; 8]); 9] = [
        ("right", 1, [0, 0, 0, 0, 0x80, 0, 0, 0]),
        ("left", 2, [0, 0, 0, 0, 0x20, 0, 0, 0]),
        ("down", 4, [0, 0, 0, 0, 0x40, 0, 0, 0]),
        ("up", 8, [0, 0, 0, 0, 0x08, 0, 0, 0]),
        ("space", 16, [0, 0, 0, 0, 0x01, 0, 0, 0]),
        ("left+up+space+shift", 26, [0, 0, 0, 0, 0x39, 0, 0, 0]),
        (
            "7+t+b+minus+funct+a+enter",
            0,
            [1, 2, 4, 8, 0, 0x10, 0x20, 0x20],
        ),
        ("escape+equals+3", 0, [0x80, 0x20, 0, 0, 0, 0, 0, 0x80]),
        ("", 0, [0; 8]),
    ];
    for (keys, directions, matrix) in cases {
        assert_eq!(read(&mut rig, "keys_read", keys), directions, "{keys}");
        assert_eq!(rig.bench.bytes("keys_down", 8).unwrap(), matrix, "{keys}");
    }
}

#[test]
fn the_joystick_and_the_keyboard_share_their_port() {
    let mut rig = Rig::new(&project("keys_read, joystick_read", ""));
    for (bit, way) in ["right", "left", "down", "up", "fire"]
        .into_iter()
        .enumerate()
    {
        let keys = format!("joy_{way}+down");
        assert_eq!(read(&mut rig, "joystick_read", &keys), 1 << bit, "{way}");
        assert_eq!(read(&mut rig, "keys_read", &keys), 4);
    }
    assert_eq!(
        read(&mut rig, "joystick_read", "joy_up+joy_left+joy_fire"),
        26
    );
    assert_eq!(read(&mut rig, "joystick_read", "space"), 0);
    // This is how a port with no interface reads in MAME.
    let all = "joy_left+joy_right+joy_up+joy_down+joy_fire";
    assert_eq!(read(&mut rig, "joystick_read", all), 0);
}

#[test]
fn the_audio_suits_mame() {
    let wav = project("0", "").build().unwrap().tape.to_wav().unwrap();
    let rate = u32::from_le_bytes(wav[24..28].try_into().unwrap()) as usize;
    let samples = &wav[44..];
    // Its motor runs for 2.6 s as the Oric starts up.
    let silence = samples.iter().take_while(|&&it| it == samples[0]).count();
    assert!(silence > rate * 27 / 10);
    // It listens at 4,800 Hz, from any moment, and must hear the same pulses.
    assert_eq!(rate % 4800, 0);
    let heard = |phase: usize| {
        let levels: Vec<_> = samples[silence + phase..]
            .iter()
            .step_by(rate / 4800)
            .collect();
        let lengths = levels.chunk_by(|a, b| a == b).map(<[_]>::len);
        lengths
            .take_while(|&length| length <= 2)
            .collect::<Vec<_>>()
    };
    assert!(heard(0).len() > 259 * 28);
    assert!((1..rate / 4800).all(|phase| heard(phase) == heard(0)));
}
