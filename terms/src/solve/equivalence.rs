//! Proving two terms equal, looking at no more of them than it takes.

use rustc_hash::FxHashSet;

use super::{Answer, Effort, decide_whole, polynomial};
use crate::node::Op;
use crate::walk::{Images, reachable, subterms};
use crate::{Hint, Term};

/// The most terms that a local proof looks at.
const MAX_LOCAL: usize = 48;

pub(super) struct Prover<'a> {
    pub facts: &'a [Term],
    /// The conflicts that one attempt may take.
    pub limit: u64,
    /// Whether to try only for a proof that leaves out what the two terms share.
    pub is_local: bool,
}

impl Prover<'_> {
    /// Looks for an input on which the facts hold and `a` differs from `b`.
    pub fn tell_apart(&self, a: Term, b: Term, effort: &mut Effort) -> Answer {
        let whole = Term::all(self.facts.iter().copied()) & a.differs(b);
        if whole.is_false() {
            return Answer::Unsat;
        }
        // An optimizer's rewrite is local: it holds whatever the operands that both sides share are.
        let (x, y, facts) = self.cut(a, b);
        if polynomial::are_equal(x, y, &facts) || (x, y) != (a, b) && polynomial::are_equal(a, b, self.facts)
        {
            return Answer::Unsat;
        }
        let local = Self::with_related_facts(x.differs(y), &facts);
        let is_select_of = |x: Term, y: Term| x.op() == Op::Select && x.node().args[1..].contains(&y);
        let rests_on_facts = b.is_const() || is_select_of(a, b) || matches!(a.op(), Op::Apply(_));
        if self.is_local && (rests_on_facts || subterms(&[local]).len() > MAX_LOCAL) {
            return Answer::Unknown;
        }
        match decide_whole(local, self.limit, effort) {
            Some(Answer::Sat(_)) if local != whole && self.is_local => None,
            Some(Answer::Sat(_)) if local != whole => decide_whole(whole, self.limit, effort),
            answer => answer,
        }
        .unwrap_or(Answer::Unknown)
    }

    /// `a`, `b` and the facts, with a variable for each of the outermost terms that `a` and `b` share.
    fn cut(&self, a: Term, b: Term) -> (Term, Term, Vec<Term>) {
        let [in_a, in_b] = [a, b].map(|term| subterms(&[term]).into_iter().collect::<FxHashSet<Term>>());
        let mut leaves = FxHashSet::default();
        reachable(&[a, b], |term| {
            let is_leaf = in_a.contains(&term) && in_b.contains(&term) && hides_little(term);
            leaves.extend(is_leaf.then_some(term));
            !is_leaf
        });
        if leaves.is_empty() {
            return (a, b, self.facts.to_vec());
        }
        let terms = reachable(&[self.facts, &[a, b]].concat(), |_| true);
        let images = Images::of(&terms, |term, _, _| leaves.contains(&term).then(|| stand_in(term)));
        (images.get(a), images.get(b), self.facts.iter().map(|&fact| images.get(fact)).collect())
    }

    /// `claim`, and those of `facts` that speak of no other variables.
    pub fn with_related_facts(claim: Term, facts: &[Term]) -> Term {
        let own: FxHashSet<Term> = subterms(&[claim]).into_iter().collect();
        let mut foreign = FxHashSet::default();
        for term in reachable(facts, |term| !own.contains(&term)) {
            if term.is_variable() || term.node().operands().iter().any(|operand| foreign.contains(operand)) {
                foreign.insert(term);
            }
        }
        Term::all(facts.iter().copied().filter(|fact| !foreign.contains(fact))) & claim
    }
}

/// Whether little is lost by taking `term` for a variable. Wiring is free, and says much.
fn hides_little(term: Term) -> bool {
    match term.view() {
        (Op::Variable(_) | Op::Rest | Op::Not | Op::ZExt | Op::SExt | Op::Extract(_) | Op::Concat, _) => {
            false
        }
        (Op::And | Op::Or | Op::Xor | Op::Shl | Op::LShr | Op::AShr, [_, b, _]) => !b.is_const(),
        _ => true,
    }
}

/// A term over a fresh variable that can take every value that `term` can.
fn stand_in(term: Term) -> Term {
    let (facts, width) = (term.facts(), term.width());
    let free = Term::variable(width - facts.sign_bits + 1, Hint::Int).sext(width);
    match width <= crate::facts::WIDEST {
        true => free & Term::from_u128(width, facts.possible) | Term::from_u128(width, facts.ones),
        false => free,
    }
}
