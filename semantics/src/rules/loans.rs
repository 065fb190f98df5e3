//! LangRef, "Parameter Attributes", `memory(...)` and "Pointer Capture": what a call may do through a pointer.
//!
//! A pointer that is passed under such claims is lent. Its provenance gets a tag, which every pointer based
//! on it inherits, and each access is held against the loans that are running.

use crate::Setting;
use crate::machine::{Machine, Step};
use crate::memory::{
    Base, BlockId, Byte, Mark, Region, Shadow, Span, Storage, Tagging, Target, Touch, View, overlap,
};
use crate::program::ParamClaims;
use crate::value::Scalar;
use irref_ir::{Captures, ModRef};
use irref_terms::Term;
use smallvec::SmallVec;
use std::ops::Range;
use std::rc::Rc;

/// The most bytes of an `initializes` range that are tracked.
const LONGEST_RANGE: i64 = 4096;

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
        Loan { lent, claims, first_block, shadow: Shadow::default(), escaped: Term::FALSE, watched }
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
                let target = target.only(if indirectly { !loan.escaped } else { Term::TRUE });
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

    /// Whether an access that is not through a `noalias` loan may be to the same allocation. One through a
    /// pointer that was made from an integer is taken to be based on whatever makes it right.
    fn may_meet(&self, loan: &Loan, target: &Target) -> bool {
        let Some(pointer) = loan.pointer().filter(|_| !self.is_cast(target.handle)) else { return false };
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

    /// Whether a read may see a byte that a loan hides.
    pub(super) fn hides_from(&self, target: &Target) -> bool {
        self.limits.hides
            && (0..self.loans.len()).any(|index| {
                self.loans[index].hides_unwritten() && self.access_through(index, target).is_some()
            })
    }

    /// Makes poison the bytes that `writeonly`, `memory(write)` or `initializes` say are not read unwritten.
    pub(super) fn hide_unwritten(&self, target: &Target, bytes: &mut [Byte]) {
        for (index, loan) in self.loans.iter().enumerate().filter(|(_, loan)| loan.hides_unwritten()) {
            let Some(access) = self.access_through(index, target) else { continue };
            for (byte, i) in bytes.iter_mut().zip(0..) {
                let place = target.part(i, 1);
                let from_start = loan.pointer().map_or(place.span.at, |pointer| place.span.at - pointer.bits);
                let in_range = |&(low, high): &(i64, i64)| {
                    (from_start - self.size(low as u64)).ult(self.size(high.wrapping_sub(low) as u64))
                };
                let write_only = Term::bool(access == ModRef::WRITE) & !self.memory.is_constant(target);
                let hidden = write_only | Term::any(loan.claims.initializes.iter().map(in_range));
                *byte = byte.poison_if(hidden & !is_written(loan, &place));
            }
        }
    }

    /// An unknown callee reads memory as it is, and so would see the bytes that a loan hides.
    pub(super) fn check_unknown_read(&mut self, target: &Target) -> Step {
        if (0..self.loans.len()).any(|index| self.access_through(index, target) == Some(ModRef::WRITE)) {
            self.ub_if(
                target.span.when & !self.memory.is_constant(target),
                "the callee reads what is claimed only to be written",
            )?;
        }
        self.doubt(self.meets_uninitialized(target), "a callee reads what `initializes` has yet to write");
        Ok(())
    }

    /// A volatile or atomic write may not be the first to a byte that `initializes` names.
    pub(super) fn require_initialized(&mut self, pointer: Scalar, len: Term) -> Step {
        let targets = self.memory.targets(&pointer, len, 1, self.thread.guard);
        self.ub_if(
            Term::any(targets.iter().map(|target| self.meets_uninitialized(target))),
            "a volatile or atomic write to what `initializes` has yet to write",
        )
    }

    fn meets_uninitialized(&self, target: &Target) -> Term {
        let loans = (0..self.loans.len()).filter(|&index| self.access_through(index, target).is_some());
        let bytes = loans.flat_map(|index| self.uninitialized_bytes(&self.loans[index]));
        let near = bytes.filter(|byte| byte.region == target.region);
        target.span.when & Term::any(near.map(|byte| byte.span.when & overlap(&byte.span, &target.span)))
    }

    /// The bytes that `initializes` names, each under the condition that it has not been written.
    fn uninitialized_bytes(&self, loan: &Loan) -> Vec<Target> {
        let Some(pointer) = loan.pointer() else { return Vec::new() };
        let offsets =
            loan.claims.initializes.iter().flat_map(|&(low, high)| (low..high).take(LONGEST_RANGE as usize));
        let bytes = offsets.map(|offset| self.offset(pointer, self.size(offset as u64)));
        let places = bytes.flat_map(|byte| self.memory.targets(&byte, self.size(1), 1, self.thread.guard));
        places.map(|place| place.only(!is_written(loan, &place))).collect()
    }

    /// The world keeps these parts of a pointer.
    pub(super) fn capture(&mut self, when: Term, handle: u32, kept: Captures) -> Step {
        for tag in self.memory.tags(handle).collect::<SmallVec<[_; 2]>>() {
            let Tagging::Lent(index) = tag else { continue };
            let loan = &mut self.loans[index as usize];
            loan.escaped |= when & Term::bool(kept.contains(Captures::READ_PROVENANCE));
            let allowed = loan.claims.captures;
            self.ub_if(
                when & Term::bool(!allowed.contains(kept)),
                "the callee captures more of a pointer than is claimed",
            )?;
        }
        Ok(())
    }

    /// The world can see a pointer in memory for now, which is not yet a capture.
    pub(super) fn show(&mut self, when: Term, handle: u32) {
        for tag in self.memory.tags(handle) {
            if let Tagging::Lent(index) = tag {
                self.loans[index as usize].escaped |= when;
            }
        }
    }

    /// To look at an address captures it only if the behaviour then depends on it, which one run cannot tell.
    #[inline]
    pub(super) fn look_at_address(&mut self, pointer: Scalar) {
        if self.loans.is_empty() {
            return;
        }
        let forbids = |tag| matches!(tag, Tagging::Lent(index) if !self.loans[index as usize].claims.captures.contains(Captures::ADDRESS));
        let forbidden = self
            .memory
            .by_cases(pointer.provenance.handle, |handle| Term::bool(self.memory.tags(handle).any(forbids)));
        self.doubt(forbidden, "it looks at an address that it claims not to capture");
    }

    pub(super) fn check_free(&mut self, target: &Target) -> Step {
        let is_old = self.limits.nofree_before.is_some_and(|first| !self.is_local(target.region, first));
        let is_lent = |tag| matches!(tag, Tagging::Lent(index) if self.loans[index as usize].claims.nofree);
        let forbidden = is_old || self.memory.tags(target.handle).any(is_lent);
        self.ub_if(target.span.when & Term::bool(forbidden), "memory is freed in spite of `nofree`")
    }

    /// What the loans from `first` on do to memory as their call returns or unwinds.
    pub(super) fn settle_loans(&mut self, first: usize, unwinds: bool) -> Step {
        for index in first..self.loans.len() {
            let (loan, guard) = (&self.loans[index], self.thread.guard);
            let (claims, Some(pointer)) = (loan.claims, loan.pointer()) else { continue };
            let mut fills = Vec::new();
            if claims.dead_on_return || unwinds && claims.dead_on_unwind {
                let written = loan.shadow.all(pointer.width()).filter(|(.., mark)| mark.class && mark.writes);
                let id =
                    |region| if region == Region::World { pointer.provenance.id } else { Term::zero(32) };
                fills.extend(written.map(|(region, span, _)| {
                    (
                        Target { region, span: Span { id: id(region), ..span }, handle: 0 }.only(guard),
                        Byte::Poison,
                    )
                }));
            }
            if !unwinds {
                if claims.initializes.iter().any(|&(low, high)| high.saturating_sub(low) > LONGEST_RANGE) {
                    return self.unsupported("an `initializes` range of this length");
                }
                fills.extend(self.uninitialized_bytes(loan).into_iter().map(|place| (place, Byte::Undef)));
            }
            for (target, byte) in fills.into_iter().filter(|(target, _)| !target.span.when.is_false()) {
                let extent = self.memory.extent(&target);
                self.ub_if(
                    target.span.when & !extent.holds(target.span.len),
                    "`initializes` reaches out of bounds",
                )?;
                self.memory.fill(&target, byte);
            }
        }
        Ok(())
    }

    /// A pointer that the call of the loans from `first` on returns.
    pub(super) fn hand_back(&mut self, first: usize, mut pointer: Scalar) -> Step<Scalar> {
        for index in (first..self.loans.len()).rev() {
            let (allowed, tag) = (self.loans[index].claims.result_captures, Tagging::Lent(index as u32));
            if !allowed.contains(Captures::ADDRESS) {
                let based = self.memory.by_cases(pointer.provenance.handle, |it| {
                    Term::bool(self.memory.tags(it).any(|it| it == tag))
                });
                self.ub_if(based & !pointer.poison, "it returns a pointer that it claims not to capture")?;
            }
            if allowed.contains(Captures::PROVENANCE) {
                pointer = self.memory.untag(pointer, index as u32);
            }
        }
        Ok(pointer)
    }

    pub(super) fn end_loans(&mut self, first: usize) {
        for loan in self.loans.drain(first..) {
            if let Lent::Argument { handles, .. } = loan.lent {
                handles.into_iter().for_each(|handle| self.memory.end_loan(handle, loan.claims.captures));
            }
        }
    }

    /// A pointer that the caller finds in memory afterwards has been captured.
    pub fn check_left_behind(&mut self, view: &View) -> Step {
        let captured = view
            .handles
            .iter()
            .filter(|&&(_, handle)| !self.memory.rights(handle).contains(Captures::ADDRESS));
        self.ub_if(
            Term::any(captured.map(|&(when, _)| when)),
            "it leaves a pointer in memory that it claims not to capture",
        )
    }
}

#[inline(always)]
fn kind_of(writes: bool) -> ModRef {
    if writes { ModRef::WRITE } else { ModRef::READ }
}

fn is_written(loan: &Loan, byte: &Target) -> Term {
    let writes = loan.shadow.overlapping(byte, |old| old.class && old.writes && old.time != ON_ENTRY);
    Term::any(writes.into_iter().map(|(when, _)| when))
}
