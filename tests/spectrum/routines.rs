//! The routines that are the same for every game.

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;
use tapesmith_emulator::Register::*;

use crate::blitters::seeded;
use crate::common::Folder;
use crate::costs::creature;
use crate::model::{self, Picture, WHOLE};
use crate::rig::Case;

/// Memory that the build leaves alone.
const SPARE: u16 = 0x6000;

fn plain() -> Case {
    Case::new("table", vec![Picture::from_fn(8, 8, |_, _| b'#')], 8)
}

fn size((width, height): (usize, usize)) -> u16 {
    (height * 256 + width % 256) as u16
}

#[test]
fn automask_makes_the_outline_of_any_picture() {
    let rng = &mut seeded(30);
    let mut rig = plain().load(&["automask_make"]);
    let fixed = [
        (1, 1),
        (24, 1),
        (24, 2),
        (24, 3),
        (24, 24),
        (24, 85),
        (24, 86),
        (16, 16),
        (256, 4),
        (7, 192),
    ];
    for picture_size in fixed
        .into_iter()
        .chain([(); 60].map(|()| (rng.usize(1..=64), rng.usize(1..=40))))
        .collect::<Vec<_>>()
    {
        let rarity = rng.u8(2..30);
        let picture = Picture::from_fn(picture_size.0, picture_size.1, |_, _| {
            if rng.u8(..rarity) == 0 { b'#' } else { b'.' }
        });
        let ink = picture.bits(|pixel| pixel == b'#');
        let buffer = SPARE + 0x800 + rng.u16(..256);
        let from = SPARE + rng.u16(..256);
        let mut memory = model::noise(rng);
        memory[usize::from(from - SPARE)..][..ink.len()].copy_from_slice(&ink);
        rig.bench.write(SPARE, &memory);
        let cycles = rig.call(
            "automask_make",
            &[(HL, from), (DE, buffer), (BC, size(picture_size))],
        );
        memory[usize::from(buffer - SPARE)..][..2 * ink.len()]
            .copy_from_slice(&picture.outlined().real_table());
        rig.expect(SPARE, &memory, picture_size);
        assert!(picture_size != (24, 24) || cycles <= 125 * 72, "{cycles}");
    }
}

#[test]
fn the_three_automasks_give_one_screen() {
    let rng = &mut seeded(31);
    for picture_size in [(16, 16), (24, 24), (21, 9), (5, 30)] {
        let (width, height) = picture_size;
        let frames = (0..2)
            .map(|_| Picture::from_fn(width, height, |_, _| b".....#"[rng.usize(..6)]))
            .collect::<Vec<_>>();
        let while_drawing = Case::new("automask", frames.clone(), 8);
        let when_building = Case::new("shifting", frames, 8);
        let folder = when_building.folder(&["hero_draw"]);
        folder.write(
            "tapesmith.toml",
            folder
                .text("tapesmith.toml")
                .replace("'shape'", "'outline'"),
        );
        let build = folder.build().unwrap();
        let mut built = Bench::load(build.target, &build.tape, &build.program).unwrap();
        let mut rig = while_drawing.load(&["hero_draw", "hero_automask", "hero_put", "real_draw"]);

        let scenery = rig.scenery(rng);
        let frame = 1;
        let x = 8 * rng.u16(..28);
        let y = rng.u16(..160);
        built.write(0x4000, &scenery);
        built
            .call("hero_draw", &[(A, frame), (D, y), (E, x)])
            .unwrap();
        let buffer = SPARE + 201;
        rig.call("hero_automask", &[(A, frame), (DE, buffer)]);
        for routine in ["hero_draw", "hero_put", "real_draw"] {
            rig.bench.write(0x4000, &scenery);
            rig.call(
                routine,
                &[
                    (A, frame),
                    (D, y),
                    (E, x),
                    (HL, buffer),
                    (BC, size(picture_size)),
                ],
            );
            rig.expect(0x4000, &built.screen_bytes(), routine);
        }
    }
}

#[test]
fn any_real_table_is_drawn_from_anywhere() {
    let rng = &mut seeded(32);
    let case = Case::new("table", vec![creature(rng, 20)], 1);
    let mut rig = case.load(&["real_draw_clipped", "hero_put", "hero_data"]);
    rig.expect(
        rig.bench.address("hero_data").unwrap(),
        &case.frames[0].real_table(),
        "loading",
    );
    let mut screen = rig.scenery(rng);
    for _ in 0..100 {
        let picture = Picture::random(rng, 20, 20, [0; 4]);
        let table = SPARE + rng.u16(..256);
        rig.bench.write(table, &picture.real_table());
        let (_, x, y) = case.anywhere(rng);
        rig.call(
            "real_draw_clipped",
            &[
                (IX, table),
                (DE, y as u16),
                (HL, x as u16),
                (BC, size((20, 20))),
            ],
        );
        model::draw(&mut screen, &picture, (x, y), &WHOLE, "masked", None);
        let (_, x, y) = case.inside(rng).unwrap();
        rig.call("hero_put", &[(HL, table), (D, y as u16), (E, x as u16)]);
        model::draw(&mut screen, &picture, (x, y), &WHOLE, "masked", None);
        rig.expect(0x4000, &screen, (x, y));
    }
}

