//! Translates the instructions that allocate, address and access memory.

use super::integer::Int;
use super::lir::{Alu, Opcode, Word};
use super::select::{Ints, Selected, Selector, widths};
use crate::abi;
use irref_ir::{Access, DataLayout, Operand, Type};

const STACK_ALIGN: u64 = 16;

/// The offset of a member of a struct or an array, and its type.
pub fn member_at<'t>(layout: &DataLayout, ty: &'t Type, index: u64) -> Option<(u64, &'t Type)> {
    let member = ty.member(index)?;
    match ty {
        Type::Struct(structure) => Some((layout.field_offset(structure, index as usize), member)),
        _ => Some((index.wrapping_mul(layout.alloc_size(member)), member)),
    }
}

/// Splits word `index` of an integer of `bits` bits into accesses of 8, 4, 2 or 1 bytes. Yields the offset of
/// each within the word, and its size.
fn pieces(bits: u32, index: usize) -> impl Iterator<Item = (u32, u32)> {
    let bytes = (bits.div_ceil(8) - 8 * index as u32).min(8);
    [8, 4, 2, 1]
        .into_iter()
        .filter(move |size| bytes & size != 0)
        .map(move |size| (bytes & !(2 * size - 1), size))
}

impl Selector<'_> {
    pub fn stack_block(&mut self, size: Word, align: u64) -> Int {
        let mask = Word::Const(align.max(STACK_ALIGN).wrapping_neg());
        Int::new(64, self.code.value(Opcode::Alloca, &[size, mask]))
    }

    pub fn alloca(&mut self, ty: &Type, count: Option<&Operand>, align: Option<u64>) -> Selected<Int> {
        let mut size = Word::Const(self.layout.alloc_size(ty));
        if let Some(count) = count {
            let count = self.int(count)?;
            let count = self.code.resize(&count, 64, false).low();
            size = self.code.word(Alu::Mul, count, size);
        }
        Ok(self.stack_block(size, align.unwrap_or(self.layout.preferred_align(ty))))
    }

    pub fn element_pointer(
        &mut self,
        mut ty: &Type,
        pointer: &Operand,
        indices: &[Operand],
    ) -> Selected<Int> {
        let mut address = self.int(pointer)?.low();
        for (position, index) in indices.iter().enumerate() {
            let field = index.as_u64().filter(|_| position > 0 && matches!(ty, Type::Struct(_)));
            let mut offset = 0;
            if position > 0 {
                (offset, ty) =
                    member_at(self.layout, ty, field.unwrap_or(0)).ok_or("this `getelementptr`")?;
            }
            let mut offset = Word::Const(offset);
            if field.is_none() {
                let index = self.int(index)?;
                let index = self.code.resize(&index, 64, true).low();
                offset = self.code.word(Alu::Mul, index, Word::Const(self.layout.alloc_size(ty)));
            }
            address = self.code.word(Alu::Add, address, offset);
        }
        Ok(Int::new(64, address))
    }

    /// The address of an access, and the offset of each integer in it.
    fn access(&mut self, ty: &Type, pointer: &Operand, access: &Access) -> Selected<(Word, Vec<i32>)> {
        if access.ordering.is_some() {
            return Err("an atomic access".into());
        }
        let address = self.int(pointer)?.low();
        self.rules.access(&mut self.code, address, access.align.unwrap_or(self.layout.align(ty)))?;
        let offset = |(path, _): (Vec<u32>, _)| {
            let step = |(offset, ty), &index: &u32| {
                member_at(self.layout, ty, index.into()).map(|(more, member)| (offset + more as i32, member))
            };
            path.iter().try_fold((0, ty), step).expect("a leaf's path leads to it").0
        };
        Ok((address, abi::leaves(ty)?.into_iter().map(offset).collect()))
    }

    pub fn load(&mut self, ty: &Type, pointer: &Operand, access: &Access) -> Selected<Ints> {
        let (address, offsets) = self.access(ty, pointer, access)?;
        let code = &mut self.code;
        let mut load = |bits, start: i32| {
            Int::from_fn(bits, |index| {
                pieces(bits, index).fold(Word::Const(0), |word, (at, bytes)| {
                    let offset = start + 8 * index as i32 + at as i32;
                    let piece = code.value(Opcode::Load { bytes, offset }, &[address]);
                    let piece = code.word(Alu::Shl, piece, Word::Const(8 * u64::from(at)));
                    code.word(Alu::Or, word, piece)
                })
            })
        };
        Ok(widths(ty)?.into_iter().zip(offsets).map(|(bits, start)| load(bits, start)).collect())
    }

    pub fn store(&mut self, value: &Operand, pointer: &Operand, access: &Access) -> Selected<()> {
        let (address, offsets) = self.access(&value.ty, pointer, access)?;
        for (int, start) in self.value(value)?.iter().zip(offsets) {
            let int = self.code.resize(int, int.bits.next_multiple_of(8), false);
            for (index, &word) in int.words.iter().enumerate() {
                for (at, bytes) in pieces(int.bits, index) {
                    let piece = self.code.word(Alu::LShr, word, Word::Const(8 * u64::from(at)));
                    let offset = start + 8 * index as i32 + at as i32;
                    self.code.effect(Opcode::Store { bytes, offset }, &[address, piece]);
                }
            }
        }
        Ok(())
    }
}
