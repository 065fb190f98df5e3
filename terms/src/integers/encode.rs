//! Terms as statements about integers. What cannot be said is left out, so the statement only gets weaker.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::sum::{Monomial, Sum, Unknown};
use crate::facts::WIDEST;
use crate::model::congruence;
use crate::node::Op;
use crate::solve::conjuncts;
use crate::{Hint, Term};

const MAX_CONGRUENCES: usize = 16;

#[derive(Clone, Debug)]
pub(super) enum Formula {
    /// The sum is at least zero.
    Natural(Sum),
    Zero(Sum),
    All(Rc<[Formula]>),
    Any(Rc<[Formula]>),
}

fn all<const N: usize>(parts: [Formula; N]) -> Formula {
    Formula::All(parts.into())
}

fn any<const N: usize>(parts: [Formula; N]) -> Formula {
    Formula::Any(parts.into())
}

/// `a + gap <= b`.
pub(super) fn below(a: &Sum, gap: i128, b: &Sum) -> Formula {
    b.plus(-1, a).and_then(|difference| difference.affine(1, -gap)).map_or(all([]), Formula::Natural)
}

fn equal(a: &Sum, b: &Sum) -> Formula {
    a.plus(-1, b).map_or(all([]), Formula::Zero)
}

fn power(exponent: u32) -> Option<i128> {
    (exponent < 127).then(|| 1 << exponent)
}

/// The least and the greatest value of a width.
fn range(width: u32, signed: bool) -> Option<[Sum; 2]> {
    let count = power(width)?;
    let least = if signed { -count / 2 } else { 0 };
    Some([least.into(), (least + count - 1).into()])
}

fn within(value: &Sum, [least, greatest]: &[Sum; 2]) -> Formula {
    all([below(least, 0, value), below(value, 0, greatest)])
}

pub(super) struct Encoder {
    /// How operations that have no sign of their own are read.
    signed: bool,
    unknowns: Unknown,
    values: FxHashMap<(Term, bool), Sum>,
    /// By dividend, divisor and signedness.
    quotients: FxHashMap<(Sum, Sum, bool), Sum>,
    formulas: FxHashMap<(Term, bool), Formula>,
    /// What the unknowns stand for. These hold on every input.
    pub definitions: Vec<Formula>,
}

impl Encoder {
    pub fn new(signed: bool) -> Self {
        let (values, quotients, formulas) = Default::default();
        Self { signed, unknowns: 0, values, quotients, formulas, definitions: Vec::new() }
    }

    fn unknown(&mut self) -> Option<Sum> {
        self.unknowns = self.unknowns.checked_add(1)?;
        Some(Monomial::of(self.unknowns).into())
    }

    /// Adds that the applications met so far agree where their arguments do, if they are few.
    pub fn add_congruence(&mut self) {
        let mut applied: Vec<Term> =
            self.values.keys().map(|key| key.0).filter(|term| matches!(term.op(), Op::Apply(_))).collect();
        applied.sort_unstable();
        applied.dedup();
        let instances = conjuncts(congruence(&applied));
        for &instance in if instances.len() <= MAX_CONGRUENCES { &instances[..] } else { &[] } {
            let formula = self.formula(instance, true);
            self.definitions.push(formula);
        }
    }

    /// A formula that holds wherever the boolean `term` is `truth`.
    pub fn formula(&mut self, term: Term, truth: bool) -> Formula {
        if let Some(known) = self.formulas.get(&(term, truth)) {
            return known.clone();
        }
        let formula = self.translate(term, truth).unwrap_or(all([]));
        self.formulas.insert((term, truth), formula.clone());
        formula
    }

