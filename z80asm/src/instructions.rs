//! Assembling instructions.

use tapesmith_asm_core::Cost;
use tapesmith_asm_core::engine::{
    Assembler, BYTE, CharSet, Cursor, Failed, Field, Step, Stored, WORD, Warning, lossy,
};
use tapesmith_source::Diagnostic;

use crate::Dialect;
use crate::front::Front;
use crate::keywords::{self, Keyword};
use crate::operand::{Operand, OperandKind, Setting, fixed, operand};
use crate::table::{Form, Mnemonic, Slot};

/// A field whose every value goes through `encode`.
const fn encoded(size: usize, encode: fn(&Assembler, i32) -> Stored) -> Field {
    Field {
        size,
        min: 1,
        max: 0,
        otherwise: encode,
    }
}

fn refuse(message: String) -> Stored {
    (0, Some(Diagnostic::error(message)))
}

static BIT: Field = encoded(1, |_, bit| match bit {
    0..=7 => (bit << 3, None),
    _ => refuse(format!("there is no bit {bit}; they are numbered 0 to 7")),
});

static RESTART: Field = encoded(1, |asm, address| match address {
    _ if address & !0x38 == 0 => (address, None),
    10 if !asm.syntax.strict => (
        0x10,
        Some(Diagnostic::warning("`rst 10` is taken as `rst $10`")),
    ),
    _ => refuse(format!(
        "`rst` cannot call {address}; it calls $00, $08, $10 and so on to $38"
    )),
});

static MODE: Field = encoded(1, |_, mode| match mode {
    0..=2 => ([0x00, 0x10, 0x18][mode as usize], None),
    _ => refuse(format!(
        "there is no interrupt mode {mode}; they are 0, 1 and 2"
    )),
});

static ZERO: Field = Field {
    size: 0,
    min: 0,
    max: 0,
    otherwise: |_, value| {
        refuse(format!(
            "this instruction has no room for a value, so {value} must be 0"
        ))
    },
};

static DISPLACEMENT: Field = Field {
    size: 1,
    min: -128,
    max: 127,
    otherwise: |asm, offset| match asm.syntax.signed(offset) {
        offset @ -128..=127 => (offset, None),
        // pasmo takes the byte as it is, and old source writes -1 as 255.
        offset @ 128..=255 if asm.syntax.mask != -1 => (offset, None),
        offset => refuse(format!(
            "the offset is {offset}, and an index register reaches -128 to 127"
        )),
    },
};

#[inline(always)]
fn kinds(operands: &[Operand]) -> [OperandKind; 3] {
    [0, 1, 2].map(|index| {
        operands
            .get(index)
            .map_or(OperandKind::Nothing, |operand| operand.kind)
    })
}

