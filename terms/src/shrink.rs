//! Making a model easy to read: flags clear, and values small.

use fastrand::Rng;

use crate::lanes::{Batch, Tape, plain_values};
use crate::solve::Effort;
use crate::{Answer, Budget, Hint, Model, Query, Term};

const LANES: usize = 64;
/// The conflicts that one question to the solver may take.
const LIMIT: u64 = 400;
/// How many simpler models may turn out to be none, where that takes the solver to tell.
const MAX_REFUSALS: u32 = 24;
/// How many terms all batches may hold together.
const MAX_WORK: usize = 400_000;

/// A model of `goal` that is no harder to read than `model`, which must be one.
pub fn simplify_model(goal: Term, model: Model, budget: &Budget) -> Model {
    simplify_query_model(&goal.into(), model, budget)
}

/// As [`simplify_model`], for a model that [`solve_query`](crate::solve_query) gave.
pub fn simplify_query_model(query: &Query, model: Model, budget: &Budget) -> Model {
    let query = query.pruned();
    // What every model meets, which the lanes can test.
    let mut screen = query.clone();
    while !screen.inner.is_empty() {
        screen = screen.relaxed().pruned();
    }
    let tape = Tape::new(&[if query.inner.len() > 1 { Term::TRUE } else { screen.goal }, query.goal]);
    let root = tape.place(if query.inner.len() > 1 { Term::TRUE } else { screen.goal }).expect("a root");
    let is_outer = |&input: &usize| !query.inner.iter().flatten().any(|&v| v == tape.steps[input].term);
    let inputs = tape.inputs.iter().copied().filter(is_outer).map(|step| Input::new(&tape, step)).collect();
    let mut effort = Effort::new(budget);
    effort.samples = effort.samples.min(512);
    let batch = Batch::new(&tape, LANES);
    let mut shrinker = Shrinker { query, tape, root, inputs, batch, model, effort, refusals: 0, work: 0 };
    shrinker.clear_flags();
    shrinker.shrink_values(budget.seed);
    shrinker.model
}

struct Input {
    step: usize,
    term: Term,
    plain: Vec<Term>,
}

impl Input {
    fn new(tape: &Tape, step: usize) -> Self {
        let term = tape.steps[step].term;
        Self { step, term, plain: plain_values(term.width(), term.hint()) }
    }

    /// How hard a value is to read.
    fn cost(&self, value: Term) -> u64 {
        if self.term.hint() == Hint::Flag {
            return if value.is(0) { 0 } else { 1 << 20 };
        }
        let count = |term: Term| term.to_u64().unwrap_or(0);
        let digits = || match self.term.hint() {
            Hint::Float(_) | Hint::Address => value,
            _ => value.magnitude(),
        };
        match self.plain.iter().position(|&plain| plain == value) {
            Some(rank) => rank as u64,
            None => 32 + u64::from(value.width()) - count(digits().ctlz()) + 2 * count(digits().ctpop()),
        }
    }

    /// Values to try in place of `value`.
    fn simpler(&self, value: Term) -> Vec<Term> {
        let mut values = self.plain.clone();
        let width = value.width();
        for by in (1..=12).map(|step| Term::constant(width, (step * width / 13).into())) {
            let high = value.like(-1).shl(by);
            values.extend([value & high, value & !high, value.ashr(by)]);
        }
        values.extend([value & (value - value.like(1)), value.ashr(value.like(1)), -value]);
        values.retain(|&other| self.cost(other) < self.cost(value));
        values
    }
}

struct Shrinker {
    query: Query,
    tape: Tape,
    root: usize,
    inputs: Vec<Input>,
    batch: Batch,
    model: Model,
    effort: Effort,
    refusals: u32,
    work: usize,
}

impl Shrinker {
    fn values(&self) -> Vec<Term> {
        let mut values: Vec<Term> = self.inputs.iter().map(|input| input.term).collect();
        self.model.eval_all(&mut values);
        values
    }

