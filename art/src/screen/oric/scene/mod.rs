//! Backgrounds for Twilighte's split line, where odd lines belong to the scenery and even lines to
//! sprites.

mod foreground;
mod overlay;
mod sentinels;
mod stored;

use std::ops::RangeInclusive;

use crate::Image;
use tapesmith_source::{Diagnostic, Files, Result};

use self::foreground::Foreground;
use self::sentinels::Sentinels;
use super::SCREEN;
use super::lines::{self, Wish};
use super::search::Rule;
use super::ula::{self, BLANK, COLUMNS, INVERSE, LINES};
use crate::screen::cutting::Cutting;
use crate::screen::faults::Faults;
use crate::screen::fit::Fit;
use crate::screen::job::Job;
use crate::screen::palette::{BLACK, Shades};
use crate::screen::preview::{self, Preview};
use crate::screen::{Converted, SceneSettings};

/// A split-line background, and the limits that its sentinels mark.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The 8,000 bytes of the screen. Within `sprite_lines`, even lines are $40 throughout, apart
    /// from any sentinels that `keep_sentinels` leaves there.
    pub bytes: Vec<u8>,
    /// The lines where sprites may go.
    pub sprite_lines: RangeInclusive<usize>,
    /// For each column of bytes, the line of its first sentinel, or 0.
    pub ceiling: [u8; 40],
    /// For each column of bytes, the line of its second sentinel, or 200.
    pub floor: [u8; 40],
    /// The same for its third sentinel, its fourth and so on, if it has `ledges`.
    pub lower_floors: Vec<[u8; 40]>,
    /// What the user should hear about.
    pub warnings: Vec<Diagnostic>,
    /// What it looks like.
    pub preview: Preview,
}

/// The lines where sprites may go.
struct Area(RangeInclusive<usize>);

impl Area {
    fn read(settings: &SceneSettings) -> Result<Area> {
        let origin = &settings.origin;
        let lines = settings
            .sprite_lines
            .clone()
            .unwrap_or(0..=LINES as u16 - 1);
        let first = usize::from(*lines.start());
        let last = usize::from(*lines.end());
        if last >= LINES {
            let message = format!(
                "`{}` ends at {last}, but the last line is 199",
                origin.name("sprite_lines")
            );
            return Err(origin.error("sprite_lines", message).into());
        }
        Ok(Area(first..=last))
    }

    /// Whether the byte at `at` is on a line that is left to sprites.
    fn is_for_sprites(&self, at: usize) -> bool {
        self.0.contains(&(at / COLUMNS)) && (at / COLUMNS).is_multiple_of(2)
    }

    /// Whether the byte at `at` is on a line that sprites mask.
    fn is_masked(&self, at: usize) -> bool {
        self.0.contains(&(at / COLUMNS)) && !self.is_for_sprites(at)
    }
}

