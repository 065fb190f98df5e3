//! Every behaviour of one function on given arguments.

use crate::choice::Policy;
use crate::machine::{Arguments, Setup, Watch, execute};
use crate::program::{Program, Scene};
use crate::world::World;
use crate::{BehaviourSet, End, Options, Side, Subject, Unsupported};
use irref_ir::Constant;
use irref_terms::{Budget, Moment, scope};

/// The most behaviours that are listed one by one.
const LISTED: usize = 256;

/// A run of more instructions than this is not made again with more choices open.
const SHORT: u64 = 1_000_000;

/// How many iterations of a loop may depend on choices.
const BOUND: u32 = 300;

/// Every behaviour of a function, given a constant for each parameter. One that is left out is zero.
pub fn run(subject: Subject, arguments: &[Constant], options: &Options) -> Result<BehaviourSet, Unsupported> {
    behaviours(subject, arguments, options, false)
}

/// As [`run`], on a machine where no allocation and no weak `cmpxchg` fails, and where a result that is only partly
/// specified, such as that of `llvm.objectsize`, is the usual one.
pub fn run_lucky(
    subject: Subject,
    arguments: &[Constant],
    options: &Options,
) -> Result<BehaviourSet, Unsupported> {
    behaviours(subject, arguments, options, true)
}

fn behaviours(
    subject: Subject,
    arguments: &[Constant],
    options: &Options,
    is_lucky: bool,
) -> Result<BehaviourSet, Unsupported> {
    let (program, started) = (Program::reaching(subject, None, arguments), Moment::now());
    let scene = Scene::closed(&program);
    let attempt = |policy: Policy, share: f64| {
        scope(|| {
            let (world, deadline) = (World::symbolic(&scene, 1), started + options.timeout.mul_f64(share));
            let setup = Setup { policy, watch: Watch::Stops, ..Setup::new(options.dialect, BOUND, deadline) };
            let outcome = execute(&program, &world, setup, Arguments::Constants(arguments));
            if let Some(unsupported) = outcome.record.unsupported() {
                return Err(unsupported.clone());
            }
            let budget = Budget {
                seed: options.seed,
                external: options.solver.clone(),
                ..Budget::within(options.timeout.mul_f64(0.25))
            };
            let mut set = outcome.behaviours(&program, Side::Source, LISTED, &budget);
            let limits = [
                (!set.complete, "the budget ran out"),
                (scene.scalable, "`vscale` was 1"),
                (outcome.record.approximates, "a float operation may be rewritten or approximated"),
                (!outcome.record.doubt.is_false(), outcome.record.why_doubt),
            ];
            set.limit = limits.into_iter().find_map(|(applies, why)| applies.then_some(why));
            set.complete = set.limit.is_none();
            Ok((set, outcome.memory.choices.any_closed(), outcome.steps))
        })
    };
    let (mut set, closed_any, steps) = attempt(Policy::Lucky, 1.0)?;
    if set.behaviours.is_empty() && Moment::now() - started < options.timeout {
        set = attempt(Policy::Usual, 1.0)?.0;
        set.limit =
            Some("it depends on addresses or other choices, and only one way through them was followed");
    } else if !closed_any || is_lucky {
        return Ok(set);
    } else if let Some((open, ..)) =
        (steps < SHORT).then(|| attempt(Policy::Open, 0.25).ok()).flatten().filter(|it| it.0.complete)
    {
        return Ok(open);
    }
    set.behaviours.sort_by_key(|behaviour| behaviour.end == End::Ub);
    Ok(BehaviourSet {
        complete: false,
        limit: set.limit.or(Some(
            "allocations were taken to succeed, and other unspecified results to be the usual ones",
        )),
        ..set
    })
}
