//! The spelling of floating-point constants: LangRef, "Simple Constants".

use crate::{Bits, FloatKind};
use rustc_apfloat::{Float, FloatConvert, ieee};

const DOUBLE_FRACTION: u32 = 52;

/// A constant as LLVM writes it: in decimal if seven digits give it exactly, and else in hexadecimal.
pub(crate) fn print(kind: FloatKind, bits: &Bits) -> String {
    let bits = bits.to_u128().unwrap_or_default();
    let double = match kind {
        FloatKind::Half => return format!("0xH{bits:04X}"),
        FloatKind::BFloat => return format!("0xR{bits:04X}"),
        FloatKind::X86Fp80 => return format!("0xK{bits:020X}"),
        // The low word comes first.
        FloatKind::Fp128 => return format!("0xL{:032X}", bits.rotate_left(64)),
        FloatKind::PpcFp128 => return format!("0xM{:032X}", bits.rotate_left(64)),
        FloatKind::Float => widen(f32::from_bits(bits as u32)),
        FloatKind::Double => f64::from_bits(bits as u64),
    };
    let decimal = format!("{double:.6e}");
    match decimal.split_once('e') {
        Some((digits, exponent)) if decimal.parse() == Ok(double) => {
            let (sign, magnitude) = exponent.strip_prefix('-').map_or(('+', exponent), |rest| ('-', rest));
            format!("{digits}e{sign}{magnitude:0>2}")
        }
        _ => format!("0x{:016X}", double.to_bits()),
    }
}

/// The same value as a double. Unlike a cast, this leaves a signalling NaN signalling.
fn widen(value: f32) -> f64 {
    if !value.is_nan() {
        return value.into();
    }
    let bits = u64::from(value.to_bits());
    f64::from_bits(
        (bits >> 31) << 63 | 0x7ff << DOUBLE_FRACTION | (bits & 0x7f_ffff) << (DOUBLE_FRACTION - 23),
    )
}

/// A number that the type cannot hold.
pub(crate) struct Inexact;

/// The constant that `word` spells, if it spells one. With `round`, any decimal number will do.
pub(crate) fn parse(kind: FloatKind, word: &str, round: bool) -> Option<Result<Bits, Inexact>> {
    let double = match word.strip_prefix("0x") {
        Some(hex) if hex.starts_with(['H', 'R', 'K', 'L', 'M']) => return encoding(kind, hex).map(Ok),
        Some(hex) => u64::from_str_radix(hex, 16).ok()?,
        None if round || word.contains('.') => word.parse::<f64>().ok()?.to_bits(),
        None => return None,
    };
    let (bits, is_exact) = match kind {
        FloatKind::Double => (double.into(), true),
        FloatKind::Half => convert::<ieee::Half>(double),
        FloatKind::BFloat => convert::<ieee::BFloat>(double),
        FloatKind::Float => convert::<ieee::Single>(double),
        FloatKind::Fp128 => convert::<ieee::Quad>(double),
        FloatKind::X86Fp80 => convert::<ieee::X87DoubleExtended>(double),
        FloatKind::PpcFp128 => (double.into(), true),
    };
    Some(if is_exact || round { Ok(Bits::from_u128(bits)) } else { Err(Inexact) })
}

/// A constant in the type's own format, from its letter on.
fn encoding(kind: FloatKind, hex: &str) -> Option<Bits> {
    let (letter, digits) = hex.split_at(1);
    let number = |digits| u128::from_str_radix(digits, 16).ok();
    let bits = match (letter, kind) {
        ("H", FloatKind::Half) | ("R", FloatKind::BFloat) | ("K", FloatKind::X86Fp80) => number(digits)?,
        // The first 16 digits are the low word.
        ("L", FloatKind::Fp128) | ("M", FloatKind::PpcFp128) => match digits.split_at_checked(16) {
            Some((low, "")) => number(low)?,
            Some((low, high)) if high.len() <= 16 => number(low)? | number(high)? << 64,
            Some(_) => return None,
            None => number(digits)? << 64,
        },
        _ => return None,
    };
    Some(Bits::from_u128(bits)).filter(|bits| bits.significant_bits() <= kind.bits().into())
}

/// A double in another format, and whether that holds it exactly. A signalling NaN stays signalling.
fn convert<F: Float>(double: u64) -> (u128, bool)
where
    ieee::Double: FloatConvert<F>,
{
    let (value, mut loses_bits) = (ieee::Double::from_bits(double.into()), false);
    let mut bits = value.convert(&mut loses_bits).value.to_bits();
    if value.is_signaling() {
        bits &= !(1 << (F::PRECISION - 2));
    }
    (bits, !loses_bits)
}
