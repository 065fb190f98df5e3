//! The provenance of pointers: their handles, the tags that loans put on those, and casts from integers.

use super::{BlockId, Memory, Region, Span, Storage, Target};
use crate::value::{Provenance, Scalar};
use irref_ir::Captures;
use irref_terms::Term;
use smallvec::{SmallVec, smallvec};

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
    pub exposed: usize,
    pub is_bound: Term,
    pub bound_to: Provenance,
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

    /// The pointer as it leaves a loan by being returned, with what is `kept` of its provenance.
    pub fn return_loan(&mut self, pointer: Scalar, loan: u32, kept: Captures) -> Scalar {
        let mut returned = pointer.provenance.handle;
        for (when, handle) in self.cases(returned) {
            let mut chain: SmallVec<[Handle; 4]> = self.chain(handle).collect();
            let Some(depth) = chain.iter().position(|it| it.tagging == Tagging::Lent(loan)) else { continue };
            chain[depth] = Handle { tagging: Tagging::Ended(kept), ended: self.clock, ..chain[depth] };
            let restricting =
                chain[..=depth].iter().rev().filter(|it| it.tagging != Tagging::Ended(Captures::all()));
            let handle = restricting.fold(chain[depth].parent, |parent, &it| {
                self.handles.push(Handle { parent, ..it });
                self.handles.len() as u32 - 1
            });
            returned = when.select(Provenance::of_handle(handle).handle, returned);
        }
        Scalar { provenance: Provenance { handle: returned, ..pointer.provenance }, ..pointer }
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

    /// A pointer to an address, that may access whatever is exposed there. Address 0 gives null, and undef gives
    /// the constant `undef`, which may access nothing.
    pub fn pointer_from(&mut self, address: Scalar) -> Scalar {
        let is_bare = address.bits.is_zero() | Term::bool(address.is_undef());
        let provenance = if is_bare.is_true() { Provenance::none() } else { self.new_cast() };
        Scalar { provenance: Provenance::select(is_bare, Provenance::none(), provenance), ..address }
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
}
