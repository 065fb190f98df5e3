//! Values as bytes, and bytes as values. LangRef, "Vector Type" and "'store' Instruction".
//!
//! To load a pointer's bytes as a number is a `ptrtoint`, and the reverse is an `inttoptr`. The number
//! remembers where it came from until something computes with it, so a copy by integers is a true copy.

use crate::choice::Choice;
use crate::machine::Machine;
use crate::memory::{Byte, Bytes, Form, Memory, Target};
use crate::program::Shape;
use crate::value::{Kind, Provenance, Scalar, Value};
use irref_terms::Term;
use smallvec::smallvec;

#[inline(always)]
pub(crate) fn form_of(kind: Kind) -> Form {
    if kind.is_pointer() { Form::Pointer } else { Form::Number }
}

impl Machine<'_> {
    #[inline]
    pub fn write_value(&mut self, target: &Target, shape: &Shape, value: &[Scalar]) {
        if let ([leaf], [scalar]) = (&shape.leaves[..], value)
            && u64::from(leaf.kind.width()) == 8 * shape.size
        {
            return self.memory.store_scalar(target, *scalar, form_of(leaf.kind));
        }
        // Padding becomes undef.
        let (mut bytes, mut rest): (Bytes, _) = (smallvec![Byte::Undef; shape.size as usize], value);
        for leaf in &shape.leaves {
            let elements;
            (elements, rest) = rest.split_at(leaf.count as usize);
            let padded = self.padded(elements);
            let is_padded = !(leaf.kind.width() * leaf.count).is_multiple_of(8);
            if is_padded && self.memory.big_endian() {
                // LangRef, "Vector Type": the padding may be at either end. At little ends, all targets agree.
                self.doubt(target.span.when, "where the padding of a stored value lies is unspecified");
                self.record.is_inexact = true;
            }
            if is_padded {
                // A compiler may drop a store of what was loaded from the same place, which keeps the padding.
                self.doubt(
                    target.span.when & self.record.found_padding,
                    "what a store leaves in the padding of an odd width is unspecified",
                );
            }
            let encoded =
                padded.iter().flat_map(|&it| Byte::split(it, form_of(leaf.kind), self.memory.big_endian()));
            bytes[leaf.offset as usize..].iter_mut().zip(encoded).for_each(|(slot, byte)| *slot = byte);
        }
        self.memory.store(target, bytes);
    }

    /// Elements that are whole bytes, and that together hold these with zeros above them.
    fn padded(&self, elements: &[Scalar]) -> Value {
        let width = elements[0].width();
        match elements {
            _ if width.is_multiple_of(8) => Value::from_slice(elements),
            [scalar] => smallvec![scalar.map(|bits| bits.zext(width.next_multiple_of(8)))],
            _ => {
                let mut bits = self.regroup(elements, 1);
                let at = if self.memory.big_endian() { 0 } else { bits.len() };
                bits.insert_many(at, vec![Term::FALSE.into(); bits.len().next_multiple_of(8) - bits.len()]);
                self.regroup(&bits, 8)
            }
        }
    }

    /// `count` elements that are packed into these bytes.
    pub(super) fn decode(&mut self, bytes: &[Byte], kind: Kind, count: u32) -> Value {
        let width = kind.width();
        if count > 1 {
            let bytes: Value = bytes.iter().map(|&byte| self.decode(&[byte], Kind::Int(8), 1)[0]).collect();
            let (bits, len) = (self.regroup(&bytes, 1), (width * count) as usize);
            let (value, padding) = match self.memory.big_endian() {
                true => (&bits[bits.len() - len..], &bits[..bits.len() - len]),
                false => bits.split_at(len),
            };
            padding.iter().for_each(|bit| self.find_padding(bit.bits));
            return self.regroup(value, width);
        }
        let (scalar, form) = self.memory.assemble(bytes);
        let scalar = self.decode_scalar(scalar, form, kind);
        if scalar.width() == width {
            return smallvec![scalar];
        }
        // LangRef, "'load' Instruction": the result is undefined unless a store of the same type wrote it.
        let foreign = scalar.bits.extract(width, scalar.width() - width).is_nonzero();
        self.find_padding(foreign);
        let low = scalar.bits.trunc(width);
        smallvec![scalar.map(|_| if foreign.is_false() {
            low
        } else {
            foreign.select(self.choices.undef(Choice::Undef, low), low)
        })]
    }

    fn find_padding(&mut self, is_set: Term) {
        self.record.found_padding |= self.choices.settle(is_set) & self.thread.guard;
    }

    #[inline(always)]
    pub fn decode_scalar(&mut self, scalar: Scalar, form: Form, kind: Kind) -> Scalar {
        let scalar = if scalar.has_undef() { self.choices.reuse(scalar) } else { scalar };
        match (form, kind.is_pointer()) {
            (Form::Pointer, true) => scalar,
            (Form::Number, false) => scalar,
            (_, true) => self.as_pointer(scalar, form),
            (_, false) => {
                let bits = if form == Form::Pointer { self.memory.address(scalar) } else { scalar.bits };
                let provenance = Provenance::select(
                    scalar.provenance.equals(Memory::integer()),
                    Provenance::none(),
                    scalar.provenance,
                );
                self.expose(provenance);
                Scalar { bits, poison: scalar.poison, provenance }
            }
        }
    }

    fn as_pointer(&mut self, address: Scalar, form: Form) -> Scalar {
        let is_number = address.provenance.equals(if form == Form::Number {
            Provenance::none()
        } else {
            Memory::integer()
        });
        let copied = Scalar { bits: address.bits - self.memory.origin_of(address.provenance), ..address };
        if is_number.is_false() {
            return copied;
        }
        Scalar::select(is_number, self.inttoptr(Scalar { provenance: Provenance::none(), ..address }), copied)
    }
}
