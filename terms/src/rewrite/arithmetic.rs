//! Rules for sums, products, quotients and shifts.

use super::linear::Linear;
use crate::Term;
use crate::facts::WIDEST;
use crate::node::{Node, Op};

pub(super) fn sum(node: &Node) -> Option<Term> {
    let (adds, [a, b, _]) = (node.op == Op::Add, node.args);
    if node.width == 1 {
        return Some(a ^ b);
    }
    if b.is_const() {
        return match a.view() {
            _ if !adds => Some(a + -b),
            (Op::Add, [x, k, _]) if k.is_const() => Some(x + (k + b)),
            (Op::Sub, [k, x, _]) if k.is_const() => Some(k + b - x),
            (Op::Not, [x, ..]) => Some(b - b.like(1) - x),
            _ => None,
        };
    }
    if a.is_const() {
        return match b.view() {
            _ if a.is(-1) => Some(!b),
            (Op::Add, [x, k, _]) if k.is_const() => Some(a - k - x),
            (Op::Sub, [k, x, _]) if k.is_const() => Some(x + (a - k)),
            (Op::Sub, [x, y, _]) if a.is(0) => Some(y - x),
            (Op::Not, [x, ..]) => Some(x + (a + a.like(1))),
            _ => None,
        };
    }
    let linear = Linear::of(a, if adds { 1 } else { -1 }, b);
    match linear.parts[..] {
        [] => return Some(linear.constant),
        [(x, k)] => return Some(x * k + linear.constant),
        [(x, j), (y, k)] | [(y, k), (x, j)] if linear.merged && j.is(1) && (k.is(1) || k.is(-1)) => {
            return Some(if k.is(1) { x + y } else { x - y } + linear.constant);
        }
        _ => {}
    }
    match (a.negated(), b.negated()) {
        (_, Some(y)) => Some(if adds { a - y } else { a + y }),
        (Some(x), _) if adds => Some(b - x),
        _ if adds && node.width <= WIDEST && a.facts().possible & b.facts().possible == 0 => Some(a | b),
        _ => None,
    }
}

impl Term {
    /// `x`, if this is `-x`.
    fn negated(self) -> Option<Term> {
        let (op, [zero, x, _]) = self.view();
        (op == Op::Sub && zero.is(0)).then_some(x)
    }

    /// The term that this one extends by `op`, or the constant that would extend to it at `width`.
    pub(super) fn narrowed(self, op: Op, width: u32) -> Option<Term> {
        match self.view() {
            (Op::Constant, _) => {
                let narrow = self.trunc(width);
                (Node::new(op, self.width(), &[narrow]).build() == self).then_some(narrow)
            }
            (own, [x, ..]) if own == op => Some(x.extend(op, width)),
            _ => None,
        }
    }

    fn extend(self, op: Op, width: u32) -> Term {
        if op == Op::ZExt { self.zext(width) } else { self.sext(width) }
    }
}

/// Both operands at a smaller width, if each is an extension by `op` or a constant that could be one.
pub(super) fn narrow_both(op: Op, a: Term, b: Term) -> Option<(Term, Term)> {
    let inner = |term: Term| match term.view() {
        (own, [x, ..]) if own == op => Some(x.width()),
        _ => term.is_const().then_some(1),
    };
    let width = inner(a)?.max(inner(b)?);
    Some((a.narrowed(op, width)?, b.narrowed(op, width)?))
}

