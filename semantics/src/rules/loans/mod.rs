//! LangRef, "Parameter Attributes", `memory(...)` and "Pointer Capture": what a call may do through a pointer.
//!
//! A pointer that is passed under such claims is lent. Its provenance gets a tag, which every pointer based
//! on it inherits, and each access is held against the loans that are running.

mod captures;
mod unwritten;

use crate::machine::{Machine, Step};
use crate::memory::{Base, BlockId, Mark, Region, Shadow, Storage, Tagging, Target, Touch};
use crate::program::ParamClaims;
use crate::value::Scalar;
use crate::{Setting, Side};
use irref_ir::{Captures, ModRef};
use irref_terms::Term;
use smallvec::SmallVec;
use std::ops::Range;
use std::rc::Rc;

/// The time of the write that `writable` implies. Every other access has the time 0.
const ON_ENTRY: u32 = 1;

pub(crate) struct Loan<'a> {
    lent: Lent,
    claims: ParamClaims<'a>,
    /// The allocations from this one on are the callee's own, and no claim is about them.
    first_block: BlockId,
    /// The accesses so far. The class says whether one went through the loan.
    shadow: Shadow<bool>,
    /// Whether the world has a pointer that is based on it.
    escaped: Term,
    /// Whether an integer may be based on it.
    exposed: Term,
    /// The kinds of access that it may forbid or must record.
    pub(super) watched: ModRef,
}

enum Lent {
    Argument {
        pointer: Scalar,
        handles: SmallVec<[u32; 2]>,
    },
    /// All memory that is not reached through one of these loans. A pointer that was made from an integer
    /// may be either.
    Rest {
        arguments: Range<u32>,
        from_integers: ModRef,
    },
}

impl<'a> Loan<'a> {
    fn new(lent: Lent, claims: ParamClaims<'a>, first_block: BlockId) -> Loan<'a> {
        let tracks_writes = claims.dead_on_return || claims.dead_on_unwind || !claims.initializes.is_empty();
        let watched = match claims.access {
            access if claims.noalias || !access.contains(ModRef::READ) => ModRef::all(),
            access if tracks_writes || !access.contains(ModRef::WRITE) => ModRef::WRITE,
            _ => ModRef::empty(),
        };
        let (escaped, exposed) = (Term::FALSE, Term::FALSE);
        Loan { lent, claims, first_block, shadow: Shadow::default(), escaped, exposed, watched }
    }

    /// Whether a byte reads as poison until it is written through the loan.
    pub fn hides_unwritten(&self) -> bool {
        self.is_write_only() || !self.claims.initializes.is_empty()
    }

    fn is_write_only(&self) -> bool {
        self.claims.access == ModRef::WRITE
    }

    pub fn is_noalias(&self) -> bool {
        self.claims.noalias
    }

    fn pointer(&self) -> Option<Scalar> {
        match self.lent {
            Lent::Argument { pointer, .. } => Some(pointer),
            Lent::Rest { .. } => None,
        }
    }
}

impl<'a> Machine<'a> {
    /// The first `writable` bytes are stored back on entry, which initializes nothing.
    pub(super) fn lend(
        &mut self,
        pointer: Scalar,
        mut claims: ParamClaims<'a>,
        writable: Option<u64>,
        first_block: BlockId,
    ) -> Scalar {
        claims.noalias &= self.rules.noalias == Setting::On;
        let mut handles = SmallVec::new();
        let lent = self.memory.lend(pointer, self.loans.len() as u32, &mut handles);
        let pointer = self.choices.first_look(pointer);
        let mut loan = Loan::new(Lent::Argument { pointer, handles }, claims, first_block);
        if let Some(len) = writable {
            let mark = Mark { class: true, writes: true, time: ON_ENTRY, site: self.site };
            for target in self.memory.targets(&pointer, self.size(len), 1, self.thread.guard) {
                // Null has no bytes, and nor has a cast that is yet to be bound.
                loan.shadow.record(&target.only(self.memory.extent(&target).holds(target.span.len)), mark);
            }
        }
        self.loans.push(loan);
        lent
    }

    pub(super) fn lend_rest(
        &mut self,
        arguments: Range<u32>,
        access: ModRef,
        from_integers: ModRef,
        first_block: BlockId,
    ) {
        let (lent, claims) =
            (Lent::Rest { arguments, from_integers }, ParamClaims { access, ..ParamClaims::NONE });
        self.loans.push(Loan::new(lent, claims, first_block));
    }

    /// The loan's claims, if an access goes through it.
    #[inline]
    fn access_through(&self, index: usize, target: &Target) -> Option<ModRef> {
        let loan = &self.loans[index];
        let mut tags = self.memory.tags(target.handle);
        match &loan.lent {
            Lent::Argument { .. } => {
                tags.any(|tag| tag == Tagging::Lent(index as u32)).then_some(loan.claims.access)
            }
            Lent::Rest { .. } if self.is_local(target.region, loan.first_block) => None,
            Lent::Rest { arguments, .. }
                if tags.any(|tag| matches!(tag, Tagging::Lent(it) if arguments.contains(&it))) =>
            {
                None
            }
            Lent::Rest { from_integers, .. } if self.is_cast(target.handle) => Some(*from_integers),
            Lent::Rest { .. } => Some(loan.claims.access),
        }
    }

    fn is_cast(&self, handle: u32) -> bool {
        matches!(self.memory.handle(handle).base, Base::Cast(_))
    }

    pub(super) fn is_local(&self, region: Region, first_block: BlockId) -> bool {
        matches!(region, Region::Own(id) if id >= first_block && matches!(self.memory.block(id).storage, Storage::Stack | Storage::Heap))
    }

