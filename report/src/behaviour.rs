//! Behaviours in words.

use irref_semantics::{Behaviour, BehaviourSet, End};

/// Such as `prints "10", then returns -2`.
pub(crate) fn describe(behaviour: &Behaviour) -> String {
    let mut steps = Vec::new();
    if !behaviour.output.is_empty() {
        steps.push(format!("prints {:?}", behaviour.output));
    }
    steps.extend(behaviour.events.iter().cloned());
    let end = match (behaviour.end, &behaviour.value) {
        (End::Return, Some(value)) => format!("returns {value}"),
        (End::Return, None) => "returns".into(),
        (End::Exit, Some(status)) => format!("exits with {status}"),
        (End::Exit, None) => "exits".into(),
        (End::Trap, _) => "traps".into(),
        (End::Diverge, _) => "never ends".into(),
        (End::Ub, _) => "has undefined behaviour".into(),
        (End::Unwind, _) => "unwinds".into(),
        (End::Halt, _) => "stays in that call".into(),
    };
    if steps.is_empty() { end } else { format!("{}, then {end}", steps.join(", ")) }
}

/// The first few behaviours of a set, a line each.
pub(crate) fn describe_set(set: &BehaviourSet) -> String {
    const SHOWN: usize = 6;
    let mut lines: Vec<_> = set.behaviours.iter().take(SHOWN).map(describe).collect();
    if set.behaviours.len() > SHOWN {
        lines.push(format!("one of {} more", set.behaviours.len() - SHOWN));
    }
    if !set.complete {
        lines.push("others that are not listed, none of which allows the target's".into());
    }
    lines.join("\nor ")
}

/// `1 input`, `2 inputs`.
pub(crate) fn counted(count: impl ToString, noun: &str) -> String {
    let count = count.to_string();
    format!("{count} {noun}{}", if count == "1" { "" } else { "s" })
}
