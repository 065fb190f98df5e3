//! IR to IR: LLVM's pipelines, outside commands and the built-in passes, behind one trait.
//!
//! Invariants:
//! - Everything here is on trial. Nothing in this crate knows the semantics or a dialect.
//! - A module that an optimizer of this crate returns has been verified.
#![forbid(unsafe_code)]

pub mod builtin;
mod command;
mod llvm;

pub use builtin::Builtin;
pub use command::OutsideCommand;
pub use irref_llvm::Stage;
pub use llvm::LlvmPipeline;

use irref_ir::{Module, Syntax};
use irref_llvm::{Command, Llvm};

pub trait Optimizer: Send + Sync {
    /// What is run, such as `default<O2>` or `builtin:unswitch`.
    fn name(&self) -> String;

    /// The compiler and its version, such as `LLVM 22.1.2`.
    fn version(&self) -> String;

    fn optimize(&self, module: &Module) -> Result<Module>;

    /// The module after each pass that changed it. The last is what [`Optimizer::optimize`] returns.
    ///
    /// Stages are text, since a search for blame reads few of them: see [`read`].
    fn stages(&self, module: &Module) -> Result<Vec<Stage>> {
        let output = self.optimize(module)?;
        Ok(if output == *module { Vec::new() } else { vec![whole_stage(self.name(), &output)] })
    }

    /// The spellings that the compiler reads.
    fn syntax(&self) -> Syntax {
        Syntax::LATEST
    }

    /// A shell command that does the same without irref, from standard input to standard output.
    fn command(&self) -> Option<String> {
        None
    }
}

/// The one stage of an optimizer that cannot be seen into.
fn whole_stage(pass: String, module: &Module) -> Stage {
    Stage { pass, unit: "[module]".into(), ir: module.to_string() }
}

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Compiler(#[from] irref_llvm::Error),
    /// LLVM's verifier accepts the output and irref's parser does not, which is no fault of the compiler.
    #[error("irref cannot read the compiler's output: {0}")]
    Unreadable(irref_ir::Error),
}

impl Error {
    /// Whether the compiler crashed, hung or wrote invalid IR, which is the verdict `compiler-error`.
    pub fn is_compiler_error(&self) -> bool {
        matches!(self, Error::Compiler(error) if error.is_compiler_error())
    }
}

/// Parses what a compiler wrote, such as the IR of a [`Stage`].
pub fn read(ir: &str) -> Result<Module> {
    irref_ir::parse(ir).map_err(Error::Unreadable)
}

fn usage(message: String) -> Error {
    irref_llvm::Error::Usage(message).into()
}

/// The optimizer that `--passes` and `--opt-cmd` name. `llvm` is called only if a libLLVM is needed.
pub fn select(
    passes: &str,
    command: Option<&str>,
    llvm: impl FnOnce() -> irref_llvm::Result<Llvm>,
) -> Result<Box<dyn Optimizer>> {
    Ok(match (passes.strip_prefix(builtin::PREFIX), command) {
        (Some(_), Some(_)) => return Err(usage("an outside command cannot run built-in passes".into())),
        (Some(names), None) => Box::new(Builtin::parse(names)?),
        (None, Some(command)) => Box::new(OutsideCommand::new(Command::parse(command)?, passes)?),
        (None, None) => Box::new(LlvmPipeline::new(llvm()?, passes)),
    })
}
