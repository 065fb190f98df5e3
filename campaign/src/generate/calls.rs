//! Calls: to intrinsics, to unknown functions, to functions written on the spot, and to the C library.

use super::objects::{BYTE, Object, SIZE};
use super::{Builder, Features, integers, memory};
use crate::edit::{self, constant, integer, mangled};
use irref_ir::{
    Attr, Attribute, Call, Captures, CastOp, Constant, FunctionType, Linkage, MemoryEffects, ModRef, Name,
    Op, Operand, Type,
};

const INT: Type = Type::Int(32);
const RETURNS: [Attribute; 2] = [Attribute::Flag(Attr::NoUnwind), Attribute::Flag(Attr::WillReturn)];

fn intrinsic_name(name: &str, overloads: &[&Type]) -> String {
    overloads.iter().fold(format!("llvm.{name}"), |name, ty| name + "." + &mangled(ty))
}

impl Builder<'_, '_, '_> {
    /// A call of `name`, which is declared with `attributes` unless the module has it.
    pub(super) fn call_op(
        &mut self,
        name: &str,
        result: &Type,
        args: Vec<Operand>,
        attributes: &[Attribute],
    ) -> Op {
        let name = Name::from(name);
        let call = Call::direct(name.clone(), result.clone(), args);
        edit::declare(self.module, &name, &call.ty, attributes);
        Op::Call(call.into())
    }

    pub(super) fn intrinsic(
        &mut self,
        name: &str,
        overloads: &[&Type],
        result: &Type,
        args: Vec<Operand>,
    ) -> Operand {
        let mut op = self.call_op(&intrinsic_name(name, overloads), result, args, &[]);
        if let Op::Call(call) = &mut op {
            call.result_attributes.extend(self.value_claim(result, 12));
        }
        self.emit_flagged(op, result)
    }

    pub(super) fn void_intrinsic(&mut self, name: &str, overloads: &[&Type], args: Vec<Operand>) {
        let op = self.call_op(&intrinsic_name(name, overloads), &Type::Void, args, &[]);
        self.effect(op);
    }
}

fn memory_effects(argument: ModRef) -> Attribute {
    let none = ModRef::empty();
    Attribute::Memory(MemoryEffects { argument, inaccessible: none, errno: none, other: none })
}

/// The result of a function that the module only declares.
pub fn unknown(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let from = b.any_type();
    let args = vec![b.value(&from)];
    let (kind, attributes) = match b.dice.below(3) {
        0 => ("pure", [&RETURNS[..], &[memory_effects(ModRef::empty())]].concat()),
        1 => ("total", RETURNS.to_vec()),
        _ => ("opaque", Vec::new()),
    };
    let mut op = b.call_op(&format!("{kind}.{}.{}", mangled(ty), mangled(&from)), ty, args, &attributes);
    op.call_mut()?.result_attributes.extend(b.value_claim(ty, 20));
    Some(b.emit(op, ty))
}

/// A value that has another use, which many rewrites must take into account.
pub fn observed(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let value = b.derived(ty);
    let seen = b.dice.recent(b.pool.iter().filter(|value| edit::is_number(&value.ty)))?.clone();
    let op = b.call_op(&format!("use.{}", mangled(&seen.ty)), &Type::Void, vec![seen], &[]);
    b.effect(op);
    Some(value)
}

/// A call that is given a pointer, and then a value.
pub fn after_escape(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let pointer = b.place(ty)?.pointer;
    let (name, effects) = match b.dice.below(3) {
        0 => ("reads", vec![memory_effects(ModRef::READ)]),
        1 => ("writes", vec![memory_effects(ModRef::all())]),
        _ => ("escape", Vec::new()),
    };
    let mut op = b.call_op(name, &Type::Void, vec![pointer], &effects);
    if b.uses(Features::ATTRIBUTES, 40) {
        let none = Captures::empty();
        op.call_mut()?.args[0].attributes.push(Attribute::Captures { other: none, ret: none });
    }
    b.effect(op);
    memory::load(b, ty)
}

