//! A search for inputs that satisfy a goal: fresh samples, and descendants of the best lanes so far.

use std::rc::Rc;

use super::steer::steer;
use super::{Batch, Tape, Values};
use crate::float::FloatOp;
use crate::node::Op;
use crate::{Hint, Model, Moment, Term, scope};

const LANES: usize = 64;

pub(crate) struct Sampler {
    pub tape: Rc<Tape>,
    /// The lanes that were run last.
    pub batch: Batch,
    /// How many lanes have been run.
    pub tried: u64,
    /// Further steps, and the values that some lanes are steered to give them.
    pub wishes: Vec<(usize, Term)>,
    /// The lanes before those, once there are any.
    spare: Option<Batch>,
    root: usize,
    /// The steps that the goal is a conjunction of, each with the value that it needs.
    conjuncts: Vec<(usize, u8)>,
    hints: Vec<Hint>,
    /// The inputs that may be given related values.
    kin: Vec<usize>,
    flags: u32,
    values: Values,
}

impl Sampler {
    pub fn new(tape: Rc<Tape>, goal: Term, seed: u64) -> Self {
        let place = |term| tape.place(term).expect("the goal is on its tape");
        let (mut conjuncts, mut seen) = (Vec::new(), vec![false; tape.steps.len()]);
        goal.split(true, |(term, value), compound| {
            let new = !std::mem::replace(&mut seen[place(term)], true);
            conjuncts.extend((new && !compound).then_some((place(term), value.into())));
            new
        });
        let hints = hints(&tape);
        let is_kin = |&input: &usize| {
            tape.width(input) > 1 && matches!(hints[input], Hint::Int | Hint::Choice | Hint::Float(_))
        };
        Self {
            batch: Batch::new(&tape, if tape.lane_cost() > 4000.0 { LANES / 4 } else { LANES }),
            tried: 0,
            wishes: Vec::new(),
            spare: None,
            root: place(goal),
            conjuncts,
            kin: tape.inputs.iter().copied().filter(is_kin).collect(),
            flags: tape.inputs.iter().filter(|&&input| hints[input] == Hint::Flag).count() as u32,
            hints,
            values: Values::new(&tape, seed),
            tape,
        }
    }

    /// About how many nanoseconds one lane takes.
    pub fn lane_cost(&self) -> f64 {
        60.0 + 12.0 * self.tape.inputs.len() as f64
            + 0.2 * self.tape.steps.len() as f64
            + self.tape.lane_cost()
    }

    /// Runs another batch.
    pub fn advance(&mut self) {
        let lanes = self.batch.lanes;
        scope(|| {
            // Half of the later lanes descend from earlier ones.
            let children = if self.tried == 0 { 0 } else { lanes / 2 };
            if children > 0 {
                let spare = self.spare.take().unwrap_or_else(|| Batch::new(&self.tape, lanes));
                let parents = std::mem::replace(&mut self.batch, spare);
                let scores = self.scores(&parents);
                (0..children).for_each(|lane| self.breed(&parents, &scores, lane));
                self.spare = Some(parents);
            }
            (children..lanes).for_each(|lane| self.draw(lane));
            self.batch.run(&self.tape);
        });
        self.tried += lanes as u64;
    }

    /// Whether the goal holds, for each lane of the last batch.
    pub fn outcomes(&self) -> &[u8] {
        self.batch.truths(self.root)
    }

    /// Runs batches until one holds a model, or `samples` lanes have been tried in all.
    pub fn search(&mut self, samples: u64, deadline: Moment) -> Option<Model> {
        while self.tried < samples && (self.tried == 0 || !deadline.is_past()) {
            self.advance();
            if let Some(model) = self.model() {
                return Some(model);
            }
        }
        None
    }

    /// A model from the last batch.
    pub fn model(&self) -> Option<Model> {
        self.batch.find(self.root).map(|lane| self.batch.model(&self.tape, lane))
    }

    /// Puts `model` in every lane, for the next batch to descend from.
    pub fn start_from(&mut self, model: &Model) {
        self.batch.load(&self.tape, model);
        self.tried += 1;
    }

    fn draw(&mut self, lane: usize) {
        self.values.next_lane(self.flags);
        for &input in &self.tape.inputs {
            self.batch.set(input, lane, self.values.draw(self.tape.width(input), self.hints[input]));
        }
        if self.kin.len() > 1 && self.values.rng.u8(..3) == 0 {
            (0..self.values.rng.usize(1..self.kin.len())).for_each(|_| self.relate(lane));
        }
    }

    /// Makes one input a relative of another.
    fn relate(&mut self, lane: usize) {
        let [from, to] = [(); 2].map(|()| self.kin[self.values.rng.usize(..self.kin.len())]);
        let value = self.values.relative(self.batch.get(from, lane), self.tape.width(to), self.hints[to]);
        self.batch.set(to, lane, value);
    }

    /// How many conjuncts hold in each lane.
    fn scores(&self, batch: &Batch) -> [u32; LANES] {
        let mut scores = [0; LANES];
        for &(step, needed) in &self.conjuncts {
            for (score, &truth) in scores.iter_mut().zip(batch.truths(step)) {
                *score += u32::from(truth == needed);
            }
        }
        scores
    }

    fn breed(&mut self, parents: &Batch, scores: &[u32], lane: usize) {
        let (tape, rng) = (&*self.tape, &mut self.values.rng);
        let entrants = if lane < 2 { parents.lanes } else { 4 };
        let parent =
            (0..entrants).map(|_| rng.usize(..parents.lanes)).max_by_key(|&lane| scores[lane]).unwrap_or(0);
        for &input in &tape.inputs {
            self.batch.set(input, lane, parents.get(input, parent));
        }
        let satisfied = parents.truths(self.root)[parent] != 0;
        for _ in 0..if satisfied { 3 } else { 1 } {
            let rng = &mut self.values.rng;
            let aim = match rng.u8(..8) {
                0..4 if !satisfied => (self.root, Term::TRUE),
                0..5 if !self.wishes.is_empty() => self.wishes[rng.usize(..self.wishes.len())],
                // Any inner value may be the one that has to lie on a boundary.
                kind => {
                    let step = match kind == 7 && !tape.inputs.is_empty() {
                        true => tape.inputs[rng.usize(..tape.inputs.len())],
                        false => rng.usize(..tape.steps.len()),
                    };
                    match tape.width(step) {
                        1 => (step, !parents.get(step, parent)),
                        width => (step, self.values.draw(width, self.hints[step])),
                    }
                }
            };
            let assign = |input, value| self.batch.set(input, lane, value);
            steer(tape, &self.hints, (parents, parent), aim, &mut self.values, assign);
        }
    }
}

/// What kind of value each step holds. Floats are known by their uses.
fn hints(tape: &Tape) -> Vec<Hint> {
    let mut hints: Vec<Hint> = tape.steps.iter().map(|step| step.term.hint()).collect();
    for (place, step) in tape.steps.iter().enumerate().rev() {
        let hint = match step.op {
            Op::Float(FloatOp::FromInt { .. }, _) => continue,
            Op::Float(_, format) => Hint::Float(format),
            Op::Select | Op::Xor if matches!(hints[place], Hint::Float(_)) => hints[place],
            _ => continue,
        };
        for &operand in &step.operands {
            if matches!(hints[operand as usize], Hint::Int | Hint::Choice) && tape.width(operand as usize) > 1
            {
                hints[operand as usize] = hint;
            }
        }
    }
    hints
}
