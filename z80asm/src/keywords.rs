//! The mnemonics and directives of each dialect.

use std::sync::LazyLock;

use tapesmith_asm_core::engine::Keywords;

use crate::Dialect;
use crate::table::{MNEMONICS, Mnemonic};

#[derive(Clone, Copy)]
pub(crate) enum Keyword {
    Instruction(&'static Mnemonic),
    Directive(Directive),
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[rustfmt::skip]
pub(crate) enum Directive {
    Bytes, Words, Triples, Longs, Space, Align, Graphics, HexBytes,
    /// Strings with their last byte marked, a zero after them or a count before; `Offset` adds to
    /// each byte.
    Marked, Zeroed, Counted, Offset, OffsetMarked, OffsetZeroed,
    Equ, Defl, Org, Disp, Ent, End, Module, EndModule, Proc, EndProc, Local,
    If, IfNot, IfDefined, IfNotDefined, IfUsed, IfNotUsed, ElseIf, Else, EndIf,
    Macro, EndMacro, ExitMacro, Shift, Repeat, While, Each, EndRepeat,
    Define, Undefine, DefineArray, Struct, EndStruct, Include, IncludeBinary, IncludeHobeta, IncludeFromDisk,
    Assert, AssertPage, Display, Error, Warning, Opt, Encoding,
    Device, DefineDevice, Slot, Page, Mmu,
    SaveBinary, SaveDevice, SaveHex, SavePlus3, HexOut, HexEnd, SaveSnapshot, SaveTape, EmptyTape, TapeOut, TapeEnd,
    EmptyDisk, SaveDisk, SaveHobeta, Output, OutputEnd, Size, Seek, Export, LabelsList,
    ShortJump, SwapAf, SwapDe, ReadFlags,
    /// It changes no byte, and nothing here needs it.
    Ignored,
    /// It writes a file of a kind that is not supported.
    Unwritten,
    Shell, Lua, EndLua, IncludeLua, Next, Unsupported,
}

use Directive::*;

impl Directive {
    pub(crate) fn is_conditional(self) -> bool {
        (If as u8..=EndIf as u8).contains(&(self as u8))
    }

    /// Whether it may have nothing after it.
    pub(crate) fn stands_alone(self) -> bool {
        matches!(
            self,
            Else | EndIf
                | EndMacro
                | EndRepeat
                | EndModule
                | EndStruct
                | Ent
                | ExitMacro
                | SwapAf
                | SwapDe
                | OutputEnd
                | TapeEnd
                | Lua
        )
    }

    /// Whether it is ours, so that in pasmo's dialect it may be a label as well.
    pub(crate) fn is_addition(self) -> bool {
        matches!(
            self,
            Assert | AssertPage | ShortJump | IfDefined | IfNotDefined
        )
    }
}

const COMMON: &[(&str, Directive)] = &[
    ("db defb defm", Bytes),
    ("dw defw", Words),
    ("ds defs", Space),
    ("equ", Equ),
    ("defl", Defl),
    ("org", Org),
    ("end", End),
    ("if", If),
    ("ifdef", IfDefined),
    ("ifndef", IfNotDefined),
    ("else", Else),
    ("endif", EndIf),
    ("macro", Macro),
    ("endm", EndMacro),
    ("rept", Repeat),
    ("include", Include),
    ("incbin", IncludeBinary),
    ("assert", Assert),
    ("assertpage", AssertPage),
    ("jq", ShortJump),
];

const ONLY_PASMO: &[(&str, Directive)] = &[
    ("proc", Proc),
    ("endp", EndProc),
    ("local", Local),
    ("exitm", ExitMacro),
    (".shift", Shift),
    ("irp", Each),
    (".error", Error),
    (".warning", Warning),
    ("public", Ignored),
];

#[rustfmt::skip]
const ONLY_SJASMPLUS: &[(&str, Directive)] = &[
    ("byte dm", Bytes), ("word", Words), ("d24", Triples), ("dd defd dword", Longs), ("block", Space),
    ("align", Align), ("dg defg", Graphics), ("dh defh hex", HexBytes),
    ("dc", Marked), ("dz", Zeroed), ("dp defp", Counted),
    ("abyte", Offset), ("abytec", OffsetMarked), ("abytez", OffsetZeroed),
    ("disp phase textarea", Disp), ("ent unphase dephase endt", Ent),
    ("module", Module), ("endmodule endmod", EndModule),
    ("ifn", IfNot), ("ifused", IfUsed), ("ifnused", IfNotUsed), ("elseif", ElseIf),
    ("dup", Repeat), ("while", While), ("edup endr endw", EndRepeat),
    ("define", Define), ("undefine", Undefine), ("defarray", DefineArray),
    ("struct", Struct), ("ends", EndStruct), ("binary insert", IncludeBinary), ("inchob", IncludeHobeta),
    ("display", Display), ("opt", Opt), ("encoding", Encoding),
    ("device", Device), ("defdevice", DefineDevice), ("slot", Slot), ("page", Page), ("mmu", Mmu),
    ("savebin", SaveBinary), ("savedev", SaveDevice), ("savehex", SaveHex), ("savesna", SaveSnapshot),
    ("savetap", SaveTape), ("emptytap", EmptyTape), ("tapout", TapeOut), ("tapend", TapeEnd),
    ("output", Output), ("outend", OutputEnd), ("size", Size), ("fpos", Seek),
    ("export", Export), ("labelslist", LabelsList),
    ("exa", SwapAf), ("exd", SwapDe), ("inf", ReadFlags),
    ("sldopt setbp setbreakpoint", Ignored), ("save3dos", SavePlus3), ("hexout", HexOut), ("hexend", HexEnd),
    ("emptytrd", EmptyDisk), ("savetrd", SaveDisk), ("savehob", SaveHobeta), ("inctrd", IncludeFromDisk),
    ("saveamsdos savecdt savecpcsna savecpr bplist cspectmap", Unwritten),
    ("shellexec", Shell), ("lua", Lua), ("endlua", EndLua), ("includelua", IncludeLua),
    ("savenex nextreg mul swapnib mirror test pixeldn pixelad setae outinb ldix ldirx lddx lddrx ldpirx ldws \
      bsla bsra bsrl bsrf brlc", Next),
    ("relocate_start relocate_end relocate_table mulub muluw", Unsupported),
];

fn table(
    own: &'static [(&str, Directive)],
    alias: Option<(&'static str, Keyword)>,
) -> Keywords<Keyword> {
    let instructions = MNEMONICS
        .iter()
        .map(|mnemonic| (mnemonic.name, Keyword::Instruction(mnemonic)));
    let directives = COMMON.iter().chain(own).flat_map(|&(names, directive)| {
        names
            .split_ascii_whitespace()
            .map(move |name| (name, Keyword::Directive(directive)))
    });
    Keywords::new(instructions.chain(directives).chain(alias))
}

/// The keywords of a dialect.
pub(crate) fn of(dialect: Dialect) -> &'static Keywords<Keyword> {
    static PASMO: LazyLock<Keywords<Keyword>> = LazyLock::new(|| table(ONLY_PASMO, None));
    static SJASMPLUS: LazyLock<Keywords<Keyword>> = LazyLock::new(|| {
        let alias = ("sli", Keyword::Instruction(mnemonic("sll")));
        table(ONLY_SJASMPLUS, Some(alias))
    });
    if dialect == Dialect::Pasmo {
        &PASMO
    } else {
        &SJASMPLUS
    }
}

/// One of the table's own mnemonics.
pub(crate) fn mnemonic(name: &str) -> &'static Mnemonic {
    MNEMONICS
        .iter()
        .find(|mnemonic| mnemonic.name == name)
        .expect("the name is in the table")
}