impl Front<'_> {
    /// Assembles an instruction, or several that share a mnemonic, as in `push af,bc`.
    #[inline]
    pub(crate) fn instruction(
        &mut self,
        asm: &mut Assembler,
        mnemonic: &'static Mnemonic,
        cursor: &mut Cursor,
    ) -> Step {
        let start = *cursor;
        let mut operands = [Operand::from(OperandKind::Nothing); 3];
        let mut count = 0;
        asm.in_jump = mnemonic.setting == Setting::Jump;
        let mut is_whole = cursor.is_done();
        while !is_whole && count < 3 && cursor.peek() != b',' {
            operands[count] = self
                .operand(asm, mnemonic, cursor)
                .inspect_err(|_| asm.in_jump = false)?;
            count += 1;
            is_whole = !cursor.eat(b',');
        }
        let found = mnemonic.find(operands.map(|operand| operand.kind));
        let result =
            match found.filter(|_| is_whole && !self.is_two_on_a(mnemonic, &operands[..count])) {
                Some((form, index)) => {
                    self.encode(asm, form, index, &operands);
                    Ok(())
                }
                None => self.unusual_instruction(asm, mnemonic, start, cursor),
            };
        asm.in_jump = false;
        result
    }

    #[inline(always)]
    fn operand(
        &self,
        asm: &mut Assembler,
        mnemonic: &Mnemonic,
        cursor: &mut Cursor,
    ) -> Step<Operand> {
        let mut operand = operand(
            asm,
            cursor,
            mnemonic.setting,
            self.dialect != Dialect::Pasmo,
            self.flags.one_case,
        )?;
        if self.flags.square_only && operand.is_round && mnemonic.setting != Setting::Port {
            operand.kind = OperandKind::Number;
        }
        Ok(operand)
    }

    /// In sjasmplus `sub a,b` is `sub a` and then `sub b`.
    #[inline(always)]
    fn is_two_on_a(&self, mnemonic: &Mnemonic, operands: &[Operand]) -> bool {
        matches!(
            operands,
            [
                Operand {
                    kind: OperandKind::A,
                    ..
                },
                _
            ]
        ) && self.dialect == Dialect::Sjasmplus
            && !self.flags.double_comma
            && matches!(mnemonic.name, "sub" | "and" | "xor" | "or" | "cp")
    }

    /// Whatever is not one plain instruction: lists, fakes, other spellings and mistakes.
    #[cold]
    fn unusual_instruction<'t>(
        &mut self,
        asm: &mut Assembler,
        mnemonic: &'static Mnemonic,
        start: Cursor<'t>,
        cursor: &mut Cursor<'t>,
    ) -> Step {
        *cursor = start;
        if mnemonic.name == "pop" && self.flags.reverse_pop && cursor.rest.contains(&b',') {
            let names: Vec<_> = cursor
                .take_rest()
                .rsplit(|&byte| byte == b',')
                .filter(|name| !name.is_empty())
                .collect();
            return names
                .into_iter()
                .try_for_each(|name| self.instruction(asm, mnemonic, &mut Cursor::new(name)));
        }
        loop {
            let mut operands = Vec::new();
            let mut ends = Vec::new();
            let mut ahead = *cursor;
            while operands.len() < 3
                && (operands.is_empty() && !ahead.is_done()
                    || ahead.eat(b',') && ahead.peek() != b',')
            {
                operands.push(self.operand(asm, mnemonic, &mut ahead)?);
                ends.push(ahead);
            }
            let is_list = self.dialect != Dialect::Pasmo
                && (!self.flags.double_comma
                    || matches!(mnemonic.name, "push" | "pop" | "inc" | "dec"));
            let mut counts = (if is_list {
                operands.len().min(1)
            } else {
                operands.len()
            }..=operands.len())
                .rev();
            let Some(count) =
                counts.find(|&count| self.try_instruction(asm, mnemonic, &operands[..count]))
            else {
                return Err(self.wrong_operands(asm, mnemonic, &operands, start));
            };
            *cursor = ends.get(count.wrapping_sub(1)).copied().unwrap_or(*cursor);
            if self.dialect == Dialect::Pasmo || !cursor.eat(b',') {
                return Ok(());
            }
            cursor.eat(b',');
            if cursor.is_done() {
                return Err(asm.expected(cursor, "an operand"));
            }
            asm.end_statement();
        }
    }

    /// Emits one instruction with these operands, if there is any way to read them as one.
    fn try_instruction(
        &mut self,
        asm: &mut Assembler,
        mnemonic: &'static Mnemonic,
        operands: &[Operand],
    ) -> bool {
        if operands.len() == 2 && self.is_two_on_a(mnemonic, operands) {
            let name = mnemonic.name;
            let problem = Diagnostic::warning(format!(
                "in sjasmplus this is two instructions, and the first is `{name} a`"
            ));
            asm.warn(
                Warning::TWO_INSTRUCTIONS,
                problem.help("if you mean one, leave out `a,`"),
            );
            return false;
        }
        if self.emit(asm, mnemonic, operands) || self.fake(asm, mnemonic, operands) {
            return true;
        }
        let mut operands = operands.to_vec();
        // sjasmplus lets a port's number go without brackets.
        if mnemonic.setting == Setting::Port && self.dialect == Dialect::Sjasmplus {
            for port in operands
                .iter_mut()
                .filter(|port| port.kind == OperandKind::Number)
            {
                port.kind = OperandKind::AtNumber;
            }
            return self.emit(asm, mnemonic, &operands);
        }
        for index in (0..operands.len()).rev() {
            let Operand {
                kind,
                value,
                is_round,
            } = operands[index];
            // Brackets that cannot mean memory only group, and a label may be named like a
            // register.
            let value =
                if kind == OperandKind::AtNumber && is_round && !self.refuses_brackets(mnemonic) {
                    value
                } else if let Some(name) = label_like(asm, kind) {
                    asm.reference(name.as_bytes())
                } else {
                    continue;
                };
            operands[index] = Operand {
                kind: OperandKind::Number,
                value,
                is_round: false,
            };
            if self.emit(asm, mnemonic, &operands) || self.fake(asm, mnemonic, &operands) {
                if is_round && self.dialect == Dialect::Sjasmplus && looks_like_memory(mnemonic) {
                    let problem = Diagnostic::warning(
                        "this instruction cannot read memory, so it takes the value itself",
                    );
                    asm.warn(
                        Warning::BRACKETS,
                        problem.help("if that is what you mean, write `+(value)`"),
                    );
                }
                return true;
            }
        }
        false
    }

    fn refuses_brackets(&self, mnemonic: &Mnemonic) -> bool {
        self.flags.strict_brackets && looks_like_memory(mnemonic)
    }

    /// Emits a real instruction, if the mnemonic takes these operands.
    pub(crate) fn emit(
        &mut self,
        asm: &mut Assembler,
        mnemonic: &Mnemonic,
        operands: &[Operand],
    ) -> bool {
        mnemonic
            .find(kinds(operands))
            .map(|(form, index)| self.encode(asm, form, index, operands))
            .is_some()
    }

    #[inline(always)]
    fn encode(&mut self, asm: &mut Assembler, form: &Form, index: u8, operands: &[Operand]) {
        let mut opcode = form.opcode;
        for (pattern, operand) in form.operands.iter().zip(operands) {
            opcode |= operand.kind.code() << pattern.shift & pattern.mask;
        }
        asm.mark_code();
        if index != 0 {
            asm.emit_byte(index);
        }
        if form.prefix != 0 {
            asm.emit_byte(form.prefix);
        }
        // After both prefixes, the displacement comes before the opcode.
        let is_opcode_last = index != 0 && form.prefix == 0xCB;
        if is_opcode_last {
            asm.emit(
                &DISPLACEMENT,
                operands[usize::from(form.operands[0].slot == Slot::Bit)].value,
            );
        }
        let at = asm.emitted().len();
        asm.emit_byte(opcode);
        for (pattern, &Operand { value, .. }) in form.operands.iter().zip(operands).take(2) {
            if pattern.slot == Slot::None {
                continue;
            }
            self.last_value = asm.address();
            match pattern.slot {
                Slot::Byte => asm.emit(&BYTE, value),
                Slot::Word => asm.emit(&WORD, value),
                Slot::Branch => asm.emit_branch(value),
                Slot::Displacement if !is_opcode_last => asm.emit(&DISPLACEMENT, value),
                Slot::Bit => asm.fill(at, &BIT, value),
                Slot::Restart => asm.fill(at, &RESTART, value),
                Slot::Mode => asm.fill(at, &MODE, value),
                Slot::Zero => asm.fill(at, &ZERO, value),
                Slot::None | Slot::Displacement => {}
            }
        }
        if asm.options.details
            && form
                .operands
                .iter()
                .any(|pattern| pattern.slot == Slot::Word)
        {
            note_memory(asm, operands);
        }
    }

    /// `jq` is `jr` where that reaches and has the condition, and otherwise `jp`.
    pub(crate) fn short_jump(&mut self, asm: &mut Assembler, cursor: &mut Cursor) -> Step {
        let start = *cursor;
        let near = keywords::mnemonic("jr");
        let far = keywords::mnemonic("jp");
        asm.in_jump = true;
        let first = self.operand(asm, far, cursor);
        let second = cursor.eat(b',').then(|| self.operand(asm, far, cursor));
        asm.in_jump = false;
        let operands: Vec<_> = [Some(first), second]
            .into_iter()
            .flatten()
            .collect::<Step<_>>()?;
        let is_near = near.find(kinds(&operands)).is_some()
            && asm.is_near(operands[operands.len() - 1].value);
        if self.emit(asm, if is_near { near } else { far }, &operands) {
            Ok(())
        } else {
            Err(self.wrong_operands(asm, far, &operands, start))
        }
    }

    fn wrong_operands(
        &self,
        asm: &mut Assembler,
        mnemonic: &Mnemonic,
        operands: &[Operand],
        mut start: Cursor,
    ) -> Failed {
        let name = mnemonic.name;
        let text = start.take_rest();
        let problem = Diagnostic::error(match text {
            [] => format!("`{name}` needs an operand"),
            _ => format!("`{name}` does not take `{}`", lossy(text)),
        });
        let spelt = |form: &Form| {
            let names = form
                .operands
                .iter()
                .map(|pattern| pattern.name)
                .filter(|name| !name.is_empty());
            format!(
                "`{}`",
                format!("{name} {}", names.collect::<Vec<_>>().join(",")).trim_end()
            )
        };
        // The forms that start as this one does say most, if there are any.
        let starts_alike = |form: &&Form| form.operands[0].kinds & kinds(operands)[0].bit() != 0;
        let all =
            !mnemonic.forms.iter().any(|form| starts_alike(&form)) || mnemonic.forms.len() < 8;
        let forms: Vec<_> = mnemonic
            .forms
            .iter()
            .filter(|form| all || starts_alike(form))
            .map(spelt)
            .collect();
        let problem = problem.note(format!("it takes {}", forms.join(", ")));
        let as_values: Vec<_> = operands
            .iter()
            .map(|operand| {
                if operand.is_round {
                    OperandKind::Number.into()
                } else {
                    *operand
                }
            })
            .collect();
        asm.report_on(
            text,
            match mnemonic.find(kinds(&as_values)) {
                Some(_) => problem
                    .help("brackets round a whole operand mean memory; for the value itself, leave them out"),
                None => problem,
            },
        )
    }
}

