//! Trying every input.

use std::time::Instant;

use super::{Batch, Tape};
use crate::node::Op;
use crate::{Answer, InstructionSet, Term};

/// About how many nanoseconds it takes to try every input.
pub(crate) fn exhaustion_cost(tape: &Tape) -> f64 {
    match tape.input_bits() {
        bits @ ..48 => (bits as f64).exp2() * (tape.lane_cost() + 0.02),
        _ => f64::INFINITY,
    }
}

/// Decides `goal`, which is on `tape`, by trying every input.
pub(crate) fn exhaust(tape: &Tape, goal: Term, deadline: Instant) -> Answer {
    let congruent = goal & tape.congruence();
    let longer = (congruent != goal).then(|| Tape::new(&[congruent]));
    let tape = longer.as_ref().unwrap_or(tape);
    let root = tape.place(congruent).expect("the goal is on its tape");
    let mut answer = Answer::Unsat;
    let in_time = enumerate(tape, InstructionSet::widest(), Some(deadline), |batch| {
        let lane = batch.find(root);
        if let Some(lane) = lane {
            answer = Answer::Sat(batch.model(tape, lane));
        }
        lane.is_none()
    });
    if in_time { answer } else { Answer::Unknown }
}

/// Counts through all values of the inputs, of which there must be fewer than 64 bits, for as long as
/// `visit` says to go on. Applications count as independent inputs. Returns false if time ran out.
pub(super) fn enumerate(
    tape: &Tape,
    set: InstructionSet,
    deadline: Option<Instant>,
    mut visit: impl FnMut(&Batch) -> bool,
) -> bool {
    let bits = tape.input_bits() as u32;
    // Stay in the first-level cache, unless that leaves too few lanes to pay for the dispatch.
    let lane_bits = ((40 << 10) / tape.lane_bytes()).clamp(512, 4096).ilog2();
    let affordable = (1e6 / tape.lane_cost()).clamp(2.0, 1e6) as u32;
    let mut batch = Batch::new(tape, 1 << lane_bits.min(bits).min(affordable.ilog2())).on(set);
    let lane_bits = batch.lanes.ilog2();

    // The lane's number gives the low bits of the counter, and the batch's number the rest.
    let mut starts = vec![0; tape.steps.len()];
    // A step must be computed again once the counter changes at or above this bit.
    let mut levels = vec![u32::MAX; tape.steps.len()];
    let mut next = 0;
    for &input in &tape.inputs {
        starts[input] = next;
        next += tape.width(input);
        if next > lane_bits {
            levels[input] = starts[input].max(lane_bits);
        }
    }
    for (place, step) in tape.steps.iter().enumerate().filter(|(_, step)| !step.is_input()) {
        levels[place] =
            step.operands.iter().map(|&operand| levels[operand as usize]).min().unwrap_or(u32::MAX);
    }
    let between_clocks = (1e5 / (tape.lane_cost() * batch.lanes as f64)).clamp(1.0, 1e3) as usize;

    for (number, counter) in (0..1u64 << bits).step_by(batch.lanes).enumerate() {
        let changed = if counter == 0 { u32::MAX } else { counter.trailing_zeros() };
        for (place, step) in tape.steps.iter().enumerate().filter(|&(place, _)| levels[place] <= changed) {
            match step.op {
                Op::Constant => {}
                Op::Variable(_) | Op::Apply(_) => batch.count(place, counter, starts[place]),
                _ => batch.compute(tape, place),
            }
        }
        if !visit(&batch) {
            break;
        }
        if (number + 1) % between_clocks == 0 && deadline.is_some_and(|deadline| Instant::now() > deadline) {
            return false;
        }
    }
    true
}
