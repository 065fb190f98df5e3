//! Bytes at known offsets, in pages that snapshots share.

use super::byte::{Byte, Form, Piece};
use crate::value::Scalar;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use std::rc::Rc;

pub(super) const PAGE: u64 = 64;

/// The bits of a page's mask for `len` bytes from `start`. `len` is from 1 to the end of the page.
#[inline]
pub(super) fn mask(start: u64, len: u64) -> u64 {
    u64::MAX >> (PAGE - len) << start
}

/// Splits a range into its part of each page: the page's number, the start in it, and the length.
#[inline]
pub(super) fn pages(mut offset: u64, mut len: u64) -> impl Iterator<Item = (u64, u64, u64)> {
    std::iter::from_fn(move || {
        let part = (offset / PAGE, offset % PAGE, len.min(PAGE - offset % PAGE));
        (offset, len) = (offset.wrapping_add(part.2), len - part.2);
        (part.2 > 0).then_some(part)
    })
}

/// The runs of set bits in a page's mask, each as a start and a length.
pub(super) fn runs(mut bits: u64) -> impl Iterator<Item = (u64, u64)> {
    std::iter::from_fn(move || {
        let start = (bits != 0).then(|| u64::from(bits.trailing_zeros()))?;
        let len = u64::from((bits >> start).trailing_ones());
        bits &= !mask(start, len);
        Some((start, len))
    })
}

/// Bytes that are not plain data: one byte repeated, or pieces of one scalar.
#[derive(Clone, Debug, PartialEq)]
struct Run {
    bytes: u64,
    byte: Byte,
    /// The position of `byte`, and whether the index of a piece rises or falls from there.
    at: i16,
    step: i16,
}

