use tapesmith_source::{File, Result};
use tapesmith_tape::basic::{list, list_oric, tokenise};

fn tokens(text: &str) -> Result<Vec<u8>> {
    tokenise(
        &File::new("loader.bas", text),
        &[("clear", 32767), ("entry", 32768)],
    )
}

#[test]
fn the_usual_loader_has_the_same_bytes_however_it_is_typed() {
    let known =
        b"\x00\x0A\x20\x00\xFD32767\x0E\0\0\xFF\x7F\0:\xEF\"\"\xAF:\xF9\xC032768\x0E\0\0\x00\x80\0\x0D";
    for text in [
        "10 CLEAR 32767: LOAD \"\"CODE : RANDOMIZE USR 32768",
        "\u{FEFF}# the loader\r\n\r\n  10\tclear 32767 : load \"\" code: Randomise usr 32768  \r\n\x1A",
        "10CLEAR32767:LOAD\"\"CODE:RANDOMIZE USR32768\r",
        "10 CLEAR {clear}: LOAD \"\"CODE : RANDOMIZE USR {entry}\n",
    ] {
        assert_eq!(tokens(text).unwrap(), known, "{text:?}");
    }
}

#[test]
fn numbers_take_the_roms_five_bytes() {
    let forms = [
        ("0.5", [0x80, 0, 0, 0, 0]),
        (".1", [0x7D, 0x4C, 0xCC, 0xCC, 0xCD]),
        ("65536", [0x91, 0, 0, 0, 0]),
        ("1e3", [0, 0, 0xE8, 3, 0]),
        ("BIN 101", [0, 0, 5, 0, 0]),
    ];
    for (text, bytes) in forms {
        assert!(
            tokens(&format!("1 PRINT {text}"))
                .unwrap()
                .ends_with(&[&[0x0E], &bytes[..], &[0x0D]].concat()),
            "{text}"
        );
    }
}

#[test]
fn a_listing_reads_back_as_it_was_typed() {
    let text = r#"1 REM  LOAD "£©\a\{16}\\▚
2 DEF FN a(x,b$)=x*LEN b$: LET total1=PI*1.5e-3: LET in1=BIN 11
3 IF INKEY$ <>"TO ""x""" AND a<=2 THEN GO TO 1: OPEN # 4,"p"
4 PLAY "c": PRINT AT 1,2;"\u"
"#;
    let program = tokens(text).unwrap();
    assert_eq!(list(&program), text);
    assert_eq!(
        tokens("3 goto 1: go  to 1").unwrap(),
        tokens("3 GO TO 1: GO TO 1").unwrap()
    );
    assert!(
        program
            .windows(9)
            .any(|bytes| bytes == b"(x\x0E\0\0\0\0\0,")
    );
}

#[test]
fn a_listing_shows_a_hidden_number() {
    assert_eq!(
        list(b"\x00\x01\xFF\xFF\xF9\xC00\x0E\0\0\x00\x80\0\x0D"),
        "1 RANDOMIZE USR 32768\n"
    );
}

#[test]
fn mistakes_are_named_and_placed() {
    for (text, words) in [
        ("CLS", ["1:1", "starts with a number"]),
        ("20 CLS\n10 CLS", ["2:1", "must be in order"]),
        ("10 CLS: LAOD \"\"", ["1:9", "did you mean `LOAD`"]),
        ("10 PRINT \"hi", ["1:10", "no closing quote"]),
        ("10 LOAD “”", ["1:9", "plain quotes"]),
        ("10 CLEAR {top}", ["1:10", "{clear} or {entry}"]),
        ("10 CLEAR 0x7fff", ["1:10", "decimal"]),
        ("10 PRINT 1e99", ["1:10", "1.7E38"]),
        ("10 PRINT \"\\{256}\"", ["1:11", "unknown escape"]),
        ("\n", ["loader.bas", "no lines"]),
    ] {
        let error = tokens(text).unwrap_err().to_string();
        assert!(words.iter().all(|word| error.contains(word)), "{error}");
    }
}

#[test]
fn oric_basic_is_listed() {
    assert_eq!(
        list_oric(b"\x0E\x05\x0A\x00\xB6\"\":\xBF#600\x00\x00\x00\x55"),
        "10 CLOAD\"\":CALL#600\n"
    );
}

#[test]
fn a_line_past_the_limit_is_not_read_to_its_end() {
    for text in [
        format!("10 PRINT {}\u{7}", "1+".repeat(1 << 20)),
        format!("10 REM {}x", " ".repeat(1 << 20)),
    ] {
        assert!(
            tokens(&text)
                .unwrap_err()
                .to_string()
                .contains("limit of 41000 bytes")
        );
    }
}