    fn translate(&mut self, term: Term, truth: bool) -> Option<Formula> {
        let (op, [a, b, c]) = term.view();
        let less = |x: &Sum, y: &Sum| if truth { below(x, 1, y) } else { below(y, 0, x) };
        Some(match op {
            Op::Constant if term.is_true() == truth => all([]),
            Op::Constant => any([]),
            Op::Not => self.formula(a, !truth),
            Op::And | Op::Or => {
                let parts = [a, b].map(|part| self.formula(part, truth));
                if truth == (op == Op::And) { all(parts) } else { any(parts) }
            }
            Op::Xor => any([true, false].map(|x| all([self.formula(a, x), self.formula(b, x != truth)]))),
            Op::Select => {
                any([(true, b), (false, c)]
                    .map(|(x, arm)| all([self.formula(a, x), self.formula(arm, truth)])))
            }
            Op::Eq => {
                let (x, y) = (self.value(a, self.signed)?, self.value(b, self.signed)?);
                if truth { equal(&x, &y) } else { any([below(&x, 1, &y), below(&y, 1, &x)]) }
            }
            Op::Ult | Op::Slt => less(&self.value(a, op == Op::Slt)?, &self.value(b, op == Op::Slt)?),
            Op::Extract(low) if low == a.width() - 1 => less(&self.value(a, true)?, &0.into()),
            Op::SAddOverflows | Op::SSubOverflows | Op::UMulOverflows | Op::SMulOverflows => {
                let signed = op != Op::UMulOverflows;
                let (x, y, range) =
                    (self.value(a, signed)?, self.value(b, signed)?, range(a.width(), signed)?);
                let exact = match op {
                    Op::SAddOverflows => x.plus(1, &y)?,
                    Op::SSubOverflows => x.plus(-1, &y)?,
                    _ => x.times(&y)?,
                };
                if truth {
                    any([below(&exact, 1, &range[0]), below(&range[1], 1, &exact)])
                } else {
                    within(&exact, &range)
                }
            }
            _ => equal(&self.value(term, false)?, &i128::from(truth).into()),
        })
    }

    /// The value of `term`, read as signed or as unsigned.
    fn value(&mut self, term: Term, signed: bool) -> Option<Sum> {
        if term.is_const() {
            let negative = signed && term.is_negative().is_true();
            let magnitude = i128::try_from(if negative { -term } else { term }.to_u128()?).ok()?;
            return Some(if negative { -magnitude } else { magnitude }.into());
        }
        if let Some(known) = self.values.get(&(term, signed)) {
            return Some(known.clone());
        }
        let own = match term.op() {
            _ if term.width() == 1 => false,
            Op::SDiv | Op::SRem | Op::AShr | Op::SExt => true,
            _ if matches!(term.hint(), Hint::Address | Hint::Size | Hint::Below(_)) => false,
            Op::UDiv | Op::URem | Op::LShr | Op::ZExt | Op::And | Op::Or | Op::Xor => false,
            _ => self.signed,
        };
        let value = match signed == own {
            true => self.open(term, signed).or_else(|| self.opaque(term, signed))?,
            false if term.facts().is_natural() => self.value(term, own)?,
            false => self.value(term, own).and_then(|other| self.wrap(&other, term.width(), signed))?,
        };
        self.values.insert((term, signed), value.clone());
        Some(value)
    }

    /// An unknown, with the bounds that the facts give.
    fn opaque(&mut self, term: Term, signed: bool) -> Option<Sum> {
        let (value, facts) = (self.unknown()?, term.facts());
        if term.width() < WIDEST - 1 {
            let (least, greatest) =
                if signed { facts.signed_range() } else { (facts.ones as i128, facts.max as i128) };
            self.definitions.push(within(&value, &[least.into(), greatest.into()]));
        }
        Some(value)
    }

    /// The value of this width that is congruent to `exact`.
    fn wrap(&mut self, exact: &Sum, width: u32, signed: bool) -> Option<Sum> {
        let value = exact.plus(-power(width)?, &self.unknown()?)?;
        self.definitions.push(within(&value, &range(width, signed)?));
        Some(value)
    }

