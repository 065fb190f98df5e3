//! How often conditions hold.

use std::rc::Rc;

use super::exhaust::enumerate;
use super::{Batch, Sampler, Tape};
use crate::{Budget, InstructionSet, Term};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counts {
    /// How many inputs were tried.
    pub inputs: u64,
    /// For each term, on how many of them it held.
    pub hits: Vec<u64>,
}

/// Counts the inputs on which each boolean holds: all of them if they are no more than the budget's
/// samples, and otherwise samples that are steered towards the terms that have seldom held.
pub fn sample(terms: &[Term], budget: &Budget) -> Counts {
    let tape = Rc::new(Tape::new(&[terms, &[Term::TRUE]].concat()));
    let places: Vec<usize> = terms.iter().map(|&term| tape.place(term).expect("a root")).collect();
    let mut counts = Counts { inputs: 0, hits: vec![0; terms.len()] };
    let add = |counts: &mut Counts, batch: &Batch| {
        counts.inputs += batch.lanes as u64;
        for (hits, &place) in counts.hits.iter_mut().zip(&places) {
            *hits += batch.hits(place);
        }
    };
    if tape.input_bits() <= budget.samples.max(1).ilog2().into() && tape.congruence().is_true() {
        enumerate(&tape, InstructionSet::widest(), Some(budget.deadline), |batch| {
            add(&mut counts, batch);
            true
        });
        return counts;
    }
    let mut sampler = Sampler::new(tape.clone(), Term::TRUE, budget.seed);
    while counts.inputs == 0 || counts.inputs < budget.samples && !budget.deadline.is_past() {
        sampler.advance();
        add(&mut counts, &sampler.batch);
        let rare = places.iter().zip(&counts.hits).filter(|&(_, &hits)| hits <= counts.inputs / 16);
        sampler.wishes = rare.map(|(&place, _)| (place, Term::TRUE)).collect();
    }
    counts
}

/// On how many of all its inputs `goal` holds, unless it has more than 2^32 or they are not independent.
pub fn count_models(goal: Term, set: InstructionSet) -> Option<u64> {
    let tape = Tape::new(&[goal]);
    let (root, mut hits) = (tape.place(goal)?, 0);
    (tape.input_bits() <= 32 && tape.congruence().is_true()).then(|| {
        enumerate(&tape, set, None, |batch| {
            hits += batch.hits(root);
            true
        });
        hits
    })
}
