//! The judge of machine code: it makes up inputs that real memory can hold, and says whether the source
//! allows what the code did with them.

mod judge;
mod trial;

pub use trial::{Ending, Exchange, Observed, Region, Trial, WINDOW};

use crate::choice::Policy;
use crate::machine::{Arguments, Outcome, Setup, Watch, execute};
use crate::program::{Program, Scene};
use crate::rules::Builtin;
use crate::value::bits_of;
use crate::world::{Inventor, Part, Question, Room, Topic, World};
use crate::{Coverage, End, Inputs, Options, Side, Subject, Unsupported, Verdict};
use fastrand::Rng;
use irref_ir::{Bits, Function};
use irref_terms::{Answer, Budget, Term, scope, solve};
use std::time::Instant;

/// The instructions that the source may run in one trial, and in the only trial of a function with no inputs.
const FUEL: i64 = 20_000;
const CLOSED_FUEL: i64 = 50_000_000;

/// The largest global variable that a trial fills.
const LARGEST_GLOBAL: u64 = 1 << 20;

/// Whether a declared function has a meaning of its own, as intrinsics, `malloc` and `printf` do.
pub fn is_modelled(function: &Function) -> bool {
    Builtin::of(function).is_some()
}

/// Makes up inputs for a function's machine code, and judges what it does with them.
pub struct Oracle<'m> {
    program: Program<'m>,
    scene: Scene<'m>,
    options: Options,
    /// Where the globals are.
    layout: Inputs,
    rng: Rng,
    /// The trials that reached new blocks, each with what a variation of it needs.
    seeds: Vec<crate::world::Seed>,
    tried: u64,
    defined: u64,
    /// Whether a trial asked for no input, so that every other would be the same.
    is_closed: bool,
}

