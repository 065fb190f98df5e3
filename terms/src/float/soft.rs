//! Float operations spelled out as bit-vector terms, for the embedded solver.

use super::{FloatOp, Format, Rounding};
use crate::Term;

/// The width of an unbiased exponent: room for any product, quotient or `ldexp`.
fn exponent_width(op: FloatOp, format: Format, source: u32) -> u32 {
    match op {
        FloatOp::Ldexp => super::LDEXP_BITS + 2,
        FloatOp::Convert(to) => format.exponent_bits().max(to.exponent_bits()).max(7) + 3,
        FloatOp::FromInt { .. } | FloatOp::ToInt { .. } => format.exponent_bits().max(source.ilog2() + 1) + 3,
        _ => format.exponent_bits() + 3,
    }
}

/// A finite number. The top bit of its significand stands for two to the power of its exponent.
#[derive(Clone, Copy)]
struct Number {
    negative: Term,
    exponent: Term,
    significand: Term,
}

fn constant_like(term: Term, value: u32) -> Term {
    term.like(value.into())
}

/// `a` with zeros below it, up to `width`.
fn pad(a: Term, width: u32) -> Term {
    if width > a.width() { a.concat(Term::zero(width - a.width())) } else { a }
}

/// Shifts right by an unsigned amount of any width. The lowest bit records whether any bit was lost.
fn shift_sticky(a: Term, amount: Term) -> Term {
    let common = amount.width().max(a.width());
    let limit = Term::constant(common, a.width().into());
    let amount = amount.zext(common).ult(limit).select(amount.zext(common), limit).trunc(a.width());
    a.lshr(amount) | (a & !a.like(-1).shl(amount)).is_nonzero().zext(a.width())
}

impl Number {
    fn unpack(format: Format, a: Term, exponent_width: u32) -> Self {
        let (biased, point) = (format.exponent(a), format.precision() - 1);
        let integer_bit = if format == Format::X87 { a.bit(point) } else { biased.is_nonzero() };
        let exponent = (biased | biased.is_zero().zext(biased.width())).zext(exponent_width);
        Self {
            negative: a.is_negative(),
            exponent: exponent - constant_like(exponent, format.bias()),
            significand: integer_bit.concat(a.trunc(point)),
        }
    }

    /// The same number, with the top bit set unless it is zero.
    fn normalized(mut self) -> Self {
        let width = self.significand.width();
        let mut shifted = self.exponent.like(0);
        for by in (0..=width.ilog2()).rev().map(|stage| 1 << stage).filter(|&by| by < width) {
            let clear = self.significand.extract(width - by, by).is_zero();
            self.significand = clear.select(pad(self.significand.trunc(width - by), width), self.significand);
            shifted |= clear.select(constant_like(shifted, by), shifted.like(0));
        }
        Self { exponent: self.exponent - shifted, ..self }
    }

    /// The nearest float to this number, which is normalized.
    fn round(self, format: Format) -> Term {
        let (precision, exponent_bits) = (format.precision(), format.exponent_bits());
        let excess = self.significand.width().saturating_sub(precision + 2);
        let digits = match excess {
            0 => pad(self.significand, precision + 2),
            _ => self
                .significand
                .extract(excess + 1, precision + 1)
                .concat(self.significand.trunc(excess + 1).is_nonzero()),
        };
        let biased = self.exponent + constant_like(self.exponent, format.bias());
        let tiny = biased.sle(biased.like(0));
        let digits = tiny.select(shift_sticky(digits, biased.like(1) - biased), digits);
        let up = digits.bit(1) & (digits.bit(0) | digits.bit(2));
        // A carry out of the fraction raises the exponent, as far as infinity.
        let field = digits.is_negative().select(biased.trunc(exponent_bits), Term::zero(exponent_bits));
        let packed = field.concat(digits.extract(2, precision - 1));
        let packed = packed + up.zext(packed.width());
        let field = packed.extract(precision - 1, exponent_bits);
        let magnitude = match format {
            Format::X87 => field.concat(field.is_nonzero()).concat(packed.trunc(precision - 1)),
            _ => packed,
        };
        let huge = digits.is_negative() & biased.sge(constant_like(biased, format.top_exponent()));
        self.negative.concat(huge.select(format.unsigned(format.infinity()), magnitude))
    }

