//! A test reads a variable at its own size and sign.

use tapesmith_machine::Target;

use crate::common::{Folder, assert_says};
use crate::failure;

const Z80: &str = " org $8000
start: ld hl,261
 ld (space),hl
end: jr end
score: dw 261, 7
speed: db -2
drift: db 254
pair: db 3, 4
space: ds 2
zero: ds 2
last: db 9
";

const MOS: &str = " *=$600
start lda #5: sta space: lda #1: sta space+1
end jmp end
score .word 261, 7
speed .byt -2
drift .byt 254
pair .byt 3, 4
space .dsb 2
zero .dsb 2
last .byt 9
";

/// A project of each machine, with a test for each of these steps.
fn projects(steps: &[String]) -> [Folder; 2] {
    let tests = steps
        .iter()
        .map(|step| format!("[[test]]\nframes = 1\n{step}\n"));
    let tests: String = tests.collect();
    [(Target::Zx48, Z80), (Target::Oric, MOS)]
        .map(|(target, source)| Folder::project(target, source, &tests))
}

fn expecting(values: &[&str]) -> [Folder; 2] {
    let steps = values.iter().map(|value| format!("memory = {{ {value} }}"));
    projects(&steps.collect::<Vec<_>>())
}

#[test]
fn true_values_pass() {
    let values = [
        "score = '> 10'",
        "score = '!= 5'",
        "'score+1' = 1",
        "'score+2' = 7",
        "score = { byte = 5 }",
        "score = { word = [261, 7] }",
        "score = [5, 1]",
        "speed = '< 0'",
        "speed = '< 10'",
        "speed = '-3--1'",
        "speed = '-5-5'",
        "speed = 254",
        "drift = '< 0'",
        "drift = '> 100'",
        "drift = { signed = '<= 0' }",
        "pair = 3",
        "space = 261",
        "space = '> 1'",
        "space = { byte = 5 }",
        "zero = 0",
    ];
    for folder in expecting(&values) {
        assert_says(&folder.ok("test"), &["20 passed"]);
    }
}

#[test]
fn false_values_fail() {
    let values = [
        "score = '< 10'",
        "score = 5",
        "score = '0-9'",
        "speed = '> 0'",
        "speed = '>= 0'",
        "drift = '>= 0'",
        "drift = { signed = '> 0' }",
        "space = { word = 5 }",
    ];
    for folder in expecting(&values) {
        assert_says(
            &failure(&folder, "test"),
            &["0 passed; 8 failed", "`score` is 261", "`speed` is -2"],
        );
    }
}

#[test]
fn two_bytes_of_space_must_be_told_apart_where_it_matters() {
    for folder in expecting(&["space = '< 10'"]) {
        assert_says(
            &failure(&folder, "test"),
            &["5 as a byte but 261 as a word", "{ word = ... }"],
        );
    }
}

#[test]
fn a_word_is_set_and_shown_whole() {
    let steps = [
        "set = { score = 2 }\nmemory = { score = [2, 0] }",
        "show = ['score', 'speed', 'space']",
    ];
    for folder in projects(&steps.map(String::from)) {
        let said = folder.ok("test");
        assert_says(
            &said,
            &[
                "score = 261 in",
                "speed = -2 in",
                "space = 5, or 261 as a word",
            ],
        );
        assert_says(
            &said,
            &["test 1 ... ok\n", "checks only that nothing crashes)"],
        );
    }
}

#[test]
fn the_picture_of_a_failure_goes_once_the_test_passes() {
    let [folder, _] = expecting(&["last = 8"]);
    failure(&folder, "test");
    assert!(folder.path("build/test/test-1.png").exists());
    folder
        .write("main.asm", Z80.replace("db 9", "db 8"))
        .ok("test");
    assert!(!folder.path("build/test/test-1.png").exists());
}
