//! Small edits to IR, shared by the generator, the mutator and the reducer.

use irref_ir::{
    Attribute, Bits, Constant, Function, FunctionType, Metadata, MetadataId, Module, Name, Node, Op, Operand,
    Type,
};
use num_bigint::BigInt;
use num_traits::ToPrimitive;
use std::sync::Arc;

/// The bits of a scalar, or of one element of a vector.
pub fn width(ty: &Type) -> u32 {
    match ty.scalar() {
        Type::Int(width) => *width,
        Type::Float(kind) => kind.bits(),
        _ => 64,
    }
}

/// The length of a vector, and 1 for any other type.
pub fn lanes(ty: &Type) -> u32 {
    ty.as_vector().map_or(1, |vector| vector.len)
}

/// `value` in two's complement at `width` bits.
pub fn bits(width: u32, value: i128) -> Bits {
    match i64::try_from(value) {
        Ok(value) => Bits::signed(width, value),
        Err(_) => (BigInt::from(value) & ((BigInt::from(1) << width) - 1u8)).into_parts().1.into(),
    }
}

pub fn int(width: u32, value: i128) -> Constant {
    Constant::Int(bits(width, value))
}

pub fn constant(ty: &Type, value: Constant) -> Operand {
    Operand::constant(ty.clone(), value)
}

pub fn zero(ty: &Type) -> Operand {
    constant(ty, Constant::zero(ty))
}

/// A scalar, or a vector with `element` in every lane.
pub fn splat(ty: &Type, element: Constant) -> Operand {
    constant(ty, if ty.as_vector().is_some() { Constant::Splat(element.into()) } else { element })
}

/// An integer, or a vector with that integer in every lane.
pub fn integer(ty: &Type, value: i128) -> Operand {
    splat(ty, int(width(ty), value))
}

/// Whether `ty` is an integer, a float or a vector of either.
pub fn is_number(ty: &Type) -> bool {
    ty.scalar().is_int() || ty.scalar().is_float()
}

pub fn is_constant(operand: &Operand) -> bool {
    operand.as_constant().is_some()
}

/// The integers in a scalar or vector constant, sign-extended.
pub fn integers(operand: &Operand) -> Vec<i128> {
    let elements = match operand.as_constant() {
        Some(Constant::Aggregate(elements)) => elements,
        Some(Constant::Splat(element)) => std::slice::from_ref(&**element),
        Some(scalar) => std::slice::from_ref(scalar),
        None => &[],
    };
    let number = |element: &Constant| match element {
        Constant::Int(bits) => bits.to_signed(width(&operand.ty)).to_i128(),
        _ => None,
    };
    elements.iter().filter_map(number).collect()
}

/// A reference to a metadata node with these items, which is added unless the module has it.
pub fn node(module: &mut Module, items: Vec<Metadata>) -> Metadata {
    let node = Node { distinct: false, kind: None, items, labels: Default::default() };
    let id = module.metadata.iter().find(|(_, known)| ***known == node).map(|(id, _)| *id);
    Metadata::Ref(id.unwrap_or_else(|| {
        let id = MetadataId(module.metadata.last_key_value().map_or(0, |(id, _)| id.0 + 1));
        module.metadata.insert(id, node.into());
        id
    }))
}

/// Declares a function unless the module has it.
pub fn declare(module: &mut Module, name: &Name, ty: &FunctionType, attributes: &[Attribute]) {
    if module.function(name).is_none() {
        let function = Function { attributes: attributes.to_vec(), ..Function::new(name.clone(), ty) };
        // In front, where the next search finds it soon.
        module.functions.insert(0, function);
    }
}

/// How a type is written in the name of an overloaded intrinsic.
pub fn mangled(ty: &Type) -> String {
    match ty {
        Type::Float(irref_ir::FloatKind::BFloat) => "bf16".into(),
        Type::Float(kind) => format!("f{}", kind.bits()),
        Type::Ptr(space) => format!("p{space}"),
        Type::Vector(vector) => {
            format!("{}v{}{}", if vector.scalable { "nx" } else { "" }, vector.len, mangled(&vector.element))
        }
        other => other.to_string(),
    }
}

