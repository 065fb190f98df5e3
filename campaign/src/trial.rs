//! Putting a compiler on trial: compile some functions, and have the semantics rule on each.

use crate::{Error, Recipe, Result, Toolchain, dated};
use irref_ir::{Module, Name, Syntax};
use irref_lowering::{Backend, Checker};
use irref_optimize::Optimizer;
use irref_semantics::{Counterexample, Inputs, Mismatch, Options, Side, Subject, Unsupported, Verdict};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::Arc;

/// One function, what is to be done to it, and the rules by which that is judged.
#[derive(Clone)]
pub struct Case {
    /// The function and what it needs.
    pub source: Module,
    pub function: Name,
    pub recipe: Recipe,
    pub options: Options,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    Verdict(Verdict),
    /// The compiler crashed, hung or wrote something invalid.
    CompilerError(String),
    /// irref panicked.
    Defect(String),
}

impl Ruling {
    pub fn name(&self) -> &'static str {
        match self {
            Ruling::Verdict(verdict) => verdict.name(),
            Ruling::CompilerError(_) => "compiler-error",
            Ruling::Defect(_) => "inconclusive",
        }
    }

    pub fn holds(&self) -> bool {
        matches!(self, Ruling::Verdict(verdict) if verdict.holds())
    }

    /// Whether it is worth filing.
    pub fn is_failure(&self) -> bool {
        !matches!(self, Ruling::Verdict(verdict) if verdict.counterexample().is_none())
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        match self {
            Ruling::Verdict(verdict) => verdict.counterexample(),
            _ => None,
        }
    }
}

impl From<irref_lowering::Outcome> for Ruling {
    fn from(outcome: irref_lowering::Outcome) -> Ruling {
        match outcome {
            irref_lowering::Outcome::Verdict(verdict) => Ruling::Verdict(verdict),
            irref_lowering::Outcome::CompilerError(message) => Ruling::CompilerError(message),
        }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub ruling: Ruling,
    /// What an optimizer wrote.
    pub target: Option<Rc<Module>>,
    pub changed: bool,
}

impl From<Ruling> for Outcome {
    fn from(ruling: Ruling) -> Outcome {
        Outcome { changed: !matches!(ruling, Ruling::Verdict(Verdict::Unsupported(_))), ruling, target: None }
    }
}

#[derive(Clone)]
pub(crate) enum Compiler {
    Optimizer(Arc<dyn Optimizer>),
    Backend(Arc<dyn Backend>),
}

impl Compiler {
    pub fn version(&self) -> String {
        match self {
            Compiler::Optimizer(optimizer) => optimizer.version(),
            Compiler::Backend(backend) => backend.version(),
        }
    }

    pub fn syntax(&self) -> Syntax {
        match self {
            Compiler::Optimizer(optimizer) => optimizer.syntax(),
            Compiler::Backend(backend) => backend.syntax(),
        }
    }

    pub fn command(&self) -> Option<String> {
        match self {
            Compiler::Optimizer(optimizer) => optimizer.command(),
            Compiler::Backend(backend) => backend.command(),
        }
    }
}

/// Holds the processes that run machine code, so each thread needs its own.
pub struct Court<'a> {
    pub(crate) toolchain: &'a Toolchain,
    checker: Checker,
    /// The compilers of the last two recipes. Making one may mean asking a command for its version.
    recent: Vec<(Recipe, irref_semantics::Dialect, Compiler)>,
}

