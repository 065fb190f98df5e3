//! LangRef, "Pointer Capture".

use crate::machine::{Machine, Step};
use crate::memory::{Tagging, View};
use crate::value::{Provenance, Scalar};
use irref_ir::Captures;
use irref_terms::Term;
use smallvec::SmallVec;

impl Machine<'_> {
    /// The world keeps these parts of a pointer.
    pub(in crate::rules) fn capture(&mut self, when: Term, handle: u32, kept: Captures) -> Step {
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
    pub(in crate::rules) fn show(&mut self, when: Term, handle: u32) {
        for tag in self.memory.tags(handle) {
            if let Tagging::Lent(index) = tag {
                self.loans[index as usize].escaped |= when;
            }
        }
    }

    fn is_based_on(&self, provenance: Provenance, loan: usize) -> Term {
        let is_lent = |handle| self.memory.tags(handle).any(|tag| tag == Tagging::Lent(loan as u32));
        self.memory.by_cases(provenance.handle, |handle| Term::bool(is_lent(handle)))
    }

    /// A pointer becomes an integer, from which a cast may get it back.
    pub(in crate::rules) fn expose(&mut self, provenance: Provenance) {
        self.memory.expose(provenance, self.thread.guard);
        for index in 0..self.loans.len() {
            let when = self.is_based_on(provenance, index) & self.thread.guard;
            self.loans[index].exposed |= when;
        }
    }

    /// To look at an address captures it only if the behaviour then depends on it, which one run cannot tell.
    #[inline]
    pub(in crate::rules) fn look_at_address(&mut self, pointer: Scalar) {
        if self.loans.is_empty() {
            return;
        }
        let forbids = |tag| matches!(tag, Tagging::Lent(index) if !self.loans[index as usize].claims.captures.contains(Captures::ADDRESS));
        let forbidden = self
            .memory
            .by_cases(pointer.provenance.handle, |handle| Term::bool(self.memory.tags(handle).any(forbids)));
        self.doubt(forbidden, "it looks at an address that it claims not to capture");
    }

    /// A pointer that the call of the loans from `first` on returns.
    pub(in crate::rules) fn hand_back(&mut self, first: usize, mut pointer: Scalar) -> Step<Scalar> {
        for index in (first..self.loans.len()).rev() {
            let allowed = self.loans[index].claims.result_captures;
            if !allowed.contains(Captures::ADDRESS) {
                let based = self.is_based_on(pointer.provenance, index);
                self.ub_if(based & !pointer.poison, "it returns a pointer that it claims not to capture")?;
            }
            pointer =
                self.memory.return_loan(pointer, index as u32, allowed | self.loans[index].claims.captures);
        }
        Ok(pointer)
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
