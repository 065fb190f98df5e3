//! A whole module against what was made of it.

use crate::Pair;
use irref_ir::{Module, Name, Syntax};
use irref_report::{Document, Report, Style};
use irref_semantics::{Options, Verdict};
use std::fmt;

/// The verdict on each function that is visible outside the source. It prints as `irref check` does.
#[derive(Clone, Debug)]
pub struct Comparison {
    pub verdicts: Vec<(Name, Verdict)>,
    source: Document,
    target: Document,
}

impl Comparison {
    /// Checks that `target` refines `source`. Fails if either is not well formed, as after a faulty pass.
    pub fn new(source: &Module, target: &Module, options: &Options) -> Result<Comparison, irref_ir::Error> {
        let document = |name, module: &Module| {
            module.verify()?;
            Document::printed(name, module, Syntax::LATEST).map_err(|invalid| invalid.error)
        };
        let (source, target) = (document("source", source)?, document("target", target)?);
        let pairs = Pair::across(&source.module, &target.module);
        let verdicts = pairs.iter().map(|pair| (pair.name().into(), pair.check(options))).collect();
        Ok(Comparison { verdicts, source, target })
    }

    /// Whether every function is `proved` or `tested`.
    pub fn holds(&self) -> bool {
        self.verdicts.iter().all(|(_, verdict)| verdict.holds())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.verdicts.iter().try_for_each(|(name, verdict)| {
            let report = Report {
                source: Some(&self.source),
                target: Some(&self.target),
                ..Report::new(name, verdict)
            };
            f.write_str(&report.text(Style::Plain))
        })
    }
}