    /// Exact.
    fn times(self, other: Self) -> Self {
        let width = self.significand.width() + other.significand.width();
        Self {
            negative: self.negative ^ other.negative,
            exponent: self.exponent + other.exponent + self.exponent.like(1),
            significand: self.significand.zext(width) * other.significand.zext(width),
        }
    }

    /// Good for rounding. Of two numbers with different exponents, the greater one must be normalized.
    fn plus(self, other: Self) -> Self {
        let width = self.significand.width().max(other.significand.width()) + 3;
        let (x, y) = (pad(self.significand, width), pad(other.significand, width));
        let smaller =
            self.exponent.equals(other.exponent).select(x.ult(y), self.exponent.slt(other.exponent));
        let swap = x.is_zero() | y.is_nonzero() & smaller;
        let exponent = swap.select(other.exponent, self.exponent);
        let distance = exponent - swap.select(self.exponent, other.exponent);
        let (large, small) =
            (swap.select(y, x).zext(width + 1), shift_sticky(swap.select(x, y), distance).zext(width + 1));
        let significand = large + small.negate_if(self.negative ^ other.negative);
        let negative = swap.select(other.negative, self.negative);
        Self {
            negative: significand.is_zero().select(self.negative & other.negative, negative),
            exponent: exponent + exponent.like(1),
            significand,
        }
    }

    /// Good for rounding. Both must be normalized.
    fn over(self, other: Self) -> Self {
        let digits = self.significand.width() + 3;
        let dividend = pad(self.significand, self.significand.width() + digits - 1);
        let divisor = other.significand.zext(dividend.width());
        Self {
            negative: self.negative ^ other.negative,
            exponent: self.exponent - other.exponent,
            significand: dividend.udiv(divisor).trunc(digits).concat(dividend.urem(divisor).is_nonzero()),
        }
    }

    /// Good for rounding, digit by digit. It must be normalized.
    fn root(self) -> Self {
        let digits = self.significand.width() + 2;
        let square = pad(self.significand, 2 * digits);
        let square = self.exponent.bit(0).select(square, square.lshr(square.like(1)));
        let (mut root, mut rest) = (Term::zero(digits + 2), Term::zero(digits + 2));
        for pair in (0..digits).rev() {
            rest = rest.trunc(digits).concat(square.extract(2 * pair, 2));
            let trial = root.trunc(digits).concat(Term::one(2));
            let fits = rest.uge(trial);
            rest = fits.select(rest - trial, rest);
            root = root.trunc(digits + 1).concat(fits);
        }
        let significand = root.trunc(digits).concat(rest.is_nonzero());
        Self { exponent: self.exponent.ashr(self.exponent.like(1)), significand, ..self }
    }
}

/// Where the result of `op` is a NaN.
pub(super) fn is_nan(op: FloatOp, format: Format, [a, b, c]: [Term; 3]) -> Term {
    let (nan, infinite, zero) = (|x| format.is_nan(x), |x| format.is_infinite(x), |x| format.is_zero(x));
    let product = || nan(a) | nan(b) | infinite(a) & zero(b) | zero(a) & infinite(b);
    match op {
        FloatOp::Add => nan(a) | nan(b) | infinite(a) & infinite(b) & (a.is_negative() ^ b.is_negative()),
        FloatOp::Mul => product(),
        FloatOp::Div => nan(a) | nan(b) | infinite(a) & infinite(b) | zero(a) & zero(b),
        FloatOp::Rem => nan(a) | nan(b) | infinite(a) | zero(b),
        FloatOp::Fma => {
            let opposed = a.is_negative() ^ b.is_negative() ^ c.is_negative();
            product() | nan(c) | (infinite(a) | infinite(b)) & infinite(c) & opposed
        }
        FloatOp::Sqrt => nan(a) | a.is_negative() & !zero(a),
        FloatOp::Round(_) | FloatOp::Ldexp | FloatOp::Convert(_) => nan(a),
        FloatOp::FromInt { .. } | FloatOp::ToInt { .. } => Term::FALSE,
    }
}

