//! The behaviours of LLVM IR, and refinement between them.
#![forbid(unsafe_code)]

mod dialect;
mod dialect_file;
#[path = "world/inputs.rs"]
#[allow(dead_code)]
mod inputs;
mod options;
#[path = "oracle/trial.rs"]
mod trial;
mod verdict;

pub use dialect::{Dialect, DialectError, PRESETS, RULES, Rule, Setting};
pub use dialect_file::DialectFileError;
pub use inputs::Inputs;
pub use options::{Effort, Options, Subject};
pub use trial::{Ending, Exchange, Observed, Region, Trial, WINDOW};
pub use verdict::*;

use irref_ir::{Constant, Function, Place};

fn unsupported() -> Unsupported {
    Unsupported { construct: "any instruction".into(), side: Side::Source, place: Place::default() }
}

/// Whether the target refines the source.
pub fn check(_source: Subject, _target: Subject, _options: &Options) -> Verdict {
    Verdict::Unsupported(unsupported())
}

/// As [`check`], on one input.
pub fn replay(_source: Subject, _target: Subject, _inputs: &Inputs, _options: &Options) -> Verdict {
    Verdict::Unsupported(unsupported())
}

/// Every behaviour of a function, given a constant for each parameter.
pub fn run(_: Subject, _arguments: &[Constant], _: &Options) -> Result<BehaviourSet, Unsupported> {
    Err(unsupported())
}

/// Some of the calls that a program made, each with its arguments and the memory that they reach.
#[derive(Debug, Default)]
pub struct Recording {}

/// Runs a `main` or a test, and records its calls.
pub fn record(_driver: Subject, _options: &Options) -> Result<Recording, Unsupported> {
    Err(unsupported())
}

/// Whether a declared function has a meaning of its own, as intrinsics, `malloc` and `printf` do.
pub fn is_modelled(function: &Function) -> bool {
    function.name().starts_with("llvm.")
}

/// The arguments of a `printf`, one by one.
pub trait Printable {
    fn integer(&mut self) -> Option<u64>;
    fn double(&mut self) -> Option<f64>;
    /// The string that the next argument points at, up to its NUL or to `limit` bytes.
    fn string(&mut self, limit: usize) -> Option<Vec<u8>>;
}

/// What `printf` prints. `None` if an argument is missing or a conversion is not modelled.
pub fn printf(_format: &[u8], _arguments: &mut dyn Printable) -> Option<Vec<u8>> {
    None
}

/// Makes up inputs for a function's machine code, and judges what it does with them.
pub struct Oracle<'m>(Subject<'m>);

impl<'m> Oracle<'m> {
    /// `address` tells where each global variable and function of the module was loaded.
    pub fn new(
        subject: Subject<'m>,
        _options: &Options,
        _address: &dyn Fn(&str) -> Option<u64>,
    ) -> Result<Oracle<'m>, Unsupported> {
        Ok(Oracle(subject))
    }

    /// Tries `count` more inputs, and returns those on which the source binds the code.
    pub fn trials(&mut self, _count: usize) -> Result<Vec<Trial>, Unsupported> {
        Err(Unsupported { place: self.0.function.symbol.place, ..unsupported() })
    }

    /// The trial of a counterexample. `None` if the source does not bind the code there.
    pub fn trial(&mut self, _inputs: &Inputs) -> Option<Trial> {
        None
    }

    /// `None` if the source allows what was observed. Otherwise `Fails` or `Inconclusive`.
    pub fn judge(&mut self, _trial: &Trial, _observed: &Observed) -> Option<Verdict> {
        Some(Verdict::Unsupported(unsupported()))
    }

    /// The verdict if no trial is judged wrong: `Tested`, or `Inconclusive` if none was defined.
    pub fn verdict(&self) -> Verdict {
        Verdict::Unsupported(unsupported())
    }
}
