//! `irref run`.

mod process;

use super::options::{DialectArgs, LlvmArgs, seconds};
use super::{Status, console, input};
use anyhow::{Context, Result, anyhow, ensure};
use irref_ir::{Constant, Function, Type};
use irref_report::{Document, Report, RunReport};
use irref_semantics::{End, Options, Verdict};
use std::mem::ManuallyDrop;
use std::path::PathBuf;
use std::time::Duration;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// IR or bitcode; `-` is standard input
    file: PathBuf,
    /// The function [default: main, or the only one]
    #[arg(long = "fn", value_name = "NAME")]
    function: Option<String>,
    /// The next argument, as a constant without its type: 7, 0x1f, true, 1.5, poison, "<i8 1, i8 undef>"
    #[arg(long = "arg", value_name = "VALUE", allow_hyphen_values = true)]
    arguments: Vec<String>,
    /// The command line of a `main`
    #[arg(last = true, conflicts_with = "arguments")]
    words: Vec<String>,
    /// Let allocations and weak cmpxchg fail in a `main` too, as they may in any other function
    #[arg(long)]
    unlucky: bool,
    /// Print the set as one JSON object, and nothing else
    #[arg(long)]
    json: bool,
    /// The budget [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    #[command(flatten)]
    dialect: DialectArgs,
    #[command(flatten)]
    llvm: LlvmArgs,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let timeout = self.timeout.unwrap_or(Duration::from_secs(60));
        let options = Options { dialect: self.dialect.dialect()?, timeout, ..Options::default() };
        // The process ends next, and freeing a large module takes a third as long as reading it.
        let mut document = ManuallyDrop::new(input::document(&self.file, &self.llvm)?);
        let function = self.function(&document)?;
        let name = function.name().clone();
        let is_process = self.arguments.is_empty() && process::is_main(function);
        let (entry, arguments) = if is_process {
            ensure!(
                !document
                    .module
                    .functions
                    .iter()
                    .any(|it| it.is_declaration() && it.name().contains("lang_start_internal")),
                "the module lacks Rust's standard library; compile it with `rustc -O -C lto=fat --emit=llvm-ir,link`"
            );
            let words = [std::slice::from_ref(&document.path), &self.words].concat();
            process::start(&mut document.module, &name, &words)
        } else {
            ensure!(self.words.is_empty(), "only a `main` has a command line; use --arg");
            (name.clone(), arguments(function, &self.arguments)?)
        };
        let run = if is_process && !self.unlucky { irref_semantics::run_lucky } else { irref_semantics::run };
        match run(input::subject(&document, &entry)?, &arguments, &options) {
            Ok(set) => {
                let report = RunReport { function: &name, set: &set, document: &document };
                if self.json {
                    console::println(report.json())?
                } else {
                    console::print(&report.text(console::style()))?
                }
                let has_ub = set.behaviours.iter().any(|behaviour| behaviour.end == End::Ub);
                Ok(if has_ub {
                    Status::Failure
                } else if set.complete {
                    Status::Success
                } else {
                    Status::Undecided
                })
            }
            Err(unsupported) => {
                let verdict = Verdict::Unsupported(unsupported);
                let report = Report { source: Some(&document), ..Report::new(&name, &verdict) };
                let mut json = report.json();
                (json["complete"], json["behaviours"]) = (false.into(), serde_json::json!([]));
                if self.json {
                    console::println(json)?
                } else {
                    console::print(&report.text(console::style()))?
                }
                Ok(Status::Undecided)
            }
        }
    }

    fn function<'d>(&self, document: &'d Document) -> Result<&'d Function> {
        let Document { path, module, .. } = document;
        if let Some(name) = &self.function {
            return Ok(input::subject(document, name)?.function);
        }
        let only = module.definitions().next().filter(|_| module.definitions().nth(1).is_none());
        (only.or_else(|| module.definitions().find(|function| &**function.name() == "main"))).with_context(
            || format!("{path} has no `@main`, so name a function with --fn; {}", input::definitions(module)),
        )
    }
}

/// A constant for each parameter.
pub(super) fn arguments(function: &Function, texts: &[String]) -> Result<Vec<Constant>> {
    let (name, ty) = (function.name(), function.ty());
    ensure!(
        texts.len() == ty.params.len(),
        "`@{name}` has the type `{ty}`, and needs {} arguments, not {}",
        ty.params.len(),
        texts.len()
    );
    let parse = |(text, ty): (&String, &Type)| {
        irref_ir::parse_constant(text, ty)
            .map_err(|error| anyhow!("in the argument `{text}`: {}", error.message))
    };
    texts.iter().zip(&ty.params).map(parse).collect()
}
