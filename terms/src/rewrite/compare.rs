//! Rules for comparisons and overflow tests.

use super::arithmetic::narrow_both;
use super::linear::Linear;
use crate::Term;
use crate::node::Op;

pub(super) fn equals(a: Term, b: Term) -> Option<Term> {
    if a.width() == 1 {
        return Some(!(a ^ b));
    }
    if let Some((x, y)) = narrow_both(Op::ZExt, a, b).or_else(|| narrow_both(Op::SExt, a, b)) {
        return Some(x.equals(y));
    }
    if b.is_const() {
        return equals_constant(a, b);
    }
    let difference = Linear::of(a, -1, b);
    let constant = difference.constant;
    match difference.parts[..] {
        [] => return Some(constant.is_zero()),
        [(x, k)] => return Some((x * k).equals(-constant)),
        // One form for `p + 1 == q + 5` and `q + 4 == p`.
        [(x, j), (y, k)] if (j + k).is(0) && (j.is(1) || k.is(1)) => {
            let y = y + constant * k;
            if (x, y) != (a, b) && (y, x) != (a, b) {
                return Some(x.equals(y));
            }
        }
        _ => {}
    }
    match (a.view(), b.view()) {
        ((Op::Select, [c, x, y]), (Op::Select, [d, z, w])) if c == d && (x == z || y == w) => {
            Some(c.select(x.equals(z), y.equals(w)))
        }
        ((Op::Concat, [x, y, _]), (Op::Concat, [z, w, _])) if y.width() == w.width() => {
            Some(x.equals(z) & y.equals(w))
        }
        ((op @ (Op::Bswap | Op::BitReverse), [x, ..]), (other, [y, ..])) if op == other => Some(x.equals(y)),
        (_, (Op::Select, [c, x, y])) if a == x || a == y => Some(c.select(a.equals(x), a.equals(y))),
        (_, (Op::Xor, [x, y, _])) if a == x || a == y => Some((a ^ b).is_zero()),
        _ => None,
    }
}

fn equals_constant(a: Term, k: Term) -> Option<Term> {
    let (op, [x, y, z]) = a.view();
    Some(match op {
        Op::Not => x.equals(!k),
        Op::Xor if y.is_const() => x.equals(k ^ y),
        Op::Add if y.is_const() => x.equals(k - y),
        Op::Sub if x.is_const() => y.equals(x - k),
        Op::Xor | Op::Sub if k.is(0) => x.equals(y),
        Op::Mul if y.is_const() && y.bit(0).is_true() => x.equals(k * y.inverse()),
        Op::And if k.is(0) || k == y => x.bit(y.log2()?.to_u64()? as u32).equals(k.is_nonzero()),
        Op::Bswap => x.equals(k.bswap()),
        Op::BitReverse => x.equals(k.bitreverse()),
        Op::Ctpop if k.is(0) => x.is_zero(),
        Op::Ctlz | Op::Cttz if k.is(a.width().into()) => x.is_zero(),
        Op::UDiv if k.is(0) => x.ult(y),
        Op::Concat => x.equals(k.extract(y.width(), x.width())) & y.equals(k.trunc(y.width())),
        Op::Select if y.is_const() || z.is_const() => x.select(y.equals(k), z.equals(k)),
        _ => return None,
    })
}

impl Term {
    /// The multiplicative inverse of an odd constant, by Newton's iteration.
    pub(crate) fn inverse(self) -> Term {
        (0..=self.width().ilog2()).fold(self, |guess, _| guess * (self.like(2) - self * guess))
    }
}

pub(super) fn unsigned_less(a: Term, b: Term) -> Option<Term> {
    if let Some((x, y)) = narrow_both(Op::ZExt, a, b).or_else(|| narrow_both(Op::SExt, a, b)) {
        return Some(x.ult(y));
    }
    let one = a.like(1);
    Some(match (a.view(), b.view()) {
        _ if b.is(0) || a.is(-1) => Term::FALSE,
        // A constant stands on the right.
        _ if a.is_const() => !b.ult(a + one),
        _ if a.width() == 1 => !a & b,
        _ if b.is(1) => a.is_zero(),
        _ if b.is(-1) => a.differs(b),
        _ if b.is_const() && b == Term::signed_min(b.width()) => !a.is_negative(),
        ((Op::Not, [x, ..]), _) if b.is_const() || b.op() == Op::Not => (!b).ult(x),
        ((Op::UDiv, [x, k, _]), _) if b.is_const() && k.is_const() && !k.is(0) => {
            b.umul_overflows(k) | x.ult(b * k)
        }
        ((Op::URem, [_, divisor, _]), _) if divisor == b => b.is_nonzero(),
        ((Op::Or, [x, y, _]), _) if x == b || y == b => Term::FALSE,
        (_, (Op::And, [x, y, _])) if x == a || y == a => Term::FALSE,
        (_, (Op::LShr | Op::URem, [x, ..])) if x == a => Term::FALSE,
        ((Op::Add, [x, k, _]), _) if k.is_const() && (k == b || x == b) => x.uge(-k),
        _ => return None,
    })
}

pub(super) fn signed_less(a: Term, b: Term) -> Option<Term> {
    if let Some((x, y)) = narrow_both(Op::SExt, a, b) {
        return Some(x.slt(y));
    }
    let greatest = Term::signed_max(a.width());
    Some(match a.view() {
        _ if a == greatest || b == !greatest => Term::FALSE,
        _ if a.is_const() => !b.slt(a + a.like(1)),
        _ if b.is(0) => a.is_negative(),
        _ if a.width() == 1 => a & !b,
        _ if b == greatest => a.differs(b),
        _ if b == -greatest => a.equals(!greatest),
        _ if a.facts().is_natural() && b.facts().is_natural() => a.ult(b),
        (Op::Not, [x, ..]) if b.is_const() || b.op() == Op::Not => (!b).slt(x),
        _ => return None,
    })
}

/// With a constant operand, an overflow test is a comparison.
pub(super) fn overflow(op: Op, a: Term, k: Term) -> Option<Term> {
    if !a.is_const() && !k.is_const() {
        return None;
    }
    let (least, greatest) = (Term::signed_min(a.width()), Term::signed_max(a.width()));
    Some(match op {
        Op::SSubOverflows if a.is_const() => a.is_negative().select(k.sgt(a - least), k.slt(a - greatest)),
        _ if k.is(0) => Term::FALSE,
        Op::SAddOverflows => k.is_negative().select(a.slt(least - k), a.sgt(greatest - k)),
        Op::SSubOverflows => k.is_negative().select(a.sgt(greatest + k), a.slt(least + k)),
        Op::UMulOverflows => a.ugt(a.like(-1).udiv(k)),
        _ if k.is(-1) => a.equals(least),
        _ if k.is_negative().is_true() => a.slt(greatest.sdiv(k)) | a.sgt(least.sdiv(k)),
        _ => a.slt(least.sdiv(k)) | a.sgt(greatest.sdiv(k)),
    })
}
