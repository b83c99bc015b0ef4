use fastrand::Rng;
use tapesmith_art::screen::Scene;

use super::*;

fn scene(images: &[&Image], keys: &str) -> Result<Scene> {
    let inputs: Vec<_> = ["art.png", "over.png"]
        .into_iter()
        .zip(images.iter().map(|image| image.to_png()))
        .collect();
    with_entry(Target::Oric, &inputs, keys, Scene::read)
}

fn stored(bytes: &[u8], keys: &str) -> Result<Scene> {
    with_entry(
        Target::Oric,
        &[("art.hir", bytes.into())],
        keys,
        Scene::read,
    )
}

fn blank(colour: Rgba) -> Image {
    Image::new(240, 200, colour)
}

/// Anything above line 60; below it, scenery that keeps the rules.
fn random_scene(seed: u64) -> Vec<u8> {
    let mut rng = Rng::with_seed(seed);
    let mut byte = |at: usize| match (at / 40, rng.u8(..8)) {
        (..60, 0) => rng.u8(0x10..0x18),
        (y @ 60.., _) if y % 2 == 0 => 0x40,
        (_, 0..3) => rng.u8(..8),
        (_, 3) => rng.u8(0x80..0x88),
        (_, 4) => rng.u8(0xC0..),
        _ => rng.u8(0x40..0x80),
    };
    (0..8000).map(&mut byte).collect()
}

#[test]
fn any_legal_scene_compiles_from_its_pictures() {
    for seed in 0..4 {
        let bytes = random_scene(seed);
        let whole = oric_picture(&bytes);
        let is_front = |x: usize, y: usize| y >= 60 && bytes[y * 40 + x / 6] >= 0x80;
        let part = |front, other| {
            Image::from_fn(240, 200, |x, y| {
                if is_front(x, y) == front {
                    whole.get(x, y)
                } else {
                    other
                }
            })
        };
        let marks = Image::from_fn(240, 200, |x, y| if is_front(x, y) { ORANGE } else { BLACK });
        let (images, key) = match seed % 2 {
            0 => ([part(false, GREEN), part(true, CLEAR)], "foreground"),
            _ => ([whole.clone(), marks], "foreground_mask"),
        };
        let scene = scene(
            &[&images[0], &images[1]],
            &format!("sprite_lines = '60-199'\n{key} = 'over.png'"),
        )
        .unwrap();
        assert!(oric_picture(&scene.bytes) == whole, "seed {seed}");
        assert!(scene.warnings.is_empty());
        for (at, (&byte, &original)) in scene.bytes.iter().zip(&bytes).enumerate().skip(2400) {
            assert_eq!(byte >= 0x80, original >= 0x80, "only foreground is inverse");
            assert!(
                matches!(byte & 0x7F, 0..8 | 0x40..),
                "no paper, and no pixels that a mask would skip"
            );
            assert!(at / 40 % 2 == 1 || byte == 0x40);
        }
    }
}

#[test]
fn a_mask_leaves_black_wherever_it_falls() {
    let mut image = blank(BLACK);
    fill(&mut image, (6, 1, 234, 1), RED);
    fill(&mut image, (0, 3, 240, 1), WHITE);
    let mut bytes = scene(&[&image], "").unwrap().bytes;
    assert!(oric_picture(&bytes) == image);
    for byte in bytes.iter_mut().filter(|byte| (0x40..0x80).contains(*byte)) {
        *byte = 0x40;
    }
    assert!(oric_picture(&bytes) == blank(BLACK));
}

#[test]
fn even_lines_are_for_sprites_unless_thinned() {
    let mut image = blank(BLACK);
    fill(&mut image, (30, 50, 12, 30), GREEN);
    let keys = "sprite_lines = '60-69'";
    assert_says(
        scene(&[&image], keys),
        &["rule 1", "pixel (30, 60)", "thin = true"],
    );
    let thinned = scene(&[&image], &format!("{keys}\nthin = true")).unwrap();
    for y in (60..70).step_by(2) {
        fill(&mut image, (0, y, 240, 1), BLACK);
    }
    assert!(oric_picture(&thinned.bytes) == image);
    assert_says(scene(&[&image], "sprite_lines = '60-200'"), &["199"]);
}

