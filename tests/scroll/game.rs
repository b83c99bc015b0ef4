//! A program whose loop calls the sprite list, and a plain model of the frames that it should show.

use fastrand::Rng;
use tapesmith_art::Image;
use tapesmith_asset_compiler::Target;

use crate::common::Folder;
use crate::rig::Rig;
use crate::scene::{Picture, Scene, number_of};
use crate::world::{BLACK, Colour, Pair, WHITE};

/// Ways to take the interrupt. Each counts them in `ticks`.
pub const ROM_HANDLER: &str = "ticks equ 23672\n ei";
pub const RUNTIME_HANDLER: &str = " ld hl,count\n call interrupts_start\n jr go
count: ld hl,(ticks)\n inc hl\n ld (ticks),hl\n ret\nticks: dw 0\ngo:";
pub const OWN_HANDLER: &str = " di\n ld a,high table\n ld i,a\n im 2\n ei\n jp go
 align 256\ntable: ds 257,$83\n org $8383
 push hl\n ld hl,(ticks)\n inc hl\n ld (ticks),hl\n pop hl\n call frame_tick\n ei\n ret
ticks: dw 0\ngo:";

/// The cycles of one turn of the loop that stands for the game's own work.
pub const WORK_CYCLES: usize = 26;

/// The camera, and the place of each sprite.
#[derive(Clone)]
pub struct State {
    pub camera: usize,
    pub places: Vec<(i32, i32)>,
}

pub struct Game {
    pub scene: Scene,
    pub rig: Rig,
    /// The sprite's pixels, of which some are clear.
    hero: Vec<Option<Colour>>,
    pub size: Pair,
    painted: Picture,
}

/// What a game is made of, beyond its map.
#[derive(Clone, Copy)]
pub struct Parts<'a> {
    pub size: Pair,
    pub handler: &'a str,
    /// More keys of the map, of the sprite and of `[runtime]`.
    pub map: &'a str,
    pub sprite: &'a str,
    pub runtime: &'a str,
}

impl Parts<'_> {
    pub const USUAL: Parts<'static> = Parts {
        size: (16, 16),
        handler: RUNTIME_HANDLER,
        map: "",
        sprite: "blitter = 'compiled'",
        runtime: "",
    };
}

fn source(target: Target, handler: &str) -> String {
    if target == Target::Oric {
        return "*= $0500\nstart jsr hires_enter\nstop jsr cave_scroll_start\nloop jsr sprite_list_update\nagain jmp loop
.word hero_sprite,sprite_list_erase,cave_camera"
            .into();
    }
    format!(
        " org $8000\nstart:\n{handler}\nstop: call cave_scroll_start\nloop: call sprite_list_update
again: ld bc,(work)\nbusy: dec bc\n ld a,b\n or c\n jr nz,busy\n jr loop
work: dw 1\n dw hero_sprite,sprite_list_erase,cave_camera"
    )
}

impl Game {
    pub fn project(rng: &mut Rng, scene: &Scene, parts: Parts) -> (Folder, Vec<Option<Colour>>) {
        let (target, (width, height)) = (scene.shape.target, parts.size);
        let pixel = |at: usize| {
            let is_corner = at % width + at / width < 3;
            (!is_corner).then(|| if rng.bool() { WHITE } else { BLACK })
        };
        let hero: Vec<_> = (0..width * height).map(pixel).collect();
        let tables = scene
            .world
            .tables(&scene.keys(&format!("ink = 'light'\n{}", parts.map)));
        let tables = tables.replace("[runtime]", &format!("[runtime]\n{}", parts.runtime));
        let sprite = format!(
            "[sprites.hero]\nsource = 'hero.png'\nink = 'light'\n{}",
            parts.sprite
        );
        let folder = Folder::project(target, &source(target, parts.handler), &(tables + &sprite));
        scene.world.save(&folder);
        let rgba = |x: usize, y: usize| {
            hero[y * width + x].map_or([0; 4], |[r, g, b]: Colour| [r, g, b, 255])
        };
        folder.write("hero.png", Image::from_fn(width, height, rgba).to_png());
        (folder, hero)
    }