/// Every type that a value of `function` has, once each.
pub fn value_types(function: &Function) -> Vec<Type> {
    let operands = function.instructions().flat_map(|instruction| instruction.op.operands());
    let mut types = Vec::new();
    for ty in operands.map(|operand| &operand.ty).chain(function.param_types()) {
        if !types.contains(ty) {
            types.push(ty.clone());
        }
    }
    types
}

/// A change to the scalar and vector types throughout a function.
#[derive(Clone, Debug)]
pub enum Retyping {
    /// One scalar type for another, within vectors too.
    Scalar { from: Type, to: Type },
    /// One vector length for another. `None` stands for scalars.
    Length { from: Option<u32>, to: Option<u32> },
}

impl Retyping {
    fn ty(&self, ty: &Type) -> Type {
        match (self, ty) {
            (_, Type::Struct(structure)) if structure.name.is_none() => {
                Type::structure(structure.fields.iter().map(|field| self.ty(field)).collect())
            }
            (Retyping::Scalar { from, to }, _) if ty.scalar() == from => ty.with_scalar(to.clone()),
            (Retyping::Length { from, to }, _)
                if ty.as_vector().map(|vector| vector.len) == *from && is_number(ty) =>
            {
                to.map_or_else(|| ty.scalar().clone(), |len| Type::vector(ty.scalar().clone(), len))
            }
            _ => ty.clone(),
        }
    }

    fn operand(&self, operand: &mut Operand) {
        let ty = self.ty(&operand.ty);
        if ty != operand.ty {
            *operand = match operand.as_constant() {
                Some(value) => constant(&ty, convert(value, &operand.ty, &ty)),
                None => Operand { ty, value: operand.value.clone() },
            };
        }
    }

    fn call(&self, module: &mut Module, call: &mut irref_ir::Call) {
        let Some(name) = call.callee_name().filter(|name| name.starts_with("llvm.")).cloned() else { return };
        let old = call.ty.clone();
        let is_overloaded = |ty: &Type| name.split('.').any(|part| part == mangled(ty));
        let changes =
            old.params.iter().chain([&old.result]).any(|ty| is_overloaded(ty) && self.ty(ty) != *ty);
        // Sizes, offsets and indices have types of their own.
        let is_rigid = old.params.iter().any(|ty| ty.scalar().is_ptr())
            || name.starts_with("llvm.vector.") && !name.starts_with("llvm.vector.re");
        if !changes || is_rigid {
            return;
        }
        for arg in &mut call.args {
            // So do the flag of `llvm.abs` and its like.
            if is_overloaded(&arg.value.ty) || !is_constant(&arg.value) || !arg.value.ty.is_int() {
                self.operand(&mut arg.value);
            }
        }
        let params = call.args.iter().map(|arg| arg.value.ty.clone()).collect();
        call.ty = Arc::new(FunctionType { result: self.ty(&old.result), params, variadic: old.variadic });
        let respell = |part: &str| match old.params.iter().chain([&old.result]).find(|ty| mangled(ty) == part)
        {
            Some(ty) => mangled(&self.ty(ty)),
            None => part.to_owned(),
        };
        let name: Name = name.split('.').map(respell).collect::<Vec<_>>().join(".").into();
        declare(module, &name, &call.ty, &[]);
        call.callee = constant(&Type::PTR, Constant::Global(name));
        call.result_attributes.retain(|attribute| matches!(attribute, Attribute::Flag(_)));
    }

