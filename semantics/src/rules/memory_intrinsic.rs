//! LangRef, "'llvm.memcpy' Intrinsic" and its kin, and the masked loads and stores.

use super::access::Reach;
use crate::machine::{Invocation, Machine, Step, Verb};
use crate::memory::{Byte, Form, Target, overlap};
use crate::value::{Kind, Scalar, Value};
use irref_ir::Attribute;
use irref_terms::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum MemoryOp {
    #[strum(serialize = "memcpy", serialize = "memcpy_inline")]
    Memcpy,
    Memmove,
    #[strum(serialize = "memset", serialize = "memset_inline")]
    Memset,
    MaskedLoad,
    MaskedStore,
    MaskedGather,
    MaskedScatter,
    MaskedExpandload,
    MaskedCompressstore,
    LoadRelative,
    VaStart,
    VaEnd,
    VaCopy,
}

/// The longest copy that is made byte by byte where a claim hides unwritten bytes.
const LONGEST_HIDDEN: u64 = 4096;

impl MemoryOp {
    pub fn fits(self, call: &Invocation) -> bool {
        use MemoryOp::*;
        let (arity, pointers): (_, &[usize]) = match self {
            Memcpy | Memmove => (4, &[0, 1]),
            Memset => (4, &[0]),
            MaskedLoad | MaskedGather | MaskedExpandload => (3, &[0]),
            MaskedStore | MaskedScatter | MaskedCompressstore => (3, &[1]),
            LoadRelative => (2, &[0]),
            VaStart | VaEnd => (1, &[0]),
            VaCopy => (2, &[0, 1]),
        };
        call.args.len() >= arity
            && pointers.iter().all(|&i| call.ty(i).scalar().is_ptr())
            && call.args.iter().all(|it| !it.is_empty())
    }
}

impl<'a> Machine<'a> {
    pub(super) fn memory_intrinsic(&mut self, op: MemoryOp, call: &Invocation<'a>) -> Step<Value> {
        match op {
            MemoryOp::Memcpy | MemoryOp::Memmove | MemoryOp::Memset => self.bulk(op, call)?,
            MemoryOp::VaStart => self.va_start(call.arg(0))?,
            MemoryOp::VaEnd => self.va_end(call.arg(0))?,
            MemoryOp::VaCopy => self.va_copy(call.arg(0), call.arg(1))?,
            MemoryOp::LoadRelative => {
                let entry = self
                    .offset(call.arg(0), call.arg(1).bits.resize_signed(64))
                    .poison_if(call.arg(1).poison);
                let distance = self.read_scalar(Reach::to(entry), Kind::Int(32))?;
                let address = self
                    .ptrtoint(call.arg(0), entry.width(), true)
                    .zip(&distance, |base, it| base + it.resize_signed(base.width()));
                return Ok(Value::from_buf([self.inttoptr(address)]));
            }
            _ => return self.masked(op, call),
        }
        Ok(Value::new())
    }

    pub(super) fn length(&mut self, len: Scalar) -> Step<Term> {
        let (len, width) =
            (self.defined(len, "the length is poison or undef")?.bits, self.memory.pointer_bits());
        if len.width() > width {
            self.ub_if(len.trunc(width).zext(len.width()).differs(len), "access out of bounds")?;
        }
        Ok(len.resize(width))
    }

    fn bulk(&mut self, op: MemoryOp, call: &Invocation<'a>) -> Step {
        let (len, module) = (self.length(call.arg(2))?, self.program.module);
        let tag = self.program.access_tag(call.instruction);
        let [to, from] = [0, 1].map(|i| Reach { tag, ..Reach::to(call.arg(i)) });
        let is_volatile = call.arg(3).bits.is_true();
        if is_volatile {
            self.require_initialized(to.pointer, len)?;
        }
        let targets = match op {
            MemoryOp::Memset => [self.memset(to, call.arg(1), len)?, Default::default()],
            _ => self.memmove(to, from, len, op == MemoryOp::Memmove)?,
        };
        let fields = call
            .instruction
            .attachment("tbaa.struct")
            .map(|it| self.program.tbaa.borrow_mut().fields(module, it));
        for &(offset, size, tag) in
            fields.iter().flat_map(|it| it.iter()).filter(|it| len.to_u64() >= it.0.checked_add(it.1))
        {
            for (targets, writes) in targets.iter().zip([true, false]) {
                targets
                    .iter()
                    .try_for_each(|target| self.check_type(&target.part(offset, size), tag, writes))?;
            }
        }
        match is_volatile {
            true => self.volatile(
                Verb::VolatileStore,
                to.pointer,
                [(len.into(), Kind::Int(len.width()))].into_iter(),
            ),
            false => Ok(()),
        }
    }

    pub(super) fn memset(&mut self, to: Reach, byte: Scalar, len: Term) -> Step<crate::memory::Targets> {
        let targets = self.reach(to, len, true)?;
        let byte = match byte.map(|bits| bits.resize(8)) {
            undef if undef.is_undef() => Byte::Undef,
            byte => Byte::split(byte, Form::Number, false).next().unwrap_or(Byte::Poison),
        };
        targets.iter().for_each(|target| self.memory.fill(target, byte));
        Ok(targets)
    }