    pub fn new(rng: &mut Rng, scene: Scene, parts: Parts) -> Game {
        let (folder, hero) = Game::project(rng, &scene, parts);
        Game {
            rig: Rig::load(&folder),
            painted: scene.painted(),
            size: parts.size,
            scene,
            hero,
        }
    }

    /// States in which the camera wanders, and the sprites do within `margin` pixels of the window.
    /// No two sprites are ever on one line, so the model knows which is in front.
    pub fn script(
        &self,
        rng: &mut Rng,
        sprites: usize,
        margin: i32,
    ) -> impl FnMut() -> State + use<> {
        let (corner, view, size) = (self.scene.world.corner, self.scene.world.view(), self.size);
        let range = |start: usize, length: usize, size: usize| {
            start as i32 - margin..=(start + length - size) as i32 + margin
        };
        let (across, down) = (
            range(corner.0, view.0, size.0),
            range(corner.1, view.1, size.1),
        );
        let lanes = (down.end() - down.start() + 1) / sprites as i32;
        let (step, last) = (self.scene.shape.step, self.scene.last_camera());
        let (mut rng, mut camera, mut is_forward) = (rng.fork(), 0, true);
        move || {
            is_forward = camera == 0 || camera < last && is_forward;
            camera = match rng.usize(..8) {
                0 => camera,
                _ if is_forward => camera + step,
                _ => camera - step,
            };
            let place = |lane| {
                (
                    rng.i32(across.clone()),
                    down.start() + lane * lanes + rng.i32(0..lanes),
                )
            };
            let places = (0..sprites as i32).map(place).collect();
            State { camera, places }
        }
    }

    pub fn set(&mut self, state: &State) {
        let hero = self.rig.value("hero_sprite") as i32;
        let slot = |&(x, y): &(i32, i32)| [hero, y, x, 0].map(|word| (word as u16).to_le_bytes());
        let slots: Vec<u8> = state.places.iter().rev().flat_map(slot).flatten().collect();
        let bench = &mut self.rig.bench;
        bench.set_bytes("sprite_list", &slots).unwrap();
        bench
            .set_bytes("cave_camera", &(state.camera as u16).to_le_bytes())
            .unwrap();
    }

    pub fn picture(&self, state: &State) -> Picture {
        let mut view = self.scene.view(&self.painted, state.camera);
        let corner = self.scene.world.corner;
        for (x, y) in &state.places {
            for (at, colour) in self.hero.iter().enumerate() {
                let x = x + (at % self.size.0) as i32 - corner.0 as i32;
                let y = y + (at / self.size.0) as i32 - corner.1 as i32;
                let pixel = view
                    .get_mut(y as usize)
                    .and_then(|line| line.get_mut(x as usize));
                if let (Some(pixel), Some(colour)) = (pixel, colour) {
                    *pixel = number_of(*colour);
                }
            }
        }
        view
    }

    /// Runs for some frames, with a new state before each update. Every frame that the beam draws
    /// must show one state whole. Gives for how many frames each was shown.
    pub fn watch(&mut self, frames: usize, script: &mut impl FnMut() -> State) -> Vec<usize> {
        let mut pictures = Vec::new();
        let mut counts = Vec::new();
        let mut shown = None;
        for frame in 0..frames {
            while self.rig.bench.run_frame_until("again").unwrap() {
                let state = script();
                self.set(&state);
                pictures.push(self.picture(&state));
                counts.push(0);
            }
            let window = self.scene.window(&self.rig.bench.screen());
            let found = (shown.unwrap_or(0)..pictures.len()).find(|&at| pictures[at] == window);
            assert!(
                found.is_some() || shown.is_none() && pictures.len() < 3,
                "frame {frame} is torn, after {counts:?}, for {:?}",
                self.scene.shape
            );
            shown = found;
            if let Some(at) = shown {
                counts[at] += 1;
            }
        }
        counts.truncate(shown.unwrap());
        counts
    }
}
