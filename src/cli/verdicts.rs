//! Printing verdicts, and what they add up to.

use super::{Status, console};
use anyhow::Result;
use irref_report::{Outcome, Report};
use irref_semantics::{Coverage, Verdict};

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Verdicts")]
pub struct VerdictArgs {
    /// Print one JSON object for each function, and nothing else
    #[arg(long)]
    pub json: bool,
    /// With `proved`, a function that is only tested exits 3
    #[arg(long, value_name = "VERDICT")]
    pub require: Option<Requirement>,
    /// A test that reaches a smaller share of either side's blocks exits 3
    #[arg(long, value_name = "PERCENT", value_parser = clap::value_parser!(u8).range(..=100))]
    pub min_coverage: Option<u8>,
}

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Requirement {
    Proved,
    Tested,
}

/// The verdicts of one command.
pub struct Verdicts<'a> {
    args: &'a VerdictArgs,
    status: Status,
    counts: Vec<(&'static str, usize)>,
    compiler: Option<String>,
}

impl<'a> Verdicts<'a> {
    pub fn new(args: &'a VerdictArgs) -> Verdicts<'a> {
        Verdicts { args, status: Status::Success, counts: Vec::new(), compiler: None }
    }

    /// Prints a report and counts its verdict.
    pub fn add(&mut self, mut report: Report) -> Result<()> {
        let status = match report.outcome {
            Outcome::CompilerError(_) | Outcome::Verdict(Verdict::Fails(_)) => Status::Failure,
            Outcome::Verdict(Verdict::Inconclusive(_) | Verdict::Unsupported(_)) => Status::Undecided,
            Outcome::Verdict(Verdict::Proved { .. }) => Status::Success,
            Outcome::Verdict(Verdict::Tested(coverage)) => {
                self.shortfall(coverage).map_or(Status::Success, |shortfall| {
                    report.notes.push(("warning", shortfall));
                    Status::Undecided
                })
            }
        };
        self.status = self.status.max(status);
        match self.counts.iter_mut().find(|(name, _)| *name == report.outcome.name()) {
            Some((_, count)) => *count += 1,
            None => self.counts.push((report.outcome.name(), 1)),
        }
        self.compiler = self.compiler.take().or_else(|| report.compiler.map(String::from));
        if self.args.json {
            console::println(report.json())
        } else {
            console::print(&report.text(console::style()))
        }
    }

    fn shortfall(&self, coverage: &Coverage) -> Option<String> {
        if self.args.require == Some(Requirement::Proved) {
            return Some("a proof is required".into());
        }
        let least = self.args.min_coverage?;
        let is_thin = |[reached, total]: [usize; 2]| 100 * reached < usize::from(least) * total;
        (is_thin(coverage.source_blocks) || is_thin(coverage.target_blocks))
            .then(|| format!("less than {least}% of the blocks were reached"))
    }

    /// Prints the totals, where they say more than the reports did.
    pub fn finish(mut self) -> Result<Status> {
        let total: usize = self.counts.iter().map(|(_, count)| count).sum();
        if !self.args.json
            && (total > 1 || self.compiler.is_some() && self.counts.iter().all(|it| it.0 != "fails"))
        {
            self.counts.sort_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
            let counts: Vec<_> = self.counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
            let compiler = self.compiler.map(|compiler| format!(" ({compiler})")).unwrap_or_default();
            console::println(format_args!("{}{compiler}", counts.join(", ")))?;
        }
        Ok(self.status)
    }
}
