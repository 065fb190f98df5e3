//! LangRef, "Constants".

use crate::{BlockId, Name, Op, Type};
use num_bigint::{BigInt, BigUint};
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

impl Constant {
    /// What `zeroinitializer` means at a type.
    pub fn zero(ty: &Type) -> Constant {
        match ty {
            Type::Int(_) => Constant::Int(0.into()),
            Type::Float(_) => Constant::Float(0.into()),
            Type::Ptr(_) => Constant::Null,
            Type::Token => Constant::None,
            _ => Constant::Zero,
        }
    }

    /// Member `index` of a vector or aggregate, whose type is `member`, however the whole is spelt.
    /// `None` for a constant expression.
    pub fn member(&self, index: usize, member: &Type) -> Option<Constant> {
        match self {
            Constant::Undef | Constant::Poison => Some(self.clone()),
            Constant::Zero => Some(Constant::zero(member)),
            Constant::Aggregate(members) => members.get(index).cloned(),
            Constant::Bytes(bytes) => bytes.get(index).map(|&byte| Constant::Int(u64::from(byte).into())),
            Constant::Splat(element) => Some((**element).clone()),
            _ => None,
        }
    }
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

    #[inline]
    pub fn to_u64(&self) -> Option<u64> {
        match self.0 {
            Repr::Small(value) => Some(value),
            Repr::Big(_) => None,
        }
    }

    /// The number that the pattern stands for in two's complement at `width` bits.
    pub fn to_signed(&self, width: u32) -> BigInt {
        let value = BigInt::from(self.to_big());
        if width > 0 && value.bit(u64::from(width) - 1) { value - (BigInt::from(1) << width) } else { value }
    }

    pub fn to_u128(&self) -> Option<u128> {
        match &self.0 {
            Repr::Small(value) => Some((*value).into()),
            Repr::Big(value) => value.to_u128(),
        }
    }

    pub fn from_u128(value: u128) -> Bits {
        u64::try_from(value).map_or_else(|_| BigUint::from(value).into(), Bits::from)
    }

    /// The least width that holds the pattern.
    pub fn significant_bits(&self) -> u64 {
        match &self.0 {
            Repr::Small(value) => (u64::BITS - value.leading_zeros()).into(),
            Repr::Big(value) => value.bits(),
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
