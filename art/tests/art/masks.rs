//! Masks, against the first two methods of Andrey Bezuglov's AUTOMASK.

use crate::*;

fn neighbours(x: usize, y: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..9).map(move |at| ((x + at % 3).wrapping_sub(1), (y + at / 3).wrapping_sub(1)))
}

fn ink_pixels(ink: &Bitmap) -> impl Iterator<Item = (usize, usize)> {
    (0..ink.height())
        .flat_map(|y| (0..ink.width()).map(move |x| (x, y)))
        .filter(|&(x, y)| ink.get(x, y))
}

fn biting_out(ink: &Bitmap) -> Bitmap {
    let mut mask = Bitmap::from_fn(ink.width(), ink.height(), |_, _| true);
    for (x, y) in ink_pixels(ink).flat_map(|(x, y)| neighbours(x, y)) {
        mask.set(x, y, false);
    }
    mask
}

fn skipping_the_interior(ink: &Bitmap) -> Bitmap {
    let mut stamped = Bitmap::new(ink.width(), ink.height());
    let edge = ink_pixels(ink).filter(|&(x, y)| !neighbours(x, y).all(|(x, y)| ink.get(x, y)));
    for (x, y) in edge.flat_map(|(x, y)| neighbours(x, y)) {
        stamped.set(x, y, true);
    }
    stamped.inverted()
}

#[test]
fn the_outline_agrees_with_both_slower_methods() {
    let mut rng = Rng::with_seed(1998);
    for width in (1..=20)
        .chain(60..=70)
        .chain([127, 128, 129, 200])
        .cycle()
        .take(210)
    {
        let height = rng.usize(1..12);
        let ink = random_bitmap(&mut rng, width, height);
        let mask = ink.outline().inverted();
        assert_eq!(mask, biting_out(&ink));
        assert_eq!(mask.union(&ink), skipping_the_interior(&ink).union(&ink));
    }
}

#[test]
fn bits_are_the_pixels_and_zero_outside() {
    let bitmap = random_bitmap(&mut Rng::with_seed(3), 130, 2).outline();
    for (left, y, count) in
        (-80..150).flat_map(|left| [(left, 0, 8), (left, 1, 6), (left, 2, 8), (left, 0, 0)])
    {
        let pixels = (left..left + count).map(|x| u8::from(x >= 0 && bitmap.get(x as usize, y)));
        assert_eq!(
            bitmap.bits(left, y, count as usize),
            pixels.fold(0, |byte, bit| byte << 1 | bit)
        );
    }
}

#[test]
fn no_outline_leaks_into_the_next_row_or_frame() {
    assert_eq!(
        mono("kkkwkkkk/kkkkkkkk/kkkkkkkk", "size = '4x3'"),
        "..-#/..--/.... ..../..../...."
    );
}

#[test]
fn each_named_mask_covers_its_pixels() {
    let ring = ".wwwww../.w...w../.w...w../.w...w../.wwwww..";
    let middle = |keys| mono(ring, keys).split('/').nth(2).unwrap().to_owned();
    assert_eq!(middle(""), ".#...#..");
    assert_eq!(middle("mask = 'outline'"), "-#-.-#-.");
    assert_eq!(middle("mask = 'filled'"), "-#---#-.");
    assert_eq!(middle("mask = 'none'"), "-#---#--");
    assert_error(
        load(ring, "mask = 'outlin'", Colours::Mono),
        &["did you mean `outline`?"],
    );
}

#[test]
fn padding_comes_before_the_outline() {
    assert_eq!(mono("w.", "mask = 'outline'\npad = 1"), "---./-#-./---.");
    assert_eq!(mono("w.", "pad = [0, 0, 1, 1]"), "#../...");
}

#[test]
fn a_drawn_mask_may_have_either_polarity() {
    let art = paint("kkwkk").to_png();
    for mask in ["kwwwk", "wkkkw", "rkkkr", ".kkk."] {
        let files = [("art.png", &art[..]), ("mask.png", &paint(mask).to_png())];
        assert_eq!(
            show(&load_files(&files, "mask = 'mask.png'", Colours::Mono).unwrap()),
            ".-#-.",
            "{mask}"
        );
    }
    assert_eq!(
        mono("kwkkkkrrkkwkrkkk", "size = '4x1'\nmask = 'beside'"),
        "-#.. .-#-"
    );
    assert_eq!(mono("kwk/kkr", "mask = 'below'"), "-#.");
    assert_eq!(mono("kwkkkkr", "mask = 'beside'\ngap = 1"), "-#.");
}

#[test]
fn a_doubtful_mask_is_refused() {
    let art = paint("kwwkk").to_png();
    let half = paint("wwkkk").to_png();
    let with = |mask: &[u8], keys| {
        load_files(
            &[("art.png", &art), ("mask.png", mask)],
            keys,
            Colours::Mono,
        )
    };
    assert_error(
        with(&half, "mask = 'mask.png'"),
        &["mask_solid = \"light\""],
    );
    assert_eq!(
        show(&with(&half, "mask = 'mask.png'\nmask_solid = 'light'").unwrap()),
        "-##.."
    );
    assert_error(
        with(&paint("wk").to_png(), "mask = 'mask.png'"),
        &["mask.png is 2x1, but art.png is 5x1"],
    );
    assert_error(
        with(&paint("wkrkk").to_png(), "mask = 'mask.png'"),
        &["3 colours"],
    );
}
