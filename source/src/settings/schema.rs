//! Keys as data.

use tapesmith_machine::Family;

/// The keys of one struct of settings.
#[derive(Debug)]
pub struct Schema {
    /// A few words that head them in `--help` and in the reference.
    pub title: &'static str,
    /// Other structs whose keys stand in the same table.
    pub parts: &'static [&'static Schema],
    /// Its own keys.
    pub keys: &'static [Key],
}

/// One key.
#[derive(Debug)]
pub struct Key {
    /// As a manifest spells it.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
    /// What its value looks like.
    pub form: Form,
    /// Its value if it is left out, as a flag would give it.
    pub default: Option<&'static str>,
    /// Whether leaving it out is an error.
    pub is_required: bool,
    /// The one family of machines that takes it.
    pub only: Option<Family>,
}

/// What a value looks like.
#[derive(Clone, Copy, Debug)]
pub enum Form {
    /// `true`, or `false` if it is left out. As a flag it takes no value.
    Switch,
    /// `true` or `false`, where leaving it out means something else.
    Truth,
    /// A whole number.
    Number {
        /// The lowest.
        least: i64,
        /// The highest.
        most: i64,
    },
    /// Text or a number, with a pattern such as `FIRST-LAST`.
    Text(&'static str),
    /// Items in a list, or in text with commas between them, with a pattern such as `WxH`.
    Words(&'static str),
    /// The path of a file or a folder.
    Path,
    /// One of some names.
    Choice(fn() -> Vec<Choice>),
    /// A list, or one item alone.
    List(&'static Form),
    /// A table with these keys.
    Table(&'static Schema),
    /// A table whose keys are the user's own names.
    Named(&'static Form),
    /// Any one of several forms.
    Either(&'static [Form]),
    /// Anything.
    Any,
}

/// One of the names that a key takes.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// As the user writes it.
    pub name: &'static str,
    /// What it means.
    pub help: &'static str,
}

impl Schema {
    /// This and all its parts, the parts first.
    pub fn sections(&'static self) -> Vec<&'static Schema> {
        let mut sections: Vec<_> = self.parts.iter().flat_map(|part| part.sections()).collect();
        sections.push(self);
        sections
    }

    /// Its own keys and those of its parts.
    pub fn all_keys(&'static self) -> Vec<&'static Key> {
        self.sections()
            .into_iter()
            .flat_map(|section| section.keys)
            .collect()
    }
}
