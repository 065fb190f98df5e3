//! Guessing which terms are equal, from their values on the lanes.

use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Effort;
use crate::lanes::{Batch, Sampler, Tape};
use crate::{Model, Term};

const BATCHES: usize = 4;

#[derive(Clone, Copy, Default)]
struct Signature {
    /// Of all values so far. That of a boolean is the same as that of its negation.
    hash: u64,
    first: Option<Term>,
    varies: bool,
}

/// A digest of each term's values, over the inputs on which a context holds.
pub(super) struct Signatures {
    tape: Rc<Tape>,
    context: usize,
    signatures: Vec<Signature>,
    /// The terms that others may be merged into: the step of each, and what it has become.
    entered: Vec<(usize, Term)>,
    /// The first of those with each hash.
    classes: FxHashMap<u64, (usize, Term)>,
}

impl Signatures {
    /// Fails with a model of both `context` and `claim`, if it comes upon one.
    pub fn sample(context: Term, claim: Term, effort: &mut Effort) -> Result<Self, Model> {
        let tape = Rc::new(Tape::new(&[context, claim, context & claim]));
        let mut sampler = Sampler::new(tape.clone(), context & claim, effort.next_seed());
        let blank = |step| Signature { hash: tape.width(step).into(), ..Signature::default() };
        let mut signatures = Self {
            context: tape.place(context).expect("a root"),
            signatures: (0..tape.steps.len()).map(blank).collect(),
            entered: Vec::new(),
            classes: FxHashMap::default(),
            tape,
        };
        for _ in 0..BATCHES {
            sampler.advance();
            sampler.model().map_or(Ok(()), Err)?;
            signatures.absorb(&sampler.batch);
            sampler.wishes = signatures.unseen();
        }
        effort.charge(sampler.tried as f64 * sampler.lane_cost());
        Ok(signatures)
    }

    /// The booleans that have had only one value, each with the other.
    fn unseen(&self) -> Vec<(usize, Term)> {
        let steady = self.signatures.iter().enumerate().filter(|(step, signature)| {
            !signature.varies && self.tape.width(*step) == 1 && !self.tape.steps[*step].term.is_const()
        });
        steady.filter_map(|(step, signature)| Some((step, !signature.first?))).collect()
    }

    /// Returns whether the context held in any lane.
    fn absorb(&mut self, batch: &Batch) -> bool {
        let lanes: Vec<usize> =
            (0..batch.lanes).filter(|&lane| batch.truths(self.context)[lane] != 0).collect();
        let Some(&leader) = lanes.first() else { return false };
        for (step, signature) in self.signatures.iter_mut().enumerate() {
            let first = *signature.first.get_or_insert_with(|| batch.get(step, leader));
            for &lane in &lanes {
                let value = batch.get(step, lane);
                signature.varies |= value != first;
                let value = if value.width() == 1 { value ^ first } else { value };
                signature.hash = FxBuildHasher.hash_one((signature.hash, value));
            }
        }
        true
    }

    /// Takes in one more input. Returns whether the context holds on it.
    pub fn refine(&mut self, model: &Model) -> bool {
        let mut batch = Batch::new(&self.tape, 1);
        batch.load(&self.tape, model);
        let holds = self.absorb(&batch);
        self.classes =
            self.entered.iter().rev().map(|&entry| (self.signatures[entry.0].hash, entry)).collect();
        holds
    }

    /// Offers `image`, which `term` has become, as the twin of later terms.
    pub fn enter(&mut self, term: Term, image: Term) {
        if let Some(step) = self.tape.place(term) {
            self.entered.push((step, image));
            self.classes.entry(self.signatures[step].hash).or_insert((step, image));
        }
    }

    /// A constant or an earlier term that has had the same values as `term`.
    pub fn twin(&self, term: Term) -> Option<Term> {
        let own = self.signatures[self.tape.place(term)?];
        if !own.varies {
            return own.first;
        }
        let &(step, image) = self.classes.get(&own.hash).filter(|entry| entry.1.width() == term.width())?;
        Some(if self.signatures[step].first == own.first { image } else { !image })
    }
}
