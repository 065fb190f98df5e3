//! From the answer to one candidate, to terms that answer many.
//!
//! Constants rule out one input at a time, and there may be 2^64. So each variable in turn is offered outer
//! terms, and the terms that solve the goal's comparisons for it, and the lanes say which answers most.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Instance, Query};
use crate::invert::invert;
use crate::lanes::{Batch, Sampler, Tape};
use crate::node::Op;
use crate::solve::{Effort, conjuncts, disjuncts};
use crate::walk::{reachable, subterms};
use crate::{Model, Term, substitute};

/// How many outer terms, and how many solved terms, one variable is offered.
const OFFERS: usize = 32;
/// How many operations are run backwards for one variable.
const REACH: usize = 200;
/// About how many nanoseconds the generalization of the first round may take. Later ones get more.
const FIRST_COST: f64 = 5e5;
/// The most that any may take for each sample of the budget, so that a small budget is soon spent.
const COST_PER_SAMPLE: f64 = 1e3;

/// Instances of the first block of `query` that together rule out `candidate`, as `answer` does.
pub(super) fn generalize(
    query: &Query,
    relaxed: &Query,
    candidate: &Model,
    answer: Instance,
    round: u32,
    effort: &mut Effort,
) -> Vec<Instance> {
    let mut trial = Trial::new(query, relaxed, candidate, effort);
    let allowance = (FIRST_COST * f64::from(1 << round.min(6))).min(COST_PER_SAMPLE * effort.samples as f64);
    let mut starts = query.guessed(0);
    for &term in query.pool.iter().filter(|&&term| trial.is_outer(term)).take(OFFERS) {
        starts.push(
            answer.iter().map(|&value| if value.width() == term.width() { term } else { value }).collect(),
        );
    }
    let hinted = starts.into_iter().max_by_key(|start| trial.adopt(start));
    let mut best = trial.improve(answer.clone(), allowance, effort);
    if let Some(start) = hinted.filter(|_| best.0 < trial.perfect) {
        best = best.max(trial.improve(start, allowance, effort));
    }
    effort.charge(trial.cost);
    let general = best.1;
    let mut values = general.clone();
    candidate.eval_all(&mut values);
    let mut model = candidate.clone();
    query.inner[0].iter().zip(&values).for_each(|(&variable, &value)| model.set(variable, value));
    let suffices = values == answer || query.inner.len() == 1 && model.eval(query.goal).is_false();
    if suffices { vec![general] } else { vec![general, answer] }
}

/// The goal on lanes of candidates, the first of which is the one to be answered.
struct Trial<'a> {
    block: &'a [Term],
    goal: Term,
    tape: Tape,
    batch: Batch,
    /// The steps of the goal and of its alternatives. Answering some alternatives is progress.
    parts: Vec<usize>,
    /// How much it is worth to answer each lane.
    weights: Vec<u64>,
    perfect: u64,
    /// The terms that depend on an inner variable.
    inner: FxHashSet<Term>,
    /// The other terms, the likeliest first.
    outer: Vec<Term>,
    cost: f64,
}

impl<'a> Trial<'a> {
    fn new(query: &'a Query, relaxed: &Query, candidate: &Model, effort: &mut Effort) -> Self {
        // Deeper blocks that are on this one's side play their first guess, and the others play at random.
        let mut goal = [query.goal];
        for index in (2..query.inner.len()).step_by(2).rev() {
            let guess = query.guessed(index).into_iter().next().unwrap_or_default();
            let guess: FxHashMap<Term, Term> = query.inner[index].iter().copied().zip(guess).collect();
            substitute(&mut goal, |variable| guess.get(&variable).copied());
        }
        let [goal] = goal;
        let mut parts = vec![goal];
        for alternatives in conjuncts(goal).into_iter().map(disjuncts).filter(|parts| parts.len() > 1) {
            parts.extend(alternatives.into_iter().take(4 * OFFERS));
        }
        let tape = Tape::new(&[&parts[..], &query.pool, &query.inner[0]].concat());

        let everything = Rc::new(Tape::new(&[&[relaxed.goal, goal], &query.pool[..]].concat()));
        let mut sampler = Sampler::new(everything.clone(), relaxed.goal, effort.next_seed());
        sampler.start_from(candidate);
        let first: Vec<Term> = everything.inputs.iter().map(|&input| sampler.batch.get(input, 0)).collect();
        (0..3).for_each(|_| sampler.advance());
        everything.inputs.iter().zip(first).for_each(|(&input, value)| sampler.batch.set(input, 0, value));
        let batch = Batch::continued(&tape, (&everything, &sampler.batch));
        // Lanes that earlier instances answer count for little, but they tell a law from a coincidence.
        let mut weights: Vec<u64> = sampler.outcomes().iter().map(|&open| 1 + 7 * u64::from(open)).collect();
        weights[0] = 64;

        let mut inner: FxHashSet<Term> = query.inner.iter().flatten().copied().collect();
        let mut outer = Vec::new();
        for term in subterms(&[&[goal], &query.pool[..]].concat()) {
            if inner.contains(&term) || term.node().operands().iter().any(|operand| inner.contains(operand)) {
                inner.insert(term);
            } else if term.op() != Op::Rest {
                outer.push(term);
            }
        }
        outer.sort_by_cached_key(|term| {
            (!query.pool.contains(term), !term.is_variable(), std::cmp::Reverse(*term))
        });
        let parts: Vec<usize> = parts.iter().map(|&part| tape.place(part).expect("a root")).collect();
        let perfect = weights.iter().take(batch.lanes).sum::<u64>() * 2 * parts.len() as u64;
        Self { block: &query.inner[0], goal, tape, batch, parts, weights, perfect, inner, outer, cost: 0.0 }
    }

