//! The allocations that a function may touch, and pointers that stay within them.

use super::{Builder, Features};
use crate::edit::{self, constant, integer};
use irref_ir::{
    Access, Attachments, Attr, Attribute, BinaryOp, CastOp, Constant, Flags, Global, Instruction,
    IntPredicate, Metadata, Name, Op, Operand, Symbol, Type,
};

pub const BYTE: Type = Type::Int(8);
pub const SIZE: Type = Type::Int(64);

/// An array, or a struct of two like fields, that the function knows to be there.
#[derive(Clone)]
pub struct Object {
    pub base: Operand,
    pub element: Type,
    pub len: u32,
    pub align: u32,
    /// Whether accesses name it as a struct, in `getelementptr` and in TBAA.
    pub is_pair: bool,
}

impl Object {
    pub fn size(&self) -> u32 {
        size(&self.element) * self.len
    }

    pub fn ty(&self) -> Type {
        match self.len {
            1 => self.element.clone(),
            _ if self.is_pair => Type::structure(vec![self.element.clone(); 2]),
            len => Type::array(self.element.clone(), len.into()),
        }
    }
}

/// A pointer with room behind it, and what is true of an access through it.
#[derive(Clone)]
pub struct Place {
    pub pointer: Operand,
    pub align: u32,
    pub metadata: Attachments,
}

impl Place {
    pub fn access(&self) -> Access {
        Access { align: Some(self.align.into()), ..Access::default() }
    }
}

pub fn size(ty: &Type) -> u32 {
    edit::width(ty) / 8 * edit::lanes(ty)
}

/// Whether every bit that a store of `ty` writes is defined, so that any other type may read them.
pub fn is_storable(ty: &Type) -> bool {
    edit::width(ty).is_multiple_of(8) && size(ty) <= 64
}

