//! The crash checks for what the sprite routines take for granted.

use tapesmith_asset_compiler::Target;

use crate::common::{Folder, assert_says};

const DRAW: &str = "lda #0\nldx #12\nldy #11\njsr dot_draw";

fn project(rows: &str, code: &str) -> Folder {
    let source = format!("*= $0600\nstart jsr hires_enter\n{code}\nstop jmp stop");
    let manifest = format!("[sprites.dot]\nsource = 'dot.sprite'\nrows = '{rows}'");
    let folder = Folder::project(Target::Oric, &source, &manifest);
    folder.write("dot.sprite", "wwwwww\n".repeat(4));
    folder
}

#[test]
fn drawing_in_decimal_mode_is_stopped() {
    let error = project("pairs", &format!("sed\n{DRAW}")).fails("run --frames 10");
    assert_says(&error, &["`dot_draw`", "decimal", "cld"]);
}

#[test]
fn a_plain_sprite_may_touch_an_attribute_but_not_cover_it() {
    let with_ink_at = |rows, column: usize, line: usize| {
        let address = 0xA000 + 40 * line + column;
        project(rows, &format!("lda #1\nsta {address}\n{DRAW}"))
    };
    for (column, line) in [(1, 11), (3, 11), (2, 10), (2, 15)] {
        with_ink_at("all", column, line).ok("run --frames 10");
    }
    with_ink_at("pairs", 2, 13).ok("run --frames 10");
    let error = with_ink_at("all", 2, 14).fails("run --frames 10");
    assert_says(&error, &["`dot_draw`", "$01 in column 2 of line 14"]);
}

#[test]
fn a_handler_may_draw_only_while_no_other_routine_is_at_work() {
    let with_main_loop = |call: &str| {
        let hook = "sei\nlda #<tick\nsta $0245\nlda #>tick\nsta $0246\ncli";
        let tick = format!("tick bit $0304\n{DRAW}\nrti");
        project(
            "pairs",
            &format!("{hook}\nloop jsr {call}\njmp loop\n{tick}"),
        )
    };
    with_main_loop("frame_wait").ok("run --frames 20");
    let error = with_main_loop("background_capture").fails("run --frames 20");
    assert_says(&error, &["handler", "`dot_draw`", "`background_capture`"]);
}

#[test]
fn any_routine_is_checked_as_it_starts() {
    let error = project("pairs", "sed\njsr background_capture").fails("run --frames 10");
    assert_says(&error, &["`background_capture`", "decimal"]);

    let with_mixer = |value: u8| {
        let pulse = |mode| format!("lda #${mode}\nsta $030c\nlda #$dd\nsta $030c");
        let write = format!(
            "lda #7\nsta $030f\n{}\nlda #{value}\nsta $030f\n{}",
            pulse("ff"),
            pulse("fd")
        );
        project("pairs", &format!("{write}\njsr keys_read"))
    };
    with_mixer(0x78).ok("run --frames 10");
    assert_says(
        &with_mixer(0x38).fails("run --frames 10"),
        &["`keys_read`", "bit 6"],
    );
}
