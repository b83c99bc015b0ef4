//! The Spectrum's timing, ports, paging and picture.

use tapesmith_emulator::Register::*;
use tapesmith_emulator::{Bench, Keys};
use tapesmith_machine::Target::{self, Zx48, Zx128};

use crate::{assert_fails, bench};

/// A machine that is about to run `code` at exactly `t` into a frame.
fn at_time(target: Target, t: u64, code: &str) -> Bench {
    let mut bench = bench(
        target,
        &format!("start: di\npad: jr pad\nslow: ret nz\nquick: nop\ncode: {code}\nend: jr end"),
    );
    bench.set(Zero, 1);
    let wait = t - 60 - bench.cycles_into_frame();
    bench.run_cycles(wait).unwrap();
    while bench.cycles_into_frame() < t {
        let pad = if (t - bench.cycles_into_frame()).is_multiple_of(4) {
            "quick"
        } else {
            "slow"
        };
        let address = bench.address(pad).unwrap();
        bench.set(PC, address);
        bench.step().unwrap();
    }
    assert_eq!(bench.cycles_into_frame(), t);
    let code = bench.address("code").unwrap();
    bench.set(PC, code);
    bench
}

#[test]
fn contended_reads_wait_for_the_ula() {
    for (target, first) in [(Zx48, 14_335), (Zx128, 14_361)] {
        let wait = |t: u64| {
            let mut bench = at_time(target, t - 4, "ld a,(hl)");
            bench.set(HL, 0x4000);
            bench.step().unwrap() - 7
        };
        assert_eq!(
            (first - 1..first + 9).map(wait).collect::<Vec<_>>(),
            [0, 6, 5, 4, 3, 2, 1, 0, 0, 6]
        );
        assert_eq!(wait(first + 128), 0);
    }
}

#[test]
fn contention_can_be_turned_off() {
    let mut bench = at_time(Zx48, 14_331, "ld a,(hl)");
    bench.set(HL, 0x4000);
    bench.set_contention(false);
    assert_eq!(bench.step().unwrap(), 7);
}

#[test]
fn the_floating_bus_shows_what_the_ula_fetches() {
    for (target, first) in [(Zx48, 14_338), (Zx128, 14_364)] {
        let read = |t: u64| {
            let mut bench = at_time(target, t - 10, "in a,($FF)");
            bench.write(0x4000, &[1, 3]);
            bench.write(0x5800, &[2, 4]);
            bench.set(A, 0);
            bench.step().unwrap();
            bench.get(A)
        };
        assert_eq!(
            (first - 1..first + 5).map(read).collect::<Vec<_>>(),
            [255, 1, 2, 3, 4, 255]
        );
    }
}

#[test]
fn the_interrupt_is_held_for_32_or_36_cycles() {
    for (target, length) in [(Zx48, 32), (Zx128, 36)] {
        let taken = |t: u64| {
            let mut bench = at_time(target, u64::from(target.frame_cycles()) - 101, "nop");
            bench.set(PC, 0x9000);
            bench.write(0x9000, &[0; 64]);
            // `ret nz` takes 5 T, which moves every later instruction by one.
            bench.write(0x9000, &vec![0xC0; (t as usize + 101) % 4]);
            bench.run_cycles(101 + t).unwrap();
            assert_eq!(bench.cycles_into_frame(), t);
            bench.set(IFF, 1);
            bench.step().unwrap() == 13
        };
        assert!(taken(length - 1) && !taken(length));
    }
}

#[test]
fn no_interrupt_comes_straight_after_ei_or_a_prefix() {
    let mut bench = bench(Zx48, "start: di / ei / db $DD,$DD / nop / jr $");
    let accepted = [0; 4].map(|_| {
        bench.step().unwrap();
        bench.clone().interrupt()
    });
    assert_eq!(accepted, [false, false, false, true]);
}

#[test]
fn mode_2_reads_its_vector_with_ff_on_the_bus() {
    let mut bench = bench(
        Zx48,
        "start: ld a,$90 / ld i,a / im 2 / ei / halt\nhandler: jr $ / org $90FF / dw handler",
    );
    bench.run_until("handler").unwrap();
    assert_eq!((bench.frame(), bench.get(IFF)), (1, 0));
    assert!((19..23).contains(&bench.cycles_into_frame()));
}

#[test]
fn the_picture_is_what_the_beam_saw() {
    // Paints the top left and bottom right cells and the border when the beam is half way down.
    let mut bench = at_time(
        Zx48,
        36_000,
        "ld a,$12 / ld ($5800),a / ld ($5AFF),a / out ($FE),a",
    );
    bench.run_frames(1).unwrap();
    let corners = |screen: tapesmith_emulator::Screen| {
        [(0, 0), (32, 24), (287, 215), (0, 239)].map(|(x, y)| screen.get(x, y))
    };
    assert_eq!(corners(bench.screen()), [7, 7, 2, 2]);
    assert_eq!(corners(bench.screen_now()), [2; 4]);
    bench.run_frames(1).unwrap();
    assert_eq!(corners(bench.screen()), [2; 4]);
}

#[test]
fn flash_swaps_every_16_frames() {
    let mut bench = bench(Zx48, "start: ld a,$C1 / ld ($5800),a / jr $");
    let colours = [0; 3].map(|_| {
        bench.run_frames(16).unwrap();
        bench.screen().bitmap().get(0, 0)
    });
    assert_eq!(colours, [0, 9, 0]);
}

