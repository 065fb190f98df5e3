//! The options that say what a campaign tests. The cargo-fuzz targets read them from `IRREF_ARGS`.

use super::backend::{BackendArgs, one_of};
use super::console;
use super::options::{CompilerArgs, SemanticsArgs};
use anyhow::{Context, Result, ensure};
use clap::Parser;
use irref_campaign::generate::Features;
use irref_campaign::{Aim, Cause, Corpus, Steps, Toolchain};
use irref_llvm::{Limits, Target};
use irref_lowering::Checker;
use irref_semantics::Options;
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Duration;
use strum::VariantArray;

/// LLVM takes a tenth of this over a whole round, and each hang costs it several times.
const HANG: Duration = Duration::from_secs(2);

#[derive(Parser, Clone)]
#[command(next_help_heading = "Aim")]
#[command(mut_arg("timeout", |arg| arg.help("The budget for each function [default: 1]")))]
#[group(skip)]
pub struct AimArgs {
    /// An LLVM pipeline, or builtin:NAME,NAME [default: many passes and pipelines]
    #[arg(long, value_name = "PIPELINE")]
    passes: Option<String>,
    /// Lower for this target, after --passes if that is given
    #[arg(long, value_parser = one_of::<Target>())]
    target: Vec<Target>,
    /// Vary the functions of the .ll files under this folder, in place of writing new ones
    #[arg(long, value_name = "DIR")]
    mutate: Option<PathBuf>,
    /// What generated programs may not contain, such as floats,vectors,undef
    #[arg(long, value_name = "FEATURES", value_delimiter = ',', value_parser = feature())]
    without: Vec<Features>,
    /// Count, and do not file, failures with the cause of a finding under this folder
    #[arg(long, value_name = "DIR")]
    known: Vec<PathBuf>,
    /// Where findings and progress are kept; the same command resumes from it
    #[arg(long, value_name = "DIR", default_value = "irref-out")]
    pub out: PathBuf,
    #[command(flatten)]
    compiler: CompilerArgs,
    #[command(flatten)]
    backend: BackendArgs,
    #[command(flatten)]
    semantics: SemanticsArgs,
}

fn feature() -> impl clap::builder::TypedValueParser<Value = Features> {
    use clap::builder::{PossibleValuesParser, TypedValueParser};
    PossibleValuesParser::new(
        Features::all().iter_names().map(|(name, _)| name.to_lowercase().replace('_', "-")),
    )
    .map(|word| Features::from_name(&word.to_uppercase().replace('-', "_")).expect("it is one of them"))
}

impl AimArgs {
    pub fn from_environment() -> Result<AimArgs> {
        let line = std::env::var_os("IRREF_ARGS").unwrap_or_default();
        let words =
            line.to_str().and_then(shlex::split).context("IRREF_ARGS has an open quote, or is not UTF-8")?;
        Ok(AimArgs::try_parse_from(["IRREF_ARGS".into()].into_iter().chain(words))?)
    }

    pub fn known(&self) -> Result<BTreeSet<Cause>> {
        let causes = self.known.iter().map(|folder| irref_campaign::causes_in(folder));
        Ok(causes.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect())
    }

    pub fn aim(&self) -> Result<Aim> {
        let BackendArgs { llc_cmd, cpu, features, level, selector, .. } = self.backend.clone();
        self.backend.codegen(Target::default())?;
        let is_bound_to_a_target = llc_cmd.is_some() || cpu.is_some() || features.is_some();
        ensure!(
            !is_bound_to_a_target || self.target.len() == 1,
            "--llc-cmd, --cpu and --features need one --target"
        );
        let limits = Limits { time: HANG.max(self.semantics.timeout.unwrap_or(HANG)), ..Limits::default() };
        let toolchain = Toolchain { llc_command: llc_cmd, limits, ..self.compiler.toolchain()? };
        let optimizes = self.passes.is_some() || toolchain.opt_command.is_some();
        let lowers = !self.target.is_empty() || self.backend.is_builtin() || self.backend.names_codegen();
        let steps = match (optimizes, lowers) {
            (true, true) => Steps::Both,
            (true, false) => Steps::Optimize,
            (false, true) => Steps::Lower,
            (false, false) => Steps::Any,
        };
        let runs = |target: &Target| {
            let started = Checker::default().start(*target);
            started.inspect_err(|error| console::warn(&format!("going on without {target}: {error}"))).is_ok()
        };
        let targets = match steps {
            Steps::Optimize => Vec::new(),
            _ if self.target.is_empty() => Target::VARIANTS.iter().copied().filter(runs).collect(),
            _ => self.target.clone(),
        };
        ensure!(!lowers || !targets.is_empty(), "no target's code can run here");
        let options = self.semantics.options()?;
        let timeout = self.semantics.timeout.unwrap_or(Duration::from_secs(1));
        Ok(Aim {
            steps,
            passes: self.passes.clone(),
            targets,
            builtin_backend: self.backend.is_builtin(),
            cpu,
            features,
            level,
            selector,
            without: self.without.iter().copied().collect(),
            corpus: self.mutate.as_deref().map(Corpus::open).transpose()?,
            options: Options { timeout, ..options },
            toolchain,
        })
    }
}
