//! IEEE 754 operations on bit patterns.
//!
//! Arithmetic rounds to nearest, ties to even, and honours denormals. A NaN result is always
//! [`Format::quiet_nan`]. Classes and comparisons are plain bit-vector terms.

pub(crate) mod exact;
mod lemmas;
pub(crate) mod native;
mod rewrite;
pub(crate) mod soft;
#[cfg(test)]
mod tests;

pub(crate) use lemmas::lemmas;
pub(crate) use rewrite::simplify;

use crate::Term;
use crate::node::{Node, Op};
use crate::word::low_mask;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    Half,
    BFloat,
    Single,
    Double,
    Quad,
    /// Stores its integer bit. A pattern that lacks it and has an exponent other than zero is a NaN.
    X87,
}

/// How to round to an integral value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Rounding {
    Floor,
    Ceil,
    Trunc,
    NearestAway,
    NearestEven,
}

/// The format that goes with one of these is that of its float operands, or else of its result.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum FloatOp {
    Add,
    Mul,
    Div,
    Rem,
    Fma,
    Sqrt,
    Round(Rounding),
    /// The exponent is signed, and [`LDEXP_BITS`] wide.
    Ldexp,
    Convert(Format),
    FromInt {
        signed: bool,
    },
    ToInt {
        signed: bool,
    },
}

/// Enough for an exponent that takes any finite value to zero or to infinity.
pub(crate) const LDEXP_BITS: u32 = 18;

impl Format {
    pub const fn width(self) -> u32 {
        1 + self.exponent_bits() + self.stored_bits()
    }

    pub const fn exponent_bits(self) -> u32 {
        match self {
            Self::Half => 5,
            Self::BFloat | Self::Single => 8,
            Self::Double => 11,
            Self::Quad | Self::X87 => 15,
        }
    }

    /// The bits of the significand, counting the integer bit.
    pub const fn precision(self) -> u32 {
        match self {
            Self::Half => 11,
            Self::BFloat => 8,
            Self::Single => 24,
            Self::Double => 53,
            Self::Quad => 113,
            Self::X87 => 64,
        }
    }

    /// The bits below the exponent.
    pub const fn stored_bits(self) -> u32 {
        self.precision() - !matches!(self, Self::X87) as u32
    }

    pub const fn bias(self) -> u32 {
        (1 << (self.exponent_bits() - 1)) - 1
    }

    /// The pattern of a positive number with this biased exponent and these bits after the point.
    pub(crate) fn pack(self, exponent: u32, fraction: u128) -> u128 {
        let integer_bit = u128::from(self == Self::X87 && exponent != 0) << 63;
        u128::from(exponent) << self.stored_bits() | integer_bit | fraction & low_mask(self.precision() - 1)
    }

    pub(crate) fn pattern(self, exponent: u32, fraction: u128) -> Term {
        Term::from_u128(self.width(), self.pack(exponent, fraction))
    }

    /// The biased exponent of infinities and NaNs.
    pub(crate) const fn top_exponent(self) -> u32 {
        2 * self.bias() + 1
    }

    /// The positive quiet NaN without a payload.
    pub fn quiet_nan(self) -> Term {
        self.pattern(self.top_exponent(), 1 << (self.precision() - 2))
    }

    pub fn infinity(self) -> Term {
        self.pattern(self.top_exponent(), 0)
    }

    pub fn one(self) -> Term {
        self.pattern(self.bias(), 0)
    }

    pub fn negate(self, a: Term) -> Term {
        a ^ Term::signed_min(self.width())
    }

    /// All but the sign.
    fn unsigned(self, a: Term) -> Term {
        a.trunc(self.width() - 1)
    }

    fn exponent(self, a: Term) -> Term {
        a.extract(self.stored_bits(), self.exponent_bits())
    }

    pub fn is_nan(self, a: Term) -> Term {
        let beyond_infinity = self.unsigned(a).ugt(self.unsigned(self.infinity()));
        match self {
            Self::X87 => beyond_infinity | self.exponent(a).is_nonzero() & !a.bit(63),
            _ => beyond_infinity,
        }
    }

    pub fn is_signalling(self, a: Term) -> Term {
        self.is_nan(a) & !a.bit(self.precision() - 2)
    }

    pub fn is_infinite(self, a: Term) -> Term {
        self.unsigned(a).equals(self.unsigned(self.infinity()))
    }

    pub fn is_zero(self, a: Term) -> Term {
        self.unsigned(a).is_zero()
    }

    pub fn is_subnormal(self, a: Term) -> Term {
        a.extract(self.precision() - 1, self.width() - self.precision()).is_zero() & !self.is_zero(a)
    }

    /// An unsigned number that orders magnitudes.
    fn rank(self, a: Term) -> Term {
        match self {
            // A denormal with its integer bit set has the value that it would with an exponent of one.
            Self::X87 => {
                self.unsigned(a) | (self.exponent(a).is_zero() & a.bit(63)).concat(Term::zero(64)).zext(79)
            }
            _ => self.unsigned(a),
        }
    }

