//! Collision, against sets of pixels.

use std::collections::HashSet;

use fastrand::Rng;
use tapesmith_asset_compiler::Target;

use crate::common::assert_says;
use crate::rig::{Pixels, Rig, TARGETS, project, typed};

const ROUTINES: [&str; 4] = [
    "collide_boxes",
    "collide_masks",
    "collide_boxes_any",
    "collide_masks_any",
];

type Points = HashSet<(i32, i32)>;

struct Sprite {
    frames: Vec<Pixels>,
    step: i32,
    is_split: bool,
    walks: bool,
    /// Only these columns count, before mirroring.
    hit_columns: std::ops::Range<usize>,
    counts_ink: bool,
}

/// A sprite, its frame, x and y.
type Place = (usize, usize, i32, i32);

/// Even rows of a split-line sprite can have no ink.
fn is_ink(x: usize, y: usize) -> bool {
    y % 2 == 1 && !x.is_multiple_of(5)
}

impl Sprite {
    fn random(rng: &mut Rng, target: Target, (width, height): (usize, usize)) -> Sprite {
        let is_oric = target == Target::Oric;
        let step = if is_oric { [1, 2, 3, 6] } else { [1, 2, 4, 8] }[rng.usize(..4)];
        let step = if width > 100 {
            6 + 2 * i32::from(!is_oric)
        } else {
            step
        };
        let mut frame = |index| {
            let (left, top) = (rng.usize(..=width / 3), rng.usize(..=height / 3));
            let sparseness = [0, 2, 6, 30][index];
            let mut pixel = |x, y| x >= left && y >= top && index > 0 && rng.u8(..sparseness) == 0;
            (0..height)
                .map(|y| (0..width).map(|x| pixel(x, y)).collect())
                .collect()
        };
        Sprite {
            frames: (0..4).map(&mut frame).collect(),
            step,
            is_split: is_oric && rng.bool(),
            walks: !is_oric && step > 1 && rng.bool(),
            hit_columns: if rng.u8(..4) == 0 {
                width / 3..width
            } else {
                0..width
            },
            counts_ink: rng.u8(..4) == 0,
        }
    }

    fn keys(&self, target: Target) -> String {
        let own = match (target, self.is_split) {
            (Target::Oric, true) => "rows = 'pairs'".into(),
            (Target::Oric, false) => "rows = 'all'".into(),
            _ => format!("walk = {}", self.walks),
        };
        let Sprite {
            step, hit_columns, ..
        } = self;
        format!(
            "mask = 'shape'\nmirror = true\nstep = {step}\n{own}\nhitbox = '{},0,{}x{}'\ncollision = '{}'\n",
            hit_columns.start,
            hit_columns.len(),
            self.frames[0].len(),
            if self.counts_ink { "ink" } else { "mask" }
        )
    }

    /// Where its pixels are drawn.
    fn points(&self, (_, mut frame, x, y): Place) -> Points {
        let is_mirrored = frame >= 4;
        if self.walks {
            let paces = 8 / self.step as usize;
            let pace = (x.rem_euclid(8) / self.step) as usize;
            frame = frame / paces * paces + if is_mirrored { paces - 1 - pace } else { pace };
        }
        let (left, top) = (x - x.rem_euclid(self.step), y | i32::from(self.is_split));
        let mut points = Points::new();
        for (y, row) in self.frames[frame % 4].iter().enumerate() {
            for x in self.hit_columns.clone() {
                if row[x] && (!self.counts_ink || is_ink(x, y)) {
                    let x = if is_mirrored { row.len() - 1 - x } else { x };
                    points.insert((left + x as i32, top + y as i32));
                }
            }
        }
        points
    }
}

fn boxes_overlap(one: &Points, other: &Points) -> bool {
    let overlap = |along: fn(&(i32, i32)) -> i32| {
        let ends = |points: &Points| {
            let all = points.iter().map(along);
            all.clone().min().zip(all.max())
        };
        let both = ends(one).zip(ends(other));
        both.is_some_and(|(one, other)| one.0 <= other.1 && other.0 <= one.1)
    };
    overlap(|point| point.0) && overlap(|point| point.1)
}

fn slot(sprite: u16, (_, frame, x, y): Place) -> Vec<u8> {
    let words = [sprite, y as u16, x as u16, frame as u16 | 0xA500];
    words.into_iter().flat_map(u16::to_le_bytes).collect()
}

