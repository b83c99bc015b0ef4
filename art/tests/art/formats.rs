//! Each reader gives the same picture.

use png::ColorType::{Grayscale, GrayscaleAlpha, Rgb, Rgba};

use crate::samples::{self, PICTURE};
use crate::*;

fn shown(name: &str, bytes: &[u8], keys: &str) -> String {
    show(&load_files(&[(name, bytes)], keys, Colours::Mono).unwrap())
}

#[test]
fn png_of_every_type_and_depth_reads_alike() {
    let mut files: Vec<_> = [2, 4, 8].map(samples::png_indexed).into();
    for depth in [2, 4, 8, 16] {
        let top = (u32::MAX >> (32 - depth)) as u16;
        files.push(samples::png(
            Grayscale,
            depth,
            [&[1], &[0], &[top]],
            &[0, 1],
        ));
        if depth >= 8 {
            files.push(samples::png(
                GrayscaleAlpha,
                depth,
                [&[top, 0], &[0, top], &[top, top]],
                &[],
            ));
            files.push(samples::png(
                Rgb,
                depth,
                [&[1, 1, 1], &[0; 3], &[top; 3]],
                &[0, 1, 0, 1, 0, 1],
            ));
            files.push(samples::png(
                Rgba,
                depth,
                [&[top, 0, 0, top / 2], &[0, 0, 0, top], &[top; 4]],
                &[],
            ));
        }
    }
    for (index, file) in files.iter().enumerate() {
        assert_eq!(shown("a.png", file, ""), PICTURE, "file {index}");
    }
    assert_eq!(
        shown(
            "a.png",
            &samples::png(Grayscale, 1, [&[0], &[0], &[1]], &[]),
            "mask = 'shape'"
        ),
        "..#/#.."
    );
}

#[test]
fn an_animated_png_gives_every_frame() {
    assert_eq!(shown("a.png", &samples::animated_png(), ""), "#. #-");
    assert_eq!(
        read("a.png", samples::animated_png()).unwrap().durations,
        [40, 40]
    );
}

#[cfg(feature = "gif")]
#[test]
fn gif_patches_build_whole_frames() {
    assert_eq!(
        shown("a.gif", &samples::gif(), ""),
        ".-#/#.. #-#/#.. .--/#.. .-./#.."
    );
    assert_eq!(read("a.gif", samples::gif()).unwrap().durations, [80; 4]);
}

#[cfg(feature = "bmp")]
#[test]
fn bmp_of_every_depth_reads_alike() {
    for (depth, compression, top_down) in [
        (4, 0, false),
        (8, 0, true),
        (8, 1, false),
        (4, 2, false),
        (16, 3, false),
        (24, 0, false),
        (32, 0, true),
    ] {
        assert_eq!(
            shown(
                "a.bmp",
                &samples::bmp(depth, compression, top_down),
                "key = 'magenta'"
            ),
            PICTURE,
            "{depth}"
        );
    }
}

#[cfg(not(feature = "bmp"))]
#[test]
fn a_format_that_is_off_names_its_feature() {
    assert_error(read("a.bmp", samples::bmp(8, 0, false)), &["feature `bmp`"]);
}

#[cfg(feature = "aseprite")]
#[test]
fn aseprite_shows_the_visible_or_the_chosen_layers() {
    let file = samples::aseprite();
    assert_eq!(shown("a.ase", &file, ""), ".-#/#.. --#/#..");
    assert_eq!(
        shown("a.ase", &file, "layers = 'Guides'"),
        "###/### .../..."
    );
    assert_error(
        load_files(&[("a.ase", &file)], "layers = 'cap'", Colours::Mono),
        &["no layer \"cap\"", "\"hat\""],
    );
    let picture = read("a.ase", file).unwrap();
    assert_eq!(picture.durations, [100, 300]);
    assert_eq!(
        picture.tags,
        [tapesmith_art::Tag {
            name: "wave".into(),
            first: 1,
            last: 1,
            direction: 2,
            ..Default::default()
        }]
    );
}

