//! What is linked in, and where it goes.

use tapesmith_asset_compiler::{Build, Project, Target};
use tapesmith_program::RegionKind;

use crate::common::{Folder, assert_says};
use crate::{sprite, value};

const DRAWS: &str =
    " org $8000\nstart: call ball_draw\n ld hl,background\n call ball_erase\n ret\n";
const BALL: &str = "[sprites.ball]\nsource = 'ball.sprite'\n";

fn with_ball(target: Target, source: &str, rest: &str) -> Folder {
    let folder = Folder::project(target, source, &format!("{BALL}{rest}"));
    folder
        .write("ball.sprite", sprite(16, 4))
        .write("tune.bin", [7; 100]);
    folder
}

fn added(build: &Build) -> impl Iterator<Item = &tapesmith_program::Region> {
    let kinds = [
        RegionKind::Runtime,
        RegionKind::Data,
        RegionKind::File,
        RegionKind::Buffer,
    ];
    build
        .program
        .regions
        .iter()
        .filter(move |region| kinds.contains(&region.kind))
}

#[test]
fn only_what_is_used_is_added() {
    let data = "[data.tune]\nsource = 'tune.bin'\n";
    let build = with_ball(
        Target::Zx48,
        " org $8000\n ld a,ball_width\n ld b,tune_size\n",
        data,
    )
    .build()
    .unwrap();
    assert_eq!(build.program.segments[0].bytes, [0x3E, 16, 0x06, 100]);
    assert_eq!(
        (added(&build).count(), &build.unused[..]),
        (0, &["ball", "tune"].map(String::from)[..])
    );

    let build = with_ball(Target::Zx48, " org $8000\n call ball_draw\n", data)
        .build()
        .unwrap();
    assert!(
        build.program.symbol("background").is_none()
            && build.program.symbol("ball_erase").is_none()
    );
}

#[test]
fn additions_keep_to_the_usual_memory() {
    for (target, origin, allowed) in [
        (Target::Zx48, 0xE000, 0x8000..0xFD00),
        (Target::Zx128, 0x8000, 0x6000..0xC000),
    ] {
        let source = DRAWS.replace("$8000", &origin.to_string());
        let build = with_ball(
            target,
            &source,
            "blitter = 'compiled'\n[memory]\nreserve = ['$9000-$90FF']",
        )
        .build()
        .unwrap();
        for region in added(&build) {
            let range = region.range();
            assert!(
                allowed.start <= range.start && range.end <= allowed.end,
                "{region:?}"
            );
            assert!(range.end <= 0x9000 || range.start > 0x90FF, "{region:?}");
        }
    }
}

#[test]
fn the_free_range_holds_nothing_else() {
    let source = " org $C000\nstart: dw ball_erase\n ld (free_start),a\n ld sp,free_end+1\n";
    let build = with_ball(Target::Zx48, source, "").build().unwrap();
    let free = value(&build, "free_start") as u32..value(&build, "free_end") as u32 + 1;
    assert!(free.len() > 0x4000);
    for region in build
        .program
        .regions
        .iter()
        .filter(|region| region.kind != RegionKind::Loader)
    {
        assert!(
            region.range().end <= free.start || region.range().start >= free.end,
            "{region:?}"
        );
    }
}

#[test]
fn addressing_added_memory_is_an_error() {
    let data = "[data.tune]\nsource = 'tune.bin'\n";
    for line in [
        "ld (buffer),a",
        "ld hl,buffer+1",
        "ld a,($8010)",
        "ld sp,$8020",
    ] {
        let folder = with_ball(
            Target::Zx48,
            &format!(" org $8000\n ld de,tune\n {line}\nbuffer:\n"),
            data,
        );
        assert_says(
            &folder.build_error(),
            &["main.asm:3", "`tune`", "`reserve`", "`free_start`"],
        );
        let manifest = folder.text("tapesmith.toml") + "[memory]\nreserve = '$8000-$80FF'";
        assert_eq!(
            value(
                &folder.write("tapesmith.toml", manifest).build().unwrap(),
                "tune"
            ),
            0x8100
        );
    }
    let folder = with_ball(
        Target::Oric,
        " *= $600\n lda tune\n sta buffer,x\nbuffer\n",
        data,
    );
    folder.write("ball.sprite", "......\n#####.\n");
    assert_says(&folder.build_error(), &["main.s:3", "`reserve`"]);
}

