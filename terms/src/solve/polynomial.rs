//! The normal form of sums and products: polynomials modulo a power of two.
//!
//! SAT cannot show that wide multiplication distributes. Here it is a matter of collecting terms.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::Term;
use crate::node::Op;
use crate::word::{Ring, low_mask};

/// The most monomials in one polynomial.
const MAX_SIZE: usize = 128;
const MAX_DEGREE: usize = 16;
/// How deep an expansion goes before it takes a term as it stands.
const MAX_DEPTH: u32 = 40;

/// The product of the unsigned values of these terms, which are in order.
type Monomial = SmallVec<[Term; 2]>;

/// Coefficients wrap at 128 bits, and those that are zero at the width of interest are left out.
#[derive(Clone, Default, PartialEq)]
struct Polynomial(BTreeMap<Monomial, u128>);

/// Whether the normal forms show that `a` equals `b` wherever `facts` hold.
pub(super) fn are_equal(a: Term, b: Term, facts: &[Term]) -> bool {
    if a.width() > 128 {
        return false;
    }
    let mut expander = Expander::new(a.width(), facts);
    let mut difference = expander.sum(a, -1, b, false);
    for &fact in facts {
        if let (Op::Eq, [x, y, _]) = fact.view()
            && (a.width()..=128).contains(&x.width())
            && !difference.0.is_empty()
        {
            let zero = expander.sum(x, -1, y, false);
            difference = expander.reduced(&difference, &zero).unwrap_or(difference);
        }
    }
    difference.0.is_empty()
}

#[cfg(test)]
pub(super) fn normal_form(term: Term, facts: &[Term]) -> Term {
    let (width, monomials) = (term.width(), Expander::new(term.width(), facts).value(term, false).0);
    monomials.into_iter().fold(term.like(0), |sum, (factors, coefficient)| {
        sum + factors.iter().fold(Term::from_u128(width, coefficient), |product, x| product * x.resize(width))
    })
}

struct Expander {
    /// Values matter modulo two to the power of this.
    width: u32,
    facts: FxHashSet<Term>,
    known: FxHashMap<(Term, bool), Polynomial>,
    depth: u32,
}

impl Expander {
    fn new(width: u32, facts: &[Term]) -> Self {
        Self { width, facts: facts.iter().copied().collect(), known: FxHashMap::default(), depth: 0 }
    }

    fn holds(&self, condition: Term) -> bool {
        super::conjuncts(condition).iter().all(|part| part.is_true() || self.facts.contains(part))
    }

    fn add_to(&self, sum: &mut Polynomial, monomial: Monomial, coefficient: u128) {
        let total = sum.0.remove(&monomial).unwrap_or(0).wrapping_add(coefficient) & low_mask(self.width);
        if total != 0 {
            sum.0.insert(monomial, total);
        }
    }

    fn single(&self, factors: &[Term], coefficient: u128) -> Polynomial {
        let mut single = Polynomial::default();
        self.add_to(&mut single, factors.into(), coefficient);
        single
    }

    /// `a + factor * b`.
    fn plus(&self, mut a: Polynomial, factor: i128, b: Polynomial) -> Polynomial {
        for (monomial, coefficient) in b.0 {
            self.add_to(&mut a, monomial, coefficient.wrapping_mul(factor as u128));
        }
        a
    }

    fn times(&self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        let mut product = Polynomial::default();
        if a.0.len() * b.0.len() > 4 * MAX_SIZE {
            return None;
        }
        for ((x, j), (y, k)) in a.0.iter().flat_map(|x| b.0.iter().map(move |y| (x, y))) {
            let mut factors: Monomial = x.iter().chain(y).copied().collect();
            factors.sort_unstable();
            // A boolean is its own square.
            factors.dedup_by(|x, y| x == y && x.width() == 1);
            if factors.len() > MAX_DEGREE {
                return None;
            }
            self.add_to(&mut product, factors, j.wrapping_mul(*k));
        }
        Some(product)
    }

    /// `sum` without a term that `zero`, which is zero, can be solved for.
    fn reduced(&self, sum: &Polynomial, zero: &Polynomial) -> Option<Polynomial> {
        let occurs_once = |term: &Term| zero.0.keys().filter(|monomial| monomial.contains(term)).count() == 1;
        let is_unit = |coefficient: u128| coefficient == 1 || coefficient == low_mask(self.width);
        let (solved, &unit) = zero.0.iter().find(|&(monomial, &coefficient)| {
            monomial.len() == 1 && is_unit(coefficient) && occurs_once(&monomial[0])
        })?;
        let mut quotient = Polynomial::default();
        for (monomial, coefficient) in &sum.0 {
            if let Some(place) = monomial.iter().position(|&factor| factor == solved[0]) {
                let mut rest = monomial.clone();
                rest.remove(place);
                self.add_to(&mut quotient, rest, coefficient.wrapping_mul(unit));
            }
        }
        Some(self.plus(sum.clone(), -1, self.times(&quotient, zero)?))
    }

    /// The value of `term` as an integer, signed or not. A term that is not opened stands for itself.
    fn value(&mut self, term: Term, signed: bool) -> Polynomial {
        let signed = signed && term.width() < self.width;
        if let Some(known) = self.known.get(&(term, signed)) {
            return known.clone();
        }
        self.depth += 1;
        let opened =
            (self.depth < MAX_DEPTH && term.width() <= 128).then(|| self.open(term, signed)).flatten();
        self.depth -= 1;
        let value = opened.filter(|opened| opened.0.len() <= MAX_SIZE).unwrap_or_else(|| match signed {
            true if !self.holds(!term.is_negative()) => {
                let (unsigned, sign) = (self.value(term, false), self.value(term.is_negative(), false));
                self.plus(unsigned, -1 << term.width(), sign)
            }
            true => self.value(term, false),
            false => self.single(&[term], 1),
        });
        self.known.insert((term, signed), value.clone());
        value
    }

