//! A second picture, or a layer of the first, that marks some of a scene.

use std::path::PathBuf;

use crate::colour::{CLEAR, is_clear};
use crate::{Image, Layers};
use tapesmith_source::Result;

use crate::screen::cutting::Cutting;
use crate::screen::job::{Job, open};
use crate::screen::palette::{BLACK, Shades};

pub(super) struct Overlay<'a> {
    /// The scene's job, with this picture's file and place, for messages.
    pub job: Job<'a>,
    /// Clear where nothing is painted.
    pub image: Image,
    /// Whether the file had no clear pixels, so that black stood for them.
    pub is_on_black: bool,
}

impl<'a> Overlay<'a> {
    /// Reads the file that one key names, or else the layers of the scene's own file that another
    /// names. It is cut as the scene is.
    pub fn read(
        job: &Job<'a>,
        scene: &Cutting,
        (file_key, file): (&str, &Option<PathBuf>),
        (layer_key, layers): (&str, &[String]),
    ) -> Result<Option<Overlay<'a>>> {
        let job = match (file, layers) {
            (None, []) => return Ok(None),
            (Some(path), []) => job.about(job.origin.read(file_key, path, job.files)?, file_key),
            (None, _) => job.about(job.file.clone(), layer_key),
            (Some(_), _) => return Err(job.both(file_key, layer_key)),
        };
        let layers = Layers {
            only: layers.to_vec(),
            except: Vec::new(),
        };
        let picture = open(job.files, &job.file, &layers)
            .map_err(|error| error.or_at(job.place.clone()))?
            .picture;

        let theirs = (scene.picture.width, scene.picture.height);
        let picture = picture.restored_to(theirs);
        let ours = (picture.width, picture.height);
        if ours != theirs {
            let path = picture.path.display();
            let other = scene.picture.path.display();
            let message = format!(
                "{path} is {}x{}, but {other} is {}x{}",
                ours.0, ours.1, theirs.0, theirs.1
            );
            return Err(job
                .error(message)
                .help("save both at one size, with nothing trimmed")
                .into());
        }
        let mut pieces = scene.pieces.clone();
        pieces[0].image = pieces[0].image.min(picture.frames.len() - 1);
        let mut image = Cutting {
            picture: &picture,
            pieces,
            ..*scene
        }
        .image();

        let is_on_black = !image.pixels.iter().any(|&pixel| is_clear(pixel));
        for pixel in &mut image.pixels {
            if is_on_black && Shades::ORIC.recognise(*pixel) == Some(BLACK) {
                *pixel = CLEAR;
            }
        }
        Ok(Some(Overlay {
            job,
            image,
            is_on_black,
        }))
    }

    /// How many of a byte's six pixels are painted.
    pub fn painted(&self, at: usize) -> usize {
        self.image.pixels[6 * at..][..6]
            .iter()
            .filter(|&&pixel| !is_clear(pixel))
            .count()
    }
}