impl Scene {
    /// Compiles a scene.
    pub fn read(settings: &SceneSettings, files: &Files) -> Result<Scene> {
        let job = &Job::new(&settings.screen.picture, &settings.screen.fit, files)?;
        let area = Area::read(settings)?;
        let fit = job.fit;
        let SceneSettings {
            thin,
            keep_sentinels,
            ..
        } = *settings;
        let opened = job.open_screen(
            [&settings.foreground_layer[..], &settings.sentinel_layer].concat(),
            SCREEN,
        )?;
        let cutting = &Cutting::screen(job, &opened.picture, settings.screen.frame, SCREEN)?;
        let mut image = cutting.image();
        let mut warnings = Vec::new();

        let (sentinels, mut any_colour) =
            Sentinels::read(job, settings, cutting, &mut image, opened.hires.as_deref())?;
        warnings.extend(sentinels.warning(job));
        let foreground = Foreground::read(job, settings, cutting, &area, &image, &mut warnings)?;
        any_colour.retain(|&at| !foreground.covers(at));
        let mut image = cutting.wanted(job, image, BLACK, Shades::ORIC)?;
        foreground.paint(&mut image);
        for at in (0..COLUMNS * LINES).filter(|&at| thin && area.is_for_sprites(at)) {
            image.pixels[6 * at..][..6].fill(BLACK);
        }

        let as_stored = opened
            .hires
            .as_ref()
            .filter(|_| fit == Fit::Exact && !foreground.is_given());
        let stored = as_stored
            .map(|bytes| stored::check(job, cutting, &area, bytes, thin))
            .transpose()?;
        if fit == Fit::Exact {
            check_even_lines(job, cutting, &area, &image)?;
        }
        let kept = if keep_sentinels {
            sentinels.places()
        } else {
            Vec::new()
        };
        let (mut bytes, mut preview) = match stored {
            Some(bytes) if kept.iter().all(|&at| bytes[at] == BLANK) => {
                let preview = Preview::new(ula::show(&bytes, COLUMNS), None);
                (bytes, preview)
            }
            _ => {
                let is_inverse = |at: usize| {
                    opened
                        .hires
                        .as_ref()
                        .is_some_and(|bytes| bytes[at] >= INVERSE)
                };
                let rule = |at: usize| {
                    if area.is_for_sprites(at) || kept.contains(&at) {
                        Rule::Blank
                    } else if !area.is_masked(at) {
                        Rule::Free
                    } else if foreground.holds(at) || is_inverse(at) {
                        Rule::Front
                    } else {
                        Rule::Behind
                    }
                };
                lines::encode(
                    job,
                    cutting,
                    Wish {
                        image,
                        rules: (0..COLUMNS * LINES).map(rule).collect(),
                        any_colour,
                    },
                )?
            }
        };
        for &at in &kept {
            bytes[at] = sentinels::KEPT;
        }

        for at in (0..bytes.len()).filter(|&at| area.is_masked(at) && bytes[at] >= INVERSE) {
            preview.mark_byte(at, preview::FOREGROUND);
        }
        sentinels.mark(&mut preview);
        let (ceiling, floor, lower_floors) = sentinels.tables();
        Ok(Scene {
            bytes,
            sprite_lines: area.0,
            ceiling,
            floor,
            lower_floors,
            warnings,
            preview,
        })
    }
}

impl Scene {
    /// The highest floor of each column, then the 40 under those, and so on.
    pub fn floors(&self) -> Vec<u8> {
        [&self.floor, self.lower_floors.as_flattened()].concat()
    }
}

impl From<Scene> for Converted {
    fn from(scene: Scene) -> Converted {
        let floors = scene.floors();
        let mut converted = Converted {
            warnings: scene.warnings,
            ..Converted::new(scene.bytes, scene.preview)
        };
        converted.tables.extend([
            ("ceiling".into(), scene.ceiling.into()),
            ("floor".into(), floors),
        ]);
        converted
    }
}

/// Rule 1.
fn check_even_lines(job: &Job, cutting: &Cutting, area: &Area, image: &Image) -> Result<()> {
    let mut faults = Faults::new("lines");
    for y in (0..LINES).filter(|y| area.is_for_sprites(y * COLUMNS)) {
        let painted: Vec<usize> = (0..image.width)
            .filter(|&x| image.get(x, y) != BLACK)
            .collect();
        if let Some(&x) = painted.first() {
            faults.add(|| {
                let place = cutting.describe(x, y);
                let colour = Shades::ORIC.name(image.get(x, y));
                format!("{place} is {colour}, but where sprites go only odd lines hold graphics (rule 1)")
            });
        }
        for &x in &painted {
            faults.mark(x, y, 1, 1);
        }
    }
    if faults.is_empty() {
        return Ok(());
    }
    let first = area.0.start();
    let last = area.0.end();
    let key = job.origin.name("sprite_lines");
    let help = format!(
        "blank the even lines of {first}-{last} with {}, or change `{key}`",
        job.spell("thin", "true")
    );
    Err(faults.into_error(job, image, help))
}
