//! LangRef, "'load' Instruction", "'store' Instruction" and "Volatile Memory Accesses".

use crate::machine::{Machine, Step, Verb};
use crate::memory::{Base, Bytes, Extent, Read, Region, Storage, Target, Targets};
use crate::program::{Plan, Shape, Tag};
use crate::value::{Kind, Scalar, Value, select_value};
use crate::world::{Deed, Topic, number};
use crate::{End, Setting};
use irref_ir::{Access, Instruction, ModRef, Operand, Type};
use irref_terms::Term;
use std::borrow::Cow;

/// An access that is about to be made.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Reach {
    pub pointer: Scalar,
    pub align: u64,
    pub tag: Option<Tag>,
    /// It is made only where this holds.
    pub when: Term,
}

impl Reach {
    pub fn to(pointer: Scalar) -> Reach {
        Reach { pointer, align: 1, tag: None, when: Term::TRUE }
    }

    pub fn only(self, when: Term) -> Reach {
        Reach { when, ..self }
    }
}

impl<'a> Machine<'a> {
    /// What a plan says of an access, and whether the instruction has metadata that matters.
    #[inline]
    pub(super) fn planned<'p>(
        &mut self,
        plan: &'p Plan,
        ty: &Type,
        pointer: &'a Operand,
    ) -> Step<(Cow<'p, Shape>, Reach, bool)> {
        let &Plan::Access { ref shape, align, tag, annotated } = plan else {
            return self.unsupported("this access");
        };
        let shape = match shape {
            Some(shape) => Cow::Borrowed(shape),
            None => Cow::Owned(self.shape(ty)?),
        };
        Ok((shape, Reach { pointer: self.scalar(pointer)?, align, tag, when: Term::TRUE }, annotated))
    }

    #[inline]
    pub fn load(
        &mut self,
        instruction: &'a Instruction,
        plan: &Plan,
        ty: &Type,
        pointer: &'a Operand,
        access: &Access,
    ) -> Step<Value> {
        let (shape, reach, annotated) = self.planned(plan, ty, pointer)?;
        if !annotated && !access.volatile && access.ordering.is_none() {
            return self.read_value(reach, &shape);
        }
        self.synchronize(access.ordering, access.scope.as_ref())?;
        let mut value = self.in_scopes(instruction, |machine| machine.read_value(reach, &shape))?;
        if instruction.attachment("invariant.load").is_some() {
            self.claim_invariant(reach.pointer, self.size(shape.size))?;
        }
        if access.volatile {
            value = self.volatile_load(reach.pointer, &shape, value)?;
        }
        self.annotate(instruction, ty, value)
    }

    #[inline]
    pub fn store(
        &mut self,
        instruction: &'a Instruction,
        plan: &Plan,
        value: &'a Operand,
        pointer: &'a Operand,
        access: &Access,
    ) -> Step {
        let (shape, reach, annotated) = self.planned(plan, &value.ty, pointer)?;
        let value = self.value(value)?;
        if self.rules.store_poison == Setting::Ub {
            self.ub_if(Term::any(value.iter().map(|scalar| scalar.poison)), "store of poison")?;
        }
        if !annotated && !access.volatile && access.ordering.is_none() {
            return self.store_value(reach, &shape, &value);
        }
        self.synchronize(access.ordering, access.scope.as_ref())?;
        if access.volatile || access.ordering.is_some() {
            self.require_initialized(reach.pointer, self.size(shape.size))?;
        }
        self.in_scopes(instruction, |machine| machine.store_value(reach, &shape, &value))?;
        if instruction.attachment("invariant.group").is_some() {
            self.doubt(Term::TRUE, "`!invariant.group` is not modelled");
        }
        if access.volatile {
            self.volatile_store(reach.pointer, &shape, value)?;
        }
        Ok(())
    }

    /// Of all volatile operations, only a `store` may fail to return.
    fn volatile_store(&mut self, pointer: Scalar, shape: &Shape, value: Value) -> Step {
        let (key, must_return) = (self.thread.events.zext(64), self.limits.claims.willreturn);
        self.volatile(Verb::VolatileStore, pointer, value.into_iter().zip(shape.kinds()))?;
        if self.world.scene.is_closed {
            return Ok(());
        }
        let halts = self.world.does(Deed::Halts, [key, number(0)], !must_return);
        self.end_if(
            if must_return { End::Ub } else { End::Halt },
            halts,
            "this volatile store does not return",
        )
    }

    /// A volatile access is an event. Where a local variable lies is the compiler's business.
    pub(super) fn volatile(
        &mut self,
        verb: Verb,
        pointer: Scalar,
        operands: impl Iterator<Item = (Scalar, Kind)>,
    ) -> Step {
        self.touch_hidden(ModRef::all(), Term::TRUE)?;
        self.ub_if(Term::bool(self.limits.claims.nosync), "a volatile access in spite of `nosync`")?;
        let is_own = |handle| Term::bool(matches!(self.memory.handle(handle).base, Base::Own(_)));
        let address =
            self.memory.by_cases(pointer.provenance.handle, is_own).select(self.size(0), pointer.bits);
        let operands = operands.map(|(it, kind)| match kind {
            Kind::Pointer(width) => (it.map(|_| self.memory.address(it)), Kind::Int(width)),
            _ => (it, kind),
        });
        let operands: Vec<_> =
            [(address.into(), Kind::Int(address.width()))].into_iter().chain(operands).collect();
        self.emit(verb, &operands, None);
        Ok(())
    }

    /// The world may have changed its own memory since it was last read.
    fn volatile_load(&mut self, pointer: Scalar, shape: &Shape, value: Value) -> Step<Value> {
        let key = self.thread.events.zext(64);
        // A volatile access cannot change from integer to floating-point.
        let is_float = Term::bool(shape.kinds().any(|kind| matches!(kind, Kind::Float(_))));
        let operands = [(number(shape.size).into(), Kind::Int(64)), (is_float.into(), Kind::Int(1))];
        self.volatile(Verb::VolatileLoad, pointer, operands.into_iter())?;
        let in_world = self
            .memory
            .by_cases(pointer.provenance.handle, |it| Term::bool(self.memory.handle(it).base == Base::World));
        let writable = self.world.facts(pointer.provenance.id).writable;
        if self.world.scene.is_closed || (in_world & writable).is_false() {
            return Ok(value);
        }
        let changed = in_world & writable & self.world.does(Deed::WritesHidden, [key, number(0)], true);
        let fresh: Value = shape
            .kinds()
            .zip(0..)
            .map(|(kind, i)| self.answer(Topic::Result, [key, number(i)], kind, &[]))
            .collect();
        Ok(select_value(changed, &fresh, &value))
    }

    #[inline]
    pub fn read_value(&mut self, reach: Reach, shape: &Shape) -> Step<Value> {
        let targets = self.reach(reach, self.size(shape.size), false)?;
        if let ([target], [leaf]) = (&targets[..], &shape.leaves[..])
            && leaf.count == 1
            && !self.limits.hides
            && let Some((scalar, form)) = self.memory.load_known(target, leaf.kind.width())
            && self.rules.uninitialized_load != Setting::Ub
        {
            return Ok(Value::from_buf([self.decode_scalar(scalar, form, leaf.kind)]));
        }
        let mut value = Value::new();
        for target in &targets {
            let mut read = Value::new();
            for leaf in &shape.leaves {
                // Element by element where they are whole bytes, so that each is an input of its own kind.
                let width = leaf.kind.width();
                let (parts, count) = if width.is_multiple_of(8) { (leaf.count, 1) } else { (1, leaf.count) };
                let len = leaf.size() / u64::from(parts);
                for part in 0..u64::from(parts) {
                    let kind = if count == 1 { leaf.kind } else { Kind::Int(width * count) };
                    let bytes = self.read_bytes(&target.part(leaf.offset + part * len, len), len, Some(kind));
                    if self.rules.uninitialized_load == Setting::Ub {
                        self.ub_if(
                            target.span.when & self.memory.any_forbidden(&bytes),
                            "load of memory that was never written",
                        )?;
                    }
                    read.extend(self.decode(&bytes, leaf.kind, count));
                }
            }
            value = select_value(target.span.when, &read, &value);
        }
        Ok(if targets.is_empty() {
            shape.kinds().map(|kind| Scalar::poison(kind.width())).collect()
        } else {
            value
        })
    }

    /// The bytes at a target that has been reached.
    pub(super) fn read_bytes(&self, target: &Target, len: u64, kind: Option<Kind>) -> Bytes {
        let read = |source: &Target| {
            self.memory.read(self.memory.contents(source.region), Read::of(source.span, len, kind))
        };
        let sources = self.memory.sources(*target);
        let mut bytes = read(sources.last().unwrap_or(target));
        for source in sources.iter().rev().skip(1) {
            bytes
                .iter_mut()
                .zip(read(source))
                .for_each(|(old, new)| *old = self.memory.select(source.span.when, new, *old));
        }
        if self.limits.hides {
            self.hide_unwritten(target, &mut bytes);
        }
        bytes
    }

    #[inline]
    pub fn store_value(&mut self, reach: Reach, shape: &Shape, value: &[Scalar]) -> Step {
        for target in &self.reach(reach, self.size(shape.size), true)? {
            self.write_value(target, shape, value);
        }
        Ok(())
    }

    /// Where an access of `len` bytes goes, once every rule has had its say.
    pub fn reach(&mut self, reach: Reach, len: Term, writes: bool) -> Step<Targets> {
        if let Some(target) = len.to_u64().and_then(|len| self.sure_target(&reach, len, writes)) {
            return self.watch_over(&target, reach.tag, writes).map(|()| Targets::from_buf([target]));
        }
        let needed = reach.when & len.is_nonzero();
        let pointer = self.defined_if(needed, reach.pointer, "access through an undefined pointer")?;
        let align = if self.rules.misaligned_access == Setting::Allowed { 1 } else { reach.align };
        let when = self.thread.guard & needed;
        if when.is_false() {
            return Ok(Targets::new());
        }
        let mut targets = self.memory.resolve(&pointer, len, align, when, self.null_is_valid());
        for target in &targets {
            self.check_bounds(target, writes)?;
        }
        if align > 1 {
            let end = end_of(self.rules.misaligned_access);
            self.end_if(end, needed & self.misalignment(&pointer, align).is_nonzero(), "misaligned access")?;
        }
        for target in &targets {
            self.watch_over(target, reach.tag, writes)?;
        }
        if targets.len() > 1 && !self.limits.hides {
            merge_alike(&mut targets);
        }
        Ok(targets)
    }

    #[inline(always)]
    pub fn sure_target(&self, reach: &Reach, len: u64, writes: bool) -> Option<Target> {
        (self.thread.guard.is_true() && reach.when.is_true()).then_some(())?;
        self.memory.sure_target(&reach.pointer, len, reach.align, writes)
    }

    /// Holds an access that is in bounds against the aliasing rules.
    #[inline(always)]
    pub fn watch_over(&mut self, target: &Target, tag: Option<Tag>, writes: bool) -> Step {
        self.observe(target, writes)?;
        if writes && self.setup.watch == crate::machine::Watch::Values && self.record.writes.len() < 4096 {
            self.record.writes.push((target.region, target.span, self.site));
        }
        match tag {
            Some(tag) => self.check_type(target, tag, writes),
            None => Ok(()),
        }
    }

    #[inline]
    fn check_bounds(&mut self, target: &Target, writes: bool) -> Step {
        let (extent, when) = (self.memory.extent(target), target.span.when);
        let fits = extent.holds(target.span.len);
        let off_limits = matches!(target.region, Region::Own(block) if self.memory.block(block).off_limits);
        if (fits & extent.alive & (extent.writable | Term::bool(!writes))).is_true() && !off_limits {
            return Ok(());
        }
        self.refuse(target, extent, when, writes)?;
        self.ub_if(when & Term::bool(off_limits), "a `tail` call accesses its caller's stack")
    }

    #[cold]
    fn refuse(&mut self, target: &Target, extent: Extent, when: Term, writes: bool) -> Step {
        let (mut related, mut is_stack, mut is_null) = (Vec::new(), false, Term::FALSE);
        match target.region {
            Region::Own(id) => {
                let block = self.memory.block(id);
                is_stack = block.storage == Storage::Stack;
                related.extend(
                    matches!(block.storage, Storage::Stack | Storage::Heap)
                        .then_some((block.site, "allocated here")),
                );
                related.extend(
                    block
                        .freed_at
                        .filter(|_| !block.alive.is_true())
                        .map(|site| (site, "its life ended here")),
                );
            }
            Region::World if self.null_is_valid() => {}
            Region::World => is_null = target.span.id.is_zero() & target.span.at.is_zero(),
        }
        let (null, bounds) = (end_of(self.rules.null_access), end_of(self.rules.out_of_bounds_access));
        let checks = [
            (
                null,
                if null == bounds && !is_null.is_const() { Term::FALSE } else { is_null },
                "access through null",
            ),
            (bounds, !extent.holds(target.span.len), "access out of bounds"),
            // LangRef, "Object Lifetime": a load from a dead `alloca` gives poison.
            (
                End::Ub,
                !extent.alive & Term::bool(writes || !is_stack),
                "access to an allocation that is not alive",
            ),
            (End::Ub, !extent.writable & Term::bool(writes), "write to constant memory"),
        ];
        let mut broken = checks
            .into_iter()
            .map(|(end, condition, why)| (end, when & condition, why))
            .filter(|it| !it.1.is_false());
        broken.try_for_each(|(end, condition, why)| self.stop(end, condition, why, &related))
    }
}

fn end_of(rule: Setting) -> End {
    if rule == Setting::Trap { End::Trap } else { End::Ub }
}

/// Joins the targets that differ only in their handle.
fn merge_alike(targets: &mut Targets) {
    let mut merged = Targets::new();
    for target in targets.drain(..) {
        match merged
            .iter_mut()
            .find(|it| (it.region, it.span.id, it.span.at) == (target.region, target.span.id, target.span.at))
        {
            Some(alike) => alike.span.when |= target.span.when,
            None => merged.push(target),
        }
    }
    *targets = merged;
}
