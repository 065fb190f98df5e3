//! From a pointer's provenance to the allocation that it may access.
//!
//! LangRef, "Pointer Aliasing Rules". `inttoptr` is angelic: its result may access any allocation that
//! was exposed before it, but once it has accessed one it is bound to that one.

use super::{BlockId, Memory, Region, Span, Storage, Target, Targets};
use crate::Setting;
use crate::value::{Provenance, Scalar};
use irref_ir::Captures;
use irref_terms::Term;
use smallvec::{SmallVec, smallvec};

/// A constant larger than this is not looked into by a pointer that only may point at it.
const SMALL_CONSTANT: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Base {
    /// The world's block that the provenance's id names.
    World,
    /// The same, where the program itself named the function at this position.
    Code(u32),
    /// Nothing: it marks the bytes of a number.
    Integer,
    /// Nothing: it marks bytes that were never written.
    Forbidden,
    Own(BlockId),
    /// The result of this `inttoptr`.
    Cast(u32),
}

/// What being passed to a call added to a pointer's provenance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Tagging {
    None,
    /// The call is running, and this is the position of its loan.
    Lent(u32),
    /// The call has ended, and this is what it was allowed to capture.
    Ended(Captures),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Handle {
    pub base: Base,
    pub tagging: Tagging,
    /// The handle that this one is based on, if it is tagged.
    pub parent: u32,
    /// When its loan ended.
    ended: u32,
}

impl Handle {
    pub const FIXED: [Handle; 3] =
        [Handle::plain(Base::World), Handle::plain(Base::Integer), Handle::plain(Base::Forbidden)];

