//! Saved games on an Oric's disk.

use tapesmith_asset_compiler::{Build, Target};
use tapesmith_emulator::{Bench, Interface, Register};
use tapesmith_tape::OricDisk;

use crate::common::{Folder, assert_says};
use crate::disks::{DISK, INTERFACES, boot, damage};
use crate::game::{build, load, noise, project};

const GAME: u16 = 0x2000;
const SIZE: usize = 600;

/// `save` and `restore` take the game at `GAME`.
const SOURCE: &str = "jmp done; @save lda #0; ldx #$20; jsr save_write; @saved rts;\
                      @restore lda #0; ldx #$20; jmp save_read; .word save_size";

fn saver(rest: &str) -> Build {
    let rest = format!("{rest}[memory]\nreserve = ['$2000-$30FF']");
    build(&project(Target::Oric, "", SOURCE, &rest))
}

fn prepare(bench: &mut Bench, bytes: &[u8]) {
    bench.write(GAME, bytes);
    bench
        .set_bytes("save_size", &(bytes.len() as u16).to_le_bytes())
        .unwrap();
}

fn save(bench: &mut Bench, bytes: &[u8]) -> bool {
    prepare(bench, bytes);
    bench.call("save", &[]).unwrap();
    bench.get(Register::A) == 0
}

/// It also checks that no byte changes but those of a game that was read.
fn restore(bench: &mut Bench, size: usize) -> Option<Vec<u8>> {
    bench.write(GAME, &[0xEE; 4200]);
    prepare(bench, &vec![0xEE; size]);
    bench.call("restore", &[]).unwrap();
    let game = (bench.get(Register::A) == 0).then(|| bench.read(GAME, size));
    let rest = &bench.read(GAME, 4200)[game.as_ref().map_or(0, Vec::len)..];
    assert!(rest.iter().all(|&byte| byte == 0xEE));
    game
}

fn after_reboot(build: &Build, disk: &OricDisk) -> Option<Vec<u8>> {
    restore(&mut boot(build, disk, Interface::Microdisc), SIZE)
}

#[test]
fn the_last_game_is_read_back_at_every_size() {
    let build = saver(DISK);
    for interface in INTERFACES {
        let mut bench = boot(&build, build.disk.as_ref().unwrap(), interface);
        assert_eq!(restore(&mut bench, SIZE), None);
        for size in [1, 255, 256, 257, 4096, 512, SIZE] {
            let game = noise(size as u64, size);
            assert!(save(&mut bench, &game));
            assert_eq!(restore(&mut bench, size), Some(game));
        }
        assert_eq!(restore(&mut bench, 512), None);
        let game = after_reboot(&build, bench.disk().unwrap());
        assert_eq!(game, Some(noise(SIZE as u64, SIZE)));
    }
}

#[test]
fn a_write_that_is_cut_short_leaves_the_earlier_game() {
    let build = saver(DISK);
    let [old, new] = [1, 2].map(|seed| Some(noise(seed, SIZE)));
    // The earlier game is on each track in turn. Last, a later one on the other track is damaged.
    for (interface, older_saves, is_damaged) in [
        (Interface::Microdisc, 0, false),
        (Interface::Jasmin, 1, false),
        (Interface::Microdisc, 2, true),
    ] {
        let mut bench = boot(&build, build.disk.as_ref().unwrap(), interface);
        for _ in 0..older_saves {
            assert!(save(&mut bench, &[3; SIZE]));
        }
        assert!(save(&mut bench, old.as_ref().unwrap()));
        if is_damaged {
            assert!(save(&mut bench, &[4; SIZE]));
            let mut disk = bench.disk().unwrap().clone();
            damage(&mut disk, 2, 3);
            bench = boot(&build, &disk, interface);
        }
        prepare(&mut bench, new.as_ref().unwrap());
        let (save, saved) = (
            bench.address("save").unwrap(),
            bench.address("saved").unwrap(),
        );
        bench.set(Register::PC, save);
        bench.add_breakpoint(saved.into());

        let mut last = bench.disk().unwrap().clone();
        let mut games = Vec::new();
        while bench.pc() != saved {
            let until = bench.cycles() + 1500;
            bench.run(until).unwrap();
            if *bench.disk().unwrap() != last {
                last = bench.disk().unwrap().clone();
                games.push(after_reboot(&build, &last));
            }
        }
        assert!(games.len() > 20, "{}", games.len());
        games.dedup();
        assert!(games == [old.clone(), new.clone()]);
    }
}

#[test]
fn a_wrong_size_is_a_crash() {
    let build = saver(DISK);
    for size in [0, 4097] {
        let mut bench = boot(&build, build.disk.as_ref().unwrap(), Interface::Microdisc);
        prepare(&mut bench, &vec![0; size]);
        let error = bench.call("save", &[]).unwrap_err();
        assert_says(&error.to_string(), &["not from 1 to 4096"]);
    }
}

#[test]
fn on_a_tape_there_is_no_saved_game() {
    let mut bench = load(&saver(""), tapesmith_emulator::Machine::new(Target::Oric));
    assert!(!save(&mut bench, &[1; SIZE]));
    assert_eq!(restore(&mut bench, SIZE), None);
}

#[test]
fn run_writes_the_disk_with_its_saved_game() {
    let count = "lda #1; sta save_size; lda #0; sta $2000; ldx #$20; jsr save_read;\
                 inc $2000; lda #0; ldx #$20; jsr save_write";
    let folder = project(Target::Oric, "", count, DISK);
    folder.ok("run --frames 30 --disk once.dsk");
    assert_says(
        &folder.ok("run once.dsk --jasmin --frames 30 --show 0x2000"),
        &["byte 2 "],
    );
}

#[test]
#[ignore = "needs cc65"]
fn cc65_saves_a_game() {
    let folder = Folder::new();
    let manifest = format!(
        "name = 'game'\ntarget = 'oric'\n[program]\nbinary = 'main.bin'\norigin = 0x600\n\
         uses = ['save_read', 'save_write']\n[memory]\nfree = '$C000-$FDFF'\n{DISK}"
    );
    let source = "#include \"assets.h\"
        unsigned char *seen = (unsigned char *)0x7000;
        void done(void) { for (;;); }
        void main(void) {
            seen[0] = save_read(seen + 3, 3);
            seen[1] = save_write((const unsigned char *)\"abc\", 3);
            seen[2] = save_read(seen + 3, 3);
            done();
        }\n";
    folder
        .write("tapesmith.toml", manifest)
        .write("main.c", source)
        .ok("assets");
    let flags = "-t none -Oi -I build -C build/assets.cfg -Ln main.lbl -o main.bin";
    let mut cl65 = std::process::Command::new("cl65");
    cl65.args(flags.split(' '))
        .args(["main.c", "build/assets.s"]);
    let output = cl65.current_dir(folder.path("")).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let build = build(&folder);
    let mut bench = boot(&build, build.disk.as_ref().unwrap(), Interface::Microdisc);
    bench.run_until("done").unwrap();
    assert_eq!(bench.read(0x7000, 6), b"\x01\0\0abc");
}
