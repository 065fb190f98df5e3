//! Code that resembles code already written, as the two sides of most algebraic rewrites do.

use super::{Builder, Features, floats, integers};
use crate::edit::{self, is_constant};
use irref_ir::{BinaryOp, CastOp, Instruction, IntPredicate, Op, Operand, Type, Value};
use std::ops::Range;

impl Builder<'_, '_, '_> {
    /// A copy of a recent instruction with one thing changed.
    pub(super) fn sibling(&mut self, ty: &Type) -> Option<Operand> {
        let block = &self.function.blocks[self.block.0 as usize];
        let candidates = block.instructions.iter().filter(|instruction| {
            instruction.result.is_some_and(|id| self.function.locals[id.0 as usize].ty == *ty)
                && matches!(
                    instruction.op,
                    Op::Binary { .. } | Op::ICmp { .. } | Op::FCmp { .. } | Op::Select { .. }
                )
        });
        let mut op = self.dice.recent(candidates)?.op.clone();
        self.vary(&mut op);
        Some(self.emit(op, ty))
    }

    /// Two expressions of the same shape, joined by one more instruction.
    pub(super) fn twins(&mut self, ty: &Type) -> Option<Operand> {
        let compares = *ty.scalar() == Type::BOOL && self.dice.chance(40);
        let inner = if compares { ty.with_scalar(self.scalar_type()) } else { ty.clone() };
        self.leaf(&inner);
        let (first, range) = self.straight_line(|b| b.compute(&inner));
        let second = self.copy(range, &first, Vec::new(), 50);
        Some(match (compares, inner.scalar()) {
            (true, Type::Float(_)) => floats::compare_values(self, first, second),
            (true, _) => integers::compare_values(self, first, second),
            _ => self.combine(first, second),
        })
    }

    /// Joins two values of one type with an instruction that is never undefined.
    pub(super) fn combine(&mut self, lhs: Operand, rhs: Operand) -> Operand {
        use BinaryOp::*;
        let op = match lhs.ty.scalar() {
            Type::Int(1) => return integers::connect(self, lhs, rhs),
            _ if self.dice.chance(20) => {
                let condition = self.value(&Type::BOOL);
                return self.select(condition, lhs, rhs);
            }
            Type::Float(_) => self.dice.pick(&[FAdd, FSub, FMul, FDiv]),
            _ if self.uses(Features::INTRINSICS, 15) => return integers::extremum(self, lhs, rhs),
            _ => self.dice.pick(&[Add, Add, Sub, Mul, And, Or, Or, Xor]),
        };
        self.binary(op, lhs, rhs)
    }

    /// Runs `write` within the current block, and says which instructions it added.
    pub(super) fn straight_line<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> (T, Range<usize>) {
        let start = self.instructions().len();
        let outer = std::mem::replace(&mut self.in_one_block, true);
        let result = write(self);
        self.in_one_block = outer;
        (result, start..self.instructions().len())
    }

    /// Repeats a range of the current block with other values in place of some, varying `percent` of the
    /// instructions. Returns what stands for `result` in the copy.
    pub(super) fn copy(
        &mut self,
        range: Range<usize>,
        result: &Operand,
        mut substitutes: Vec<(Value, Operand)>,
        percent: u32,
    ) -> Operand {
        // A constant has no type of its own: `i8 0` must not stand in for `false`.
        let substitute = |substitutes: &[(Value, Operand)], operand: &mut Operand| {
            if let Some((_, new)) =
                substitutes.iter().find(|(old, new)| *old == operand.value && new.ty == operand.ty)
            {
                *operand = new.clone();
            }
        };
        for index in range {
            let Instruction { result, mut op, metadata, .. } = self.instructions()[index].clone();
            op.operands_mut().for_each(|operand| substitute(&substitutes, operand));
            let is_index = result.is_some_and(|id| self.addressing.contains(&Value::Local(id)));
            if !is_index && self.dice.chance(percent) {
                self.vary(&mut op);
            }
            match result {
                Some(id) => {
                    let ty = self.function.locals[id.0 as usize].ty.clone();
                    substitutes.push((Value::Local(id), self.emit(op, &ty)));
                }
                None => self.effect(op),
            }
            self.last_instruction().metadata = metadata;
        }
        let mut result = result.clone();
        substitute(&substitutes, &mut result);
        result
    }

    /// Changes an operand, the opcode, the predicate or the flags of `op`, keeping its type.
    pub fn vary(&mut self, op: &mut Op) {
        match self.dice.below(6) {
            0 => self.draw_flags(op),
            1 | 2 if self.vary_opcode(op) => {}
            _ => self.vary_operand(op),
        }
    }

    fn vary_opcode(&mut self, op: &mut Op) -> bool {
        use BinaryOp::*;
        use strum::VariantArray;
        const KIN: [&[BinaryOp]; 4] = [
            &[Add, Sub, Mul, And, Or, Xor],
            &[Shl, LShr, AShr],
            &[UDiv, SDiv, URem, SRem],
            &[FAdd, FSub, FMul, FDiv],
        ];
        match op {
            Op::Binary { op, .. } => match KIN.iter().find(|kin| kin.contains(op)) {
                Some(kin) => *op = self.dice.pick(kin),
                None => return false,
            },
            Op::ICmp { predicate, .. } => *predicate = self.dice.pick(IntPredicate::VARIANTS),
            Op::FCmp { predicate, .. } => *predicate = floats::predicate(self),
            Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), .. } => *op = integers::extension(self),
            Op::Cast { op: op @ (CastOp::UiToFp | CastOp::SiToFp), .. } => {
                *op = self.dice.pick(&[CastOp::UiToFp, CastOp::SiToFp]);
            }
            _ => return false,
        }
        self.draw_flags(op);
        true
    }

    fn vary_operand(&mut self, op: &mut Op) {
        use BinaryOp::*;
        let target = match op {
            Op::Binary { op: Shl | LShr | AShr, rhs, .. } if is_constant(rhs) && self.dice.chance(60) => {
                return *rhs = self.shift_amount(&rhs.ty.clone());
            }
            Op::Binary { op: UDiv | SDiv | URem | SRem, rhs, .. }
                if is_constant(rhs) && self.dice.chance(60) =>
            {
                return *rhs = self.divisor(&rhs.ty.clone());
            }
            Op::Binary { op: Shl | LShr | AShr | UDiv | SDiv | URem | SRem, lhs, .. } => lhs,
            Op::Binary { lhs, rhs, .. }
            | Op::ICmp { lhs, rhs, .. }
            | Op::FCmp { lhs, rhs, .. }
            | Op::Select { then: lhs, otherwise: rhs, .. } => match self.dice.below(5) {
                0 => return std::mem::swap(lhs, rhs),
                1 | 2 => lhs,
                _ => rhs,
            },
            Op::Cast { value, .. } | Op::FNeg { value, .. } | Op::InsertElement { value, .. } => value,
            Op::ShuffleVector { lhs, mask, .. } => {
                return *mask = super::vectors::mask(self, edit::lanes(&lhs.ty), edit::lanes(&mask.ty));
            }
            Op::Call(call) if !call.args.is_empty() && call.ty.result == call.args[0].value.ty => {
                &mut call.args[0].value
            }
            _ => return,
        };
        if matches!(target.ty.scalar(), Type::Int(_) | Type::Float(_)) {
            let ty = target.ty.clone();
            *target = if is_constant(target) { self.constant(&ty) } else { self.leaf(&ty) };
        }
    }

    /// A value of type `ty` that is likely to depend on `seed`.
    pub fn around(&mut self, seed: &Operand, ty: &Type) -> Operand {
        let seed = match (seed.ty.scalar(), ty.scalar()) {
            _ if seed.ty.with_scalar(Type::BOOL) != ty.with_scalar(Type::BOOL) => seed.clone(),
            (Type::Int(2..), Type::Int(1)) => {
                let lhs =
                    if self.dice.chance(50) { seed.clone() } else { self.focused(seed.clone(), &seed.ty) };
                let rhs = self.operand(&seed.ty);
                return integers::compare_values(self, lhs, rhs);
            }
            (Type::Float(_), Type::Int(1)) => {
                let rhs = self.operand(&seed.ty);
                return floats::compare_values(self, seed.clone(), rhs);
            }
            (Type::Int(_), Type::Int(_)) => {
                let extend = integers::extension(self);
                self.resized(seed.clone(), ty, extend)
            }
            (Type::Int(_), Type::Float(_)) => self.cast(CastOp::SiToFp, seed.clone(), ty),
            _ => seed.clone(),
        };
        self.focused(seed, ty)
    }

    /// A new value of type `ty`, whose first leaf of the right type is `seed`.
    fn focused(&mut self, seed: Operand, ty: &Type) -> Operand {
        let outer = self.focus.replace(seed);
        let value = self.compute(ty);
        self.focus = outer;
        value
    }
}
