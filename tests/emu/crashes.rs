//! Crash reports that need a whole build: placed memory and the bundled routines.

use tapesmith_machine::Target::{self, Oric, Zx48, Zx128};

use crate::common::{Folder, assert_says};
use crate::project;

/// A project that runs `statements`, one a line from line 3, and then stays put.
fn running(target: Target, statements: &str, rest: &str) -> Folder {
    let (start, end) = if target == Oric {
        ("*= $600\nstart jsr hires_enter", "stay jmp stay")
    } else {
        ("org $8000\nstart: nop", " jr $")
    };
    let folder = project(
        target,
        &format!(" {start}\n {}\n{end}\n", statements.replace(" / ", "\n ")),
        rest,
    );
    folder
        .write("level.bin", [1, 2, 3])
        .write("player.bin", [0x3C, 0xC9]);
    folder
}

#[test]
fn paging_that_the_build_cannot_see_is_a_crash_if_it_hides_what_the_build_placed() {
    let pages = "ld hl,level / ld bc,$7FFC / inc c / ld a,$11 / out (c),a";
    let folder = running(Zx128, pages, "[data.level]\nsource = 'level.bin'");
    folder.ok("run --checks --frames 5");
    folder.write("level.bin", vec![1; 20000]);
    assert_says(
        &folder.fails("run --checks --frames 5"),
        &["paged out memory that the build filled", "free ="],
    );
}

#[test]
fn sprite_routines_check_their_arguments() {
    for (target, statements, message) in [
        (
            Zx48,
            "ld a,2 / ld de,0 / call block_draw",
            "frame 2, which must be from 0 to 1",
        ),
        (
            Zx48,
            "xor a / ld de,245 / call block_draw",
            "x 245, which must be from 0 to 244",
        ),
        (
            Zx128,
            "xor a / ld de,189*256 / jp block_draw",
            "y 189, which must be from 0 to 188",
        ),
        (
            Zx48,
            "call background_capture / ld de,$0102 : xor a / call block_erase",
            "frame 0 at x 2, y 1, which was not drawn",
        ),
        (
            Oric,
            "lda #0 : ldx #5 / ldy #1 / jsr block_draw",
            "x 5, which must be from 6 to 233",
        ),
        (
            Oric,
            "lda #0 : ldx #6 / ldy #198 / jsr block_draw",
            "y 198, which must be from 0 to 197",
        ),
        (
            Oric,
            "jsr background_capture / lda #0 : ldx #6 : ldy #9 / jsr block_erase",
            "was not drawn",
        ),
    ] {
        let folder = running(target, statements, "");
        assert_says(&folder.fails("run --frames 20"), &[message, "main.", ":5:"]);
    }
}

#[test]
fn calls_at_the_limits_pass() {
    let spectrum = "call background_capture / ld a,1 / ld de,188*256+244 / call block_draw / ld a,1 / ld de,188*256+244 / call block_erase
        xor a / ld de,-2 / ld hl,250 / call block_draw_clipped / xor a / ld de,-2 / ld hl,250 / call block_erase_clipped
        xor a / ld de,9 / ld hl,9 / call block_draw_clipped / xor a / ld de,$0909 / call block_erase / ld (background),a";
    running(Zx48, spectrum, "").ok("run --frames 20");
    let oric = "jsr background_capture / lda #1 : ldx #233 : ldy #194 : jsr block_draw / lda #1 : ldx #228 : ldy #195 : jsr block_erase
        lda #0 : sta sprite_x : sta sprite_x+1 : sta sprite_y : sta sprite_y+1 : jsr block_draw_clipped / lda #0 : jsr block_erase_clipped";
    running(Oric, oric, "").ok("run --frames 30");
}

#[test]
fn placed_memory_is_guarded_unless_allowed() {
    let data = "[data.level]\nsource = 'level.bin'\n[data.player]\nsource = 'player.bin'\n";
    let write = "ld hl,level+1 / ld (hl),9";
    assert_says(
        &running(Zx48, write, data).fails("run"),
        &["wrote to `level+1`", "main.asm:4", "allow"],
    );
    assert_says(
        &running(Oric, "sta block_draw", "").fails("run"),
        &["wrote to `block_draw`", "main.s:3"],
    );
    assert_says(
        &running(Zx48, "call block_data", "").fails("run"),
        &["ran into data at `block_data`"],
    );
    running(Zx48, write, data).ok("run --no-checks");
    running(Zx48, write, &format!("{data}[emulator]\nallow = ['level']")).ok("run");
    running(
        Zx48,
        write,
        &format!("{data}[emulator]\nignore = ['write']"),
    )
    .ok("run");
    // Binary files may hold code.
    running(
        Zx48,
        "call player / call included / jr $\nincluded: incbin \"player.bin\"",
        data,
    )
    .ok("run");
}

