//! Trying every input.

use std::cmp::Reverse;

use super::tape::word_bytes;
use super::{Batch, Tape};
use crate::fold::fold;
use crate::{Answer, InstructionSet, Moment, Term, scope};

/// About how many nanoseconds it takes to try every input.
pub(crate) fn exhaustion_cost(tape: &Tape) -> f64 {
    match tape.input_bits() {
        bits @ ..48 => (bits as f64).exp2() * (tape.lane_cost() + 0.02),
        _ => f64::INFINITY,
    }
}

/// Decides `goal`, which is on `tape`, by trying every input.
pub(crate) fn exhaust(tape: &Tape, goal: Term, deadline: Moment) -> Answer {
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
    deadline: Option<Moment>,
    mut visit: impl FnMut(&Batch) -> bool,
) -> bool {
    let bits = tape.input_bits() as u32;
    // Enough lanes to pay for the dispatch, and few enough for the second-level cache.
    let lane_bits = ((256 << 10) / tape.lane_bytes()).clamp(512, 16384).ilog2();
    let affordable = (1e6 / tape.lane_cost()).clamp(2.0, 1e6) as u32;
    let mut batch = Batch::new(tape, 1 << lane_bits.min(bits).min(affordable.ilog2())).on(set);
    let lane_bits = batch.lanes.ilog2();
    let fields = fields(tape, lane_bits);

    // A step must be computed again once the batch's number changes at or above this bit.
    let mut levels = vec![u32::MAX; tape.steps.len()];
    let mut is_uniform = vec![true; tape.steps.len()];
    for field in &fields {
        is_uniform[field.input] = field.lane_bits == 0;
        let width = tape.width(field.input);
        batch.number_lanes(field.input, field.lane_start, field.lane_bits);
        levels[field.input] = if field.lane_bits < width { field.start } else { u32::MAX };
    }
    let mut computed = Vec::new();
    for (place, step) in tape.steps.iter().enumerate().filter(|(_, step)| !step.is_input()) {
        let level = step.operands.iter().map(|&operand| levels[operand as usize]).min();
        levels[place] = level.unwrap_or(u32::MAX);
        is_uniform[place] = step.operands.iter().all(|&operand| is_uniform[operand as usize]);
        computed.extend(level.map(|level| (level, place)));
    }
    // An operand changes no more often than its user, so it still comes first.
    computed.sort_by_key(|&(level, _)| Reverse(level));
    let between_clocks = (1e5 / (tape.lane_cost() * batch.lanes as f64)).clamp(1.0, 1e3) as u64;

    for number in 0..1u64 << (bits - lane_bits) {
        let changed = if number == 0 { u32::MAX } else { number.trailing_zeros() };
        for field in fields.iter().filter(|field| number > 0 && levels[field.input] <= changed) {
            batch.replace_above(field.input, field.lane_bits, number >> field.start);
        }
        for &(_, place) in &computed[computed.partition_point(|&(level, _)| level > changed)..] {
            match is_uniform[place] {
                true => scope(|| batch.fill(place, fold(&tape.node(place, |operand| batch.get(operand, 0))))),
                false => batch.compute(tape, place),
            }
        }
        if !visit(&batch) {
            break;
        }
        if (number + 1) % between_clocks == 0 && deadline.is_some_and(|deadline| deadline.is_past()) {
            return false;
        }
    }
    true
}

/// Where an input's value comes from: its low bits from the lane's number, and the rest from the batch's.
struct Field {
    input: usize,
    lane_start: u32,
    lane_bits: u32,
    /// In the batch's number.
    start: u32,
}

/// Lays the inputs out so that those on which the most steps depend change least often.
fn fields(tape: &Tape, lane_bits: u32) -> Vec<Field> {
    let mut supports = vec![0u64; tape.steps.len()];
    tape.inputs.iter().enumerate().for_each(|(index, &input)| supports[input] = 1 << index);
    for (place, step) in tape.steps.iter().enumerate().filter(|(_, step)| !step.is_input()) {
        supports[place] =
            step.operands.iter().fold(0, |support, &operand| support | supports[operand as usize]);
    }
    let mut inputs = tape.inputs.clone();
    let users = |input: usize| {
        (0..supports.len()).filter(|&step| supports[step] & supports[input] != 0).collect::<Vec<_>>()
    };
    inputs.sort_by_cached_key(|&input| {
        Reverse(users(input).iter().map(|&step| word_bytes(tape.width(step))).sum::<usize>())
    });
    let (mut lane_start, mut start) = (0, tape.input_bits() as u32 - lane_bits);
    let field = |input| {
        let own = tape.width(input).min(lane_bits - lane_start);
        (lane_start, start) = (lane_start + own, start - (tape.width(input) - own));
        Field { input, lane_start: lane_start - own, lane_bits: own, start }
    };
    inputs.into_iter().map(field).collect()
}
