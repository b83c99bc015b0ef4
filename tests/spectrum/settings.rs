//! Settings that cannot work are refused, with the cause and the way out.

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;
use tapesmith_emulator::Register::*;

use crate::common::{Folder, assert_says};
use crate::model::Picture;
use crate::rig::Case;

#[test]
fn bad_settings_are_explained() {
    let block = |width, height| {
        vec![Picture::from_fn(width, height, |x, _| {
            b"#-"[usize::from(x > 2)]
        })]
    };
    let plain = Case::new("table", block(8, 8), 2);
    let keys = |keys: &str| Case {
        keys: keys.into(),
        ..plain.clone()
    };
    let runtime = |runtime: &str| Case {
        runtime: runtime.into(),
        ..plain.clone()
    };
    let cases: [(Case, &[&str]); 15] = [
        (
            Case {
                blitter: "cached",
                ..runtime("sprite_cache = 50")
            },
            &[
                "bytes of the sprite cache, which has 50",
                "raise `sprite_cache`",
            ],
        ),
        (
            keys("cells = 'ink'"),
            &["and there is none", "give a `colour`"],
        ),
        (
            keys("colour = 'art'\ncells = 'frame'"),
            &["no ink in", "remove `cells`"],
        ),
        (
            Case {
                blitter: "automask",
                ..plain.clone()
            },
            &["step 8, not 2", "shifting"],
        ),
        (
            Case {
                blitter: "automask",
                step: 8,
                ..plain.clone()
            },
            &["frame 0 of `hero` has another mask", "outline"],
        ),
        (
            Case {
                walk: true,
                ..plain.clone()
            },
            &["a walk cycle is 4 frames", "has 1"],
        ),
        (
            Case {
                window: (4..256, 0..192),
                ..plain.clone()
            },
            &["no multiple of 8", "use 0 or 8"],
        ),
        (
            Case {
                window: (0..256, 100..193),
                ..plain.clone()
            },
            &["1 to 92, not 93"],
        ),
        (
            Case {
                frames: block(257, 1),
                ..plain.clone()
            },
            &["257x1 is larger than the screen"],
        ),
        (
            Case::new("unrolled", block(200, 100), 1),
            &["would take over", "shifting"],
        ),
        (
            Case {
                mode: "pset",
                ..Case::new("compiled", block(250, 180), 1)
            },
            &["would take over"],
        ),
        (
            keys("colour = 'orange'"),
            &["`orange` is no colour of a sprite", "yellow on blue"],
        ),
        (
            Case {
                runtime: "save_under = 4".into(),
                ..keys("erase = 'shape'")
            },
            &["`save_under` is set"],
        ),
        (runtime("list_length = 33"), &["1 to 32 slots"]),
        (
            runtime("keys = { fire = 'ctrl' }"),
            &["no key `ctrl`", "space"],
        ),
    ];
    for (case, parts) in cases {
        assert_says(&case.folder(&["hero_draw"]).build_error(), parts);
    }
}

#[test]
fn a_colour_that_the_spectrum_lacks_is_named_or_else_the_nearest() {
    let orange_and_red = "[sprites.hero]\nsource = 'hero.bmp'\ncolour = 'art'\n";
    // A BMP of two pixels.
    let mut picture =
        b"BM\x3E\0\0\0\0\0\0\0\x36\0\0\0\x28\0\0\0\x02\0\0\0\x01\0\0\0\x01\0\x18\0".to_vec();
    picture.resize(0x36, 0);
    picture.extend([0, 0, 0xD7, 0x20, 0x90, 0xFF, 0, 0]);
    let project = |more: &str| {
        let source = " org $8000\nstart: jr start\n dw hero_draw\n";
        let folder = Folder::project(Target::Zx48, source, &format!("{orange_and_red}{more}"));
        folder.write("hero.bmp", &picture);
        folder
    };
    let parts = ["pixel (1, 0)", "no colour #ff9020", "nearest"];
    assert_says(&project("").build_error(), &parts);

    let build = project("ink = 'nearest'").build().unwrap();
    let mut bench = Bench::load(Target::Zx48, &build.tape, &build.program).unwrap();
    bench.write(0x5800, &[0x78; 3]);
    bench.call("hero_draw", &[(A, 0), (D, 0), (E, 7)]).unwrap();
    assert_eq!(bench.read(0x5800, 3), [0x3A, 0x3E, 0x78]);
}
