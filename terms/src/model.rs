//! Values for variables and functions, and plain evaluation under them.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use crate::node::Op;
use crate::walk::{Images, subterms};
use crate::{Function, Term};

/// A value for every variable and function: zero, unless another was set.
///
/// A model is made of terms, and lasts no longer than their scope.
#[derive(Clone, Debug, Default)]
pub struct Model {
    values: FxHashMap<Term, Term>,
    tables: FxHashMap<u32, IndexMap<Vec<Term>, Term, FxBuildHasher>>,
}

impl Model {
    /// The constant that `term` comes to.
    pub fn eval(&self, term: Term) -> Term {
        if term.is_variable() { self.value(term) } else { self.eval_terms(&subterms(&[term])).get(term) }
    }

    /// Replaces each term by its value. What they share is evaluated once.
    pub fn eval_all(&self, terms: &mut [Term]) {
        let values = self.eval_terms(&subterms(terms));
        for term in terms {
            *term = values.get(*term);
        }
    }

    /// The values of `terms`, which list operands first.
    pub(crate) fn eval_terms(&self, terms: &[Term]) -> Images {
        Images::of(terms, |term, node, _| match node.op {
            Op::Variable(_) => Some(self.value(term)),
            Op::Apply(symbol) => Some(self.apply(Function { symbol, width: node.width }, &node.arguments())),
            _ => None,
        })
    }

    pub(crate) fn value(&self, variable: Term) -> Term {
        self.values.get(&variable).copied().unwrap_or(Term::zero(variable.width()))
    }

    /// Gives a variable a constant value.
    pub fn set(&mut self, variable: Term, value: Term) {
        assert!(value.is_const() && value.width() == variable.width(), "{variable:?} cannot be {value:?}");
        self.values.insert(variable, value);
    }

    /// The result of `function` for constant arguments.
    pub fn apply(&self, function: Function, arguments: &[Term]) -> Term {
        let entry = self.tables.get(&function.symbol).and_then(|table| table.get(arguments));
        entry.copied().unwrap_or(Term::zero(function.width))
    }

    /// Sets the result of `function` for constant arguments.
    pub fn define(&mut self, function: Function, arguments: Vec<Term>, result: Term) {
        self.tables.entry(function.symbol).or_default().insert(arguments, result);
    }

    /// Sets the value of a variable, or of an application whose arguments come to these.
    pub(crate) fn assign(&mut self, input: Term, arguments: Vec<Term>, value: Term) {
        match input.op() {
            Op::Apply(symbol) => self.define(Function { symbol, width: input.width() }, arguments, value),
            _ => self.set(input, value),
        }
    }

    /// Replaces every variable and function in `term` by its value, except the variables that stay.
    pub(crate) fn specialize(&self, term: Term, stays: impl Fn(Term) -> bool) -> Term {
        let images = Images::of(&subterms(&[term]), |term, node, _| match node.op {
            Op::Variable(_) => (!stays(term)).then(|| self.value(term)),
            Op::Apply(symbol) => {
                Some(self.look_up(Function { symbol, width: node.width }, &node.arguments()))
            }
            _ => None,
        });
        images.get(term)
    }

    /// As [`Model::apply`], for arguments that need not be constant.
    fn look_up(&self, function: Function, arguments: &[Term]) -> Term {
        if arguments.iter().all(|argument| argument.is_const()) {
            return self.apply(function, arguments);
        }
        let entries = self.table(function).into_iter().filter(|(key, _)| same_widths(key, arguments));
        entries.fold(Term::zero(function.width), |rest, (key, result)| {
            all_equal(&key, arguments).select(result, rest)
        })
    }

    /// How many results its functions have been given.
    pub(crate) fn entries(&self) -> usize {
        self.tables.values().map(IndexMap::len).sum()
    }

    /// The arguments for which `function` was given a result, each with that result.
    pub fn table(&self, function: Function) -> Vec<(Vec<Term>, Term)> {
        let entries = self.tables.get(&function.symbol).into_iter().flatten();
        entries.map(|(arguments, &result)| (arguments.clone(), result)).collect()
    }
}

/// That those of the applications which are of one function to equal arguments have equal results.
pub(crate) fn congruence(applied: &[Term]) -> Term {
    let pairs = applied.iter().enumerate().flat_map(|(i, &a)| applied[..i].iter().map(move |&b| (a, b)));
    Term::all(pairs.filter(|(a, b)| a.op() == b.op()).filter_map(|(a, b)| {
        let (x, y) = (a.node().arguments(), b.node().arguments());
        same_widths(&x, &y).then(|| all_equal(&x, &y).implies(a.equals(b)))
    }))
}

fn same_widths(a: &[Term], b: &[Term]) -> bool {
    a.iter().map(|term| term.width()).eq(b.iter().map(|term| term.width()))
}

pub(crate) fn all_equal(a: &[Term], b: &[Term]) -> Term {
    Term::all(a.iter().zip(b).map(|(a, &b)| a.equals(b)))
}
