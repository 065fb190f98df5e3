//! `irref check`.

use super::options::{LlvmArgs, SemanticsArgs};
use super::verdicts::{VerdictArgs, Verdicts};
use super::{Status, input, parallel};
use crate::Pair;
use anyhow::{Result, ensure};
use irref_report::Report;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// IR or bitcode; `-` is standard input. Alone, it holds @src and @tgt, or lit RUN lines
    source: PathBuf,
    /// The module whose functions are to refine their namesakes in SOURCE
    target: Option<PathBuf>,
    /// Check only this function
    #[arg(long = "fn", value_name = "NAME")]
    functions: Vec<String>,
    /// The source function
    #[arg(long, value_name = "NAME", requires = "tgt_fn", conflicts_with = "functions")]
    src_fn: Option<String>,
    /// The function that is to refine --src-fn
    #[arg(long, value_name = "NAME", requires = "src_fn")]
    tgt_fn: Option<String>,
    #[command(flatten)]
    llvm: LlvmArgs,
    #[command(flatten)]
    semantics: SemanticsArgs,
    /// How many functions to check at once [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Budget")]
    jobs: Option<NonZeroUsize>,
    #[command(flatten)]
    verdicts: VerdictArgs,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let options = self.semantics.options()?;
        let source = input::document(&self.source, &self.llvm)?;
        let other = self.target.as_ref().map(|path| input::document(path, &self.llvm)).transpose()?;
        let target = other.as_ref().unwrap_or(&source);
        let mut pairs = match (&self.src_fn, &self.tgt_fn, &other) {
            (Some(old), Some(new), _) => vec![Pair {
                source: input::subject(&source, old)?,
                target: Some(input::subject(target, new)?),
            }],
            (.., Some(_)) => Pair::across(&source.module, &target.module),
            (.., None) => Pair::within(&source.module),
        };
        pairs.retain(|pair| {
            self.functions.is_empty() || self.functions.iter().any(|name| name == pair.name())
        });
        ensure!(!pairs.is_empty(), "there is nothing to check");
        let mut verdicts = Verdicts::new(&self.verdicts);
        parallel::for_each(
            &pairs,
            self.jobs,
            |pair| pair.check(&options),
            |pair, verdict| {
                verdicts.add(Report {
                    source: Some(&source),
                    target: Some(target),
                    ..Report::new(pair.name(), &verdict)
                })
            },
        )?;
        verdicts.finish()
    }
}
