//! Changes to the inputs of a concrete test.

use super::seeds::Seed;
use super::{Deed, Field, Inputs, Part, Question, Topic};
use crate::machine::Comparison;
use crate::program::{Program, Scene};
use crate::value::{Kind, Provenance};
use fastrand::Rng;
use irref_terms::Term;

impl Seed {
    pub(super) fn variation(&self, programs: &[&Program], scene: &Scene, rng: &mut Rng) -> Inputs {
        let (mut inputs, fields) = (self.inputs.clone(), &self.fields[..]);
        match rng.u8(..16) {
            // What was read last is the likeliest cause of UB.
            0..12 if !self.is_defined => {
                (0..rng.usize(1..3)).for_each(|_| inputs.disturb(recent(fields, rng), scene, rng));
                if rng.u8(..6) == 0 {
                    use Topic::*;
                    inputs
                        .0
                        .retain(|it, _| !matches!(it.topic, Does(_) | OutOfMemory | Size | Dead | ReadOnly));
                }
            }
            0..9 | 12.. if rng.u8(..4) > 0 && self.turn(&mut inputs, programs, scene, rng) => {}
            9 if inputs.change_a_call(rng) => {}
            _ => (0..1 << rng.u8(..4)).for_each(|_| inputs.disturb(rng.choice(fields), scene, rng)),
        }
        inputs
    }

    /// Has one of its comparisons come out another way, most likely one that leads to a new block.
    fn turn(&self, inputs: &mut Inputs, programs: &[&Program], scene: &Scene, rng: &mut Rng) -> bool {
        let drawn = (0..40).filter_map(|_| rng.choice(&self.comparisons));
        let promising = { drawn }.find(|(side, site, _)| programs[*side].leads_somewhere_new(*site));
        let chosen = match rng.u8(..4) {
            0 | 1 if promising.is_some() => promising,
            // A parser's last few comparisons are the ones that made it give up.
            0 | 2 => recent(&self.comparisons, rng),
            _ => rng.choice(&self.comparisons),
        };
        chosen.is_some_and(|(.., comparison)| {
            inputs.satisfy(comparison, &self.fields[..comparison.time.min(self.fields.len())], scene, rng)
        })
    }
}

/// One of the items. The last two are as likely as the two before, and as the four before those.
fn recent<'i, T>(items: &'i [T], rng: &mut Rng) -> Option<&'i T> {
    let reach = 2 << rng.u32(..=items.len().max(1).ilog2());
    rng.choice(&items[items.len().saturating_sub(reach)..])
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

    /// Gives a field another value.
    fn disturb(&mut self, field: Option<&Field>, scene: &Scene, rng: &mut Rng) {
        let Some(field) = field else { return };
        let (Kind::Int(width @ ..=64), 0..6) = (field.kind, rng.u8(..8)) else {
            return self.forget(field, scene);
        };
        let (old, _) = self.read(field, scene);
        let new = match rng.u8(..8) {
            0 => rng.u64(..3),
            1 | 2 => rng.u64(..) >> rng.u32(54..62),
            3 => old.wrapping_add_signed(rng.i64(-4..=4)),
            4 => old.wrapping_add(rng.u64(..70)),
            5 | 6 => old ^ 1 << rng.u32(..width),
            _ => rng.u64(..),
        };
        self.write(field, (new, 0), scene);
    }

    /// Has one unknown call unwind, or stop doing what it did. Says whether there is such a call.
    fn change_a_call(&mut self, rng: &mut Rng) -> bool {
        let deeds = self.0.iter_mut().filter(|(question, answer)| match question.topic {
            Topic::Does(deed) => deed == Deed::Unwinds || answer.to_u64() == Some(1),
            topic => topic == Topic::OutOfMemory,
        });
        let chosen = rng.choice(deeds.collect::<Vec<_>>());
        chosen.map(|(_, answer)| *answer = u64::from(answer.to_u64() == Some(0)).into()).is_some()
    }

    /// Changes a field by as much as would make the two sides of a comparison meet, or just miss. A field that
    /// equals one side is preferred. Says whether there was one to change.
    fn satisfy(&mut self, comparison: &Comparison, fields: &[Field], scene: &Scene, rng: &mut Rng) -> bool {
        let flip = usize::from(rng.u8(..4) == 0);
        let (from, to) = (comparison.sides[flip], comparison.sides[1 - flip]);
        let is_pointer = from.1 != 0 || to.1 != 0;
        let fits = |field: &&Field| field.kind.width() <= 64 && !matches!(field.kind, Kind::Float(_));
        let drawn: Vec<_> = (0..24).filter_map(|_| recent(fields, rng)).filter(fits).collect();
        let equal =
            drawn.iter().filter(|_| is_pointer || rng.u8(..4) > 0).find(|it| self.read(it, scene) == from);
        let Some(field) = equal.or_else(|| drawn.iter().find(|it| !it.kind.is_pointer() && !is_pointer))
        else {
            return false;
        };
        match (field.kind, self.read(field, scene)) {
            (Kind::Pointer(_), now) if now == to => self.forget(field, scene),
            (Kind::Pointer(_), _) => self.write(field, to, scene),
            (kind, (bits, _)) => {
                let miss =
                    if from == to { [1, -1][rng.usize(..2)] } else { [0, 0, 0, 1, -1][rng.usize(..5)] };
                let gap = to.0.wrapping_add_signed(miss).wrapping_sub(from.0);
                // The side may be the field's negation, a multiple of it, or some of its bits.
                let new = match if equal.is_some() { rng.u8(..8).saturating_sub(4) * 2 } else { rng.u8(..8) }
                {
                    0..3 => bits.wrapping_add(gap),
                    3 => bits.wrapping_sub(gap),
                    4 => bits ^ from.0 ^ from.0.wrapping_add(gap),
                    5 => bits.wrapping_add_signed(gap as i64 >> rng.u8(1..4)),
                    6 => bits ^ 1 << rng.u32(..kind.width().min(16)),
                    _ => bits.wrapping_add(gap << rng.u8(1..9)),
                };
                self.write(field, (new, 0), scene);
            }
        }
        true
    }
}
