//! Art that was saved enlarged.

use crate::*;

const ART: &str = ".ww..w../w..w.ww./www..www/.w..w..w";

fn load_enlarged(rows: &str, scale: usize, keys: &str) -> Result<Sheet> {
    let png = paint(rows).enlarged(scale).to_png();
    load_files(&[("art.png", &png)], keys, Colours::Mono)
}

#[test]
fn scale_gives_the_arts_own_frames() {
    for scale in [2, 3, 8] {
        for keys in ["", "size = 4", "rect = '1,1,4x2'"] {
            let sheet = load_enlarged(ART, scale, &format!("scale = {scale}\n{keys}")).unwrap();
            assert_eq!(show(&sheet), mono(ART, keys));
            assert!(sheet.warnings.is_empty());
        }
    }
}

#[test]
fn a_mask_is_reduced_with_its_art() {
    let [art, mask] = ["kwkk", "wwwk"].map(|rows| paint(rows).enlarged(2).to_png());
    let files = [("art.png", &art[..]), ("mask.png", &mask[..])];
    let sheet = load_files(&files, "scale = 2\nmask = 'mask.png'", Colours::Mono);
    assert_eq!(show(&sheet.unwrap()), "-#-.");
}

#[test]
fn enlarged_art_is_not_cut_into_fragments() {
    let help = ["8x4 art", "3 times enlarged", "scale = 3", "scale = 1"];
    assert_error(load_enlarged(ART, 3, "size = 4"), &help);
    assert_eq!(
        load_enlarged(ART, 3, "size = 4\nscale = 1")
            .unwrap()
            .frames
            .len(),
        18
    );
}

#[test]
fn large_pixels_that_may_be_meant_are_kept() {
    let sheet = load_enlarged(ART, 2, "size = 8").unwrap();
    assert_eq!((sheet.frames.len(), sheet.width), (2, 8));
    assert!(sheet.warnings[0].message.contains("2 times enlarged"));
    for plain in ["ww/ww", "w.w./.w.w/w.w./.w.w", "wwww/w..w/w..w/wwww"] {
        assert!(
            load_enlarged(plain, 4, "size = 2\nink = 'light'")
                .unwrap()
                .warnings
                .is_empty()
        );
    }
}

#[test]
fn a_wrong_scale_is_refused() {
    assert_error(
        load_enlarged(ART, 3, "scale = 2"),
        &["pixel (3, 0)", "scale = 3"],
    );
    assert_error(load_enlarged(ART, 1, "scale = 3"), &["it is 8x4"]);
    assert_error(load_enlarged(ART, 1, "scale = 0"), &["0x0"]);
}
