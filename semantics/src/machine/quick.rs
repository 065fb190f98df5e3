//! The way from an instruction to its rule where the operands are known scalars.
//!
//! No rule is here. Each is inlined into code that has shown its operands to be small constants, so the
//! compiler drops its symbolic half and nothing is copied but words.

use super::{Machine, Step};
use crate::memory::Form;
use crate::program::Plan;
use crate::rules::{Reach, form_of};
use crate::value::{Kind, Provenance, Scalar, Value};
use irref_ir::{CastOp, Constant, Instruction, Op, Operand, Type};
use irref_terms::Term;

impl<'a> Machine<'a> {
    /// Runs the instruction if it is of this kind, and says whether it was.
    #[inline(always)]
    pub(super) fn step_quickly(&mut self, instruction: &'a Instruction, plan: &Plan) -> Step<bool> {
        match (&instruction.op, plan) {
            (Op::Binary { op, flags, lhs, rhs }, _) => {
                let Some((a, b)) = self.numbers(lhs, rhs) else { return Ok(false) };
                let result = self.binary(*op, *flags, a, b)?;
                self.set(instruction, result);
            }
            (Op::ICmp { predicate, flags, lhs, rhs }, _) => {
                if let Some((a, b)) = self.numbers(lhs, rhs) {
                    self.note_comparison(&a, &b, None);
                    let result = self.icmp(*predicate, *flags, false, a, b);
                    self.set(instruction, result);
                    return Ok(true);
                }
                let (Some(a), Some(b)) = (self.pointer(lhs), self.pointer(rhs)) else { return Ok(false) };
                self.note_comparison(&a, &b, None);
                let result = self.icmp(*predicate, *flags, true, a, b);
                self.set(instruction, result);
            }
            (Op::Select { condition, then, otherwise, .. }, _) => {
                let Some(condition) = self.number(condition) else { return Ok(false) };
                let Some(picked) = self.known(if condition.bits.is_true() { then } else { otherwise }) else {
                    return Ok(false);
                };
                self.set(instruction, picked);
            }
            (
                &Op::Cast {
                    op: op @ (CastOp::Trunc | CastOp::ZExt | CastOp::SExt),
                    flags,
                    ref value,
                    to: Type::Int(to @ 1..=64),
                },
                _,
            ) => {
                let Some(a) = self.number(value) else { return Ok(false) };
                let result = self.cast(op, flags, Kind::Int(a.width()), Kind::Int(to), a)?;
                self.set(instruction, result);
            }
            (Op::GetElementPtr { flags, pointer, indices, .. }, Plan::Strides(strides)) => {
                let (Some(base), 64, ..=4) = (self.pointer(pointer), self.program.index_bits, indices.len())
                else {
                    return Ok(false);
                };
                let mut numbers = [0; 4];
                for (number, index) in numbers.iter_mut().zip(indices) {
                    let Some(index) = self.number(index) else { return Ok(false) };
                    *number = index.bits.to_i64().unwrap_or(0) as u64;
                }
                let steps = strides
                    .iter()
                    .zip(&numbers)
                    .map(|(stride, &number)| (stride, Term::constant(64, number).into()));
                let result = self.element_pointer(*flags, base, steps, 64);
                self.set(instruction, result);
            }
            (
                Op::Load { pointer, access, .. },
                &Plan::Access { shape: Some(ref shape), align, tag, annotated: false },
            ) => {
                let ([leaf], Some(pointer)) = (&shape.leaves[..], self.pointer(pointer)) else {
                    return Ok(false);
                };
                let is_simple =
                    !access.volatile && access.ordering.is_none() && !self.limits.hides && leaf.count == 1;
                let reach = Reach { pointer, align, tag, when: Term::TRUE };
                let Some(target) = self.sure_target(&reach, shape.size, false).filter(|_| is_simple) else {
                    return Ok(false);
                };
                let result = match self.memory.load_known(&target, leaf.kind.width()) {
                    Some((scalar, form))
                        if form == form_of(leaf.kind) && scalar.poison.is_false() && !scalar.has_undef() =>
                    {
                        scalar
                    }
                    _ => return Ok(false),
                };
                self.set(instruction, result);
                self.watch_over(&target, tag, false)?;
            }
            (
                Op::Store { value, pointer, access },
                &Plan::Access { shape: Some(ref shape), align, tag, annotated: false },
            ) => {
                let (scalar, form) = match value.ty {
                    Type::Int(8 | 16 | 32 | 64) => (self.number(value), Form::Number),
                    _ => (self.pointer(value), Form::Pointer),
                };
                let (Some(scalar), Some(pointer), false, None) =
                    (scalar, self.pointer(pointer), access.volatile, access.ordering)
                else {
                    return Ok(false);
                };
                let Some(target) =
                    self.sure_target(&Reach { pointer, align, tag, when: Term::TRUE }, shape.size, true)
                else {
                    return Ok(false);
                };
                self.watch_over(&target, tag, true)?;
                self.memory.store_scalar(&target, scalar, form);
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    #[inline(always)]
    pub(super) fn known(&self, operand: &Operand) -> Option<Scalar> {
        if matches!(operand.ty, Type::Ptr(_)) { self.pointer(operand) } else { self.number(operand) }
    }

    /// A 64-bit pointer that is known, is not poison, and does not lead to the world.
    #[inline(always)]
    fn pointer(&self, operand: &Operand) -> Option<Scalar> {
        let scalar = match (&operand.value, &operand.ty) {
            (irref_ir::Value::Local(id), Type::Ptr(0)) => {
                self.registers[self.frame.base + id.index()].first()?
            }
            (_, Type::Ptr(0)) => self.constants.get(&std::ptr::from_ref(operand).addr())?,
            _ => return None,
        };
        (scalar.poison.is_false() && scalar.width() == 64 && scalar.provenance.id == Provenance::none().id)
            .then_some(())?;
        let provenance = Provenance::of_handle(scalar.provenance.handle.to_u64()? as u32);
        Some(Scalar { provenance, ..Term::constant(64, scalar.bits.to_u64()?).into() })
    }

    /// Gives the phis of a block their values on the edge from the running one, if all are known scalars.
    #[inline(always)]
    pub(super) fn take_phis_quickly(&mut self, phis: &[Instruction]) -> bool {
        // The width, the bits and the handle of each.
        let mut taken = [(0, 0, 0); 8];
        for (slot, phi) in taken.iter_mut().zip(phis) {
            let Op::Phi { incoming, .. } = &phi.op else { return false };
            let Some((operand, _)) = incoming.iter().find(|(_, from)| from.0 == self.site.block) else {
                return false;
            };
            let Some(scalar) = self.known(operand) else {
                return false;
            };
            *slot = (
                scalar.width(),
                scalar.bits.to_u64().unwrap_or(0),
                scalar.provenance.handle.to_u64().unwrap_or(0) as u32,
            );
        }
        let are_few = phis.len() <= taken.len();
        for (&(width, bits, handle), phi) in taken.iter().zip(phis).filter(|_| are_few) {
            self.set(
                phi,
                Scalar { provenance: Provenance::of_handle(handle), ..Term::constant(width, bits).into() },
            );
        }
        are_few
    }

    /// An integer of up to 64 bits that is nothing but its value.
    #[inline(always)]
    pub(super) fn number(&self, operand: &Operand) -> Option<Scalar> {
        let Type::Int(width @ 1..=64) = operand.ty else { return None };
        let bits = match &operand.value {
            irref_ir::Value::Local(id) => match &self.registers[self.frame.base + id.index()][..] {
                [scalar] if scalar.poison.is_false() && scalar.provenance == Provenance::none() => {
                    scalar.bits.to_u64()?
                }
                _ => return None,
            },
            irref_ir::Value::Const(Constant::Int(bits)) => bits.to_u64()?,
            _ => return None,
        };
        Some(Term::constant(width, bits).into())
    }

    #[inline(always)]
    fn numbers(&self, a: &Operand, b: &Operand) -> Option<(Scalar, Scalar)> {
        let a = self.number(a)?;
        Some((a, Term::constant(a.width(), self.number(b)?.bits.to_u64()?).into()))
    }

    #[inline(always)]
    fn set(&mut self, instruction: &Instruction, scalar: Scalar) {
        let Some(id) = instruction.result else { return };
        let register = &mut self.registers[self.frame.base + id.index()];
        match &mut register[..] {
            [old] => *old = scalar,
            _ => *register = Value::from_buf([scalar]),
        }
    }
}
