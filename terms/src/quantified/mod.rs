//! Goals with quantifiers: find a candidate, find the answer to it, add that answer, repeat.

mod generalize;
#[cfg(test)]
mod tests;
mod twins;

use rustc_hash::{FxHashMap, FxHashSet};

use self::generalize::generalize;
pub use self::twins::pair_off;
use crate::node::Op;
use crate::solve::{CONFLICT_COST, Effort, decide};
use crate::walk::subterms;
use crate::{Answer, Budget, Model, Term, smtlib, substitute, variables};

/// A block of at most this many bits is spelled out at once.
const SMALL_BLOCK: u32 = 3;
/// After this many rounds, a block of up to twice as many bits as [`SMALL_BLOCK`] and two is spelled out.
const PATIENCE: u32 = 6;
/// The most rounds that there are without the solver. A goal gets one for each sample per term.
const LANE_ROUNDS: u32 = 5;
/// How many instances are tried alone in a round, and the conflicts that each may take.
const MAX_UNTRIED: usize = 3;
const ALONE_CONFLICTS: u64 = 10_000;
/// What all instances together get before that: enough to find one that plainly cannot hold.
const BRIEF_CONFLICTS: u64 = 60;
/// How many candidates may stay undecided.
const MAX_DOUBTS: u32 = 4;
/// To judge a candidate, each open application is compared with each entry of its tables. This caps the pairs.
const MAX_LOOKUPS: usize = 300_000;

/// Asks for values of all other variables, and of the functions, such that for all `inner[0]` there are
/// `inner[1]` such that for all `inner[2]`, and so on, `goal` holds.
#[derive(Clone, Debug)]
pub struct Query {
    pub goal: Term,
    /// Blocks of variables.
    pub inner: Vec<Vec<Term>>,
    /// Each maps variables of universal blocks to terms over the variables outside their block. They are
    /// tried first. A variable that a guess leaves out is zero.
    pub guesses: Vec<Vec<(Term, Term)>>,
    /// Outer terms that are likely values for universal variables.
    pub pool: Vec<Term>,
}

/// Terms for the variables of a block, in its order.
type Instance = Vec<Term>;

pub fn solve_query(query: &Query, budget: &Budget) -> Answer {
    query.decide(&mut Effort::new(budget))
}

impl From<Term> for Query {
    fn from(goal: Term) -> Self {
        Self { goal, inner: Vec::new(), guesses: Vec::new(), pool: Vec::new() }
    }
}

impl Query {
    pub(crate) fn decide(&self, effort: &mut Effort) -> Answer {
        let query = self.pruned();
        if query.inner.is_empty() {
            return decide(query.goal, effort);
        }
        let answer = effort.embedded(|effort| query.alternate(effort));
        let (Answer::Unknown, Some(solver)) = (&answer, &effort.external) else { return answer };
        match smtlib::ask(&**solver, query.goal, &query.inner, effort.deadline) {
            Answer::Sat(model) if !query.holds(&model, effort) => Answer::Unknown,
            answer => answer,
        }
    }

    /// Whether `model` is shown to be one.
    pub(crate) fn holds(&self, model: &Model, effort: &mut Effort) -> bool {
        matches!(self.objection(model).decide(effort), Answer::Unsat)
    }

    /// The same query without unused variables and needless blocks.
    pub(crate) fn pruned(&self) -> Self {
        let mut query = self.clone();
        if !query.inner.is_empty() {
            let used: FxHashSet<Term> = variables(&[self.goal]).into_iter().collect();
            query.inner.iter_mut().for_each(|block| block.retain(|variable| used.contains(variable)));
            // A guess may still name a variable that has gone, and any value will do for that.
            let gone: FxHashSet<&Term> = self.inner.iter().flatten().filter(|v| !used.contains(v)).collect();
            if !gone.is_empty() {
                query.map_hints(|variable| gone.contains(&variable).then(|| variable.like(0)));
            }
        }
        while let Some(empty) = query.inner.iter().position(Vec::is_empty) {
            let next: Vec<Term> =
                query.inner.drain(empty..query.inner.len().min(empty + 2)).flatten().collect();
            if empty > 0 {
                query.inner[empty - 1].extend(next);
            }
        }
        query
    }