#[test]
fn boxes_go_between_the_screen_and_the_background() {
    let rng = &mut seeded(33);
    for has_attributes in [false, true] {
        let case = Case {
            runtime: format!("attributes = {has_attributes}"),
            ..plain()
        };
        let mut rig = case.load(&[
            "background_capture",
            "background_restore",
            "background_capture_box",
            "background_restore_box",
        ]);
        let at = rig.bench.address("background").unwrap();
        let length = if has_attributes { 6912 } else { 6144 };
        let mut background = rig.scenery(rng);
        rig.call("background_capture", &[]);
        for round in 0..40 {
            let mut screen = rig.scenery(rng);
            let [x, y, width, height] = match round {
                0 | 1 => [0, 0, 256, 192],
                2 | 3 => [9, 9, 9, 0],
                _ => [
                    rng.usize(..256),
                    rng.usize(..200),
                    rng.usize(1..90),
                    rng.usize(1..90),
                ],
            };
            let (routine, from, to) = match round % 2 {
                0 => ("background_capture_box", &screen, &mut background),
                _ => ("background_restore_box", &background, &mut screen),
            };
            for (x, y) in (x..(x + width).min(256))
                .flat_map(|x| (y..(y + height).min(192)).map(move |y| (x, y)))
            {
                for at in [model::offset(x, y), 6144 + y / 8 * 32 + x / 8]
                    .into_iter()
                    .filter(|&at| at < length)
                {
                    to[at] = from[at];
                }
            }
            rig.call(
                routine,
                &[(D, y as u16), (E, x as u16), (BC, size((width, height)))],
            );
            rig.expect(0x4000, &screen, (routine, x, y, width, height));
            rig.expect(at, &background[..length], (routine, x, y, width, height));
        }
        rig.call("background_restore", &[]);
        rig.expect(0x4000, &background[..length], "restoring it all");
        rig.expect_rest_unchanged();
    }
}

#[test]
fn keys_and_the_joystick_give_directions() {
    let case = Case {
        runtime: "keys = { up = 'w', down = 5, fire = 'Enter' }".into(),
        ..plain()
    };
    let mut rig = case.load(&[
        "keys_read",
        "keys_test",
        "keys_pressed",
        "keys_map",
        "joystick_read",
    ]);
    let mut read = |keys: &str, routine: &str| {
        rig.bench.press(keys).unwrap();
        rig.call(routine, &[]);
        rig.bench.release(keys).unwrap();
        rig.bench.get(A)
    };
    for (keys, bits) in [
        ("p", 1),
        ("o", 2),
        ("5", 4),
        ("w", 8),
        ("enter+o", 18),
        ("q+space", 0),
    ] {
        assert_eq!(read(keys, "keys_read"), bits, "{keys}");
    }
    for (keys, bits) in [("joy_right", 1), ("joy_up+joy_fire", 24), ("p", 0)] {
        assert_eq!(read(keys, "joystick_read"), bits, "{keys}");
    }

    let long = [("space", b' '), ("enter", 13), ("caps", 1), ("symbol", 2)]
        .map(|(name, short)| (name.to_owned(), short));
    for (name, short) in (b'A'..=b'Z')
        .chain(b'0'..=b'9')
        .map(|key| (char::from(key).to_lowercase().to_string(), key))
        .chain(long)
    {
        for is_down in [false, true] {
            if is_down {
                rig.bench.press(&name).unwrap();
            }
            rig.call("keys_read", &[]);
            rig.call("keys_test", &[(A, short.into())]);
            assert_eq!(rig.bench.get(A) != 0, is_down, "{name}");
            rig.call("keys_pressed", &[]);
            assert_eq!(
                rig.bench.get(A),
                if is_down { short.into() } else { 0 },
                "{name}"
            );
        }
        let code = rig.bench.get(C) as u8;
        rig.bench.set_bytes("keys_map", &[code]).unwrap();
        rig.call("keys_read", &[]);
        assert_eq!(rig.bench.get(A) & 1, 1, "{name} as the key for right");
        rig.bench.release(&name).unwrap();
    }
}

#[test]
fn the_interrupt_calls_the_programs_routine_and_keeps_every_register() {
    let source = "
        org $8000
start:  ld hl,each_frame
        call interrupts_start
        call frame_wait
ready:  jr ready
each_frame:
        ld hl,count
        inc (hl)
        dup 2
        ld bc,0
        ld de,0
        ld hl,0
        xor a
        exx
        ex af,af'
        edup
        ld ix,0
        ld iy,0
        ret
count:  db 0
";
    for target in [Target::Zx48, Target::Zx128] {
        let build = Folder::project(target, source, "").build().unwrap();
        let mut bench = Bench::load(target, &build.tape, &build.program).unwrap();
        bench.run_until("ready").unwrap();
        assert_eq!(bench.byte("count").unwrap(), 1);
        let registers = [AF, BC, DE, HL, IX, IY, AltAF, AltBC, AltDE, AltHL];
        for register in registers {
            bench.set(register, 0x1234);
        }
        bench.run_frames(10).unwrap();
        bench.run_cycles(2000).unwrap();
        assert_eq!(
            (
                bench.byte("count").unwrap(),
                registers.map(|register| bench.get(register))
            ),
            (11, [0x1234; 10])
        );
    }
}

#[test]
fn frame_pace_keeps_a_steady_rate_whatever_the_work() {
    let source = " org $8000\nstart: ld a,3\n call frame_pace\npaced: jr start\n";
    let build = Folder::project(Target::Zx48, source, "uses = ['frame_wait']")
        .build()
        .unwrap();
    let mut bench = Bench::load(build.target, &build.tape, &build.program).unwrap();
    bench.run_until("paced").unwrap();
    for (work, frames) in [(0, 3), (1, 3), (2, 3), (5, 5), (200, 200), (0, 3)] {
        let before = bench.frame();
        for _ in 0..work {
            _ = bench.call("frame_wait", &[]).unwrap();
        }
        bench.run_until("paced").unwrap();
        assert_eq!(bench.frame() - before, frames);
    }
}
