//! Every pair of sprite and runtime settings, against the model.

use fastrand::Rng;
use tapesmith_art::Image;
use tapesmith_art::colour::oric_rgba;

use crate::model::{self, Frame, LOOKS, Look, Picture};
use crate::pairs::{self, Outcome, Row, Setting};
use crate::rig::{Rig, project};

const SETTINGS: &[Setting] = &[
    ("blitter", &["table", "compiled", "auto"]),
    ("step", &["6", "3", "2", "1"]),
    ("rows", &["pairs", "merge", "double", "all"]),
    ("colour", &["", "yellow"]),
    ("mirror", &["false", "true"]),
    ("mask", &["shape", "outline", "filled", "none"]),
    ("at", &["", "0x4321"]),
    ("zero_page", &["", "0", "0x80"]),
    ("scene", &["", "plain", "packed"]),
    (
        "look",
        &["hero_draw", "hero_draw_shadow", "hero_draw_ghost"],
    ),
    ("clipped", &["no", "yes"]),
    ("moved", &["no", "yes"]),
    ("stamp", &["no", "yes"]),
    ("list", &["no", "clipped", "unclipped"]),
    ("window", &["no", "yes"]),
];

/// The first has a hole that only `filled` closes. Each pair of rows has one colour.
const ART: [&str; 2] = [
    "rrrrr-r.... r.....r.... g.....g..g. g.....g.... c.....c.... cc-cccc...c",
    "........... ...mm...... ..b-bb..... .....b-b... ........w.. w.......-ww",
];

/// The frame that the manual says these settings make of `art`.
fn converted(art: &Frame, row: &Row) -> Frame {
    let mut rows = masked(art, row["mask"]).0;
    if row["colour"] == "yellow" {
        let inks = rows.iter_mut().flatten().flatten().filter(|ink| **ink != 0);
        inks.for_each(|ink| *ink = 3);
    }
    match row["rows"] {
        "double" => {
            rows = rows
                .into_iter()
                .flat_map(|row| [row.clone(), row])
                .collect()
        }
        "merge" => {
            for [above, below] in rows.as_chunks_mut().0 {
                for (above, below) in above.iter().zip(below) {
                    *below = (*below).max(*above);
                }
            }
        }
        _ => {}
    }
    Frame(rows)
}

fn masked(art: &Frame, mask: &str) -> Frame {
    let (width, height) = art.size();
    let places = || (0..height).flat_map(|y| (0..width).map(move |x| (x, y)));
    let mut solid: Vec<_> = places()
        .filter(|&(x, y)| mask == "none" || art.0[y as usize][x as usize].is_some())
        .collect();
    if mask == "outline" || mask == "filled" {
        let touches = |&(x, y): &(i32, i32)| {
            let is_near = |&(u, v): &(i32, i32)| (x - u).abs() <= 1 && (y - v).abs() <= 1;
            solid.iter().any(is_near)
        };
        solid = places().filter(touches).collect();
    }
    if mask == "filled" {
        // Whatever cannot be reached from the frame's edge.
        let mut outside = Vec::new();
        while let Some(next) = places().find(|&(x, y)| {
            let is_edge = x == 0 || y == 0 || x == width - 1 || y == height - 1;
            let is_beside = |&(u, v): &(i32, i32)| (x - u).abs() + (y - v).abs() == 1;
            let is_new = !solid.contains(&(x, y)) && !outside.contains(&(x, y));
            is_new && (is_edge || outside.iter().any(is_beside))
        }) {
            outside.push(next);
        }
        solid = places().filter(|place| !outside.contains(place)).collect();
    }
    let mut frame = art.clone();
    for (x, y) in solid {
        frame.0[y as usize][x as usize].get_or_insert(0);
    }
    frame
}

/// White specks on the odd lines, which suit both kinds of sprite.
fn scene() -> Picture {
    let pixel = |at: usize| at / 240 % 2 == 1 && !(at % 240 + at / 240).is_multiple_of(5);
    Picture((0..48000).map(|at| 7 * u8::from(pixel(at))).collect())
}

