//! The interpreter. It runs every path of a function at once: each instruction runs under a guard, and
//! paths merge where they meet. With constant inputs there is one path, and its guard is `true`.

mod call;
mod constant;
mod control;
mod dispatch;
mod entry;
mod laps;
mod outcome;
mod quick;
mod trail;

pub(crate) use call::{Args, Invocation};
pub(crate) use entry::{Arguments, execute};
pub(crate) use outcome::{Answered, Cut, Event, Outcome, Shown, Sight, Stop, Traced, Verb};
pub(crate) use trail::{Comparison, Relation, Trail};

use crate::choice::{Choices, Policy};
use crate::memory::{BlockId, Memory};
use crate::program::{Code, Program, Shape, Site};
use crate::rules::{Aliasing, Limits, Loan, Scopes};
use crate::value::{Kind, Scalar, Value};
use crate::world::World;
use crate::{Dialect, End, Side, Unsupported};
use irref_ir::{Function, Type};
use irref_terms::{Answer, Budget, Moment, Term, solve};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// How many events a run may have before it is cut: with a view of memory, and without.
const MOST_CALLS: usize = 1 << 15;
const MOST_EVENTS: usize = 1 << 19;

/// The path that was running has ended. How it did is already in the outcome.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ended;

pub(crate) type Step<T = ()> = Result<T, Ended>;

/// How one run is made.
#[derive(Clone, Debug)]
pub(crate) struct Setup {
    pub rules: Dialect,
    pub side: Side,
    pub policy: Policy,
    /// How many iterations of a loop may depend on unknowns.
    pub bound: u32,
    /// About how many instructions may run.
    pub fuel: i64,
    pub deadline: Moment,
    /// Whether an operation that may be rewritten or approximated gives any result at all.
    pub free_floats: bool,
    pub watch: Watch,
}

impl Setup {
    /// A run of the source that only the deadline ends, with every choice open.
    pub fn new(rules: Dialect, bound: u32, deadline: Moment) -> Setup {
        let (side, policy, watch) = (Side::Source, Policy::Open, Watch::Nothing);
        Setup { rules, side, policy, bound, fuel: i64::MAX, deadline, free_floats: false, watch }
    }
}

/// What a run keeps a record of, besides its behaviour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Watch {
    Nothing,
    /// Why paths ended.
    Stops,
    /// The guard of each block.
    Guards,
    /// The blocks reached and the comparisons made.
    Coverage,
    /// The same as `Stops`, and the value of each instruction.
    Values,
    /// The arguments of calls, with their memory.
    Calls,
}

/// What differs from one path to another, besides values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Thread {
    /// It may also hold on paths that have ended.
    pub guard: Term,
    /// How many events there have been.
    pub events: Term,
    /// How many calls have written hidden memory.
    pub epoch: Term,
}

impl Thread {
    fn merge(self, other: Thread) -> Thread {
        Thread {
            guard: self.guard | other.guard,
            events: self.guard.select(self.events, other.events),
            epoch: self.guard.select(self.epoch, other.epoch),
        }
    }

    pub fn only(self, condition: Term) -> Thread {
        Thread { guard: self.guard & condition, ..self }
    }
}

/// One running call of a defined function.
pub(crate) struct Frame<'a> {
    pub function: &'a Function,
    pub code: &'a Code,
    /// Where its registers start.
    base: usize,
    caller: Site,
    /// The guard that it was entered under.
    guard: Term,
    pub allocas: Vec<BlockId>,
    /// A pointer to its variadic arguments.
    pub variadic: Option<Scalar>,
    pub scopes: Option<Box<Scopes>>,
}

pub(crate) struct Machine<'a> {
    pub program: &'a Program<'a>,
    pub world: &'a World<'a>,
    pub setup: Setup,
    pub rules: Dialect,
    pub choices: Rc<Choices>,
    pub memory: Memory<'a>,
    pub thread: Thread,
    pub site: Site,
    pub frame: Frame<'a>,
    pub callers: Vec<Frame<'a>>,
    registers: Vec<Value>,
    /// How many calls of each member are running.
    active: Vec<u32>,
    pub globals: FxHashMap<&'a str, Scalar>,
    /// The values of constant pointers, by the address of the operand.
    constants: FxHashMap<usize, Scalar>,
    /// The paths that are unwinding, each with its exception.
    pub thrown: Vec<(Thread, Value)>,
    pub limits: Limits,
    pub loans: Vec<Loan<'a>>,
    pub aliasing: Aliasing,
    /// For a float that may be a NaN of a chosen payload, the same with the preferred one.
    pub canonical: FxHashMap<Term, Term>,
    /// Counts what lets an endless loop off `mustprogress` without being an event.
    pub progress: u64,
    pub record: outcome::Record,
}

impl<'a> Machine<'a> {
    /// The paths that are here, and have not ended.
    pub fn running(&self) -> Term {
        self.thread.guard & !self.record.left & !self.record.ub()
    }

    #[inline(always)]
    pub fn ub_if(&mut self, condition: Term, why: &'static str) -> Step {
        self.end_if(End::Ub, condition, why)
    }

    #[inline(always)]
    pub fn end_if(&mut self, end: End, condition: Term, why: &'static str) -> Step {
        if condition.is_false() { Ok(()) } else { self.stop(end, condition, why, &[]) }
    }

