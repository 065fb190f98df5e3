//! A counterexample as people read it: what differs, where, and on which input.

use super::Reading;
use crate::machine::{Event, Outcome};
use crate::memory::{Region, overlap};
use crate::program::Program;
use crate::refinement::{Detail, Question, Violation};
use crate::value::{Provenance, Scalar};
use crate::{Behaviour, BehaviourSet, Binding, Counterexample, End, Inputs, Mismatch, Note, Side};
use irref_terms::{Budget, Model};

/// The most behaviours of the source that a counterexample lists.
const LISTED: usize = 8;

/// Two concrete runs, and the choices of the target that the source cannot follow.
pub(crate) struct Witness<'w, 'a> {
    programs: [&'w Program<'a>; 2],
    outcomes: [&'w Outcome<'a>; 2],
    /// In it the source makes the choices that come closest.
    model: Model,
    violation: Option<Violation>,
}

impl<'w, 'a> Witness<'w, 'a> {
    pub fn new(
        programs: [&'w Program<'a>; 2],
        outcomes: [&'w Outcome<'a>; 2],
        question: &Question,
        mut model: Model,
    ) -> Self {
        for &(variable, value) in question.query.guesses.first().into_iter().flatten() {
            model.set(variable, model.eval(value));
        }
        // One that holds whatever is chosen comes before one that the source's choices might mend.
        let certain = question.violations.iter().find(|it| it.when.is_true());
        let violation =
            certain.or_else(|| question.violations.iter().find(|it| model.eval(it.when).is_true())).copied();
        Witness { programs, outcomes, model, violation }
    }

    pub fn mismatch(&self) -> Mismatch {
        let [source, target] =
            self.outcomes.map(|outcome| outcome.result.iter().any(|(scalar, _)| scalar.has_undef()));
        match self.violation.map(|it| it.mismatch) {
            Some(Mismatch::Value) if target && !source => Mismatch::Undef,
            other => other.unwrap_or(Mismatch::Undef),
        }
    }

    pub fn counterexample(&self, inputs: Inputs, budget: &Budget) -> Counterexample {
        let read = |side: Side| Reading {
            program: self.programs[side as usize],
            outcome: self.outcomes[side as usize],
            side,
            model: &self.model,
        };
        let (source, target) = (read(Side::Source), read(Side::Target));
        let (allowed, mut actual) =
            (source.outcome.behaviours(source.program, Side::Source, LISTED, budget), target.behaviour());
        let result: Vec<_> = target.outcome.result.iter().map(|&(scalar, _)| scalar).collect();
        if actual.value.is_some() && actual.end == End::Return && self.mismatch() == Mismatch::Undef {
            actual.value = Some(target.open_value(&target.program.entry().result, &result));
        }
        let (message, notes) = self.explain(&source, &target, &allowed, &actual);
        let blamed = notes
            .first()
            .map(|note| &note.at.function)
            .filter(|&name| name != target.program.entry().name() && name != source.program.entry().name());
        Counterexample {
            callee: blamed.cloned().or_else(|| target.parting_callee(&source)),
            values: [source, target].map(|reading| reading.last_values()),
            ..source.counterexample(self.mismatch(), message, inputs, actual, allowed, notes)
        }
    }

    fn explain(
        &self,
        source: &Reading,
        target: &Reading,
        allowed: &BehaviourSet,
        actual: &Behaviour,
    ) -> (String, Vec<Note>) {
        let (expected, got) = (allowed.summary(), actual.summary());
        let result_note = |text: String| {
            let site = target
                .returned()
                .map(|(ret, position)| position.map_or(ret, |it| target.outcome.record.trace[it].site));
            site.map(|site| target.note(site, text)).into_iter().collect()
        };
        let value = actual.value.clone().unwrap_or_default();
        match (self.mismatch(), self.violation.map_or(Detail::None, |it| it.detail)) {
            (Mismatch::Poison, _) => {
                let message = format!(
                    "the target is {value} where the source is {}",
                    expected.trim_start_matches("returns ")
                );
                (message, target.poison_origin().into_iter().collect())
            }
            (Mismatch::Undef, _) => (
                format!("the target's result may differ at each use, where the source {expected}"),
                result_note("this depends on undef".into()),
            ),
            (Mismatch::Value, _) => (
                match got == expected {
                    true => format!("the target {got} as the source does, but with other provenance"),
                    false => format!("the target {got} where the source {expected}"),
                },
                result_note(format!("this is {value}")),
            ),
            (Mismatch::Events, Detail::Events(i, j)) => explain_events([source, target], [i, j]),
            (_, Detail::Memory { region, span, values, event }) => {
                let provenance = match region {
                    Region::Own(block) => target.outcome.memory.pointer(block).provenance,
                    Region::World => Provenance::outside(span.id),
                };
                let place = target.pointer(Scalar { provenance, ..span.at.into() });
                let (ours, theirs) =
                    (target.scalar(values[1].0, values[1].1), source.scalar(values[0].0, values[0].1));
                let moment = event
                    .map(|j| format!(" for `{}`", target.event(&target.outcome.record.events[j])))
                    .unwrap_or_default();
                let last_write = |reading: &Reading| {
                    let wrote = |it: &&(Region, _, _)| {
                        it.0 == region
                            && (region == Region::World || reading.side == Side::Target)
                            && reading.holds(overlap(&it.1, &span) & it.1.when)
                    };
                    reading
                        .outcome
                        .record
                        .writes
                        .iter()
                        .rev()
                        .find(wrote)
                        .map(|it| reading.note(it.2, format!("the last write to {place}")))
                };
                let theirs = match values[0].0 {
                    it if it.bits.has_undef() && it.poison.is_false() && ours == "poison" => "undef".into(),
                    _ if ours == theirs => "another provenance or less undef".into(),
                    _ => theirs,
                };
                (
                    format!("the target leaves {ours} at {place}{moment} where the source leaves {theirs}"),
                    [target, source].into_iter().filter_map(last_write).collect(),
                )
            }
            (_, Detail::Allocation(how)) => (how.into(), Vec::new()),
            _ => {
                let notes = if actual.notes.is_empty() {
                    allowed.behaviours.first().map(|it| it.notes.clone())
                } else {
                    Some(actual.notes.clone())
                };
                (format!("the target {got} where the source {expected}"), notes.unwrap_or_default())
            }
        }
    }
}

