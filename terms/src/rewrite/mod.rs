//! Simplification of each node as it is made.
//!
//! The rules here are local and cheap. They keep the shape of arithmetic, since the solver does best
//! where an overflow test and its sum share one adder, and they undo what predicated execution and
//! bytewise memory leave behind.

mod arithmetic;
mod bitwise;
mod compare;
mod linear;
mod select;
mod slice;
#[cfg(test)]
mod tests;

use std::cell::Cell;

use crate::facts::Facts;
use crate::fold::fold;
use crate::node::{Node, Op};
use crate::{Term, arena, float};

/// How many new nodes the rules may look at on behalf of one. This bounds their time and their depth.
const FUEL: u32 = 96;

thread_local! {
    /// What is left of [`FUEL`], while a rule is running.
    static FUEL_LEFT: Cell<Option<u32>> = const { Cell::new(None) };
}

impl Node {
    /// The simplest term that is found for this node.
    pub fn build(mut self) -> Term {
        let [a, b, c] = self.args;
        if a.is_const() && b.is_const() && c.is_const() && !matches!(self.op, Op::Apply(_) | Op::Rest) {
            return fold(&self);
        }
        // A constant goes second, and otherwise the older term goes first.
        if self.op.commutes() && (a.is_const(), a) > (b.is_const(), b) {
            self.args.swap(0, 1);
        }
        if let Some(term) = identity(&self).or_else(|| arena::find(&self)) {
            return term;
        }
        let facts = Facts::of(&self);
        if let Some(value) = facts.value() {
            return Term::from_u128(self.width, value);
        }
        let outer = FUEL_LEFT.get();
        let simpler = outer.unwrap_or(FUEL).checked_sub(1).and_then(|left| {
            FUEL_LEFT.set(Some(left));
            simplify(&self)
        });
        if outer.is_none() {
            FUEL_LEFT.set(None);
        }
        arena::insert(self, facts, simpler)
    }
}

/// The rules that need no look at the operands' structure. Most calls end here.
fn identity(node: &Node) -> Option<Term> {
    use Op::*;
    let [a, b, c] = node.args;
    Some(match node.op {
        Select if a.is_true() || b == c => b,
        Select if a.is_false() => c,
        And | Or if a == b => a,
        Xor | Sub | URem | SRem if a == b => a.like(0),
        Eq if a == b => Term::TRUE,
        Ult | Slt | SSubOverflows if a == b => Term::FALSE,
        Or | Xor | Add | Sub | Shl | LShr | AShr | URem | SRem if b.is(0) => a,
        And | Mul if b.is(0) => b,
        Shl | LShr | AShr | URem | SRem if a.is(0) => a,
        Mul | UDiv | SDiv if b.is(1) => a,
        And if b.is(-1) => a,
        Or if b.is(-1) => b,
        _ => return None,
    })
}

fn simplify(node: &Node) -> Option<Term> {
    use Op::*;
    let [a, b, c] = node.args;
    let simpler = match node.op {
        Constant | Variable(_) | Apply(_) | Rest => return None,
        Select => return select::select(a, b, c),
        Not => bitwise::not(a),
        And | Or | Xor => bitwise::binary(node),
        Add | Sub => arithmetic::sum(node),
        Mul => arithmetic::product(a, b),
        UDiv | URem | SDiv | SRem => arithmetic::division(node),
        Shl | LShr | AShr => arithmetic::shift(node),
        SAddOverflows | SSubOverflows | UMulOverflows | SMulOverflows => compare::overflow(node.op, a, b),
        Eq => compare::equals(a, b),
        Ult => compare::unsigned_less(a, b),
        Slt => compare::signed_less(a, b),
        Ctpop | Ctlz | Cttz | Bswap | BitReverse => bitwise::count_or_reverse(node.op, a),
        Extract(low) => slice::extract(a, low, node.width),
        Concat => slice::concat(a, b),
        ZExt => slice::zero_extend(a, node.width),
        SExt => slice::sign_extend(a, node.width),
        Float(op, format) => float::simplify(op, format, node),
    };
    simpler.or_else(|| select::fold_arms(node))
}

impl Term {
    /// The operand of `op`, if this is that operation with a constant second operand; and the constant.
    pub(crate) fn with_constant(self, op: Op) -> Option<(Term, Term)> {
        let (own, [a, b, _]) = self.view();
        (own == op && b.is_const()).then_some((a, b))
    }

    /// The exponent, if this is a constant power of two.
    pub(crate) fn log2(self) -> Option<Term> {
        (self.is_const() && self.ctpop().is(1)).then(|| self.cttz())
    }
}
