//! Bit-vector terms for irref, their evaluation on SIMD lanes, and a solver. This crate knows no IR.
//!
//! Invariants:
//! - Every operation is total, with the meaning that SMT-LIB gives it. A boolean is a 1-bit term.
//! - Terms are simplified as they are made and then hash-consed, so `==` is a cheap, sound and
//!   incomplete test of equivalence. A term without variables is always a constant.
//! - Constants of up to 64 bits touch neither the arena nor the heap.
//! - Nothing recurses on the depth of a term.
//! - A model is checked by plain evaluation before it is returned.
#![forbid(unsafe_code)]

mod arena;
mod clock;
mod facts;
mod float;
mod fold;
mod integers;
mod invert;
mod lanes;
mod model;
mod node;
mod operators;
mod quantified;
mod rewrite;
mod sat;
mod shrink;
mod smtlib;
mod solve;
mod term;
#[cfg(test)]
mod testing;
mod walk;
mod word;

pub use arena::{live_terms, scope};
pub use clock::Moment;
pub use float::{Format, Rounding};
pub use lanes::{Counts, InstructionSet, Values, count_models, sample};
pub use model::Model;
pub use num_bigint::BigUint;
pub use quantified::{Query, pair_off, solve_query};
pub use shrink::{simplify_model, simplify_query_model};
pub use smtlib::Solver;
pub use solve::{Answer, Budget, solve};
pub use term::{Function, Hint, Term};
pub use walk::{substitute, substitute_undef, variables};
