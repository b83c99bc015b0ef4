//! Calling the Oric's routines from cc65, which passes the last argument in A and X and the rest on
//! a stack of its own.

use tapesmith_machine::Register;
use tapesmith_machine::oric::{PAGE_ZERO, PROGRAM};
use tapesmith_program::header::{Header, Holder, Passing};

use super::call::{self, CName, Call, Quick, Spelling, instructions};
use super::{FirstStage, NOTICE};

/// The start of the header's part for this compiler.
pub const OPENING: &str = "#ifdef __CC65__\n";

/// Runs of instructions that the glue has a subroutine for.
const SUBROUTINES: [(&str, &str); 2] = [
    (
        "sta _tapesmith_y : jsr popa : sta _tapesmith_x : jsr popa",
        "jsr pop_place",
    ),
    (
        "sta _sprite_y : stx _sprite_y+1 : jsr popax : sta _sprite_x : stx _sprite_x+1",
        "jsr set_corner",
    ),
];

/// The variable that holds an argument on its way to the routine. The one that stays in A has none.
fn variable(parameter: &Passing) -> Option<&'static str> {
    match parameter.holder {
        Holder::Register(Register::X) => Some("tapesmith_x"),
        Holder::Register(Register::Y) => Some("tapesmith_y"),
        Holder::Variable(name) => Some(name),
        _ => None,
    }
}

pub fn call(header: &Header, parameters: Vec<Passing>) -> Call {
    let is_stored = |parameter: &Passing| variable(parameter).is_some();
    assert!(
        parameters.iter().skip(1).all(is_stored),
        "`{}` may take only its first input in A",
        header.name
    );
    let mut glue = store_arguments(&parameters);

    let mut entry = Vec::new();
    for register in [Register::X, Register::Y] {
        if parameters
            .iter()
            .any(|parameter| parameter.holder == Holder::Register(register))
        {
            entry.push(format!("ld{0} _tapesmith_{0}", register.name()));
        }
    }
    let returns = |register| {
        header
            .outputs
            .iter()
            .filter_map(|output| output.passing)
            .any(|output| output.holder == Holder::Register(register))
    };
    let result = match (returns(Register::A), returns(Register::X)) {
        (true, true) => "unsigned",
        (true, false) => "unsigned char",
        (false, _) => "void",
    };
    if returns(Register::A) && !returns(Register::X) {
        // cc65 wants even a byte returned in both A and X.
        entry.extend(instructions("jsr @ : ldx #0 : rts"));
    } else if !entry.is_empty() {
        entry.push("jmp @".into());
    }

    if entry.is_empty() && !glue.is_empty() {
        glue.push("jmp @".into());
    }
    glue.extend(entry);
    Call {
        result,
        quick: quick(&parameters, result),
        parameters,
        glue,
    }
}

/// Takes the arguments from the last to the first, which is left in A and X unless it has a
/// variable.
fn store_arguments(parameters: &[Passing]) -> Vec<String> {
    let mut glue = Vec::new();
    for (index, parameter) in parameters.iter().rev().enumerate() {
        let is_word = parameter.of.size() == 2;
        if index > 0 {
            glue.push(if is_word { "jsr popax" } else { "jsr popa" }.to_owned());
        }
        if let Some(name) = variable(parameter) {
            glue.push(format!("sta _{name}"));
            glue.extend(is_word.then(|| format!("stx _{name}+1")));
        }
    }
    for (run, call) in SUBROUTINES {
        let run = instructions(run);
        if let Some(at) = glue.windows(run.len()).position(|window| window == run) {
            glue.splice(at..at + run.len(), [call.to_owned()]);
        }
    }
    glue
}

