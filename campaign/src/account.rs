//! A ruling with all that a report of it shows.

use crate::{Case, Recipe, Ruling};
use irref_report::{Document, Outcome, Report};
use irref_semantics::Verdict;

pub struct Account {
    function: String,
    ruling: Ruling,
    pub(crate) source: Option<Document>,
    pub(crate) target: Option<Document>,
    compiler: Option<String>,
    /// More facts by name, such as `pass`.
    pub notes: Vec<(&'static str, String)>,
}

impl Account {
    pub(crate) fn new(case: &Case, ruling: &Ruling, compiler: Option<String>) -> Account {
        let ruling = match ruling {
            Ruling::Defect(message) => Ruling::Verdict(Verdict::Inconclusive(message.clone())),
            other => other.clone(),
        };
        let notes = match &case.recipe {
            Recipe::Optimize { passes, .. } if !passes.is_empty() => vec![("pass", passes.clone())],
            Recipe::Lower { .. } => vec![("back end", case.recipe.to_string())],
            _ => Vec::new(),
        };
        Account { function: case.function.to_string(), ruling, source: None, target: None, compiler, notes }
    }

    pub fn report(&self) -> Report<'_> {
        let outcome = match &self.ruling {
            Ruling::Verdict(verdict) => Outcome::Verdict(verdict),
            Ruling::CompilerError(message) | Ruling::Defect(message) => Outcome::CompilerError(message),
        };
        Report {
            source: self.source.as_ref(),
            target: self.target.as_ref(),
            compiler: self.compiler.as_deref(),
            notes: self.notes.clone(),
            ..Report::new(&self.function, outcome)
        }
    }
}
