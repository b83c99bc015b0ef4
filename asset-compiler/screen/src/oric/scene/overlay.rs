//! A second picture, or a layer of the first, that marks some of a scene.

use tapesmith_art::colour::{CLEAR, is_clear};
use tapesmith_art::{Image, Layers};
use tapesmith_source::Result;

use crate::cutting::Cutting;
use crate::job::{Job, open};
use crate::palette::{BLACK, Palette};

pub(super) struct Overlay<'a> {
    /// The scene's job, with this picture's file and place, for messages.
    pub job: Job<'a>,
    /// Clear where nothing is painted.
    pub image: Image,
    /// Whether the file had no clear pixels, so that black stood for them.
    pub is_on_black: bool,
}

impl<'a> Overlay<'a> {
    /// The layers that `key` names.
    pub fn layers(job: &Job, key: &str) -> Result<Vec<String>> {
        Ok(job.table.get(key)?.unwrap_or_default())
    }

    /// Reads the file that `file_key` names, or else the scene's own; and of it the layers that `layer_key`
    /// names, or else all. It is cut as the scene is.
    pub fn read(
        job: &Job<'a>,
        scene: &Cutting,
        file_key: &str,
        layer_key: Option<&str>,
    ) -> Result<Option<Overlay<'a>>> {
        let only = layer_key.map_or(Ok(Vec::new()), |key| Overlay::layers(job, key))?;
        let job = match (job.table.path(file_key)?, layer_key.filter(|_| !only.is_empty())) {
            (None, None) => return Ok(None),
            (Some(_), None) => job.about(job.table.file(file_key, job.files)?, file_key),
            (None, Some(key)) => job.about(job.file.clone(), key),
            (Some(_), Some(key)) => return Err(job.both(file_key, key)),
        };
        let layers = Layers { only, except: Vec::new() };
        let picture =
            open(job.files, &job.file, &layers).map_err(|error| error.or_at(job.place.clone()))?.picture;

        let (ours, theirs) = ((picture.width, picture.height), (scene.picture.width, scene.picture.height));
        if ours != theirs {
            let (path, other) = (picture.path.display(), scene.picture.path.display());
            let message =
                format!("{path} is {}x{}, but {other} is {}x{}", ours.0, ours.1, theirs.0, theirs.1);
            return Err(job.error(message).help("save both at one size, with nothing trimmed").into());
        }
        let mut pieces = scene.pieces.clone();
        pieces[0].image = pieces[0].image.min(picture.frames.len() - 1);
        let mut image = Cutting { picture: &picture, pieces, ..*scene }.image();

        let is_on_black = !image.pixels.iter().any(|&pixel| is_clear(pixel));
        for pixel in &mut image.pixels {
            if is_on_black && Palette::Oric.recognise(*pixel) == Some(BLACK) {
                *pixel = CLEAR;
            }
        }
        Ok(Some(Overlay { job, image, is_on_black }))
    }

    /// How many of a byte's six pixels are painted.
    pub fn painted(&self, at: usize) -> usize {
        self.image.pixels[6 * at..][..6].iter().filter(|&&pixel| !is_clear(pixel)).count()
    }
}
