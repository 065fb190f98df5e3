//! The handle to a term; constants, variables and functions.

use std::fmt;
use std::marker::PhantomData;

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::facts::Facts;
use crate::node::{Node, Op};
use crate::word::{Ring, low_mask};
use crate::{Format, arena};

/// A bit vector: a constant, or an expression in this thread's arena.
///
/// The order puts constants below 2^64 first, and every other term after its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Term {
    /// From the top: one more than the index in the arena (0 for none), two flags, the width.
    tag: u64,
    /// The value, if the term is not in the arena.
    bits: u64,
    thread: PhantomData<*const ()>,
}

const WIDTH: u64 = (1 << 30) - 1;
/// The term contains an undef variable.
const UNDEF: u64 = 1 << 30;
/// The term contains another variable, or a function.
const OTHER: u64 = 1 << 31;

/// Which values of a variable or function are worth trying. It never limits what a proof covers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Hint {
    /// Boundary values, the constants nearby, and relatives of other variables.
    Int,
    /// Zeros, NaNs, infinities, denormals, ties and their neighbours.
    Float(Format),
    /// Mostly 0.
    Flag,
    /// Uniform, or a boundary.
    Choice,
    /// Mostly below this.
    Below(u64),
    /// Mostly large, far apart and 16-aligned.
    Address,
    /// Mostly up to 256, and usually 64 or more.
    Size,
    /// Mostly 0 or another small, round number.
    Offset,
}

impl Term {
    pub const TRUE: Self = Self::inline(1, 1);
    pub const FALSE: Self = Self::inline(1, 0);
    /// An absent operand.
    pub(crate) const NONE: Self = Self::inline(0, 0);

    /// `bits` must fit in `width`.
    #[inline(always)]
    pub(crate) const fn inline(width: u32, bits: u64) -> Self {
        Self { tag: width as u64, bits, thread: PhantomData }
    }

    /// The handle to `node`, at `index` in the arena.
    pub(crate) fn stored(node: &Node, index: usize) -> Self {
        let own = match node.op {
            Op::Variable(_) if node.args[0] != Self::NONE => UNDEF,
            Op::Variable(_) | Op::Apply(_) | Op::Rest => OTHER,
            _ => 0,
        };
        let flags = node.args.iter().fold(own, |flags, arg| flags | arg.tag & (UNDEF | OTHER));
        Self { tag: (index as u64 + 1) << 32 | flags | u64::from(node.width), ..Self::NONE }
    }

    #[inline]
    pub const fn bool(value: bool) -> Self {
        Self::inline(1, value as u64)
    }

    /// `value`, truncated to `width`.
    #[inline]
    pub fn constant(width: u32, value: u64) -> Self {
        debug_assert!(width > 0 && u64::from(width) <= WIDTH);
        Self::inline(width, value & Ring::<u64>::new(width.min(64)).mask)
    }

    /// `value`, truncated or sign-extended to `width`.
    #[inline]
    pub fn signed(width: u32, value: i64) -> Self {
        if width <= 64 || value >= 0 {
            Self::constant(width, value as u64)
        } else {
            !Self::constant(width, !value as u64)
        }
    }

    /// `value`, truncated to `width`.
    pub fn from_u128(width: u32, value: u128) -> Self {
        let value = value & low_mask(width);
        let limbs = [value as u64, (value >> 64) as u64].map(|limb| Self::inline(64, limb));
        match u64::try_from(value) {
            Ok(value) => Self::inline(width, value),
            Err(_) => {
                arena::insert(Node::new(Op::Constant, width, &limbs), Facts::exactly(width, value), None)
            }
        }
    }

    /// `value`, truncated to `width`.
    pub fn big(width: u32, value: &BigUint) -> Self {
        let value = match value.bits() > width.into() {
            true => value & ((BigUint::one() << width) - 1u8),
            false => value.clone(),
        };
        if let Some(value) = value.to_u128() {
            return Self::from_u128(width, value);
        }
        let index = Self::inline(64, arena::insert_number(value) as u64);
        arena::insert(Node::new(Op::Constant, width, &[index]), Facts::unknown(width), None)
    }

    #[inline]
    pub fn zero(width: u32) -> Self {
        Self::inline(width, 0)
    }

    #[inline]
    pub fn one(width: u32) -> Self {
        Self::inline(width, 1)
    }

    #[inline]
    pub fn ones(width: u32) -> Self {
        Self::signed(width, -1)
    }

    #[inline]
    pub fn signed_min(width: u32) -> Self {
        Self::one(width).shl(Self::constant(width, u64::from(width) - 1))
    }

    #[inline]
    pub fn signed_max(width: u32) -> Self {
        !Self::signed_min(width)
    }

    /// A fresh variable.
    pub fn variable(width: u32, hint: Hint) -> Self {
        Self::fresh(width, hint, &[])
    }

    /// A fresh variable of the class that [`Term::has_undef`] tracks.
    pub fn undef(width: u32) -> Self {
        Self::fresh(width, Hint::Choice, &[Self::TRUE])
    }

    fn fresh(width: u32, hint: Hint, mark: &[Self]) -> Self {
        let node = Node::new(Op::Variable(arena::new_symbol(hint)), width, mark);
        arena::insert(node, Facts::unknown(width), None)
    }

