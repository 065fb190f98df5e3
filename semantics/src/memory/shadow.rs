//! A record of who has accessed which bytes, against which the aliasing rules check each new access.

use super::cells::{PAGE, mask, pages, runs};
use super::{Region, Span, Target};
use crate::program::Site;
use crate::world::disjoint;
use irref_terms::Term;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// An access is recorded byte by byte up to this length.
const LONG: u64 = 1 << 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark<C> {
    /// What the rule knows of the access.
    pub class: C,
    pub writes: bool,
    pub time: u32,
    pub site: Site,
}

/// The marks of one page, each with the bytes that it covers.
type Marks<C> = SmallVec<[(u64, Mark<C>); 2]>;

#[derive(Clone, Debug)]
pub(crate) struct Shadow<C> {
    pages: FxHashMap<(Region, u64), Marks<C>>,
    spans: Vec<(Region, Span, Mark<C>)>,
}

impl<C> Default for Shadow<C> {
    fn default() -> Self {
        Shadow { pages: FxHashMap::default(), spans: Vec::new() }
    }
}

#[inline(always)]
fn known(span: &Span) -> Option<(u64, u64)> {
    Some((span.at.to_u64()?, span.len.to_u64().filter(|&len| len <= LONG)?))
}

pub(crate) fn overlap(a: &Span, b: &Span) -> Term {
    match a.len.to_u64() {
        _ if a.id.equals(b.id).is_false() && !(a.id.to_u64() == Some(0) || b.id.to_u64() == Some(0)) => {
            Term::FALSE
        }
        Some(len @ 1..) if a.len == b.len && a.align.min(b.align) >= len => a.at.equals(b.at),
        _ => !disjoint((a.at, a.len), (b.at, b.len)),
    }
}

impl<C: Copy + PartialEq> Shadow<C> {
    #[inline]
    pub fn record(&mut self, target: &Target, mark: Mark<C>) {
        let Some((offset, len)) = known(&target.span).filter(|_| target.span.when.is_true()) else {
            let is_same = |(region, span, old): &(Region, Span, Mark<C>)| {
                (*region, *span, old.class, old.writes, old.time)
                    == (target.region, target.span, mark.class, mark.writes, mark.time)
            };
            if !self.spans.iter().rev().take(16).any(is_same) {
                self.spans.push((target.region, target.span, mark));
            }
            return;
        };
        for (number, start, len) in pages(offset, len) {
            let (marks, bytes) = (self.pages.entry((target.region, number)).or_default(), mask(start, len));
            let is_like = |old: &Mark<C>| old.class == mark.class && old.writes == mark.writes;
            match marks.iter_mut().find(|(_, old)| is_like(old) && old.time == mark.time) {
                Some(old) => *old = (old.0 | bytes, mark),
                None => {
                    marks.retain(|(old_bytes, old)| !is_like(old) || *old_bytes & !bytes != 0);
                    marks.push((bytes, mark));
                }
            }
        }
    }

    /// Whether just such an access is on record. Whatever clashes with this one has then clashed with that.
    #[inline(always)]
    pub fn has_seen(&self, target: &Target, mark: &Mark<C>) -> bool {
        let Some((offset, len)) =
            known(&target.span).filter(|&(offset, len)| len > 0 && offset % PAGE + len <= PAGE)
        else {
            return false;
        };
        let (marks, bytes) = (self.pages.get(&(target.region, offset / PAGE)), mask(offset % PAGE, len));
        let covers = |(old_bytes, old): &(u64, Mark<C>)| {
            old_bytes & bytes == bytes && old.class == mark.class && (old.writes || !mark.writes)
        };
        marks.is_some_and(|marks| marks.iter().any(covers))
    }

    /// The earlier accesses that `matter` and overlap this one, each with the condition that it does.
    #[inline]
    pub fn overlapping(
        &self,
        target: &Target,
        mut matters: impl FnMut(&Mark<C>) -> bool,
    ) -> SmallVec<[(Term, Site); 1]> {
        let mut found = SmallVec::new();
        if let Some((offset, len)) = known(&target.span) {
            for (number, start, len) in pages(offset, len) {
                let marks = self.pages.get(&(target.region, number)).into_iter().flatten();
                let hits = marks.filter(|(bytes, mark)| bytes & mask(start, len) != 0 && matters(mark));
                found.extend(hits.map(|(_, mark)| (Term::TRUE, mark.site)));
            }
        } else {
            let spans =
                self.page_spans(target.span.at.width()).filter(|it| it.0 == target.region && matters(&it.2));
            found.extend(spans.map(|(_, span, mark)| (overlap(&span, &target.span), mark.site)));
        }
        let spans = self.spans.iter().filter(|(region, _, mark)| *region == target.region && matters(mark));
        found.extend(spans.map(|(_, span, mark)| (span.when & overlap(span, &target.span), mark.site)));
        found
    }

    fn page_spans(&self, width: u32) -> impl Iterator<Item = (Region, Span, Mark<C>)> {
        self.pages.iter().flat_map(move |(&(region, number), marks)| {
            let ranges = marks.iter().flat_map(|&(bytes, mark)| runs(bytes).map(move |run| (run, mark)));
            ranges.map(move |((at, len), mark)| (region, Span::known(width, number * PAGE + at, len), mark))
        })
    }

    /// Every access on record.
    pub fn all(&self, width: u32) -> impl Iterator<Item = (Region, Span, Mark<C>)> {
        self.page_spans(width).chain(self.spans.iter().copied())
    }

    /// Forgets the accesses where `when` holds.
    pub fn forget(&mut self, when: Term, width: u32) {
        let kept = if when.is_true() { Vec::new() } else { self.all(width).collect() };
        *self = Shadow::default();
        let weaken = |(region, span, mark): (Region, Span, _)| {
            (region, Span { when: span.when & !when, ..span }, mark)
        };
        self.spans.extend(kept.into_iter().map(weaken).filter(|(_, span, _)| !span.when.is_false()));
    }
}
