//! Forms that compute with integers and vectors of them.

use super::{Builder, Features};
use crate::edit::{self, integer, width};
use irref_ir::BinaryOp::{self, *};
use irref_ir::{CastOp, Constant, IntPredicate, Op, Operand, Type};
use strum::VariantArray;

fn one_of(b: &mut Builder, ty: &Type, ops: &[BinaryOp]) -> Option<Operand> {
    let op = b.dice.pick(ops);
    let (lhs, rhs) = (b.value(ty), b.operand(ty));
    Some(if op == Sub && b.dice.chance(50) { b.binary(op, rhs, lhs) } else { b.binary(op, lhs, rhs) })
}

pub fn add_or_sub(b: &mut Builder, ty: &Type) -> Option<Operand> {
    one_of(b, ty, &[Add, Add, Sub])
}

pub fn multiply(b: &mut Builder, ty: &Type) -> Option<Operand> {
    one_of(b, ty, &[Mul])
}

pub fn bitwise(b: &mut Builder, ty: &Type) -> Option<Operand> {
    one_of(b, ty, &[And, And, Or, Or, Xor])
}

pub fn divide(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let op = b.dice.pick(&[UDiv, SDiv, URem, SRem]);
    let dividend = if b.dice.chance(12) { b.constant(ty) } else { b.value(ty) };
    let divisor = match b.dice.below(10) {
        0..=4 => b.divisor(ty),
        5 | 6 => b.leaf(ty),
        7 => b.value(ty),
        8 => mask(b, ty)?,
        _ => {
            let value = b.value(ty);
            b.plain(Or, value, 1)
        }
    };
    Some(b.binary(op, dividend, divisor))
}

/// A shift amount, which is seldom oversized on every input.
fn amount(b: &mut Builder, ty: &Type) -> Operand {
    match b.dice.below(10) {
        0..=5 => b.shift_amount(ty),
        6 | 7 => b.leaf(ty),
        8 => b.value(ty),
        _ => {
            let value = b.value(ty);
            b.plain(And, value, (1 << width(ty).ilog2()) - 1)
        }
    }
}

pub fn shift(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let op = b.dice.pick(&[Shl, LShr, AShr]);
    let amount = amount(b, ty);
    let value = if edit::is_constant(&amount) { b.value(ty) } else { b.operand(ty) };
    Some(b.binary(op, value, amount))
}

/// `~x` or `-x`.
pub fn negate(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let (value, width) = (b.value(ty), width(ty));
    Some(if width == 1 || b.dice.chance(55) {
        let ones = b.elementwise(ty, |_| edit::int(width, -1));
        b.binary(Xor, value, ones)
    } else {
        let zero = b.elementwise(ty, |_| edit::int(width, 0));
        b.binary(Sub, zero, value)
    })
}

pub fn extension(b: &mut Builder) -> CastOp {
    b.dice.pick(&[CastOp::ZExt, CastOp::SExt])
}

pub fn resize(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let from = b.dice.among(b.widths.into_iter().filter(|&other| other != width(ty)))?;
    let op = if from > width(ty) { CastOp::Trunc } else { extension(b) };
    let value = b.value(&ty.with_scalar(Type::Int(from)));
    Some(b.cast(op, value, ty))
}

pub fn from_bool(b: &mut Builder, ty: &Type) -> Option<Operand> {
    (width(ty) > 1).then(|| {
        let (value, op) = (b.derived(&ty.with_scalar(Type::BOOL)), extension(b));
        b.cast(op, value, ty)
    })
}

/// A power of two, a run of ones, the lowest set bit or the sign, computed from a variable.
pub fn mask(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let x = b.value(ty);
    Some(match b.dice.below(7) {
        0 => b.binary(Shl, integer(ty, 1), x),
        1 => b.binary(Shl, integer(ty, -1), x),
        2 => b.binary(LShr, integer(ty, -1), x),
        3 => {
            let bit = b.binary(Shl, integer(ty, 1), x);
            b.binary(Add, bit, integer(ty, -1))
        }
        4 => {
            let op = b.dice.pick(&[AShr, LShr]);
            b.binary(op, x, integer(ty, (width(ty) - 1).into()))
        }
        kind => {
            let near = match kind {
                5 => b.binary(Sub, integer(ty, 0), x.clone()),
                _ => b.binary(Add, x.clone(), integer(ty, -1)),
            };
            let op = b.dice.pick(&[And, And, Or, Xor]);
            b.binary(op, x, near)
        }
    })
}