    /// Substitutes in the pool and in the values of the guesses.
    fn map_hints(&mut self, f: impl FnMut(Term) -> Option<Term>) {
        let values = self.guesses.iter_mut().flatten().map(|(_, value)| value);
        let places: Vec<&mut Term> = values.chain(&mut self.pool).collect();
        let mut terms: Vec<Term> = places.iter().map(|place| **place).collect();
        substitute(&mut terms, f);
        places.into_iter().zip(terms).for_each(|(place, term)| *place = term);
    }

    /// Asks for values of the first block that show `model` to be none.
    fn objection(&self, model: &Model) -> Self {
        let bound: FxHashSet<Term> = self.inner.iter().flatten().copied().collect();
        let goal = !model.specialize(self.goal, |variable| bound.contains(&variable));
        Self { inner: self.inner.iter().skip(1).cloned().collect(), ..goal.into() }
    }

    /// What the guesses make of the block at `index`.
    fn guessed(&self, index: usize) -> Vec<Instance> {
        let mut instances: Vec<Instance> = Vec::new();
        let inside: FxHashSet<Term> = self.inner[index..].iter().flatten().copied().collect();
        for guess in &self.guesses {
            let guess: FxHashMap<Term, Term> = guess.iter().copied().collect();
            if self.inner[index].iter().any(|variable| guess.contains_key(variable)) {
                let value = |variable: &Term| guess.get(variable).copied().unwrap_or(variable.like(0));
                let mut instance: Instance = self.inner[index].iter().map(value).collect();
                // A value that looked inside its own block would make the proof unsound.
                substitute(&mut instance, |variable| inside.contains(&variable).then(|| variable.like(0)));
                instances.extend((!instances.contains(&instance)).then_some(instance));
            }
        }
        instances
    }

    /// Every value of the first block, if it has at most `most` bits.
    fn spelled_out(&self, most: u32) -> Option<Vec<Instance>> {
        let bits: u64 = self.inner[0].iter().map(|variable| u64::from(variable.width())).sum();
        let instance = |mut rest: u64| {
            let values = self.inner[0].iter().map(move |variable| {
                let value = Term::constant(variable.width(), rest);
                rest >>= variable.width();
                value
            });
            values.collect()
        };
        (bits <= most.into()).then(|| (0..1 << bits).map(instance).collect())
    }

    /// A query that this one implies: its guesses in place of its first block.
    pub(crate) fn relaxed(&self) -> Self {
        self.instantiated(&self.first_instances())
    }

    fn first_instances(&self) -> Vec<Instance> {
        let guessed = self.guessed(0);
        if guessed.is_empty() {
            vec![self.inner[0].iter().map(|variable| variable.like(0)).collect()]
        } else {
            guessed
        }
    }

    fn instantiated(&self, instances: &[Instance]) -> Self {
        let mut relaxed =
            Self { inner: vec![Vec::new(); self.inner.len().saturating_sub(2)], ..Term::TRUE.into() };
        instances.iter().for_each(|instance| self.instantiate(instance, &mut relaxed));
        relaxed
    }

    /// Decides `relaxed`, of which `untried` are some instances. One instance is often enough for a proof,
    /// and the others then only slow it down.
    fn candidate(&self, relaxed: &Self, untried: &mut Vec<Instance>, effort: &mut Effort) -> Answer {
        if !untried.is_empty() && relaxed.inner.iter().all(Vec::is_empty) {
            if let answer @ (Answer::Sat(_) | Answer::Unsat) =
                effort.capped(BRIEF_CONFLICTS, |effort| relaxed.decide(effort))
            {
                return answer;
            }
            for instance in std::mem::take(untried) {
                let alone = self.instantiated(&[instance]);
                match effort.capped(ALONE_CONFLICTS, |effort| alone.decide(effort)) {
                    Answer::Unsat => return Answer::Unsat,
                    Answer::Sat(model) if model.eval(relaxed.goal).is_true() => return Answer::Sat(model),
                    Answer::Sat(_) => {}
                    Answer::Unknown => break,
                }
            }
        }
        relaxed.decide(effort)
    }

