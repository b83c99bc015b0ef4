//! TR-DOS files, and adding to files that are already there.

use std::path::Path;

use tapesmith_asm_core::{Contents, Options};
use tapesmith_source::{File, Files};

use crate::{assemble_files, options};

/// The first file that `source` saves, on a 48K with the bytes 1, 2, 3 at $8000.
fn saved(folder: &Path, source: &str) -> Result<Vec<u8>, String> {
    let source = format!(" device zxspectrum48\n org $8000\n db 1,2,3\n {source}");
    let source = [File::new(folder.join("main.asm"), source)];
    let options = options! { save_folder: Some(folder.into()) };
    let assembly = assemble_files("sjasmplus", &Files::new(), &source, &options);
    match assembly
        .map_err(|error| error.to_string())?
        .saves
        .remove(0)
        .contents
    {
        Contents::Bytes(bytes) => Ok(bytes),
        Contents::Blocks(blocks) => Ok(blocks.concat()),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_disk_holds_its_files_and_gives_them_back() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let source = r#"emptytrd "a.trd","label"
        savetrd "a.trd","boot.B",$8000,3,10
        savetrd "a.trd","old.C",$8000,1
        savetrd "a.trd",|"old.C",$8001,2
        savetrd "a.trd",&"boot.B",$8000,300"#;
    let disk = saved(folder, source).unwrap();
    assert_eq!(disk.len(), 640 << 10);
    assert_eq!(disk[..16], *b"boot    B\x03\0\x03\0\x03\0\x01");
    assert_eq!(disk[16..33], *b"old     C\x01\x80\x02\0\x01\x03\x01\0");
    assert_eq!(disk[0x8E1..0x8E8], [4, 1, 0x16, 2, 0xEC, 0x09, 0x10]);
    assert_eq!(disk[0x8F5..0x8FD], *b"label   ");
    assert_eq!(disk[0x1000..0x1007], [1, 2, 3, 0x80, 0xAA, 10, 0]);

    std::fs::write(folder.join("a.trd"), disk).unwrap();
    let back = saved(
        folder,
        r#"inctrd "a.trd","old.C" : inctrd "a.trd","boot.B",2 : savebin "b",$8003,3"#,
    );
    assert_eq!(back.unwrap(), [2, 3, 3]);
    let added = saved(folder, r#"savetrd "a.trd","new.C",$8000,1"#).unwrap();
    assert_eq!((added[0x8E4], &added[32..35]), (3, &b"new"[..]));
    for (source, message) in [
        (
            r#"savetrd "b.trd","a.C",$8000,1"#,
            "make it with `emptytrd`",
        ),
        (r#"savetrd "a.trd","a.C",0,$FF01"#, "256 sectors"),
        (r#"savetrd "a.trd",&"a.C",0,1"#, "no such file"),
        (r#"inctrd "a.trd","a.C""#, "has no file `a.C`"),
    ] {
        assert!(
            saved(folder, source).unwrap_err().contains(message),
            "{source}"
        );
    }
}

#[test]
fn a_hobeta_file_has_its_check_and_a_whole_sector() {
    let file = saved(Path::new("none"), r#"savehob "a.$c","game.C",$8000,3"#).unwrap();
    assert_eq!(
        file[..20],
        *b"game    C\0\x80\x03\0\0\x01\x4A\xE4\x01\x02\x03"
    );
    assert_eq!(file.len(), 17 + 256);
}

#[test]
fn a_block_is_added_to_the_tape_that_is_there() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let add = r#"savetap "a.tap",headless,$8000,1"#;
    // Its check byte is wrong, as in some protected loaders, and stays so.
    std::fs::write(folder.join("a.tap"), [3, 0, 0xFF, 9, 9]).unwrap();
    assert_eq!(saved(folder, add).unwrap(), [0xFF, 9, 9, 0xFF, 1, 0xFE]);
    let afresh = format!("emptytap \"a.tap\" : {add}");
    assert_eq!(saved(folder, &afresh).unwrap(), [0xFF, 1, 0xFE]);
    std::fs::write(folder.join("a.tap"), "notes").unwrap();
    assert!(
        saved(folder, add)
            .unwrap_err()
            .contains("no tape to add to")
    );
}

#[test]
fn pasmo_can_ignore_case() {
    let source = "Twice macro Value\n db VALUE,value\n endm\nStart: TWICE 'A'\n jp START\n db Size";
    let options = options! { opt: "--nocase".into(), defines: vec![("SIZE".into(), "7".into())] };
    let assembly = crate::assemble("pasmo", source, &options).unwrap();
    assert_eq!(assembly.bytes, [b'A', b'A', 0xC3, 0, 0, 7]);
}
