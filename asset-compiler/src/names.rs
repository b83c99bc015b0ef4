//! The names that a build offers to the program.

use std::collections::BTreeMap;
use std::ops::Range;

use tapesmith_asm_core::External;
use tapesmith_link::Name;
use tapesmith_program::{Program, Symbol};
use tapesmith_source::{Diagnostic, Result};

pub(crate) const FREE_START: &str = "free_start";
pub(crate) const FREE_END: &str = "free_end";

/// The runtime's names that a program may not define. Any other name of the runtime gives way to
/// the program's own, so that a new routine never breaks an old program.
const RESERVED: [&str; 10] = [
    "background",
    "background_capture",
    "background_capture_box",
    "background_restore_box",
    "frame_wait",
    "keys_read",
    "joystick_read",
    "hires_enter",
    FREE_START,
    FREE_END,
];

pub(crate) struct Names(BTreeMap<String, Name>);

impl Names {
    /// Refuses two entries that give one name.
    pub fn new(names: impl IntoIterator<Item = Name>) -> Result<Names> {
        let mut known: BTreeMap<String, Name> = BTreeMap::new();
        for name in names {
            if let Some(first) = known.get(&name.name) {
                let error = match (&first.place, &name.place) {
                    (Some(first), Some(second)) => {
                        Diagnostic::error(format!("two entries give the name `{}`", name.name))
                            .at(second.clone())
                            .also(first.clone(), "the first")
                    }
                    (first, second) => Diagnostic::error(format!(
                        "this entry gives the name `{}`, which is the runtime's",
                        name.name
                    ))
                    .at(second.clone().or(first.clone())),
                };
                return Err(error
                    .help("rename it, or its file if it is in a folder; or give it another `symbol`")
                    .into());
            }
            known.insert(name.name.clone(), name);
        }
        Ok(Names(known))
    }

    pub fn all(&self) -> impl Iterator<Item = &Name> {
        self.0.values()
    }

    pub fn get(&self, name: &str) -> Option<&Name> {
        self.0.get(name)
    }

    pub fn constants(&self) -> BTreeMap<String, i32> {
        self.all().filter_map(|name| Some((name.name.clone(), name.value?))).collect()
    }

    /// Whether `name` is the label of some piece.
    pub fn is_label(&self, name: &str) -> bool {
        self.get(name).is_some_and(|name| name.value.is_none()) && name != FREE_START && name != FREE_END
    }

    /// What the assembler is told of `name`, given the addresses that are known so far.
    pub fn external(&self, name: &str, address: impl Fn(&str) -> Option<u16>) -> Option<External> {
        Some(match self.get(name)?.value {
            Some(value) => External::Constant(value),
            None => address(name).map_or(External::Pending, External::Address),
        })
    }

    /// The constants as symbols, for tests and debuggers.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol> {
        self.all().filter_map(|name| {
            Some(Symbol {
                name: name.name.clone(),
                value: name.value?,
                bank: None,
                is_label: false,
                place: name.place.clone(),
            })
        })
    }

    /// Refuses a program that defines one of these names itself.
    pub fn check_unused_by(&self, program: &Program) -> Result<()> {
        let clash = |symbol: &Symbol| {
            let name = self
                .get(&symbol.name)
                .filter(|name| name.place.is_some() || RESERVED.contains(&&name.name[..]))?;
            let error = Diagnostic::error(format!("`{}` is a name that the build gives", name.name))
                .at(symbol.place.clone());
            Some(match &name.place {
                Some(place) => error
                    .also(place.clone(), "it comes from this entry")
                    .help("rename this one, or give the entry another `symbol`"),
                None => error.note("it is defined by the bundled runtime").help("rename this one"),
            })
        };
        let errors: Vec<_> = program.symbols.iter().filter_map(clash).collect();
        if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
    }
}

/// `free_end` is the last free byte, as in the manifest's ranges.
pub(crate) fn free_symbols(free: &Range<u32>) -> [Symbol; 2] {
    let symbol = |name: &str, value: u32| Symbol {
        name: name.into(),
        value: value as i32,
        bank: None,
        is_label: false,
        place: None,
    };
    [symbol(FREE_START, free.start), symbol(FREE_END, free.end - 1)]
}
