//! Both CPUs against single-instruction vectors: final state, cycle count and every bus access.
//!
//! The Z80's are from SingleStepTests/z80; the 6502's are Thomas Harte's, as sampled in
//! xoofx/Asm6502.

use std::collections::HashMap;
use std::io::{BufRead, BufReader};

use serde_json::Value;
use tapesmith_emulator::Register::{self, *};
use tapesmith_emulator::m6502::{self, M6502};
use tapesmith_emulator::z80::{self, Z80};

fn cases(name: &str) -> impl Iterator<Item = Value> {
    let shared =
        std::env::var("TAPESMITH_SHARED").expect("TAPESMITH_SHARED names the shared folder");
    let file = std::fs::File::open(format!("{shared}/data/cpu/{name}.jsonl.gz")).unwrap();
    BufReader::new(flate2::read::GzDecoder::new(file))
        .lines()
        .map(|line| serde_json::from_str(&line.unwrap()).unwrap())
}

fn number(value: &Value) -> u16 {
    value.as_u64().unwrap() as u16
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn ram(state: &Value) -> HashMap<u16, u8> {
    list(&state["ram"])
        .iter()
        .map(|pair| (number(&pair[0]), number(&pair[1]) as u8))
        .collect()
}

/// Memory that records the address, data and pins of each cycle.
#[derive(Default)]
struct Recorder {
    ram: HashMap<u16, u8>,
    port_value: u8,
    cycles: Vec<(u16, Option<u8>, &'static str)>,
}

impl Recorder {
    fn record(&mut self, t: &mut u32, cycles: &[(u16, Option<u8>, &'static str)]) {
        self.cycles.extend(cycles);
        *t += cycles.len() as u32;
    }

    fn check(&self, case: &Value) {
        let expected: Vec<_> = list(&case["cycles"])
            .iter()
            .map(|cycle| {
                (
                    number(&cycle[0]),
                    cycle[1].as_u64().map(|data| data as u8),
                    cycle[2].as_str().unwrap(),
                )
            })
            .collect();
        assert_eq!(self.cycles, expected, "bus of {}", case["name"]);
        assert_eq!(self.ram, ram(&case["final"]), "memory of {}", case["name"]);
    }
}

const IDLE: &str = "----";

impl z80::Bus for Recorder {
    fn limit(&self) -> u32 {
        0
    }

    fn peek(&self, address: u16) -> u8 {
        self.ram[&address]
    }

    fn fetch(&mut self, t: &mut u32, at: u16, refresh: u16) -> u8 {
        let data = self.ram[&at];
        self.record(
            t,
            &[
                (at, None, IDLE),
                (at, None, "r-m-"),
                (refresh, Some(data), IDLE),
                (refresh, None, IDLE),
            ],
        );
        data
    }

    fn read(&mut self, t: &mut u32, at: u16) -> u8 {
        let data = self.ram[&at];
        self.record(
            t,
            &[(at, None, IDLE), (at, None, "r-m-"), (at, Some(data), IDLE)],
        );
        data
    }

    fn write(&mut self, t: &mut u32, at: u16, data: u8, _: bool) {
        self.ram.insert(at, data);
        self.record(
            t,
            &[(at, None, IDLE), (at, Some(data), "-wm-"), (at, None, IDLE)],
        );
    }

    fn idle(&mut self, t: &mut u32, at: u16, count: u32) {
        self.record(t, &vec![(at, None, IDLE); count as usize]);
    }

    fn input(&mut self, t: &mut u32, at: u16) -> u8 {
        self.record(
            t,
            &[
                (at, None, IDLE),
                (at, None, IDLE),
                (at, None, "r--i"),
                (at, Some(self.port_value), IDLE),
            ],
        );
        self.port_value
    }

    fn output(&mut self, t: &mut u32, at: u16, data: u8) {
        self.record(
            t,
            &[
                (at, None, IDLE),
                (at, None, IDLE),
                (at, Some(data), "-w-i"),
                (at, None, IDLE),
            ],
        );
    }
}

impl m6502::Bus for Recorder {
    fn limit(&self) -> u64 {
        0
    }

    fn stops_at(&mut self, _: u64, _: u16) -> bool {
        false
    }

    fn read(&mut self, t: u64, at: u16) -> u8 {
        assert_eq!(t, self.cycles.len() as u64);
        self.cycles.push((at, self.ram.get(&at).copied(), "read"));
        self.ram.get(&at).copied().unwrap_or(0)
    }

    fn write(&mut self, t: u64, at: u16, data: u8, _: bool) {
        assert_eq!(t, self.cycles.len() as u64);
        self.ram.insert(at, data);
        self.cycles.push((at, Some(data), "write"));
    }
}

#[test]
#[ignore = "needs the reference material"]
fn reference_z80() {
    let registers = [
        PC, SP, A, F, B, C, D, E, H, L, I, R, IX, IY, AltAF, AltBC, AltDE, AltHL, IM,
    ];
    let key = |register: Register| register.name().replace('\'', "_");
    let mut count = 0;
    for case in cases("z80") {
        let before = &case["initial"];
        let after = &case["final"];
        let name = &case["name"];
        let mut cpu = Z80::new();
        for &register in registers.iter() {
            cpu.set(register, number(&before[key(register)]));
        }
        cpu.wz = number(&before["wz"]);
        cpu.iff1 = before["iff1"] == 1;
        cpu.iff2 = before["iff2"] == 1;
        cpu.set_q(before["q"] != 0);
        let port_value = list(&case["ports"])
            .first()
            .map_or(0, |port| number(&port[1]) as u8);
        let mut bus = Recorder {
            ram: ram(before),
            port_value,
            ..Recorder::default()
        };

        assert_eq!(
            cpu.run(&mut bus, 0) as usize,
            list(&case["cycles"]).len(),
            "time of {name}"
        );
        bus.check(&case);
        let (after_ei, after_ld_a_i) = cpu.latches();
        let flags = [
            ("iff1", cpu.iff1),
            ("iff2", cpu.iff2),
            ("ei", after_ei),
            ("p", after_ld_a_i),
        ];
        let hidden = flags
            .map(|(key, on)| (key, on.into()))
            .into_iter()
            .chain([("wz", cpu.wz), ("q", cpu.q().into())]);
        for (key, value) in hidden
            .map(|(key, value)| (key.into(), value))
            .chain(registers.map(|r| (key(r), cpu.get(r))))
        {
            assert_eq!(value, number(&after[&key]), "{key} of {name}");
        }
        count += 1;
    }
    assert_eq!(count, 40_100);
}

#[test]
#[ignore = "needs the reference material"]
fn reference_m6502() {
    const JAMS: [u8; 12] = [
        0x02, 0x12, 0x22, 0x32, 0x42, 0x52, 0x62, 0x72, 0x92, 0xB2, 0xD2, 0xF2,
    ];
    let registers = [PC, S, A, X, Y, P];
    let mut count = 0;
    for case in cases("6502") {
        let before = &case["initial"];
        let after = &case["final"];
        let name = &case["name"];
        let mut cpu = M6502::new(0);
        for &register in registers.iter() {
            cpu.set(register, number(&before[register.name()]));
        }
        let mut bus = Recorder {
            ram: ram(before),
            ..Recorder::default()
        };
        let is_jam = JAMS.contains(&bus.ram[&cpu.pc()]);

        let cycles = cpu.run(&mut bus, 0);
        count += 1;
        assert_eq!(cpu.jammed, is_jam, "{name}");
        if !is_jam {
            assert_eq!(
                cycles as usize,
                list(&case["cycles"]).len(),
                "time of {name}"
            );
            bus.check(&case);
            for register in registers {
                // The chip has no B flag; some vectors carry one through.
                let ignored = if register == P { 0x10 } else { 0 };
                assert_eq!(
                    cpu.get(register) | ignored,
                    number(&after[register.name()]) | ignored,
                    "{register} of {name}"
                );
            }
        }
    }
    assert_eq!(count, 10_240);
}
