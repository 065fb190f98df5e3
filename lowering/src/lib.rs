//! Compiles LLVM IR to x86-64 and AArch64, runs the machine code, and has the semantics judge it.
//!
//! Invariants:
//! - Code under test runs only in a confined process. Whatever it does there is a result.
//! - Whatever an ABI leaves unspecified holds garbage, and whatever it promises is checked.
//! - A failure is reported only once it has happened again, in a call made alone.
//! - A call that could not be seen to its end never counts as a success.
//!
//! A [`Backend`] makes an [`Object`], and a [`Checker`] links, runs and judges it.

#[cfg(test)]
#[macro_use]
#[path = "../tests/lowering/targets.rs"]
mod targets;

mod abi;
mod adapter;
mod backend;
mod builtin;
mod check;
mod examine;
mod executable;
mod frame;
mod harness;
mod link;
mod listing;
mod object;
mod observe;
mod relocate;
mod runner;
mod runtime;
mod target;

pub use backend::{Backend, CommandBackend, CompileError, LlvmBackend};
pub use builtin::Builtin;
pub use check::{Checker, Outcome};
pub use harness::with_adapters;
pub use irref_llvm::{CodegenOptions, Target};
pub use listing::{Line, listing};
pub use object::{Object, ObjectError};
pub use target::{data_layout, host};

/// Why nothing can be checked.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("running {0} code here takes `qemu-{0}`; install qemu-user (Debian: `apt install qemu-user`)")]
    NoEmulator(Target),
    #[error("cannot run machine code: {0}")]
    Runner(std::io::Error),
    /// The back end cannot compile anything, as when its command or an option is wrong.
    #[error("{0}")]
    Backend(String),
    #[error("the module does not define `@{0}`")]
    NoFunction(String),
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Error {
        Error::Runner(error)
    }
}