    /// Changes `function`, and declares in `module` the intrinsics that it then needs. The result may be
    /// invalid, as when an extension no longer widens.
    pub fn apply(&self, module: &mut Module, function: &mut Function) {
        let signature =
            function.params.iter_mut().zip(&function.locals).map(|(list, local)| (list, &local.ty));
        for (attributes, ty) in signature.chain([(&mut function.result_attributes, &function.result)]) {
            if self.ty(ty) != *ty {
                attributes.retain(|attribute| *attribute == Attribute::Flag(irref_ir::Attr::NoUndef));
            }
        }
        function.result = self.ty(&function.result);
        function.locals.iter_mut().for_each(|local| local.ty = self.ty(&local.ty));
        for instruction in function.instructions_mut() {
            instruction.metadata.retain(|(kind, _)| &**kind != "range");
            match &mut instruction.op {
                Op::Call(call) => self.call(module, call),
                Op::ShuffleVector { lhs, rhs, mask } => {
                    [&mut *lhs, rhs].into_iter().for_each(|operand| self.operand(operand));
                    if let Retyping::Length { .. } = self {
                        self.operand(mask);
                    }
                    wrap_mask(mask, 2 * lanes(&lhs.ty));
                }
                Op::Switch { value, cases, .. } => {
                    let from = value.ty.clone();
                    self.operand(value);
                    for (case, _) in cases {
                        if let Constant::Int(new) = convert(&Constant::Int(case.clone()), &from, &value.ty) {
                            *case = new;
                        }
                    }
                }
                op => {
                    op.operands_mut().for_each(|operand| self.operand(operand));
                    if let Op::Cast { to: ty, .. } | Op::Phi { ty, .. } | Op::Load { ty, .. } = op {
                        *ty = self.ty(ty);
                    }
                }
            }
        }
    }
}

/// Brings each index of a shuffle's mask below `limit`.
pub fn wrap_mask(mask: &mut Operand, limit: u32) {
    if let Some(Constant::Aggregate(elements)) = mask.as_constant() {
        let wrap = |element: &Constant| match element {
            Constant::Int(index) => int(32, (index.to_u64().unwrap_or(0) % u64::from(limit)).into()),
            other => other.clone(),
        };
        *mask = constant(&mask.ty, Constant::Aggregate(elements.iter().map(wrap).collect()));
    }
}

/// The constant of type `to` that plays the part that `value` plays at type `from`.
fn convert(value: &Constant, from: &Type, to: &Type) -> Constant {
    match (value, from, to) {
        (Constant::Undef | Constant::Poison, ..) => value.clone(),
        (_, _, Type::Vector(vector)) if !vector.scalable => {
            let element = |lane: u32| match from {
                Type::Vector(_) => value.member((lane % lanes(from)) as usize, from.scalar()),
                _ => Some(value.clone()),
            };
            let element =
                |lane| convert(&element(lane).unwrap_or(Constant::Poison), from.scalar(), to.scalar());
            Constant::Aggregate((0..vector.len).map(element).collect())
        }
        (_, Type::Vector(_), _) if to.as_vector().is_none() => {
            convert(&value.member(0, from.scalar()).unwrap_or(Constant::Poison), from.scalar(), to)
        }
        _ if from == to => value.clone(),
        (Constant::Int(old), &Type::Int(from), &Type::Int(to)) => {
            let number = old.to_signed(from).to_i128().unwrap_or(-1);
            let (old_max, new_max) = (i128::MAX >> (128 - from.min(128)), i128::MAX >> (128 - to.min(128)));
            int(
                to,
                match number {
                    -1..=1 => number,
                    _ if number == old_max => new_max,
                    _ if number == !old_max => !new_max,
                    _ if number == i128::from(from) - 1 => i128::from(to) - 1,
                    _ if number == i128::from(from) => to.into(),
                    _ => number,
                },
            )
        }
        // Zeros keep their sign; other floats have no counterpart that is worth the trouble.
        (Constant::Float(old), Type::Float(from), Type::Float(to)) => {
            let negative = old.significant_bits() == u64::from(from.bits());
            Constant::Float(bits(to.bits(), i128::from(negative) << (to.bits() - 1)))
        }
        _ => Constant::zero(to),
    }
}
