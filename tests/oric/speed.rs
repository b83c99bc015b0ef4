//! Cycles, measured in the emulator. `--nocapture` prints the table of docs/oric.md.

use fastrand::Rng;

use crate::model::{self, Frame};
use crate::rig::Rig;

/// An oval that touches all four edges, with a dark rim and three quarters of the rest in ink.
fn oval(rng: &mut Rng, width: usize, height: usize, coloured: bool) -> Frame {
    let mut pixel = |x: usize, y: usize| {
        let is_within = |rim: usize| {
            let from_middle =
                |at: usize, size: usize| (2.0 * at as f32 + 1.0 - size as f32) / (size - rim) as f32;
            from_middle(x, width).hypot(from_middle(y, height)) <= 1.0
        };
        let ink = if coloured { 1 + (y / 4 % 7) as u8 } else { 7 };
        is_within(0).then(|| if is_within(2) && rng.f32() < 0.75 { ink } else { 0 })
    };
    Frame((0..height).map(|y| (0..width).map(|x| pixel(x, y)).collect()).collect())
}

#[test]
fn the_blitters_are_fast_and_the_build_knows_their_cycles() {
    // The limits are for drawing and for erasing. Wurlde's 12x24 hero takes 2,757 and 1,791.
    let cases = [
        (12, 24, "pairs", 6, 4, "compiled", (850, 740)),
        (12, 24, "pairs", 6, 4, "table", (1250, 740)),
        (18, 20, "pairs", 2, 4, "compiled", (950, 1030)),
        (18, 20, "pairs", 2, 4, "table", (1450, 1030)),
        (6, 8, "pairs", 6, 4, "compiled", (260, 260)),
        (6, 8, "pairs", 6, 4, "table", (330, 260)),
        (48, 48, "pairs", 6, 4, "compiled", (5000, 4300)),
        (48, 48, "pairs", 6, 4, "table", (8000, 4300)),
        (18, 24, "all", 6, 4, "compiled", (1100, 900)),
        (18, 24, "all", 6, 4, "table", (1800, 900)),
        (8, 8, "pairs", 1, 30, "table", (600, 450)),
    ];
    for (width, height, rows, step, count, blitter, limits) in cases {
        let mut rng = Rng::with_seed(1);
        let frames: Vec<_> = (0..count).map(|_| oval(&mut rng, width, height, rows != "all")).collect();
        let keys = format!("rows = '{rows}'\nstep = {step}\nblitter = '{blitter}'");
        let mut rig = Rig::hero(&frames, &keys, "hero_draw, hero_erase");
        rig.bench.set_interrupts(false);
        rig.show(&model::stripes(0x55));
        let mut measured = [Vec::new(), Vec::new()];
        for round in 0..240 {
            let x = 6 * rng.i32(1..(240 - width as i32) / 6) + round % 6;
            let (frame, y) = (round as usize / 6 % count, rng.i32(0..200 - height as i32));
            measured[0].push(rig.call("hero_draw", frame, x, y) as u32);
            measured[1].push(rig.call("hero_erase", frame, x, y) as u32);
        }
        let report = &rig.build.sprites[0];
        let [draw, erase] = measured.each_ref().map(|all| (all.iter().sum::<u32>() + 120) / 240);
        let what = format!("| {width}x{height} | `{rows}` | {step} | `{blitter}` |");
        println!("{what} {draw} | {erase} | {} |", report.bytes);
        assert!(draw <= limits.0 && erase <= limits.1, "{what} {draw} {erase}");
        for (all, mean, cost) in
            [(&measured[0], draw, report.cost.draw), (&measured[1], erase, report.cost.erase)]
        {
            let most = *all.iter().max().unwrap();
            assert!(cost.mean.abs_diff(mean) <= mean / 50 + 2, "{what} {cost:?} for a mean of {mean}");
            assert!((most..most + most / 5).contains(&cost.worst), "{what} {cost:?} for at most {most}");
        }
    }
}