/// Arithmetic in a wider type, as C's promotions give: a high product, an average or a clamped sum.
pub fn widened(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let narrow = width(ty);
    let widest = if b.has(Features::WIDE) { 128 } else { 64 };
    let wide = b.dice.among([2 * narrow, 32].into_iter().filter(|&wide| narrow < wide && wide <= widest))?;
    if !wide.is_power_of_two() && !b.has(Features::ODD_WIDTHS) || narrow == 1 {
        return None;
    }
    let wide = ty.with_scalar(Type::Int(wide));
    let mut extend = extension(b);
    let mut extended = |b: &mut Builder| {
        if b.dice.chance(15) {
            extend = extension(b);
        }
        let value = b.value(ty);
        b.cast(extend, value, &wide)
    };
    let lhs = extended(b);
    let rhs = if b.dice.chance(25) { b.constant(&wide) } else { extended(b) };
    let op = b.dice.pick(&[Add, Add, Sub, Mul, Mul]);
    let mut value = b.binary(op, lhs, rhs);
    for _ in 0..b.dice.between(1, 2) {
        let half = 1i128 << (narrow - 1);
        value = match b.dice.below(4) {
            0 => b.binary(Add, value, integer(&wide, 1)),
            1 if b.has(Features::INTRINSICS) => {
                let (low, high) = b.dice.pick(&[(-half, half - 1), (0, 2 * half - 1), (0, half - 1)]);
                let value = b.intrinsic("smin", &[&wide], &wide, vec![value, integer(&wide, high)]);
                b.intrinsic("smax", &[&wide], &wide, vec![value, integer(&wide, low)])
            }
            _ => {
                let (op, by) = (b.dice.pick(&[LShr, AShr]), b.dice.pick(&[1, narrow, narrow - 1]));
                b.binary(op, value, integer(&wide, by.into()))
            }
        };
    }
    Some(b.cast(CastOp::Trunc, value, ty))
}

/// Shifts in both directions by amounts that add up to about the width: a rotation, or nearly one.
pub fn shift_pair(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let width = i128::from(width(ty));
    let high = b.value(ty);
    let low = if b.dice.chance(60) { high.clone() } else { b.value(ty) };
    let left = amount(b, ty);
    let right = if b.dice.chance(50) {
        b.binary(Sub, integer(ty, width), left.clone())
    } else {
        let negated = b.binary(Sub, integer(ty, 0), left.clone());
        b.plain(And, negated, width - 1)
    };
    let (high, low) = (b.binary(Shl, high, left), b.binary(LShr, low, right));
    let op = b.dice.pick(&[Or, Or, Add, Xor]);
    Some(b.binary(op, high, low))
}

pub fn extremum(b: &mut Builder, lhs: Operand, rhs: Operand) -> Operand {
    let (name, ty) = (b.dice.pick(&["smin", "smax", "umin", "umax"]), lhs.ty.clone());
    b.intrinsic(name, &[&ty], &ty, vec![lhs, rhs])
}

pub fn min_max(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let (lhs, rhs) = (b.value(ty), b.operand(ty));
    Some(extremum(b, lhs, rhs))
}

/// `abs` or a count of bits.
pub fn count(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let name = b.dice.pick(&["abs", "ctlz", "cttz", "ctpop"]);
    let mut args = vec![b.value(ty)];
    if name != "ctpop" {
        args.push(integer(&Type::BOOL, b.uses(Features::FLAGS, 50).into()));
    }
    Some(b.intrinsic(name, &[ty], ty, args))
}

pub fn reorder(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let name = if width(ty).is_multiple_of(16) && b.dice.chance(60) { "bswap" } else { "bitreverse" };
    let args = vec![b.value(ty)];
    Some(b.intrinsic(name, &[ty], ty, args))
}

pub fn funnel_shift(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let high = b.value(ty);
    let low = if b.dice.chance(40) { high.clone() } else { b.operand(ty) };
    let by = if b.dice.chance(30) { b.shift_amount(ty) } else { b.operand(ty) };
    let name = b.dice.pick(&["fshl", "fshr"]);
    let args = if b.dice.chance(25) { vec![low, high, by] } else { vec![high, low, by] };
    Some(b.intrinsic(name, &[ty], ty, args))
}

pub fn saturate(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let name =
        b.dice.pick(&["uadd.sat", "sadd.sat", "usub.sat", "ssub.sat", "usub.sat", "ushl.sat", "sshl.sat"]);
    let mut args = vec![b.value(ty), if name.contains("shl") { amount(b, ty) } else { b.operand(ty) }];
    if name.contains("sub") && b.dice.chance(30) {
        args.reverse();
    }
    Some(b.intrinsic(name, &[ty], ty, args))
}

pub fn three_way(b: &mut Builder, ty: &Type) -> Option<Operand> {
    (b.since(19) && width(ty) > 1).then(|| {
        let from = ty.with_scalar(b.int_type());
        let (name, args) = (b.dice.pick(&["scmp", "ucmp"]), vec![b.value(&from), b.operand(&from)]);
        b.intrinsic(name, &[ty, &from], ty, args)
    })
}

