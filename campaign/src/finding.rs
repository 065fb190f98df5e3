//! A failure, and the folder that hands it over.

use crate::cause::{self, Cause};
use crate::{Blame, Case, Recipe, Result, Ruling, Shelf, Toolchain, handover, store};
use irref_ir::Module;
use std::path::{Path, PathBuf};

#[derive(Clone)]
pub struct Finding {
    pub case: Case,
    /// What an optimizer made of the source.
    pub target: Option<Module>,
    pub ruling: Ruling,
    /// The guilty pass, where the recipe is a pipeline.
    pub blame: Option<Blame>,
    pub cause: Cause,
}

impl Finding {
    /// There is none unless `ruling` is a failure. Of the modules, only what the function needs is kept.
    pub fn new(mut case: Case, target: Option<&Module>, ruling: Ruling) -> Option<Finding> {
        let culprit = cause::culprit(&case.recipe);
        ruling.is_failure().then_some(())?;
        case.source = case.source.extract(&case.function);
        let target = target.map(|target| target.extract(target_function(&case)));
        let cause = match &ruling {
            Ruling::Verdict(verdict) => {
                Cause::of_mismatch(&culprit, verdict.counterexample()?, &case.source, target.as_ref())
            }
            Ruling::CompilerError(message) => Cause::of_crash(&culprit, message),
            Ruling::Defect(message) => Cause::of_crash("irref", message),
        };
        Some(Finding { case, target, ruling, blame: None, cause })
    }

    /// The same, with the pass that is to blame.
    pub fn blaming(mut self, blame: Blame) -> Finding {
        self.cause.culprit.clone_from(&blame.pass);
        Finding { blame: Some(blame), ..self }
    }

    pub fn shelf(&self) -> Shelf {
        match self.ruling {
            Ruling::Verdict(_) => Shelf::Findings,
            Ruling::CompilerError(_) => Shelf::Crashes,
            Ruling::Defect(_) => Shelf::Defects,
        }
    }

    /// Where a campaign files it, within the campaign's folder.
    pub(crate) fn path_by_cause(&self) -> String {
        self.shelf().path_of(&self.cause.id())
    }

    /// Saves it in the folder `out`, apart from other findings with the same cause. Returns its own folder.
    pub fn save(&self, out: &Path, toolchain: &Toolchain) -> Result<PathBuf> {
        let Case { source, function, recipe, options } = &self.case;
        let given =
            self.target.as_ref().filter(|_| matches!(recipe, Recipe::Pair { .. })).map(Module::to_string);
        let all = format!(
            "{function} {recipe:?} {:?} {source} {given:?}",
            (options.dialect, options.target_dialect)
        );
        let path = self.shelf().path_of(&store::digest(all.as_bytes()));
        self.save_as(out, &path, toolchain)?;
        Ok(out.join(path))
    }

    /// Saves it as `path` within `out`, unless something is there. Returns whether it is new.
    pub(crate) fn save_as(&self, out: &Path, path: &str, toolchain: &Toolchain) -> Result<bool> {
        store::write_folder(out, &out.join(path), &handover::files(self, path, toolchain)?)
    }

    /// Saves it over the finding in `folder`, whose source is kept as `original.ll`. Files that irref did not
    /// write are kept too.
    pub fn save_over(&self, folder: &Path, toolchain: &Toolchain) -> Result<()> {
        let mut files = handover::files(self, &folder.to_string_lossy(), toolchain)?;
        for (name, contents) in store::read_folder(folder)? {
            let name = if name == Path::new("src.ll") { "original.ll".into() } else { name };
            if !handover::DERIVED.iter().any(|ours| name == Path::new(ours))
                && files.iter().all(|(known, _)| *known != name)
            {
                files.push((name, contents));
            }
        }
        store::replace_folder(folder, &files)
    }
}

fn target_function(case: &Case) -> &str {
    match &case.recipe {
        Recipe::Pair { target_function } => target_function,
        _ => &case.function,
    }
}
