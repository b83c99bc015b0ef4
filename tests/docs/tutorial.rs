//! docs/tutorial.md, from top to bottom.

use tapesmith_art::read_picture;
use tapesmith_source::Files;

use crate::page::{Page, root};
use crate::reader::Reader;

#[test]
fn the_tutorial_can_be_followed() {
    let mut reader = Reader::new();
    for block in &Page::read("docs/tutorial.md").blocks {
        reader.follow(block);
    }
    let folder = reader.folder;

    // The page's pictures are those that its commands make. TAPESMITH_UPDATE=1 renews them.
    for name in ["frames.png", "duck.gif"] {
        let made = folder.path(&format!("duck/{name}"));
        let shown = root().join("docs/pictures").join(name);
        if std::env::var_os("TAPESMITH_UPDATE").is_some() {
            std::fs::copy(&made, &shown).unwrap();
        }
        let [made, shown] = [made, shown].map(|path| {
            read_picture(&Files::new(), &path)
                .unwrap()
                .frames
                .pop()
                .unwrap()
        });
        assert!(made.pixels == shown.pixels, "{name} is stale");
    }

    // What the page's own tests leave out: the other edges, and the Oric's.
    for (game, keys, x) in [
        ("duck", "o+q 200", 0),
        ("duck", "p 200", 240),
        ("drake", "left 99", 6),
        ("drake", "right 200", 228),
    ] {
        let manifest = format!("{game}/tapesmith.toml");
        let test =
            format!("[[test]]\nname = '{keys}'\nkeys = '{keys}'\nmemory = {{ hero_x = {x} }}\n");
        folder.write(&manifest, folder.text(&manifest) + &test);
    }
    folder.ok("test duck --only 200");
    folder.ok("test drake");
}
