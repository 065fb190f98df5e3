//! A goal as cases, each a claim under facts, and the sweep that simplifies one.
//!
//! A refinement goal reads "the source is defined, and the target is not or differs". What the source's
//! definedness says, such as that a sum does not overflow, is what makes the two sides' terms equal.

use std::cmp::Reverse;

use rustc_hash::{FxHashMap, FxHashSet};

use super::equivalence::Prover;
use super::signatures::Signatures;
use super::{Answer, Effort, FIRST_LIMIT, decide_whole};
use crate::lanes::Sampler;
use crate::node::Op;
use crate::walk::{Images, reachable, subterms};
use crate::{Model, Term};

/// The most cases that one goal is split into.
const MAX_CASES: usize = 64;
/// The most terms that all cases may hold together, since each is swept on its own.
const MAX_TERMS: usize = 30_000;

/// About how many nanoseconds the rewriting of a case takes in one round, for each of its terms.
const PASS_COST: f64 = 1000.0;
/// How many conditions are tried for halving a case.
const MAX_CONDITIONS: usize = 6;
/// How many guesses of one sweep may turn out wrong, in the first round that takes all the facts into account.
const MAX_MISSES: u64 = 6;

/// Stands for the conjunction of its facts and its claim.
#[derive(Clone)]
pub(super) struct Case {
    facts: Vec<Term>,
    claim: Term,
    /// Whether its circuit would pass the memory cap.
    pub is_too_large: bool,
}

/// The booleans that `term` is the conjunction of, oldest first.
pub(crate) fn conjuncts(term: Term) -> Vec<Term> {
    let (mut seen, mut found) = (FxHashSet::default(), Vec::new());
    term.split(true, |literal, compound| {
        let new = seen.insert(literal);
        found.extend((new && !compound).then_some(literal));
        new
    });
    found.sort_unstable();
    found.into_iter().map(|(atom, value)| if value { atom } else { !atom }).collect()
}

/// The booleans that `term` is the disjunction of, oldest first.
pub(crate) fn disjuncts(term: Term) -> Vec<Term> {
    conjuncts(!term).into_iter().map(|part| !part).collect()
}

/// The term under a negation, if there is one, and the value that it has where `literal` holds.
fn atom(literal: Term) -> (Term, bool) {
    match literal.view() {
        (Op::Not, [inner, ..]) => (inner, false),
        _ => (literal, true),
    }
}

/// Cases whose disjunction is `goal`. The sampler's lanes tell facts from claims.
pub(super) fn split(goal: Term, sampler: &Sampler) -> Vec<Case> {
    let most = (MAX_TERMS / sampler.tape.steps.len()).clamp(1, MAX_CASES);
    let (mut cases, mut pending) = (Vec::new(), vec![(Vec::new(), goal)]);
    while let Some((mut facts, goal)) = pending.pop() {
        let mut parts = conjuncts(goal);
        let claim = parts.remove(hardest(&facts, &parts, sampler));
        facts.extend(parts);
        let mut plain = Vec::new();
        for alternative in disjuncts(claim) {
            if cases.len() + pending.len() + 1 < most && conjuncts(alternative).len() > 1 {
                pending.push((facts.clone(), alternative));
            } else {
                plain.push(alternative);
            }
        }
        if !plain.is_empty() {
            cases.push(Case { facts, claim: Term::any(plain), is_too_large: false });
        }
    }
    cases
}

/// Which of `parts` is most often the only thing that keeps a lane from being a model.
fn hardest(facts: &[Term], parts: &[Term], sampler: &Sampler) -> usize {
    let fails = |&literal: &Term| {
        let (atom, value) = atom(literal);
        let truths = sampler.tape.place(atom).map_or(&[][..], |place| sampler.batch.truths(place));
        truths.iter().map(move |&truth| u32::from(truth != u8::from(value)))
    };
    let mut failures = vec![0; sampler.batch.lanes];
    for literal in facts.iter().chain(parts) {
        failures.iter_mut().zip(fails(literal)).for_each(|(count, fails)| *count += fails);
    }
    let alone = |part| fails(part).zip(&failures).filter(|&(fails, &count)| fails == 1 && count == 1).count();
    (0..parts.len()).max_by_key(|&index| alone(&parts[index])).expect("a conjunct")
}

impl Case {
    fn goal(&self) -> Term {
        Term::all(self.facts.iter().copied()) & self.claim
    }

    /// Works on this case with steps of at most `limit` conflicts.
    pub fn advance(&mut self, limit: u64, effort: &mut Effort) -> Answer {
        if effort.is_spent() || self.is_too_large {
            return Answer::Unknown;
        }
        effort.charge(PASS_COST * subterms(&[self.goal()]).len() as f64);
        // A second pass spreads the facts that the first has brought to light.
        (0..2).for_each(|_| self.rewrite(|_, _, _| None));
        if !self.goal().is_const()
            && let Some(model) = effort.capped(limit.saturating_mul(8), |effort| self.sweep(limit, effort))
        {
            return Answer::Sat(model);
        }
        // Facts about other inputs seldom matter, and without them the claim may be small enough to exhaust.
        let local = Prover::with_related_facts(self.claim, &self.facts);
        let is_much_smaller = || 2 * subterms(&[local]).len() < subterms(&[self.goal()]).len();
        if is_much_smaller() && matches!(decide_whole(local, limit, effort), Some(Answer::Unsat)) {
            return Answer::Unsat;
        }
        let answer = decide_whole(self.goal(), limit.saturating_mul(2), effort);
        self.is_too_large = answer.is_none();
        answer.unwrap_or(Answer::Unknown)
    }

