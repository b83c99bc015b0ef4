//! Every routine, called from C.

use std::process::Command;

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;
use tapesmith_sound::{Channel, Frame, Tune};

use crate::common::Folder;
use crate::rig::{EFFECTS, SOUNDS, TUNE};

/// After each step it notes the two variables, and waits for the test to set the byte before them.
const PROGRAM: &str = r#"
#include "assets.h"
#define may_go_on (*(volatile unsigned char *)0x7000)
#define noted (*(volatile unsigned *)0x7001)
static void note(void) {
    sound_tick();
    noted = music_playing | effects_playing << 8;
    may_go_on = 0;
    while (!may_go_on) {}
}
void main(void) {
    tune_play(); note();
    music_pause(); note();
    music_resume(); note();
    sounds_play(SOUNDS_BOOM); note();
    music_stop(); note();
    effects_stop(); note();
    for (;;) {}
}
"#;

const USES: &str = "uses = ['tune_play', 'sounds_play', 'sound_tick', 'music_stop', 'music_pause', \
                    'music_resume', 'music_playing', 'effects_stop', 'effects_playing']";

fn check(target: Target, program: &str, commands: &[&str]) {
    let folder = Folder::new();
    let channels = [12, 0, 7].map(|volume| Channel::new(volume, Some(300), false));
    let tune = Tune::new(
        vec![Frame {
            channels,
            ..Frame::default()
        }],
        Some(0),
    );
    let manifest = format!("name = 'game'\ntarget = '{target}'\n{TUNE}{SOUNDS}{program}\n{USES}");
    folder
        .write("tapesmith.toml", manifest)
        .write("main.c", PROGRAM);
    folder
        .write("tune.psg", tune.to_psg())
        .write("sounds.sfx", EFFECTS);
    folder.ok("assets");
    for command in commands {
        let mut words = command.split(' ');
        let mut tool = Command::new(words.next().unwrap());
        let status = tool.args(words).current_dir(folder.path("")).status();
        assert!(status.unwrap().success(), "{command}");
    }
    let build = folder.build().unwrap();
    let mut bench = Bench::load(target, &build.tape, &build.program).unwrap();
    for (variables, volumes) in [
        ([1, 0], [12, 0, 7]),
        ([0, 0], [0, 0, 0]),
        ([1, 0], [12, 0, 7]),
        ([1, 5], [12, 0, 15]),
        ([0, 5], [0, 0, 13]),
        ([0, 0], [0, 0, 0]),
    ] {
        bench.poke(0x7000, 1);
        bench.run_frames(3).unwrap();
        assert_eq!(bench.read(0x7001, 2), variables);
        assert_eq!(bench.sound_registers()[8..11], volumes);
    }
}

#[test]
#[ignore = "needs SDCC"]
fn sdcc_calls_every_routine() {
    let program = "[memory]\nfree = '$A000-$BFFF'\n[program]\nhex = 'main.ihx'";
    let commands = [
        "sdasz80 -o crt0.rel build/crt0.s",
        "sdasz80 -o assets.rel build/assets.s",
        "sdcc -mz80 -Ibuild -c main.c",
        "sdcc -mz80 --no-std-crt0 --code-loc 0x8000 --data-loc 0 -o main.ihx crt0.rel assets.rel main.rel",
    ];
    check(Target::Zx128, program, &commands);
}

#[test]
#[ignore = "needs cc65"]
fn cc65_calls_every_routine() {
    let program = "[memory]\nfree = '$7100-$97FF'\n[program]\nbinary = 'main.bin'\norigin = 0x600";
    let command = "cl65 -t none -Oi -I build -C build/assets.cfg -o main.bin main.c build/assets.s";
    check(Target::Oric, program, &[command]);
}
