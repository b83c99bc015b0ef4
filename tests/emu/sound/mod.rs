//! The emulator's sound: `run --wav`, and what a test can expect.

pub mod notes;
mod outside;

use tapesmith_emulator::{Machine, Register, Voice};
use tapesmith_machine::Target;
use tapesmith_sound::synthesis::Synthesiser;

use crate::common::{Folder, assert_says};
use crate::failure;
use notes::{Note, assert_alike, tune};

#[test]
fn a_recording_has_the_pitches_and_times_that_the_clocks_give() {
    for &target in Target::ALL {
        let model = target.model();
        let frame = f64::from(target.frame_cycles()) / f64::from(model.clock);
        let note = |index: usize, pitch: f64| Note {
            start: (25 + 30 * index) as f64 * frame,
            length: 20.0 * frame - 0.5 / pitch,
            pitch,
        };
        let divisors = [16 * 252, 16 * 200, 16 * 100, 256 * 30].into_iter();
        let pitches = divisors.map(|divisor| f64::from(model.ay_clock) / f64::from(divisor));
        let mut wanted: Vec<_> = pitches
            .enumerate()
            .map(|(i, pitch)| note(i, pitch))
            .collect();
        wanted.retain(|_| model.has_ay);
        if target != Target::Oric {
            // The loop takes 2,654 T, and the port's contention adds about one.
            let pitch = f64::from(model.clock) / (2.0 * 2654.5);
            let length = 199.0 / pitch;
            wanted.push(Note {
                length,
                ..note(4, pitch)
            });
        }
        let folder = tune(target, "");
        let ours = notes::ours(&folder, target);
        assert_alike(&ours, &wanted);
        assert!((ours[0].start - wanted[0].start).abs() < 0.006, "{target}");
        let seconds = (folder.read("ours.wav").len() - 44) as f64 / 88_200.0;
        assert!((seconds - 180.0 * frame).abs() < 0.001, "{target}");
    }
}

#[test]
fn a_recording_starts_from_the_machines_state_without_a_thump() {
    // A snapshot in the third note, and one in which a note's envelope has run out.
    let folder = tune(Target::Zx128, "");
    let build = folder.build().unwrap();
    let mut machine = Machine::new(Target::Zx128);
    machine.load_tape(&build.tape).unwrap();
    machine.run_frames(87).unwrap();
    let mut snapshot = machine.snapshot().unwrap();
    folder.write("on.z80", snapshot.to_z80());
    snapshot.ay[10..14].copy_from_slice(&[16, 0, 20, 9]);
    folder.write("over.z80", snapshot.to_z80());
    folder.ok("run on.z80 --frames 10 --wav on.wav");
    folder.ok("run over.z80 --frames 10 --wav over.wav");
    let note = notes::in_wav(&folder.read("on.wav"))[0];
    assert!(note.start < 0.002 && (note.pitch - 1108.4).abs() < 1.0);
    assert!(folder.read("over.wav")[44..].iter().all(|&byte| byte == 0));
}

#[test]
fn a_recording_is_refused_if_it_is_misnamed_or_too_long() {
    let folder = tune(Target::Zx48, "");
    assert_says(&folder.fails("run --wav a.mp3"), &["--wav writes a .wav"]);
    let long = folder.fails("run --wav a.wav --frames 90001");
    assert_says(&long, &["limit of 90000 for a recording"]);
}

/// Writes the AY's register D with E.
const WRITE: [u8; 10] = [0x01, 0xFD, 0xFF, 0xED, 0x51, 0x06, 0xBF, 0xED, 0x59, 0xC9];

fn idle_128k() -> Machine {
    let mut machine = Machine::new(Target::Zx128);
    machine.set_interrupts(false);
    machine.write(0x8000, &WRITE);
    machine.write(0x9000, &[0xFB, 0x76]);
    machine.set(Register::PC, 0x9000);
    machine.set(Register::SP, 0xA000);
    machine
}

fn write(machine: &mut Machine, register: u8, value: u8) {
    let both = u16::from_be_bytes([register, value]);
    machine.call(0x8000, &[(Register::DE, both)]).unwrap();
}