pub(super) fn product(a: Term, b: Term) -> Option<Term> {
    if a.width() == 1 {
        return Some(a & b);
    }
    if b.is_const() {
        return match a.view() {
            (Op::Mul, [x, k, _]) if k.is_const() => Some(x * (k * b)),
            (Op::Shl, [x, k, _]) if k.is_const() => Some(x * b.shl(k)),
            (Op::Sub, [zero, x, _]) if zero.is(0) => Some(x * -b),
            _ if b.is(-1) => Some(-a),
            _ => b.log2().map(|amount| a.shl(amount)),
        };
    }
    [(a, b), (b, a)].into_iter().find_map(|(x, y)| match x.view() {
        (Op::ZExt, [bit, ..]) if bit.width() == 1 => Some(bit.select(y, y.like(0))),
        (Op::SExt, [bit, ..]) if bit.width() == 1 => Some(bit.select(-y, y.like(0))),
        (Op::Shl, [one, amount, _]) if one.is(1) => Some(y.shl(amount)),
        _ => None,
    })
}

pub(super) fn division(node: &Node) -> Option<Term> {
    let (op, [a, b, _]) = (node.op, node.args);
    let (x, y) = (a.facts(), b.facts());
    match op {
        Op::UDiv if b.is(0) => return Some(a.like(-1)),
        Op::UDiv | Op::SDiv if a.is(0) => return Some(b.is_zero().sext(node.width)),
        Op::UDiv | Op::SDiv if a == b => return Some(b.is_zero().select(a.like(-1), a.like(1))),
        Op::SDiv if b.is(-1) => return Some(-a),
        Op::SRem if b.is(1) || b.is(-1) => return Some(a.like(0)),
        Op::SDiv if x.is_natural() && y.is_natural() => return Some(a.udiv(b)),
        Op::SRem if x.is_natural() && y.is_natural() => return Some(a.urem(b)),
        Op::SRem if b.is_const() && b.magnitude() != b => return Some(a.srem(-b)),
        Op::SRem => return (a.op() == op && a.node().args[1] == b).then_some(a),
        Op::SDiv => return None,
        Op::URem if x.max < y.ones || a.op() == op && a.node().args[1] == b => return Some(a),
        _ => {}
    }
    let divides = op == Op::UDiv;
    if let Some(amount) = b.log2() {
        return Some(if divides { a.lshr(amount) } else { a & (b - b.like(1)) });
    }
    if b.is_const() && b.is_negative().is_true() {
        return Some(if divides { a.uge(b).zext(node.width) } else { a.ult(b).select(a, a - b) });
    }
    if let Some((inner, k)) = a.with_constant(Op::UDiv)
        && divides
        && b.is_const()
        && !k.is(0)
    {
        return Some(k.umul_overflows(b).select(a.like(0), inner.udiv(k * b)));
    }
    let (x, y) = narrow_both(Op::ZExt, a, b)?;
    Some(match divides {
        true => y.is_zero().select(a.like(-1), x.udiv(y).zext(node.width)),
        false => x.urem(y).zext(node.width),
    })
}

pub(super) fn shift(node: &Node) -> Option<Term> {
    let (op, [a, b, _]) = (node.op, node.args);
    if op == Op::AShr && a.facts().sign_bits == node.width {
        return Some(a);
    }
    if op == Op::AShr && a.facts().is_natural() {
        return Some(a.lshr(b));
    }
    if !b.is_const() {
        return None;
    }
    let last = a.like(i64::from(node.width) - 1);
    if b.ugt(last).is_true() {
        return Some(if op == Op::AShr { a.ashr(last) } else { a.like(0) });
    }
    let (inner, [x, k, _]) = a.view();
    match (op, inner) {
        _ if !k.is_const() => None,
        // Both amounts are below the width, so their sum does not wrap.
        _ if op == inner && k.ule(last).is_true() => Some(Node::new(op, node.width, &[x, k + b]).build()),
        (Op::Shl, Op::Mul) => Some(x * k.shl(b)),
        (Op::Shl, Op::LShr | Op::AShr) if k == b => Some(x & a.like(-1).shl(b)),
        (Op::LShr, Op::Shl) if k == b => Some(x & a.like(-1).lshr(b)),
        (Op::AShr, Op::Shl) if k == b => Some(x.trunc(node.width - b.to_u64()? as u32).sext(node.width)),
        _ => None,
    }
}
