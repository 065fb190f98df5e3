//! Which functions the user asks about.

use super::Args;
use crate::Pair;
use crate::cli::{console, input};
use anyhow::{Context, Result, ensure};
use irref_report::Document;
use irref_semantics::Subject;

impl Args {
    /// The pairs within one file, or across two.
    pub(super) fn given_pairs<'d>(
        &self,
        source: &'d Document,
        target: Option<&'d Document>,
    ) -> Result<Vec<Pair<'d>>> {
        if let (Some(old), Some(new)) = (&self.src_fn, &self.tgt_fn) {
            let target = Some(input::subject(target.unwrap_or(source), new)?);
            return Ok(vec![Pair { source: input::subject(source, old)?, target }]);
        }
        if let Some(target) = target {
            return self.namesakes(source, target);
        }
        let pairs = Pair::within(&source.module);
        let named = |name: &String| {
            let name = input::subject(source, name)?.function.name();
            let pair = pairs.iter().find(|pair| pair.name() == &**name).copied();
            pair.with_context(|| {
                format!("`@{name}` is no `@srcX` with a `@tgtX`; name a pair with --src-fn and --tgt-fn")
            })
        };
        if self.functions.is_empty() { Ok(pairs) } else { self.functions.iter().map(named).collect() }
    }

    /// The functions that `--fn` names, or else all that are visible from outside, each with its namesake.
    pub(super) fn namesakes<'d>(&self, source: &'d Document, target: &'d Document) -> Result<Vec<Pair<'d>>> {
        let visible = Pair::across(&source.module, &target.module);
        if self.functions.is_empty() {
            let (path, definitions) = (&source.path, input::definitions(&source.module));
            ensure!(
                !visible.is_empty(),
                "{path} has no function that other modules can rely on; {definitions}"
            );
            return Ok(visible);
        }
        let named = |name: &String| {
            let source = input::subject(source, name)?;
            let (name, linkage) = (source.function.name(), source.function.symbol.linkage);
            if let Some(pair) = visible.iter().find(|pair| pair.name() == &**name) {
                return Ok(*pair);
            }
            let target =
                Subject::named(&target.module, name).filter(|it| it.function.ty() == source.function.ty());
            ensure!(
                target.is_some(),
                "`@{name}` is `{linkage}`, and was dropped or given another type; check its callers"
            );
            if linkage.is_local() {
                console::warn(&format!(
                    "`@{name}` is `{linkage}`: it is checked on all inputs, but need only suit its callers"
                ));
            }
            Ok(Pair { source, target })
        };
        self.functions.iter().map(named).collect()
    }
}