#[test]
fn a_channel_is_sounding_just_when_the_synthesiser_makes_a_wave() {
    let mut rng = fastrand::Rng::with_seed(19);
    let idle = idle_128k();
    let mut sounding = 0;
    for _ in 0..150 {
        let channel = rng.u8(0..3);
        let mut pick = |values: &[u8]| values[rng.usize(..values.len())];
        let writes = [
            (2 * channel, pick(&[0, 1, 9, 200, 255])),
            (6, pick(&[1, 31])),
            (7, pick(&[0, 7, 0x38, 0x38, 0x3F])),
            (8 + channel, pick(&[0, 9, 15, 16, 16])),
            (11, pick(&[3, 40])),
            (13, rng.u8(..16)),
        ];
        let mut machine = idle.clone();
        let mut synthesiser = Synthesiser::new(Target::Zx128, 44_100);
        for (register, value) in writes {
            write(&mut machine, register, value);
            synthesiser.write(0, register, value);
        }
        machine.run_frames(6).unwrap();
        synthesiser.samples_until(350_000);
        let samples = synthesiser.samples_until(420_000);
        let swing = samples.iter().max().unwrap() - samples.iter().min().unwrap();
        let voice = [Voice::A, Voice::B, Voice::C][usize::from(channel)];
        assert_eq!(machine.is_sounding(voice), swing > 200, "{writes:?}");
        sounding += u32::from(swing > 200);
    }
    assert!((40..110).contains(&sounding), "{sounding}");
}

#[test]
fn a_dying_envelope_and_a_recording_sound_until_they_end() {
    let mut machine = idle_128k();
    // The ramp lasts 256 x 1,024 of the AY's cycles, which is 7.4 frames.
    for (register, value) in [(0, 99), (7, 0x3E), (8, 16), (12, 4), (13, 0)] {
        write(&mut machine, register, value);
    }
    machine.run_cycles(7 * 70_908).unwrap();
    assert!(machine.is_sounding(Voice::A));
    machine.run_cycles(70_908).unwrap();
    assert!(!machine.is_sounding(Voice::A));
    for level in 1..12 {
        write(&mut machine, 9, level);
        assert_eq!(machine.is_sounding(Voice::B), level >= 8);
    }
    machine.run_frames(2).unwrap();
    assert!(!machine.is_sounding(Voice::B));
}

#[test]
fn a_test_can_expect_sound_and_registers() {
    let tests = "[[test]]
frames = 20
always = { sound.any = false }
sound = false
[[test.then]]
until = { sound.a = true }
sound = { any = true, b = false, tone_a = 252, volume_a = '>= 8', r0 = '250-253', R9 = 0 }
[[test.then]]
until = { sound.volume_a = 16 }
sound = { a = true, envelope = 30, shape = 8 }
[[test.then]]
until = 'done'
sound = false
";
    for target in [Target::Zx128, Target::Oric] {
        let report = tune(target, tests).ok("test");
        assert!(!report.contains("checks only"), "{report}");
    }
    let beeper = "[[test]]\nuntil = 'beep'\nsound = false\n\
                  [[test.then]]\nframes = 2\nsound.beeper = true";
    tune(Target::Zx48, beeper).ok("test");
}

#[test]
fn a_wrong_sound_says_what_was_heard() {
    let tests = "[[test]]\nframes = 30\nsound = { any = false, b = true, tone_a = 300 }\n\
                 [[test]]\nsound = true";
    assert_says(
        &failure(&tune(Target::Zx128, tests), "test"),
        &[
            "channel A is sounding in frame 30, and should be silent",
            "channel B is silent in frame 30, and should be sounding",
            "the AY's `tone_a` is 252 ($0FC) in frame 30, and should be 300",
            "nothing is sounding in frame 0",
        ],
    );
}

#[test]
fn what_could_never_sound_is_refused() {
    for (target, key, wanted) in [
        (Target::Zx48, "sound.a = false", "the zx48 has no AY"),
        (Target::Zx48, "sound.r7 = 0", "the zx48 has no AY"),
        (Target::Oric, "sound.beeper = false", "has no beeper"),
        (Target::Oric, "sound.r16 = 0", "or r0 to r15"),
        (Target::Oric, "sound.tone_a = 4096", "not fit in 12 bits"),
        (Target::Oric, "sound.r0 = [1, 2]", "not a list"),
        (Target::Oric, "sound = 'loud'", "true, false or a table"),
        (Target::Oric, "set.sound.a = true", "cannot set it"),
    ] {
        let folder = tune(target, &format!("[[test]]\n{key}"));
        assert_says(&failure(&folder, "test"), &[wanted, "tapesmith.toml:6"]);
    }
}

#[test]
fn a_programs_own_symbol_comes_before_a_voice() {
    let source = " org $8000\nstart: jr start\nsound:\n.a: db 7";
    Folder::project(Target::Zx128, source, "[[test]]\nmemory.sound.a = 7").ok("test");
}
