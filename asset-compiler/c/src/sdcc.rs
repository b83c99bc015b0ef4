//! Calling the Spectrum's routines from SDCC.
//!
//! Under `__sdcccall(1)`, the first argument is in A or, if it is a word, HL. A second word is in DE,
//! and a second byte after a first in L. The rest are on the stack, and the function removes them.
//! A result is in A or DE, and only IX must be kept.

use crate::call::{self, Call, Compiler, Declared, Quick};
use crate::{FirstStage, NOTICE};

/// The start of the header's part for this compiler.
pub const OPENING: &str = "#ifdef __SDCC
struct sprite_slot {
    const void *sprite;
    int y, x;
    unsigned char frame, spare;
};

";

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
    routines: ROUTINES,
    variables: &[
        ("_colour", "unsigned char @"),
        ("keys_down", "unsigned char @[8]"),
        ("keys_map", "unsigned char @[5]"),
        ("screen_paging", "unsigned char @"),
        ("sprite_list", "struct sprite_slot @[]"),
        ("sprite_list_pace", "unsigned char @"),
    ],
};

const fn takes(parameters: &'static str, glue: &'static str) -> Call {
    Call { parameters, glue, ..Call::PLAIN }
}

const READ: Call = Call { result: "unsigned char", ..Call::PLAIN };
/// SDCC's code uses IY, which the ROM's interrupt handler takes for its own. So the start-up turns interrupts
/// off, and they are on for a wait alone, unless the program has turned them on itself. An interrupt
/// during `ld a,i` makes them seem off, so this asks twice.
const WAIT: Call = takes("void", "ld a,i : jp pe,@ : ld a,i : jp pe,@ : ld iy,#0x5C3A : call @ : di : ret");
const BOX: Call = takes(
    "unsigned char x, unsigned char y, unsigned char width, unsigned char height",
    "ld e,a : ld d,l : pop hl : pop bc : push hl : jp @",
);

// Where the glue pops AF, it holds the return address.
const ROUTINES: &[(&str, Call)] = &[
    ("_automask", takes("unsigned char frame, void *buffer", "")),
    (
        "_put",
        takes("const void *table, unsigned char x, unsigned char y", "pop af : pop de : push af : jp @"),
    ),
    (
        "automask_make",
        takes(
            "const void *ink, void *buffer, unsigned char width, unsigned char height",
            "pop af : pop bc : push af : jp @",
        ),
    ),
    ("background_capture", Call::PLAIN),
    ("background_capture_box", BOX),
    ("background_restore", Call::PLAIN),
    ("background_restore_box", BOX),
    ("frame_tick", Call::PLAIN),
    (
        "frame_pace",
        takes(
            "unsigned char ticks",
            "ld b,a : ld a,i : ld a,b : jp pe,@ : ld a,i : ld a,b : jp pe,@ : ld iy,#0x5C3A : call @ : di : ret",
        ),
    ),
    ("frame_wait", WAIT),
    ("interrupts_start", takes("void (*handler)(void)", "")),
    ("joystick_read", READ),
    ("keys_pressed", READ),
    ("keys_read", READ),
    ("keys_test", Call { parameters: "char key", ..READ }),
    (
        "real_draw",
        takes(
            "const void *table, unsigned char x, unsigned char y, unsigned char width, unsigned char height",
            "pop af : pop de : pop bc : push af : jp @",
        ),
    ),
    // It takes the table in IX, which C must get back.
    (
        "real_draw_clipped",
        takes(
            "const void *table, int x, int y, unsigned char width, unsigned char height",
            "pop af : pop bc : ex (sp),hl : ex (sp),ix : push af : push bc : ld b,h : ld c,l : ex de,hl : pop de : \
             call @ : pop hl : pop ix : jp (hl)",
        ),
    ),
    ("screen_flip", Call::PLAIN),
    ("screen_select", takes("unsigned char screen", "")),
    ("sprite_list_erase", Call::PLAIN),
    ("sprite_list_reset", Call::PLAIN),
    ("sprite_list_update", WAIT),
    ("unpack", takes("const void *from, void *to", "")),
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
