//! `irref lower`.

use super::backend::{BackendArgs, one_of};
use super::options::{LlvmArgs, SemanticsArgs};
use super::verdicts::{VerdictArgs, Verdicts};
use super::{Status, input, parallel};
use anyhow::{Result, ensure};
use irref_campaign::{Case, Finding, Recipe, Toolchain};
use irref_llvm::Target;
use irref_lowering::{Checker, Line, Outcome, listing, with_adapters};
use irref_report::{Document, Report};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;

/// The most functions that are compiled together.
const BATCH: usize = 32;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// IR or bitcode; `-` is standard input
    file: PathBuf,
    #[arg(long, value_parser = one_of::<Target>())]
    target: Target,
    /// Check only this function [default: all that are visible from outside]
    #[arg(long = "fn", value_name = "NAME")]
    functions: Vec<String>,
    /// Print each function's disassembly and instruction count
    #[arg(long)]
    show: bool,
    /// Save each failure as a finding in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    backend: BackendArgs,
    #[command(flatten)]
    llvm: LlvmArgs,
    #[command(flatten)]
    semantics: SemanticsArgs,
    /// How many inputs to try on each function [default: 2048 to 131072, by its size]
    #[arg(long, value_name = "N", help_heading = "Budget")]
    inputs: Option<NonZeroUsize>,
    /// How many functions to check at once [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Budget")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    verdicts: VerdictArgs,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let options = self.semantics.options()?;
        let source = input::document(&self.file, &self.llvm)?;
        let (module, names) = (&source.module, self.names(&source)?);
        let toolchain = Toolchain {
            library: self.llvm.llvm.clone(),
            llc_command: self.backend.llc_cmd.clone(),
            ..Toolchain::default()
        };
        let (builtin, codegen) = (self.backend.is_builtin(), self.backend.codegen(self.target)?);
        let backend =
            toolchain.backend(builtin, &codegen, options.target_dialect.unwrap_or(options.dialect))?;
        let disassembler = self.show.then(|| toolchain.llvm()).transpose()?;
        let compiler = format!("{}, {}", backend.version(), backend.name());

        let idle = Mutex::new(Vec::new());
        let check = |names: &&[&str]| {
            let mut checker = idle.lock().expect("no panic").pop().unwrap_or_else(Checker::default);
            checker.inputs = self.inputs.map(NonZeroUsize::get);
            let outcomes = checker.check(&*backend, module, names, &options);
            idle.lock().expect("no panic").push(checker);
            outcomes
        };
        let mut verdicts = Verdicts::new(&self.verdicts);
        let mut print = |name: &str, outcome: Outcome| {
            let shown = match &outcome {
                Outcome::Verdict(verdict) => verdict.into(),
                Outcome::CompilerError(how) => irref_report::Outcome::CompilerError(how),
            };
            let mut report =
                Report { source: Some(&source), compiler: Some(&compiler), ..Report::new(name, shown) };
            if matches!(outcome, Outcome::Verdict(irref_semantics::Verdict::Fails(_)))
                && with_adapters(&*backend, module, name).is_some()
            {
                report.notes.push((
                    "adapters",
                    "the same back end compiled them, and the fault may be in one".into(),
                ));
            }
            if let Some(out) = &self.out {
                let recipe = Recipe::Lower { builtin, codegen: codegen.clone() };
                let case = Case {
                    source: module.extract(name),
                    function: name.into(),
                    recipe,
                    options: options.clone(),
                };
                if let Some(finding) = Finding::new(case, None, outcome.clone().into()) {
                    let path = finding.save(out, &toolchain)?;
                    report.notes.push((
                        "replay",
                        format!("irref replay {}", shlex::try_quote(&path.to_string_lossy())?),
                    ));
                }
            }
            // The verdict says why, where there is no code to show.
            let lines = disassembler.as_ref().and_then(|llvm| listing(&*backend, llvm, module, name).ok());
            report.listing = lines.iter().flatten().map(Line::to_string).collect();
            verdicts.add(report)
        };
        let batches: Vec<_> = names.chunks(names.len().div_ceil(16).min(BATCH)).collect();
        parallel::for_each(&batches, self.jobs, check, |names, outcomes| {
            names.iter().zip(outcomes?).try_for_each(|(name, outcome)| print(name, outcome))
        })?;
        verdicts.finish()
    }

    fn names<'d>(&self, source: &'d Document) -> Result<Vec<&'d str>> {
        if !self.functions.is_empty() {
            return self
                .functions
                .iter()
                .map(|name| Ok(&**input::subject(source, name)?.function.name()))
                .collect();
        }
        let visible = source.module.definitions().filter(|function| !function.symbol.linkage.is_local());
        let names: Vec<_> = visible.map(|function| &**function.name()).collect();
        ensure!(
            !names.is_empty(),
            "{} has no function that is visible from outside; name one with --fn",
            source.path
        );
        Ok(names)
    }
}
