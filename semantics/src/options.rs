//! What is studied, and under which rules and budget.

use crate::{Dialect, Recording};
use irref_ir::{Function, Module};
use irref_terms::Solver;
use std::sync::Arc;
use std::time::Duration;

/// A function definition, with the module that gives meaning to its names.
#[derive(Clone, Copy, Debug)]
pub struct Subject<'m> {
    pub module: &'m Module,
    pub function: &'m Function,
}

impl<'m> Subject<'m> {
    /// `None` unless the module defines the function.
    pub fn named(module: &'m Module, name: &str) -> Option<Subject<'m>> {
        let function = module.function(name).filter(|function| !function.is_declaration())?;
        Some(Subject { module, function })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effort {
    /// Try a few hundred inputs on the lanes. The solver only judges a difference that they find.
    Glance,
    /// Look for a counterexample briefly, and use the solver only where it is quick.
    Campaign,
    /// Try for a proof until the time is up.
    #[default]
    Full,
}

#[derive(Clone)]
pub struct Options {
    pub dialect: Dialect,
    /// The target's rules, where they are not the source's.
    pub target_dialect: Option<Dialect>,
    /// For one function.
    pub timeout: Duration,
    /// Whether an argument without `noundef` may be undef.
    pub undef_inputs: bool,
    /// Whether an argument without `noundef` may be poison.
    pub poison_inputs: bool,
    /// Whether a byte of the caller's memory, or one that an unknown function writes, may be poison.
    pub poison_memory: bool,
    pub effort: Effort,
    pub seed: u64,
    /// Gets what the embedded solver leaves open.
    pub solver: Option<Arc<dyn Solver>>,
    /// Real calls, whose arguments and memory are tried as inputs too.
    pub recording: Option<Arc<Recording>>,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            dialect: Dialect::LLVM,
            target_dialect: None,
            timeout: Duration::from_secs(10),
            undef_inputs: true,
            poison_inputs: true,
            poison_memory: true,
            effort: Effort::Full,
            seed: 0,
            solver: None,
            recording: None,
        }
    }
}