    /// Ends the paths where the condition holds. `related` are the instructions that this one clashes with.
    #[cold]
    pub fn stop(
        &mut self,
        end: End,
        condition: Term,
        why: &'static str,
        related: &[(Site, &'static str)],
    ) -> Step {
        // One access can clash with any number of earlier ones, and each clash can make many terms.
        if self.memory.spend(0) || !condition.is_const() && self.memory.fuel.look() {
            return self.cut(Term::TRUE, Cut::Fuel);
        }
        let condition = match end {
            End::Ub if condition.has_undef() && condition.only_undef() => self.may_hold(condition),
            _ => self.choices.settle(condition),
        };
        let here = self.thread.guard & condition;
        let when = match end {
            End::Ub => here & !self.record.left,
            _ => here & !self.record.left & !self.record.ub(),
        };
        self.record.ends[end as usize] |= when;
        if end != End::Ub {
            self.record.left |= here;
        }
        if !when.is_false() && matches!(self.setup.watch, Watch::Stops | Watch::Values) {
            let calls = std::iter::once(&self.frame).chain(self.callers.iter().rev());
            let stack = calls.take(self.callers.len().saturating_sub(1)).map(|frame| frame.caller).collect();
            self.record.stops.push(Stop {
                when,
                end,
                site: self.site,
                why,
                related: related.to_vec(),
                stack,
            });
        }
        if here == self.thread.guard { Err(Ended) } else { Ok(()) }
    }

    /// Whether some value of undef makes the condition hold. Where that is UB, the others do not matter.
    fn may_hold(&self, condition: Term) -> Term {
        match solve(
            condition,
            &Budget {
                deadline: self.setup.deadline,
                samples: 1 << 8,
                conflicts: Some(1000),
                seed: 0,
                external: None,
            },
        ) {
            Answer::Sat(_) => Term::TRUE,
            Answer::Unsat => Term::FALSE,
            Answer::Unknown => self.choices.settle(condition),
        }
    }

    /// Uses up fuel, and ends the run if it is gone.
    #[inline(always)]
    pub fn spend(&mut self, work: u64) -> Step {
        if self.memory.spend(work) { self.cut(Term::TRUE, Cut::Fuel) } else { Ok(()) }
    }

    /// Gives up on the paths where the condition holds. Nothing is known of how they go on.
    #[cold]
    pub fn cut(&mut self, condition: Term, why: Cut) -> Step {
        let here = self.thread.guard & self.choices.settle(condition);
        let when = here & self.running();
        self.record.cut |= when;
        self.record.left |= here;
        if !when.is_false() && self.record.why_cut.as_ref().is_none_or(|old| old.rank() < why.rank()) {
            self.record.why_cut = Some(why);
        }
        if here == self.thread.guard { Err(Ended) } else { Ok(()) }
    }

    #[cold]
    pub fn unsupported<T>(&mut self, construct: impl ToString) -> Step<T> {
        let place = self.program.location(self.site).place;
        let unsupported = Unsupported { construct: construct.to_string(), side: self.setup.side, place };
        self.cut(Term::TRUE, Cut::Unsupported(unsupported)).and(Err(Ended))
    }

    /// Notes that the run rests on a reading that the LangRef does not settle.
    pub fn doubt(&mut self, condition: Term, why: &'static str) {
        let when = self.choices.settle(condition) & self.thread.guard;
        if !when.is_false() {
            self.record.doubt |= when;
            self.record.why_doubt = why;
        }
    }

    /// Runs `then` where the condition holds and skips it elsewhere.
    pub fn only_if<T>(
        &mut self,
        condition: Term,
        then: impl FnOnce(&mut Self) -> Step<T>,
    ) -> Step<Option<T>> {
        if condition.is_const() {
            return condition.is_true().then(|| then(self)).transpose();
        }
        let (before, condition, thrown) = (self.thread, self.choices.settle(condition), self.thrown.len());
        self.thread = before.only(condition);
        let result = if self.thread.guard.is_false() { None } else { then(self).ok() };
        let skipped = before.only(!condition);
        self.thread = match result {
            Some(_) if self.thrown.len() == thrown => {
                Thread { guard: before.guard, ..self.thread.merge(skipped) }
            }
            Some(_) => self.thread.merge(skipped),
            None => skipped,
        };
        if self.thread.guard.is_false() { Err(Ended) } else { Ok(result) }
    }

    #[inline]
    pub fn kind(&mut self, ty: &Type) -> Step<Kind> {
        match Shape::kind(ty.scalar(), &self.program.layout) {
            Some(kind) => Ok(kind),
            None => self.unsupported(format_args!("the type `{ty}`")),
        }
    }

    pub fn shape(&mut self, ty: &Type) -> Step<Shape> {
        match Shape::of(ty, &self.program.layout, self.world.vscale) {
            Some(shape) => Ok(shape),
            None => self.unsupported(format_args!("the type `{ty}`")),
        }
    }

    /// How many scalars a value of this type has.
    pub fn count(&self, ty: &Type) -> usize {
        Shape::scalars(ty, self.world.vscale) as usize
    }

    /// A size or an offset.
    #[inline(always)]
    pub fn size(&self, bytes: u64) -> Term {
        Term::constant(self.memory.pointer_bits(), bytes)
    }

    /// Records an event of the paths that are here.
    pub fn emit(&mut self, verb: Verb, operands: &[(Scalar, Kind)], sight: Option<Sight>) {
        let (when, index) = (self.running(), self.thread.events);
        let most = if sight.is_some() { MOST_CALLS } else { MOST_EVENTS };
        self.memory.spend(if self.record.events.len() < most { 8 } else { u64::MAX });
        self.thread.events += Term::one(index.width());
        let (operands, is_kept) = (
            operands.into(),
            matches!(verb, Verb::Print | Verb::Format(_)) && !self.limits.claims.willreturn,
        );
        self.record.events.push(Event {
            when,
            index,
            site: self.site,
            verb,
            is_kept,
            operands,
            sight: sight.map(Box::new),
        });
    }
}