fn manifest(row: &Row) -> String {
    let mut text = String::from("[sprites.hero]\nsource = 'hero.sprite'\n");
    for key in ["blitter", "rows", "colour", "mask"] {
        if !row[key].is_empty() {
            text += &format!("{key} = '{}'\n", row[key]);
        }
    }
    for key in ["step", "mirror", "at"] {
        if !row[key].is_empty() {
            text += &format!("{key} = {}\n", row[key]);
        }
    }
    text += &format!("[runtime]\nlist_clips = {}\n", row["list"] != "unclipped");
    if row["window"] == "yes" {
        text += "window = { x = 6, y = 1, width = 228, height = 197 }\n";
    }
    if !row["zero_page"].is_empty() {
        text += &format!("[memory]\nzero_page = {}\n", row["zero_page"]);
    }
    if !row["scene"].is_empty() {
        text += "[scenes.forest]\nsource = 'forest.png'\nsprite_lines = '0-199'\n";
        text += &format!("compress = {}\n", row["scene"] == "packed");
    }
    text
}

/// What the program mentions, so that each row links only its own routines.
fn names(row: &Row) -> String {
    let draw = row["look"];
    let mut names = format!("background_capture, background, hero_erase, {draw}");
    for (setting, more) in [
        ("clipped", format!("{draw}_clipped, hero_erase_clipped")),
        ("moved", format!("{draw}_moved")),
        ("stamp", "hero_stamp".into()),
    ] {
        if row[setting] == "yes" {
            names += &format!(", {more}");
        }
    }
    if row["list"] != "no" {
        names += ", hero_sprite, sprite_list, sprite_list_draw, sprite_list_erase";
    }
    if !row["scene"].is_empty() {
        names += ", forest_show";
    }
    names
}

/// How a frame is drawn when it is cut to the window.
const CLIPPED: &str = "clipped";

struct Trial<'a> {
    row: &'a Row<'a>,
    rig: Rig,
    frames: Vec<Frame>,
    screen: Vec<u8>,
}

impl Trial<'_> {
    /// Checks that the screen shows one frame over the background.
    fn assert_shows(&self, frame: usize, (x, y): (i32, i32), look: Look, what: &str) {
        let left = x - x.rem_euclid(self.row["step"].parse().unwrap());
        let mut wanted = match self.row["rows"] {
            "all" => self.frames[frame].plain_over(&self.screen, left, y, look),
            _ => self.frames[frame].split_over(&self.screen, left, y, look),
        };
        if what == CLIPPED && self.row["window"] == "yes" {
            let first = if self.row["rows"] == "all" { 6 } else { 12 };
            let is_outside = |x, y| !(first..234).contains(&x) || !(1..198).contains(&y);
            for (at, pixel) in Picture::of(&self.screen).0.into_iter().enumerate() {
                if is_outside(at % 240, at / 240) {
                    wanted.0[at] = pixel;
                }
            }
        }
        let what = format!("{}: frame {frame} {what} at ({x}, {y})", self.row);
        self.rig.picture().assert_is(&wanted, &what);
    }

    fn erase(&mut self, routine: &str, (x, y): (i32, i32)) {
        self.rig.call(routine, 0, x, y);
        assert!(self.rig.bytes() == self.screen, "{}: {routine}", self.row);
    }

    fn run(&mut self, rng: &mut Rng) {
        let row = self.row;
        let &(look, draw) = LOOKS.iter().find(|look| look.1 == row["look"]).unwrap();
        let (width, height) = self.frames[0].size();
        let left = if row["rows"] == "all" { 0 } else { 6 };
        // The corners of the manual's range, and somewhere within it.
        let within = (rng.i32(6..220), rng.i32(0..180));
        let places = [(left, 0), within, (240 - width, 200 - height)];
        for (turn, place) in places.into_iter().enumerate() {
            let frame = rng.usize(..self.frames.len());
            self.rig.call(draw, frame, place.0, place.1);
            self.assert_shows(frame, place, look, "drawn");
            let mut now = place;
            if row["moved"] == "yes" {
                now = places[(turn + 1) % 3];
                self.rig.place(place.0, place.1);
                self.rig.call(&format!("{draw}_moved"), frame, now.0, now.1);
                self.assert_shows(frame, now, look, "moved");
            }
            self.erase("hero_erase", now);
            let edge = [(-3, -3), within, (230, 195)][turn];
            match row["list"] {
                "clipped" => self.list(frame, edge, CLIPPED),
                "unclipped" => self.list(frame, place, "listed"),
                _ => {}
            }
            if row["clipped"] == "yes" {
                self.rig.place(edge.0, edge.1);
                self.rig.call(&format!("{draw}_clipped"), frame, 0, 0);
                self.assert_shows(frame, edge, look, CLIPPED);
                self.erase("hero_erase_clipped", (0, 0));
            }
        }
        if row["stamp"] == "yes" {
            places.into_iter().for_each(|place| self.stamp(place));
        }
    }

    fn list(&mut self, frame: usize, (x, y): (i32, i32), what: &str) {
        let bench = &mut self.rig.bench;
        let sprite = bench.address("hero_sprite").unwrap();
        let slot = [sprite, y as u16, x as u16, frame as u16].map(u16::to_le_bytes);
        bench.set_bytes("sprite_list", &slot.concat()).unwrap();
        self.rig.run("sprite_list_draw");
        self.assert_shows(frame, (x, y), Look::Whole, what);
        self.erase("sprite_list_erase", (0, 0));
    }

    /// A stamp outlasts an erase, and changes no byte that the build gave to something else.
    fn stamp(&mut self, (x, y): (i32, i32)) {
        let program = &self.rig.build.program;
        let background = program.regions.iter().find(|it| it.name == "background");
        let end = self.rig.bench.address("background").unwrap() + background.unwrap().size as u16;
        let after = self.rig.bench.read(end, 80);
        self.rig.call("hero_stamp", 0, x, y);
        self.assert_shows(0, (x, y), Look::Whole, "stamped");
        assert_eq!(self.rig.bench.read(end, 80), after, "{}", self.row);
        self.rig.call("hero_erase", 0, x, y);
        self.assert_shows(0, (x, y), Look::Whole, "stamped and erased");
        self.rig.show(&self.screen);
    }
}