fn looks_like_memory(mnemonic: &Mnemonic) -> bool {
    !matches!(
        mnemonic.name,
        "bit" | "set" | "res" | "rst" | "im" | "jr" | "djnz"
    )
}

/// The name of a register, if a symbol is defined by it too.
fn label_like(asm: &mut Assembler, kind: OperandKind) -> Option<String> {
    let name = Some(kind.text())
        .filter(|name| !name.starts_with(['(', 'n']) && kind != OperandKind::Nothing)?;
    [name.to_owned(), name.to_uppercase()]
        .into_iter()
        .find(|name| asm.is_defined(name.as_bytes()))
}

fn note_memory(asm: &mut Assembler, operands: &[Operand]) {
    let [first, second, ..] = *operands else {
        return;
    };
    match (first.kind, second.kind) {
        (OperandKind::AtNumber, other) => {
            asm.note_access(first.value, if other == OperandKind::A { 1 } else { 2 })
        }
        (other, OperandKind::AtNumber) => {
            asm.note_access(second.value, if other == OperandKind::A { 1 } else { 2 })
        }
        (OperandKind::Sp, _) => asm.note_access(second.value.plus(-2), 2),
        (pair, _) if pair.halves().is_some() => asm.note_pointer(second.value),
        _ => {}
    }
}

