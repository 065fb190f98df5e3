//! The rewrite rules for float operations. Each keeps every bit of the result.

use super::{FloatOp, Format};
use crate::Term;
use crate::facts::WIDEST;
use crate::node::{Node, Op};

pub(crate) fn simplify(op: FloatOp, format: Format, node: &Node) -> Option<Term> {
    // No operation can tell one NaN from another.
    let plain =
        node.map(
            |operand| {
                if matches!(op, FloatOp::FromInt { .. }) { operand } else { uncanonical(format, operand) }
            },
        );
    if plain != *node {
        return Some(plain.build());
    }
    let [a, b, _] = node.args;
    locally(op, format, node.args).or_else(|| match op {
        FloatOp::Add => on_integers(op, format, a, b),
        FloatOp::Mul => signs_outside(node, format).or_else(|| on_integers(op, format, a, b)),
        FloatOp::Div => signs_outside(node, format),
        FloatOp::Convert(to) => without_detour(format, a, to),
        _ => None,
    })
}

/// `x`, if `term` is `x` with the preferred NaN for any other.
fn uncanonical(format: Format, term: Term) -> Term {
    let (Op::Select, [_, x, y]) = term.view() else { return term };
    let number = if x.is_const() { y } else { x };
    if term.width() == format.width() && format.canonical(number) == term { number } else { term }
}

/// The term without a negation that it plainly has, and whether it has one.
fn unnegated(format: Format, term: Term) -> (Term, bool) {
    let is_negated = match term.with_constant(Op::Xor) {
        Some((_, mask)) => mask == Term::signed_min(format.width()),
        None => term.is_const() && term.is_negative().is_true(),
    };
    (if is_negated { format.negate(term) } else { term }, is_negated)
}

/// A product or quotient of operands that are not negated.
fn signs_outside(node: &Node, format: Format) -> Option<Term> {
    let [(a, x), (b, y)] = [0, 1].map(|index| unnegated(format, node.args[index]));
    let result = (x || y).then(|| Node::new(node.op, node.width, &[a, b]).build())?;
    Some(if x == y { result } else { format.canonical(format.negate(result)) })
}

/// How many low bits of an integer give its value.
fn significant_bits(a: Term, signed: bool) -> u32 {
    match (signed, a.width()) {
        (_, width) if width > WIDEST => width,
        (true, width) => width - a.facts().sign_bits + 1,
        (false, _) => (128 - a.facts().max.leading_zeros()).max(1),
    }
}

/// A sum or product of integers that convert exactly is rounded once, wherever it is computed.
fn on_integers(op: FloatOp, format: Format, a: Term, b: Term) -> Option<Term> {
    let width = 2 * format.precision() + 2;
    let integer = |term: Term| {
        let (term, is_negated) = unnegated(format, term);
        let value = match term.view() {
            (Op::Float(FloatOp::FromInt { signed }, inner), [x, ..])
                if inner == format && x.width() <= format.precision() =>
            {
                if signed {
                    x.sext(width)
                } else {
                    x.zext(width)
                }
            }
            (Op::Constant, _) => {
                let value = format.to_int(term, format.precision(), false);
                (format.from_int(value, false) == term).then(|| value.zext(width))?
            }
            _ => return None,
        };
        Some((if is_negated { -value } else { value }, is_negated))
    };
    // An integer has no negative zero.
    match (op, integer(a)?, integer(b)?) {
        _ if width > WIDEST => None,
        (FloatOp::Add, (x, false), (y, _)) | (FloatOp::Add, (x, _), (y, false)) => {
            Some(format.from_int(x + y, true))
        }
        (FloatOp::Mul, (x, false), (y, false)) => {
            let product = format.from_int(x * y, true);
            Some(((x * y).is_zero() & (x | y).is_negative()).select(format.negate(product.like(0)), product))
        }
        _ => None,
    }
}

impl Format {
    fn holds_all_of(self, other: Self) -> bool {
        self.precision() >= other.precision() && self.exponent_bits() >= other.exponent_bits()
    }
}

/// The conversion of `a` to `to`, where `a` was widened or computed from widened operands. With more than
/// twice the precision, rounding twice is as good as rounding once.
fn without_detour(format: Format, a: Term, to: Format) -> Option<Term> {
    let (Op::Float(op, inner), [x, ..]) = a.view() else { return None };
    let is_ample =
        format.precision() >= 2 * to.precision() + 2 && format.exponent_bits() >= to.exponent_bits() + 2;
    match op {
        FloatOp::Convert(wide) if wide == format && format.holds_all_of(inner) => {
            return Some(inner.convert(x, to));
        }
        FloatOp::FromInt { signed } if inner == format && x.width() <= format.precision() => {
            return Some(to.from_int(x, signed));
        }
        FloatOp::Add | FloatOp::Mul | FloatOp::Div | FloatOp::Sqrt if inner == format && is_ample => {}
        FloatOp::Rem | FloatOp::Round(_) if inner == format && format.holds_all_of(to) => {}
        _ => return None,
    }
    let narrow = |&operand: &Term| {
        let (wide, is_negated) = unnegated(format, operand);
        let fits = match wide.op() {
            Op::Constant => to.convert(format.convert(wide, to), format) == wide,
            Op::Float(FloatOp::Convert(own), from) => own == format && to.holds_all_of(from),
            _ => false,
        };
        fits.then(|| format.convert(wide, to))
            .map(|narrow| if is_negated { to.negate(narrow) } else { narrow })
    };
    Some(to.build(op, &a.node().operands().iter().map(narrow).collect::<Option<Vec<Term>>>()?))
}

/// Identities, and operations with special constants.
fn locally(op: FloatOp, format: Format, [a, b, c]: [Term; 3]) -> Option<Term> {
    let (one, minus_zero) = (format.one(), Term::signed_min(format.width()));
    // Its reciprocal is a normal number too.
    let is_power_of_two = |k: Term| {
        let exponent = format.exponent(k).to_u64()? as u32;
        let in_range = (1..2 * format.bias()).contains(&exponent);
        Some(in_range && format.unsigned(k) == format.unsigned(format.pattern(exponent, 0)))
    };
    Some(match op {
        FloatOp::Add if b == minus_zero => format.canonical(a),
        FloatOp::Add if b.is(0) => format.is_zero(a).select(b, format.canonical(a)),
        FloatOp::Add if a == b => format.mul(a, format.add(one, one)),
        FloatOp::Mul if b == one => format.canonical(a),
        FloatOp::Mul if b == format.negate(one) => format.canonical(format.negate(a)),
        FloatOp::Div if b.is_const() && is_power_of_two(b)? => format.mul(a, format.div(one, b)),
        FloatOp::Fma if b == one => format.add(a, c),
        FloatOp::Fma if b == format.negate(one) => format.sub(c, a),
        FloatOp::Fma if c == minus_zero => format.mul(a, b),
        FloatOp::Ldexp if b.is(0) => format.canonical(a),
        FloatOp::Convert(to) if to == format => format.canonical(a),
        FloatOp::Round(_) => match a.op() {
            Op::Float(FloatOp::Round(_) | FloatOp::FromInt { .. }, inner) if inner == format => a,
            _ => return None,
        },
        FloatOp::FromInt { signed } => match a.view() {
            (Op::ZExt, [x, ..]) => format.from_int(x, false),
            (Op::SExt, [x, ..]) if signed => format.from_int(x, true),
            _ if signed && a.facts().is_natural() => format.from_int(a, false),
            _ => {
                let width = significant_bits(a, signed);
                return (width < a.width()).then(|| format.from_int(a.trunc(width), signed));
            }
        },
        _ => return None,
    })
}
