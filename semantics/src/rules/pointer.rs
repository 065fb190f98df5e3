//! LangRef, "'alloca' Instruction", "'getelementptr' Instruction", and what looks at an address.

use super::integer::under;
use crate::Setting;
use crate::machine::{Machine, Step};
use crate::memory::{Base, Byte, Initial, Storage};
use crate::program::{Plan, Stride};
use crate::value::{Provenance, Scalar, Value};
use crate::world::Topic;
use irref_ir::{Flags, IntPredicate, LocalId, Operand, Type};
use irref_terms::Term;
use smallvec::SmallVec;

impl<'a> Machine<'a> {
    pub fn null_is_valid(&self) -> bool {
        self.frame.code.claims.null_is_valid
    }

    /// What memory holds before it is written.
    pub fn uninitialized(&self) -> Byte {
        match self.rules.uninitialized_load {
            Setting::Poison => Byte::Poison,
            Setting::Ub => Byte::Forbidden,
            _ => Byte::Undef,
        }
    }

    pub fn alloca(
        &mut self,
        id: Option<LocalId>,
        ty: &Type,
        count: Option<&'a Operand>,
        align: Option<u64>,
    ) -> Step<Scalar> {
        let layout = &self.program.layout;
        let mut size = self.size(layout.alloc_size(ty).saturating_mul(self.scale(ty.is_scalable())));
        if let Some(count) = count {
            let count = self.scalar(count)?;
            let count = self.defined(count, "the number of elements is undefined")?.bits.resize(size.width());
            self.ub_if(
                size.umul_overflows(count) | (size * count).is_negative(),
                "the allocation is too large",
            )?;
            size *= count;
        }
        let align = align.unwrap_or_else(|| layout.preferred_align(ty));
        let block = self.memory.allocate(
            Storage::Stack,
            size,
            align,
            Initial::Uniform(self.uninitialized()),
            self.thread.guard,
            self.site,
        );
        if id.is_some_and(|id| self.frame.code.marked.binary_search(&id).is_ok()) {
            self.memory.set_alive(block, self.thread.guard, false, Byte::Poison, self.site);
        }
        self.frame.allocas.push(block);
        Ok(self.memory.pointer(block))
    }

    #[inline(always)]
    fn scale(&self, scalable: bool) -> u64 {
        if scalable { self.world.vscale.into() } else { 1 }
    }

    pub fn getelementptr(
        &mut self,
        flags: Flags,
        ty: &Type,
        base: &'a Operand,
        indices: &'a [Operand],
        plan: &Plan,
    ) -> Step<Value> {
        let computed;
        let strides = match plan {
            Plan::Strides(strides) => strides,
            _ => match Stride::of(ty, indices, &self.program.layout) {
                Some(strides) => {
                    computed = strides;
                    &computed
                }
                None => return self.unsupported("a `getelementptr` with these indices"),
            },
        };
        let is_vector = |operand: &Operand| matches!(operand.ty, Type::Vector(_));
        if !is_vector(base) && !indices.iter().any(is_vector) {
            let (base, mut scalars) = (self.scalar(base)?, SmallVec::<[Scalar; 3]>::new());
            for index in indices {
                scalars.push(self.scalar(index)?);
            }
            return Ok(Value::from_buf([self.step_by(flags, base, strides, &scalars)]));
        }
        let operands =
            [base].into_iter().chain(indices).map(|operand| self.value(operand)).collect::<Step<Vec<_>>>()?;
        let lane = |i: usize| {
            let scalars: Vec<_> = operands
                .iter()
                .map(|it| if it.len() == 1 { self.choices.reuse(it[0]) } else { it[i] })
                .collect();
            self.step_by(flags, scalars[0], strides, &scalars[1..])
        };
        Ok((0..operands.iter().map(Value::len).max().unwrap_or(0)).map(lane).collect())
    }

    fn step_by(&self, flags: Flags, base: Scalar, strides: &[Stride], indices: &[Scalar]) -> Scalar {
        self.element_pointer(
            flags,
            base,
            strides.iter().zip(indices.iter().copied()),
            self.program.index_bits,
        )
    }

