//! Names and memory that the program and the runtime both claim, and what routines take for granted.

use tapesmith_asset_compiler::Target::{self, Oric, Pentagon, Zx48, Zx128};

use crate::common::{Folder, assert_says};

const ZX: &str = "org $8000 / start: nop";
const ORIC: &str = "*= $600 / start: jsr hires_enter";
const BOX: &str = "[sprites.box]\nsource = 'box.sprite'\nmask = 'none'\n";
const ORIC_BOX: &str = "[sprites.box]\nsource = 'box.sprite'\nmask = 'none'\nrows = 'merge'\n";
const TUNE: &str = "[data.tune]\nsource = 'tune.bin'\n";
const DRAW_AND_ERASE: &str = "xor a / ld de,0 / call box_draw / xor a / ld de,0 / call box_erase";
const ORIC_DRAW: &str = "lda #0 / ldx #12 / ldy #11 / jsr box_draw";

fn tune() -> Vec<u8> {
    (1..=250).cycle().take(3000).collect()
}

/// A project with a statement on each line. In `statements` they are parted by ` / `.
fn project(target: Target, statements: &str, rest: &str) -> Folder {
    let line = |statement: &str| match statement.split_once(':') {
        Some((label, rest)) => format!("{label} {rest}\n"),
        None => format!(" {statement}\n"),
    };
    let source: String = statements.split(" / ").map(line).collect();
    let folder = Folder::project(target, &source, rest);
    folder
        .write("box.sprite", "############\n".repeat(8))
        .write("tune.bin", tune());
    folder
}

/// What the CPU sees once the tape has loaded and run, with every crash check on.
fn memory(folder: &Folder) -> Vec<u8> {
    folder.ok("run --frames 30 --dump memory");
    folder.read("memory")
}

#[test]
fn a_linked_variable_cannot_be_defined_again() {
    for (target, call, name) in [
        (Oric, "jsr box_draw_clipped", "sprite_y"),
        (Oric, "jsr unpack", "unpack_to"),
        (Oric, "jsr keys_read", "keys_down"),
        (Zx48, "call sprite_list_update", "sprite_list"),
        (Zx48, "call keys_read", "keys_map"),
        (Zx128, "call screen_flip", "screen_paging"),
    ] {
        let (start, sprite) = if target == Oric {
            (ORIC, ORIC_BOX)
        } else {
            (ZX, BOX)
        };
        let error = project(target, &format!("{start} / {call} / {name}: nop"), sprite);
        assert_says(
            &error.build_error(),
            &[&format!("defines `{name}`"), ":4:", "rename"],
        );
        let unlinked = project(target, &format!("{start} / {name}: nop"), sprite);
        assert!(unlinked.build().is_ok(), "{name}");
    }
}

#[test]
fn the_build_keeps_clear_of_a_chosen_stack() {
    let source = format!(
        "{ZX} / call background_capture / {DRAW_AND_ERASE} / ld a,(tune+2999) / ld ($4100),a / jr $"
    );
    for top in (0x8100..0xB000).step_by(0x900) {
        for tape in [format!("stack = {top}"), "loader = 'own.bas'".into()] {
            let folder = project(Zx48, &source, &format!("{BOX}{TUNE}[tape]\n{tape}"));
            folder.write("own.bas", format!("10 CLEAR {}\n", top - 1));
            assert_eq!(memory(&folder)[0x4100], 250, "{tape} at {top}");
        }
    }
    let flips = project(
        Zx128,
        &format!("{ZX} / call screen_flip"),
        "[tape]\nstack = 0xF000",
    );
    assert_says(
        &flips.build_error(),
        &["`screen_flip`", "the stack", "$C000"],
    );
}

