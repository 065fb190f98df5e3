//! The operations on terms. Each folds small constants in line, and otherwise builds a node.

use std::ops;

use crate::Term;
use crate::node::{Node, Op};
use crate::word::Ring;

#[inline(never)]
fn build1(op: Op, width: u32, a: Term) -> Term {
    Node::new(op, width, &[a]).build()
}

#[inline(never)]
fn build2(op: Op, width: u32, a: Term, b: Term) -> Term {
    assert!(op == Op::Concat || a.width() == b.width(), "{op:?} of {a:?} and {b:?}: the widths differ");
    Node::new(op, width, &[a, b]).build()
}

#[inline(never)]
fn build_select(condition: Term, a: Term, b: Term) -> Term {
    assert!(condition.width() == 1 && a.width() == b.width(), "select of {condition:?}, {a:?} and {b:?}");
    Node::new(Op::Select, a.width(), &[condition, a, b]).build()
}

macro_rules! operators {
    ($($trait:ident $method:ident $assign_trait:ident $assign:ident $op:ident $fold:ident;)*) => {$(
        impl ops::$trait for Term {
            type Output = Term;

            #[inline(always)]
            fn $method(self, other: Term) -> Term {
                self.binary(other, Op::$op, self.width(), Ring::$fold)
            }
        }

        impl ops::$assign_trait for Term {
            #[inline(always)]
            fn $assign(&mut self, other: Term) {
                *self = ops::$trait::$method(*self, other);
            }
        }
    )*};
}

operators! {
    Add add AddAssign add_assign Add add;
    Sub sub SubAssign sub_assign Sub sub;
    Mul mul MulAssign mul_assign Mul mul;
    BitAnd bitand BitAndAssign bitand_assign And and;
    BitOr bitor BitOrAssign bitor_assign Or or;
    BitXor bitxor BitXorAssign bitxor_assign Xor xor;
}

impl ops::Not for Term {
    type Output = Term;

    #[inline(always)]
    fn not(self) -> Term {
        self.unary(Op::Not, Ring::not)
    }
}

impl ops::Neg for Term {
    type Output = Term;

    #[inline(always)]
    fn neg(self) -> Term {
        Term::zero(self.width()) - self
    }
}

