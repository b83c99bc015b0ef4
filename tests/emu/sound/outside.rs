//! `run --wav` against other emulators' recordings.

use std::process::Command;

use tapesmith_emulator::Machine;
use tapesmith_machine::Target;

use super::notes::{self, assert_alike, tune};
use crate::common::Folder;

/// Runs a program in the folder, with no display and no sound device.
fn run(folder: &Folder, line: &str, last: &[&str]) {
    let mut words = line.split(' ');
    let output = Command::new(words.next().unwrap())
        .args(words)
        .args(last)
        .envs([("SDL_VIDEODRIVER", "dummy"), ("SDL_AUDIODRIVER", "dummy")])
        .env("HOME", folder.path(""))
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{output:?}");
}

#[test]
#[ignore = "needs Fuse and its utilities"]
fn the_spectrums_sound_as_they_do_in_fuse() {
    for (target, machine, count) in [(Target::Zx48, "48", 1), (Target::Zx128, "128", 5)] {
        let folder = tune(target, "");
        let mut roms = Machine::new(target);
        folder.write("48.rom", Machine::new(Target::Zx48).read(0, 0x4000));
        for rom in 0..2 {
            roms.set_paging(rom << 4);
            folder.write(&format!("128-{rom}.rom"), roms.read(0, 0x4000));
        }
        let ours = notes::ours(&folder, target);
        let done = folder
            .build()
            .unwrap()
            .program
            .symbol("done")
            .unwrap()
            .value;
        let line = format!(
            "fuse --machine {machine} --tape build/game.tap --auto-load --no-loading-sound \
             --speaker-type Unfiltered --movie-start fuse.fmf --movie-compr None --debugger-command"
        );
        let stop = format!(
            "break {done}\ncommands 1\nexit 0\nend\n\
             break time 0 if spectrum:frames > 900\ncommands 2\nexit 1\nend"
        );
        run(&folder, &line, &[&stop]);
        run(
            &folder,
            "fmfconv fuse.fmf --sound-only --wav -s fuse.wav",
            &[],
        );
        assert_eq!(ours.len(), count);
        assert_alike(&ours, &notes::in_wav(&folder.read("fuse.wav")));
    }
}

#[test]
#[ignore = "needs MAME"]
fn the_oric_sounds_as_it_does_in_mame() {
    let folder = tune(Target::Oric, "");
    let ours = notes::ours(&folder, Target::Oric);
    // The real ROM is not ours to use here. This one copies the program to its place, and runs it.
    let mut rom = vec![0; 0x4000];
    let copy = [
        0xA2, 0, 0xBD, 0x00, 0xC1, 0x9D, 0x00, 0x05, 0xE8, 0xD0, 0xF7, 0x4C, 0x00, 0x05,
    ];
    let code = &folder.build().unwrap().program.segments[0].bytes;
    rom[..copy.len()].copy_from_slice(&copy);
    rom[0x100..][..code.len()].copy_from_slice(code);
    rom[0x3FFD] = 0xC0;
    folder.write("roms/orica/basic11b.rom", rom);
    let line = "/usr/games/mame orica -rompath roms -video none -sound none -nothrottle \
                -seconds_to_run 4 -skip_gameinfo -wavwrite mame.wav";
    run(&folder, line, &[]);
    assert_eq!(ours.len(), 4);
    assert_alike(&ours, &notes::in_wav(&folder.read("mame.wav")));
}