    /// Holds an access against every claim that bears on it.
    #[inline(always)]
    pub(super) fn observe(&mut self, target: &Target, writes: bool) -> Step {
        if self.limits.watched.contains(kind_of(writes))
            || self.memory.handle(target.handle).tagging != Tagging::None
        {
            self.check_loans(&{ *target }, writes, false)?;
        }
        self.check_metadata(target, writes)
    }

    /// An access by the world `indirectly`, through no argument, may use any pointer that has escaped.
    pub(super) fn check_loans(&mut self, target: &Target, writes: bool, indirectly: bool) -> Step {
        let (when, needed) =
            (target.span.when, if writes { Captures::PROVENANCE } else { Captures::READ_PROVENANCE });
        if !self.memory.rights(target.handle).contains(needed) {
            self.ub_if(when, "access through a pointer that a call was not allowed to capture")?;
        }
        for index in 0..self.loans.len() {
            if !self.loans[index].watched.contains(kind_of(writes)) {
                continue;
            }
            let access = self.access_through(index, target).filter(|_| !indirectly);
            match access {
                Some(access) if writes && !access.contains(ModRef::WRITE) => {
                    self.ub_if(when, "write where the attributes allow none")?
                }
                Some(access) if access.is_empty() => self
                    .ub_if(when & !self.memory.is_constant(target), "read where the attributes allow none")?,
                _ => {}
            }
            let (loan, through) = (&self.loans[index], access.is_some());
            let mark = Mark { class: through, writes, time: 0, site: self.site };
            let dies = loan.claims.dead_on_return || loan.claims.dead_on_unwind;
            if loan.claims.noalias && (through || self.may_meet(loan, target)) {
                let may_be_based = match (indirectly, !through && self.is_cast(target.handle)) {
                    (true, _) => loan.escaped,
                    (_, true) => loan.escaped | loan.exposed,
                    _ => Term::FALSE,
                };
                let target = target.only(!may_be_based);
                if !loan.hides_unwritten() && loan.shadow.has_seen(&target, &mark) {
                    continue;
                }
                let earlier =
                    loan.shadow.overlapping(&target, |old| old.class != through && (writes || old.writes));
                self.loans[index].shadow.record(&target, mark);
                self.clash(
                    target.span.when,
                    earlier,
                    "this memory is accessed both through a `noalias` pointer and otherwise",
                )?;
            } else if through && writes && (dies || loan.hides_unwritten()) {
                self.loans[index].shadow.record(target, mark);
            }
        }
        Ok(())
    }

    /// Whether an access that is not through a `noalias` loan may be to the same allocation. A target may have lost
    /// the `ptrtoint` that exposed the loan, so there a pointer made from an integer is based on whatever makes it right.
    fn may_meet(&self, loan: &Loan, target: &Target) -> bool {
        let is_exempt = self.is_cast(target.handle) && self.setup.side == Side::Target;
        let Some(pointer) = loan.pointer().filter(|_| !is_exempt) else { return false };
        match (pointer.provenance.handle.to_u64().map(|it| self.memory.handle(it as u32).base), target.region)
        {
            (Some(Base::Own(block)), region) => region == Region::Own(block),
            (Some(Base::World), region) => {
                region == Region::World && !pointer.provenance.id.equals(target.span.id).is_false()
            }
            (_, region) => !self.is_local(region, loan.first_block),
        }
    }

    /// Holds what an unknown call reaches in the world, other than through its arguments, against the claims.
    pub(super) fn observe_others(&mut self, touch: &Rc<Touch>, writes: bool) -> Step {
        let lent = self.loans.iter().filter(|loan| loan.claims.noalias).filter_map(Loan::pointer);
        let mut ids: SmallVec<[Term; 4]> =
            lent.map(|pointer| pointer.provenance.id).filter(|id| !id.is_zero().is_true()).collect();
        ids.sort_unstable();
        ids.dedup();
        ids.into_iter()
            .try_for_each(|id| self.check_loans(&self.memory.reached_by(touch, id), writes, true))?;
        self.check_metadata_of_call(touch, writes)
    }

    /// What the running loans let a callee do through a pointer.
    pub(super) fn leeway(&self, pointer: &Scalar) -> ParamClaims<'a> {
        let mut leeway = ParamClaims::NONE;
        for target in self.memory.targets(pointer, self.size(0), 1, Term::TRUE) {
            for (index, loan) in self.loans.iter().enumerate() {
                let Some(access) = self.access_through(index, &target) else { continue };
                leeway.access &= if loan.hides_unwritten() { access & ModRef::WRITE } else { access };
                leeway.captures &= loan.claims.captures;
                leeway.nofree |= loan.claims.nofree;
            }
        }
        leeway
    }

    pub(super) fn check_free(&mut self, target: &Target) -> Step {
        let is_old = self.limits.nofree_before.is_some_and(|first| !self.is_local(target.region, first));
        let is_lent = |tag| matches!(tag, Tagging::Lent(index) if self.loans[index as usize].claims.nofree);
        let forbidden = is_old || self.memory.tags(target.handle).any(is_lent);
        self.ub_if(target.span.when & Term::bool(forbidden), "memory is freed in spite of `nofree`")
    }

    pub(super) fn end_loans(&mut self, first: usize) {
        for loan in self.loans.drain(first..) {
            if let Lent::Argument { handles, .. } = loan.lent {
                handles.into_iter().for_each(|handle| self.memory.end_loan(handle, loan.claims.captures));
            }
        }
    }
}

#[inline(always)]
fn kind_of(writes: bool) -> ModRef {
    if writes { ModRef::WRITE } else { ModRef::READ }
}
