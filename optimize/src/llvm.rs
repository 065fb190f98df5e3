//! A pipeline of a libLLVM.

use crate::{Optimizer, Result, Stage, read};
use irref_ir::{Module, Syntax};
use irref_llvm::Llvm;

#[derive(Clone, Debug)]
pub struct LlvmPipeline {
    llvm: Llvm,
    pipeline: String,
}

impl LlvmPipeline {
    /// A bad pipeline shows when it is first run.
    pub fn new(llvm: Llvm, pipeline: &str) -> LlvmPipeline {
        LlvmPipeline { llvm, pipeline: pipeline.into() }
    }
}

impl Optimizer for LlvmPipeline {
    fn name(&self) -> String {
        self.pipeline.clone()
    }

    fn version(&self) -> String {
        format!("LLVM {}", self.llvm.version())
    }

    fn optimize(&self, module: &Module) -> Result<Module> {
        let output = self.llvm.optimize(&module.print(self.syntax()), &self.pipeline)?;
        // LLVM's verifier misses some faults that its parser does not.
        read(&output).map_err(|error| match self.llvm.to_text(output.as_bytes()) {
            Err(irref_llvm::Error::Rejected(why)) => irref_llvm::Error::InvalidOutput(why).into(),
            _ => error,
        })
    }

    fn stages(&self, module: &Module) -> Result<Vec<Stage>> {
        Ok(self.llvm.trace(&module.print(self.syntax()), &self.pipeline)?.stages)
    }

    fn syntax(&self) -> Syntax {
        Syntax(self.llvm.version().major)
    }

    fn command(&self) -> Option<String> {
        let passes = shlex::try_quote(&self.llvm.spell(&self.pipeline)).ok()?.into_owned();
        // No option that LLVM knows needs quotes for its name, so only values get them.
        let option = |option: &String| match option.split_once('=') {
            Some((name, value)) => Some(format!(" {name}={}", shlex::try_quote(value).ok()?)),
            None => Some(format!(" {option}")),
        };
        let options: Option<String> = self.llvm.options().iter().map(option).collect();
        Some(format!("opt -S -passes={passes}{}", options?))
    }
}
