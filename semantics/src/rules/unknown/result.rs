//! How an unknown call ends, and what it gives back.

use super::{Callee, Known};
use crate::End;
use crate::machine::{Invocation, Machine, Step};
use crate::memory::{Initial, Storage};
use crate::rules::Activation;
use crate::value::{Kind, Scalar, Value, select_value};
use crate::world::{Deed, Keys, Part, Topic, key, number};
use irref_ir::{Attr, Attribute, Function, Type};
use irref_terms::{Hint, Term};

impl<'a> Machine<'a> {
    /// The ways in which the callee does not return.
    pub(super) fn leave(&mut self, callee: &Callee, known: &Known) -> Step {
        let (declared, must_return) = (callee.declared, self.limits.claims.willreturn);
        let unwinds = self.does(callee, Deed::Unwinds, 0, !declared.nounwind, true);
        let halts = if declared.noreturn {
            !unwinds
        } else {
            self.does(callee, Deed::Halts, 0, !declared.willreturn, !must_return)
        };
        self.end_if(if must_return { End::Ub } else { End::Halt }, halts, "the callee does not return")?;
        let unwinding = self.thread.only(unwinds);
        if !unwinding.guard.is_false() {
            // Calls that may be moved past one another all throw the same.
            let which = if callee.is_event { callee.key } else { number(u64::MAX) };
            let kinds = [Kind::Pointer(self.memory.pointer_bits()), Kind::Int(32)];
            let exception = kinds
                .into_iter()
                .zip(0..)
                .map(|(kind, i)| self.answer(Topic::Exception, [which, number(i)], kind, known));
            self.thrown.push((unwinding, exception.collect()));
        }
        self.thread = self.thread.only(!unwinds);
        if self.thread.guard.is_false() || declared.noreturn { Err(crate::machine::Ended) } else { Ok(()) }
    }

    /// A scalar from the world, which is not poison.
    pub fn answer(&self, topic: fn(Part) -> Topic, keys: Keys, kind: Kind, known: &Known) -> Scalar {
        let scalar = self.world.scalar(topic, keys, kind);
        if kind.is_pointer() { self.memory.foreign(scalar, known) } else { scalar }
    }

    pub(super) fn unknown_result(
        &mut self,
        callee: &Callee,
        call: &Invocation<'a>,
        known: &Known,
        unsure: Term,
    ) -> Step<Value> {
        let has = |attributes: &[Attribute], flag: Attr| attributes.contains(&flag.into());
        let returned =
            callee.declaration.and_then(|it| it.params.iter().position(|param| has(param, Attr::Returned)));
        if let Some(index) = returned.filter(|&index| call.ty(index) == call.result()) {
            return Ok(call.args[index].clone());
        }
        let declared = callee.declaration.map_or(&[][..], |it| &it.result_attributes);
        let answer = |(kind, i)| {
            let keys = [callee.salt, number(i)];
            let poison = if has(declared, Attr::NoUndef) {
                Term::FALSE
            } else {
                self.world.flag(Topic::Result(Part::Poison), keys)
            };
            self.answer(Topic::Result, keys, kind, known).poison_if(poison | unsure)
        };
        let shape = crate::program::Shape::of(call.result(), &self.program.layout, self.world.vscale);
        let Some(result) = shape.map(|shape| shape.kinds().zip(0..).map(answer).collect::<Value>()) else {
            return self.unsupported(format_args!("the type `{}`", call.result()));
        };
        self.doubt(unsure, "a call that is no event reads memory that holds no plain value");
        if *call.result() != Type::PTR
            || !self.world.scene.allocates(call.callee.map(Function::name).or(call.call.callee_name()))
        {
            return Ok(result);
        }
        // LangRef, "Parameter Attributes": a `noalias` result is a new allocation, or null.
        let claimed = Activation { call: Some(call.call), callee: call.callee }
            .of_result()
            .into_iter()
            .any(|it| has(it, Attr::NoAlias));
        let allocates = if has(declared, Attr::NoAlias) {
            Term::TRUE
        } else {
            self.does(callee, Deed::Allocates, 0, true, true)
        };
        let is_new = allocates & !self.is_null(result[0]) & !result[0].poison;
        self.ub_if(
            Term::bool(claimed) & !allocates & !self.is_null(result[0]),
            "a `noalias` result is no new allocation",
        )?;
        let stated = callee.declaration.and_then(|it| self.allocation_size(&it.attributes, call));
        let size = stated.unwrap_or_else(|| {
            self.world.ask(Topic::Size, key(result[0].provenance.id), result[0].width(), Hint::Size)
        });
        let block = self.memory.allocate(
            Storage::Heap,
            size,
            16,
            Initial::Call(callee.salt),
            self.thread.guard & is_new,
            self.site,
        );
        Ok(select_value(is_new, &[self.memory.pointer(block)], &result))
    }

    /// LangRef, "Function Attributes": `allocsize`.
    pub(super) fn allocation_size(&self, attributes: &[Attribute], call: &Invocation) -> Option<Term> {
        let factor = |index: u32| {
            Some(
                self.choices
                    .settle(call.args.get(index as usize)?.first()?.bits)
                    .resize(self.memory.pointer_bits()),
            )
        };
        attributes.iter().find_map(|attribute| match *attribute {
            Attribute::AllocSize(size, count) => {
                Some(factor(size)? * count.map_or(Some(self.size(1)), factor)?)
            }
            _ => None,
        })
    }

    /// LangRef, "'landingpad' Instruction". Every landing pad is taken to catch every exception.
    pub fn landingpad(&mut self, ty: &Type, exception: &Value) -> Step<Value> {
        let widths: Vec<_> = self.shape(ty)?.kinds().map(Kind::width).collect();
        match widths.len() <= exception.len()
            && widths.iter().zip(exception).all(|(&width, scalar)| width == scalar.width())
        {
            true => Ok(Value::from_slice(&exception[..widths.len()])),
            false => self.unsupported(format_args!("a landing pad of type `{ty}`")),
        }
    }
}
