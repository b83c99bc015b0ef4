//! The kinds of value that the art's keys take.

use std::path::{Path, PathBuf};

use tapesmith_machine::{oric, spectrum};
use tapesmith_source::{Field, Form, Origin, Result, Setting, Words, listed, parse_number};

use crate::layout::Plane;
use crate::{Picture, Rgba, colour};

/// Numbers up to 65535 in a list, or separated by commas or an `x`. None if any is not a number.
fn numbers(field: &Field) -> Vec<usize> {
    let words = Words::from_field(field).unwrap_or_default().0;
    let parts = words.iter().flat_map(|word| word.split(['x', 'X', '×']));
    let numbers = parts.map(|part| u16::try_from(parse_number(part)?).ok().map(usize::from));
    numbers.collect::<Option<_>>().unwrap_or_default()
}

/// A part of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rect {
    /// The left edge.
    pub x: usize,
    /// The top edge.
    pub y: usize,
    /// The width, at least 1.
    pub width: usize,
    /// The height, at least 1.
    pub height: usize,
}

const RECT: &str = "a corner and a size, such as \"0,192,64x16\"";

impl Setting for Rect {
    const FORM: Form = Form::Words("X,Y,WxH");

    fn from_field(field: &Field) -> Result<Rect> {
        match numbers(field)[..] {
            [x, y, width @ (1..), height @ (1..)] => Ok(Rect {
                x,
                y,
                width,
                height,
            }),
            _ => Err(field.must_be(RECT)),
        }
    }
}

impl Rect {
    /// The part of `picture` that the key `rect` gives, or else the whole of it.
    pub(crate) fn within(given: Option<Rect>, picture: &Picture, origin: &Origin) -> Result<Rect> {
        Rect::within_size(
            given,
            &picture.path,
            (picture.width, picture.height),
            origin,
        )
    }

    /// The same for a file of this size that need not be a picture.
    pub(crate) fn within_size(
        given: Option<Rect>,
        path: &Path,
        (width, height): (usize, usize),
        origin: &Origin,
    ) -> Result<Rect> {
        let rect = given.unwrap_or(Rect {
            x: 0,
            y: 0,
            width,
            height,
        });
        let right = rect.x + rect.width;
        let bottom = rect.y + rect.height;
        if right > width || bottom > height {
            let path = path.display();
            let message = format!(
                "`{}` ends at ({right}, {bottom}), but {path} is {width}x{height}",
                origin.name("rect")
            );
            return Err(origin
                .error("rect", message)
                .help(format!("give {RECT}"))
                .into());
        }
        Ok(rect)
    }
}

/// A width and a height, as `16x24`, or as `16` for a square.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size(pub usize, pub usize);

impl Setting for Size {
    const FORM: Form = Form::Words("WxH");

    fn from_field(field: &Field) -> Result<Size> {
        match numbers(field)[..] {
            [side @ (1..)] => Ok(Size(side, side)),
            [width @ (1..), height @ (1..)] => Ok(Size(width, height)),
            _ => Err(field.must_be("a size such as \"16x24\"")),
        }
    }
}

/// Pixels between or around frames.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Spacing {
    /// To the left and right.
    pub across: usize,
    /// Above and below.
    pub down: usize,
}

impl Setting for Spacing {
    const FORM: Form = Form::Words("N[,N]");

    fn from_field(field: &Field) -> Result<Spacing> {
        match numbers(field)[..] {
            [both] => Ok(Spacing {
                across: both,
                down: both,
            }),
            [across, down] => Ok(Spacing { across, down }),
            _ => Err(field.must_be("a number, or two such as \"1,2\"")),
        }
    }
}

/// Pixels to add on each side of a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs, reason = "each is its side")]
pub struct Padding {
    pub left: usize,
    pub top: usize,
    pub right: usize,
    pub bottom: usize,
}

impl Setting for Padding {
    const FORM: Form = Form::Words("N[,N[,N,N]]");

