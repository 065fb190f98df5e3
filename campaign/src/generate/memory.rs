//! Forms that read and write memory.

use super::objects::{BYTE, Object, Place, SIZE, is_storable, size};
use super::{Builder, Features, integers, vectors};
use crate::edit::{self, integer};
use irref_ir::{Access, Attribute, BinaryOp, CastOp, CmpXchg, Constant, Op, Operand, Ordering, RmwOp, Type};

pub fn load_from(b: &mut Builder, place: Place, ty: &Type) -> Operand {
    let access = place.access();
    let value = b.emit(Op::Load { ty: ty.clone(), pointer: place.pointer, access }, ty);
    let claims = b.load_metadata(ty);
    b.last_instruction().metadata = [place.metadata, claims].concat();
    value
}

pub fn store_to(b: &mut Builder, place: Place, value: Operand) {
    let access = place.access();
    b.effect(Op::Store { value, pointer: place.pointer, access });
    b.last_instruction().metadata = place.metadata;
}

pub fn load(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let place = b.place(ty)?;
    Some(load_from(b, place, ty))
}

pub fn after_store(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let stored = if b.dice.chance(70) && is_storable(ty) { ty.clone() } else { b.any_type() };
    let place = b.place(&stored)?;
    let value = match b.dice.below(4) {
        0 => {
            let old = load_from(b, place.clone(), &stored);
            b.around(&old, &stored)
        }
        _ => b.operand(&stored),
    };
    store_to(b, place, value);
    Some(b.derived(ty))
}

/// `memset`, `memcpy` or `memmove`, and then a value.
pub fn after_bulk_operation(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let element = b.scalar_type();
    let target = b.object(&element, 2)?;
    let source = b.object(&element, 2)?;
    let room = target.size().min(source.size());
    let len = if b.dice.chance(50) { room } else { b.dice.between(0, room) };
    let [to, from] = [&target, &source].map(|object| {
        let offset = if b.dice.chance(50) { 0 } else { b.dice.between(0, object.size() - len) };
        b.place_at(object, offset, &BYTE).pointer
    });
    let len = if len > 1 && b.dice.chance(20) { b.index(len) } else { integer(&SIZE, len.into()) };
    let (len, volatile) = (b.resized(len, &SIZE, CastOp::ZExt), integer(&Type::BOOL, 0));
    if b.dice.chance(35) {
        let byte = b.operand(&BYTE);
        b.void_intrinsic("memset", &[&Type::PTR, &SIZE], vec![to, byte, len, volatile]);
    } else {
        let name = if target.base == source.base || b.dice.chance(20) { "memmove" } else { "memcpy" };
        b.void_intrinsic(name, &[&Type::PTR, &Type::PTR, &SIZE], vec![to, from, len, volatile]);
    }
    Some(load(b, ty).unwrap_or_else(|| b.derived(ty)))
}

/// A value that is computed while a stack slot is alive.
pub fn with_temporary(b: &mut Builder, ty: &Type) -> Option<Operand> {
    (!b.confined && is_storable(ty)).then_some(())?;
    let shape = b.shape(ty, 1);
    let object = Object { base: b.alloca(shape.ty(), shape.align), ..shape };
    // The printer adds the size that LLVM wanted before release 22.
    b.void_intrinsic("lifetime.start", &[&Type::PTR], vec![object.base.clone()]);
    let op = b.initialization(&object);
    b.effect(op);
    b.objects.push(object.clone());
    let value = after_store(b, ty).and_then(|_| load(b, ty));
    b.objects.retain(|other| other.base != object.base);
    b.void_intrinsic("lifetime.end", &[&Type::PTR], vec![object.base]);
    value
}

/// The same computation on neighbouring elements, which are then stored or summed.
pub fn unrolled(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let (count, from) = (b.dice.pick(&[2, 4, 4, 8]), b.scalar_type());
    let source = b.object(&from, count).filter(|_| b.has_room())?;
    let inputs = (0..count).map(|index| {
        let place = b.place_at(&source, index * size(&from), &from);
        load_from(b, place, &from)
    });
    let inputs = inputs.collect();
    let results = vectors::in_parallel(b, ty, inputs);
    let Some(target) = b.object(ty, count).filter(|_| b.dice.chance(60)) else {
        return vectors::chain(b, results);
    };
    for (index, result) in (0..).zip(results) {
        let place = b.place_at(&target, index * size(ty), ty);
        store_to(b, place, result);
    }
    Some(b.leaf(ty))
}

