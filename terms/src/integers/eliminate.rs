//! Fourier-Motzkin elimination, rounding as the integers allow, with each monomial as an unknown of its own.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::sum::{Monomial, Sum};
use super::system::{Outcome, Row};

/// Past this many rows, those that took the most steps to derive are dropped.
const MAX_ROWS: usize = 160;

/// Looks for a contradiction among `rows` and the products of pairs of them.
pub(super) fn eliminate(mut rows: Vec<Row>, work: &mut u64) -> Outcome {
    rows.extend(products(&rows));
    // Each row with the number of given rows that it sums.
    let mut rows: Vec<(Row, u32)> = rows.into_iter().map(|row| (row, 1)).collect();
    while let Some(monomial) = cheapest(&rows) {
        let mut kept = IndexMap::<Vec<(Monomial, i128)>, (Row, u32), FxBuildHasher>::default();
        let mut keep = |new: (Row, u32)| {
            let old = kept.entry(new.0.sum.parts.clone()).or_insert_with(|| new.clone());
            if (new.0.sum.constant, new.0.why) < (old.0.sum.constant, old.0.why) {
                *old = new;
            }
        };
        let (mut lower, mut upper) = (Vec::new(), Vec::new());
        for row in rows {
            match row.0.sum.coefficient(monomial) {
                0 => keep(row),
                k @ 1.. => lower.push((k, row)),
                k => upper.push((-k, row)),
            }
        }
        *work += 2 * (lower.len() * upper.len()) as u64;
        for ((j, (a, m)), (k, (b, n))) in lower.iter().flat_map(|a| upper.iter().map(move |b| (a, b))) {
            let common = num_integer::gcd(*j, *k);
            let Some(mut sum) = Sum::combine(k / common, &a.sum, j / common, &b.sum) else { continue };
            sum.tighten();
            if !sum.parts.is_empty() {
                keep((Row { sum, why: a.why | b.why }, m.saturating_add(*n)));
            } else if sum.constant < 0 {
                return Err(a.why | b.why);
            }
        }
        rows = kept.into_values().collect();
        *work += rows.len() as u64;
        rows.sort_by_key(|row| row.1);
        rows.truncate(MAX_ROWS);
    }
    Ok(())
}

/// The products of two linear rows that bring in no new monomial.
fn products(rows: &[Row]) -> Vec<Row> {
    let monomials = rows.iter().flat_map(|row| &row.sum.parts).map(|part| part.0);
    let known: FxHashSet<Monomial> = monomials.filter(|monomial| monomial.degree() == 2).collect();
    let linear: Vec<&Row> = rows.iter().filter(|row| !known.is_empty() && row.sum.is_linear()).collect();
    let pairs = linear.iter().enumerate().flat_map(|(i, a)| linear[..=i].iter().map(move |b| (a, b)));
    let fitting = pairs.filter(|(a, b)| {
        a.sum
            .parts
            .iter()
            .all(|x| b.sum.parts.iter().all(|y| x.0.times(y.0).is_some_and(|z| known.contains(&z))))
    });
    fitting.filter_map(|(a, b)| Some(Row { sum: a.sum.times(&b.sum)?, why: a.why | b.why })).collect()
}

/// The monomial to eliminate next. One with unit coefficients on a side loses no integer solutions.
fn cheapest(rows: &[(Row, u32)]) -> Option<Monomial> {
    let mut uses = BTreeMap::<Monomial, [(i64, bool); 2]>::new();
    for &(monomial, coefficient) in rows.iter().flat_map(|row| &row.0.sum.parts) {
        let (count, inexact) = &mut uses.entry(monomial).or_default()[usize::from(coefficient < 0)];
        *count += 1;
        *inexact |= coefficient.abs() != 1;
    }
    let cost = |[lower, upper]: [(i64, bool); 2]| (lower.1 && upper.1, lower.0 * upper.0 - lower.0 - upper.0);
    uses.into_iter().min_by_key(|&(_, sides)| cost(sides)).map(|(monomial, _)| monomial)
}
