//! Rules for bitwise operations, and so for booleans.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use crate::Term;
use crate::facts::WIDEST;
use crate::node::{Node, Op};

pub(super) fn not(a: Term) -> Option<Term> {
    match a.view() {
        (Op::Not, [x, ..]) => Some(x),
        (Op::Xor, [x, k, _]) if k.is_const() => Some(x ^ !k),
        (Op::Add, [x, k, _]) if k.is_const() => Some(!k - x),
        (Op::Sub, [k, x, _]) if k.is_const() => Some(x + !k),
        _ => None,
    }
}

pub(super) fn binary(node: &Node) -> Option<Term> {
    let (op, [a, b, _]) = (node.op, node.args);
    let again = |x, y| Node::new(op, node.width, &[x, y]).build();
    if op != Op::Xor && (2..=WIDEST).contains(&node.width) {
        for (x, y) in [(a, b), (b, a)] {
            if x.facts().possible & !y.facts().ones == 0 {
                return Some(if op == Op::And { x } else { y });
            }
        }
    }
    if b.is_const() {
        return match (op, a.view()) {
            (Op::Xor, _) if b.is(-1) => Some(!a),
            (Op::Xor, (Op::Not, [x, ..])) => Some(x ^ !b),
            (_, (inner, [x, k, _])) if inner == op && k.is_const() => Some(again(x, again(k, b))),
            (Op::And, (Op::Or | Op::Xor, [x, k, _])) if k.is_const() && (k & b).is(0) => Some(x & b),
            _ => None,
        };
    }
    if let Some(term) = by_truth_table(node) {
        return Some(term);
    }
    match (op, a.view(), b.view()) {
        (Op::Xor, (Op::Not, [x, ..]), _) => Some(!(x ^ b)),
        (Op::Xor, _, (Op::Not, [y, ..])) => Some(!(a ^ y)),
        (Op::And, (Op::Not, [x, ..]), (Op::Not, [y, ..])) => Some(!(x | y)),
        (Op::Or, (Op::Not, [x, ..]), (Op::Not, [y, ..])) => Some(!(x & y)),
        (_, (Op::ZExt, [x, ..]), (Op::ZExt, [y, ..])) if x.width() == y.width() => {
            Some(Node::new(op, x.width(), &[x, y]).build().zext(node.width))
        }
        _ => None,
    }
}

pub(super) fn count_or_reverse(op: Op, a: Term) -> Option<Term> {
    match (op, a.view()) {
        (Op::Ctlz | Op::Cttz, _) if a.width() == 1 => Some(!a),
        _ if a.width() == if op == Op::Bswap { 8 } else { 1 } => Some(a),
        (Op::Bswap | Op::BitReverse, (inner, [x, ..])) if inner == op => Some(x),
        (Op::Ctpop, (Op::Bswap | Op::BitReverse, [x, ..])) => Some(x.ctpop()),
        (Op::Ctpop, (Op::ZExt, [x, ..])) => Some(x.ctpop().zext(a.width())),
        (Op::Ctpop, (Op::Not, [x, ..])) => Some(a.like(a.width().into()) - x.ctpop()),
        _ => None,
    }
}

/// The truth tables of six inputs.
const INPUTS: [u64; 6] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// How many bitwise operations are looked into.
const WINDOW: usize = 12;

fn is_bitwise(node: &Node) -> bool {
    matches!(node.op, Op::Not | Op::And | Op::Or | Op::Xor) || node.op == Op::Select && node.width == 1
}

/// Finds a constant, or a term nearby or its complement, with the same truth table as `root`. This one
/// rule covers absorption, contradiction and the re-joining of guards, as in `g & c | g & !c`.
pub(super) fn by_truth_table(root: &Node) -> Option<Term> {
    let mut leaves: SmallVec<[Term; 8]> = root.operands().into();
    leaves.sort_unstable();
    leaves.dedup();
    let mut inner = SmallVec::<[(Term, Node); WINDOW]>::new();
    let mut shared = leaves.len() < root.operands().len();
    // Opening the newest leaf first reaches what the operands share before going into it.
    let mut unopened = leaves.len();
    while unopened > 0 && inner.len() < WINDOW {
        unopened -= 1;
        let (term, node) = (leaves[unopened], leaves[unopened].node());
        if !is_bitwise(&node) {
            continue;
        }
        let new = node.operands().iter().filter(|operand| !leaves.contains(operand)).count();
        if leaves.len() - 1 + new > INPUTS.len() {
            continue;
        }
        shared |= new < node.operands().len();
        leaves.remove(unopened);
        inner.push((term, node));
        for &operand in node.operands() {
            if let Err(place) = leaves.binary_search(&operand) {
                leaves.insert(place, operand);
                unopened += 1;
            }
        }
    }
    if !shared {
        return None;
    }
    let mut tables: SmallVec<[(Term, u64); WINDOW + 6]> = leaves.into_iter().zip(INPUTS).collect();
    for (term, node) in inner.iter().rev() {
        tables.push((*term, truth_table(node, &tables)));
    }
    match truth_table(root, &tables) {
        0 => Some(Term::zero(root.width)),
        u64::MAX => Some(Term::ones(root.width)),
        wanted => {
            let with = |wanted| tables.iter().find(|entry| entry.1 == wanted).map(|entry| entry.0);
            with(wanted).or_else(|| with(!wanted).map(|term| !term))
        }
    }
}

fn truth_table(node: &Node, tables: &[(Term, u64)]) -> u64 {
    let [a, b, c] =
        node.args.map(|arg| tables.iter().find(|entry| entry.0 == arg).map_or(0, |entry| entry.1));
    match node.op {
        Op::Not => !a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        _ => a & b | !a & c,
    }
}

/// A boolean that is not a negation, and the value that it has.
pub(crate) type Literal = (Term, bool);

impl Term {
    /// Splits the claim that this boolean is `value` into claims that all hold, newest first, and hands
    /// each to `visit`, the compound ones too. `visit` says whether to split that one further.
    pub(crate) fn split(self, value: bool, mut visit: impl FnMut(Literal, bool) -> bool) {
        let mut pending = SmallVec::<[Literal; 16]>::from_elem((self, value), 1);
        while let Some((term, value)) = pending.pop() {
            match (term.view(), value) {
                ((Op::Not, [x, ..]), _) => pending.push((x, !value)),
                ((Op::And, [x, y, _]), true) | ((Op::Or, [x, y, _]), false) => {
                    if visit((term, value), true) {
                        pending.extend([(x, value), (y, value)]);
                    }
                }
                _ => _ = visit((term, value), false),
            }
        }
    }

    /// Whether `other` plainly holds wherever this boolean does. `false` means only that it is not plain.
    pub fn entails(self, other: Term) -> bool {
        const LIMIT: usize = 256;
        if self == other || self.is_false() || other.is_true() {
            return true;
        }
        if self.is_const() || other.is_const() {
            return false;
        }
        let mut known = FxHashSet::default();
        self.split(true, |literal, _| known.len() < LIMIT && known.insert(literal));
        let (mut holds, mut steps) = (true, 0);
        other.split(true, |literal @ (term, value), compound| {
            steps += 1;
            let open = holds && !known.contains(&literal);
            if open && (!compound || steps > LIMIT) {
                // One true alternative is enough.
                holds = false;
                term.split(!value, |(part, opposite), _| {
                    steps += 1;
                    holds |= known.contains(&(part, !opposite));
                    !holds && steps < LIMIT
                });
                return false;
            }
            open
        });
        holds
    }
}
