//! Other people's art, from the folder that TAPESMITH_SHARED names.

use std::fs;
use std::path::PathBuf;

use tapesmith_art::colour::is_clear;
use tapesmith_art::{Image, read_picture};
use tapesmith_source::Files;

use crate::Folder;

fn art() -> PathBuf {
    PathBuf::from(std::env::var_os("TAPESMITH_SHARED").expect("TAPESMITH_SHARED is not set"))
        .join("data/art")
}

fn copy_of_the_art() -> (Folder, Vec<String>) {
    let folder = Folder::new();
    let names = fs::read_dir(art())
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let names: Vec<_> = names
        .filter(|name| name.contains('.') && !name.ends_with(".tsv"))
        .collect();
    for name in &names {
        folder.write(name, fs::read(art().join(name)).unwrap());
    }
    (folder, names)
}

#[test]
#[ignore = "needs the reference material"]
fn reference_every_file_converts_or_names_the_one_setting_that_it_needs() {
    let (folder, names) = copy_of_the_art();
    assert!(names.len() > 30);
    for name in names {
        let command = format!("tapesmith sprite {name} -o out.bin");
        if !folder.output(&command).status.success() {
            let error = folder.fail(&command);
            let setting = error
                .split("help: use `")
                .nth(1)
                .and_then(|rest| rest.split('`').next())
                .expect(&error);
            assert!(
                folder
                    .output(&format!("{command} {}", setting.replace('\'', "")))
                    .status
                    .success(),
                "{name}"
            );
        }
    }
}

#[test]
#[ignore = "needs the reference material"]
fn reference_aseprite_files_equal_their_exports() {
    let read = |name: &str| read_picture(&Files::new(), &art().join(name)).unwrap();
    let shown = |image: &Image, x, y| Some(image.get(x, y)).filter(|&pixel| !is_clear(pixel));
    for (own, stem) in [
        ("boonga.ase", "boonga"),
        ("deliveryman.aseprite", "deliveryman"),
    ] {
        let own = read(own);
        let json = read(&format!("{stem}.json"));
        let strip = read(&format!("{stem}.png"));
        assert_eq!(
            (&own.tags, &own.durations, own.frames.len() * 16),
            (&json.tags, &json.durations, strip.width)
        );
        for (x, y) in (0..strip.width).flat_map(|x| (0..16).map(move |y| (x, y))) {
            let wanted = shown(&strip.frames[0], x, y);
            assert_eq!(
                [&own, &json].map(|picture| shown(&picture.frames[x / 16], x % 16, y)),
                [wanted; 2]
            );
        }
    }
}

#[test]
#[ignore = "needs the reference material"]
fn reference_a_spaced_sheet_on_black_equals_the_packed_one_on_alpha() {
    let (folder, _) = copy_of_the_art();
    folder.run("tapesmith sprite kenney_1bit_spaced.png --size 16x16 --gap 1 -o spaced.bin");
    folder.run(
        "tapesmith sprite kenney_1bit_packed_alpha.png --size 16x16 --mask outline -o packed.bin",
    );
    assert_eq!(
        (folder.read("spaced.bin").len(), folder.read("spaced.bin")),
        (400 * 64, folder.read("packed.bin"))
    );
}

#[test]
#[ignore = "needs the reference material"]
fn reference_a_white_mask_in_a_second_file_is_found_to_be_solid() {
    let (folder, _) = copy_of_the_art();
    folder.run(
        "tapesmith sprite astarok_werewolf.png --mask astarok_werewolf_mask.png --planes mask -o mask.bin",
    );
    assert_eq!(
        folder
            .read("mask.bin")
            .iter()
            .map(|byte| byte.count_zeros())
            .sum::<u32>(),
        605
    );
}
