//! LDtk's projects, with their levels inside or in files of their own. The editor saves its
//! auto-layers as plain tiles, so no rule is run here.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::Path;

use serde_json::Value;
use tapesmith_source::{Files, Result};

use super::json::{Budget, Members, beside, field_value, open, rounded};
use crate::map::document::{
    Columns, Document, FLIP_X, FLIP_Y, Layer, LayerKind, Level, Look, Numbers, PictureFile, Placed,
    Properties, TileArt, Tileset,
};
use crate::map::plan::offer;
use crate::map::{FieldValue, MapSettings, Object};
use crate::settings::Size;

pub fn is_ldtk(value: &Value) -> bool {
    value["defs"].is_object() || value["layerInstances"].is_array()
}

struct Reader<'a> {
    document: Document,
    /// The definitions of layers, tilesets and enumerations, by their `uid`.
    definitions: HashMap<i64, &'a Value>,
    /// Each tileset's place in the document, by its `uid` and the anchor that a layer gives it.
    tilesets: HashMap<(i64, (i64, i64)), usize>,
    budget: Budget,
}

pub fn read(
    path: &Path,
    project: &Value,
    settings: &MapSettings,
    files: &Files,
) -> Result<Document> {
    let lists = ["layers", "tilesets", "enums", "externalEnums"];
    let definitions = lists.into_iter().flat_map(|key| project["defs"].list(key));
    let mut reader = Reader {
        document: Document {
            path: path.to_owned(),
            ..Document::default()
        },
        definitions: definitions.map(|one| (one.whole("uid"), one)).collect(),
        tilesets: HashMap::new(),
        budget: Budget::default(),
    };
    if !project["defs"].is_object() {
        let level = settings.origin.spell("level", project.name("identifier"));
        let error = reader
            .document
            .error("it is one level of an LDtk project, without the tilesets");
        return Err(error
            .help(format!("name the .ldtk file, with `{level}`"))
            .into());
    }
    let worlds = std::iter::once(project).chain(project.list("worlds"));
    let all = worlds.enumerate().flat_map(|(number, world)| {
        world
            .list("levels")
            .iter()
            .map(move |level| (number, world, level))
    });
    let is_wanted = |level: &Value| {
        let name = level.name("identifier");
        settings
            .level
            .as_ref()
            .is_none_or(|wanted| wanted.eq_ignore_ascii_case(name))
    };
    for (number, world, level) in all.clone().filter(|(.., level)| is_wanted(level)) {
        let is_listed = world.text("worldLayout").starts_with("Linear");
        reader.document.levels.push(Level {
            name: level.name("identifier").into(),
            start: (0, 0),
            plane: (number, level.whole("worldDepth")),
            size: Size(level.count("pxWid"), level.count("pxHei")),
            place: if is_listed {
                (0, 0)
            } else {
                (level.whole("worldX"), level.whole("worldY"))
            },
        });
        match level.text("externalRelPath") {
            "" => reader.add_layers(level)?,
            name => reader.add_layers(&open(files, path, name)?.1)?,
        }
        reader.budget.check(&reader.document)?;
    }
    if let Some(name) = settings
        .level
        .as_ref()
        .filter(|_| reader.document.levels.is_empty())
    {
        let message = format!("{} has no level {name:?}", path.display());
        let known = all.map(|(.., level)| level.name("identifier"));
        return Err(offer(
            settings.origin.error("level", message),
            name,
            known.collect(),
        )
        .into());
    }
    Ok(reader.document)
}

