//! Forms that flirt with undefined behaviour. What an optimizer may do with them depends on the dialect.

use super::objects::{BYTE, SIZE};
use super::{Builder, Features, calls, memory};
use crate::edit::{self, integer};
use irref_ir::BinaryOp::*;
use irref_ir::{Access, CastOp, IntPredicate, Op, Operand, Type};

/// A value after another that nothing uses.
pub fn after_dead_code(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let dead = b.any_type();
    b.compute(&dead);
    b.pool.pop();
    Some(b.value(ty))
}

/// A division, and then a test of its divisor that it may have made pointless.
pub fn late_test(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let (dividend, divisor, op) = (b.value(ty), b.leaf(ty), b.dice.pick(&[UDiv, SDiv, URem, SRem]));
    let quotient = b.binary(op, dividend, divisor.clone());
    if b.uses(Features::LIBC, 70) {
        calls::print(b);
    }
    let predicate = b.dice.pick(&[IntPredicate::Eq, IntPredicate::Ne]);
    let (condition, other) = (b.icmp(predicate, divisor, edit::zero(ty)), b.operand(ty));
    Some(b.select(condition, quotient, other))
}

/// A path on which the program is certain to go wrong.
pub fn doomed_path(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.may_branch()?;
    let (condition, safe) = (b.value(&Type::BOOL), b.value(ty));
    Some(b.only_if(condition, safe, |b| {
        if b.uses(Features::LIBC, 70) {
            calls::print(b);
        }
        if b.uses(Features::MEMORY, 50) {
            let (value, access) = (b.leaf(ty), Access { align: Some(1), ..Access::default() });
            b.effect(Op::Store { value: value.clone(), pointer: edit::zero(&Type::PTR), access });
            return value;
        }
        let (dividend, op) = (b.leaf(ty), b.dice.pick(&[UDiv, SDiv, URem, SRem]));
        b.plain(op, dividend, 0)
    }))
}

/// A store through a pointer that may have left its object, between a store and a load of another.
pub fn stray_store(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let (victim, origin) = (b.place(ty)?, b.object(ty, 1)?);
    let value = b.operand(ty);
    memory::store_to(b, victim.clone(), value);
    let indices = vec![b.leaf(&SIZE)];
    let op = Op::GetElementPtr { flags: Default::default(), ty: BYTE, pointer: origin.base, indices };
    let (pointer, value) = (b.emit(op, &Type::PTR), b.operand(ty));
    b.effect(Op::Store { value, pointer, access: Access { align: Some(1), ..Access::default() } });
    Some(memory::load_from(b, victim, ty))
}

/// A store to one object that happens only if it begins where another ends.
pub fn neighbours(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.may_branch()?;
    let (first, second) = (b.object(ty, 1)?, b.object(ty, 1)?);
    let end = b.gep(&BYTE, first.base.clone(), vec![integer(&SIZE, first.size().into())]);
    let mut place = b.place_at(&second, 0, ty);
    let as_integers = b.dice.chance(50);
    let mut sides = [end, second.base.clone()]
        .map(|pointer| if as_integers { b.cast(CastOp::PtrToInt, pointer, &SIZE) } else { pointer });
    let address = sides[b.dice.below(2)].clone();
    sides.rotate_left(b.dice.below(2));
    let [lhs, rhs] = sides;
    let (adjacent, value) = (b.icmp(IntPredicate::Eq, lhs, rhs), b.operand(ty));
    let stored = b.operand(ty);
    b.only_if(adjacent, value, |b| {
        if as_integers {
            place.pointer = b.cast(CastOp::IntToPtr, address, &Type::PTR);
        }
        memory::store_to(b, place, stored.clone());
        stored
    });
    let place = b.place_at(&second, 0, ty);
    Some(memory::load_from(b, place, ty))
}
