//! `irref test`.

mod machine;

use super::backend::{BackendArgs, one_of};
use super::options::{self, LlvmArgs, SemanticsArgs};
use super::{Status, console, input, parallel, run};
use anyhow::{Context, Result, ensure};
use irref_llvm::Target;
use irref_report::directive::{Claim, Directive, spell};
use irref_report::{Document, Report, Style, printable};
use irref_semantics::{BehaviourSet, Dialect, Options, Verdict};
use machine::Machine;
use serde_json::json;
use std::collections::BTreeSet;
use std::num::NonZeroUsize;
use std::path::PathBuf;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// Files with `; run:` and `; check:` lines, or folders of `.ll` files
    #[arg(required = true)]
    paths: Vec<PathBuf>,
    /// Print one JSON object for each line that is tested, and nothing else
    #[arg(long)]
    json: bool,
    /// Also compile each `; run:` line for this target, and run the machine code
    #[arg(long, value_parser = one_of::<Target>())]
    target: Option<Target>,
    #[command(flatten)]
    backend: BackendArgs,
    #[command(flatten)]
    llvm: LlvmArgs,
    #[command(flatten)]
    semantics: SemanticsArgs,
    /// How many lines to test at once [default: one for each core]
    #[arg(long, value_name = "N", help_heading = "Budget")]
    jobs: Option<NonZeroUsize>,
}

struct Test<'d> {
    document: &'d Document,
    line: usize,
    directive: Directive,
}

/// Each but `Passed` says why.
#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
enum Outcome {
    Passed,
    Failed(String),
    /// The line binds no machine code.
    Inapplicable(&'static str),
    /// The machine code could not be made or judged.
    Undecided(String),
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let (options, documents) = (self.semantics.options()?, self.documents()?);
        let mut tests = Vec::new();
        for document in &documents {
            for (text, line) in document.text.lines().zip(1..) {
                let directive = Directive::parse(text)
                    .transpose()
                    .with_context(|| format!("{}:{line}", document.path))?;
                tests.extend(directive.map(|directive| Test { document, line, directive }));
            }
        }
        ensure!(!tests.is_empty(), "there is no `; run:` or `; check:` line to test");
        let machine = self.target.map(|target| Machine::new(target, &self.backend, &self.llvm));
        let (mut status, mut counts) = (Status::Success, vec![("passed", 0), ("failed", 0)]);
        parallel::for_each(
            &tests,
            self.jobs,
            |test| test.run(&options, machine.as_ref()),
            |test, outcome| {
                let outcome = outcome.with_context(|| format!("{}:{}", test.document.path, test.line))?;
                status = status.max(self.print(test, &outcome)?);
                match counts.iter_mut().find(|(name, _)| *name == <&str>::from(&outcome)) {
                    Some((_, count)) => *count += 1,
                    None => counts.push((outcome.into(), 1)),
                }
                Ok(())
            },
        )?;
        if !self.json {
            console::println(
                counts.iter().map(|(name, count)| format!("{count} {name}")).collect::<Vec<_>>().join(", "),
            )?;
        }
        Ok(status)
    }

    fn print(&self, Test { document, line, directive }: &Test, outcome: &Outcome) -> Result<Status> {
        let (path, result) = (&document.path, <&str>::from(outcome));
        let (status, reason) = match outcome {
            Outcome::Passed => (Status::Success, None),
            Outcome::Inapplicable(reason) => (Status::Success, Some(*reason)),
            Outcome::Undecided(reason) => (Status::Undecided, Some(reason.trim_end())),
            Outcome::Failed(reason) => (Status::Failure, Some(reason.trim_end())),
        };
        if self.json {
            console::println(json!({"file": path, "line": line, "result": result, "reason": reason}))?;
        } else if let Some(reason) = reason.filter(|_| status != Status::Success) {
            console::print(&printable(&format!("{path}:{line}: {result}\n{directive}\n{reason}\n\n")))?;
        }
        Ok(status)
    }

    fn documents(&self) -> Result<Vec<Document>> {
        let mut files = Vec::new();
        for path in &self.paths {
            if !path.is_dir() {
                files.push(path.clone());
                continue;
            }
            for entry in walkdir::WalkDir::new(path).sort_by_file_name() {
                files.extend(
                    Some(entry?.into_path()).filter(|file| file.extension().is_some_and(|it| it == "ll")),
                );
            }
        }
        files.iter().map(|file| input::document(file, &self.llvm)).collect()
    }
}

impl Test<'_> {
    fn run(&self, options: &Options, machine: Option<&Machine>) -> Result<Outcome> {
        let (document, options) = (self.document, self.options(options.clone())?);
        let describe = |name, verdict: &Verdict| {
            Report { source: Some(document), target: Some(document), ..Report::new(name, verdict) }
                .text(Style::Plain)
        };
        Ok(match &self.directive.claim {
            Claim::Run { function, arguments, behaviours } => {
                let subject = input::subject(document, function)?;
                let arguments = run::arguments(subject.function, arguments)?;
                let set = match irref_semantics::run(subject, &arguments, &options) {
                    Ok(set) => set,
                    Err(what) => return Ok(Outcome::Failed(describe(function, &Verdict::Unsupported(what)))),
                };
                match (compare(&set, behaviours, &subject.function.result), machine) {
                    (Outcome::Passed, Some(machine)) => machine.run(subject, arguments, &set, &options)?,
                    (outcome, _) => outcome,
                }
            }
            Claim::Check { .. } if machine.is_some() => Outcome::Inapplicable("it runs no code"),
            Claim::Check { source, target, verdict: stated } => {
                let verdict = irref_semantics::check(
                    input::subject(document, source)?,
                    input::subject(document, target)?,
                    &options,
                );
                let is_as_stated = verdict.name() == stated || stated == "refines" && verdict.holds();
                if is_as_stated { Outcome::Passed } else { Outcome::Failed(describe(source, &verdict)) }
            }
        })
    }

    /// A file may name presets, and no dialect file.
    fn options(&self, mut options: Options) -> Result<Options> {
        for rule in &self.directive.rules {
            match (rule.as_str(), rule.split_once('=')) {
                ("no-undef-inputs", _) => options.undef_inputs = false,
                ("no-poison-inputs", _) => options.poison_inputs = false,
                (_, Some(("target", name))) => options.target_dialect = Some(Dialect::preset(name)?),
                (_, Some(_)) => options::set(&mut options.dialect, rule)?,
                (name, None) => options.dialect = Dialect::preset(name)?,
            }
        }
        Ok(options)
    }
}

/// A stated result may be spelt as any argument may, such as `0xff` or `1.5`.
fn compare(set: &BehaviourSet, stated: &[String], result: &irref_ir::Type) -> Outcome {
    let canonical = |text: &str| {
        irref_ir::parse_constant(text, result).map_or_else(|_| text.into(), |it| it.print(result))
    };
    let found: Vec<_> = set.behaviours.iter().map(spell).collect();
    let as_set = |texts: &[String]| texts.iter().map(|text| canonical(text)).collect::<BTreeSet<String>>();
    if set.complete && as_set(&found) == as_set(stated) {
        return Outcome::Passed;
    }
    Outcome::Failed(format!(
        "found {{{}}}{}",
        found.join(", "),
        if set.complete { "" } else { ", cut short by the budget" }
    ))
}
