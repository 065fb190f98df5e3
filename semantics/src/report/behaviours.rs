//! The behaviours of an outcome, one by one.

use super::Reading;
use crate::machine::{Outcome, Verb};
use crate::program::Program;
use crate::value::{Kind, Scalar};
use crate::{Behaviour, BehaviourSet, End, Side};
use irref_terms::{Answer, BigUint, Budget, Model, Term, solve};

const ENDS: [End; 7] = [End::Return, End::Exit, End::Trap, End::Diverge, End::Ub, End::Unwind, End::Halt];

impl Reading<'_, '_> {
    fn end(&self) -> End {
        ENDS.into_iter().find(|&end| self.holds(self.outcome.record.ends(end))).unwrap_or(End::Diverge)
    }

    /// The value that the behaviour ends with.
    fn last_value(&self, end: End) -> Vec<(Scalar, Kind)> {
        match end {
            End::Return => self.outcome.result.clone(),
            End::Exit => vec![(self.outcome.record.status, Kind::Int(32))],
            _ => Vec::new(),
        }
    }

    fn erases_output(&self, end: End) -> bool {
        end == End::Ub && self.outcome.erases_output
    }

    pub fn behaviour(&self) -> Behaviour {
        let (record, mut behaviour) = (&self.outcome.record, Behaviour::of(self.end()));
        let mut output = record.printed.clone();
        for event in record.events.iter().filter(|event| self.holds(event.when)) {
            match event.verb {
                Verb::Print => output.push(self.number(event.operands[0].0.bits) as u8),
                Verb::Exit => {}
                _ => behaviour.events.push(self.event(event)),
            }
        }
        if !self.erases_output(behaviour.end) {
            behaviour.output = String::from_utf8_lossy(&output).into_owned();
        }
        let scalars: Vec<_> = self.last_value(behaviour.end).into_iter().map(|(scalar, _)| scalar).collect();
        let ty =
            if behaviour.end == End::Exit { &irref_ir::Type::Int(32) } else { &self.program.entry().result };
        behaviour.value = (!scalars.is_empty()).then(|| self.value(ty, &scalars));
        if let Some(stop) =
            record.stops.iter().find(|stop| stop.end == behaviour.end && self.holds(stop.when))
        {
            let notes = [(stop.site, stop.why)].into_iter().chain(stop.related.iter().copied());
            behaviour.notes = notes.map(|(site, text)| self.note(site, text)).collect();
            behaviour.stack = stop.stack.iter().map(|&site| self.program.location(site)).collect();
        }
        behaviour
    }

    fn is_same(&self, scalar: Scalar) -> Term {
        let same = |term: Term| term.equals(self.model.eval(term));
        if self.holds(scalar.poison) {
            scalar.poison
        } else {
            !scalar.poison & Term::all([scalar.bits, scalar.provenance.handle].map(same))
        }
    }

    /// That another set of choices gives the same end and events, and the same value too.
    fn sameness(&self) -> [Term; 2] {
        let (record, end) = (&self.outcome.record, self.end());
        let happened: Vec<_> = record.events.iter().filter(|event| self.holds(event.when)).collect();
        let mut same = record.ends(end);
        if !self.erases_output(end) {
            same &= record.event_count().equals(Term::constant(32, happened.len() as u64));
            for event in record.events.iter().filter(|event| {
                !(event.when.is_const()
                    && event.index.is_const()
                    && event.operands.iter().all(|it| it.0.bits.is_const()))
            }) {
                let matches =
                    happened.iter().zip(0..).filter(|(it, _)| it.verb == event.verb).map(|(it, index)| {
                        // What an unknown function is given is shown, but does not tell behaviours apart.
                        let first = |event: &crate::machine::Event| {
                            event.operands.first().map_or(Term::FALSE, |it| it.0.bits)
                        };
                        event.index.equals(Term::constant(32, index))
                            & first(event).equals(self.model.eval(first(it)).resize(first(event).width()))
                    });
                same &= event.when.implies(Term::any(matches));
            }
        }
        [same, Term::all(self.last_value(end).into_iter().map(|(scalar, _)| self.is_same(scalar)))]
    }
}

