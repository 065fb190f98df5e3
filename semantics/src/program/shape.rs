//! How a type is made of scalars, and where they lie in memory.

use crate::value::{Kind, format_of};
use irref_ir::{DataLayout, Type};
use smallvec::SmallVec;

/// The most scalars in one value.
const MOST_SCALARS: u64 = 1 << 16;

/// A scalar, or the elements of a vector, which are packed without padding.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Leaf {
    pub offset: u64,
    pub kind: Kind,
    pub count: u32,
}

impl Leaf {
    pub fn size(&self) -> u64 {
        (u64::from(self.kind.width()) * u64::from(self.count)).div_ceil(8)
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Shape {
    pub leaves: SmallVec<[Leaf; 1]>,
    /// The bytes that a store writes.
    pub size: u64,
}

impl Shape {
    /// `None` if the type has no semantics.
    pub fn of(ty: &Type, layout: &DataLayout, vscale: u32) -> Option<Shape> {
        let mut shape = Shape::default();
        if *ty != Type::Void && Shape::scalars(ty, vscale) <= MOST_SCALARS {
            shape.add(ty, 0, layout, vscale)?;
            shape.size = match shape.leaves[..] {
                [leaf] if ty.as_vector().is_some() => leaf.size(),
                _ => layout.store_size(ty) * if ty.is_scalable() { vscale.into() } else { 1 },
            };
        } else if *ty != Type::Void {
            return None;
        }
        Some(shape)
    }

    pub fn scalar(kind: Kind) -> Shape {
        let leaf = Leaf { offset: 0, kind, count: 1 };
        Shape { leaves: [leaf].into(), size: leaf.size() }
    }

    fn add(&mut self, ty: &Type, offset: u64, layout: &DataLayout, vscale: u32) -> Option<()> {
        let scale = if ty.is_scalable() { vscale.into() } else { 1 };
        match ty {
            Type::Struct(structure) => {
                for (field, at) in structure.fields.iter().zip(layout.field_offsets(structure)) {
                    self.add(field, offset + at * scale, layout, vscale)?;
                }
            }
            Type::Array(array) if Shape::scalars(&array.element, vscale) == 0 => {}
            Type::Array(array) => {
                let stride = layout.alloc_size(&array.element) * scale;
                (0..array.len)
                    .try_for_each(|i| self.add(&array.element, offset + i * stride, layout, vscale))?;
            }
            _ => {
                let count = Shape::scalars(ty, vscale) as u32;
                self.leaves.push(Leaf { offset, kind: Shape::kind(ty.scalar(), layout)?, count });
            }
        }
        Some(())
    }

    /// `None` if this is not a scalar type with semantics.
    #[inline]
    pub fn kind(ty: &Type, layout: &DataLayout) -> Option<Kind> {
        match *ty {
            Type::Int(width) => Some(Kind::Int(width)),
            Type::Float(kind) => format_of(kind).map(Kind::Float),
            Type::Ptr(0) => Some(Kind::Pointer(layout.pointer_bits(0))).filter(|kind| kind.width() <= 64),
            _ => None,
        }
    }

    /// How many scalars a value of this type has.
    pub fn scalars(ty: &Type, vscale: u32) -> u64 {
        match ty {
            Type::Void => 0,
            Type::Vector(vector) => u64::from(vector.len) * if vector.scalable { vscale.into() } else { 1 },
            Type::Array(array) => array.len.saturating_mul(Shape::scalars(&array.element, vscale)),
            Type::Struct(structure) => structure
                .fields
                .iter()
                .fold(0, |sum, field| sum.saturating_add(Shape::scalars(field, vscale))),
            _ => 1,
        }
    }

    /// The kind of each scalar, in order.
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        self.leaves.iter().flat_map(|leaf| std::iter::repeat_n(leaf.kind, leaf.count as usize))
    }
}
