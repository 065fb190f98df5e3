//! The options that several commands share.
//!
//! The structs have no doc comments, since clap would show one as the summary of each command that uses it.

use super::input;
use crate::SolverCommand;
use anyhow::{Context, Result, anyhow};
use irref_campaign::Toolchain;
use irref_llvm::{Command, Llvm};
use irref_semantics::{Dialect, Options};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Rules")]
pub struct DialectArgs {
    /// The rules, by name or from a file [default: llvm]
    #[arg(long, value_name = "NAME|FILE.ron")]
    pub dialect: Option<String>,
    /// Change one rule of --dialect; `irref dialect` lists them
    #[arg(long, value_name = "RULE=VALUE")]
    pub set: Vec<String>,
}

impl DialectArgs {
    pub fn dialect(&self) -> Result<Dialect> {
        let mut dialect = self.dialect.as_deref().map_or(Ok(Dialect::LLVM), dialect_named)?;
        self.set.iter().try_for_each(|setting| set(&mut dialect, setting))?;
        Ok(dialect)
    }
}

/// The dialect that `NAME` or `FILE.ron` stands for.
pub fn dialect_named(word: &str) -> Result<Dialect> {
    if !word.contains(['.', '/']) {
        return Ok(Dialect::preset(word)?);
    }
    let text = irref_ir::decode(input::read(Path::new(word))?);
    Dialect::from_ron(&text).map_err(|error| anyhow!("{word}:{error}"))
}

/// Applies `RULE=VALUE`.
pub fn set(dialect: &mut Dialect, setting: &str) -> Result<()> {
    let (rule, value) =
        setting.split_once('=').with_context(|| format!("expected RULE=VALUE, found `{setting}`"))?;
    Ok(dialect.set(rule.trim(), value.trim())?)
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Rules")]
pub struct SemanticsArgs {
    #[command(flatten)]
    pub dialect: DialectArgs,
    /// Read the target under other rules than the source
    #[arg(long, value_name = "NAME|FILE.ron")]
    pub target_dialect: Option<String>,
    /// No argument is undef
    #[arg(long)]
    pub no_undef_inputs: bool,
    /// No argument is poison
    #[arg(long)]
    pub no_poison_inputs: bool,
    /// No byte that the caller or an unknown function left in memory is poison
    #[arg(long)]
    pub no_poison_memory: bool,
    /// The budget for each function [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Budget")]
    pub timeout: Option<Duration>,
    /// An SMT-LIB solver for what the built-in one leaves open, such as 'z3 -in'
    #[arg(long, value_name = "CMD", help_heading = "Budget")]
    pub solver: Option<String>,
}

impl SemanticsArgs {
    pub fn options(&self) -> Result<Options> {
        let default = Options::default();
        Ok(Options {
            dialect: self.dialect.dialect()?,
            target_dialect: self.target_dialect.as_deref().map(dialect_named).transpose()?,
            undef_inputs: !self.no_undef_inputs,
            poison_inputs: !self.no_poison_inputs,
            poison_memory: !self.no_poison_memory,
            timeout: self.timeout.unwrap_or(default.timeout),
            solver: self.solver.as_deref().map(SolverCommand::new).transpose()?.map(|it| Arc::new(it) as _),
            ..default
        })
    }
}

/// A positive time. It is capped at ten years, so that a deadline can always be computed.
pub fn seconds(text: &str) -> Result<Duration> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| *seconds > 0.0);
    Ok(Duration::from_secs_f64(seconds.context("expected a positive number of seconds")?.min(3.2e8)))
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Compiler")]
pub struct LlvmArgs {
    /// A libLLVM shared library, 15 or later [default: the Rust toolchain's]
    #[arg(long, value_name = "PATH")]
    pub llvm: Option<PathBuf>,
}

impl LlvmArgs {
    pub fn open(&self) -> irref_llvm::Result<Llvm> {
        Llvm::open(self.llvm.as_deref())
    }
}

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Compiler")]
pub struct CompilerArgs {
    #[command(flatten)]
    pub library: LlvmArgs,
    /// Any other optimizer, from standard input to standard output; {passes} stands for the pipeline
    #[arg(long, value_name = "CMD")]
    pub opt_cmd: Option<String>,
    /// An option of LLVM's own, such as -slp-threshold=-100
    #[arg(long, value_name = "OPTION", allow_hyphen_values = true)]
    pub llvm_option: Vec<String>,
}

impl CompilerArgs {
    pub fn toolchain(&self) -> Result<Toolchain> {
        let command = self.opt_cmd.as_deref().map(Command::parse).transpose()?;
        Ok(Toolchain {
            library: self.library.llvm.clone(),
            llvm_options: self.llvm_option.clone(),
            opt_command: command.map(|command| command.with_arguments(&self.llvm_option)),
            ..Toolchain::default()
        })
    }
}
