//! Which pixels are ink, and in which of the Oric's colours.

use tapesmith_machine::oric;
use tapesmith_source::{Diagnostic, Error, Origin, Result, listed};

use super::census::{Census, Group, Keys, first_light};
use super::grid::{Cell, Grid};
use crate::colour::{self, dither_level, hex, is_near, luma, oric_nearest, oric_number};
use crate::settings::{InkChoice, ShapeSettings, SheetSettings};
use crate::{Bitmap, Colours, Frame, Rgba};

/// What `ink` and `threshold` say.
#[derive(Clone, PartialEq)]
pub enum Ink {
    Automatic,
    Split {
        dark: bool,
        threshold: Option<u8>,
    },
    Dither {
        dark: bool,
    },
    /// Colours, each with whether it was given by name.
    Listed(Vec<(Rgba, bool)>),
    /// On the Oric: the nearest colours that it can show.
    Nearest,
}

impl Ink {
    pub fn read(shape: &ShapeSettings, colours: Colours) -> Result<Self> {
        let ShapeSettings {
            threshold,
            ref origin,
            ..
        } = *shape;
        let ink = match shape.ink.clone() {
            None if threshold.is_none() => Self::Automatic,
            None => {
                return Ok(Self::Split {
                    dark: false,
                    threshold,
                });
            }
            Some(InkChoice::Split { dark }) => return Ok(Self::Split { dark, threshold }),
            Some(InkChoice::Dither { dark }) => Self::Dither { dark },
            Some(InkChoice::Listed(colours)) => Self::Listed(colours),
            Some(InkChoice::Nearest) if colours == Colours::Oric => Self::Nearest,
            Some(InkChoice::Nearest) => {
                let error = origin.error("ink", "the ink `nearest` is for the Oric's colours");
                return Err(error
                    .help("use light, dark, dither, dither-dark or colours such as \"#ffffff\"")
                    .into());
            }
        };
        if threshold.is_some() {
            let message = format!(
                "`{}` goes only with an ink of `light` or `dark`",
                origin.name("threshold")
            );
            return Err(origin.error("threshold", message).into());
        }
        Ok(ink)
    }
}

/// An [`Ink`] worked out for one picture.
pub struct Rule {
    census: Census,
    test: Test,
}

enum Test {
    /// The file says which pixels are ink.
    Stored,
    /// For each group of the census, whether it is ink.
    Groups(Vec<bool>),
    Threshold {
        dark: bool,
        level: u8,
    },
    /// The darkest colour is all one thing and the lightest all the other.
    Dither {
        dark: bool,
        low: u8,
        high: u8,
    },
}

impl Rule {
    /// The whole sheet decides, so that a frame has the same ink whichever others are chosen with
    /// it; but frames that are not chosen cannot cause an error.
    pub fn new(
        settings: &SheetSettings,
        ink: &Ink,
        colours: Colours,
        keys: &Keys,
        [all, chosen]: [&Grid; 2],
    ) -> Result<Self> {
        let within = |grid| {
            let census = Census::take(grid, keys);
            Ok(Self {
                test: Test::new(&settings.origin, ink, colours, keys, grid, &census)?,
                census,
            })
        };
        within(all).or_else(|error: Error| {
            if settings.grid.frames.0.is_empty() {
                Err(error)
            } else {
                within(chosen)
            }
        })
    }

    pub fn has_clear(&self) -> bool {
        self.census.has_clear
    }

    /// The ink and the paper, if the picture has just those two colours.
    pub fn two_colours(&self) -> Option<(Group, Group)> {
        let Test::Groups(inks) = &self.test else {
            return None;
        };
        match (&inks[..], &self.census.groups[..]) {
            ([false, true], &[paper, ink]) | ([true, false], &[ink, paper]) => Some((ink, paper)),
            _ => None,
        }
    }

    /// The ink among a cell's `opaque` pixels.
    pub fn ink(&self, grid: &Grid, cell: Cell, opaque: &Bitmap) -> Bitmap {
        let ink = match (&self.test, &grid.image(cell).ink) {
            (Test::Stored, Some(ink)) => grid.crop(cell, ink),
            (Test::Groups(inks), _) if !inks.is_empty() => {
                grid.select(cell, |p, _, _| inks[self.census.group(p)])
            }
            (&Test::Threshold { dark, level }, _) => {
                grid.select(cell, |p, _, _| (luma(p) < level) == dark)
            }
            (&Test::Dither { dark, low, high }, _) => grid.select(cell, |pixel, x, y| {
                let above = usize::from(luma(pixel).saturating_sub(low)) * 256;
                (above > usize::from(dither_level(x, y)) * usize::from(high - low)) != dark
            }),
            _ => Bitmap::new(grid.width, grid.height),
        };
        ink.intersection(opaque)
    }
}