impl Run {
    fn get(&self, position: u64) -> Byte {
        match self.byte {
            Byte::Piece(piece) => {
                let index = piece.index.wrapping_add_signed(self.step * (position as i16 - self.at));
                Byte::Piece(Piece { index, ..piece })
            }
            other => other,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Page {
    data: [u8; PAGE as usize],
    plain: u64,
    written: u64,
    runs: Vec<Run>,
}

impl Default for Page {
    fn default() -> Page {
        Page { data: [0; PAGE as usize], plain: 0, written: 0, runs: Vec::new() }
    }
}

impl Page {
    /// Makes room for new bytes.
    #[inline]
    fn claim(&mut self, bytes: u64, plain: bool) {
        if self.written & !self.plain & bytes != 0 {
            self.runs.retain_mut(|run| {
                run.bytes &= !bytes;
                run.bytes != 0
            });
        }
        self.written |= bytes;
        self.plain = if plain { self.plain | bytes } else { self.plain & !bytes };
    }

    fn get(&self, position: u64) -> Option<Byte> {
        match 1 << position {
            bit if self.plain & bit != 0 => Some(Byte::Data(self.data[position as usize])),
            bit => self.runs.iter().find(|run| run.bytes & bit != 0).map(|run| run.get(position)),
        }
    }

    fn set(&mut self, position: u64, byte: Byte, step: i16) {
        self.claim(1 << position, matches!(byte, Byte::Data(_)));
        match (byte, self.runs.last_mut()) {
            (Byte::Data(data), _) => self.data[position as usize] = data,
            (_, Some(run)) if run.get(position) == byte => run.bytes |= 1 << position,
            _ => self.runs.push(Run { bytes: 1 << position, byte, at: position as i16, step }),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Cells {
    pages: FxHashMap<u64, Rc<Page>>,
}

impl Cells {
    pub fn is_empty(&self) -> bool {
        self.pages.is_empty()
    }

    /// Whether no term is in it, so that it may outlive a run.
    pub fn is_plain(&self) -> bool {
        self.pages.values().flat_map(|page| &page.runs).all(|run| !matches!(run.byte, Byte::Piece(_)))
    }

    #[inline]
    fn page_mut(&mut self, number: u64) -> &mut Page {
        Rc::make_mut(self.pages.entry(number).or_default())
    }

    pub fn get(&self, offset: u64) -> Option<Byte> {
        self.pages.get(&(offset / PAGE))?.get(offset % PAGE)
    }

    /// The little-endian number in up to 8 bytes of one page, or the scalar that was stored just there.
    #[inline(always)]
    pub fn word(&self, offset: u64, len: u64) -> Option<Result<u64, &Piece>> {
        let (page, start) = (self.pages.get(&(offset / PAGE))?, offset % PAGE);
        let bytes = (start + len <= PAGE).then(|| mask(start, len))?;
        if page.plain & bytes == bytes {
            let mut word = [0; 8];
            match page.data[start as usize..].first_chunk() {
                Some(chunk) => word = *chunk,
                None => word[..len as usize].copy_from_slice(&page.data[start as usize..][..len as usize]),
            }
            return Some(Ok(u64::from_le_bytes(word) & u64::MAX >> (64 - 8 * len)));
        }
        match page.runs.iter().find(|run| run.bytes == bytes)? {
            Run { byte: Byte::Piece(piece @ Piece { index: 0, .. }), at, step: 1, .. }
                if *at as u64 == start && u64::from(piece.of.width()) == 8 * len =>
            {
                Some(Err(piece))
            }
            _ => None,
        }
    }

    /// Writes a little-endian number of up to 8 bytes, and says whether that changed anything.
    #[inline(always)]
    pub fn set_word(&mut self, offset: u64, len: u64, word: u64) -> bool {
        let start = offset % PAGE;
        if start + 8 > PAGE {
            return self.set_data(offset, &word.to_le_bytes()[..len as usize]);
        }
        let (page, bytes, kept) =
            (self.page_mut(offset / PAGE), mask(start, len), !(u64::MAX >> (64 - 8 * len)));
        let chunk = page.data[start as usize..].first_chunk_mut().expect("eight bytes are left");
        let old = u64::from_le_bytes(*chunk);
        *chunk = (old & kept | word).to_le_bytes();
        let changed = old & !kept != word || page.plain & bytes != bytes;
        page.claim(bytes, true);
        changed
    }

    /// Writes plain bytes, and says whether that changed anything.
    #[inline]
    pub fn set_data(&mut self, offset: u64, mut data: &[u8]) -> bool {
        let mut changed = false;
        for (number, start, len) in pages(offset, data.len() as u64) {
            let (page, bytes) = (self.page_mut(number), mask(start, len));
            let (old, new) = (&mut page.data[start as usize..][..len as usize], &data[..len as usize]);
            changed |= page.plain & bytes != bytes;
            changed |= old != new;
            old.copy_from_slice(new);
            page.claim(bytes, true);
            data = &data[len as usize..];
        }
        changed
    }

    /// Writes a little-endian scalar, if it lies in one page.
    #[inline]
    pub fn set_scalar(&mut self, offset: u64, of: Scalar, form: Form) -> bool {
        let (start, len) = (offset % PAGE, u64::from(of.width() / 8));
        if start + len > PAGE {
            return false;
        }
        let (page, bytes) = (self.page_mut(offset / PAGE), mask(start, len));
        page.claim(bytes, false);
        page.runs.push(Run {
            bytes,
            byte: Byte::Piece(Piece { of, index: 0, form }),
            at: start as i16,
            step: 1,
        });
        true
    }

    pub fn set(&mut self, offset: u64, bytes: &[Byte], big_endian: bool) {
        let mut bytes = bytes.iter();
        for (number, start, len) in pages(offset, bytes.len() as u64) {
            let page = self.page_mut(number);
            for (position, &byte) in (start..start + len).zip(&mut bytes) {
                page.set(position, byte, if big_endian { -1 } else { 1 });
            }
        }
    }

    pub fn fill(&mut self, offset: u64, len: u64, byte: Byte) {
        for (number, start, len) in pages(offset, len) {
            let (page, bytes) = (self.page_mut(number), mask(start, len));
            page.claim(bytes, matches!(byte, Byte::Data(_)));
            match byte {
                Byte::Data(data) => page.data[start as usize..][..len as usize].fill(data),
                _ => page.runs.push(Run { bytes, byte, at: 0, step: 0 }),
            }
        }
    }

    /// Appends the bytes of a range to `data`, if they are all plain.
    pub fn data(&self, offset: u64, len: u64, data: &mut SmallVec<[u8; 64]>) -> Option<()> {
        for (number, start, len) in pages(offset, len) {
            let page =
                self.pages.get(&number).filter(|page| page.plain & mask(start, len) == mask(start, len))?;
            data.extend_from_slice(&page.data[start as usize..][..len as usize]);
        }
        Some(())
    }

    /// What has been written, as offsets and lengths in increasing order.
    pub fn ranges(&self) -> Vec<(u64, u64)> {
        let of_page = |(&number, page): (&u64, &Rc<Page>)| {
            runs(page.written).map(move |(at, len)| (number * PAGE + at, len))
        };
        let mut ranges: Vec<_> = self.pages.iter().flat_map(of_page).collect();
        ranges.sort_unstable();
        ranges
    }

    /// The offset of the first byte of each scalar that may have a handle, in increasing order.
    pub fn handles(&self) -> Vec<u64> {
        let has_handle =
            |run: &&Run| matches!(run.byte, Byte::Piece(it) if it.of.provenance.handle.to_u64() != Some(0));
        let pages =
            self.pages.iter().map(|(number, page)| (number * PAGE, page.runs.iter().filter(has_handle)));
        let mut offsets: Vec<_> = pages
            .flat_map(|(start, runs)| runs.map(move |run| start + u64::from(run.bytes.trailing_zeros())))
            .collect();
        offsets.sort_unstable();
        offsets
    }
}
