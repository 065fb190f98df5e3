//! LangRef, "Parameter Attributes", and the metadata of loads and calls: what is claimed of one value.

use super::float::is_class;
use crate::Side;
use crate::machine::{Machine, Step};
use crate::memory::Region;
use crate::value::{Kind, Scalar, Value, term_of};
use irref_ir::{Attr, Attribute, Constant, Instruction, Metadata, Type};
use irref_terms::Term;
use smallvec::SmallVec;

/// Whether a value is in the half-open, wrapping range.
fn in_range(x: Term, low: Term, high: Term) -> Term {
    (x - low).ult(high - low)
}

impl<'a> Machine<'a> {
    /// A broken claim makes the value poison, or is UB where it is one of definedness.
    #[inline]
    pub(super) fn claim(&mut self, value: &mut Value, ty: &Type, lists: [&[Attribute]; 2]) -> Step {
        let attributes = || lists.into_iter().flatten();
        for attribute in attributes() {
            match attribute {
                Attribute::Range { width, low, high } => {
                    let (low, high) = (term_of(*width, low), term_of(*width, high));
                    poison_where(value, |it| {
                        Term::bool(it.width() != *width) | !in_range(it.bits.resize(*width), low, high)
                    });
                }
                Attribute::Flag(Attr::NonNull) => poison_where(value, |it| self.is_null(*it)),
                // With `byval` too, where it is also "the known alignment of the pointer specified to the call site".
                &Attribute::Align(align) => {
                    poison_where(value, |it| self.misalignment(it, align.max(1)).is_nonzero())
                }
                &Attribute::NoFpClass(mask) => {
                    for (scalar, kind) in value.iter_mut().zip(self.shape(ty)?.kinds()) {
                        let Kind::Float(format) = kind else { continue };
                        let tells_nans_apart = matches!(mask & 3, 1 | 2);
                        let x = if tells_nans_apart { scalar.bits } else { self.canonical(scalar.bits) };
                        *scalar = scalar.poison_if(is_class(format, x, mask));
                    }
                }
                Attribute::Other(name, _) if matches!(&**name, "inalloca" | "preallocated") => {
                    return self.unsupported(format_args!("`{name}`"));
                }
                _ => {}
            }
        }
        for attribute in attributes() {
            if matches!(attribute, Attribute::Flag(Attr::NoUndef)) {
                for scalar in value.iter_mut().filter(|it| !it.poison.is_false() || it.has_undef()) {
                    *scalar = self.defined(*scalar, "a `noundef` value is poison or undef")?;
                }
            }
            let Some((bytes, or_null)) = self.dereferenceable_bytes(attribute) else { continue };
            let writable = self.writable_bytes(lists).is_some();
            for pointer in value.iter_mut() {
                if self.memory.sure_target(pointer, bytes, 1, writable).is_some() {
                    continue;
                }
                *pointer = self.defined(*pointer, "a dereferenceable pointer is poison or undef")?;
                let when = if or_null { !self.is_null(*pointer) } else { Term::TRUE };
                self.dereferenceable(*pointer, self.size(bytes), when, writable)?;
            }
        }
        Ok(())
    }

    /// How many bytes an attribute says are dereferenceable, and whether the pointer may be null instead.
    #[inline]
    fn dereferenceable_bytes(&self, attribute: &Attribute) -> Option<(u64, bool)> {
        match attribute {
            Attribute::Dereferenceable(bytes) => Some((*bytes, false)),
            Attribute::DereferenceableOrNull(bytes) => Some((*bytes, true)),
            Attribute::SRet(ty) | Attribute::ByRef(ty) if ty.is_sized() => {
                Some((self.program.layout.store_size(ty), false))
            }
            _ => None,
        }
    }

    /// How many bytes `writable` is about, of a pointer that is not null.
    pub(super) fn writable_bytes(&self, lists: [&[Attribute]; 2]) -> Option<u64> {
        let attributes = || lists.into_iter().flatten();
        attributes().find(|it| matches!(it, Attribute::Flag(Attr::Writable)))?;
        attributes().filter_map(|it| self.dereferenceable_bytes(it)).map(|(bytes, _)| bytes).max()
    }

