//! The key `tiles`, which names the tiles that a program puts in place.

use tapesmith_art::map::Map;
use tapesmith_machine::Target;
use tapesmith_source::{Files, Result};

use crate::link::identifier;
use crate::manifest::{MapEntry, TileChoice};

/// A program gives a tile in one byte.
const MOST: usize = 0x100;

#[derive(Default)]
pub(super) struct NamedTiles {
    /// The place of each among the map's tiles, without repeats.
    pub places: Vec<u16>,
    /// `tile_NAME`, whose value is a place in `places`.
    pub constants: Vec<(String, i32)>,
}

impl NamedTiles {
    /// Reads the map, with the named tiles that no cell of it has.
    pub fn read_map(
        settings: &MapEntry,
        target: Target,
        files: &Files,
    ) -> Result<(Map, NamedTiles)> {
        let origin = &settings.origin;
        let choices = &settings.tiles.0;
        if choices.len() > MOST {
            let message = format!("at most {MOST} tiles have names, not {}", choices.len());
            return Err(origin.error("tiles", message).into());
        }
        let numbers = choices.iter().filter_map(|(_, choice)| match choice {
            TileChoice::Number(number) => Some(*number),
            TileChoice::Cell(..) => None,
        });
        let numbers: Vec<_> = numbers.collect();
        let map = Map::read_with_tiles(&settings.map, &numbers, target, files)
            .map_err(|error| error.or_at(origin.place()))?;

        let mut spare = map.spare_tiles.iter().copied();
        let mut named = NamedTiles::default();
        for (name, choice) in choices {
            let place = match *choice {
                TileChoice::Number(_) => spare.next().expect("each number has a tile"),
                TileChoice::Cell(column, row) if column < map.columns && row < map.rows => {
                    map.cells[row * map.columns + column]
                }
                TileChoice::Cell(column, row) => {
                    let message = format!(
                        "`{name}` is the cell {column},{row}, and the map's last is {},{}",
                        map.columns - 1,
                        map.rows - 1
                    );
                    let error = origin.error("tiles", message);
                    return Err(error.help("count tiles, not pixels, from 0").into());
                }
            };
            named.add(name, place);
        }
        Ok((map, named))
    }

    fn add(&mut self, name: &str, place: u16) {
        let known = self.places.iter().position(|&other| other == place);
        let number = known.unwrap_or_else(|| {
            self.places.push(place);
            self.places.len() - 1
        });
        self.constants.push((suffix(name), number as i32));
    }
}

/// What follows the map's name in the constant for a tile.
pub(super) fn suffix(name: &str) -> String {
    identifier(&format!("tile_{name}"))
}
