//! LangRef, "Well-Defined Values" and "'freeze' Instruction".

use crate::choice::Choice;
use crate::machine::{Machine, Step};
use crate::value::{Provenance, Scalar};
use irref_terms::Term;

impl Machine<'_> {
    /// The value, which is UB unless it is well defined: not poison, and the same at every use.
    #[inline]
    pub fn defined(&mut self, value: Scalar, why: &'static str) -> Step<Scalar> {
        self.defined_if(Term::TRUE, value, why)
    }

    /// The same, where the value is only needed under a condition.
    #[inline]
    pub fn defined_if(&mut self, needed: Term, value: Scalar, why: &'static str) -> Step<Scalar> {
        if !value.has_undef() {
            self.ub_if(needed & value.poison, why)?;
            return Ok(Scalar { poison: Term::FALSE, ..value });
        }
        let (first, second) = (self.choices.first_look(value), self.choices.second_look(value));
        let differs = first.bits.differs(second.bits)
            | !self.memory.untagged(first.provenance).equals(self.memory.untagged(second.provenance));
        self.ub_if(needed & (first.poison | second.poison | differs), why)?;
        Ok(Scalar { poison: Term::FALSE, ..first })
    }

    /// The value, or one arbitrary value in place of poison or undef.
    pub fn frozen(&mut self, value: Scalar, why: Choice) -> Scalar {
        let settled = self.choices.settle_scalar(value);
        if settled.poison.is_false() {
            return settled;
        }
        let usual = self.choices.first_look(value).bits;
        let any = self.choices.choose(why, usual, usual);
        Scalar {
            bits: settled.poison.select(any, settled.bits),
            poison: Term::FALSE,
            provenance: Provenance::select(settled.poison, Provenance::none(), settled.provenance),
        }
    }
}