    pub(super) fn dereferenceable(
        &mut self,
        pointer: Scalar,
        bytes: Term,
        when: Term,
        writable: bool,
    ) -> Step {
        let when = self.thread.guard & when & bytes.is_nonzero();
        for target in self.memory.resolve(&pointer, bytes, 1, when, self.null_is_valid()) {
            let extent = self.memory.extent(&target);
            // A load from an `alloca` does not trap outside its lifetime markers.
            let is_in_frame =
                |block| self.callers.iter().chain([&self.frame]).any(|it| it.allocas.contains(&block));
            let is_stack =
                matches!(target.region, Region::Own(block) if !extent.alive.is_true() && is_in_frame(block));
            let holds = extent.holds(bytes)
                & (extent.alive | Term::bool(is_stack))
                & (extent.writable | Term::bool(!writable));
            self.ub_if(target.span.when & !holds, "the pointer is not dereferenceable as claimed")?;
        }
        Ok(())
    }

    /// LLVM takes a pointer that is claimed dereferenceable to stay so, whatever is called.
    pub(super) fn pin(&mut self, value: &[Scalar], attributes: &[Attribute]) {
        use Attribute::*;
        let lasts =
            |it: &Attribute| matches!(it, Dereferenceable(_) | DereferenceableOrNull(_) | SRet(_) | ByRef(_));
        if self.setup.side == Side::Source && !self.world.scene.is_closed && attributes.iter().any(lasts) {
            for pinned in value.iter().map(|pointer| (self.thread.guard, pointer.provenance.id)) {
                if !self.aliasing.pinned.contains(&pinned) {
                    self.aliasing.pinned.push(pinned);
                }
            }
        }
    }

    /// The result of a load or a call, under its metadata.
    #[inline]
    pub fn annotate(&mut self, instruction: &Instruction, ty: &Type, mut value: Value) -> Step<Value> {
        let mut attributes = SmallVec::<[Attribute; 2]>::new();
        for (kind, metadata) in &instruction.metadata {
            let numbers = || {
                let items = self.program.module.node(metadata).into_iter().flat_map(|node| &node.items);
                items.filter_map(|item| match item {
                    Metadata::Value(operand) => operand
                        .as_constant()
                        .and_then(|it| if let Constant::Int(bits) = it { Some(bits) } else { None }),
                    _ => None,
                })
            };
            let number = || numbers().next().and_then(|bits| bits.to_u64()).unwrap_or(0);
            attributes.push(match &**kind {
                "noundef" => Attr::NoUndef.into(),
                "nonnull" => Attr::NonNull.into(),
                "align" => Attribute::Align(number()),
                "dereferenceable" => Attribute::Dereferenceable(number()),
                "dereferenceable_or_null" => Attribute::DereferenceableOrNull(number()),
                "nofpclass" => Attribute::NoFpClass(number() as u16),
                "range" => {
                    poison_where(&mut value, |it| {
                        let bounds: SmallVec<[Term; 2]> =
                            numbers().map(|bits| term_of(it.width(), bits)).collect();
                        !Term::any(bounds.chunks_exact(2).map(|pair| in_range(it.bits, pair[0], pair[1])))
                    });
                    continue;
                }
                "invariant.group" => {
                    self.doubt(Term::TRUE, "`!invariant.group` is not modelled");
                    continue;
                }
                _ => continue,
            });
        }
        if !attributes.is_empty() {
            self.claim(&mut value, ty, [&attributes, &[]])?;
            self.pin(&value, &attributes);
        }
        Ok(value)
    }
}

fn poison_where(value: &mut Value, condition: impl Fn(&Scalar) -> Term) {
    for scalar in value {
        match condition(scalar) {
            broken if broken.is_false() => {}
            broken => scalar.poison |= broken,
        }
    }
}
