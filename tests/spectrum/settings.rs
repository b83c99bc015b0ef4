//! Settings that cannot work are refused, with the cause and the way out.

use crate::common::assert_says;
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
