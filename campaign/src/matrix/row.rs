//! A rewrite, the functions that it is tried on, and its verdict under one dialect.

use crate::generate::{self, Features, Mix, Repertoire};
use crate::{Blame, Case, Dice, Finding, Recipe, Ruling, reduce};
use irref_ir::{Module, Name};
use irref_optimize::builtin::{PASSES, Pass};
use irref_optimize::{Builtin, Optimizer, Result};
use irref_semantics::{Counterexample, Effort, Options, Subject, Verdict};
use rayon::prelude::*;
use std::sync::Arc;

/// How many programs are generated for each that a pass is to change.
const DRAWS_PER_PROGRAM: usize = 25;

/// How many candidates the reducer may try for one cell.
const REDUCTION_ATTEMPTS: usize = 400;

/// A function before and after a rewrite.
#[derive(Clone, Debug)]
pub struct Pair {
    pub source: Arc<Module>,
    pub target: Arc<Module>,
    /// The function's name in the source, and in the target. Both modules define theirs.
    pub names: [Name; 2],
}

impl Pair {
    /// `None` if the optimizer leaves `source` as it is, or drops the function.
    fn optimized(optimizer: &dyn Optimizer, source: &Arc<Module>, name: &Name) -> Result<Option<Pair>> {
        let target = Arc::new(optimizer.optimize(source)?);
        let is_rewritten = target.functions != source.functions && Subject::named(&target, name).is_some();
        Ok(is_rewritten.then(|| Pair { source: source.clone(), target, names: [name.clone(), name.clone()] }))
    }

    pub fn subjects(&self) -> [Subject<'_>; 2] {
        let subject = |module, name| Subject::named(module, name).expect("a pair's functions are defined");
        [subject(&self.source, &self.names[0]), subject(&self.target, &self.names[1])]
    }

    fn check(&self, options: &Options) -> Verdict {
        let [source, target] = self.subjects();
        irref_semantics::check(source, target, options)
    }
}

#[derive(Clone, Debug)]
pub struct Failure {
    pub pair: Pair,
    pub counterexample: Counterexample,
    /// The pass at fault, where an optimizer made the target.
    pub blame: Option<Blame>,
}

#[derive(Clone, Debug)]
pub enum Cell {
    /// No counterexample. Only a row of given functions can be `proved`, and never a pass as such.
    Holds {
        proved: bool,
        /// The functions that are `proved` or `tested`.
        checked: usize,
        /// The generated functions that are neither.
        undecided: usize,
    },
    Fails(Box<Failure>),
    /// The verdict on a given function that is `inconclusive` or `unsupported`.
    Undecided(Verdict),
}

impl Cell {
    /// The word for it in reports.
    pub fn verdict(&self) -> &'static str {
        match self {
            Cell::Holds { proved: true, .. } => "proved",
            Cell::Holds { .. } => "tested",
            Cell::Fails(_) => "fails",
            Cell::Undecided(verdict) => verdict.name(),
        }
    }
}

/// Generated programs for the rows to choose from, each with one visible function.
pub struct Programs {
    modules: Vec<Arc<Module>>,
    per_row: usize,
}

impl Programs {
    /// Enough that most passes find `per_row` to change. `llvm` is the oldest version that must read them.
    pub fn generate(seed: u64, per_row: usize, llvm: u32) -> Programs {
        use Features as F;
        const THEMES: [F; 4] = [
            F::FLAGS.union(F::POISON).union(F::BRANCHES),
            F::FLAGS.union(F::POISON).union(F::BRANCHES).union(F::LOOPS),
            F::HAZARDS.union(F::BRANCHES).union(F::LIBC).union(F::MEMORY).union(F::ADDRESSES),
            F::MEMORY.union(F::ALIASING).union(F::LOOPS),
        ];
        let draw = |index: usize| {
            let dice = &mut Dice::seeded(seed.rotate_left(32) ^ index as u64);
            let mix = Mix::favouring(
                THEMES[index % THEMES.len()],
                Repertoire { llvm, ..Repertoire::BUILTIN },
                dice,
            );
            let mut module = Module::default();
            generate::add_function(&mut module, generate::Program::FUNCTION, &mix, dice);
            Arc::new(module)
        };
        Programs { modules: (0..per_row * DRAWS_PER_PROGRAM).into_par_iter().map(draw).collect(), per_row }
    }
}

pub struct Row {
    pub name: String,
    optimizer: Option<Arc<dyn Optimizer>>,
    /// Pairs on which the checker must reach a verdict for the row to hold.
    given: Vec<Pair>,
    /// `None` where the row is about the given pairs alone.
    generated: Option<Vec<Pair>>,
}

impl Row {
    /// A rewrite that is written out.
    pub fn rewrite(name: String, pair: Pair) -> Row {
        Row { name, optimizer: None, given: vec![pair], generated: None }
    }

    /// One row for each built-in pass, on its sample and on generated programs.
    pub fn passes(passes: &[&'static Pass], programs: &Programs) -> Result<Vec<Row>> {
        let row = |&pass: &&'static Pass| {
            Row::fuzzed(pass.name.into(), Arc::new(Builtin::from(pass)), &[pass.sample], programs)
        };
        passes.par_iter().map(row).collect()
    }

    /// Any optimizer, on the samples of all built-in passes and on generated programs.
    pub fn pipeline(optimizer: Arc<dyn Optimizer>, programs: &Programs) -> Result<Row> {
        let mut samples: Vec<_> = PASSES.iter().map(|pass| pass.sample).collect();
        samples.dedup();
        Row::fuzzed(optimizer.name(), optimizer, &samples, programs)
    }