impl<'a> Court<'a> {
    pub fn new(toolchain: &'a Toolchain) -> Court<'a> {
        Court { toolchain, checker: Checker::default(), recent: Vec::new() }
    }

    pub(crate) fn compiler(&mut self, recipe: &Recipe, options: &Options) -> Result<Compiler> {
        let dialect = options.target_dialect.unwrap_or(options.dialect);
        if let Some((.., compiler)) = self.recent.iter().find(|it| it.0 == *recipe && it.1 == dialect) {
            return Ok(compiler.clone());
        }
        let compiler = self.toolchain.compiler(recipe, dialect)?;
        self.recent.truncate(1);
        self.recent.insert(0, (recipe.clone(), dialect, compiler.clone()));
        Ok(compiler)
    }

    /// Makes sure that each of `recipes` can be followed. Returns the major version of LLVM whose IR they
    /// all read, and the names of their compilers.
    pub(crate) fn survey(&mut self, recipes: &[Recipe]) -> Result<(u32, String)> {
        let source = irref_ir::parse("define i8 @f(i8 %x) {\n  ret i8 %x\n}").expect("it is valid");
        let (mut syntax, mut versions) = (Syntax::LATEST, Vec::new());
        for recipe in recipes {
            let (source, recipe, options) = (source.clone(), recipe.clone(), Options::default());
            let compiler = self.compiler(&recipe, &options)?;
            let options = Options { effort: irref_semantics::Effort::Campaign, ..options };
            self.try_case(&Case { source, function: "f".into(), recipe, options })?;
            syntax = syntax.min(compiler.syntax());
            versions.push(compiler.version());
        }
        versions.dedup();
        Ok((syntax.0, versions.join(", ")))
    }

    pub fn try_case(&mut self, case: &Case) -> Result<Outcome> {
        let names = std::slice::from_ref(&case.function);
        Ok(self.try_all(&case.recipe, &case.source, names, &case.options, &|| false)?.swap_remove(0))
    }

    /// As [`Court::try_case`], but first on `inputs`, since a search might not come upon them again.
    pub fn retry_case(&mut self, case: &Case, inputs: Option<&Inputs>) -> Result<Outcome> {
        let Case { source, function, recipe, options } = case;
        match (self.compiler(recipe, options)?, inputs) {
            (Compiler::Backend(backend), Some(inputs)) => {
                let replayed = guarded(|| self.checker.replay(&*backend, source, function, inputs, options));
                let ruling = replayed.map_or_else(Ok, |outcome| outcome.map(Ruling::from))?;
                if ruling.is_failure() { Ok(ruling.into()) } else { self.try_case(case) }
            }
            (Compiler::Backend(_), None) => self.try_case(case),
            (Compiler::Optimizer(optimizer), _) => match optimizer.optimize(source) {
                Ok(target) => {
                    Ok(judge_output(&*optimizer, source, function, &Rc::new(target), inputs, options))
                }
                Err(error) => ruling_on(error).map(Outcome::from),
            },
        }
    }

    /// An outcome for each of `names`, or for the first few if `stop` says so.
    pub(crate) fn try_all(
        &mut self,
        recipe: &Recipe,
        source: &Module,
        names: &[Name],
        options: &Options,
        stop: &dyn Fn() -> bool,
    ) -> Result<Vec<Outcome>> {
        if stop() {
            return Ok(Vec::new());
        }
        let all = || names.iter().map(|name| &**name);
        let trouble = match self.compiler(recipe, options)? {
            Compiler::Optimizer(optimizer) => match optimizer.optimize(source).map(Rc::new) {
                Ok(target) => {
                    let judge = |name| judge_output(&*optimizer, source, name, &target, None, options);
                    return Ok(all().take_while(|_| !stop()).map(judge).collect());
                }
                Err(error) => ruling_on(error)?,
            },
            Compiler::Backend(backend) => {
                match guarded(|| self.checker.check(&*backend, source, &all().collect::<Vec<_>>(), options)) {
                    Ok(outcomes) => {
                        return Ok(outcomes?.into_iter().map(|it| Ruling::from(it).into()).collect());
                    }
                    Err(defect) => {
                        self.checker = Checker::default();
                        defect
                    }
                }
            }
        };
        if names.len() == 1 {
            return Ok(vec![trouble.into()]);
        }
        // Some of the functions are to blame, and the others still get their verdicts. Halving would pay for a
        // crash or a hang at every step.
        let mut outcomes = Vec::new();
        for name in names {
            outcomes.extend(self.try_all(
                recipe,
                &source.extract(name),
                std::slice::from_ref(name),
                options,
                stop,
            )?);
        }
        Ok(outcomes)
    }
}

/// What an optimizer's error says of its input. Any other error would recur with every input.
fn ruling_on(error: irref_optimize::Error) -> Result<Ruling> {
    use irref_optimize::Error::{Compiler, Unreadable};
    match error {
        _ if error.is_compiler_error() => Ok(Ruling::CompilerError(error.to_string())),
        Unreadable(_) => Ok(Ruling::Defect(error.to_string())),
        Compiler(irref_llvm::Error::Rejected(_)) => {
            let (construct, side) = ("IR that the compiler rejects".into(), Side::Source);
            Ok(Ruling::Verdict(Verdict::Unsupported(Unsupported {
                construct,
                side,
                place: Default::default(),
            })))
        }
        _ => Err(Error::from(error)),
    }
}

/// As [`judge`], but a failure must also be one under the rules of the optimizer's own day.
fn judge_output(
    optimizer: &dyn Optimizer,
    source: &Module,
    name: &str,
    target: &Rc<Module>,
    inputs: Option<&Inputs>,
    options: &Options,
) -> Outcome {
    let outcome = judge(source, name, target, name, inputs, options);
    let Some(counterexample) = outcome.ruling.counterexample() else { return outcome };
    let Some(meant) = dated::as_meant(&target.extract(name), optimizer.syntax()) else { return outcome };
    let source = dated::as_meant(source, optimizer.syntax()).unwrap_or_else(|| source.clone());
    if judge(&source, name, &Rc::new(meant), name, Some(&counterexample.inputs), options).ruling.is_failure()
    {
        return outcome;
    }
    let reason = "it fails only by a rule that has changed since the compiler's release";
    Outcome { ruling: Ruling::Verdict(Verdict::Inconclusive(reason.into())), ..outcome }
}

/// Rules on the function `new` of `target` against `old` of `source`: first on `inputs`, then on all.
pub(crate) fn judge(
    source: &Module,
    old: &str,
    target: &Rc<Module>,
    new: &str,
    inputs: Option<&Inputs>,
    options: &Options,
) -> Outcome {
    let mut changed = true;
    let verdict = || {
        let Some((source, target)) = Subject::named(source, old).zip(Subject::named(target, new)) else {
            return Verdict::Fails(
                Counterexample::bare(Mismatch::Signature, "the function is gone".into()).into(),
            );
        };
        changed = !irref_semantics::is_identical(source, target);
        if !changed && options.target_dialect.is_none() {
            return Verdict::Proved { vacuous: false };
        }
        let replayed = inputs.map(|inputs| irref_semantics::replay(source, target, inputs, options));
        let failure = replayed.filter(|verdict| verdict.counterexample().is_some());
        failure.unwrap_or_else(|| irref_semantics::check(source, target, options))
    };
    let ruling = guarded(verdict).map_or_else(|defect| defect, Ruling::Verdict);
    Outcome { ruling, target: Some(target.clone()), changed }
}

/// A panic on one program is a result, so that it costs a long campaign nothing but that program.
fn guarded<T>(work: impl FnOnce() -> T) -> Result<T, Ruling> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| {
        let message =
            payload.downcast_ref::<String>().map(String::as_str).or(payload.downcast_ref().copied());
        Ruling::Defect(format!("irref panicked: {}", message.unwrap_or("with no message")))
    })
}