    /// Returns where it wrote, and where it read. Unless they `may_overlap`, the two are equal or apart.
    pub(super) fn memmove(
        &mut self,
        to: Reach,
        from: Reach,
        len: Term,
        may_overlap: bool,
    ) -> Step<[crate::memory::Targets; 2]> {
        let (sources, targets) = (self.reach(from, len, false)?, self.reach(to, len, true)?);
        for (target, source) in
            targets.iter().flat_map(|target| sources.iter().map(move |source| (target, source)))
        {
            if !may_overlap && target.region == source.region {
                let (to, from) = (&target.span, &source.span);
                self.ub_if(
                    to.when & from.when & to.at.differs(from.at) & overlap(to, from),
                    "the source and the destination overlap",
                )?;
            }
        }
        self.copy(&targets, &sources)?;
        Ok([targets, sources])
    }

    /// Copies between places that have been reached.
    pub(super) fn copy(&mut self, targets: &[Target], sources: &[Target]) -> Step {
        for (target, source) in
            targets.iter().flat_map(|target| sources.iter().map(move |source| (target, source)))
        {
            let target = target.only(source.span.when);
            if self.world.is_real() && !self.world.scene.is_closed {
                // A trial holds random values in the bytes that the source has not read, and a copy reads them only later.
                let is_fixed = [source.span.at, source.span.len, target.span.at, target.span.when]
                    .iter()
                    .all(|it| it.is_const());
                self.doubt(
                    target.span.when & Term::bool(!is_fixed),
                    "what is copied where depends on a choice",
                );
            }
            match source.span.len.to_u64() {
                _ if target.span.when.is_false() => {}
                Some(len @ ..=LONGEST_HIDDEN) if self.hides_from(source) => {
                    self.memory.store(&target, self.read_bytes(source, len, None))
                }
                _ => {
                    self.doubt(
                        source.span.when & Term::bool(self.hides_from(source)),
                        "it copies from memory that it claims only to write",
                    );
                    self.memory
                        .sources(*source)
                        .iter()
                        .for_each(|source| self.memory.copy(&target.only(source.span.when), source));
                }
            }
        }
        Ok(())
    }

    /// LangRef, "Masked Vector Load and Store Intrinsics" and the two sections after it.
    fn masked(&mut self, op: MemoryOp, call: &Invocation<'a>) -> Step<Value> {
        use MemoryOp::*;
        let (loads, last) = (matches!(op, MaskedLoad | MaskedGather | MaskedExpandload), call.args.len() - 1);
        let (pointers, mask, data) = if loads { (0, last - 1, last) } else { (1, last, 0) };
        // Before LLVM 22 the alignment was an argument, after the pointer.
        let stated = call.call.args[pointers]
            .attributes
            .iter()
            .find_map(|it| if let Attribute::Align(align) = it { Some(*align) } else { None });
        let align = if last == 3 { call.arg(pointers + 1).bits.to_u64() } else { stated }
            .filter(|it| it.is_power_of_two())
            .unwrap_or(1);
        let (shape, mut result) = (self.shape(call.ty(data).scalar())?, call.args[data].clone());
        if 8 * shape.size != u64::from(result[0].width()) || call.args[mask].len() != result.len() {
            return self.unsupported("a masked access to elements that are not whole bytes");
        }
        let tag = self.program.access_tag(call.instruction);
        let mut offset = self.size(0);
        for (lane, (slot, &enabled)) in result.iter_mut().zip(&call.args[mask]).enumerate() {
            let when = self.defined(enabled, "the mask is poison or undef")?.bits;
            let (pointer, align) = match op {
                MaskedGather | MaskedScatter => {
                    (call.args[pointers][lane.min(call.args[pointers].len() - 1)], align)
                }
                _ => (
                    self.offset(call.arg(pointers), offset),
                    1 << (align | offset.to_u64().unwrap_or(shape.size)).trailing_zeros(),
                ),
            };
            let reach = Reach { pointer, align, tag, when };
            match loads {
                true => *slot = Scalar::select(when, self.read_value(reach, &shape)?[0], *slot),
                false => self.store_value(reach, &shape, &[*slot])?,
            }
            let advances = when | Term::bool(!matches!(op, MaskedExpandload | MaskedCompressstore));
            offset += advances.select(self.size(shape.size), self.size(0));
        }
        Ok(if loads { result } else { Value::new() })
    }

    pub(super) fn read_scalar(&mut self, reach: Reach, kind: Kind) -> Step<Scalar> {
        Ok(self.read_value(reach, &crate::program::Shape::scalar(kind))?[0])
    }

    pub(super) fn store_scalar(&mut self, reach: Reach, kind: Kind, scalar: Scalar) -> Step {
        self.store_value(reach, &crate::program::Shape::scalar(kind), &[scalar])
    }
}