#[test]
fn an_overlap_names_both_parties() {
    let data = "[data.tune]\nsource = 'tune.bin'\nat = 0x9000\n[data.other]\nsource = 'tune.bin'\nat = '$9063'\n";
    assert_says(
        &with_ball(Target::Zx48, DRAWS, data).build_error(),
        &["`other` at $9063-$90C6", "`tune` at $9000-$9063"],
    );

    let bank = "[data.tune]\nsource = 'tune.bin'\nbank = 0\nat = 0xC000\n";
    let error = with_ball(Target::Zx128, " org $BFFF\n ld a,1\n", bank).build_error();
    assert_says(&error, &["`tune`", "bank 0", "the program at $BFFF-$C000"]);
}

#[test]
fn a_bank_is_shared_with_the_memory_that_it_shows_through() {
    let data = "[data.a]\nsource = 'tune.bin'\nbank = 2\n[data.b]\nsource = 'tune.bin'\nbank = 3\nsymbol = 'music'\n";
    let build = with_ball(Target::Zx128, " org $8000\n ld a,music_bank\n", data)
        .build()
        .unwrap();
    assert_eq!(
        [
            value(&build, "a"),
            value(&build, "music"),
            value(&build, "music_bank")
        ],
        [0xC002, 0xC000, 3]
    );
}

#[test]
fn too_much_lists_sizes_and_savings() {
    let error = with_ball(
        Target::Zx48,
        DRAWS,
        "blitter = 'compiled'\n[memory]\nfree = '$8000-$A7FF'",
    )
    .build_error();
    assert_says(
        &error,
        &[
            "does not fit",
            "6144  background",
            "ball: blitter = \"table\" saves",
            "ball: step = 2 saves",
        ],
    );
    let folder = with_ball(Target::Zx48, &format!("{DRAWS} ds 31000\n"), "");
    assert_says(
        &folder.build_error(),
        &["does not fit", "`free = \"$5E00-$FFFF\"`"],
    );
}

#[test]
fn auto_takes_the_fastest_within_the_budget() {
    let cycles = |build: &Build| build.sprites[0].cost.draw.mean + build.sprites[0].cost.erase.mean;
    let build = |blitter: &str, budget: u32| {
        let folder = with_ball(
            Target::Zx48,
            DRAWS,
            &format!("blitter = '{blitter}'\nstep = 4\n[memory]\nbudget = {budget}"),
        );
        folder.write("ball.sprite", sprite(16, 2)).build()
    };
    let mut chosen = Vec::new();
    for budget in [1700, 3000, 30000] {
        let each = ["table", "compiled", "unrolled", "shifting"]
            .map(|blitter| build(blitter, budget).ok());
        let auto = build("auto", budget).unwrap();
        assert_eq!(Some(cycles(&auto)), each.iter().flatten().map(cycles).min());
        chosen.push(auto.sprites[0].blitter);
    }
    assert_ne!(chosen[0], chosen[2]);
    assert_says(
        &build("auto", 100).err().unwrap().to_string(),
        &["the budget is 100", "tapesmith.toml:10"],
    );
}

#[test]
fn a_program_may_not_define_the_builds_names() {
    let error = with_ball(Target::Zx48, " org $8000\nball_draw: ret\n", "").build_error();
    assert_says(&error, &["main.asm:2", "tapesmith.toml:5", "`ball_draw`"]);
    assert_says(
        &with_ball(Target::Zx48, " org $8000\n call ball_drw\n", "").build_error(),
        &["did you mean `ball_draw`"],
    );
    // The runtime's further names give way.
    assert_eq!(
        value(
            &with_ball(Target::Zx48, " org $8000\nunpack: ret\n", "")
                .build()
                .unwrap(),
            "unpack"
        ),
        0x8000
    );
}