    /// `width` is that of an index.
    #[inline(always)]
    pub fn element_pointer<'s>(
        &self,
        flags: Flags,
        base: Scalar,
        steps: impl Iterator<Item = (&'s Stride, Scalar)>,
        width: u32,
    ) -> Scalar {
        let (mut pointer, mut total, mut moves) = (base, Term::zero(width), Term::FALSE);
        let mut strays = Term::FALSE;
        for (stride, index) in steps {
            let (count, size) = match *stride {
                Stride::Field { offset, scalable } => {
                    (Term::one(width), offset.wrapping_mul(self.scale(scalable)))
                }
                Stride::Element { size, scalable } => {
                    (index.bits.resize_signed(width), size.wrapping_mul(self.scale(scalable)))
                }
            };
            let (size, wide) = (Term::constant(width, size), index.bits.width().max(width));
            let step = count * size;
            let signed = under(flags, Flags::NUSW, || {
                let truncates = wide > width && matches!(stride, Stride::Element { .. });
                let lost = if truncates { count.sext(wide).differs(index.bits) } else { Term::FALSE };
                lost | count.smul_overflows(size) | total.sadd_overflows(step)
            });
            let unsigned = under(flags, Flags::NUW, || {
                let lost = if wide > width { count.zext(wide).differs(index.bits) } else { Term::FALSE };
                lost | count.umul_overflows(size) | total.uadd_overflows(step)
            });
            let next = Scalar { bits: advanced(pointer.bits, step), ..pointer };
            if !flags.is_empty() && !step.is_zero().is_true() {
                strays |= self.strays(flags, pointer, next, step);
            }
            moves |= index.bits.is_nonzero();
            total += step;
            pointer = next.poison_if(index.poison | signed | unsigned);
        }
        pointer.poison_if(moves & strays)
    }

    /// Whether one step of a `getelementptr` leaves the allocation or wraps, where its flags forbid that.
    #[inline(always)]
    fn strays(&self, flags: Flags, from: Scalar, to: Scalar, step: Term) -> Term {
        let wraps = || {
            let address = self.memory.address(from).trunc(step.width());
            let signed = under(flags, Flags::NUSW, || (address + step).ult(address) ^ step.is_negative());
            signed | under(flags, Flags::NUW, || address.uadd_overflows(step))
        };
        self.memory.by_cases(
            from.provenance.handle,
            #[inline(always)]
            |handle| {
                let (offset, size) = match self.memory.handle(handle).base {
                    Base::Own(block) if self.rules.provenance != Setting::None => {
                        (from.bits, self.memory.block(block).size)
                    }
                    Base::World | Base::Code(_)
                        if flags.contains(Flags::INBOUNDS) && !self.goes_by_address(from) =>
                    {
                        let facts = self.world.facts(from.provenance.id);
                        (from.bits - facts.base, facts.size)
                    }
                    _ if !flags.contains(Flags::INBOUNDS) => return wraps(),
                    _ => return wraps() | self.strays_by_address(from, to),
                };
                let inside = offset.ule(size) & (offset + (to.bits - from.bits)).ule(size);
                let backwards = under(flags, Flags::NUW, || step.is_negative());
                if inside.is_true() || flags.contains(Flags::INBOUNDS) {
                    !inside | backwards
                } else {
                    inside.select(backwards, wraps())
                }
            },
        )
    }

    fn goes_by_address(&self, pointer: Scalar) -> bool {
        self.rules.provenance == Setting::None
            || self.null_is_valid() && pointer.provenance.id.is_zero().is_true()
    }

    /// Whether no allocation holds both of two pointers that are only addresses. A witness does not count
    /// on that, unless one of them is null.
    fn strays_by_address(&self, from: Scalar, to: Scalar) -> Term {
        let null = Term::bool(!self.null_is_valid()) & (self.is_null(from) | self.is_null(to));
        match self.world.is_concrete() || self.world.scene.is_closed {
            true => null,
            false => {
                null | self.world.flag(Topic::Strays, [self.memory.address(from), self.memory.address(to)])
            }
        }
    }

    /// The pointer, some bytes on.
    pub fn offset(&self, pointer: Scalar, bytes: Term) -> Scalar {
        Scalar { bits: pointer.bits + bytes.resize(pointer.width()), ..pointer }
    }

    /// LangRef, "'ptrtoint .. to' Instruction" and "'ptrtoaddr .. to' Instruction".
    pub fn ptrtoint(&mut self, pointer: Scalar, width: u32, exposes: bool) -> Scalar {
        self.look_at_address(pointer);
        let mut address = self.memory.address(pointer);
        if exposes {
            self.expose(pointer.provenance);
        } else {
            address = address.trunc(self.program.index_bits);
        }
        let provenance = if exposes && self.memory.integers_have_provenance() {
            pointer.provenance
        } else {
            Provenance::none()
        };
        Scalar { bits: address.resize(width), poison: pointer.poison, provenance }
    }

