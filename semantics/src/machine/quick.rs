//! The way from an instruction to its rule where the operands are known scalars.
//!
//! No rule is here. Each is inlined into code that has shown its operands to be small constants, so the
//! compiler drops its symbolic half and nothing is copied but words.

use super::{Machine, Step, Watch};
use crate::program::Plan;
use crate::rules::{Reach, form_of};
use crate::value::{Kind, Provenance, Scalar, Value};
use irref_ir::{CastOp, Constant, Instruction, Op, Operand, Type};
use irref_terms::Term;

impl<'a> Machine<'a> {
    /// Runs the instruction if it is of this kind, and says whether it was.
    #[inline(always)]
    pub(super) fn step_quickly(&mut self, instruction: &'a Instruction, plan: &Plan) -> Step<bool> {
        let result = match (&instruction.op, plan) {
            (Op::Binary { op, flags, lhs, rhs }, _) => {
                let Some((a, b)) = self.numbers(lhs, rhs) else { return Ok(false) };
                self.binary(*op, *flags, a, b)?
            }
            (Op::ICmp { predicate, flags, lhs, rhs }, _) if self.setup.watch != Watch::Coverage => {
                let Some((a, b)) = self.numbers(lhs, rhs) else { return Ok(false) };
                self.icmp(*predicate, *flags, false, a, b)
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
                self.cast(op, flags, Kind::Int(a.width()), Kind::Int(to), a)?
            }
            (
                Op::GetElementPtr {
                    flags, pointer: pointer @ Operand { ty: Type::Ptr(0), .. }, indices, ..
                },
                Plan::Strides(strides),
            ) => {
                let mut numbers = [0; 4];
                for (number, index) in numbers.iter_mut().zip(indices) {
                    let Some(index) = self.number(index) else { return Ok(false) };
                    *number = index.bits.to_i64().unwrap_or(0) as u64;
                }
                let base = self.scalar(pointer)?;
                let (Some(bits), 64, ..=4) = (base.bits.to_u64(), self.program.index_bits, indices.len())
                else {
                    return Ok(false);
                };
                let steps = strides
                    .iter()
                    .zip(numbers)
                    .map(|(stride, number)| (stride, Term::constant(64, number).into()));
                self.element_pointer(*flags, Scalar { bits: Term::constant(64, bits), ..base }, steps, 64)
            }
            (
                Op::Load { pointer, access, .. },
                Plan::Access { shape: Some(shape), align, tag, annotated: false },
            ) => {
                let ([leaf], false, None) =
                    (&shape.leaves[..], access.volatile || self.limits.hides, access.ordering)
                else {
                    return Ok(false);
                };
                let reach =
                    Reach { pointer: self.scalar(pointer)?, align: *align, tag: *tag, when: Term::TRUE };
                let Some(target) = self.sure_target(&reach, shape.size, false).filter(|_| leaf.count == 1)
                else {
                    return Ok(false);
                };
                let Some((scalar, form)) = self.memory.load_known(&target, leaf.kind.width()) else {
                    return Ok(false);
                };
                if !scalar.poison.is_false() {
                    return Ok(false);
                }
                self.watch_over(&target, *tag, false)?;
                self.decode_scalar(scalar, form, leaf.kind)
            }
            (
                Op::Store { value, pointer, access },
                Plan::Access { shape: Some(shape), align, tag, annotated: false },
            ) => {
                let (Type::Int(8 | 16 | 32 | 64) | Type::Ptr(0), false, None) =
                    (&value.ty, access.volatile, access.ordering)
                else {
                    return Ok(false);
                };
                let reach =
                    Reach { pointer: self.scalar(pointer)?, align: *align, tag: *tag, when: Term::TRUE };
                let (Some(target), value) = (self.sure_target(&reach, shape.size, true), self.scalar(value)?)
                else {
                    return Ok(false);
                };
                if !value.poison.is_false() {
                    return Ok(false);
                }
                self.watch_over(&target, *tag, true)?;
                self.memory.store_scalar(&target, value, form_of(shape.leaves[0].kind));
                return Ok(true);
            }
            _ => return Ok(false),
        };
        self.set(instruction, result);
        Ok(true)
    }

    /// An integer of up to 64 bits that is nothing but its value.
    #[inline(always)]
    fn number(&self, operand: &Operand) -> Option<Scalar> {
        let Type::Int(width @ 1..=64) = operand.ty else { return None };
        let bits = match &operand.value {
            irref_ir::Value::Local(id) => match &self.registers[self.frame.base + id.0 as usize][..] {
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
    pub(super) fn set(&mut self, instruction: &Instruction, scalar: Scalar) {
        let Some(id) = instruction.result else { return };
        let register = &mut self.registers[self.frame.base + id.0 as usize];
        match &mut register[..] {
            [old] => *old = scalar,
            _ => *register = Value::from_buf([scalar]),
        }
    }
}