/// If the first argument is a byte in A, a macro can call the routine itself. The arguments wait on
/// the CPU's stack and not in variables, since a later one may call a routine too.
fn quick(parameters: &[Passing], result: &str) -> Option<Quick> {
    let (last, earlier) = parameters.split_last()?;
    let first = earlier.first()?;
    if first.of.size() != 1 || variable(first).is_some() {
        return None;
    }
    let mut steps = Vec::new();
    for parameter in earlier {
        steps.extend([evaluate(parameter), inline("pha")]);
        if parameter.of.size() == 2 {
            steps.extend(["txa", "pha"].map(inline));
        }
    }
    steps.push(evaluate(last));
    if last.of.size() == 2 {
        steps.push(store_high_byte("stx", last)?);
    }
    steps.extend(store_low_byte(last));
    for parameter in earlier.iter().rev() {
        // Without the NOP, the optimiser moves a store that follows PLA up to its PHA, past any call.
        let pull = match parameter.holder {
            Holder::Variable(_) => vec![inline("pla"), inline("nop")],
            _ => vec![inline("pla")],
        };
        if parameter.of.size() == 2 {
            steps.extend(pull.clone());
            steps.push(store_high_byte("sta", parameter)?);
        }
        steps.extend(pull);
        steps.extend(store_low_byte(parameter));
    }
    // The optimiser takes a call to a number to use every register, and one to a C name not to.
    steps.push(inline("jsr @"));
    if result == "unsigned char" {
        steps.push(inline("ldx #0"));
    }
    if result != "void" {
        steps.push(format!("({result})__AX__"));
    }
    Some(Quick {
        expansion: format!("({})", steps.join(", ")),
        entry: None,
    })
}

fn inline(instruction: &str) -> String {
    format!("__asm__(\"{instruction}\")")
}

/// Leaves an argument in A, and the high byte of a word in X.
fn evaluate(parameter: &Passing) -> String {
    match parameter.of.size() {
        1 => format!("__A__ = ({})", parameter.name),
        _ => format!("__AX__ = (unsigned)({})", parameter.name),
    }
}

/// Moves A to where the routine takes this argument.
fn store_low_byte(parameter: &Passing) -> Option<String> {
    match parameter.holder {
        Holder::Register(Register::X) => Some(inline("tax")),
        Holder::Register(Register::Y) => Some(inline("tay")),
        Holder::Variable(name) => Some(format!("__asm__(\"sta %v\", {name})")),
        _ => None,
    }
}

fn store_high_byte(instruction: &str, parameter: &Passing) -> Option<String> {
    let name = variable(parameter)?;
    Some(format!("__asm__(\"{instruction} %v+1\", {name})"))
}

const SET_CORNER: &str = "
; Takes y from A and X, and x from the stack.
set_corner:
        sta _sprite_y
        stx _sprite_y+1
        jsr popax
        sta _sprite_x
        stx _sprite_x+1
        rts
";

pub fn files(stage: &FirstStage<'_>, names: &[CName<'_>]) -> Vec<(&'static str, String)> {
    let spelling = Spelling {
        label: "        .export _@\n_@:\n",
        equate: "        .export _@ := %\n",
        hex: "$",
    };
    let mut entries = call::glue(names, &spelling);
    if entries.contains("jsr set_corner") {
        entries += SET_CORNER;
    }
    let glue = include_str!("glue/cc65.s").replace("{fingerprint}", &stage.fingerprint().list("$"));

    // Under $50 are the ROM's own variables.
    let page_zero = stage.room(0x50..PAGE_ZERO.end, None);
    let room = stage.room(PROGRAM, stage.origin);
    let mut config = include_str!("glue/cc65.cfg").to_owned();
    for (key, value) in [
        ("{zero_page}", page_zero.start),
        ("{zero_page_size}", page_zero.len() as u32),
        ("{start}", room.start),
        ("{end}", room.end),
    ] {
        config = config.replace(key, &format!("${value:04X}"));
    }
    vec![
        ("assets.s", format!("; {NOTICE}\n{glue}\n{entries}")),
        ("assets.cfg", format!("# {NOTICE}\n{config}")),
    ]
}
