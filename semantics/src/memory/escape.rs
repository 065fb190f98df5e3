//! What the world can see of memory, and what an unknown call does to it.
//!
//! The world names one of the program's own blocks by the event at which it first reached it, and by
//! how many it had reached there before. Blocks of a source and a target with one name correspond.

use super::contents::{Layer, Original};
use super::{Base, BlockId, Byte, Contents, Memory, Read, Region, Span};
use crate::value::{Kind, Provenance, Scalar};
use crate::world::{Deed, World, number};
use irref_terms::Term;
use std::rc::Rc;

/// The blocks that something reads, writes or frees.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Touch {
    pub when: Term,
    /// Ids, each under a condition.
    pub blocks: Vec<(Term, Term)>,
    /// The condition under which it reaches other blocks, the call's key, and what picks the blocks.
    pub others: Option<(Term, Term, Deed)>,
}

impl Touch {
    /// Touches every block, or in the program's own memory the one that it is recorded in.
    pub fn all(when: Term) -> Touch {
        Touch { when, blocks: Vec::new(), others: None }
    }

    /// Whether it reaches the block of this id, other than through an argument.
    pub fn covers_other(&self, world: &World, id: Term) -> Term {
        match self.others {
            Some((when, key, deed)) if !when.is_false() => {
                let answer = world.does(deed, [key, id], true);
                // A witness leaves internal variables alone: only a call back into the module could not.
                let private = world.is_concrete()
                    && id.to_u64().and_then(|id| world.scene.get(id)).is_some_and(|it| it.private);
                when & Term::bool(!private) & if deed == Deed::FreesBlock { answer } else { !answer }
            }
            _ => Term::FALSE,
        }
    }

    pub fn covers(&self, world: &World, id: Term) -> Term {
        if self.blocks.is_empty() && self.others.is_none() {
            return Term::TRUE;
        }
        Term::any(self.blocks.iter().map(|&(when, block)| when & block.equals(id)))
            | self.covers_other(world, id)
    }
}

/// One of the program's own blocks, as the world sees it at some moment.
#[derive(Clone, Debug)]
pub(crate) struct Seen {
    pub block: BlockId,
    pub when: Term,
    /// Whether the world could reach it without the pointers just handed over.
    pub indirectly: Term,
    /// Whether it could write to it so.
    pub writable: Term,
    pub name: Term,
    pub alive: Term,
    pub contents: Contents,
}

/// All that the world sees at some moment.
#[derive(Clone, Debug)]
pub(crate) struct View {
    pub time: u32,
    pub outside: Contents,
    pub freed: Vec<Rc<Touch>>,
    pub own: Vec<Seen>,
    /// The handles that are stored in it, each under a condition.
    pub handles: Vec<(Term, u32)>,
}

impl View {
    pub fn name_of(&self, block: BlockId) -> Term {
        let seen = self.own.iter().find(|seen| seen.block == block);
        seen.map_or(Term::zero(Provenance::BITS), |seen| seen.name)
    }
}

