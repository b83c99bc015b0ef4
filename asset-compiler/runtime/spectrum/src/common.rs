//! The bundled routines, and the memory that they work in.

use tapesmith_link::{Library, Piece, Sprite, Used};
use tapesmith_program::RegionKind;

use crate::Spectrum;
use crate::entries::{is_erased, reach, record_size};
use crate::settings::{KEY_NAMES, Style};

/// A line that starts a piece: its name follows, and then how it is to be placed.
const HEADING: &str = "; ---- ";

const SCREEN: &str = include_str!("../asm/screen.asm");
const BACKGROUND: &str = include_str!("../asm/background.asm");
const CLIP: &str = include_str!("../asm/clip.asm");
const SAVED: &str = include_str!("../asm/saved.asm");
const AUTOMASK: &str = include_str!("../asm/automask.asm");
const INPUT: &str = include_str!("../asm/input.asm");
const FRAME: &str = include_str!("../asm/frame.asm");
const LIST: &str = include_str!("../asm/list.asm");

pub fn library(machine: &Spectrum, sprites: &[Sprite<Style>], used: &Used) -> Library {
    let settings = &machine.settings;
    let mut library = Library::default();
    let listed = sprites.iter().filter(|sprite| used.contains(&sprite.entry.symbol("sprite")));
    let tallest = format!("\n__list_tallest equ {}\n", listed.map(reach).max().unwrap_or(0) + 1);
    let list = LIST.replace("\nsprite_list_update:", &format!("{tallest}sprite_list_update:"));
    for file in [SCREEN, BACKGROUND, CLIP, SAVED, AUTOMASK, INPUT, FRAME, &list] {
        library.pieces.extend(file.replace('\r', "").split(HEADING).skip(1).map(piece));
    }
    library.add(Piece::space("background", machine.background_size(sprites)).aligned(256));
    library.add(Piece::bytes("__key_names", KEY_NAMES.to_vec()));
    library.add(Piece { kind: RegionKind::Buffer, ..Piece::bytes("keys_map", settings.keys.clone()) });

    for name in ["__list_notes_a", "__list_notes_b"] {
        let each = if settings.list_clips { 7 } else { 5 };
        library.add(Piece::space(name, (settings.list_length * each + 1) as u32).within_page());
    }

    let largest = sprites.iter().filter(|sprite| is_erased(sprite, used)).map(record_size).max().unwrap_or(1);
    let records = settings.save_under.max(1);
    library.add(Piece::space("__saved", (records * largest) as u32));
    let limit = format!(
        "; Adding this to __saved_top carries when there is no room for the largest record.\n\
         __saved_limit:\n        dw (65535-__saved-{})&65535\n",
        (records - 1) * largest
    );
    library.add(Piece::source("__saved_limit", limit));
    library
}

fn piece(section: &str) -> Piece {
    let (heading, text) = section.split_once('\n').unwrap_or((section, ""));
    let mut words = heading.split(' ');
    let piece = Piece::source(words.next().unwrap_or_default(), text);
    words.fold(piece, |piece, word| match word {
        "aligned" => piece.aligned(256),
        "page" => piece.within_page(),
        "cold" => piece.cold(),
        "buffer" => Piece { kind: RegionKind::Buffer, ..piece },
        _ => unreachable!("`{word}` is no way to place a piece"),
    })
}
