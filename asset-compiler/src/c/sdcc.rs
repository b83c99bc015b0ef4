//! Calling the Spectrum's routines from SDCC.
//!
//! Under `__sdcccall(1)`, the first argument is in A or, if it is a word, HL. A second word is in
//! DE, and a second byte after a first in L. The rest are on the stack, and the function removes
//! them. A result is in A or DE, and only IX must be kept.

use tapesmith_machine::Register;
use tapesmith_program::header::{Header, Holder, Interrupts, Passing};

use super::call::{self, CName, Call, Quick, Spelling, instructions};
use super::{FirstStage, NOTICE};

/// The start of the header's part for this compiler.
pub const OPENING: &str = "#ifdef __SDCC\n";

/// An argument: where SDCC puts it, and where the routine wants it.
#[derive(Clone, Copy)]
struct Argument {
    /// `None` is the stack.
    from: Option<Register>,
    to: Register,
}

pub fn call(header: &Header, parameters: Vec<Passing>) -> Call {
    let arguments = arguments(&parameters);
    let must_keep_ix = header.changes.contains(&Register::IX);
    let mut glue = short_glue(&arguments)
        .filter(|_| !must_keep_ix)
        .unwrap_or_else(|| general_glue(&arguments));
    if header.interrupts == Interrupts::Waits {
        glue.extend(wait(&arguments));
    } else if !glue.is_empty() {
        glue.push("jp @".into());
    }
    let returns_byte = header
        .outputs
        .iter()
        .filter_map(|output| output.passing)
        .any(|output| output.holder == Holder::Register(Register::A));
    let result = if returns_byte {
        "unsigned char"
    } else {
        "void"
    };
    let is_plain = !must_keep_ix && header.interrupts != Interrupts::Waits;
    Call {
        result,
        quick: quick(&parameters, &arguments).filter(|_| is_plain),
        parameters,
        glue,
    }
}

fn arguments(parameters: &[Passing]) -> Vec<Argument> {
    let argument = |(index, parameter): (usize, &Passing)| {
        let from = match (index, parameter.of.size()) {
            (0, 1) => Some(Register::A),
            (0, _) => Some(Register::HL),
            (1, 1) if parameters[0].of.size() == 1 => Some(Register::L),
            (1, 2) => Some(Register::DE),
            _ => None,
        };
        let Holder::Register(to) = parameter.holder else {
            panic!("a Z80 routine takes `{}` in a register", parameter.name)
        };
        Argument { from, to }
    };
    parameters.iter().enumerate().map(argument).collect()
}

/// A byte and a word arrive in A and DE, just as a routine that takes A, E and D wants them. Of the
/// ways to write the word, SDCC makes the best code of this.
fn quick(parameters: &[Passing], arguments: &[Argument]) -> Option<Quick> {
    let [first, low, high] = parameters else {
        return None;
    };
    let fits =
        arguments
            .iter()
            .map(|argument| argument.to)
            .eq([Register::A, Register::E, Register::D]);
    fits.then(|| Quick {
        entry: Some(format!(
            "unsigned char {}, unsigned {}{}",
            first.name, high.name, low.name
        )),
        expansion: format!(
            "@({}, (unsigned char)({}) * 256u + (unsigned char)({}))",
            first.name, high.name, low.name
        ),
    })
}

/// Moves and pops that put the arguments in place, if they are in a simple enough order.
fn short_glue(arguments: &[Argument]) -> Option<Vec<String>> {
    use Register::{A, B, BC, C, D, DE, E, HL};
    let wants = |registers: &[Register]| {
        arguments
            .iter()
            .any(|argument| registers.contains(&argument.to))
    };
    let stacked: Vec<_> = arguments
        .iter()
        .filter(|argument| argument.from.is_none())
        .map(|argument| argument.to)
        .collect();
    let mut moved = arguments
        .iter()
        .filter_map(|argument| Some((argument.from?, argument.to)))
        .filter(|(from, to)| from != to);
    if moved.clone().eq([(DE, HL)]) && stacked == [DE] {
        return Some(instructions("pop hl : ex (sp),hl : ex de,hl"));
    }
    let mut glue = Vec::new();
    let uses_de = arguments.iter().any(|argument| argument.from == Some(DE));
    if moved.clone().next().is_some()
        && (uses_de || moved.clone().any(|(_, to)| ![B, C, D, E].contains(&to)))
    {
        return None;
    }
    for (from, to) in &mut moved {
        glue.push(format!("ld {},{}", to.name(), from.name()));
    }

    let hl_is_free = !wants(&[HL, Register::H, Register::L]);
    if let [byte @ (B | C | D | E)] = stacked[..] {
        glue.extend(instructions(&format!(
            "pop hl : dec sp : ex (sp),hl : ld {},h",
            byte.name()
        )));
        return hl_is_free.then_some(glue);
    }
    let mut pops = Vec::new();
    let mut rest = &stacked[..];
    while !rest.is_empty() {
        let (pair, after) = match rest {
            [C, B, after @ ..] | [BC, after @ ..] => (BC, after),
            [E, D, after @ ..] | [DE, after @ ..] => (DE, after),
            _ => return None,
        };
        pops.push(format!("pop {}", pair.name()));
        rest = after;
    }
    if !pops.is_empty() {
        // This pair holds the return address meanwhile.
        let spare = if hl_is_free {
            "hl"
        } else {
            (!wants(&[A])).then_some("af")?
        };
        glue.push(format!("pop {spare}"));
        glue.extend(pops);
        glue.push(format!("push {spare}"));
    }
    Some(glue)
}

