//! From an instruction to its rule.

use super::{Machine, Step, Traced, Watch};
use crate::choice::Choice;
use crate::program::{Plan, Site};
use crate::value::{Scalar, Value, select_value};
use irref_ir::{CastOp, Instruction, LocalId, Op, Operand, Type};
use irref_terms::Term;

/// How many values a trace keeps.
const LONGEST_TRACE: usize = 4096;

impl<'a> Machine<'a> {
    /// Runs an instruction that is neither a phi nor a branch.
    #[inline(never)]
    pub(super) fn step(&mut self, instruction: &'a Instruction, plan: &'a Plan, exception: &Value) -> Step {
        let value = match &instruction.op {
            Op::Load { ty, pointer, access } => self.load(instruction, plan, ty, pointer, access)?,
            Op::Store { value, pointer, access } => {
                return self.store(instruction, plan, value, pointer, access);
            }
            Op::Call(call) => self.call(instruction, call, plan)?,
            Op::Invoke { call, .. } => self.call(instruction, call, plan)?,
            Op::Alloca { ty, count, align, address_space: 0 } => {
                Value::from_buf([self.alloca(instruction.result, ty, count.as_ref(), *align)?])
            }
            Op::AtomicRmw { op, pointer, value, access } => {
                self.atomicrmw(instruction, plan, *op, pointer, value, access)?
            }
            Op::CmpXchg(exchange) => self.cmpxchg(instruction, plan, exchange)?,
            Op::Fence { ordering, scope } => return self.synchronize(Some(*ordering), scope.as_ref()),
            Op::VaArg { list, ty } => self.va_arg(list, ty)?,
            Op::LandingPad { ty, .. } => self.landingpad(ty, exception)?,
            op => self.compute(op, plan)?,
        };
        if let Some(id) = instruction.result {
            self.registers[self.frame.base + id.index()] = value;
            if self.setup.watch == Watch::Values {
                self.note_value(self.site.index);
            }
        }
        Ok(())
    }

    /// An operation that may also stand in a constant expression.
    #[inline]
    pub(super) fn compute(&mut self, op: &'a Op, plan: &Plan) -> Step<Value> {
        match op {
            Op::Binary { op, flags, lhs, rhs } if op.is_float() => {
                let format = self.format(&lhs.ty)?;
                self.lanes([lhs, rhs], |m, [a, b]| m.float_binary(*op, *flags, format, a, b))
            }
            Op::Binary { op, flags, lhs, rhs } => {
                self.lanes([lhs, rhs], |m, [a, b]| m.binary(*op, *flags, a, b))
            }
            Op::ICmp { predicate, flags, lhs, rhs } => self.lanes([lhs, rhs], |m, [a, b]| {
                m.note_comparison(&a, &b, None);
                Ok(m.icmp(*predicate, *flags, lhs.ty.scalar().is_ptr(), a, b))
            }),
            Op::GetElementPtr { flags, ty, pointer, indices } => {
                self.getelementptr(*flags, ty, pointer, indices, plan)
            }
            Op::Cast { op: CastOp::BitCast, value, to, .. } => {
                let scalars = self.value(value)?;
                self.bitcast(scalars, &value.ty, to)
            }
            Op::Cast { op, flags, value, to } => {
                let (from, to) = (self.kind(&value.ty)?, self.kind(to)?);
                self.lanes([value], |m, [a]| m.cast(*op, *flags, from, to, a))
            }
            Op::Select { flags, condition, then, otherwise } => {
                let value = self.select(condition, then, otherwise)?;
                if flags.is_empty() { Ok(value) } else { self.passed_float(*flags, &then.ty, value) }
            }
            op => self.compute_rare(op),
        }
    }

    fn compute_rare(&mut self, op: &'a Op) -> Step<Value> {
        match op {
            Op::FNeg { flags, value } => {
                let format = self.format(&value.ty)?;
                self.lanes([value], |m, [a]| Ok(m.fneg(*flags, format, a)))
            }
            Op::FCmp { predicate, flags, lhs, rhs } => {
                let format = self.format(&lhs.ty)?;
                self.lanes([lhs, rhs], |m, [a, b]| m.fcmp(*predicate, *flags, format, a, b))
            }
            Op::Freeze { value } => {
                Ok(self.value(value)?.into_iter().map(|it| self.frozen(it, Choice::Freeze)).collect())
            }
            Op::ExtractValue { aggregate, indices } => {
                let range = self.member_range(&aggregate.ty, indices);
                Ok(Value::from_slice(&self.value(aggregate)?[range]))
            }
            Op::InsertValue { aggregate, value, indices } => {
                let (range, mut whole) = (self.member_range(&aggregate.ty, indices), self.value(aggregate)?);
                whole[range].copy_from_slice(&self.value(value)?);
                Ok(whole)
            }
            Op::ExtractElement { vector, index } => self.extractelement(vector, index),
            Op::InsertElement { vector, value, index } => self.insertelement(vector, value, index),
            Op::ShuffleVector { lhs, rhs, mask } => self.shufflevector(lhs, rhs, mask),
            Op::Alloca { .. } => self.unsupported("an `alloca` in another address space"),
            other => self.unsupported(format_args!("`{}`", other.opcode())),
        }
    }

