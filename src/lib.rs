//! An executable semantics of LLVM IR that checks and fuzzes optimizers and code generators.
//!
//! This crate is the `irref` command, and the way into the crates behind it.
//!
//! Invariants:
//! - `fails` comes with a counterexample that replays, and `proved` covers every input and every choice.
//! - Nothing outside the command prints.
//!
//! # Checking a rewrite
//!
//! ```
//! use irref::{Comparison, Options};
//!
//! let source = irref::parse("define i8 @f(i8 %x) { %r = add i8 %x, 1  ret i8 %r }")?;
//! let target = irref::parse("define i8 @f(i8 %x) { %r = add nsw i8 %x, 1  ret i8 %r }")?;
//!
//! let comparison = Comparison::new(&source, &target, &Options::default())?;
//! assert!(!comparison.holds());
//! assert!(comparison.to_string().contains("%x = 127"));
//! assert!(Comparison::new(&target, &source, &Options::default())?.holds());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Listing behaviours
//!
//! ```
//! use irref::{Dialect, Options, Subject, ir::Constant, semantics::End};
//!
//! let module = irref::parse("define i8 @f(i8 %x) { %r = udiv i8 1, %x  ret i8 %r }")?;
//! let options = Options { dialect: Dialect::preset("java")?, ..Options::default() };
//! let f = Subject::named(&module, "f").expect("it is defined");
//!
//! let set = irref::run(f, &[Constant::Int(0.into())], &options)?;
//! assert_eq!(set.behaviours[0].end, End::Trap);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Checking your own compiler
//!
//! Implement [`optimize::Optimizer`] for a pass, and hand it to a [`campaign::Campaign`]: see
//! `examples/own_pass.rs`. Implement [`lowering::Backend`] for a code generator, and hand it to a
//! [`lowering::Checker`]: see `examples/own_backend.rs`.
#![forbid(unsafe_code)]

pub mod advice;
#[doc(hidden)]
pub mod cli;
mod comparison;
mod lit;
mod pairs;
mod solver;
mod widths;

pub use comparison::Comparison;
pub use irref_campaign as campaign;
pub use irref_ir::{self as ir, Module, parse};
pub use irref_llvm as llvm;
pub use irref_lowering as lowering;
pub use irref_optimize as optimize;
pub use irref_report as report;
pub use irref_semantics::{self as semantics, Dialect, Options, Subject, Verdict, check, run};
pub use pairs::Pair;
pub use solver::SolverCommand;
