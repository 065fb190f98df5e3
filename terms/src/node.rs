//! The operations that terms are made of.

use crate::Term;
use crate::float::{FloatOp, Format};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Op {
    /// One that does not fit in a [`Term`] keeps its limbs, or its index in the arena, as arguments.
    Constant,
    /// Holds the index of its symbol, as `Apply` does.
    Variable(u32),
    Apply(u32),
    /// The third argument of an `Apply` or of another `Rest`, where three are not enough. Has no value.
    Rest,
    Not,
    And,
    Or,
    Xor,
    Add,
    Sub,
    Mul,
    UDiv,
    URem,
    SDiv,
    SRem,
    Shl,
    LShr,
    AShr,
    Eq,
    Ult,
    Slt,
    SAddOverflows,
    SSubOverflows,
    UMulOverflows,
    SMulOverflows,
    Ctpop,
    Ctlz,
    Cttz,
    Bswap,
    BitReverse,
    Select,
    /// Holds the position of the lowest bit.
    Extract(u32),
    /// The high part, then the low part.
    Concat,
    ZExt,
    SExt,
    Float(FloatOp, Format),
}

impl Op {
    /// Whether the first two arguments may be exchanged.
    pub fn commutes(self) -> bool {
        use Op::*;
        matches!(self, And | Or | Xor | Add | Mul | Eq | SAddOverflows | UMulOverflows | SMulOverflows)
            || matches!(self, Float(FloatOp::Add | FloatOp::Mul | FloatOp::Fma, _))
    }
}

/// An operation, the width of its result, and its arguments, padded with [`Term::NONE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub op: Op,
    pub width: u32,
    pub args: [Term; 3],
}

impl Node {
    #[inline]
    pub fn new(op: Op, width: u32, operands: &[Term]) -> Self {
        Self { op, width, args: std::array::from_fn(|i| operands.get(i).copied().unwrap_or(Term::NONE)) }
    }

    pub fn operands(&self) -> &[Term] {
        match self.op {
            Op::Constant => &[],
            _ => &self.args[..self.args.iter().take_while(|&&arg| arg != Term::NONE).count()],
        }
    }

    /// The same operation on other operands.
    pub fn map(mut self, mut f: impl FnMut(Term) -> Term) -> Self {
        for i in 0..self.operands().len() {
            self.args[i] = f(self.args[i]);
        }
        self
    }

    /// The arguments of an `Apply`.
    pub fn arguments(mut self) -> Vec<Term> {
        let mut arguments = Vec::with_capacity(3);
        while self.args[2].op() == Op::Rest {
            arguments.extend(&self.args[..2]);
            self = self.args[2].node();
        }
        arguments.extend(self.operands());
        arguments
    }
}