fn explain_events(readings: [&Reading; 2], positions: [Option<usize>; 2]) -> (String, Vec<Note>) {
    let happened = readings
        .map(|it| it.outcome.record.events.iter().filter(|event| it.holds(event.when)).collect::<Vec<_>>());
    let events: [Option<&Event>; 2] = std::array::from_fn(|side| match positions {
        [None, None] => happened[side].get(happened[0].len().min(happened[1].len())).copied(),
        _ => positions[side].map(|position| &readings[side].outcome.record.events[position]),
    });
    let outputs = readings.map(|reading| reading.behaviour().output);
    let [expected, got] = std::array::from_fn(|side| {
        events[side].map_or("nothing more".into(), |event| format!("`{}`", readings[side].event(event)))
    });
    let message = match events.into_iter().flatten().all(|event| event.verb == crate::machine::Verb::Print)
        && outputs[0] != outputs[1]
    {
        true => format!("the target prints {:?} where the source prints {:?}", outputs[1], outputs[0]),
        false if got == expected => {
            format!("both sides do {got}, but the target passes more undef, or another provenance")
        }
        false => format!("the target does {got} where the source does {expected}"),
    };
    let note =
        |side: usize| events[side].map(|event| readings[side].note(event.site, readings[side].event(event)));
    (message, [1, 0].into_iter().filter_map(note).collect())
}

impl Reading<'_, '_> {
    /// A counterexample of which this is the source.
    pub fn counterexample(
        &self,
        mismatch: Mismatch,
        message: String,
        inputs: Inputs,
        target: Behaviour,
        source: BehaviourSet,
        notes: Vec<Note>,
    ) -> Counterexample {
        let (function, names) = (self.program.entry(), self.program.entry().names());
        let argument = |((value, ty), id): ((&crate::value::Value, _), _)| Binding {
            name: names.local(irref_ir::LocalId(id)),
            value: self.argument(ty, value),
        };
        Counterexample {
            arguments: self
                .outcome
                .arguments
                .iter()
                .zip(function.param_types())
                .zip(0..)
                .map(argument)
                .collect(),
            memory: self.memory_drawing(&self.outcome.memory.world.inputs(self.model)),
            world: self.world_facts(&inputs),
            inputs,
            target,
            source,
            notes,
            ..Counterexample::bare(mismatch, message)
        }
    }

    /// An argument, each of whose elements may be undef.
    fn argument(&self, ty: &irref_ir::Type, value: &[Scalar]) -> String {
        match ty.as_vector() {
            Some(vector) if value.iter().any(Scalar::has_undef) => {
                let elements: Vec<_> = value
                    .iter()
                    .map(|&it| format!("{} {}", vector.element, self.open_value(&vector.element, &[it])))
                    .collect();
                format!("<{}>", elements.join(", "))
            }
            _ => self.open_value(ty, value),
        }
    }

    fn last_values(&self) -> Vec<Binding> {
        let (function, names) = (self.program.entry(), self.program.entry().names());
        let own = self
            .trace()
            .filter(|(traced, _)| traced.site.function == 0)
            .filter_map(|(traced, it)| Some((it.result?, traced)));
        let last: std::collections::BTreeMap<_, _> = own.collect();
        let binding = |(id, traced): (irref_ir::LocalId, &crate::machine::Traced)| Binding {
            name: names.local(id),
            value: self.open_value(&function.locals[id.index()].ty, &traced.result),
        };
        last.into_iter().map(binding).collect()
    }
}

impl Behaviour {
    /// How it ends, as the predicate of a sentence.
    pub(crate) fn summary(&self) -> String {
        match (self.end, &self.value) {
            (End::Return, Some(value)) => format!("returns {value}"),
            (End::Return, None) => "returns".into(),
            (End::Exit, status) => format!("exits with {}", status.as_deref().unwrap_or("0")),
            (End::Trap, _) => "traps".into(),
            (End::Diverge, _) => "never ends".into(),
            (End::Ub, _) => "has undefined behaviour".into(),
            (End::Unwind, _) => "unwinds".into(),
            (End::Halt, _) => "stops in a call".into(),
        }
    }
}

impl BehaviourSet {
    pub(crate) fn summary(&self) -> String {
        let mut ways: Vec<_> = self.behaviours.iter().map(Behaviour::summary).collect();
        ways.dedup();
        let all_return = ways.iter().all(|way| way.starts_with("returns "));
        let ways: Vec<_> = ways
            .iter()
            .enumerate()
            .map(|(i, way)| if all_return && i > 0 { way.trim_start_matches("returns ") } else { way })
            .collect();
        if ways.is_empty() { "does something else".into() } else { ways.join(" or ") }
    }
}
