//! LangRef, "Floating-Point Semantics", "Behavior of Floating-Point NaN values" and "Fast-Math Flags", with
//! the float instructions.

use super::integer::under;
use crate::choice::Choice;
use crate::machine::{Machine, Step};
use crate::program::Denormals;
use crate::value::{Kind, Scalar, Value};
use irref_ir::{BinaryOp, Flags, FloatPredicate, Type};
use irref_terms::{Format, Term};

/// The flags that permit rewrites, and so have no set of results.
pub(super) const REWRITES: Flags = Flags::REASSOC.union(Flags::ARCP).union(Flags::CONTRACT).union(Flags::AFN);

pub(super) fn sign_bit(format: Format) -> Term {
    Term::signed_min(format.width())
}

/// The classes that a float is in, by the bits of `llvm.is.fpclass`'s mask.
pub(super) fn is_class(format: Format, x: Term, mask: u16) -> Term {
    let (nan, signalling, negative) = (format.is_nan(x), format.is_signalling(x), x.is_negative());
    let (infinite, subnormal, zero) = (format.is_infinite(x), format.is_subnormal(x), format.is_zero(x));
    let has = |bit: u16| Term::bool(mask >> bit & 1 == 1);
    let signed = [infinite, !(nan | infinite | subnormal | zero), subnormal, zero].into_iter().zip(2..);
    let numbers = signed.map(|(class, bit)| class & negative.select(has(bit), has(11 - bit)));
    (nan & signalling.select(has(0), has(1))) | Term::any(numbers)
}