    #[inline(always)]
    pub fn width(self) -> u32 {
        (self.tag & WIDTH) as u32
    }

    #[inline(always)]
    pub fn is_const(self) -> bool {
        self.tag & (UNDEF | OTHER) == 0
    }

    /// Whether this is a variable, of either class.
    pub fn is_variable(self) -> bool {
        matches!(self.op(), Op::Variable(_))
    }

    #[inline(always)]
    pub fn has_undef(self) -> bool {
        self.tag & UNDEF != 0
    }

    /// Whether the term is free of functions and of variables other than undef. A constant is.
    #[inline(always)]
    pub fn only_undef(self) -> bool {
        self.tag & OTHER == 0
    }

    #[inline(always)]
    pub fn is_true(self) -> bool {
        self == Self::TRUE
    }

    #[inline(always)]
    pub fn is_false(self) -> bool {
        self == Self::FALSE
    }

    /// The value of a constant of at most 64 bits.
    #[inline(always)]
    pub(crate) fn small(self) -> Option<u64> {
        (self.tag <= 64).then_some(self.bits)
    }

    /// The value, if this is a constant and it fits.
    #[inline(always)]
    pub fn to_u64(self) -> Option<u64> {
        self.index().is_none().then_some(self.bits)
    }

    /// The signed value, if this is a constant and it fits.
    #[inline]
    pub fn to_i64(self) -> Option<i64> {
        match self.small() {
            Some(bits) => Some(Ring::new(self.width()).extend(bits) as i64),
            None if self.is_const() && self.trunc(64).sext(self.width()) == self => {
                Some(self.trunc(64).bits as i64)
            }
            None => None,
        }
    }

    /// The value, if this is a constant and it fits.
    #[inline]
    pub fn to_u128(self) -> Option<u128> {
        if self.index().is_none() || !self.is_const() {
            return self.to_u64().map(u128::from);
        }
        let [low, high, _] = self.node().args;
        (high != Self::NONE).then(|| u128::from(high.bits) << 64 | u128::from(low.bits))
    }

    /// The value, if this is a constant.
    pub fn to_big(self) -> Option<BigUint> {
        let stored = || arena::number(self.node().args[0].bits as usize);
        self.is_const().then(|| self.to_u128().map_or_else(stored, BigUint::from))
    }

    #[inline(always)]
    pub(crate) fn index(self) -> Option<usize> {
        ((self.tag >> 32) as usize).checked_sub(1)
    }

    #[inline]
    pub(crate) fn node(self) -> Node {
        self.index().map_or(Node::new(Op::Constant, self.width(), &[]), arena::node)
    }

    #[inline]
    pub(crate) fn op(self) -> Op {
        self.node().op
    }

    /// The operation and its operands, to match on.
    #[inline]
    pub(crate) fn view(self) -> (Op, [Self; 3]) {
        let node = self.node();
        (node.op, node.args)
    }

    pub(crate) fn facts(self) -> Facts {
        self.index().map_or_else(|| Facts::exactly(self.width(), self.bits.into()), arena::facts)
    }

    /// The hint of a variable or an application.
    pub fn hint(self) -> Hint {
        match self.op() {
            Op::Variable(symbol) | Op::Apply(symbol) => arena::hint(symbol),
            _ => Hint::Int,
        }
    }

    fn describe(self, f: &mut fmt::Formatter, depth: usize) -> fmt::Result {
        let node = self.node();
        match node.op {
            Op::Constant => write!(f, "{:#x}:{}", self.to_big().unwrap_or_default(), node.width),
            Op::Variable(symbol) => {
                write!(f, "{}{symbol}:{}", if self.has_undef() { 'u' } else { 'v' }, node.width)
            }
            _ if depth == 0 => write!(f, "#{}", self.tag >> 32),
            op => {
                write!(f, "({op:?}:{}", node.width)?;
                for operand in node.operands() {
                    f.write_str(" ")?;
                    operand.describe(f, depth - 1)?;
                }
                f.write_str(")")
            }
        }
    }
}

/// Shows the top of the expression. The precision, as in `{:.9?}`, sets how many levels.
impl fmt::Debug for Term {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.describe(f, f.precision().unwrap_or(5))
    }
}

/// An uninterpreted function: equal arguments give equal results, and nothing else is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Function {
    pub(crate) symbol: u32,
    pub(crate) width: u32,
}

impl Function {
    /// A fresh function with results of this width.
    pub fn new(width: u32, hint: Hint) -> Self {
        Self { symbol: arena::new_symbol(hint), width }
    }

    /// Applications that differ in the number or widths of their arguments are unrelated.
    pub fn apply(self, arguments: &[Term]) -> Term {
        let mut pairs = arguments.chunks(2).rev();
        let mut operands = pairs.next().unwrap_or_default().to_vec();
        for pair in pairs {
            let third = match operands[..] {
                [only] => only,
                _ => Node::new(Op::Rest, 1, &operands).build(),
            };
            operands = vec![pair[0], pair[1], third];
        }
        Node::new(Op::Apply(self.symbol), self.width, &operands).build()
    }
}
