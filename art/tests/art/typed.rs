//! Text sprites, hex grids and DATA lines.

use crate::*;

fn typed(text: &str, colours: Colours) -> Result<Sheet> {
    load_files(
        &[("a.txt", text.as_bytes())],
        if colours == Colours::Oric {
            "rows = 'all'"
        } else {
            ""
        },
        colours,
    )
}

#[test]
fn a_text_sprite_reads_the_same_however_it_was_saved() {
    let clean = "; hero\n[walk]\n.#r\n; legs\n-#.\n\nbm. ; second\n---\n";
    for text in [
        clean.to_owned(),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}\n\n{}\n\n\x1A", clean.replace('\n', " \t\n\t")),
        clean
            .to_uppercase()
            .trim_end()
            .replace('#', "X")
            .replace('-', "o"),
    ] {
        assert_eq!(
            show(&typed(&text, Colours::Oric).unwrap()),
            ".#r/-#. bm./---",
            "{text:?}"
        );
    }
    assert_eq!(
        show(&typed("BM-\n#--", Colours::Mono).unwrap()),
        "##-/#--",
        "it is no BMP, and is solid as typed"
    );
}

#[test]
fn a_slip_in_a_text_sprite_is_shown_at_its_line() {
    for (text, parts) in [
        ("##\n#?\n", ["a.txt:2:2", "not a pixel"]),
        ("# #\n", ["a.txt:1:2", "blank inside a row"]),
        ("##\n###\n", ["a.txt:2:1", "3 pixels"]),
        ("##\n##\n\n##\n", ["a.txt:4:1", "1 rows"]),
        ("##\n\n##\n", ["a.txt:3:1", "each row a frame"]),
        ("[walk 5]\n##\n", ["a.txt:1:7", "120ms"]),
        ("##\n[walk]\n", ["a.txt:2:1", "no frame follows"]),
        ("; nothing\n", ["a.txt", "no pixels"]),
        ("00 01\n00 1\n", ["a.txt:2:4", "two hex digits"]),
        ("DATA 1,256\n", ["a.txt:1:8", "0 to 255"]),
    ] {
        assert_error(typed(text, Colours::Mono), &parts);
    }
}

#[test]
fn hex_grids_and_data_lines_give_their_numbers() {
    for text in [
        "00 0F 10\n1f 00 F8\n",
        "$00,$0F,$10\n0x1f,\t0x00, 0xF8,\n",
        "DATA 00,15,16\nDATA 31,00,248\n",
        "10 SCREEN 13: REM DATA 9\r\n20 data 0, &HF, 16 ' top\r\n30 DATA 31,0,248: PRINT \"a: DATA 1\"\r\n",
        "DATA 00,0F,10\nDATA 1F,00,F8\n",
        "DIM datax(5)\ndatax(1) = 2\nship:\nDATA 3,2\nDATA 0,15,16\nDATA 31,0,248\n",
    ] {
        let sheet = typed(text, Colours::Indexed).unwrap();
        assert_eq!(
            (sheet.width, &sheet.frames[0].colours[..]),
            (3, &[0, 15, 16, 31, 0, 248][..]),
            "{text:?}"
        );
    }
    assert_eq!(
        show(&typed("DATA 0,1\nDATA 1,0\n\nDATA 1,1\nDATA 0,0", Colours::Mono).unwrap()),
        ".#/#. ##/.."
    );
}
