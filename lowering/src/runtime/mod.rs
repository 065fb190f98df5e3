//! Serves the calls that machine code makes out of its object. They run here, not in the runner, so both
//! targets share them and neither needs a C library.

mod arithmetic;
mod callee;
mod heap;
mod library;

use crate::Target;
use crate::abi::Signature;
use crate::harness::Door;
use crate::runner::memory::{Fault, Memory};
use crate::runner::{Context, Outside, Stop};
use arithmetic::{Arithmetic, Compute};
use callee::Callee;
use fastrand::Rng;
use heap::Heap;
use irref_ir::{Bits, Name};
use irref_semantics::{ACTIVE_CALLS, Ending, Exchange, Trial, Unsupported};
use irref_terms::Term;
use rustc_hash::FxHashMap;
use std::ops::ControlFlow;

/// One step of the source may take this many calls: one for each element of a vector, and conversions.
const CALLS_PER_STEP: u64 = 256;

/// What a stub does.
pub enum Import {
    /// A function that the source only declares.
    Unknown(Door),
    Arithmetic(Arithmetic, Signature),
    Library(library::Routine),
    Missing(Unsupported),
}

impl Import {
    pub fn of_the_runtime(target: Target, name: &str) -> Option<Import> {
        library::lookup(name).map(Import::Library).or_else(|| {
            let routine = arithmetic::lookup(target, name)?;
            let params = routine.params.iter().map(|ty| (ty, &[][..]));
            let signature = Signature::new(target, params, (&routine.result, &[])).ok()?;
            Some(Import::Arithmetic(routine, signature))
        })
    }
}

/// Why a call out of the object does not return.
pub enum Leave {
    Stop(Stop),
    End(Ending),
    /// The runtime cannot go on, through no fault of the code.
    Unsupported(Unsupported),
}

impl From<Fault> for Leave {
    fn from(fault: Fault) -> Leave {
        Leave::Stop(fault.into())
    }
}

/// What one trial has asked of the runtime.
pub struct Log {
    pub calls: Vec<Exchange>,
    /// Each call and scalar in `calls` that was not extended as its attribute says.
    pub badly_extended: Vec<(usize, usize)>,
    pub output: Vec<u8>,
    /// Why the trial stopped with `Stop::Left`.
    pub left: Option<Leave>,
    served: u64,
    /// For each callee, its last answer among the trial's.
    answered: FxHashMap<Name, usize>,
    heap: Heap,
    random: Rng,
}

impl Log {
    pub fn new(random: Rng) -> Log {
        let (calls, badly_extended, output, answered, heap) = Default::default();
        Log { calls, badly_extended, output, left: None, served: 0, answered, heap, random }
    }

    fn answer<'t>(&mut self, trial: &'t Trial, callee: &Name) -> Option<&'t Exchange> {
        let last = self.answered.get(callee).copied();
        let mut unused = last.map_or(0, |last| last + 1)..trial.answers.len();
        let index = unused.find(|&index| trial.answers[index].callee == *callee).or(last)?;
        self.answered.insert(callee.clone(), index);
        Some(&trial.answers[index])
    }
}

/// The runtime for one round of trials.
pub struct Runtime<'a> {
    pub target: Target,
    pub imports: &'a [Import],
    pub trials: &'a [Trial],
    /// One for each trial.
    pub logs: &'a mut [Log],
}

impl Outside for Runtime<'_> {
    fn call(
        &mut self,
        index: usize,
        stub: usize,
        context: &mut Context,
        memory: &Memory,
    ) -> ControlFlow<Stop> {
        let (trial, log) = (&self.trials[index], &mut self.logs[index]);
        log.served += 1;
        if log.served > (trial.steps + 16).saturating_mul(CALLS_PER_STEP) {
            return ControlFlow::Break(Stop::Timeout);
        }
        let served = match self.imports.get(stub) {
            Some(import) => {
                Callee::enter(self.target, context, memory).and_then(|it| serve(import, it, trial, log))
            }
            None => Err(Leave::Stop(Stop::Died("it jumped into the runner".into()))),
        };
        match served {
            Ok(()) => ControlFlow::Continue(()),
            Err(Leave::Stop(stop)) => ControlFlow::Break(stop),
            Err(leave) => {
                log.left = Some(leave);
                ControlFlow::Break(Stop::Left)
            }
        }
    }
}

fn serve(import: &Import, mut callee: Callee, trial: &Trial, log: &mut Log) -> Result<(), Leave> {
    match import {
        Import::Missing(unsupported) => Err(Leave::Unsupported(unsupported.clone())),
        Import::Library(routine) => {
            let result = routine(&mut callee, log)?;
            callee.leave_with_word(result, &mut log.random)
        }
        Import::Unknown(Door { name, signature }) => {
            let received = callee.arguments(signature)?;
            let bad = received.iter().enumerate().filter(|(_, it)| it.badly_extended);
            log.badly_extended.extend(bad.map(|(scalar, _)| (log.calls.len(), scalar)));
            let looks = trial.callees_look && log.calls.len() < ACTIVE_CALLS;
            let mut memory = if looks { trial.blocks.clone() } else { Vec::new() };
            for block in memory.iter_mut().filter(|block| block.writable) {
                callee.memory.read_into(block.address, &mut block.bytes)?;
            }
            let scalars = received.into_iter().map(|it| it.value).collect();
            log.calls.push(Exchange { callee: name.clone(), scalars, memory });
            let answer = log.answer(trial, name);
            for block in answer.iter().flat_map(|answer| &answer.memory) {
                callee.memory.store(block.address, &block.bytes)?;
            }
            callee.leave(signature, answer.map_or(&[], |answer| &answer.scalars), &mut log.random)
        }
        Import::Arithmetic(routine, signature) => {
            let received = callee.arguments(signature)?;
            let apply = |compute: &Compute| {
                let widths = signature.params.iter().flatten().map(|scalar| scalar.bits);
                let terms =
                    widths.zip(&received).map(|(bits, it)| Some(Term::from_u128(bits, it.value.to_u128()?)));
                irref_terms::scope(|| compute(&terms.collect::<Option<Vec<_>>>()?)?.to_u128())
                    .ok_or(Leave::Stop(Stop::Trap))
            };
            if let (Some(stored), Some(address)) =
                (&routine.stored, received.last().and_then(|it| it.value.to_u64()))
            {
                callee.memory.store(address, &(apply(stored)? as u32).to_le_bytes())?;
            }
            let result = Bits::from_u128(apply(&routine.compute)?);
            callee.leave(signature, &[result], &mut log.random)
        }
    }
}