#[test]
fn a_packed_tape_raises_no_alarm_and_starts_at_its_entry() {
    for (target, statements) in [
        (Zx48, "jr $ / ds 3000,7"),
        (Zx128, "jr $ / ds 3000,7"),
        (Oric, "jmp * / .dsb 3000,7"),
    ] {
        for tape in [
            "compress = true",
            if target == Oric {
                ""
            } else {
                "compress = true\nturbo = true"
            },
        ] {
            let folder = running(target, statements, &format!("[tape]\n{tape}"));
            let entry = if target == Oric {
                "PC=$0600"
            } else {
                "PC=$8000"
            };
            assert_says(&folder.ok("run --frames 0"), &[entry]);
            folder.ok("run --frames 20 --pulses");
            let tape = if tape.contains("turbo") {
                "game.tzx"
            } else {
                "game.tap"
            };
            assert_says(
                &folder.ok(&format!("run build/{tape} --target {target} --frames 0")),
                &[entry],
            );
        }
    }
}

#[test]
fn sprites_that_share_a_routine_are_erased_one_at_a_time() {
    let call = |name: &str| format!("lda #0 : ldx #60 : ldy #9 : jsr {name}");
    let calls = ["block_draw", "twin_draw", "block_erase", "twin_erase"]
        .map(call)
        .join(" / ");
    let calls = format!("jsr background_capture / {calls}");
    let twin = "[sprites.twin]\nsource = 'block.sprite'\nrows = 'merge'\n";
    running(Oric, &calls, twin).ok("run --frames 20");
    running(Oric, &format!("{calls} / {}", call("twin_erase")), twin).fails("run --frames 20");
}

#[test]
fn the_unpackers_argument_may_be_written() {
    running(Oric, "sta unpack_to / stx unpack_to+1 / bit unpack", "").ok("run --frames 20");
}

#[test]
fn an_oric_sprite_is_followed_as_it_moves() {
    let moved = |old: u8, new: u8| {
        format!(
            "lda #{old} : sta sprite_x : ldy #9 : sty sprite_y : lda #1 : ldx #{new} : jsr block_draw_moved"
        )
    };
    let erased = |x: u8| {
        format!(
            "jsr background_capture / {} / {} / lda #99 : ldx #{x} : ldy #9 : jsr block_erase",
            moved(12, 12),
            moved(12, 18)
        )
    };
    running(Oric, &erased(18), "").ok("run --frames 20");
    assert_says(
        &running(Oric, &erased(12), "").fails("run"),
        &["not drawn", "the one at x 18, y 9"],
    );
    let off_screen = format!("jsr background_capture / {}", moved(0, 12));
    assert_says(&running(Oric, &off_screen, "").fails("run"), &["old x 0"]);
}

#[test]
fn drawing_a_buffer_takes_no_frame() {
    let statements = "call background_capture / ld a,99 / ld hl,block_data / ld de,$0808 / call block_put / ld a,1 / ld de,$0808 / call block_erase";
    running(Zx48, statements, "").ok("run --frames 5");
}

#[test]
fn a_handler_may_not_unpack_while_the_program_does() {
    let with_main_loop = |call: &str| {
        let source = format!(
            " org $8000\nstart: ld hl,fill : call interrupts_start\nagain: call {call} : jr again\n\
             fill: ld hl,packed : ld de,$4000 : call unpack : ret\n"
        );
        let data = "[data.packed]\nsource = 'a.bin'\ncompress = true\n";
        let folder = crate::Folder::project(Target::Zx48, &source, data);
        folder.write("a.bin", [7; 1024]);
        folder
    };
    with_main_loop("frame_wait").ok("run --frames 20");
    let report = with_main_loop("fill").fails("run --frames 20");
    assert_says(
        &report,
        &["handler called `unpack` while the program was in `unpack`"],
    );
}
