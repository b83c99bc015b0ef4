//! What each public name is to a C program.

use std::collections::BTreeSet;

use tapesmith_program::{Cpu, RegionKind, Symbol};
use tapesmith_source::Diagnostic;

use crate::{FirstStage, cc65, sdcc};

/// How C calls one kind of routine. In its texts, `@` stands for the routine.
pub struct Call {
    pub result: &'static str,
    pub parameters: &'static str,
    /// Instructions that take the C function's arguments to the routine. With none, C calls it directly.
    pub glue: &'static str,
    pub quick: Option<Quick>,
}

/// A second entry, `tapesmith_@`, and a macro that goes there without the compiler's stack.
pub struct Quick {
    pub parameters: &'static str,
    pub expansion: &'static str,
    /// As for [`Call::glue`]. It follows that glue, which may run on into it.
    pub glue: &'static str,
}

impl Call {
    /// No arguments and no result.
    pub const PLAIN: Call = Call { result: "void", parameters: "void", glue: "", quick: None };
}

/// All that differs between the compilers in declaring names.
pub struct Compiler {
    pub sprite: Call,
    pub clipped_sprite: Call,
    /// Here and in `variables`, a name that starts with `_` is the end of one of a sprite's.
    pub routines: &'static [(&'static str, Call)],
    /// The declarations of variables that are not plain bytes.
    pub variables: &'static [(&'static str, &'static str)],
}

pub enum Kind {
    Routine(&'static Call),
    /// With its declaration, in which `@` stands for the name.
    Memory(&'static str),
    Constant,
}

pub struct Declared<'a> {
    pub symbol: &'a Symbol,
    pub kind: Kind,
}

const KEYWORDS: &str = "asm auto bool break case char const continue default do double else enum extern false far \
    fastcall cdecl near float for goto if inline int long main register restrict return short signed sizeof static \
    struct switch true typedef union unsigned void volatile while";

/// Sorts the names into kinds. One that C cannot take is left out with a warning, since the program may not be in C.
pub fn declare<'a>(stage: &FirstStage<'a>, warnings: &mut Vec<Diagnostic>) -> Vec<Declared<'a>> {
    let mut spelt = BTreeSet::new();
    let mut fits_c = |symbol: &&Symbol| {
        let why = match () {
            () if KEYWORDS.split(' ').any(|word| word == symbol.name) => "C keeps that word for itself",
            () if !spelt.insert(macro_name(symbol)) => "in capitals it is the same as another name",
            () => return true,
        };
        let warning = Diagnostic::warning(format!("`{}` is left out of the C header: {why}", symbol.name));
        warnings.push(warning.at(symbol.place.clone()).help("give the entry another `symbol`"));
        false
    };
    let symbols = stage.symbols().into_iter().filter(&mut fits_c);
    symbols.map(|symbol| Declared { symbol, kind: kind(stage, symbol) }).collect()
}

/// The macro that holds its value.
pub fn macro_name(symbol: &Symbol) -> String {
    symbol.name.to_ascii_uppercase() + if symbol.is_label { "_ADDRESS" } else { "" }
}

fn kind(stage: &FirstStage<'_>, symbol: &Symbol) -> Kind {
    let compiler = if stage.target.cpu() == Cpu::Z80 { &sdcc::COMPILER } else { &cc65::COMPILER };
    let (program, name) = (stage.program, symbol.name.as_str());
    if !symbol.is_label {
        return Kind::Constant;
    }
    let is_sprite = |stem: &str| program.symbol(&format!("{stem}_frame_count")).is_some();
    let is = |known: &str| {
        known == name || known.starts_with('_') && name.strip_suffix(known).is_some_and(is_sprite)
    };
    if let Some((_, call)) = compiler.routines.iter().find(|(known, _)| is(known)) {
        return Kind::Routine(call);
    }
    if let Some((_, declaration)) = compiler.variables.iter().find(|(known, _)| is(known)) {
        return Kind::Memory(declaration);
    }
    if let Some(routine) = program.sprite_routines.iter().find(|routine| routine.name == name) {
        return Kind::Routine(if routine.clipped { &compiler.clipped_sprite } else { &compiler.sprite });
    }
    let mut regions = program.regions.iter().filter(|region| region.bank == symbol.bank);
    match regions.find(|region| region.range().contains(&(symbol.value as u32))).map(|region| region.kind) {
        Some(RegionKind::Runtime) if name.ends_with("_show") => Kind::Routine(&Call::PLAIN),
        Some(RegionKind::Buffer) => Kind::Memory("unsigned char @[]"),
        _ => Kind::Memory("const unsigned char @[]"),
    }
}

/// The assembly that defines each address for C. `label` starts a function, `equate` gives `@` the
/// value `%`, and `hex` starts a number.
pub fn glue(names: &[Declared<'_>], label: &str, equate: &str, hex: &str) -> String {
    let mut text = String::new();
    for Declared { symbol, kind } in names {
        let address = format!("{hex}{:04X}", symbol.value);
        let mut entry = |name: &str, glue: &str| {
            text += &(if glue.is_empty() { equate } else { label }).replace('%', &address).replace('@', name);
            for instruction in glue.split(" : ").filter(|instruction| !instruction.is_empty()) {
                text += &format!("        {}\n", instruction.replace('@', &address));
            }
        };
        match kind {
            Kind::Constant => {}
            Kind::Memory(_) => entry(&symbol.name, ""),
            Kind::Routine(call) => {
                entry(&symbol.name, call.glue);
                if let Some(quick) = &call.quick {
                    entry(&format!("tapesmith_{}", symbol.name), quick.glue);
                }
            }
        }
    }
    text
}
