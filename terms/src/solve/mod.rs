//! Deciding whether a boolean term can hold.
//!
//! The lanes and the solver take turns, with budgets that grow, so that neither waits long for the other.

mod budget;
mod cases;
mod equivalence;
mod polynomial;
mod signatures;
#[cfg(test)]
mod tests;

use std::rc::Rc;

pub use self::budget::Budget;
use self::budget::FIRST_SAMPLES;
pub(crate) use self::budget::{CONFLICT_COST, Effort};
pub(crate) use self::cases::{conjuncts, disjuncts};
use crate::lanes::{Sampler, Tape, exhaust, exhaustion_cost};
use crate::sat::Sat;
use crate::{Model, Term, integers, smtlib};

#[derive(Clone, Debug)]
pub enum Answer {
    Sat(Model),
    Unsat,
    /// The budget ran out.
    Unknown,
}

/// The conflicts that one step of a proof may take in the first round.
const FIRST_LIMIT: u64 = 100;
/// How long the lanes run after each round, against one step of a proof.
const SAMPLING_SHARE: f64 = 0.4;
/// How many cases may be halved in one round.
const MAX_SPLITS: usize = 24;

/// Looks for values of the variables and functions that make the boolean `goal` true.
pub fn solve(goal: Term, budget: &Budget) -> Answer {
    decide(goal, &mut Effort::new(budget))
}

pub(crate) fn decide(goal: Term, effort: &mut Effort) -> Answer {
    assert_eq!(goal.width(), 1, "the goal {goal:?} is not a boolean");
    if goal.is_const() {
        return if goal.is_true() { Answer::Sat(Model::default()) } else { Answer::Unsat };
    }
    let answer = match (effort.embedded(|effort| take_turns(goal, effort)), &effort.external) {
        (Answer::Unknown, Some(solver)) => smtlib::ask(&**solver, goal, &[], effort.deadline),
        (answer, _) => return checked(goal, answer, true),
    };
    checked(goal, answer, false)
}

fn checked(goal: Term, answer: Answer, embedded: bool) -> Answer {
    match answer {
        Answer::Sat(model) if !model.eval(goal).is_true() => {
            debug_assert!(!embedded, "{model:?} is no model of {goal:?}");
            Answer::Unknown
        }
        answer => answer,
    }
}

fn take_turns(goal: Term, effort: &mut Effort) -> Answer {
    let tape = Rc::new(Tape::new(&[goal]));
    let exhaustion = exhaustion_cost(&tape);
    if exhaustion < CONFLICT_COST {
        return exhaust(&tape, goal, effort.deadline);
    }
    let mut sampler = Sampler::new(tape.clone(), goal, effort.next_seed());
    if let Some(model) = sampler.search(FIRST_SAMPLES.min(effort.samples), effort.deadline) {
        return Answer::Sat(model);
    }
    if effort.conflicts > 0 && exhaustion > 10.0 * CONFLICT_COST {
        let mut open = cases::split(goal, &sampler);
        let mut limit = FIRST_LIMIT;
        while !effort.is_spent() {
            let (mut unsettled, mut splits) = (Vec::new(), 0);
            while let Some(mut case) = open.pop() {
                match case.advance(limit, effort) {
                    Answer::Unsat => {}
                    Answer::Unknown => {
                        let may_split = splits < MAX_SPLITS && !effort.is_spent();
                        match may_split.then(|| case.halves()).flatten() {
                            Some(halves) => {
                                open.extend(halves);
                                splits += 1;
                            }
                            None => unsettled.push(case),
                        }
                    }
                    sat => return sat,
                }
            }
            open = unsettled;
            if open.is_empty() {
                return Answer::Unsat;
            }
            let samples =
                sampler.tried + (limit as f64 * SAMPLING_SHARE * CONFLICT_COST / sampler.lane_cost()) as u64;
            if let Some(model) = sampler.search(samples.min(effort.samples), effort.deadline) {
                return Answer::Sat(model);
            }
            if open.iter().all(|case| case.is_too_large) {
                break;
            }
            limit = limit.saturating_mul(4);
        }
    }
    if exhaustion <= (10.0 * CONFLICT_COST).max(4.0 * effort.samples as f64 * sampler.lane_cost()) {
        return exhaust(&tape, goal, effort.deadline);
    }
    sampler.search(effort.samples, effort.deadline).map_or(Answer::Unknown, Answer::Sat)
}

/// Decides `goal` in one piece, by exhaustion, by algebra or by SAT, with the worth of `limit` conflicts.
/// Gives `None` if its circuit would pass the memory cap.
fn decide_whole(goal: Term, limit: u64, effort: &mut Effort) -> Option<Answer> {
    if goal.is_const() {
        return Some(decide(goal, effort));
    }
    let tape = Rc::new(Tape::new(&[goal]));
    let exhaustion = exhaustion_cost(&tape);
    effort.capped(u64::MAX, |effort| {
        if exhaustion <= limit.min(effort.conflicts) as f64 * CONFLICT_COST {
            effort.charge(exhaustion);
            return Some(exhaust(&tape, goal, effort.deadline));
        }
        if let Some(model) =
            Sampler::new(tape.clone(), goal, effort.next_seed()).search(FIRST_SAMPLES / 2, effort.deadline)
        {
            return Some(Answer::Sat(model));
        }
        let (mut sat, is_nonlinear) = (Sat::new(goal, effort.deadline), integers::is_nonlinear(&tape));
        if is_nonlinear {
            // Algebra gets its turn once it is clear that the products matter, and before their circuits are built.
            match effort.capped(limit, |effort| sat.solve(false, &mut effort.conflicts)) {
                Ok(Answer::Unknown) | Err(_) => {}
                Ok(answer) => return Some(answer),
            }
            if effort.capped(limit / 2, |effort| integers::refutes(goal, &tape, effort)) {
                return Some(Answer::Unsat);
            }
        }
        let answer = effort.capped(limit, |effort| sat.solve(true, &mut effort.conflicts).ok());
        effort.charge(sat.building_cost());
        // Wide sums are slow for SAT too, but it is far better at the logic around them.
        let is_open = matches!(answer, None | Some(Answer::Unknown));
        let is_small = 3 * tape.steps.len() as u64 <= limit.max(FIRST_LIMIT * 2);
        if is_open
            && is_small
            && !is_nonlinear
            && effort.capped(limit, |effort| integers::refutes(goal, &tape, effort))
        {
            return Some(Answer::Unsat);
        }
        answer
    })
}
