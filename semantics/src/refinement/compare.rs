//! The ways in which one outcome may fail to allow another, each as a term.

use crate::machine::{Event, Outcome, Sight};
use crate::memory::{Base, Byte, Contents, Form, Read, Region, Span, View, whole};
use crate::value::{Kind, Provenance, Scalar};
use crate::{Dialect, End, Mismatch, Setting};
use irref_terms::{Hint, Moment, Term, live_terms};
use rustc_hash::{FxHashMap, FxHashSet};

/// A known length up to this is compared byte by byte. A longer one is compared at an arbitrary byte.
const LONGEST_SPAN: u64 = 256;

/// The fuel for copying one term.
const COPY_COST: u64 = 16;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Violation {
    pub mismatch: Mismatch,
    pub when: Term,
    pub detail: Detail,
}

#[derive(Clone, Copy, Debug)]
#[expect(clippy::large_enum_variant, reason = "where there are many, they are about memory")]
pub(crate) enum Detail {
    None,
    /// The positions of the source's event and of the target's.
    Events(Option<usize>, Option<usize>),
    /// A place in the target's memory, what each side has there, and the target's event that sees it.
    Memory {
        region: Region,
        span: Span,
        values: [(Scalar, Kind); 2],
        event: Option<usize>,
    },
    /// Says how an allocation differs.
    Allocation(&'static str),
}

pub(crate) struct Comparer<'o, 'a> {
    source: &'o Outcome<'a>,
    target: &'o Outcome<'a>,
    rules: Dialect,
    deadline: Moment,
    pub violations: Vec<Violation>,
    /// The bits that were compared: the source's, and the target's.
    pub flows: Vec<(Term, Term)>,
    /// The variables that stand for an arbitrary byte.
    pub probes: Vec<Term>,
}

impl<'o, 'a> Comparer<'o, 'a> {
    /// A path that was cut violates nothing.
    pub fn new(
        source: &'o Outcome<'a>,
        target: &'o Outcome<'a>,
        rules: Dialect,
        deadline: Moment,
    ) -> Comparer<'o, 'a> {
        let mut this = Comparer {
            source,
            target,
            rules,
            deadline,
            violations: Vec::new(),
            flows: Vec::new(),
            probes: Vec::new(),
        };
        let (s, t) = (&source.record, &target.record);
        let binds = !s.cut & !s.ub();
        this.add(Mismatch::Ub, binds & t.ub(), Detail::None);
        let ends = [End::Return, End::Exit, End::Trap, End::Diverge, End::Unwind, End::Halt];
        let ends_differ =
            Term::any(ends.into_iter().map(|end| s.ends(end) & !t.ends(end))) & !t.ub() & !t.cut;
        this.events(binds & !t.cut & !t.ub());
        this.add(Mismatch::End, ends_differ, Detail::None);
        let (returns, unwinds) =
            (s.ends(End::Return) & t.ends(End::Return), s.ends(End::Unwind) & t.ends(End::Unwind));
        let views = [&source.sight.view, &target.sight.view];
        for (&(a, kind), &(b, _)) in source.result.iter().zip(&target.result) {
            let (poison, value) = this.scalars(a, b, kind, views);
            this.add(Mismatch::Poison, returns & poison, Detail::None);
            this.add(Mismatch::Value, returns & value, Detail::None);
        }
        for ((&a, &b), kind) in
            source.exception.iter().zip(&target.exception).zip([Kind::Pointer(64), Kind::Int(32)])
        {
            let (poison, value) = if a.width() == b.width() {
                this.scalars(a, b, kind, views)
            } else {
                (Term::TRUE, Term::TRUE)
            };
            this.add(Mismatch::End, unwinds & (poison | value), Detail::None);
        }
        this.sights(returns | unwinds, [&source.sight, &target.sight], None);
        this
    }

    /// Uses up fuel, and says whether it or the time is gone. The comparison is then of no use.
    fn spend(&self, work: u64) -> bool {
        self.source.memory.spend(if self.deadline.is_past() { u64::MAX } else { work })
    }

