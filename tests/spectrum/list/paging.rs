//! The list with banks and the second screen.

use super::*;

#[test]
fn the_list_pages_sprites_in_and_puts_the_programs_bank_back() {
    let rng = &mut seeded(49);
    // One program's handler pages and puts back what BANKM says. The other tells nobody what it
    // pages.
    let start = "ld sp,$8000 : ld bc,$7FFD : ld a,$16 : ld ($5B5C),a : out (c),a : ld hl,music : call interrupts_start";
    let music = "music: ld bc,$7FFD : ld a,$14 : out (c),a : ld a,($5B5C) : out (c),a : ret\n";
    let silent = "ld sp,$8000 : ld bc,$7FFD : ld a,$16 : out (c),a";
    for (start, runtime) in [(start, ""), (silent, ""), (silent, "save_under = 1")] {
        let sprites = [
            "bank = 1",
            "bank = 3\nblitter = 'compiled'",
            "",
            "at = 0xE000",
        ];
        let sprites = sprites.map(|keys| (keys, kind(rng, 8))).into();
        let source = source(start, 25_000, "call sprite_list_update") + music;
        let runtime = format!("list_length = 4\n{runtime}");
        let mut watcher = load(rng, [Target::Zx128; 2], &source, &runtime, sprites, WHOLE);
        let bankm = watcher.bench.peek(0x5B5C);
        let is_saved = runtime.contains("save_under");
        watcher.bench.set_check(Check::Beam, !is_saved);
        let (torn, _) = watcher.play(60, drifting(4, 4));
        assert!(torn == 0 || is_saved, "{start}");
        watcher.bench.run_until("frame").unwrap();
        let erase = watcher.bench.address("sprite_list_erase");
        Machine::call(&mut watcher.bench, erase.unwrap(), &[]).unwrap();
        assert!(watcher.bench.screen_bytes() == watcher.scenery, "{runtime}");
        assert_eq!(
            (watcher.bench.paging(), watcher.bench.peek(0x5B5C)),
            (0x16, bankm)
        );
    }
}

#[test]
fn the_list_draws_on_the_hidden_screen_and_the_flip_waits_for_the_frame() {
    let rng = &mut seeded(50);
    let copy = "ld sp,$8000 : ld bc,$7FFD : ld a,$17 : out (c),a : ld hl,$4000 : ld de,$C000 : ld bc,6912 : ldir";
    let slow = format!("{copy} : ld a,2 : ld (sprite_list_pace),a");
    let loops = [
        (copy, "call sprite_list_update : call screen_flip", "", 0),
        (
            copy,
            "call screen_flip : call sprite_list_update",
            "save_under = 5",
            0,
        ),
        (&slow, "call sprite_list_update : call screen_flip", "", 30),
    ];
    for (start, calls, runtime, repeats) in loops {
        let sprites = vec![("", kind(rng, 12)), ("bank = 7", kind(rng, 8))];
        let source = source(start, 18_000, calls);
        let runtime = format!("list_length = 5\n{runtime}");
        let mut watcher = load(rng, [Target::Zx128; 2], &source, &runtime, sprites, WHOLE);
        let (torn, repeated) = watcher.play(60, drifting(5, 2));
        assert!(
            torn == 0 && repeated.abs_diff(repeats) <= repeats / 30,
            "{calls}: {torn}, {repeated}"
        );
    }
}

/// The crash of a program that fills `count` slots, all on one line.
fn crash(target: Target, start: &str, count: u8, keys: &str, runtime: &str) -> String {
    let rng = &mut seeded(51);
    let sprites = vec![(keys, kind(rng, 16))];
    let mut bench = game(rng, target, start, 0, runtime, sprites, WHOLE).bench;
    let [low, high] = bench.address("s0_sprite").unwrap().to_le_bytes();
    let slots: Vec<_> = (0..count)
        .flat_map(|n| [low, high, 80, 0, 15 * n + 4, 0, 0, 0])
        .collect();
    bench.set_bytes("sprite_list", &slots).unwrap();
    bench.run_frames(20).unwrap_err().to_string()
}

#[test]
fn what_the_list_cannot_do_is_reported() {
    let report = crash(Target::Zx48, "nop", 16, "blitter = 'shifting'", "");
    assert_says(
        &report,
        &[
            "the beam showed `s0` in part in frame ",
            "y 80",
            "main.asm",
            "ignore = [\"beam\"]",
        ],
    );
    let report = crash(Target::Zx48, "nop", 3, "", "save_under = 2");
    assert_says(
        &report,
        &[
            "than `save_under` has room for",
            "main.asm",
            "ignore = [\"range\"]",
        ],
    );
    let start = "ld sp,$8000 : ld bc,$7FFD : ld a,$18 : out (c),a";
    let report = crash(Target::Zx128, start, 1, "bank = 1", "");
    assert_says(
        &report,
        &["shown the other screen with $18", "`screen_paging`"],
    );
    let start = "ld sp,$8000";
    let source = source(
        start,
        0,
        "ld a,1 : call screen_select : call background_restore",
    );
    let report = Folder::project(Target::Zx128, &source, "").fails("run --frames 5");
    assert_says(&report, &["`background_restore`", "bank 0 is paged in"]);
    let report = crash(Target::Zx128, "ld sp,$FF00", 1, "bank = 1", "");
    assert_says(&report, &["page in bank 1", "the stack is at $FE"]);
}

