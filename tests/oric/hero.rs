//! The rules for a hero, one at a time, on pictures small enough to read.

use fastrand::Rng;
use tapesmith_emulator::{Machine, Register};

use crate::common::assert_says;
use crate::model::{self, BLANK, Frame, Look, Picture};
use crate::rig::{BLITTERS, Rig, hero_project};

const ROUTINES: &str = "hero_draw, hero_draw_shadow, hero_draw_ghost, hero_draw_moved, hero_erase";

/// Runs `check` on a rig for each blitter, over white odd lines.
fn for_each_blitter(art: &[&str], keys: &str, check: impl Fn(&mut Rig)) {
    let frames: Vec<_> = art.iter().map(|rows| Frame::typed(rows)).collect();
    for blitter in BLITTERS {
        let mut rig = Rig::hero(&frames, &format!("blitter = '{blitter}'\n{keys}"), ROUTINES);
        rig.show(&model::stripes(0x7F));
        check(&mut rig);
    }
}

/// Asserts the colours from x = 12 and y = 11 on, in the letters of text sprites.
#[track_caller]
fn assert_shows(rig: &Rig, rows: &str) {
    let picture = rig.picture();
    let (width, height) = Frame::typed(rows).size();
    let row = |y| {
        (0..width as usize)
            .map(|x| Some(picture.get(12 + x, 11 + y)))
            .collect()
    };
    assert_eq!(
        Frame((0..height as usize).map(row).collect()).text(),
        Frame::typed(rows).text()
    );
}

const FIGURE: &str = ".----. ..rr.. ------ g-gg-g";

#[test]
fn the_mask_goes_on_odd_lines_and_coloured_pixels_on_even_ones() {
    for_each_blitter(&[FIGURE], "", |rig| {
        for y in [10, 11] {
            rig.call("hero_draw", 0, 17, y);
            assert_shows(rig, "w----ww --rr--- ------w g-gg-g- wwwwwww");
            rig.call("hero_erase", 0, 17, y);
            assert!(rig.bytes() == model::stripes(0x7F));
        }
    });
}

#[test]
fn a_shadow_is_the_mask_and_a_ghost_the_pixels() {
    for_each_blitter(&[FIGURE], "", |rig| {
        rig.call("hero_draw_shadow", 0, 12, 11);
        assert_shows(rig, "w----w ------ ------ ------");
        rig.call("hero_erase", 0, 12, 11);
        rig.call("hero_draw_ghost", 0, 12, 11);
        assert_shows(rig, "wwwwww --rr-- wwwwww g-gg-g");
    });
}

#[test]
fn an_attribute_behind_the_hero_goes_on_colouring_its_line() {
    for_each_blitter(&["------------ rrrrrrrrrrrr"], "", |rig| {
        rig.bench.poke(0xA000 + 40 * 11 + 2, 6);
        rig.call("hero_draw", 0, 12, 11);
        assert_shows(rig, "------------cc rrrrrrrrrrrr--");
    });
}

#[test]
fn foreground_hides_pixels_but_lets_a_change_of_ink_land() {
    for_each_blitter(
        &["------------------------ rrrrrrrrrrrr......gggggg"],
        "",
        |rig| {
            rig.bench.write(0xA000 + 40 * 11 + 3, &[0xC7, 0xF8]);
            rig.call("hero_draw", 0, 12, 11);
            assert_shows(rig, "------www------www------ rrrrrr------------gggggg");
        },
    );
}

#[test]
fn a_change_of_ink_with_no_blank_byte_at_some_shift_is_an_error() {
    let frames = [Frame::typed("------------------ rrrrrr......gggggg")];
    let error = hero_project(&frames, "step = 3", "hero_draw").build_error();
    assert_says(&error, &["pixel (12, 1)", "red to green", "shifted by 3"]);
}

#[test]
fn each_rows_setting_shows_what_it_says() {
    let cases = [
        ("pairs", "--wwww ---rr-"),
        ("merge", "--wwww rr-rr-"),
        ("double", "--wwww rr---- www--w ---rr-"),
        ("all", "wwwwww ---ww-"),
    ];
    for (rows, wanted) in cases {
        for_each_blitter(&["rr.... ...rr."], &format!("rows = '{rows}'"), |rig| {
            rig.call("hero_draw", 0, 12, 11);
            assert_shows(rig, wanted);
        });
    }
}

#[test]
fn x_is_rounded_down_to_the_step() {
    for step in [1, 2, 3, 6] {
        for_each_blitter(&["- y"], &format!("step = {step}"), |rig| {
            for x in 12..18 {
                rig.call("hero_draw", 0, x, 11);
                let lit: Vec<_> = (0..240)
                    .filter(|&x| rig.picture().get(x, 12) == 3)
                    .collect();
                assert_eq!(lit, [(x - x % step) as usize]);
                rig.call("hero_erase", 0, x, 11);
            }
        });
    }
}

#[test]
fn mirrored_frames_follow_the_others() {
    let art = [
        "---..... r-r..... -....... gg......",
        "......-- ......yy ....---- ....c-cc",
    ];
    for_each_blitter(&art, "mirror = true\nstep = 1", |rig| {
        for (index, rows) in art.iter().enumerate() {
            rig.call("hero_draw", 2 + index, 15, 11);
            let wanted = Frame::typed(rows).mirrored().split_over(
                &model::stripes(0x7F),
                15,
                11,
                Look::Whole,
            );
            rig.picture().assert_is(&wanted, "mirrored");
            rig.call("hero_erase", 2 + index, 15, 11);
        }
    });
}