pub fn with_overflow(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let flag = ty.with_scalar(Type::BOOL);
    let int = match ty.scalar() {
        Type::Int(1) => ty.with_scalar(b.int_type()),
        Type::Int(_) => ty.clone(),
        _ => return None,
    };
    let name = format!("{}.with.overflow", b.dice.pick(&["uadd", "sadd", "usub", "ssub", "umul", "smul"]));
    let args = vec![b.value(&int), b.operand(&int)];
    let pair = b.intrinsic(&name, &[&int], &Type::structure(vec![int.clone(), flag.clone()]), args);
    let field = |b: &mut Builder, index: u32, ty: &Type| {
        b.emit(Op::ExtractValue { aggregate: pair.clone(), indices: vec![index] }, ty)
    };
    if b.dice.chance(50) {
        return Some(field(b, (*ty == flag).into(), ty));
    }
    let (value, overflows) = (field(b, 0, &int), field(b, 1, &flag));
    let other = b.operand(&int);
    Some(if *ty == flag {
        let test = compare_values(b, value, other);
        connect(b, overflows, test)
    } else {
        b.select(overflows, other, value)
    })
}

pub fn compare_values(b: &mut Builder, lhs: Operand, rhs: Operand) -> Operand {
    use IntPredicate::*;
    // LLVM's canonical comparisons are the strict ones.
    let predicate = if b.dice.chance(50) {
        b.dice.pick(&[Eq, Eq, Ne, Ult, Ugt, Slt, Sgt])
    } else {
        b.dice.pick(IntPredicate::VARIANTS)
    };
    b.icmp(predicate, lhs, rhs)
}

pub fn compare(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let int = ty.with_scalar(b.int_type());
    let (lhs, rhs) = (b.value(&int), b.operand(&int));
    Some(compare_values(b, lhs, rhs))
}

/// A test of the sign, of some bits, or of a range.
pub fn test_bits(b: &mut Builder, ty: &Type) -> Option<Operand> {
    use IntPredicate::*;
    let int = ty.with_scalar(b.int_type());
    let x = b.value(&int);
    Some(match b.dice.below(6) {
        0 => b.icmp(Slt, x, integer(&int, 0)),
        1 => b.icmp(Sgt, x, integer(&int, -1)),
        2 => {
            let (offset, size) = (b.constant(&int), b.constant(&int));
            let moved = b.binary(Add, x, offset);
            b.icmp(Ult, moved, size)
        }
        _ => {
            let bits = b.operand(&int);
            let masked = b.binary(And, x, bits.clone());
            let (predicate, expected) = (b.dice.pick(&[Eq, Ne]), b.dice.pick(&[integer(&int, 0), bits]));
            b.icmp(predicate, masked, expected)
        }
    })
}

/// `and`, `or` or `xor` of two conditions, or the `select` that short-circuits one.
pub fn connect(b: &mut Builder, lhs: Operand, rhs: Operand) -> Operand {
    let ty = lhs.ty.clone();
    match b.dice.below(9) {
        0 | 1 => b.binary(And, lhs, rhs),
        2 | 3 => b.binary(Or, lhs, rhs),
        4 | 5 => b.select(lhs, rhs, integer(&ty, 0)),
        6 | 7 => b.select(lhs, integer(&ty, -1), rhs),
        _ => b.binary(Xor, lhs, rhs),
    }
}

pub fn logic(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let (lhs, rhs) = (b.compute(ty), b.derived(ty));
    Some(connect(b, lhs, rhs))
}

pub fn freeze(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let value = b.value(ty);
    Some(b.emit(Op::Freeze { value }, ty))
}

/// A value that is put into a struct or an array, and taken out again.
pub fn through_aggregate(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let whole = match b.dice.chance(30) {
        true => Type::array(ty.clone(), 2),
        false => Type::structure(vec![ty.clone(), b.any_type()]),
    };
    let mut aggregate = edit::constant(&whole, b.indeterminate().unwrap_or(Constant::Zero));
    let mut versions = Vec::new();
    for index in [0, 1, b.dice.between(0, 1)] {
        let value = b.operand(whole.member(index.into())?);
        aggregate = b.emit(Op::InsertValue { aggregate, value, indices: vec![index] }, &whole);
        versions.push(aggregate.clone());
    }
    if b.dice.chance(50) {
        let (condition, other) = (b.value(&Type::BOOL), b.dice.pick(&versions));
        aggregate = b.select(condition, aggregate, other);
    }
    if b.uses(Features::POISON, 25) {
        aggregate = b.emit(Op::Freeze { value: aggregate }, &whole);
    }
    Some(b.emit(Op::ExtractValue { aggregate, indices: vec![0] }, ty))
}
