//! The judgement of one input. Every counterexample comes from here, whoever proposed it.

use super::Case;
use crate::choice::Policy;
use crate::machine::{Outcome, Setup, Shown, Watch};
use crate::report::Witness;
use crate::world::World;
use crate::{Counterexample, Effort, Inputs, Mismatch, Side, Unsupported};
use irref_terms::{Answer, scope, solve_query};

/// How many iterations of a loop may depend on choices.
pub(super) const BOUND: u32 = 16;

pub(super) enum Judgement {
    Agrees,
    /// The source has UB, or the input cannot exist.
    Undefined,
    Unfinished,
    Unsupported(Unsupported),
    /// The sides differ in a way that may be allowed.
    Suspect(String),
    Fails(Box<Counterexample>),
}

/// Why an input is judged. Only a report has more than a bare counterexample.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    Report,
    Probe,
    /// To see whether the target fails even if the source's inexact float operations may give any result.
    Excuse,
}

impl Case<'_> {
    pub(super) fn judge(&self, inputs: &Inputs) -> Judgement {
        self.effort.set(self.effort.get().max(Effort::Campaign));
        let fuel = if self.is_campaign() { 1 << 22 } else { i64::MAX };
        scope(|| self.compare(inputs, Purpose::Report, fuel)).0
    }

    /// Also says how many instructions ran.
    pub(super) fn compare(&self, inputs: &Inputs, purpose: Purpose, fuel: i64) -> (Judgement, u64) {
        let world = World::concrete(self.scene, inputs.clone(), None);
        let watch = if purpose == Purpose::Report { Watch::Values } else { Watch::Nothing };
        let setup =
            Setup { free_floats: purpose == Purpose::Excuse, ..self.setup(Policy::Open, watch, BOUND, fuel) };
        let [source, target] =
            [Side::Source, Side::Target].map(|side| self.execute(side, &world, setup.clone(), true));
        (self.weigh(inputs, &world, [&source, &target], purpose), source.steps + target.steps)
    }

    fn weigh(
        &self,
        inputs: &Inputs,
        world: &World,
        [source, target]: [&Outcome; 2],
        purpose: Purpose,
    ) -> Judgement {
        let Some(mut question) = self.question(source, target) else { return Judgement::Unfinished };
        question.query.goal &= world.keeps_private();
        let (s, t) = (&source.record, &target.record);
        let model = match solve_query(&question.query, &self.budget(1.0, Some(200_000))) {
            Answer::Sat(model) => model,
            Answer::Unknown => {
                return Judgement::Suspect(
                    "the solver could not tell whether a choice of the source explains the target".into(),
                );
            }
            Answer::Unsat => {
                return match s.unsupported().or(t.unsupported()) {
                    _ if s.ub().is_true() || question.assumed.is_false() => Judgement::Undefined,
                    Some(unsupported) => Judgement::Unsupported(unsupported.clone()),
                    None if !(s.cut | t.cut).is_false() => Judgement::Unfinished,
                    None => Judgement::Agrees,
                };
            }
        };
        let witness = Witness::new(self.programs, [source, target], &question, model);
        let is_shown_otherwise = |ours: &Shown| t.shown.iter().any(|theirs| ours.may_be_replaced_by(theirs));
        let unmodelled = s.unmodelled.first().or(t.unmodelled.first());
        match unmodelled.filter(|_| s.unmodelled != t.unmodelled || witness.mismatch() == Mismatch::Events) {
            Some(callee) => {
                return Judgement::Suspect(format!(
                    "the sides differ in their calls, and what `@{callee}` does is not modelled"
                ));
            }
            None if !s.doubt.is_false() => {
                return Judgement::Suspect(format!(
                    "the sides differ, but the source is in doubt: {}",
                    s.why_doubt
                ));
            }
            None if s.shown.iter().any(is_shown_otherwise) => {
                return Judgement::Suspect(
                    "a callee is given a temporary on one side, and other memory in its place on the other"
                        .into(),
                );
            }
            None => {}
        }
        if s.approximates
            && purpose != Purpose::Excuse
            && !matches!(
                self.compare(inputs, Purpose::Excuse, 2 * (source.steps + target.steps) as i64).0,
                Judgement::Fails(_)
            )
        {
            self.free_floats.set(self.free_floats.get() || purpose == Purpose::Report);
            return Judgement::Suspect(
                "the sides differ, but fast-math flags or an inexact function may explain it".into(),
            );
        }
        Judgement::Fails(Box::new(match purpose {
            Purpose::Report => witness.counterexample(inputs.clone(), &self.budget(1.0, Some(2000))),
            _ => Counterexample::bare(witness.mismatch(), String::new()),
        }))
    }
}
