//! Making the target with an optimizer.

use super::{Args, Judge, adopt_layout};
use crate::cli::verdicts::Verdicts;
use crate::cli::{console, input, parallel};
use crate::{Pair, lit};
use anyhow::{Result, ensure};
use irref_campaign::{Ruling, Toolchain};
use irref_ir::Syntax;
use irref_optimize::Optimizer;
use irref_report::Document;
use irref_semantics::Options;
use std::sync::OnceLock;

impl Args {
    /// Checks the pipeline that the options name, or else each one in the file's `RUN:` lines.
    pub(super) fn check_pipelines(
        &self,
        source: &mut Document,
        toolchain: &Toolchain,
        options: &Options,
        verdicts: &mut Verdicts,
    ) -> Result<()> {
        let mut check = |source: &mut Document, toolchain: &Toolchain, passes: &str, is_one_of_many: bool| {
            let optimizer = toolchain.optimizer(passes, false)?;
            let version = optimizer.version();
            let optimizer = Some(Compiler { optimizer: &*optimizer, version, passes, is_one_of_many });
            Judge { args: self, options, toolchain, compiler: optimizer }.compile(source, verdicts)
        };
        let is_whole_command = toolchain.opt_command.as_ref().is_some_and(|command| !command.takes_passes());
        if let Some(passes) = self.passes.as_deref().or(is_whole_command.then_some("")) {
            return check(source, toolchain, passes, false);
        }
        let runs = lit::runs(&source.text);
        ensure!(
            !runs.is_empty(),
            "{} has no `@src` with a `@tgt` and no `RUN:` line with `opt -passes=`, so give a second file, --passes, or --src-fn and --tgt-fn; {}",
            source.path,
            input::definitions(&source.module)
        );
        // Some of `opt`'s options are its own, and unknown to the library.
        let library = toolchain.opt_command.is_none().then(|| toolchain.clone().llvm()).transpose()?;
        let is_known =
            |option: &String| library.as_ref().is_none_or(|llvm| llvm.with_options(&[option]).is_ok());
        for run in &runs {
            let (known, unknown): (Vec<_>, Vec<_>) = run.options.iter().cloned().partition(is_known);
            for option in run.ignored.iter().chain(&unknown) {
                console::warn(&format!("the `RUN:` line's option `{option}` is not taken"));
            }
            let (mut source, mut toolchain) = (source.clone(), toolchain.clone());
            run.retarget(&mut source.module);
            toolchain.opt_command = toolchain.opt_command.map(|command| command.with_arguments(&known));
            toolchain.llvm = library
                .as_ref()
                .map(|llvm| llvm.with_options(&known))
                .transpose()?
                .map_or_else(OnceLock::new, OnceLock::from);
            check(&mut source, &toolchain, &run.passes, runs.len() > 1)?;
        }
        Ok(())
    }
}

/// The optimizer on trial.
pub(super) struct Compiler<'a> {
    pub optimizer: &'a dyn Optimizer,
    pub version: String,
    pub passes: &'a str,
    /// Whether other pipelines are checked too, so that every report must name its own.
    pub is_one_of_many: bool,
}

impl Judge<'_> {
    fn compile(&self, source: &mut Document, verdicts: &mut Verdicts) -> Result<()> {
        let Compiler { optimizer, .. } = self.compiler.as_ref().expect("there is an optimizer");
        let path = format!("{} after {}", source.path, optimizer.name());
        let error = match optimizer.optimize(&source.module) {
            Ok(module) => {
                adopt_layout(&mut source.module, &module);
                let target = Document::printed(path, &module, Syntax::LATEST)?;
                return self.pairs(&self.args.namesakes(source, &target)?, source, &target, verdicts);
            }
            Err(error) if error.is_compiler_error() => error,
            Err(error) => return Err(error.into()),
        };
        // Some of the functions are to blame, and the others still get their verdicts.
        let (source, functions) = (&*source, self.args.namesakes(source, source)?);
        let mut outputs = Vec::new();
        if functions.len() > 1 || !self.args.functions.is_empty() {
            let alone = |pair: &Pair| optimizer.optimize(&source.module.extract(pair.name()));
            parallel::for_each(&functions, self.args.jobs, alone, |_, output| {
                outputs.push(output);
                Ok(())
            })?;
        }
        if outputs.iter().all(Result::is_ok) {
            outputs.splice(..outputs.len().min(1), [Err(error)]);
        }
        for (pair, output) in functions.iter().zip(outputs) {
            match output {
                Ok(module) => {
                    let target = Document::printed(&path, &module, Syntax::LATEST)?;
                    let mut pairs = Pair::across(&source.module, &target.module);
                    pairs.retain(|other| other.name() == pair.name());
                    self.pairs(&pairs, source, &target, verdicts)?;
                }
                Err(error) if error.is_compiler_error() => {
                    self.rule(pair, Ruling::CompilerError(error.to_string()).into(), source, None, verdicts)?;
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }
}