/// The size and time of one real instruction, such as `ld (hl),$ff`. Its values are not read.
pub fn cost(text: &str) -> Option<Cost> {
    let mut cursor = Cursor::new(text.split(';').next()?.as_bytes());
    let Keyword::Instruction(mnemonic) =
        keywords::of(Dialect::Z80).get(cursor.word(&CharSet::WORD))?
    else {
        return None;
    };
    let mut kinds = [OperandKind::Nothing; 3];
    for (index, with_comma) in cursor
        .take_rest()
        .split_inclusive(|&byte| byte == b',')
        .enumerate()
    {
        let text = with_comma
            .strip_suffix(b",")
            .unwrap_or(with_comma)
            .trim_ascii();
        let mut depths = text.iter().scan(0, |depth, byte| {
            *depth +=
                i32::from(matches!(byte, b'(' | b'[')) - i32::from(matches!(byte, b')' | b']'));
            Some(*depth)
        });
        let is_memory =
            text.len() > 1 && depths.position(|depth| depth == 0) == Some(text.len() - 1);
        let otherwise = if is_memory {
            OperandKind::AtNumber
        } else {
            OperandKind::Number
        };
        *kinds.get_mut(index)? =
            fixed(&mut Cursor::new(with_comma), mnemonic.setting, true, false).unwrap_or(otherwise);
    }
    let (form, index) = mnemonic.find(kinds)?;
    let bytes = form.length() + usize::from(index != 0);
    Some(Cost {
        bytes,
        cycles: form.cycles.into(),
        cycles_taken: form.cycles_taken.into(),
    })
}
