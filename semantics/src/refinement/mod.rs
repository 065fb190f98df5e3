//! Whether a target refines a source, by the cheapest means that works: identity, a few concrete tests, one
//! symbolic run of each side, and more tests. A large program is seldom proved, so its tests all come first.

mod compare;
mod proof;
mod question;
mod simplify;
mod testing;
mod undef;
mod witness;

pub(crate) use compare::{Detail, Violation};
pub(crate) use question::Question;

use crate::choice::Policy;
use crate::machine::{Arguments, Outcome, Setup, Watch, execute};
use crate::program::{Program, Scene};
use crate::world::World;
use crate::{Counterexample, Effort, Inputs, Mismatch, Options, Side, Subject, Verdict};
use irref_terms::{Budget, Moment, scope};
use std::cell::{Cell, RefCell};
use std::time::Duration;
use testing::Tester;
use witness::Judgement;

/// A source and a target that are being compared.
struct Case<'a> {
    programs: [&'a Program<'a>; 2],
    scene: &'a Scene<'a>,
    options: &'a Options,
    /// The stretch of time that the present step has.
    window: Cell<(Moment, Duration)>,
    /// A difference that was seen, and that is no counterexample.
    suspicion: RefCell<Option<String>>,
    /// Whether the source's inexact float operations are given any result, since one explained a difference.
    free_floats: Cell<bool>,
    /// A glance becomes a longer look once it has met a difference.
    effort: Cell<Effort>,
}

/// The verdict, if a step has reached one.
type Decided<T = ()> = Result<T, Verdict>;

/// Whether the target refines the source.
pub fn check(source: Subject, target: Subject, options: &Options) -> Verdict {
    with_case(source, target, options, |case| {
        let [source, target] = case.programs;
        if options.target_dialect.is_none_or(|it| it == options.dialect) && source.is_identical(target) {
            return Verdict::Proved { vacuous: false };
        }
        case.decide().unwrap_or_else(|verdict| verdict)
    })
}

/// As [`check`], on one input. It is `Tested` if the target does no wrong there.
pub fn replay(source: Subject, target: Subject, inputs: &Inputs, options: &Options) -> Verdict {
    with_case(source, target, options, |case| match case.judge(inputs) {
        Judgement::Fails(counterexample) => Verdict::Fails(counterexample),
        Judgement::Unsupported(unsupported) => Verdict::Unsupported(unsupported),
        Judgement::Suspect(reason) => Verdict::Inconclusive(reason),
        Judgement::Unfinished => Verdict::Inconclusive("the run did not end within the budget".into()),
        Judgement::Undefined => Verdict::Inconclusive("the source has UB on this input".into()),
        Judgement::Agrees => Verdict::Tested(case.coverage(1, 1, "one input was replayed".into())),
    })
}

/// Whether two functions, and all that they reach, differ only in names and in debug information.
pub fn is_identical(source: Subject, target: Subject) -> bool {
    let source = Program::new(source, None);
    source.is_identical(&Program::new(target, Some(&source)))
}

fn with_case(
    source: Subject,
    target: Subject,
    options: &Options,
    decide: impl FnOnce(&Case) -> Verdict,
) -> Verdict {
    let (before, after) = (source.function.ty(), target.function.ty());
    if before != after && !crate::program::is_same_type(&before, &after) {
        let [before, after] = [before, after].map(|ty| irref_ir::Type::Function(ty.into()));
        let message = format!("the target has type `{after}` where the source has `{before}`");
        return Verdict::Fails(Box::new(Counterexample::bare(Mismatch::Signature, message)));
    }
    if source.function.convention != target.function.convention && !source.function.symbol.linkage.is_local()
    {
        let message = "the target has another calling convention".into();
        return Verdict::Fails(Box::new(Counterexample::bare(Mismatch::Signature, message)));
    }
    let source = Program::new(source, None);
    let target = Program::new(target, Some(&source));
    let mut scene = Scene::open(&source, Some(&target));
    scene.is_clean = !options.poison_memory;
    if (source.pointer_bits(), source.layout.big_endian) != (target.pointer_bits(), target.layout.big_endian)
    {
        return Verdict::Inconclusive("the two modules have different data layouts".into());
    }
    let (suspicion, free_floats) = Default::default();
    scope(|| {
        decide(&Case {
            programs: [&source, &target],
            scene: &scene,
            options,
            window: Cell::new((Moment::now(), options.timeout)),
            suspicion,
            free_floats,
            effort: Cell::new(options.effort),
        })
    })
}

