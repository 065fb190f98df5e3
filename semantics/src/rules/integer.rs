//! LangRef, "Binary Operations", "Bitwise Binary Operations" and "'icmp' Instruction".

use crate::machine::{Machine, Step};
use crate::value::{Provenance, Scalar};
use crate::{End, Setting};
use irref_ir::{BinaryOp, Flags, IntPredicate};
use irref_terms::Term;

/// The condition, if the instruction has the flag.
#[inline(always)]
pub(super) fn under(flags: Flags, flag: Flags, condition: impl FnOnce() -> Term) -> Term {
    if flags.contains(flag) { condition() } else { Term::FALSE }
}

/// What an operation does about overflow.
type Overflows = fn(Term, Term) -> Term;

impl Machine<'_> {
    #[inline(always)]
    pub fn binary(&mut self, op: BinaryOp, flags: Flags, a: Scalar, b: Scalar) -> Step<Scalar> {
        use BinaryOp::*;
        let mut result = match op {
            Add => self.arithmetic(flags, a, b, |a, b| a + b, Term::uadd_overflows, Term::sadd_overflows)?,
            Sub => self.arithmetic(flags, a, b, |a, b| a - b, Term::usub_overflows, Term::ssub_overflows)?,
            Mul => self.arithmetic(flags, a, b, |a, b| a * b, Term::umul_overflows, Term::smul_overflows)?,
            UDiv | SDiv | URem | SRem => self.division(op, flags, a, b)?,
            Shl | LShr | AShr => self.shift(op, flags, a, b)?,
            And => a.zip(&b, |a, b| a & b),
            Or => a
                .zip(&b, |a, b| a | b)
                .poison_if(under(flags, Flags::DISJOINT, || (a.bits & b.bits).is_nonzero())),
            Xor => a.zip(&b, |a, b| a ^ b),
            FAdd | FSub | FMul | FDiv | FRem => return self.unsupported("a float operation on integers"),
        };
        if self.rules.provenance == Setting::Integers {
            result.provenance =
                Provenance::select(a.provenance.equals(Provenance::none()), b.provenance, a.provenance);
        }
        Ok(result)
    }

    /// LangRef, "'add' Instruction", and likewise `sub` and `mul`.
    #[inline(always)]
    fn arithmetic(
        &mut self,
        flags: Flags,
        a: Scalar,
        b: Scalar,
        compute: impl Fn(Term, Term) -> Term,
        unsigned: Overflows,
        signed: Overflows,
    ) -> Step<Scalar> {
        let rule = self.rules.signed_overflow;
        let [a, b] = self.as_seen_by(rule, [a, b]);
        let result = a.zip(&b, compute).poison_if(under(flags, Flags::NUW, || unsigned(a.bits, b.bits)));
        let overflows = under(flags, Flags::NSW, || signed(a.bits, b.bits));
        self.apply(rule, overflows, a.poison | b.poison, result, Term::zero(a.width()), "signed overflow")
    }

    /// LangRef, "'sdiv' Instruction", and likewise `udiv`, `urem` and `srem`.
    fn division(&mut self, op: BinaryOp, flags: Flags, a: Scalar, b: Scalar) -> Step<Scalar> {
        let (by_zero, overflow) = (self.rules.division_by_zero, self.rules.division_overflow);
        let [a, b] = self.as_seen_by(overflow, self.as_seen_by(by_zero, [a, b]));
        let (width, is_signed) = (a.width(), matches!(op, BinaryOp::SDiv | BinaryOp::SRem));
        let (zero, min, minus_one) = (Term::zero(width), Term::signed_min(width), Term::ones(width));
        let remainder = || a.zip(&b, if is_signed { Term::srem } else { Term::urem });
        let (result, under_zero) = match op {
            BinaryOp::URem | BinaryOp::SRem => (remainder(), a.bits),
            _ => (a.zip(&b, if is_signed { Term::sdiv } else { Term::udiv }), zero),
        };
        let inexact = under(flags, Flags::EXACT, || match by_zero {
            Setting::Zero => remainder().bits.is_nonzero() & b.bits.is_nonzero(),
            _ => remainder().bits.is_nonzero(),
        });
        let stops = |rule| matches!(rule, Setting::Ub | Setting::Trap);
        let poison = a.poison | b.poison;
        self.ub_if(Term::bool(stops(by_zero)) & b.poison, "division by poison, which may be zero")?;
        let result = self.apply(
            by_zero,
            b.bits.is_zero(),
            Term::FALSE,
            result.poison_if(inexact),
            under_zero,
            "division by zero",
        )?;
        if !is_signed {
            return Ok(result);
        }
        // Poison may be the offending value.
        let may_overflow = a.may_be(min) & b.may_be(minus_one);
        self.ub_if(
            Term::bool(stops(overflow)) & poison & may_overflow,
            "division of poison, which may overflow",
        )?;
        self.apply(
            overflow,
            a.bits.equals(min) & b.bits.equals(minus_one),
            Term::FALSE,
            result,
            zero,
            "division overflow",
        )
    }

    /// LangRef, "'shl' Instruction", and likewise `lshr` and `ashr`.
    #[inline(always)]
    fn shift(&mut self, op: BinaryOp, flags: Flags, a: Scalar, b: Scalar) -> Step<Scalar> {
        let (width, rule) = (a.width(), self.rules.oversized_shift);
        let modulo = |size: u32| {
            if size.ilog2() >= width { b.bits } else { b.bits.urem(Term::constant(width, size.into())) }
        };
        let amount = match rule {
            Setting::Mask => modulo(width.max(32)),
            Setting::LowByte => modulo(256),
            _ => b.bits,
        };
        let x = a.bits;
        let (bits, loses) = match op {
            BinaryOp::Shl => {
                let bits = x.shl(amount);
                let unsigned = under(flags, Flags::NUW, || bits.lshr(amount).differs(x));
                (bits, unsigned | under(flags, Flags::NSW, || bits.ashr(amount).differs(x)))
            }
            _ => {
                let bits = if op == BinaryOp::LShr { x.lshr(amount) } else { x.ashr(amount) };
                (bits, under(flags, Flags::EXACT, || bits.shl(amount).differs(x)))
            }
        };
        let oversized = amount.ugt(Term::constant(width, u64::from(width) - 1));
        self.apply(
            rule,
            oversized,
            a.poison | b.poison,
            a.zip(&b, |_, _| bits).poison_if(loses),
            bits,
            "oversized shift",
        )
    }

    /// A rule that traps looks at its operands once, so that an operation which goes on did not offend.
    #[inline(always)]
    pub(super) fn as_seen_by<const N: usize>(&self, rule: Setting, operands: [Scalar; N]) -> [Scalar; N] {
        if rule == Setting::Trap { operands.map(|it| self.choices.settle_scalar(it)) } else { operands }
    }

    /// Follows a rule of the dialect where an operation `offends`. One with a `poison` operand never does.
    #[inline(always)]
    pub(super) fn apply(
        &mut self,
        rule: Setting,
        offends: Term,
        poison: Term,
        result: Scalar,
        zero: Term,
        why: &'static str,
    ) -> Step<Scalar> {
        match rule {
            _ if offends.is_false() => {}
            Setting::Poison => return Ok(result.poison_if(offends)),
            Setting::Zero => return Ok(Scalar { bits: offends.select(zero, result.bits), ..result }),
            Setting::Ub => self.ub_if(offends & !poison, why)?,
            Setting::Trap => self.end_if(End::Trap, offends & !poison, why)?,
            _ => {}
        }
        Ok(result)
    }

    /// LangRef, "'icmp' Instruction".
    #[inline(always)]
    pub fn icmp(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        pointers: bool,
        a: Scalar,
        b: Scalar,
    ) -> Scalar {
        let (x, y) = if pointers { self.comparable(predicate, flags, a, b) } else { (a.bits, b.bits) };
        let mixed = under(flags, Flags::SAMESIGN, || x.is_negative() ^ y.is_negative());
        a.zip(&b, |_, _| compare(predicate, x, y)).poison_if(mixed)
    }
}

#[inline(always)]
fn compare(predicate: IntPredicate, a: Term, b: Term) -> Term {
    use IntPredicate::*;
    match predicate {
        Eq => a.equals(b),
        Ne => a.differs(b),
        Ugt => a.ugt(b),
        Uge => a.uge(b),
        Ult => a.ult(b),
        Ule => a.ule(b),
        Sgt => a.sgt(b),
        Sge => a.sge(b),
        Slt => a.slt(b),
        Sle => a.sle(b),
    }
}