impl<'a> Reader<'a> {
    fn definition(&self, uid: i64) -> &'a Value {
        self.definitions.get(&uid).copied().unwrap_or(&Value::Null)
    }

    /// Adds the layers of the latest level.
    fn add_layers(&mut self, level: &Value) -> Result<()> {
        for value in level.list("layerInstances").iter().rev() {
            let is_visible = value.truth("visible") != Some(false);
            let mut layer = Layer::root().child(value.name("__identifier"), is_visible);
            layer.level = self.document.levels.len() - 1;
            layer.offset = (
                value.whole("__pxTotalOffsetX"),
                value.whole("__pxTotalOffsetY"),
            );
            layer.tint[3] = value.opacity("__opacity");
            let side = value.count("__gridSize").max(1);
            let definition = self.definition(value.whole("layerDefUid"));
            if value.text("__type") == "Entities" {
                layer.kind = LayerKind::Objects;
                let entities = value.list("entityInstances").iter();
                layer.objects = entities.map(|one| entity(one, &layer.name, side)).collect();
            } else {
                layer.grid = Some(Size(side, side));
                self.fill(&mut layer, value, definition)?;
            }
            if value.text("__type") == "IntGrid" {
                layer.numbers = Some(int_grid(value, definition, side));
            }
            self.budget.squares += layer.tiles.len() + value.list("intGridCsv").len();
            self.budget.fields += layer
                .objects
                .iter()
                .map(|one| 1 + one.fields.len())
                .sum::<usize>();
            self.document.layers.push(layer);
            self.budget.check(&self.document)?;
        }
        Ok(())
    }

    fn fill(&mut self, layer: &mut Layer, value: &Value, definition: &Value) -> Result<()> {
        let mut tiles = value
            .list("gridTiles")
            .iter()
            .chain(value.list("autoLayerTiles"))
            .peekable();
        // LDtk keeps the tiles of a layer whose tileset was taken away, and does not show them.
        if tiles.peek().is_none() || value["__tilesetDefUid"].is_null() {
            return Ok(());
        }
        let uid = value.whole("__tilesetDefUid");
        let sheet = self.definition(uid);
        let Some(Size(side, _)) = sheet.size("tileGridSize", "tileGridSize") else {
            let layer = self.document.describe(layer);
            let error = self
                .document
                .error(format!("the tileset of {layer} is missing"));
            return Err(error.help("save it again from LDtk").into());
        };
        let (margin, pitch) = (sheet.count("padding"), side + sheet.count("spacing"));
        let columns = sheet
            .count("pxWid")
            .saturating_sub(2 * margin)
            .div_ceil(pitch)
            .max(1);
        let halves = |key| rounded(2.0 * definition.real(key).unwrap_or(0.0)).clamp(0, 2);
        let anchor = (halves("tilePivotX"), halves("tilePivotY"));
        let next = self.document.tilesets.len();
        let tileset = *self.tilesets.entry((uid, anchor)).or_insert(next);
        if tileset == next {
            let art = match sheet.text("relPath") {
                "" => TileArt::Missing("is built into LDtk, or has no picture".into()),
                name => TileArt::Sheet {
                    picture: PictureFile {
                        path: beside(&self.document.path, name),
                        ..PictureFile::default()
                    },
                    size: Size(side, side),
                    margin,
                    spacing: pitch - side,
                    columns: Columns::Exactly(columns),
                },
            };
            let name = sheet.name("identifier").into();
            let properties = self.tags(sheet);
            self.document.tilesets.push(Tileset {
                name,
                art,
                anchor,
                offset: (0, 0),
                properties,
            });
        }
        for tile in tiles {
            let [x, y] = pair(tile, "px");
            let [column, row] =
                pair(tile, "src").map(|at| (at as usize).saturating_sub(margin) / pitch);
            let number = row.saturating_mul(columns).saturating_add(column);
            let look = Look {
                flips: tile.count("f") as u8 & (FLIP_X | FLIP_Y),
                opacity: tile.opacity("a"),
                ..Look::plain(tileset, number.try_into().unwrap_or(u32::MAX))
            };
            layer.tiles.push(Placed {
                x: x as i32,
                y: y as i32,
                look,
            });
        }
        Ok(())
    }

    /// A tile's tags, as a property that has the enumeration's name and as one for each tag.
    fn tags(&self, sheet: &Value) -> BTreeMap<u32, Properties> {
        let mut by_tile = BTreeMap::<u32, BTreeSet<&str>>::new();
        for tag in sheet.list("enumTags") {
            for tile in tag.list("tileIds").iter().filter_map(Value::as_u64) {
                by_tile
                    .entry(tile as u32)
                    .or_default()
                    .insert(tag.name("enumValueId"));
            }
        }
        let name = self
            .definition(sheet.whole("tagsSourceEnumUid"))
            .name("identifier");
        let properties = |tags: BTreeSet<&str>| {
            let tags: Vec<_> = tags.into_iter().collect();
            let each = tags.iter().map(|&tag| (tag.into(), FieldValue::Number(1)));
            each.chain([(name.into(), FieldValue::Text(tags.join(",")))])
                .collect()
        };
        by_tile
            .into_iter()
            .map(|(tile, tags)| (tile, properties(tags)))
            .collect()
    }
}

