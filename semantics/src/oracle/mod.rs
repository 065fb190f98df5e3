//! The judge of machine code: it makes up inputs that real memory can hold, and says whether the source
//! allows what the code did with them.

mod judge;
mod regions;
mod trial;

pub use trial::{ACTIVE_CALLS, Ending, Exchange, Observed, Region, Trial, WINDOW};

use crate::machine::{Arguments, Outcome, Setup, Watch, execute};
use crate::memory::Touch;
use crate::program::{Program, Scene};
use crate::rules::Builtin;
use crate::value::{Kind, bits_of, format_of};
use crate::world::{Deed, Inventor, Part, Question, Room, Seeds, Test, Topic, World};
use crate::{Coverage, End, Inputs, Options, Side, Subject, Unsupported, Verdict};
use fastrand::Rng;
use irref_ir::{Bits, Function, Type};
use irref_terms::{Answer, Budget, Format, Hint, Moment, Term, Values, scope, solve};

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
    values: Values,
    /// The function's float types, as which it may read its integers.
    formats: Vec<Format>,
    seeds: Seeds,
    tried: u64,
    defined: u64,
    /// Whether a trial asked for no input, so that every other would be the same.
    is_closed: bool,
    /// Whether a trial has both called an unknown function and had memory for it to reach.
    calls_out: bool,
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
        let format = |ty: &Type| if let Type::Float(kind) = ty.scalar() { format_of(*kind) } else { None };
        Ok(Oracle {
            values: Values::with_seed(options.seed),
            formats: subject.function.locals.iter().filter_map(|local| format(&local.ty)).collect(),
            program,
            scene,
            options,
            layout,
            rng,
            seeds: Seeds::default(),
            tried: 0,
            defined: 0,
            is_closed: false,
            calls_out: false,
        })
    }

    fn execute<'w>(&'w self, world: &'w World<'w>, watch: Watch, fuel: i64) -> Outcome<'w> {
        let deadline = Moment::now() + self.options.timeout;
        let setup = Setup { watch, fuel, ..Setup::new(self.options.dialect, 16, deadline) };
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
                .then(|| Some(self.seeds.vary(&[&self.program], &self.scene, &mut self.rng)?.0))
                .flatten();
            let inventor = Inventor::new(self.rng.u64(..), Room::Real(WINDOW));
            let inputs = inputs.unwrap_or_else(|| scope(|| self.start()));
            trials.extend(self.make(inputs, Some(inventor))?);
        }
        Ok(trials)
    }

    /// What a new trial starts from. The inventor makes up the rest.
    fn start(&mut self) -> Inputs {
        let mut inputs = self.layout.clone();
        // The inventor's numbers suit control flow and addresses, and these the edges of arithmetic.
        if let Some(fields) = self.seeds.first_fields().filter(|_| self.rng.bool()) {
            self.values.next_lane(0);
            let as_floats = self.rng.bool();
            for field in fields.iter().filter(|field| matches!(field.topic, Topic::Argument(_))) {
                let hint = match field.kind {
                    Kind::Pointer(_) => continue,
                    Kind::Float(format) => Hint::Float(format),
                    Kind::Int(_) => self
                        .rng
                        .choice(&self.formats)
                        .filter(|_| as_floats)
                        .map_or(Hint::Int, |&it| Hint::Float(it)),
                };
                field.set(self.values.draw(field.kind.width(), hint), &mut inputs, self.scene.big_endian);
            }
        }
        if self.calls_out && self.rng.bool() {
            for deed in [Deed::ReadsOther, Deed::WritesOther] {
                for call in (0..ACTIVE_CALLS as u64).filter(|_| self.rng.bool()) {
                    inputs
                        .0
                        .insert(Question { topic: Topic::Does(deed), width: 1, keys: [call, 0] }, 1.into());
                }
            }
        }
        inputs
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
        let fuel = if has_inputs || self.tried > 0 { FUEL } else { CLOSED_FUEL };
        let watch = if self.program.is_covered() { Watch::Nothing } else { Watch::Coverage };
        let (trial, trail, steps) = scope(|| {
            let outcome = self.execute(&world, watch, fuel);
            match outcome.record.unsupported() {
                Some(unsupported) => Err(unsupported.clone()),
                None => Ok((self.describe(&outcome), outcome.record.trail, outcome.steps)),
            }
        })?;
        // Where an address rests on a choice, the source has read 0 from any byte that is not listed.
        let rest_is_zero = world.is_sealed(Topic::Initial(Part::Bits));
        let (inputs, inventor) = world.into_parts();
        self.tried += 1;
        self.is_closed = inputs.0.len() == self.layout.0.len();
        let trial = trial.filter(|(trial, _)| regions::hold_all(&trial.blocks, &inputs));
        self.defined += u64::from(trial.is_some());
        if watch == Watch::Coverage {
            let (inputs, fields) = (inputs.clone(), inventor.map(|it| it.fields).unwrap_or_default());
            self.seeds.learn(
                &[&self.program],
                Test { inputs, fields, trails: &[trail], is_defined: trial.is_some(), steps },
            );
        }
        let Some((mut trial, keys)) = trial else { return Ok(None) };
        self.calls_out |= !trial.answers.is_empty() && !trial.blocks.is_empty();
        if !rest_is_zero {
            trial.blocks.iter_mut().for_each(|block| Rng::with_seed(block.address).fill(&mut block.bytes));
        }
        regions::fill(&mut trial.blocks, &inputs, Topic::Initial(Part::Bits), 0);
        for (answer, key) in trial.answers.iter_mut().zip(keys) {
            regions::fill(&mut answer.memory, &inputs, Topic::Written(Part::Bits), key);
        }
        Ok(Some(Trial { inputs, ..trial }))
    }

    /// The trial that a run stands for, with all its memory still blank, and the key of each answer.
    fn describe(&self, outcome: &Outcome) -> Option<(Trial, Vec<u64>)> {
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
        let blocks = memory.world.blocks().into_iter().filter(|block| {
            self.scene
                .get(block.id.to_u64().unwrap_or(0))
                .is_none_or(|global| global.definition.is_none() && !global.is_function)
                && !block.size.is_zero().is_true()
        });
        let region = |it: crate::world::Facts| {
            let (address, bytes) = (it.base.to_u64()?, vec![0; it.size.to_u64()? as usize]);
            Some((Region { address, bytes, writable: it.writable.is_true() }, it.id))
        };
        let blocks: Vec<_> = blocks.map(region).collect::<Option<_>>()?;
        let answer = |it: &crate::machine::Answered| {
            // Only the code knows where its own blocks lie.
            (it.when.is_true() && !(it.writes_others.is_true() && it.reaches_own)).then_some(())?;
            let others = Some((it.writes_others, it.key, Deed::SparesWriting));
            let writes = Touch { others, ..Touch::all(Term::TRUE) };
            let written = blocks
                .iter()
                .filter(|(block, id)| block.writable && writes.covers_other(memory.world, *id).is_true());
            let memory = written.map(|(block, _)| block.clone()).collect();
            Some(Exchange { callee: it.callee.clone()?, scalars: flat(&it.result)?, memory })
        };
        let trial = Trial {
            args: outcome.arguments.iter().map(|value| flat(value)).collect::<Option<_>>()?,
            answers: record.answers.iter().map(answer).collect::<Option<_>>()?,
            callees_look: record.events.iter().any(|event| regions::read_by(event).is_some()),
            blocks: blocks.into_iter().map(|(block, _)| block).collect(),
            steps: outcome.steps,
            inputs: Inputs::default(),
            expected: judge::plain_result(outcome),
        };
        Some((trial, record.answers.iter().map(|it| it.key.to_u64().unwrap_or(0)).collect()))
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
