//! Pictures go through the manifest and a tape, and come back from the emulator's own ULAs.

use tapesmith_emulator::{Bench, Machine};

use super::*;

fn shown(machine: &Machine) -> Vec<u8> {
    machine.screen_now().bitmap().to_png()
}

fn load(folder: &Folder) -> Bench {
    let build = folder.build().unwrap();
    Bench::load(build.target, &build.tape, &build.program).unwrap()
}

#[test]
fn a_picture_of_any_screen_is_shown_again() {
    for (target, source, address) in [
        (
            Target::Zx48,
            " org $8000\nstart:\nready: jr ready\n dw title\n",
            0x4000,
        ),
        (
            Target::Oric,
            "*=$600\nstart jsr hires_enter\nready jmp ready\n .word title\n",
            0xA000,
        ),
    ] {
        let folder = Folder::project(target, source, "[screens.title]\nsource = 'a.png'");
        let (width, height) = if target == Target::Oric {
            (240, 200)
        } else {
            (256, 192)
        };
        let run = |picture: Vec<u8>, bytes: Option<Vec<u8>>| {
            let mut bench = load(folder.write("a.png", picture));
            bench.run_until("ready").unwrap();
            bench.run_frames(2).unwrap();
            let bytes = bytes.unwrap_or_else(|| {
                bench
                    .bytes("title", random_screen(target, 0).len())
                    .unwrap()
            });
            bench.write(address, &bytes);
            shown(&bench)
        };
        let first = run(
            Image::new(width, height, oric_rgba(0)).to_png(),
            Some(random_screen(target, 2)),
        );
        assert!(run(first.clone(), None) == first, "{target}");
    }
}

#[test]
fn a_program_draws_tiles_along_their_map() {
    let source = "
        org $8000
start:  ld ix,level_map
        ld de,$4000
.tile:  ld c,(ix+0)
        ld b,0
        ld hl,level_attributes
        add hl,bc
        ld d,$58
        ld a,(hl)
        ld (de),a
        ld hl,level
        dup level_stride
        add hl,bc
        edup
        ld d,$40
        dup level_height
        ld a,(hl)
        ld (de),a
        inc hl
        inc d
        edup
        inc ix
        inc e
        ld a,e
        cp level_map_width
        jr nz,.tile
ready:  jr ready
";
    let folder = Folder::project(Target::Zx48, source, "[tiles.level]\nsource = 'a.png'");
    let mut bench = load(folder.write("a.png", three_tiles()));
    bench.run_until("ready").unwrap();
    folder.write("shown.png", shown(&bench));
    folder.ok("screen shown.png --target zx48 --tiles --rect 0,0,24x8 --picture b.png");
    assert_eq!(
        image(&folder.path("b.png")).pixels,
        image(&folder.path("a.png")).pixels
    );
}