    /// Adds to `relaxed` what this query asks of one value of its first block.
    fn instantiate(&self, instance: &Instance, relaxed: &mut Self) {
        let mut images: FxHashMap<Term, Term> = self.inner[0].iter().copied().zip(instance.clone()).collect();
        for (index, block) in self.inner.iter().enumerate().skip(1) {
            for &variable in block {
                let copy = Term::variable(variable.width(), variable.hint());
                images.insert(variable, copy);
                match index {
                    1 => relaxed.pool.push(copy),
                    _ => relaxed.inner[index - 2].push(copy),
                }
            }
        }
        let mut goal = [self.goal];
        substitute(&mut goal, |variable| images.get(&variable).copied());
        relaxed.goal &= goal[0];
        for index in (2..self.inner.len()).step_by(2) {
            for (number, mut values) in self.guessed(index).into_iter().enumerate() {
                substitute(&mut values, |variable| images.get(&variable).copied());
                relaxed.guesses.resize(relaxed.guesses.len().max(number + 1), Vec::new());
                relaxed.guesses[number].extend(self.inner[index].iter().map(|v| images[v]).zip(values));
            }
        }
    }

    /// How many applications among the goal's `terms` have arguments that depend on a block.
    fn open_applications(&self, terms: &[Term]) -> usize {
        let mut open: FxHashSet<Term> = self.inner.iter().flatten().copied().collect();
        let opened = terms
            .iter()
            .copied()
            .filter(|&term| term.node().operands().iter().any(|it| open.contains(it)) && open.insert(term));
        opened.filter(|term| matches!(term.op(), Op::Apply(_))).count()
    }

    fn alternate(&self, effort: &mut Effort) -> Answer {
        let mut untried = self.first_instances();
        let is_lanes_only = effort.conflicts == 0;
        // What refutes all the guesses refutes the first, which is far less to sample.
        if is_lanes_only
            && untried.len() > 1
            && let answer @ (Answer::Unsat | Answer::Unknown) =
                self.instantiated(&untried[..1]).decide(effort)
        {
            return answer;
        }
        let mut relaxed = self.instantiated(&untried);
        if untried.len() == 1 {
            untried.clear();
        }
        let (mut doubts, mut patience) = (0, 2_000);
        let terms = subterms(&[self.goal]);
        let lane_rounds = (effort.samples / terms.len().max(1) as u64).min(LANE_ROUNDS.into()) as u32;
        let open_applications = self.open_applications(&terms);
        for round in 0.. {
            let most = match round {
                1 => SMALL_BLOCK,
                PATIENCE => 2 * SMALL_BLOCK + 2,
                _ => 0,
            };
            if let Some(instances) = self.spelled_out(most) {
                instances.iter().for_each(|instance| self.instantiate(instance, &mut relaxed));
                return relaxed.decide(effort);
            }
            let candidate = match self.candidate(&relaxed, &mut untried, effort) {
                Answer::Sat(candidate) => candidate,
                answer => return answer,
            };
            if open_applications * candidate.entries()
                > (50 * effort.samples as usize).clamp(10_000, MAX_LOOKUPS)
            {
                break;
            }
            // Another candidate may be far easier to judge than this one.
            match effort.capped(patience, |effort| self.objection(&candidate).decide(effort)) {
                Answer::Unsat => return Answer::Sat(candidate),
                _ if is_lanes_only && round >= lane_rounds => break,
                Answer::Sat(answer) => {
                    let values = self.inner[0].iter().map(|&variable| answer.eval(variable)).collect();
                    for instance in generalize(self, &relaxed, &candidate, values, round, effort) {
                        self.instantiate(&instance, &mut relaxed);
                        if !instance.iter().all(|value| value.is_const()) {
                            untried.insert(0, instance);
                            untried.truncate(MAX_UNTRIED);
                        }
                    }
                }
                Answer::Unknown => (doubts, patience) = (doubts + 1, patience.saturating_mul(4)),
            }
            effort.charge(f64::from(10 + round) * CONFLICT_COST);
            let exhausted = effort.conflicts == 0 && (round > lane_rounds || doubts >= MAX_DOUBTS);
            if exhausted || effort.is_late() || doubts > 4 * MAX_DOUBTS || crate::arena::is_full() {
                break;
            }
        }
        Answer::Unknown
    }
}
