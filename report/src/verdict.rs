//! The report on one function of a check.

use crate::Document;
use crate::behaviour::{counted, describe, describe_set};
use crate::diagnostic::{Diagnostic, Mark, Style, printable};
use annotate_snippets::renderer::AnsiColor;
use irref_semantics::{Binding, Counterexample, Coverage, Mismatch, Side, Unsupported, Verdict};

#[derive(Clone, Copy, Debug)]
pub enum Outcome<'a> {
    Verdict(&'a Verdict),
    /// How the compiler on trial crashed, hung or wrote something invalid.
    CompilerError(&'a str),
}

impl Outcome<'_> {
    pub fn name(self) -> &'static str {
        match self {
            Outcome::Verdict(verdict) => verdict.name(),
            Outcome::CompilerError(_) => "compiler-error",
        }
    }
}

impl<'a> From<&'a Verdict> for Outcome<'a> {
    fn from(verdict: &'a Verdict) -> Outcome<'a> {
        Outcome::Verdict(verdict)
    }
}

#[derive(Clone, Debug)]
pub struct Report<'a> {
    pub function: &'a str,
    /// The bit width at which a rewrite was repeated, if it was.
    pub width: Option<u32>,
    pub outcome: Outcome<'a>,
    /// Where the verdict's locations point. A side without a document shows no lines.
    pub source: Option<&'a Document>,
    pub target: Option<&'a Document>,
    /// The compiler on trial, with its version.
    pub compiler: Option<&'a str>,
    /// More facts by name, such as `pass` and `replay`. Each is a key in JSON.
    pub notes: Vec<(&'a str, String)>,
    /// What to try next.
    pub help: Vec<String>,
    /// The function's machine code, an instruction a line.
    pub listing: Vec<String>,
}

impl<'a> Report<'a> {
    /// A report with nothing but the outcome.
    pub fn new(function: &'a str, outcome: impl Into<Outcome<'a>>) -> Report<'a> {
        let (width, source, target, compiler, notes, help, listing) = Default::default();
        Report { function, width, outcome: outcome.into(), source, target, compiler, notes, help, listing }
    }

    /// A line for the verdict, and for a failure the whole story. It ends with a line break.
    pub fn text(&self, style: Style) -> String {
        let (colour, detail) = match self.outcome {
            Outcome::CompilerError(how) => (AnsiColor::Red, format!(": {how}")),
            Outcome::Verdict(Verdict::Fails(_)) => (AnsiColor::Red, String::new()),
            Outcome::Verdict(Verdict::Proved { vacuous: false }) => (AnsiColor::Green, String::new()),
            Outcome::Verdict(Verdict::Proved { vacuous: true }) => {
                (AnsiColor::Yellow, format!("\n  = warning: {VACUOUS}"))
            }
            Outcome::Verdict(Verdict::Tested(coverage)) => (AnsiColor::Cyan, describe_coverage(coverage)),
            Outcome::Verdict(Verdict::Inconclusive(reason)) => (AnsiColor::Yellow, format!(": {reason}")),
            Outcome::Verdict(Verdict::Unsupported(what)) => {
                (AnsiColor::Yellow, format!(": {}", self.reason(what)))
            }
        };
        let verdict = style.paint(colour, self.outcome.name());
        let width = self.width.map(|width| format!(" at i{width}")).unwrap_or_default();
        let mut headline = format!("@{}{width}: {verdict}{}\n", printable(self.function), printable(&detail));
        if !self.listing.is_empty() {
            headline.extend(self.listing.iter().map(|line| format!("{}\n", printable(line))));
            headline += &format!("  = instructions: {}\n", self.listing.len());
        }
        if let Outcome::Verdict(Verdict::Fails(counterexample)) = self.outcome {
            return headline + &self.diagnostic(counterexample).render(style) + "\n";
        }
        self.remarks()
            .fold(headline, |text, (name, note)| format!("{text}  = {name}: {}\n", printable(&note)))
    }

    pub(crate) fn document(&self, side: Side) -> Option<&'a Document> {
        if side == Side::Source { self.source } else { self.target }
    }

    pub(crate) fn reason(&self, what: &Unsupported) -> String {
        match self.document(what.side) {
            _ if what.place.line == 0 => what.construct.clone(),
            Some(document) => format!("{what} of {}", document.path),
            None => what.to_string(),
        }
    }

    fn remarks(&self) -> impl Iterator<Item = (&'a str, String)> {
        let (replay, facts): (Vec<_>, Vec<_>) =
            self.notes.iter().cloned().partition(|(name, _)| *name == "replay");
        facts.into_iter().chain(self.help.iter().map(|help| ("help", help.clone()))).chain(replay)
    }

    fn diagnostic(&self, counterexample: &'a Counterexample) -> Diagnostic<'a> {
        let Counterexample {
            mismatch,
            message,
            arguments,
            memory,
            world,
            target,
            source,
            values,
            callee,
            ..
        } = counterexample;
        let (mut marks, mut notes) = (Vec::new(), Vec::new());
        for note in &counterexample.notes {
            match self.document(note.side).and_then(|document| Some((document, document.place(&note.at)?))) {
                Some((Document { path, text, .. }, place)) => {
                    marks.push(Mark { path, text, place, label: &note.text })
                }
                None => notes.push(("note", note.text.clone())),
            }
        }
        let mut add = |name, text: String| notes.extend((!text.is_empty()).then_some((name, text)));
        if *mismatch != Mismatch::Signature {
            add("input", bindings(arguments));
            add("memory", memory.join("\n"));
            add("world", world.join("\n"));
            let [in_source, in_target] = values.each_ref().map(|values| match bindings(values) {
                values if values.is_empty() => values,
                values => format!("\nwith {}", values.replace('\n', "\n     ")),
            });
            add("source", describe_set(source) + &in_source);
            add("target", describe(target) + &in_target);
        }
        if let Some(document) = self.target.filter(|_| !target.stack.is_empty()) {
            add("stack", document.trace(target).join("\n"));
        }
        add(
            "callee",
            callee.as_ref().map(|name| format!("the two sides part in @{name}")).unwrap_or_default(),
        );
        add("compiler", self.compiler.unwrap_or_default().into());
        notes.extend(self.remarks());
        Diagnostic { title: message.clone(), marks, notes }
    }
}

pub(crate) const VACUOUS: &str = "the source is UB on every input, so any target refines it";

fn describe_coverage(coverage: &Coverage) -> String {
    let Coverage { inputs, defined, source_blocks: [reached, total], target_blocks, limit } = coverage;
    let target = match target_blocks {
        [_, 0] => String::new(),
        [reached, total] => format!(" and {reached}/{total} of the target"),
    };
    let limit = if limit.is_empty() { String::new() } else { format!("; {limit}") };
    format!(
        " on {} ({defined} defined), reaching {reached}/{total} blocks of the source{target}{limit}",
        counted(inputs, "input")
    )
}

/// `%x = 1, %y = 2`, in lines of a readable length. JSON has all that are left out here.
fn bindings(bindings: &[Binding]) -> String {
    const WIDTH: usize = 72;
    const SHOWN: usize = 64;
    let mut items: Vec<_> =
        bindings.iter().take(SHOWN).map(|it| format!("{} = {}", it.name, it.value)).collect();
    items.extend((bindings.len() > SHOWN).then(|| format!("and {} more", bindings.len() - SHOWN)));
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < WIDTH => *line += &format!(", {item}"),
            _ => lines.push(item),
        }
    }
    lines.join(",\n")
}