    fn is_outer(&self, term: Term) -> bool {
        !self.inner.contains(&term)
    }

    fn place(&self, index: usize) -> usize {
        self.tape.place(self.block[index]).expect("a root")
    }

    /// The lanes of outer terms.
    fn columns(&self, terms: &[Term]) -> Vec<Vec<u8>> {
        let tape = Tape::new(terms);
        let batch = Batch::continued(&tape, (&self.tape, &self.batch));
        terms.iter().map(|&term| batch.column(tape.place(term).expect("a root")).to_vec()).collect()
    }

    /// How well the present lanes are answered.
    fn score(&mut self) -> u64 {
        self.batch.run(&self.tape);
        self.cost += 20.0 * self.tape.steps.len() as f64 + self.batch.lanes as f64 * self.tape.lane_cost();
        let (whole, count) = (self.batch.truths(self.parts[0]), self.parts.len() as u64);
        let credit = |lane: usize| match whole[lane] {
            0 => 2 * count,
            _ => self.parts.iter().filter(|&&part| self.batch.truths(part)[lane] == 0).count() as u64,
        };
        (0..self.batch.lanes).map(|lane| self.weights[lane] * credit(lane)).sum()
    }

    fn adopt(&mut self, instance: &Instance) -> u64 {
        for (index, column) in self.columns(instance).iter().enumerate() {
            self.batch.set_column(self.place(index), column);
        }
        self.score()
    }

    /// Changes one variable at a time for as long as that raises the score.
    fn improve(&mut self, mut instance: Instance, allowance: f64, effort: &Effort) -> (u64, Instance) {
        let limit = self.cost + allowance;
        let mut best = self.adopt(&instance);
        for _ in 0..3 {
            let before = best;
            for index in 0..instance.len() {
                if best == self.perfect || self.cost > limit || effort.is_late() {
                    break;
                }
                let (offers, place) = (self.offers(&instance, index), self.place(index));
                let mut kept = self.batch.column(place).to_vec();
                for (&offer, column) in offers.iter().zip(self.columns(&offers)) {
                    self.batch.set_column(place, &column);
                    let score = self.score();
                    if score > best {
                        (best, instance[index], kept) = (score, offer, column);
                    }
                    if best == self.perfect {
                        break;
                    }
                }
                self.batch.set_column(place, &kept);
            }
            if best == before {
                break;
            }
        }
        (best, instance)
    }

    /// Other values for the variable at `index`, the simplest first.
    fn offers(&mut self, instance: &Instance, index: usize) -> Vec<Term> {
        let (variable, width) = (self.block[index], self.block[index].width());
        let mut offers = vec![variable.like(0), variable.like(-1), variable.like(1), Term::signed_min(width)];
        offers.extend(self.outer.iter().filter(|term| term.width() == width).take(OFFERS));

        let mut others: FxHashMap<Term, Term> = self.block.iter().copied().zip(instance.clone()).collect();
        others.remove(&variable);
        let mut goal = [self.goal];
        substitute(&mut goal, |other| others.get(&other).copied());
        self.cost += 400.0 * self.tape.steps.len() as f64;
        let solved = solutions(goal[0], variable);
        for own in [variable.like(0), instance[index]] {
            let mut solved = solved.clone();
            let closed = |other: Term| if other == variable { own } else { other.like(0) };
            substitute(&mut solved, |other| (!self.is_outer(other)).then(|| closed(other)));
            offers.extend(solved);
        }
        let mut seen = FxHashSet::from_iter([instance[index]]);
        offers.retain(|&offer| seen.insert(offer));
        offers
    }
}

/// Terms for `variable`, each of which is likely to make one part of `goal` false. They may contain it.
fn solutions(goal: Term, variable: Term) -> Vec<Term> {
    let mut dependent = FxHashSet::from_iter([variable]);
    for term in reachable(&[goal], |term| term > variable) {
        if term.node().operands().iter().any(|operand| dependent.contains(operand)) {
            dependent.insert(term);
        }
    }
    let (mut found, mut seen) = (Vec::new(), FxHashSet::default());
    let mut pending = std::collections::VecDeque::from([(goal, Term::FALSE)]);
    while let Some((term, wanted)) = pending.pop_front() {
        if seen.len() > REACH || found.len() >= OFFERS {
            break;
        }
        if term == variable {
            found.push(wanted);
        }
        let node = term.node();
        for (index, &operand) in node.operands().iter().enumerate().filter(|(_, x)| dependent.contains(x)) {
            let values = match node.op {
                Op::And | Op::Or if node.width == 1 => vec![wanted],
                Op::Select if index == 0 => vec![node.args[1].equals(wanted), node.args[2].differs(wanted)],
                _ => Vec::from_iter(invert(&node, index, wanted)),
            };
            pending
                .extend(values.into_iter().map(|value| (operand, value)).filter(|&next| seen.insert(next)));
        }
    }
    found
}
