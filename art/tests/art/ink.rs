//! Which pixels are ink.

use crate::*;

#[test]
fn among_clear_pixels_the_only_or_the_lighter_colour_is_ink() {
    assert_eq!(mono(".kk.", ""), ".##.");
    assert_eq!(mono(".kw.", ""), ".-#.");
    assert_eq!(mono(".kb.", ""), ".-#.");
    assert_eq!(mono(".kw.", "ink = 'dark'"), ".#-.");
}

#[test]
fn without_clear_pixels_the_edge_is_paper() {
    assert_eq!(mono("wwwww/wwkww/wwwww", ""), ".---./.-#-./.---.");
    assert_eq!(
        mono("kkkkk/kkwkk/kkkkk", "mask = 'shape'"),
        "...../..#../....."
    );
}

#[test]
fn near_shades_are_one_colour() {
    assert_eq!(mono(".kKwW", ""), ".--##");
    assert_eq!(mono(".kKwW", "ink = '#fefefe'"), ".--##");
}

#[test]
fn more_colours_need_a_setting() {
    assert_error(
        load(".kbgw", "", Colours::Mono),
        &["4 colours", "#0000ff (1)", "ink = \"light\""],
    );
    assert_eq!(mono(".kbgw", "ink = 'light'"), ".--##");
    assert_eq!(mono(".kbgw", "threshold = 200"), ".---#");
    assert_eq!(mono(".kbRw", "ink = ['Red', '#00f']"), ".-##-");
    assert_error(
        load(".kw", "ink = 'green'", Colours::Mono),
        &["no colour like #00ff00"],
    );
    assert_error(
        load(".kw", "ink = 'lihgt'", Colours::Mono),
        &["must be light, dark"],
    );
}

#[test]
fn the_setting_that_an_error_shows_leaves_a_light_surround_as_paper() {
    let art = "ggggg/gkwbg/ggggg";
    assert_error(
        load(art, "", Colours::Mono),
        &["ink = \"#ffffff\"", "key = \"#00ff00\""],
    );
    assert_eq!(mono(art, "ink = '#ffffff'"), ".---./.-#-./.---.");
}

#[test]
fn a_dither_sets_half_of_a_middle_grey() {
    let art = "kweeee/kweeee/kweeee/kweeee";
    assert_eq!(
        mono(art, "ink = 'dither'\nmask = 'none'"),
        "-##-#-/-#-#-#/-##-#-/-#-#-#"
    );
    assert_eq!(
        mono(art, "ink = 'dither-dark'\nmask = 'none'"),
        "#--#-#/#-#-#-/#--#-#/#-#-#-"
    );
}

#[test]
fn a_key_colour_matches_exactly() {
    assert_eq!(mono("mkwm", "key = '#FF00FF'"), ".-#.");
    assert_eq!(mono("kKwk", "key = 'black'"), ".-#.");
    assert_error(
        load("mkw", "key = '#fe00fe'", Colours::Mono),
        &["no pixel of exactly #fe00fe", "#ff00ff"],
    );
}

#[test]
fn art_that_gives_no_ink_gets_a_warning() {
    assert!(
        load("ww", "", Colours::Mono).unwrap().warnings[0]
            .message
            .contains("no ink")
    );
    assert_eq!(mono("ww", "ink = 'light'"), "##");
    assert_eq!(mono("..", "ink = 'dither'"), "..");
}

#[test]
fn the_oric_keeps_its_own_colours_and_changes_no_other_unasked() {
    let oric = |rows, keys: &str| load(rows, &format!("rows = 'all'\n{keys}"), Colours::Oric);
    assert_eq!(show(&oric(".kRgW", "").unwrap()), ".-rg#");
    assert_error(
        oric(".ko", ""),
        &["art.png, pixel (2, 0)", "#ffa500", "ink = \"nearest\""],
    );
    assert_eq!(show(&oric(".ko", "ink = 'nearest'").unwrap()), ".-r");
    assert_eq!(show(&oric(".ko", "ink = 'light'").unwrap()), ".-#");
    assert_eq!(show(&oric(".kg", "ink = 'light'").unwrap()), ".-g");
    assert_eq!(show(&oric(".kg", "colour = 'cyan'").unwrap()), ".-c");
}

#[test]
fn indexed_frames_take_the_vga_colours() {
    let indices = |rows, keys| {
        load(rows, keys, Colours::Indexed).map(|sheet| sheet.frames[0].colours.clone())
    };
    assert_eq!(indices("kwrb", "").unwrap(), [0, 15, 40, 32]);
    assert_eq!(
        indices(".kw", "").unwrap(),
        [0, 16, 15],
        "black stays solid beside clear pixels"
    );
    assert_error(
        indices("ko", ""),
        &["pixel (1, 0)", "palette = \"nearest\""],
    );
    assert_eq!(indices("ko", "palette = 'nearest'").unwrap(), [0, 43]);
    let own = load_files(
        &[("a.png", &samples::png_indexed(2))],
        "palette = 'own'",
        Colours::Indexed,
    );
    assert_eq!(own.unwrap().frames[0].colours[..3], [0, 1, 2]);
}

#[test]
fn a_guess_at_the_ink_is_reported() {
    for (rows, said, confirmation) in [
        (
            ".rbr.",
            "#ff0000 was taken as ink, and #0000ff as paper",
            "light",
        ),
        (".wkkw.", "#ffffff was taken as ink", "light"),
        ("wwk/wkk/wwk", "#000000 was taken as ink", "dark"),
        ("kkw/kww/kkw", "#ffffff was taken as ink", "light"),
    ] {
        let sheet = load(rows, "", Colours::Mono).unwrap();
        let key = format!("ink = \"{confirmation}\"");
        let warning = sheet.warnings[0].to_string();
        assert!(
            warning.contains(said) && warning.contains(&format!("confirm it with `{key}`")),
            "{warning}"
        );
        let confirmed = load(rows, &key, Colours::Mono).unwrap();
        assert!(confirmed.warnings.is_empty() && confirmed.frames == sheet.frames);
    }
}

#[test]
fn art_that_leaves_no_doubt_gets_no_warning() {
    for rows in [".kk.", ".kwk.", ".wwkww.", "www/wkw/www", "kkk/kww/kkk"] {
        assert!(
            load(rows, "", Colours::Mono).unwrap().warnings.is_empty(),
            "{rows}"
        );
    }
}