impl<'a> Case<'a> {
    fn decide(&self) -> Decided<Verdict> {
        let mut tester = Tester::new(self);
        if !self.is_glance() && !self.programs.iter().all(|program| program.is_arithmetic()) {
            tester.test(if self.is_campaign() { 4 } else { 8 })?;
        }
        let is_large = !self.is_campaign() && tester.closed_steps() == 0 && self.programs[0].is_large();
        if is_large {
            self.within(0.8, || tester.explore())?;
        }
        let prove = || self.prove(tester.closed_steps(), tester.runs_long);
        let limit = match if is_large { self.within(0.2, prove) } else { prove() }? {
            Ok(vacuous) => return Ok(Verdict::Proved { vacuous }),
            Err(limit) => limit,
        };
        if !is_large {
            tester.explore()?;
        }
        Ok(match self.suspicion.take() {
            Some(reason) => Verdict::Inconclusive(reason),
            None if tester.defined == 0 => Verdict::Inconclusive(format!(
                "no input was found on which the source is defined and ends, and {limit}"
            )),
            None => Verdict::Tested(self.coverage(tester.tried, tester.defined, limit)),
        })
    }

    fn coverage(&self, inputs: u64, defined: u64, limit: String) -> crate::Coverage {
        let [source_blocks, target_blocks] = self.programs.map(Program::blocks_reached);
        crate::Coverage { inputs, defined, source_blocks, target_blocks, limit }
    }

    fn is_campaign(&self) -> bool {
        self.options.effort != Effort::Full
    }

    fn is_glance(&self) -> bool {
        self.effort.get() == Effort::Glance
    }

    /// The moment at which this share of the time is gone.
    fn deadline(&self, share: f64) -> Moment {
        let (start, length) = self.window.get();
        start + length.mul_f64(share)
    }

    /// Does `step` as if all the time were this share of it, or what is left if that is less.
    fn within<T>(&self, share: f64, step: impl FnOnce() -> T) -> T {
        let (now, length) = (Moment::now(), self.window.get().1.mul_f64(share));
        let whole = self.window.replace((now, length.min(self.deadline(1.0) - now)));
        let result = step();
        self.window.set(whole);
        result
    }

    /// `conflicts` bounds the embedded solver.
    fn budget(&self, share: f64, conflicts: Option<u64>) -> Budget {
        let (samples, conflicts) = match self.effort.get() {
            Effort::Glance => (192, Some(0)),
            Effort::Campaign => (1 << 13, Some(conflicts.unwrap_or(u64::MAX).min(200))),
            Effort::Full => (conflicts.map_or(1 << 20, |conflicts| (4 * conflicts).max(512)), conflicts),
        };
        let external = self.options.solver.clone().filter(|_| conflicts.is_none());
        Budget { deadline: self.deadline(share), samples, conflicts, seed: self.options.seed, external }
    }

    fn setup(&self, policy: Policy, watch: Watch, bound: u32, fuel: i64) -> Setup {
        let free_floats = self.free_floats.get();
        Setup {
            policy,
            watch,
            fuel,
            free_floats,
            ..Setup::new(self.options.dialect, bound, self.deadline(1.0))
        }
    }

    fn execute<'w>(&'w self, side: Side, world: &'w World<'w>, mut setup: Setup, undef: bool) -> Outcome<'w> {
        if side == Side::Target {
            setup = Setup {
                side,
                rules: self.options.target_dialect.unwrap_or(setup.rules),
                free_floats: false,
                ..setup
            };
        }
        let (source, poison) = (self.programs[0].entry(), self.options.poison_inputs);
        execute(
            self.programs[side as usize],
            world,
            setup,
            Arguments::Inputs { source, poison, undef: undef && self.options.undef_inputs },
        )
    }

    fn question(&self, source: &Outcome, target: &Outcome) -> Option<Question> {
        let null_is_valid = self.programs[0].code(0, self.programs[0].entry()).claims.null_is_valid;
        Question::new(source, target, self.options.dialect, null_is_valid, self.deadline(1.0))
    }

    /// Judges an input on which the two sides seem to differ. Says whether that found anything.
    fn follow_up(&self, inputs: &Inputs) -> Decided<bool> {
        match self.judge(&self.simplified(inputs)) {
            Judgement::Fails(counterexample) => Err(Verdict::Fails(counterexample)),
            Judgement::Suspect(reason) => {
                self.suspicion.replace(Some(reason));
                Ok(true)
            }
            _ => Ok(false),
        }
    }
}
