//! The meaning of each operation on machine words, shared by constant folding and the lanes.

use num_traits::{PrimInt, WrappingAdd, WrappingMul, WrappingSub};
use pulp::bytemuck::Pod;

/// An unsigned machine integer.
pub(crate) trait Word: PrimInt + WrappingAdd + WrappingSub + WrappingMul + Pod {
    const BITS: u32;

    /// Keeps the low bits.
    fn narrow(value: u128) -> Self;

    fn widen(self) -> u128;

    #[inline(always)]
    fn cast<T: Word>(self) -> T {
        T::narrow(self.widen())
    }
}

macro_rules! words {
    ($($word:ty)*) => {$(
        impl Word for $word {
            const BITS: u32 = <$word>::BITS;

            #[inline(always)]
            fn narrow(value: u128) -> Self {
                value as Self
            }

            #[inline(always)]
            fn widen(self) -> u128 {
                self as u128
            }
        }
    )*};
}
words!(u8 u16 u32 u64 u128);

/// Integers of `bits` bits, held zero-extended in a `T`.
#[derive(Clone, Copy)]
pub(crate) struct Ring<T> {
    pub bits: u32,
    pub mask: T,
    pub sign: T,
}

impl<T: Word> Ring<T> {
    #[inline(always)]
    pub fn new(bits: u32) -> Self {
        let mask = T::max_value().unsigned_shr(T::BITS - bits);
        Self { bits, mask, sign: mask ^ mask.unsigned_shr(1) }
    }

    #[inline(always)]
    fn padding(self) -> u32 {
        (T::BITS - self.bits) & (T::BITS - 1)
    }

    #[inline(always)]
    pub fn is_negative(self, a: T) -> bool {
        a & self.sign != T::zero()
    }

    /// Fills the rest of the word with the sign.
    #[inline(always)]
    pub fn extend(self, a: T) -> T {
        (a ^ self.sign).wrapping_sub(&self.sign)
    }

    #[inline(always)]
    fn negate_if(self, negate: bool, a: T) -> T {
        if negate { self.sub(T::zero(), a) } else { a }
    }

    #[inline(always)]
    pub fn magnitude(self, a: T) -> T {
        self.negate_if(self.is_negative(a), a)
    }

    #[inline(always)]
    pub fn not(self, a: T) -> T {
        a ^ self.mask
    }

    #[inline(always)]
    pub fn and(self, a: T, b: T) -> T {
        a & b
    }

    #[inline(always)]
    pub fn or(self, a: T, b: T) -> T {
        a | b
    }

    #[inline(always)]
    pub fn xor(self, a: T, b: T) -> T {
        a ^ b
    }

    #[inline(always)]
    pub fn add(self, a: T, b: T) -> T {
        a.wrapping_add(&b) & self.mask
    }

    #[inline(always)]
    pub fn sub(self, a: T, b: T) -> T {
        a.wrapping_sub(&b) & self.mask
    }

    #[inline(always)]
    pub fn mul(self, a: T, b: T) -> T {
        a.wrapping_mul(&b) & self.mask
    }

    #[inline(always)]
    pub fn udiv(self, a: T, b: T) -> T {
        if b.is_zero() { self.mask } else { a / b }
    }

    #[inline(always)]
    pub fn urem(self, a: T, b: T) -> T {
        if b.is_zero() { a } else { a % b }
    }

    #[inline(always)]
    pub fn sdiv(self, a: T, b: T) -> T {
        self.negate_if(self.is_negative(a ^ b), self.udiv(self.magnitude(a), self.magnitude(b)))
    }

    #[inline(always)]
    pub fn srem(self, a: T, b: T) -> T {
        self.negate_if(self.is_negative(a), self.urem(self.magnitude(a), self.magnitude(b)))
    }

    /// The result of a shift by `amount`, or zero if that is oversized.
    #[inline(always)]
    fn shift(self, amount: T, by: impl Fn(u32) -> T) -> T {
        let shifted = by(amount.cast::<u32>() & (T::BITS - 1));
        if amount < self.bits.cast() { shifted } else { T::zero() }
    }

    #[inline(always)]
    pub fn shl(self, a: T, b: T) -> T {
        self.shift(b, |by| a.unsigned_shl(by) & self.mask)
    }

    #[inline(always)]
    pub fn lshr(self, a: T, b: T) -> T {
        self.shift(b, |by| a.unsigned_shr(by))
    }