/// The result of `op`, without any float operation. There is none for `Rem`.
pub(crate) fn definition(op: FloatOp, format: Format, width: u32, args: [Term; 3]) -> Option<Term> {
    let [a, b, c] = args;
    let exponent_width = exponent_width(op, format, a.width().max(width));
    let unpack = |x| Number::unpack(format, x, exponent_width);
    let normal = |x| unpack(x).normalized();
    let round = |number: Number| number.normalized().round(format);
    let (infinite, zero) = (|x| format.is_infinite(x), |x| format.is_zero(x));
    let to = if let FloatOp::Convert(to) = op { to } else { format };
    let infinity = |negative: Term| negative.concat(to.unsigned(to.infinity()));
    let opposite = || a.is_negative() ^ b.is_negative();
    let number = match op {
        FloatOp::Add => infinite(a).select(a, infinite(b).select(b, round(unpack(a).plus(unpack(b))))),
        FloatOp::Mul => {
            (infinite(a) | infinite(b)).select(infinity(opposite()), round(unpack(a).times(unpack(b))))
        }
        FloatOp::Div => {
            let quotient = infinite(b).select(pad(opposite(), width), round(normal(a).over(normal(b))));
            (infinite(a) | zero(b)).select(infinity(opposite()), quotient)
        }
        FloatOp::Fma => {
            let sum = round(unpack(a).times(unpack(b)).normalized().plus(normal(c)));
            (infinite(a) | infinite(b)).select(infinity(opposite()), infinite(c).select(c, sum))
        }
        FloatOp::Sqrt => (infinite(a) | zero(a)).select(a, normal(a).root().round(format)),
        FloatOp::Rem => return None,
        FloatOp::Round(rounding) => integral(format, a, unpack(a), rounding),
        FloatOp::Ldexp => infinite(a)
            .select(a, round(Number { exponent: unpack(a).exponent + b.sext(exponent_width), ..unpack(a) })),
        FloatOp::Convert(to) => infinite(a).select(infinity(a.is_negative()), normal(a).round(to)),
        FloatOp::FromInt { signed } => {
            let negative = Term::bool(signed) & a.is_negative();
            let exponent = Term::constant(exponent_width, u64::from(a.width()) - 1);
            round(Number { negative, exponent, significand: a.negate_if(negative) })
        }
        FloatOp::ToInt { signed } => {
            let Number { negative, exponent, significand } = unpack(a);
            let digits = pad(significand, width.max(exponent_width));
            let amount = (constant_like(exponent, digits.width() - 1) - exponent)
                .zext(digits.width().max(exponent_width));
            let value = digits.lshr(amount).trunc(width).negate_if(negative);
            return Some(format.fits_int(a, width, signed).select(value, format.saturated(a, width, signed)));
        }
    };
    Some(is_nan(op, format, args).select(to.quiet_nan(), number))
}

fn integral(format: Format, a: Term, number: Number, rounding: Rounding) -> Term {
    let Number { negative, exponent, significand } = number;
    let point = constant_like(exponent, format.precision() - 1);
    // The integer part, then the half bit and a sticky bit.
    let fixed = shift_sticky(significand.concat(Term::zero(2)), point - exponent);
    let (odd, half, rest) = (fixed.bit(2), fixed.bit(1), fixed.bit(0));
    let up = match rounding {
        Rounding::Floor => negative & (half | rest),
        Rounding::Ceil => !negative & (half | rest),
        Rounding::Trunc => Term::FALSE,
        Rounding::NearestAway => half,
        Rounding::NearestEven => half & (rest | odd),
    };
    let significand = fixed.extract(2, significand.width()) + up.zext(significand.width());
    exponent
        .sge(point)
        .select(a, Number { negative, exponent: point, significand }.normalized().round(format))
}
