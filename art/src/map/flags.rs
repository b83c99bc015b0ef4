//! Each cell's flags, from layers, IntGrids or the properties of tiles.

use std::collections::BTreeSet;

use tapesmith_source::{Diagnostic, Error, Result};

use super::FieldValue;
use super::document::{CLASS, Layer, LayerKind, Look, Point, Properties, find};
use super::flatten::Numbering;
use super::plan::Plan;

#[derive(Default)]
pub struct Flags {
    pub cells: Vec<u8>,
    pub names: Vec<(String, u8)>,
    pub are_bits: bool,
}

pub fn read(plan: &Plan) -> Result<Flags> {
    let sources = &plan.settings.flags;
    if sources.len() > 8 {
        let origin = &plan.settings.origin;
        let key = origin.name("flags");
        let message = format!("`{key}` has {} names, but a cell has 8 bits", sources.len());
        return Err(origin.error("flags", message).into());
    }
    if sources.is_empty() {
        return Ok(Flags::default());
    }
    let mut all = Flags {
        are_bits: true,
        ..Flags::blank(plan)
    };
    for (bit, name) in sources.iter().enumerate() {
        let mut reader = Reader {
            plan,
            flags: Flags::blank(plan),
            is_truth: sources.len() > 1,
        };
        reader.read(name)?;
        if sources.len() == 1 {
            return Ok(reader.flags);
        }
        all.names.push((name.clone(), 1 << bit));
        for (cell, flag) in all.cells.iter_mut().zip(reader.flags.cells) {
            *cell |= u8::from(flag != 0) << bit;
        }
    }
    Ok(all)
}

impl Flags {
    fn blank(plan: &Plan) -> Flags {
        Flags {
            cells: vec![0; plan.columns * plan.rows],
            ..Flags::default()
        }
    }
}

/// Reads one of the names in `flags`.
struct Reader<'a> {
    plan: &'a Plan<'a>,
    flags: Flags,
    /// Whether it only matters that a number is not 0.
    is_truth: bool,
}

impl<'a> Reader<'a> {
    fn read(&mut self, name: &str) -> Result<()> {
        let document = self.plan.document;
        let has_squares = |layer: &&Layer| layer.kind == LayerKind::Tiles && layer.grid.is_some();
        let layers = || document.layers.iter().filter(has_squares);
        if layers().any(|layer| layer.depth_of(name).is_some()) {
            let mut names = BTreeSet::new();
            for layer in layers().filter(|layer| layer.is_chosen_by(name)) {
                self.read_layer(layer, &mut names)?;
            }
            let fitting = |(number, name)| Some((name, u8::try_from(number).ok()?));
            self.flags.names = names.into_iter().filter_map(fitting).collect();
            return Ok(());
        }
        if self
            .tiles()
            .any(|properties| find(properties, name).is_some())
        {
            return self.read_property(name);
        }
        let properties = self.tiles().flatten().map(|(name, _)| &name[..]);
        let known = layers().map(|layer| &layer.name[..]).chain(properties);
        let noun = "tile layer, IntGrid or tile property";
        Err(self.plan.unknown("flags", noun, name, known.collect()))
    }

    /// The properties of every tile that has any.
    fn tiles(&self) -> impl Iterator<Item = &'a Properties> + use<'a> {
        let tilesets = self.plan.document.tilesets.iter();
        tilesets.flat_map(|tileset| tileset.properties.values())
    }

    fn read_layer(&mut self, layer: &Layer, names: &mut BTreeSet<(u32, String)>) -> Result<()> {
        if let Some(numbers) = &layer.numbers {
            names.extend(
                numbers
                    .names
                    .iter()
                    .map(|(name, number)| (*number, name.clone())),
            );
            for &(corner, number) in &numbers.squares {
                self.set(layer, corner, number.into())?;
            }
            return Ok(());
        }
        let mut tilesets = BTreeSet::new();
        for placed in &layer.tiles {
            self.set(layer, placed.corner(), i64::from(placed.look.tile) + 1)?;
            tilesets.insert(usize::from(placed.look.tileset));
        }
        for tileset in tilesets {
            for (&tile, properties) in &self.plan.document.tilesets[tileset].properties {
                names.extend(tile_name(properties).map(|name| (tile.saturating_add(1), name)));
            }
        }
        Ok(())
    }

