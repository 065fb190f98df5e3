//! The spelling of floating-point constants: LangRef, "Simple Constants".

use crate::{Bits, FloatKind};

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