fn attempt(row: &Row, rng: &mut Rng) -> Outcome {
    let art = ART.map(Frame::typed);
    let folder = project(&names(row), &manifest(row));
    let text = art.each_ref().map(|frame| format!("[]\n{}", frame.text()));
    folder.write("hero.sprite", text.concat());
    let scene = scene();
    let image = Image::from_fn(240, 200, |x, y| oric_rgba(scene.get(x, y)));
    folder.write("forest.png", image.to_png());

    let mut frames: Vec<_> = art.iter().map(|frame| converted(frame, row)).collect();
    if row["mirror"] == "true" {
        frames.extend(frames.clone().iter().map(Frame::mirrored));
    }
    let mut rig = Rig::new(&folder);
    if !row["at"].is_empty() {
        let regions = &rig.build.program.regions;
        assert!(regions.iter().any(|it| it.address == 0x4321), "{row}");
    }
    let page_zero = rig.bench.read(0, 256);
    match (row["scene"], row["rows"]) {
        ("", "all") => rig.show(&model::speckles(rng)),
        ("", _) => rig.show(&model::scenery(rng)),
        _ => {
            rig.run("forest_show");
            rig.picture().assert_is(&scene, &row.to_string());
        }
    }
    let screen = rig.bytes();
    let mut trial = Trial {
        row,
        rig,
        frames,
        screen,
    };
    trial.run(rng);

    let first = match row["zero_page"] {
        "" => 0xF3,
        "0" => 0,
        _ => 0x80,
    };
    for at in (0..256).filter(|at| !(first..first + 13).contains(at)) {
        let byte = trial.rig.bench.peek(at);
        assert_eq!(byte, page_zero[usize::from(at)], "{row}: ${at:02X}");
    }
    Outcome::Right
}

#[test]
fn every_pair_of_settings_gives_the_models_picture() {
    let mut rng = Rng::with_seed(14);
    let refused = pairs::try_all(SETTINGS, 1, |row| attempt(row, &mut rng));
    assert_eq!(refused, [""; 0]);
}
