//! Breakpoints, watchpoints and expressions.

use tapesmith_emulator::{Access, Bench, Event};
use tapesmith_machine::Target;

use crate::{assert_fails, bench};

const Z80: &str =
    "start: di\nloop: ld a,(count)\nstore: inc a / ld (count),a / jr loop\ncount: db 0";
const M6502: &str = "start sei\nloop ldx count\nstore inx / stx count / jmp loop\ncount .byt 0";

fn next_stop(bench: &mut Bench) -> Event {
    let until = bench.cycles() + 1000;
    loop {
        match bench.run(until).unwrap() {
            Event::Frame => {}
            event => return event,
        }
    }
}

#[test]
fn a_breakpoint_stops_each_visit_until_it_is_removed() {
    for (target, source) in [(Target::Zx48, Z80), (Target::Oric, M6502)] {
        let mut bench = bench(target, source);
        let store = bench.locate("store").unwrap();
        bench.add_breakpoint(store);
        for visit in 0..3 {
            assert_eq!(next_stop(&mut bench), Event::Breakpoint);
            assert_eq!(bench.pc(), bench.address("store").unwrap());
            assert_eq!(bench.byte("count").unwrap(), visit);
        }
        // A run to the same place must leave it there.
        bench.run_until("store").unwrap();
        assert_eq!(next_stop(&mut bench), Event::Breakpoint);
        bench.remove_breakpoint(store);
        assert_eq!(next_stop(&mut bench), Event::Time);
    }
}

#[test]
fn a_watchpoint_stops_after_its_kind_of_access() {
    for (target, source) in [(Target::Zx48, Z80), (Target::Oric, M6502)] {
        for (access, count) in [(Access::Read, 0), (Access::Write, 1)] {
            let mut bench = bench(target, source);
            let location = bench.locate("count").unwrap();
            bench.add_watchpoint(location..location + 1, access);
            assert_eq!(
                next_stop(&mut bench),
                Event::Watchpoint { location, access }
            );
            assert_eq!(bench.byte("count").unwrap(), count);
            bench.remove_watchpoint(location..location + 1, access);
            assert_eq!(next_stop(&mut bench), Event::Time);
        }
    }
}

#[test]
fn names_take_the_assemblers_expressions() {
    let bench = bench(Target::Zx48, Z80);
    assert_eq!(
        bench.value("(count - start) * 2 + $10").unwrap(),
        2 * 10 + 16
    );
    assert_eq!(bench.value("high start").unwrap(), 0x80);
    assert_fails(
        bench.value("cuont+1"),
        &["no symbol `cuont`", "did you mean `count`"],
    );
    assert_fails(bench.value("count+"), &["cannot work out `count+`"]);
}
