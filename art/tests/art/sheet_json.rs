//! Aseprite's JSON, as its export options and other tools leave it.

use crate::*;

/// Frame `n` is a square of this shade.
fn shade(n: usize) -> Rgba {
    [n as u8, 0, 0, 255]
}

/// JSON for frames of one pixel, each with its name and its place in a strip.
fn json(frames: &[(String, usize)], tags: &[(&str, usize, usize)]) -> String {
    let frame = |(name, x): &(String, usize)| {
        format!(r#""{name}": {{"duration": {x}, "frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}}}"#)
    };
    let tag = |(name, from, to): &(&str, usize, usize)| {
        format!(r#"{{"name": "{name}", "from": {from}, "to": {to}}}"#)
    };
    let frames: Vec<_> = frames.iter().map(frame).collect();
    let tags: Vec<_> = tags.iter().map(tag).collect();
    format!(
        r#"{{"frames": {{{}}}, "meta": {{"image": "a.png", "frameTags": [{}]}}}}"#,
        frames.join(","),
        tags.join(",")
    )
}

fn read_with(name: &str, json: &str, sheet: &Image) -> Result<Picture> {
    let files = Files::in_memory();
    files.insert(name, json);
    files.insert("a.png", sheet.to_png());
    read_picture(&files, name.as_ref())
}

fn read_strip(name: &str, json: &str) -> Result<Picture> {
    read_with(name, json, &Image::from_fn(24, 1, |x, _| shade(x)))
}

fn named(count: usize, name: impl Fn(usize) -> String) -> Vec<(String, usize)> {
    (0..count).map(|n| (name(n), n)).collect()
}

fn places(picture: &Picture) -> Vec<u32> {
    let places: Vec<_> = picture
        .frames
        .iter()
        .map(|image| image.get(0, 0)[0].into())
        .collect();
    assert_eq!(places, picture.durations);
    places
}

#[test]
fn sorting_the_keys_does_not_change_the_order() {
    let tag = |n: usize| ["walk", "idle"][n / 12];
    let tags = [("walk", 0, 11), ("idle", 12, 23)];
    for mut frames in [
        named(24, |n| format!("hero {n}.aseprite")),
        named(24, |n| format!("{}", n + 1)),
        named(24, |n| format!("{} {n}", tag(n))),
        named(24, |n| format!("hero #{} {}.ase", tag(n), n % 12)),
        named(24, |n| {
            format!("hero ({}) {}", ["top", "back"][n / 12], n % 12)
        }),
    ] {
        for tags in [&tags[..], &[]] {
            let exported = read_strip("a.json", &json(&frames, tags)).unwrap();
            frames.sort();
            assert_eq!(
                read_strip("a.json", &json(&frames, tags)).unwrap(),
                exported,
                "{frames:?}"
            );
            assert_eq!(places(&exported), (0..24).collect::<Vec<_>>());
            frames.sort_by_key(|frame| frame.1);
        }
    }
}

#[test]
fn names_outweigh_places_on_a_packed_sheet() {
    let mut frames: Vec<_> = (0..12).map(|n| (format!("a {n}"), n * 5 % 12)).collect();
    let wanted: Vec<_> = frames.iter().map(|frame| frame.1 as u32).collect();
    frames.sort();
    assert_eq!(
        places(&read_strip("a.json", &json(&frames, &[])).unwrap()),
        wanted
    );
}

#[test]
fn shuffled_keys_are_put_back_and_a_lost_order_is_refused() {
    let mut frames = named(12, |n| format!("a {n}"));
    Rng::with_seed(1).shuffle(&mut frames);
    assert!(places(&read_strip("a.json", &json(&frames, &[])).unwrap()).is_sorted());
    let lost = [("a 0", 0), ("a 1", 3), ("b 0", 2), ("b 1", 1)].map(|(name, x)| (name.into(), x));
    assert_error(
        read_strip("a.json", &json(&lost, &[])),
        &["order", "json-array"],
    );
}

#[test]
fn one_exported_tag_counts_from_the_sheets_first_frame() {
    let tags_of = |file, first: usize, name: &str, tags: &[_]| {
        let frames = named(4, |n| format!("{name} {}", first + n));
        let tags = read_strip(file, &json(&frames, tags))?.tags;
        let shown = tags
            .iter()
            .map(|tag| format!("{} {}-{}", tag.name, tag.first, tag.last));
        Ok(shown.collect::<Vec<_>>().join(", "))
    };
    let nested = [("idle", 0, 1), ("walk", 2, 5), ("step", 3, 4)];
    assert_eq!(
        tags_of("a.json", 0, "a", &nested).unwrap(),
        "walk 0-3, step 1-2"
    );
    let alike = [("idle", 0, 3), ("walk", 4, 7)];
    assert_eq!(tags_of("a.json", 0, "a #walk", &alike).unwrap(), "walk 0-3");
    assert_eq!(tags_of("a.json", 4, "a", &alike).unwrap(), "walk 0-3");
    assert_eq!(
        tags_of("hero_idle.json", 0, "a", &alike).unwrap(),
        "idle 0-3"
    );
    assert_error(
        tags_of("sidewalk.json", 0, "a", &alike),
        &["\"idle\" or \"walk\""],
    );
    assert_error(
        tags_of("a.json", 0, "a", &[("walk", 2, 9)]),
        &["\"walk\" ends at frame 9", "0-3"],
    );
}

#[test]
fn inner_padding_is_no_part_of_a_frame() {
    let art = paint("wk/kr");
    let sheet = Image::from_fn(6, 6, |x, y| match (x, y) {
        (2..4, 2..4) => art.get(x - 2, y - 2),
        _ => [0; 4],
    });
    // Untrimmed, and trimmed from a frame with room for the padding.
    for (corner, size) in [(0, 2), (1, 8)] {
        let json = format!(
            r#"{{"frames": [{{"frame": {{"x": 0, "y": 0, "w": 6, "h": 6}}, "sourceSize": {{"w": {size}, "h": {size}}},
            "spriteSourceSize": {{"x": {corner}, "y": {corner}, "w": 2, "h": 2}}}}]}}"#
        );
        let mut wanted = Image::new(size, size, [0; 4]);
        for at in 0..4 {
            wanted.set(corner + at % 2, corner + at / 2, art.pixels[at]);
        }
        assert_eq!(read_with("a.json", &json, &sheet).unwrap().frames, [wanted]);
    }
}

#[test]
fn a_sheet_that_was_enlarged_afterwards_is_read_at_its_stated_size() {
    let json = r#"{"frames": [{"frame": {"x": 1, "y": 0, "w": 1, "h": 2}}], "meta": {"size": {"w": 2, "h": 2}}}"#;
    let mut sheet = paint("wk/kr").enlarged(3);
    assert_eq!(
        read_with("a.json", json, &sheet).unwrap().frames,
        [paint("k/r")]
    );
    sheet.set(1, 1, shade(9));
    assert_error(
        read_with("a.json", json, &sheet),
        &["2x2", "enlarged to 6x6"],
    );
}

#[test]
fn whole_numbers_may_have_a_point_and_no_duration_is_dropped() {
    let json = json(&named(2, |n| format!("a {n}")), &[]);
    let with = |duration| read_strip("a.json", &json.replace("\"duration\": 1", duration));
    assert_eq!(with("\"duration\": 1.0").unwrap().durations, [0, 1]);
    assert_error(with("\"duration\": null"), &["frame 1", "`duration`"]);
}
