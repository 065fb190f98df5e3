//! LangRef, "Type System".

use crate::Name;
use std::sync::Arc;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Type {
    Void,
    Int(u32),
    Float(FloatKind),
    /// A pointer, with its address space.
    Ptr(u32),
    Vector(Arc<VectorType>),
    Array(Arc<ArrayType>),
    Struct(Arc<StructType>),
    Function(Arc<FunctionType>),
    Label,
    Metadata,
    Token,
    /// `x86_amx`, `target(...)` and the like, as written.
    Other(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::Display, strum::VariantArray)]
#[strum(serialize_all = "lowercase")]
pub enum FloatKind {
    Half,
    BFloat,
    Float,
    Double,
    Fp128,
    #[strum(serialize = "x86_fp80")]
    X86Fp80,
    #[strum(serialize = "ppc_fp128")]
    PpcFp128,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VectorType {
    pub element: Type,
    /// The length, or for a scalable vector the length at `vscale` 1.
    pub len: u32,
    pub scalable: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ArrayType {
    pub element: Type,
    pub len: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StructType {
    pub name: Option<Name>,
    pub fields: Vec<Type>,
    pub packed: bool,
    pub opaque: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    pub result: Type,
    pub params: Vec<Type>,
    pub variadic: bool,
}

impl FloatKind {
    pub fn bits(self) -> u32 {
        match self {
            Self::Half | Self::BFloat => 16,
            Self::Float => 32,
            Self::Double => 64,
            Self::X86Fp80 => 80,
            Self::Fp128 | Self::PpcFp128 => 128,
        }
    }
}

impl Type {
    pub const BOOL: Type = Type::Int(1);
    pub const PTR: Type = Type::Ptr(0);

    pub fn vector(element: Type, len: u32) -> Type {
        Type::Vector(Arc::new(VectorType { element, len, scalable: false }))
    }

    pub fn array(element: Type, len: u64) -> Type {
        Type::Array(Arc::new(ArrayType { element, len }))
    }

    /// A literal struct that is not packed.
    pub fn structure(fields: Vec<Type>) -> Type {
        Type::Struct(Arc::new(StructType { name: None, fields, packed: false, opaque: false }))
    }

    pub fn is_int(&self) -> bool {
        matches!(self, Type::Int(_))
    }

    pub fn is_float(&self) -> bool {
        matches!(self, Type::Float(_))
    }

    pub fn is_ptr(&self) -> bool {
        matches!(self, Type::Ptr(_))
    }

    pub fn as_vector(&self) -> Option<&VectorType> {
        match self {
            Type::Vector(vector) => Some(vector),
            _ => None,
        }
    }

    /// Whether values of the type can be held in memory.
    pub fn is_sized(&self) -> bool {
        match self {
            Type::Int(_) | Type::Float(_) | Type::Ptr(_) | Type::Vector(_) | Type::Other(_) => true,
            Type::Array(array) => array.element.is_sized(),
            Type::Struct(structure) => !structure.opaque && structure.fields.iter().all(Type::is_sized),
            Type::Void | Type::Function(_) | Type::Label | Type::Metadata | Type::Token => false,
        }
    }

    /// Whether the size of the type depends on `vscale`.
    pub fn is_scalable(&self) -> bool {
        match self {
            Type::Vector(vector) => vector.scalable,
            Type::Array(array) => array.element.is_scalable(),
            Type::Struct(structure) => structure.fields.iter().any(Type::is_scalable),
            _ => false,
        }
    }

    /// Whether the type is a float, or a vector, array or homogeneous literal struct of them: the types
    /// at which `phi`, `select` and `call` take fast-math flags.
    pub fn takes_fast_math(&self) -> bool {
        match self {
            Type::Array(array) => array.element.takes_fast_math(),
            Type::Struct(structure) => {
                let [first, rest @ ..] = &structure.fields[..] else { return false };
                structure.name.is_none() && first.scalar().is_float() && rest.iter().all(|ty| ty == first)
            }
            other => other.scalar().is_float(),
        }
    }

    /// The number of members of a struct, array or vector.
    pub fn member_count(&self) -> Option<u64> {
        match self {
            Type::Struct(structure) => Some(structure.fields.len() as u64),
            Type::Array(array) => Some(array.len),
            Type::Vector(vector) => Some(vector.len.into()),
            _ => None,
        }
    }

    /// The type that the indices of `extractvalue` or `insertvalue` lead to, if they are in range.
    pub fn nested_member(&self, indices: &[u32]) -> Option<&Type> {
        indices.iter().try_fold(self, |ty, &index| {
            let in_range = ty.as_vector().is_none() && u64::from(index) < ty.member_count()?;
            ty.member(index.into()).filter(|_| in_range)
        })
    }

    /// The element type of a vector, and any other type itself.
    pub fn scalar(&self) -> &Type {
        match self {
            Type::Vector(vector) => &vector.element,
            other => other,
        }
    }

    /// A vector of the same length with other elements, or for any other type `scalar` itself.
    pub fn with_scalar(&self, scalar: Type) -> Type {
        match self {
            Type::Vector(vector) => Type::Vector(Arc::new(VectorType { element: scalar, ..**vector })),
            _ => scalar,
        }
    }

    /// The type of a field of a struct, or of an element of an array or vector.
    pub fn member(&self, index: u64) -> Option<&Type> {
        match self {
            Type::Struct(structure) => structure.fields.get(usize::try_from(index).ok()?),
            Type::Array(array) => Some(&array.element),
            Type::Vector(vector) => Some(&vector.element),
            _ => None,
        }
    }
}
