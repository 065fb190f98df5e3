//! The code generators on trial.

use crate::object::{Object, ObjectError};
use crate::{CodegenOptions, Target};
use irref_ir::{Module, Place, Syntax};
use irref_llvm::{Command, Llvm, Version};
use irref_semantics::{Side, Unsupported};

/// A code generator.
pub trait Backend: Send + Sync {
    fn target(&self) -> Target;

    /// The compiler and its version, such as `LLVM 22.1.2`.
    fn version(&self) -> String;

    /// What is run, such as `aarch64 O2 global-isel`.
    fn name(&self) -> String {
        self.target().to_string()
    }

    /// The release of LLVM whose spellings and data layout it uses.
    fn syntax(&self) -> Syntax {
        Syntax::LATEST
    }

    /// A shell command that does the same without irref, from standard input to standard output.
    fn command(&self) -> Option<String> {
        None
    }

    /// Compiles every function and global of `module`, which has the target's triple and data layout.
    fn compile(&self, module: &Module) -> Result<Object, CompileError>;
}

/// Why a back end gave no code.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CompileError {
    /// It crashed, hung or wrote a bad object: the verdict `compiler-error`.
    #[error("{0}")]
    Failed(String),
    /// It does not take this construct, or code with this construct cannot be loaded.
    #[error("{0}")]
    Unsupported(String),
    /// It cannot compile anything, as when its command or an option is wrong.
    #[error("{0}")]
    Unusable(String),
}

pub(crate) fn lacking(construct: String, place: Place) -> Unsupported {
    Unsupported { construct, side: Side::Source, place }
}

impl From<ObjectError> for CompileError {
    fn from(error: ObjectError) -> CompileError {
        match error {
            ObjectError::Malformed(_) => CompileError::Failed(error.to_string()),
            ObjectError::Unsupported(what) => CompileError::Unsupported(format!("machine code with {what}")),
        }
    }
}

impl From<irref_llvm::Error> for CompileError {
    fn from(error: irref_llvm::Error) -> CompileError {
        match error {
            _ if error.is_compiler_error() => CompileError::Failed(error.to_string()),
            irref_llvm::Error::Rejected(why) => CompileError::Unsupported(format!(
                "IR that the compiler rejects ({})",
                why.lines().next().unwrap_or("")
            )),
            _ => CompileError::Unusable(error.to_string()),
        }
    }
}

/// LLVM's code generator, from a libLLVM.
#[derive(Clone, Debug)]
pub struct LlvmBackend {
    pub llvm: Llvm,
    pub options: CodegenOptions,
}

impl Backend for LlvmBackend {
    fn target(&self) -> Target {
        self.options.target
    }

    fn version(&self) -> String {
        format!("LLVM {}", self.llvm.version())
    }

    fn name(&self) -> String {
        let CodegenOptions { target, cpu, features, level, selector, .. } = &self.options;
        let words = [&target.to_string(), &level.to_string(), &selector.to_string(), cpu, features];
        words.into_iter().filter(|word| !word.is_empty()).cloned().collect::<Vec<_>>().join(" ")
    }

    fn syntax(&self) -> Syntax {
        Syntax(self.llvm.version().major)
    }

    fn command(&self) -> Option<String> {
        let llc = Command::parse("llc -filetype=obj").ok()?;
        Some(
            llc.with_arguments(&self.options.llc_arguments()).with_arguments(self.llvm.options()).to_string(),
        )
    }

    fn compile(&self, module: &Module) -> Result<Object, CompileError> {
        let text = module.print(self.syntax());
        Ok(Object::parse(self.target(), &self.llvm.compile(&text, &self.options)?)?)
    }
}

/// Any compiler that reads IR on standard input and writes an ELF object to standard output.
#[derive(Clone, Debug)]
pub struct CommandBackend {
    target: Target,
    command: Command,
    version: Option<Version>,
}

impl CommandBackend {
    /// Asks the command for its version of LLVM, so as to give it IR that it can read.
    pub fn new(target: Target, command: Command) -> CommandBackend {
        CommandBackend { target, version: command.version(), command }
    }
}

impl Backend for CommandBackend {
    fn target(&self) -> Target {
        self.target
    }

    fn version(&self) -> String {
        self.version.map_or_else(|| "an outside command".into(), |version| format!("LLVM {version}"))
    }

    fn name(&self) -> String {
        self.command.to_string()
    }

    fn syntax(&self) -> Syntax {
        self.version.map_or(Syntax::LATEST, |version| Syntax(version.major))
    }

    fn command(&self) -> Option<String> {
        Some(self.command.to_string())
    }

    fn compile(&self, module: &Module) -> Result<Object, CompileError> {
        Ok(Object::parse(self.target, &self.command.run(module.print(self.syntax()).as_bytes())?)?)
    }
}
