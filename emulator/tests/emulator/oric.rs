//! The Oric's VIA, keyboard, picture and stand-in ROM.

use tapesmith_emulator::Register::*;
use tapesmith_machine::Target::Oric;

use crate::{assert_fails, bench};

#[test]
fn timer_1_repeats_every_latch_plus_two_cycles() {
    let source = "start sei / lda #<handler / sta $0245 / lda #>handler / sta $0246
        lda #<998 / sta $0304 / lda #>998 / sta $0305 / cli\nidle jmp idle\nhandler bit $0304 / nop / rti";
    let mut bench = bench(Oric, source);
    let times = [0; 31].map(|_| bench.run_until("handler").map(|()| bench.cycles()).unwrap());
    // Each is late by up to two cycles of the JMP.
    assert!((times[30] - times[0]).abs_diff(30_000) <= 2);
    assert!(
        times
            .windows(2)
            .all(|pair| (pair[1] - pair[0]).abs_diff(1000) <= 2)
    );
}

#[test]
fn timer_2_fires_once_and_counts_on() {
    let source =
        "start sei\nidle jmp idle\nset lda #20 / sta $0308 / lda #0 / sta $0309 / lda $0308 / rts
flags lda $030D / and #$20 / ldx $0309 / ldy $0308 / rts";
    let mut bench = bench(Oric, source);
    bench.step().unwrap();
    bench.call("set", &[]).unwrap();
    assert_eq!(bench.get(A), 17);
    let mut flags = |wait| {
        bench.run_cycles(wait).unwrap();
        bench.call("flags", &[]).unwrap();
        (bench.get(A), bench.get(X))
    };
    assert_eq!([flags(30), flags(65_536)], [(0x20, 0xFF), (0, 0xFF)]);
}

#[test]
fn cli_lets_one_more_instruction_run_and_sei_is_too_late() {
    let mut bench = bench(
        Oric,
        "start sei\nidle jmp idle\nopen cli / sei\nafter jmp after",
    );
    bench.run_frames(1).unwrap();
    let open = bench.address("open").unwrap();
    bench.set(PC, open);
    assert_eq!([0; 3].map(|_| bench.step().unwrap()), [2, 2, 7]);
    assert_eq!(bench.pc(), 0x0244);
}

#[test]
fn keys_are_read_through_the_sound_chip() {
    let source = "start sei\nidle jmp idle\nread ora #$B8 / sta $0300 / lda #14 / jsr $F590 / lda $0300 / and #8 / rts";
    let mut bench = bench(Oric, source);
    bench.step().unwrap();
    bench.press("left+n").unwrap();
    let mut down = Vec::new();
    for (row, column) in (0..8).flat_map(|row| (0..8).map(move |column| (row, column))) {
        bench
            .call("read", &[(A, row), (X, 0xFF ^ 1 << column)])
            .unwrap();
        down.extend((bench.get(A) != 0).then_some((row, column)));
    }
    assert_eq!(down, [(0, 1), (4, 5)]);
}

#[test]
fn the_stand_in_scans_keys_and_blinks_the_cursor() {
    let mut bench = bench(Oric, "start jmp start");
    bench.press("w+shift").unwrap();
    bench.run_frames(3).unwrap();
    assert_eq!(
        [0x0208, 0x0209, 0x02DF].map(|at| bench.peek(at)),
        [0xBE, 0xA4, b'W' | 0x80]
    );
    let cursor = [0; 2].map(|_| {
        bench
            .run_cycles(250_050)
            .map(|()| bench.peek(0xBBAA))
            .unwrap()
    });
    assert_eq!(cursor[0] ^ cursor[1], 0x80);
}

#[test]
fn the_ijk_stick_answers_while_the_strobe_is_low() {
    let mut bench = bench(
        Oric,
        "start jmp start\nread stx $0300 / lda #$C0 / sta $0303 / sty $030F / lda $030F / and #$3F / rts",
    );
    bench.press("joy_up+joy_right").unwrap();
    let mut read = |port_b, stick| {
        bench
            .call("read", &[(X, port_b), (Y, stick)])
            .map(|_| bench.get(A))
            .unwrap()
    };
    assert_eq!(
        [read(0xA7, 0x40), read(0xA7, 0x80), read(0xB7, 0x40)],
        [0x0E, 0x1F, 0x3F]
    );
}

#[test]
fn hires_follows_its_attributes() {
    let mut bench = bench(Oric, "start jsr $EC33\nidle jmp idle");
    bench.run_until("idle").unwrap();
    // Red ink, pixels, blue paper, inverse pixels, and pixels that lack bit 6.
    bench.write(0xA000, &[0x01, 0x60, 0x14, 0xE0, 0x21]);
    bench.run_frames(3).unwrap();
    let row: String = bench.screen().pixels[..30]
        .iter()
        .map(u8::to_string)
        .collect();
    assert_eq!(row, "000000100000444444633333144441");
    assert_eq!(bench.screen().bitmap(), bench.screen_now().bitmap());
}

#[test]
fn text_has_two_fonts_and_double_height() {
    let mut bench = bench(Oric, "start sei\nidle jmp idle");
    bench.write(0xBB80, &[b'T', 0x09, 0x21, 0x0A, b'T']);
    bench.run_frames(2).unwrap();
    let row = |y: usize| {
        bench.screen().pixels[240 * y..][..30]
            .iter()
            .map(|&pixel| if pixel == 7 { '#' } else { '.' })
            .collect::<String>()
    };
    assert_eq!(
        [row(0), row(1)],
        [
            "#####.......###.........#####.",
            "..#.........###.........#####."
        ]
    );
}

#[test]
fn a_mode_attribute_counts_only_if_the_beam_passes_it() {
    let length_after = |wait: u16| {
        let source = "start sei\nidle jmp idle\nflick lda #$18 / sta $BB80\nwait dey / bne wait / dex / bne wait / stx $BB80 / rts";
        let mut bench = bench(Oric, source);
        bench.step().unwrap();
        bench.call("flick", &[(X, wait), (Y, 0)]).unwrap();
        bench.run_frames(1).unwrap();
        let start = bench.cycles() - bench.cycles_into_frame();
        bench.run_frames(1).unwrap();
        bench.cycles() - bench.cycles_into_frame() - start
    };
    assert_eq!([length_after(2), length_after(3)], [312 * 64, 264 * 64]);
}

#[test]
fn a_routine_that_the_stand_in_lacks_is_named() {
    assert_fails(
        bench(Oric, "start nop\n jsr $F0C8").run_frames(1),
        &["$F0C8", "--rom", "main.asm:2"],
    );
}
