//! Seeded sprites of many sizes, at many places, against the model.

use fastrand::Rng;

use crate::model::{self, Frame, LOOKS, Look, Picture};
use crate::rig::{BLITTERS, Rig};

struct Sweep {
    rng: Rng,
    rig: Rig,
    frames: Vec<Frame>,
    looks: &'static [(Look, &'static str)],
    step: i32,
    split: bool,
    screen: Vec<u8>,
    title: String,
}

impl Sweep {
    fn new(mut rng: Rng, frames: Vec<Frame>, blitter: &str, step: i32, split: bool) -> Sweep {
        let rows = if split { "pairs" } else { "all" };
        let keys = format!("rows = '{rows}'\nblitter = '{blitter}'\nstep = {step}");
        // A large sprite has no room to be compiled for every look.
        let (width, height) = frames[0].size();
        let is_large = blitter == "compiled" && width * height * frames.len() as i32 / step > 450;
        let looks = if is_large { &LOOKS[..1] } else { &LOOKS[..] };
        let names = looks
            .iter()
            .map(|(_, name)| format!("{name}, {name}_clipped, {name}_moved, "));
        let mut rig = Rig::hero(
            &frames,
            &keys,
            &(names.collect::<String>() + "hero_erase, hero_erase_clipped, sprite_x"),
        );
        let screen = if split {
            model::scenery(&mut rng)
        } else {
            model::speckles(&mut rng)
        };
        rig.show(&screen);
        let title = format!("{:?} {blitter} {rows} step {step}", frames[0].size());
        Sweep {
            rng,
            rig,
            frames,
            looks,
            step,
            split,
            screen,
            title,
        }
    }

    /// Draws, compares, erases and compares.
    fn try_at(
        &mut self,
        frame: usize,
        x: i32,
        y: i32,
        (look, routine): (Look, &str),
        clipped: bool,
    ) {
        let suffix = if clipped { "_clipped" } else { "" };
        let what = format!(
            "{}: {routine}{suffix} of frame {frame} at ({x}, {y})",
            self.title
        );
        let left = x - x.rem_euclid(self.step);
        let kept = self.rig.kept();
        let over = if self.split {
            Frame::split_over
        } else {
            Frame::plain_over
        };
        let wanted: Picture = over(&self.frames[frame], &self.screen, left, y, look);
        self.rig.place(x, y);
        let (x, y) = if clipped { (0, 0) } else { (x, y) };
        self.rig.call(&format!("{routine}{suffix}"), frame, x, y);
        self.rig.picture().assert_is(&wanted, &what);
        self.rig.call(&format!("hero_erase{suffix}"), frame, x, y);
        assert!(
            self.rig.bytes() == self.screen,
            "{what}: erasing left something"
        );
        assert!(self.rig.kept() == kept, "{what}: other memory changed");
    }

    /// Moves a sprite, and compares the bytes with those of an erase and a draw.
    fn try_moving(&mut self, frame: usize, from: (i32, i32), to: (i32, i32), routine: &str) {
        let rig = &mut self.rig;
        rig.call(routine, frame, to.0, to.1);
        let wanted = rig.bytes();
        rig.call("hero_erase", frame, to.0, to.1);
        rig.call("hero_draw", 0, from.0, from.1);
        rig.place(from.0, from.1);
        rig.call(&format!("{routine}_moved"), frame, to.0, to.1);
        assert!(
            rig.bytes() == wanted,
            "{}: {routine}_moved from {from:?} to {to:?}",
            self.title
        );
        rig.call("hero_erase", frame, to.0, to.1);
    }

    fn run(&mut self, rounds: usize) {
        let (width, height) = self.frames[0].size();
        let left = if self.split { 6 } else { 0 };
        let right = 240 - width;
        let bottom = 200 - height;
        for round in 0..rounds {
            let rng = &mut self.rng;
            let frame = rng.usize(..self.frames.len());
            let look = self.looks[round % 4 % self.looks.len()];
            let x = rng.i32(left..=right);
            let y = rng.i32(0..=bottom);
            let x = rng.choice([left, right, x, x]).unwrap();
            let y = rng.choice([0, bottom, y, y]).unwrap();
            let mut edge = |inside: i32, size: i32, end: i32| {
                let before = rng.i32(-size - 7..8);
                let after = rng.i32(end - size - 2..end + 8);
                rng.choice([inside, before, after]).unwrap()
            };
            let edge_x = edge(x, width, 240);
            let edge_y = edge(y, height, 200);
            let reach = rng.choice([2, 8, 80]).unwrap();
            let mut near =
                |at: i32, first: i32, last: i32| (at + rng.i32(-reach..=reach)).clamp(first, last);
            let from = (near(x, left, right), near(y, 0, bottom));
            self.try_moving(frame, from, (x, y), look.1);
            self.try_at(frame, x, y, look, false);
            self.try_at(frame, edge_x, edge_y, look, true);
        }
    }
}

