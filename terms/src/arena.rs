//! The thread's store of hash-consed terms.

use std::cell::RefCell;

use indexmap::{IndexMap, IndexSet};
use num_bigint::BigUint;
use rustc_hash::FxBuildHasher;

use crate::facts::Facts;
use crate::node::Node;
use crate::{Hint, Term};

struct Entry {
    /// What the node simplifies to: often the term that this very entry stands for.
    term: Term,
    facts: Facts,
}

/// Everything only grows at its end, so that a scope is undone by popping.
struct Arena {
    nodes: IndexMap<Node, Entry, FxBuildHasher>,
    /// Constants of more than 128 bits.
    numbers: IndexSet<BigUint, FxBuildHasher>,
    /// One for each variable and function.
    symbols: Vec<Hint>,
}

thread_local! {
    static ARENA: RefCell<Arena> = const {
        RefCell::new(Arena {
            nodes: IndexMap::with_hasher(FxBuildHasher),
            numbers: IndexSet::with_hasher(FxBuildHasher),
            symbols: Vec::new(),
        })
    };
}

/// The arena's sizes, to which it returns when this is dropped.
struct Mark([usize; 3]);

impl Drop for Mark {
    fn drop(&mut self) {
        let [nodes, numbers, symbols] = self.0;
        ARENA.with_borrow_mut(|arena| {
            // Unlike `truncate`, this takes no time in proportion to the capacity.
            while arena.nodes.len() > nodes {
                arena.nodes.pop();
            }
            while arena.numbers.len() > numbers {
                arena.numbers.pop();
            }
            arena.symbols.truncate(symbols);
        });
    }
}

/// Runs `f`, then drops the terms and functions that it made. Older ones stay valid, and so do
/// constants below 2^64. Scopes nest.
pub fn scope<R>(f: impl FnOnce() -> R) -> R {
    let _mark = ARENA.with_borrow(|a| Mark([a.nodes.len(), a.numbers.len(), a.symbols.len()]));
    f()
}

/// How many terms this thread holds. Each takes about 200 bytes.
pub fn live_terms() -> usize {
    ARENA.with_borrow(|arena| arena.nodes.len())
}

/// Whether a search that makes terms as it goes must stop, to stay within about 800 MB.
pub(crate) fn is_full() -> bool {
    live_terms() > 4_000_000
}

pub(crate) fn node(index: usize) -> Node {
    ARENA.with_borrow(|arena| *arena.nodes.get_index(index).expect("a term outlived its scope").0)
}

pub(crate) fn facts(index: usize) -> Facts {
    ARENA.with_borrow(|arena| arena.nodes[index].facts)
}

/// What `node` came to when it was last built.
pub(crate) fn find(node: &Node) -> Option<Term> {
    ARENA.with_borrow(|arena| arena.nodes.get(node).map(|entry| entry.term))
}

/// Makes a term of `node` as it stands, or records that it simplifies to `simpler`.
pub(crate) fn insert(node: Node, facts: Facts, simpler: Option<Term>) -> Term {
    ARENA.with_borrow_mut(|arena| {
        let term = simpler.unwrap_or_else(|| Term::stored(&node, arena.nodes.len()));
        arena.nodes.entry(node).or_insert(Entry { term, facts }).term
    })
}

pub(crate) fn insert_number(number: BigUint) -> usize {
    ARENA.with_borrow_mut(|arena| arena.numbers.insert_full(number).0)
}

pub(crate) fn number(index: usize) -> BigUint {
    ARENA.with_borrow(|arena| arena.numbers[index].clone())
}

pub(crate) fn new_symbol(hint: Hint) -> u32 {
    ARENA.with_borrow_mut(|arena| {
        arena.symbols.push(hint);
        arena.symbols.len() as u32 - 1
    })
}

pub(crate) fn hint(symbol: u32) -> Hint {
    ARENA.with_borrow(|arena| arena.symbols[symbol as usize])
}
