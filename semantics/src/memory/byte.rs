//! A byte of memory: data, poison, undef, or a piece of a wider scalar.

use crate::value::{Provenance, Scalar};
use irref_terms::Term;
use smallvec::SmallVec;

pub(crate) type Bytes = SmallVec<[Byte; 8]>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Byte {
    Data(u8),
    Poison,
    /// Never written, or written with undef.
    Undef,
    /// Never written, in a dialect where to load that is UB.
    Forbidden,
    Piece(Piece),
}

/// One byte of a scalar. It keeps the whole, so that a load of all the pieces gives it back unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    /// The poison and the provenance are this byte's own.
    pub of: Scalar,
    /// Counted from the least significant byte.
    pub index: u16,
    pub form: Form,
}

/// What the bits of a piece mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    /// A number. Any provenance only records what it was copied from.
    Number,
    /// A pointer as a register holds it.
    Pointer,
    /// Either, by its provenance. A pointer's bits are its address.
    Flat,
}

impl Byte {
    /// The pieces of a scalar whose width is a multiple of 8, in the order of memory.
    pub fn pieces(of: Scalar, form: Form, big_endian: bool) -> impl Iterator<Item = Byte> {
        let count = of.width() / 8;
        let indices = (0..count).map(move |i| if big_endian { count - 1 - i } else { i });
        indices.map(move |index| Byte::Piece(Piece { of, index: index as u16, form }))
    }

    /// The same, as data or poison where they are.
    pub fn split(scalar: Scalar, form: Form, big_endian: bool) -> impl Iterator<Item = Byte> {
        let plain = scalar.is_plain(form);
        Byte::pieces(scalar, form, big_endian).map(move |byte| match byte {
            Byte::Piece(piece) if plain => {
                Byte::Data(scalar.bits.extract(8 * u32::from(piece.index), 8).to_u64().unwrap_or(0) as u8)
            }
            _ if scalar.poison.is_true() => Byte::Poison,
            _ => byte,
        })
    }

    pub fn poison(&self) -> Term {
        match self {
            Byte::Piece(piece) => piece.of.poison,
            other => Term::bool(*other == Byte::Poison),
        }
    }

    pub fn poison_if(self, condition: Term) -> Byte {
        match self {
            _ if condition.is_true() => Byte::Poison,
            Byte::Piece(piece) => Byte::Piece(Piece { of: piece.of.poison_if(condition), ..piece }),
            Byte::Data(data) if !condition.is_false() => {
                let of = Scalar::from(Term::constant(8, data.into())).poison_if(condition);
                Byte::Piece(Piece { of, index: 0, form: Form::Number })
            }
            other => other,
        }
    }
}

impl Scalar {
    /// Whether memory can hold this as bare bytes. Null is the same bytes as zero.
    #[inline]
    pub fn is_plain(&self, form: Form) -> bool {
        self.bits.is_const()
            && self.poison.is_false()
            && self.provenance == Provenance::none()
            && (form == Form::Number || self.bits.to_u64() == Some(0))
    }
}

/// The scalar that these are all the pieces of, in order, with the poison of any of them.
pub(crate) fn whole(bytes: &[Byte], big_endian: bool) -> Option<(Scalar, Form)> {
    let Byte::Piece(first) = bytes.first()? else { return None };
    let mut whole = first.of;
    (whole.width() as usize == 8 * bytes.len()).then_some(())?;
    for (i, byte) in bytes.iter().enumerate() {
        let Byte::Piece(piece) = byte else { return None };
        let index = if big_endian { bytes.len() - 1 - i } else { i };
        (piece.of.bits == whole.bits && usize::from(piece.index) == index && piece.form == first.form)
            .then_some(())?;
        whole.poison |= piece.of.poison;
        if piece.of.provenance != first.of.provenance {
            let agrees = piece.of.provenance.equals(first.of.provenance);
            whole.provenance = Provenance::select(agrees, whole.provenance, Provenance::none());
        }
    }
    Some((whole, first.form))
}
