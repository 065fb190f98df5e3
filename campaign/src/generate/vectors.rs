//! Forms that move values between lanes.

use super::{Builder, Features};
use crate::edit::{self, constant, integer, lanes, width};
use irref_ir::{BinaryOp, CastOp, Constant, Op, Operand, Type};

const LANE: Type = Type::Int(32);

/// A mask that picks `len` elements from two vectors of `from` elements each.
pub fn mask(b: &mut Builder, from: u32, len: u32) -> Operand {
    let (pattern, offset) = (b.dice.below(10), b.dice.between(0, from - 1));
    let holes = b.uses(Features::POISON, 50);
    // Before LLVM 17 a hole in a mask gave undef, not poison.
    let holes = holes && b.since(17);
    let elements = (0..len).map(|lane| {
        let index = match pattern {
            0 => lane,
            1 => offset,
            2 => from - 1 - lane % from,
            3 => lane + offset,
            4 => lane % from + from * b.dice.between(0, 1),
            5 => lane / 2 + lane % 2 * from + offset % 2 * (from / 2),
            6 => 2 * lane + offset % 2,
            7 => b.dice.between(0, from - 1),
            _ => b.dice.between(0, 2 * from - 1),
        };
        if holes && b.dice.chance(20) { Constant::Poison } else { edit::int(32, (index % (2 * from)).into()) }
    });
    constant(&Type::vector(LANE, len), Constant::Aggregate(elements.collect()))
}

pub fn shuffle(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let len = lanes(ty);
    let other = b.length();
    let from = b.dice.pick(&[len, len, len, len, other, len.div_ceil(2), (len * 2).min(32)]);
    let source = Type::vector(ty.scalar().clone(), from);
    let lhs = b.value(&source);
    let mut mask = mask(b, from, len);
    let rhs = if b.dice.chance(40) {
        edit::wrap_mask(&mut mask, from);
        constant(&source, Constant::Poison)
    } else {
        b.operand(&source)
    };
    Some(b.emit(Op::ShuffleVector { lhs, rhs, mask }, ty))
}

fn lane(b: &mut Builder, len: u32) -> Operand {
    if !b.dice.chance(15) {
        return integer(&LANE, b.dice.below(len as usize) as i128);
    }
    let ty = b.int_type();
    let index = b.value(&ty);
    if b.dice.chance(40) { index } else { b.plain(BinaryOp::And, index, (1 << len.ilog2()) - 1) }
}

pub fn insert(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let vector = b.operand(ty);
    let value = if edit::is_constant(&vector) { b.value(ty.scalar()) } else { b.operand(ty.scalar()) };
    let index = lane(b, lanes(ty));
    Some(b.emit(Op::InsertElement { vector, value, index }, ty))
}

pub fn extract(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let len = b.length();
    let (vector, index) = (b.value(&Type::vector(ty.clone(), len)), lane(b, len));
    Some(b.emit(Op::ExtractElement { vector, index }, ty))
}

fn gather(b: &mut Builder, ty: &Type, elements: Vec<Operand>) -> Operand {
    (0..).zip(elements).fold(constant(ty, Constant::Poison), |vector, (index, value)| {
        b.emit(Op::InsertElement { vector, value, index: integer(&LANE, index) }, ty)
    })
}

pub fn splat(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let element = b.value(ty.scalar());
    let lhs = gather(b, ty, vec![element]);
    let (rhs, mask) = (constant(ty, Constant::Poison), edit::zero(&ty.with_scalar(LANE)));
    Some(b.emit(Op::ShuffleVector { lhs, rhs, mask }, ty))
}

/// Nearly the same scalar computation on each of `inputs`, which is what the SLP vectorizer looks for.
pub fn in_parallel(b: &mut Builder, ty: &Type, inputs: Vec<Operand>) -> Vec<Operand> {
    let first = inputs[0].clone();
    let (result, range) = b.straight_line(|b| {
        let depth = b.depth;
        b.depth = depth.min(2);
        let result = b.around(&first, ty);
        b.depth = depth;
        result
    });
    let variety = b.dice.pick(&[0, 10, 40]);
    let mut results = vec![result.clone()];
    for input in inputs.into_iter().skip(1) {
        results.push(b.copy(range.clone(), &result, vec![(first.value.clone(), input)], variety));
    }
    results
}

