//! Changing the inputs of a lane so that some step is likely to take a wanted value.

use smallvec::SmallVec;

use super::{Batch, Tape, Values};
use crate::invert::invert;
use crate::node::Op;
use crate::{Hint, Term};

/// How many steps one attempt may pass through.
const REACH: usize = 160;

/// Pushes `wanted` from `step` down towards the inputs, guided by the values in a lane of `parent`, and
/// hands each input that it reaches, with its new value, to `assign`.
pub(super) fn steer(
    tape: &Tape,
    hints: &[Hint],
    (parent, lane): (&Batch, usize),
    (step, wanted): (usize, Term),
    values: &mut Values,
    mut assign: impl FnMut(usize, Term),
) {
    let mut pending = SmallVec::<[(usize, Term); 8]>::from_elem((step, wanted), 1);
    for _ in 0..REACH {
        let Some((place, wanted)) = pending.pop() else { return };
        let step = &tape.steps[place];
        if step.op == Op::Constant || parent.get(place, lane) == wanted {
            continue;
        }
        if step.is_input() {
            assign(place, wanted);
            continue;
        }
        let node = tape.node(place, |operand| parent.get(operand, lane));
        let is_open = |index| tape.steps[step.operand(index)].op != Op::Constant;
        let mut push = |index, value| pending.push((step.operand(index), value));
        match step.op {
            Op::Select => {
                let (taken, other) = if node.args[0].is_true() { (1, 2) } else { (2, 1) };
                let flips = match node.args[other] == wanted {
                    true => values.rng.u8(..4) != 0,
                    false => is_open(other) && values.rng.u8(..4) == 0,
                };
                if flips || !is_open(taken) {
                    push(other, wanted);
                    push(0, !node.args[0]);
                } else {
                    push(taken, wanted);
                }
            }
            // Both operands must do their part.
            Op::And | Op::Or if node.width == 1 && wanted.is_true() == (step.op == Op::And) => {
                let first = values.rng.usize(..2);
                push(first, wanted);
                push(1 - first, wanted);
            }
            Op::Concat => {
                (0..2).for_each(|index| push(index, invert(&node, index, wanted).unwrap_or(wanted)))
            }
            op => {
                let start = values.rng.usize(..step.operands.len());
                let mut indices = (start..step.operands.len()).chain(0..start);
                let Some(index) = indices.find(|&index| is_open(index)) else { continue };
                // An order or an inequality has many solutions, and those beside the boundary are few.
                let loose = matches!(op, Op::Ult | Op::Slt) || op == Op::Eq && wanted.is_false();
                let drawn = (loose && values.rng.bool()).then(|| {
                    let mut trial = node;
                    trial.args[index] = values.draw(node.args[index].width(), hints[step.operand(index)]);
                    (trial.build() == wanted).then_some(trial.args[index])
                });
                let value = drawn.flatten().or_else(|| invert(&node, index, wanted));
                push(
                    index,
                    value
                        .unwrap_or_else(|| values.draw(node.args[index].width(), hints[step.operand(index)])),
                );
            }
        }
    }
}