#[test]
fn a_handler_that_draws_during_the_programs_drawing_is_reported() {
    let source = " org $8000\nstart: ld hl,draw : call interrupts_start\nagain: call draw : jr again\n\
                  draw: xor a : ld de,3 : jp s_draw\n";
    let folder = Folder::project(Target::Zx48, source, "[sprites.s]\nsource = 's.sprite'\n");
    folder.write("s.sprite", model::text(&kind(&mut seeded(52), 16).frames));
    let report = folder.fails("run --frames 20");
    assert_says(
        &report,
        &["handler called `s_draw` while the program was in `s_draw`"],
    );
}

#[test]
fn the_routine_for_each_interrupt_finds_the_programs_bank() {
    let rng = &mut seeded(56);
    let start =
        "ld sp,$8000 : ld bc,$7FFD : ld a,$16 : out (c),a : ld hl,music : call interrupts_start";
    let source =
        source(start, 0, "call sprite_list_update") + "music: ld hl,$F000 : inc (hl) : ret\n";
    let sprites = vec![("bank = 1", kind(rng, 16))];
    let mut watcher = load(
        rng,
        [Target::Zx128; 2],
        &source,
        "list_length = 6",
        sprites,
        WHOLE,
    );
    let beats = |bench: &Bench| (bench.frame() as u8).wrapping_sub(bench.bank(6)[0x3000]);
    let before = beats(&watcher.bench);
    // So low on the screen, they are being drawn when the interrupt comes.
    let (torn, _) = watcher.play(40, || {
        (0..6).map(|n| Some((0, 0, 30 * n, 170 + n))).collect()
    });
    watcher.bench.run_until("frame").unwrap();
    assert_eq!((torn, beats(&watcher.bench)), (0, before));
}

/// Runs a program whose own handler, through a table at `table`, does `work`.
fn with_own_handler(table: u16, work: &str) -> Result<(), String> {
    let rng = &mut seeded(57);
    let jump = (table / 256 + 1) * 257;
    let start = format!(
        "di : ld sp,$8000 : ld bc,$7FFD : ld a,$16 : out (c),a : ld ($5B5C),a\n\
         ld hl,{table} : ld de,{table}+1 : ld bc,256 : ld (hl),{jump}&255 : ldir\n\
         ld a,$C3 : ld ({jump}),a : ld hl,tick : ld ({jump}+1),hl\n\
         ld a,{table}>>8 : ld i,a : im 2"
    );
    let source = source(&start, 0, "call sprite_list_update")
        + &format!(
            "tick: push af : push bc : {work} : call frame_tick : pop bc : pop af : ei : ret\n"
        );
    let sprites = vec![("bank = 1", kind(rng, 16))];
    let runtime = "list_length = 6\n[memory]\nfree = '$8200-$BFFF'";
    let mut watcher = load(rng, [Target::Zx128; 2], &source, runtime, sprites, WHOLE);
    watcher.bench.write(0xF000, &[0xC9]);
    // So low on the screen, they are being drawn when the interrupt comes.
    let slots: Vec<_> = (0..6).map(|n| Some((0, 0, 30 * n, 170 + n))).collect();
    watcher.fill(&slots);
    watcher.bench.run_frames(12).map_err(|it| it.to_string())
}

#[test]
fn a_handler_of_the_programs_own_that_meets_a_sprites_bank_is_reported() {
    let page = |value: &str| format!("ld bc,$7FFD : ld a,{value} : out (c),a");
    let careful = format!("{} : call $F000 : {}", page("$16"), page("($5B5C)"));
    assert_eq!(with_own_handler(0x7000, "nop"), Ok(()));
    assert_eq!(with_own_handler(0x7000, &careful), Ok(()));
    for work in ["ld a,($F000)", "ld ($F001),a", "call $F000"] {
        let report = with_own_handler(0x7000, work).unwrap_err();
        assert_says(
            &report,
            &["handler used $F00", "bank 1, in place of bank 6"],
        );
    }
    let report = with_own_handler(0x7000, &page("$16")).unwrap_err();
    assert_says(&report, &["has left bank 6 paged in", "BANKM"]);
    let report = with_own_handler(0xFC00, "nop").unwrap_err();
    assert_says(&report, &["an interrupt needs $FCFF of bank 6"]);
}