impl Machine<'_> {
    pub fn format(&mut self, ty: &Type) -> Step<Format> {
        match self.kind(ty)? {
            Kind::Float(format) => Ok(format),
            _ => self.unsupported(format_args!("a float operation on `{ty}`")),
        }
    }

    pub fn float_binary(
        &mut self,
        op: BinaryOp,
        flags: Flags,
        format: Format,
        a: Scalar,
        mut b: Scalar,
    ) -> Step<Scalar> {
        if op == BinaryOp::FDiv {
            b.bits = self.either_zero(flags, format, b.bits);
        }
        self.float_operation(flags, format, format, [a, b], |[a, b]| match op {
            BinaryOp::FAdd => format.add(a, b),
            BinaryOp::FSub => format.sub(a, b),
            BinaryOp::FMul => format.mul(a, b),
            BinaryOp::FDiv => format.div(a, b),
            _ => format.rem(a, b),
        })
    }

    /// LangRef, "'fneg' Instruction": it flips the sign bit, even of a NaN.
    pub fn fneg(&mut self, flags: Flags, format: Format, a: Scalar) -> Scalar {
        self.flagged(flags, format, a.map(|x| format.negate(x)))
    }

    /// LangRef, "'fcmp' Instruction".
    pub fn fcmp(
        &mut self,
        predicate: FloatPredicate,
        flags: Flags,
        format: Format,
        a: Scalar,
        b: Scalar,
    ) -> Step<Scalar> {
        let (x, y) = (self.float_input(format, a)?, self.float_input(format, b)?);
        let relations = [format.equal(x, y), format.less(y, x), format.less(x, y)];
        let named = |wanted: bool| {
            Term::any(
                relations
                    .into_iter()
                    .zip(0..)
                    .filter(|(_, bit)| (predicate as u8 >> bit & 1 == 1) == wanted)
                    .map(|it| it.0),
            )
        };
        // An unordered predicate is the negation of an ordered one, which the terms then show.
        let holds = if predicate as u8 >= 8 { !named(false) } else { named(true) };
        Ok(a.zip(&b, |_, _| holds).poison_if(excluded(flags, format, x) | excluded(flags, format, y)))
    }

    /// The float with the preferred NaN in place of one that was chosen. Arithmetic cannot tell them apart.
    pub(super) fn canonical(&self, x: Term) -> Term {
        if x.is_const() { x } else { self.canonical.get(&x).copied().unwrap_or(x) }
    }

    /// An operand as arithmetic sees it. LangRef, "Function Attributes": "denormal-fp-math".
    pub(super) fn float_input(&mut self, format: Format, a: Scalar) -> Step<Term> {
        let x = self.canonical(a.bits);
        self.flushed(self.frame.code.denormals(format)[1], format, x, |_| Term::TRUE)
    }

    fn flushed(
        &mut self,
        mode: Denormals,
        format: Format,
        x: Term,
        does: impl FnOnce(&Self) -> Term,
    ) -> Step<Term> {
        let zero = match mode {
            Denormals::Ieee => return Ok(x),
            Denormals::PreserveSign => x & sign_bit(format),
            Denormals::PositiveZero => Term::zero(format.width()),
            Denormals::Dynamic => return self.unsupported("a dynamic denormal mode"),
        };
        let subnormal = format.is_subnormal(x);
        Ok(if subnormal.is_false() { x } else { (subnormal & does(self)).select(zero, x) })
    }

    /// Whether to do something that an operation may or may not do.
    pub(super) fn float_option(&self, about: Term) -> Term {
        self.choices.vary(Choice::FloatOption, about, Term::FALSE)
    }

    /// An arithmetic operation, given its exact result.
    pub(super) fn float_operation<const N: usize>(
        &mut self,
        flags: Flags,
        from: Format,
        to: Format,
        operands: [Scalar; N],
        exact: impl FnOnce([Term; N]) -> Term,
    ) -> Step<Scalar> {
        let (mut inputs, mut poison) = ([Term::FALSE; N], Term::FALSE);
        for (input, &operand) in inputs.iter_mut().zip(&operands) {
            *input = self.float_input(from, operand)?;
            poison |= operand.poison | excluded(flags, from, *input);
        }
        let exact = exact(inputs);
        if flags.intersects(REWRITES) {
            self.record.approximates = true;
            if self.setup.free_floats {
                let may_be_poison = Term::bool(flags.intersects(Flags::NNAN | Flags::NINF));
                let any = Scalar::from(self.choices.vary(Choice::Approximation, exact, exact));
                return Ok(any.poison_if(poison | may_be_poison));
            }
        }
        let number =
            self.flushed(self.frame.code.denormals(to)[0], to, exact, |machine| machine.float_option(exact))?;
        let number = self.either_zero(flags, to, number);
        let (mut bits, is_nan) = (number, to.is_nan(exact));
        if !is_nan.is_false() && !flags.contains(Flags::NNAN) {
            bits = is_nan.select(self.any_nan(from, to, &operands, exact), number);
            self.canonical.insert(bits, number);
        }
        Ok(Scalar::from(bits).poison_if(poison | excluded(flags, to, exact)))
    }

    /// A NaN of either sign: the preferred one, or an operand's, quietened or not.
    fn any_nan(&self, from: Format, to: Format, operands: &[Scalar], about: Term) -> Term {
        let preferred = to.quiet_nan();
        let chosen = self.choices.vary(Choice::Nan, about, preferred);
        let magnitude = chosen & !sign_bit(to);
        let propagates = |operand: &Scalar| {
            let (old, new) = (from.precision() - 1, to.precision() - 1);
            let payload = match operand.bits.trunc(old) {
                payload if new <= old => payload.extract(old - new, new),
                payload => payload.concat(Term::zero(new - old)),
            };
            let unchanged = to.infinity() | payload.zext(to.width());
            let matches = magnitude.equals(unchanged | preferred)
                | (magnitude.equals(unchanged) & payload.is_nonzero());
            from.is_nan(self.canonical(operand.bits)) & matches
        };
        (magnitude.equals(preferred) | Term::any(operands.iter().map(propagates))).select(chosen, preferred)
    }

    /// Under `nsz`, a zero has either sign.
    pub(super) fn either_zero(&self, flags: Flags, format: Format, x: Term) -> Term {
        match under(flags, Flags::NSZ, || format.is_zero(self.canonical(x))) {
            is_zero if is_zero.is_false() => x,
            is_zero => {
                let sign = self.choices.vary(Choice::ZeroSign, x, x.is_negative());
                is_zero.select(sign.concat(Term::zero(format.width() - 1)), x)
            }
        }
    }

    /// The flags' effect on a value that an operation only passes on.
    pub(super) fn flagged(&self, flags: Flags, format: Format, a: Scalar) -> Scalar {
        a.map(|x| self.either_zero(flags, format, x)).poison_if(excluded(
            flags,
            format,
            self.canonical(a.bits),
        ))
    }

    /// The result of a `phi`, `select` or `call` with fast-math flags.
    pub fn passed_float(&mut self, flags: Flags, ty: &Type, value: Value) -> Step<Value> {
        let shape = self.shape(ty)?;
        let flag = |(scalar, kind)| {
            if let Kind::Float(format) = kind { self.flagged(flags, format, scalar) } else { scalar }
        };
        Ok(value.into_iter().zip(shape.kinds()).map(flag).collect())
    }
}

/// Whether `nnan` or `ninf` rules the value out.
pub(super) fn excluded(flags: Flags, format: Format, x: Term) -> Term {
    under(flags, Flags::NNAN, || format.is_nan(x)) | under(flags, Flags::NINF, || format.is_infinite(x))
}
