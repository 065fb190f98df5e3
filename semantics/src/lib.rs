//! The behaviours of LLVM IR, and refinement between them.
//!
//! Invariants:
//! - Each rule is written once, over terms. Constants fold, so the same code is the concrete interpreter.
//! - `Fails` comes only from a concrete run of both programs, in which no choice of the source explains the
//!   target. `Proved` comes only from a run that covers every input and follows every path to its end.
//! - This crate does no I/O and never calls LLVM.
#![forbid(unsafe_code)]

#[cfg(test)]
mod brute_force;
mod choice;
mod dialect;
mod dialect_file;
mod machine;
mod memory;
mod options;
mod oracle;
mod program;
mod record;
mod refinement;
mod report;
mod rules;
mod run;
mod value;
mod verdict;
mod world;

pub use dialect::{Dialect, DialectError, PRESETS, RULES, Rule, Setting};
pub use dialect_file::DialectFileError;
pub use irref_terms::Solver;
pub use options::{Effort, Options, Subject};
pub use oracle::{ACTIVE_CALLS, Ending, Exchange, Observed, Oracle, Region, Trial, WINDOW, is_modelled};
pub use record::{Recording, record};
pub use refinement::{check, is_identical, replay};
pub use rules::{Printable, printf};
pub use run::{run, run_lucky};
pub use verdict::*;
pub use world::Inputs;
