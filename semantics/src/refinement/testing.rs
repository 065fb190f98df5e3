//! Concrete tests. Inputs are invented as the programs ask for them, and those that do something new are
//! kept and varied, above all by giving a field the value that it was compared with.

use super::witness::BOUND;
use super::{Case, Decided};
use crate::choice::Policy;
use crate::machine::{Cut, Outcome, Trail, Watch};
use crate::world::{Inventor, Room, Seeds, Test, World};
use crate::{Inputs, Side, Verdict};
use fastrand::Rng;
use irref_terms::{Answer, Budget, Term, scope, solve, solve_query};

/// The instructions that a test may run at first, and when it is given a second chance.
const SHORT: i64 = 4000;
const LONG: i64 = 500_000;
/// The same for a call that a driver made.
const RECORDED: i64 = 20 * LONG;

pub(super) struct Tester<'c, 'a> {
    case: &'c Case<'a>,
    rng: Rng,
    seeds: Seeds,
    pub tried: u64,
    pub defined: u64,
    /// Whether some input keeps the source going for longer than a proof could follow.
    pub runs_long: bool,
    /// The number of the last test that did something new.
    last_new: u64,
    /// The instructions that tests may still run.
    allowance: i64,
    /// Whether tests go on past the allowance, which then only limits their second chances.
    is_thorough: bool,
    /// The instructions that a test may run at first.
    fuel: i64,
    /// Set once a test has asked for no input, so that every other would be the same: how long it ran.
    closed: Option<u64>,
    /// Whether open choices have made a run too costly.
    closes_choices: bool,
}

/// What came of one test.
struct Run {
    differs: bool,
    is_defined: bool,
    cut: Option<Cut>,
    steps: u64,
    /// The source's, and the target's if it ran.
    trails: Vec<Trail>,
}

impl<'c, 'a> Tester<'c, 'a> {
    pub fn new(case: &'c Case<'a>) -> Self {
        let is_thorough = !case.is_campaign() && case.programs[0].is_large();
        let allowance = if case.is_campaign() {
            60_000
        } else if is_thorough {
            LONG
        } else {
            8_000_000
        };
        let rng = Rng::with_seed(case.options.seed);
        Tester {
            case,
            rng,
            seeds: Seeds::default(),
            tried: 0,
            defined: 0,
            runs_long: false,
            last_new: 0,
            allowance,
            is_thorough,
            fuel: SHORT,
            closed: None,
            closes_choices: false,
        }
    }

    pub fn closed_steps(&self) -> u64 {
        self.closed.unwrap_or(0)
    }

    fn is_over(&self) -> bool {
        self.closed.is_some()
            || self.allowance < 0 && self.defined > 0 && !self.is_thorough
            || self.tried > 0 && self.case.deadline(1.0).is_past()
    }

    pub fn test(&mut self, count: u64) -> Decided {
        for _ in 0..count {
            if !self.is_over() {
                let varies = self.tried > 8 && self.rng.u8(..if self.tried > 400 { 16 } else { 4 }) > 0;
                let varied =
                    varies.then(|| self.seeds.vary(&self.case.programs, self.case.scene, &mut self.rng));
                let (inputs, steps) = varied.flatten().unwrap_or_default();
                self.invent(inputs, self.fuel.max((steps as i64 + SHORT).min(LONG)))?;
            }
        }
        Ok(())
    }

    /// Tests until nothing new turns up, and then asks the solver for the blocks that are left.
    pub fn explore(&mut self) -> Decided {
        let case = self.case;
        let recorded =
            case.options.recording.iter().flat_map(|it| it.inputs(case.programs[0].entry(), case.scene));
        for inputs in recorded.take_while(|_| !case.deadline(0.95).is_past()) {
            self.try_inputs(inputs, None, RECORDED)?;
        }
        let is_covered = || case.programs.iter().all(|program| program.is_covered());
        if case.is_campaign() {
            let has_loop = case.programs[0].code(0, case.programs[0].entry()).is_header.contains(&true);
            self.test(match case.is_glance() {
                true => 6 * u64::from(has_loop),
                false if case.programs[0].is_arithmetic() => 2,
                false => 12,
            })?;
            for _ in 0..12 {
                self.test(u64::from(self.defined == 0))?;
            }
            return Ok(());
        }
        // How many tests may do nothing new: while some block is unreached, and afterwards.
        let [patience, afterwards] = if self.is_thorough { [6000, 3000] } else { [1500, 250] };
        for asks_solver in [true, false] {
            self.last_new = self.tried;
            while !self.is_over()
                && self.tried - self.last_new < if is_covered() { afterwards } else { patience }
            {
                self.test(50)?;
            }
            if asks_solver && !self.is_over() && (!is_covered() || self.defined == 0) && self.closed.is_none()
            {
                for inputs in case.within(0.15, || scope(|| self.solve_for_blocks())) {
                    self.invent(inputs, self.fuel)?;
                }
            }
        }
        Ok(())
    }

