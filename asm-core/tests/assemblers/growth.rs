//! Source that is far larger or deeper than usual.

use std::fmt::Write;

use tapesmith_asm_core::Options;

use crate::{assemble, bytes};

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).fold(String::new(), |mut text, index| {
        writeln!(text, "{}", line(index)).unwrap();
        text
    })
}

#[test]
fn a_chain_of_forward_references_may_be_of_any_length() {
    let chain = lines(50_000, |index| format!("k{index} = k{}+1", index + 1));
    let wanted = 50_007u16.to_le_bytes();
    assert_eq!(
        bytes("xa", format!(" .word k0\n{chain}k50000 = 7\n")),
        wanted
    );
    assert_eq!(
        bytes(
            "z80",
            format!(
                " ds k0-50007\n dw k0\n{}k50000 equ 7\n",
                chain.replace('=', "equ")
            )
        ),
        wanted
    );
}

#[test]
fn a_long_sum_of_later_symbols_is_not_deep() {
    assert_eq!(
        bytes(
            "z80",
            format!(" dw 0{}\none equ 1\n", "+one".repeat(60_000))
        ),
        60_000u16.to_le_bytes()
    );
}

#[test]
fn deep_brackets_are_refused() {
    for opener in ["(", "-", "low "] {
        let error = assemble(
            "z80",
            format!(" db {}1", opener.repeat(100_000)),
            &Options::default(),
        )
        .unwrap_err();
        assert!(
            error.diagnostics[0]
                .message
                .contains("nested more than 100 deep")
        );
    }
}

#[test]
fn each_short_jump_may_push_another_out_of_reach() {
    // Each jump only just reaches over the next, and the last does not reach at all.
    let chain = lines(150, |index| {
        format!(" jq end{}\nend{index}: ds 125", index + 1)
    });
    let bytes = bytes("z80", format!("{chain} ds 3\nend150:\n"));
    assert_eq!(bytes.len(), 150 * 128 + 3);
    assert_eq!(bytes[..3], [0xC3, 131, 0]);
}

#[test]
fn errors_are_cut_short() {
    let source = lines(5_000, |index| format!(" jp nowhere{index}"));
    let errors = assemble("z80", source, &Options::default())
        .unwrap_err()
        .diagnostics;
    assert_eq!(errors.len(), 101);
    assert!(errors[100].message.contains("more errors"));
}

#[test]
fn defines_that_double_are_refused() {
    let z80 = lines(30, |index| format!(" define d{index} d{0}+d{0}", index + 1)) + " db d0\n";
    let xa = lines(30, |index| format!("#define d{index} d{0}+d{0}", index + 1)) + " .byt d0\n";
    for (dialect, source) in [("z80", z80), ("xa", xa)] {
        let error = assemble(dialect, source, &Options::default()).unwrap_err();
        assert!(
            error.diagnostics[0]
                .message
                .contains("expands to over 1 MiB"),
            "{dialect}"
        );
    }
}

#[test]
fn a_long_statement_counts_for_its_length_in_a_repeat() {
    let text = "x".repeat(1 << 18);
    let list = "1,".repeat(50_000);
    for body in [
        format!("v = 1 ;{text}"),
        format!(" display \"{text}\""),
        format!(" defarray+ list {list}1"),
    ] {
        let source = format!(" defarray list 1\n dup 100000\n{body}\n edup\n");
        let error = assemble("sjasmplus", source, &Options::default()).unwrap_err();
        assert!(
            error.diagnostics[0]
                .message
                .contains("expands to more than"),
            "{}",
            &body[..10]
        );
    }
}

#[test]
fn each_operator_counts_in_a_repeat() {
    // By their bytes alone, these rounds would come to a thirtieth of the limit.
    let source = format!(" dup 510\nv = 1{}\n edup\n", "+1".repeat(20_000));
    let error = assemble("z80", source, &Options::default()).unwrap_err();
    assert!(
        error.diagnostics[0]
            .message
            .contains("expands to more than")
    );
}
