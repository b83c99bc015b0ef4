//! The bundled routines, as their headers declare them.
//!
//! Each family has a folder in `runtime/`. Its files are cut into pieces at their headers. Under
//! it, `generated/` has the headers of what the build makes for each asset, and `loader/` the
//! routines that a tape's loader is made of.
//!
//! ```
//! use tapesmith_asset_compiler::runtime::Runtime;
//! use tapesmith_machine::Family;
//!
//! let unpack = Runtime::of(Family::Oric).header("unpack").unwrap();
//! assert_eq!(unpack.inputs.len(), 2);
//! ```

#[cfg(test)]
mod tests;
mod trace;

use std::sync::OnceLock;

use tapesmith_machine::{Family, Target};
use tapesmith_program::RegionKind;
use tapesmith_program::header::{Flag, Header, HeaderKind, PagingUse, parse_headers};

pub(crate) use self::trace::Tracer;
use crate::link::{Constants, Library, Name, Piece, Used};

/// The path and text of each file, in order.
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/runtime.rs"));

/// The first of the runtime's bytes of the 6502's page zero.
pub(crate) const ZERO_PAGE: &str = "__zero_page";

/// On a machine with two screens, the variable that says which of them the routines work on.
pub(crate) const CHOSEN_SCREEN: &str = "__screen";

/// One file of the runtime.
#[non_exhaustive]
pub struct Source {
    /// Its path within its family's folder, without the extension: `input` or `generated/sprite`.
    pub name: &'static str,
    /// Its text.
    pub text: &'static str,
    /// What it declares.
    pub headers: Vec<Header>,
}

/// One family's routines.
pub struct Runtime {
    sources: Vec<Source>,
}

impl Runtime {
    /// The routines of `family`.
    pub fn of(family: Family) -> &'static Runtime {
        static ALL: [OnceLock<Runtime>; Family::ALL.len()] =
            [const { OnceLock::new() }; Family::ALL.len()];
        ALL[family as usize].get_or_init(|| Runtime::read(family))
    }

    fn read(family: Family) -> Runtime {
        let folder = format!("runtime/{}/", family.to_string().to_lowercase());
        let read = |&(path, text): &(&'static str, &'static str)| {
            let (name, _extension) = path.strip_prefix(&folder)?.rsplit_once('.')?;
            let headers = parse_headers(family.platform().cpu, text)
                .unwrap_or_else(|why| panic!("{path}:{why}"));
            Some(Source {
                name,
                text,
                headers,
            })
        };
        Runtime {
            sources: FILES.iter().filter_map(read).collect(),
        }
    }

    /// Every file.
    pub fn sources(&self) -> &[Source] {
        &self.sources
    }

    /// The file of this name.
    pub(crate) fn source(&self, name: &str) -> &Source {
        let source = self.sources.iter().find(|source| source.name == name);
        source.unwrap_or_else(|| panic!("the runtime has no file `{name}`"))
    }

    /// The files whose pieces are linked to programs.
    pub fn linked(&self) -> impl Iterator<Item = &Source> {
        self.sources
            .iter()
            .filter(|source| !source.name.contains('/'))
    }

    /// The headers in those files.
    pub fn headers(&self) -> impl Iterator<Item = &Header> {
        self.linked().flat_map(|source| &source.headers)
    }

    /// The one of those with this name.
    pub fn header(&self, name: &str) -> Option<&Header> {
        self.headers().find(|header| header.name == name)
    }

    /// The value that a header gives a constant.
    pub(crate) fn value(&self, name: &str) -> i32 {
        let value = self.header(name).and_then(|header| header.value);
        value.unwrap_or_else(|| panic!("no header gives `{name}` a value"))
    }

    /// The constants whose headers give their values, with the 6502's scratch bytes from
    /// `zero_page` on.
    pub(crate) fn constants(&self, zero_page: u32) -> Constants {
        let valued = self
            .headers()
            .filter_map(|header| Some((header.name.to_owned(), header.value?)));
        let mut constants: Constants = valued.collect();
        let mut next = zero_page;
        for (name, size) in self.scratch() {
            constants.insert(ZERO_PAGE.into(), zero_page as i32);
            constants.insert(name.into(), next as i32);
            next += size;
        }
        constants
    }

    /// The name and size of each variable in the 6502's page zero.
    pub(crate) fn scratch(&self) -> impl Iterator<Item = (&'static str, u32)> {
        let headers = self
            .headers()
            .filter(|header| header.kind == HeaderKind::Scratch);
        headers.map(|header| {
            (
                header.name,
                header.holds.map_or(1, |holding| holding.of.size()),
            )
        })
    }

    /// How many bytes they take.
    pub(crate) fn scratch_size(&self) -> u32 {
        self.scratch().map(|(_, size)| size).sum()
    }

    /// The names that a program for `target` may use.
    pub(crate) fn names(&'static self, target: Target, constants: &Constants) -> Vec<Name> {
        let is_offered = |header: &&Header| {
            header.is_public && (header.paging == PagingUse::Any || target.banks().is_some())
        };
        let name = |header: &'static Header| Name {
            value: constants.get(header.name).copied(),
            ..Name::declared(header.name, header)
        };
        self.headers().filter(is_offered).map(name).collect()
    }

    /// Whether the program names `variable`, or a routine that reads or writes it.
    pub(crate) fn is_touched(&self, variable: &str, used: &Used) -> bool {
        used.contains(variable)
            || self
                .headers()
                .any(|header| header.touches(variable) && used.contains(header.name))
    }

    /// Every piece.
    pub(crate) fn library(&self, constants: &Constants) -> Library {
        let mut library = Library::default();
        for source in self.linked() {
            library.pieces.extend(source.pieces(constants));
        }
        library
    }
}