#[test]
fn paper_stays_black_where_sprites_go() {
    let mut image = blank(BLACK);
    fill(&mut image, (0, 61, 240, 1), BLUE);
    assert!(scene(&[&image], "sprite_lines = '62-199'").is_ok());
    assert_says(scene(&[&image], ""), &["rule 4", "pixel (0, 61)"]);
    fill(&mut image, (0, 61, 6, 1), BLACK);
    assert!(scene(&[&image], "").is_ok());
    image.set(100, 61, WHITE);
    assert_says(
        scene(&[&image], ""),
        &["rule 4", "pixel (100, 61)", "marked as foreground"],
    );
    assert_eq!(
        scene(&[&image], "nearest = true")
            .unwrap()
            .preview
            .changed_pixels(),
        1
    );
}

#[test]
fn foreground_is_whole_bytes_of_white_and_one_colour() {
    let keys = "foreground = 'over.png'\nthin = true";
    for nothing in [CLEAR, BLACK] {
        let mut column = blank(nothing);
        fill(&mut column, (60, 100, 12, 50), RED);
        fill(&mut column, (60, 100, 2, 50), WHITE);
        let bytes = scene(&[&blank(BLACK), &column], keys).unwrap().bytes;
        assert_eq!(bytes[101 * 40 + 10..][..3], [0xCF, 0xFF, 0x40]);
        assert_says(
            scene(&[&blank(BLACK), &column], "foreground = 'over.png'"),
            &["rule 1", "pixel (60, 100)"],
        );
        column.set(64, 101, GREEN);
        assert_says(
            scene(&[&blank(BLACK), &column], keys),
            &["rule 2", "pixel (64, 101)", "white and one other"],
        );
        column.set(64, 101, RED);
        column.set(72, 103, RED);
        assert_says(
            scene(&[&blank(BLACK), &column], keys),
            &["rule 2", "pixel (73, 103)"],
        );
    }
    assert_says(
        scene(&[&blank(BLACK), &Image::new(12, 50, RED)], keys),
        &["over.png is 12x50"],
    );
}

#[test]
fn a_mask_given_as_paint_gets_a_warning() {
    let mut image = blank(BLACK);
    let mut marks = blank(CLEAR);
    fill(&mut image, (60, 101, 6, 1), RED);
    image.set(60, 101, WHITE);
    fill(&mut marks, (60, 101, 6, 1), WHITE);
    let warnings = scene(&[&image, &marks], "foreground = 'over.png'")
        .unwrap()
        .warnings;
    assert!(warnings[0].to_string().contains("foreground_mask"));
}

#[test]
fn markers_become_limits_and_leave_no_trace() {
    let mut clean = blank(BLACK);
    fill(&mut clean, (0, 151, 240, 1), WHITE);
    let mut marked = clean.clone();
    let mut marks = blank(CLEAR);
    for image in [&mut marked, &mut marks] {
        fill(image, (0, 20, 234, 3), ORANGE);
        fill(image, (0, 148, 120, 2), ORANGE);
        image.set(125, 170, ORANGE);
    }
    let scenes = [
        scene(&[&marked], "sentinel_colour = '#ff8000'"),
        scene(&[&clean, &marks], "sentinels = 'over.png'"),
    ];
    for scene in scenes.map(Result::unwrap) {
        assert_eq!(scene.ceiling[..], [&[22; 39][..], &[0]].concat());
        assert_eq!(
            scene.floor[..],
            [&[148; 20][..], &[170], &[200; 19]].concat()
        );
        assert!(oric_picture(&scene.bytes) == clean && scene.warnings.is_empty());
    }

    let kept = scene(
        &[&marked],
        "sentinel_colour = '#ff8000'\nkeep_sentinels = true",
    )
    .unwrap();
    assert_eq!(
        kept.bytes.iter().filter(|&&byte| byte == 0x1E).count(),
        39 + 21
    );
    let scanned = stored(&kept.bytes, "").unwrap();
    assert_eq!((scanned.ceiling, scanned.floor), (kept.ceiling, kept.floor));

    marked.set(7, 190, ORANGE);
    assert_says(
        scene(&[&marked], "sentinel_colour = '#ff8000'"),
        &["rule 3", "pixel (6, 190)"],
    );
    assert_says(
        scene(&[&clean], "sentinel_colour = '#ff8000'"),
        &["no pixel of exactly #ff8000"],
    );
    marks.set(237, 151, ORANGE);
    assert_says(
        scene(
            &[&clean, &marks],
            "sentinels = 'over.png'\nkeep_sentinels = true",
        ),
        &["rule 3", "line 151"],
    );
}

