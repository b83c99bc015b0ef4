//! What the build and the emulator refuse.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Register::{A, D, E, X, Y};

use crate::common::assert_says;
use crate::rig::{Rig, TARGETS, project};
use crate::world::World;

fn small(target: Target, corner: (usize, usize)) -> World {
    let tile = (target.platform().screen.byte_width, 8);
    World::new(&mut Rng::with_seed(1), target, (tile, (20, 15), corner), 8)
}

#[test]
fn wrong_keys_and_names_say_what_to_do() {
    let world = small(Target::Zx48, (0, 0));
    let cases: [(&str, &str, &[&str]); 7] = [
        ("", "cave_set_tile", &["nothing draws", "`cave_draw` first"]),
        ("", "cave_move_up", &["`cave_move_up`", "has no flags"]),
        ("step = 2", "cave_draw", &["`step`", "has `scroll`"]),
        ("bank = 1", "cave_draw", &["has no banks"]),
        ("tiles = { a = '60,0' }", "cave_draw", &["last is 59,29"]),
        (
            "tiles = { a = 'door' }",
            "cave_draw",
            &["`door` is neither"],
        ),
        ("tiles = { at = 1 }", "cave_draw", &["`cave_tile_at`"]),
    ];
    for (keys, names, parts) in cases {
        assert_says(&project(&world, keys, names).build_error(), parts);
    }
}

#[test]
fn rooms_must_suit_the_window() {
    let edited = |world: &World, keys: &str, room: &str| {
        let folder = project(world, keys, "cave_draw");
        let manifest = folder
            .text("tapesmith.toml")
            .replace("room = '20x15'", room);
        folder.write("tapesmith.toml", manifest).build_error()
    };
    let world = small(Target::Zx48, (0, 0));
    let error = edited(&world, "", "room = '30x15'");
    assert_says(&error, &["240x120 pixels", "window is 160x120", "20x15"]);
    assert_says(&edited(&world, "", ""), &["without `room`"]);
    assert_says(
        &edited(&world, "", "room = '2x2'"),
        &["at most 255 rooms", "450"],
    );
    let error = edited(&small(Target::Zx48, (0, 3)), "", "room = '20x15'");
    assert_says(&error, &["line 3", "0 or 8"]);
    let error = edited(
        &small(Target::Oric, (0, 3)),
        "thin = true",
        "room = '20x15'",
    );
    assert_says(&error, &["line 3", "2 or 4"]);
}

#[test]
fn the_number_of_no_room_tile_or_flag_is_a_crash() {
    let cases = [
        ("cave_draw", 6, "no room with this number"),
        ("cave_objects_start", 255, "no room with this number"),
        ("cave_set_tile", 8, "no tile or no flag"),
        (
            "cave_keep_tile",
            0,
            "more cells are changed than `kept_tiles`",
        ),
        ("cave_set_flags", 9, "no tile or no flag"),
    ];
    let names = cases.map(|(routine, ..)| routine).join(", ");
    for target in TARGETS {
        let keys = "flags = 'walls'\nkept_tiles = 0";
        let mut rig = Rig::new(&small(target, (0, 0)), keys, &names);
        rig.call_at("cave_draw", 0, (0, 0), &[]);
        let [x, y] = if rig.is_oric() { [X, Y] } else { [E, D] };
        for (routine, number, message) in cases {
            let mut bench = rig.bench.clone();
            let error = bench.call(routine, &[(A, number), (x, 0), (y, 0)]);
            assert_says(&error.unwrap_err().to_string(), &[message]);
        }
    }
}
