//! A failure, and the folder that hands it over.

use crate::cause::{self, Cause};
use crate::store::{self, Files};
use crate::trial::{Case, Compiler, Ruling};
use crate::{Blame, Recipe, Record, Result, Shelf, Toolchain, demonstration};
use irref_ir::{Module, Syntax};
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
        let cause = match &ruling {
            Ruling::Verdict(verdict) => {
                Cause::of_mismatch(&culprit, verdict.counterexample()?.mismatch, &case.source)
            }
            Ruling::CompilerError(message) => Cause::of_crash(&culprit, message),
            Ruling::Defect(message) => Cause::of_crash("irref", message),
        };
        let target = target.map(|target| target.extract(target_function(&case)));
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
        store::write_folder(out, &out.join(path), &self.files(path, toolchain)?)
    }

    /// Saves it over the finding in `folder`, whose source is kept as `original.ll`. Files that irref did not
    /// write are kept too.
    pub fn save_over(&self, folder: &Path, toolchain: &Toolchain) -> Result<()> {
        const OURS: [&str; 7] =
            [Record::FILE, "report.txt", "tgt.ll", "before.ll", "after.ll", "main.ll", "test.ll"];
        let mut files = self.files(&folder.to_string_lossy(), toolchain)?;
        for (name, contents) in store::read_folder(folder)? {
            let name = if name == Path::new("src.ll") { "original.ll".into() } else { name };
            if !OURS.iter().any(|ours| name == Path::new(ours))
                && files.iter().all(|(known, _)| *known != name)
            {
                files.push((name, contents));
            }
        }
        store::replace_folder(folder, &files)
    }

    fn files(&self, _path: &str, toolchain: &Toolchain) -> Result<Files> {
        let Case { source, function, recipe, options } = &self.case;
        let compiler = match recipe {
            Recipe::Pair { .. } => None,
            _ => Some(toolchain.compiler(recipe, options.target_dialect.unwrap_or(options.dialect))?),
        };
        let syntax = compiler.as_ref().map_or(Syntax::LATEST, Compiler::syntax);
        let command = compiler.as_ref().and_then(Compiler::command);
        let counterexample = self.ruling.counterexample();
        let record = Record {
            format: store::FORMAT,
            cause: self.cause.clone(),
            message: match &self.ruling {
                Ruling::CompilerError(message) | Ruling::Defect(message) => message.clone(),
                Ruling::Verdict(_) => counterexample.map(|it| it.message.clone()).unwrap_or_default(),
            },
            compiler: compiler.as_ref().map_or_else(String::new, Compiler::version),
            command: toolchain.command_for(recipe).map(ToString::to_string),
            function: function.to_string(),
            recipe: recipe.clone(),
            dialect: options.dialect,
            target_dialect: options.target_dialect,
            undef_inputs: options.undef_inputs,
            poison_inputs: options.poison_inputs,
            inputs: counterexample.map(|counterexample| counterexample.inputs.clone()),
        };

        let plain = source.print(syntax);
        let mut files = vec![(Record::FILE, store::to_ron(&record))];
        files.push(("report.txt", self.report(&record, command.as_deref())));
        files.push(("src.ll", plain.clone()));
        files.extend(self.target.as_ref().map(|target| ("tgt.ll", target.print(syntax))));
        if let Some(Blame { before, after, .. }) = &self.blame {
            files.extend(
                [("before.ll", before), ("after.ll", after)]
                    .map(|(name, it)| (name, it.extract(function).print(syntax))),
            );
        }
        files.extend(self.main().map(|text| ("main.ll", text)));
        let test = command.and_then(|command| match (counterexample, &compiler?) {
            (None, _) => Some(demonstration::crash_test(&command, &plain)),
            (Some(_), Compiler::Optimizer(_)) => {
                Some(demonstration::optimizer_test(&command, &plain, &toolchain.output(recipe, &plain)?))
            }
            (Some(_), Compiler::Backend(_)) => Some(demonstration::backend_test(
                &command.replace(" -filetype=obj", ""),
                &plain,
                &record.message,
            )),
        });
        files.extend(test.map(|text| ("test.ll", text)));
        Ok(files.into_iter().map(|(name, text)| (name.into(), text.into_bytes())).collect())
    }

    fn main(&self) -> Option<String> {
        demonstration::main(self.case.source.function(&self.case.function)?, self.ruling.counterexample()?)
    }

    fn report(&self, record: &Record, command: Option<&str>) -> String {
        let command = command.map(|command| format!("{command} < src.ll\n")).unwrap_or_default();
        format!("{}\n{}\n{command}", record.message, record.compiler)
    }
}

fn target_function(case: &Case) -> &str {
    match &case.recipe {
        Recipe::Pair { target_function } => target_function,
        _ => &case.function,
    }
}
