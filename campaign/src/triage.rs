//! From a failure to a finding that is ready to file: find the guilty pass, reduce, and name the cause.

use crate::cause::{self, Cause};
use crate::trial::{Case, Court, Ruling};
use crate::{Finding, Recipe, Result, blame, reduce, shape};
use irref_ir::{Flags, Module, Op};
use irref_semantics::{Dialect, Mismatch, Options, Setting};

/// How many smaller programs are tried. Reducing a generated one takes about a tenth of that.
const ATTEMPTS: usize = 2000;

impl Court<'_> {
    /// The smallest finding that fails as `finding` does. Once `stop` says so, it shrinks no further.
    pub fn triage(&mut self, mut finding: Finding, stop: &dyn Fn() -> bool) -> Result<Finding> {
        // If it does not fail again, it needed the rest of its module.
        if !self.adopt(&mut finding, |_| ())? {
            return Ok(finding);
        }
        let plain = Options { undef_inputs: false, ..finding.case.options.clone() };
        if finding.case.options.undef_inputs {
            self.adopt(&mut finding, |case| case.options = plain)?;
        }
        self.isolate_pass(&mut finding)?;
        self.shrink(&mut finding, stop)?;
        if self.isolate_pass(&mut finding)? {
            self.shrink(&mut finding, stop)?;
        }
        self.simplify_recipe(&mut finding)?;
        self.adopt(&mut finding, |case| case.function = reduce::rename(&mut case.source, &case.function))?;
        // The IR around the guilty pass still has the old names.
        if finding.blame.is_some() {
            self.isolate_pass(&mut finding)?;
        }
        finding.cause = self.diagnose(&finding)?;
        Ok(finding)
    }

    /// As [`Court::triage`], but a hang is left as it is: each attempt that keeps one takes the whole limit.
    pub(crate) fn triage_briefly(&mut self, finding: Finding, stop: &dyn Fn() -> bool) -> Result<Finding> {
        match &finding.ruling {
            Ruling::CompilerError(message) if message.contains(irref_llvm::HANG) => Ok(finding),
            _ => self.triage(finding, stop),
        }
    }

    /// The finding that `case` gives, if it fails. The inputs of a finding that it is `like` are tried first.
    fn confirm(&mut self, case: Case, like: &Finding) -> Result<Option<Finding>> {
        let params = |case: &Case| case.source.function(&case.function).map(|function| function.ty().params);
        let applies = params(&case) == params(&like.case)
            && case.options.undef_inputs == like.case.options.undef_inputs;
        let inputs = like.ruling.counterexample().filter(|_| applies).map(|it| &it.inputs);
        let outcome = self.retry_case(&case, inputs)?;
        Ok(Finding::new(case, outcome.target.as_deref(), outcome.ruling))
    }

    /// Makes a change if the failure stays the same.
    fn adopt(&mut self, finding: &mut Finding, change: impl FnOnce(&mut Case)) -> Result<bool> {
        let mut case = finding.case.clone();
        change(&mut case);
        let changed =
            self.confirm(case, finding)?.filter(|new| is_same_failure(&finding.ruling, &new.ruling));
        Ok(changed.map(|new| *finding = Finding { blame: finding.blame.take(), ..new }).is_some())
    }

    fn shrink(&mut self, finding: &mut Finding, stop: &dyn Fn() -> bool) -> Result<()> {
        let (Case { source, function, .. }, mut error) = (finding.case.clone(), None);
        reduce::reduce(&source, &function, ATTEMPTS, |smaller| {
            !stop()
                && error.is_none()
                && self.adopt(finding, |case| case.source = smaller.clone()).unwrap_or_else(|fatal| {
                    error = Some(fatal);
                    false
                })
        });
        error.map_or(Ok(()), Err)
    }

    /// Puts the guilty pass in the place of the pipeline, and its input in the place of the source, if it
    /// fails there by itself. Returns whether it does.
    fn isolate_pass(&mut self, finding: &mut Finding) -> Result<bool> {
        let Recipe::Optimize { passes, eager_vectorizers } = finding.case.recipe.clone() else {
            return Ok(false);
        };
        let Some(counterexample) = finding.ruling.counterexample() else { return Ok(false) };
        finding.blame = None;
        if !passes.contains([',', '(']) && !passes.contains("<O") {
            return Ok(false);
        }
        let (optimizer, case) = (self.toolchain.optimizer(&passes, eager_vectorizers)?, &finding.case);
        let inputs = Some(&counterexample.inputs);
        let Ok(Some(blame)) = blame(&*optimizer, &case.source, &case.function, inputs, &case.options) else {
            return Ok(false);
        };
        let prefix = if passes.starts_with(irref_optimize::builtin::PREFIX) && !blame.pass.contains(':') {
            irref_optimize::builtin::PREFIX
        } else {
            ""
        };
        let recipe = Recipe::Optimize { passes: format!("{prefix}{}", blame.pass), eager_vectorizers };
        let alone = Case { source: blame.before.extract(&case.function), recipe, ..case.clone() };
        // Not every pass can be run by the name that LLVM prints for it.
        match self.confirm(alone, finding) {
            Ok(Some(alone)) if alone.ruling.counterexample().is_some() => *finding = alone,
            _ => finding.blame = Some(blame),
        }
        Ok(finding.blame.is_none())
    }

    /// Drops each option that the failure does not need.
    fn simplify_recipe(&mut self, finding: &mut Finding) -> Result<()> {
        let simplifications: [fn(&mut Recipe); 4] = [
            |recipe| {
                if let Recipe::Optimize { eager_vectorizers, .. } = recipe {
                    *eager_vectorizers = false;
                }
            },
            |recipe| recipe.codegen_mut().into_iter().for_each(|it| it.selector = Default::default()),
            |recipe| recipe.codegen_mut().into_iter().for_each(|it| it.level = Default::default()),
            |recipe| {
                recipe.codegen_mut().into_iter().for_each(|it| (it.cpu, it.features) = Default::default())
            },
        ];
        for simplify in simplifications {
            let mut recipe = finding.case.recipe.clone();
            simplify(&mut recipe);
            if recipe != finding.case.recipe {
                self.adopt(finding, |case| case.recipe = recipe)?;
            }
        }
        Ok(())
    }

    /// Some causes are a whole class of rewrites, whose instructions do not matter.
    fn diagnose(&mut self, finding: &Finding) -> Result<Cause> {
        let (case, Some(counterexample)) = (&finding.case, finding.ruling.counterexample()) else {
            return Ok(finding.cause.clone());
        };
        let culprit =
            finding.blame.as_ref().map_or_else(|| cause::culprit(&case.recipe), |it| it.pass.clone());
        let dialect = Dialect { provenance: Setting::None, ..case.options.dialect };
        let without_provenance =
            Case { options: Options { dialect, ..case.options.clone() }, ..case.clone() };
        let has = |opcode| case.source.definitions().any(|function| shape::kinds(function).contains(opcode));
        let is_optimizer = matches!(case.recipe, Recipe::Optimize { .. });
        Ok(if is_optimizer && has("inttoptr") {
            Cause::new("any pass", "removes a round trip through an integer")
        } else if is_optimizer
            && has("icmp")
            && uses_pointers(&case.source)
            && self.confirm(without_provenance, finding)?.is_none()
        {
            Cause::new(&culprit, "puts an equal pointer in the place of one with other provenance")
        } else if case.options.undef_inputs || case.source.definitions().any(cause::mentions_undef) {
            Cause::new(&culprit, "mishandles undef")
        } else if cause::ops(&case.source).any(|op| op.flags().contains(Flags::NSZ)) {
            Cause::new(&culprit, "mishandles nsz")
        } else {
            let folding =
                Cause::of_folding(&case.source).filter(|_| counterexample.mismatch == Mismatch::Value);
            folding.unwrap_or_else(|| {
                Cause::of_mismatch(&culprit, counterexample, &case.source, finding.target.as_ref())
            })
        })
    }
}

fn uses_pointers(module: &Module) -> bool {
    cause::ops(module).any(|op| matches!(op, Op::ICmp { lhs, .. } if lhs.ty.scalar().is_ptr()))
}

/// A wrong value is the most telling failure, so any other may turn into one and it may turn into none.
/// What reaches memory or a call may be returned instead.
fn is_same_failure(old: &Ruling, new: &Ruling) -> bool {
    use Mismatch::*;
    match (old, new) {
        (Ruling::CompilerError(old), Ruling::CompilerError(new))
        | (Ruling::Defect(old), Ruling::Defect(new)) => Cause::of_crash("", old) == Cause::of_crash("", new),
        _ => old.counterexample().zip(new.counterexample()).is_some_and(|(old, new)| {
            old.mismatch == new.mismatch
                || matches!((old.mismatch, new.mismatch), (_, Value) | (Memory | Events | Ub, Poison | Undef))
        }),
    }
}
