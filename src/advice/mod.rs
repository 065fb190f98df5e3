//! What to change about a rewrite. Every piece of advice is an edit that was made and checked.

mod edit;

use edit::Edit;
use irref_ir::Module;
use irref_semantics::{Counterexample, Effort, Mismatch, Options, Subject, Verdict, check, replay};
use irref_terms::Moment;
use std::time::Duration;

/// How long a failure may wait for its advice.
const PATIENCE: Duration = Duration::from_millis(500);

/// A small set of flags or attributes to drop from the target, and of values to freeze in it, with which
/// a rewrite that fails would hold.
pub fn repair(
    source: Subject,
    target: Subject,
    counterexample: &Counterexample,
    options: &Options,
) -> Option<String> {
    if counterexample.mismatch == Mismatch::Signature {
        return None;
    }
    let (mut draft, edits) = (Draft::of(target), edit::weakenings(target.function));
    let deadline = Moment::now() + options.timeout.min(PATIENCE);
    let mut verdict = |edits: &[&Edit], is_full: bool| {
        let timeout = (!deadline.is_past()).then(|| deadline - Moment::now())?;
        let (target, options) =
            (draft.with(edits), Options { timeout, effort: Effort::Campaign, ..options.clone() });
        let replayed = replay(source, target, &counterexample.inputs, &options);
        let verdict = if is_full && replayed.counterexample().is_none() {
            check(source, target, &options)
        } else {
            replayed
        };
        Some(verdict)
            .filter(|verdict| if is_full { verdict.holds() } else { verdict.counterexample().is_none() })
    };
    // Each edit makes the target more defined. So if all together do not help, none does.
    let mut kept: Vec<_> = edits.iter().collect();
    verdict(&kept, false)?;
    if let Some((edit, verdict)) = edits.iter().find_map(|edit| Some((edit, verdict(&[edit], true)?))) {
        return Some(describe(&[edit], target, &verdict));
    }
    let mut best = verdict(&kept, true)?;
    for index in (0..kept.len()).rev() {
        let edit = kept.remove(index);
        match verdict(&kept, true) {
            Some(verdict) => best = verdict,
            None => kept.insert(index, edit),
        }
    }
    (1..=4).contains(&kept.len()).then(|| describe(&kept, target, &best))
}

fn describe(edits: &[&Edit], target: Subject, verdict: &Verdict) -> String {
    let phrase = |edit: &&Edit| {
        format!(
            "{} {}",
            if matches!(edit, Edit::Freeze(_)) { "with" } else { "without" },
            edit.describe(target.function)
        )
    };
    let claim = if matches!(verdict, Verdict::Proved { .. }) { "holds" } else { "passes a brief test" };
    format!("the rewrite {claim} {}", edits.iter().map(phrase).collect::<Vec<_>>().join(" and "))
}

/// For a rewrite that holds: each flag of the source that it does not need, and each that the target could
/// carry too. Every one was checked by itself, so two may not go together.
pub fn flags(source: Subject, target: Subject, options: &Options) -> Vec<String> {
    let mut advice = Vec::new();
    let mut note = |lead: &str, edit: &Edit, subject: Subject, verdict: Verdict| {
        let caveat = match verdict {
            Verdict::Proved { .. } => "",
            Verdict::Tested(_) => " (tested, not proved)",
            Verdict::Fails(_) => return,
            _ => return advice.push(format!("{} was not decided", edit.describe(subject.function))),
        };
        advice.push(format!("{lead} {}{caveat}", edit.describe(subject.function)));
    };
    let (mut new_source, mut new_target) = (Draft::of(source), Draft::of(target));
    for edit in edit::dropped_flags(source.function) {
        note("the source does not need", &edit, source, check(new_source.with(&[&edit]), target, options));
    }
    for edit in edit::added_flags(target.function) {
        note("the target could carry", &edit, target, check(source, new_target.with(&[&edit]), options));
    }
    advice
}

/// A copy of a function's module, in which the function can be edited.
struct Draft<'m> {
    original: Subject<'m>,
    module: Module,
}

impl<'m> Draft<'m> {
    fn of(original: Subject<'m>) -> Draft<'m> {
        Draft { original, module: original.module.clone() }
    }

    /// The original with these edits, and no earlier ones.
    fn with(&mut self, edits: &[&Edit]) -> Subject<'_> {
        let name = self.original.function.name();
        let function = self.module.function_mut(name).expect("the module holds its function");
        function.clone_from(self.original.function);
        edit::apply(function, edits.iter().copied());
        Subject::named(&self.module, name).expect("it is still defined")
    }
}