    /// Inputs that reach blocks which no test has.
    fn solve_for_blocks(&self) -> Vec<Inputs> {
        let (case, world) = (self.case, World::symbolic(self.case.scene, 1));
        let (mut conflicts, mut found) = (10_000, Vec::new());
        for side in [Side::Source, Side::Target] {
            let outcome =
                case.execute(side, &world, case.setup(Policy::Lucky, Watch::Guards, 3, 20_000), false);
            let program = case.programs[side as usize];
            let possible = world.is_possible(false)
                & world.keeps_private()
                & world.is_ordinary()
                & outcome.memory.is_laid_out(|_| true);
            let mut goals: Vec<_> = outcome
                .record
                .guards
                .iter()
                .filter(|((function, _), _)| *function == 0)
                .map(|(it, &guard)| (Some(it.1), guard))
                .collect();
            goals.extend(
                (side == Side::Source && self.defined == 0)
                    .then(|| (None, !outcome.record.ub() & !outcome.record.cut)),
            );
            goals.sort_unstable();
            for (block, goal) in goals {
                if conflicts == 0
                    || case.deadline(1.0).is_past()
                    || block.is_some_and(|block| {
                        !program.code(0, program.entry()).unreached[block as usize].get()
                    })
                {
                    continue;
                }
                let budget = Budget { samples: 1 << 10, ..case.budget(0.95, Some(1000)) };
                match solve(possible & goal, &budget) {
                    Answer::Sat(model) => found.push(world.inputs(&model)),
                    Answer::Unsat => {}
                    Answer::Unknown => conflicts -= 1000,
                }
            }
        }
        found
    }

    /// Tries these inputs, with whatever they leave open made up.
    fn invent(&mut self, inputs: Inputs, fuel: i64) -> Decided {
        let inventor = Inventor::new(self.rng.u64(..), Room::Anywhere);
        self.try_inputs(inputs, Some(inventor), fuel)
    }

    fn try_inputs(&mut self, mut inputs: Inputs, mut inventor: Option<Inventor>, mut fuel: i64) -> Decided {
        self.tried += 1;
        loop {
            let world = World::concrete(self.case.scene, inputs, inventor);
            let run = scope(|| self.run(&world, fuel));
            (inputs, inventor) = world.into_parts();
            self.allowance -= run.steps as i64;
            if run.differs {
                self.case.follow_up(&inputs)?;
            }
            self.runs_long |= run.cut == Some(Cut::Fuel) && !inputs.0.is_empty();
            // A second chance is for a loop that some input of a middling size may well be counting.
            let is_middling = |bits: &irref_ir::Bits| matches!(bits.to_u64(), Some(100..100_000));
            let may_end = self.defined == 0 && self.tried.is_multiple_of(8)
                || inputs.0.iter().any(|(it, bits)| it.width > 8 && is_middling(bits));
            let more = match run.cut {
                Some(Cut::Unsupported(unsupported)) => return Err(Verdict::Unsupported(unsupported)),
                Some(Cut::Bound) if !self.closes_choices && self.defined == 0 => fuel,
                Some(Cut::Fuel) if inputs.0.is_empty() && !self.case.is_campaign() => i64::MAX,
                Some(Cut::Fuel)
                    if self.is_thorough
                        && self.allowance > 0
                        && self.seeds.is_promising(&run.trails)
                        && self.rng.bool() =>
                {
                    LONG.min(6 * fuel)
                }
                Some(Cut::Fuel)
                    if self.allowance > 0 && (self.tried > 8 && may_end || inputs.0.is_empty()) =>
                {
                    LONG.min(self.allowance)
                }
                _ => 0,
            };
            if more > fuel || more == fuel && run.cut == Some(Cut::Bound) {
                self.closes_choices |= more == fuel;
                fuel = more;
                continue;
            }
            if run.is_defined && self.defined == 0 && fuel > self.fuel {
                // The shortest run that is known is a long one.
                self.fuel = fuel.min(run.steps as i64 + SHORT);
            }
            if self.is_thorough {
                // Second chances that come to nothing get at most about as much as all other tests.
                self.allowance += SHORT.max(2 * run.steps as i64 * i64::from(run.cut.is_none()));
            }
            self.defined += u64::from(run.is_defined);
            self.closed = inputs.0.is_empty().then_some(if run.cut.is_none() { run.steps } else { 0 });
            let Run { is_defined, steps, ref trails, .. } = run;
            let fields = inventor.map(|it| it.fields).unwrap_or_default();
            if self.seeds.learn(&self.case.programs, Test { inputs, fields, trails, is_defined, steps }) {
                self.last_new = self.tried;
            }
            return Ok(());
        }
    }

    fn run(&self, world: &World, fuel: i64) -> Run {
        let case = self.case;
        let setup = |fuel| {
            case.setup(
                if self.closes_choices { Policy::Usual } else { Policy::Lucky },
                Watch::Coverage,
                BOUND,
                fuel,
            )
        };
        let mut source = case.execute(Side::Source, world, setup(fuel), true);
        let (s, steps) = (&mut source.record, source.steps);
        let trails = vec![std::mem::take(&mut s.trail)];
        let mut run = Run { differs: false, is_defined: false, cut: s.why_cut.clone(), steps, trails };
        if s.cut.is_true() || s.ub().is_true() && !s.events.iter().any(|event| event.is_kept) {
            return run;
        }
        let mut target = case.execute(
            Side::Target,
            world,
            setup((steps as i64).saturating_mul(20).saturating_add(SHORT)),
            true,
        );
        run.steps += target.steps;
        run.trails.push(std::mem::take(&mut target.record.trail));
        run.cut = run.cut.or(target.record.why_cut.clone().filter(|cut| *cut != Cut::Fuel));
        let Some(question) = case.question(&source, &target) else { return run };
        let brief = Budget { samples: 1 << 8, ..case.budget(1.0, Some(200)) };
        let answer = solve_query(&question.query, &brief);
        run.differs = matches!(answer, Answer::Sat(_));
        run.is_defined = matches!(answer, Answer::Unsat) && binds(&source, &target, question.assumed, &brief);
        run
    }
}

/// Whether the source says what the target must do, whichever choices it makes.
fn binds(source: &Outcome, target: &Outcome, assumed: Term, budget: &Budget) -> bool {
    let free = source.record.ub() | source.record.cut | target.record.cut;
    !assumed.is_false()
        && matches!(solve(free & assumed & source.memory.is_laid_out(|_| true), budget), Answer::Unsat)
}
