//! Crash reports, and the honest tricks that must raise none.

use tapesmith_emulator::{Bench, Check};
use tapesmith_machine::Target::{self, Oric, Zx48, Zx128};
use tapesmith_program::{Region, RegionKind};

use crate::{assert_fails, bench};

#[track_caller]
fn crashes(target: Target, source: &str, words: &[&str]) {
    assert_fails(bench(target, source).run_frames(20), words);
}

#[test]
fn running_into_data_names_both_lines_and_the_calls() {
    let source =
        "start: call first\n jr $\nfirst: call second\n ret\nsecond: inc a\ntext: db \"hello\"";
    crashes(
        Zx48,
        source,
        &[
            "ran into data at `text`",
            "main.asm:5",
            "in second, called from first (main.asm:3)",
            "first, second",
        ],
    );
    crashes(
        Zx48,
        "start: nop\ncount: db 0\nnext: jr $",
        &["ran into data at `count`", "missing"],
    );
    crashes(
        Zx48,
        "start: jp table\ntable: dw 1, 2",
        &["ran into data at `table`"],
    );
    crashes(
        Oric,
        "start nop\ntable .byt 1,2,3",
        &["ran into data at `table`", "main.asm:1"],
    );
}

#[test]
fn running_into_memory_that_nothing_loaded() {
    crashes(Zx48, "start: nop", &["nothing loaded", "$8001"]);
    crashes(
        Zx48,
        "start: ld hl,$C000\n push hl\n ret",
        &["nothing loaded", "$C000", "main.asm:3", "pop"],
    );
    crashes(
        Zx128,
        "start: ld bc,$7FFD / ld a,$13 / out (c),a / jp $C000",
        &["$C000 in bank 3"],
    );
    crashes(Zx48, "start: ld hl,0\n jp (hl)", &["resets", "main.asm:2"]);
    crashes(Oric, "start jmp $5000", &["nothing loaded", "$5000"]);
}

#[test]
fn the_stack_growing_into_the_program() {
    crashes(
        Zx48,
        "start: ld sp,$8100\ndeep: call deep\nlast: ret",
        &["stack has grown", "`last`", "main.asm:2", "deep"],
    );
    crashes(
        Zx48,
        "start: ld sp,$8100\nleak: push hl / jr leak\nscore: dw 0",
        &["stack has grown", "`score+1`"],
    );
    crashes(
        Zx48,
        "start: ld sp,top\ndeep: call deep\nscore: dw 0\nstack: ds 16\ntop:",
        &["stack has grown", "`score+1`"],
    );
    crashes(Oric, "start sei\ndeep jsr deep", &["stack has overflowed"]);
}

#[test]
fn a_stopped_cpu() {
    crashes(
        Zx48,
        "start: di\n halt",
        &["HALT with interrupts off", "main.asm:2"],
    );
    crashes(
        Oric,
        "start nop\n .byt 2\n nop",
        &["jammed", "$02", "main.asm:2"],
    );
    let mut unchecked = bench(Zx48, "start: di / halt");
    unchecked.set_check(Check::Halt, false);
    unchecked.run_frames(3).unwrap();
    assert_eq!(unchecked.frame(), 3);
}

#[test]
fn a_label_that_is_never_reached_times_out_and_says_where() {
    let mut bench = bench(Zx48, "start: di / call stuck\ndone: jr $\nstuck: jr stuck");
    bench.set_timeout(5);
    assert_fails(
        bench.clone().run_until("done"),
        &[
            "timed out",
            "`done`",
            "5 frames",
            "at `stuck`",
            "main.asm:4",
        ],
    );
    assert_fails(bench.call("stuck", &[]), &["`stuck`", "did not return"]);
    assert_fails(bench.run_until("dnoe"), &["no symbol `dnoe`", "done"]);
}

#[test]
fn honest_tricks_raise_no_alarm() {
    let spectrum = [
        // Code that patches itself, and code that is copied or made elsewhere.
        "start: ld a,$3C / ld (patch),a\npatch: db 0\ndone: jr $",
        "start: ld hl,code / ld de,$C000 / ld bc,3 / ldir / jp $C000\ncode: db $C3 / dw done\ndone: jr $",
        "start: ld hl,$00C9 / ld (space),hl / call space\ndone: jr $\nspace: ds 8",
        // Opcodes written as data, and padding.
        "start: nop\nskip: db $3E\nother: xor a / db $ED,$70 / ds 9 / align 16\ndone: jr $",
        // A stack in the program's own space, and pushes that fill a buffer.
        "start: ld sp,top / call sub\ndone: jr $\nsub: push hl / pop hl / ret\nstack: ds 64\ntop:",
        "start: di / ld sp,end / push hl / push hl\ndone: jr $\none: dw 0\ntwo: dw 0\nend:",
        "start: di / call wipe\ndone: jr $\nwipe: pop hl / ld sp,$8100 / ld b,110\n.more: push de / djnz .more / jp (hl)\nfont: ds 99,1",
        "start: nop\n.delay: ds 2\ndone: jr $",
        // Text after a call, and a return used as a jump.
        "start: call print / db \"hi\"\n ld hl,done / push hl / ret\nprint: pop hl / inc hl / inc hl / jp (hl)\ndone: jr $",
    ];
    let oric = [
        "start lda #$EA / sta patch\npatch .byt 0\ndone jmp done",
        "start lda #1\nskip .byt $2C\nother lda #2\ndone jmp done",
        "start cli\ndone jmp done / .bss / *= $C000\noverlay .dsb $3000",
        "start lda #$60 / sta $50 / jsr $50\ndone jmp done",
    ];
    for (target, source) in spectrum
        .map(|source| (Zx48, source))
        .into_iter()
        .chain(oric.map(|source| (Oric, source)))
    {
        let mut bench = bench(target, source);
        bench
            .run_until("done")
            .and_then(|()| bench.run_frames(3))
            .unwrap_or_else(|error| panic!("{source}\n{error}"));
    }
    bench(Zx48, "start: rst 0").run_frames(100).unwrap();
}

#[test]
fn the_stack_growing_into_a_linked_programs_variables() {
    let mut program = crate::assemble(Zx48, "start: ld sp,$9100\ndeep: call deep");
    program.lines.clear();
    program.regions.push(Region {
        name: "bss".into(),
        address: 0x9000,
        bank: None,
        size: 16,
        kind: RegionKind::Variables,
    });
    assert_fails(
        Bench::new(Zx48, &program).run_frames(1),
        &["stack has grown", "$900F"],
    );
}
