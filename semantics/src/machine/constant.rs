//! LangRef, "Constants" and "Global Variables".

use super::{Machine, Step, Thread};
use crate::choice::Choice;
use crate::memory::{BlockId, Byte, Contents, Fuel, Initial, Storage};
use crate::program::{Entity, Plan};
use crate::value::{Provenance, Scalar, Value, term_of};
use crate::world::number;
use irref_ir::{Constant, Global, Type};
use irref_terms::Term;
use std::cell::OnceCell;

impl<'a> Machine<'a> {
    pub fn constant(&mut self, ty: &Type, constant: &'a Constant) -> Step<Value> {
        let scalar = match constant {
            Constant::Int(bits) | Constant::Float(bits) => term_of(self.kind(ty)?.width(), bits).into(),
            Constant::Global(name) => self.kind(ty).and_then(|_| self.global(name))?,
            Constant::BlockAddress(function, block) => self.block_address(function, *block)?,
            Constant::Null | Constant::Zero | Constant::Undef | Constant::Poison => {
                let uniform = |width| match constant {
                    Constant::Undef => self.choices.undef(Choice::Undef, Term::zero(width)).into(),
                    Constant::Poison => Scalar::poison(width),
                    _ => Term::zero(width).into(),
                };
                return match crate::program::Shape::of(ty, &self.program.layout, self.world.vscale) {
                    Some(shape) => Ok(shape.kinds().map(|kind| uniform(kind.width())).collect()),
                    None => self.unsupported(format_args!("the type `{ty}`")),
                };
            }
            Constant::Aggregate(members) => {
                let mut value = Value::new();
                for (member, index) in members.iter().zip(0..) {
                    value.extend(self.constant(ty.member(index).unwrap_or(ty), member)?);
                }
                return Ok(value);
            }
            Constant::Bytes(bytes) => {
                return Ok(bytes.iter().map(|&it| Term::constant(8, it.into()).into()).collect());
            }
            Constant::Splat(element) => {
                let lanes = self.shape(ty)?.kinds().count();
                return (0..lanes).map(|_| Ok(self.constant(ty.scalar(), element)?[0])).collect();
            }
            Constant::Expr(op) => return self.compute(op, &Plan::None),
            Constant::None => return self.unsupported("a token"),
            Constant::Other(text) => return self.unsupported(format_args!("the constant `{text}`")),
        };
        Ok(Value::from_buf([scalar]))
    }

    /// Each label has an address of its own, which gives access to nothing.
    pub(super) fn block_address(&mut self, function: &'a str, block: irref_ir::BlockId) -> Step<Scalar> {
        let function = self.global(function)?;
        Ok((self.memory.address(function) + self.size(block.0.into())).into())
    }

    /// A pointer to a global.
    pub fn global(&mut self, name: &'a str) -> Step<Scalar> {
        if let Some(&pointer) = self.globals.get(name) {
            return Ok(pointer);
        }
        let position = self.program.position(name);
        let entity = position.map(|position| self.program.members[position].entity);
        let pointer = match (self.world.scene.id(name), position.zip(entity)) {
            (Some(id), _) => {
                let id = Term::constant(Provenance::BITS, id.into());
                let pointer =
                    Scalar { provenance: Provenance::outside(id), ..self.world.facts(id).base.into() };
                match position.zip(entity) {
                    Some((position, Entity::Function(_))) => self.memory.name_code(pointer, position),
                    _ => pointer,
                }
            }
            (_, Some((_, Entity::Alias(alias))))
                if !alias.is_ifunc && !alias.symbol.linkage.is_interposable() =>
            {
                // A cycle of aliases, which no verifier passes, ends here.
                self.globals.insert(name, Scalar::poison(self.memory.pointer_bits()));
                self.deeper(|machine| machine.constant(&Type::PTR, &alias.target))?[0]
            }
            (_, Some((position, Entity::Function(function)))) => {
                let (size, initial) = (self.size(1), Initial::Uniform(Byte::Undef));
                let align = function.symbol.align.unwrap_or(1);
                let block = self.memory.allocate(
                    Storage::Function(position),
                    size,
                    align,
                    initial,
                    Term::TRUE,
                    self.site,
                );
                self.memory.pointer(block)
            }
            (_, Some((position, Entity::Variable(global)))) => {
                let block = self.allocate_variable(global, Initial::Call(number(position)));
                self.globals.insert(name, self.memory.pointer(block));
                self.initialize(block, global, &self.program.members[position].image)?;
                self.memory.pointer(block)
            }
            _ => return self.unsupported(format_args!("`@{name}`, which the linker resolves")),
        };
        self.globals.insert(name, pointer);
        Ok(pointer)
    }