impl<'a> Outcome<'a> {
    /// Lists up to `limit` behaviours, and describes the values of a larger set.
    pub fn behaviours(
        &self,
        program: &Program<'a>,
        side: Side,
        limit: usize,
        budget: &Budget,
    ) -> BehaviourSet {
        let possible = self.memory.world.is_possible(true) & self.memory.is_laid_out(|_| true);
        let (mut open, mut complete) =
            (possible & !self.record.cut, matches!(solve(possible & self.record.cut, budget), Answer::Unsat));
        // Each with the condition of its end and events, and its model.
        let mut found: Vec<(Term, Behaviour, Model)> = Vec::new();
        let mut described = Vec::new();
        let result = program.entry().result.to_string();
        loop {
            let model = match solve(open, budget) {
                Answer::Sat(model) => model,
                Answer::Unsat => break,
                Answer::Unknown => {
                    complete = false;
                    break;
                }
            };
            let reading = Reading { program, outcome: self, side, model: &model };
            let (behaviour, [course, value]) = (reading.behaviour(), reading.sameness());
            let returns =
                behaviour.end == End::Return && behaviour.value.as_deref().is_some_and(|it| it != "poison");
            let free_bits =
                self.free_bits().filter(|&bits| returns && course.is_true() && bits > limit.ilog2());
            if found.len() < limit && free_bits.is_none() {
                open &= !(course & value);
                found.push((course, behaviour, model));
                continue;
            }
            let is_valued = |it: &Behaviour| it.value.as_deref().is_some_and(|it| it != "poison");
            let crowded = found
                .iter()
                .filter(|it| is_valued(&it.1))
                .max_by_key(|it| found.iter().filter(|other| other.0 == it.0).count());
            let (course, example) = crowded
                .filter(|_| free_bits.is_none())
                .map_or((course, behaviour), |it| (it.0, it.1.clone()));
            let before = found.len();
            found.retain(|it| it.0 != course || !is_valued(&it.1));
            if free_bits.is_none() && before - found.len() < 2 {
                complete = false;
                break;
            }
            let is_poison = if self.result.is_empty() || example.end != End::Return {
                Term::FALSE
            } else {
                Term::all(self.result.iter().map(|it| it.0.poison))
            };
            open &= !(course & !is_poison);
            let value = match free_bits {
                Some(_) => format!("any {result}"),
                None => format!(
                    "many values of {result}, such as {}",
                    example.value.as_deref().unwrap_or_default()
                ),
            };
            described.push((Behaviour { value: Some(value), ..example }, free_bits));
        }
        let count = match &described[..] {
            [(_, Some(bits))] if complete => Some(((BigUint::from(1u8) << bits) + found.len()).to_string()),
            _ => None,
        };
        let first_bits = |model: &Model| self.result.first().and_then(|it| model.eval(it.0.bits).to_i64());
        found.sort_by_cached_key(|(_, it, model)| {
            (
                it.output.clone(),
                it.end,
                it.events.clone(),
                first_bits(model).filter(|_| it.value.as_deref() != Some("poison")),
                it.value.clone(),
            )
        });
        let mut behaviours: Vec<_> = found
            .into_iter()
            .map(|(_, behaviour, _)| behaviour)
            .chain(described.into_iter().map(|it| it.0))
            .collect();
        behaviours.dedup_by(|a, b| {
            (&a.output, a.end, &a.events, &a.value) == (&b.output, b.end, &b.events, &b.value)
        });
        BehaviourSet { behaviours, complete, limit: None, count }
    }

    /// How many bits the result has, if each is a choice of its own.
    fn free_bits(&self) -> Option<u32> {
        let mut bits: Vec<_> = self.result.iter().map(|it| it.0.bits).collect();
        bits.sort_unstable();
        bits.dedup();
        let is_free = self.result.iter().all(|(it, _)| it.bits.is_variable() && it.poison.is_false())
            && bits.len() == self.result.len();
        is_free.then(|| bits.iter().map(|it| it.width()).sum())
    }
}