    #[inline(always)]
    pub fn ashr(self, a: T, b: T) -> T {
        let fill = if self.is_negative(a) { self.mask } else { T::zero() };
        self.lshr(a ^ fill, b) ^ fill
    }

    #[inline(always)]
    pub fn equals(self, a: T, b: T) -> bool {
        a == b
    }

    #[inline(always)]
    pub fn ult(self, a: T, b: T) -> bool {
        a < b
    }

    #[inline(always)]
    pub fn slt(self, a: T, b: T) -> bool {
        a ^ self.sign < b ^ self.sign
    }

    #[inline(always)]
    pub fn sadd_overflows(self, a: T, b: T) -> bool {
        let sum = a.wrapping_add(&b);
        self.is_negative((sum ^ a) & (sum ^ b))
    }

    #[inline(always)]
    pub fn ssub_overflows(self, a: T, b: T) -> bool {
        self.is_negative((a ^ b) & (a ^ a.wrapping_sub(&b)))
    }

    #[inline(always)]
    fn product_exceeds(a: T, b: T, limit: T) -> bool {
        match T::BITS {
            // A widened product vectorizes, and a checked one does not.
            ..=16 => a.cast::<u32>().wrapping_mul(b.cast()) > limit.cast(),
            32 => a.cast::<u64>().wrapping_mul(b.cast()) > limit.cast(),
            _ => a.checked_mul(&b).is_none_or(|product| product > limit),
        }
    }

    #[inline(always)]
    pub fn umul_overflows(self, a: T, b: T) -> bool {
        Self::product_exceeds(a, b, self.mask)
    }

    #[inline(always)]
    pub fn smul_overflows(self, a: T, b: T) -> bool {
        let limit = if self.is_negative(a ^ b) { self.sign } else { self.mask ^ self.sign };
        Self::product_exceeds(self.magnitude(a), self.magnitude(b), limit)
    }

    #[inline(always)]
    pub fn ctpop(self, a: T) -> T {
        a.count_ones().cast()
    }

    #[inline(always)]
    pub fn ctlz(self, a: T) -> T {
        a.leading_zeros().wrapping_sub(self.padding()).cast()
    }

    #[inline(always)]
    pub fn cttz(self, a: T) -> T {
        (a | !self.mask).trailing_zeros().cast()
    }

    #[inline(always)]
    pub fn bswap(self, a: T) -> T {
        a.swap_bytes().unsigned_shr(self.padding())
    }

    #[inline(always)]
    pub fn bitreverse(self, a: T) -> T {
        a.reverse_bits().unsigned_shr(self.padding())
    }
}

/// Expands to a `match` on an `Op` that hands the name of its [`Ring`] method to one of three macros,
/// by the shape of the operation. The remaining arms follow.
macro_rules! match_ring_op {
    ($op:expr, $unary:ident, $binary:ident, $test:ident, $($rest:tt)*) => {
        match $op {
            Op::Not => $unary!(not),
            Op::Ctpop => $unary!(ctpop),
            Op::Ctlz => $unary!(ctlz),
            Op::Cttz => $unary!(cttz),
            Op::Bswap => $unary!(bswap),
            Op::BitReverse => $unary!(bitreverse),
            Op::And => $binary!(and),
            Op::Or => $binary!(or),
            Op::Xor => $binary!(xor),
            Op::Add => $binary!(add),
            Op::Sub => $binary!(sub),
            Op::Mul => $binary!(mul),
            Op::UDiv => $binary!(udiv),
            Op::URem => $binary!(urem),
            Op::SDiv => $binary!(sdiv),
            Op::SRem => $binary!(srem),
            Op::Shl => $binary!(shl),
            Op::LShr => $binary!(lshr),
            Op::AShr => $binary!(ashr),
            Op::Eq => $test!(equals),
            Op::Ult => $test!(ult),
            Op::Slt => $test!(slt),
            Op::SAddOverflows => $test!(sadd_overflows),
            Op::SSubOverflows => $test!(ssub_overflows),
            Op::UMulOverflows => $test!(umul_overflows),
            Op::SMulOverflows => $test!(smul_overflows),
            $($rest)*
        }
    };
}
pub(crate) use match_ring_op;

/// A word whose low `bits` bits are set.
pub(crate) fn low_mask(bits: u32) -> u128 {
    if bits >= 128 { u128::MAX } else { (1 << bits) - 1 }
}
