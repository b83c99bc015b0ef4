//! Settings, paths and outputs as users meet them.

use std::fs;

use tapesmith_machine::Family;
use tapesmith_source::{
    Diagnostic, File, Files, Named, Outputs, Settings, Table, choices, parse_number, parse_range,
    path_under, settings,
};

choices! {
    /// A direction.
    enum Scan {
        /// Across.
        Rows = "rows",
        /// Down.
        Columns = "columns",
    }
}

settings! {
    /// Numbers
    struct Numbers {
        /// A word.
        a: u16 = "$10",
        /// Words.
        list: Vec<u16>,
        /// Lines.
        sprite_lines: Option<std::ops::RangeInclusive<u16>>,
    }

    /// One sprite
    struct Sprite includes(numbers: Numbers) {
        /// Its file.
        source: std::path::PathBuf,
        /// Its order.
        scan: Scan = "columns",
        /// Whether it walks.
        #[only(Spectrum)]
        walk: bool,
    }

    /// All
    struct Root {
        /// The sprites.
        sprites: Named<Sprite>,
    }
}

fn table(text: &str) -> Table {
    Table::parse(&File::new("t.toml", text)).unwrap()
}

#[test]
fn numbers_have_three_spellings() {
    let numbers = Numbers::read(
        &table("\u{feff}list = [32768,\r\n0x8000,\r\n\t'$8000']\r\n"),
        None,
    )
    .unwrap();
    assert_eq!((numbers.a, numbers.list), (16, vec![0x8000; 3]));
    assert_eq!(["$-1", "--1", "+1", "", "12h"].map(parse_number), [None; 5]);
    assert_eq!(
        ["$10-0x20", "7", "2-1"].map(parse_range::<u8>),
        [Some(16..=32), Some(7..=7), None]
    );
    assert!(
        Numbers::read(&table("a = 65536"), None)
            .unwrap_err()
            .to_string()
            .contains("from 0 to 65535")
    );
}

#[test]
fn one_reading_reports_every_fault_and_keeps_the_sound_tables() {
    let text = "[sprites.ball]\nsorce = 'a.png'\nscan = 'row'\nwalk = true\n[sprites.bat]\nsource = 'b.png'\na = 3\n";
    let (root, faults) = Root::read_leniently(&table(text), Some(Family::Oric));
    let faults: Vec<_> = faults
        .iter()
        .map(|fault| (fault.place.as_ref().unwrap().line(), &fault.message[..]))
        .collect();
    let expected = [
        (1, "`source` is missing"),
        (2, "unknown key `sorce`"),
        (3, "`scan` must be rows or columns, not `row`"),
        (4, "`walk` is for the Spectrum only"),
    ];
    assert_eq!(faults, expected);
    let [(_, ball), (_, bat)] = &root.sprites.0[..] else {
        panic!("there are two sprites")
    };
    assert!(ball.origin.is_faulty() && !bat.origin.is_faulty());
    assert_eq!(
        (bat.source.to_str(), bat.scan, bat.numbers.a, bat.walk),
        (Some("b.png"), Scan::Columns, 3, false)
    );
}

#[test]
fn a_schema_lists_the_keys_of_its_parts_too() {
    let keys: Vec<_> = Sprite::SCHEMA
        .all_keys()
        .iter()
        .map(|key| (key.name, key.default, key.is_required))
        .collect();
    assert_eq!(keys[0], ("a", Some("$10"), false));
    assert_eq!(keys[3], ("source", None, true));
}

#[test]
fn flags_are_spelt_as_flags() {
    let error = Numbers::read(&Table::flags().with("sprite_lines", "9-1"), None).unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`--sprite-lines` must be a range")
    );
    assert_eq!(
        Numbers::read(&Table::flags().with("sprite_lines", "1-9"), None)
            .unwrap()
            .sprite_lines,
        Some(1..=9)
    );
}

#[test]
fn files_in_memory_never_look_at_the_disk() {
    let files = Files::in_memory();
    files.insert("a.asm", "nop");
    assert_eq!(files.read("a.asm").unwrap().bytes(), b"nop");
    assert!(Files::new().exists("Cargo.toml") && files.read("Cargo.toml").is_err());
}

#[test]
fn an_error_points_into_a_line_in_an_old_code_page() {
    let file = File::new("a.asm", &b"nop\r\n\xE9\xE9 oops\r\n"[..]);
    let text = Diagnostic::error("wrong").at(file.place(8..12)).to_string();
    assert!(
        text.contains("a.asm:2:4") && text.contains("^^^^"),
        "{text}"
    );
}

#[test]
fn paths_are_found_as_windows_users_type_them() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Art")).unwrap();
    fs::write(folder.path().join("Art/Héro.png"), "found").unwrap();
    assert_eq!(
        fs::read(Files::new().find(&path_under(folder.path(), "ART\\HÉRO.PNG"))).unwrap(),
        b"found"
    );
}

#[test]
fn no_output_lands_on_an_input_by_any_name() {
    let folder = tempfile::tempdir().unwrap();
    let input = folder.path().join("in.asm");
    let other = folder.path().join("other.bin");
    fs::write(&input, "source").unwrap();
    let files = Files::new();
    files.read(&input).unwrap();
    for name in ["in.asm", "./in.asm", "new/../in.asm"] {
        let error = Outputs::new()
            .add(&other, "x")
            .add(folder.path().join(name), "x")
            .write(&files)
            .unwrap_err();
        assert!(error.to_string().contains("is an input"));
    }
    assert_eq!(
        (fs::read(&input).unwrap(), other.exists()),
        (b"source".to_vec(), false)
    );
}

#[test]
fn one_failed_output_leaves_the_others_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let old = folder.path().join("old.tap");
    fs::write(&old, "old").unwrap();
    assert!(
        Outputs::new()
            .add(&old, "new")
            .add(old.join("inside a file"), "x")
            .write(&Files::new())
            .is_err()
    );
    assert_eq!(fs::read(&old).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}
