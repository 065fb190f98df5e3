//! LangRef, "Constants".

use crate::{BlockId, Name, Op, Type};
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use std::sync::Arc;

/// A constant without its type, which whatever holds it supplies.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Int(Bits),
    /// The encoding in the float's own format.
    Float(Bits),
    Null,
    /// The `none` token.
    None,
    Undef,
    Poison,
    /// `zeroinitializer` of a vector or an aggregate.
    Zero,
    /// The members of a struct, array or vector.
    Aggregate(Arc<[Constant]>),
    /// `c"..."`.
    Bytes(Arc<[u8]>),
    /// `splat (...)`.
    Splat(Arc<Constant>),
    /// The address of a global variable, function or alias.
    Global(Name),
    BlockAddress(Name, BlockId),
    /// A constant expression: an instruction whose operands are all constants.
    Expr(Arc<Op>),
    /// `dso_local_equivalent`, `no_cfi`, `ptrauth` and the like, as written.
    Other(Name),
}

/// An unsigned bit pattern, below 2 to the width of its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Bits(Repr);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Small(u64),
    /// Never fits in `Small`.
    Big(Arc<BigUint>),
}

impl Bits {
    /// `value` in two's complement at `width` bits.
    pub fn signed(width: u32, value: i64) -> Bits {
        match width {
            ..64 => (value as u64 & ((1 << width) - 1)).into(),
            _ if width == 64 || value >= 0 => (value as u64).into(),
            _ => ((BigUint::from(1u8) << width) - value.unsigned_abs()).into(),
        }
    }

    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Repr::Small(value) => Some(value),
            Repr::Big(_) => None,
        }
    }

    pub fn to_big(&self) -> BigUint {
        match &self.0 {
            Repr::Small(value) => (*value).into(),
            Repr::Big(value) => (**value).clone(),
        }
    }
}

impl From<u64> for Bits {
    fn from(value: u64) -> Bits {
        Bits(Repr::Small(value))
    }
}

impl From<BigUint> for Bits {
    fn from(value: BigUint) -> Bits {
        value.to_u64().map_or_else(|| Bits(Repr::Big(Arc::new(value))), Bits::from)
    }
}

/// A constant with its type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TypedConstant {
    pub ty: Type,
    pub value: Constant,
}
