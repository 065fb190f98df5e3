//! Guessing which of one side's choices go with which of the other's, from where they stand.
//!
//! Each use of undef is a variable of its own, so a value is a tree, and the same subexpression occurs in it
//! many times over different variables. With every choice at its usual value those copies are all alike, and
//! like their counterparts on the other side. Going down both trees together pairs them off.

use std::collections::VecDeque;
use std::hash::BuildHasher;
use std::rc::Rc;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::Term;
use crate::lanes::{Sampler, Tape};
use crate::walk::{Images, subterms};

/// How many terms below a target's term are searched for counterparts.
const REACH: usize = 128;
/// The most terms that are paired off.
const MAX_TERMS: usize = 20_000;

/// Guesses for the variables of `ours`, under which the first term of each pair may equal the second.
/// `ours` and `theirs` give each variable with its usual value, which must be an older term. A guess may
/// leave variables out.
pub fn pair_off(
    pairs: &[(Term, Term)],
    ours: &[(Term, Term)],
    theirs: &[(Term, Term)],
) -> Vec<Vec<(Term, Term)>> {
    let usual: FxHashMap<Term, Term> = ours.iter().chain(theirs).copied().collect();
    let roots: Vec<Term> = pairs.iter().chain(ours).chain(theirs).flat_map(|&(a, b)| [a, b]).collect();
    let terms = subterms(&roots);
    if terms.len() > MAX_TERMS {
        return Vec::new();
    }
    let [ours, theirs] = [ours, theirs].map(|choices| {
        let mut dependent: FxHashSet<Term> = choices.iter().map(|choice| choice.0).collect();
        for &term in &terms {
            if term.node().operands().iter().any(|operand| dependent.contains(operand)) {
                dependent.insert(term);
            }
        }
        dependent
    });
    let shapes = Images::of(&terms, |term, _, images| usual.get(&term).map(|&usual| images.get(usual)));
    let chosen = terms.iter().filter(|term| ours.contains(term) || theirs.contains(term));
    let chosen = chosen.filter(|term| term.op() != crate::node::Op::Rest);
    let looks = Look::of(chosen.map(|&term| (term, shapes.get(term))).collect());
    let trees = Trees { ours, theirs, looks };
    let mut guesses = [true, false].map(|spreads| trees.descend(pairs, spreads)).to_vec();
    guesses.dedup();
    guesses
}

/// How a term behaves with every choice at its usual value.
#[derive(Clone, Copy)]
struct Look {
    shape: Term,
    /// A hash of its values, or of their complements.
    values: u64,
    is_complemented: bool,
}

impl Look {
    fn of(shapes: Vec<(Term, Term)>) -> FxHashMap<Term, Self> {
        let roots: Vec<Term> = shapes.iter().map(|pair| pair.1).chain([Term::TRUE]).collect();
        let tape = Rc::new(Tape::new(&roots));
        let mut sampler = Sampler::new(tape.clone(), Term::TRUE, 0);
        let mut hashes: Vec<(u64, bool)> =
            tape.steps.iter().map(|step| (step.term.width().into(), false)).collect();
        for batch in 0..3 {
            sampler.advance();
            for (step, (hash, flips)) in hashes.iter_mut().enumerate() {
                *flips |= batch == 0 && sampler.batch.get(step, 0).bit(0).is_true();
                for value in (0..sampler.batch.lanes).map(|lane| sampler.batch.get(step, lane)) {
                    *hash = FxBuildHasher.hash_one((*hash, if *flips { !value } else { value }));
                }
            }
        }
        let look = |shape| {
            let (values, is_complemented) = hashes[tape.place(shape).expect("a root")];
            Self { shape, values, is_complemented }
        };
        shapes.into_iter().map(|(term, shape)| (term, look(shape))).collect()
    }
}

struct Trees {
    /// The terms that depend on each side's choices.
    ours: FxHashSet<Term>,
    theirs: FxHashSet<Term>,
    looks: FxHashMap<Term, Look>,
}

/// A term of theirs that one of ours may be paired with.
struct Counterpart {
    term: Term,
    /// The index of the one that it is an operand of.
    parent: usize,
    is_taken: bool,
}

impl Trees {
    /// Where the two sides differ, alike terms of ours get different counterparts if it `spreads`. That suits
    /// operations that were rearranged, and one counterpart for all suits those that cancelled.
    fn descend(&self, pairs: &[(Term, Term)], spreads: bool) -> Vec<(Term, Term)> {
        let (mut guess, mut seen) = (Vec::new(), FxHashSet::default());
        let mut pending: VecDeque<(Term, Term)> = pairs.iter().copied().collect();
        while let Some((a, b)) = pending.pop_front() {
            if !self.ours.contains(&a) || !seen.insert(a) {
                continue;
            }
            if a.is_variable() {
                guess.extend((a.width() == b.width()).then_some((a, b)));
                continue;
            }
            let mut counterparts = self.below(b);
            let mut region: VecDeque<(Term, bool)> =
                a.node().operands().iter().map(|&operand| (operand, spreads || a.op() == b.op())).collect();
            while let Some((term, spreads_here)) = region.pop_front() {
                if !self.ours.contains(&term) || seen.contains(&term) {
                    continue;
                }
                match self.take(term, &mut counterparts, spreads_here) {
                    Some(twin) => pending.push_front((term, twin)),
                    None if term.is_variable() => {}
                    None => {
                        seen.insert(term);
                        region.extend(term.node().operands().iter().map(|&operand| (operand, spreads)));
                    }
                }
            }
        }
        guess
    }

    /// `root` and the nearest terms of theirs below it, the outermost first.
    fn below(&self, root: Term) -> Vec<Counterpart> {
        let (mut found, mut next) = (vec![Counterpart { term: root, parent: 0, is_taken: false }], 0);
        while next < found.len() && found.len() < REACH {
            for &term in found[next].term.node().operands() {
                if self.theirs.contains(&term) && found.iter().all(|other| other.term != term) {
                    found.push(Counterpart { term, parent: next, is_taken: false });
                }
            }
            next += 1;
        }
        found
    }

    /// The outermost counterpart that looks like `term`, and is no part of one that is taken if that can be.
    fn take(&self, term: Term, counterparts: &mut [Counterpart], spreads: bool) -> Option<Term> {
        let own = self.looks.get(&term)?;
        let is_inside_taken = |index: usize| {
            let parents = std::iter::successors(Some(index), |&at| (at > 0).then(|| counterparts[at].parent));
            parents.skip(1).any(|at| at > 0 && counterparts[at].is_taken)
        };
        let alike = counterparts.iter().enumerate().filter_map(|(index, other)| {
            let look = self.looks.get(&other.term).filter(|look| look.values == own.values)?;
            // Tests that seldom hold all have the same values.
            let is_unlike = term.width() == 1 && look.shape != own.shape && look.shape != !own.shape;
            Some((
                (is_inside_taken(index), is_unlike, spreads && other.is_taken, index),
                look.is_complemented,
            ))
        });
        let ((.., index), is_complemented) = alike.min()?;
        counterparts[index].is_taken = true;
        let twin = counterparts[index].term;
        Some(if term.is_variable() && is_complemented != own.is_complemented { !twin } else { twin })
    }
}