#[test]
fn the_runtime_moves_out_of_the_programs_page_zero() {
    let fill = "ldx #12 / fill: txa / sta mine,x / dex / bpl fill";
    for mine in [".zero / *= $f3 / mine: .dsb 13 / .text", "mine: = $f3"] {
        let source = format!("{mine} / {ORIC} / {fill} / {ORIC_DRAW} / jmp *");
        let memory = memory(&project(Oric, &source, ORIC_BOX));
        assert_eq!(memory[0xF3..0x100], Vec::from_iter(0..13));
        assert_eq!(memory[0xA000 + 40 * 12 + 2] & 0x3F, 0x3F);
        let pinned = project(
            Oric,
            &source,
            &format!("{ORIC_BOX}[memory]\nzero_page = 0xF0"),
        );
        assert_says(
            &pinned.build_error(),
            &["$00F3", "$00F0-$00FC", "`zero_page`"],
        );
    }
    let full = format!(".zero / *= 4 / .dsb 250 / .text / {ORIC}");
    assert_says(&project(Oric, &full, "").build_error(), &["leave 13 bytes"]);
}

#[test]
fn bytes_after_a_second_origin_load_there_unless_the_program_copies_them() {
    let reads = "*= $600 / start: lda table / sta $50 / lda count / sta $51 / jsr far / jmp *";
    let far =
        "*= $700 / table: .dsb 2000,42 / *= $2000 / far: inc $51 / rts / *= $3000 / count: .byt 0";
    for end in ["", "last: / "] {
        let far = far.replace("2000,", if end.is_empty() { "2000," } else { "20," });
        let memory = memory(&project(Oric, &format!("{reads} / {end}{far}"), ""));
        assert_eq!(memory[0x50..0x52], [42, 1]);
    }

    // The copy goes where the build would have put `tune`.
    let copies = "*= $600 / start: ldx #2 / copy: lda stored,x / sta moved,x / dex / bpl copy / jsr moved \
                  / lda tune+$e2 / sta $51 / jmp * / stored: / *= $700 / moved: stx $50 / rts";
    let folder = project(Oric, copies, TUNE);
    assert_eq!(memory(&folder)[0x50..0x52], [0xFF, tune()[0xE2]]);

    let clash = project(Oric, "*= $600 / start: .dsb 9,1 / *= $604 / .byt 7", "");
    assert_says(&clash.build_error(), &["main.s:3", "$0604", "$0600-$0608"]);
}

#[test]
fn nothing_loads_where_hires_enter_writes() {
    let own = project(Oric, "*= $9700 / start: jsr hires_enter / .dsb 600,1", "");
    assert_says(
        &own.build_error(),
        &["the program", "`hires_enter`", "main.s:3"],
    );
    let variables = project(Oric, &format!("{ORIC} / .bss / *= $9000 / .dsb 5000"), "");
    assert_says(&variables.build_error(), &["`.bss`", "`hires_enter`"]);
    let entry = project(Oric, ORIC, &format!("{TUNE}at = 0xA100"));
    assert_says(&entry.build_error(), &["`tune`", "`hires_enter`"]);

    let source = "*= $9000 / start: jsr hires_enter / lda tune+2999 / sta $50 / jmp *";
    let wide = project(
        Oric,
        source,
        &format!("{TUNE}[memory]\nfree = '$0500-$BFFF'"),
    );
    assert_eq!(memory(&wide)[0x50], 250);

    let font = project(
        Oric,
        &format!("{ORIC} / jmp *"),
        &format!("{TUNE}at = 0xB500"),
    );
    font.write("tune.bin", [21; 768]);
    assert_eq!(memory(&font)[0x9900..0x9C00], [21; 768]);
}

#[test]
fn the_second_screen_is_kept_clear() {
    let source = format!(
        "{ZX} / call screen_flip / xor a / ld de,0 / call box_draw \
         / ld hl,tune / ld de,$6000 / ld bc,3000 / ldir / jr $"
    );
    let loose = project(Zx128, &source, &format!("{BOX}{TUNE}bank = 7"));
    assert_eq!(memory(&loose)[0x6000..0x6000 + 3000], tune());
    let fixed = project(Zx128, &source, &format!("{BOX}{TUNE}bank = 7\nat = 0xC000"));
    assert_says(
        &fixed.build_error(),
        &["`tune`", "second screen", "`screen_flip`"],
    );
    // A picture belongs there.
    assert!(fixed.write("tune.bin", [0; 6912]).build().is_ok());
}

