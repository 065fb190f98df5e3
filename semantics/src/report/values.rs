//! Values as text.

use super::Reading;
use crate::machine::{Event, Verb};
use crate::memory::{Base, BlockId, Storage};
use crate::program::Shape;
use crate::value::{Kind, Scalar, bits_of, float_type};
use irref_ir::{Constant, Type};

impl Reading<'_, '_> {
    /// A constant without its type.
    pub fn value(&self, ty: &Type, scalars: &[Scalar]) -> String {
        let vscale = self.outcome.memory.world.vscale;
        let count = |ty| Shape::scalars(ty, vscale) as usize;
        let (open, close, members) = match ty {
            Type::Vector(_) => ("<", ">", count(ty) as u64),
            Type::Array(array) => ("[", "]", array.len),
            Type::Struct(structure) => ("{ ", " }", structure.fields.len() as u64),
            _ => {
                return scalars
                    .first()
                    .zip(Shape::kind(ty, &self.program.layout))
                    .map(|(&it, kind)| self.scalar(it, kind))
                    .unwrap_or_default();
            }
        };
        if !scalars.is_empty() && scalars.iter().all(|scalar| self.holds(scalar.poison)) {
            return "poison".into();
        }
        let mut rest = scalars;
        let members = (0..members).filter_map(|index| ty.member(index)).map(|ty| {
            let member = rest.split_off(..count(ty)).unwrap_or_default();
            format!("{ty} {}", self.value(ty, member))
        });
        format!("{open}{}{close}", members.collect::<Vec<_>>().join(", "))
    }

    pub fn scalar(&self, scalar: Scalar, kind: Kind) -> String {
        let bits = bits_of(self.model.eval(scalar.bits)).unwrap_or(0.into());
        match kind {
            _ if self.holds(scalar.poison) => "poison".into(),
            Kind::Int(1) => (bits.to_u64() == Some(1)).to_string(),
            Kind::Int(width) => bits.to_signed(width).to_string(),
            Kind::Float(format) => Constant::Float(bits).print(&float_type(format)),
            Kind::Pointer(_) => self.pointer(scalar),
        }
    }

    /// The same, but `undef` for a value that may be anything at each use.
    pub fn open_value(&self, ty: &Type, scalars: &[Scalar]) -> String {
        if !scalars.is_empty() && scalars.iter().all(Scalar::is_undef) {
            "undef".into()
        } else {
            self.value(ty, scalars)
        }
    }

    pub fn pointer(&self, pointer: Scalar) -> String {
        let (memory, id) = (&self.outcome.memory, self.number(pointer.provenance.id));
        let (name, offset) = match memory.handle(self.number(pointer.provenance.handle) as u32).base {
            Base::Own(block) => (self.own_block(block), pointer.bits),
            Base::World | Base::Code(_) if id != 0 => (
                self.world_block(id),
                pointer.bits - memory.world.facts(self.model.eval(pointer.provenance.id)).base,
            ),
            _ if self.number(pointer.bits) == 0 => return "null".into(),
            _ => return format!("inttoptr (i{} {} to ptr)", pointer.width(), self.number(pointer.bits)),
        };
        match self.model.eval(offset).to_i64().unwrap_or(0) {
            0 => format!("&{name}"),
            offset => format!("&{name}{offset:+}"),
        }
    }

    pub fn world_block(&self, id: u64) -> String {
        let world = self.outcome.memory.world;
        if let Some(global) = world.scene.get(id) {
            return format!("@{}", global.name);
        }
        // The others are numbered as they were first met, whatever their ids.
        let mut ids = Vec::new();
        for other in world.blocks().iter().map(|block| self.number(block.id)).take_while(|&other| other != id)
        {
            ids.extend(
                (other != 0 && world.scene.get(other).is_none() && !ids.contains(&other)).then_some(other),
            );
        }
        format!("block{}", ids.len() + 1)
    }

    pub fn own_block(&self, id: BlockId) -> String {
        let block = self.outcome.memory.block(id);
        let global = self
            .outcome
            .globals
            .iter()
            .filter(|(_, pointer)| **pointer == self.outcome.memory.pointer(id))
            .map(|it| it.0)
            .min();
        let local = self
            .program
            .instruction(block.site)
            .and_then(|(function, it)| Some(function.local_name(it.result?)));
        match block.storage {
            Storage::Stack | Storage::Heap => local.unwrap_or_else(|| "copy".into()),
            _ => format!("@{}", global.unwrap_or(&"")),
        }
    }

    pub fn event(&self, event: &Event) -> String {
        let operands: Vec<_> =
            event.operands.iter().map(|&(scalar, kind)| self.scalar(scalar, kind)).collect();
        let address = || format!("{:#x}", self.number(event.operands[0].0.bits));
        match &event.verb {
            Verb::Print => format!("print {:?}", char::from(self.number(event.operands[0].0.bits) as u8)),
            Verb::Format(conversion) => format!("print {} of {}", conversion.escape_ascii(), operands[0]),
            Verb::Call => {
                format!("call {}({})", operands[0].trim_start_matches('&'), operands[1..].join(", "))
            }
            Verb::VolatileLoad => format!("volatile load of {} bytes at {}", operands[1], address()),
            Verb::VolatileStore => format!("volatile store of {} at {}", operands[1..].join(", "), address()),
            Verb::SideEffect => "side effect".into(),
            Verb::Exit => format!("exit({})", operands[0]),
        }
    }
}