#[test]
fn keys_and_the_joystick_reach_their_ports() {
    let mut bench = bench(Zx48, "start: jr $\nread: in a,(c) / ret");
    bench.press("Q + t+space+joy_left+fire").unwrap();
    let mut read = |port| {
        bench
            .call("read", &[(BC, port)])
            .map(|_| bench.get(A) & 0x1F)
            .unwrap()
    };
    assert_eq!(
        [0xFBFE, 0x7FFE, 0xFEFE, 0x00FE, 0x001F].map(&mut read),
        [0x0E, 0x1E, 0x1F, 0x0E, 0x12]
    );
    assert_fails(Keys::parse(Zx48, "spcae"), &["no key `spcae`", "space"]);
}

#[test]
fn the_128k_pages_locks_and_shows_bank_7() {
    let mut bench = bench(Zx128, "start: jr $\npage: out (c),a / ret");
    let page =
        |bench: &mut Bench, port, value| bench.call("page", &[(BC, port), (A, value)]).unwrap();
    for bank in [0, 1, 3, 4, 6, 7] {
        page(&mut bench, 0x7FFD, 0x10 + bank);
        bench.poke(0xC000, 0x40 + bank as u8);
    }
    assert_eq!(
        [0, 1, 3, 4, 6, 7].map(|bank| bench.bank(bank)[0]),
        [0x40, 0x41, 0x43, 0x44, 0x46, 0x47]
    );
    page(&mut bench, 0x7FFD, 0x3D);
    page(&mut bench, 0x7FFD, 0x10);
    bench.poke(0xC001, 99);
    assert_eq!(
        (bench.paging(), bench.peek(0x4001), bench.screen_bytes()[0]),
        (0x3D, 99, 0x47)
    );
    page(&mut bench, 0xFFFD, 1);
    page(&mut bench, 0xBFFD, 0xFF);
    assert_eq!(bench.sound_registers()[1], 0x0F);
}

#[test]
fn a_call_counts_its_own_cycles_and_not_the_interrupts() {
    let mut bench = bench(
        Zx48,
        "start: halt / jr start\ndelay: dec bc / ld a,b / or c / jr nz,delay / ret",
    );
    bench.run_frames(2).unwrap();
    let pc = bench.pc();
    let sp = bench.get(SP);
    let frames = bench.peek(0x5C78);
    assert_eq!(
        bench.call("delay", &[(BC, 10_000)]).unwrap(),
        26 * 10_000 + 5
    );
    assert_eq!(
        (bench.pc(), bench.get(SP), bench.peek(0x5C78) - frames),
        (pc, sp, 4)
    );

    // An interrupt raised at the third instruction is taken there.
    let delay = bench.address("delay").unwrap();
    let mut visited = Vec::new();
    let cycles = bench.call_stepping(delay, &[(BC, 1)], |machine| {
        visited.push(machine.pc());
        assert!(visited.len() != 3 || machine.interrupt());
    });
    assert_eq!(
        (cycles.unwrap(), &visited[..4]),
        (31, &[delay, delay + 1, delay + 2, 0x38][..])
    );
}

#[test]
fn ldir_runs_alike_whole_and_by_steps() {
    // The last copy overwrites its own opcode.
    let source =
        "start: ld hl,0 / ld de,$4000 / ld bc,6912 / ldir / ld hl,$5AFF / ld de,$9FFF / ld bc,5000 / lddr
        ld hl,$C000 / ld de,last-20 / ld bc,100\nlast: ldir\ndone: jr $";
    let mut whole = bench(Zx48, source);
    let mut stepped = bench(Zx48, source);
    whole.run_until("done").unwrap();
    while stepped.pc() != whole.pc() {
        stepped.step().unwrap();
    }
    assert_eq!((whole.cycles(), whole.get(BC)), (stepped.cycles(), 79));
    assert!(whole.snapshot() == stepped.snapshot());
}

#[test]
fn a_pentagon_has_a_longer_frame_banks_and_no_contention() {
    let source = "start: ld bc,$7FFD / ld a,$11 / out (c),a / ld hl,$C000 / ld (hl),b / ret
touch: ld hl,$4000 / ld b,0\nloop: ld a,(hl) / djnz loop / ret";
    let mut cycles = Vec::new();
    for target in [Target::Zx128, Target::Pentagon] {
        let mut bench = bench(target, source);
        bench.set_interrupts(false);
        bench.call("start", &[]).unwrap();
        assert_eq!(bench.bank(1)[0], 0x7F);
        while bench.cycles_into_frame() < 20_000 {
            bench.call("start", &[]).unwrap();
        }
        cycles.push(bench.call("touch", &[]).unwrap());
    }
    assert_eq!(cycles[1], 10 + 7 + 256 * 20 - 5 + 10);
    assert!(cycles[0] > cycles[1]);

    let mut bench = bench(Target::Pentagon, "start: di / jr $");
    bench.run_frames(1).unwrap();
    let frame_start = |bench: &Bench| bench.cycles() - bench.cycles_into_frame();
    let first = frame_start(&bench);
    bench.run_frames(1).unwrap();
    assert_eq!(frame_start(&bench) - first, 71_680);
}