#[test]
fn a_buffer_that_the_program_never_names_is_not_its_own() {
    let write = "ld hl,$4000 / ld de,$4c00 / add hl,de / ld (hl),1 / jr $";
    let source = format!("{ZX} / call background_capture / {write}");
    let report = project(Zx48, &source, "").fails("run");
    assert_says(
        &report,
        &["`background`", "main.asm:7", "allow = [\"background\"]"],
    );
    memory(&project(
        Zx48,
        &source,
        "[emulator]\nallow = ['background']",
    ));
    memory(&project(Zx48, &format!("{source} / dw background"), ""));

    let oric = format!(
        "{ORIC} / jsr background_capture / lda #$18 / sta $51 / ldy #0 / sty $50 / sta ($50),y / jmp *"
    );
    assert_says(&project(Oric, &oric, "").fails("run"), &["`background`"]);
}

#[test]
fn a_routine_needs_what_its_header_says() {
    let never = format!("{ZX} / {DRAW_AND_ERASE} / jr $");
    assert_says(
        &project(Zx48, &never, BOX).build_error(),
        &["`box_erase`", "`background_capture`", "main.asm:8"],
    );
    let keys = project(Zx48, &format!("{ZX} / call keys_test"), "");
    assert_says(&keys.build_error(), &["`keys_test`", "`keys_read`"]);

    let late = format!("{ZX} / {DRAW_AND_ERASE} / call background_capture / jr $");
    let oric = format!("{ORIC} / jsr background_restore_box / jsr background_capture / jmp *");
    let listed = format!(
        "{ZX} / ld hl,box_sprite / ld (sprite_list),hl \
         / again: call sprite_list_update / ld hl,sprite_list+slot_x / inc (hl) / jr again"
    );
    for folder in [
        project(Zx48, &late, BOX),
        project(Zx48, &listed, BOX),
        project(Oric, &oric, ""),
    ] {
        assert_says(
            &folder.fails("run"),
            &["`background_capture`", "ignore = [\"needs\"]"],
        );
    }

    memory(&project(
        Zx48,
        &never,
        &format!("{BOX}[emulator]\nignore = ['needs']"),
    ));
    memory(&project(
        Zx48,
        &late,
        &format!("{BOX}[runtime]\nsave_under = 1"),
    ));
    let own = "ld hl,0 / ld de,background / ld bc,6144 / ldir";
    let filled = memory(&project(
        Zx48,
        &format!("{ZX} / {own} / {DRAW_AND_ERASE} / jr $"),
        BOX,
    ));
    assert_eq!(filled[0x4000], filled[0]);
}

#[test]
fn the_roms_handler_has_its_register_and_its_variables() {
    let idle = "idle: call frame_wait / jr idle";
    for target in [Zx48, Zx128] {
        let report = project(target, &format!("{ZX} / ld iy,$9000 / {idle}"), "").fails("run");
        assert_says(
            &report,
            &[
                "IY = $9000",
                "`interrupts_start`",
                "ignore = [\"interrupt\"]",
            ],
        );
        let replaced = format!("{ZX} / ld hl,0 / call interrupts_start / ld iy,$9000 / {idle}");
        memory(&project(target, &replaced, ""));
    }
    let over = format!("{ZX} / {idle} / org $5C70 / score: ds 16");
    assert_says(
        &project(Zx48, &over, "").fails("run"),
        &["`score+8`", "main.asm:6"],
    );
    let oric = "*= $600 / start: jmp * / .bss / *= $260 / score: .dsb 32";
    assert_says(
        &project(Oric, oric, "").fails("run"),
        &["interrupt handler", "`score+18`"],
    );
}

