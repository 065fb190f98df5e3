//! Rules that take words apart and put them together.

use crate::Term;
use crate::node::{Node, Op};

pub(super) fn extract(a: Term, low: u32, width: u32) -> Option<Term> {
    let (op, [x, y, _]) = a.view();
    let end = low + width;
    // A byte may be on its way to memory, and can only be rejoined if it keeps its source.
    let masked = y.is_const() && width != 8;
    let amount = y.to_u64().map(|amount| amount.min(a.width().into()) as u32);
    Some(match (op, amount) {
        (Op::Extract(inner), _) => x.extract(inner + low, width),
        (Op::Not, _) => !x.extract(low, width),
        (Op::Concat, _) if end <= y.width() => y.extract(low, width),
        (Op::Concat, _) if low >= y.width() => x.extract(low - y.width(), width),
        (Op::Concat, _) => x.trunc(end - y.width()).concat(y.extract(low, y.width() - low)),
        (Op::ZExt, _) if low >= x.width() => Term::zero(width),
        (Op::ZExt, _) => x.extract(low, end.min(x.width()) - low).zext(width),
        (Op::SExt, _) => {
            let low = low.min(x.width() - 1);
            x.extract(low, end.min(x.width()) - low).sext(width)
        }
        (Op::Shl, Some(amount)) if amount <= low => x.extract(low - amount, width),
        (Op::LShr | Op::AShr, Some(amount)) if end + amount <= a.width() => x.extract(low + amount, width),
        (Op::AShr, _) if low == a.width() - 1 => x.is_negative(),
        (Op::And, _) if masked && y.extract(low, width).is(-1) => x.extract(low, width),
        (Op::Or | Op::Xor, _) if masked && y.extract(low, width).is(0) => x.extract(low, width),
        (Op::Xor, _) if y.is_const() && width == 1 => !x.bit(low),
        (Op::Bswap, _) if low % 8 + width <= 8 => x.extract(a.width() - 8 - low / 8 * 8 + low % 8, width),
        // Arithmetic that was widened only to be truncated.
        (Op::Add | Op::Sub | Op::Mul | Op::And | Op::Or | Op::Xor, _)
            if low == 0 && is_widened(x, width) && is_widened(y, width) =>
        {
            Node::new(op, width, &[x.trunc(width), y.trunc(width)]).build()
        }
        _ => return None,
    })
}

fn is_widened(term: Term, width: u32) -> bool {
    term.is_const() || matches!(term.view(), (Op::ZExt | Op::SExt, [x, ..]) if x.width() == width)
}

pub(super) fn concat(high: Term, low: Term) -> Option<Term> {
    if let Some(whole) = rejoin(high, low) {
        return Some(whole);
    }
    let width = high.width() + low.width();
    match (high.view(), low.view()) {
        _ if high.is(0) => Some(low.zext(width)),
        ((Op::ZExt, [x, ..]), _) => Some(x.concat(low).zext(width)),
        (_, (Op::Concat, [x, y, _])) if let Some(top) = rejoin(high, x) => Some(top.concat(y)),
        ((Op::Concat, [x, y, _]), _) => Some(x.concat(rejoin(y, low)?)),
        _ => None,
    }
}

/// The concatenation, if it is one word again.
fn rejoin(high: Term, low: Term) -> Option<Term> {
    let width = high.width() + low.width();
    let (upper, lower) = (high.view(), low.view());
    // A piece may have been simplified on its own, so compare it with what the other's source has there.
    if let (Op::Extract(start), [x, ..]) = upper
        && let Some(start) = start.checked_sub(low.width())
        && x.extract(start, low.width()) == low
    {
        return Some(x.extract(start, width));
    }
    if let (Op::Extract(start), [x, ..]) = lower
        && start + width <= x.width()
        && x.extract(start + low.width(), high.width()) == high
    {
        return Some(x.extract(start, width));
    }
    match (upper, lower) {
        ((Op::Constant, _), (Op::Constant, _)) => Some(high.concat(low)),
        ((Op::Not, [x, ..]), (Op::Not, [y, ..])) => Some(!x.concat(y)),
        ((Op::Select, [c, x, y]), (Op::Select, [d, z, w])) if c == d => {
            Some(c.select(x.concat(z), y.concat(w)))
        }
        ((Op::SExt, [sign, ..]), _) if sign.width() == 1 && sign == low.is_negative() => {
            Some(low.sext(width))
        }
        _ => None,
    }
}

pub(super) fn zero_extend(a: Term, width: u32) -> Option<Term> {
    match a.view() {
        (Op::ZExt, [x, ..]) => Some(x.zext(width)),
        (Op::Extract(0), [x, ..]) if x.width() == width => Some(x & Term::ones(a.width()).zext(width)),
        _ => None,
    }
}

pub(super) fn sign_extend(a: Term, width: u32) -> Option<Term> {
    match a.view() {
        (Op::SExt, [x, ..]) => Some(x.sext(width)),
        (Op::ZExt, [x, ..]) => Some(x.zext(width)),
        (Op::Extract(0), [x, ..]) if x.facts().sign_bits > x.width() - a.width() => {
            Some(x.resize_signed(width))
        }
        _ => a.facts().is_natural().then(|| a.zext(width)),
    }
}
