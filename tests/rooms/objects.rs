//! The objects that were placed in the editor.

use fastrand::Rng;

use crate::rig::{Rig, TARGETS, project};
use crate::world::World;

const NAMES: &str = "cave_objects_start, cave_object_next, cave_object";

pub fn object(kind: &str, (x, y): (usize, usize), speed: usize) -> String {
    format!(
        "<object id='{}' type='{kind}' x='{x}' y='{y}' width='10' height='20'><properties>\
         <property name='speed' type='int' value='{speed}'/></properties></object>",
        x * 1000 + y
    )
}

/// The kind, x, y and speed of each object that `cave_object_next` gives.
fn walk(rig: &mut Rig) -> Vec<[usize; 4]> {
    let has_words = rig.value("cave_object_y") - rig.value("cave_object_x") == 2;
    let mut found = Vec::new();
    loop {
        rig.call("cave_object_next", 0);
        if rig.a() == 0 {
            return found;
        }
        let field = |name: &str, is_word: bool| {
            let address = format!("cave_object+cave_{name}");
            let word = usize::from(rig.bench.word(&address).unwrap());
            if is_word { word } else { word & 0xFF }
        };
        assert_eq!(field("object_kind", false), usize::from(rig.a()));
        assert_eq!(field("object_height", has_words), 20);
        found.push([
            rig.a().into(),
            field("object_x", has_words),
            field("object_y", has_words),
            field("field_speed", false),
        ]);
    }
}

#[test]
fn each_room_gives_its_objects_at_their_places_on_the_screen() {
    for target in TARGETS {
        let mut world = World::usual(&mut Rng::with_seed(1), target);
        let ((left, top), (width, height)) = (world.corner, world.view());
        // The second room's objects take more than a page.
        let crowd = 0..60;
        world.objects =
            object("bat", (30, 40), 3) + &object("coin", (2 * width + 5, height + 7), 0);
        world
            .objects
            .extend(crowd.clone().map(|at| object("coin", (width + at, 9), at)));
        let mut rig = Rig::new(&world, "", NAMES);
        let [bat, coin] = ["cave_kind_bat", "cave_kind_coin"].map(|name| rig.value(name));
        let rooms = [
            (5, vec![[coin, left + 5, top + 7, 0]]),
            (1, crowd.map(|at| [coin, left + at, top + 9, at]).collect()),
            (3, vec![]),
            (0, vec![[bat, left + 30, top + 40, 3]]),
        ];
        for (room, wanted) in rooms {
            rig.call("cave_objects_start", room);
            assert_eq!(walk(&mut rig), wanted, "{target}");
            assert!(walk(&mut rig).is_empty());
        }
        let first = rig.bench.word("cave_objects").unwrap();
        assert_eq!(usize::from(rig.bench.peek(first)), bat);
    }
}

#[test]
fn a_map_that_scrolls_gives_each_object_as_it_comes_into_the_window() {
    for (target, is_horizontal) in TARGETS.into_iter().flat_map(|it| [(it, true), (it, false)]) {
        let mut world = World::usual(&mut Rng::with_seed(3), target);
        let keys = world.make_it_scroll(is_horizontal);
        let ((left, top), (width, height)) = (world.corner, world.view());
        let length = if is_horizontal { width } else { height };
        let place = |along: usize| {
            if is_horizontal {
                (along, 9)
            } else {
                (9, along)
            }
        };
        let places = [(700, 3), (5, 1), (length, 2)];
        let bats = places.map(|(along, speed)| object("bat", place(along), speed));
        world.objects = bats.concat();
        let mut rig = Rig::new(&world, keys, &format!("cave_camera, {NAMES}"));
        let bat = |along: usize, speed: usize| {
            let (x, y) = place(along);
            [
                1,
                left.wrapping_add(x) & 0xFFFF,
                top.wrapping_add(y) & 0xFFFF,
                speed,
            ]
        };
        let mut walk_at = |camera: usize| {
            rig.set_camera(camera);
            walk(&mut rig)
        };
        assert_eq!(walk_at(0), [bat(5, 1)]);
        assert_eq!(walk_at(1), [bat(length - 1, 2)]);
        assert!(walk_at(700 - length).is_empty());
        assert_eq!(walk_at(690), [bat(10, 3)]);
        rig.call("cave_objects_start", 0);
        assert_eq!(walk(&mut rig), [bat(10, 3)]);

        // Going back, each comes as its far side reaches the window.
        let size = if is_horizontal { 10 } else { 20 };
        let mut walk_at = |camera: usize| {
            rig.set_camera(camera);
            walk(&mut rig)
        };
        assert!(walk_at(length + size + 1).is_empty());
        assert_eq!(walk_at(length + size), [bat(size.wrapping_neg(), 2)]);
        assert_eq!(walk_at(0), [bat(5, 1)]);
        assert!(walk_at(690).is_empty());
    }
}

#[test]
fn only_a_program_that_uses_the_objects_hears_of_them() {
    let mut world = World::usual(&mut Rng::with_seed(2), TARGETS[0]);
    world.objects = object("bat", (5000, 40), 3);
    let warnings = |names| project(&world, "", names).build().unwrap().warnings.len();
    assert_eq!((warnings("cave_draw"), warnings(NAMES)), (0, 1));
}
