//! What tells apart the calls of an unknown function that are no events.

use super::{Callee, Handed};
use crate::Side;
use crate::choice::Choice;
use crate::machine::Machine;
use crate::memory::{Byte, Region, Touch, View};
use crate::program::{Claims, ParamClaims};
use crate::value::{Kind, Scalar};
use crate::world::Deed;
use irref_ir::ModRef;
use irref_terms::Term;

impl<'a> Machine<'a> {
    /// A digest of a call that is no event. In the source, poison may stand for any value, since the call
    /// with that value refines it.
    pub(super) fn identify(&self, operands: &[(Scalar, Kind)], declared: &Claims) -> Term {
        let mut terms = Vec::new();
        for &(scalar, kind) in operands.iter().take(if self.world.is_real() { 1 } else { usize::MAX }) {
            let mut scalar = self.choices.settle_scalar(scalar);
            let mut stand_in = Term::zero(kind.width());
            if self.setup.side == Side::Source && !scalar.poison.is_false() {
                let refined = self.choices.choose(Choice::Argument, scalar.poison, Term::FALSE);
                stand_in =
                    refined.select(self.choices.choose(Choice::Argument, scalar.bits, scalar.bits), stand_in);
                (scalar.bits, scalar.poison) =
                    (scalar.poison.select(stand_in, scalar.bits), scalar.poison & !refined);
            }
            terms.extend([scalar.poison.select(stand_in, scalar.bits), scalar.poison]);
        }
        terms.extend(declared.hidden.contains(ModRef::READ).then_some(self.thread.epoch));
        self.world.digest(terms)
    }

    /// Terms that are equal wherever all that the callee can read has the same history.
    pub(super) fn readable_history(
        &self,
        callee: &Callee,
        params: &[(Scalar, ParamClaims)],
        view: &View,
    ) -> Vec<Term> {
        let (mut terms, reads_others) = (Vec::new(), callee.declared.other.contains(ModRef::READ));
        let readable = params.iter().filter(|(_, param)| param.access.contains(ModRef::READ));
        let regions: Vec<_> =
            readable.flat_map(|(it, _)| self.memory.targets(it, self.size(0), 1, Term::TRUE)).collect();
        if reads_others || regions.iter().any(|target| target.region == Region::World) {
            terms.extend(self.memory.history(&view.outside));
        }
        for seen in &view.own {
            if reads_others && !seen.indirectly.is_false()
                || regions.iter().any(|target| target.region == Region::Own(seen.block))
            {
                terms.extend([seen.when].into_iter().chain(self.memory.history(&seen.contents)));
            }
        }
        terms.extend(
            regions.iter().filter(|target| target.region != Region::World).map(|target| target.span.when),
        );
        terms
    }

    /// In a witness, the callee reads the first bytes at its pointers and of the globals. Returns a digest
    /// of them, and whether any is not a plain value, which makes the result poison.
    pub(super) fn sample_memory(&self, key: Term, handed: &[Handed], reads_others: Term) -> (Term, Term) {
        let at_arguments = handed
            .iter()
            .filter(|it| it.reads.is_true())
            .flat_map(|it| self.memory.targets(&it.pointer, self.size(0), 1, Term::TRUE));
        let globals = self
            .world
            .scene
            .shared
            .iter()
            .zip(1..)
            .filter(|(global, _)| reads_others.is_true() && !global.constant && !global.private);
        let spared = Touch {
            when: Term::TRUE,
            blocks: Vec::new(),
            others: Some((Term::TRUE, key, Deed::SparesReading)),
        };
        let of_globals = globals.take(8).map(|(_, id)| {
            self.memory
                .all_outside(Term::constant(32, id), spared.covers_other(self.world, Term::constant(32, id)))
        });
        let (mut terms, mut unsure) = (vec![key], Term::FALSE);
        for target in at_arguments.chain(of_globals).filter(|target| target.span.when.is_true()) {
            let extent = self.memory.extent(&target);
            for i in (0..8).filter(|&i| (extent.alive & extent.holds(self.size(i + 1))).is_true()) {
                let byte = match self.read_bytes(&target.part(i, 1), 1, None)[0] {
                    Byte::Piece(piece) if !piece.of.provenance.handle.is_zero().is_true() => {
                        Scalar::poison(8)
                    }
                    byte => self.memory.flatten(byte),
                };
                unsure |= Term::bool(!byte.bits.is_const() || !byte.poison.is_false());
                terms.extend(byte.bits.is_const().then_some(byte.bits));
            }
        }
        (self.world.digest(terms), unsure)
    }
}
