//! The keys of a sprite's animations and collisions, and of a font.

use tapesmith_art::AnimationSettings;
use tapesmith_art::screen::FontSettings;
use tapesmith_art::settings::Rect;
use tapesmith_source::{Field, Form, Named, Place, Result, Setting, Settings, choices, settings};

use super::{Packing, Placing};

settings! {
    /// Animation and collision
    pub struct Acting {
        /// Animations beside those that the art's tags give, or changes to those.
        animations: Named<AnimationSettings>,
        /// Which of its pixels can touch another sprite.
        collision: Collision = "mask",
        /// Only this part of each frame can touch another sprite, such as `4,2,8x14`. It counts any
        /// `pad`, and turns with a mirrored frame.
        hitbox: Option<Rect>,
    }

    /// A font
    pub struct FontEntry includes(font: FontSettings, placing: Placing, packing: Packing) {
        /// Texts in this font. Each is checked against its characters, and becomes `NAME_KEY`.
        strings: Named<PlacedText>,
    }
}

impl FontEntry {
    /// The keys that are about printing, and not about the font's plain table.
    pub(crate) fn printing_keys() -> Vec<&'static str> {
        let keys = FontSettings::SCHEMA.keys.iter().chain(Self::SCHEMA.keys);
        keys.map(|key| key.name).collect()
    }
}

choices! {
    /// Which of a sprite's pixels can touch another.
    pub enum Collision {
        /// All that hide the background, with any outline.
        Mask = "mask",
        /// Its ink alone.
        Ink = "ink",
    }
}

/// Some text, and where it was written.
#[derive(Clone, Debug, Default)]
pub struct PlacedText {
    /// The text.
    pub text: String,
    /// Its place in the manifest.
    pub place: Option<Place>,
}

impl Setting for PlacedText {
    const FORM: Form = String::FORM;

    fn from_field(field: &Field) -> Result<PlacedText> {
        Ok(PlacedText {
            text: String::from_field(field)?,
            place: field.place(),
        })
    }
}
