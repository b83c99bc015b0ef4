//! Programs that count loops against contention, ports and interrupts must leave the same memory as
//! in SkoolKit.

use std::process::Command;

use tapesmith_emulator::Machine;
use tapesmith_machine::Target::{self, Zx48, Zx128};
use tapesmith_source::File;
use tapesmith_tape::{Snapshot, Tape};

use crate::assemble;
use crate::loading::spectrum_blocks;

/// Loop bodies. HL, DE and IX point at contended memory, and BC at a contended odd port.
const BODIES: &[&str] = &[
    "nop",
    "ld a,(hl)",
    "ld (hl),a",
    "inc (hl)",
    "rlc (hl)",
    "bit 3,(hl)",
    "rld",
    "ld a,(ix+1)",
    "ld (ix+1),7",
    "set 1,(ix+2)",
    "ld ($6000),hl",
    "ldi / dec hl / dec de",
    "ld bc,3 / ldir / ld l,0 / ld e,0",
    "ld bc,3 / ld a,$77 / cpir / ld l,0",
    "push hl / pop hl",
    "push hl / ex (sp),hl / pop hl",
    "call $+5 / jr $+3 / ret",
    "ld b,3 / djnz $",
    "add hl,bc / sbc hl,bc / inc de / ld a,r",
    "xor a / out ($FE),a",
    "ld a,$40 / in a,($FE)",
    "xor a / in a,($FE)",
    "xor a / in a,($FF)",
    "in a,(c)",
    "out (c),a",
    "ld bc,$C0FF / in a,(c)",
    "ld bc,$C0FE / in a,(c)",
    "ld bc,$42FE / inir / ld l,0",
    "ld bc,$42FF / outd / outd / outi / outi",
    // SkoolKit holds the old B on the bus while OTIR repeats, and the vectors the new, so B stays
    // clear of $40.
    "ld bc,$03FE / otir / ld l,0",
    "ld a,($C000)",
    "halt",
];

/// For each body: copies it to `place`, loops over it for a frame, and records the count, R, and
/// where the interrupt came. The loop's code, its stack and I are at `place`, `stack` and `page`.
fn source(place: u16, stack: u16, page: u8, bank: u8) -> String {
    let mut text = format!(
        "start: di / ld bc,$7FFD / ld a,{bank} / out (c),a / ld a,{page} / ld i,a / im 2
        ld hl,handler / ld ({page}*256+255),hl / ld hl,results / ld (next),hl / ld sp,$BF00\n"
    );
    for (index, body) in BODIES.iter().enumerate() {
        text += &format!(
            " ld hl,body{index} / call measure / jr after{index}\nbody{index}: {body} / inc iy / jp {place}\nafter{index}:\n"
        );
    }
    text + &format!(
        "done: jr done
measure: ld de,{place} / ld bc,24 / ldir / call synchronise
        ld hl,record / ld (handler+1),hl / ld (saved),sp / ld sp,{stack}
        ld hl,$6000 / ld de,$6100 / ld ix,$6200 / ld iy,0 / ld bc,$40FF / xor a / ld r,a / ei / jp {place}
record: ld a,r / pop de / ld sp,(saved) / push iy / pop bc / ld hl,(next)
        ld (hl),c / inc hl / ld (hl),b / inc hl / ld (hl),e / inc hl / ld (hl),a / inc hl / ld (next),hl / ret
synchronise: ld hl,woken / ld (handler+1),hl / ei / halt
woken:  pop hl / ret
handler: jp 0
saved: dw 0\nnext: dw 0\nresults: ds {}",
        4 * BODIES.len()
    )
}

fn skoolkit(program: &str, arguments: &[&str]) {
    let output = Command::new(program)
        .args(arguments)
        .output()
        .expect("SkoolKit is on the PATH");
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}

fn compare(target: Target, source: &str) {
    let program = assemble(target, source);
    let folder = tempfile::tempdir().unwrap();
    let [done, results] =
        ["done", "results"].map(|name| program.symbol(name).unwrap().value as u16);
    let tape = Tape::Spectrum(spectrum_blocks(&program.segments[0].bytes));
    let [tap, loaded, ran] = ["a.tap", "a.z80", "b.z80"]
        .map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    std::fs::write(&tap, tape.to_tap().unwrap()).unwrap();
    let model = if target == Zx48 {
        "machine=48"
    } else {
        "machine=128"
    };
    skoolkit(
        "tap2sna.py",
        &["-c", model, "--start", "32768", &tap, &loaded],
    );

    // Both start at the same T, since a HALT keeps the phase that it began in.
    let mut machine = Machine::new(target);
    machine.load_tape(&tape).unwrap();
    let state = format!("tstates={}", machine.cycles_into_frame());
    skoolkit(
        "trace.py",
        &[
            "-c",
            "--state",
            &state,
            "--stop",
            &done.to_string(),
            "-M",
            "9000000",
            &loaded,
            &ran,
        ],
    );
    machine.run_until(done).unwrap();

    let theirs = Snapshot::read(&File::new("b.z80", std::fs::read(&ran).unwrap())).unwrap();
    assert_eq!(theirs.registers.pc, done);
    let start = theirs.offset(results, None).unwrap();
    for (index, body) in BODIES.iter().enumerate() {
        let ours = machine.read(results + 4 * index as u16, 4);
        assert_eq!(
            ours,
            theirs.ram[start + 4 * index..][..4],
            "{body} on the {target}"
        );
        assert!(ours[..2] != [0, 0] || *body == "halt");
    }
}

#[test]
#[ignore = "needs SkoolKit's tap2sna.py and trace.py"]
fn the_48k_keeps_the_same_time() {
    compare(Zx48, &source(0x9000, 0xBE00, 0xB0, 0x10));
    compare(Zx48, &source(0x7000, 0x7800, 0x7A, 0x10));
}

#[test]
#[ignore = "needs SkoolKit's tap2sna.py and trace.py"]
fn the_128k_keeps_the_same_time() {
    compare(Zx128, &source(0xD000, 0x7800, 0xB0, 0x14));
    compare(Zx128, &source(0xD000, 0xE000, 0xF0, 0x13));
}