    /// Whether the operation at the top of `term` gives its exact result, as far as that matters.
    fn is_exact(&self, term: Term, signed: bool) -> bool {
        let (op, [a, b, _]) = term.view();
        term.width() >= self.width
            || self.holds(!match (op, signed) {
                (Op::Add, true) => a.sadd_overflows(b),
                (Op::Add, false) => a.uadd_overflows(b),
                (Op::Sub, true) => a.ssub_overflows(b),
                (Op::Sub, false) => a.usub_overflows(b),
                (Op::Mul, true) => a.smul_overflows(b),
                (Op::Mul, false) => a.umul_overflows(b),
                (Op::Shl, true) if b.is_const() => term.ashr(b).differs(a),
                (Op::Shl, false) if b.is_const() => term.lshr(b).differs(a),
                _ => Term::TRUE,
            })
    }

    fn open(&mut self, term: Term, signed: bool) -> Option<Polynomial> {
        let (op, [a, b, c]) = term.view();
        let (width, wraps) = (term.width(), term.width() >= self.width);
        Some(match op {
            Op::Constant if signed => self.single(&[], Ring::new(width).extend(term.to_u128()?)),
            Op::Constant => self.single(&[], term.to_u128()?),
            Op::Not => self.sum(term.like(-1), -1, a, signed),
            Op::Add | Op::Sub if self.is_exact(term, signed) => {
                self.sum(a, if op == Op::Add { 1 } else { -1 }, b, signed)
            }
            Op::Mul if self.is_exact(term, signed) => {
                let (x, y) = (self.value(a, signed), self.value(b, signed));
                self.times(&x, &y)?
            }
            Op::Shl if self.is_exact(term, signed) && !a.is(1) => {
                let (x, y) = (self.value(a, signed), self.value(a.like(1).shl(b), false));
                self.times(&x, &y)?
            }
            Op::URem | Op::SRem if wraps || op == Op::URem && !signed => {
                let quotient = if op == Op::URem { a.udiv(b) } else { a.sdiv(b) };
                let [x, y, q] = [a, b, quotient].map(|part| self.value(part, false));
                self.plus(x, -1, self.times(&y, &q)?)
            }
            Op::Select => {
                let (condition, x, y) = (self.value(a, false), self.value(b, signed), self.value(c, signed));
                self.plus(y.clone(), 1, self.times(&condition, &self.plus(x, -1, y))?)
            }
            Op::Or | Op::Xor => {
                let (sum, both) = (self.sum(a, 1, b, signed), self.value(a & b, signed));
                self.plus(sum, if op == Op::Or { -1 } else { -2 }, both)
            }
            Op::Ctpop if !signed => match a.view() {
                (op @ (Op::Or | Op::Xor), [x, y, _]) => {
                    let (sum, both) =
                        (self.sum(x.ctpop(), 1, y.ctpop(), false), self.value((x & y).ctpop(), false));
                    self.plus(sum, if op == Op::Or { -1 } else { -2 }, both)
                }
                _ => return None,
            },
            Op::And => self.conjunction(a, b, signed)?,
            Op::Extract(0) if wraps => self.value(a, false),
            Op::ZExt => self.value(a, false),
            Op::SExt if wraps || signed => self.value(a, true),
            Op::Concat => {
                let (high, low) = (self.value(a, signed), self.value(b, false));
                self.plus(low, 1 << b.width(), high)
            }
            _ => return None,
        })
    }

    fn sum(&mut self, a: Term, factor: i128, b: Term, signed: bool) -> Polynomial {
        let (x, y) = (self.value(a, signed), self.value(b, signed));
        self.plus(x, factor, y)
    }

    /// Brings `a & b` to conjunctions of terms that are not bitwise operations themselves.
    fn conjunction(&mut self, a: Term, b: Term, signed: bool) -> Option<Polynomial> {
        if a.width() == 1 && !signed {
            let (x, y) = (self.value(a, false), self.value(b, false));
            return self.times(&x, &y);
        }
        if let Some(mask) = b.to_u128() {
            if !mask & low_mask(self.width.min(a.width())) == 0 {
                return Some(self.value(a, signed));
            }
            if mask & 1 == 0 && b.is_negative().is_true() {
                return Some(self.sum(a, -1, a & !b, signed));
            }
            // The low bits are what is left beside the high ones.
            if mask & mask.wrapping_add(1) == 0 && !signed {
                return Some(self.sum(a, -1 << mask.count_ones(), a.lshr(b.ctpop()), false));
            }
        }
        for (x, y) in [(a, b), (b, a)] {
            match x.view() {
                (Op::Not, [inner, ..]) => return Some(self.sum(y, -1, inner & y, signed)),
                (op @ (Op::Or | Op::Xor), [p, q, _]) => {
                    let (sum, all) = (self.sum(p & y, 1, q & y, signed), self.value(p & q & y, signed));
                    return Some(self.plus(sum, if op == Op::Or { -1 } else { -2 }, all));
                }
                _ => {}
            }
        }
        None
    }
}
