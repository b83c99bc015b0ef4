//! What every named entry of a manifest has: a symbol, and perhaps a place.

use tapesmith_machine::{Bank, Target, show_range};
use tapesmith_source::{Place, Result};

use crate::manifest::Placing;

/// A `[sprites.NAME]`, `[data.NAME]` or the like: its symbol, and where its bytes must go.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The symbol, and the stem of the entry's other symbols. It is a valid label with no double
    /// underscore.
    pub name: String,
    /// The address of its first piece, if given.
    pub at: Option<u16>,
    /// Its bank, if given.
    pub bank: Option<Bank>,
    /// Whether it is for the build to find it a bank.
    pub is_banked: bool,
    /// The part that it belongs to, if any.
    pub part: Option<String>,
    /// Its heading.
    pub place: Option<Place>,
}

impl Entry {
    /// The entry that the manifest calls `name`.
    pub fn new(name: &str, placing: &Placing, target: Target) -> Result<Entry> {
        let Placing {
            symbol,
            at,
            bank,
            banked,
            part,
            origin,
        } = placing;
        if let Some(symbol) = symbol
            .as_ref()
            .filter(|&symbol| *symbol != identifier(symbol))
        {
            let message = "a symbol is letters and digits, joined by single underscores, and starts with no digit";
            return Err(origin
                .error("symbol", message)
                .help(origin.spell("symbol", &identifier(symbol)))
                .into());
        }
        if part.is_some() {
            origin.refuse(
                &["at", "bank", "banked"],
                "the build places a part's entries",
            )?;
        }
        let mut bank = *bank;
        let mut target = target;
        if *banked {
            origin.refuse(
                &["at", "bank"],
                "the build places an entry that is `banked`",
            )?;
            // Any bank will do until the entries have been measured.
            bank = bank.or(Some(1));
            target = Target::smallest(target.cpu(), true);
        }
        if let Some(bank) = bank {
            check_bank(bank, placing, target)?;
        }
        let name = symbol.clone().unwrap_or_else(|| identifier(name));
        Ok(Entry {
            name,
            at: *at,
            bank,
            is_banked: *banked,
            part: part.clone(),
            place: origin.place(),
        })
    }

    /// The entry's symbol with a suffix: `ball` and `draw` give `ball_draw`. No suffix gives
    /// `ball`.
    pub fn symbol(&self, suffix: &str) -> String {
        if suffix.is_empty() {
            self.name.clone()
        } else {
            format!("{}_{suffix}", self.name)
        }
    }
}

fn check_bank(bank: Bank, Placing { at, origin, .. }: &Placing, target: Target) -> Result<()> {
    let Some(banks) = target.banks() else {
        let banked = Target::smallest(target.cpu(), true);
        let other = if banked == target {
            String::new()
        } else {
            format!(", or set target = \"{banked}\"")
        };
        let error = origin.error("bank", format!("the {target} has no banks"));
        return Err(error.help(format!("remove `bank`{other}")).into());
    };
    if bank >= banks.count {
        let spare = (0..banks.count).filter(|&bank| !banks.is_always_in_view(bank));
        let error = origin.error(
            "bank",
            format!("the {target} has banks 0 to {}", banks.count - 1),
        );
        return Err(error
            .help(format!("choose {}", tapesmith_source::listed(spare)))
            .into());
    }
    if at.is_some_and(|at| !banks.window.contains(&at.into())) {
        let error = origin.error(
            "at",
            format!("a bank is paged in at {}", show_range(&banks.window)),
        );
        return Err(error.help("give an address there, or remove `bank`").into());
    }
    Ok(())
}

/// Any text as a name that assemblers, C and Rust all take: `2 big-ships` gives `art_2_big_ships`.
pub fn identifier(text: &str) -> String {
    let words: Vec<_> = text
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    match words.first() {
        None => "unnamed".into(),
        Some(first) if first.starts_with(|c: char| c.is_ascii_digit()) => {
            format!("art_{}", words.join("_"))
        }
        // C compilers put an underscore before each name, and users' assembly has to match.
        Some(_) if text.starts_with('_') => format!("_{}", words.join("_")),
        Some(_) => words.join("_"),
    }
}
