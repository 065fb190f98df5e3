//! Float operations on constants, in software.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert, Round};

use super::{FloatOp, Format, Rounding};
use crate::Term;
use crate::word::low_mask;

/// Evaluates `$body` with `$float` as the software type of `$format`.
macro_rules! with_type {
    ($format:expr, $float:ident => $body:expr) => {
        with_type!($format, $float, $body, Half Half, BFloat BFloat, Single Single, Double Double, Quad Quad, X87 X87DoubleExtended)
    };
    ($format:expr, $float:ident, $body:expr, $($variant:ident $type:ident),*) => {
        match $format {
            $(Format::$variant => {
                type $float = $type;
                $body
            })*
        }
    };
}

pub(crate) fn evaluate(op: FloatOp, format: Format, width: u32, args: [Term; 3]) -> Term {
    let [a, b, _] = args;
    match op {
        FloatOp::ToInt { signed } => to_int(format, a, width, signed),
        FloatOp::FromInt { signed } => {
            let negative = signed && a.is_negative().is_true();
            let magnitude = if negative { -a } else { a }.to_big().expect("a constant");
            let value = rounded(format, &magnitude, 0);
            if negative { format.negate(value) } else { value }
        }
        FloatOp::Sqrt => sqrt(format, a),
        FloatOp::Ldexp if is_ordinary(format, a) => {
            let (significand, exponent) = unpack(format, a);
            let value = rounded(format, &significand, exponent + b.to_i64().expect("a constant"));
            a.is_negative().select(format.negate(value), value)
        }
        FloatOp::Ldexp => format.canonical(a),
        FloatOp::Convert(to) => with_type!(format, From => with_type!(to, To => {
            pattern::<To>(to, read::<From>(format, a).convert(&mut false).value)
        })),
        _ => with_type!(format, F => pattern(format, arithmetic::<F>(op, format, args))),
    }
}

fn read<F: Float>(format: Format, a: Term) -> F {
    F::from_bits(format.canonical(a).to_u128().expect("a constant"))
}

fn pattern<F: Float>(format: Format, value: F) -> Term {
    if value.is_nan() { format.quiet_nan() } else { Term::from_u128(format.width(), value.to_bits()) }
}

fn arithmetic<F: Float>(op: FloatOp, format: Format, args: [Term; 3]) -> F {
    let [a, b, c] = args.map(|arg| if arg == Term::NONE { F::ZERO } else { read(format, arg) });
    let result = match op {
        FloatOp::Add => a + b,
        FloatOp::Mul => a * b,
        FloatOp::Div => a / b,
        FloatOp::Rem => a.c_fmod(b),
        FloatOp::Fma => a.mul_add(b, c),
        FloatOp::Round(rounding) => a.round_to_integral(match rounding {
            Rounding::Floor => Round::TowardNegative,
            Rounding::Ceil => Round::TowardPositive,
            Rounding::Trunc => Round::TowardZero,
            Rounding::NearestAway => Round::NearestTiesToAway,
            Rounding::NearestEven => Round::NearestTiesToEven,
        }),
        _ => unreachable!("{op:?} is not arithmetic within one format"),
    };
    result.value
}

/// Whether `a` is finite and not zero.
fn is_ordinary(format: Format, a: Term) -> bool {
    (format.is_nan(a) | format.is_infinite(a) | format.is_zero(a)).is_false()
}

/// The magnitude of a finite value, as an integer and the power of two that scales it.
fn unpack(format: Format, a: Term) -> (BigUint, i64) {
    let exponent = format.exponent(a).to_u64().expect("a constant") as i64;
    let stored = a.to_u128().expect("a constant") & low_mask(format.stored_bits());
    let significand = stored | u128::from(exponent != 0) << (format.precision() - 1);
    (significand.into(), exponent.max(1) - i64::from(format.bias() + format.precision() - 1))
}

/// The float nearest to `significand` times two to the power of `exponent`.
fn rounded(format: Format, significand: &BigUint, exponent: i64) -> Term {
    // Rounding to odd at 120 bits does not change what any format rounds to.
    let dropped = significand.bits().saturating_sub(120);
    let inexact = significand.trailing_zeros().is_some_and(|zeros| zeros < dropped);
    let kept = (significand >> dropped).to_u128().expect("120 bits") | u128::from(inexact);
    let text = format!("{kept:#x}p{}", exponent + dropped as i64);
    with_type!(format, F => pattern(format, text.parse::<F>().expect("a hexadecimal float")))
}

fn sqrt(format: Format, a: Term) -> Term {
    if format.less(a, a.like(0)).is_true() {
        return format.quiet_nan();
    }
    if !is_ordinary(format, a) {
        return format.canonical(a);
    }
    let (significand, exponent) = unpack(format, a);
    let scale = 2 * i64::from(format.precision() + 2) + (exponent & 1);
    let square = significand << scale;
    let root = square.sqrt();
    let inexact = BigUint::from(&root * &root != square);
    rounded(format, &(root << 1u8 | inexact), (exponent - scale) / 2 - 1)
}

fn to_int(format: Format, a: Term, width: u32, signed: bool) -> Term {
    if format.fits_int(a, width, signed).is_true() {
        let (significand, exponent) = unpack(format, a);
        let magnitude = (significand * (BigUint::one() << exponent.max(0))) >> (-exponent).max(0);
        return Term::big(width, &magnitude).negate_if(a.is_negative());
    }
    format.saturated(a, width, signed)
}