/// `kind` is what the slots point to. It gives how many pairs missed, touched by their boxes alone,
/// and touched.
fn compare(target: Target, seed: u64, sizes: &[(usize, usize)], kind: &str) -> [usize; 3] {
    let rng = &mut Rng::with_seed(seed);
    let sprites: Vec<_> = sizes
        .iter()
        .map(|&size| Sprite::random(rng, target, size))
        .collect();
    let labels: Vec<_> = (0..sizes.len()).map(|n| format!("s{n}_{kind}")).collect();
    let table = |(n, sprite): (usize, &Sprite)| {
        format!(
            "[sprites.s{n}]\nsource = '{n}.sprite'\n{}",
            sprite.keys(target)
        )
    };
    let names: Vec<_> = labels.iter().map(String::as_str).chain(ROUTINES).collect();
    let tables: String = sprites.iter().enumerate().map(table).collect();
    let folder = project(target, &names, &tables);
    for (n, sprite) in sprites.iter().enumerate() {
        let pixel = |x, y| if is_ink(x, y) { '#' } else { '-' };
        let frames = sprite.frames.iter().map(|frame| typed(frame, pixel));
        folder.write(&format!("{n}.sprite"), frames.collect::<String>());
    }
    let mut rig = Rig::new(&folder);
    let slots = rig.scratch + 43;

    let mut counts = [0; 3];
    for round in 0..40 {
        rig.interrupts = round % 20 == 0;
        let mut centre = || [0, 100, 256, rng.i32(-30000..30000)][rng.usize(..4)];
        let (x, y) = (centre(), centre());
        let mut places = Vec::new();
        let mut points = Vec::new();
        for number in 0..6 {
            let sprite = rng.usize(..sizes.len());
            // Some are apart only in their high bytes.
            let mut near =
                |size: usize| rng.i32(-(size as i32)..6) + 256 * i32::from(rng.u8(..16) == 0);
            let (x, y) = (x + near(sizes[sprite].0), y + near(sizes[sprite].1));
            let place = (sprite, rng.usize(..8), x, y);
            let is_empty = rng.u8(..12) == 0;
            let address = if is_empty { 0 } else { rig.at(&labels[sprite]) };
            rig.bench.write(slots + 8 * number, &slot(address, place));
            points.push(if is_empty {
                Points::new()
            } else {
                sprites[sprite].points(place)
            });
            places.push(place);
        }
        let one = rng.usize(..6);
        let address = |number: usize| slots + 8 * number as u16;
        let boxes = |other: usize| other != one && boxes_overlap(&points[one], &points[other]);
        let masks = |other: usize| other != one && !points[one].is_disjoint(&points[other]);
        for (routine, touches) in [
            ("boxes", &boxes as &dyn Fn(usize) -> bool),
            ("masks", &masks),
        ] {
            let about = format!("{target} {routine}, seed {seed}: {one} of {places:?}");
            for other in 0..6 {
                let found = rig.ask(
                    &format!("collide_{routine}"),
                    &[address(one), address(other)],
                );
                assert_eq!(found, u8::from(touches(other)), "{about} and {other}");
            }
            let count = rng.usize(..=6);
            let inputs = [address(one), slots, count as u16];
            let found = rig.ask(&format!("collide_{routine}_any"), &inputs);
            let first = (0..count).find(|&other| touches(other));
            assert_eq!(usize::from(found), first.map_or(0, |it| it + 1), "{about}");
            if let Some(first) = first.filter(|_| !rig.is_oric()) {
                assert_eq!(
                    rig.bench.get(tapesmith_emulator::Register::HL),
                    address(first)
                );
            }
        }
        for other in 0..6 {
            counts[usize::from(boxes(other)) + usize::from(masks(other))] += 1;
        }
    }
    counts
}

#[test]
fn sprites_touch_where_their_pixels_do() {
    for target in TARGETS {
        let mut totals = [0; 3];
        for seed in 0..5 {
            let rng = &mut Rng::with_seed(seed);
            let mut sizes = [(); 4].map(|()| (rng.usize(1..34), 2 * rng.usize(1..12)));
            if seed == 4 {
                sizes[0] = (228, 12);
                sizes[1] = (10, 180);
            }
            let kind = if seed < 2 { "sprite" } else { "collider" };
            let counts = compare(target, seed, &sizes, kind);
            totals = std::array::from_fn(|at| totals[at] + counts[at]);
        }
        assert!(totals.iter().all(|&count| count > 30), "{totals:?}");
    }
}

#[test]
fn every_blitter_collides_alike_and_pays_only_for_what_is_used() {
    let size = |blitter: &str, names: &[&str]| {
        let table = format!("[sprites.dot]\nsource = 'dot.sprite'\nblitter = '{blitter}'");
        let folder = project(Target::Zx48, names, &table);
        folder.write("dot.sprite", "##......\n.#.....#\n");
        let mut rig = Rig::new(&folder);
        if names.contains(&"collide_masks") {
            let (dot, one, other) = (rig.at("dot_sprite"), rig.scratch, rig.scratch + 8);
            rig.bench.write(one, &slot(dot, (0, 0, 20, 20)));
            for (x, touches) in [(26, 1), (25, 0)] {
                rig.bench.write(other, &slot(dot, (0, 0, x, 21)));
                assert_eq!(
                    rig.ask("collide_masks", &[one, other]),
                    touches,
                    "{blitter}"
                );
            }
        }
        let regions = rig.bench.program().regions.iter();
        let own = regions.filter(|region| region.name.starts_with("dot"));
        own.map(|region| region.size).sum::<u32>()
    };
    for blitter in ["compiled", "unrolled", "shifting", "cached"] {
        size(blitter, &["dot_sprite", "collide_masks"]);
    }
    let plain = size("table", &["dot_sprite"]);
    let boxed = size("table", &["dot_sprite", "collide_boxes"]);
    assert_eq!(boxed - plain, 12);
    assert_eq!(size("table", &["dot_sprite", "collide_masks"]) - boxed, 2);
}

#[test]
fn a_hitbox_lies_within_its_frame() {
    let table = "[sprites.dot]\nsource = 'dot.sprite'\nhitbox = '1,0,2x1'";
    let folder = project(Target::Zx48, &[], table);
    folder.write("dot.sprite", "#.\n");
    assert_says(&folder.build_error(), &["hitbox", "2x1"]);
}
