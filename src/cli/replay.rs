//! `irref replay`, and what it shares with `irref reduce`.

use super::Status;
use super::aim::AimArgs;
use super::options::{CompilerArgs, seconds};
use super::verdicts::{VerdictArgs, Verdicts};
use anyhow::{Context, Result, bail};
use irref_campaign::fuzzer::{self, Artifact, FuzzTarget, Fuzzer};
use irref_campaign::{Court, Record, Toolchain};
use irref_llvm::Command;
use irref_report::Report;
use irref_semantics::{Options, Verdict};
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A finding's folder, or a cargo-fuzz artifact
    path: PathBuf,
    /// Also save the finding in this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    #[command(flatten)]
    compiler: CompilerArgs,
    /// A compiler that reads IR on standard input and writes an ELF object to standard output
    #[arg(long, value_name = "CMD", value_parser = Command::parse)]
    llc_cmd: Option<Command>,
    /// The budget for each check [default: 10]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, help_heading = "Budget")]
    timeout: Option<Duration>,
    #[command(flatten)]
    pub verdicts: VerdictArgs,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let Some(folder) = self.folder()? else { return self.lost() };
        let toolchain = self.toolchain()?;
        let mut replay = Court::new(&toolchain).replay(&folder, &self.options())?;
        if folder != self.path {
            replay.account.notes.push(("program", folder.join("src.ll").to_string_lossy().into()));
        }
        if let Some((out, finding)) = self.out.as_ref().zip(replay.finding()) {
            replay.account.notes.push(("saved", finding.save(out, &toolchain)?.to_string_lossy().into()));
        }
        self.conclude(replay.account.report())
    }

    pub fn toolchain(&self) -> Result<Toolchain> {
        Ok(Toolchain { llc_command: self.llc_cmd.clone(), ..self.compiler.toolchain()? })
    }

    pub fn options(&self) -> Options {
        let default = Options::default();
        Options { timeout: self.timeout.unwrap_or(default.timeout), ..default }
    }

    pub fn conclude(&self, report: Report) -> Result<Status> {
        let mut verdicts = Verdicts::new(&self.verdicts);
        verdicts.add(report)?;
        verdicts.finish()
    }

    /// The folder of the finding. There is none for an artifact whose program is lost.
    pub fn folder(&self) -> Result<Option<PathBuf>> {
        if self.path.is_dir() {
            return Ok(Some(self.path.clone()));
        }
        if self.path.ends_with(Record::FILE) {
            return Ok(Some(self.path.with_file_name(".")));
        }
        let artifact = Artifact::open(&self.path)?;
        if artifact.finding.is_some() {
            return Ok(artifact.finding);
        }
        if artifact.target == "parse" {
            fuzzer::reprint(&artifact.bytes).map_err(anyhow::Error::msg)?;
            bail!(
                "this artifact of the `parse` target is text, which irref now reads or refuses in good order"
            );
        }
        let target: FuzzTarget = artifact.target.parse().ok().with_context(|| {
            format!(
                "{} is neither a finding's folder nor a file in fuzz/artifacts/TARGET",
                self.path.display()
            )
        })?;
        let args = AimArgs::from_environment()?;
        let mut aim = target.narrow(args.aim()?);
        let given = self.toolchain()?;
        if given.library.is_some() || given.opt_command.is_some() || given.llc_command.is_some() {
            aim.toolchain = given;
        }
        let mut fuzzer = Fuzzer::new(&aim, args.known()?)?;
        let Some(finding) = fuzzer.try_bytes(&artifact.bytes)? else { return Ok(None) };
        Ok(Some(fuzzer.keep(&artifact.bytes, &finding, &self.path.with_file_name("."))?))
    }

    /// That bytes give no failure today does not show that they stand for the program that once failed.
    pub fn lost(&self) -> Result<Status> {
        let reason = "no program was saved with this artifact, and those that it decodes to now do not fail";
        self.conclude(Report::new("f", &Verdict::Inconclusive(reason.into())))
    }
}
