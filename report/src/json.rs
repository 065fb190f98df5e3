//! Reports as JSON. Scripts depend on these keys: add to them, and never rename one.

use crate::verdict::VACUOUS;
use crate::{Outcome, Report, RunReport};
use irref_semantics::{Behaviour, Binding, Counterexample, Note, Side, Verdict};
use serde_json::{Value, json};

impl Report<'_> {
    pub fn json(&self) -> Value {
        let mut object = json!({"function": self.function, "verdict": self.outcome.name()});
        if let Some(width) = self.width {
            object["width"] = width.into();
        }
        match self.outcome {
            Outcome::CompilerError(how) => object["reason"] = how.into(),
            Outcome::Verdict(Verdict::Proved { vacuous: false }) => {}
            Outcome::Verdict(Verdict::Proved { vacuous: true }) => object["warning"] = VACUOUS.into(),
            Outcome::Verdict(Verdict::Tested(coverage)) => {
                object["coverage"] = json!({
                    "inputs": coverage.inputs,
                    "defined": coverage.defined,
                    "blocks": {"source": coverage.source_blocks, "target": coverage.target_blocks},
                    "limit": coverage.limit,
                });
            }
            Outcome::Verdict(Verdict::Fails(found)) => object["counterexample"] = self.counterexample(found),
            Outcome::Verdict(Verdict::Inconclusive(reason)) => object["reason"] = reason.as_str().into(),
            Outcome::Verdict(Verdict::Unsupported(what)) => object["reason"] = self.reason(what).into(),
        }
        for (name, text) in
            self.compiler.map(|version| ("compiler", version.into())).iter().chain(&self.notes)
        {
            object[name] = text.as_str().into();
        }
        if !self.listing.is_empty() {
            object["disassembly"] = json!(self.listing);
            object["instructions"] = self.listing.len().into();
        }
        if !self.help.is_empty() {
            object["help"] = json!(self.help);
        }
        object
    }

    fn counterexample(&self, found: &Counterexample) -> Value {
        let note = |note: &Note| {
            let document = self.document(note.side);
            let place = document.and_then(|document| document.place(&note.at)).unwrap_or(note.at.place);
            json!({
                "side": if note.side == Side::Source { "source" } else { "target" },
                "function": &*note.at.function,
                "line": place.line,
                "column": place.column,
                "text": note.text,
            })
        };
        json!({
            "mismatch": found.mismatch.to_string(),
            "message": found.message,
            "inputs": bindings(&found.arguments),
            "memory": found.memory,
            "world": found.world,
            "target": behaviour(&found.target),
            "source": {
                "complete": found.source.complete,
                "behaviours": found.source.behaviours.iter().map(behaviour).collect::<Value>(),
            },
            "notes": found.notes.iter().map(note).collect::<Value>(),
            "values": {"source": bindings(&found.values[0]), "target": bindings(&found.values[1])},
            "callee": found.callee.as_deref(),
        })
    }
}

impl RunReport<'_> {
    pub fn json(&self) -> Value {
        let with_stack = |it: &Behaviour| {
            let mut object = behaviour(it);
            if !it.notes.is_empty() {
                object["stack"] = self.document.trace(it).into();
            }
            object
        };
        let behaviours: Value = self.set.behaviours.iter().map(with_stack).collect();
        let mut object =
            json!({"function": self.function, "complete": self.set.complete, "behaviours": behaviours});
        if let Some(limit) = self.set.limit {
            object["limit"] = limit.into();
        }
        if let Some(count) = &self.set.count {
            object["count"] = count.as_str().into();
        }
        object
    }
}

fn behaviour(behaviour: &Behaviour) -> Value {
    let mut object =
        json!({"output": behaviour.output, "end": behaviour.end.to_string(), "value": behaviour.value});
    if !behaviour.events.is_empty() {
        object["events"] = json!(behaviour.events);
    }
    if let Some(cause) = behaviour.notes.first() {
        object["reason"] = cause.text.as_str().into();
    }
    object
}

fn bindings(bindings: &[Binding]) -> Value {
    bindings.iter().map(|binding| (binding.name.as_str(), binding.value.as_str())).collect()
}
