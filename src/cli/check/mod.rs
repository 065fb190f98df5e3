//! `irref check`.

mod judge;
mod pipeline;
mod select;

use super::options::{CompilerArgs, SemanticsArgs};
use super::verdicts::{VerdictArgs, Verdicts};
use super::{Status, input};
use crate::Pair;
use anyhow::{Context, Result, anyhow, ensure};
use irref_ir::Module;
use irref_report::Document;
use irref_semantics::Options;
use judge::Judge;
use std::num::NonZeroUsize;
use std::ops::RangeInclusive;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// IR or bitcode; `-` is standard input. Alone, it holds @src and @tgt, or lit RUN lines
    source: PathBuf,
    /// The module whose functions are to refine their namesakes in SOURCE
    target: Option<PathBuf>,
    /// Check only this function; may be given again
    #[arg(long = "fn", value_name = "NAME")]
    functions: Vec<String>,
    /// The source function
    #[arg(long, value_name = "NAME", requires = "tgt_fn", conflicts_with = "functions")]
    src_fn: Option<String>,
    /// The function that is to refine --src-fn
    #[arg(long, value_name = "NAME", requires = "src_fn")]
    tgt_fn: Option<String>,
    /// Make the target by an LLVM pipeline, such as instcombine or 'default<O2>', or by builtin:NAME,NAME
    #[arg(long, value_name = "PIPELINE", conflicts_with_all = ["target", "src_fn"])]
    passes: Option<String>,
    /// Take the pipelines from the RUN lines, even if the file holds @src and @tgt
    #[arg(long, conflicts_with_all = ["target", "src_fn", "passes"])]
    lit: bool,
    /// Check after every pass, and name the first that breaks refinement
    #[arg(long, conflicts_with_all = ["target", "src_fn"])]
    each_pass: bool,
    /// Repeat each integer rewrite at these bit widths [default: 1-16,32,64]
    #[arg(long, value_name = "LIST", num_args = 0.., require_equals = true, value_delimiter = ',',
          default_missing_values = ["1-16", "32", "64"], value_parser = widths)]
    widths: Vec<RangeInclusive<u32>>,
    /// List the flags that the source does not need, and those that the target could carry
    #[arg(long)]
    flags: bool,
    /// Look for an edit that would mend a rewrite that fails [default: true, but false with --json]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    hints: Option<bool>,
    /// Run this function of the source, and try the arguments and memory of its calls as inputs
    #[arg(long, value_name = "NAME")]
    driver: Option<String>,
    /// Save each failure as a finding in this folder
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    compiler: CompilerArgs,
    #[command(flatten)]
    semantics: SemanticsArgs,
    /// How many functions to check at once [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Budget")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    verdicts: VerdictArgs,
}

/// `8`, or `1-16`.
fn widths(text: &str) -> Result<RangeInclusive<u32>> {
    const WIDEST: u32 = 1024;
    let (low, high) = text.split_once('-').unwrap_or((text, text));
    let range = low
        .parse()
        .ok()
        .zip(high.parse().ok())
        .filter(|&(low, high)| 1 <= low && low <= high && high <= WIDEST);
    range
        .map(|(low, high)| low..=high)
        .with_context(|| format!("expected widths from 1 to {WIDEST}, such as 1-8,32"))
}

/// LLVM takes a missing data layout from the triple. So a target that has gained one was made under it.
fn adopt_layout(source: &mut Module, target: &Module) {
    if source.data_layout.is_none() && source.triple.is_some() {
        source.data_layout.clone_from(&target.data_layout);
    }
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        ensure!(
            self.source != *"-" || self.target != Some("-".into()),
            "standard input can be read only once"
        );
        let mut source = input::document(&self.source, &self.compiler.library)?;
        let options = self.options(&source)?;
        let mut verdicts = Verdicts::new(&self.verdicts);
        let (toolchain, is_paired) =
            (self.compiler.toolchain()?, self.target.is_some() || self.src_fn.is_some());
        ensure!(
            !is_paired || toolchain.opt_command.is_none(),
            "--opt-cmd makes the target, so none can be given"
        );
        let is_compiled =
            self.passes.is_some() || self.lit || self.each_pass || toolchain.opt_command.is_some();
        if is_paired || !is_compiled && !Pair::within(&source.module).is_empty() {
            let other =
                self.target.as_ref().map(|path| input::document(path, &self.compiler.library)).transpose()?;
            other.iter().for_each(|target| adopt_layout(&mut source.module, &target.module));
            let pairs = self.given_pairs(&source, other.as_ref())?;
            let judge = Judge { args: &self, options: &options, toolchain: &toolchain, compiler: None };
            judge.pairs(&pairs, &source, other.as_ref().unwrap_or(&source), &mut verdicts)?;
        } else {
            self.check_pipelines(&mut source, &toolchain, &options, &mut verdicts)?;
        }
        verdicts.finish()
    }

    fn options(&self, source: &Document) -> Result<Options> {
        let mut options = self.semantics.options()?;
        if let Some(name) = &self.driver {
            let recording = irref_semantics::record(input::subject(source, name)?, &options);
            options.recording = Some(
                recording.map_err(|what| anyhow!("cannot run the driver: {what} is not supported"))?.into(),
            );
        }
        Ok(options)
    }
}
