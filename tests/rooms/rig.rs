//! A project with the map `cave`, loaded from its tape and ready for calls on either machine.

use tapesmith_asset_compiler::{Build, Target};
use tapesmith_emulator::Bench;
use tapesmith_emulator::Register::{self, *};

use crate::common::Folder;
use crate::world::{Colour, DIRECTIONS, Hitbox, Moved, World};

pub const TARGETS: [Target; 2] = [Target::Zx48, Target::Oric];

pub struct Rig {
    pub bench: Bench,
    pub build: Build,
}

/// A program that mentions `names` and stops. The manifest ends with the map's `keys`.
pub fn project(world: &World, keys: &str, names: &str) -> Folder {
    let source = match world.target {
        Target::Oric => format!("*= $0500\nstart jsr hires_enter\nstop jmp stop\n.word {names}\n"),
        _ => format!(" org $8000\nstart: ei\nstop: jr stop\n dw {names}\n"),
    };
    let folder = Folder::project(world.target, &source, &world.tables(keys));
    world.save(&folder);
    folder
}

impl Rig {
    pub fn new(world: &World, keys: &str, names: &str) -> Rig {
        Rig::load(&project(world, keys, names))
    }

    pub fn load(folder: &Folder) -> Rig {
        let build = folder.build().unwrap_or_else(|error| panic!("{error}"));
        let mut bench = Bench::load(build.target, &build.tape, &build.program).unwrap();
        bench.run_until("stop").unwrap();
        Rig { bench, build }
    }

    pub fn is_oric(&self) -> bool {
        self.build.target == Target::Oric
    }

    pub fn value(&self, name: &str) -> usize {
        self.bench.value(name).unwrap() as usize
    }

    pub fn a(&self) -> u8 {
        self.bench.get(A) as u8
    }

    pub fn carry(&self) -> bool {
        self.bench.get(Carry) != 0
    }

    /// The bytes that the build added.
    pub fn size(&self) -> usize {
        let segments = self.build.program.segments.iter();
        segments.map(|segment| segment.bytes.len()).sum()
    }

    /// Gives the cycles.
    #[track_caller]
    pub fn call(&mut self, routine: &str, a: usize) -> u64 {
        self.call_at(routine, a, (0, 0), &[])
    }

    /// Each of `more` is a register of the Z80, a variable of the Oric, and a value. The routine
    /// must keep the registers that its header does not list.
    #[track_caller]
    pub fn call_at(
        &mut self,
        routine: &str,
        a: usize,
        (x, y): (i32, i32),
        more: &[(Register, &str, i32)],
    ) -> u64 {
        let [across, down] = if self.is_oric() { [X, Y] } else { [E, D] };
        // No routine may depend on the carry that it is given.
        let carry = (self.bench.cycles() % 2) as u16;
        let mut registers = vec![
            (A, a as u16),
            (across, x as u16),
            (down, y as u16),
            (Carry, carry),
        ];
        for &(register, variable, value) in more {
            if self.is_oric() {
                self.bench.set_bytes(variable, &[value as u8]).unwrap();
            } else {
                registers.push((register, value as u16));
            }
        }
        for &(register, value) in &registers {
            self.bench.set(register, value);
        }
        let before = self.kept_registers(routine);
        let cycles = self.bench.call(routine, &registers).unwrap();
        assert_eq!(self.kept_registers(routine), before, "{routine}");
        cycles
    }

    fn kept_registers(&self, routine: &str) -> Vec<(Register, u16)> {
        if self.is_oric() {
            return Vec::new();
        }
        let mut declared = self.build.program.declared.iter();
        let header = declared.find(|it| it.name == routine).unwrap().header;
        let is_changed = |register: &Register| {
            let holds = |pair: &Register| pair.halves().is_some_and(|it| it.contains(register));
            header.changes.iter().any(|it| it == register || holds(it))
        };
        let all = [B, C, D, E, H, L, IX, IY, AltAF, AltBC, AltDE, AltHL];
        let kept = all.into_iter().filter(|it| !is_changed(it));
        kept.map(|it| (it, self.bench.get(it))).collect()
    }

    pub fn set_camera(&mut self, camera: usize) {
        let bytes = (camera as u16).to_le_bytes();
        self.bench.set_bytes("cave_camera", &bytes).unwrap();
    }

    pub fn flags_at(&mut self, x: i32, y: i32) -> u8 {
        self.call_at("cave_flags_at", 0, (x, y), &[]);
        assert_eq!(self.bench.get(Zero) != 0, self.a() == 0);
        self.a()
    }

    /// Gives the cycles.
    pub fn call_with_box(&mut self, routine: &str, a: u8, area: Hitbox, distance: u8) -> u64 {
        let mut more = vec![
            (C, "flags_box_width", area.width),
            (B, "flags_box_height", area.height),
        ];
        if routine.contains("move") {
            more.push((L, "move_distance", distance.into()));
        }
        self.call_at(routine, a.into(), (area.x, area.y), &more)
    }

    pub fn masks_under(&mut self, area: Hitbox) -> u8 {
        self.call_with_box("cave_flags_under", 0, area, 0);
        assert_eq!(self.bench.get(Zero) != 0, self.a() == 0);
        self.a()
    }

    pub fn moved(&mut self, area: Hitbox, direction: usize, (distance, mask): (u8, u8)) -> Moved {
        let (name, _, (across, _)) = DIRECTIONS[direction];
        self.call_with_box(&format!("cave_move_{name}"), mask, area, distance);
        let corner = if self.is_oric() { [X, Y] } else { [E, D] };
        let [x, y] = corner.map(|register| i32::from(self.bench.get(register)));
        assert_eq!(i32::from(self.a()), if across == 0 { y } else { x });
        let [met, edge] = ["move_met", "move_edge"].map(|name| self.bench.byte(name).unwrap());
        assert_eq!(self.carry(), met != 0 || edge != 0);
        (Hitbox { x, y, ..area }, met, edge)
    }

    pub fn set_tile(&mut self, tile: usize, place: (i32, i32), flags: u8) -> u64 {
        self.change_tile("cave_set_tile", tile, place, flags)
    }

    pub fn change_tile(&mut self, routine: &str, tile: usize, place: (i32, i32), flags: u8) -> u64 {
        let more = [(C, "set_tile_flags", flags.into())];
        self.call_at(routine, tile, place, &more)
    }

    /// What the emulator shows, line after line, and the pixels in a line.
    pub fn picture(&self) -> (Vec<Colour>, usize) {
        let screen = self.bench.screen_now().bitmap();
        let colour = |&pixel: &u8| screen.palette[usize::from(pixel)];
        (screen.pixels.iter().map(colour).collect(), screen.width)
    }

    /// The window must show the world, and the rest of the screen what `before` did.
    #[track_caller]
    pub fn check_picture(&self, world: &World, before: &[Colour]) {
        let (picture, width) = self.picture();
        for (at, &shown) in picture.iter().enumerate() {
            let (x, y) = ((at % width) as i32, (at / width) as i32);
            assert_eq!(shown, world.colour(x, y).unwrap_or(before[at]), "{x},{y}");
        }
    }
}