    /// Applies a rule to scalars, or to each element of vectors.
    #[inline]
    fn lanes<const N: usize>(
        &mut self,
        operands: [&'a Operand; N],
        mut rule: impl FnMut(&mut Self, [Scalar; N]) -> Step<Scalar>,
    ) -> Step<Value> {
        let mut scalars = [Scalar::from(Term::FALSE); N];
        if !matches!(operands[0].ty, Type::Vector(_)) {
            for (scalar, operand) in scalars.iter_mut().zip(operands) {
                *scalar = self.scalar(operand)?;
            }
            return Ok(Value::from_buf([rule(self, scalars)?]));
        }
        let vectors = operands.into_iter().map(|operand| self.value(operand)).collect::<Step<Vec<_>>>()?;
        let element =
            |lane: usize| self.spend(1).and_then(|()| rule(self, std::array::from_fn(|i| vectors[i][lane])));
        (0..vectors[0].len()).map(element).collect()
    }

    /// LangRef, "'select' Instruction": only the arm that it picks matters.
    fn select(&mut self, condition: &'a Operand, then: &'a Operand, otherwise: &'a Operand) -> Step<Value> {
        if condition.ty.as_vector().is_some() || self.count(&then.ty) == 1 && then.ty.member_count().is_none()
        {
            return self.lanes([condition, then, otherwise], |_, [c, a, b]| {
                Ok(Scalar::select(c.bits, a, b).poison_if(c.poison))
            });
        }
        let condition = self.scalar(condition)?;
        let picked = select_value(condition.bits, &self.value(then)?, &self.value(otherwise)?);
        Ok(picked.into_iter().map(|scalar| scalar.poison_if(condition.poison)).collect())
    }

    /// The scalars of an aggregate that make up one of its members.
    fn member_range(&self, mut ty: &Type, indices: &[u32]) -> std::ops::Range<usize> {
        let mut start = 0;
        for &index in indices {
            start += match ty {
                Type::Struct(structure) => {
                    structure.fields[..index as usize].iter().map(|it| self.count(it)).sum()
                }
                _ => ty.member(0).map_or(0, |element| self.count(element) * index as usize),
            };
            ty = ty.member(index.into()).unwrap_or(ty);
        }
        start..start + self.count(ty)
    }

    /// One use of a scalar operand.
    #[inline(always)]
    pub fn scalar(&mut self, operand: &'a Operand) -> Step<Scalar> {
        use irref_ir::{Constant::Int, Value::*};
        match (&operand.value, &operand.ty) {
            (Local(id), _) => {
                if let [scalar] = self.registers[self.frame.base + id.index()][..]
                    && !scalar.has_undef()
                {
                    return Ok(scalar);
                }
            }
            (Const(Int(bits)), &Type::Int(width)) => return Ok(crate::value::term_of(width, bits).into()),
            _ => {}
        }
        self.other_scalar(operand)
    }

    #[inline(never)]
    fn other_scalar(&mut self, operand: &'a Operand) -> Step<Scalar> {
        let key = std::ptr::from_ref(operand).addr();
        if let Some(&scalar) = self.constants.get(&key) {
            return Ok(scalar);
        }
        match self.value(operand)?[..] {
            [scalar] => {
                if operand.ty.is_ptr()
                    && operand.as_constant().is_some()
                    && !scalar.has_undef()
                    && self.memory.is_plain_handle(scalar)
                {
                    self.constants.insert(key, scalar);
                }
                Ok(scalar)
            }
            _ => self.unsupported(format_args!("an operand of type `{}` here", operand.ty)),
        }
    }

    /// One use of an operand. LangRef, "Undefined Values": each use of undef may see another value.
    #[inline]
    pub fn value(&mut self, operand: &'a Operand) -> Step<Value> {
        match &operand.value {
            irref_ir::Value::Local(id) => self.local(*id),
            irref_ir::Value::Const(constant) => self.constant(&operand.ty, constant),
            irref_ir::Value::Metadata(_) => Ok(Value::new()),
            irref_ir::Value::Asm(_) => self.unsupported("inline assembler"),
        }
    }

    #[inline]
    fn local(&mut self, id: LocalId) -> Step<Value> {
        let value = &self.registers[self.frame.base + id.index()];
        match value[..] {
            [scalar] if !scalar.has_undef() => Ok(Value::from_buf([scalar])),
            _ if self.frame.code.reused[id.index()] => {
                // Each use of undef copies its terms, so one block can double them at every instruction.
                let before = irref_terms::live_terms();
                let value = self.choices.reuse_all(value);
                self.spend(irref_terms::live_terms().saturating_sub(before) as u64)?;
                Ok(value)
            }
            _ => Ok(Value::from_slice(value)),
        }
    }

    pub(super) fn note_value(&mut self, index: u32) {
        let instruction = &self.frame.function.blocks[self.site.block as usize].instructions[index as usize];
        let read = |id: LocalId| self.registers[self.frame.base + id.index()].clone();
        let operands = instruction.op.operands().map(|operand| {
            match (operand.as_local(), operand.as_u64(), &operand.ty) {
                (Some(id), ..) => read(id),
                (_, Some(number), &Type::Int(width)) => {
                    Value::from_buf([Term::constant(width, number).into()])
                }
                _ => Value::new(),
            }
        });
        let (operands, result) = (operands.collect(), instruction.result.map(read).unwrap_or_default());
        if self.record.trace.len() == 2 * LONGEST_TRACE {
            self.record.trace.drain(..LONGEST_TRACE);
        }
        self.record.trace.push(Traced {
            site: Site { index, ..self.site },
            guard: self.thread.guard,
            operands,
            result,
        });
    }
}
