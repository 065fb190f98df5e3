//! Puts one function through its trials.

use crate::Error;
use crate::observe::{GARBAGE_KINDS, Observation, Observer, Passed, Seen, Unseen};
use irref_semantics::{Ending, Inputs, Options, Oracle, Subject, Trial, Verdict};
use std::time::Instant;

/// The first round is small, since most wrong code is wrong at once. Each is twice the last.
const FIRST_ROUND: usize = 64;
const LARGEST_ROUND: usize = 512;

#[derive(Clone, Copy)]
pub enum Plan<'a> {
    /// This many inputs.
    Try(usize),
    Replay(&'a Inputs),
}

/// Why the trials end early.
enum Halt {
    Verdict(Verdict),
    /// The processor lacks one of the code's instructions.
    Illegal,
    Error(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Halt {
        Halt::Error(error)
    }
}

struct Examiner<'a> {
    observer: Observer<'a>,
    oracle: Oracle<'a>,
    deadline: Instant,
    /// How many trials have been made.
    made: usize,
}

/// `None` if the processor lacks one of the code's instructions.
pub fn examine<'a>(
    observer: Observer<'a>,
    subject: Subject<'a>,
    options: &Options,
    plan: Plan,
) -> Result<Option<Verdict>, Error> {
    let deadline = Instant::now() + options.timeout;
    let oracle = match Oracle::new(subject, options, &|name| observer.executable.address(name)) {
        Ok(oracle) => oracle,
        Err(unsupported) => return Ok(Some(Verdict::Unsupported(unsupported))),
    };
    let mut examiner = Examiner { observer, oracle, deadline, made: 0 };
    match examiner.follow(plan) {
        Ok(()) => Ok(Some(examiner.oracle.verdict())),
        Err(Halt::Verdict(Verdict::Unsupported(mut unsupported))) if unsupported.place.line == 0 => {
            unsupported.place = subject.function.symbol.place;
            Ok(Some(Verdict::Unsupported(unsupported)))
        }
        Err(Halt::Verdict(verdict)) => Ok(Some(verdict)),
        Err(Halt::Illegal) => Ok(None),
        Err(Halt::Error(error)) => Err(error),
    }
}

impl Examiner<'_> {
    fn follow(&mut self, plan: Plan) -> Result<(), Halt> {
        let mut left = match plan {
            Plan::Try(inputs) => inputs,
            Plan::Replay(inputs) => {
                let Some(trial) = self.oracle.trial(inputs) else { return Ok(()) };
                return self.repeat(&trial)?.map_or(Ok(()), |verdict| Err(Halt::Verdict(verdict)));
            }
        };
        let mut round = FIRST_ROUND;
        while left > 0 && (self.made == 0 && round == FIRST_ROUND || Instant::now() < self.deadline) {
            let count = round.min(left);
            let trials = self.oracle.trials(count).map_err(|it| Halt::Verdict(Verdict::Unsupported(it)))?;
            self.make(&trials)?;
            (left, round) = (left - count, (2 * round).min(LARGEST_ROUND));
        }
        Ok(())
    }

    /// Makes a trial alone, with each kind of garbage in turn, until the source objects.
    fn repeat(&mut self, trial: &Trial) -> Result<Option<Verdict>, Halt> {
        for garbage in self.made..self.made + GARBAGE_KINDS {
            let seen = self.observer.observe(std::slice::from_ref(trial), garbage)?.swap_remove(0);
            if let Some(verdict) = self.judge(trial, seen)? {
                return Ok(Some(verdict));
            }
        }
        Ok(None)
    }

    fn make(&mut self, mut trials: &[Trial]) -> Result<(), Halt> {
        let fickle =
            || Verdict::Inconclusive("the code was wrong once, and right in the same call made again".into());
        while !trials.is_empty() {
            for seen in self.observer.observe(trials, self.made)? {
                let trial = trials.split_off_first().expect("no more were made than were given");
                if self.judge(trial, seen)?.is_some() {
                    return Err(Halt::Verdict(self.repeat(trial)?.unwrap_or_else(fickle)));
                }
                self.made += 1;
            }
        }
        Ok(())
    }

    /// `None` if the source allows what was seen.
    fn judge(&mut self, trial: &Trial, seen: Seen) -> Result<Option<Verdict>, Halt> {
        let Observation { mut observed, cause, badly_extended } = seen.map_err(|unseen| match unseen {
            Unseen::Illegal => Halt::Illegal,
            Unseen::Inconclusive(why) => Halt::Verdict(Verdict::Inconclusive(why.into())),
            Unseen::Unsupported(unsupported) => Halt::Verdict(Verdict::Unsupported(unsupported)),
        })?;
        if let Some(mut verdict) = self.oracle.judge(trial, &observed) {
            if let (Verdict::Fails(counterexample), Some(cause)) = (&mut verdict, cause) {
                counterexample.message += &format!(": {cause}");
            }
            return Ok(Some(verdict));
        }
        // Poison need not be extended. A value is not poison if the source would object to another.
        for passed in badly_extended {
            let mut other = observed.clone();
            if let Some(value) = passed.of(&mut other) {
                *value = u64::from(value.to_u64() == Some(0)).into();
            }
            if let Some(Verdict::Fails(_)) = self.oracle.judge(trial, &other) {
                let what = match passed {
                    Passed::Result(_) => "its result".into(),
                    Passed::Argument { call, .. } => {
                        format!("an argument of `@{}`", observed.calls[call].callee)
                    }
                };
                observed.end =
                    Ending::Broken(format!("does not extend {what} as `signext` or `zeroext` promises"));
                return Ok(self.oracle.judge(trial, &observed));
            }
        }
        Ok(None)
    }
}
