//! Float operations on the processor's own `float` and `double`.
//!
//! A `double` has more than twice the precision of the narrower formats, so their sums, products,
//! quotients and roots may be rounded to it first and still come out right.

use super::{FloatOp, Format, Rounding};
use crate::word::Ring;

/// The result of `op`, if the processor can give it. `source` is the width of the first operand.
#[inline(always)]
pub(crate) fn evaluate(
    op: FloatOp,
    format: Format,
    source: u32,
    width: u32,
    [a, b, c]: [u64; 3],
) -> Option<u64> {
    if format.width().max(source).max(width) > 64 {
        return None;
    }
    if let (Format::Single, FloatOp::Add | FloatOp::Mul | FloatOp::Div) = (format, op) {
        // Twice as many of these fit in a vector register.
        let [x, y] = [a, b].map(|bits| f32::from_bits(bits as u32));
        let value = match op {
            FloatOp::Add => x + y,
            FloatOp::Mul => x * y,
            _ => x / y,
        };
        return Some(if value.is_nan() { encode(format, f64::NAN) } else { value.to_bits().into() });
    }
    let (x, y) = (decode(format, a), decode(format, b));
    let value = match op {
        FloatOp::Add => x + y,
        FloatOp::Mul => x * y,
        FloatOp::Div => x / y,
        FloatOp::Rem => x % y,
        FloatOp::Sqrt => x.sqrt(),
        FloatOp::Fma if format == Format::Double => x.mul_add(y, decode(format, c)),
        FloatOp::Fma => sum_rounded_to_odd(x * y, decode(format, c)),
        FloatOp::Round(Rounding::Floor) => x.floor(),
        FloatOp::Round(Rounding::Ceil) => x.ceil(),
        FloatOp::Round(Rounding::Trunc) => x.trunc(),
        FloatOp::Round(Rounding::NearestAway) => x.round(),
        FloatOp::Round(Rounding::NearestEven) => x.round_ties_even(),
        FloatOp::Ldexp => match Ring::new(super::LDEXP_BITS).extend(b) as i64 {
            power @ -1022..=1023 if format == Format::Double => x * power_of_two(power),
            _ if format == Format::Double => return None,
            power => x * power_of_two(power.clamp(-400, 400)),
        },
        FloatOp::Convert(to) => return Some(encode(to, x)),
        FloatOp::FromInt { signed } => {
            let ring = Ring::new(source);
            let (negative, magnitude) =
                if signed { (ring.is_negative(a), ring.magnitude(a)) } else { (false, a) };
            let exact_enough = match magnitude >> 53 == 0 || format == Format::Double {
                true => magnitude,
                false => magnitude & !0x7ff | u64::from(magnitude & 0x7ff != 0) << 11,
            };
            if negative { -(exact_enough as f64) } else { exact_enough as f64 }
        }
        FloatOp::ToInt { signed } => {
            let Ring { mask, sign, .. } = Ring::<u64>::new(width);
            let greatest = (sign - 1) as i64;
            return Some(if signed {
                (x as i64).clamp(!greatest, greatest) as u64 & mask
            } else {
                mask.min(x as u64)
            });
        }
    };
    Some(encode(format, value))
}

/// Rounding this again, to a narrower format, is as good as rounding the exact sum.
#[inline(always)]
fn sum_rounded_to_odd(a: f64, b: f64) -> f64 {
    let sum = a + b;
    // Knuth's TwoSum gives the rounding error exactly.
    let share = sum - a;
    let error = (a - (sum - share)) + (b - share);
    match sum.is_finite() && error != 0.0 && sum.to_bits() & 1 == 0 {
        true if error > 0.0 => sum.next_up(),
        true => sum.next_down(),
        false => sum,
    }
}

#[inline(always)]
fn power_of_two(exponent: i64) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}

#[inline(always)]
fn decode(format: Format, bits: u64) -> f64 {
    match format {
        Format::Double => f64::from_bits(bits),
        Format::Single => f32::from_bits(bits as u32).into(),
        Format::BFloat => f32::from_bits((bits as u32) << 16).into(),
        _ => {
            let magnitude = match (bits >> 10 & 31, bits & 0x3ff) {
                (31, 0) => f64::INFINITY,
                (31, _) => f64::NAN,
                (0, fraction) => fraction as f64 * power_of_two(-24),
                (exponent, fraction) => (fraction | 0x400) as f64 * power_of_two(exponent as i64 - 25),
            };
            if bits >> 15 & 1 == 0 { magnitude } else { -magnitude }
        }
    }
}

#[inline(always)]
fn encode(format: Format, value: f64) -> u64 {
    let infinity = format.pack(format.top_exponent(), 0) as u64;
    let bits = match format {
        Format::Double => value.to_bits(),
        Format::Single => (value as f32).to_bits().into(),
        _ => {
            // Adding a number whose last place is the result's makes the processor round there.
            let (bias, precision) = (i64::from(format.bias()), i64::from(format.precision()));
            let exponent = ((value.abs().to_bits() >> 52) as i64 - 1023).clamp(1 - bias, bias + 1);
            let shifter = power_of_two(exponent + 53 - precision);
            let units = (value.abs() + shifter).to_bits() - shifter.to_bits();
            let magnitude = (((exponent + bias - 1) as u64) << (precision - 1)) + units;
            magnitude.min(infinity) | u64::from(value.is_sign_negative()) << (format.width() - 1)
        }
    };
    if value.is_nan() { infinity | 1 << (format.precision() - 2) } else { bits }
}
