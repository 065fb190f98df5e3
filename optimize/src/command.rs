//! An optimizer that is a program, such as a developer's own build of `opt`.

use crate::{Optimizer, Result, Stage, usage, whole_stage};
use irref_ir::{Module, Syntax};
use irref_llvm::{Command, Error, Llvm, Version};

#[derive(Clone, Debug)]
pub struct OutsideCommand {
    command: Command,
    passes: String,
    /// Present if the program is built on LLVM and says so.
    version: Option<Version>,
}

impl OutsideCommand {
    /// `passes` stands for `{passes}` in the command, and may be empty if there is none.
    pub fn new(command: Command, passes: &str) -> Result<OutsideCommand> {
        if passes.is_empty() && command.takes_passes() {
            return Err(usage("the command holds `{passes}`, but no pipeline was given".into()));
        }
        Ok(OutsideCommand { version: command.version(), command, passes: passes.into() })
    }
}

impl Optimizer for OutsideCommand {
    fn name(&self) -> String {
        if self.command.takes_passes() { self.passes.clone() } else { self.command.to_string() }
    }

    fn version(&self) -> String {
        let version = self.version.map(|version| format!(" (LLVM {version})"));
        format!("{}{}", self.command.program(), version.unwrap_or_default())
    }

    fn optimize(&self, module: &Module) -> Result<Module> {
        const BITCODE: &[u8] = b"BC\xc0\xde";
        let output = self.command.optimize(&module.print(self.syntax()), &self.passes)?;
        let text = if output.starts_with(BITCODE) {
            Llvm::open(None)?.to_text(&output)?
        } else {
            String::from_utf8_lossy(&output).into_owned()
        };
        if text.trim().is_empty() && !module.functions.is_empty() {
            return Err(Error::InvalidOutput("it wrote nothing to standard output".into()).into());
        }
        Ok(irref_ir::parse(&text).map_err(|error| Error::InvalidOutput(error.to_string()))?)
    }

    /// A program that does not print its passes as `opt` does is one stage.
    fn stages(&self, module: &Module) -> Result<Vec<Stage>> {
        match self.command.trace(&module.print(self.syntax()), &self.passes) {
            Ok(trace) if !trace.stages.is_empty() => Ok(trace.stages),
            _ => Ok(vec![whole_stage(self.name(), &self.optimize(module)?)]),
        }
    }

    fn syntax(&self) -> Syntax {
        self.version.map_or(Syntax::LATEST, |version| Syntax(version.major))
    }

    fn command(&self) -> Option<String> {
        Some(self.command.with_passes(&self.passes).to_string())
    }
}
