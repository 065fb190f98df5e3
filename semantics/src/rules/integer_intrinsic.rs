//! LangRef, "Bit Manipulation Intrinsics", "Arithmetic with Overflow Intrinsics", "Saturation Arithmetic
//! Intrinsics", and the integer ones of "Standard C/C++ Library Intrinsics".

use crate::value::Scalar;
use irref_terms::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum IntegerOp {
    Abs,
    Smax,
    Smin,
    Umax,
    Umin,
    Scmp,
    Ucmp,
    Ctpop,
    Ctlz,
    Cttz,
    Bswap,
    Bitreverse,
    Fshl,
    Fshr,
    Clmul,
    SaddSat,
    UaddSat,
    SsubSat,
    UsubSat,
    SshlSat,
    UshlSat,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
#[expect(clippy::enum_variant_names, reason = "they spell the intrinsics' names")]
pub(crate) enum OverflowOp {
    SaddWithOverflow,
    UaddWithOverflow,
    SsubWithOverflow,
    UsubWithOverflow,
    SmulWithOverflow,
    UmulWithOverflow,
}

impl OverflowOp {
    /// The wrapped result, and whether it overflowed.
    pub fn apply(self, a: Term, b: Term) -> (Term, Term) {
        match self {
            Self::SaddWithOverflow => (a + b, a.sadd_overflows(b)),
            Self::UaddWithOverflow => (a + b, a.uadd_overflows(b)),
            Self::SsubWithOverflow => (a - b, a.ssub_overflows(b)),
            Self::UsubWithOverflow => (a - b, a.usub_overflows(b)),
            Self::SmulWithOverflow => (a * b, a.smul_overflows(b)),
            Self::UmulWithOverflow => (a * b, a.umul_overflows(b)),
        }
    }
}

impl IntegerOp {
    pub fn arity(self) -> usize {
        use IntegerOp::*;
        match self {
            Ctpop | Bswap | Bitreverse => 1,
            Fshl | Fshr => 3,
            _ => 2,
        }
    }

    /// One element of the result, which has `result_width` bits.
    pub fn apply(self, args: &[Scalar], result_width: u32) -> Scalar {
        use IntegerOp::*;
        let [a, b, c] = [0, 1, 2].map(|i| args[i.min(args.len() - 1)].bits);
        let width = a.width();
        let (zero, ones, min) = (Term::zero(width), Term::ones(width), Term::signed_min(width));
        let limit = || a.is_negative().select(min, Term::signed_max(width));
        let oversized = || b.ugt(Term::constant(width, u64::from(width) - 1));
        let three_way =
            |less: Term, greater: Term| less.select(Term::ones(result_width), greater.zext(result_width));
        let (bits, poison) = match self {
            Abs => (a.is_negative().select(-a, a), b & a.equals(min)),
            Ctlz => (a.ctlz(), b & a.is_zero()),
            Cttz => (a.cttz(), b & a.is_zero()),
            SshlSat => (a.shl(b).ashr(b).equals(a).select(a.shl(b), limit()), oversized()),
            UshlSat => (a.shl(b).lshr(b).equals(a).select(a.shl(b), ones), oversized()),
            _ => {
                let bits = match self {
                    Smax => a.slt(b).select(b, a),
                    Smin => a.slt(b).select(a, b),
                    Umax => a.ult(b).select(b, a),
                    Umin => a.ult(b).select(a, b),
                    Scmp => three_way(a.slt(b), a.sgt(b)),
                    Ucmp => three_way(a.ult(b), a.ugt(b)),
                    Ctpop => a.ctpop(),
                    Bswap => a.bswap(),
                    Bitreverse => a.bitreverse(),
                    Fshl | Fshr => funnel(self == Fshl, a, b, c),
                    Clmul => (0..width).fold(zero, |sum, i| {
                        sum ^ b.bit(i).select(a.shl(Term::constant(width, i.into())), zero)
                    }),
                    SaddSat => a.sadd_overflows(b).select(limit(), a + b),
                    SsubSat => a.ssub_overflows(b).select(limit(), a - b),
                    UaddSat => a.uadd_overflows(b).select(ones, a + b),
                    _ => a.usub_overflows(b).select(zero, a - b),
                };
                (bits, Term::FALSE)
            }
        };
        Scalar::from(bits).poison_if(poison | Term::any(args.iter().map(|it| it.poison)))
    }
}

/// LangRef, "'llvm.fshl.*' Intrinsic": the amount is taken modulo the width.
fn funnel(left: bool, high: Term, low: Term, amount: Term) -> Term {
    let width = high.width();
    if width == 1 {
        return if left { high } else { low };
    }
    let size = Term::constant(width, width.into());
    let amount = amount.urem(size);
    if left { high.shl(amount) | low.lshr(size - amount) } else { high.shl(size - amount) | low.lshr(amount) }
}