    fn ordered(self, a: Term, b: Term) -> Term {
        !(self.is_nan(a) | self.is_nan(b))
    }

    /// False if either is a NaN.
    pub fn less(self, a: Term, b: Term) -> Term {
        let (x, y) = (self.rank(a), self.rank(b));
        let if_negative = b.is_negative().select(y.ult(x), !(x.is_zero() & y.is_zero()));
        self.ordered(a, b) & a.is_negative().select(if_negative, !b.is_negative() & x.ult(y))
    }

    /// False if either is a NaN.
    pub fn equal(self, a: Term, b: Term) -> Term {
        let same = match self {
            Self::X87 => self.rank(a).equals(self.rank(b)) & a.is_negative().equals(b.is_negative()),
            _ => a.equals(b),
        };
        self.ordered(a, b) & (same | self.is_zero(a) & self.is_zero(b))
    }

    fn build(self, op: FloatOp, operands: &[Term]) -> Term {
        Node::new(Op::Float(op, self), self.width(), operands).build()
    }

    pub fn add(self, a: Term, b: Term) -> Term {
        self.build(FloatOp::Add, &[a, b])
    }

    pub fn sub(self, a: Term, b: Term) -> Term {
        self.add(a, self.negate(b))
    }

    pub fn mul(self, a: Term, b: Term) -> Term {
        self.build(FloatOp::Mul, &[a, b])
    }

    pub fn div(self, a: Term, b: Term) -> Term {
        self.build(FloatOp::Div, &[a, b])
    }

    /// C's `fmod`: the result has the sign of `a`.
    pub fn rem(self, a: Term, b: Term) -> Term {
        self.build(FloatOp::Rem, &[a, b])
    }

    /// `a * b + c`, rounded once.
    pub fn fma(self, a: Term, b: Term, c: Term) -> Term {
        self.build(FloatOp::Fma, &[a, b, c])
    }

    pub fn sqrt(self, a: Term) -> Term {
        self.build(FloatOp::Sqrt, &[a])
    }

    pub fn round(self, a: Term, rounding: Rounding) -> Term {
        self.build(FloatOp::Round(rounding), &[a])
    }

    /// `a` times two to the power of the signed integer `n`.
    pub fn ldexp(self, a: Term, n: Term) -> Term {
        let narrow = n.resize_signed(LDEXP_BITS);
        let limit = n.is_negative().select(Term::signed_min(LDEXP_BITS), Term::signed_max(LDEXP_BITS));
        self.build(FloatOp::Ldexp, &[a, narrow.resize_signed(n.width()).equals(n).select(narrow, limit)])
    }

    pub fn convert(self, a: Term, to: Format) -> Term {
        Node::new(Op::Float(FloatOp::Convert(to), self), to.width(), &[a]).build()
    }

    pub fn from_int(self, x: Term, signed: bool) -> Term {
        self.build(FloatOp::FromInt { signed }, &[x])
    }

    /// Rounds toward zero and saturates. A NaN gives zero.
    pub fn to_int(self, a: Term, width: u32, signed: bool) -> Term {
        Node::new(Op::Float(FloatOp::ToInt { signed }, self), width, &[a]).build()
    }

    /// Whether `a`, rounded toward zero, is a value of that integer type.
    pub fn fits_int(self, a: Term, width: u32, signed: bool) -> Term {
        // The least magnitude that is at least 2^power, or 2^power + 1.
        let limit = |power: u32, plus_one: bool| match self.bias() + power {
            exponent if exponent >= self.top_exponent() => self.infinity(),
            exponent if plus_one && power == 0 => self.pattern(exponent + 1, 0),
            exponent => {
                self.pattern(exponent, u128::from(plus_one) << (self.precision() - 1).saturating_sub(power))
            }
        };
        let below = |limit| self.unsigned(a).ult(self.unsigned(limit));
        let (negative, positive) = match signed {
            true => (limit(width - 1, true), limit(width - 1, false)),
            false => (self.one(), limit(width, false)),
        };
        !self.is_nan(a) & a.is_negative().select(below(negative), below(positive))
    }

    /// What `to_int` gives where `a` does not fit.
    pub(crate) fn saturated(self, a: Term, width: u32, signed: bool) -> Term {
        let greatest = if signed { Term::signed_max(width) } else { Term::ones(width) };
        self.is_nan(a).select(Term::zero(width), a.is_negative().select(!greatest, greatest))
    }

    /// What an operation that changes no value makes of `a`.
    fn canonical(self, a: Term) -> Term {
        let number = if self == Self::X87 { a.is_negative().concat(self.rank(a)) } else { a };
        self.is_nan(a).select(self.quiet_nan(), number)
    }
}
