//! The classes of a Tiled project. A map leaves out each field that still has its class's default.

use std::collections::HashMap;

use serde_json::Value;
use tapesmith_source::{Files, Result};

use super::tilesets::properties;
use crate::map::document::{CLASS, Properties, find};
use crate::map::read::json::{Members, parse};
use crate::map::{FieldValue, MapSettings};

/// The most default fields that are taken from one class. A record could not hold more.
const MAX_DEFAULTS: usize = 256;

/// Each class's default fields, if there is a project.
pub struct Classes(Option<HashMap<String, Properties>>);

impl Classes {
    pub fn read(settings: &MapSettings, files: &Files) -> Result<Classes> {
        let Some(path) = &settings.project else {
            return Ok(Classes(None));
        };
        let project = parse(&settings.origin.read("project", path, files)?)?;
        if !project["propertyTypes"].is_array() {
            let message = format!(
                "{} is not a project from Tiled 1.8 or later",
                path.display()
            );
            return Err(settings.origin.error("project", message).into());
        }
        let types = project.list("propertyTypes").iter();
        let own = |class: &Value| properties(&class["members"]);
        let plain: HashMap<_, _> = types
            .clone()
            .map(|class| (class.name("name"), own(class)))
            .collect();
        // A member that is itself of a class has that class's defaults under its own.
        let whole = |class: &Value| {
            let inner = class.list("members").iter().flat_map(|member| {
                let defaults = plain.get(member.name("propertyType")).into_iter().flatten();
                defaults
                    .map(|(name, value)| (format!("{}_{name}", member.name("name")), value.clone()))
            });
            let all = own(class).into_iter().chain(inner);
            (class.name("name").into(), all.take(MAX_DEFAULTS).collect())
        };
        Ok(Classes(Some(types.map(whole).collect())))
    }

    pub fn are_known(&self) -> bool {
        self.0.is_some()
    }

    /// Where a name comes twice, the first holds.
    pub fn defaults(&self, class: &str) -> &[(String, FieldValue)] {
        let known = self.0.as_ref().and_then(|classes| classes.get(class));
        known.map_or(&[], Vec::as_slice)
    }

    /// Gives a tile the defaults of its class that it lacks.
    pub fn complete(&self, properties: &mut Properties) {
        let Some(FieldValue::Text(class)) = find(properties, CLASS).cloned() else {
            return;
        };
        for (name, value) in self.defaults(&class) {
            if find(properties, name).is_none() {
                properties.push((name.clone(), value.clone()));
            }
        }
    }
}