impl Test {
    fn new(
        origin: &Origin,
        ink: &Ink,
        colours: Colours,
        keys: &Keys,
        grid: &Grid,
        census: &Census,
    ) -> Result<Self> {
        let groups = &census.groups;
        let indices =
            |test: &dyn Fn(usize) -> bool| Self::Groups((0..groups.len()).map(test).collect());
        Ok(match *ink {
            Ink::Automatic | Ink::Nearest if grid.picture.frames[0].ink.is_some() => Self::Stored,
            Ink::Automatic | Ink::Nearest if colours == Colours::Oric => {
                let strange = groups
                    .iter()
                    .position(|group| oric_number(group.colour).is_none());
                if let (Some(index), Ink::Automatic) = (strange, ink) {
                    let place =
                        grid.find(|pixel| keys.is_opaque(pixel) && census.group(pixel) == index);
                    let message = format!(
                        "{place}: the Oric has no colour {}",
                        hex(groups[index].colour)
                    );
                    let [nearest, light] =
                        ["nearest", "light"].map(|value| origin.spell("ink", value));
                    let help = format!(
                        "use `{nearest}` for the nearest colours, or `{light}` for one ink"
                    );
                    return Err(origin
                        .error("source", message)
                        .note(census.list())
                        .help(help)
                        .into());
                }
                indices(&|index| oric_nearest(groups[index].colour) != 0)
            }
            Ink::Automatic | Ink::Nearest => match groups.len() {
                3.. => return Err(too_many(origin, grid, census).into()),
                count if census.has_clear => indices(&|index| index + 1 == count),
                _ => {
                    let paper = census.edge_group(grid);
                    indices(&|index| index != paper)
                }
            },
            Ink::Split {
                dark,
                threshold: Some(level),
            } => Self::Threshold { dark, level },
            Ink::Split {
                dark,
                threshold: None,
            } => {
                let split = first_light(groups);
                indices(&|index| (index < split) == dark)
            }
            Ink::Dither { dark } => match &groups[..] {
                [low, .., high] => Self::Dither {
                    dark,
                    low: luma(low.colour),
                    high: luma(high.colour),
                },
                _ => Self::Dither {
                    dark,
                    low: 0,
                    high: 255,
                },
            },
            Ink::Listed(ref listed) => {
                let mut inks = vec![false; groups.len()];
                for &(wanted, by_name) in listed {
                    let apart = |index: &usize| colour::distance(groups[*index].colour, wanted);
                    let found: Vec<_> = if by_name {
                        (0..groups.len())
                            .filter(|&i| oric_number(groups[i].colour) == oric_number(wanted))
                            .collect()
                    } else {
                        (0..groups.len())
                            .filter(|&i| is_near(groups[i].colour, wanted))
                            .min_by_key(apart)
                            .into_iter()
                            .collect()
                    };
                    if found.is_empty() {
                        let message = format!(
                            "{} has no colour like {}",
                            grid.picture.path.display(),
                            hex(wanted)
                        );
                        return Err(origin.error("ink", message).note(census.list()).into());
                    }
                    for index in found {
                        inks[index] = true;
                    }
                }
                Self::Groups(inks)
            }
        })
    }
}

fn too_many(origin: &Origin, grid: &Grid, census: &Census) -> Diagnostic {
    let path = grid.picture.path.display();
    let count = census.groups.len();
    let error = origin.error(
        "source",
        format!("{path} has {count} colours, and nothing says which are ink"),
    );
    let [light, dither, dark] = ["light", "dither", "dark"].map(|value| origin.spell("ink", value));
    let error = error.note(census.list());
    let edge = (!census.has_clear).then(|| census.edge_group(grid));
    // A light surround would turn to ink, so name the colours that should.
    match edge.filter(|&edge| edge >= first_light(&census.groups) && count <= 16) {
        None => error.help(format!(
            "use `{light}` (or `{dither}`, `{dark}`, or a list of the colours that are ink)"
        )),
        Some(edge) => {
            let mut others = census.groups.clone();
            let key = origin.spell("key", &hex(others.remove(edge).colour));
            let inks: Vec<_> = others[first_light(&others)..]
                .iter()
                .map(|group| hex(group.colour))
                .collect();
            let error = error.note(format!(
                "if the colour round its edge stands for clear, add `{key}`"
            ));
            error.help(format!(
                "use `{}` (or other colours, `{light}`, `{dark}` or `{dither}`)",
                origin.spell("ink", &inks.join(","))
            ))
        }
    }
}

/// Gives the ink of each cell's frame its Oric colours: that of `colour`, or else its own.
pub fn paint(settings: &SheetSettings, ink: &Ink, grid: &Grid, frames: &mut [Frame]) -> Result<()> {
    let palette = &oric::PLATFORM.palette;
    let mut given = settings
        .colour
        .and_then(|colour| palette.number_of(colour.ink_alone()?));
    if settings.colour.is_some() && given.is_none() {
        let origin = &settings.origin;
        let message = format!(
            "on the Oric, `{}` must be {}",
            origin.name("colour"),
            listed(palette.names)
        );
        return Err(origin.error("colour", message).into());
    }
    let pixels = |cell: Cell| {
        (0..grid.height).flat_map(move |y| {
            grid.row(cell, y)
                .iter()
                .enumerate()
                .map(move |(x, &p)| (x, y, p))
        })
    };
    // Art that was cut down to one ink has no colours to keep, unless they were the Oric's all
    // along.
    if given.is_none() && matches!(ink, Ink::Split { .. } | Ink::Dither { .. }) {
        let strange = |(&cell, frame): (&Cell, &Frame)| {
            pixels(cell).any(|(x, y, p)| frame.ink.get(x, y) && oric_number(p).is_none())
        };
        given = grid.cells.iter().zip(&*frames).any(strange).then_some(7);
    }
    for (&cell, frame) in grid.cells.iter().zip(frames) {
        // Ink that the artist drew in black would not show.
        let own = |pixel| {
            Some(oric_nearest(pixel))
                .filter(|&number| number != 0)
                .unwrap_or(7)
        };
        let colour = |(x, y, pixel)| {
            if frame.ink.get(x, y) {
                given.unwrap_or_else(|| own(pixel))
            } else {
                0
            }
        };
        frame.colours = pixels(cell).map(colour).collect();
    }
    Ok(())
}
