//! Cheap facts about float operations: classes, signs, bounds and identities.

use super::{FloatOp, Format, soft};
use crate::Term;

/// Facts about `result`, which is `op` of some operands, that hold for all their values.
pub(crate) fn lemmas(op: FloatOp, format: Format, result: Term) -> Vec<Term> {
    let args @ [a, b, _] = result.node().args;
    let to = match op {
        FloatOp::ToInt { .. } => return Vec::new(),
        FloatOp::Convert(to) => to,
        _ => format,
    };
    let nan = soft::is_nan(op, format, args);
    let (infinite, zero) = (|x| format.is_infinite(x), |x| format.is_zero(x));
    let (overflows, vanishes) = (to.is_infinite(result), to.is_zero(result));
    let has_sign = |negative: Term| result.is_negative().equals(negative);
    let is_unit = |x| format.unsigned(x).equals(format.unsigned(format.one()));
    let as_large_as = |x| format.rank(result).equals(format.rank(x));
    let either_way = |facts: &dyn Fn(Term, Term) -> Vec<Term>| [facts(a, b), facts(b, a)].concat();
    let of_numbers = match op {
        FloatOp::Add => either_way(&|x, y| {
            let (alike, cancel) =
                (x.is_negative().equals(y.is_negative()), format.rank(x).equals(format.rank(y)));
            vec![
                (infinite(x) | zero(y) & !zero(x)).implies(as_large_as(x)),
                vanishes.equals(cancel & (!alike | zero(x))),
                alike.implies(format.rank(result).uge(format.rank(x))),
                (alike | format.rank(x).ugt(format.rank(y))).implies(has_sign(x.is_negative())),
                (cancel & !alike).implies(result.is_zero()),
            ]
        }),
        FloatOp::Mul => either_way(&|x, y| {
            vec![
                has_sign(x.is_negative() ^ y.is_negative()),
                (zero(x) | infinite(x) | is_unit(y)).implies(as_large_as(x)),
                format
                    .rank(y)
                    .ult(format.rank(format.one()))
                    .select(format.rank(result).ule(format.rank(x)), format.rank(result).uge(format.rank(x))),
            ]
        }),
        FloatOp::Div => vec![
            has_sign(a.is_negative() ^ b.is_negative()),
            (zero(a) | infinite(a) | is_unit(b)).implies(as_large_as(a)),
            zero(b).implies(overflows),
            infinite(b).implies(vanishes),
            format.rank(a).equals(format.rank(b)).implies(is_unit(result)),
        ],
        FloatOp::Rem => vec![
            has_sign(a.is_negative()),
            format.rank(result).ult(format.rank(b)),
            format.rank(result).ule(format.rank(a)),
            format.rank(a).ult(format.rank(b)).implies(as_large_as(a)),
            format.rank(a).equals(format.rank(b)).implies(vanishes),
        ],
        FloatOp::Sqrt => {
            vec![has_sign(a.is_negative()), vanishes.equals(zero(a)), overflows.equals(infinite(a))]
        }
        FloatOp::Round(_) => {
            vec![has_sign(a.is_negative()), zero(a).implies(vanishes), overflows.equals(infinite(a))]
        }
        FloatOp::Ldexp | FloatOp::Convert(_) => {
            vec![has_sign(a.is_negative()), zero(a).implies(vanishes), infinite(a).implies(overflows)]
        }
        FloatOp::FromInt { signed } => {
            vec![has_sign(Term::bool(signed) & a.is_negative()), vanishes.equals(a.is_zero())]
        }
        FloatOp::Fma | FloatOp::ToInt { .. } => Vec::new(),
    };
    vec![to.is_nan(result).equals(nan), nan.select(result.equals(to.quiet_nan()), Term::all(of_numbers))]
}