/// Pushes the arguments that came in registers, reads them all through IX, and calls what follows
/// it.
fn general_glue(arguments: &[Argument]) -> Vec<String> {
    /// Past AF, DE, HL, IX and the return address.
    const FIRST_STACKED: u32 = 10;
    let mut glue = instructions("push ix : push hl : push de : push af : ld ix,#0 : add ix,sp");
    let mut loads = Vec::new();
    let mut stacked = 0;
    for &Argument { from, to } in arguments {
        let offset = match from {
            Some(Register::A) => 1,
            Some(Register::DE) => 2,
            Some(_) => 4,
            None => FIRST_STACKED + stacked,
        };
        if from.is_none() {
            stacked += to.bits() / 8;
        }
        let load = |high: &str, low: &str| {
            [
                format!("ld {low},{offset}(ix)"),
                format!("ld {high},{}(ix)", offset + 1),
            ]
        };
        match to.halves() {
            Some([high, low]) => loads.extend(load(high.name(), low.name())),
            None if to == Register::IX => {
                glue.extend(load("h", "l").into_iter().chain(["push hl".into()]))
            }
            None => loads.push(format!("ld {},{offset}(ix)", to.name())),
        }
    }
    glue.extend(loads);
    if arguments.iter().any(|argument| argument.to == Register::IX) {
        glue.push("pop ix".into());
    }
    glue.extend(instructions(
        "call 1$ : pop hl : pop hl : pop hl : pop ix : pop hl",
    ));
    glue.extend((0..stacked).map(|_| "inc sp".to_owned()));
    glue.extend(instructions("jp (hl) : 1$:"));
    glue
}

/// SDCC's code uses IY, which the ROM's interrupt handler takes for its own. So the start-up turns
/// interrupts off, and they are on for a wait alone, unless the program has turned them on itself.
/// An interrupt during `ld a,i` makes them seem off, so this asks twice.
fn wait(arguments: &[Argument]) -> Vec<String> {
    use Register::{A, B, C, D, E};
    let holds = |argument: &Argument, byte| {
        argument.to == byte
            || argument
                .to
                .halves()
                .is_some_and(|pair| pair.contains(&byte))
    };
    let is_wanted = |byte| arguments.iter().any(|argument| holds(argument, byte));
    let mut glue = Vec::new();
    let mut ask = instructions("ld a,i : jp pe,@");
    if is_wanted(A) {
        let spare = [B, C, D, E]
            .into_iter()
            .find(|&byte| !is_wanted(byte))
            .expect("a wait leaves a register free");
        glue.push(format!("ld {},a", spare.name()));
        ask.insert(1, format!("ld a,{}", spare.name()));
    }
    [
        glue,
        ask.clone(),
        ask,
        instructions("ld iy,#0x5C3A : call @ : di : ret"),
    ]
    .concat()
}

pub fn files(stage: &FirstStage<'_>, names: &[CName<'_>]) -> Vec<(&'static str, String)> {
    let glue = format!(
        "; {NOTICE}\n; For sdasz80: takes the arguments of C to the registers of the routines that assets.h declares.\n\n        \
         .module assets\n        .area _CODE\n\n{}\n        .dw {}     ; tells `tapesmith build` which addresses these are\n",
        call::glue(
            names,
            &Spelling {
                label: "_@::\n",
                equate: "_@ == %\n",
                hex: "0x"
            }
        ),
        stage.fingerprint().list("0x"),
    );
    vec![
        ("assets.s", glue),
        (
            "crt0.s",
            format!("; {NOTICE}\n{}", include_str!("glue/crt0.s")),
        ),
    ]
}
