//! Fast tapes on poor players, and the Oric's file that unpacks itself.

use fastrand::Rng;
use tapesmith_emulator::{Bench, Machine, Rom};
use tapesmith_machine::Target::{self, Oric, Zx48, Zx128};
use tapesmith_tape::{Block, OricFile, Tape};

use crate::cases::{Case, ORIC, Packed, Part, SPECTRUM};
use crate::common::Folder;
use crate::loading::{check, complaint, play, program};

const MAX: &str = "--turbo --baud max";

/// A speed, and what the manual says that it survives: the pulses' lengths in percent, and the
/// lowest cut-off in kHz.
type Speed = (Target, &'static str, [u32; 2], u32);

const SPEEDS: [Speed; 7] = [
    (Zx48, "--turbo --baud 2450", [83, 111], 1),
    (Zx48, "--turbo --baud 2940", [83, 111], 2),
    (Zx48, "--turbo --baud 3675", [83, 111], 2),
    (Zx48, "--turbo", [83, 111], 3),
    (Zx48, MAX, [95, 104], 6),
    (Oric, "--turbo", [86, 114], 2),
    (Oric, MAX, [94, 106], 8),
];

fn with(case: &Case, flags: &str) -> Case {
    let own = case.flags.split(" --baud").next().unwrap_or_default();
    let flags = format!("{} {flags}", own.replace("--turbo", ""));
    let flags = flags
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .leak();
    Case { flags, ..*case }
}

/// Packs `parts`, and reads the tape back.
fn pack(target: Target, parts: &'static [Part], flags: &str) -> (Packed, Tape) {
    let plain = Case {
        target,
        parts,
        ..Case::named("plain")
    };
    pack_case(&with(&plain, flags))
}

fn pack_case(case: &Case) -> (Packed, Tape) {
    let output = if case.target == Oric {
        "game.wav"
    } else {
        "game.tzx"
    };
    let packed = case.pack(&format!("-o {output}"));
    let tape = packed.folder.tape(output);
    (packed, tape)
}

/// What lies between the file and the machine.
#[derive(Clone, Copy, Debug)]
struct Player {
    /// Each pulse's length, in percent.
    length: u32,
    /// The cut-off in kHz of a low-pass filter with one pole, which a trigger follows that flips at
    /// a fifth of the full level.
    cut_off: Option<u32>,
    is_inverted: bool,
}

impl Player {
    const PERFECT: Player = Player {
        length: 100,
        cut_off: None,
        is_inverted: false,
    };

    fn pulses(self, pulses: &[u32], clock: u32) -> Vec<u32> {
        const TRIGGER: f64 = 0.2;
        let lag = self.cut_off.map_or(1e-9, |khz| {
            f64::from(clock) / (std::f64::consts::TAU * 1e3 * f64::from(khz))
        });
        let mut edges = Vec::new();
        let mut now = 0.0;
        // Measured towards the level of the pulse at hand.
        let mut level: f64 = -1.0;
        for (index, &pulse) in pulses.iter().enumerate() {
            let length = f64::from(pulse) * f64::from(self.length) / 100.0;
            let delay = lag * ((1.0 - level) / (1.0 - TRIGGER)).ln();
            if edges.len() % 2 == index % 2 && delay < length {
                edges.push((now + delay).round());
            }
            level = -(1.0 - (1.0 - level) * (-length / lag).exp());
            now += length;
        }
        edges.push(now.round());
        let heard = edges.windows(2).map(|pair| (pair[1] - pair[0]) as u32);
        let extra = self.is_inverted.then_some(clock / 5000);
        extra.into_iter().chain(heard).collect()
    }

    /// The Oric's first file stays as it is, since a tape holds it as bytes.
    fn tape(self, tape: &Tape) -> Tape {
        let mut heard = tape.clone();
        match &mut heard {
            Tape::Spectrum(blocks) => {
                *blocks = vec![Block::Pulses(self.pulses(&tape.pulses(), tape.clock()))]
            }
            Tape::Oric(files) => files[0].signal = self.pulses(&files[0].signal, tape.clock()),
        }
        heard
    }

    /// Whether the program starts, with either polarity. If it does, it must be whole.
    fn loads(self, target: Target, tape: &Tape, packed: &Packed) -> bool {
        [false, true].into_iter().all(|is_inverted| {
            let player = Player {
                is_inverted,
                ..self
            };
            let mut machine = Machine::new(target);
            machine.set_fast_load(false);
            let bench = Bench::load_on(machine, &player.tape(tape), &program(target, packed));
            bench
                .map(|bench| check(&format!("{player:?}"), &bench, packed))
                .is_ok()
        })
    }

    fn with_length(length: u32) -> Player {
        Player {
            length,
            ..Player::PERFECT
        }
    }

    fn with_cut_off(khz: u32) -> Player {
        Player {
            cut_off: Some(khz),
            ..Player::PERFECT
        }
    }
}

#[test]
fn each_speed_survives_what_the_manual_says() {
    for (target, flags, [shortest, longest], cut_off) in SPEEDS {
        let (packed, tape) = pack(target, &[(0, 0x7F00, 520)], flags);
        for player in [
            Player::with_length(shortest),
            Player::with_length(longest),
            Player::with_cut_off(cut_off),
        ] {
            assert!(
                player.loads(target, &tape, &packed),
                "{target} {flags}: {player:?}"
            );
        }
    }
}

#[test]
#[ignore = "slow; prints the table of docs/tapes.md"]
fn many_more_players_measure_each_speeds_tolerance() {
    for (target, flags, ..) in SPEEDS {
        // Half of it lies in the Spectrum's contended memory.
        let (packed, tape) = pack(target, &[(0, 0x7800, 4096)], flags);
        let targets: &[Target] = if target == Oric {
            &[Oric]
        } else {
            &[Zx48, Zx128]
        };
        let loads = |player: Player| {
            targets
                .iter()
                .all(|&target| player.loads(target, &tape, &packed))
        };
        let last_good = |settings: Vec<u32>, player: fn(u32) -> Player| {
            let good = settings.partition_point(|&setting| loads(player(setting)));
            settings[..good].last().copied()
        };
        let shortest = last_good((69..100).rev().collect(), Player::with_length);
        let longest = last_good((101..132).collect(), Player::with_length);
        let lowest = last_good((1..16).rev().collect(), Player::with_cut_off);
        println!(
            "{target} {flags}: pulses from {shortest:?} to {longest:?} percent, cut-off {lowest:?} kHz"
        );
        assert!(shortest.and(longest).and(lowest).is_some());
    }
}

#[test]
fn every_spectrum_case_loads_at_the_fastest_speed() {
    for case in SPECTRUM.iter().filter(|case| !case.basic.contains("LOAD")) {
        let (packed, tape) = pack_case(&with(case, MAX));
        play(case.name, case.target, &Rom::BuiltIn, &tape, &packed);
    }
}

#[test]
fn every_oric_case_loads_at_both_speeds_with_both_roms() {
    // That one leaves no room for a turbo loader.
    for case in ORIC
        .iter()
        .filter(|case| case.name != "all RAM from page 4")
    {
        let is_small = case.parts[0].2 < 5000;
        for flags in [MAX].into_iter().chain(is_small.then_some("--turbo")) {
            let (packed, tape) = pack_case(&with(case, flags));
            for rom in [Rom::BuiltIn, Rom::Oric1StandIn] {
                play(case.name, Oric, &rom, &tape, &packed);
            }
        }
    }
}

#[test]
fn the_fastest_audio_runs_by_itself_and_leaves_the_roms_interrupt_working() {
    for (target, counter) in [(Zx48, 23672), (Oric, 0x0276)] {
        let plain = Case {
            target,
            ..Case::named("plain")
        };
        let packed = with(&plain, &format!("--compress {MAX}")).pack("-o game.wav");
        let mut machine = Machine::new(target);
        machine.load_tape(&packed.folder.tape("game.wav")).unwrap();
        check("audio", &machine, &packed);
        let before = machine.peek(counter);
        machine.run_frames(5).unwrap();
        assert_ne!(machine.peek(counter), before, "{target}");
    }
}

#[test]
fn the_tone_outlasts_a_picture_that_is_slow_to_unpack() {
    for (target, address, size) in [(Zx48, 0x4000, 6912), (Oric, 0xA000, 8000)] {
        // Few values in any order make the most matches, and the shortest.
        for values in [2, 4, 16] {
            let mut rng = Rng::with_seed(values.into());
            let picture: Vec<u8> = (0..size).map(|_| 0x40 | rng.u8(..values)).collect();
            let (mut packed, _) = pack(target, &[(0, 0x8000, 300)], MAX);
            let name = if target == Oric { "a.hir" } else { "a.scr" };
            packed.folder.write(name, &picture);
            packed.memory.push((0, address, picture));
            packed.folder.ok(&format!(
                "tape pack 0.bin@0x8000 --target {target} --screen {name} --compress {MAX} -o a.wav"
            ));
            let tape = packed.folder.tape("a.wav");
            assert!(
                Player::with_length(95).loads(target, &tape, &packed),
                "{target} {values}"
            );
        }
    }
}

#[test]
fn a_bad_fast_block_is_reported_and_not_run() {
    type Damage = fn(&mut Vec<u32>, usize);
    let longer: Damage = |pulses, at| pulses[at..at + 8].iter_mut().for_each(|pulse| *pulse *= 2);
    let lost: Damage = |pulses, at| drop(pulses.drain(at..at + 2));
    let swapped: Damage = |pulses, at| pulses[at..at + 80].rotate_left(8);
    let ends_high: Damage = |pulses, at| pulses.truncate(at);
    let ends_low: Damage = |pulses, at| pulses.truncate(at + 1);
    for (target, flags) in [(Zx48, MAX), (Oric, MAX), (Oric, "--turbo")] {
        let (packed, tape) = pack(target, &[(0, 0x8000, 700)], flags);
        for (index, damage) in [longer, lost, swapped, ends_high, ends_low]
            .into_iter()
            .enumerate()
        {
            let spoil = |pulses: &mut Vec<u32>| damage(pulses, pulses.len() - 1000);
            let mut tape = tape.clone();
            let said = match &mut tape {
                Tape::Spectrum(blocks) => {
                    let [.., Block::Pulses(pulses), Block::Pause(_)] = &mut blocks[..] else {
                        unreachable!()
                    };
                    spoil(pulses);
                    complaint(&tape, &packed)
                }
                Tape::Oric(files) => {
                    spoil(&mut files[0].signal);
                    let mut machine = Machine::new(Oric);
                    machine.load_tape(&tape).unwrap();
                    machine.run_frames(20).unwrap();
                    assert_ne!(machine.pc(), packed.entry);
                    String::from_utf8_lossy(&machine.read(0xBFB9, 18)).into()
                }
            };
            assert_eq!(said, "Tape loading error", "{target} {flags} {index}");
        }
    }
}

#[test]
fn files_after_a_fast_signal_are_heard_too_and_a_tap_refuses_it() {
    let (_, Tape::Oric(mut files)) = pack(Oric, &[(0, 0x600, 300)], MAX) else {
        unreachable!()
    };
    files.push(OricFile::code("NEXT", 0x4000, vec![1, 2, 3], false));
    let tape = Tape::Oric(files.clone());
    let Ok(Tape::Oric(heard)) = Tape::parse(&tape.to_wav().unwrap()) else {
        panic!("it was not heard")
    };
    assert_eq!(
        (&heard[0].bytes, &heard[1..]),
        (&files[0].bytes, &files[1..])
    );
    assert!(
        tape.to_tap()
            .unwrap_err()
            .to_string()
            .contains("fast loader")
    );
}

#[test]
fn the_tapes_flag_follows_the_edge_that_the_via_chooses() {
    // Counts the turns of a loop from a rising edge to a falling one, as tap2cd's loader does.
    let source = " *=$600\n sei\n lda #$40\n sta $300\n lda #$10\n sta $30c\n\
        rise bit $30d\n beq rise\n ldx #0\n stx $30c\n bit $300\n\
        fall inx\n bit $30d\n beq fall\n stx $80\nstop jmp stop\n";
    let folder = Folder::new();
    folder.write("a.s", source);
    folder.ok("asm a.s --target oric -o a.bin");
    let file = OricFile {
        signal: [200, 1000].repeat(100),
        ..OricFile::code("", 0x600, folder.read("a.bin"), true)
    };
    let mut machine = Machine::new(Oric);
    machine.load_tape(&Tape::Oric(vec![file])).unwrap();
    machine.run_frames(10).unwrap();
    assert!(
        (18..=24).contains(&machine.peek(0x80)),
        "{}",
        machine.peek(0x80)
    );
}

#[test]
fn a_packed_oric_program_is_one_file() {
    let cases: [&[Part]; 5] = [
        &[(0, 0x600, 3000)],
        &[(0, 0x500, 0x9300)],
        &[(0, 0x9000, 0x600), (0, 0x600, 700), (0, 0xA000, 8000)],
        &[(0, 0x600, 512), (0, 0x20, 16), (0, 0x9500, 20)],
        &[(0, 0x900, 0xAB00)],
    ];
    for parts in cases {
        let plain = Case {
            target: Oric,
            parts,
            ..Case::named("plain")
        };
        let packed = with(&plain, "--compress").pack("-o game.tap");
        let tape = packed.folder.tape("game.tap");
        let name = format!("{parts:?}");
        assert!(
            matches!(&tape, Tape::Oric(files) if files.len() == 1),
            "{name}"
        );
        let mut machine = Machine::new(Oric);
        machine.load_tape(&tape).unwrap();
        check(&name, &machine, &packed);
    }
}
