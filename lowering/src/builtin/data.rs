//! Lays out the initializers of global variables.

use super::memory::member_at;
use super::select::Selected;
use irref_ir::{CastOp, Constant, DataLayout, Name, Op, Operand, Type};

/// The bytes of an initializer, which zeros follow, and the addresses in it.
#[derive(Default)]
pub struct Data {
    pub bytes: Vec<u8>,
    /// The offset of each address, its symbol, and the offset from that.
    pub addresses: Vec<(usize, Name, i64)>,
}

/// Past this the linker would refuse the object anyway.
const MAX_SIZE: u64 = 1 << 26;

impl Data {
    pub fn new(layout: &DataLayout, ty: &Type, constant: &Constant) -> Selected<Data> {
        if layout.alloc_size(ty) > MAX_SIZE {
            return Err(format!("a global of type `{ty}`"));
        }
        let mut data = Data::default();
        data.put(layout, 0, ty, constant)
            .ok_or_else(|| format!("the initializer `{}`", constant.print(ty)))?;
        Ok(data)
    }

    fn put(&mut self, layout: &DataLayout, offset: usize, ty: &Type, constant: &Constant) -> Option<()> {
        let mut append = |bytes: &[u8]| {
            self.bytes.resize(offset, 0);
            self.bytes.extend(bytes);
        };
        match constant {
            Constant::Null | Constant::Zero | Constant::Undef | Constant::Poison => {}
            Constant::Int(bits) | Constant::Float(bits) => append(&bits.to_big().to_bytes_le()),
            Constant::Bytes(bytes) => append(bytes),
            Constant::Aggregate(members) if !matches!(ty, Type::Vector(_)) => {
                for (index, member) in members.iter().enumerate() {
                    let (at, ty) = member_at(layout, ty, index as u64)?;
                    self.put(layout, offset + at as usize, ty, member)?;
                }
            }
            _ => {
                let (symbol, addend) = address(layout, constant).filter(|_| layout.bits(ty) == 64)?;
                append(&[0; 8]);
                self.addresses.push((offset, symbol, addend));
            }
        }
        Some(())
    }
}

/// A constant as a symbol and an offset from it.
pub fn address(layout: &DataLayout, constant: &Constant) -> Option<(Name, i64)> {
    let op = match constant {
        Constant::Global(name) => return Some((name.clone(), 0)),
        Constant::Expr(op) => &**op,
        _ => return None,
    };
    match op {
        Op::Cast { op: CastOp::PtrToInt, value, .. } => address(layout, value.as_constant()?),
        Op::GetElementPtr { ty, pointer, indices, .. } => {
            let (symbol, mut offset) = address(layout, pointer.as_constant()?)?;
            let mut ty = &Type::array(ty.clone(), 0);
            for index in indices {
                let Operand { ty: Type::Int(bits @ ..=64), .. } = index else { return None };
                let index = (index.as_u64()? << (64 - bits)) as i64 >> (64 - bits);
                let (more, member) = member_at(layout, ty, index as u64)?;
                (offset, ty) = (offset.wrapping_add(more as i64), member);
            }
            Some((symbol, offset))
        }
        _ => None,
    }
}
