//! Forms that compute with floating-point numbers and vectors of them.

use super::{Builder, Features};
use crate::edit::{integer, width};
use irref_ir::BinaryOp::*;
use irref_ir::{CastOp, Flags, FloatKind, FloatPredicate, Op, Operand, Type};
use strum::VariantArray;

pub fn arithmetic(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let op = if b.dice.chance(3) { FRem } else { b.dice.pick(&[FAdd, FAdd, FSub, FMul, FMul, FDiv]) };
    let (lhs, rhs) = (b.value(ty), b.operand(ty));
    Some(if b.dice.chance(25) { b.binary(op, rhs, lhs) } else { b.binary(op, lhs, rhs) })
}

/// `fneg`, `fabs` or `copysign`.
pub fn sign(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let value = b.value(ty);
    Some(match b.dice.below(if b.has(Features::INTRINSICS) { 6 } else { 1 }) {
        0..=2 => b.emit_flagged(Op::FNeg { flags: Flags::empty(), value }, ty),
        3 | 4 => b.intrinsic("fabs", &[ty], ty, vec![value]),
        _ => {
            let mut args = vec![b.operand(ty), value];
            args.rotate_left(b.dice.below(2));
            b.intrinsic("copysign", &[ty], ty, args)
        }
    })
}

pub fn resize(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let kinds = b.floats.into_iter().chain([FloatKind::Float, FloatKind::Double]);
    let from = b.dice.among(kinds.filter(|kind| kind.bits() != width(ty)))?;
    let op = if from.bits() > width(ty) { CastOp::FpTrunc } else { CastOp::FpExt };
    let value = b.value(&ty.with_scalar(Type::Float(from)));
    Some(b.cast(op, value, ty))
}

pub fn from_int(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let from = ty.with_scalar(if b.dice.chance(10) { Type::BOOL } else { b.int_type() });
    let (op, value) = (b.dice.pick(&[CastOp::SiToFp, CastOp::UiToFp]), b.value(&from));
    Some(b.cast(op, value, ty))
}

pub fn to_int(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let from = ty.with_scalar(b.float_type());
    let (op, value) = (b.dice.pick(&[CastOp::FpToSi, CastOp::FpToUi]), b.value(&from));
    Some(match b.uses(Features::INTRINSICS, 35) {
        true => b.intrinsic(&format!("{op}.sat"), &[ty, &from], ty, vec![value]),
        false => b.cast(op, value, ty),
    })
}

pub fn min_max(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let recent = b.has(Features::RECENT_FLOATS);
    let families = [
        // Older releases let these order the zeros either way, and took a signalling NaN for a quiet one.
        (b.since(21), ["minnum", "maxnum"]),
        (recent, ["minimum", "maximum"]),
        (recent && b.since(20), ["minimumnum", "maximumnum"]),
    ];
    let name = b.dice.among(families.into_iter().filter(|family| family.0).flat_map(|family| family.1))?;
    let args = vec![b.value(ty), b.operand(ty)];
    Some(b.intrinsic(name, &[ty], ty, args))
}

pub fn unary(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let name =
        b.dice.pick(&["sqrt", "sqrt", "floor", "ceil", "trunc", "round", "roundeven", "rint", "nearbyint"]);
    let args = vec![b.value(ty)];
    Some(b.intrinsic(name, &[ty], ty, args))
}

pub fn fused(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let name = b.dice.pick(&["fma", "fma", "fmuladd"]);
    let args = vec![b.value(ty), b.operand(ty), b.operand(ty)];
    Some(b.intrinsic(name, &[ty], ty, args))
}

pub fn scale(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.since(17).then(|| {
        let exponent = ty.with_scalar(Type::Int(32));
        let args = vec![b.value(ty), b.operand(&exponent)];
        b.intrinsic("ldexp", &[ty, &exponent], ty, args)
    })
}

/// A predicate that is not constant.
pub fn predicate(b: &mut Builder) -> FloatPredicate {
    b.dice.pick(&FloatPredicate::VARIANTS[1..15])
}

pub fn compare_values(b: &mut Builder, lhs: Operand, rhs: Operand) -> Operand {
    let (predicate, ty) = (predicate(b), lhs.ty.with_scalar(Type::BOOL));
    b.emit_flagged(Op::FCmp { predicate, flags: Flags::empty(), lhs, rhs }, &ty)
}

pub fn compare(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let float = ty.with_scalar(b.float_type());
    let (lhs, rhs) = (b.value(&float), b.operand(&float));
    Some(compare_values(b, lhs, rhs))
}

pub fn classify(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let float = ty.with_scalar(b.float_type());
    let classes = b.float_classes() ^ b.dice.pick(&[0, 0, 0x3ff]);
    let args = vec![b.value(&float), integer(&Type::Int(32), classes.into())];
    Some(b.intrinsic("is.fpclass", &[&float], ty, args))
}

/// A float's bits as an integer, or the reverse.
pub fn reinterpret(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let from = match *ty.scalar() {
        Type::Float(kind) if kind.bits() <= 64 || b.has(Features::WIDE) => Type::Int(kind.bits()),
        Type::Int(width) => {
            let kinds = b.floats.into_iter().chain([FloatKind::Float, FloatKind::Double]);
            Type::Float(b.dice.among(kinds.filter(|kind| kind.bits() == width))?)
        }
        _ => return None,
    };
    let value = b.value(&ty.with_scalar(from));
    Some(b.cast(CastOp::BitCast, value, ty))
}
