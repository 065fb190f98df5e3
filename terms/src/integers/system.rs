//! A conjunction of polynomial inequalities, with the bounds and the substitutions that follow from it.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::sum::{Monomial, Sum, Unknown};

/// The case splits that a statement rests on: a bit for each level of the search.
pub(super) type Reasons = u64;
/// An error is a contradiction.
pub(super) type Outcome = Result<(), Reasons>;

/// States that `sum` is at least zero.
#[derive(Clone)]
pub(super) struct Row {
    pub sum: Sum,
    pub why: Reasons,
}

type Bound = Option<(i128, Reasons)>;
const LEAST: usize = 0;
const GREATEST: usize = 1;

/// How often the rows may tighten each other's bounds in a row. They could creep on for long.
const PASSES: usize = 5;

#[derive(Clone, Default)]
pub(super) struct System {
    /// Unknowns that have been replaced, in the order in which they were.
    solved: Vec<(Unknown, Row)>,
    /// Each has at least two parts.
    rows: Vec<Row>,
    bounds: IndexMap<Monomial, [Bound; 2], FxBuildHasher>,
    changed: bool,
}

impl System {
    fn substituted(&self, sum: &Sum, mut why: Reasons) -> Option<Row> {
        let mut sum = sum.clone();
        for (unknown, value) in &self.solved {
            if sum.mentions(*unknown) {
                sum = sum.with(*unknown, &value.sum)?;
                why |= value.why;
            }
        }
        Some(Row { sum, why })
    }

    pub fn add_natural(&mut self, sum: &Sum, why: Reasons) -> Outcome {
        let Some(mut row) = self.substituted(sum, why) else { return Ok(()) };
        row.sum.tighten();
        match row.sum.parts[..] {
            [] if row.sum.constant < 0 => return Err(row.why),
            [] => return Ok(()),
            [(monomial, 1)] => return self.bound(monomial, LEAST, -row.sum.constant, row.why),
            [(monomial, _)] => return self.bound(monomial, GREATEST, row.sum.constant, row.why),
            _ => {}
        }
        match self.rows.iter_mut().find(|other| other.sum.parts == row.sum.parts) {
            Some(other) if other.sum.constant <= row.sum.constant => return Ok(()),
            Some(other) => *other = row.clone(),
            None => self.rows.push(row.clone()),
        }
        self.changed = true;
        let opposite = row.sum.affine(-1, 0);
        match self.rows.iter().find(|other| Some(&other.sum) == opposite.as_ref()) {
            Some(other) => self.solve(&row.sum, row.why | other.why),
            None => Ok(()),
        }
    }

    pub fn add_zero(&mut self, sum: &Sum, why: Reasons) -> Outcome {
        self.add_natural(sum, why)?;
        sum.affine(-1, 0).map_or(Ok(()), |opposite| self.add_natural(&opposite, why))
    }

    /// Replaces an unknown everywhere, if `zero` can be solved for one.
    fn solve(&mut self, zero: &Sum, why: Reasons) -> Outcome {
        let stands_alone = |&(monomial, coefficient): &(Monomial, i128)| {
            let &[unknown] = monomial.factors() else { return None };
            let (quotient, rest) = zero.divided(unknown);
            (coefficient.abs() == 1 && quotient.parts.is_empty())
                .then_some((unknown, rest.affine(-coefficient, 0)?))
        };
        let Some((unknown, sum)) = zero.parts.iter().rev().find_map(stands_alone) else { return Ok(()) };
        self.solved.push((unknown, Row { sum, why }));
        let mut stale: Vec<Row> = self.bound_rows().filter(|row| row.sum.mentions(unknown)).collect();
        stale.extend(self.rows.extract_if(.., |row| row.sum.mentions(unknown)));
        self.bounds.retain(|monomial, _| !monomial.factors().contains(&unknown));
        stale.iter().try_for_each(|row| self.add_natural(&row.sum, row.why))
    }

    fn bound(&mut self, monomial: Monomial, side: usize, value: i128, why: Reasons) -> Outcome {
        let bounds = self.bounds.entry(monomial).or_default();
        if value == i128::MIN
            || bounds[side].is_some_and(|(old, _)| if side == LEAST { old >= value } else { old <= value })
        {
            return Ok(());
        }
        bounds[side] = Some((value, why));
        self.changed = true;
        match *bounds {
            [Some((least, x)), Some((greatest, y))] if least > greatest => Err(x | y),
            _ => Ok(()),
        }
    }

    fn bound_rows(&self) -> impl Iterator<Item = Row> {
        self.bounds.iter().flat_map(|(&monomial, bounds)| {
            bounds.iter().zip([1, -1]).filter_map(move |(bound, sign)| {
                bound.map(|(value, why)| Row {
                    sum: Sum { parts: vec![(monomial, sign)], constant: -sign * value },
                    why,
                })
            })
        })
    }

    /// The bounds, then the other rows.
    pub fn all_rows(&self) -> Vec<Row> {
        self.bound_rows().chain(self.rows.iter().cloned()).collect()
    }

    /// The greatest that `coefficient * monomial` can be.
    fn greatest_part(&self, &(monomial, coefficient): &(Monomial, i128)) -> Bound {
        let (value, why) = self.bounds.get(&monomial)?[if coefficient > 0 { GREATEST } else { LEAST }]?;
        Some((value.checked_mul(coefficient)?, why))
    }

