//! Calling the Oric's routines from cc65, which passes the last argument in A and X and the rest on
//! a stack of its own.

use crate::call::{self, Call, Compiler, Declared, Quick};
use crate::{FirstStage, NOTICE};

/// The start of the header's part for this compiler.
pub const OPENING: &str = "#ifdef __CC65__
extern unsigned char tapesmith_x, tapesmith_y;
#pragma zpsym(\"tapesmith_x\")
#pragma zpsym(\"tapesmith_y\")

";

const LOAD_PLACE: &str = "ldx _tapesmith_x : ldy _tapesmith_y : jmp @";

pub static COMPILER: Compiler = Compiler {
    sprite: Call {
        result: "void",
        parameters: "unsigned char frame, unsigned char x, unsigned char y",
        glue: "jsr pop_place",
        quick: Some(Quick {
            parameters: "unsigned char frame",
            expansion: "(tapesmith_x = (x), tapesmith_y = (y), @(frame))",
            glue: LOAD_PLACE,
        }),
    },
    clipped_sprite: Call {
        result: "void",
        parameters: "unsigned char frame, int x, int y",
        glue: "jsr set_corner : jsr popa : jmp @",
        quick: Some(Quick {
            parameters: "unsigned char frame",
            expansion: "(sprite_x = (x), sprite_y = (y), @(frame))",
            glue: "",
        }),
    },
    routines: ROUTINES,
    variables: &[
        ("sprite_x", "int @"),
        ("sprite_y", "int @"),
        ("frame_ticks", "volatile unsigned char @"),
        ("keys_down", "unsigned char @[8]"),
        ("unpack_to", "void *@"),
    ],
};

const MOVED: Call = Call {
    result: "void",
    parameters: "unsigned char frame, unsigned char x, unsigned char y, unsigned char old_x, unsigned char old_y",
    glue: "sta _sprite_y : jsr popa : sta _sprite_x : jsr popa : jsr pop_place",
    quick: Some(Quick {
        parameters: "unsigned char frame",
        expansion: "(*(unsigned char *)&sprite_x = (old_x), *(unsigned char *)&sprite_y = (old_y), \
                    tapesmith_x = (x), tapesmith_y = (y), @(frame))",
        glue: LOAD_PLACE,
    }),
};

const BOX: Call = Call {
    parameters: "int x, int y, unsigned char width, unsigned char height",
    glue: "sta _tapesmith_y : jsr popa : sta _tapesmith_x : jsr popax : jsr set_corner : \
           ldx _tapesmith_x : ldy _tapesmith_y : jmp @",
    ..Call::PLAIN
};

const ROUTINES: &[(&str, Call)] = &[
    ("_draw_moved", MOVED),
    ("_draw_ghost_moved", MOVED),
    ("_draw_shadow_moved", MOVED),
    ("background_capture", Call::PLAIN),
    ("background_capture_box", BOX),
    ("background_restore_box", BOX),
    ("frame_pace", Call { parameters: "unsigned char ticks", ..Call::PLAIN }),
    ("frame_wait", Call::PLAIN),
    ("hires_enter", Call::PLAIN),
    ("sentinels_scan", Call::PLAIN),
    // The second stick is in the high byte.
    ("joystick_read", Call { result: "unsigned", ..Call::PLAIN }),
    // cc65 wants even a byte returned in both A and X.
    ("keys_read", Call { result: "unsigned char", glue: "jsr @ : ldx #0 : rts", ..Call::PLAIN }),
    (
        "unpack",
        Call {
            parameters: "const void *from, void *to",
            glue: "sta _unpack_to : stx _unpack_to+1 : jsr popax : jmp @",
            ..Call::PLAIN
        },
    ),
];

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

pub fn files(stage: &FirstStage<'_>, names: &[Declared<'_>]) -> Vec<(&'static str, String)> {
    let mut entries = call::glue(names, "        .export _@\n_@:\n", "        .export _@ := %\n", "$");
    if entries.contains("jsr set_corner") {
        entries += SET_CORNER;
    }
    let glue = include_str!("../glue/cc65.s").replace("{fingerprint}", &stage.fingerprint().list("$"));

    // Under $50 are the ROM's own variables, and from $9800 the screen.
    let (page_zero, room) = (stage.room(0x50..0x100, None), stage.room(0x0500..0x9800, stage.origin));
    let mut config = include_str!("../glue/cc65.cfg").to_owned();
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
