//! Files that were cut short, damaged or made too large.

use crate::*;

fn binary_samples() -> Vec<(&'static str, Vec<u8>)> {
    vec![
        ("a.png", samples::png_indexed(4)),
        ("a.png", samples::animated_png()),
        ("a.sev", samples::sev([0x80, 0x60])),
        #[cfg(feature = "gif")]
        ("a.gif", samples::gif()),
        #[cfg(feature = "bmp")]
        ("a.bmp", samples::bmp(4, 0, false)),
        #[cfg(feature = "bmp")]
        ("a.bmp", samples::bmp(8, 1, false)),
        #[cfg(feature = "bmp")]
        ("a.bmp", samples::bmp(16, 3, true)),
        #[cfg(feature = "aseprite")]
        ("a.ase", samples::aseprite()),
    ]
}

#[test]
fn a_file_cut_short_is_refused_or_gives_the_whole_picture() {
    for (name, bytes) in binary_samples() {
        let whole = read(name, &bytes[..]).unwrap();
        for length in 0..bytes.len() {
            match read(name, &bytes[..length]) {
                Ok(picture) => assert_eq!(picture, whole, "{name} cut to {length}"),
                Err(error) => {
                    let clear = ["damaged", "holds no pixels"]
                        .iter()
                        .any(|words| error.to_string().contains(words));
                    assert!(
                        clear && error.to_string().contains(name),
                        "{name} cut to {length}: {error}"
                    );
                }
            }
        }
    }
}

#[test]
fn no_damage_causes_a_panic() {
    let mut rng = Rng::with_seed(6);
    let texts = [
        ("a.json", samples::SHEET_JSON),
        ("a.zxp", samples::ZXP),
        (
            "a.sprite",
            "[walk 20ms] ; x\n.#r\n-#.\n\n[5 ms]\nbm.\n---\n",
        ),
        ("a.txt", "00 0F\n$1f,00\n"),
        ("a.bas", "10 DATA 3,1\r\n20 DATA 0,&HF,1 'x\r\nend:\r\n"),
    ];
    let texts = texts
        .map(|(name, text)| (name, text.into()))
        .into_iter()
        .chain([("a.scr", vec![0; 2048])]);
    let sheet = samples::png_indexed(8);
    for (name, bytes) in binary_samples().into_iter().chain(texts) {
        let mut refused = 0;
        for _ in 0..if name == "a.scr" { 20 } else { 500 } {
            let mut bytes = bytes.clone();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..bytes.len());
                let other = bytes[rng.usize(..bytes.len())];
                match rng.u8(..8) {
                    0 => drop(bytes.remove(at)),
                    1 => bytes.insert(at, other),
                    2 | 3 => bytes[at] = other,
                    4 => bytes[at] = [0, 0x7F, 0x80, 0xFF][rng.usize(..4)],
                    _ => bytes[at] ^= 1 << rng.u8(..8),
                }
            }
            let (keys, colours) = [
                ("ink = 'dither'", Colours::Mono),
                ("ink = 'nearest'\nrows = 'merge'", Colours::Oric),
                ("palette = 'nearest'", Colours::Indexed),
            ][rng.usize(..3)];
            // A damaged header may give a large picture, of which a corner is enough.
            let keys = format!("{keys}\nrect = '0,0,2x1'");
            let loaded = load_files(
                &[(name, &bytes[..]), ("a.png", &sheet[..])][..1 + usize::from(name == "a.json")],
                &keys,
                colours,
            );
            refused += usize::from(loaded.and_then(|sheet| crate::lay_out("", &sheet)).is_err());
        }
        assert!(refused > 0, "{name}");
    }
}

#[test]
fn a_picture_over_the_limit_is_refused_from_its_header() {
    let mut png = Vec::new();
    drop(
        png::Encoder::new(&mut png, 4097, 4096)
            .write_header()
            .unwrap(),
    );
    let mut headers = vec![
        ("a.png", png),
        ("a.sev", b"Sev\0\0\x08\x01\0\0\0\xFF\xFF\xFF\xFF".to_vec()),
    ];
    if cfg!(feature = "bmp") {
        let mut bmp = samples::bmp(24, 0, false);
        bmp[20] = 1;
        bmp[24] = 1;
        headers.push(("a.bmp", bmp));
    }
    #[cfg(feature = "gif")]
    headers.push((
        "a.gif",
        [&b"GIF89a\xFF\xFF\xFF\xFF"[..], &samples::gif()[10..]].concat(),
    ));
    #[cfg(feature = "aseprite")]
    headers.push((
        "a.ase",
        [
            &samples::aseprite()[..6],
            &[0xFF, 0xFF, 0, 1, 0, 1],
            &[0; 116],
        ]
        .concat(),
    ));
    for (name, bytes) in headers {
        assert_error(read(name, bytes), &[name, "limit of 4096x4096"]);
    }
}

#[test]
fn settings_cannot_ask_for_unlimited_memory() {
    assert_error(
        load("wk", "pad = 60000", Colours::Mono),
        &["limit of 8192x8192"],
    );
    let large = Image::new(513, 512, [0; 4]).to_png();
    assert_error(
        load_files(&[("a.png", &large)], "size = 1", Colours::Mono),
        &["262656 frames"],
    );
}

#[test]
fn text_over_the_limits_is_refused_before_it_is_read() {
    assert_error(
        read("a.sprite", "?\n".repeat(1_000_001)),
        &["limit of 1000000 lines"],
    );
    assert_error(
        read("a.sprite", "?".repeat((16 << 20) + 1)),
        &["limit of 16 MiB"],
    );
}
