//! The keys that every named entry of a manifest takes.

use tapesmith_program::Target;
use tapesmith_source::{Diagnostic, Place, Result, Table};

/// A `[sprites.NAME]`, `[data.NAME]` or the like: its symbol, and where its bytes must go.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The symbol, and the stem of the entry's other symbols. It is a valid label with no double underscore.
    pub name: String,
    /// The address of its first piece, if given.
    pub at: Option<u16>,
    /// Its 128K bank, if given.
    pub bank: Option<u8>,
    /// Its heading.
    pub place: Option<Place>,
}

impl Entry {
    /// Reads `symbol`, `at` and `bank` for the entry called `name`.
    pub fn read(name: &str, table: &Table, target: Target) -> Result<Entry> {
        let symbol = table.get::<String>("symbol")?;
        if let Some(symbol) = symbol.as_ref().filter(|&symbol| *symbol != identifier(symbol)) {
            let message =
                "a symbol is letters and digits, joined by single underscores, and starts with no digit";
            return Err(table
                .error("symbol", message)
                .help(table.spell("symbol", &identifier(symbol)))
                .into());
        }
        let (at, bank) = (table.get::<u16>("at")?, table.get::<u8>("bank")?);
        let refuse = |key: &str, message: &str, help: &str| -> Result<Entry> {
            Err(Diagnostic::help(table.error(key, message), help).into())
        };
        match (bank, at) {
            (Some(_), _) if target != Target::Zx128 => refuse(
                "bank",
                &format!("the {target} has no banks"),
                "remove `bank`, or set target = \"zx128\"",
            ),
            (Some(8..), _) => {
                refuse("bank", "the 128K has banks 0 to 7", "choose one of 0, 1, 3, 4, 6 and 7")
            }
            (Some(_), Some(..0xC000)) => {
                refuse("at", "a bank is paged in at $C000-$FFFF", "give an address there, or remove `bank`")
            }
            _ => {
                Ok(Entry { name: symbol.unwrap_or_else(|| identifier(name)), at, bank, place: table.place() })
            }
        }
    }

    /// The entry's symbol with a suffix: `ball` and `draw` give `ball_draw`. No suffix gives `ball`.
    pub fn symbol(&self, suffix: &str) -> String {
        if suffix.is_empty() { self.name.clone() } else { format!("{}_{suffix}", self.name) }
    }
}

/// Any text as a name that assemblers, C and Rust all take: `2 big-ships` gives `art_2_big_ships`.
pub fn identifier(text: &str) -> String {
    let words: Vec<_> =
        text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    match words.first() {
        None => "unnamed".into(),
        Some(first) if first.starts_with(|c: char| c.is_ascii_digit()) => format!("art_{}", words.join("_")),
        // C compilers put an underscore before each name, and users' assembly has to match.
        Some(_) if text.starts_with('_') => format!("_{}", words.join("_")),
        Some(_) => words.join("_"),
    }
}
