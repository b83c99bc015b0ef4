//! Profiles, and pictures as files.

use tapesmith_emulator::Animation;
use tapesmith_machine::Target::{Oric, Zx48};
use tapesmith_source::File;

use crate::{assert_fails, bench};

#[test]
fn cycles_go_to_their_routines() {
    let source = "start: ld a,$90 / ld i,a / im 2 / ei\nloop: halt / call outer / jr loop
outer: call inner / call inner / ret\ninner: ld b,10 / djnz $ / ret\nhandler: ei / ret / org $90FF / dw handler";
    let mut bench = bench(Zx48, source);
    bench.start_profile();
    bench.run_frames(11).unwrap();
    let profile = bench.profile().unwrap();
    let figures = |name| {
        profile
            .routine(name)
            .map(|r| [r.calls, r.own, r.total, r.worst_call, r.worst_frame])
            .unwrap()
    };
    assert_eq!(figures("inner"), [20, 2840, 2840, 142, 284]);
    assert_eq!(figures("outer"), [10, 440, 3280, 328, 328]);
    assert_eq!(figures("handler"), [10, 330, 330, 33, 33]);
    assert_eq!(profile.work.unwrap().worst, 33 + 17 + 328 + 12 + 4);
    assert_eq!(
        profile
            .routines
            .iter()
            .map(|routine| routine.own)
            .sum::<u64>()
            + profile.idle,
        profile.cycles
    );
    assert!(profile.folded().contains("start;outer;inner 2840\n"));
}

#[test]
fn contention_and_recursion_are_counted_once() {
    let source = "start: di\nloop: ld b,3 / call deep / jr loop\ndeep: ld a,($4000) / dec b / call nz,deep / ret";
    let mut bench = bench(Zx48, source);
    bench.start_profile();
    bench.run_frames(2).unwrap();
    let profile = bench.profile().unwrap();
    let deep = profile.routine("deep").unwrap();
    assert_eq!(deep.own, deep.total);
    assert!(
        deep.contention > 1000 && (deep.own - deep.contention).abs_diff(deep.calls * 125 / 3) < 125
    );
    assert!(profile.work.is_none());
}

#[test]
fn a_jump_to_the_wait_routine_is_a_wait() {
    let source =
        "start sei\nloop jsr work / jmp loop\nwork ldx #100\nbusy dex / bne busy / jmp frame_wait
frame_wait bit $030D / bvc frame_wait / bit $0304 / rts";
    let mut bench = bench(Oric, source);
    bench.set_wait_routine("frame_wait").unwrap();
    bench.start_profile();
    bench.run_frames(5).unwrap();
    assert_eq!(
        bench.profile().unwrap().work.unwrap().worst,
        3 + 6 + 2 + 499 + 3
    );
}

#[test]
fn a_screen_matches_its_own_png_and_no_other() {
    let mut bench = bench(Zx48, "start: jr $");
    let before = bench.screen_now();
    for picture in [before.clone(), before.bitmap()] {
        before
            .compare(&File::new("a.png", picture.to_png()))
            .unwrap();
    }
    bench.poke(0x4001, 0x18);
    let wrong = bench
        .screen_now()
        .compare(&File::new("a.png", before.bitmap().to_png()));
    assert_eq!(wrong.as_ref().unwrap_err().attachments.len(), 1);
    assert_fails(wrong, &["2 pixels", "x 11, y 0"]);
    assert_fails(
        before.compare(&File::new("a.png", before.image().enlarged(2).to_png())),
        &["640x480", "320x240"],
    );
    assert_fails(
        before.compare(&File::new("a.png", *b"text")),
        &["not a PNG"],
    );
}

#[test]
fn a_gif_plays_back_every_frame() {
    let mut bench = bench(
        Zx48,
        "start: ld hl,$4820\nloop: halt / halt / dec (hl) / inc l / jr loop",
    );
    let screens = [0; 9].map(|_| bench.run_frames(1).map(|()| bench.screen()).unwrap());
    let mut animation = Animation::new();
    for screen in &screens {
        animation.add(&screen.image());
    }
    let bytes = animation.finish();

    let mut decoder = gif::DecodeOptions::new().read_info(&bytes[..]).unwrap();
    let mut canvas = vec![0; 320 * 240];
    let mut played = Vec::new();
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        assert_eq!(frame.dispose, gif::DisposalMethod::Keep);
        for (y, row) in frame.buffer.chunks(frame.width.into()).enumerate() {
            let under = &mut canvas[(usize::from(frame.top) + y) * 320 + usize::from(frame.left)..];
            for (under, &pixel) in under
                .iter_mut()
                .zip(row)
                .filter(|(_, pixel)| Some(**pixel) != frame.transparent)
            {
                *under = pixel;
            }
        }
        played.extend(vec![canvas.clone(); usize::from(frame.delay / 2)]);
    }
    assert!(
        played
            .iter()
            .eq(screens.iter().map(|screen| &screen.pixels))
    );
}