    /// The two cases for the condition of some select, if both are much simpler than this one. Once the
    /// selects are gone, the sums around them often cancel.
    pub fn halves(&self) -> Option<[Self; 2]> {
        let size = |case: &Self| {
            let words =
                |root| subterms(&[root]).into_iter().filter(|term| term.node().args[1].width() > 1).count();
            if case.goal().is_false() { 0 } else { 4 * words(case.claim) + words(case.goal()) }
        };
        let mut uses = FxHashMap::<Term, usize>::default();
        for (root, weight) in [(self.claim, 4), (self.goal(), 1)] {
            for select in
                subterms(&[root]).into_iter().filter(|term| term.op() == Op::Select && term.width() > 1)
            {
                *uses.entry(select.node().args[0]).or_default() += weight;
            }
        }
        let mut conditions: Vec<(Term, usize)> = uses.into_iter().collect();
        conditions.sort_unstable_by_key(|&(condition, uses)| (Reverse(uses), condition));
        let halves = conditions.into_iter().take(MAX_CONDITIONS).map(|(condition, _)| {
            [condition, !condition].map(|fact| {
                let mut half = Self {
                    facts: [&self.facts[..], &[fact]].concat(),
                    claim: self.claim,
                    is_too_large: false,
                };
                half.rewrite(|_, _, _| None);
                half
            })
        });
        let (total, best) =
            halves.map(|halves| (size(&halves[0]) + size(&halves[1]), halves)).min_by_key(|it| it.0)?;
        (10 * total <= 17 * size(self)).then_some(best)
    }

    /// Merges the terms that the lanes find equal and that can be proved so. May come upon a model.
    fn sweep(&mut self, limit: u64, effort: &mut Effort) -> Option<Model> {
        let (context, goal) = (Term::all(self.facts.iter().copied()), self.goal());
        let mut signatures = match Signatures::sample(context, self.claim, effort) {
            Ok(signatures) => signatures,
            Err(model) => return Some(model),
        };
        let needed: FxHashSet<Term> = subterms(&[self.claim]).into_iter().collect();
        let (claim, mut found) = (self.claim, None);
        // Most guesses that take more than a local proof are wrong, so the first round leaves them.
        let mut misses_left = MAX_MISSES * u64::from((limit / FIRST_LIMIT).max(1).ilog2() / 2);
        self.rewrite(|term, image, facts| {
            let connective = term.width() == 1 && matches!(term.op(), Op::Not | Op::And | Op::Or | Op::Xor);
            let worthwhile = needed.contains(&term) && !connective && term != claim && !image.is_variable();
            while worthwhile && found.is_none() && !effort.is_late() {
                let Some(twin) = signatures.twin(term).filter(|&twin| twin != image) else { break };
                let answer =
                    Prover { facts, limit, is_local: misses_left == 0 }.tell_apart(image, twin, effort);
                misses_left -= u64::from(misses_left > 0 && matches!(answer, Answer::Sat(_)));
                match answer {
                    Answer::Unsat => return Some(twin),
                    Answer::Sat(model) if model.eval(goal).is_true() => found = Some(model),
                    Answer::Sat(model)
                        if signatures.refine(&model) && signatures.twin(term) != Some(twin) => {}
                    _ => break,
                }
            }
            signatures.enter(term, image);
            None
        });
        found
    }

    /// Rebuilds the case, operands first, with the values that its facts give to terms. `merge` sees each
    /// other term, what it has become, and the facts so far. It may give a term that is equal under those.
    ///
    /// Only facts that have been rebuilt are used, so none is ever simplified by itself.
    fn rewrite(&mut self, mut merge: impl FnMut(Term, Term, &[Term]) -> Option<Term>) {
        let mut given = FxHashMap::default();
        for fact in self.facts.iter().flat_map(|&fact| conjuncts(fact)) {
            let (atom, value) = atom(fact);
            if *given.entry(atom).or_insert(Term::bool(value)) != Term::bool(value) || fact.is_false() {
                self.claim = Term::FALSE;
            }
            if let ((Op::Eq, [a, b, _]), true) = (atom.view(), value) {
                let (newer, older) = if b.is_const() { (a, b) } else { (b, a) };
                given.entry(newer).or_insert(older);
            }
        }
        if self.claim.is_false() {
            return;
        }
        let mut terms = subterms(&self.facts);
        let in_facts: FxHashSet<Term> = terms.iter().copied().collect();
        terms.extend(reachable(&[self.claim], |term| !in_facts.contains(&term)));
        let (mut facts, mut known) = (Vec::new(), FxHashMap::default());
        let images = Images::of(&terms, |term, node, images| {
            let image = if *node == term.node() { term } else { node.build() };
            let Some(&value) = given.get(&term) else {
                let open = !image.is_const() && node.op != Op::Rest;
                let merged =
                    known.get(&image).copied().or_else(|| open.then(|| merge(term, image, &facts))?);
                return Some(merged.unwrap_or(image));
            };
            let value = images.get(value);
            for fact in conjuncts(image.equals(value)).into_iter().filter(|fact| !fact.is_true()) {
                let (atom, truth) = atom(fact);
                if !atom.is_const() {
                    known.insert(atom, Term::bool(truth));
                    known.insert(!atom, Term::bool(!truth));
                }
                facts.push(fact);
            }
            Some(value)
        });
        self.claim = images.get(self.claim);
        self.facts = facts;
    }
}
