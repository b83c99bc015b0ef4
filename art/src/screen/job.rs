//! One picture to convert: its file, its settings, and how to speak of both to the user.

use std::path::Path;
use std::sync::Arc;

use tapesmith_machine::Target;
use tapesmith_source::{Diagnostic, Error, File, Files, Origin, Place, Result, has_extension};

use super::fit::Fit;
use super::oric::{hir, ula};
use super::settings::{FitSettings, NamedAlone, ScreenSettings};
use crate::settings::PictureSettings;
use crate::{Layers, Picture, Rgba, read_layers};

#[derive(Clone)]
pub(crate) struct Job<'a> {
    pub origin: &'a Origin,
    pub picture: &'a PictureSettings,
    pub fit: Fit,
    pub paper: Option<Rgba>,
    /// The level from which a shade is BRIGHT, if the user gave it or it has been settled.
    pub bright: Option<u8>,
    pub files: &'a Files,
    pub file: Arc<File>,
    /// Where the file is named.
    pub place: Option<Place>,
    /// For a picture that is named alone, with no table of settings: the text around a setting that
    /// would give it one.
    wrapping: Option<(String, String)>,
}

/// A file's picture, and its bytes if it is an Oric screen.
pub(crate) struct Opened {
    pub picture: Picture,
    pub hires: Option<Vec<u8>>,
}

impl<'a> Job<'a> {
    pub fn new(
        picture: &'a PictureSettings,
        fit: &FitSettings,
        files: &'a Files,
    ) -> Result<Job<'a>> {
        let origin = &picture.origin;
        Ok(Job {
            origin,
            picture,
            fit: match fit {
                FitSettings { dither: true, .. } => Fit::Dither,
                FitSettings { nearest: true, .. } => Fit::Nearest,
                _ => Fit::Exact,
            },
            paper: fit.paper.map(|paper| paper.0),
            bright: fit.bright,
            files,
            file: origin.read("source", &picture.source, files)?,
            place: origin.place_of("source"),
            wrapping: None,
        })
    }

    /// A screen that is named in a table whose other keys are not about it.
    pub(super) fn alone(
        settings: &'a ScreenSettings,
        named: &NamedAlone,
        target: Target,
        files: &'a Files,
    ) -> Result<Job<'a>> {
        let NamedAlone { origin, key, name } = named;
        let place = origin.place_of(key);
        let job = Job::new(&settings.picture, &settings.fit, files)
            .map_err(|error| error.or_at(place.clone()))?;
        let wrapping = if origin.is_flags() {
            let extension = target.platform().screen.extension;
            (
                format!("tapesmith screen {name} --target {target} "),
                format!(" -o fixed.{extension}"),
            )
        } else {
            (format!("{key} = {{ source = {name:?}, "), " }".into())
        };
        Ok(Job {
            origin: &settings.origin,
            place,
            wrapping: Some(wrapping),
            ..job
        })
    }

    /// The same job, about another file, which `key` names.
    pub fn about(&self, file: Arc<File>, key: &str) -> Job<'a> {
        Job {
            file,
            place: self.origin.place_of(key),
            wrapping: None,
            ..self.clone()
        }
    }

    /// The error for two keys that rule each other out.
    pub fn both(&self, first: &str, second: &str) -> Error {
        let message = format!(
            "give `{}` or `{}`, not both",
            self.origin.name(first),
            self.origin.name(second)
        );
        self.origin.error(second, message).into()
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }

    /// A setting as this user would write it, in backticks.
    pub fn spell(&self, key: &str, value: &str) -> String {
        let (before, after) = self.wrapping.clone().unwrap_or_default();
        format!("`{before}{}{after}`", self.origin.spell(key, value))
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place.clone())
    }

    /// Reads the picture, without the layers in `except`.
    pub fn open(&self, except: Vec<String>) -> Result<Opened> {
        let only = self.picture.layers.clone();
        let opened = open(self.files, &self.file, &Layers { only, except })
            .map_err(|error| error.or_at(self.place.clone()))?;
        let picture = self.picture.reduce(opened.picture)?;
        Ok(Opened { picture, ..opened })
    }

    /// The same for a whole screen of this size, whose enlargement needs no setting.
    pub fn open_screen(&self, except: Vec<String>, size: (usize, usize)) -> Result<Opened> {
        let mut opened = self.open(except)?;
        if self.picture.rect.is_none() && self.picture.scale.is_none() {
            opened.picture = opened.picture.restored_to(size);
        }
        Ok(opened)
    }
}

/// Reads a picture in any format.
pub(crate) fn open(files: &Files, file: &File, layers: &Layers) -> Result<Opened> {
    // With layers, the art reader says that this format has none.
    if !has_extension(file.path(), "hir") || !layers.only.is_empty() || !layers.except.is_empty() {
        return Ok(Opened {
            picture: read_layers(files, file.path(), layers)?,
            hires: None,
        });
    }
    let bytes = hir::read(file)?;
    let picture = Picture {
        path: file.path().into(),
        ..Picture::new(vec![ula::show(bytes, ula::COLUMNS)])
    };
    Ok(Opened {
        picture,
        hires: Some(bytes.to_vec()),
    })
}
