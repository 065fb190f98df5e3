//! LangRef, "Parameter Attributes": `writeonly`, `initializes`, `dead_on_return` and `dead_on_unwind`, which are
//! about the bytes that have or have not been written through a loan.

use super::{Loan, ON_ENTRY};
use crate::machine::{Machine, Step};
use crate::memory::{Byte, Region, Span, Target, overlap};
use crate::value::Scalar;
use irref_ir::ModRef;
use irref_terms::Term;

/// The most bytes of an `initializes` range that are tracked.
const LONGEST_RANGE: i64 = 4096;

impl Machine<'_> {
    /// Whether a read may see a byte that a loan hides.
    pub(in crate::rules) fn hides_from(&self, target: &Target) -> bool {
        self.limits.hides
            && (0..self.loans.len()).any(|index| {
                self.loans[index].hides_unwritten() && self.access_through(index, target).is_some()
            })
    }

    /// Makes poison the bytes that `writeonly`, `memory(write)` or `initializes` say are not read unwritten.
    pub(in crate::rules) fn hide_unwritten(&self, target: &Target, bytes: &mut [Byte]) {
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
    pub(in crate::rules) fn check_unknown_read(&mut self, target: &Target) -> Step {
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
    pub(in crate::rules) fn require_initialized(&mut self, pointer: Scalar, len: Term) -> Step {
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

    /// What the loans from `first` on do to memory as their call returns or unwinds.
    pub(in crate::rules) fn settle_loans(&mut self, first: usize, unwinds: bool) -> Step {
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
}

fn is_written(loan: &Loan, byte: &Target) -> Term {
    let writes = loan.shadow.overlapping(byte, |old| old.class && old.writes && old.time != ON_ENTRY);
    Term::any(writes.into_iter().map(|(when, _)| when))
}
