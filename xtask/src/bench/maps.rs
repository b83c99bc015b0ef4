//! A map as large as a released game's, and one ten times that.

use fastrand::Rng;
use tapesmith_art::Image;
use tapesmith_art::colour::spectrum_rgba;

use super::Bench;
use crate::Result;

pub fn maps(bench: &Bench) -> Result {
    let mut rng = Rng::with_seed(1);
    let ink = |x: usize, y: usize| (1 + (x / 8 + y / 8) % 7) as u8;
    let pixel = |x, y| spectrum_rgba(if rng.bool() { ink(x, y) } else { 0 }, false);
    bench.write("tiles.png", Image::from_fn(256, 256, pixel).to_png())?;
    for rooms in [45, 450] {
        let (width, height) = (80, 2 * rooms);
        let mut layer = |name: &str, tiles: u32| {
            let cells = (0..width * height).map(|_| rng.u32(..=tiles).to_string());
            let cells = cells.collect::<Vec<_>>().join(",");
            format!("<layer name='{name}'><data encoding='csv'>{cells}</data></layer>")
        };
        let layers = layer("art", 200) + &layer("walls", 4);
        let map = format!(
            "<map orientation='orthogonal' width='{width}' height='{height}' tilewidth='16' \
             tileheight='16'><tileset firstgid='1' tilewidth='16' tileheight='16'>\
             <image source='tiles.png'/></tileset>{layers}</map>"
        );
        bench.write("map.tmx", map)?;
        bench.processes(
            &format!("{rooms} rooms of 16x10 with flags, from .tmx to binary"),
            "tapesmith map map.tmx --target zx48 --layers art --flags walls --room 16x10 -o out/a.bin",
            &[],
        )?;
    }
    Ok(())
}

/// A project whose map is a picture of three tiles in stretches, with half of it empty.
pub fn scrolling_project(bench: &Bench, folder: &str, way: &str, size: (usize, usize)) -> Result {
    let is_ink = |x: usize, y: usize| {
        let tile = (x / 48 + 5 * (y / 16)).pow(2) % 11 % 6;
        tile < 3 && (x % 16 * (tile + 2) + y % 16 * 3) % 7 < 3
    };
    let pixel = |x, y| spectrum_rgba(if is_ink(x, y) { 7 } else { 0 }, false);
    let picture = Image::from_fn(size.0, size.1, pixel);
    bench.write(&format!("{folder}/cave.png"), picture.to_png())?;
    let source = " org $8000\nstart: call cave_scroll_start\n jp cave_scroll\n";
    bench.write(&format!("{folder}/main.asm"), source)?;
    let manifest = format!(
        "name = 'made'\ntarget = 'zx48'\n[program]\nsource = 'main.asm'\n\
         [runtime]\nwindow = {{ width = 224, height = 128 }}\n\
         [maps.cave]\nsource = 'cave.png'\nscroll = '{way}'\n"
    );
    bench.write(&format!("{folder}/tapesmith.toml"), manifest)
}