/// A call of a new internal function.
pub fn defined(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let name = format!("{}.callee{}", b.function.name(), b.function.locals.len());
    if b.is_callee || !b.has_room() || b.module.function(&name).is_some() {
        return None;
    }
    let mut writer = Builder::new(b.module, &name, b.mix, b.dice);
    (writer.is_callee, writer.depth) = (true, 2);
    (writer.widths, writer.floats, writer.lengths) = (b.widths, b.floats, b.lengths);
    writer.write_body(ty.clone());
    let Builder { function: mut callee, objects, .. } = writer;
    callee.symbol.linkage = Linkage::Internal;
    if b.dice.chance(40) {
        callee.attributes.push(Attribute::Flag(Attr::NoInline));
    }
    let mut numbered = callee.clone();
    crate::reduce::renumber(&mut numbered);
    b.module.functions.push(numbered);

    let mut args = Vec::new();
    for (index, ty) in callee.param_types().enumerate() {
        let is_param = |object: &&Object| object.base.as_local().is_some_and(|id| id.index() == index);
        args.push(match objects.iter().find(is_param) {
            Some(object) => b.allocate_apart(object.clone()).base,
            None => b.operand(ty),
        });
    }
    let mut call = Call::direct(name.into(), ty.clone(), args);
    // The attributes that the ABI depends on must be the same at both ends.
    let abi = |attributes: &[Attribute]| {
        let extends =
            |attribute: &&Attribute| matches!(attribute, Attribute::Flag(Attr::SignExt | Attr::ZeroExt));
        attributes.iter().filter(extends).cloned().collect()
    };
    call.result_attributes = abi(&callee.result_attributes);
    call.args.iter_mut().zip(&callee.params).for_each(|(arg, param)| arg.attributes = abi(param));
    Some(b.emit(Op::Call(call.into()), ty))
}

/// A call that does not return.
pub fn stop(b: &mut Builder) {
    if b.uses(Features::LIBC, 70) {
        let args = vec![b.operand(&INT)];
        let op = b.call_op("exit", &Type::Void, args, &[]);
        b.effect(op);
    } else if b.has(Features::INTRINSICS) {
        b.void_intrinsic("trap", &[], Vec::new());
    }
}

pub fn after_printing(b: &mut Builder, ty: &Type) -> Option<Operand> {
    print(b);
    Some(b.derived(ty))
}

pub fn print(b: &mut Builder) {
    let int = b.int_type();
    let (value, extend) = (b.value(&int), integers::extension(b));
    let value = b.resized(value, &INT, extend);
    let (name, format) = b.dice.pick(&[("decimal", "%d\n"), ("hexadecimal", "%x "), ("character", "%c")]);
    let op = if b.dice.chance(25) {
        b.call_op("putchar", &INT, vec![value], &[])
    } else {
        let text = Constant::Bytes([format.as_bytes(), b"\0"].concat().into());
        let format = b.define_global(name, 1, text, Type::array(BYTE, format.len() as u64 + 1), true);
        let mut call = Call::direct("printf".into(), INT, vec![format, value]);
        call.ty = FunctionType { result: INT, params: vec![Type::PTR], variadic: true }.into();
        edit::declare(b.module, &"printf".into(), &call.ty, &[]);
        Op::Call(call.into())
    };
    b.emit(op, &INT);
    // What the call returns depends on the stream.
    b.pool.pop();
}

/// Whether two runs of bytes differ.
pub fn compare_memory(b: &mut Builder, ty: &Type) -> Option<Operand> {
    ty.is_int().then_some(())?;
    let len = b.dice.pick(&[1, 2, 3, 4, 4, 7, 8]);
    let args = vec![b.object(&BYTE, len)?.base, b.object(&BYTE, len)?.base, integer(&SIZE, len.into())];
    let op = b.call_op("memcmp", &INT, args, &[]);
    let order = b.emit(op, &INT);
    // Only the sign of the result is specified.
    b.pool.pop();
    let predicate = b.dice.pick(&[irref_ir::IntPredicate::Eq, irref_ir::IntPredicate::Slt]);
    let test = b.icmp(predicate, order, constant(&INT, Constant::zero(&INT)));
    Some(b.resized(test, ty, CastOp::ZExt))
}

/// `strlen`, `strcmp` or `memchr`, on a constant string from a variable position on.
pub fn search_string(b: &mut Builder, ty: &Type) -> Option<Operand> {
    (ty.is_int() && !b.confined).then_some(())?;
    let string = |b: &mut Builder| {
        let (name, text) =
            b.dice.pick(&[("word", b"abcab\0\0\0"), ("words", b"a\0bc\0ab\0"), ("high", b"\xffa\x80bcda\0")]);
        let start = b.define_global(name, 1, Constant::Bytes(text[..].into()), Type::array(BYTE, 8), true);
        let index = if b.dice.chance(50) { b.index(4) } else { integer(&SIZE, b.dice.below(4) as i128) };
        b.gep(&BYTE, start, vec![index])
    };
    let first = string(b);
    let (name, result, args) = match b.dice.below(3) {
        0 => ("strlen", SIZE, vec![first]),
        1 => ("strcmp", INT, vec![first, string(b)]),
        _ => ("memchr", Type::PTR, vec![first, b.operand(&INT), integer(&SIZE, b.dice.below(5) as i128)]),
    };
    let op = b.call_op(name, &result, args, &[]);
    let mut value = b.emit(op, &result);
    if result != SIZE {
        b.pool.pop();
        value = b.icmp(irref_ir::IntPredicate::Eq, value, edit::zero(&result));
    }
    Some(b.resized(value, ty, CastOp::ZExt))
}