#[test]
fn sprites_one_clear_byte_apart_keep_their_colours_in_either_order() {
    for_each_blitter(&["------ rrrrrr", "------ gggggg"], "", |rig| {
        for order in [[(0, 12), (1, 24)], [(1, 24), (0, 12)]] {
            for &(frame, x) in &order {
                _ = rig.call("hero_draw", frame, x, 11);
            }
            assert_shows(rig, "------wwwwww------ rrrrrr------gggggg");
            for &(frame, x) in &order {
                _ = rig.call("hero_erase", frame, x, 11);
            }
        }
    });
}

#[test]
fn of_closer_sprites_the_last_is_whole() {
    for_each_blitter(
        &["------------ rrrrrrrrrrrr", "------------ gggggggggggg"],
        "",
        |rig| {
            rig.call("hero_draw", 0, 12, 11);
            rig.call("hero_draw", 1, 24, 11);
            assert_shows(rig, "------------------------ rrrrrr------gggggggggggg");
            rig.call("hero_draw", 0, 12, 11);
            assert_shows(rig, "------------------------ rrrrrrrrrrrrrrrrrrrrrrrr");
        },
    );
}

#[test]
fn overlapping_sprites_leave_the_same_bytes_with_either_blitter() {
    let mut rng = Rng::with_seed(8);
    let frames: Vec<_> = (0..3)
        .map(|_| Frame::random(&mut rng, 20, 10, true))
        .collect();
    let scenery = model::scenery(&mut rng);
    let [table, compiled] = BLITTERS.map(|blitter| {
        let mut rig = Rig::hero(
            &frames,
            &format!("rows = 'pairs'\nstep = 2\nblitter = '{blitter}'"),
            ROUTINES,
        );
        rig.show(&scenery);
        let mut rng = Rng::with_seed(9);
        for _ in 0..60 {
            rig.call(
                model::LOOKS[rng.usize(..3)].1,
                rng.usize(..3),
                rng.i32(6..90),
                rng.i32(0..40),
            );
        }
        rig.bytes()
    });
    assert!(table == compiled && table != scenery);
}

#[test]
fn a_sprite_that_is_moved_is_never_missing() {
    for_each_blitter(
        &[&"------------ rrrrrrrrrrrr ".repeat(6)],
        "step = 2",
        |rig| {
            rig.call("hero_draw", 0, 60, 51);
            rig.place(60, 51);
            // Both places cover column 11, from line 53 to line 62.
            let moved = rig.bench.address("hero_draw_moved").unwrap();
            let mut steps = 0;
            let watch = |machine: &mut Machine| {
                let column = (53..63).map(|line| machine.peek(0xA000 + 40 * line + 11));
                assert!(column.eq([BLANK, 0x7F].into_iter().cycle().take(10)));
                steps += 1;
            };
            rig.bench
                .call_stepping(
                    moved,
                    &[(Register::A, 0), (Register::X, 62), (Register::Y, 53)],
                    watch,
                )
                .unwrap();
            assert!(steps > 100);
        },
    );
}

#[test]
fn auto_compiles_what_fits_and_draws_the_same_picture() {
    let mut rng = Rng::with_seed(5);
    let frames: Vec<_> = (0..8)
        .map(|_| Frame::random(&mut rng, 12, 24, true))
        .collect();
    let scenery = model::scenery(&mut rng);
    let draw = |keys: &str| {
        let mut rig = Rig::hero(
            &frames,
            &format!("rows = 'pairs'\nstep = 2\n{keys}"),
            "hero_draw",
        );
        rig.bench.set_interrupts(false);
        rig.show(&scenery);
        let cycles = rig.call("hero_draw", 3, 50, 31);
        rig.picture()
            .assert_is(&frames[3].split_over(&scenery, 50, 31, Look::Whole), keys);
        cycles
    };
    assert_eq!(draw("blitter = 'auto'"), draw("blitter = 'compiled'"));
    assert_eq!(
        draw("blitter = 'auto'\n[memory]\nreserve = ['$4000-$97FF']"),
        draw("blitter = 'table'")
    );
}

#[test]
fn data_is_the_plain_block_whatever_the_blitter_and_step() {
    for blitter in BLITTERS {
        let keys = format!("blitter = '{blitter}'\nstep = 2");
        let rig = Rig::hero(
            &[Frame::typed("--..........-- ............gg")],
            &keys,
            "hero_data, hero_draw",
        );
        assert_eq!(
            rig.bench.bytes("hero_data", 8).unwrap(),
            [0x7F, 0x4F, 0x7F, 0x4F, 2, 2, 2, BLANK | 0x30]
        );
    }
}

#[test]
fn a_frame_too_large_for_the_screen_is_refused() {
    let error = hero_project(&[Frame::typed(&"-".repeat(235))], "", "hero_draw").build_error();
    assert_says(&error, &["235x1", "at most 234x200"]);
}

#[test]
fn black_ink_is_refused() {
    let error =
        hero_project(&[Frame::typed("-- ww")], "colour = 'black'", "hero_draw").build_error();
    assert_says(&error, &["black ink cannot show", "sprites.hero"]);
}

#[test]
fn page_zero_can_be_moved() {
    let keys = "[memory]\nzero_page = '$20'";
    let mut rig = Rig::hero(&[Frame::typed(FIGURE)], keys, ROUTINES);
    let before = rig.bench.read(0, 256);
    rig.show(&model::stripes(0x7F));
    rig.call("hero_draw", 0, 12, 11);
    assert_shows(&rig, "w----w --rr--");
    rig.call("hero_erase", 0, 12, 11);
    rig.picture()
        .assert_is(&Picture::of(&model::stripes(0x7F)), "erased");
    let after = rig.bench.read(0, 256);
    assert_eq!(
        (&before[..0x20], &before[0x2D..]),
        (&after[..0x20], &after[0x2D..])
    );
}
