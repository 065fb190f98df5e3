//! The float intrinsics of LangRef, "Standard C/C++ Library Intrinsics", "Specialised Arithmetic
//! Intrinsics", "Saturating floating-point to integer conversions" and "Floating-Point Test Intrinsics".

use super::float::{excluded, is_class, sign_bit};
use crate::choice::Choice;
use crate::machine::{Machine, Step};
use crate::value::Scalar;
use crate::world::number;
use irref_ir::Flags;
use irref_terms::{Format, Rounding, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum FloatOp {
    Fabs,
    Copysign,
    Sqrt,
    Fma,
    Fmuladd,
    Floor,
    Ceil,
    Trunc,
    Round,
    #[strum(serialize = "roundeven", serialize = "rint", serialize = "nearbyint")]
    Roundeven,
    #[strum(serialize = "lround", serialize = "llround")]
    Lround,
    #[strum(serialize = "lrint", serialize = "llrint")]
    Lrint,
    Minnum,
    Maxnum,
    Minimum,
    Maximum,
    Minimumnum,
    Maximumnum,
    Canonicalize,
    Ldexp,
    IsFpclass,
    FptosiSat,
    FptouiSat,
    ArithmeticFence,
    // The rest are not exact.
    Powi,
    Pow,
    Atan2,
    Sin,
    Cos,
    Tan,
    Asin,
    Acos,
    Atan,
    Sinh,
    Cosh,
    Tanh,
    Exp,
    Exp2,
    Exp10,
    Log,
    Log2,
    Log10,
}

impl FloatOp {
    pub fn arity(self) -> usize {
        use FloatOp::*;
        match self {
            Fma | Fmuladd => 3,
            Copysign | Minnum | Maxnum | Minimum | Maximum | Minimumnum | Maximumnum => 2,
            Ldexp | IsFpclass | Powi | Pow | Atan2 => 2,
            _ => 1,
        }
    }

    fn approximate(self, x: f64, y: f64) -> f64 {
        use FloatOp::*;
        match self {
            Powi | Pow => x.powf(y),
            Atan2 => x.atan2(y),
            Sin => x.sin(),
            Cos => x.cos(),
            Tan => x.tan(),
            Asin => x.asin(),
            Acos => x.acos(),
            Atan => x.atan(),
            Sinh => x.sinh(),
            Cosh => x.cosh(),
            Tanh => x.tanh(),
            Exp => x.exp(),
            Exp2 => x.exp2(),
            Exp10 => 10f64.powf(x),
            Log => x.ln(),
            Log2 => x.log2(),
            _ => x.log10(),
        }
    }
}

impl Machine<'_> {
    /// One element of the result, which has `width` bits. The first argument is a float of this format.
    pub(super) fn float_intrinsic(
        &mut self,
        op: FloatOp,
        flags: Flags,
        f: Format,
        args: &[Scalar],
        width: u32,
    ) -> Step<Scalar> {
        use FloatOp::*;
        let [a, b, c] = [0, 1, 2].map(|i| args[i.min(args.len() - 1)]);
        let (x, sign) = (self.canonical(a.bits), sign_bit(f));
        let round = |machine: &mut Self, rounding| {
            machine.float_operation(flags, f, f, [a], |[x]| f.round(x, rounding))
        };
        match op {
            ArithmeticFence => Ok(a),
            Fabs => Ok(self.flagged(flags, f, a.map(|x| x & !sign))),
            Copysign => {
                let from = self.flagged(flags, f, b);
                Ok(self.flagged(flags, f, a.zip(&from, |a, b| (a & !sign) | (b & sign))))
            }
            IsFpclass => Ok(a.map(|x| is_class(f, x, b.bits.to_u64().unwrap_or(0) as u16))),
            FptosiSat | FptouiSat => Ok(a.map(|_| f.to_int(x, width, op == FptosiSat))),
            Lround | Lrint => {
                let whole =
                    f.round(x, if op == Lround { Rounding::NearestAway } else { Rounding::NearestEven });
                let (fits, exact) = (f.fits_int(whole, width, true), f.to_int(whole, width, true));
                let any =
                    if fits.is_true() { exact } else { self.choices.vary(Choice::Unspecified, x, exact) };
                Ok(a.map(|_| fits.select(exact, any)).poison_if(excluded(flags, f, x)))
            }
            Floor => round(self, Rounding::Floor),
            Ceil => round(self, Rounding::Ceil),
            Trunc => round(self, Rounding::Trunc),
            Round => round(self, Rounding::NearestAway),
            Roundeven => round(self, Rounding::NearestEven),
            Sqrt => self.float_operation(flags, f, f, [a], |[x]| f.sqrt(x)),
            Ldexp => {
                Ok(self.float_operation(flags, f, f, [a], |[x]| f.ldexp(x, b.bits))?.poison_if(b.poison))
            }
            Fma => self.float_operation(flags, f, f, [a, b, c], |[a, b, c]| f.fma(a, b, c)),
            Fmuladd => {
                let fuses = self.float_option(x);
                self.float_operation(flags, f, f, [a, b, c], |[a, b, c]| {
                    fuses.select(f.fma(a, b, c), f.add(f.mul(a, b), c))
                })
            }
            Canonicalize => self.canonicalize(flags, f, a),
            Minnum | Maxnum | Minimum | Maximum | Minimumnum | Maximumnum => self.min_max(op, flags, f, a, b),
            _ => self.transcendental(op, flags, f, a, b),
        }
    }

    /// LangRef, "'llvm.canonicalize.*' Intrinsic": it must quieten, and must flush where the mode does.
    fn canonicalize(&mut self, flags: Flags, f: Format, a: Scalar) -> Step<Scalar> {
        let result = self.float_operation(flags, f, f, [a], |[x]| x)?;
        Ok(result.map(|x| f.is_nan(x).select(x | f.quiet_nan(), x)))
    }

    /// LangRef, "'llvm.min.*' Intrinsics Comparation". All of them put -0 below +0.
    fn min_max(&mut self, op: FloatOp, flags: Flags, f: Format, a: Scalar, b: Scalar) -> Step<Scalar> {
        use FloatOp::*;
        let gives_nan = match op {
            Minimum | Maximum => Term::TRUE,
            Minimumnum | Maximumnum => Term::FALSE,
            // A signalling NaN gives a NaN, unless it is treated as quiet, as any operation may.
            _ => match f.is_signalling(a.bits) | f.is_signalling(b.bits) {
                signals if signals.is_false() || flags.contains(Flags::NNAN) => Term::FALSE,
                signals => signals & self.float_option(self.canonical(a.bits) ^ self.canonical(b.bits)),
            },
        };
        self.float_operation(flags - super::float::REWRITES, f, f, [a, b], |[x, y]| {
            let below = f.less(x, y) | (f.equal(x, y) & x.is_negative());
            let picked = if matches!(op, Minnum | Minimum | Minimumnum) {
                below.select(x, y)
            } else {
                below.select(y, x)
            };
            let number = f.is_nan(x).select(y, f.is_nan(y).select(x, picked));
            (gives_nan & (f.is_nan(x) | f.is_nan(y))).select(f.quiet_nan(), number)
        })
    }

    /// The host's result stands for all those that a library may give. Of unknown arguments it is only
    /// known to be a function.
    fn transcendental(&mut self, op: FloatOp, flags: Flags, f: Format, a: Scalar, b: Scalar) -> Step<Scalar> {
        let (world, is_powi) = (self.world, op == FloatOp::Powi);
        let result =
            self.float_operation(flags | Flags::AFN, f, f, [a, if is_powi { a } else { b }], |[x, y]| {
                let wide = [
                    f.convert(x, Format::Double),
                    if is_powi {
                        Format::Double.from_int(b.bits, true)
                    } else {
                        f.convert(y, Format::Double)
                    },
                ];
                match wide.map(|it| it.to_u64().map(f64::from_bits)) {
                    [Some(x), Some(y)] => Format::Double.convert(number(op.approximate(x, y).to_bits()), f),
                    _ => world
                        .digest([number(op as u64), x, if is_powi { b.bits } else { y }])
                        .resize(f.width()),
                }
            })?;
        Ok(result.poison_if(b.poison))
    }

    /// LangRef, "'llvm.frexp.*' Intrinsic": a fraction in [0.5, 1) and an exponent.
    pub(super) fn frexp(&mut self, flags: Flags, f: Format, a: Scalar, width: u32) -> Step<[Scalar; 2]> {
        let x = self.float_input(f, a)?;
        let (stored, small) = (f.stored_bits(), |value: u32| Term::constant(32, value.into()));
        let biased = x.extract(stored, f.exponent_bits()).zext(32);
        let leading = x.trunc(stored).ctlz().resize(32) - small(stored + 1 - f.precision());
        let exponent = f.is_subnormal(x).select(-leading, biased) - small(f.bias() - 1);
        let (special, zero) = (f.is_nan(x) | f.is_infinite(x), f.is_zero(x));
        let exponent = (special | zero).select(small(0), exponent);
        let fraction = self.float_operation(flags, f, f, [a], |[x]| f.ldexp(x, -exponent))?;
        let exponent = exponent.resize_signed(width);
        let any =
            if special.is_false() { exponent } else { self.choices.vary(Choice::Unspecified, x, exponent) };
        Ok([fraction, a.map(|_| special.select(any, exponent))])
    }
}
