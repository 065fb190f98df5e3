//! One run of the function under study, from its arguments to its outcome.

use super::outcome::Record;
use super::{Cut, Frame, Machine, Outcome, Setup, Sight, Step, Thread};
use crate::End;
use crate::choice::{Choice, Choices};
use crate::memory::{Fuel, Memory};
use crate::program::{Program, Site};
use crate::rules::{Activation, Limits};
use crate::value::{Kind, Provenance, Scalar, Value, select_value};
use crate::world::{Part, Topic, World, key, number};
use irref_ir::{Attr, Attribute, Constant, Function};
use irref_terms::Term;
use std::rc::Rc;

#[derive(Clone, Copy)]
pub(crate) enum Arguments<'a> {
    /// One that is left out is zero.
    Constants(&'a [Constant]),
    /// The world gives them. None is poison or undef where `source` would have UB at once.
    Inputs { source: &'a Function, poison: bool, undef: bool },
}

pub(crate) fn execute<'a>(
    program: &'a Program<'a>,
    world: &'a World<'a>,
    setup: Setup,
    arguments: Arguments<'a>,
) -> Outcome<'a> {
    let (function, fuel) = (program.entry(), setup.fuel);
    let choices = Rc::new(Choices::new(setup.policy.clone()));
    let (code, site) = (program.code(0, function), Site::default());
    let mut machine = Machine {
        program,
        world,
        rules: setup.rules,
        memory: Memory::new(world, choices.clone(), &setup.rules, Fuel::until(setup.deadline, fuel)),
        choices,
        thread: Thread { guard: Term::TRUE, events: Term::zero(32), epoch: Term::zero(32) },
        site,
        frame: Frame {
            function,
            code,
            base: 0,
            caller: site,
            guard: Term::TRUE,
            allocas: Vec::new(),
            variadic: None,
            scopes: None,
        },
        callers: Vec::new(),
        registers: Vec::new(),
        active: vec![0; program.members.len()],
        globals: Default::default(),
        constants: Default::default(),
        thrown: Vec::new(),
        limits: Limits::NONE,
        loans: Vec::new(),
        aliasing: Default::default(),
        canonical: Default::default(),
        progress: 0,
        record: Record::new(),
        setup,
    };
    let mut given = Vec::new();
    let result = machine.call_entry(arguments, &mut given);
    machine.finish(given, result.ok(), fuel)
}

impl<'a> Machine<'a> {
    fn call_entry(&mut self, arguments: Arguments<'a>, given: &mut Vec<Value>) -> Step<Value> {
        let function = self.program.entry();
        self.define_constants()?;
        self.shape(&function.result)?;
        let mut position = 0;
        for (index, ty) in function.param_types().enumerate() {
            given.push(match arguments {
                Arguments::Constants(constants) => {
                    self.constant(ty, constants.get(index).unwrap_or(&Constant::Zero))?
                }
                Arguments::Inputs { source, poison, undef } => {
                    let free = !source.params[index].iter().any(implies_noundef);
                    let scalars = self
                        .shape(ty)?
                        .kinds()
                        .zip(position..)
                        .map(|(kind, at)| self.input(kind, at, poison && free, undef && free))
                        .collect();
                    position += self.count(ty) as u32;
                    scalars
                }
            });
        }
        let variadic = function.variadic.then(|| {
            let area =
                self.world.scalar(Topic::Variadic, key(number(0)), Kind::Pointer(self.memory.pointer_bits()));
            self.memory.foreign(area, &[])
        });
        let activation = Activation { call: None, callee: Some(function) };
        self.activate(activation, given.to_vec(), |machine, args| {
            machine.run_function(0, function, args, variadic)
        })
    }

    fn input(&mut self, kind: Kind, position: u32, poison: bool, undef: bool) -> Scalar {
        let keys = key(number(position));
        let flag =
            |part, allowed| if allowed { self.world.flag(Topic::Argument(part), keys) } else { Term::FALSE };
        let mut scalar = self.world.scalar(Topic::Argument, keys, kind);
        if kind.is_pointer() {
            scalar = self.memory.foreign(scalar, &[]);
        }
        let is_undef = flag(Part::Undef, undef);
        if !is_undef.is_false() {
            let any = self.choices.undef(Choice::UndefArgument(position), scalar.bits);
            scalar.bits = is_undef.select(any, scalar.bits);
            scalar.provenance = Provenance::select(is_undef, Provenance::none(), scalar.provenance);
        }
        scalar.poison_if(flag(Part::Poison, poison))
    }

    fn finish(mut self, arguments: Vec<Value>, result: Option<Value>, fuel: i64) -> Outcome<'a> {
        let returns = if result.is_some() { self.thread.guard } else { Term::FALSE };
        let (mut unwinds, mut exception) = (Term::FALSE, Value::new());
        for (thread, value) in std::mem::take(&mut self.thrown) {
            (unwinds, exception) = (unwinds | thread.guard, select_value(thread.guard, &value, &exception));
        }
        let shape =
            crate::program::Shape::of(&self.program.entry().result, &self.program.layout, self.world.vscale);
        let result: Vec<_> = result.into_iter().flatten().zip(shape.unwrap_or_default().kinds()).collect();
        self.thread.guard = returns | unwinds;
        let pointers: Vec<_> = result
            .iter()
            .filter(|(_, kind)| kind.is_pointer())
            .map(|&(it, _)| it.poison_if(!returns))
            .collect();
        let view = self.memory.view(self.thread.guard, Term::ones(20), &pointers);
        if !self.thread.guard.is_false() {
            _ = self.check_left_behind(&view);
            _ = self.cut(Term::bool(self.memory.spend(0)), Cut::Fuel);
        }
        let going = !self.record.left & !self.record.ub();
        self.record.ends[End::Return as usize] = returns & going;
        self.record.ends[End::Unwind as usize] = unwinds & going;
        // What reads the outcome does not expect to be cut short by the clock.
        self.memory.fuel = Fuel::new(self.memory.fuel.left());
        let steps = fuel.saturating_sub(self.memory.fuel.left().max(0)).min(1 << 40) as u64;
        Outcome {
            record: self.record,
            memory: self.memory,
            arguments,
            result,
            exception,
            sight: Sight::everything(view),
            globals: self.globals,
            erases_output: self.rules.output_before_ub == crate::Setting::Lost,
            steps,
        }
    }
}

fn implies_noundef(attribute: &Attribute) -> bool {
    use Attribute::*;
    matches!(attribute, Flag(Attr::NoUndef) | Dereferenceable(_) | DereferenceableOrNull(_) | ByVal(_))
}
