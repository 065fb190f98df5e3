//! Compiles functions, runs them on the oracle's trials, and comes to a verdict on each.

use crate::backend::lacking;
use crate::examine::{Plan, examine};
use crate::executable::{Executable, NoEntry};
use crate::observe::Observer;
use crate::runner::Runner;
use crate::{Backend, CompileError, Error, Target, harness, host};
use irref_ir::{Function, Module, Op};
use irref_semantics::{Effort, Inputs, Options, Subject, Verdict};
use rustc_hash::FxHashMap;
use std::collections::hash_map::Entry;

/// Into how many parts a batch is split when it does not compile.
const PARTS: usize = 8;

/// How many inputs a function gets in a campaign.
const CAMPAIGN_INPUTS: usize = 48;

/// How many it gets otherwise. Floats get most, since a rounding error may show on one input in 10,000.
fn full_inputs(function: &Function) -> usize {
    let inputs = |op: &Op| {
        if op.operands().any(|it| it.ty.scalar().is_float()) || op.result_type().scalar().is_float() {
            1 << 15
        } else {
            1 << 11
        }
    };
    function.instructions().map(|instruction| inputs(&instruction.op)).sum::<usize>().min(1 << 17)
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Verdict(Verdict),
    /// The back end crashed, hung or wrote a bad object.
    CompilerError(String),
}

/// Checks machine code. It keeps its runner processes until it is dropped, so keep one for each thread.
#[derive(Default)]
pub struct Checker {
    /// How many inputs to try on each function, in place of the number that goes with the effort.
    pub inputs: Option<usize>,
    /// By target, and by whether they are emulated.
    runners: FxHashMap<(Target, bool), Runner>,
}

/// What is asked about each function.
#[derive(Clone, Copy)]
struct Job<'a> {
    backend: &'a dyn Backend,
    options: &'a Options,
    /// The one input to try, in a replay.
    only: Option<&'a Inputs>,
}

impl Checker {
    /// Starts what runs a target's code, which a check would do by itself.
    pub fn start(&mut self, target: Target) -> Result<(), Error> {
        self.runner(target, host() != Some(target)).map(drop)
    }

    /// Compiles the named functions together, and checks each. They are read under the target's data layout.
    pub fn check(
        &mut self,
        backend: &dyn Backend,
        module: &Module,
        names: &[&str],
        options: &Options,
    ) -> Result<Vec<Outcome>, Error> {
        self.batch(Job { backend, options, only: None }, module, names)
    }

    /// As [`Checker::check`], on the inputs of a counterexample.
    pub fn replay(
        &mut self,
        backend: &dyn Backend,
        module: &Module,
        name: &str,
        inputs: &Inputs,
        options: &Options,
    ) -> Result<Outcome, Error> {
        Ok(self.batch(Job { backend, options, only: Some(inputs) }, module, &[name])?.swap_remove(0))
    }

    fn runner(&mut self, target: Target, emulated: bool) -> Result<&mut Runner, Error> {
        Ok(match self.runners.entry((target, emulated)) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert(Runner::start(target, emulated)?),
        })
    }

    fn batch(&mut self, job: Job, module: &Module, names: &[&str]) -> Result<Vec<Outcome>, Error> {
        if names.is_empty() {
            return Ok(Vec::new());
        }
        self.start(job.backend.target())?;
        let source = harness::source(job.backend, module, names);
        let defined: FxHashMap<_, _> = source.definitions().map(|it| (&**it.name(), it)).collect();
        let find = |&name: &&str| defined.get(name).copied().ok_or_else(|| Error::NoFunction(name.into()));
        let functions = names.iter().map(find).collect::<Result<Vec<_>, _>>()?;
        let error = match (Executable::build(job.backend, &source, names), &functions[..]) {
            (Ok(executable), _) => return self.run(job, &executable, &source, &functions),
            (Err(CompileError::Unusable(why)), _) => return Err(Error::Backend(why)),
            (Err(CompileError::Failed(how)), [_]) => return Ok(vec![Outcome::CompilerError(how)]),
            (Err(CompileError::Unsupported(what)), [only]) => {
                return Ok(vec![Outcome::Verdict(Verdict::Unsupported(lacking(what, only.symbol.place)))]);
            }
            (Err(error), _) => error,
        };
        // Some of the functions are to blame, and the others still get their verdicts. Each step that holds a
        // guilty one pays for its crash or hang, so the steps are few.
        let mut outcomes = Vec::new();
        for part in names.chunks(names.len().div_ceil(PARTS)) {
            outcomes.extend(self.batch(job, &source, part)?);
        }
        // Many slow functions together are no hang.
        if let CompileError::Failed(how) = error
            && !how.contains(irref_llvm::HANG)
            && !outcomes.iter().any(|outcome| matches!(outcome, Outcome::CompilerError(_)))
        {
            outcomes[0] = Outcome::CompilerError(format!("only together with other functions: {how}"));
        }
        Ok(outcomes)
    }

    fn run(
        &mut self,
        job: Job,
        executable: &Executable,
        module: &Module,
        functions: &[&Function],
    ) -> Result<Vec<Outcome>, Error> {
        let target = executable.target;
        let inputs = self.inputs.or((job.options.effort != Effort::Full).then_some(CAMPAIGN_INPUTS));
        let mut loaded = [false; 2];
        let mut check = |function: &Function| {
            let entry = match executable.entry(function) {
                Ok(entry) => entry,
                Err(NoEntry::Omitted(what)) => return Ok(Outcome::Verdict(Verdict::Unsupported(what))),
                Err(NoEntry::Missing) => {
                    return Ok(Outcome::CompilerError("its object lacks the function".into()));
                }
            };
            let plan = job
                .only
                .map_or_else(|| Plan::Try(inputs.unwrap_or_else(|| full_inputs(function))), Plan::Replay);
            let mut reason =
                "the code has an instruction that neither this processor nor qemu runs".to_owned();
            for emulated in [false, true].into_iter().filter(|&emulated| emulated || host() == Some(target)) {
                let runner = match self.runner(target, emulated) {
                    Err(error @ Error::NoEmulator(_)) => {
                        reason =
                            format!("the code has an instruction that this processor lacks, and {error}");
                        break;
                    }
                    runner => runner?,
                };
                if !std::mem::replace(&mut loaded[usize::from(emulated)], true) {
                    runner.load(&executable.image.code.bytes, &executable.image.data.bytes)?;
                }
                let observer = Observer { runner, executable, entry };
                let subject = Subject { module, function };
                if let Some(verdict) = irref_terms::scope(|| examine(observer, subject, job.options, plan))? {
                    return Ok(Outcome::Verdict(verdict));
                }
            }
            Ok(Outcome::Verdict(Verdict::Inconclusive(reason)))
        };
        functions.iter().map(|function| check(function)).collect()
    }
}