impl Source {
    pub(crate) fn pieces(&self, constants: &Constants) -> Vec<Piece> {
        let ends_piece = |header: &&Header| {
            let is_number = matches!(header.kind, HeaderKind::Constant | HeaderKind::Scratch);
            header.bytes.is_some() || header.space.is_some() || is_number
        };
        let mut pieces = Vec::new();
        for (index, header) in self.headers.iter().enumerate() {
            let later = &self.headers[index + 1..];
            let further_entries = later.iter().take_while(|other| !ends_piece(other));
            let piece = match (header.bytes, header.space) {
                (Some(_), _) => {
                    let next = later.iter().find(ends_piece);
                    let end = next.map_or(self.text.len(), |next| next.range.start);
                    Piece::source(header.name, &self.text[header.range.start..end])
                }
                (None, Some(size)) => Piece::space(header.name, evaluate(size, constants)),
                (None, None) => continue,
            };
            let is_programs = header.is_public && header.kind == HeaderKind::Variable;
            pieces.push(Piece {
                align: if header.is(Flag::Aligned) { 256 } else { 1 },
                within_page: header.is(Flag::Page),
                cold: header.is(Flag::Cold),
                uncontended: header.is(Flag::Uncontended),
                in_view: header.is(Flag::Visible),
                pages: further_entries
                    .chain([header])
                    .any(|entry| entry.paging == PagingUse::Changes),
                kind: if is_programs {
                    RegionKind::Buffer
                } else {
                    piece.kind
                },
                ..piece
            });
        }
        pieces
    }
}

/// A public routine as C declares it for `family`'s compiler, without its calling convention.
pub fn c_prototype(header: &Header, family: Family) -> String {
    let call = crate::c::call(header, family.platform().cpu);
    format!("{} {}({})", call.result, header.name, call.parameter_list())
}

/// The size that a header's `space` gives.
fn evaluate(expression: &str, constants: &Constants) -> u32 {
    let constant = |name: &str| {
        constants
            .get(name)
            .copied()
            .map(tapesmith_asm_core::External::Constant)
    };
    let size = tapesmith_z80asm::evaluate(expression, &constant);
    size.unwrap_or_else(|error| panic!("a header's `space` is wrong: {error}")) as u32
}
