//! Reading bytes back through a region's history, and turning them into scalars.

use super::byte::{Byte, Bytes, Form, Piece, whole};
use super::cells::Cells;
use super::contents::{Contents, Initial, Layer, Original, Span};
use super::{BlockId, Memory};
use crate::choice::Choice;
use crate::value::{Kind, Provenance, Scalar};
use crate::world::{Part, Topic, number};
use irref_terms::Term;
use smallvec::{SmallVec, smallvec};

/// A read of a known number of bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Read {
    /// What is known to hold. The result means nothing elsewhere.
    pub when: Term,
    pub id: Term,
    pub at: Term,
    pub len: u64,
    pub align: u64,
    /// What the bytes will be taken for. `None` if they are only copied or compared.
    pub kind: Option<Kind>,
}

impl Read {
    pub fn of(span: Span, len: u64, kind: Option<Kind>) -> Read {
        Read { when: span.when, id: span.id, at: span.at, len, align: span.align, kind }
    }
}

type Offers = SmallVec<[(Term, Byte); 1]>;

/// For each byte of a read, the writes that may have given it, newest first.
struct Candidates {
    when: Term,
    bytes: SmallVec<[Offers; 8]>,
    open: usize,
}

impl Candidates {
    fn is_open(&self, i: u64) -> bool {
        !self.bytes[i as usize].last().is_some_and(|(condition, _)| condition.is_true())
    }

    fn offer(&mut self, i: u64, condition: Term, byte: impl FnOnce() -> Byte) {
        if !condition.is_false() && self.is_open(i) {
            self.open -= usize::from(condition.is_true());
            self.bytes[i as usize].push((condition, byte()));
        }
    }

    fn offer_all(&mut self, condition: Term, bytes: &[Byte]) {
        bytes.iter().zip(0..).for_each(|(&byte, i)| self.offer(i, condition, || byte));
    }

    /// A write's condition, given that the read happens.
    fn given(&self, condition: Term) -> Term {
        match () {
            _ if self.when.entails(condition) => Term::TRUE,
            _ if (self.when & condition).is_false() => Term::FALSE,
            _ => condition,
        }
    }
}

