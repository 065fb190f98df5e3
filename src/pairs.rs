//! Which function is judged against which.

use irref_ir::Module;
use irref_semantics::{Counterexample, Mismatch, Options, Subject, Verdict};
use std::collections::HashMap;

/// A function, and the one that is to refine it.
#[derive(Clone, Copy, Debug)]
pub struct Pair<'m> {
    pub source: Subject<'m>,
    /// `None` if the function is gone.
    pub target: Option<Subject<'m>>,
}

impl<'m> Pair<'m> {
    /// Each function that is visible outside `source`, with its namesake in `target`. One that is gone is
    /// left out if its linkage lets it be dropped.
    pub fn across(source: &'m Module, target: &'m Module) -> Vec<Pair<'m>> {
        let namesakes: HashMap<_, _> = visible(target).map(|it| (it.function.name(), it)).collect();
        let pairs = visible(source)
            .map(|source| Pair { source, target: namesakes.get(source.function.name()).copied() });
        pairs
            .filter(|pair| pair.target.is_some() || !pair.source.function.symbol.linkage.is_discardable())
            .collect()
    }

    /// Each `@srcX` of a module that has a `@tgtX`, for any X.
    pub fn within(module: &'m Module) -> Vec<Pair<'m>> {
        let named = |prefix| {
            module.definitions().filter_map(move |function| {
                Some((function.name().strip_prefix(prefix)?, Subject { module, function }))
            })
        };
        let targets: HashMap<_, _> = named("tgt").collect();
        named("src")
            .filter_map(|(rest, source)| Some(Pair { source, target: Some(*targets.get(rest)?) }))
            .collect()
    }

    /// The source's name.
    pub fn name(&self) -> &'m str {
        self.source.function.name()
    }

    /// Whether the target refines the source.
    pub fn check(&self, options: &Options) -> Verdict {
        match self.target {
            Some(target) => irref_semantics::check(self.source, target, options),
            None => {
                let message =
                    "other modules can call the function, and the target no longer defines it for them";
                Verdict::Fails(Counterexample::bare(Mismatch::Signature, message.into()).into())
            }
        }
    }
}

fn visible(module: &Module) -> impl Iterator<Item = Subject<'_>> {
    let functions = module.definitions().filter(|function| !function.symbol.linkage.is_local());
    functions.map(move |function| Subject { module, function })
}