macro_rules! methods {
    ($shape:ident: $($(#[$doc:meta])* $name:ident $op:ident;)*) => {$(
        methods!(@$shape $(#[$doc])* $name $op);
    )*};
    (@unary $(#[$doc:meta])* $name:ident $op:ident) => {
        $(#[$doc])*
        #[inline]
        pub fn $name(self) -> Term {
            self.unary(Op::$op, Ring::$name)
        }
    };
    (@binary $(#[$doc:meta])* $name:ident $op:ident) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: Term) -> Term {
            self.binary(other, Op::$op, self.width(), Ring::$name)
        }
    };
    (@test $(#[$doc:meta])* $name:ident $op:ident) => {
        $(#[$doc])*
        #[inline(always)]
        pub fn $name(self, other: Term) -> Term {
            self.binary(other, Op::$op, 1, |ring, a, b| ring.$name(a, b).into())
        }
    };
}

#[expect(
    clippy::should_implement_trait,
    reason = "`shl` is named like `lshr` and `ashr`, which have no operator"
)]
impl Term {
    #[inline(always)]
    fn unary(self, op: Op, fold: impl Fn(Ring<u64>, u64) -> u64) -> Term {
        match self.small() {
            Some(a) => Term::inline(self.width(), fold(Ring::new(self.width()), a)),
            None => build1(op, self.width(), self),
        }
    }

    #[inline(always)]
    fn binary(self, other: Term, op: Op, width: u32, fold: impl Fn(Ring<u64>, u64, u64) -> u64) -> Term {
        debug_assert_eq!(self.width(), other.width(), "the widths of the operands of {op:?} differ");
        match (self.small(), other.small()) {
            (Some(a), Some(b)) => Term::inline(width, fold(Ring::new(self.width()), a, b)),
            _ => build2(op, width, self, other),
        }
    }

    methods! { unary:
        ctpop Ctpop;
        /// The width, for zero.
        ctlz Ctlz;
        /// The width, for zero.
        cttz Cttz;
        /// The width must be a multiple of 8.
        bswap Bswap;
        bitreverse BitReverse;
    }

    methods! { binary:
        /// All ones, for a divisor of zero.
        udiv UDiv;
        /// The dividend, for a divisor of zero.
        urem URem;
        /// `udiv` of the magnitudes, negated if the signs differ.
        sdiv SDiv;
        /// `urem` of the magnitudes, with the sign of the dividend.
        srem SRem;
        /// Zero, for an oversized amount.
        lshr LShr;
        /// The sign in every bit, for an oversized amount.
        ashr AShr;
    }

    /// Zero, for an oversized amount.
    #[inline(always)]
    pub fn shl(self, other: Term) -> Term {
        self.binary(other, Op::Shl, self.width(), Ring::shl)
    }

    methods! { test:
        equals Eq;
        ult Ult;
        slt Slt;
        sadd_overflows SAddOverflows;
        ssub_overflows SSubOverflows;
        umul_overflows UMulOverflows;
        smul_overflows SMulOverflows;
    }

    #[inline(always)]
    pub fn uadd_overflows(self, other: Term) -> Term {
        // Ordering the operands makes this commute.
        (self + other).ult(self.min(other))
    }

    #[inline(always)]
    pub fn usub_overflows(self, other: Term) -> Term {
        self.ult(other)
    }

    #[inline(always)]
    pub fn differs(self, other: Term) -> Term {
        !self.equals(other)
    }

    #[inline(always)]
    pub fn ule(self, other: Term) -> Term {
        !other.ult(self)
    }

    #[inline(always)]
    pub fn ugt(self, other: Term) -> Term {
        other.ult(self)
    }

    #[inline(always)]
    pub fn uge(self, other: Term) -> Term {
        !self.ult(other)
    }

    #[inline(always)]
    pub fn sle(self, other: Term) -> Term {
        !other.slt(self)
    }

    #[inline(always)]
    pub fn sgt(self, other: Term) -> Term {
        other.slt(self)
    }

    #[inline(always)]
    pub fn sge(self, other: Term) -> Term {
        !self.slt(other)
    }

    #[inline(always)]
    pub fn is_zero(self) -> Term {
        self.equals(Term::zero(self.width()))
    }

    #[inline(always)]
    pub fn is_nonzero(self) -> Term {
        !self.is_zero()
    }

    #[inline(always)]
    pub fn is_negative(self) -> Term {
        self.bit(self.width() - 1)
    }

    /// `a` where this boolean holds, otherwise `b`.
    #[inline(always)]
    pub fn select(self, a: Term, b: Term) -> Term {
        match self.small() {
            Some(0) => b,
            Some(_) => a,
            None => build_select(self, a, b),
        }
    }

    #[inline(always)]
    pub fn implies(self, other: Term) -> Term {
        !self | other
    }

    /// The `width` bits from bit `low` upwards.
    #[inline(always)]
    pub fn extract(self, low: u32, width: u32) -> Term {
        debug_assert!(width > 0 && low + width <= self.width(), "{width} bits at {low} of {self:?}");
        match self.small() {
            Some(bits) => Term::constant(width, bits >> low),
            None if width == self.width() => self,
            None => build1(Op::Extract(low), width, self),
        }
    }

    #[inline(always)]
    pub fn bit(self, position: u32) -> Term {
        self.extract(position, 1)
    }

    #[inline(always)]
    pub fn trunc(self, width: u32) -> Term {
        self.extract(0, width)
    }

    #[inline(always)]
    pub fn zext(self, width: u32) -> Term {
        debug_assert!(width >= self.width());
        match self.to_u64() {
            Some(bits) => Term::inline(width, bits),
            None if width == self.width() => self,
            None => build1(Op::ZExt, width, self),
        }
    }

    #[inline(always)]
    pub fn sext(self, width: u32) -> Term {
        debug_assert!(width >= self.width());
        match self.small() {
            Some(bits) if width <= 64 => Term::constant(width, Ring::new(self.width()).extend(bits)),
            _ if width == self.width() => self,
            _ => build1(Op::SExt, width, self),
        }
    }

    /// Truncates or zero-extends.
    #[inline]
    pub fn resize(self, width: u32) -> Term {
        if width < self.width() { self.trunc(width) } else { self.zext(width) }
    }

    /// Truncates or sign-extends.
    #[inline]
    pub fn resize_signed(self, width: u32) -> Term {
        if width < self.width() { self.trunc(width) } else { self.sext(width) }
    }

    /// These bits above those of `low`.
    #[inline]
    pub fn concat(self, low: Term) -> Term {
        let width = self.width() + low.width();
        match (self.small(), low.small()) {
            (Some(high), Some(bits)) if width <= 64 => Term::inline(width, high << low.width() | bits),
            _ => build2(Op::Concat, width, self, low),
        }
    }

    pub fn all(conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::TRUE, |all, condition| all & condition)
    }

    pub fn any(conditions: impl IntoIterator<Item = Term>) -> Term {
        conditions.into_iter().fold(Term::FALSE, |any, condition| any | condition)
    }

    /// A constant of this term's width.
    #[inline]
    pub(crate) fn like(self, value: i64) -> Term {
        Term::signed(self.width(), value)
    }

    /// Whether this is the constant `value`.
    #[inline]
    pub(crate) fn is(self, value: i64) -> bool {
        self.is_const() && self == self.like(value)
    }

    pub(crate) fn negate_if(self, condition: Term) -> Term {
        condition.select(-self, self)
    }

    pub(crate) fn magnitude(self) -> Term {
        self.negate_if(self.is_negative())
    }
}
