//! Cycles, measured in the emulator. `--nocapture` prints the table of docs/oric.md.

use fastrand::Rng;

use crate::model::{self, Frame};
use crate::rig::Rig;

/// An oval that touches all four edges, with a dark rim and three quarters of the rest in ink.
fn oval(rng: &mut Rng, width: usize, height: usize, coloured: bool) -> Frame {
    let mut pixel = |x: usize, y: usize| {
        let is_within = |rim: usize| {
            let from_middle = |at: usize, size: usize| {
                (2.0 * at as f32 + 1.0 - size as f32) / (size - rim) as f32
            };
            from_middle(x, width).hypot(from_middle(y, height)) <= 1.0
        };
        let ink = if coloured { 1 + (y / 4 % 7) as u8 } else { 7 };
        is_within(0).then(|| {
            if is_within(2) && rng.f32() < 0.75 {
                ink
            } else {
                0
            }
        })
    };
    Frame(
        (0..height)
            .map(|y| (0..width).map(|x| pixel(x, y)).collect())
            .collect(),
    )
}

#[test]
fn the_blitters_are_fast_and_the_build_knows_their_cycles() {
    // The limits are for drawing and for erasing. Wurlde's 12x24 hero takes 2,757 and 1,791.
    let cases = [
        (12, 24, "pairs", 6, 4, "compiled", (880, 700)),
        (12, 24, "pairs", 6, 4, "table", (1210, 700)),
        (18, 20, "pairs", 2, 4, "compiled", (1060, 980)),
        (18, 20, "pairs", 2, 4, "table", (1600, 980)),
        (6, 8, "pairs", 6, 4, "compiled", (215, 230)),
        (6, 8, "pairs", 6, 4, "table", (295, 230)),
        (48, 48, "pairs", 6, 4, "compiled", (4950, 4120)),
        (48, 48, "pairs", 6, 4, "table", (7650, 4120)),
        (18, 24, "all", 6, 4, "compiled", (970, 860)),
        (18, 24, "all", 6, 4, "table", (1800, 860)),
        (8, 8, "pairs", 1, 30, "table", (500, 350)),
    ];
    for (width, height, rows, step, count, blitter, limits) in cases {
        let mut rng = Rng::with_seed(1);
        let frames: Vec<_> = (0..count)
            .map(|_| oval(&mut rng, width, height, rows != "all"))
            .collect();
        let keys = format!("rows = '{rows}'\nstep = {step}\nblitter = '{blitter}'");
        let mut rig = Rig::hero(&frames, &keys, "hero_draw, hero_erase");
        rig.bench.set_interrupts(false);
        rig.show(&model::stripes(0x55));
        let mut measured = [Vec::new(), Vec::new()];
        for round in 0..240 {
            let x = 6 * rng.i32(1..(240 - width as i32) / 6) + round % 6;
            let frame = round as usize / 6 % count;
            let y = rng.i32(0..200 - height as i32);
            measured[0].push(rig.call("hero_draw", frame, x, y) as u32);
            measured[1].push(rig.call("hero_erase", frame, x, y) as u32);
        }
        let report = &rig.build.sprites[0];
        let [draw, erase] = measured
            .each_ref()
            .map(|all| (all.iter().sum::<u32>() + 120) / 240);
        let what = format!("| {width}x{height} | `{rows}` | {step} | `{blitter}` |");
        println!("{what} {draw} | {erase} | {} |", report.bytes);
        assert!(
            draw <= limits.0 && erase <= limits.1,
            "{what} {draw} {erase}"
        );
        for (all, mean, cost) in [
            (&measured[0], draw, report.cost.draw),
            (&measured[1], erase, report.cost.erase),
        ] {
            let most = *all.iter().max().unwrap();
            assert!(
                cost.mean.abs_diff(mean) <= mean / 50 + 2,
                "{what} {cost:?} for a mean of {mean}"
            );
            assert!(
                (most..most + most / 5).contains(&cost.worst),
                "{what} {cost:?} for at most {most}"
            );
        }
    }
}

#[test]
fn the_other_routines_keep_to_their_documented_cycles() {
    let names = "hero_draw_clipped, hero_erase_clipped, background_capture_box, background_restore_box, \
        keys_read, joystick_read, sentinels_scan";
    let mut rig = Rig::hero(
        &[oval(&mut Rng::with_seed(1), 12, 24, true)],
        "rows = 'pairs'",
        names,
    );
    rig.show(&model::stripes(0x55));
    let cases = [
        ("hero_draw_clipped", 120, 1240),
        ("hero_erase_clipped", 120, 740),
        ("hero_draw_clipped", 234, 2620),
        ("hero_erase_clipped", 234, 1070),
        ("background_capture_box", 120, 2650),
        ("background_restore_box", 120, 1660),
        ("background_capture", 0, 89000),
        ("sentinels_scan", 0, 130000),
        ("keys_read", 0, 330),
        ("joystick_read", 0, 155),
    ];
    for (routine, x, limit) in cases {
        rig.place(x, 101);
        let cycles = rig.call(routine, 0, 24, 24);
        println!("{routine} at x = {x}: {cycles}");
        assert!(cycles <= limit, "{routine} takes {cycles}");
    }
}

#[test]
fn the_summary_has_the_cycles_of_each_routine_that_is_linked() {
    let routines = [
        "draw_ghost",
        "draw_ghost_moved",
        "draw_moved",
        "draw_shadow",
        "draw_shadow_moved",
        "stamp",
    ];
    let names = routines.map(|routine| format!("hero_{routine}")).join(", ");
    for (rows, blitter) in [
        ("pairs", "table"),
        ("pairs", "compiled"),
        ("all", "table"),
        ("all", "compiled"),
    ] {
        let frames = [oval(&mut Rng::with_seed(1), 18, 24, rows != "all")];
        let keys = format!("rows = '{rows}'\nblitter = '{blitter}'");
        let mut rig = Rig::hero(&frames, &keys, &names);
        rig.bench.set_interrupts(false);
        rig.show(&model::stripes(0x55));
        rig.place(120, 101);
        let others = rig.build.sprites[0].cost.others.clone();
        assert!(others.iter().map(|(routine, _)| routine).eq(routines));
        for (routine, timing) in others {
            let cycles = rig.call(&format!("hero_{routine}"), 0, 120, 101) as u32;
            assert!(
                timing.mean.abs_diff(cycles) <= cycles / 20,
                "{keys} {routine}: {timing:?} for {cycles}"
            );
            let line = format!("_{routine}  {} ({})", timing.mean, timing.worst);
            assert!(rig.build.summary().contains(&line));
        }
        // Nothing erases.
        assert!(rig.build.summary().contains("  -\n"));
    }
}

#[test]
fn moving_keeps_to_its_documented_cycles() {
    for (blitter, limits) in [
        ("table", [2650, 3150, 3550]),
        ("compiled", [1400, 1900, 2270]),
    ] {
        let frames = [oval(&mut Rng::with_seed(1), 12, 24, true)];
        let mut rig = Rig::hero(
            &frames,
            &format!("rows = 'pairs'\nblitter = '{blitter}'"),
            "hero_draw_moved",
        );
        rig.show(&model::stripes(0x55));
        rig.place(120, 101);
        for ((x, y), limit) in [(120, 101), (126, 101), (126, 103)].into_iter().zip(limits) {
            let cycles = rig.call("hero_draw_moved", 0, x, y);
            println!("{blitter} hero_draw_moved from (120, 101) to ({x}, {y}): {cycles}");
            assert!(cycles <= limit, "{blitter} takes {cycles}");
        }
    }
}
