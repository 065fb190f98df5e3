//! Whether some choice of the source gives what machine code did.

use super::regions::{self, Mirror};
use super::{CLOSED_FUEL, Ending, Observed, Oracle, Trial};
use crate::machine::{Event, Outcome, Verb, Watch};
use crate::program::Shape;
use crate::report::Reading;
use crate::value::{Kind, Scalar, bits_of, term_of};
use crate::world::World;
use crate::{Behaviour, End, Mismatch, Side, Verdict};
use irref_ir::Bits;
use irref_terms::{Answer, Model, Query, Term, scope, solve, solve_query};

/// The one result of a run that does nothing but return it.
pub(super) fn plain_result(outcome: &Outcome) -> Option<Vec<Bits>> {
    let record = &outcome.record;
    (record.ends(End::Return).is_true()
        && record.events.is_empty()
        && outcome.memory.written(&outcome.sight.view.outside).is_empty())
    .then_some(())?;
    let plain = |(it, _): &(Scalar, Kind)| {
        bits_of(it.bits).filter(|_| it.poison.is_false() && it.provenance.handle.is_zero().is_true())
    };
    outcome.result.iter().map(plain).collect()
}

/// One thing that must hold, and what to say if it cannot.
pub(super) struct Demand(pub Mismatch, pub Term, pub String);

impl Oracle<'_> {
    /// `None` if the source allows what was observed. Otherwise `Fails` or `Inconclusive`.
    pub fn judge(&mut self, trial: &Trial, observed: &Observed) -> Option<Verdict> {
        let is_untouched = observed.calls.is_empty()
            && observed.output.is_empty()
            && trial.blocks.iter().map(|it| &it.bytes).eq(&observed.blocks);
        if is_untouched
            && matches!((&trial.expected, &observed.end), (Some(expected), Ending::Return(result)) if expected == result)
        {
            return None;
        }
        let world = World::real(&self.scene, trial.inputs.clone(), None);
        scope(|| {
            let outcome = self.execute(&world, Watch::Nothing, CLOSED_FUEL);
            let demands = self.demands(&outcome, trial, observed);
            let allows = |demands: &[Demand]| {
                let goal = Term::all(demands.iter().map(|it| it.1)) & outcome.memory.is_laid_out(|_| true);
                solve_query(&Query::from(goal), &self.budget())
            };
            match allows(&demands) {
                Answer::Sat(_) => return None,
                Answer::Unknown => {
                    return Some(Verdict::Inconclusive(
                        "the solver could not tell whether a choice of the source explains the code".into(),
                    ));
                }
                // This run has a deadline of its own, and may not get as far as the trial's did.
                Answer::Unsat if !matches!(solve(outcome.record.cut, &self.budget()), Answer::Unsat) => {
                    return Some(Verdict::Inconclusive("the source was not run to its end in time".into()));
                }
                Answer::Unsat if outcome.record.approximates || !outcome.record.unmodelled.is_empty() => {
                    return Some(Verdict::Inconclusive(
                        "the code differs, but fast-math flags or a library function may explain it".into(),
                    ));
                }
                Answer::Unsat => {}
            }
            let first = (1..demands.len())
                .find(|&count| matches!(allows(&demands[..count]), Answer::Unsat))
                .unwrap_or(demands.len());
            let Demand(mismatch, _, what) = &demands[first - 1];
            let reading = Reading {
                program: &self.program,
                outcome: &outcome,
                side: Side::Source,
                model: &Model::default(),
            };
            let (allowed, actual) = (
                outcome.behaviours(&self.program, Side::Source, 8, &self.budget()),
                behaviour(&reading, observed),
            );
            let message = match (mismatch, &observed.end) {
                (_, Ending::Timeout) => {
                    format!("the code does not end where the source {}", allowed.summary())
                }
                (Mismatch::Value, _) if allowed.behaviours.iter().any(|it| it.value == actual.value) => {
                    format!("the code {}, which the source does only with other effects", actual.summary())
                }
                (Mismatch::End | Mismatch::Value, _) => {
                    format!("the code {} where the source {}", actual.summary(), allowed.summary())
                }
                _ => what.clone(),
            };
            Some(Verdict::Fails(Box::new(reading.counterexample(
                *mismatch,
                message,
                trial.inputs.clone(),
                actual,
                allowed,
                Vec::new(),
            ))))
        })
    }

    fn demands(&self, outcome: &Outcome, trial: &Trial, observed: &Observed) -> Vec<Demand> {
        let (record, memory) = (&outcome.record, &outcome.memory);
        let allows = |&(scalar, kind): &(Scalar, Kind), bits: &Bits| {
            let scalar = memory.choices.reuse(scalar);
            let value = if kind.is_pointer() { memory.address(scalar) } else { scalar.bits };
            scalar.poison | value.equals(term_of(kind.width(), bits))
        };
        let all_allow = |ours: &[(Scalar, Kind)], theirs: &[Bits]| {
            Term::bool(ours.len() == theirs.len())
                & Term::all(ours.iter().zip(theirs).map(|(a, b)| allows(a, b)))
        };
        let end = match &observed.end {
            Ending::Return(_) => record.ends(End::Return),
            Ending::Trap => record.ends(End::Trap),
            Ending::Exit(status) => {
                record.ends(End::Exit)
                    & allows(&(record.status, Kind::Int(32)), &u64::from(*status as u32).into())
            }
            Ending::Timeout => Term::FALSE,
            Ending::Broken(promise) => {
                return vec![Demand(Mismatch::Abi, Term::FALSE, format!("the code {promise}"))];
            }
        };
        let mut demands = vec![Demand(Mismatch::End, end, String::new())];
        let printed = in_order(&record.events, Verb::Print, &observed.output, |event, &byte| {
            allows(&event.operands[0], &u64::from(byte).into())
        });
        demands.push(Demand(
            Mismatch::Events,
            printed,
            format!(
                "the code prints {:?}, which the source does not",
                String::from_utf8_lossy(&observed.output)
            ),
        ));
        let is_event =
            |call: &&super::Exchange| self.scene.callee(&call.callee).is_some_and(|it| !it.always_functional);
        let calls: Vec<_> = observed.calls.iter().filter(is_event).collect();
        let called = in_order(&record.events, Verb::Call, &calls, |event, call| {
            let callee = Term::constant(32, self.scene.id(&call.callee).unwrap_or(0).into());
            event.operands[0].0.provenance.id.equals(callee) & all_allow(&event.operands[1..], &call.scalars)
        });
        demands.push(Demand(
            Mismatch::Events,
            called,
            "the code makes other calls than the source, or passes other arguments".into(),
        ));
        let reading =
            Reading { program: &self.program, outcome, side: Side::Source, model: &Model::default() };
        let mut mirror = Mirror::of(trial, reading);
        let events = record.events.iter().filter(|event| event.verb == Verb::Call);
        // A trial's calls rest on no choice. Where the code makes others, it has failed already.
        let answers = record.answers.iter().zip(&trial.answers);
        for (event, call) in events.zip(calls) {
            if let Some(sight) = regions::read_by(event) {
                let found = call.memory.iter().map(|block| &block.bytes);
                demands.extend(mirror.compare(sight, found, &format!(" for `@{}`", call.callee)));
            }
            let answer = answers.clone().find(|(it, _)| it.key.to_u64() == event.index.to_u64());
            answer.into_iter().for_each(|(_, answer)| mirror.overwrite(&answer.memory));
        }
        if let Ending::Return(result) = &observed.end {
            demands.push(Demand(Mismatch::Value, all_allow(&outcome.result, result), String::new()));
            demands.extend(mirror.compare(&outcome.sight, &observed.blocks, ""));
        }
        demands
    }
}

