//! `tapesmith map`.

use tapesmith_art::colour::spectrum_rgba;

use crate::common::{Folder, assert_says};
use crate::{image, three_tiles};

const MAP: &str = "<map orientation='orthogonal' width='4' height='2' tilewidth='8' tileheight='8'>
 <tileset firstgid='1' tilewidth='8' tileheight='8'><image source='tiles.png'/>
  <tile id='1' type='Spikes &amp; pits'/></tileset>
 <layer name='art'><data encoding='csv'>1,2,3,0,2,2,1,1</data></layer>
 <objectgroup><object type='bat' x='18' y='9' width='6' height='5'/></objectgroup>
</map>";

const COMMAND: &str = "map cave.tmx --target zx48 --room 2x2 --flags art";

fn cave() -> Folder {
    let folder = Folder::new();
    folder
        .write("cave.tmx", MAP)
        .write("tiles.png", three_tiles());
    folder
}

#[test]
fn the_tables_hold_one_room_after_another() {
    let folder = cave();
    let said = folder.ok(&format!("{COMMAND} -o a.bin"));
    assert_says(&said, &["cave: 3 tiles of 8x8, 2 rooms of 2x2, 1 object"]);
    assert_eq!(
        folder.read("a.bin")[..9],
        [128, 64, 32, 16, 8, 4, 2, 1, 128]
    );
    assert_eq!(folder.read("a_attributes.bin")[..2], [2, 4]);
    assert_eq!(folder.read("a_map.bin"), [0, 1, 1, 1, 0, 2, 0, 0]);
    assert_eq!(folder.read("a_flags.bin"), [1, 2, 2, 2, 3, 0, 1, 1]);
    assert_eq!(
        folder.read("a_neighbours.bin"),
        [255, 1, 255, 255, 0, 255, 255, 255]
    );
    assert_eq!(folder.read("a_objects.bin"), [0, 1, 2, 9, 6, 5, 0]);
    assert_eq!(folder.read("a_object_offsets.bin"), [0, 0, 1, 0]);
}

#[test]
fn the_source_assembles_with_its_constants() {
    let folder = cave();
    folder.ok(&format!("{COMMAND} --attributes after -o cave.asm"));
    let source =
        " org $8000\n db cave_flag_spikes_pits,cave_kind_bat,cave_stride\n include \"cave.asm\"\n";
    folder
        .write("main.asm", source)
        .ok("asm main.asm -o main.bin");
    assert_eq!(
        folder.read("main.bin")[..12],
        [2, 1, 9, 128, 64, 32, 16, 8, 4, 2, 1, 2]
    );
}

#[test]
fn the_preview_has_marks_and_the_picture_has_none() {
    let folder = cave();
    folder.ok(&format!("{COMMAND} -o marked.png --picture plain.png"));
    let [marked, plain] = ["marked.png", "plain.png"].map(|name| image(&folder.path(name)));
    assert_eq!(
        (plain.width, plain.get(9, 1)),
        (32, spectrum_rgba(4, false))
    );
    // The corner of the bat's box, and a cell with a flag beside one with none.
    assert_eq!(marked.get(3 * 24 - 1, 3 * 14 - 1), [255, 128, 0, 255]);
    assert_eq!(marked.get(90, 3), plain.get(30, 1));
    assert_ne!(marked.get(42, 3), plain.get(14, 1));
}
