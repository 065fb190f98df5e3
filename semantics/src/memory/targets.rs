//! From a pointer to the allocations that an access through it goes to.
//!
//! LangRef, "Pointer Aliasing Rules". `inttoptr` is angelic: its result may access any allocation that
//! was exposed before it, but once it has accessed one it is bound to that one.

use super::{Base, BlockId, Memory, Region, Span, Target, Targets};
use crate::Setting;
use crate::value::{Provenance, Scalar};
use irref_terms::Term;

/// A constant larger than this is not looked into by a pointer that only may point at it.
const SMALL_CONSTANT: u64 = 64;

impl Memory<'_> {
    /// Where a pointer leads by its provenance alone. A cast leads to the world's block 0.
    #[inline]
    pub fn targets(&self, pointer: &Scalar, len: Term, align: u64, when: Term) -> Targets {
        let target = |(case, handle): (Term, u32)| {
            let span = Span { when: when & case, id: pointer.provenance.id, at: pointer.bits, len, align };
            match self.handle(handle).base {
                Base::Own(block) => {
                    let span = Span {
                        id: Term::zero(Provenance::BITS),
                        align: align.min(self.block(block).align),
                        ..span
                    };
                    Target { region: Region::Own(block), span, handle }
                }
                _ => Target { region: Region::World, span, handle },
            }
        };
        match pointer.provenance.handle.to_u64() {
            Some(handle) => Targets::from_buf([target((Term::TRUE, handle as u32))]),
            None => self
                .cases(pointer.provenance.handle)
                .into_iter()
                .map(target)
                .filter(|it| !it.span.when.is_false())
                .collect(),
        }
    }

    /// Where an access goes. With `null_is_valid`, a pointer without provenance goes by its address.
    #[inline]
    pub fn resolve(
        &mut self,
        pointer: &Scalar,
        len: Term,
        align: u64,
        when: Term,
        null_is_valid: bool,
    ) -> Targets {
        let targets = self.targets(pointer, len, align, when);
        match targets[..] {
            [Target { region: Region::Own(_), .. }] if self.provenance_rule != Setting::None => targets,
            _ => self.resolve_all(targets, null_is_valid),
        }
    }

    fn resolve_all(&mut self, targets: Targets, null_is_valid: bool) -> Targets {
        let mut resolved = Targets::new();
        for target in targets {
            match (self.handle(target.handle).base, target.region) {
                (_, region) if self.provenance_rule == Setting::None => {
                    let extent = self.extent(&target);
                    let inside = extent.alive & extent.offset.ult(extent.size);
                    resolved.push(target.only(inside));
                    if !inside.is_true() {
                        let origin = if let Region::Own(block) = region {
                            self.origin(block)
                        } else {
                            Term::zero(self.pointer_bits())
                        };
                        let all = (0..self.blocks.len() as u32)
                            .map(|block| (self.blocks[block as usize].born.1, BlockId(block)));
                        let stray = target.only(!inside);
                        resolved.extend(self.locate(
                            Target { span: Span { at: origin + stray.span.at, ..stray.span }, ..stray },
                            all,
                        ));
                    }
                }
                (Base::Cast(cast), _) => resolved.extend(self.bind(cast as usize, target)),
                (_, Region::World) if null_is_valid => {
                    let bare = target.span.id.is_zero();
                    resolved.push(target.only(!bare));
                    resolved.extend(self.locate(target.only(bare), std::iter::empty()));
                }
                _ => resolved.push(target),
            }
        }
        resolved.retain(|target| !target.span.when.is_false());
        resolved
    }

    /// The candidate, or else the world's block, that holds the address in `target`.
    fn locate(
        &self,
        target: Target,
        candidates: impl DoubleEndedIterator<Item = (Term, BlockId)>,
    ) -> Targets {
        let (mut found, mut rest) = (Targets::new(), target);
        for (when, id) in candidates.rev() {
            let block = self.block(id);
            if rest.span.when.is_false() || self.spend(1) {
                return found;
            }
            if block.alive.is_false() || self.constants.values().any(|&constant| constant == id) {
                continue;
            }
            let at = target.span.at - self.origin(id);
            let here = when & block.alive & at.ult(block.size);
            let span = Span {
                at,
                id: Term::zero(Provenance::BITS),
                align: target.span.align.min(block.align),
                ..rest.span
            };
            found.push(Target { region: Region::Own(id), span, ..target }.only(here));
            rest = rest.only(!here);
        }
        if !rest.span.when.is_false() {
            let span = Span { id: self.world.owner(target.span.at), ..rest.span };
            found.push(Target { region: Region::World, span, ..target });
        }
        found
    }

    /// Narrows a cast to the allocation that an access finds. If it is bound to another, the access goes
    /// to no block.
    fn bind(&mut self, index: usize, target: Target) -> Targets {
        let cast = self.casts[index];
        let mut bound = Targets::new();
        for found in self.locate(target, self.exposed[..cast.exposed].iter().copied()) {
            let provenance = match found.region {
                Region::Own(block) => self.pointer(block).provenance,
                Region::World => Provenance::outside(found.span.id),
            };
            let agrees = !cast.is_bound | cast.bound_to.equals(provenance);
            let nowhere = Span { id: Term::zero(Provenance::BITS), when: found.span.when, ..target.span };
            bound.extend([found.only(agrees), Target { span: nowhere, ..target }.only(!agrees)]);
            let binds = found.span.when & !cast.is_bound & found.span.len.is_nonzero();
            let state = &mut self.casts[index];
            (state.is_bound, state.bound_to) =
                (state.is_bound | binds, Provenance::select(binds, provenance, state.bound_to));
        }
        bound
    }

    /// Where the bytes of a target are: those of a shared constant are in the program's own copy.
    #[inline]
    pub fn sources(&self, target: Target) -> Targets {
        if target.region != Region::World || self.constants.is_empty() {
            return Targets::from_buf([target]);
        }
        let Span { id, at, .. } = target.span;
        let (mut found, mut rest) = (Targets::new(), target);
        let mut divert = |(constant, block): (u64, BlockId)| {
            let constant = Term::constant(Provenance::BITS, constant);
            let align = target.span.align.min(self.block(block).align);
            let span = Span {
                at: at - self.world.facts(constant).base,
                id: Term::zero(Provenance::BITS),
                align,
                ..target.span
            };
            found.push(Target { region: Region::Own(block), span, ..target }.only(id.equals(constant)));
            rest = rest.only(id.differs(constant));
        };
        match id.to_u64() {
            Some(id) => self.constants.get(&id).into_iter().for_each(|&block| divert((id, block))),
            // Leaving a constant out allows more inputs than there are, which a proof may do.
            None => (self.constants.iter().map(|(&constant, &block)| (constant, block)))
                .filter(|&(_, block)| {
                    self.world.is_concrete() || self.block(block).size.to_u64() <= Some(SMALL_CONSTANT)
                })
                .for_each(divert),
        }
        found.push(rest);
        found.retain(|target| !target.span.when.is_false());
        found
    }
}

impl Target {
    /// `len` bytes of it, from an offset on.
    #[inline]
    pub fn part(&self, offset: u64, len: u64) -> Target {
        let [by, len] = [offset, len].map(|value| Term::constant(self.span.at.width(), value));
        Target {
            span: Span {
                at: self.span.at + by,
                len,
                align: 1 << (self.span.align | offset).trailing_zeros(),
                ..self.span
            },
            ..*self
        }
    }

    /// The same, only where the condition holds too.
    #[inline]
    pub fn only(self, condition: Term) -> Target {
        Target { span: Span { when: self.span.when & condition, ..self.span }, ..self }
    }
}