impl<'m> Oracle<'m> {
    /// `address` tells where each global variable and function of the module was loaded.
    pub fn new(
        subject: Subject<'m>,
        options: &Options,
        address: &dyn Fn(&str) -> Option<u64>,
    ) -> Result<Oracle<'m>, Unsupported> {
        let program = Program::new(subject, None);
        let (scene, mut layout) = (Scene::open(&program, None), Inputs::default());
        let refuse = |construct: String| Unsupported {
            construct,
            side: Side::Source,
            place: subject.function.symbol.place,
        };
        if scene.scalable {
            return Err(refuse("a scalable vector in machine code".into()));
        }
        for (global, id) in scene.shared.iter().zip(1u64..) {
            if global.size > LARGEST_GLOBAL && global.definition.is_none() {
                return Err(refuse(format!("a variable as large as `@{}` in machine code", global.name)));
            }
            // The code never takes the address of a symbol that it lacks, so any will do.
            let address = address(global.name).unwrap_or((1 << 46) + (id << 32));
            layout.0.insert(
                Question { topic: Topic::Base, width: scene.pointer_bits, keys: [id, 0] },
                address.into(),
            );
            layout
                .0
                .insert(Question { topic: Topic::Size, width: scene.pointer_bits, keys: [id, 0] }, 0.into());
        }
        let (options, rng) = (options.clone(), Rng::with_seed(options.seed));
        Ok(Oracle {
            program,
            scene,
            options,
            layout,
            rng,
            seeds: Vec::new(),
            tried: 0,
            defined: 0,
            is_closed: false,
        })
    }

    fn execute<'w>(&'w self, world: &'w World<'w>, watch: Watch, fuel: i64) -> Outcome<'w> {
        let deadline = Instant::now() + self.options.timeout;
        let setup = Setup {
            rules: self.options.dialect,
            side: Side::Source,
            policy: Policy::Open,
            bound: 16,
            fuel,
            deadline,
            free_floats: false,
            watch,
        };
        execute(
            &self.program,
            world,
            setup,
            Arguments::Inputs { source: self.program.entry(), poison: false, undef: false },
        )
    }

    fn budget(&self) -> Budget {
        Budget { samples: 1 << 10, conflicts: Some(20_000), ..Budget::within(self.options.timeout) }
    }

    /// Tries `count` more inputs, and returns those on which the source binds the code.
    pub fn trials(&mut self, count: usize) -> Result<Vec<Trial>, Unsupported> {
        let mut trials = Vec::new();
        for _ in 0..count {
            if self.is_closed {
                break;
            }
            let varies = self.tried > 8 && self.rng.u8(..3) == 0 && !self.program.is_covered();
            let inputs = varies
                .then(|| crate::world::vary(&self.seeds, &self.program, &self.scene, &mut self.rng))
                .flatten();
            let inventor = Inventor::new(self.rng.u64(..), Room::Real(WINDOW));
            trials.extend(self.make(inputs.unwrap_or_else(|| self.layout.clone()), Some(inventor))?);
        }
        Ok(trials)
    }

    /// The trial of a counterexample. `None` if the source does not bind the code there.
    pub fn trial(&mut self, inputs: &Inputs) -> Option<Trial> {
        let mut inputs = inputs.clone();
        inputs.0.extend(self.layout.0.clone());
        self.make(inputs, None).ok()?
    }

    fn make(&mut self, inputs: Inputs, inventor: Option<Inventor>) -> Result<Option<Trial>, Unsupported> {
        let world = World::real(&self.scene, inputs, inventor);
        let has_inputs = !self.program.entry().params.is_empty()
            || self.scene.shared.iter().any(|it| it.definition.is_none() && !it.is_function);
        let (trial, comparisons) = scope(|| {
            let mut outcome = self.execute(
                &world,
                Watch::Coverage,
                if has_inputs || self.tried > 0 { FUEL } else { CLOSED_FUEL },
            );
            let comparisons =
                outcome.record.covered_more.then(|| std::mem::take(&mut outcome.record.comparisons));
            outcome
                .record
                .unsupported()
                .cloned()
                .map_or_else(|| Ok((self.describe(&outcome), comparisons)), Err)
        })?;
        let (inputs, inventor) = world.into_parts();
        self.tried += 1;
        self.is_closed = inputs.0.len() == self.layout.0.len();
        if let Some((comparisons, inventor)) = comparisons.zip(inventor) {
            self.seeds.push(crate::world::Seed {
                inputs: inputs.clone(),
                fields: inventor.fields,
                comparisons,
            });
        }
        self.defined += u64::from(trial.is_some());
        Ok(trial.map(|trial| Trial { blocks: regions(&trial.blocks, &inputs), inputs, ..trial }))
    }

    /// The trial that a run stands for, with its blocks still blank.
    fn describe(&self, outcome: &Outcome) -> Option<Trial> {
        let (record, memory) = (&outcome.record, &outcome.memory);
        let free = record.ub()
            | record.cut
            | record.doubt
            | Term::any([End::Diverge, End::Halt, End::Unwind].map(|end| record.ends(end)));
        let is_possible = memory.world.is_possible(false) & memory.world.keeps_private();
        (is_possible.is_true()
            && (free.is_false()
                || matches!(solve(free & memory.is_laid_out(|_| true), &self.budget()), Answer::Unsat)))
        .then_some(())?;
        let flat = |value: &[crate::value::Scalar]| {
            value
                .iter()
                .map(|it| bits_of(it.bits).filter(|_| it.poison.is_false()))
                .collect::<Option<Vec<Bits>>>()
        };
        let answer = |it: &crate::machine::Answered| {
            Some(Exchange {
                callee: it.callee.clone().filter(|_| it.when.is_true())?,
                scalars: flat(&it.result)?,
            })
        };
        let blocks = memory.world.blocks().into_iter().filter(|block| {
            self.scene
                .get(block.id.to_u64().unwrap_or(0))
                .is_none_or(|global| global.definition.is_none() && !global.is_function)
                && !block.size.is_zero().is_true()
        });
        let region = |it: crate::world::Facts| {
            Some(Region {
                address: it.base.to_u64()?,
                bytes: vec![0; it.size.to_u64()? as usize],
                writable: it.writable.is_true(),
            })
        };
        Some(Trial {
            args: outcome.arguments.iter().map(|value| flat(value)).collect::<Option<_>>()?,
            blocks: blocks.map(region).collect::<Option<_>>()?,
            answers: record.answers.iter().map(answer).collect::<Option<_>>()?,
            steps: outcome.steps,
            inputs: Inputs::default(),
            expected: judge::plain_result(outcome),
        })
    }

    /// The verdict if no trial is judged wrong: `Tested`, or `Inconclusive` if none was defined.
    pub fn verdict(&self) -> Verdict {
        if self.defined == 0 {
            return Verdict::Inconclusive(
                "no input was found on which the source is defined and ends".into(),
            );
        }
        let (inputs, defined, limit) = (self.tried, self.defined, "machine code is run, not proved".into());
        Verdict::Tested(Coverage {
            inputs,
            defined,
            source_blocks: self.program.blocks_reached(),
            target_blocks: [0; 2],
            limit,
        })
    }
}

/// Fills blank regions with the bytes that the source read, and with garbage between them.
fn regions(blank: &[Region], inputs: &Inputs) -> Vec<Region> {
    let mut regions = blank.to_vec();
    regions.iter_mut().for_each(|region| Rng::with_seed(region.address).fill(&mut region.bytes));
    for (question, byte) in
        inputs.0.iter().filter(|(question, _)| question.topic == Topic::Initial(Part::Bits))
    {
        for region in &mut regions {
            let slot = region.bytes.get_mut(question.keys[1].wrapping_sub(region.address) as usize);
            slot.into_iter().for_each(|slot| *slot = byte.to_u64().unwrap_or(0) as u8);
        }
    }
    regions
}
