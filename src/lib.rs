//! An executable semantics of LLVM IR that checks and fuzzes optimizers and code generators.
#![forbid(unsafe_code)]

pub mod advice;
#[doc(hidden)]
pub mod cli;
mod lit;
mod pairs;
mod solver;
mod widths;

pub use pairs::Pair;
pub use solver::SolverCommand;
