//! Nondeterminism: the choices that a run makes, and undef.
//!
//! A choice is a variable. Undef is a variable of a marked class that is replaced by a fresh one at each
//! use. It is *settled*, into an ordinary choice, before it can decide a branch or UB, so the undef
//! variables left at the end of a run are exactly those in its results.

use crate::value::{Scalar, Value};
use irref_terms::{Hint, Term, substitute_undef};
use rustc_hash::FxHashMap;
use std::cell::{Cell, RefCell};

/// Why a choice is made.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Choice {
    Freeze,
    /// A use of undef that is not an argument.
    Undef,
    /// A use of this scalar among the arguments, where it is undef.
    UndefArgument(u32),
    /// The second look at a value, which shows whether undef can make it differ.
    SecondLook,
    Branch,
    Address,
    AllocationFails,
    Nan,
    /// The sign of a zero under `nsz`.
    ZeroSign,
    /// The value that a poison argument of an unknown function stands for.
    Argument,
    /// Whether to fuse, flush or quieten.
    FloatOption,
    /// The result of an operation that may be rewritten or approximated.
    Approximation,
    /// The magnitude of the result of `memcmp` or one of its kin.
    Magnitude,
    /// A result that is only partly specified, such as whether a weak `cmpxchg` fails.
    Unspecified,
}

/// Which choices stay open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Policy {
    Open,
    /// Allocations succeed, and what is only partly specified takes its usual value. The rest stays open.
    Lucky,
    /// Every choice takes its usual value.
    Usual,
    /// The choices take these values in order, and 0 after them: the brute-force cross-check.
    #[cfg(test)]
    Script(Vec<u64>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Chosen {
    pub variable: Term,
    pub why: Choice,
    /// What the choice is about. Choices of two programs about the same thing are likely twins.
    pub about: Term,
    /// The value that changes least, and so the best guess where there is no twin.
    pub usual: Term,
}

#[derive(Debug)]
pub(crate) struct Choices {
    policy: Policy,
    made: RefCell<FxHashMap<Term, Chosen>>,
    /// The widths of the choices that the policy closed, in order, as far as a script can use them.
    #[cfg(test)]
    closed: RefCell<Vec<u32>>,
    any_closed: Cell<bool>,
}

impl Choices {
    pub fn new(policy: Policy) -> Choices {
        Choices {
            policy,
            made: Default::default(),
            #[cfg(test)]
            closed: Default::default(),
            any_closed: false.into(),
        }
    }

    /// A demonic choice of any value as wide as `usual`.
    pub fn choose(&self, why: Choice, about: Term, usual: Term) -> Term {
        let width = usual.width();
        let closed = match &self.policy {
            Policy::Open => None,
            Policy::Lucky => matches!(why, Choice::AllocationFails | Choice::Unspecified).then_some(usual),
            Policy::Usual => Some(usual),
            #[cfg(test)]
            Policy::Script(values) => {
                let mut closed = self.closed.borrow_mut();
                closed.push(width);
                Some(Term::constant(width, values.get(closed.len() - 1).copied().unwrap_or(0)))
            }
        };
        self.any_closed.set(self.any_closed.get() || closed.is_some());
        closed.unwrap_or_else(|| {
            let hint = match why {
                Choice::Address => Hint::Address,
                Choice::AllocationFails => Hint::Flag,
                _ => Hint::Choice,
            };
            self.record(Chosen { variable: Term::variable(width, hint), why, about, usual })
        })
    }

    /// A choice that an operation makes. If it is about undef, each use of the result makes it anew.
    pub fn vary(&self, why: Choice, about: Term, usual: Term) -> Term {
        if !about.has_undef() || self.policy == Policy::Usual {
            return self.choose(why, about, usual);
        }
        let usual = self.first_look(usual.into()).bits;
        self.record(Chosen { variable: Term::undef(usual.width()), why, about: usual, usual })
    }

    /// A fresh undef.
    pub fn undef(&self, why: Choice, usual: Term) -> Term {
        let usual = self.first_look(usual.into()).bits;
        if self.policy == Policy::Usual {
            return self.choose(why, usual, usual);
        }
        self.record(Chosen { variable: Term::undef(usual.width()), why, about: usual, usual })
    }

    fn record(&self, chosen: Chosen) -> Term {
        self.made.borrow_mut().insert(chosen.variable, chosen);
        chosen.variable
    }

    /// The record of a variable, if it is one of these choices.
    pub fn get(&self, variable: Term) -> Option<Chosen> {
        self.made.borrow().get(&variable).copied()
    }

    pub fn is_empty(&self) -> bool {
        self.made.borrow().is_empty()
    }

    /// The open choices, oldest first.
    pub fn all(&self) -> Vec<Chosen> {
        let mut all: Vec<_> = self.made.borrow().values().copied().collect();
        all.sort_by_key(|chosen| chosen.variable);
        all
    }

    /// Whether the run could have gone another way, had the policy let it.
    pub fn any_closed(&self) -> bool {
        self.any_closed.get()
    }

    #[cfg(test)]
    pub fn scripted_widths(&self) -> Vec<u32> {
        self.closed.borrow().clone()
    }

    fn replace_undef(&self, terms: &mut [Term], fresh: impl Fn(Chosen) -> Term) {
        substitute_undef(terms, |variable| self.get(variable).map_or(variable, &fresh));
    }

    /// The value as one more use of it sees it.
    pub fn reuse(&self, scalar: Scalar) -> Scalar {
        let mut terms = scalar.terms();
        self.replace_undef(&mut terms, |old| self.undef(old.why, old.usual));
        Scalar::from_terms(terms)
    }

    /// The same for each scalar of a value. Those that share an undef go on sharing it.
    pub fn reuse_all(&self, value: &[Scalar]) -> Value {
        if !value.iter().any(Scalar::has_undef) {
            return Value::from_slice(value);
        }
        let mut terms: Vec<_> = value.iter().flat_map(Scalar::terms).collect();
        self.replace_undef(&mut terms, |old| self.undef(old.why, old.usual));
        terms.as_chunks().0.iter().copied().map(Scalar::from_terms).collect()
    }

    /// The term with its undef fixed, once and for all.
    #[inline]
    pub fn settle(&self, term: Term) -> Term {
        let mut terms = [term];
        if term.has_undef() {
            self.settle_all(&mut terms);
        }
        terms[0]
    }

    #[inline]
    pub fn settle_scalar(&self, scalar: Scalar) -> Scalar {
        if !scalar.has_undef() {
            return scalar;
        }
        let mut terms = scalar.terms();
        self.settle_all(&mut terms);
        Scalar::from_terms(terms)
    }

    fn settle_all(&self, terms: &mut [Term]) {
        self.replace_undef(terms, |old| self.choose(old.why, old.about, old.usual));
    }

    /// The value with its undef at the usual value.
    pub fn first_look(&self, scalar: Scalar) -> Scalar {
        self.look(scalar, |old| old.usual)
    }

    /// The value as another use may see it, for comparison with the first.
    pub fn second_look(&self, scalar: Scalar) -> Scalar {
        self.look(scalar, |old| {
            self.record(Chosen {
                variable: Term::undef(old.usual.width()),
                why: Choice::SecondLook,
                usual: !old.usual,
                ..old
            })
        })
    }

    fn look(&self, scalar: Scalar, at: impl Fn(Chosen) -> Term) -> Scalar {
        let mut terms = scalar.terms();
        if scalar.has_undef() {
            self.replace_undef(&mut terms, at);
        }
        Scalar::from_terms(terms)
    }
}
