//! Checking pairs of functions, and all that goes into the report on each.

use super::Args;
use super::pipeline::Compiler;
use crate::cli::verdicts::Verdicts;
use crate::cli::{console, parallel};
use crate::widths::Rewrite;
use crate::{Pair, advice};
use anyhow::Result;
use irref_campaign::{Blame, Case, Finding, Recipe, Ruling, Toolchain, blame};
use irref_ir::Syntax;
use irref_report::{Document, Outcome, Report};
use irref_semantics::{Options, Subject, Verdict};
use std::panic::{AssertUnwindSafe, catch_unwind};

pub(super) struct Judge<'a> {
    pub args: &'a Args,
    pub options: &'a Options,
    pub toolchain: &'a Toolchain,
    /// `None` if the target was given.
    pub compiler: Option<Compiler<'a>>,
}

pub(super) struct Judgement {
    ruling: Ruling,
    blame: Option<Blame>,
    width: Option<u32>,
    help: Vec<String>,
}

impl From<Ruling> for Judgement {
    fn from(ruling: Ruling) -> Judgement {
        Judgement { ruling, blame: None, width: None, help: Vec::new() }
    }
}

impl Judge<'_> {
    pub fn pairs(
        &self,
        pairs: &[Pair],
        source: &Document,
        target: &Document,
        verdicts: &mut Verdicts,
    ) -> Result<()> {
        if !self.args.widths.is_empty() {
            return pairs.iter().try_for_each(|pair| self.at_widths(pair, source, target, verdicts));
        }
        parallel::for_each(
            pairs,
            self.args.jobs,
            |pair| self.judge(pair),
            |pair, judgement| self.rule(pair, judgement?, source, Some(target), verdicts),
        )
    }

    /// A panic, whose message is on standard error, costs only this function its verdict.
    fn judge(&self, pair: &Pair) -> Result<Judgement> {
        catch_unwind(AssertUnwindSafe(|| self.examine(pair))).unwrap_or_else(|_| {
            Ok(Ruling::Verdict(Verdict::Inconclusive("irref panicked, which is a bug in irref".into()))
                .into())
        })
    }

    fn examine(&self, pair: &Pair) -> Result<Judgement> {
        let verdict = pair.check(self.options);
        let blame = self.blame(pair, &verdict)?;
        let (pair, verdict) = match &blame {
            Some(Blame { before, after, verdict, .. }) => {
                let source = Subject::named(before, pair.name()).expect("it was checked");
                (Pair { source, target: Subject::named(after, pair.name()) }, verdict.clone())
            }
            None => (*pair, verdict),
        };
        let help = match (&verdict, pair.target) {
            (Verdict::Fails(found), Some(target)) if self.args.hints.unwrap_or(!self.args.verdicts.json) => {
                advice::repair(pair.source, target, found, self.options).into_iter().collect()
            }
            (_, Some(target)) if self.args.flags && verdict.holds() => {
                advice::flags(pair.source, target, self.options)
            }
            _ => Vec::new(),
        };
        Ok(Judgement { ruling: Ruling::Verdict(verdict), blame, width: None, help })
    }

    /// The function is first traced with only what it needs, which is far less to print after every pass.
    fn blame(&self, pair: &Pair, verdict: &Verdict) -> Result<Option<Blame>> {
        let Some(Compiler { optimizer, .. }) = self.compiler.as_ref().filter(|_| self.args.each_pass) else {
            return Ok(None);
        };
        let (whole, inputs) = (pair.source.module, verdict.counterexample().map(|found| &found.inputs));
        match blame(*optimizer, &whole.extract(pair.name()), pair.name(), inputs, self.options)? {
            None if inputs.is_some() => Ok(blame(*optimizer, whole, pair.name(), inputs, self.options)?),
            found => Ok(found),
        }
    }

    /// Checks a rewrite as it is written, and then at each other width.
    fn at_widths(
        &self,
        pair: &Pair,
        source: &Document,
        target: &Document,
        verdicts: &mut Verdicts,
    ) -> Result<()> {
        let rewrite = pair.target.and_then(|target| Rewrite::new(pair.source, target));
        let judgement = Judgement { width: rewrite.as_ref().map(Rewrite::width), ..self.judge(pair)? };
        self.rule(pair, judgement, source, Some(target), verdicts)?;
        let (Some(rewrite), Some(Subject { function: new, .. })) = (rewrite, pair.target) else {
            console::warn(&format!(
                "`@{}` is not a rewrite of integers alone, so it keeps its widths",
                pair.name()
            ));
            return Ok(());
        };
        let (mut copies, mut skipped) = (Vec::new(), Vec::new());
        for width in self.args.widths.iter().cloned().flatten().filter(|&width| width != rewrite.width()) {
            let print = |it: &Document, module| {
                Document::printed(format!("{} at i{width}", it.path), module, Syntax::LATEST)
            };
            match &rewrite.at(width) {
                Some([old, new]) => copies.push((width, print(source, old)?, print(target, new)?)),
                None => skipped.push(format!("i{width}")),
            }
        }
        if !skipped.is_empty() {
            console::warn(&format!("`@{}` cannot be written at {}", pair.name(), skipped.join(", ")));
        }
        let copies = copies.iter().filter_map(|(width, source, target)| {
            let pair = Pair {
                source: Subject::named(&source.module, pair.name())?,
                target: Subject::named(&target.module, new.name()),
            };
            Some((*width, pair, source, target))
        });
        // No compiler made these targets.
        let judge = Judge { compiler: None, ..*self };
        parallel::for_each(
            &copies.collect::<Vec<_>>(),
            self.args.jobs,
            |(_, pair, ..)| judge.judge(pair),
            |(width, pair, source, target), judgement| {
                judge.rule(
                    pair,
                    Judgement { width: Some(*width), ..judgement? },
                    source,
                    Some(target),
                    verdicts,
                )
            },
        )
    }

    /// Saves and prints a judgement.
    pub fn rule(
        &self,
        pair: &Pair,
        judgement: Judgement,
        source: &Document,
        target: Option<&Document>,
        verdicts: &mut Verdicts,
    ) -> Result<()> {
        let Judgement { ruling, blame, width, help } = &judgement;
        let outcome = match ruling {
            Ruling::Verdict(verdict) => Outcome::Verdict(verdict),
            Ruling::CompilerError(how) | Ruling::Defect(how) => Outcome::CompilerError(how),
        };
        let compiler = self.compiler.as_ref().map(|compiler| compiler.version.as_str());
        let mut report = Report {
            width: *width,
            source: Some(source),
            target,
            compiler,
            help: help.clone(),
            ..Report::new(pair.name(), outcome)
        };
        if let Some(compiler) = self.compiler.as_ref().filter(|it| it.is_one_of_many || ruling.is_failure()) {
            report.notes.push(("passes", compiler.optimizer.name()));
        }
        let stages;
        if let Some(Blame { pass, before, after, .. }) = blame {
            let print = |when, module| {
                Document::printed(format!("{} {when} {pass}", source.path), module, Syntax::LATEST)
            };
            stages = (print("before", before)?, print("after", after)?);
            (report.source, report.target) = (Some(&stages.0), Some(&stages.1));
            report.notes.push(("pass", pass.clone()));
        }
        report.notes.extend(self.save(pair, &judgement, target)?.map(|command| ("replay", command)));
        verdicts.add(report)
    }

    /// Saves a failure as a finding, if that is asked for. Returns the command that replays it.
    fn save(&self, pair: &Pair, judgement: &Judgement, target: Option<&Document>) -> Result<Option<String>> {
        let Some(out) = self.args.out.as_ref().filter(|_| judgement.ruling.is_failure()) else {
            return Ok(None);
        };
        let recipe = match &self.compiler {
            Some(compiler) => Recipe::passes(compiler.passes),
            None => Recipe::Pair {
                target_function: pair.target.unwrap_or(pair.source).function.name().to_string(),
            },
        };
        let case = Case {
            source: pair.source.module.clone(),
            function: pair.name().into(),
            recipe,
            options: self.options.clone(),
        };
        let Some(mut finding) =
            Finding::new(case, target.map(|target| &target.module), judgement.ruling.clone())
        else {
            return Ok(None);
        };
        if let Some(blame) = &judgement.blame {
            finding = finding.blaming(blame.clone());
        }
        let folder = finding.save(out, self.toolchain)?;
        Ok(Some(format!("irref replay {}", shlex::try_quote(&folder.to_string_lossy())?)))
    }
}
