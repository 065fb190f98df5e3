//! Rules for selects.

use super::bitwise::by_truth_table;
use crate::Term;
use crate::node::{Node, Op};

pub(super) fn select(condition: Term, a: Term, b: Term) -> Option<Term> {
    match condition.view() {
        (Op::Not, [c, ..]) => return Some(c.select(b, a)),
        (Op::Eq, [x, y, _]) if (x, y) == (a, b) || (x, y) == (b, a) => return Some(b),
        _ => {}
    }
    if a.width() == 1 {
        if a.is_const() || a == condition {
            return Some(if a.is_false() { !condition & b } else { condition | b });
        }
        if b.is_const() || b == condition {
            return Some(if b.is_true() { !condition | a } else { condition & a });
        }
        if let Some(term) = by_truth_table(&Node::new(Op::Select, 1, &[condition, a, b])) {
            return Some(term);
        }
    } else if a.is_const() && b.is_const() {
        return [(condition, a, b), (!condition, b, a)].into_iter().find_map(|(c, set, clear)| match () {
            _ if clear.is(0) && set.is(1) => Some(c.zext(a.width())),
            _ if clear.is(0) && set.is(-1) => Some(c.sext(a.width())),
            _ => None,
        });
    }
    let (x, y) = (arm_given(a, condition, true), arm_given(b, condition, false));
    if (x, y) != (a, b) {
        return Some(condition.select(x, y));
    }
    match (a.view(), b.view()) {
        ((Op::Select, [c, x, y]), _) if y == b => Some((condition & c).select(x, b)),
        (_, (Op::Select, [c, x, y])) if x == a => Some((condition | c).select(a, y)),
        _ => None,
    }
}

/// The arm that `term` takes, if it is a select whose condition follows from `condition` being `value`.
fn arm_given(term: Term, condition: Term, value: bool) -> Term {
    let (Op::Select, [inner, a, b]) = term.view() else { return term };
    let (mut known, mut steps) = (None, 0);
    condition.split(value, |(part, value), _| {
        steps += 1;
        known = known.or((part == inner).then_some(value));
        steps < 8
    });
    known.map_or(term, |value| if value { a } else { b })
}

/// An operation on constants and one choice between constants is a choice between its results.
pub(super) fn fold_arms(node: &Node) -> Option<Term> {
    let mut open = node.operands().iter().filter(|operand| !operand.is_const());
    let (&choice, None) = (open.next()?, open.next()) else { return None };
    let (condition, a, b) = match choice.view() {
        (Op::Select, [c, a, b]) if a.is_const() && b.is_const() => (c, a, b),
        (Op::ZExt, [c, ..]) if c.width() == 1 => (c, choice.like(1), choice.like(0)),
        (Op::SExt, [c, ..]) if c.width() == 1 => (c, choice.like(-1), choice.like(0)),
        _ => return None,
    };
    let with = |arm| node.map(|operand| if operand == choice { arm } else { operand }).build();
    Some(condition.select(with(a), with(b)))
}
