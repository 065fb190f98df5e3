//! Trying a saved finding again, with the user's compilers.

use crate::trial::{Case, Court, Outcome, judge};
use crate::{Error, Finding, Recipe, Record, Result, store};
use irref_semantics::Options;
use std::path::Path;
use std::rc::Rc;

/// What became of a finding.
pub struct Replay {
    pub record: Record,
    pub case: Case,
    pub outcome: Outcome,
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
        Ok(Replay { record, case, outcome })
    }

    /// The finding in `folder`, reduced. There is none if it no longer fails.
    pub fn reduce(&mut self, folder: &Path, options: &Options) -> Result<Option<Finding>> {
        let Replay { case, outcome, .. } = self.replay(folder, options)?;
        if matches!(case.recipe, Recipe::Pair { .. }) {
            return Err(Error::NoCompiler);
        }
        let finding = Finding::new(case, outcome.target.as_deref(), outcome.ruling);
        finding.map(|finding| self.triage(finding, &|| false)).transpose()
    }
}