#[cfg(feature = "aseprite")]
#[test]
fn sheet_json_keeps_its_order_and_untrims() {
    let files = [
        ("a.json", samples::SHEET_JSON.as_bytes()),
        ("a.png", &samples::png_indexed(8)),
    ];
    let sheet = load_files(&files, "", Colours::Mono).unwrap();
    assert_eq!(show(&sheet), ".-/#. ../.#");
    assert_eq!(
        (
            &sheet.durations[..],
            sheet.tags[0].first,
            sheet.tags[0].direction
        ),
        (&[50, 70][..], 1, 1)
    );
    assert_error(
        load_files(&files[..1], "", Colours::Mono),
        &["cannot find", "old name.png"],
    );
}

#[test]
fn sevenup_is_taken_at_its_word() {
    assert_eq!(shown("a.sev", &samples::sev([0x80, 0x60]), ""), PICTURE);
    let image = &read("a.sev", samples::sev([0x80, 0x60])).unwrap().frames[0];
    assert_eq!(
        (
            image.get(2, 0),
            &image.attributes.as_ref().unwrap().bytes[..]
        ),
        ([255, 0, 0, 255], &[0x4A][..])
    );
    let negative = samples::sev([0x60, 0x80]);
    assert_eq!(
        load_files(&[("a.sev", &negative)], "", Colours::Mono)
            .unwrap()
            .warnings
            .len(),
        1
    );
    assert_eq!(shown("a.sev", &negative, "mask_solid = 'light'"), PICTURE);
}

#[test]
fn zx_paintbrush_infers_its_cell_height() {
    for text in [
        samples::ZXP.to_owned(),
        samples::ZXP.replacen("\r\n", "", 1).replace('\r', ""),
    ] {
        assert_eq!(shown("a.zxp", text.as_bytes(), "rect = '0,0,3x2'"), PICTURE);
        let attributes = read("a.zxp", text).unwrap().frames[0]
            .attributes
            .clone()
            .unwrap();
        assert_eq!(
            (attributes.cell_height, attributes.bytes),
            (1, vec![0x07, 0xC2])
        );
    }
}

#[test]
fn a_screen_has_its_lines_in_the_spectrums_order() {
    let mut screen = vec![0; 6912];
    screen[0x0800 + 0x300 + 0x40 + 5] = 0x40;
    screen[6144 + 10 * 32 + 5] = 0x0C;
    let image = &read("a.SCR", screen.clone()).unwrap().frames[0];
    assert_eq!(
        [image.get(41, 83), image.get(40, 83)],
        [[0, 0xD7, 0, 255], [0, 0, 0xD7, 255]]
    );
    let sizes =
        [2048, 2304, 4096, 4608, 6144].map(|size| read("a.scr", &screen[..size]).unwrap().height);
    assert_eq!(sizes, [64, 64, 128, 128, 192]);
    assert_error(read("a.scr", &screen[..4463]), &["4463", "6912"]);
}

#[test]
fn a_format_that_is_not_read_is_named() {
    for (name, bytes, what, help) in [
        ("a.webp", &b"RIFF\x20\0\0\0WEBPVP8 "[..], "WebP", "PNG"),
        ("misnamed.png", b"RIFF\x20\0\0\0WEBPVP8 ", "WebP", "PNG"),
        ("a.tif", b"II*\0\x08\0\0\0", "TIFF", "PNG"),
        ("a.psd", b"8BPS\0\x01", "Photoshop", "export"),
        ("a.xcf", b"gimp xcf v011\0", "GIMP", "export"),
        ("a.KRA", b"PK\x03\x04", "Krita", "export"),
        ("a.zip", b"PK\x03\x04", "ZIP", "unpack"),
        ("a.piskel", b"{\"modelVersion\":2}", "Piskel", "export"),
        (
            "a.png",
            b"version https://git-lfs.github.com/spec/v1\n",
            "Git LFS",
            "git lfs pull",
        ),
    ] {
        assert_error(read(name, bytes), &[name, what, help]);
    }
}