    /// LangRef, "'inttoptr .. to' Instruction".
    pub fn inttoptr(&mut self, integer: Scalar) -> Scalar {
        let address = Scalar { bits: integer.bits.resize(self.memory.pointer_bits()), ..integer };
        match self.memory.integers_have_provenance() {
            true => Scalar { bits: address.bits - self.memory.origin_of(address.provenance), ..address },
            false => self.memory.pointer_from(address),
        }
    }

    pub fn is_null(&self, pointer: Scalar) -> Term {
        self.memory.by_cases(pointer.provenance.handle, |handle| match self.memory.handle(handle).base {
            Base::Own(block) => match pointer.bits.ule(self.memory.block(block).size) {
                inside if inside.is_true() => Term::FALSE,
                inside => !inside & (self.memory.origin(block) + pointer.bits).is_zero(),
            },
            _ => pointer.bits.is_zero(),
        })
    }

    /// The bits of an address below an alignment. They are known without the address, up to the block's own.
    #[inline(always)]
    pub fn misalignment(&self, pointer: &Scalar, align: u64) -> Term {
        let mask = self.size(align - 1);
        self.memory.by_cases(pointer.provenance.handle, |handle| match self.memory.handle(handle).base {
            Base::Own(block) if self.memory.block(block).align < align => {
                (self.memory.origin(block) + pointer.bits) & mask
            }
            _ => pointer.bits & mask,
        })
    }

    /// Numbers that compare as two pointers do. They are their addresses only where that cannot be helped.
    pub(super) fn comparable(
        &mut self,
        predicate: IntPredicate,
        flags: Flags,
        a: Scalar,
        b: Scalar,
    ) -> (Term, Term) {
        use IntPredicate::*;
        let is_equality = matches!(predicate, Eq | Ne) && flags.is_empty();
        for (pointer, other) in [(a, b), (b, a)] {
            if is_equality && other.provenance == Provenance::none() && other.bits.is_zero().is_true() {
                return (self.is_null(pointer), Term::TRUE);
            }
        }
        let place = |pointer: &Scalar| match self.memory.targets(pointer, self.size(0), 1, Term::TRUE)[..] {
            [target] => Some((target.region, self.memory.extent(&target))),
            _ => None,
        };
        let is_own = |pointer: &Scalar| self.memory.block_of(*pointer).is_some();
        if (is_own(&a) || is_own(&b))
            && let (Some((first, x)), Some((second, y))) = (place(&a), place(&b))
        {
            let unsigned = matches!(predicate, Ult | Ule | Ugt | Uge) && flags.is_empty();
            if first == second
                && (is_equality || unsigned && (x.offset.ule(x.size) & y.offset.ule(y.size)).is_true())
            {
                return (a.bits, b.bits);
            }
            let inside = x.alive & x.offset.ult(x.size) & y.alive & y.offset.ult(y.size);
            if first != second && is_equality && inside.is_true() {
                return (Term::FALSE, Term::TRUE);
            }
        }
        if a.provenance != b.provenance {
            [a, b].into_iter().for_each(|pointer| self.look_at_address(pointer));
        }
        let width = self.program.index_bits;
        (self.memory.address(a).trunc(width), self.memory.address(b).trunc(width))
    }

    /// LangRef, "'llvm.ptrmask' Intrinsic".
    pub(super) fn ptrmask(&self, pointer: Scalar, mask: Scalar) -> Scalar {
        let cleared = (!mask.bits).resize(pointer.width());
        let low = match cleared.to_u64().and_then(|bits| bits.checked_add(1)?.checked_next_power_of_two()) {
            Some(align) => self.misalignment(&pointer, align),
            None => self.memory.address(pointer),
        };
        let is_world = pointer.provenance.handle.to_u64() == Some(0);
        let bits = if is_world { pointer.bits & !cleared } else { pointer.bits - (low & cleared) };
        Scalar { bits, ..pointer }.poison_if(mask.poison)
    }
}

/// A step changes only as many bits of a pointer as an index has.
#[inline(always)]
fn advanced(bits: Term, step: Term) -> Term {
    match bits.width() - step.width() {
        0 => bits + step,
        above => bits.extract(step.width(), above).concat(bits.trunc(step.width()) + step),
    }
}