    /// The quotient and the remainder. Unless it `truncates`, the quotient is rounded down, and the divisor
    /// must not be negative. For a divisor of zero the quotient is left open.
    fn divide(&mut self, a: &Sum, b: &Sum, truncates: bool) -> Option<(Sum, Sum)> {
        let key = (a.clone(), b.clone(), truncates);
        let known = self.quotients.get(&key).cloned();
        let quotient = known.clone().or_else(|| self.unknown())?;
        let (rest, zero) = (a.plus(-1, &quotient.times(b)?)?, Sum::default());
        if known.is_none() {
            let minus = b.affine(-1, 0)?;
            let between = |low: &Sum, high: &Sum| all([below(low, 1, &rest), below(&rest, 1, high)]);
            self.definitions.push(match truncates {
                true => all([
                    any([
                        all([below(&zero, 0, a), below(&zero, 0, &rest)]),
                        all([below(a, 1, &zero), below(&rest, 0, &zero)]),
                    ]),
                    any([
                        all([below(&zero, 1, b), between(&minus, b)]),
                        all([below(b, 1, &zero), between(b, &minus)]),
                        equal(b, &zero),
                    ]),
                ]),
                false => any([all([below(&zero, 1, b), between(&(-1).into(), b)]), equal(b, &zero)]),
            });
            self.quotients.insert(key, quotient.clone());
        }
        Some((quotient, rest))
    }

    /// `a` where the first formula holds, and `b` where the second does. One always must.
    fn either(&mut self, term: Term, signed: bool, cases: [(Formula, Sum); 2]) -> Option<Sum> {
        let value = self.opaque(term, signed)?;
        self.definitions.push(any(cases.map(|(condition, arm)| all([condition, equal(&value, &arm)]))));
        Some(value)
    }

    /// The quotient of `term`'s division by `divisor`, or `otherwise` where that is zero.
    fn guarded(
        &mut self,
        term: Term,
        signed: bool,
        divisor: Term,
        quotient: Sum,
        otherwise: Term,
    ) -> Option<Sum> {
        if divisor.is_zero().is_false() {
            return Some(quotient);
        }
        let [nonzero, zero] = [false, true].map(|truth| self.formula(divisor.is_zero(), truth));
        let otherwise = self.value(otherwise, signed)?;
        self.either(term, signed, [(nonzero, quotient), (zero, otherwise)])
    }

    /// Two to the power of `amount`, or zero if that does not fit.
    fn scale(&mut self, amount: Term) -> Option<Sum> {
        self.value(amount.like(1).shl(amount), false)
    }

    fn low_bits(&mut self, a: Term, count: u32) -> Option<Sum> {
        let whole = self.value(a, false)?;
        if count == a.width() {
            Some(whole)
        } else {
            Some(self.divide(&whole, &power(count)?.into(), false)?.1)
        }
    }

