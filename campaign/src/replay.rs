//! Trying a saved finding again, with the user's compilers.

use crate::trial::{Case, Court, Outcome, judge};
use crate::{Account, Finding, Recipe, Record, Result, store};
use irref_ir::Syntax;
use irref_report::Document;
use irref_semantics::Options;
use std::path::Path;
use std::rc::Rc;

/// What became of a finding.
pub struct Replay {
    pub record: Record,
    pub case: Case,
    pub outcome: Outcome,
    pub account: Account,
}

impl Replay {
    /// There is none if it no longer fails.
    pub fn finding(&self) -> Option<Finding> {
        Finding::new(self.case.clone(), self.outcome.target.as_deref(), self.outcome.ruling.clone())
    }
}

impl Court<'_> {
    /// Compiles the source in `folder` again and rules on it: by the finding's rules, within the budget of
    /// `options`.
    pub fn replay(&mut self, folder: &Path, options: &Options) -> Result<Replay> {
        let record = Record::open(folder)?;
        let (case, inputs) = (record.case(folder, options)?, record.inputs.as_ref());
        let outcome = match &case.recipe {
            Recipe::Pair { target_function } => {
                let target = Rc::new(store::read_module(&folder.join("tgt.ll"))?);
                judge(&case.source, &case.function, &target, target_function, inputs, &case.options)
            }
            recipe => {
                if let Some(command) = &record.command {
                    self.toolchain.require_choice(recipe, command)?;
                }
                self.retry_case(&case, inputs)?
            }
        };
        let compiler = self.compiler(&case.recipe, &case.options).ok().map(|compiler| compiler.version());
        let mut account = Account::new(&case, &outcome.ruling, compiler.clone());
        let path = folder.join("src.ll");
        account.source = Document::parse(path.to_string_lossy(), store::read_text(&path)?).ok();
        account.target =
            outcome.target.as_ref().and_then(|it| Document::printed("<target>", it, Syntax::LATEST).ok());
        if compiler.is_some_and(|compiler| compiler != record.compiler) {
            account.notes.push(("found with", record.compiler.clone()));
        }
        Ok(Replay { record, case, outcome, account })
    }
}
