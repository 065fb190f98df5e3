//! The compilers on trial. A [`Recipe`] says what to ask of one and may come from anyone's finding; a
//! [`Toolchain`] says which programs and libraries may run, and only ever comes from the user.

use crate::pipelines::vectorizer_options;
use crate::trial::Compiler;
use crate::{Error, Result};
use irref_llvm::{CodegenOptions, Command, Limits, Llvm};
use irref_lowering::{Backend, Builtin, CommandBackend, LlvmBackend};
use irref_optimize::{Optimizer, OutsideCommand};
use irref_semantics::Dialect;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// How a target is made from a source.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Recipe {
    /// It was given. `target_function` is its name there.
    Pair {
        target_function: String,
    },
    Optimize {
        passes: String,
        eager_vectorizers: bool,
    },
    Lower {
        builtin: bool,
        codegen: CodegenOptions,
    },
}

impl Recipe {
    /// An LLVM pipeline, or `builtin:NAME,NAME`.
    pub fn passes(passes: &str) -> Recipe {
        Recipe::Optimize { passes: passes.into(), eager_vectorizers: false }
    }

    pub(crate) fn codegen_mut(&mut self) -> Option<&mut CodegenOptions> {
        match self {
            Recipe::Lower { codegen, .. } => Some(codegen),
            _ => None,
        }
    }
}

impl fmt::Display for Recipe {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Recipe::Pair { .. } => f.write_str("a pair of files"),
            Recipe::Optimize { passes, .. } if passes.is_empty() => f.write_str("the command"),
            Recipe::Optimize { passes, .. } => f.write_str(passes),
            Recipe::Lower { builtin: true, codegen } => write!(f, "{} builtin", codegen.target),
            Recipe::Lower { codegen, .. } => write!(f, "{} {}", codegen.target, codegen.selector),
        }
    }
}

#[derive(Clone, Default)]
pub struct Toolchain {
    /// A libLLVM, in place of the first that is found.
    pub library: Option<PathBuf>,
    /// Options of LLVM's own, such as `-slp-threshold=-100`.
    pub llvm_options: Vec<String>,
    pub opt_command: Option<Command>,
    pub llc_command: Option<Command>,
    /// An optimizer in this process, which stands for every pipeline.
    pub optimizer: Option<Arc<dyn Optimizer>>,
    /// The caps on each run of the libLLVM.
    pub limits: Limits,
    /// The library, if it is open already. It is opened when it is first needed.
    pub llvm: OnceLock<Llvm>,
}

impl Toolchain {
    pub fn llvm(&self) -> irref_llvm::Result<Llvm> {
        let llvm = match self.llvm.get() {
            Some(llvm) => llvm,
            None => {
                let llvm = Llvm::open(self.library.as_deref())?.with_options(&self.llvm_options)?;
                self.llvm.get_or_init(|| llvm)
            }
        };
        Ok(llvm.with_limits(self.limits))
    }

    pub fn optimizer(&self, passes: &str, eager_vectorizers: bool) -> Result<Arc<dyn Optimizer>> {
        let options = vectorizer_options(eager_vectorizers);
        Ok(match (&self.optimizer, &self.opt_command) {
            (Some(optimizer), _) => optimizer.clone(),
            (_, Some(command)) => Arc::new(OutsideCommand::new(command.with_arguments(options), passes)?),
            _ => irref_optimize::select(passes, None, || self.llvm()?.with_options(options))?.into(),
        })
    }

    /// The built-in back ends compile by the rules of `dialect`.
    pub fn backend(
        &self,
        builtin: bool,
        codegen: &CodegenOptions,
        dialect: Dialect,
    ) -> Result<Arc<dyn Backend>> {
        Ok(match &self.llc_command {
            _ if builtin => Arc::new(Builtin::new(codegen.target, dialect)),
            Some(command) => Arc::new(CommandBackend::new(codegen.target, command.clone())),
            None => Arc::new(LlvmBackend { llvm: self.llvm()?, options: codegen.clone() }),
        })
    }

    pub(crate) fn compiler(&self, recipe: &Recipe, dialect: Dialect) -> Result<Compiler> {
        match recipe {
            Recipe::Pair { .. } => Err(Error::NoCompiler),
            Recipe::Optimize { passes, eager_vectorizers } => {
                self.optimizer(passes, *eager_vectorizers).map(Compiler::Optimizer)
            }
            Recipe::Lower { builtin, codegen } => {
                self.backend(*builtin, codegen, dialect).map(Compiler::Backend)
            }
        }
    }

    /// What an optimizer writes for the text `source`, in its own spelling.
    pub(crate) fn output(&self, recipe: &Recipe, source: &str) -> Option<String> {
        let Recipe::Optimize { passes, eager_vectorizers } = recipe else { return None };
        let options = vectorizer_options(*eager_vectorizers);
        match &self.opt_command {
            Some(command) => {
                String::from_utf8(command.with_arguments(options).optimize(source, passes).ok()?).ok()
            }
            None => self.llvm().ok()?.with_options(options).ok()?.optimize(source, passes).ok(),
        }
    }

    /// The outside command that would follow `recipe`, if any would.
    pub(crate) fn command_for(&self, recipe: &Recipe) -> Option<&Command> {
        match recipe {
            Recipe::Optimize { .. } => self.opt_command.as_ref(),
            Recipe::Lower { builtin: false, .. } => self.llc_command.as_ref(),
            _ => None,
        }
    }

    /// Refuses to let the default LLVM stand in unasked for an outside `command`.
    pub(crate) fn require_choice(&self, recipe: &Recipe, command: &str) -> Result<()> {
        if self.command_for(recipe).is_some() || self.library.is_some() || self.optimizer.is_some() {
            return Ok(());
        }
        let option = if matches!(recipe, Recipe::Lower { .. }) { "--llc-cmd" } else { "--opt-cmd" };
        Err(Error::CommandNotGiven { command: command.escape_debug().to_string(), option })
    }
}
