//! One C program calls every routine, and must leave the same results under SDCC and cc65.

use std::process::Command;

use tapesmith_asset_compiler::Target;
use tapesmith_emulator::Bench;

use crate::animation::hero_project;
use crate::common::Folder;
use crate::ledges::cave;

const NAMES: &str = "animation_play animation_start animation_stop animation_is_running \
    animation_update hero_walk_animation sprite_list collide_boxes collide_masks collide_boxes_any \
    collide_masks_any random_seed random_byte random_below score_add score_beats f_print \
    f_print_char f_print_number f_measure";
const ORIC_NAMES: &str = "hires_enter cave_floor_below screen_columns f_install f_print_colour \
    text_row_print text_row_print_char text_row_print_number";

const PROGRAM: &str = r#"#include "assets.h"
unsigned char results[20];
char score[] = "0990";
void done(void) { for (;;); }
void main(void) {
    unsigned char *next = results, first;
#ifdef __CC65__
    hires_enter();
    f_install();
    f_print_colour(3, 6, 40);
    text_row_print("AB", 1, 2);
    text_row_print_char('C', 3, 2);
    text_row_print_number(507, 4, 2);
    results[18] = cave_floor_below(4, 10, 11);
    results[19] = screen_columns[100];
#endif
    animation_play(hero_walk_animation, 1);
    animation_start(hero_walk_animation_mirrored, 3);
    animation_update();
    *next++ = sprite_list[1].frame;
    *next++ = sprite_list[3].frame;
    *next++ = animation_is_running(1);
    animation_stop(1);
    *next++ = animation_is_running(1);
    *next++ = collide_masks(&sprite_list[1], &sprite_list[3]);
    sprite_list[3].frame = 2;
    *next++ = collide_boxes(&sprite_list[1], &sprite_list[3]);
    *next++ = collide_boxes_any(&sprite_list[1], sprite_list, 4);
    *next++ = collide_masks_any(&sprite_list[3], sprite_list, 4);
    *next++ = collide_masks_any(&sprite_list[1], sprite_list, 3);
    random_seed(300);
    first = random_byte();
    random_seed(300);
    *next++ = random_below(0) == first;
    *next++ = random_below(1);
    score_add(score, 300);
    *next++ = score_beats(score, "1289");
    *next++ = score_beats(score, "1290");
    *next++ = f_measure(score);
    f_print(score, 24, 8);
    f_print_char('A', 48, 16);
    f_print_number(1290, 72, 24);
    done();
}
"#;

fn run_program(target: Target, program: &str, tools: &[&str]) -> Bench {
    let is_oric = target == Target::Oric;
    let mut names: Vec<_> = NAMES.split(' ').collect();
    let mut rest = String::from("[fonts.f]\nsource = 'f.ch8'\nsize = '6x8'\n[memory]\n");
    if is_oric {
        names.extend(ORIC_NAMES.split(' '));
        rest += "free = '$3000-$97FF'\n[scenes.cave]\nsource = 'cave.png'\n";
        rest += "sentinel_colour = '#ff8000'\nledges = true";
    } else {
        rest += "free = '$A000-$FCFF'";
    }
    let folder: Folder = hero_project(target, &names, &rest);
    let source = if is_oric { "main.s" } else { "main.asm" };
    let manifest = folder.text("tapesmith.toml");
    let glyphs: Vec<_> = (32..96_u8).flat_map(|code| [code << 2; 8]).collect();
    folder
        .write(
            "tapesmith.toml",
            manifest.replace(&format!("source = '{source}'"), program),
        )
        .write(
            "cave.png",
            cave(&vec![vec![10, 30]; 40], "").read("cave.png"),
        )
        .write("f.ch8", glyphs)
        .write("main.c", PROGRAM)
        .ok("assets");
    for command in tools {
        let mut words = command.split(' ');
        let mut tool = Command::new(words.next().unwrap());
        let output = tool
            .args(words)
            .current_dir(folder.path(""))
            .output()
            .unwrap();
        assert!(
            output.status.success() && output.stderr.is_empty(),
            "{output:?}"
        );
    }
    let build = folder.build().unwrap();
    let mut bench = Bench::load(target, &build.tape, &build.program).unwrap();
    bench.run_until("done").unwrap();
    let expected = [1, 6, 2, 0, 0, 1, 4, 2, 0, 1, 0, 1, 0, 24];
    assert_eq!(bench.bytes("results", 14).unwrap(), expected);
    bench
}

#[test]
#[ignore = "needs SDCC"]
fn sdcc_calls_each_routine() {
    let tools = [
        "sdasz80 -o crt0.rel build/crt0.s",
        "sdasz80 -o assets.rel build/assets.s",
        "sdcc -mz80 -Ibuild -c main.c",
        "sdcc -mz80 --no-std-crt0 --code-loc 0x8000 --data-loc 0 -o main.ihx crt0.rel assets.rel main.rel",
    ];
    let bench = run_program(Target::Zx48, "hex = 'main.ihx'", &tools);
    // Four glyphs of 6 pixels, each of which is its code's low bits.
    let score = [0b1100_0111, 0b0010_1110, 0b0111_0000];
    assert_eq!(bench.read(0x4023, 3), score);
    assert_eq!(bench.peek(0x4046), 0b0000_0100);
    assert_eq!(bench.read(0x4069, 3), score);
}

#[test]
#[ignore = "needs cc65"]
fn cc65_calls_each_routine() {
    let tool = "cl65 -t none -Oi -I build -C build/assets.cfg -Ln main.lbl -o main.bin main.c build/assets.s";
    let bench = run_program(Target::Oric, "binary = 'main.bin'\norigin = 0x600", &[tool]);
    let at = |column: u16, y: u16| 0xA000 + 40 * y + column;
    let score = b"1290".map(|code| code | 0x40);
    assert_eq!(bench.read(at(4, 8), 4), score);
    assert_eq!(bench.peek(at(8, 16)), b'A');
    assert_eq!(bench.read(at(12, 24), 4), score);
    assert_eq!(bench.peek(at(1, 47)), 3);
    assert_eq!(bench.read(0xBFB9, 6), b"ABC507");
    assert_eq!(bench.peek(0x9800 + 8 * 65), b'A');
    assert_eq!(bench.bytes("results", 20).unwrap()[18..], [30, 16]);
}