/// Each is a width, a height, a step and a count of frames.
const SIZES: [(usize, usize, i32, usize); 12] = [
    (1, 1, 1, 4),
    (1, 2, 6, 1),
    (5, 3, 2, 3),
    (6, 8, 6, 3),
    (7, 9, 3, 3),
    (12, 24, 6, 4),
    (13, 14, 1, 3),
    (18, 20, 2, 3),
    (31, 7, 3, 3),
    (64, 64, 6, 1),
    (4, 131, 6, 2),
    (200, 5, 6, 2),
];

fn sweep(blitter: &str, split: bool) {
    let random_sizes = (0..4).map(|seed| {
        let mut rng = Rng::with_seed(seed);
        (
            rng.usize(1..30),
            rng.usize(1..30),
            rng.choice([2, 3, 6]).unwrap(),
            2,
        )
    });
    for (seed, (width, height, step, count)) in (1..).zip(SIZES.into_iter().chain(random_sizes)) {
        let mut rng = Rng::with_seed(seed);
        let mut frames: Vec<_> = (0..count)
            .map(|_| Frame::random(&mut rng, width, height, split))
            .collect();
        // Whatever the seed gave, there is something to draw, in the last pixel.
        frames[0].0[height - 1][width - 1] = Some(0);
        frames[0].0[(height - 1) & !1][width - 1] = Some(0);
        if count > 2 {
            frames[1] = Frame::clear(width, height);
        }
        Sweep::new(rng, frames, blitter, step, split).run(24);
    }
}

#[test]
fn split_line_tables_match_the_model() {
    sweep("table", true);
}

#[test]
fn compiled_split_lines_match_the_model() {
    sweep("compiled", true);
}

#[test]
fn plain_tables_match_the_model() {
    sweep("table", false);
}

#[test]
fn compiled_plain_sprites_match_the_model() {
    sweep("compiled", false);
}

#[test]
fn tables_of_more_than_256_rows_are_read_in_banks() {
    for (width, height, step, count, split) in [
        (64, 64, 1, 2, true),
        (8, 50, 2, 5, false),
        (234, 199, 6, 1, true),
    ] {
        let mut rng = Rng::with_seed(width as u64);
        let frames = (0..count)
            .map(|_| Frame::random(&mut rng, width, height, split))
            .collect();
        Sweep::new(rng, frames, "table", step, split).run(24);
    }
}

#[test]
fn every_one_of_256_frames_is_found() {
    for (blitter, step) in [("table", 2), ("compiled", 6)] {
        let mut rng = Rng::with_seed(256);
        let frames = (0..256)
            .map(|_| Frame::random(&mut rng, 3, 2, true))
            .collect();
        let mut sweep = Sweep::new(rng, frames, blitter, step, true);
        for frame in (0..256).step_by(3) {
            sweep.try_at(frame, 6 + frame as i32 % 200, 51, LOOKS[0], false);
            sweep.try_moving(frame, (30, 51), (27 + frame as i32 % 7, 51), "hero_draw");
            sweep.try_at(frame, 20 + frame as i32 % 7, 199, LOOKS[0], true);
        }
    }
}

#[test]
fn a_wholly_clear_sprite_draws_nothing() {
    for blitter in BLITTERS {
        Sweep::new(
            Rng::with_seed(0),
            vec![Frame::clear(9, 6)],
            blitter,
            2,
            true,
        )
        .run(4);
    }
}

#[test]
fn clipping_crosses_each_edge_a_pixel_at_a_time() {
    for split in [true, false] {
        let frame = if split {
            Frame::typed(
                "--------------- rr...........gg -.-.-.-.-.-.-.- ccccccccccccccc ....-----......",
            )
        } else {
            Frame::typed(
                "w-w-w-w-w-w-w-w ww...........ww -.-.-.-.-.-.-.- wwwwwwwwwwwwwww ....-----......",
            )
        };
        let mut sweep = Sweep::new(Rng::with_seed(3), vec![frame], "table", 1, split);
        let far = [-32768, -257, -256, -241, -240, 255, 256, 511, 32767];
        for x in (-17..8).chain(224..247).chain(far) {
            sweep.try_at(0, x, 41, LOOKS[0], true);
        }
        for y in (-7..3).chain(193..202).chain(far) {
            sweep.try_at(0, 100, y, LOOKS[0], true);
        }
    }
}
