//! One expression on its own, as a test or a debugger gives it.

use std::cell::Cell;

use tapesmith_source::{Diagnostic, File, Files, Result};

use crate::assembler::Assembler;
use crate::cursor::Cursor;
use crate::passes::{FrontEnd, run};
use crate::problems::Site;
use crate::split::Statement;
use crate::syntax::Syntax;
use crate::value::Value;
use crate::{Externals, Options, Save};

/// The value of an expression whose names are all in `externals`. The error has no place.
pub fn evaluate(syntax: &'static Syntax, text: &str, externals: Externals) -> Result<i32> {
    let result = Cell::new(None);
    let options = Options {
        externals: Some(externals),
        ..Options::default()
    };
    let source = [File::new("", format!(" {text}"))];
    let assembled = run(syntax, &Files::in_memory(), &source, &options, |_| Alone {
        value: None,
        result: &result,
    });
    let why = match (assembled, result.get()) {
        (Ok(_), Some(value)) => return Ok(value),
        (Ok(_), None) => "there is nothing to evaluate".into(),
        (Err(mut error), _) => error.diagnostics.swap_remove(0).message,
    };
    Err(Diagnostic::error(format!("cannot evaluate `{text}`: {why}")).into())
}

struct Alone<'a> {
    value: Option<(Value, Site)>,
    result: &'a Cell<Option<i32>>,
}

impl FrontEnd for Alone<'_> {
    fn statement(&mut self, asm: &mut Assembler, statement: Statement) {
        let mut cursor = Cursor::new(statement.text);
        if self.value.is_some() {
            asm.error("it must be one expression");
        } else if let Ok(value) = asm.expression(&mut cursor) {
            self.value = Some((value, asm.site()));
            if !cursor.is_done() {
                asm.expected(&mut cursor, "an operator");
            }
        }
    }

    fn finish(&mut self, _: &mut Assembler) {}

    fn saves(&mut self, asm: &mut Assembler) -> Vec<Save> {
        self.result.set(
            self.value
                .and_then(|(value, site)| asm.final_value(value, site)),
        );
        Vec::new()
    }
}
