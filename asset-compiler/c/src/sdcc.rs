//! Calling the Spectrum's routines from SDCC.
//!
//! Under `__sdcccall(1)`, the first argument is in A or, if it is a word, HL. A second word is in DE,
//! and a second byte after a first in L. The rest are on the stack, and the function removes them.
//! A result is in A or DE, and only IX must be kept.

use crate::call::{self, Call, Compiler, Declared, Quick};
use crate::{FirstStage, NOTICE};

/// The start of the header's part for this compiler.
pub const OPENING: &str = "#ifdef __SDCC\n";

pub static COMPILER: Compiler = Compiler {
    sprite: Call {
        result: "void",
        parameters: "unsigned char frame, unsigned char x, unsigned char y",
        glue: "ld e,l : pop hl : dec sp : ex (sp),hl : ld d,h : jp @",
        // A byte and a word arrive in A and DE, just as the routine wants them. Of the ways to write the
        // word, SDCC makes the best code of this.
        quick: Some(Quick {
            parameters: "unsigned char frame, unsigned yx",
            expansion: "@(frame, (unsigned char)(y) * 256u + (unsigned char)(x))",
            glue: "",
        }),
    },
    clipped_sprite: Call {
        result: "void",
        parameters: "unsigned char frame, int x, int y",
        glue: "pop hl : ex (sp),hl : ex de,hl : jp @",
        quick: None,
    },
    routines: &ROUTINES,
    variables: &[],
};

const ROUTINES: [(&str, Call); 5] = [
    ("background_capture", Call::PLAIN),
    // SDCC's code uses IY, which the ROM's interrupt handler takes for its own. So the start-up turns interrupts
    // off, and they are on for the wait alone, unless the program has turned them on itself. An interrupt
    // during `ld a,i` makes them seem off, so it asks twice.
    (
        "frame_wait",
        Call {
            glue: "ld a,i : jp pe,@ : ld a,i : jp pe,@ : ld iy,#0x5C3A : ei : call @ : di : ret",
            ..Call::PLAIN
        },
    ),
    ("joystick_read", Call { result: "unsigned char", ..Call::PLAIN }),
    ("keys_read", Call { result: "unsigned char", ..Call::PLAIN }),
    ("unpack", Call { parameters: "const void *from, void *to", ..Call::PLAIN }),
];

pub fn files(stage: &FirstStage<'_>, names: &[Declared<'_>]) -> Vec<(&'static str, String)> {
    let glue = format!(
        "; {NOTICE}\n; For sdasz80: takes the arguments of C to the registers of the routines that assets.h declares.\n\n        \
         .module assets\n        .area _CODE\n\n{}\n        .dw {}     ; tells `tapesmith build` which addresses these are\n",
        call::glue(names, "_@::\n", "_@ == %\n", "0x"),
        stage.fingerprint().list("0x"),
    );
    vec![("assets.s", glue), ("crt0.s", format!("; {NOTICE}\n{}", include_str!("../glue/crt0.s")))]
}
