//! Symbolic runs of both sides, which cover every input at once, with loops followed ever further.

use super::{Case, Decided, Question};
use crate::choice::Policy;
use crate::machine::{Cut, Outcome, Watch};
use crate::world::{Inventor, Room, World};
use crate::{Side, Verdict};
use irref_terms::{Answer, Model, Query, Term, scope, solve, solve_query};

/// How many iterations of each loop the rounds follow.
const BOUNDS: [u32; 4] = [2, 9, 66, 258];

/// The values of `vscale` that are tried.
const VSCALES: [u32; 3] = [1, 2, 4];

/// The fuel of a glance at undef arguments. Each use of one copies terms, so only short functions get one.
const GLANCE_AT_UNDEF: i64 = 80;

/// What a round showed, short of a counterexample.
enum Round {
    /// It holds on every path. Says whether the source always has UB.
    Holds { vacuous: bool },
    /// It holds, or was not refuted, on the paths within the bound.
    Bounded,
    /// Says why it is no proof.
    Open(String),
}

impl Case<'_> {
    /// Whether the proof is vacuous, or why there is none. `steps` is the length of a run that has no inputs.
    pub(super) fn prove(&self, steps: u64, runs_long: bool) -> Decided<Result<bool, String>> {
        let fuel = [3000, 10_000, 200_000][self.options.effort as usize] + 2 * steps as i64;
        let mut proof = Ok(false);
        for &vscale in if self.scene.scalable { &VSCALES[..] } else { &VSCALES[..1] } {
            proof = self.deepen(vscale, fuel, runs_long)?;
        }
        Ok(match proof {
            Ok(_) if self.scene.scalable => Err("`vscale` was 1, 2 and 4".into()),
            Ok(_) if self.scene.first_call_only => {
                Err("an internal variable was changed, so only a first call is covered".into())
            }
            _ => proof,
        })
    }

    fn deepen(&self, vscale: u32, fuel: i64, runs_long: bool) -> Decided<Result<bool, String>> {
        let bounds = &BOUNDS[..if self.is_campaign() {
            1
        } else if runs_long {
            2
        } else {
            BOUNDS.len()
        }];
        let (mut round, mut reached) = (Round::Bounded, 0);
        for &bound in bounds {
            // An endless supply of calls or of memory keeps a loop going, where arithmetic may not.
            if matches!(round, Round::Bounded)
                && (bound < BOUNDS[3] || self.scene.shared.is_empty() && !self.programs[0].has_pointers())
            {
                (round, reached) = (scope(|| self.round(bound, vscale, fuel, false))?, bound);
            }
        }
        if self.free_floats.get() && matches!(round, Round::Open(_)) {
            // Look for a difference that no rewrite explains.
            scope(|| self.round(BOUNDS[0], vscale, fuel, false))?;
        }
        if self.options.undef_inputs && super::undef::matters(self.programs) {
            // Undef doubles the variables at each use, so it has a pass of its own, after the others.
            let holds = matches!(round, Round::Holds { .. });
            match scope(|| self.round(if holds { reached } else { BOUNDS[0] }, vscale, fuel, true))? {
                Round::Open(why) if holds => round = Round::Open(format!("with undef arguments {why}")),
                Round::Bounded if holds => round = Round::Bounded,
                _ => {}
            }
        }
        Ok(match round {
            Round::Holds { vacuous } => Ok(vacuous),
            Round::Bounded => Err(format!("some paths go on after {reached} iterations of a loop")),
            Round::Open(why) => Err(why),
        })
    }

    fn round(&self, bound: u32, vscale: u32, fuel: i64, undef: bool) -> Decided<Round> {
        let world = World::symbolic(self.scene, vscale);
        let fuel = if undef && self.is_glance() { GLANCE_AT_UNDEF } else { fuel };
        let mut setup = self.setup(Policy::Open, Watch::Nothing, bound, fuel);
        setup.deadline = self.deadline(0.5);
        let is_exact = !setup.free_floats;
        let source = self.execute(Side::Source, &world, setup.clone(), undef);
        let goes_on = |cut: Term| {
            let goal = cut & world.is_possible(false) & source.memory.is_laid_out(|_| true);
            !matches!(solve(goal, &self.budget(0.3, Some(2000))), Answer::Unsat)
        };
        // The deeper rounds are only worth their cost where they end in a proof.
        if bound > BOUNDS[1] && source.record.why_cut != Some(Cut::Fuel) && goes_on(source.record.cut) {
            return Ok(Round::Bounded);
        }
        let target = self.execute(Side::Target, &world, setup, undef);
        let (s, t) = (&source.record, &target.record);
        let too_large = || Round::Open("the program is too large to cover every input".into());
        let out_of_fuel = [s, t].iter().any(|it| it.why_cut == Some(Cut::Fuel));
        if out_of_fuel && bound > BOUNDS[0] {
            return Ok(Round::Open(format!(
                "a loop could not be followed for {bound} iterations on every input"
            )));
        }
        if out_of_fuel && self.is_glance() {
            return Ok(too_large());
        }
        let Some(mut question) = self.question(&source, &target) else { return Ok(too_large()) };
        if undef {
            // The other inputs have had their own pass.
            question.query.goal &= world.has_undef_argument();
        }
        let unfinished = question.assumed & source.memory.is_laid_out(|_| true) & (s.cut | (t.cut & !s.ub()));
        let is_complete = matches!(solve(unfinished, &self.budget(0.3, Some(2000))), Answer::Unsat);
        let budget = match is_complete {
            true if is_exact => self.budget(if undef { 0.9 } else { 0.8 }, None),
            _ if bound > BOUNDS[1] => return Ok(Round::Bounded),
            _ => self.budget(0.3, Some(1500)),
        };
        let decided = match solve_query(&question.query, &budget) {
            Answer::Unsat => Ok(()),
            // A deeper round may still be complete, and then gets all the time.
            Answer::Unknown if !is_complete => Ok(()),
            Answer::Unknown => Err("the solver did not decide within its budget"),
            Answer::Sat(model) => {
                self.try_models(&world, &question, &source, model)?;
                Err("the solver found a difference that no concrete run shows")
            }
        };
        if let Some(unsupported) = s.unsupported().or(t.unsupported()).filter(|_| !is_complete) {
            return Err(Verdict::Unsupported(unsupported.clone()));
        }
        let is_possible = |condition| {
            !matches!(solve(question.assumed & condition, &self.budget(1.0, Some(1000))), Answer::Unsat)
        };
        Ok(match decided {
            Err(why) => Round::Open(why.into()),
            Ok(()) if out_of_fuel && !is_complete => too_large(),
            Ok(()) if !is_complete => Round::Bounded,
            Ok(()) if !is_exact => Round::Open("float operations may be rewritten".into()),
            Ok(()) if s.is_inexact => Round::Open(s.why_doubt.into()),
            Ok(()) if is_possible(t.doubt & !s.doubt & !s.ub()) => {
                Round::Open(format!("the target is in doubt: {}", t.why_doubt))
            }
            Ok(()) => Round::Holds { vacuous: !undef && !s.ub().is_false() && !is_possible(!s.ub()) },
        })
    }

    /// Judges the solver's model, and those with fewer oddities if there are any.
    fn try_models(&self, world: &World, question: &Question, source: &Outcome, model: Model) -> Decided {
        let realistic = world.keeps_private() & !source.record.doubt;
        let ordinary = realistic & world.is_ordinary();
        for wish in [ordinary, realistic] {
            let query = Query { goal: question.query.goal & wish, ..question.query.clone() };
            if !model.eval(wish).is_true()
                && let Answer::Sat(better) =
                    solve_query(&query, &self.budget(0.9, Some(if wish == realistic { 20_000 } else { 100 })))
                && self.try_model(world, &query, better)?
            {
                return Ok(());
            }
        }
        self.try_model(world, &question.query, model).map(drop)
    }

    fn try_model(&self, world: &World, query: &Query, mut model: Model) -> Decided<bool> {
        if !self.is_campaign() && query.goal != Term::TRUE {
            model = irref_terms::simplify_query_model(query, model, &self.budget(0.9, Some(100)));
        }
        let inputs = world.inputs(&model);
        if self.follow_up(&inputs)? {
            return Ok(true);
        }
        // What a call reads tells it apart differently in a concrete run, so its answers are made up anew.
        for seed in 0..4 {
            let world =
                World::concrete(self.scene, inputs.clone(), Some(Inventor::new(seed, Room::Anywhere)));
            let setup = self.setup(Policy::Open, Watch::Nothing, super::witness::BOUND, 100_000);
            let [source, target] =
                [Side::Source, Side::Target].map(|side| self.execute(side, &world, setup.clone(), true));
            self.question(&source, &target);
            if self.follow_up(&world.inputs(&model))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
