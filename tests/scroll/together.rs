//! Scrolling with the other features of a game, all in one program.

use tapesmith_art::Image;
use tapesmith_art::colour::spectrum_rgba;
use tapesmith_emulator::Bench;
use tapesmith_machine::Target;

use crate::common::Folder;

const SOURCE: &str = " org $8000
start:  ld hl,0 : call interrupts_start
        call title_play
        call hero_prepare
        call first_scroll_start
        ld hl,hero_sprite : ld (sprite_list),hl : ld (sprite_list+8),hl
        ld hl,96 : ld (sprite_list+slot_x),hl : ld (sprite_list+slot_y),hl
        ld hl,104 : ld (sprite_list+8+slot_x),hl : ld (sprite_list+8+slot_y),hl
        ld a,1 : ld (sprite_list+slot_layer),a : ld (sprite_list+8+slot_frame),a
one:    call sprite_list_update
        ld hl,first_camera : inc (hl) : ld a,(hl) : cp 20 : jr nz,one
        call second_scroll_start
two:    call sprite_list_update
        ld hl,second_camera : inc (hl) : ld a,(hl) : cp 20 : jr nz,two
done:   jr done
";

const TABLES: &str = "
[runtime]
window = { x = 16, y = 64, width = 224, height = 128 }
sprite_cache = 5000
[maps.first]
source = 'first.png'
scroll = 'horizontal'
[maps.second]
source = 'second.png'
scroll = 'horizontal'
[sprites.hero]
source = 'hero.sprite'
mask = 'none'
blitter = 'cached'
[music.title]
source = 'title.psg'
[[test]]
until = 'done'
sound = { a = true }
";

#[test]
fn two_maps_take_turns_under_cached_sprites_in_layers_with_music() {
    let folder = Folder::project(Target::Zx128, SOURCE, TABLES);
    for (name, period) in [("first.png", 4), ("second.png", 8)] {
        let pixel = |x, y| spectrum_rgba(7 * u8::from(y < 16 && x % period == 0), false);
        folder.write(name, Image::from_fn(320, 128, pixel).to_png());
    }
    let frames = ["#".repeat(16), "#-".repeat(8)].map(|row| (row + "\n").repeat(16));
    folder.write("hero.sprite", frames.join("\n"));
    let note = b"\xFF\x00\xFC\x07\x3E\x08\x0F\xFE\x08";
    folder.write("title.psg", [&b"PSG\x1A"[..], &[0; 12], note].concat());
    // The test fails if the beam shows a sprite in part, or if the tune is silent.
    folder.ok("test");

    let build = folder.build().unwrap();
    let mut game = Bench::load(build.target, &build.tape, &build.program).unwrap();
    game.run_until("done").unwrap();
    let byte = |column: u16, y: u16| {
        game.peek(0x4000 | (y & 0xC0) << 5 | (y & 7) << 8 | (y & 0x38) << 2 | column)
    };
    assert_eq!(byte(2, 64), 0x80 >> 5, "the second map, at camera 19");
    assert_eq!(byte(13, 104), 0xFF, "layer 1 is in front of a greater y");
    assert_eq!(byte(14, 112), 0xAA, "the sprite behind it");
}
