//! Verdicts and behaviour sets, written for people, for scripts, and as conformance tests.
//!
//! Invariants:
//! - Everything here returns text and prints none.
//! - A report says only what its verdict holds.
//! - No control character of the input reaches a terminal, except in the output of a program that is run.
#![forbid(unsafe_code)]

mod behaviour;
mod diagnostic;
pub mod directive;
mod document;
mod json;
mod run;
mod verdict;

pub use diagnostic::{Style, printable};
pub use document::{Document, InvalidIr};
pub use run::RunReport;
pub use verdict::{Outcome, Report};
