//! The report on a run: every behaviour of a function on given arguments.

use crate::Document;
use crate::behaviour::{counted, describe};
use crate::diagnostic::{Diagnostic, Mark, Style, printable};
use irref_semantics::{Behaviour, BehaviourSet, End};

#[derive(Clone, Copy, Debug)]
pub struct RunReport<'a> {
    pub function: &'a str,
    pub set: &'a BehaviourSet,
    pub document: &'a Document,
}

impl RunReport<'_> {
    /// The lines that every behaviour prints, as they are; then the set; then where each UB arises.
    pub fn text(&self, style: Style) -> String {
        let BehaviourSet { behaviours, complete, limit, count } = self.set;
        let printed = shared_lines(behaviours);
        let is_described =
            behaviours.iter().any(|it| it.value.as_ref().is_some_and(|value| value.contains("any ")));
        let size = match count {
            Some(count) => counted(count, "behaviour"),
            None if is_described => "these behaviours".into(),
            None => counted(behaviours.len(), "behaviour"),
        };
        let heading = match (complete, behaviours.is_empty()) {
            (true, _) => format!("has {size}"),
            (false, true) => "did not end within its budget".into(),
            (false, false) => format!("has {size}, and may have others"),
        };
        let mut list =
            format!("@{} {heading}{}\n", self.function, if behaviours.is_empty() { "" } else { ":" });
        for behaviour in behaviours {
            let rest = Behaviour { output: behaviour.output[printed.len()..].into(), ..behaviour.clone() };
            list += &format!("  {}\n", describe(&rest));
        }
        list.extend(limit.filter(|_| !behaviours.is_empty()).map(|limit| format!("  = limit: {limit}\n")));
        let mut errors: Vec<_> =
            behaviours.iter().filter_map(|it| Some(self.diagnostic(it)?.render(style))).collect();
        errors.dedup();
        errors.iter().fold(printed.to_owned() + &printable(&list), |text, error| text + "\n" + error)
    }

    fn diagnostic<'a>(&'a self, behaviour: &'a Behaviour) -> Option<Diagnostic<'a>> {
        let Document { path, text, .. } = self.document;
        let (cause, conflicts) = behaviour.notes.split_first().filter(|_| behaviour.end == End::Ub)?;
        let labels = [(cause, "")].into_iter().chain(conflicts.iter().map(|note| (note, &*note.text)));
        let marks = labels.filter_map(|(note, label)| {
            Some(Mark { path, text, place: self.document.place(&note.at)?, label })
        });
        let frames = self.document.trace(behaviour);
        let says_more = frames.len() > 1 || frames.iter().any(|frame| !frame.starts_with('@'));
        let notes = says_more.then(|| ("stack", frames.join("\n"))).into_iter().collect();
        Some(Diagnostic {
            title: format!("undefined behaviour: {}", cause.text),
            marks: marks.collect(),
            notes,
        })
    }
}

/// The whole lines with which every behaviour's output begins.
fn shared_lines(behaviours: &[Behaviour]) -> &str {
    let Some((first, others)) = behaviours.split_first() else { return "" };
    let shared = |other: &Behaviour| {
        first.output.bytes().zip(other.output.bytes()).take_while(|(a, b)| a == b).count()
    };
    let length = others.iter().map(shared).min().unwrap_or(first.output.len());
    let last_break = first.output.as_bytes()[..length].iter().rposition(|&byte| byte == b'\n');
    &first.output[..last_break.map_or(0, |offset| offset + 1)]
}