impl Builder<'_, '_, '_> {
    /// The shape of a new object with room for `count` values of type `ty`. Its base is not set.
    pub(super) fn shape(&mut self, ty: &Type, count: u32) -> Object {
        let element = if matches!(size(ty.scalar()), 1 | 2 | 4 | 8) { ty.scalar().clone() } else { BYTE };
        let len = (size(ty) * count / size(&element)).next_power_of_two();
        let len = len * if count > 1 { 1 } else { self.dice.pick(&[1, 2, 2, 4]) };
        let (align, is_pair) = (size(&element), len == 2 && self.dice.chance(50));
        Object { base: edit::zero(&Type::PTR), element, len, align, is_pair }
    }

    /// Gives `object` a home: a parameter, a global or the stack.
    pub(super) fn allocate(&mut self, mut object: Object) -> Object {
        let kind = if self.is_callee { self.dice.pick(&[0, 0, 0, 4]) } else { self.dice.below(6) };
        let param = if kind < 3 { self.pointer_param(&object) } else { None };
        object.base = match param {
            Some(param) => param,
            // A caller's globals could break the promise of a callee's `noalias`.
            None if kind == 3 && !self.is_callee => self.global(&object),
            None => self.on_the_stack(&object),
        };
        self.objects.push(object.clone());
        object
    }

    /// Gives `object` a home that no other object shares, as an argument for a `noalias` parameter needs.
    pub(super) fn allocate_apart(&mut self, mut object: Object) -> Object {
        let param = if self.dice.chance(40) { self.pointer_param(&object) } else { None };
        object.base = param.unwrap_or_else(|| self.on_the_stack(&object));
        self.objects.push(object.clone());
        object
    }

    fn pointer_param(&mut self, object: &Object) -> Option<Operand> {
        let mut attributes = Vec::new();
        if self.uses(Features::ALIASING, 50) {
            attributes.push(Attribute::Flag(Attr::NoAlias));
        }
        let claims = [
            Attribute::Flag(Attr::NoUndef),
            Attribute::Flag(Attr::NonNull),
            Attribute::Align(object.align.into()),
            Attribute::Dereferenceable(object.size().into()),
        ];
        attributes.extend(claims.into_iter().filter(|_| self.uses(Features::ATTRIBUTES, 35)));
        self.add_param(Type::PTR, attributes)
    }

    fn global(&mut self, object: &Object) -> Operand {
        let prefix = if object.is_pair { "pair".into() } else { format!("a{}", object.len) };
        let name = format!("{prefix}.{}.{}", edit::mangled(&object.element), self.dice.below(2));
        let ty = object.ty();
        self.define_global(&name, object.align, Constant::zero(&ty), ty, false)
    }

    pub(super) fn define_global(
        &mut self,
        name: &str,
        align: u32,
        value: Constant,
        ty: Type,
        fixed: bool,
    ) -> Operand {
        let name = Name::from(name);
        if self.module.global(&name).is_none() {
            self.module.globals.push(Global {
                symbol: Symbol { name: name.clone(), align: Some(align.into()), ..Symbol::default() },
                ty,
                constant: fixed,
                externally_initialized: false,
                initializer: Some(value),
            });
        }
        constant(&Type::PTR, Constant::Global(name))
    }

    /// An `alloca` that nothing has been stored to.
    pub(super) fn alloca(&mut self, ty: Type, align: u32) -> Operand {
        let id = self.function.add_local(Type::PTR);
        let op = Op::Alloca { ty, count: None, align: Some(align.into()), address_space: 0 };
        self.prologue.insert(0, Instruction::new(Some(id), op));
        self.function.operand(id)
    }

    fn on_the_stack(&mut self, object: &Object) -> Operand {
        let base = self.alloca(object.ty(), object.align);
        if !self.uses(Features::UNDEF, 50) {
            let op = self.initialization(&Object { base: base.clone(), ..object.clone() });
            self.prologue.push(Instruction::new(None, op));
        }
        base
    }

    /// An instruction that fills `object` with constants.
    pub(super) fn initialization(&mut self, object: &Object) -> Op {
        if object.len == 1 {
            let access = Access { align: Some(object.align.into()), ..Access::default() };
            return Op::Store { value: self.constant(&object.element), pointer: object.base.clone(), access };
        }
        let byte = if self.dice.chance(50) { self.constant(&BYTE) } else { integer(&BYTE, 0) };
        let args =
            vec![object.base.clone(), byte, integer(&SIZE, object.size().into()), integer(&Type::BOOL, 0)];
        self.call_op("llvm.memset.p0.i64", &Type::Void, args, &[])
    }

    /// An object with room for `count` values of type `ty`, most often one that is in use already.
    pub(super) fn object(&mut self, ty: &Type, count: u32) -> Option<Object> {
        if self.confined || !is_storable(ty) {
            return None;
        }
        let puns = self.dice.chance(25);
        let fits =
            |object: &&Object| object.size() >= size(ty) * count && (puns || object.element == *ty.scalar());
        match self.dice.among(self.objects.iter().filter(fits)).cloned() {
            Some(object) if self.objects.len() > 3 || self.dice.chance(70) => Some(object),
            _ => {
                let shape = self.shape(ty, count);
                Some(self.allocate(shape))
            }
        }
    }

    pub(super) fn gep(&mut self, ty: &Type, pointer: Operand, indices: Vec<Operand>) -> Operand {
        self.emit_flagged(
            Op::GetElementPtr { flags: Flags::empty(), ty: ty.clone(), pointer, indices },
            &Type::PTR,
        )
    }

    /// A variable index below `count`.
    pub(super) fn index(&mut self, count: u32) -> Operand {
        let ty = Some(self.int_type()).filter(|ty| (8..=64).contains(&edit::width(ty))).unwrap_or(BYTE);
        let value = self.value(&ty);
        let index = self.plain(BinaryOp::And, value, (1 << count.ilog2()) - 1);
        self.addressing.push(index.value.clone());
        if self.dice.chance(50) { index } else { self.resized(index, &SIZE, CastOp::ZExt) }
    }

    /// The place for a `ty` that is `offset` bytes into `object`.
    pub(super) fn place_at(&mut self, object: &Object, offset: u32, ty: &Type) -> Place {
        let (base, stride) = (object.base.clone(), size(&object.element));
        let index = i64::from(offset / stride);
        let pointer = match self.dice.below(4) {
            _ if offset == 0 => base,
            0..=2 if offset.is_multiple_of(stride) && object.is_pair && index < 2 => {
                self.gep(&object.ty(), base, vec![Operand::int(64, 0), Operand::int(32, index)])
            }
            0 | 1 if offset.is_multiple_of(stride) => {
                self.gep(&object.element, base, vec![Operand::int(64, index)])
            }
            2 => {
                // There and part of the way back.
                let far = self.dice.between(offset, object.size());
                let pointer = self.gep(&BYTE, base, vec![Operand::int(64, far.into())]);
                let indices = vec![Operand::int(64, i64::from(offset) - i64::from(far))];
                let flags = self.dice.pick(&[Flags::empty(), Flags::INBOUNDS | Flags::NUSW]);
                self.emit(Op::GetElementPtr { flags, ty: BYTE, pointer, indices }, &Type::PTR)
            }
            _ => self.gep(&BYTE, base, vec![Operand::int(64, offset.into())]),
        };
        let align = 1 << (offset | object.align).trailing_zeros();
        let is_element = *ty == object.element && offset.is_multiple_of(stride);
        Place { pointer, align, metadata: self.aliasing(object, is_element, Some(offset)) }
    }

    /// A place for a value of type `ty`.
    pub(super) fn place(&mut self, ty: &Type) -> Option<Place> {
        let counter = self.counters.last().filter(|(_, bound)| *bound <= 17 && size(ty).is_power_of_two());
        if let Some((counter, bound)) = counter.cloned()
            && self.dice.chance(75)
        {
            let object = self.object(ty, bound + 1)?;
            let index = if self.dice.chance(25) {
                self.binary(BinaryOp::Add, counter.clone(), integer(&counter.ty, 1))
            } else {
                counter
            };
            let index = self.resized(index, &SIZE, CastOp::ZExt);
            return Some(self.indexed(&object, ty, index));
        }
        let object = self.object(ty, 1)?;
        let room = object.size() - size(ty);
        let mut place = if room >= size(ty) && size(ty).is_power_of_two() && self.dice.chance(25) {
            let index = self.index(object.size() / size(ty));
            self.indexed(&object, ty, index)
        } else {
            let step = if self.dice.chance(10) { 1 } else { size(ty.scalar()) };
            let offset = step * self.dice.between(0, (room / step).min(3));
            self.place_at(&object, offset, ty)
        };
        if self.dice.chance(12) {
            let (other, condition) = (self.place(ty)?, self.value(&Type::BOOL));
            let pointer = self.select(condition, place.pointer, other.pointer);
            place = Place { pointer, align: place.align.min(other.align), metadata: Vec::new() };
        }
        if self.dice.chance(10) {
            place.pointer = self.disguised(place.pointer);
        }
        Some(place)
    }

    fn indexed(&mut self, object: &Object, ty: &Type, index: Operand) -> Place {
        let pointer = self.gep(ty, object.base.clone(), vec![index]);
        let metadata = self.aliasing(object, *ty == object.element, None);
        Place { pointer, align: object.align.min(size(ty)), metadata }
    }

    /// The same pointer, after a detour through memory, an integer or an equal pointer.
    fn disguised(&mut self, pointer: Operand) -> Operand {
        match self.dice.below(4) {
            0 if self.uses(Features::ADDRESSES, 30) => {
                let address = self.cast(CastOp::PtrToInt, pointer, &SIZE);
                self.cast(CastOp::IntToPtr, address, &Type::PTR)
            }
            1 if self.has(Features::ADDRESSES) => {
                let other = self.dice.pick(&self.objects).base;
                let equal = self.icmp(IntPredicate::Eq, pointer.clone(), other.clone());
                self.select(equal, other, pointer)
            }
            _ => {
                let (slot, access) =
                    (self.alloca(Type::PTR, 8), Access { align: Some(8), ..Access::default() });
                self.effect(Op::Store { value: pointer, pointer: slot.clone(), access: access.clone() });
                self.emit(Op::Load { ty: Type::PTR, pointer: slot, access }, &Type::PTR)
            }
        }
    }

    /// TBAA and scopes for an access to `object`. They hold unless arguments of unlike types overlap.
    fn aliasing(&mut self, object: &Object, is_element: bool, offset: Option<u32>) -> Attachments {
        let mut attachments = Attachments::new();
        if self.uses(Features::ALIASING, 70) {
            let text = |text: &str| Metadata::Text(text.into());
            let number = |number: u32| Metadata::Value(Operand::int(64, number.into()));
            let root = edit::node(self.module, vec![text("types")]);
            let mut access = edit::node(self.module, vec![text("char"), root, number(0)]);
            let mut path = None;
            if is_element && object.element != BYTE {
                let name = object.element.to_string();
                access = edit::node(self.module, vec![text(&name), access, number(0)]);
                if let Some(offset) = offset.filter(|_| object.is_pair) {
                    let second = number(size(&object.element));
                    let pair = vec![
                        text(&format!("pair of {name}")),
                        access.clone(),
                        number(0),
                        access.clone(),
                        second,
                    ];
                    path = Some((edit::node(self.module, pair), offset));
                }
            }
            let (base, offset) = path.unwrap_or((access.clone(), 0));
            attachments.push(("tbaa".into(), edit::node(self.module, vec![base, access, number(offset)])));
        }
        // A scope says that the first object and the others do not overlap.
        if !self.is_callee && self.uses(Features::ALIASING, 25) {
            let domain = edit::node(self.module, vec![Metadata::Text("objects".into())]);
            let scope = edit::node(self.module, vec![Metadata::Text("first".into()), domain]);
            let first = &self.objects[0].base;
            if object.base == *first || self.is_own(&object.base) || self.is_own(first) {
                let kind = if object.base == *first { "alias.scope" } else { "noalias" };
                attachments.push((kind.into(), edit::node(self.module, vec![scope])));
            }
        }
        attachments
    }

    /// Whether `base` is the function's own allocation, which no argument or global can overlap.
    fn is_own(&self, base: &Operand) -> bool {
        base.as_local().is_some_and(|id| id.index() >= self.function.params.len())
    }
}
