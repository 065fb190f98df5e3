//! Constants: boundary values, and values related to those that the function already has.

use super::{Builder, Features};
use crate::edit::{self, constant};
use irref_ir::{Bits, Constant, FloatKind, Operand, Type};
use rustc_apfloat::ieee::{BFloat, Double, Half, Quad, Single, X87DoubleExtended};
use rustc_apfloat::{Float, FloatConvert};

impl Builder<'_, '_, '_> {
    pub fn constant(&mut self, ty: &Type) -> Operand {
        if self.dice.chance(2)
            && let Some(value) = self.indeterminate()
        {
            return constant(ty, value);
        }
        match *ty.scalar() {
            Type::Int(width) => self.elementwise(ty, |b| edit::int(width, b.number(width))),
            Type::Float(kind) => self.elementwise(ty, |b| Constant::Float(b.float(kind))),
            _ => edit::zero(ty),
        }
    }

    /// A constant below the width of `ty`.
    pub(super) fn shift_amount(&mut self, ty: &Type) -> Operand {
        let width = edit::width(ty);
        self.elementwise(ty, |b| edit::int(width, b.bit_index(width).into()))
    }

    /// A constant with no element that is zero or indeterminate.
    pub(super) fn divisor(&mut self, ty: &Type) -> Operand {
        let width = edit::width(ty);
        let unlike = self.dice.chance(35);
        let mut draw = || match self.number(width) {
            0 => edit::int(width, 3),
            number => edit::int(width, number),
        };
        match ty {
            Type::Vector(vector) if unlike && !vector.scalable => {
                constant(ty, Constant::Aggregate((0..vector.len).map(|_| draw()).collect()))
            }
            _ => edit::splat(ty, draw()),
        }
    }

    /// Poison or undef, if the mix has either.
    pub(super) fn indeterminate(&mut self) -> Option<Constant> {
        if self.uses(Features::UNDEF, 70) {
            Some(Constant::Undef)
        } else {
            self.has(Features::POISON).then_some(Constant::Poison)
        }
    }

    /// A scalar from `draw`, or a vector: a splat, a splat with a hole, or unlike elements.
    pub(super) fn elementwise(&mut self, ty: &Type, mut draw: impl FnMut(&mut Self) -> Constant) -> Operand {
        let first = draw(self);
        let Type::Vector(vector) = ty else { return constant(ty, first) };
        if vector.scalable {
            return edit::splat(ty, first);
        }
        let mut elements = vec![first; vector.len as usize];
        if self.dice.chance(30) {
            elements.iter_mut().skip(1).for_each(|element| *element = draw(self));
        }
        if self.dice.chance(30)
            && let Some(hole) = self.indeterminate()
        {
            elements[self.dice.below(vector.len as usize)] = hole;
        }
        constant(ty, Constant::Aggregate(elements.into()))
    }

    /// The position of a bit in an integer of `width` bits.
    pub(super) fn bit_index(&mut self, width: u32) -> u32 {
        let earlier = self.dice.recent(self.numbers.iter().copied()).unwrap_or(1);
        let index = match self.dice.below(10) {
            0 => 1,
            1 | 2 => width - 1,
            3 => width / 2,
            4 => earlier as u32,
            5 => width.wrapping_sub(earlier as u32),
            6 => earlier.trailing_zeros().max(earlier.trailing_ones()),
            7 => self.dice.between(1, 4),
            _ => self.dice.between(0, width - 1),
        } % width;
        self.numbers.push(index.into());
        index
    }

    /// An integer of `width` bits, sign-extended.
    pub(super) fn number(&mut self, width: u32) -> i128 {
        let width = width.min(128);
        let earlier = self.dice.recent(self.numbers.iter().copied());
        let number = match earlier {
            Some(earlier) if self.dice.chance(45) => self.related(earlier, width),
            _ => self.unrelated(width),
        };
        let number = number << (128 - width) >> (128 - width);
        self.numbers.push(number);
        number
    }

    fn unrelated(&mut self, width: u32) -> i128 {
        let bit = 1i128 << self.dice.between(0, width - 1);
        let sign = 1i128 << (width - 1);
        let narrower = 1i128 << (self.dice.pick(&self.widths).min(width) - 1);
        match self.dice.below(20) {
            0..=2 => 0,
            3 | 4 => 1,
            5 | 6 => -1,
            7 => sign,
            8 => sign.wrapping_sub(1),
            9 | 10 => bit,
            11 => bit.wrapping_sub(1),
            12 => bit.wrapping_neg(),
            13 => i128::from(width) - i128::from(self.dice.between(0, 1)),
            14 => self
                .dice
                .pick(&[narrower, narrower.wrapping_neg(), narrower << 1])
                .wrapping_sub(self.dice.below(2) as i128),
            15..=17 => i128::from(self.dice.between(0, 16)) - 6,
            18 => sign.wrapping_add(i128::from(self.dice.between(0, 6)) - 3),
            _ => (i128::from(self.dice.word()) << 64) | i128::from(self.dice.word()),
        }
    }

    fn related(&mut self, earlier: i128, width: u32) -> i128 {
        let other = self.dice.pick(&self.numbers);
        let bit = 1i128 << (earlier as u32 % width);
        match self.dice.below(16) {
            0..=3 => earlier,
            4 => earlier.wrapping_add(1),
            5 => earlier.wrapping_sub(1),
            6 => earlier.wrapping_neg(),
            7 => !earlier,
            8 => bit,
            9 => self.dice.pick(&[bit.wrapping_sub(1), bit.wrapping_neg()]),
            10 => earlier << 1,
            11 => earlier >> 1,
            12 => earlier ^ (1 << (width - 1)),
            13 => earlier.wrapping_add(other),
            14 => earlier.wrapping_mul(other),
            _ => earlier.wrapping_sub(other),
        }
    }

    fn float(&mut self, kind: FloatKind) -> Bits {
        let bits = match kind {
            FloatKind::Half => self.float_in::<Half>(),
            FloatKind::BFloat => self.float_in::<BFloat>(),
            FloatKind::Float => self.float_in::<Single>(),
            FloatKind::Double => self.float_in::<Double>(),
            FloatKind::Fp128 => self.float_in::<Quad>(),
            FloatKind::X86Fp80 => self.float_in::<X87DoubleExtended>(),
            FloatKind::PpcFp128 => 0,
        };
        edit::bits(kind.bits(), bits as i128)
    }

    fn float_in<F: Float>(&mut self) -> u128
    where
        Double: FloatConvert<F>,
    {
        let from = |value: f64| Double::from_bits(value.to_bits().into()).convert(&mut false).value;
        let magnitude: F = match self.dice.below(20) {
            0..=5 => F::ZERO,
            6..=8 => from(1.0),
            9 | 10 => F::INFINITY,
            11 => F::NAN,
            12 => self.dice.pick(&[F::SMALLEST, F::smallest_normalized(), F::largest()]),
            13 | 14 => from(self.dice.pick(&[2.0, 0.5, 4.0, 3.0, 1.5, 0.1])),
            15 => from(1.0).scalbn(self.dice.pick(&[F::PRECISION as i32, 7, 8, 15, 16, 31, 32, 63, 64])),
            16 => from(1.0).scalbn(self.dice.between(0, 64) as i32).next_down().value,
            _ => {
                let width = self.widths[0];
                from(self.number(width) as f64)
            }
        };
        if self.dice.chance(35) { -magnitude } else { magnitude }.to_bits()
    }
}
