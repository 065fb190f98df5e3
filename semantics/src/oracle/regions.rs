//! Real memory beside the source's: what it starts with, and whether the source allows what it holds.

use super::judge::Demand;
use super::{Region, Trial};
use crate::machine::{Event, Sight};
use crate::memory::{Read, Span};
use crate::report::Reading;
use crate::value::{Kind, Provenance, Scalar};
use crate::world::{Part, Topic};
use crate::{Inputs, Mismatch};
use irref_terms::Term;

/// Writes the bytes that `inputs` list under a topic and a first key.
pub(super) fn fill(regions: &mut [Region], inputs: &Inputs, topic: Topic, key: u64) {
    if regions.is_empty() {
        return;
    }
    for (question, byte) in inputs.0.iter().filter(|(it, _)| (it.topic, it.keys[0]) == (topic, key)) {
        for region in regions.iter_mut() {
            let slot = region.bytes.get_mut(question.keys[1].wrapping_sub(region.address) as usize);
            slot.into_iter().for_each(|slot| *slot = byte.to_u64().unwrap_or(0) as u8);
        }
    }
}

/// Whether the regions hold every byte that the source read. None holds the bytes of a function.
pub(super) fn hold_all(regions: &[Region], inputs: &Inputs) -> bool {
    let holds =
        |address: u64| regions.iter().any(|it| address.wrapping_sub(it.address) < it.bytes.len() as u64);
    inputs.0.keys().all(|question| question.topic != Topic::Initial(Part::Bits) || holds(question.keys[1]))
}

/// What an unknown call sees, if it reads memory.
pub(super) fn read_by(event: &Event) -> Option<&Sight> {
    event.sight.as_deref().filter(|sight| sight.reads.others.is_some_and(|(reads, ..)| reads.is_true()))
}

/// A trial's blocks as they would be if the program stored nothing.
pub(super) struct Mirror<'r, 'a> {
    blocks: Vec<Region>,
    reading: Reading<'r, 'a>,
}

impl<'r, 'a> Mirror<'r, 'a> {
    pub fn of(trial: &Trial, reading: Reading<'r, 'a>) -> Self {
        Mirror { blocks: trial.blocks.clone(), reading }
    }

    /// Takes in what an unknown call wrote.
    pub fn overwrite(&mut self, written: &[Region]) {
        for new in written {
            self.blocks.iter_mut().filter(|it| it.address == new.address).for_each(|it| it.clone_from(new));
        }
    }

    /// That the blocks which `sight` reads held the bytes that were `found`. `whom` says who found them.
    pub fn compare<'f>(
        &self,
        sight: &Sight,
        found: impl IntoIterator<Item = &'f Vec<u8>>,
        whom: &str,
    ) -> Vec<Demand> {
        let (memory, contents) = (&self.reading.outcome.memory, &sight.view.outside);
        let number = |address| Term::constant(memory.pointer_bits(), address);
        let written: Vec<Span> = memory.written(contents).into_iter().map(|(span, _)| span).collect();
        // The addresses that each span may cover.
        let hull = |span: &Span| {
            span.at
                .to_u64()
                .zip(span.len.to_u64())
                .map_or(0..u64::MAX, |(at, len)| at..at.saturating_add(len))
        };
        let hulls: Vec<_> = written.iter().map(hull).collect();
        let mut demands = Vec::new();
        for (block, found) in self.blocks.iter().zip(found) {
            let id = memory.world.owner(number(block.address));
            if !sight.reads.covers(memory.world, id).is_true() {
                continue;
            }
            for ((&old, &new), address) in block.bytes.iter().zip(found).zip(block.address..) {
                if old == new && !hulls.iter().any(|hull| hull.contains(&address)) {
                    continue;
                }
                let at = number(address);
                let is_written =
                    Term::any(written.iter().map(|span| span.when & (at - span.at).ult(span.len)));
                if old == new && is_written.is_false() {
                    continue;
                }
                let read = Read { when: Term::TRUE, id, at, len: 1, align: 1, kind: Some(Kind::Int(8)) };
                let byte = memory.flatten(memory.read(contents, read)[0]);
                let chosen = memory.choices.reuse(byte);
                let allowed = chosen.poison | chosen.bits.equals(Term::constant(8, new.into()));
                let holds = is_written.select(allowed, Term::bool(old == new));
                if !holds.is_true() {
                    let place =
                        self.reading.pointer(Scalar { provenance: Provenance::outside(id), ..at.into() });
                    let expected =
                        self.reading.model.eval(is_written.select(byte.bits, Term::constant(8, old.into())));
                    let expected = expected.to_u64().unwrap_or(0);
                    let what = format!(
                        "the code leaves {new:#04x} at {place}{whom} where the source leaves {expected:#04x}"
                    );
                    demands.push(Demand(Mismatch::Memory, holds, what));
                }
            }
        }
        demands
    }
}