    /// Gives each shared constant its contents, whether or not this program mentions it.
    pub(super) fn define_constants(&mut self) -> Step {
        for (shared, id) in self.world.scene.shared.iter().zip(1..) {
            let own = self.program.position(shared.name).map(|position| &self.program.members[position]);
            let (global, image) = match (own.map(|member| (member.entity, &member.image)), shared.definition)
            {
                (_, None) => continue,
                (Some((Entity::Variable(global), image)), _) if global.initializer.is_some() => {
                    (global, image)
                }
                (_, Some(global)) => (global, &shared.image),
            };
            let block = self.allocate_variable(global, Initial::Uniform(Byte::Undef));
            self.memory.stand_for(block, id);
            self.initialize(block, global, image)?;
        }
        Ok(())
    }

    fn allocate_variable(&mut self, global: &Global, initial: Initial) -> BlockId {
        let size = if global.ty.is_sized() { self.program.layout.alloc_size(&global.ty) } else { 0 };
        let storage = if global.constant { Storage::Constant } else { Storage::Variable };
        self.memory.allocate(
            storage,
            self.size(size),
            self.program.alignment(global),
            initial,
            Term::TRUE,
            self.site,
        )
    }

    fn initialize(&mut self, block: BlockId, global: &'a Global, image: &OnceCell<Contents>) -> Step {
        let Some(initializer) = Entity::Variable(global).initializer() else { return Ok(()) };
        if let Some(image) = image.get() {
            self.memory.block_mut(block).contents = image.clone();
            return Ok(());
        }
        let background = if *initializer == Constant::Undef { Byte::Undef } else { Byte::Data(0) };
        self.memory.block_mut(block).contents = Contents::new(Initial::Uniform(background));
        let (thread, fuel) = (self.thread, std::mem::replace(&mut self.memory.fuel, Fuel::new(i64::MAX)));
        self.thread = Thread { guard: Term::TRUE, ..thread };
        let written = self.deeper(|machine| machine.write_constant(block, 0, &global.ty, initializer));
        self.thread = thread;
        self.memory.fuel = fuel;
        written?;
        let contents = &self.memory.block(block).contents;
        if contents.is_plain() {
            image.get_or_init(|| contents.clone());
        }
        Ok(())
    }

    fn write_constant(&mut self, block: BlockId, offset: u64, ty: &Type, constant: &'a Constant) -> Step {
        let (layout, mut target) = (&self.program.layout, self.memory.all_of(block, Term::TRUE));
        (target.span.at, target.span.len) = (self.size(offset), self.size(layout.store_size(ty)));
        match (ty, constant) {
            (_, Constant::Zero | Constant::Null) => {}
            (_, Constant::Undef) if target.span.len == self.memory.block(block).size && offset == 0 => {
                self.memory.block_mut(block).contents = Contents::new(Initial::Uniform(Byte::Undef))
            }
            (_, Constant::Undef) => self.memory.fill(&target, Byte::Undef),
            (_, Constant::Poison) => self.memory.fill(&target, Byte::Poison),
            (_, Constant::Bytes(bytes)) => self.memory.store_data(&target, bytes),
            (Type::Array(array), Constant::Aggregate(members)) => {
                let offsets = (0..).map(|i| offset + i * layout.alloc_size(&array.element));
                for (member, at) in members.iter().zip(offsets) {
                    self.write_constant(block, at, &array.element, member)?;
                }
            }
            (Type::Struct(structure), Constant::Aggregate(members)) => {
                for ((member, field), at) in
                    members.iter().zip(&structure.fields).zip(layout.field_offsets(structure))
                {
                    self.write_constant(block, offset + at, field, member)?;
                }
            }
            _ => {
                let (shape, value) = (self.shape(ty)?, self.constant(ty, constant)?);
                self.write_value(&target, &shape, &value);
            }
        }
        Ok(())
    }
}
