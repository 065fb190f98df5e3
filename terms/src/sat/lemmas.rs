//! What the solver is told about opaque operations.

use crate::Term;
use crate::float;
use crate::node::{Node, Op};

/// Cheap facts about `term`, which hold for all values of its operands.
pub(crate) fn about(term: Term) -> Vec<Term> {
    let (op, [a, b, _]) = term.view();
    let is = |x: Term, value| x.equals(x.like(value));
    let either_way = |facts: &dyn Fn(Term, Term) -> Vec<Term>| [facts(a, b), facts(b, a)].concat();
    match op {
        Op::Mul => either_way(&|x, y| {
            let at_least_as_even = (term & !(x | -x)).is_zero();
            vec![
                at_least_as_even,
                term.bit(0).equals(x.bit(0) & y.bit(0)),
                is(x, 1).implies(term.equals(y)),
                is(x, -1).implies(term.equals(-y)),
                (x.bit(0) & term.is_zero()).implies(y.is_zero()),
            ]
        }),
        Op::UMulOverflows => either_way(&|x, y| {
            vec![x.ule(x.like(1)).implies(!term), (!term & x.is_nonzero()).implies((x * y).uge(y))]
        }),
        Op::SMulOverflows => either_way(&|x, y| {
            let (product, exact) = (x * y, !term & x.is_nonzero() & y.is_nonzero());
            vec![
                (is(x, 0) | is(x, 1) & !x.is_negative()).implies(!term),
                is(x, -1).implies(term.equals(y.equals(Term::signed_min(y.width())))),
                exact.implies(product.is_nonzero() & product.is_negative().equals((x ^ y).is_negative())),
            ]
        }),
        Op::UDiv => vec![
            is(b, 0).select(is(term, -1), term.ule(a)),
            is(b, 1).implies(term.equals(a)),
            a.ult(b).equals(term.is_zero()),
            (a.equals(b) & b.is_nonzero()).implies(is(term, 1)),
            b.ugt(b.like(1)).implies(term.ule(a.lshr(a.like(1)))),
            match b.op() {
                Op::Shl | Op::LShr | Op::And | Op::Select | Op::ZExt => {
                    ((b & (b - b.like(1))).is_zero() & b.is_nonzero()).implies(term.equals(a.lshr(b.cttz())))
                }
                _ => Term::TRUE,
            },
        ],
        Op::URem => vec![
            is(b, 0).select(term.equals(a), term.ult(b)),
            term.ule(a),
            a.ult(b).implies(term.equals(a)),
            (a.uge(b) & (a - b).ult(b)).implies(term.equals(a - b)),
            (b & (b - b.like(1))).is_zero().implies(term.equals(a & (b - b.like(1)))),
        ],
        Op::Float(op, format) => float::lemmas(op, format, term),
        _ => Vec::new(),
    }
}

/// An operation that has no circuit of its own, in terms of simpler ones.
pub(crate) fn definition(node: &Node) -> Option<Term> {
    let [a, b, _] = node.args;
    match node.op {
        Op::SDiv => Some(a.magnitude().udiv(b.magnitude()).negate_if(a.is_negative() ^ b.is_negative())),
        Op::SRem => Some(a.magnitude().urem(b.magnitude()).negate_if(a.is_negative())),
        Op::Float(op, format) => float::soft::definition(op, format, node.width, node.args),
        _ => None,
    }
}
