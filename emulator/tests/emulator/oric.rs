//! The Oric's VIA, keyboard, picture and stand-in ROM.

use tapesmith_emulator::Register::*;
use tapesmith_emulator::{Bench, Keys};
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
        &["$F0C8", "CURSET", "--rom", "main.asm:2"],
    );
}

#[test]
fn a_jump_in_ram_to_a_routine_that_the_stand_in_lacks_is_named() {
    for (call, words) in [
        ("jsr $023E", ["printer", "$023E"]),
        ("jsr $0247", ["warm start", "$0247"]),
        ("jsr $022B", ["warm start", "$022B"]),
        ("jsr $02FB", ["ILLEGAL QUANTITY", "$02FB"]),
        ("jsr $21", ["ILLEGAL QUANTITY", "$0021"]),
        ("jsr $E2", ["next character", "$00E2"]),
        ("jsr $E8", ["next character", "$00E8"]),
        ("jmp ($02F5)", ["ILLEGAL QUANTITY", "$D336"]),
    ] {
        let error = || bench(Oric, &format!("start {call}")).run_frames(1);
        assert_fails(error(), &words);
        assert_fails(error(), &["--rom"]);
    }
}

#[test]
fn no_call_lands_in_the_midst_of_the_stand_in() {
    let mut ready = bench(Oric, "start sei\ncall jsr $C000");
    ready.step().unwrap();
    let call = ready.address("call").unwrap();
    // Where its own code lies, between the entry points.
    for address in (0xC000..0xC500).chain(0xD000..0xD800).chain(0xEA00..0xEB70) {
        let mut machine = ready.clone();
        machine.write(call, &[[0x20, 0x4C][usize::from(address % 2)]]);
        machine.write(call + 1, &u16::to_le_bytes(address));
        assert_fails(machine.run_frames(1), &[&format!("ROM at ${address:04X}")]);
    }
}

/// A machine that has turned its cursor off and printed `text` through page 2.
fn printed(text: &[u8]) -> Bench {
    let mut bench = bench(Oric, "start jmp start");
    for &code in [17].iter().chain(text) {
        let registers = [(A, 1), (X, code.into()), (Y, 2)];
        bench.call("$0238", &registers).unwrap();
        assert_eq!(
            registers.map(|(name, _)| (name, bench.get(name))),
            registers
        );
    }
    bench
}

/// A row of the TEXT screen, after its two attributes.
fn row(bench: &Bench, row: u16) -> String {
    let bytes = bench.read(0xBB82 + 40 * row, 38);
    String::from_utf8(bytes).unwrap().trim_end().into()
}

#[test]
fn printing_obeys_the_control_codes() {
    let cases: [(&[u8], [&str; 2]); 8] = [
        (b"ab\r\ncd", ["ab", "cd"]),
        (b"ab\ncd", ["ab", "  cd"]),
        (b"abc\x7F\x08\x08X", ["Xb", ""]),
        (b"\na\x0B\tb", ["  b", "a"]),
        (b"ab\r\ncd\x0Ce", ["e", ""]),
        (b"ab\r\ncd\x0E\x1Ee", ["eb", ""]),
        (b"\x1BAa\x13b\x13c", ["\x01ac", ""]),
        (b"\x04a", ["a", "a"]),
    ];
    for (text, rows) in cases {
        let bench = printed(text);
        assert_eq!([row(&bench, 1), row(&bench, 2)], rows, "{text:?}");
    }
}

#[test]
fn printing_wraps_and_scrolls_below_the_status_line() {
    let text: Vec<_> = (b'A'..b'A' + 28).flat_map(|code| [code; 38]).collect();
    let bench = printed(&text);
    let rows = [0, 1, 26, 27].map(|number| row(&bench, number));
    assert_eq!(rows, ["", &"C".repeat(38), &"\\".repeat(38), ""]);
}

#[test]
fn the_osdks_gotoxy_moves_the_cursor_and_leaves_no_trace() {
    let source = "start jsr $CCCE / lda #0 / jsr $F801 / lda #7 / sta $0269 / sta $0268 / jsr $DA0C
        lda $1F / sta $12 / lda $20 / sta $13 / lda #1 / jsr $F801 / ldx #65 / jsr $0238
        sei / lda #0 / jsr $F801\nidle jmp idle";
    let mut bench = bench(Oric, source);
    bench.run_until("idle").unwrap();
    assert_eq!([row(&bench, 1), row(&bench, 7)], ["", "     A"]);
}

#[test]
fn paper_and_ink_fill_their_columns() {
    let source = "start lda #0 / sta $02E2 / lda #4 / sta $02E1 / jsr $F204 / dec $02E1 / jsr $F210
text jsr $EC33 / jsr $F204\nidle jmp idle";
    let mut bench = bench(Oric, source);
    bench.run_until("text").unwrap();
    assert_eq!(bench.read(0xBB80 + 27 * 40, 3), [0x14, 3, b' ']);
    bench.run_until("idle").unwrap();
    assert_eq!(bench.read(0xA000 + 199 * 40, 2), [0x13, 0x40]);
}

#[test]
fn each_key_is_given_once_and_follows_the_shift_keys() {
    let mut bench = bench(Oric, "start lda #$7F / sta $020C\nidle jmp idle");
    for (keys, code) in [
        ("a", b'a'),
        ("shift+b", b'B'),
        ("shift+1", b'!'),
        ("ctrl+d", 4),
    ] {
        bench.press(keys).unwrap();
        bench.run_frames(3).unwrap();
        bench.set_keys(Keys::NONE);
        let taken = [0; 2].map(|_| {
            bench.call("$023B", &[]).unwrap();
            bench.get(A) as u8
        });
        assert_eq!(taken, [code, 0], "{keys}");
    }
}

#[test]
fn the_sound_commands_set_the_chip() {
    let mut bench = bench(Oric, "start sei\nidle jmp idle");
    bench.step().unwrap();
    let mut command = |address: u16, parameters: &[u16]| {
        bench.write(0x02E0, &[0]);
        let words: Vec<_> = parameters
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect();
        bench.write(0x02E1, &words);
        bench.call(&format!("${address:04X}"), &[]).unwrap();
        (bench.peek(0x02E0) == 0).then_some(bench.sound_registers())
    };
    command(0xFB40, &[1, 300, 5]).unwrap();
    command(0xFB40, &[6, 20, 0]).unwrap();
    // The A of 440 Hz.
    command(0xFC18, &[2, 3, 10, 7]).unwrap();
    let chip = command(0xFBD0, &[3, 4, 3, 1000]).unwrap();
    assert_eq!(
        chip[..14],
        [44, 1, 142, 0, 0, 0, 20, 0x5C, 5, 7, 16, 0xD0, 7, 8]
    );
    assert_eq!(command(0xFB40, &[7, 1, 1]), None);
    assert_eq!(command(0xFC18, &[1, 3, 13, 1]), None);
    // PING is a tone and EXPLODE a noise, and both die away. ZAP ends in silence.
    for (effect, mixer, volume) in [(0xFA9F, 0x7E, 16), (0xFACB, 0x77, 16), (0xFAE1, 0x7E, 0)] {
        assert_eq!(command(effect, &[]).unwrap()[7..9], [mixer, volume]);
    }
}
