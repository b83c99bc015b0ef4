//! Settings, paths and outputs as users meet them.

use std::fs;

use tapesmith_source::{Diagnostic, File, Files, Outputs, Table, locate, parse_number};

fn table(text: &str) -> Table {
    Table::parse(&File::new("t.toml", text)).unwrap()
}

#[test]
fn numbers_have_three_spellings() {
    let table = table("\u{feff}a = 32768\r\nb = 0x8000\r\n\tc = '$8000'\r\n");
    assert_eq!(["a", "b", "c"].map(|key| table.require::<u16>(key).unwrap()), [0x8000; 3]);
    assert_eq!(["$-1", "--1", "+1", "", "12h"].map(parse_number), [None; 5]);
    assert!(table.get::<u8>("a").unwrap_err().to_string().contains("from 0 to 255"));
}

#[test]
fn a_misspelt_key_explains_a_missing_one() {
    let root = table("[sprites.ball]\nsorce = 'a.png'\nsize = '8x8'\n");
    let error = root.tables("sprites").unwrap()[0].1.require::<String>("source").unwrap_err();
    let text = root.explain(error).to_string();
    assert!(
        text.contains("t.toml:2:1") && text.contains("did you mean `source`?") && !text.contains("size"),
        "{text}"
    );
}

#[test]
fn a_key_that_was_not_reached_does_not_hide_the_error() {
    let root = table("[screens.title]\n");
    root.table("scenes").unwrap();
    assert_eq!(root.explain(Diagnostic::error("the cause").into()).to_string(), "error: the cause");
}

#[test]
fn flags_are_spelt_as_flags() {
    let flags = Table::flags().with("sprite_lines", Some("9-1"));
    let error = flags.get::<std::ops::RangeInclusive<u16>>("sprite_lines").unwrap_err();
    assert!(error.to_string().contains("`--sprite-lines` must be a range"));
}

#[test]
fn an_error_points_into_a_line_in_an_old_code_page() {
    let file = File::new("a.asm", &b"nop\r\n\xE9\xE9 oops\r\n"[..]);
    let text = Diagnostic::error("wrong").at(file.place(8..12)).to_string();
    assert!(text.contains("a.asm:2:4") && text.contains("^^^^"), "{text}");
}

#[test]
fn paths_are_found_as_windows_users_type_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Art")).unwrap();
    fs::write(folder.path().join("Art/Héro.png"), "found").unwrap();
    assert_eq!(fs::read(locate(folder.path(), "ART\\HÉRO.PNG")).unwrap(), b"found");
}

#[test]
fn no_output_lands_on_an_input_by_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let (input, other) = (folder.path().join("in.asm"), folder.path().join("other.bin"));
    fs::write(&input, "source").unwrap();
    let files = Files::new();
    files.read(&input).unwrap();
    for name in ["in.asm", "./in.asm", "new/../in.asm"] {
        let error =
            Outputs::new().add(&other, "x").add(folder.path().join(name), "x").write(&files).unwrap_err();
        assert!(error.to_string().contains("is an input"));
    }
    assert_eq!((fs::read(&input).unwrap(), other.exists()), (b"source".to_vec(), false));
}

#[test]
fn one_failed_output_leaves_the_others_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.tap");
    fs::write(&old, "old").unwrap();
    assert!(
        Outputs::new().add(&old, "new").add(old.join("inside a file"), "x").write(&Files::new()).is_err()
    );
    assert_eq!(fs::read(&old).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
