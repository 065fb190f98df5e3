//! An executable semantics of LLVM IR that checks and fuzzes optimizers and code generators.
#![forbid(unsafe_code)]

#[doc(hidden)]
pub mod cli;
mod pairs;

pub use pairs::Pair;