    fn from_field(field: &Field) -> Result<Padding> {
        let [left, top, right, bottom] = match numbers(field)[..] {
            [all] => [all; 4],
            [across, down] => [across, down, across, down],
            [left, top, right, bottom] => [left, top, right, bottom],
            _ => {
                return Err(field.must_be(
                    "a number; or two, across and down; or four, as \"left,top,right,bottom\"",
                ));
            }
        };
        Ok(Padding {
            left,
            top,
            right,
            bottom,
        })
    }
}

/// Colours, by name or as `#rrggbb`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ColourList(pub Vec<Rgba>);

impl Setting for ColourList {
    const FORM: Form = Form::Words("COLOURS");
    const IS_OPTIONAL: bool = true;

    fn from_field(field: &Field) -> Result<ColourList> {
        let parse = |word: &String| {
            colour::parse(word).ok_or_else(|| {
                let names = oric::PLATFORM.palette.names.join(", ");
                let help = format!("write it as \"#ff00ff\", or as one of {names}");
                field
                    .error(format!("`{word}` is not a colour"))
                    .help(help)
                    .into()
            })
        };
        Words::from_field(field)?
            .0
            .iter()
            .map(parse)
            .collect::<Result<_>>()
            .map(ColourList)
    }
}

/// One colour, by name or as `#rrggbb`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colour(pub Rgba);

impl Setting for Colour {
    const FORM: Form = Form::Words("COLOUR");

    fn from_field(field: &Field) -> Result<Colour> {
        match ColourList::from_field(field)?.0[..] {
            [colour] => Ok(Colour(colour)),
            _ => Err(field
                .error(format!("`{}` takes one colour", field.name()))
                .into()),
        }
    }
}

/// What `ink` says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InkChoice {
    /// The lighter colours, or the darker.
    Split {
        /// Whether it is the darker.
        dark: bool,
    },
    /// An ordered dither.
    Dither {
        /// Whether the darkest colour is all ink.
        dark: bool,
    },
    /// These colours, each with whether it was given by name.
    Listed(Vec<(Rgba, bool)>),
    /// On the Oric, the nearest colours that it can show.
    Nearest,
}

impl Setting for InkChoice {
    const FORM: Form = Form::Words("INK");

    fn from_field(field: &Field) -> Result<InkChoice> {
        let words = Words::from_field(field)?.0;
        let listed = |word: &String| {
            let wanted = "light, dark, dither, dither-dark, nearest or colours such as \"#ffffff\"";
            let colour = colour::parse(word)
                .ok_or_else(|| field.must_be(format!("{wanted}, not `{word}`")))?;
            Ok((colour, oric::PLATFORM.palette.number_of(word).is_some()))
        };
        Ok(match words.join(",").to_ascii_lowercase().as_str() {
            "light" => InkChoice::Split { dark: false },
            "dark" => InkChoice::Split { dark: true },
            "dither" => InkChoice::Dither { dark: false },
            "dither-dark" => InkChoice::Dither { dark: true },
            "nearest" => InkChoice::Nearest,
            _ => InkChoice::Listed(words.iter().map(listed).collect::<Result<_>>()?),
        })
    }
}

/// Which pixels hide the background.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Mask {
    /// The opaque pixels, or else the ink.
    Shape,
    /// Those and their eight neighbours.
    Outline,
    /// The outline and every hole in it.
    Filled,
    /// The whole frame.
    None,
    /// As drawn to the right of each frame.
    Beside,
    /// As drawn under each frame.
    Below,
    /// As drawn in another picture.
    File(PathBuf),
}

impl Setting for Mask {
    const FORM: Form = Form::Text("MASK");

    fn from_field(field: &Field) -> Result<Mask> {
        const NAMED: [(&str, Mask); 6] = [
            ("shape", Mask::Shape),
            ("outline", Mask::Outline),
            ("filled", Mask::Filled),
            ("none", Mask::None),
            ("beside", Mask::Beside),
            ("below", Mask::Below),
        ];
        let given = String::from_field(field)?;
        if given.contains(['.', '/', '\\']) {
            return PathBuf::from_field(field).map(Mask::File);
        }
        let named = NAMED
            .into_iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(given.trim()));
        named.map(|(_, mask)| mask).ok_or_else(|| {
            let names = NAMED.map(|(name, _)| name);
            let choices = listed(names.into_iter().chain(["a picture's file name"]));
            let error = field.error(format!(
                "`{}` must be {choices}, not `{given}`",
                field.name()
            ));
            error.suggest(&given, names).into()
        })
    }
}

