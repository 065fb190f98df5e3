//! Makes trials in a runner, and says what the code did in each.

use crate::executable::{Entry, Executable};
use crate::runner::memory::CODE;
use crate::runner::{Call, Context, MAX_CALL_SIZE, Runner, Stop};
use crate::runtime::{Leave, Log, Runtime};
use crate::{Error, backend::lacking, frame};
use fastrand::Rng;
use irref_ir::{Bits, Place};
use irref_semantics::{Ending, Observed, Region, Trial, Unsupported};
use std::time::Duration;

/// How many kinds of garbage there are. They are few, so that a replay can try them all.
pub const GARBAGE_KINDS: usize = 64;

/// The CPU time that a call may take before it counts as endless: this, and more for each step of the source.
const PATIENCE: Duration = Duration::from_millis(250);
const PATIENCE_PER_STEP: Duration = Duration::from_micros(500);

pub struct Observation {
    pub observed: Observed,
    /// What made it trap, where that was no trapping instruction.
    pub cause: Option<String>,
    /// Each scalar that was not extended as its attribute says.
    pub badly_extended: Vec<Passed>,
}

/// A scalar that the code handed over.
#[derive(Clone, Copy)]
pub enum Passed {
    Result(usize),
    Argument { call: usize, scalar: usize },
}

impl Passed {
    pub fn of(self, observed: &mut Observed) -> Option<&mut Bits> {
        match (self, &mut observed.end) {
            (Passed::Result(scalar), Ending::Return(scalars)) => scalars.get_mut(scalar),
            (Passed::Result(_), _) => None,
            (Passed::Argument { call, scalar }, _) => observed.calls[call].scalars.get_mut(scalar),
        }
    }
}

/// Why a trial shows nothing.
pub enum Unseen {
    /// The processor lacks one of its instructions.
    Illegal,
    Inconclusive(&'static str),
    Unsupported(Unsupported),
}

pub type Seen = Result<Observation, Unseen>;

/// Constants are where the compiler put them, and cannot change.
fn is_exchanged(block: &Region) -> bool {
    !CODE.contains(&block.address)
}

/// One function, in a runner that has loaded it.
pub struct Observer<'a> {
    pub runner: &'a mut Runner,
    pub executable: &'a Executable,
    pub entry: Entry<'a>,
}

impl Observer<'_> {
    /// Makes some of the first trials, and at least one. The first gets garbage of the kind `garbage`, the
    /// next of the next kind, and so on.
    pub fn observe(&mut self, trials: &[Trial], garbage: usize) -> Result<Vec<Seen>, Error> {
        let is_small =
            |trial: &&Trial| trial.blocks.iter().map(|it| it.bytes.len()).sum::<usize>() <= MAX_CALL_SIZE;
        let trials = &trials[..trials.iter().take_while(is_small).count()];
        let Some(steps) = trials.iter().map(|trial| trial.steps).max() else {
            let construct = format!("a call with more than {} MiB of memory", MAX_CALL_SIZE >> 20);
            return Ok(vec![Err(Unseen::Unsupported(lacking(construct, Place::default())))]);
        };
        let (Executable { target, imports, .. }, Entry { address, signature }) =
            (self.executable, self.entry);
        let random = |index: usize| Rng::with_seed(((garbage + index) % GARBAGE_KINDS) as u64);
        let mut logs: Vec<_> = (0..trials.len()).map(|index| Log::new(random(index).fork())).collect();
        let mut before = Vec::with_capacity(trials.len());
        let calls = trials.iter().enumerate().map(|(index, trial)| {
            let mut call = frame::enter(*target, address, signature, &trial.args, &mut random(index));
            call.regions.extend(
                trial.blocks.iter().filter(|it| is_exchanged(it)).map(|it| (it.address, it.bytes.clone())),
            );
            before.push(call.context);
            call
        });
        let limit = PATIENCE + PATIENCE_PER_STEP * steps.try_into().unwrap_or(u32::MAX);
        let round = self.runner.run(
            calls,
            limit,
            &mut Runtime { target: *target, imports, trials, logs: &mut logs },
        )?;
        // Any of the calls may have made a stray store, and any later one may have suffered from it.
        if round.stray.is_some() && round.finished.len() > 1 {
            return self.observe(&trials[..round.finished.len() / 2], garbage);
        }
        let made = round.finished.into_iter().zip(logs).zip(before.iter().zip(trials));
        Ok(made
            .map(|(((stop, call), log), (before, trial))| {
                self.read(trial, before, stop, call, log, round.stray)
            })
            .collect())
    }

    fn read(
        &self,
        trial: &Trial,
        before: &Context,
        stop: Stop,
        mut call: Call,
        log: Log,
        stray: Option<u64>,
    ) -> Seen {
        let (target, signature) = (self.executable.target, self.entry.signature);
        let mut badly_extended: Vec<_> =
            log.badly_extended.iter().map(|&(call, scalar)| Passed::Argument { call, scalar }).collect();
        let mut cause = None;
        let mut trap = |why: String| {
            cause = Some(why);
            Ending::Trap
        };
        let mut end = match (stop, log.left) {
            (Stop::Returned, _) => match frame::broken_promise(target, signature, before, &call.context) {
                Some(promise) => Ending::Broken(promise),
                None => {
                    let mut frame = frame::result_frame(target, &mut call);
                    let scalars = signature.result.iter().enumerate().map(|(index, scalar)| {
                        let received = frame.receive(scalar);
                        badly_extended.extend(received.badly_extended.then_some(Passed::Result(index)));
                        received.value
                    });
                    Ending::Return(scalars.collect())
                }
            },
            (Stop::Left, Some(Leave::End(end))) => end,
            (Stop::Left, Some(Leave::Unsupported(unsupported))) => {
                return Err(Unseen::Unsupported(unsupported));
            }
            (Stop::Trap | Stop::Left, _) => Ending::Trap,
            (Stop::Fault(address), _) => trap(format!("it may not access {address:#x}")),
            (Stop::Refused, _) => {
                trap("a misaligned access, a malformed address or a privileged instruction".into())
            }
            (Stop::Timeout, _) => Ending::Timeout,
            (Stop::Died(how), _) => Ending::Broken(format!("ends its process ({how})")),
            (Stop::StackOverflow, _) => return Err(Unseen::Inconclusive("the code ran out of stack")),
            (Stop::Xop, _) => {
                return Err(Unseen::Inconclusive("neither this processor nor qemu runs XOP instructions"));
            }
            (Stop::Illegal, _) => return Err(Unseen::Illegal),
        };
        if let (Some(address), false) = (stray, matches!(end, Ending::Broken(_))) {
            end = Ending::Broken(format!("stores to {address:#x}, outside the memory that it was given"));
        }
        let mut exchanged = call.regions.into_iter().skip(1).map(|(_, bytes)| bytes);
        let bytes = |block: &Region| {
            is_exchanged(block).then(|| exchanged.next()).flatten().unwrap_or_else(|| block.bytes.clone())
        };
        let observed = Observed {
            end,
            calls: log.calls,
            output: log.output,
            blocks: trial.blocks.iter().map(bytes).collect(),
        };
        Ok(Observation { observed, cause, badly_extended })
    }
}
