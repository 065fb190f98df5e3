//! Makes a counterexample simple: defined arguments before poison and undef, small values before large, and
//! small blocks of memory.

use super::Case;
use super::witness::{Judgement, Purpose};
use crate::Inputs;
use crate::value::bits_of;
use crate::world::{Part, Question, Topic};
use irref_terms::{Term, scope};

/// How many simpler inputs are tried, and the most instructions that all of them may run.
const MOST_TRIES: usize = 16;
const MOST_STEPS: u64 = 20_000;

struct Simplifier<'c, 'a> {
    case: &'c Case<'a>,
    inputs: Inputs,
    tries: usize,
    steps: u64,
}

impl Case<'_> {
    /// Simpler inputs on which the target still fails. Those on which it does not are left as they are.
    pub(super) fn simplified(&self, inputs: &Inputs) -> Inputs {
        let mut simplifier = Simplifier { case: self, inputs: inputs.clone(), tries: 0, steps: 0 };
        if !self.is_campaign() && simplifier.keeps(|_| ()) {
            simplifier.simplify();
        }
        simplifier.inputs
    }
}

impl Simplifier<'_, '_> {
    fn simplify(&mut self) {
        let scene = self.case.scene;
        for id in self.inputs.large_blocks(scene) {
            _ = [16, 64].into_iter().any(|size| self.keeps(|inputs| inputs.crop(id, size, scene)));
        }
        let parts = [Part::Undef, Part::Poison, Part::Bits].map(Topic::Argument);
        let rank = |question: &Question| parts.iter().position(|&part| part == question.topic);
        let mut questions: Vec<_> = self.inputs.0.keys().filter(|it| rank(it).is_some()).copied().collect();
        questions.sort_by_key(|question| (rank(question), question.keys));
        for question in questions {
            let mut values =
                [0, 1, -1].into_iter().filter_map(|it| bits_of(Term::signed(question.width, it)));
            values.any(|value| {
                self.inputs.0[&question] == value || self.keeps(|it| _ = it.0.insert(question, value))
            });
        }
    }

    /// Makes a change if the target still fails after it, and says whether it does.
    fn keeps(&mut self, change: impl FnOnce(&mut Inputs)) -> bool {
        if self.tries >= MOST_TRIES || self.steps >= MOST_STEPS {
            return false;
        }
        let mut changed = self.inputs.clone();
        change(&mut changed);
        let (judgement, steps) = scope(|| self.case.compare(&changed, Purpose::Probe, MOST_STEPS as i64 / 4));
        (self.tries, self.steps) = (self.tries + 1, self.steps + steps);
        let fails = matches!(judgement, Judgement::Fails(_));
        if fails {
            self.inputs = changed;
        }
        fails
    }
}
