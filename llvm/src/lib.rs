//! The compilers on trial, at arm's length: a libLLVM in worker processes, or an outside command.
//!
//! Invariants:
//! - No code of a compiler runs in this process. A crash, a hang or a runaway allocation is an [`Error`],
//!   and the next request gets a new worker.
//! - No process started here outlives this one.
//! - IR passes through as text: this crate neither parses it nor gives it a meaning.
//!
//! ```
//! let llvm = irref_llvm::Llvm::open(None)?;
//! let ir = "define i8 @f(i8 %x) {\n  %y = sub i8 %x, %x\n  ret i8 %y\n}";
//! assert!(llvm.optimize(ir, "instcombine")?.contains("ret i8 0"));
//! # Ok::<(), irref_llvm::Error>(())
//! ```

mod codegen;
mod command;
mod discover;
mod error;
mod library;
mod pipeline;
mod process;
mod protocol;
mod worker;

pub use codegen::{CodegenOptions, MachineInstruction, OptLevel, Relocation, Selector, Target};
pub use command::Command;
pub use discover::libraries;
pub use error::{Error, HANG, Result};
pub use library::{Llvm, Version};
pub use pipeline::{Stage, Trace};
pub use process::{Limits, cpu_time};