    fn add(&mut self, mismatch: Mismatch, when: Term, detail: Detail) {
        if !when.is_false() {
            self.violations.push(Violation { mismatch, when, detail });
        }
    }

    /// Events are matched by how many came before them. Output binds the target even where UB follows.
    fn events(&mut self, binds: Term) {
        let (s, t) = (&self.source.record, &self.target.record);
        let (source_count, target_count) = (s.event_count(), t.event_count());
        let mut by_index = FxHashMap::<Option<u64>, Vec<usize>>::default();
        t.events
            .iter()
            .enumerate()
            .for_each(|(j, event)| by_index.entry(event.index.to_u64()).or_default().push(j));
        for (i, a) in s.events.iter().enumerate() {
            let is_kept = self.rules.output_before_ub == Setting::Kept && a.is_kept;
            let matters = a.when & (binds | (Term::bool(is_kept) & s.ub() & !t.cut));
            let candidates: Vec<usize> = match a.index.to_u64() {
                _ if matters.is_false() || self.source.memory.spend(1) => continue,
                Some(index) => {
                    [Some(index), None].iter().filter_map(|it| by_index.get(it)).flatten().copied().collect()
                }
                None => (0..t.events.len()).collect(),
            };
            for j in candidates {
                self.event(
                    matters & t.events[j].when & a.index.equals(t.events[j].index),
                    (i, a),
                    (j, &t.events[j]),
                );
            }
            self.add(
                Mismatch::Events,
                matters & Term::bool(is_kept) & target_count.ule(a.index),
                Detail::Events(Some(i), None),
            );
        }
        self.add(Mismatch::Events, binds & source_count.differs(target_count), Detail::Events(None, None));
    }

    fn event(&mut self, when: Term, (i, a): (usize, &Event), (j, b): (usize, &Event)) {
        if when.is_false() || self.spend(4) {
            return;
        }
        let (detail, kinds) = (Detail::Events(Some(i), Some(j)), |event: &Event| {
            event.operands.iter().map(|it| it.1).collect::<Vec<_>>()
        });
        if a.verb != b.verb || kinds(a) != kinds(b) {
            return self.add(Mismatch::Events, when, detail);
        }
        let sights = a.sight.as_deref().zip(b.sight.as_deref());
        let views =
            sights.map_or([&self.source.sight.view, &self.target.sight.view], |(a, b)| [&a.view, &b.view]);
        let mut differs = Term::FALSE;
        for ((&(x, kind), &(y, _)), position) in a.operands.iter().zip(&b.operands).zip(0..) {
            // A callee is known by its address alone.
            let kind = if position == 0 { Kind::Int(x.width()) } else { kind };
            let (poison, value) = self.scalars(x, y, kind, views);
            differs |= poison | value;
        }
        self.add(Mismatch::Events, when & differs, detail);
        if let Some((a, b)) = sights.filter(|_| !differs.is_true()) {
            self.sights(when, [a, b], Some(j));
        }
    }

    /// Whether the target's scalar is more poisonous than the source's, and whether it is another value.
    fn scalars(&mut self, a: Scalar, b: Scalar, kind: Kind, views: [&View; 2]) -> (Term, Term) {
        let fresh = |outcome: &Outcome, it: Scalar| {
            if !it.has_undef() || self.spend(0) {
                return it;
            }
            // Each use of undef copies all that was computed from it.
            let (before, copy) = (live_terms(), outcome.memory.choices.reuse(it));
            self.spend(COPY_COST * (live_terms() - before) as u64);
            copy
        };
        let (a, b) = (fresh(self.source, a), fresh(self.target, b));
        self.flows.push((a.bits, b.bits));
        let same = if kind.is_pointer() {
            self.same_place(a, b) & self.reaches(a.provenance, b.provenance, views)
        } else {
            a.bits.equals(b.bits)
        };
        (!a.poison & b.poison, !a.poison & !b.poison & !same)
    }