impl Memory<'_> {
    pub fn read(&self, contents: &Contents, read: Read) -> Bytes {
        let len = read.len as usize;
        let mut found = Candidates { when: read.when, bytes: smallvec![SmallVec::new(); len], open: len };
        self.read_cells(&contents.cells, read, &mut found);
        for layer in contents.layers.iter().rev() {
            if found.open == 0 || self.spend(read.len) {
                break;
            }
            self.read_layer(layer, read, &mut found);
        }
        if found.open > 0 {
            let bytes = match contents.initial {
                Initial::Uniform(byte) => smallvec![byte; len],
                Initial::World => self.input(Topic::Initial, Term::FALSE, &[], read),
                Initial::Call(key) => self.input(Topic::Written, key, &[], read),
            };
            found.offer_all(Term::TRUE, &bytes);
        }
        let merge = |candidates: &[(Term, Byte)]| {
            let oldest = candidates.last().map_or(Byte::Poison, |&(_, byte)| byte);
            candidates
                .iter()
                .rev()
                .skip(1)
                .fold(oldest, |older, &(when, newer)| self.select(when, newer, older))
        };
        found.bytes.iter().map(|candidates| merge(candidates)).collect()
    }

    fn read_layer(&self, layer: &Layer, read: Read, found: &mut Candidates) {
        let span = match layer {
            Layer::Cells(cells) => return self.read_cells(cells, read, found),
            Layer::Havoc { touch, salt, known } => {
                let writable =
                    if touch.others.is_some() { self.world.facts(read.id).writable } else { Term::TRUE };
                let when = found.given(touch.when) & writable & touch.covers(self.world, read.id);
                if !when.is_false() {
                    found.offer_all(when, &self.input(Topic::Written, *salt, known, read));
                }
                return;
            }
            Layer::Store(span, _) | Layer::Fill(span, _) | Layer::Copy { to: span, .. } => span,
        };
        let when = found.given(span.when);
        if when.is_false() || span.id.equals(read.id).is_false() {
            return;
        }
        let start = read.at - span.at;
        let distance = |i| start + Term::constant(start.width(), i);
        let mut offer_within = |byte: &dyn Fn(u64) -> Byte| {
            (0..read.len).for_each(|i| found.offer(i, when & distance(i).ult(span.len), || byte(i)))
        };
        match layer {
            Layer::Fill(_, byte) => offer_within(&|_| *byte),
            Layer::Copy { from: Original(from), source, .. } => {
                let at = source.at + distance(0);
                let bytes = std::cell::LazyCell::new(|| {
                    self.read(from, Read { at, id: source.id, align: 1, ..read })
                });
                offer_within(&|i| bytes[i as usize]);
            }
            Layer::Store(_, bytes) if distance(0).is_const() => {
                offer_within(&|i| bytes[distance(i).to_u64().unwrap_or(0) as usize])
            }
            Layer::Store(_, bytes) => {
                // Two aligned accesses can only overlap at multiples of the lesser alignment.
                let step = span.align.min(read.align) as i64;
                let shifts = (1 - read.len as i64..bytes.len() as i64).filter(|shift| shift % step == 0);
                for shift in shifts {
                    let here = when & read.at.equals(span.at + Term::signed(read.at.width(), shift));
                    let stored = |i: u64| bytes.get(usize::try_from(i as i64 + shift).ok()?);
                    (0..read.len)
                        .filter_map(|i| Some((i, *stored(i)?)))
                        .for_each(|(i, it)| found.offer(i, here, || it));
                }
            }
            Layer::Cells(_) | Layer::Havoc { .. } => {}
        }
    }

    fn read_cells(&self, cells: &Cells, read: Read, found: &mut Candidates) {
        if cells.is_empty() {
            return;
        }
        let width = read.at.width();
        let byte_at = |start: u64, i: u64| cells.get(Term::constant(width, start.wrapping_add(i)).to_u64()?);
        if let Some(start) = read.at.to_u64() {
            return (0..read.len).for_each(|i| {
                byte_at(start, i).into_iter().for_each(|it| found.offer(i, Term::TRUE, || it))
            });
        }
        let mut next = 0;
        for (at, len) in cells.ranges() {
            let first = at.saturating_sub(read.len - 1).max(next).next_multiple_of(read.align);
            for start in (first..at + len).step_by(read.align as usize) {
                let here = read.at.equals(Term::constant(width, start));
                if self.spend(read.len) {
                    return;
                }
                match (0..read.len).map(|i| byte_at(start, i)).collect::<Option<Bytes>>() {
                    Some(bytes) => found.offer_all(here, &self.as_pieces(bytes)),
                    None => (0..read.len).for_each(|i| {
                        byte_at(start, i).into_iter().for_each(|it| found.offer(i, here, || it))
                    }),
                }
            }
            next = at + len;
        }
    }

    /// Plain bytes as the pieces of one number, so that a choice among them is one select.
    fn as_pieces(&self, bytes: Bytes) -> Bytes {
        match bytes.iter().all(|byte| matches!(byte, Byte::Data(_))) {
            true => self.pieces(
                &bytes.iter().map(|&byte| self.flatten(byte)).collect::<Vec<_>>(),
                Form::Number,
                false,
            ),
            false => bytes,
        }
    }

    /// Bytes as the pieces of their concatenation.
    fn pieces(&self, bytes: &[Scalar], form: Form, with_provenance: bool) -> Bytes {
        let piece = |bytes: &[Scalar], bits: Term, i: usize| {
            let index = if self.big_endian() { bytes.len() - 1 - i } else { i } as u16;
            let provenance = if with_provenance { bytes[i].provenance } else { Provenance::none() };
            Byte::Piece(Piece { of: Scalar { bits, poison: bytes[i].poison, provenance }, index, form })
        };
        let words = bytes.chunks(if bytes.len() <= 16 { 16 } else { 8 });
        words
            .flat_map(|word| {
                let bits = self.join(word);
                (0..word.len()).map(move |i| piece(word, bits, i))
            })
            .collect()
    }

    /// The number that bytes spell.
    fn join(&self, bytes: &[Scalar]) -> Term {
        let bits = bytes.iter().map(|byte| byte.bits);
        let joined =
            if self.big_endian() { bits.reduce(Term::concat) } else { bits.rev().reduce(Term::concat) };
        joined.unwrap_or(Term::FALSE)
    }

    /// Bytes from the world. Those of a pointer may name one of the `known` blocks.
    fn input(
        &self,
        topic: fn(Part) -> Topic,
        key: Term,
        known: &[(Term, Term, BlockId)],
        read: Read,
    ) -> Bytes {
        let is_pointer = read.kind.is_some_and(Kind::is_pointer);
        let ids = read.kind.is_none() || is_pointer || self.integers_have_provenance();
        let key = if key.width() == 1 { number(0) } else { key };
        let mut bytes = self.world.bytes(topic, [key, read.at], read.len, read.kind, ids);
        if !ids {
            return self.pieces(&bytes, Form::Number, false);
        }
        if !is_pointer {
            return self.pieces(&bytes, Form::Flat, true);
        }
        let agree = Term::all(bytes.iter().map(|byte| byte.provenance.id.equals(bytes[0].provenance.id)));
        let id = agree.select(bytes[0].provenance.id, Term::zero(Provenance::BITS));
        let provenance = self.foreign_provenance(id, self.join(&bytes), known);
        bytes.iter_mut().for_each(|byte| byte.provenance = provenance);
        self.pieces(&bytes, Form::Pointer, true)
    }

    /// One byte as 8 bits. Those of a pointer are from its address, and a number has a provenance that
    /// says so.
    pub fn flatten(&self, byte: Byte) -> Scalar {
        let number = |bits| Scalar { provenance: Memory::integer(), ..Scalar::from(bits) };
        match byte {
            Byte::Data(data) => number(Term::constant(8, data.into())),
            Byte::Poison => Scalar::poison(8),
            Byte::Undef => number(self.choices.undef(Choice::Undef, Term::zero(8))),
            Byte::Forbidden => Scalar { provenance: Memory::forbidden(), ..Scalar::poison(8) },
            Byte::Piece(Piece { of, index, form }) => {
                let bits = if form == Form::Pointer { self.address(of) } else { of.bits };
                let bare =
                    if form == Form::Number { of.provenance.equals(Provenance::none()) } else { Term::FALSE };
                let provenance = Provenance::select(bare, Memory::integer(), of.provenance);
                Scalar { bits: bits.extract(8 * u32::from(index), 8), poison: of.poison, provenance }
            }
        }
    }

    pub fn select(&self, condition: Term, a: Byte, b: Byte) -> Byte {
        if condition.is_const() || a == b {
            return if condition.is_false() { b } else { a };
        }
        // A byte that is no piece takes the shape of the other, so that the two merge as whole words.
        let like = |byte: Byte, other: Byte| match (byte, other) {
            (Byte::Poison, Byte::Piece(piece)) => {
                Byte::Piece(Piece { of: piece.of.poison_if(Term::TRUE), ..piece })
            }
            (Byte::Data(0), Byte::Piece(piece)) if piece.form != Form::Flat => {
                Byte::Piece(Piece { of: Term::zero(piece.of.width()).into(), ..piece })
            }
            _ => byte,
        };
        match (like(a, b), like(b, a)) {
            (Byte::Piece(a), Byte::Piece(b))
                if (a.index, a.form, a.of.width()) == (b.index, b.form, b.of.width()) =>
            {
                Byte::Piece(Piece { of: Scalar::select(condition, a.of, b.of), ..a })
            }
            _ => {
                let (a, b) = (self.flatten(a), self.flatten(b));
                let provenance = Provenance::select(condition, a.provenance, b.provenance);
                Byte::Piece(Piece {
                    of: Scalar { provenance, ..Scalar::select(condition, a, b) },
                    index: 0,
                    form: Form::Flat,
                })
            }
        }
    }

    /// What bytes hold: a pointer as a register holds it, or else flat bits with the provenance that all
    /// the bytes agree on.
    pub fn assemble(&self, bytes: &[Byte]) -> (Scalar, Form) {
        if let Some(whole) = whole(bytes, self.big_endian()) {
            return whole;
        }
        if bytes.iter().all(|&byte| byte == Byte::Undef) {
            return (
                self.choices.undef(Choice::Undef, Term::zero(8 * bytes.len() as u32)).into(),
                Form::Number,
            );
        }
        let flat: SmallVec<[Scalar; 8]> = bytes.iter().map(|&byte| self.flatten(byte)).collect();
        let agree = Term::all(flat.iter().map(|byte| byte.provenance.equals(flat[0].provenance)));
        let provenance = Provenance::select(agree, flat[0].provenance, Provenance::none());
        (
            Scalar {
                bits: self.join(&flat),
                poison: Term::any(flat.iter().map(|byte| byte.poison)),
                provenance,
            },
            Form::Flat,
        )
    }

    /// Whether any of the bytes was never written, in a dialect where that matters.
    pub fn any_forbidden(&self, bytes: &[Byte]) -> Term {
        Term::any(bytes.iter().map(|byte| match byte {
            Byte::Piece(piece) => piece.of.provenance.equals(Memory::forbidden()),
            other => Term::bool(*other == Byte::Forbidden),
        }))
    }
}
