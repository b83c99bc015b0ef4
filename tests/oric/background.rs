//! A background that changes.

use fastrand::Rng;

use crate::model::{self, Frame, Look};
use crate::rig::{BLITTERS, Rig, SCREEN, project};

#[test]
fn erasing_restores_even_lines_too() {
    let mut rng = Rng::with_seed(1);
    let mut rig = Rig::hero(
        &[Frame::random(&mut rng, 12, 12, true)],
        "rows = 'pairs'",
        "hero_draw, hero_erase",
    );
    let screen = model::speckles(&mut rng);
    rig.show(&screen);
    rig.call("hero_draw", 0, 60, 61);
    assert!(rig.bytes() != screen);
    rig.call("hero_erase", 0, 60, 61);
    assert!(rig.bytes() == screen);
}

#[test]
fn a_stamp_is_drawn_and_outlasts_erasing() {
    for (blitter, split) in BLITTERS
        .into_iter()
        .flat_map(|blitter| [(blitter, true), (blitter, false)])
    {
        let mut rng = Rng::with_seed(2);
        let frames = [
            Frame::random(&mut rng, 14, 21, split),
            Frame::random(&mut rng, 14, 21, split),
        ];
        let keys = format!(
            "blitter = '{blitter}'\nstep = 2\nrows = '{}'",
            if split { "pairs" } else { "all" }
        );
        let mut rig = Rig::hero(&frames, &keys, "hero_stamp, hero_erase, background");
        let screen = if split {
            model::scenery(&mut rng)
        } else {
            model::speckles(&mut rng)
        };
        rig.show(&screen);
        rig.call("hero_stamp", 1, 100, 151);
        rig.call("hero_draw", 0, 104, 157);
        rig.call("hero_erase", 0, 104, 157);
        let over = if split {
            Frame::split_over
        } else {
            Frame::plain_over
        };
        rig.picture()
            .assert_is(&over(&frames[1], &screen, 100, 151, Look::Whole), &keys);
        assert!(rig.bench.bytes("background", 8000).unwrap() == rig.bytes());
    }
}

#[test]
fn boxes_copy_the_bytes_that_they_touch_and_no_others() {
    let names = "background, background_capture, background_capture_box, background_restore_box, sprite_x, sprite_y";
    let mut rig = Rig::new(&project(names, ""));
    let mut rng = Rng::with_seed(3);
    let old = model::speckles(&mut rng);
    let new = model::speckles(&mut rng);
    let mut boxes = vec![
        (0, 0, 240, 200),
        (5, 7, 2, 1),
        (6, 7, 0, 9),
        (6, 7, 9, 0),
        (-239, -254, 240, 255),
    ];
    boxes.extend((0..25).map(|_| {
        (
            rng.i32(-90..250),
            rng.i32(-90..210),
            rng.i32(1..=240),
            rng.i32(1..=255),
        )
    }));
    for (x, y, width, height) in boxes {
        let touches = |at: i32| {
            let left = at % 40 * 6;
            width > 0 && left + 6 > x && left < x + width && (y..y + height).contains(&(at / 40))
        };
        let patched = |outside: &[u8], inside: &[u8]| -> Vec<u8> {
            (0..8000)
                .map(|at| {
                    if touches(at as i32) {
                        inside[at]
                    } else {
                        outside[at]
                    }
                })
                .collect()
        };
        rig.place(x, y);
        for routine in ["background_capture_box", "background_restore_box"] {
            rig.bench.set_bytes("background", &old).unwrap();
            rig.bench.write(SCREEN, &new);
            rig.call(routine, 0, width, height);
            let wanted = match routine {
                "background_capture_box" => (patched(&old, &new), new.clone()),
                _ => (old.clone(), patched(&new, &old)),
            };
            let got = (rig.bench.bytes("background", 8000).unwrap(), rig.bytes());
            assert!(got == wanted, "{routine} of {width}x{height} at ({x}, {y})");
        }
    }
}
