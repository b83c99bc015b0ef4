//! Animation, against a list of the frame for each tick.

use fastrand::Rng;
use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};
use crate::rig::{Rig, TARGETS, project};

/// The tags `stand` (frame 0) and `walk` (1 to 3), and frame 4.
const HERO: &str = "[stand 6000ms]\n#.\n..\n\n[walk 60ms]\n.#\n..\n\n##\n..\n\n\
                    [20ms]\n#-\n..\n\n[]\n-#\n..\n";

const ANIMATIONS: &str = "
[sprites.hero.animations]
back = { frames = 'walk', direction = 'reverse', duration = 40 }
swing = { frames = '0-3', direction = 'pingpong', duration = 20 }
twice = { frames = '1,2,4', direction = 'pingpong_reverse', repeat = 2, duration = [20, 40, 60] }
fall = { frames = '4-3', repeat = 1, duration = 45 }
";

/// An animation's name, each frame with its ticks, and whether it loops.
type Expected = (&'static str, &'static [(u8, usize)], bool);

const EXPECTED: [Expected; 6] = [
    ("stand", &[(0, 300)], true),
    ("walk", &[(1, 3), (2, 3), (3, 1)], true),
    ("back", &[(3, 2), (2, 2), (1, 2)], true),
    (
        "swing",
        &[(0, 1), (1, 1), (2, 1), (3, 1), (2, 1), (1, 1)],
        true,
    ),
    ("twice", &[(4, 3), (2, 2), (1, 1), (2, 2), (4, 3)], false),
    ("fall", &[(4, 2), (3, 2)], false),
];

pub fn hero_project(target: Target, names: &[&str], rest: &str) -> Folder {
    let rows = if target == Target::Oric {
        "rows = 'all'"
    } else {
        ""
    };
    let table = format!("[sprites.hero]\nsource = 'hero.sprite'\nmirror = true\n{rows}\n{rest}");
    let folder = project(target, names, &table);
    folder.write("hero.sprite", HERO);
    folder
}

#[derive(Clone, Copy, Default)]
struct Slot {
    /// The animation, whether it is mirrored, and its ticks so far.
    playing: Option<(usize, bool, usize)>,
    frame: u8,
}

impl Slot {
    /// Shows the frame that is due, and tells whether there is more to come.
    fn show(&mut self) -> bool {
        let Some((animation, is_mirrored, time)) = self.playing else {
            return false;
        };
        let (_, steps, loops) = EXPECTED[animation];
        let each_tick = |&(frame, ticks): &(u8, usize)| vec![frame; ticks];
        let frames: Vec<_> = steps.iter().flat_map(each_tick).collect();
        let at = if loops {
            time % frames.len()
        } else {
            time.min(frames.len() - 1)
        };
        self.frame = frames[at] + 5 * u8::from(is_mirrored);
        loops || time < frames.len()
    }
}

#[test]
fn slots_show_the_frames_that_are_due() {
    let label = |animation: usize, is_mirrored: bool| {
        let ending = if is_mirrored { "_mirrored" } else { "" };
        format!("hero_{}_animation{ending}", EXPECTED[animation].0)
    };
    let labels: Vec<_> = (0..12).map(|n| label(n / 2, n % 2 == 1)).collect();
    let mut names = vec![
        "animation_start",
        "animation_is_running",
        "animation_update",
    ];
    names.extend(labels.iter().map(String::as_str));
    for target in TARGETS {
        let rest = format!("{ANIMATIONS}[runtime]\nlist_length = 32");
        let mut rig = Rig::new(&hero_project(target, &names, &rest));
        let rng = &mut Rng::with_seed(1);
        let mut slots = [Slot::default(); 32];
        let (list, hero) = (rig.at("sprite_list"), rig.at("hero_sprite"));
        for round in 0..1500 {
            rig.interrupts = round % 16 == 0;
            let number = [0, 1, 17, 31][rng.usize(..4)];
            let slot = &mut slots[usize::from(number)];
            match rng.u8(..24) {
                action @ 0..6 => {
                    let old = slot.playing.filter(|_| action > 0);
                    let same = old.filter(|_| action > 2).map(|old| old.0);
                    let (animation, is_mirrored) = (same.unwrap_or(rng.usize(..6)), rng.bool());
                    let time = old.filter(|old| old.0 == animation).map_or(0, |old| old.2);
                    slot.playing = Some((animation, is_mirrored, time));
                    let routine = if action > 0 {
                        "animation_play"
                    } else {
                        "animation_start"
                    };
                    rig.call(routine, &[rig.at(&label(animation, is_mirrored)), number]);
                    assert_eq!(rig.bench.peek_word(list + 8 * number), hero);
                }
                6 => {
                    slot.playing = None;
                    rig.call("animation_stop", &[number]);
                }
                7 => {
                    slot.playing = None;
                    rig.bench.write(list + 8 * number, &[0, 0]);
                }
                _ => {
                    let pace = [1, 1, 2, 3, 255][rng.usize(..5)];
                    rig.bench.set_bytes("sprite_list_pace", &[pace]).unwrap();
                    rig.call("animation_update", &[]);
                    for (_, _, time) in slots.iter_mut().filter_map(|it| it.playing.as_mut()) {
                        *time += usize::from(pace);
                    }
                }
            }
            let is_running = slots[usize::from(number)].show();
            assert_eq!(rig.ask("animation_is_running", &[number]) != 0, is_running);
            for (slot, bytes) in slots.iter_mut().zip(rig.bench.read(list, 256).chunks(8)) {
                slot.show();
                assert_eq!(bytes[2..], [0, 0, 0, 0, slot.frame, 0], "{target} {round}");
            }
        }
        let error = rig.try_call("animation_stop", &[32]).unwrap_err();
        assert_says(
            &error.to_string(),
            &["slot that the sprite list does not have"],
        );
    }
}