    /// Whether two pointers have one address, given that blocks which correspond have.
    fn same_place(&self, a: Scalar, b: Scalar) -> Term {
        let (source, target) = (&self.source.memory, &self.target.memory);
        source.by_cases(a.provenance.handle, |s| {
            target.by_cases(b.provenance.handle, |t| match (source.handle(s).base, target.handle(t).base) {
                (Base::Own(_), Base::Own(_)) if self.rules.provenance != Setting::None => {
                    a.bits.equals(b.bits)
                }
                _ => (a.bits + source.origin_of(Provenance::of_handle(s)))
                    .equals(b.bits + target.origin_of(Provenance::of_handle(t))),
            })
        })
    }

    /// Whether the target's provenance reaches all that the source's does.
    fn reaches(&self, a: Provenance, b: Provenance, views: [&View; 2]) -> Term {
        let (source, target) = (&self.source.memory, &self.target.memory);
        if self.rules.provenance == Setting::None {
            return Term::TRUE;
        }
        let is_dead = |block| {
            views[0].own.iter().find(|seen| seen.block == block).map_or(Term::FALSE, |seen| !seen.alive)
        };
        source.by_cases(a.handle, |s| {
            target.by_cases(b.handle, |t| {
                let keeps_rights = Term::bool(
                    target.rights_at(t, views[1].time).contains(source.rights_at(s, views[0].time)),
                );
                match (source.handle(s).base, target.handle(t).base) {
                    (Base::Integer | Base::Forbidden, _) | (_, Base::Integer | Base::Cast(_)) => Term::TRUE,
                    (Base::World | Base::Code(_), Base::World | Base::Code(_)) => {
                        a.id.is_zero() | (a.id.equals(b.id) & keeps_rights)
                    }
                    (Base::World | Base::Code(_), _) => a.id.is_zero(),
                    (Base::Own(s), Base::Own(t)) => {
                        views[0].name_of(s).equals(views[1].name_of(t)) & keeps_rights
                    }
                    (Base::Own(block), _) => is_dead(block),
                    (Base::Cast(_), _) => Term::FALSE,
                }
            })
        })
    }

    /// The memory that the world sees at one moment.
    fn sights(&mut self, when: Term, [a, b]: [&Sight; 2], event: Option<usize>) {
        let (source, target, views) = (&self.source.memory, &self.target.memory, [&a.view, &b.view]);
        let (world, plain) = (source.world, a.view.handles.is_empty() && b.view.handles.is_empty());
        if when.is_false() {
            return;
        }
        let spans = |contents: [&Contents; 2]| {
            let mut seen = FxHashSet::default();
            let all = source.written(contents[0]).into_iter().chain(target.written(contents[1]));
            all.filter(|(span, _)| seen.insert((span.when, span.at, span.len))).collect::<Vec<_>>()
        };
        let outside = [&a.view.outside, &b.view.outside];
        for (span, kind) in if plain && outside[0] == outside[1] { Vec::new() } else { spans(outside) } {
            let is_seen = a.reads.covers(world, span.id) & !source.is_freed(&a.view.freed, span.id);
            self.span(when & is_seen, Region::World, (span, kind), outside, views, event);
        }
        let named = a.view.freed.iter().chain(&b.view.freed).filter(|touch| touch.others.is_none());
        for id in named.flat_map(|touch| touch.blocks.iter().map(|&(_, id)| id)) {
            let differs = source.is_freed(&a.view.freed, id).differs(target.is_freed(&b.view.freed, id));
            self.add(
                Mismatch::Memory,
                when & differs & a.reads.covers(world, id),
                Detail::Allocation("only one side frees an allocation of the caller's"),
            );
        }
        for ((s, &is_read), t) in
            a.view.own.iter().zip(&a.reads_own).flat_map(|s| b.view.own.iter().map(move |t| (s, t)))
        {
            let (when, blocks) = (
                when & s.when & s.alive & t.when & s.name.equals(t.name),
                [source.block(s.block), target.block(t.block)],
            );
            if when.is_false() {
                continue;
            }
            let moved = if source.is_placed(s.block) {
                source.origin(s.block).differs(target.origin(t.block))
            } else {
                Term::FALSE
            };
            let ways = [
                (moved, "an allocation that the world can see lies where the source's cannot"),
                (is_read & !t.alive, "an allocation that the world can see has ended in the target only"),
                (
                    is_read & blocks[1].size.ult(blocks[0].size),
                    "an allocation that the world can see is smaller in the target",
                ),
            ];
            ways.into_iter().for_each(|(differs, how)| {
                self.add(Mismatch::Memory, when & differs, Detail::Allocation(how))
            });
            let (contents, all) =
                ([&s.contents, &t.contents], (source.all_of(s.block, Term::TRUE).span, None));
            let mut spans = match all.0.len.to_u64() {
                _ if plain && contents[0] == contents[1] => continue,
                Some(..=64) => vec![all],
                _ if contents[0].has_background_of(contents[1]) => spans(contents),
                _ => [spans(contents), vec![all]].concat(),
            };
            for (span, kind) in spans.drain(..) {
                self.span(
                    when & is_read & span.at.ult(all.0.len),
                    Region::Own(t.block),
                    (span, kind),
                    contents,
                    views,
                    event,
                );
            }
        }
    }