    pub const fn plain(base: Base) -> Handle {
        Handle { base, tagging: Tagging::None, parent: 0, ended: 0 }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cast {
    /// How many exposures came before it.
    exposed: usize,
    is_bound: Term,
    bound_to: Provenance,
}

pub(crate) type Cases = SmallVec<[(Term, u32); 2]>;

impl Memory<'_> {
    pub fn integer() -> Provenance {
        Provenance::of_handle(1)
    }

    pub(super) fn forbidden() -> Provenance {
        Provenance::of_handle(2)
    }

    #[inline(always)]
    pub fn handle(&self, handle: u32) -> Handle {
        self.handles[handle as usize]
    }

    /// The values that a handle may have, each with its condition.
    #[inline]
    pub fn cases(&self, handle: Term) -> Cases {
        match handle.to_u64() {
            Some(known) => smallvec![(Term::TRUE, known as u32)],
            None => self.open_cases(handle),
        }
    }

    fn open_cases(&self, handle: Term) -> Cases {
        self.spend(self.handles.len() as u64);
        let case = |known: u32| (handle.equals(Provenance::of_handle(known).handle), known);
        (0..self.handles.len() as u32).map(case).filter(|(when, _)| !when.is_false()).collect()
    }

    /// The term that `of` gives for whichever value the handle has.
    #[inline(always)]
    pub fn by_cases(&self, handle: Term, mut of: impl FnMut(u32) -> Term) -> Term {
        if let Some(known) = handle.to_u64() {
            return of(known as u32);
        }
        self.by_open_cases(handle, &mut of)
    }

    #[inline(never)]
    fn by_open_cases(&self, handle: Term, of: &mut dyn FnMut(u32) -> Term) -> Term {
        let values = self.cases(handle).into_iter().map(|(when, handle)| (when, of(handle)));
        values
            .reduce(|(_, rest), (when, value)| (when, when.select(value, rest)))
            .map_or_else(|| of(0), |it| it.1)
    }

    /// Whether a pointer's provenance is known, and holds no state that an access changes.
    pub fn is_plain_handle(&self, pointer: Scalar) -> bool {
        pointer
            .provenance
            .handle
            .to_u64()
            .is_some_and(|it| !matches!(self.handle(it as u32).base, Base::Cast(_)))
    }

    /// Where an access goes, if that is known and nothing about its place is wrong: it is in bounds and aligned,
    /// in one of the program's live allocations. `None` says nothing.
    #[inline(always)]
    pub fn sure_target(&self, pointer: &Scalar, len: u64, align: u64, writes: bool) -> Option<Target> {
        let (handle, at) = (pointer.provenance.handle.to_u64()? as u32, pointer.bits.to_u64()?);
        let Base::Own(id) = self.handle(handle).base else { return None };
        let block = self.block(id);
        let is_writable = matches!(block.storage, Storage::Stack | Storage::Heap | Storage::Variable);
        let is_sound = pointer.poison.is_false()
            && block.alive.is_true()
            && !block.off_limits
            && (is_writable || !writes);
        let fits = at.checked_add(len)? <= block.size.to_u64()?
            && align <= block.align
            && at & (align - 1) == 0
            && len > 0;
        let span = Span { align, ..Span::known(self.pointer_bits().min(64), at, len) };
        (is_sound && fits).then_some(Target { region: Region::Own(id), span, handle })
    }

    /// The tagged handles that a handle is based on, itself first.
    #[inline]
    fn chain(&self, handle: u32) -> impl Iterator<Item = Handle> {
        let chain = std::iter::successors(Some(self.handle(handle)), |it| Some(self.handle(it.parent)));
        chain.take_while(|it| it.tagging != Tagging::None)
    }

    #[inline]
    pub fn tags(&self, handle: u32) -> impl Iterator<Item = Tagging> {
        self.chain(handle).map(|it| it.tagging)
    }

    /// What is left of a pointer's provenance after the calls that it was lent to.
    #[inline]
    pub fn rights(&self, handle: u32) -> Captures {
        self.rights_at(handle, self.clock)
    }

    /// The same at an earlier time, when some of those calls were still running.
    pub fn rights_at(&self, handle: u32, time: u32) -> Captures {
        self.chain(handle).fold(Captures::all(), |rights, it| match it.tagging {
            Tagging::Ended(kept) if it.ended <= time => rights & kept,
            _ => rights,
        })
    }

    /// A pointer to a shared function, marked so that a call through it finds the function.
    pub fn name_code(&mut self, pointer: Scalar, position: usize) -> Scalar {
        self.handles.push(Handle::plain(Base::Code(position as u32)));
        let handle = Provenance::of_handle(self.handles.len() as u32 - 1).handle;
        Scalar { provenance: Provenance { handle, ..pointer.provenance }, ..pointer }
    }

    /// The pointer, tagged with a loan. The new handles go into `made`.
    pub fn lend(&mut self, pointer: Scalar, loan: u32, made: &mut SmallVec<[u32; 2]>) -> Scalar {
        let mut lent = pointer.provenance.handle;
        for (when, mut parent) in self.cases(pointer.provenance.handle) {
            while self.handle(parent).tagging == Tagging::Ended(Captures::all()) {
                parent = self.handle(parent).parent;
            }
            made.push(self.handles.len() as u32);
            lent = when.select(Provenance::of_handle(self.handles.len() as u32).handle, lent);
            self.handles.push(Handle {
                base: self.handle(parent).base,
                tagging: Tagging::Lent(loan),
                parent,
                ended: 0,
            });
        }
        Scalar { provenance: Provenance { handle: lent, ..pointer.provenance }, ..pointer }
    }

    pub fn end_loan(&mut self, handle: u32, captures: Captures) {
        self.clock += 1;
        let handle = &mut self.handles[handle as usize];
        (handle.tagging, handle.ended) = (Tagging::Ended(captures), self.clock);
    }

    /// The pointer without a loan's tag, if that is its last.
    pub fn untag(&self, pointer: Scalar, loan: u32) -> Scalar {
        let handle = self.by_cases(pointer.provenance.handle, |handle| {
            let Handle { tagging, parent, .. } = self.handle(handle);
            Provenance::of_handle(if tagging == Tagging::Lent(loan) { parent } else { handle }).handle
        });
        Scalar { provenance: Provenance { handle, ..pointer.provenance }, ..pointer }
    }

    /// The provenance as it was before it was ever lent.
    pub fn untagged(&self, provenance: Provenance) -> Provenance {
        let root = |mut handle| {
            while self.handle(handle).tagging != Tagging::None {
                handle = self.handle(handle).parent;
            }
            Provenance::of_handle(handle).handle
        };
        Provenance { handle: self.by_cases(provenance.handle, root), ..provenance }
    }

    /// What a pointer's bits are relative to.
    pub fn origin_of(&self, provenance: Provenance) -> Term {
        self.by_cases(provenance.handle, |handle| match self.handle(handle).base {
            Base::Own(block) => self.origin(block),
            _ => Term::zero(self.pointer_bits()),
        })
    }

    pub fn address(&self, pointer: Scalar) -> Term {
        pointer.bits + self.origin_of(pointer.provenance)
    }

    /// Lets later casts from integers reach what a provenance reaches.
    pub fn expose(&mut self, provenance: Provenance, when: Term) {
        for (case, handle) in self.cases(provenance.handle) {
            if let Base::Own(block) = self.handle(handle).base
                && !self.exposed.iter().rev().take(64).any(|&(old, it)| it == block && when.entails(old))
            {
                self.exposed.push((when & case, block));
            }
        }
    }

    /// A pointer to an address, that may access whatever is exposed there. Address 0 gives null.
    pub fn pointer_from(&mut self, address: Scalar) -> Scalar {
        let is_null = address.bits.is_zero();
        let provenance = if is_null.is_true() { Provenance::none() } else { self.new_cast() };
        Scalar { provenance: Provenance::select(is_null, Provenance::none(), provenance), ..address }
    }

    fn new_cast(&mut self) -> Provenance {
        self.handles.push(Handle::plain(Base::Cast(self.casts.len() as u32)));
        self.casts.push(Cast {
            exposed: self.exposed.len(),
            is_bound: Term::FALSE,
            bound_to: Provenance::none(),
        });
        Provenance::of_handle(self.handles.len() as u32 - 1)
    }

    /// The provenance of a pointer from the world, whose id may name one of the `known` blocks. Null has
    /// none.
    pub fn foreign_provenance(&self, id: Term, bits: Term, known: &[(Term, Term, BlockId)]) -> Provenance {
        self.world.give(id);
        let outside = Provenance::outside(bits.is_zero().select(Term::zero(Provenance::BITS), id));
        known.iter().fold(outside, |rest, &(when, name, block)| {
            Provenance::select(when & id.equals(name), self.pointer(block).provenance, rest)
        })
    }

    /// The pointer that the world means by an id and an offset.
    pub fn foreign(&self, given: Scalar, known: &[(Term, Term, BlockId)]) -> Scalar {
        let id = given.provenance.id;
        let is_own = Term::any(known.iter().map(|&(when, name, _)| when & id.equals(name)));
        let bits = if is_own.is_true() {
            given.bits
        } else {
            is_own.select(given.bits, self.world.facts(id).base + given.bits)
        };
        Scalar { bits, poison: given.poison, provenance: self.foreign_provenance(id, bits, known) }
    }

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