    fn read_property(&mut self, name: &str) -> Result<()> {
        let values = || self.tiles().filter_map(|properties| find(properties, name));
        let mut known = Numbering::new();
        for word in values().flat_map(words) {
            known.number(word);
        }
        let known = known.into_values();
        let is_truth = |value: &FieldValue| matches!(value, FieldValue::Number(0 | 1));
        if known.len() > 255 {
            let message = format!(
                "the property {name:?} has {} values, of 255 at most",
                known.len()
            );
            return Err(self.plan.document.error(message).into());
        } else if !known.is_empty() {
            let are_bits = known.len() <= 8;
            let flag = |index: usize| {
                if are_bits {
                    1 << index
                } else {
                    index as u8 + 1
                }
            };
            let names = known
                .iter()
                .enumerate()
                .map(|(at, &word)| (word.into(), flag(at)));
            (self.flags.names, self.flags.are_bits) = (names.collect(), are_bits);
        } else if values().all(is_truth) {
            (self.flags.names, self.flags.are_bits) = (vec![(name.into(), 1)], true);
        }

        for &(layer, _) in &self.plan.drawn {
            for placed in &layer.tiles {
                let blame = |error| self.plan.document.blame(error, layer, placed.corner());
                if let Some(number) = self.value(placed.look, name, &known).map_err(blame)? {
                    self.set(layer, placed.corner(), number)?;
                }
            }
        }
        Ok(())
    }

    /// The flags that a tile's property gives, where `known` are all the words that it holds.
    fn value(&self, look: Look, name: &str, known: &[&str]) -> Result<Option<i64>> {
        let fault = |why: &str| Err(Diagnostic::error(format!("its {name:?} {why}")).into());
        let Some(value) = self.plan.document.property(look, name) else {
            return Ok(None);
        };
        match value {
            FieldValue::Number(number) if known.is_empty() || *number == 0 => Ok(Some(*number)),
            FieldValue::Number(_) => fault("is a number, but other tiles have names there"),
            FieldValue::Text(_) if !self.flags.are_bits && words(value).count() > 1 => {
                fault("has several names, which needs a property with at most 8 different ones")
            }
            FieldValue::Text(_) => {
                let places = words(value).filter_map(|word| known.iter().position(|&w| w == word));
                Ok(Some(places.fold(0, |all, at| {
                    all | i64::from(self.flags.names[at].1)
                })))
            }
            _ => fault("is not a whole number, a truth value or a name"),
        }
    }

    /// Gives a number to the cells whose middles are in a square. Bits add to those from the layers
    /// below, and other numbers replace them.
    fn set(&mut self, layer: &Layer, corner: Point, number: i64) -> Result<()> {
        let number = if self.is_truth {
            i64::from(number != 0)
        } else {
            number
        };
        let flag = u8::try_from(number).map_err(|_| {
            let error = Diagnostic::error(format!("its flag is {number}, but flags are 0 to 255"));
            let help = "use a smaller number, or one of the first 255 tiles of a tileset";
            self.plan
                .document
                .blame(Error::from(error.help(help)), layer, corner)
        })?;
        let origin = self.plan.origin(layer);
        let (x, y) = (origin.0 + corner.0, origin.1 + corner.1);
        let size = layer
            .grid
            .map_or((0, 0), |grid| (grid.0 as i64, grid.1 as i64));
        let (width, height) = self.plan.cell_size();
        for (cell, (left, top)) in self.plan.cells_under(layer, (x, y), size) {
            let holds_middle = (x..x + size.0).contains(&(left + width / 2))
                && (y..y + size.1).contains(&(top + height / 2));
            let cell = &mut self.flags.cells[cell];
            if holds_middle {
                *cell = if self.flags.are_bits {
                    *cell | flag
                } else {
                    flag
                };
            }
        }
        Ok(())
    }
}

/// The names in a value. Tiled puts commas between the flags of an enumeration.
fn words(value: &FieldValue) -> impl Iterator<Item = &str> {
    let text = match value {
        FieldValue::Text(text) => text,
        _ => "",
    };
    text.split(',')
        .map(str::trim)
        .filter(|word| !word.is_empty())
}

fn tile_name(properties: &Properties) -> Option<String> {
    match find(properties, "name").or(find(properties, CLASS))? {
        FieldValue::Text(name) if !name.is_empty() => Some(name.clone()),
        _ => None,
    }
}
