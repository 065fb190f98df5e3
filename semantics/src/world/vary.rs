//! Changes to the inputs of a concrete test.

use super::{Field, Inputs, Part, Question, Topic};
use crate::machine::Comparison;
use crate::program::{Program, Scene};
use crate::value::{Kind, Provenance};
use fastrand::Rng;
use irref_terms::Term;

/// A test that reached something new.
pub(crate) struct Seed {
    pub inputs: Inputs,
    pub fields: Vec<Field>,
    pub comparisons: Vec<Comparison>,
}

/// A variation of one of the seeds, most likely one that is late or that just misses a block.
pub(crate) fn vary(seeds: &[Seed], program: &Program, scene: &Scene, rng: &mut Rng) -> Option<Inputs> {
    let is_at_frontier =
        |seed: &&Seed| seed.comparisons.iter().any(|it| program.leads_somewhere_new(it.site));
    let at_frontier = (0..rng.usize(..4)).filter_map(|_| rng.choice(seeds)).find(is_at_frontier);
    let Seed { inputs, fields, comparisons } = at_frontier.or_else(|| late(seeds, rng))?;
    let mut inputs = inputs.clone();
    let promising: Vec<_> = comparisons.iter().filter(|it| program.leads_somewhere_new(it.site)).collect();
    let comparison = match rng.u8(..4) {
        0 | 1 if !promising.is_empty() => rng.choice(promising),
        // A parser's last few comparisons are the ones that made it give up.
        0 | 2 => rng.choice(&comparisons[comparisons.len().saturating_sub(12)..]),
        _ => rng.choice(comparisons),
    };
    if comparison.filter(|_| rng.u8(..3) > 0).is_some_and(|it| inputs.satisfy(it, fields, scene, rng)) {
        return Some(inputs);
    }
    // The fields that were read last are the likeliest to matter to where the test stopped.
    (0..rng.usize(1..4)).filter_map(|_| late(fields, rng)).for_each(|field| inputs.forget(field, scene));
    if rng.u8(..4) == 0 {
        inputs.0.retain(|question, _| !matches!(question.topic, Topic::Does(_) | Topic::OutOfMemory));
    }
    Some(inputs)
}

/// One of the items, the later the likelier.
fn late<'i, T>(items: &'i [T], rng: &mut Rng) -> Option<&'i T> {
    items.get(rng.usize(..items.len().max(1)).max(rng.usize(..items.len().max(1))))
}

impl Topic {
    /// The same question about another part of the value.
    fn with_part(self, part: Part) -> Topic {
        match self {
            Topic::Argument(_) => Topic::Argument(part),
            Topic::Variadic(_) => Topic::Variadic(part),
            Topic::Result(_) => Topic::Result(part),
            Topic::Exception(_) => Topic::Exception(part),
            Topic::Initial(_) => Topic::Initial(part),
            Topic::Written(_) => Topic::Written(part),
            other => other,
        }
    }
}

impl Question {
    fn about(self, part: Part) -> Question {
        let width = match part {
            Part::Bits => self.width,
            Part::Id => Provenance::BITS,
            Part::Poison | Part::Undef => 1,
        };
        Question { topic: self.topic.with_part(part), width, ..self }
    }
}

impl Inputs {
    fn number(&self, question: Question) -> u64 {
        self.0.get(&question).and_then(|bits| bits.to_u64()).unwrap_or(0)
    }

    fn base(&self, id: u64, scene: &Scene) -> u64 {
        self.number(Question { topic: Topic::Base, width: scene.pointer_bits, keys: [id, 0] })
    }

    /// A field's bits as the program sees them, and the id of the block that it points into.
    fn read(&self, field: &Field, scene: &Scene) -> (u64, u64) {
        let parts = field.questions(scene.big_endian).take(8).zip(0..);
        let bits = parts.fold(0, |bits, (question, i)| bits | self.number(question) << (8 * i));
        let id = field.questions(false).take(1).map(|it| self.number(it.about(Part::Id))).sum();
        (if field.in_memory { bits } else { bits.wrapping_add(self.base(id, scene)) }, id)
    }

