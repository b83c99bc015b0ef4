//! Values that may not be known yet, and the operators on them.

use crate::assembler::Assembler;
use crate::symbols::SymbolId;
use crate::syntax::Syntax;

/// A number, or a sum of a number and something that will be known at the end.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Value {
    pub(crate) number: i32,
    /// An index in the assembler's nodes, or 0 for none; and [`LABEL`].
    node: u32,
}

/// Marks an address in the program, give or take a constant.
const LABEL: u32 = 1 << 31;

impl Value {
    /// Stands in for an expression that had an error, so that its uses raise no more.
    pub const BROKEN: Value = Value { number: 0, node: 1 };

    /// The number, if it is known by now.
    #[inline]
    pub fn known(self) -> Option<i32> {
        (self.node() == 0).then_some(self.number)
    }

    #[inline(always)]
    pub(crate) fn node(self) -> u32 {
        self.node & !LABEL
    }

    #[inline]
    pub(crate) fn is_label(self) -> bool {
        self.node & LABEL != 0
    }

    #[inline]
    pub(crate) fn label_if(self, is_label: bool) -> Value {
        Value {
            number: self.number,
            node: self.node | if is_label { LABEL } else { 0 },
        }
    }

    /// This plus `offset`.
    #[inline]
    pub fn plus(self, offset: i32) -> Value {
        Value {
            number: self.number.wrapping_add(offset),
            node: self.node,
        }
    }
}

impl From<i32> for Value {
    #[inline]
    fn from(number: i32) -> Value {
        Value { number, node: 0 }
    }
}

/// A part of an expression that has to wait.
#[derive(Clone, Copy)]
pub(crate) enum Node {
    Broken,
    Symbol(SymbolId),
    /// The symbol of an inner scope if it is ever defined, otherwise the value from further out.
    Either(SymbolId, Value),
    Unary(Unary, Value),
    Binary(Binary, Value, Value),
}

/// An operator with one operand.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Unary {
    Plus,
    Negate,
    Complement,
    Not,
    Low,
    High,
    Bank,
    Abs,
}

/// An operator with two.
#[derive(Clone, Copy, PartialEq, Eq)]
#[expect(missing_docs)]
pub enum Binary {
    Multiply,
    Divide,
    Remainder,
    Add,
    Subtract,
    ShiftLeft,
    ShiftRight,
    ShiftUnsigned,
    Min,
    Max,
    Less,
    Greater,
    AtMost,
    AtLeast,
    Equal,
    Unequal,
    And,
    Xor,
    Or,
    Both,
    Either,
    /// The right side if the left holds, otherwise 0: half of `a ? b : c`.
    Then,
}

impl Unary {
    pub(crate) fn apply(self, value: i32, syntax: &Syntax) -> i32 {
        syntax.mask
            & match self {
                Unary::Plus => value,
                Unary::Negate => value.wrapping_neg(),
                Unary::Complement => !value,
                Unary::Not => syntax.truth * i32::from(value == 0),
                Unary::Low => value & 0xFF,
                Unary::High => value >> 8 & 0xFF,
                Unary::Bank => value >> 16 & 0xFFFF,
                Unary::Abs => value.wrapping_abs(),
            }
    }
}

impl Binary {
    /// How many there are.
    pub const COUNT: usize = Binary::Then as usize + 1;

    /// The result, if the left side alone decides it.
    pub(crate) fn shortcut(self, left: i32, syntax: &Syntax) -> Option<i32> {
        match self {
            Binary::Both | Binary::Then if left == 0 => Some(0),
            Binary::Either if left != 0 => Some(syntax.truth & syntax.mask),
            _ => None,
        }
    }

    /// Whether the result is a label, give or take a constant, if the operands are or are not.
    #[inline]
    pub(crate) fn keeps_label(self, left: bool, right: bool) -> bool {
        matches!(
            (self, left, right),
            (Binary::Add | Binary::Subtract, true, false) | (Binary::Add, false, true)
        )
    }

    /// The result, or none for a division by zero.
    #[inline]
    pub(crate) fn apply(self, left: i32, right: i32, syntax: &Syntax) -> Option<i32> {
        let truth = |holds: bool| syntax.truth * i32::from(holds);
        let result = match self {
            Binary::Divide | Binary::Remainder if right == 0 => return None,
            Binary::Multiply => left.wrapping_mul(right),
            Binary::Divide => left.wrapping_div(right),
            Binary::Remainder => left.wrapping_rem(right),
            Binary::Add => left.wrapping_add(right),
            Binary::Subtract => left.wrapping_sub(right),
            Binary::ShiftLeft => left.wrapping_shl(right as u32),
            Binary::ShiftRight => left.wrapping_shr(right as u32),
            Binary::ShiftUnsigned => (left as u32).wrapping_shr(right as u32) as i32,
            Binary::Min => left.min(right),
            Binary::Max => left.max(right),
            Binary::Less => truth(left < right),
            Binary::Greater => truth(left > right),
            Binary::AtMost => truth(left <= right),
            Binary::AtLeast => truth(left >= right),
            Binary::Equal => truth(left == right),
            Binary::Unequal => truth(left != right),
            Binary::And => left & right,
            Binary::Xor => left ^ right,
            Binary::Or => left | right,
            Binary::Both => truth(left != 0 && right != 0),
            Binary::Either => truth(left != 0 || right != 0),
            Binary::Then => right * i32::from(left != 0),
        };
        Some(result & syntax.mask)
    }
}

impl Assembler<'_> {
    #[inline]
    pub(crate) fn node(&mut self, node: Node) -> Value {
        self.deferred.nodes.push(node);
        Value {
            number: 0,
            node: self.deferred.nodes.len() as u32 - 1,
        }
    }

    /// Applies an operator, now or at the end.
    pub fn unary(&mut self, operator: Unary, operand: Value) -> Value {
        match operand.known() {
            Some(number) => operator.apply(number, self.syntax).into(),
            None => self.node(Node::Unary(operator, operand)),
        }
    }

    /// Applies an operator, now or at the end.
    #[inline]
    pub fn binary(&mut self, operator: Binary, left: Value, right: Value) -> Value {
        let result = match (operator, left.known(), right.known()) {
            (_, Some(left), Some(right)) => operator.apply(left, right, self.syntax),
            (Binary::Add, None, Some(number)) if !right.is_label() => return left.plus(number),
            (Binary::Subtract, None, Some(number)) if !right.is_label() => {
                return left.plus(number.wrapping_neg());
            }
            (_, Some(left), None) => operator.shortcut(left, self.syntax),
            _ => None,
        };
        match result {
            Some(number) => Value::from(number)
                .label_if(operator.keeps_label(left.is_label(), right.is_label())),
            None => self.node(Node::Binary(operator, left, right)),
        }
    }
}
