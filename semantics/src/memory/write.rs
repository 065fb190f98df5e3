//! Writing bytes, and the quick paths for a scalar at a known place.

use super::byte::{Byte, Bytes, Form};
use super::contents::{Contents, Layer, Original, Span};
use super::read::Read;
use super::{Memory, Region, Target};
use crate::value::Scalar;
use irref_terms::Term;
use smallvec::{SmallVec, smallvec};

/// A fill or copy of a known length up to this is done byte by byte, even at an unknown place.
const SHORT: u64 = 32;
/// The same, at a known place.
const LONG: u64 = 1 << 24;

impl Memory<'_> {
    pub fn contents(&self, region: Region) -> &Contents {
        match region {
            Region::World => &self.outside,
            Region::Own(block) => &self.block(block).contents,
        }
    }

    #[inline]
    pub(super) fn contents_mut(&mut self, region: Region) -> &mut Contents {
        match region {
            Region::World => &mut self.outside,
            Region::Own(block) => &mut self.block_mut(block).contents,
        }
    }

    /// The offset of a write that happens there on every path that can see the region.
    #[inline(always)]
    fn known_offset(&self, target: &Target) -> Option<u64> {
        let Span { when, at, .. } = target.span;
        let certain =
            when.is_true() || matches!(target.region, Region::Own(block) if self.block(block).born.1 == when);
        at.to_u64().filter(|_| certain)
    }

    /// A scalar of whole bytes, if it lies in cells just as it was stored.
    #[inline(always)]
    pub fn load_known(&self, target: &Target, width: u32) -> Option<(Scalar, Form)> {
        (width <= 64 && width.is_multiple_of(8) && !self.big_endian()).then_some(())?;
        Some(
            match self.contents(target.region).cells.word(target.span.at.to_u64()?, u64::from(width / 8))? {
                Ok(number) => (Term::constant(width, number).into(), Form::Number),
                Err(piece) => (piece.of, piece.form),
            },
        )
    }

    #[inline(always)]
    fn note_held(&mut self, region: Region, handle: Term) {
        if handle.to_u64() != Some(0) {
            self.holds_handles = true;
            let holder = if let Region::Own(block) = region { self.block(block).handle } else { 0 };
            if handle.to_u64().is_none_or(|handle| handle > holder.into()) {
                self.lowest_holder = self.lowest_holder.min(holder);
            }
        }
    }

    /// Stores a scalar of whole bytes.
    #[inline(always)]
    pub fn store_scalar(&mut self, target: &Target, scalar: Scalar, form: Form) {
        self.note_held(target.region, scalar.provenance.handle);
        if let Some(offset) = self.known_offset(target).filter(|_| !self.big_endian() && scalar.width() <= 64)
        {
            let cells = &mut self.contents_mut(target.region).cells;
            let (done, changed) = match scalar.bits.to_u64().filter(|_| scalar.is_plain(form)) {
                Some(number) => (true, cells.set_word(offset, u64::from(scalar.width() / 8), number)),
                None => (cells.set_scalar(offset, scalar, form), true),
            };
            self.changes += u64::from(changed);
            if done {
                return;
            }
        }
        self.store_pieces(target, scalar, form);
    }

    fn store_pieces(&mut self, target: &Target, scalar: Scalar, form: Form) {
        let bytes = match self.known_offset(target) {
            Some(_) => Byte::split(scalar, form, self.big_endian()).collect(),
            None => Byte::pieces(scalar, form, self.big_endian()).collect(),
        };
        self.store(target, bytes);
    }

    pub fn store(&mut self, target: &Target, bytes: Bytes) {
        self.changes += 1;
        for byte in &bytes {
            if let Byte::Piece(piece) = byte {
                self.note_held(target.region, piece.of.provenance.handle);
            }
        }
        let (offset, big_endian) = (self.known_offset(target), self.big_endian());
        let contents = self.contents_mut(target.region);
        match offset {
            Some(offset) => contents.cells.set(offset, &bytes, big_endian),
            None => {
                let len = Term::constant(target.span.at.width(), bytes.len() as u64);
                contents.push(Layer::Store(Span { len, ..target.span }, bytes))
            }
        }
    }

    pub fn store_data(&mut self, target: &Target, data: &[u8]) {
        match self.known_offset(target) {
            Some(offset) => {
                self.changes += u64::from(self.contents_mut(target.region).cells.set_data(offset, data))
            }
            None => self.store(target, data.iter().map(|&byte| Byte::Data(byte)).collect()),
        }
    }

    pub fn fill(&mut self, target: &Target, byte: Byte) {
        self.changes += 1;
        match (self.known_offset(target), target.span.len.to_u64()) {
            (_, Some(0)) => {}
            (Some(offset), Some(len @ ..=LONG)) => {
                self.spend(len / 16);
                self.contents_mut(target.region).cells.fill(offset, len, byte)
            }
            (None, Some(len @ ..=SHORT)) => self.store(target, smallvec![byte; len as usize]),
            _ => self.contents_mut(target.region).push(Layer::Fill(target.span, byte)),
        }
    }

    /// Copies `to.span.len` bytes. The two may overlap.
    pub fn copy(&mut self, to: &Target, from: &Target) {
        let contents = self.contents(from.region);
        let known = self.known_offset(to).is_some() && from.span.at.is_const();
        let mut data = SmallVec::<[u8; 64]>::new();
        match to.span.len.to_u64() {
            Some(0) => {}
            Some(len @ ..=LONG)
                if known
                    && from
                        .span
                        .at
                        .to_u64()
                        .and_then(|at| contents.cells.data(at, len, &mut data))
                        .is_some() =>
            {
                self.spend(len / 16);
                self.store_data(to, &data)
            }
            Some(len) if len <= if known { LONG / 256 } else { SHORT } => {
                self.spend(len);
                let bytes =
                    self.read(contents, Read::of(Span { when: to.span.when, ..from.span }, len, None));
                self.store(to, bytes)
            }
            _ => {
                let layer = Layer::Copy { to: to.span, from: Original(contents.clone()), source: from.span };
                self.changes += 1;
                self.lowest_holder = 0;
                self.contents_mut(to.region).push(layer)
            }
        }
    }
}
