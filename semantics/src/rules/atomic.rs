//! LangRef, "'atomicrmw' Instruction", "'cmpxchg' Instruction" and "'fence' Instruction", with one thread.

use super::float_intrinsic::FloatOp;
use super::integer_intrinsic::IntegerOp;
use crate::choice::Choice;
use crate::machine::{Machine, Step, Verb};
use crate::program::Plan;
use crate::value::{Kind, Scalar, Value};
use irref_ir::{Access, BinaryOp, CmpXchg, Flags, Instruction, IntPredicate, Name, Operand, Ordering, RmwOp};
use irref_terms::Term;

impl<'a> Machine<'a> {
    /// An atomic operation is progress, and one that orders others breaks `nosync`.
    pub fn synchronize(&mut self, ordering: Option<Ordering>, scope: Option<&Name>) -> Step {
        self.progress += u64::from(ordering.is_some_and(|it| it != Ordering::Unordered));
        let orders = !matches!(ordering, None | Some(Ordering::Unordered | Ordering::Monotonic));
        let reaches_others = scope.is_none_or(|scope| &**scope != "singlethread");
        self.ub_if(
            Term::bool(orders && reaches_others && self.limits.claims.nosync),
            "it synchronizes in spite of `nosync`",
        )
    }

    pub fn atomicrmw(
        &mut self,
        instruction: &Instruction,
        plan: &Plan,
        op: RmwOp,
        pointer: &'a Operand,
        operand: &'a Operand,
        access: &Access,
    ) -> Step<Value> {
        let (shape, reach, _) = self.planned(plan, &operand.ty, pointer)?;
        let (operand, kind) = (self.value(operand)?, self.kind(&operand.ty)?);
        self.require_initialized(reach.pointer, self.size(shape.size))?;
        self.synchronize(access.ordering, access.scope.as_ref())?;
        self.in_scopes(instruction, |machine| {
            let old = machine.read_value(reach, &shape)?;
            let new = old
                .iter()
                .zip(&operand)
                .map(|(&old, &operand)| machine.modify(op, kind, old, operand))
                .collect::<Step<Value>>()?;
            machine.store_value(reach, &shape, &new)?;
            if access.volatile {
                machine.volatile(Verb::VolatileStore, reach.pointer, new.into_iter().zip(shape.kinds()))?;
            }
            Ok(old)
        })
    }

    fn modify(&mut self, op: RmwOp, kind: Kind, old: Scalar, operand: Scalar) -> Step<Scalar> {
        let (width, none) = (kind.width(), Flags::empty());
        let integer = |op: IntegerOp| Ok(op.apply(&[old, operand], width));
        let (zero, one) = (Term::zero(width), Term::one(width));
        match (op, kind) {
            (RmwOp::Xchg, _) => Ok(operand),
            (RmwOp::FAdd, Kind::Float(f)) => self.float_binary(BinaryOp::FAdd, none, f, old, operand),
            (RmwOp::FSub, Kind::Float(f)) => self.float_binary(BinaryOp::FSub, none, f, old, operand),
            (RmwOp::FMax, Kind::Float(f)) => {
                self.float_intrinsic(FloatOp::Maxnum, none, f, &[old, operand], width)
            }
            (RmwOp::FMin, Kind::Float(f)) => {
                self.float_intrinsic(FloatOp::Minnum, none, f, &[old, operand], width)
            }
            (RmwOp::FMaximum, Kind::Float(f)) => {
                self.float_intrinsic(FloatOp::Maximum, none, f, &[old, operand], width)
            }
            (RmwOp::FMinimum, Kind::Float(f)) => {
                self.float_intrinsic(FloatOp::Minimum, none, f, &[old, operand], width)
            }
            (RmwOp::Max, _) => integer(IntegerOp::Smax),
            (RmwOp::Min, _) => integer(IntegerOp::Smin),
            (RmwOp::UMax, _) => integer(IntegerOp::Umax),
            (RmwOp::UMin, _) => integer(IntegerOp::Umin),
            (RmwOp::USubSat, _) => integer(IntegerOp::UsubSat),
            (RmwOp::Nand, _) => Ok(old.zip(&operand, |a, b| !(a & b))),
            (RmwOp::UIncWrap, _) => Ok(old.zip(&operand, |a, b| a.uge(b).select(zero, a + one))),
            (RmwOp::UDecWrap, _) => Ok(old.zip(&operand, |a, b| (a.is_zero() | a.ugt(b)).select(b, a - one))),
            (RmwOp::USubCond, _) => Ok(old.zip(&operand, |a, b| a.uge(b).select(a - b, a))),
            _ => match <&str>::from(op).parse() {
                Ok(op) => self.binary(op, none, old, operand),
                Err(_) => self.unsupported(format_args!("`atomicrmw {op}` at this type")),
            },
        }
    }

    pub fn cmpxchg(&mut self, instruction: &Instruction, plan: &Plan, exchange: &'a CmpXchg) -> Step<Value> {
        let CmpXchg { pointer, expected, new, weak, access, .. } = exchange;
        let (shape, reach, _) = self.planned(plan, &new.ty, pointer)?;
        let (is_pointer, expected, new) = (new.ty.is_ptr(), self.scalar(expected)?, self.scalar(new)?);
        self.require_initialized(reach.pointer, self.size(shape.size))?;
        self.synchronize(access.ordering, access.scope.as_ref())?;
        self.in_scopes(instruction, |machine| {
            let old = machine.read_value(reach, &shape)?[0];
            let equal = machine.icmp(IntPredicate::Eq, Flags::empty(), is_pointer, old, expected);
            let mut equal = machine.choices.settle_scalar(equal);
            if *weak && !equal.bits.is_false() {
                equal.bits &= machine.choices.choose(Choice::Unspecified, Term::TRUE, Term::TRUE);
            }
            let stored = Scalar::select(equal.bits, new, old).poison_if(equal.poison);
            machine.store_value(reach, &shape, &[stored])?;
            if access.volatile {
                machine.volatile(
                    Verb::VolatileStore,
                    reach.pointer,
                    [stored].into_iter().zip(shape.kinds()),
                )?;
            }
            Ok(Value::from_slice(&[old, equal]))
        })
    }
}
