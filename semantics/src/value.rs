//! The values that a program computes with.

use irref_ir::{Bits, FloatKind, Type};
use irref_terms::{Format, Term};
use smallvec::SmallVec;
use strum::VariantArray;

/// The scalars of a value in order: one, or the elements of a vector, or the leaves of an aggregate.
pub(crate) type Value = SmallVec<[Scalar; 1]>;

/// An integer, a float or a pointer. It depends on undef where its terms hold an undef variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Scalar {
    /// For a pointer into one of the program's own allocations, the offset from its start, so that an
    /// address is chosen only once something looks at it. For any other pointer, the address.
    pub bits: Term,
    pub poison: Term,
    pub provenance: Provenance,
}

/// What a pointer may access.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Provenance {
    /// An index into the memory's table of handles.
    pub handle: Term,
    /// Where the handle leads outside the program, which of the world's blocks is meant. 0 is none.
    pub id: Term,
}

impl Provenance {
    /// The width of a handle and of an id.
    pub const BITS: u32 = 32;

    #[inline(always)]
    pub fn none() -> Provenance {
        Provenance::of_handle(0)
    }

    #[inline(always)]
    pub fn of_handle(handle: u32) -> Provenance {
        Provenance { handle: Term::constant(Self::BITS, handle.into()), id: Term::zero(Self::BITS) }
    }

    pub fn outside(id: Term) -> Provenance {
        Provenance { id, ..Provenance::none() }
    }

    pub fn equals(self, other: Provenance) -> Term {
        self.handle.equals(other.handle) & self.id.equals(other.id)
    }

    #[inline]
    pub fn select(condition: Term, a: Provenance, b: Provenance) -> Provenance {
        Provenance { handle: condition.select(a.handle, b.handle), id: condition.select(a.id, b.id) }
    }
}

impl From<Term> for Scalar {
    #[inline(always)]
    fn from(bits: Term) -> Scalar {
        Scalar { bits, poison: Term::FALSE, provenance: Provenance::none() }
    }
}

impl Scalar {
    pub fn poison(width: u32) -> Scalar {
        Scalar::from(Term::zero(width)).poison_if(Term::TRUE)
    }

    #[inline(always)]
    pub fn width(&self) -> u32 {
        self.bits.width()
    }

    #[inline(always)]
    pub fn poison_if(self, condition: Term) -> Scalar {
        Scalar { poison: self.poison | condition, ..self }
    }

    /// A result computed from this operand alone.
    #[inline(always)]
    pub fn map(&self, bits: impl FnOnce(Term) -> Term) -> Scalar {
        Scalar { poison: self.poison, ..bits(self.bits).into() }
    }

    /// A result computed from both operands, so poison if either is.
    #[inline(always)]
    pub fn zip(&self, other: &Scalar, bits: impl FnOnce(Term, Term) -> Term) -> Scalar {
        Scalar { poison: self.poison | other.poison, ..bits(self.bits, other.bits).into() }
    }

    /// Whether it is undef itself, and not just computed from it.
    pub fn is_undef(&self) -> bool {
        self.bits.is_variable() && self.bits.has_undef() && self.poison.is_false()
    }

    /// Whether this is `value`, or is poison, which may be anything.
    #[inline]
    pub fn may_be(&self, value: Term) -> Term {
        self.poison | self.bits.equals(value)
    }

    #[inline]
    pub fn select(condition: Term, a: Scalar, b: Scalar) -> Scalar {
        if condition.is_const() {
            return if condition.is_true() { a } else { b };
        }
        // The bits of poison are never seen, so either side may stand for both.
        let (bits, provenance) = match (a.poison.is_true(), b.poison.is_true()) {
            (true, _) => (b.bits, b.provenance),
            (_, true) => (a.bits, a.provenance),
            _ => {
                (condition.select(a.bits, b.bits), Provenance::select(condition, a.provenance, b.provenance))
            }
        };
        Scalar { bits, poison: condition.select(a.poison, b.poison), provenance }
    }

    #[inline(always)]
    pub fn has_undef(&self) -> bool {
        self.bits.has_undef()
            | self.poison.has_undef()
            | self.provenance.handle.has_undef()
            | self.provenance.id.has_undef()
    }

    pub fn terms(&self) -> [Term; 4] {
        [self.bits, self.poison, self.provenance.handle, self.provenance.id]
    }

    pub fn from_terms([bits, poison, handle, id]: [Term; 4]) -> Scalar {
        Scalar { bits, poison, provenance: Provenance { handle, id } }
    }
}

/// `a` where the condition holds and `b` elsewhere. A value that was never computed is empty.
pub(crate) fn select_value(condition: Term, a: &[Scalar], b: &[Scalar]) -> Value {
    match (a, b) {
        ([], only) | (only, []) => Value::from_slice(only),
        _ => a.iter().zip(b).map(|(&a, &b)| Scalar::select(condition, a, b)).collect(),
    }
}

#[inline(always)]
pub(crate) fn term_of(width: u32, bits: &Bits) -> Term {
    bits.to_u64().map_or_else(|| Term::big(width, &bits.to_big()), |small| Term::constant(width, small))
}

/// The value of a term, if it is a constant.
pub(crate) fn bits_of(term: Term) -> Option<Bits> {
    term.to_u64().map(Bits::from).or_else(|| term.to_big().map(Bits::from))
}

/// `None` for `ppc_fp128`, which is a pair of doubles with no one rule for rounding.
pub(crate) fn format_of(kind: FloatKind) -> Option<Format> {
    Some(match kind {
        FloatKind::Half => Format::Half,
        FloatKind::BFloat => Format::BFloat,
        FloatKind::Float => Format::Single,
        FloatKind::Double => Format::Double,
        FloatKind::Fp128 => Format::Quad,
        FloatKind::X86Fp80 => Format::X87,
        FloatKind::PpcFp128 => return None,
    })
}

pub(crate) fn float_type(format: Format) -> Type {
    FloatKind::VARIANTS
        .iter()
        .find(|&&kind| format_of(kind) == Some(format))
        .map_or(Type::Void, |&kind| Type::Float(kind))
}

/// What a scalar is, as far as memory and the choice of inputs care.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Int(u32),
    Float(Format),
    Pointer(u32),
}

impl Kind {
    pub fn width(self) -> u32 {
        match self {
            Kind::Int(width) | Kind::Pointer(width) => width,
            Kind::Float(format) => format.width(),
        }
    }

    pub fn is_pointer(self) -> bool {
        matches!(self, Kind::Pointer(_))
    }
}
