//! What each public name is to a C program.

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;

use tapesmith_machine::Cpu;
use tapesmith_program::Symbol;
use tapesmith_program::header::{Flag, Header, HeaderKind, Passing, Type};
use tapesmith_source::Diagnostic;

use super::{FirstStage, cc65, sdcc};

/// How C calls one routine. In its texts, `@` stands for the routine.
pub struct Call {
    pub result: &'static str,
    pub parameters: Vec<Passing>,
    /// Instructions that take the C function's arguments to the routine. With none, C calls it
    /// directly.
    pub glue: Vec<String>,
    pub quick: Option<Quick>,
}

/// A macro that calls a routine without the compiler's stack.
pub struct Quick {
    pub expansion: String,
    /// The parameters of `tapesmith_@`, a second prototype for the routine's own address. With
    /// none, `@` in the expansion is that address, as the assembler spells it.
    pub entry: Option<String>,
}

/// What a name is in C.
pub enum Meaning {
    Routine(Call),
    /// With its declaration.
    Memory(String),
    Constant,
}

pub struct CName<'a> {
    pub symbol: &'a Symbol,
    pub meaning: Meaning,
}

const KEYWORDS: &str = "asm auto bool break case char const continue default do double else enum extern false far \
    fastcall cdecl near float for goto if inline int long main register restrict return short signed sizeof static \
    struct switch true typedef union unsigned void volatile while";

/// Gives each name its meaning. One that C cannot take is left out with a warning, since the
/// program may not be in C.
pub fn declare<'a>(stage: &FirstStage<'a>, warnings: &mut Vec<Diagnostic>) -> Vec<CName<'a>> {
    let headers: HashMap<_, _> = stage
        .program
        .declared
        .iter()
        .map(|declared| (&declared.name, declared.header))
        .collect();
    let mut spelt = BTreeSet::new();
    let mut names = Vec::new();
    for symbol in stage.symbols() {
        let why = if KEYWORDS.split(' ').any(|word| word == symbol.name) {
            "C keeps that word for itself"
        } else if !spelt.insert(macro_name(symbol)) {
            "in capitals it is the same as another name"
        } else {
            let meaning = meaning(
                symbol,
                headers.get(&symbol.name).copied(),
                stage.target.cpu(),
            );
            names.push(CName { symbol, meaning });
            continue;
        };
        let warning = Diagnostic::warning(format!(
            "`{}` is left out of the C header: {why}",
            symbol.name
        ));
        warnings.push(
            warning
                .at(symbol.place.clone())
                .help("give the entry another `symbol`"),
        );
    }
    names
}

/// The macro that holds its value.
pub fn macro_name(symbol: &Symbol) -> String {
    symbol.name.to_ascii_uppercase() + if symbol.is_label { "_ADDRESS" } else { "" }
}

fn meaning(symbol: &Symbol, header: Option<&Header>, cpu: Cpu) -> Meaning {
    let name = &symbol.name;
    match header {
        _ if !symbol.is_label => Meaning::Constant,
        Some(header) if header.kind == HeaderKind::Routine => Meaning::Routine(call(header, cpu)),
        Some(
            header @ Header {
                holds: Some(holding),
                ..
            },
        ) => {
            let volatile = if header.is(Flag::Volatile) {
                "volatile "
            } else {
                ""
            };
            let brackets = holding
                .length
                .map(|length| format!("[{length}]"))
                .unwrap_or_default();
            Meaning::Memory(format!(
                "{volatile}{}{brackets}",
                declaration(holding.of, name)
            ))
        }
        _ => Meaning::Memory(format!("const unsigned char {name}[]")),
    }
}

/// How the C compiler for `cpu` calls a routine.
pub fn call(header: &Header, cpu: Cpu) -> Call {
    let parameters = header
        .inputs
        .iter()
        .filter_map(|input| input.passing)
        .collect();
    match cpu {
        Cpu::Z80 => sdcc::call(header, parameters),
        Cpu::M6502 => cc65::call(header, parameters),
    }
}

/// `unsigned char x`, and the like.
pub fn declaration(of: Type, name: &str) -> String {
    match of {
        Type::Char => format!("char {name}"),
        Type::Word => format!("unsigned {name}"),
        Type::Signed => format!("int {name}"),
        Type::Source => format!("const void *{name}"),
        Type::Buffer => format!("void *{name}"),
        Type::Handler => format!("void (*{name})(void)"),
        Type::Slot => format!("struct sprite_slot {name}"),
        _ => format!("unsigned char {name}"),
    }
}

impl Call {
    /// What stands between the brackets of its prototype.
    pub fn parameter_list(&self) -> String {
        let declarations: Vec<_> = self
            .parameters
            .iter()
            .map(|passing| declaration(passing.of, passing.name))
            .collect();
        if declarations.is_empty() {
            "void".into()
        } else {
            declarations.join(", ")
        }
    }
}

/// Instructions that are parted by ` : `.
pub fn instructions(text: &str) -> Vec<String> {
    text.split(" : ").map(String::from).collect()
}

/// How one assembler spells the glue. `@` stands for a name, and `%` for its address.
pub struct Spelling {
    /// The start of a function.
    pub label: &'static str,
    /// A name for an address.
    pub equate: &'static str,
    /// The start of a hexadecimal number.
    pub hex: &'static str,
}

/// The assembly that defines each address for C.
pub fn glue(names: &[CName<'_>], spelling: &Spelling) -> String {
    let mut text = String::new();
    for CName { symbol, meaning } in names {
        let address = format!("{}{:04X}", spelling.hex, symbol.value);
        let mut entry = |name: &str, glue: &[String]| {
            let heading = if glue.is_empty() {
                spelling.equate
            } else {
                spelling.label
            };
            text += &heading.replace('%', &address).replace('@', name);
            for instruction in glue {
                _ = writeln!(text, "        {}", instruction.replace('@', &address));
            }
        };
        match meaning {
            Meaning::Constant => {}
            Meaning::Memory(_) => entry(&symbol.name, &[]),
            Meaning::Routine(call) => {
                entry(&symbol.name, &call.glue);
                if let Some(Quick { entry: Some(_), .. }) = call.quick {
                    entry(&format!("tapesmith_{}", symbol.name), &[]);
                }
            }
        }
    }
    text
}