/// One or both of a layout's planes, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Planes(pub(crate) &'static [Plane]);

impl Setting for Planes {
    const FORM: Form = Form::Words("PLANES");

    fn from_field(field: &Field) -> Result<Planes> {
        match Words::from_field(field)?
            .0
            .join(",")
            .to_ascii_lowercase()
            .as_str()
        {
            "ink" => Ok(Planes(&[Plane::Ink])),
            "mask" => Ok(Planes(&[Plane::Mask])),
            "ink,mask" => Ok(Planes(&[Plane::Ink, Plane::Mask])),
            "mask,ink" => Ok(Planes(&[Plane::Mask, Plane::Ink])),
            _ => Err(field.must_be("\"ink\", \"mask\", \"mask,ink\" or \"ink,mask\"")),
        }
    }
}

/// A sprite's `colour`, as a change to a Spectrum attribute: it becomes `(attribute & keep) | set`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Colouring {
    /// The bits that stay.
    pub keep: u8,
    /// The bits that are set.
    pub set: u8,
    /// Whether the art gives those bits for each cell, in place of `set`.
    pub is_from_art: bool,
}

impl Colouring {
    const INK: u8 = 0x07;
    const BRIGHT: u8 = 0x40;

    /// The name of its ink, if it changes nothing else. That is all that the Oric takes.
    pub fn ink_alone(self) -> Option<&'static str> {
        (self.keep == !Colouring::INK && !self.is_from_art)
            .then(|| spectrum::PLATFORM.palette.names[usize::from(self.set)])
    }

    /// The attribute bits of a colour that a [`Frame`](crate::Frame) has from its art.
    pub fn bits_of(self, colour: u8) -> u8 {
        let bright = if colour > Colouring::INK {
            Colouring::BRIGHT
        } else {
            0
        };
        (bright | colour & Colouring::INK) & !self.keep
    }

    /// `art`, `art ink`, `[bright|dim] INK [on PAPER]`, or a whole attribute as a number.
    fn parse(text: &str) -> Option<Colouring> {
        let fixed = |keep, set| {
            Some(Colouring {
                keep,
                set,
                is_from_art: false,
            })
        };
        let from_art = |changed: u8| {
            Some(Colouring {
                keep: !changed,
                set: 0,
                is_from_art: true,
            })
        };
        if let Some(number) = parse_number(text) {
            return fixed(0, number.try_into().ok()?);
        }
        let text = text.to_ascii_lowercase();
        let number = |name: &str| spectrum::PLATFORM.palette.number_of(name);
        let words: Vec<_> = text.split_whitespace().collect();
        let (changed, bright, rest) = match words[..] {
            ["art"] => return from_art(Colouring::INK | Colouring::BRIGHT),
            ["art", "ink"] => return from_art(Colouring::INK),
            ["bright", ref rest @ ..] => {
                (Colouring::INK | Colouring::BRIGHT, Colouring::BRIGHT, rest)
            }
            ["dim", ref rest @ ..] => (Colouring::INK | Colouring::BRIGHT, 0, rest),
            ref rest => (Colouring::INK, 0, rest),
        };
        match *rest {
            [ink] => fixed(!changed, bright | number(ink)?),
            [ink, "on", paper] => fixed(0, bright | number(paper)? << 3 | number(ink)?),
            _ => None,
        }
    }
}

impl Setting for Colouring {
    const FORM: Form = Form::Text("COLOUR");

    fn from_field(field: &Field) -> Result<Colouring> {
        let text = String::from_field(field)?;
        Colouring::parse(&text).ok_or_else(|| {
            let help = format!(
                "the colours are {}; the Spectrum also takes a brightness (`bright yellow`, `dim yellow`), \
                 a paper (`yellow on blue`), an attribute from 0 to 255, `art` or `art ink`",
                spectrum::PLATFORM.palette.names.join(", ")
            );
            field.error(format!("`{text}` is no colour of a sprite")).help(help).into()
        })
    }
}
