//! The `irref` command: arguments and printing, with a file for each subcommand.

mod aim;
pub mod backend;
mod check;
pub mod console;
mod dialect;
mod doctor;
mod fuzz;
mod fuzz_target;
pub mod input;
mod lower;
mod matrix;
mod merge;
pub mod options;
pub mod parallel;
mod reduce;
mod replay;
mod report;
mod run;
mod table;
mod test;
pub mod verdicts;

pub use fuzz_target::fuzz_target;

use clap::{CommandFactory, Parser};
use std::process::ExitCode;

/// An executable semantics of LLVM IR that checks and fuzzes optimizers and code generators.
#[derive(Parser)]
#[command(name = "irref", version, defer = true, after_help = Status::HELP)]
#[allow(clippy::large_enum_variant, reason = "there is one for each process")]
enum Command {
    /// List every behaviour of a function on given arguments
    Run(run::Args),
    /// Decide whether a target refines its source
    Check(check::Args),
    /// Compile, run the machine code, and check what it does
    Lower(lower::Args),
    /// Show which rewrites hold under which rules
    Matrix(matrix::Args),
    /// Show what a dialect defines
    Dialect(dialect::Args),
    /// Run conformance files
    Test(test::Args),
    /// List the LLVMs, solvers and emulators that are installed
    Doctor(doctor::Args),
    /// Generate programs, compile them, and check every result
    Fuzz(fuzz::Args),
    /// Compile a finding again and check it
    Replay(replay::Args),
    /// Shrink a finding while it fails in the same way
    Reduce(replay::Args),
    /// Join the folders of campaigns
    Merge(merge::Args),
    /// Write a campaign's HTML report
    Report(report::Args),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

impl Command {
    fn execute(self) -> anyhow::Result<Status> {
        match self {
            Command::Run(args) => args.execute(),
            Command::Check(args) => args.execute(),
            Command::Lower(args) => args.execute(),
            Command::Matrix(args) => args.execute(),
            Command::Dialect(args) => args.execute(),
            Command::Test(args) => args.execute(),
            Command::Doctor(args) => args.execute(),
            Command::Fuzz(args) => args.execute(),
            Command::Replay(args) => args.execute(),
            Command::Reduce(args) => reduce::execute(args),
            Command::Merge(args) => args.execute(),
            Command::Report(args) => args.execute(),
            Command::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Command::command(), "irref", &mut script);
                console::print(&String::from_utf8_lossy(&script))?;
                Ok(Status::Success)
            }
        }
    }
}

/// How a command ends, unless its input or usage is bad. Of several, the greatest counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    #[default]
    Success,
    Undecided,
    Failure,
}

impl Status {
    const HELP: &str = "Exit status: 0 all is well, 1 something fails, 2 bad input or usage, 3 undecided.";
}

pub fn main() -> ExitCode {
    ExitCode::from(match Command::parse().execute() {
        Ok(Status::Success) => 0,
        Ok(Status::Failure) => 1,
        Ok(Status::Undecided) => 3,
        // What a shell reports for a program that SIGPIPE ended.
        Err(error) if error.is::<console::ClosedPipe>() => 141,
        Err(error) => {
            console::error(&error);
            2
        }
    })
}