    /// Clearing a flag may take other values for everything else, so this solves again.
    fn clear_flags(&mut self) {
        let flags = self.inputs.iter().map(|input| input.term);
        let flags = flags.filter(|term| term.hint() == Hint::Flag && term.is_variable());
        let (clear, set): (Vec<Term>, Vec<Term>) =
            flags.map(Term::is_zero).partition(|&clear| self.model.eval(clear).is_true());
        let mut kept = Term::all(clear);
        let all = (set.len() > 1).then(|| Term::all(set.iter().copied()));
        for wanted in all.into_iter().chain(set).take(8) {
            if self.model.eval(wanted).is_false() {
                let stricter = Query { goal: self.query.goal & kept & wanted, ..self.query.clone() };
                let Answer::Sat(model) = self.effort.capped(LIMIT / 16, |effort| stricter.decide(effort))
                else {
                    continue;
                };
                self.model = model;
            }
            kept &= wanted;
        }
    }

    fn shrink_values(&mut self, seed: u64) {
        let (mut rng, mut values) = (Rng::with_seed(seed), self.values());
        // Inputs that depend on each other can only get simpler together.
        for reach in [3, 6, 16, 16] {
            let mut draw = |input: &Input, value: Term| match input.term.hint() {
                Hint::Flag | Hint::Address | Hint::Size => value,
                _ if reach > 6 && rng.bool() => value,
                _ => input.plain[rng.usize(..reach.min(input.plain.len()))],
            };
            let mut lane =
                || self.inputs.iter().zip(&values).map(|(input, &value)| draw(input, value)).collect();
            let lanes = (0..LANES).map(|_| lane()).collect();
            self.take_best(lanes, &mut values);
        }
        for _ in 0..4 {
            let before = values.clone();
            for index in 0..self.inputs.len() {
                let (old, mut lanes) = (values[index], Vec::new());
                let shared = values.iter().filter(|&&value| value == old).count() > 1;
                for new in self.inputs[index].simpler(old) {
                    lanes.push(values.clone());
                    lanes.last_mut().expect("a lane")[index] = new;
                    if shared && lanes.len() < LANES / 2 && old.width() > 1 {
                        lanes.push(
                            values.iter().map(|&value| if value == old { new } else { value }).collect(),
                        );
                    }
                }
                self.take_best(lanes, &mut values);
            }
            if values == before {
                break;
            }
        }
    }

    /// Moves to the simplest of `lanes` that is a model, if it is simpler than `values`.
    fn take_best(&mut self, mut lanes: Vec<Vec<Term>>, values: &mut Vec<Term>) {
        let cost = |lane: &[Term]| {
            let changed =
                self.inputs.iter().zip(lane).zip(values.iter()).filter(|((_, new), old)| new != old);
            changed.map(|((input, &new), &old)| input.cost(new) as i64 - input.cost(old) as i64).sum::<i64>()
        };
        if lanes.is_empty() || self.work > MAX_WORK || self.effort.is_late() {
            return;
        }
        self.work += self.tape.steps.len();
        lanes.truncate(self.batch.lanes);
        for (lane, values) in lanes.iter().enumerate() {
            self.inputs
                .iter()
                .zip(values)
                .for_each(|(input, &value)| self.batch.set(input.step, lane, value));
        }
        self.batch.run(&self.tape);
        let passing = (0..lanes.len()).filter(|&lane| self.batch.truths(self.root)[lane] != 0);
        let mut passing: Vec<(i64, usize)> = passing.map(|lane| (cost(&lanes[lane]), lane)).collect();
        passing.sort_unstable();
        for &(_, lane) in passing.iter().filter(|entry| entry.0 < 0).take(3) {
            let mut model = self.model.clone();
            self.batch.export(&self.tape, lane, &mut model);
            if self.refusals < MAX_REFUSALS
                && self.effort.capped(LIMIT, |effort| self.query.holds(&model, effort))
            {
                self.model = model;
                *values = self.inputs.iter().map(|input| self.batch.get(input.step, lane)).collect();
                return;
            }
            self.refusals += 1;
        }
    }
}
