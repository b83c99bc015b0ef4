//! `[[test]]`.

use tapesmith_asset_compiler::Project;
use tapesmith_emulator::Bench;

use crate::common::assert_says;
use crate::{failure, game};

#[test]
fn keys_steps_values_calls_and_budgets_pass() {
    let folder = game(
        r#"
        [[test]]
        name = "a script"
        keys = """
            wait 10, P 20   # walk
            p+q 5
        """
        frames = 40
        memory = { hero.x = 35, score = 300, speed = -2, title = { text = "HI" }, "score+1" = [1, 254] }
        budget = { frame = 9000, block_draw = 3000 }

        [[test]]
        name = "at given frames"
        keys = { 10 = "p", 20-29 = "p", 25-26 = "q" }
        memory = { "hero.x" = "START_X+13", ticks = "20-30" }

        [[test]]
        name = "in steps"
        until = "loop"
        [[test.then]]
        set = { hero.x = 100, score = { word = 1 } }
        hold = "p"
        until = { hero.x = ">= 120" }
        always = { score = { word = 1 }, hero.x = "!= 99" }
        show = "hero.x"
        [[test.then]]
        call = "double"
        registers = { HL = 0x8001 }
        returns = { hl = 2, carry = true }
        cycles = 21
        [[test.then]]
        frames = 5
        memory = { hero.x = 120 }
        "#,
    );
    let said = folder.ok("test");
    assert_says(
        &said,
        &[
            "running 3 tests",
            "test a script ... ok (frame ",
            "hero.x = 120",
            "double 21 of 21",
            "ok. 3 passed; 0 failed",
        ],
    );
    assert_says(
        &folder.ok("test --only STEPS --gif"),
        &["1 passed; 0 failed; 2 filtered out"],
    );
    assert!(
        folder
            .read("build/test/in-steps.gif")
            .starts_with(b"GIF89a")
    );
    assert_says(
        &failure(&folder, "test --only nothing"),
        &["no test has `nothing`"],
    );
}

#[test]
fn each_kind_of_expectation_can_fail() {
    let cases = [
        (
            "frames = 3\nmemory = { hero.x = 11 }",
            "`hero.x` is 10 ($0A) in frame 3, and should be 11",
        ),
        (
            "memory = { score = { word = 44 } }",
            "`score` is 300 ($012C)",
        ),
        ("memory = { title = [72, 72] }", "`title` is [72, 73]"),
        ("frames = 9\nalways = { ticks = '< 2' }", "`ticks` is 2"),
        (
            "call = 'double'\nregisters = { hl = 4 }\nreturns = { hl = 9 }",
            "HL is 8",
        ),
        (
            "call = 'double'\ncycles = 20",
            "`double` took 21 cycles, over its budget of 20",
        ),
        (
            "frames = 9\nbudget = { frame = 100 }",
            "with what it called: interrupt at ROM $0038 895, block_draw",
        ),
        (
            "frames = 9\nbudget = { block_draw = 100 }",
            "a call of `block_draw` took",
        ),
        (
            "frames = 9\nbudget = { double = 100 }",
            "no call of it ended",
        ),
        (
            "frames = 7\nuntil = 'double'",
            "timed out: `double` was not reached in 7 frames",
        ),
        (
            "frames = 8\nuntil = { hero.x = 11 }",
            "`hero.x` is 10 ($0A) in frame 8",
        ),
    ];
    let tests: String = cases
        .iter()
        .map(|case| format!("[[test]]\n{}\n", case.0))
        .collect();
    let folder = game(&tests);
    let said = failure(&folder, "test");
    assert_says(&said, &cases.map(|case| case.1));
    assert_says(
        &said,
        &["test test 1 ... FAILED", "FAILED. 0 passed; 11 failed"],
    );
    assert!(folder.path("build/test/test-1.png").exists());
}

#[test]
fn a_mistake_in_a_test_is_found_before_any_runs() {
    for (test, message) in [
        ("frmaes = 3", "frames"),
        ("memory = { tikcs = 1 }", "ticks"),
        ("keys = 'p 3 q 4'", "with commas between"),
        ("keys = 'escape 3'", "no key `escape`"),
        ("keys = { soon = 'p' }", "must be a frame"),
        ("keys = 'p 30'\nframes = 10", "the keys last 30 frames"),
        ("frames = 1000001", "limit"),
        ("cycles = 10", "there is none"),
        ("call = 'double'\nregisters = { x = 1 }", "no register `x`"),
        (
            "call = 'double'\nregisters = { a = 256 }",
            "does not fit in 8 bits",
        ),
        ("set = { ticks = '> 3' }", "not one value"),
        ("screen = 'main.asm'", ".png"),
        ("then = [{ frames = 1, memroy = {} }]", "memory"),
        ("[emulator]\nignore = ['stak']", "did you mean `stack`"),
    ] {
        let said = failure(&game(&format!("[[test]]\n{test}")), "test");
        assert_says(&said, &[message, "tapesmith.toml:"]);
        assert!(!said.contains("running"), "{said}");
    }
}

#[test]
fn a_reference_is_written_then_kept_then_updated() {
    let folder = game("[[test]]\nname = 'look'\nframes = 9\nscreen = 'tests/look.png'");
    assert_says(
        &failure(&folder, "test"),
        &["no reference picture", "look.png"],
    );
    folder.ok("test");
    let first = folder.read("tests/look.png");

    folder.write("block.sprite", "#-#\n-#-\n");
    assert_says(
        &failure(&folder, "test"),
        &["the screen differs", "look.difference.png", "--update"],
    );
    let width = u32::from_be_bytes(
        folder.read("build/test/look.difference.png")[16..20]
            .try_into()
            .unwrap(),
    );
    assert!(width >= 3 * 320 && folder.read("tests/look.png") == first);

    assert_says(&folder.ok("test --update"), &["wrote"]);
    assert_ne!(folder.read("tests/look.png"), first);
    folder.ok("test");
}

#[test]
fn update_never_replaces_art_that_the_build_reads() {
    let folder = game("");
    folder.ok("run --frames 9 --screenshot shot.png");
    let shot = folder.read("shot.png");
    let manifest = folder.text("tapesmith.toml")
        + "[data.shot]\nsource = 'shot.png'\n[[test]]\nkeys = 'p 20'\nscreen = 'shot.png'";
    folder
        .write("tapesmith.toml", manifest)
        .write("main.asm", format!("{}  dw shot", crate::SPECTRUM_GAME));
    assert_says(&failure(&folder, "test --update"), &["the screen differs"]);
    assert_eq!(folder.read("shot.png"), shot);
}

#[test]
fn each_sweep_of_the_sprite_list_is_a_frame() {
    let build = Project::open(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/swarm"))
        .unwrap()
        .build()
        .unwrap();
    let mut bench = Bench::load(build.target, &build.tape, &build.program).unwrap();
    bench.start_profile();
    bench.run_frames(100).unwrap();
    let profile = bench.profile().unwrap();
    let work = profile.work.unwrap();
    assert_eq!(
        work.count + 1,
        profile.routine("sprite_list_update").unwrap().calls
    );
    assert!((20_000..80_000).contains(&work.worst), "{work:?}");
}
