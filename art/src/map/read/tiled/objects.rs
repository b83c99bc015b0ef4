//! Tiled's objects, with what they inherit from templates and tiles.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::Value;
use tapesmith_source::Result;

use super::tilesets::{class, properties};
use super::{GID, Reader};
use crate::map::document::{CLASS, Look, Properties, TileArt};
use crate::map::read::json::{Members, open, rounded};
use crate::map::{FieldValue, Object};
use crate::settings::Size;

/// The shapes that are lists of points.
const OUTLINES: [&str; 2] = ["polygon", "polyline"];

#[derive(Default)]
pub struct Template {
    object: Value,
    look: Option<Look>,
    /// The corners of its shape, which are measured again for each object.
    points: usize,
}

impl Reader<'_> {
    pub(super) fn object(&mut self, own: &Value, layer: &str) -> Result<Object> {
        let template = self.template(own.text("template"))?;
        let holder = |key: &str| {
            if own[key].is_null() {
                &template.object
            } else {
                own
            }
        };
        let look = match own.real("gid") {
            Some(gid) => self.look(gid as u32),
            None => template.look,
        };

        let mut fields = BTreeMap::new();
        if let Some(look) = look {
            let tileset = &self.document.tilesets[usize::from(look.tileset)];
            fields.insert("tile".into(), FieldValue::Number(i64::from(look.tile) + 1));
            fields.extend(
                tileset
                    .properties
                    .get(&look.tile)
                    .into_iter()
                    .flatten()
                    .cloned(),
            );
        }
        let tile_class = match fields.remove(CLASS) {
            Some(FieldValue::Text(class)) => class,
            _ => String::new(),
        };
        fields.extend(properties(&template.object["properties"]));
        fields.extend(properties(&own["properties"]));
        let classes = [class(own), class(&template.object), &tile_class];
        let class = classes.into_iter().find(|class| !class.is_empty());
        for (name, value) in self.classes.defaults(class.unwrap_or_default()) {
            fields.entry(name.clone()).or_insert_with(|| value.clone());
        }
        let fields: Properties = fields.into_iter().collect();
        self.budget.fields += 1 + fields.len() + template.points;
        self.budget.check(&self.document)?;

        let name = holder("name").name("name");
        let word = if name.contains(' ') { "" } else { name };
        let kinds = [class.unwrap_or(word), layer];
        let [x, y, width, height] = self.bounds(own, &holder, look);
        Ok(Object {
            kind: kinds
                .into_iter()
                .find(|kind| !kind.is_empty())
                .unwrap_or("object")
                .into(),
            name: name.into(),
            layer: layer.into(),
            id: own.real("id").map_or(String::new(), |id| id.to_string()),
            x,
            y,
            width,
            height,
            fields,
            may_lack_defaults: class.is_some() && !self.classes.are_known(),
        })
    }

    /// The corner and size of the upright box around an object's shape.
    fn bounds<'v>(
        &self,
        own: &Value,
        holder: &dyn Fn(&str) -> &'v Value,
        look: Option<Look>,
    ) -> [i32; 4] {
        let real = |key: &str| holder(key).real(key).unwrap_or(0.0);
        let (mut width, mut height) = (real("width"), real("height"));
        let (mut left, mut top) = (0.0, 0.0);
        if let Some(look) = look {
            let tileset = &self.document.tilesets[usize::from(look.tileset)];
            // Old files leave a tile's size out.
            if (width, height) == (0.0, 0.0) {
                let Size(across, down) = match tileset.art {
                    TileArt::Sheet { size, .. } => size,
                    _ => self.grid,
                };
                (width, height) = (across as f64, down as f64);
            }
            let (across, down) = self.alignments[usize::from(look.tileset)];
            left = tileset.offset.0 as f64 - width * across;
            top = tileset.offset.1 as f64 - height * down;
        }
        let points = OUTLINES.into_iter().flat_map(|key| holder(key).list(key));
        let at = |point: &Value, key| point.real(key).unwrap_or(0.0);
        let mut points: Vec<_> = points
            .map(|point| (at(point, "x"), at(point, "y")))
            .collect();
        if points.is_empty() {
            let (right, bottom) = (left + width, top + height);
            points = vec![(left, top), (right, top), (left, bottom), (right, bottom)];
        }
        let (sin, cos) = real("rotation").to_radians().sin_cos();
        let span = |along: &dyn Fn(&(f64, f64)) -> f64| {
            let places = || points.iter().map(|point| rounded(along(point)) as i32);
            let first = places().min().unwrap_or(0);
            (first, places().max().unwrap_or(0) - first)
        };
        let (x, width) = span(&|(x, y)| at(own, "x") + x * cos - y * sin);
        let (y, height) = span(&|(x, y)| at(own, "y") + x * sin + y * cos);
        [x, y, width, height]
    }

    /// The template of that name, which is empty for none.
    fn template(&mut self, name: &str) -> Result<Rc<Template>> {
        if let Some(known) = self.templates.get(name) {
            return Ok(Rc::clone(known));
        }
        let mut template = Template::default();
        if !name.is_empty() {
            let (path, file) = open(self.files, &self.document.path, name)?;
            if let Some(gid) = file["object"].real("gid") {
                let tileset = self.add_tileset(&path, &file["tileset"])?;
                let first = file["tileset"].count("firstgid") as u32;
                template.look = Some(Look::plain(
                    tileset,
                    (gid as u32 & GID).saturating_sub(first),
                ));
            }
            template.points = OUTLINES
                .iter()
                .map(|key| file["object"].list(key).len())
                .sum();
            template.object = file["object"].clone();
        }
        Ok(Rc::clone(
            self.templates.entry(name.into()).or_insert(template.into()),
        ))
    }
}

/// Where a tile object's position is in its box, across and down.
pub fn alignment(tileset: &Value) -> (f64, f64) {
    let name = match tileset.text("objectalignment") {
        "" | "unspecified" => "bottomleft",
        name => name,
    };
    let along = |start: &str, end: &str| match (name.contains(start), name.contains(end)) {
        (true, _) => 0.0,
        (_, true) => 1.0,
        _ => 0.5,
    };
    (along("left", "right"), along("top", "bottom"))
}