    /// The value of `term` from those of its operands. `signed` is the term's own reading.
    fn open(&mut self, term: Term, signed: bool) -> Option<Sum> {
        let ((op, [a, b, c]), width) = (term.view(), term.width());
        match op {
            // A boolean is always read as unsigned.
            Op::SDiv | Op::SRem | Op::AShr if !signed => None,
            Op::Not => self.value(a, signed)?.affine(-1, if signed { -1 } else { power(width)? - 1 }),
            Op::Add | Op::Sub | Op::Mul => {
                let fits = match (op, signed) {
                    (Op::Mul, true) => a.smul_overflows(b).is_false(),
                    (Op::Mul, false) => a.umul_overflows(b).is_false(),
                    (Op::Add, true) => a.sadd_overflows(b).is_false(),
                    _ => false,
                };
                // Any congruent constant will do before a wrap, and the signed one is the smallest.
                let (x, y) = (self.value(a, signed)?, self.value(b, signed || b.is_const() && !fits)?);
                let exact = if op == Op::Mul {
                    x.times(&y)?
                } else {
                    x.plus(if op == Op::Add { 1 } else { -1 }, &y)?
                };
                if fits { Some(exact) } else { self.wrap(&exact, width, signed) }
            }
            Op::Shl if !a.is(1) => {
                let exact = self.value(a, signed)?.times(&self.scale(b)?)?;
                self.wrap(&exact, width, signed)
            }
            Op::UDiv | Op::URem | Op::SDiv | Op::SRem => {
                let (x, y) = (self.value(a, signed)?, self.value(b, signed)?);
                let (quotient, rest) = self.divide(&x, &y, signed)?;
                match op {
                    Op::UDiv => self.guarded(term, signed, b, quotient, a.like(-1)),
                    Op::SDiv if b.is_const() && !b.is(0) && !b.is(-1) => Some(quotient),
                    Op::SDiv => {
                        let quotient = self.wrap(&quotient, width, signed)?;
                        self.guarded(term, signed, b, quotient, a.is_negative().select(a.like(1), a.like(-1)))
                    }
                    _ => Some(rest),
                }
            }
            Op::LShr | Op::AShr => {
                let (x, y) = (self.value(a, signed)?, self.scale(b)?);
                let quotient = self.divide(&x, &y, false)?.0;
                let filled = if signed { a.is_negative().sext(width) } else { a.like(0) };
                self.guarded(term, signed, a.like(1).shl(b), quotient, filled)
            }
            Op::ZExt | Op::SExt => self.value(a, op == Op::SExt),
            Op::Concat => Sum::combine(power(b.width())?, &self.value(a, signed)?, 1, &self.value(b, false)?),
            Op::Extract(low) if width > 1 || low < a.width() - 1 => {
                let whole = self.value(a, self.signed)?;
                let high = if low == 0 { whole } else { self.divide(&whole, &power(low)?.into(), false)?.0 };
                self.wrap(&high, width, signed)
            }
            Op::Select if width > 1 => {
                let cases = [
                    (self.formula(a, true), self.value(b, signed)?),
                    (self.formula(a, false), self.value(c, signed)?),
                ];
                self.either(term, signed, cases)
            }
            Op::And if width > 1 => self.conjunction(term, a, b),
            Op::Or | Op::Xor if width > 1 => {
                let sum = self.value(a, false)?.plus(1, &self.value(b, false)?)?;
                sum.plus(if op == Op::Or { -1 } else { -2 }, &self.value(a & b, false)?)
            }
            Op::And | Op::Or | Op::Xor | Op::Select | Op::Extract(_) | Op::Eq | Op::Ult | Op::Slt => {
                self.indicator(term)
            }
            Op::SAddOverflows | Op::SSubOverflows | Op::UMulOverflows | Op::SMulOverflows => {
                self.indicator(term)
            }
            _ => None,
        }
    }

    fn indicator(&mut self, term: Term) -> Option<Sum> {
        let cases = [true, false].map(|truth| (self.formula(term, truth), i128::from(truth).into()));
        self.either(term, false, cases)
    }

    fn conjunction(&mut self, term: Term, a: Term, b: Term) -> Option<Sum> {
        if let Some(mask) = b.to_u128() {
            let (low, count) = (mask.trailing_zeros(), mask.count_ones());
            if (mask >> low).trailing_ones() == count {
                let below_mask = if low == 0 { Sum::default() } else { self.low_bits(a, low)? };
                return self.low_bits(a, low + count)?.plus(-1, &below_mask);
            }
        }
        let (x, y, both) = (self.value(a, false)?, self.value(b, false)?, self.opaque(term, false)?);
        let either = x.plus(1, &y)?.plus(-1, &both)?;
        self.definitions.push(all([
            below(&both, 0, &x),
            below(&both, 0, &y),
            below(&either, 1, &power(a.width())?.into()),
        ]));
        Some(both)
    }
}