#[test]
fn the_runtime_links_to_each_dialect() {
    let tapes = ["z80", "sjasmplus", "pasmo"].map(|dialect| {
        let folder = Folder::project(
            Target::Zx48,
            DRAWS,
            &format!("dialect = '{dialect}'\n{BALL}"),
        );
        folder
            .write("ball.sprite", sprite(8, 1))
            .build()
            .unwrap()
            .outputs
            .remove(0)
            .1
    });
    assert!(tapes[0].len() > 200 && tapes.iter().all(|tape| *tape == tapes[0]));
}

#[test]
fn nothing_goes_beside_a_linked_program_unless_told() {
    let folder = Folder::new();
    let head = "name = 'game'\ntarget = 'zx48'\n[program]\nbinary = 'game.bin'\n";
    let manifest = |rest: &str| folder.write("tapesmith.toml", format!("{head}{rest}"));
    folder.write("ball.sprite", sprite(8, 1));
    assert_says(
        &manifest(&format!("origin = 0x8000\n{BALL}")).build_error(),
        &["already linked", "free = "],
    );

    // The first stage comes before the binary exists, and the second agrees with it.
    manifest(&format!(
        "origin = 0x8000\n{BALL}[memory]\nfree = '$C000-$FCFF'"
    ));
    let assets = Project::open(folder.path("")).unwrap().assets().unwrap();
    let build = folder.write("game.bin", [0xC9; 20]).build().unwrap();
    assert_eq!(
        assets.program.symbol("ball_draw").unwrap().value,
        value(&build, "ball_draw")
    );

    assert_says(
        &manifest(&format!(
            "origin = 0xBFF0\n{BALL}[memory]\nfree = '$C000-$FCFF'"
        ))
        .build_error(),
        &["overlaps the program"],
    );
    assert_says(
        &manifest("").build_error(),
        &["does not say where it loads", "origin = "],
    );
    assert_says(
        &manifest("origin = 65530").build_error(),
        &["14 bytes past the end of memory"],
    );
}

#[test]
fn elf_and_hex_give_the_same_tape_as_source() {
    let source = " org $8000\n db 1,2,3\nstart: jr start\n";
    let folder = Folder::project(Target::Zx48, source, "");
    let tape = folder.build().unwrap().outputs.remove(0).1;
    for kind in ["elf", "hex"] {
        folder.ok(&format!("asm main.asm -o game.{kind}"));
        folder.write(
            "tapesmith.toml",
            format!("name = 'game'\ntarget = 'zx48'\nprogram.{kind} = 'game.{kind}'"),
        );
        assert_eq!(folder.build().unwrap().outputs[0].1, tape);
    }
    folder.write(
        "tapesmith.toml",
        "name = 'game'\ntarget = 'oric'\nprogram.elf = 'game.elf'",
    );
    assert_says(&folder.build_error(), &["for the Z80"]);
}

#[test]
fn data_leaves_uncontended_memory_first_even_when_all_is_nearly_full() {
    let source = format!("{DRAWS} dw one, two, three\n");
    let data = ["one", "two", "three"]
        .map(|name| format!("[data.{name}]\nsource = '{name}.bin'\n"))
        .concat();
    let loose = with_ball(Target::Zx48, DRAWS, "").build().unwrap();
    let end = 0x8000
        + 256
        + added(&loose)
            .map(|region| region.size)
            .sum::<u32>()
            .next_multiple_of(256)
        + 4096;
    // In the order of their names they do not fit, and the largest would push the routines out.
    let memory = format!("[memory]\nfree = ['$6000-$7FFF', '$8000-${end:04X}']\n");
    let folder = with_ball(Target::Zx48, &source, &format!("{data}{memory}"));
    folder
        .write("one.bin", [1; 1500])
        .write("three.bin", [3; 3500])
        .write("two.bin", [2; 5200]);
    let build = folder.build().unwrap();
    let slow: Vec<_> = added(&build)
        .filter(|region| region.address < 0x8000)
        .map(|region| &region.name[..])
        .collect();
    assert_eq!(slow, ["two", "one"]);
}
