//! Traversal and substitution, without recursion.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::Term;
use crate::node::{Node, Op};

/// The terms below `roots` that are reached through those that `enter` accepts, operands first.
/// Constants are left out.
pub(crate) fn reachable(roots: &[Term], mut enter: impl FnMut(Term) -> bool) -> Vec<Term> {
    let mut seen = FxHashSet::default();
    let (mut found, mut pending) = (Vec::new(), roots.to_vec());
    while let Some(term) = pending.pop() {
        if !term.is_const() && seen.insert(term.index()) && enter(term) {
            found.push(term);
            pending.extend(term.node().operands());
        }
    }
    found.sort_unstable_by_key(|term| term.index());
    found
}

/// Every term in `roots` other than constants, operands first.
pub(crate) fn subterms(roots: &[Term]) -> Vec<Term> {
    reachable(roots, |_| true)
}

/// The variables in `roots`, of both classes, oldest first.
pub fn variables(roots: &[Term]) -> Vec<Term> {
    let mut found = subterms(roots);
    found.retain(|term| term.is_variable());
    found
}

/// What each term has become.
#[derive(Default)]
pub(crate) struct Images(FxHashMap<Term, Term>);

impl Images {
    /// Rebuilds `terms`, which list operands first. `replace` may give a term's image itself, and sees
    /// the term, its node over the operands' images, and the images so far.
    pub fn of(terms: &[Term], mut replace: impl FnMut(Term, &Node, &Self) -> Option<Term>) -> Self {
        let mut images = Self::default();
        images.0.reserve(terms.len());
        for &term in terms {
            let old = term.node();
            let new = old.map(|operand| images.get(operand));
            if let Some(image) = replace(term, &new, &images).or_else(|| (new != old).then(|| new.build())) {
                assert_eq!(image.width(), term.width(), "a substitution changes the width of {term:?}");
                images.0.insert(term, image);
            }
        }
        images
    }

    pub fn get(&self, term: Term) -> Term {
        if term.is_const() { term } else { self.0.get(&term).copied().unwrap_or(term) }
    }
}

fn substitute_in(terms: &[Term], roots: &mut [Term], mut f: impl FnMut(Term) -> Option<Term>) {
    let images = Images::of(terms, |term, node, _| matches!(node.op, Op::Variable(_)).then(|| f(term))?);
    for root in roots {
        *root = images.get(*root);
    }
}

/// Replaces variables, all at once, and simplifies. `f` is called once for each, oldest first.
pub fn substitute(roots: &mut [Term], f: impl FnMut(Term) -> Option<Term>) {
    substitute_in(&subterms(roots), roots, f);
}

/// As [`substitute`], for undef variables. It does not visit terms that have none.
pub fn substitute_undef(roots: &mut [Term], mut f: impl FnMut(Term) -> Term) {
    if roots.iter().any(|root| root.has_undef()) {
        substitute_in(&reachable(roots, Term::has_undef), roots, |variable| Some(f(variable)));
    }
}