fn pair(owner: &Value, key: &str) -> [f64; 2] {
    let far = super::json::FAR as f64;
    [0, 1].map(|index| owner[key][index].as_f64().unwrap_or(0.0).clamp(-far, far))
}

fn int_grid(layer: &Value, definition: &Value, side: usize) -> Numbers {
    let mut numbers = Numbers::default();
    let columns = layer.count("__cWid").max(1);
    let corner = |at: usize| ((at % columns * side) as i64, (at / columns * side) as i64);
    for (at, number) in layer.list("intGridCsv").iter().enumerate() {
        let number = number.as_u64().unwrap_or(0).try_into().unwrap_or(u32::MAX);
        if number != 0 {
            numbers.squares.push((corner(at), number));
        }
    }
    // Before LDtk 0.8, the values counted from 0 and only full squares were saved.
    if layer["intGridCsv"].is_null() {
        let square = |one: &Value| (corner(one.count("coordId")), one.count("v") as u32 + 1);
        numbers
            .squares
            .extend(layer.list("intGrid").iter().map(square));
    }
    for (place, value) in (1..).zip(definition.list("intGridValues")) {
        let number = value.real("value").map_or(place, |number| number as u32);
        if !value.name("identifier").is_empty() {
            numbers
                .names
                .push((value.name("identifier").into(), number));
        }
    }
    numbers
}

fn entity(value: &Value, layer: &str, side: usize) -> Object {
    let ([x, y], [across, down]) = (pair(value, "px"), pair(value, "__pivot"));
    let length = |key| rounded(value.real(key).unwrap_or(side as f64)).max(0) as f64;
    let (width, height) = (length("width"), length("height"));
    let mut fields = Vec::new();
    for field in value.list("fieldInstances") {
        let name = field.name("__identifier");
        let Some(items) = field["__value"].as_array() else {
            fields.extend(field_of(&field["__value"], side).map(|value| (name.into(), value)));
            continue;
        };
        fields.push((
            format!("{name}_count"),
            FieldValue::Number(items.len() as i64),
        ));
        for (index, item) in items.iter().enumerate() {
            fields.extend(field_of(item, side).map(|value| (format!("{name}_{index}"), value)));
        }
    }
    Object {
        kind: Some(value.name("__identifier"))
            .filter(|kind| !kind.is_empty())
            .unwrap_or("object")
            .into(),
        name: String::new(),
        layer: layer.into(),
        id: value.text("iid").into(),
        x: rounded(x - across * width) as i32,
        y: rounded(y - down * height) as i32,
        width: width as i32,
        height: height as i32,
        fields,
        may_lack_defaults: false,
    }
}

fn field_of(value: &Value, side: usize) -> Option<FieldValue> {
    let pixel = |key| {
        value
            .real(key)
            .map(|square| rounded(square * side as f64) as i32)
    };
    match (pixel("cx"), pixel("cy"), value["entityIid"].as_str()) {
        (Some(x), Some(y), _) => Some(FieldValue::Point(x, y)),
        (.., Some(id)) => Some(FieldValue::Object(id.into())),
        _ => field_value(value),
    }
}
