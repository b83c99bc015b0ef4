//! What a compiler's linker says of a program: its names, and the variables that no tape loads.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use tapesmith_machine::{Cpu, overlaps, show_range, spectrum};
use tapesmith_program::{Program, Region, RegionKind, Symbol};
use tapesmith_source::{Diagnostic, File, Result};

/// SDCC's areas that hold variables, and those that hold code.
const VARIABLE_AREAS: [&str; 5] = ["DATA", "INITIALIZED", "BSS", "HEAP", "HEAP_END"];
const CODE_AREAS: [&str; 3] = ["CODE", "HOME", "GSINIT"];
/// From `sp` to the end of `regbank`.
const CC65_PAGE_ZERO: u32 = 26;

/// The extension of the file of symbols that is looked for beside a program.
pub fn symbols_extension(cpu: Cpu) -> &'static str {
    if cpu == Cpu::Z80 { "noi" } else { "lbl" }
}

/// Gives a program the symbols of SDCC's `.noi` file or of ld65's `-Ln` file. A name from C loses
/// its underscore, and one for which `is_taken` holds keeps it.
pub fn add_symbols(
    program: &mut Program,
    file: &Arc<File>,
    is_taken: &dyn Fn(&str) -> bool,
) -> Result<()> {
    file.check_is_text()?;
    // A function that happens to be called `start` must not become the entry.
    program.entry = program.start();
    let mut symbols = Vec::new();
    let mut at = file.text_start();
    for line in file.bytes()[at..].split(|byte| matches!(byte, b'\n' | b'\r')) {
        let place = file.place(at..at + line.len());
        at += line.len() + 1;
        let line = String::from_utf8_lossy(line);
        let (name, value) = match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["DEF", name, value] => (name, value.trim_start_matches("0x")),
            ["al", value, name] => (name.trim_start_matches('.'), value.trim_start_matches("C:")),
            // With --debug, SDCC adds other commands for the NoICE debugger.
            [] => continue,
            [command, ..]
                if command != "DEF" && command.bytes().all(|byte| byte.is_ascii_uppercase()) =>
            {
                continue;
            }
            _ => ("", ""),
        };
        let value = u32::from_str_radix(value, 16).map_err(|_| {
            Diagnostic::error("a symbol is `DEF _name 0x8000` or `al 008000 ._name`")
                .at(place)
                .help("name the .noi file that SDCC writes, or the file of cl65's -Ln")
        })?;
        symbols.push((name.to_owned(), value));
    }
    let names: BTreeSet<_> = symbols.iter().map(|(name, _)| name.as_str()).collect();
    let mut seen = BTreeSet::new();
    for (name, value) in &symbols {
        if is_taken(name) || !seen.insert(name) {
            continue;
        }
        let in_c = name
            .strip_prefix('_')
            .filter(|c| !c.starts_with('_') && !is_taken(c) && !names.contains(c));
        let is_linkers = ["__", "s__", "l__", "."]
            .iter()
            .any(|start| name.starts_with(start));
        // The glue gives the build's addresses second names, which are no labels of the program.
        let is_ours = name
            .strip_prefix('_')
            .is_some_and(|c| is_taken(c.trim_start_matches("tapesmith_")));
        let is_loaded = program
            .segments
            .iter()
            .any(|segment| segment.range().contains(value));
        let mut symbol = Symbol::constant(in_c.unwrap_or(name), *value as i32);
        symbol.is_label = !is_linkers && *value <= 0xFFFF && (is_loaded || !is_ours);
        symbol.is_private = is_linkers;
        program.symbols.push(symbol);
    }
    Ok(())
}

/// The memory that a program uses but does not load, as far as the symbols of SDCC, cc65 or
/// llvm-mos tell.
pub fn variables(program: &Program) -> Result<Vec<Region>> {
    let values: BTreeMap<_, _> = program
        .symbols
        .iter()
        .map(|symbol| (&symbol.name[..], symbol.value as u32))
        .collect();
    let value = |name: &str| values.get(name).copied();
    let sized =
        |start: &str, size: &str| Some(value(start)?..value(start)?.saturating_add(value(size)?));
    let area = |area: &str| {
        sized(&format!("s__{area}"), &format!("l__{area}")).filter(|range| !range.is_empty())
    };
    let mut ranges = Vec::new();
    if program.cpu == Cpu::Z80 {
        for range in VARIABLE_AREAS.into_iter().filter_map(area) {
            let ram = &spectrum::PLATFORM.ram;
            let fault = if range.start < ram.start || range.end > ram.end {
                "outside the RAM"
            } else if CODE_AREAS
                .into_iter()
                .filter_map(area)
                .any(|code| overlaps(&code, &range))
            {
                "over its own code"
            } else {
                ranges.push(("variables", range));
                continue;
            };
            let message = format!(
                "the program's variables lie at {}, {fault}",
                show_range(&range)
            );
            let help = "link with --data-loc 0 to put them after the code, and with a --code-loc that leaves them room";
            return Err(Diagnostic::error(message).help(help).into());
        }
    } else {
        let between = |start: &str, end: &str| Some(value(start)?..value(end)?);
        let from = |start: &str, size: u32| Some(value(start)?..value(start)?.saturating_add(size));
        let stack = || {
            Some(
                value("__STACKSTART__")?.checked_sub(value("__STACKSIZE__")?)?
                    ..value("__STACKSTART__")?,
            )
        };
        let page_zero = between("__ZP_START__", "__ZP_LAST__")
            .or_else(|| {
                value("regbank").and(from("sp", CC65_PAGE_ZERO).or(from("c_sp", CC65_PAGE_ZERO)))
            })
            .or_else(|| Some(value("__rc0")?..value("__rc31")?.saturating_add(1)));
        let found = [
            ("variables", sized("__BSS_RUN__", "__BSS_SIZE__")),
            ("C stack", stack()),
            ("variables", page_zero),
        ];
        ranges.extend(
            found
                .into_iter()
                .filter_map(|(name, range)| Some((name, range?))),
        );
    }

    ranges.sort_by_key(|(_, range)| range.start);
    let mut regions: Vec<Region> = Vec::new();
    for (name, mut range) in ranges {
        // Variables may reuse the start-up's code, or lie in the padding of a binary.
        while let Some(segment) = program
            .segments
            .iter()
            .find(|segment| segment.range().contains(&range.start))
        {
            range.start = segment.range().end;
        }
        let (Ok(address), size @ 1..) = (
            u16::try_from(range.start),
            range.end.min(0x10000).saturating_sub(range.start),
        ) else {
            continue;
        };
        match regions
            .last_mut()
            .filter(|last| last.name == name && last.range().end == range.start)
        {
            Some(last) => last.size += size,
            None => regions.push(Region {
                name: name.into(),
                address,
                bank: None,
                size,
                kind: RegionKind::Variables,
            }),
        }
    }
    Ok(regions)
}