impl Memory<'_> {
    /// Shows the world its own memory, the blocks it has kept, and what it reaches from these pointers.
    pub fn view(&self, when: Term, event: Term, pointers: &[Scalar]) -> View {
        let mut view = View {
            time: self.clock,
            outside: self.outside.clone(),
            freed: self.freed.clone(),
            own: Vec::new(),
            handles: Vec::new(),
        };
        let first = Term::constant(Provenance::BITS, 1 << 31)
            | event.resize(Provenance::BITS).shl(Term::constant(Provenance::BITS, 10));
        let mut next_name = first;
        for &id in &self.published {
            let block = self.block(id);
            let (when, contents) = (block.escaped, block.contents.clone());
            view.own.push(Seen {
                block: id,
                when,
                indirectly: when,
                writable: block.yielded,
                name: block.name,
                alive: block.alive,
                contents,
            });
        }
        let mut reach = |view: &mut View, when: Term, handle: u32, indirectly: bool| {
            let Base::Own(id) = self.handle(handle).base else { return };
            let position = view.own.iter().position(|seen| seen.block == id).unwrap_or_else(|| {
                let (alive, contents) = (self.block(id).alive, self.block(id).contents.clone());
                view.own.push(Seen {
                    block: id,
                    when: Term::FALSE,
                    indirectly: Term::FALSE,
                    writable: Term::FALSE,
                    name: next_name,
                    alive,
                    contents,
                });
                view.own.len() - 1
            });
            let seen = &mut view.own[position];
            let is_new = when & !seen.when;
            seen.name = is_new.select(next_name, seen.name);
            next_name += is_new.zext(Provenance::BITS);
            seen.when |= when;
            seen.indirectly |= when & Term::bool(indirectly);
            seen.writable |= when & Term::bool(indirectly);
        };
        for pointer in pointers {
            self.cases(pointer.provenance.handle)
                .into_iter()
                .for_each(|(case, it)| reach(&mut view, case & !pointer.poison, it, false));
        }
        let (mut scanned, mut stored) = (0, self.stored_handles(&self.outside, when));
        loop {
            stored.iter().for_each(|&(case, handle)| reach(&mut view, case, handle, true));
            view.handles.append(&mut stored);
            let Some(seen) = view.own.get(scanned) else { return view };
            let visible = seen.when & seen.alive;
            stored.extend(
                self.stored_handles(&seen.contents, when).into_iter().map(|(case, it)| (case & visible, it)),
            );
            scanned += 1;
        }
    }

    /// The handles in a region, each under a condition.
    fn stored_handles(&self, contents: &Contents, when: Term) -> Vec<(Term, u32)> {
        if !self.holds_handles || self.spend(contents.layers.len() as u64) {
            return Vec::new();
        }
        let width = self.pointer_bits();
        let (mut found, mut places) = (Vec::new(), Vec::new());
        let mut cells = contents.cells.handles();
        for layer in &contents.layers {
            match &**layer {
                Layer::Cells(older) => cells.extend(older.handles()),
                Layer::Store(span, bytes) => {
                    let handle = |i: usize| {
                        if let Byte::Piece(piece) = bytes[i] {
                            Some(piece.of.provenance.handle)
                        } else {
                            None
                        }
                    };
                    let starts = (0..bytes.len()).filter(|&i| {
                        handle(i).is_some_and(|it| it.to_u64() != Some(0))
                            && (i == 0 || handle(i - 1) != handle(i))
                    });
                    places.extend(starts.map(|i| Span {
                        at: span.at + Term::constant(width, i as u64),
                        align: 1,
                        ..*span
                    }));
                }
                Layer::Copy { to, from: Original(from), .. } => found.extend(
                    self.stored_handles(from, when).into_iter().map(|(case, it)| (case & to.when, it)),
                ),
                Layer::Fill(..) | Layer::Havoc { .. } => {}
            }
        }
        cells.sort_unstable();
        cells.dedup();
        places.extend(cells.into_iter().map(|at| self.known_span(contents, at, 1)));
        for place in places {
            if let Byte::Piece(piece) =
                self.read(contents, Read::of(Span { when: when & place.when, ..place }, 1, None))[0]
            {
                let cases =
                    self.cases(piece.of.provenance.handle).into_iter().filter(|&(_, handle)| handle > 2);
                found.extend(cases.map(|(case, handle)| (place.when & case & !piece.of.poison, handle)));
            }
        }
        found.retain(|(case, _)| !case.is_false());
        found
    }

    fn known_span(&self, contents: &Contents, at: u64, len: u64) -> Span {
        let span = Span::known(self.pointer_bits(), at, len);
        if contents.initial == super::Initial::World {
            Span { id: self.world.owner(span.at), ..span }
        } else {
            span
        }
    }

    /// Every span that the program may have written, with what it stored there, and the blocks that calls
    /// wrote through arguments alone.
    pub fn written(&self, contents: &Contents) -> Vec<(Span, Option<Kind>)> {
        let mut spans = contents.spans(|at, len| self.known_span(contents, at, len));
        for layer in &contents.layers {
            let Layer::Havoc { touch, .. } = &**layer else { continue };
            if touch.others.is_none_or(|it| it.0.is_false()) {
                spans.extend(touch.blocks.iter().map(|&(when, id)| {
                    let facts = self.world.facts(id);
                    (Span { when: touch.when & when, id, at: facts.base, len: facts.size, align: 1 }, None)
                }));
            }
        }
        spans
    }

    /// Lets the world keep a block that it has seen.
    pub fn publish(&mut self, seen: &Seen, when: Term, writable: Term) {
        if !when.is_false() && !self.published.contains(&seen.block) {
            self.published.push(seen.block);
        }
        let block = self.block_mut(seen.block);
        block.name = if block.escaped.is_false() { seen.name } else { when.select(seen.name, block.name) };
        block.escaped |= when;
        block.yielded |= writable;
    }

    /// Lets a call write what it likes to a region. `salt` tells that apart from its other writes.
    pub fn havoc(&mut self, region: Region, touch: Touch, salt: Term, known: Rc<[(Term, Term, BlockId)]>) {
        let reaches =
            touch.blocks.iter().any(|it| !it.0.is_false()) || touch.others.is_some_and(|it| !it.0.is_false());
        if !touch.when.is_false() && (reaches || region != Region::World) {
            self.changes += 1;
            self.contents_mut(region).push(Layer::Havoc { touch: Rc::new(touch), salt, known });
        }
    }

    /// Terms that are equal wherever two regions have the same history.
    pub fn history(&self, contents: &Contents) -> Vec<Term> {
        let mut terms = Vec::new();
        if self.spend(contents.layers.len() as u64) {
            return terms;
        }
        let of_byte = |byte: Byte| self.flatten(byte).terms();
        let of_cells = |cells: &super::cells::Cells, terms: &mut Vec<Term>| {
            let offsets = cells.ranges().into_iter().flat_map(|(at, len)| at..at + len);
            for at in offsets.take_while(|_| !self.spend(8)) {
                terms.push(number(at));
                terms.extend(cells.get(at).into_iter().flat_map(of_byte));
            }
        };
        match contents.initial {
            super::Initial::Uniform(Byte::Data(data)) => terms.push(number(data)),
            super::Initial::Call(key) => terms.push(key),
            _ => {}
        }
        for layer in &contents.layers {
            let of_span = |span: &Span| [span.when, span.at, span.len];
            match &**layer {
                Layer::Cells(cells) => of_cells(cells, &mut terms),
                Layer::Store(span, bytes) => {
                    terms.extend(of_span(span).into_iter().chain(bytes.iter().flat_map(|&it| of_byte(it))))
                }
                Layer::Fill(span, byte) => terms.extend(of_span(span).into_iter().chain(of_byte(*byte))),
                Layer::Copy { to, from: Original(from), source } => {
                    terms.extend(of_span(to).into_iter().chain([source.at]).chain(self.history(from)))
                }
                Layer::Havoc { touch, salt, .. } => terms.extend([touch.when, *salt]),
            }
        }
        of_cells(&contents.cells, &mut terms);
        terms
    }
}