    pub(crate) fn write(&mut self, field: &Field, (bits, id): (u64, u64), scene: &Scene) {
        self.forget(field, scene);
        let bits = if field.in_memory { bits } else { bits.wrapping_sub(self.base(id, scene)) };
        field.set(Term::constant(field.kind.width(), bits), self, scene.big_endian);
        if id != 0 {
            self.0.extend(field.questions(false).map(|question| (question.about(Part::Id), id.into())));
        }
    }

    /// The ids of the large blocks that arguments point into.
    pub(crate) fn large_blocks(&self, scene: &Scene) -> Vec<u64> {
        let ids = self
            .0
            .iter()
            .filter(|(it, _)| it.topic == Topic::Argument(Part::Id))
            .filter_map(|(_, id)| id.to_u64());
        let size =
            |id| self.number(Question { topic: Topic::Size, width: scene.pointer_bits, keys: [id, 0] });
        let mut ids: Vec<_> = ids.filter(|&id| id > scene.shared.len() as u64 && size(id) > 64).collect();
        ids.sort_unstable();
        ids.dedup();
        ids
    }

    /// Cuts a block down to `size` bytes from the first argument that points into it. No address changes.
    pub(crate) fn crop(&mut self, id: u64, size: u64, scene: &Scene) {
        let width = scene.pointer_bits;
        let pointers = self
            .0
            .iter()
            .filter(|(it, bits)| it.topic == Topic::Argument(Part::Id) && bits.to_u64() == Some(id));
        let offsets: Vec<_> =
            pointers.map(|(it, _)| Question { topic: Topic::Argument(Part::Bits), width, ..*it }).collect();
        let start = offsets.iter().map(|&offset| self.number(offset)).min().unwrap_or(0);
        self.0.insert(Question { topic: Topic::Size, width, keys: [id, 0] }, size.into());
        let base = Question { topic: Topic::Base, width, keys: [id, 0] };
        for (question, by) in
            offsets.into_iter().map(|offset| (offset, start.wrapping_neg())).chain([(base, start)])
        {
            let moved = Term::constant(width, self.number(question).wrapping_add(by));
            self.0.insert(question, moved.to_u64().unwrap_or(0).into());
        }
    }

    /// Leaves a field to be invented again.
    fn forget(&mut self, field: &Field, scene: &Scene) {
        for question in field.questions(scene.big_endian) {
            [Part::Bits, Part::Id, Part::Poison, Part::Undef]
                .into_iter()
                .for_each(|part| _ = self.0.remove(&question.about(part)));
        }
    }

    /// Moves a field by as much as would make the two sides of a comparison meet, or just miss. A field that
    /// equals one side is preferred. Says whether there was one to move.
    fn satisfy(&mut self, comparison: &Comparison, fields: &[Field], scene: &Scene, rng: &mut Rng) -> bool {
        let flip = usize::from(rng.u8(..4) == 0);
        let (from, to) = (comparison.sides[flip], comparison.sides[1 - flip]);
        let fits = |field: &&Field| field.kind.width() <= 64 && !matches!(field.kind, Kind::Float(_));
        let equal: Vec<_> =
            fields.iter().filter(fits).filter(|field| self.read(field, scene) == from).collect();
        let is_pointer = from.1 != 0 || to.1 != 0;
        let near = if is_pointer { 0 } else { [0, 0, 0, 1, -1][rng.usize(..5)] };
        let numbers: Vec<_> =
            fields.iter().filter(fits).filter(|field| !field.kind.is_pointer() && !is_pointer).collect();
        let Some(field) = late(&equal, rng).or_else(|| late(&numbers, rng)).map(|field| **field) else {
            return false;
        };
        match (field.kind, self.read(&field, scene)) {
            (Kind::Pointer(_), now) if now == to => self.forget(&field, scene),
            (Kind::Pointer(_), _) => self.write(&field, to, scene),
            (_, (bits, _)) => self.write(
                &field,
                (bits.wrapping_add(to.0.wrapping_sub(from.0)).wrapping_add_signed(near), 0),
                scene,
            ),
        }
        true
    }
}