#[test]
fn a_marker_on_scenery_hides_no_more_than_itself() {
    let mut image = blank(BLACK);
    fill(&mut image, (0, 0, 240, 10), BLUE);
    let clean = image.clone();
    image.set(3, 5, ORANGE);
    let scene = scene(
        &[&image],
        "sprite_lines = '10-199'\nsentinel_colour = '#ff8000'",
    )
    .unwrap();
    assert!(oric_picture(&scene.bytes) == clean);
    assert!(scene.warnings[0].message.contains("a ceiling and no floor"));
}

#[test]
fn stored_bytes_are_checked_and_kept() {
    let mut bytes = random_scene(7);
    let keys = "sprite_lines = '60-199'";
    let mut wanted = bytes.clone();
    for (at, byte, becomes) in [
        (2403, 0x1C, 0x40),
        (4003, 0x1F, 0x40),
        (4004, 0x02, 0x40),
        (4045, 0x2A, 0x6A),
    ] {
        bytes[at] = byte;
        wanted[at] = becomes;
    }
    let scene = stored(&bytes, keys).unwrap();
    assert_eq!((scene.ceiling[3], scene.floor[3]), (60, 100));
    assert_eq!(scene.bytes, wanted);
    for (at, byte, words) in [
        (4041, 0x14, ["rule 4", "pixel (6, 101)"]),
        (4001, 0x41, ["rule 1", "pixel (11, 100)"]),
        (4001, 0x80, ["rule 1", "pixel (6, 100)"]),
        (41, 0x1A, ["rule 3", "pixel (6, 1)"]),
        (7923, 0x1E, ["rule 3", "pixel (18, 198)"]),
    ] {
        let mut broken = bytes.clone();
        broken[at] = byte;
        assert_says(stored(&broken, keys), &words);
    }
}

/// An Aseprite file of one frame, with a layer for each name.
fn aseprite(layers: &[(&str, bool, &Image)]) -> Vec<u8> {
    let words = |words: &[usize]| {
        words
            .iter()
            .flat_map(|&word| (word as u16).to_le_bytes())
            .collect::<Vec<u8>>()
    };
    let sized = |body: Vec<u8>| [&(body.len() as u32 + 4).to_le_bytes()[..], &body].concat();
    let mut frame = words(&[0xF1FA, 2 * layers.len(), 100, 0, 0, 0]);
    for (index, &(name, visible, image)) in layers.iter().enumerate() {
        frame.extend(sized(
            [
                words(&[0x2004, visible.into(), 0, 0, 0, 0, 0, 255, 0, name.len()]),
                name.into(),
            ]
            .concat(),
        ));
        let cel = [
            words(&[0x2005, index, 0, 0]),
            vec![255],
            vec![0; 9],
            words(&[240, 200]),
            image.pixels.concat(),
        ];
        frame.extend(sized(cel.concat()));
    }
    let mut header = words(&[0xA5E0, 1, 240, 200, 32]);
    header.resize(124, 0);
    sized([header, sized(frame)].concat())
}

#[test]
fn one_layered_file_holds_a_whole_scene() {
    let mut back = blank(BLACK);
    let mut front = blank(CLEAR);
    let mut limits = blank(CLEAR);
    fill(&mut back, (6, 101, 30, 1), GREEN);
    fill(&mut front, (12, 101, 6, 1), WHITE);
    for y in [10, 120] {
        fill(&mut limits, (0, y, 240, 1), ORANGE);
    }
    for visible in [true, false] {
        let file = aseprite(&[
            ("Back", true, &back),
            ("Front", visible, &front),
            ("Limits", visible, &limits),
        ]);
        let keys = "foreground_layer = 'Front'\nsentinel_layer = 'Limits'";
        let scene = with_entry(Target::Oric, &[("art.aseprite", file)], keys, Scene::read).unwrap();
        assert_eq!(scene.bytes[4040..4044], [0x02, 0x7F, 0xC0, 0x7F]);
        assert_eq!((scene.ceiling, scene.floor), ([10; 40], [120; 40]));
    }
}