/// A load from a constant table at a variable index.
pub fn look_up(b: &mut Builder, ty: &Type) -> Option<Operand> {
    (!b.confined && is_storable(ty) && size(ty).is_power_of_two() && size(ty) <= 8).then_some(())?;
    let len = b.dice.pick(&[2, 4, 4, 8]);
    let elements = (0..len).map(|_| b.constant(ty).as_constant().cloned()).collect::<Option<_>>()?;
    let name = format!("{}.table{}", b.function.name(), b.function.locals.len());
    b.module.global(&name).is_none().then_some(())?;
    let whole = Type::array(ty.clone(), len.into());
    let table = b.define_global(&name, size(ty), Constant::Aggregate(elements), whole.clone(), true);
    let index = b.index(len);
    let pointer = match b.dice.chance(50) {
        true => b.gep(&whole, table, vec![integer(&SIZE, 0), index]),
        false => b.gep(ty, table, vec![index]),
    };
    Some(load_from(b, Place { pointer, align: size(ty), metadata: Vec::new() }, ty))
}

pub fn atomic(b: &mut Builder, ty: &Type) -> Option<Operand> {
    use RmwOp::*;
    matches!(ty, Type::Int(8 | 16 | 32 | 64)).then_some(())?;
    let place = b.place(ty).filter(|place| place.align >= size(ty))?;
    let (op, value) =
        (b.dice.pick(&[Xchg, Add, Sub, And, Nand, Or, Xor, Max, Min, UMax, UMin]), b.operand(ty));
    let access = Access { ordering: Some(Ordering::Monotonic), ..place.access() };
    Some(b.emit(Op::AtomicRmw { op, pointer: place.pointer, value, access }, ty))
}

/// A call of `llvm.masked.NAME` that moves a `ty` to `place`, or from it if there is a `result`.
fn masked_access(b: &mut Builder, name: &str, place: Place, ty: &Type, result: &Type) -> Option<Op> {
    let name = format!("llvm.masked.{name}.{}.{}", edit::mangled(ty), edit::mangled(&place.pointer.ty));
    let (value, mask) = (b.operand(ty), b.operand(&ty.with_scalar(Type::BOOL)));
    // LLVM 22 moved the alignment from an argument to an attribute.
    let align = (!b.since(22)).then(|| Operand::int(32, place.align.into()));
    let mut args: Vec<Operand> = [place.pointer].into_iter().chain(align).chain([mask]).collect();
    let stores = *result == Type::Void;
    args.insert(if stores { 0 } else { args.len() }, value);
    let mut op = b.call_op(&name, result, args, &[]);
    if b.since(22) {
        op.call_mut()?.args[usize::from(stores)].attributes.push(Attribute::Align(place.align.into()));
    }
    Some(op)
}

/// A masked load, at times after a masked store.
pub fn masked(b: &mut Builder, ty: &Type) -> Option<Operand> {
    size(ty.scalar()).is_power_of_two().then_some(())?;
    if b.dice.chance(50) {
        let place = b.place(ty)?;
        let store = masked_access(b, "store", place, ty, &Type::Void)?;
        b.effect(store);
    }
    let place = b.place(ty)?;
    let load = masked_access(b, "load", place, ty, ty)?;
    Some(b.emit(load, ty))
}

/// A pointer that need not be valid.
fn any_pointer(b: &mut Builder) -> Option<Operand> {
    let (ty, index) = (b.scalar_type(), b.int_type());
    let mut pointer = b.object(&ty, 1)?.base;
    while b.dice.chance(55) && b.has_room() {
        let offset =
            if b.dice.chance(40) { integer(&SIZE, b.dice.below(4) as i128) } else { b.value(&index) };
        let stride = b.dice.pick(&[BYTE, ty.clone()]);
        pointer = b.gep(&stride, pointer, vec![offset]);
    }
    if b.uses(Features::INTRINSICS, 10) {
        let args = vec![pointer, integer(&SIZE, -1 << b.dice.between(1, 5))];
        pointer = b.intrinsic("ptrmask", &[&Type::PTR, &SIZE], &Type::PTR, args);
    }
    Some(pointer)
}