#[test]
fn a_machine_with_banks_holds_what_the_48k_does() {
    let data: String = (0..9)
        .map(|number| TUNE.replace("data.tune", &format!("data.t{number}")))
        .collect();
    let copies: String = (0..9)
        .map(|number| format!("ld a,(t{number}+2999) / ld ($4000+{number}),a / "))
        .collect();
    let source = format!("{ZX} / call background_capture / {copies}jr $");
    for target in [Zx48, Zx128, Pentagon] {
        assert_eq!(
            memory(&project(target, &source, &data))[0x4000..0x4009],
            [250; 9]
        );
    }
    for paging in ["ld bc,$7ffd", "out ($fd),a", "call screen_flip"] {
        let pages = project(Zx128, &format!("{source} / {paging}"), &data);
        assert_says(&pages.build_error(), &["does not fit", "the program pages"]);
    }
}

#[test]
fn mode_2_gets_memory_that_suits_it() {
    let source = format!(
        "{ZX} / ld hl,0 / call interrupts_start / ld a,i / ld ($4000),a \
         / idle: call frame_wait / jr idle / ds $BF00-$,1"
    );
    assert!(memory(&project(Zx128, &source, ""))[0x4000] >= 0xBF);
    for folder in [
        project(Zx128, &format!("{source} / ld bc,$7ffd"), ""),
        project(Zx48, &source, "[memory]\nfree = '$6000-$7FFF'"),
    ] {
        let error = folder.build_error();
        assert_says(
            &error,
            &["no room for `interrupts_start`", "$8000 or above"],
        );
        assert!(!error.contains("<runtime>"), "{error}");
    }
}

#[test]
fn a_biased_address_is_no_conflict() {
    for (free, bias) in [("$6000-$7FFF", "-$1000"), ("$8100-$9FFF", "+$1000")] {
        let source = format!(
            "org $8000 / early: db 7 / start: call background_capture \
             / ld de,-({bias}) / ld hl,late{bias} / add hl,de / ld a,(hl) \
             / ld hl,early{bias} / add hl,de / add a,(hl) / ld hl,biased / add hl,de / add a,(hl) \
             / ld ($4000),a / jr $ / late: db 35 / biased: equ late{bias} / last:"
        );
        let folder = project(Zx48, &source, &format!("[memory]\nfree = '{free}'"));
        assert_eq!(memory(&folder)[0x4000], 77);
    }
}

#[test]
fn a_routine_may_borrow_the_stack_pointer() {
    let player = "play: di / ld (back+1),sp / ld sp,notes / pop de / back: ld sp,0 / ei / ret \
                  / notes: dw 77";
    let source = format!(
        "org $8000 / start: ld sp,stack+64 / again: call outer / call play / ld ($4000),de / halt \
         / jr again / outer: push hl / call play / pop hl / ret / {player} / stack: ds 64"
    );
    assert_eq!(memory(&project(Zx48, &source, ""))[0x4000], 77);
    let endless = source.replace("pop hl", "call outer");
    let report = project(Zx48, &endless, "").fails("run");
    assert_says(&report, &["the stack has grown", "ignore = [\"stack\"]"]);
}

#[test]
fn each_crash_report_says_how_to_allow_it() {
    for (statements, check) in [
        ("di / halt", "halt"),
        ("call box_data", "data"),
        ("ld hl,0 / jp (hl)", "data"),
        ("ld (box_data),a", "write"),
        ("ld a,9 / ld de,0 / call box_draw", "range"),
        (
            "call background_capture / xor a / ld de,0 / call box_erase",
            "erase",
        ),
    ] {
        let report = project(Zx48, &format!("{ZX} / {statements} / jr $"), BOX).fails("run");
        assert_says(&report, &[&format!("ignore = [\"{check}\"]")]);
        assert!(!report.contains("runtime.asm"), "{report}");
    }
}