/// The elements of a new vector of `len` integers or floats, in order or nearly so.
fn scatter(b: &mut Builder, len: u32) -> Vec<Operand> {
    let element = b.scalar_type();
    let vector = b.leaf(&Type::vector(element.clone(), len));
    let take = |index: u32| match b.dice.below(12) {
        11 => b.operand(&element),
        roll => {
            let index = if roll == 10 { b.dice.between(0, len - 1) } else { index };
            b.emit(
                Op::ExtractElement { vector: vector.clone(), index: integer(&LANE, index.into()) },
                &element,
            )
        }
    };
    (0..len).map(take).collect()
}

/// A vector that is computed one element at a time.
pub fn assemble(b: &mut Builder, ty: &Type) -> Option<Operand> {
    (lanes(ty) <= 8 && b.has_room()).then(|| {
        let inputs = scatter(b, lanes(ty));
        let elements = in_parallel(b, ty.scalar(), inputs);
        gather(b, ty, elements)
    })
}

/// Folds `values` into one by a chain of like instructions.
pub fn chain(b: &mut Builder, values: Vec<Operand>) -> Option<Operand> {
    let [first, second, rest @ ..] = values.as_slice() else { return values.into_iter().next() };
    let (link, range) = b.straight_line(|b| b.combine(first.clone(), second.clone()));
    Some(rest.iter().fold(link.clone(), |total, next| {
        let substitutes = vec![(first.value.clone(), total), (second.value.clone(), next.clone())];
        b.copy(range.clone(), &link, substitutes, 5)
    }))
}

pub fn reduce_by_hand(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.has_room().then_some(())?;
    let len = b.dice.pick(&[4, 4, 2, 8]);
    let inputs = scatter(b, len);
    let terms = in_parallel(b, ty, inputs);
    chain(b, terms)
}

pub fn reduce(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let names: &[&str] = match ty {
        Type::Int(_) => &["add", "add", "mul", "and", "or", "xor", "smin", "smax", "umin", "umax"],
        Type::Float(_) if b.since(21) && b.has(Features::RECENT_FLOATS) => {
            &["fadd", "fmul", "fmin", "fmax", "fminimum", "fmaximum"]
        }
        Type::Float(_) if b.since(21) => &["fadd", "fmul", "fmin", "fmax"],
        Type::Float(_) => &["fadd", "fmul"],
        _ => return None,
    };
    let (name, vector) = (b.dice.pick(names), Type::vector(ty.clone(), b.length()));
    let mut args = vec![b.value(&vector)];
    if matches!(name, "fadd" | "fmul") {
        args.insert(0, b.operand(ty));
    }
    Some(b.intrinsic(&format!("vector.reduce.{name}"), &[&vector], ty, args))
}

/// `vector.reverse`, or `vector.extract` of a half.
pub fn rearrange(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let len = lanes(ty);
    if b.since(19) && b.dice.chance(50) {
        let args = vec![b.value(ty)];
        return Some(b.intrinsic("vector.reverse", &[ty], ty, args));
    }
    (len <= 16).then(|| {
        let whole = Type::vector(ty.scalar().clone(), 2 * len);
        let args = vec![b.value(&whole), integer(&Type::Int(64), b.dice.pick(&[0, len]).into())];
        b.intrinsic("vector.extract", &[ty, &whole], ty, args)
    })
}

/// The same bits, cut into lanes of another width.
pub fn reinterpret(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let total = width(ty) * lanes(ty);
    let widest = if b.has(Features::WIDE) { 128 } else { 64 };
    let fits = |&element: &u32| {
        element != width(ty)
            && total.is_multiple_of(element)
            && total / element <= 32
            && (1..=widest).contains(&element)
    };
    let element = b.dice.among([1, 8, 16, 32, 64, b.widths[0], total].into_iter().filter(fits))?;
    let from = match total / element {
        1 => Type::Int(element),
        len => Type::vector(Type::Int(element), len),
    };
    let value = b.value(&from);
    Some(b.cast(CastOp::BitCast, value, ty))
}