pub fn compare_pointers(b: &mut Builder, ty: &Type) -> Option<Operand> {
    (*ty == Type::BOOL).then_some(())?;
    let lhs = any_pointer(b)?;
    let rhs = if b.dice.chance(25) { edit::zero(&Type::PTR) } else { any_pointer(b)? };
    Some(integers::compare_values(b, lhs, rhs))
}

/// The difference of two addresses.
pub fn distance(b: &mut Builder, ty: &Type) -> Option<Operand> {
    ty.is_int().then_some(())?;
    let (lhs, rhs) = (any_pointer(b)?, any_pointer(b)?);
    let (lhs, rhs) = (b.cast(CastOp::PtrToInt, lhs, &SIZE), b.cast(CastOp::PtrToInt, rhs, &SIZE));
    let distance = b.binary(BinaryOp::Sub, lhs, rhs);
    Some(b.resized(distance, ty, CastOp::SExt))
}

/// A `cmpxchg`: the old value, or one that depends on whether it was as expected.
pub fn exchange(b: &mut Builder, ty: &Type) -> Option<Operand> {
    matches!(ty, Type::Int(8 | 16 | 32 | 64)).then_some(())?;
    let place = b.place(ty).filter(|place| place.align >= size(ty))?;
    let (expected, new) = (b.operand(ty), b.operand(ty));
    let access = Access { ordering: Some(Ordering::Monotonic), ..place.access() };
    let (pointer, failure_ordering) = (place.pointer, Ordering::Monotonic);
    let exchange = CmpXchg { pointer, expected, new, weak: false, access, failure_ordering };
    let aggregate = b.emit(Op::CmpXchg(exchange.into()), &Type::structure(vec![ty.clone(), Type::BOOL]));
    let old = b.emit(Op::ExtractValue { aggregate: aggregate.clone(), indices: vec![0] }, ty);
    if b.dice.chance(50) {
        return Some(old);
    }
    let (succeeded, other) =
        (b.emit(Op::ExtractValue { aggregate, indices: vec![1] }, &Type::BOOL), b.operand(ty));
    Some(b.select(succeeded, old, other))
}

/// A load through a pointer that depends on the path taken, which may have written memory too.
pub fn after_paths_meet(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.may_branch()?;
    let (first, second, condition) = (b.place(ty)?, b.place(ty)?, b.value(&Type::BOOL));
    let align = first.align.min(second.align);
    let pointer = b.only_if(condition, first.pointer.clone(), |b| {
        if b.dice.chance(60) {
            let (place, value) = (b.dice.pick(&[first, second.clone()]), b.operand(ty));
            store_to(b, place, value);
        }
        second.pointer
    });
    Some(load_from(b, Place { pointer, align, metadata: Vec::new() }, ty))
}

/// A masked gather from one object, at times after a scatter to it.
pub fn scattered(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let element = ty.scalar();
    let object = b.object(element, 4).filter(|_| size(element).is_power_of_two())?;
    let (pointers, indices) = (ty.with_scalar(Type::PTR), ty.with_scalar(SIZE));
    let access = |b: &mut Builder, name: &str, result: &Type| {
        let drawn = (0..edit::lanes(ty)).map(|_| edit::int(64, b.dice.below(4) as i128)).collect();
        let indices = vec![edit::constant(&indices, Constant::Aggregate(drawn))];
        let op = Op::GetElementPtr {
            flags: Default::default(),
            ty: element.clone(),
            pointer: object.base.clone(),
            indices,
        };
        let place = Place {
            pointer: b.emit(op, &pointers),
            align: object.align.min(size(element)),
            metadata: Vec::new(),
        };
        masked_access(b, name, place, ty, result)
    };
    if b.dice.chance(50) {
        let scatter = access(b, "scatter", &Type::Void)?;
        b.effect(scatter);
    }
    let gather = access(b, "gather", ty)?;
    Some(b.emit(gather, ty))
}