#[test]
fn the_list_moves_animations_on_unless_the_program_does() {
    for target in TARGETS {
        for (own, expected) in [
            (None, [1, 1, 2, 2, 2, 3, 1]),
            (Some("animation_update"), [1; 7]),
        ] {
            let mut names = vec![
                "animation_play",
                "hero_walk_animation",
                "sprite_list_update",
            ];
            names.extend(["background_capture"].into_iter().chain(own));
            let mut rig = Rig::new(&hero_project(target, &names, ""));
            rig.interrupts = false;
            rig.call("background_capture", &[]);
            rig.call("animation_play", &[rig.at("hero_walk_animation"), 2]);
            let blank = rig.bench.screen_bytes();
            let frames = expected.map(|_| {
                rig.bench.call("sprite_list_update", &[]).unwrap();
                rig.bench.peek(rig.at("sprite_list") + 22)
            });
            assert_eq!(frames, expected, "{target}");
            assert!(rig.bench.screen_bytes() != blank);
        }
    }
}

#[test]
fn an_exported_tag_keeps_its_direction_and_its_repeat() {
    let frame = |x| format!(r#"{{"frame":{{"x":{x},"y":0,"w":1,"h":1}},"duration":40}}"#);
    let tag = r#"{"name":"Blow Up","from":0,"to":1,"direction":"reverse","repeat":"2"}"#;
    let json = format!(
        r#"{{"frames":[{},{}],"meta":{{"frameTags":[{tag}]}}}}"#,
        frame(0),
        frame(1)
    );
    let name = "bomb_blow_up_animation";
    let folder = project(
        Target::Zx48,
        &[name],
        "[sprites.bomb]\nsource = 'bomb.json'",
    );
    let picture = tapesmith_art::Image::from_fn(2, 1, |x, _| [255 * x as u8; 4]);
    folder
        .write("bomb.json", json)
        .write("bomb.png", picture.to_png());
    let bytes = Rig::new(&folder).bench.bytes(name, 15).unwrap();
    assert_eq!(bytes[5..], [2, 1, 2, 0, 2, 1, 2, 0, 0, 0]);
}

#[test]
fn wrong_animations_are_refused() {
    for (animation, words) in [
        ("run = { frames = '2-5' }", ["no frame `2-5`", "0-4"]),
        ("run = { repeat = 1 }", ["no tag `run`", "frames ="]),
        (
            "walk = { duration = [1, 2] }",
            ["3 frames and 2 durations", "one for each"],
        ),
        (
            "a = { frames = 0 }\nA = { frames = 1 }",
            ["\"A\"", "no label of its own"],
        ),
        (
            "all = { repeat = 255, duration = 65000 }",
            ["over 4096 steps", "repeat"],
        ),
    ] {
        let rest = format!("[sprites.hero.animations]\n{animation}");
        let folder = hero_project(Target::Zx48, &["hero_all_animation"], &rest);
        assert_says(&folder.build_error(), &words);
    }
}

#[test]
fn a_programs_own_labels_may_have_the_new_names() {
    let source = " org $8000\nhero_all_animation:\nhero_collider:\nf_print:\nrandom_byte:\n\
                  text_colour:\nscore_add: call f_print\n call random_byte\n";
    let tables = "[sprites.hero]\nsource = 'hero.sprite'\n[fonts.f]\nsource = 'f.ch8'";
    let folder = Folder::project(Target::Zx48, source, tables);
    folder.write("hero.sprite", HERO).write("f.ch8", [1; 768]);
    assert_eq!(folder.build().unwrap().program.segments[0].bytes.len(), 6);
}