#[test]
fn a_write_through_a_plain_number_is_refused() {
    let start = format!("{ZX} / call background_capture / ld a,(background)");
    for write in [
        "ld hl,$8c00 / ld (hl),1",
        "ld de,$8c00 / ld hl,0 / ld bc,9 / ldir",
        "ld de,$8c00 / ld hl,0 / call unpack",
    ] {
        let source = format!("{start} / {write}");
        let error = project(Zx48, &source, "").build_error();
        assert_says(&error, &["$8C00", "`background`", "main.asm:5"]);
        assert!(
            project(Zx48, &source, "[memory]\nreserve = '$8C00-$8CFF'")
                .build()
                .is_ok()
        );
    }
    // These numbers are no addresses, or are gone before the write.
    let numbers = "ld de,$8c00 / xor a / call box_draw / ld hl,$8c00 / ld hl,$4000 / ld (hl),1";
    memory(&project(Zx48, &format!("{start} / {numbers} / jr $"), BOX));

    let oric = format!("{ORIC} / jsr background_capture / sta $1800,x");
    assert_says(
        &project(Oric, &oric, "").build_error(),
        &["$1800", "`background`"],
    );
}

#[test]
fn a_constant_from_the_manifest_cannot_be_given_another_value() {
    let source =
        |length: u8| format!("{ZX} / call sprite_list_update / sprite_list_length: equ {length}");
    let settings = "[runtime]\nlist_length = 8";
    assert_says(
        &project(Zx48, &source(20), settings).build_error(),
        &["as 20", "with 8"],
    );
    assert!(project(Zx48, &source(8), settings).build().is_ok());
}

#[test]
fn a_handler_sees_the_programs_bank_while_the_list_pages() {
    let fill = "ld hl,sprite_list / ld b,sprite_list_length / ld de,box_sprite \
                / fill: ld (hl),e / inc l / ld (hl),d / ld a,l / add a,slot_size-1 / ld l,a / djnz fill";
    // A full list of large sprites takes over a frame, so interrupts fall in the midst of a drawing.
    let source = format!(
        "{ZX} / call background_capture / {fill} / ld bc,$7ffd / ld a,16+3 / ld (23388),a / out (c),a \
         / ld hl,handler / call interrupts_start \
         / again: ld hl,sprite_list+slot_x / inc (hl) / call sprite_list_update / jr again \
         / handler: ld hl,$7000 / ld a,(tune+9) / cp 10 / jr z,count / inc l / count: inc (hl) / ret"
    );
    let rest = format!("{BOX}bank = 1\n{TUNE}bank = 3\n[memory]\nreserve = '$7000-$7001'");
    let folder = project(
        Zx128,
        &source,
        &format!("{rest}\n[emulator]\nignore = ['beam']"),
    );
    folder.write("box.sprite", ("#".repeat(48) + "\n").repeat(48));
    let memory = memory(&folder);
    assert!(
        memory[0x7000] > 20 && memory[0x7001] == 0,
        "{:?}",
        &memory[0x7000..0x7002]
    );
}

#[test]
fn the_oric_draws_only_in_hires() {
    let source = |setup: &str| format!("*= $600 / start: {setup} / {ORIC_DRAW} / jmp *");
    let report = project(Oric, &source("nop"), ORIC_BOX).fails("run");
    assert_says(&report, &["`box_draw`", "TEXT", "`hires_enter`"]);
    for setup in ["jsr hires_enter", "jsr $ec33", "lda #$1e / sta $bfdf"] {
        memory(&project(Oric, &source(setup), ORIC_BOX));
    }
}

#[test]
fn an_entry_may_have_the_name_of_a_routine_until_that_is_needed() {
    let entries = format!(
        "{BOX}[data.foreground]\nsource = 'tune.bin'\n\
         [data.random_byte]\nsource = 'tune.bin'\n"
    );
    let plain = format!(
        "{ZX} / ld hl,foreground / ld de,random_byte / call background_capture / ld hl,box_sprite / call sprite_list_update"
    );
    let build = project(Zx48, &plain, &entries).build().unwrap();
    for name in ["foreground", "random_byte"] {
        let address = build.program.symbol(name).unwrap().value as u16;
        let mut regions = build.program.regions.iter();
        let region = regions.find(|region| region.address == address).unwrap();
        assert_eq!((region.name.as_str(), region.size), (name, 3000));
    }
    let error = project(Zx48, &format!("{ZX} / call foreground_clear"), &entries).build_error();
    assert_says(
        &error,
        &["`foreground`, which is the runtime's", "`symbol`"],
    );
}