    /// One row for each visible function of `module` that is left after `optimizer`.
    pub fn functions(optimizer: Arc<dyn Optimizer>, module: Module) -> Result<Vec<Row>> {
        let (target, source) = (Arc::new(optimizer.optimize(&module)?), Arc::new(module));
        let visible = source.definitions().filter(|function| !function.symbol.linkage.is_local());
        let names =
            visible.map(|function| function.name()).filter(|name| Subject::named(&target, name).is_some());
        let row = |name: &Name| {
            let pair =
                Pair { source: source.clone(), target: target.clone(), names: [name.clone(), name.clone()] };
            Row { optimizer: Some(optimizer.clone()), ..Row::rewrite(format!("@{name}"), pair) }
        };
        Ok(names.map(row).collect())
    }

    fn fuzzed(
        name: String,
        optimizer: Arc<dyn Optimizer>,
        samples: &[&str],
        programs: &Programs,
    ) -> Result<Row> {
        let mut given = Vec::new();
        for sample in samples {
            let sample = irref_optimize::read(sample)?;
            for name in sample.definitions().map(|function| function.name()) {
                given.extend(Pair::optimized(&*optimizer, &Arc::new(sample.extract(name)), name)?);
            }
        }
        let function = generate::Program::FUNCTION.into();
        let optimized = |module| Pair::optimized(&*optimizer, module, &function).transpose();
        let generated = programs.modules.iter().filter_map(optimized).take(programs.per_row);
        let generated = Some(generated.collect::<Result<_>>()?);
        Ok(Row { name, optimizer: Some(optimizer), given, generated })
    }

    /// No number of functions proves a pass, so the time for a proof is not spent on them.
    fn options(&self, options: &Options) -> Options {
        let effort = if self.generated.is_some() { Effort::Campaign } else { options.effort };
        Options { effort, ..options.clone() }
    }

    /// Stops at the first counterexample, and leaves it as found.
    pub(super) fn judge(&self, options: &Options) -> Cell {
        let options = self.options(options);
        let (mut proved, mut checked, mut undecided, mut doubt) = (self.generated.is_none(), 0, 0, None);
        for (index, pair) in self.given.iter().chain(self.generated.iter().flatten()).enumerate() {
            match pair.check(&options) {
                Verdict::Fails(found) => {
                    return Cell::Fails(
                        Failure { pair: pair.clone(), counterexample: *found, blame: None }.into(),
                    );
                }
                Verdict::Proved { .. } => checked += 1,
                Verdict::Tested(_) => (proved, checked) = (false, checked + 1),
                verdict if index < self.given.len() => doubt = doubt.or(Some(verdict)),
                _ => undecided += 1,
            }
        }
        match doubt {
            Some(verdict) => Cell::Undecided(verdict),
            None if checked == 0 => {
                Cell::Undecided(Verdict::Inconclusive("no function was changed and decided".into()))
            }
            None => Cell::Holds { proved, checked, undecided },
        }
    }

    /// Shrinks a failure. A rewrite that is written out stays as it is.
    pub(super) fn reduce(&self, failure: Failure, options: &Options) -> Failure {
        let Some(optimizer) = self.optimizer.as_deref() else { return failure };
        let (options, name) =
            (Options { effort: Effort::Campaign, ..options.clone() }, failure.pair.names[0].clone());
        let (original, mut smallest) = (failure.pair.source.clone(), failure);
        reduce::reduce(&original, &name, REDUCTION_ATTEMPTS, |candidate| {
            let Ok(Some(pair)) = Pair::optimized(optimizer, &Arc::new(candidate.clone()), &name) else {
                return false;
            };
            match pair.check(&options) {
                Verdict::Fails(found) if found.mismatch == smallest.counterexample.mismatch => {
                    smallest = Failure { pair, counterexample: *found, blame: None };
                    true
                }
                _ => false,
            }
        });
        smallest
    }

    pub(super) fn blame(
        &self,
        Failure { pair, counterexample, .. }: &Failure,
        options: &Options,
    ) -> Option<Blame> {
        let (optimizer, inputs) = (self.optimizer.as_deref()?, Some(&counterexample.inputs));
        crate::blame(optimizer, &pair.source, &pair.names[0], inputs, &self.options(options)).ok()?
    }

    /// A failure of this row under `options`, in the form that is saved and replayed.
    pub fn finding(&self, failure: &Failure, options: &Options) -> Finding {
        let Failure {
            pair: Pair { source, target, names: [function, target_function] },
            counterexample,
            blame,
        } = failure;
        let recipe = match &self.optimizer {
            Some(optimizer) => Recipe::passes(&optimizer.name()),
            None => Recipe::Pair { target_function: target_function.to_string() },
        };
        let case =
            Case { source: (**source).clone(), function: function.clone(), recipe, options: options.clone() };
        let ruling = Ruling::Verdict(Verdict::Fails(counterexample.clone().into()));
        let finding = Finding::new(case, Some(target), ruling).expect("a counterexample is a failure");
        blame.iter().cloned().fold(finding, Finding::blaming)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_passes_keep_generated_programs_valid() {
        for module in Programs::generate(0, 40, 22).modules {
            for pass in PASSES {
                let result = Builtin::from(pass).optimize(&module);
                assert!(result.is_ok(), "{}: {result:?}\n{module}", pass.name);
            }
        }
    }
}
