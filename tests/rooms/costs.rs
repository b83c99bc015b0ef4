//! The cycles that the routines' headers give, for rooms of 16x10 tiles. `--nocapture` prints what
//! was measured.

use fastrand::Rng;

use crate::objects::object;
use crate::rig::{Rig, TARGETS};
use crate::world::{Hitbox, World};

const ROUTINES: [&str; 12] = [
    "draw",
    "redraw",
    "neighbour",
    "flags_at",
    "set_flags",
    "tile_at",
    "set_tile",
    "flags_under",
    "move_right",
    "move_down",
    "objects_start",
    "object_next",
];

/// The numbers that follow "about" in a routine's header.
fn said(rig: &Rig, routine: &str) -> Vec<u64> {
    let mut declared = rig.build.program.declared.iter();
    let header = declared.find(|it| it.name == routine).unwrap().header;
    let lines = header.cycles.iter().map(|line| line.condition);
    let figures = lines.filter_map(|line| line.strip_prefix("about ")?.split(' ').next());
    figures
        .map(|figure| figure.replace(',', "").parse().unwrap())
        .collect()
}

fn measure(rig: &mut Rig, world: &World, name: &str) -> Vec<u64> {
    let routine = format!("cave_{name}");
    // It lies on 2x2 cells.
    let area = Hitbox {
        x: (world.corner.0 + 5 * world.tile.0 + 2) as i32,
        y: (world.corner.1 + 5 * world.tile.1 + 2) as i32,
        width: world.tile.0 as i32,
        height: world.tile.1 as i32,
    };
    let distances: &[u8] = if name.starts_with("move") {
        &[1, 16]
    } else {
        &[0]
    };
    let a = u8::from(name == "neighbour");
    let call = |&distance: &u8| match name {
        "set_tile" => rig.set_tile(0, (area.x, area.y), 0),
        _ if name.contains("move") || name.contains("under") => {
            rig.call_with_box(&routine, a, area, distance)
        }
        _ => rig.call_at(&routine, a.into(), (area.x, area.y), &[]),
    };
    distances.iter().map(call).collect()
}

fn rig(world: &World, keys: &str, names: &str) -> Rig {
    let mut rig = Rig::new(world, keys, names);
    rig.bench.set_contention(false);
    rig.bench.set_interrupts(false);
    rig
}

#[test]
fn the_headers_cycles_are_within_a_tenth() {
    let mut faults = Vec::new();
    for target in TARGETS {
        let mut world = World::usual(&mut Rng::with_seed(1), target);
        world.objects = object("bat", (30, 40), 3);
        let names = ROUTINES.map(|name| format!("cave_{name}")).join(", ");
        let keys = "flags = 'walls'";
        let mut plain = rig(&world, keys, &names);
        let mut with_background = rig(&world, keys, &format!("{names}, background"));
        for name in ROUTINES {
            let mut took = measure(&mut plain, &world, name);
            if name.contains("draw") || name == "set_tile" {
                took.extend(measure(&mut with_background, &world, name));
            }
            let said = said(&plain, &format!("cave_{name}"));
            println!("{target} {name}: {took:?}");
            let is_near = |(said, took): (&u64, &u64)| said.abs_diff(*took) * 10 <= *took;
            if said.len() != took.len() || !said.iter().zip(&took).all(is_near) {
                faults.push(format!("{target} {name} says {said:?}, and takes {took:?}"));
            }
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}
