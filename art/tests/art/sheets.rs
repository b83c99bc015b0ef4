//! Cutting sheets into frames.

use std::path::Path;

use tapesmith_art::{is_art, size_in_name};

use crate::*;

#[test]
fn frames_are_read_across_and_then_down() {
    assert_eq!(mono("wk/.w", "size = 1"), "# - . #");
    assert_eq!(mono("wk/.w", "size = '1X1'\nscan = 'columns'"), "# . - #");
    assert_eq!(mono("wk/.w", ""), "#-/.#");
}

#[test]
fn margins_gaps_and_the_rest_of_the_picture_have_no_say_in_the_ink() {
    for rows in ["rrrrrrr/rw.rk.r/rrrrrrr", "rrrrrr/rw.rk."] {
        assert_eq!(mono(rows, "size = '2x1'\nmargin = 1\ngap = 1"), "#. -.");
    }
    assert_eq!(
        mono("kwk.kkk", "size = '3x1'\ngap = '1,0'"),
        "-#- ...",
        "clear gaps do not make the paper solid"
    );
    assert_eq!(
        mono("rgbw/rgk.", "rect = '2,0,2x2'\nink = 'white'"),
        "-#/-."
    );
    assert_eq!(mono("rg.k/bbw.", "rect = [2, 0, 2, 2]"), ".-/#.");
}

#[test]
fn a_size_that_does_not_fit_names_the_likely_cause() {
    assert_error(
        load("kwk.kwk", "size = '3x1'", Colours::Mono),
        &["7x1", "gap = 1"],
    );
    assert_error(
        load("kwk", "size = '4x2'", Colours::Mono),
        &["pad = \"0,0,1,1\""],
    );
    assert_error(
        load("kwk", "size = '0x1'", Colours::Mono),
        &["a size such as"],
    );
    assert_error(
        load("kwk", "rect = '2,0,2x1'", Colours::Mono),
        &["ends at (4, 1)"],
    );
}

#[test]
fn a_choice_of_frames_does_not_change_their_ink() {
    assert_eq!(mono("wk.", "size = 1\nframes = '1'"), "-");
    assert_eq!(mono("wk.", "size = 1\nframes = ['2-0', 1]"), ". - # -");
    assert_eq!(mono("wk.r", "size = 1\nframes = '0-2'"), "# - .");
    assert_error(
        load("wk.", "size = 1\nframes = '1-3'", Colours::Mono),
        &["no frame `1-3`", "0-2"],
    );
}

#[test]
fn tags_and_durations_follow_their_frames() {
    let text = b"[Stand 500ms]\n#.\n[walk-left 30ms]\n-#\n[60ms]\n##\n";
    let sheet = load_files(
        &[("a.sprite", text)],
        "frames = 'walk-left,0'\nmirror = true",
        Colours::Mono,
    )
    .unwrap();
    assert_eq!(show(&sheet), "-# ## #. #- ## .#");
    assert_eq!(sheet.duration_ticks(), [2, 3, 25, 2, 3, 25]);
    for (name, value) in [
        ("frame_count", 6),
        ("mirror_offset", 3),
        ("walk_left_length", 2),
        ("stand_first", 2),
    ] {
        assert!(sheet.constants().contains(&(name.into(), value)), "{name}");
    }
}

#[test]
fn tags_of_any_name_give_distinct_labels() {
    let mut sheet = random_sheet(&mut Rng::with_seed(1), 1, 1);
    let tag = |name: &str| tapesmith_art::Tag {
        name: name.into(),
        ..Default::default()
    };
    sheet.tags = ["Run", "run", "бег", "a\n  halt ;"].map(tag).into();
    let names = sheet
        .constants()
        .into_iter()
        .filter_map(|(name, _)| name.strip_suffix("_first").map(String::from));
    assert_eq!(
        names.collect::<Vec<_>>(),
        ["run", "run_1", "tag2", "a_halt"]
    );
}

#[test]
fn names_tell_art_and_its_size() {
    let art = ["a.PNG", "b.sprite", "README.txt", "._a.png", "a.json"]
        .map(|name| is_art(Path::new(name)));
    assert_eq!(art, [true, true, false, false, false]);
    let sizes =
        ["art/hero_16x24.png", "box.png", "a-0x8.png"].map(|name| size_in_name(Path::new(name)));
    assert_eq!(sizes, [Some((16, 24)), None, None]);
}

#[test]
fn the_preview_shows_ink_paper_pattern_and_mask() {
    let image = load("wk.", "", Colours::Mono).unwrap().preview().unwrap();
    let at = |x: usize| image.get(8 + 8 * x, image.height - 12);
    assert_eq!([at(0), at(1)], [[255; 4], [0, 0, 0, 255]]);
    assert!(at(2)[2] > at(2)[0] + 32, "the pattern is blue");
    assert_eq!([4, 5, 6].map(|x| at(x)[0] > 128), [false, false, true]);
}

#[cfg(feature = "gif")]
#[test]
fn the_animated_preview_keeps_the_durations() {
    let sheet = load_files(
        &[("a.sprite", b"[40ms]\n#.\n[250ms]\n.#\n")],
        "",
        Colours::Mono,
    )
    .unwrap();
    let gif = read("preview.gif", sheet.preview_gif().unwrap()).unwrap();
    assert_eq!(gif.durations, [40, 250]);
    assert_eq!(
        [0, 1].map(|frame| gif.frames[frame].get(16, gif.height - 12) == [255; 4]),
        [false, true]
    );
}
