//! The C header.

use std::fmt::Write;

use tapesmith_machine::Cpu;

use super::call::{CName, Meaning, macro_name};
use super::{FirstStage, NOTICE, cc65, sdcc};

pub fn write(stage: &FirstStage<'_>, names: &[CName<'_>]) -> String {
    let mut text =
        format!("/* {NOTICE} */\n\n#ifndef TAPESMITH_ASSETS_H\n#define TAPESMITH_ASSETS_H\n\n");
    for CName { symbol, .. } in names.iter().filter(|name| !name.symbol.is_label) {
        let value = if symbol.value < 0 {
            format!("({})", symbol.value)
        } else {
            symbol.value.to_string()
        };
        _ = writeln!(text, "#define {} {value}", macro_name(symbol));
    }
    text.push('\n');
    for CName { symbol, .. } in names.iter().filter(|name| name.symbol.is_label) {
        _ = writeln!(
            text,
            "#define {} 0x{:04X}",
            macro_name(symbol),
            symbol.value
        );
    }
    _ = write!(
        text,
        "\n/* By this, `tapesmith build` knows a file that was compiled against an older header. */\n\
         #ifdef __clang__\n__attribute__((used, retain))\n#elif defined(__GNUC__)\n__attribute__((used))\n#endif\n\
         static const unsigned short tapesmith_fingerprint[4] = {{ {} }};\n\
         typedef char tapesmith_fingerprint_is_used[sizeof tapesmith_fingerprint];\n\n",
        stage.fingerprint().list("0x")
    );

    // SDCC is told the convention of each function, so that the glue serves whichever is the
    // default.
    let (opening, before, after) = match stage.target.cpu() {
        Cpu::Z80 => (sdcc::OPENING, "", " __sdcccall(1)"),
        Cpu::M6502 => (cc65::OPENING, "__fastcall__ ", ""),
    };
    text += opening;
    // Without its name a layer would be set in vain, so the compiler refuses it.
    let has_layers = stage.uses.iter().any(|name| name == "slot_layer");
    let last = if has_layers { "layer" } else { "spare" };
    _ = writeln!(
        text,
        "struct sprite_slot {{\n    const void *sprite;\n    int y, x;\n    unsigned char frame, {last};\n}};\n"
    );
    let mut macros = String::new();
    for CName { symbol, meaning } in names {
        let name = &symbol.name;
        match meaning {
            Meaning::Constant => {}
            Meaning::Memory(declaration) => _ = writeln!(text, "extern {declaration};"),
            Meaning::Routine(call) => {
                let prototype = |name: &str, parameters: &str| {
                    let before = if parameters == "void" { "" } else { before };
                    format!("{} {before}{name}({parameters}){after};\n", call.result)
                };
                text += &prototype(name, &call.parameter_list());
                if let Some(quick) = &call.quick {
                    let entry = match quick.entry {
                        Some(_) => format!("tapesmith_{name}"),
                        None => format!("${:04X}", symbol.value),
                    };
                    let arguments: Vec<_> = call
                        .parameters
                        .iter()
                        .map(|parameter| parameter.name)
                        .collect();
                    if let Some(parameters) = &quick.entry {
                        macros += &prototype(&entry, parameters);
                    }
                    let expansion = quick.expansion.replace('@', &entry);
                    _ = writeln!(
                        macros,
                        "#define {name}({}) {expansion}",
                        arguments.join(", ")
                    );
                }
            }
        }
    }
    if !macros.is_empty() {
        text += "\n/* A call by name goes through these, which are quicker. Each argument is evaluated once. */\n";
        text += &macros;
    }
    text += "#endif\n";
    if !stage.unused.is_empty() {
        text += "\n/* To have any of these too, list it in `uses` under [program]:\n";
        for names in stage.unused.chunks(4) {
            _ = writeln!(text, "   {}", names.join(" "));
        }
        text += "*/\n";
    }
    text + "\n#endif\n"
}