    /// The greatest that `sum` can be without its part at `skipped`.
    fn greatest(&self, sum: &Sum, skipped: usize) -> Bound {
        let mut parts = sum.parts.iter().enumerate().filter(|&(index, _)| index != skipped);
        parts.try_fold((sum.constant, 0), |(total, reasons), (_, part)| {
            let (value, why) = self.greatest_part(part)?;
            Some((total.checked_add(value)?, reasons | why))
        })
    }

    /// Why `sum` is negative, if the bounds or a single row show that it is.
    pub fn is_negative(&self, sum: &Sum) -> Option<Reasons> {
        let mut own = self.substituted(sum, 0)?;
        own.sum.tighten();
        let by_bounds =
            self.greatest(&own.sum, usize::MAX).filter(|&(greatest, _)| greatest < 0).map(|bound| bound.1);
        let by_row = || {
            let opposite = own.sum.affine(-1, 0)?;
            let implies =
                |row: &&Row| row.sum.parts == opposite.parts && row.sum.constant < opposite.constant;
            self.rows.iter().find(implies).map(|row| row.why)
        };
        Some(by_bounds.or_else(by_row)? | own.why)
    }

    /// Tightens the bounds, and replaces the unknowns that they fix.
    pub fn propagate(&mut self, work: &mut u64) -> Outcome {
        for _ in 0..PASSES {
            if !std::mem::take(&mut self.changed) {
                break;
            }
            *work += 4 * self.rows.len() as u64;
            let monomials = self.rows.iter().flat_map(|row| &row.sum.parts).map(|part| part.0);
            let products: Vec<Monomial> =
                monomials.chain(self.bounds.keys().copied()).filter(|m| m.degree() > 1).collect();
            products.into_iter().try_for_each(|product| self.bound_product(product))?;
            for row in 0..self.rows.len() {
                for index in 0..self.rows[row].sum.parts.len() {
                    let Row { sum, why } = &self.rows[row];
                    let Some((rest, reasons)) =
                        self.greatest(sum, index).filter(|bound| bound.0 != i128::MIN)
                    else {
                        continue;
                    };
                    let (monomial, coefficient) = sum.parts[index];
                    let limit = rest.div_euclid(coefficient.abs());
                    let (side, value) = if coefficient > 0 { (LEAST, -limit) } else { (GREATEST, limit) };
                    self.bound(monomial, side, value, why | reasons)?;
                }
            }
            while let Some((unknown, value, _, why)) = self.narrowest().filter(|found| found.2 == 0) {
                self.solve(&Sum { parts: vec![(Monomial::of(unknown), 1)], constant: -value }, why)?;
                self.changed = true;
            }
        }
        Ok(())
    }

    fn bound_product(&mut self, product: Monomial) -> Outcome {
        // Saturating leaves every sign right, and a saturated bound is not used.
        let (mut range, mut why) = ([1i128, 1], 0);
        for &factor in product.factors() {
            let Some(&[Some(least), Some(greatest)]) = self.bounds.get(&Monomial::of(factor)) else {
                return Ok(());
            };
            let mut corners =
                [range[0], range[1]].map(|x| [least.0, greatest.0].map(|y| x.saturating_mul(y))).concat();
            corners.sort_unstable();
            (range, why) = ([corners[0], corners[3]], why | least.1 | greatest.1);
        }
        let exact =
            [LEAST, GREATEST].into_iter().filter(|&side| range[side].unsigned_abs() < i128::MAX as u128);
        exact.into_iter().try_for_each(|side| self.bound(product, side, range[side], why))
    }

    /// The unknown with the fewest values: its least, how far the greatest lies above that, and why.
    pub fn narrowest(&self) -> Option<(Unknown, i128, u128, Reasons)> {
        let bounded =
            self.bounds.iter().filter_map(|(monomial, bounds)| match (monomial.factors(), *bounds) {
                (&[unknown], [Some((least, x)), Some((greatest, y))]) => {
                    Some((unknown, least, greatest.abs_diff(least), x | y))
                }
                _ => None,
            });
        let matters = |unknown| self.rows.iter().any(|row| row.sum.mentions(unknown));
        bounded.filter(|found| found.2 == 0 || found.2 < 4 && matters(found.0)).min_by_key(|found| found.2)
    }

    /// A factor of some product, or what it is multiplied by in some row, whose sign is still open.
    pub fn open_factor(&self) -> Option<Sum> {
        let is_open = |sum: &Sum| {
            let is_settled =
                |sign| sum.affine(sign, 0).is_none_or(|signed| self.is_negative(&signed).is_some());
            !sum.parts.is_empty() && sum.is_linear() && !is_settled(1) && !is_settled(-1)
        };
        let mut candidates = self.rows.iter().flat_map(|row| {
            let products = row.sum.parts.iter().filter(|part| part.0.degree() == 2);
            products.flat_map(|part| part.0.factors()).flat_map(|&factor| {
                let mut cofactor = Sum { constant: 0, ..row.sum.divided(factor).0 };
                cofactor.tighten();
                [Monomial::of(factor).into(), cofactor]
            })
        });
        candidates.find(is_open)
    }
}