    fn span(
        &mut self,
        when: Term,
        region: Region,
        (mut span, kind): (Span, Option<Kind>),
        contents: [&Contents; 2],
        views: [&View; 2],
        event: Option<usize>,
    ) {
        let (source, target, width) = (&self.source.memory, &self.target.memory, span.at.width());
        let mut when = when & span.when;
        if when.is_false() || self.spend(1) {
            return;
        }
        let len = span.len.to_u64().filter(|&len| len <= LONGEST_SPAN).unwrap_or_else(|| {
            let probe = Term::variable(width, Hint::Offset);
            self.probes.push(probe);
            when &= probe.ult(span.len);
            span = Span { at: span.at + probe, align: 1, ..span };
            1
        });
        let read = Read::of(span, len, kind.filter(|it| u64::from(it.width()) == 8 * len));
        let (a, b) = (source.read(contents[0], read), target.read(contents[1], read));
        let mut i = 0;
        while i < a.len() {
            let size = if let Byte::Piece(piece) = a[i] { piece.of.width() as usize / 8 } else { 1 };
            let word = |bytes: &[Byte]| {
                let bytes = bytes
                    .get(i..i + size)
                    .filter(|it| it.iter().all(|byte| byte.poison() == it[0].poison()))?;
                whole(bytes, source.big_endian()).or_else(|| {
                    bytes
                        .iter()
                        .all(|it| matches!(it, Byte::Data(_)))
                        .then(|| (source.assemble(bytes).0, Form::Number))
                })
            };
            let (size, x, y, form) = match (word(&a), word(&b)) {
                _ if matches!(a[i], Byte::Poison | Byte::Forbidden)
                    || a[i] == b[i] && !matches!(a[i], Byte::Piece(_)) =>
                {
                    i += 1;
                    continue;
                }
                (Some((x, first)), Some((y, second))) if first == second && first != Form::Flat => {
                    (size, x, y, first)
                }
                _ => (1, source.flatten(a[i]), target.flatten(b[i]), Form::Flat),
            };
            let kind = if form == Form::Pointer { Kind::Pointer(x.width()) } else { Kind::Int(x.width()) };
            let (poison, mut value) = self.scalars(x, y, kind, views);
            if form == Form::Flat {
                value |= !x.poison & !self.reaches(x.provenance, y.provenance, views);
            }
            let span = Span {
                at: span.at + Term::constant(width, i as u64),
                len: Term::constant(width, size as u64),
                ..span
            };
            self.add(
                Mismatch::Memory,
                when & (poison | value),
                Detail::Memory { region, span, values: [(x, kind), (y, kind)], event },
            );
            i += size;
        }
    }
}
