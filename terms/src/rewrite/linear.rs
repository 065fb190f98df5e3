//! Short sums, opened up so that their parts can cancel.

use smallvec::SmallVec;

use crate::Term;
use crate::node::Op;

/// How many operations are looked into.
const WINDOW: usize = 12;

/// A constant plus multiples of terms.
pub(super) struct Linear {
    /// Each term, in order, with its coefficient, which is not zero.
    pub parts: SmallVec<[(Term, Term); 6]>,
    pub constant: Term,
    /// Whether any term was met twice.
    pub merged: bool,
}

impl Linear {
    /// `a + factor * b`.
    pub fn of(a: Term, factor: i64, b: Term) -> Self {
        let mut sum = Self { parts: SmallVec::new(), constant: a.like(0), merged: false };
        sum.add(a, a.like(1));
        sum.add(b, a.like(factor));
        // The newest part is opened first, so that a shared one cancels before it is opened.
        let mut opened = a.like(0);
        for _ in 0..WINDOW {
            let unopened = |part: &(Term, Term)| opened.is_const() || part.0 < opened;
            let Some(place) = sum.parts.iter().rposition(unopened) else { break };
            let (term, k) = sum.parts[place];
            opened = term;
            let (x, kx, y, ky) = match term.view() {
                (Op::Add, [x, y, _]) => (x, k, y, k),
                (Op::Sub, [x, y, _]) => (x, k, y, -k),
                (Op::Not, [x, ..]) => (x, -k, a.like(1), -k),
                (Op::Mul, [x, by, _]) if by.is_const() => (x, k * by, a.like(0), k),
                (Op::Shl, [x, by, _]) if by.is_const() => (x, k.shl(by), a.like(0), k),
                _ => continue,
            };
            sum.parts.remove(place);
            sum.add(x, kx);
            sum.add(y, ky);
        }
        sum
    }

    fn add(&mut self, term: Term, coefficient: Term) {
        if term.is_const() {
            self.constant += term * coefficient;
            return;
        }
        match self.parts.binary_search_by_key(&term, |part| part.0) {
            Ok(place) => {
                self.merged = true;
                self.parts[place].1 += coefficient;
            }
            Err(place) => self.parts.insert(place, (term, coefficient)),
        }
        self.parts.retain(|part| !part.1.is(0));
    }
}