/// That the events of one kind are, in order, those that were seen.
fn in_order<T>(events: &[Event], verb: Verb, seen: &[T], matches: impl Fn(&Event, &T) -> Term) -> Term {
    let (mut count, mut holds) = (Term::zero(32), Term::TRUE);
    for event in events.iter().filter(|event| event.verb == verb) {
        let fits = match count.to_u64() {
            Some(index) => seen.get(index as usize).map_or(Term::FALSE, |it| matches(event, it)),
            None => Term::any(
                seen.iter()
                    .zip(0..)
                    .map(|(it, index)| count.equals(Term::constant(32, index)) & matches(event, it)),
            ),
        };
        holds &= event.when.implies(fits);
        count += event.when.zext(32);
    }
    holds & count.equals(Term::constant(32, seen.len() as u64))
}

fn behaviour(reading: &Reading, observed: &Observed) -> Behaviour {
    let (end, value) = match &observed.end {
        Ending::Return(result) => {
            let ty = &reading.program.entry().result;
            let shape = Shape::of(ty, &reading.program.layout, 1);
            let kinds = shape.iter().flat_map(Shape::kinds);
            let scalars: Vec<_> =
                kinds.zip(result).map(|(kind, bits)| term_of(kind.width(), bits).into()).collect();
            (End::Return, (!scalars.is_empty()).then(|| reading.value(ty, &scalars)))
        }
        Ending::Exit(status) => (End::Exit, Some(status.to_string())),
        Ending::Trap => (End::Trap, None),
        Ending::Timeout => (End::Diverge, None),
        Ending::Broken(_) => (End::Ub, None),
    };
    let call = |call: &super::Exchange| {
        let arguments: Vec<_> = call.scalars.iter().map(|bits| format!("{:#x}", bits.to_big())).collect();
        format!("call @{}({})", call.callee, arguments.join(", "))
    };
    let (output, events) =
        (String::from_utf8_lossy(&observed.output).into_owned(), observed.calls.iter().map(call).collect());
    Behaviour { output, events, value, ..Behaviour::of(end) }
}
