//! Makes up the inputs of one concrete test, as the programs ask for them.

use super::{Deed, Inputs, Part, Question, Topic};
use crate::program::Scene;
use crate::value::{Kind, Provenance, bits_of};
use fastrand::Rng;
use irref_terms::{Format, Hint, Term};
use std::hash::BuildHasher;
use std::ops::Range;

/// Where invented blocks lie, and what inputs may be.
#[derive(Clone, Debug)]
pub(crate) enum Room {
    /// Anywhere. Inputs may be poison or undef, and unknown functions do as they please.
    Anywhere,
    /// In this range of real memory. Inputs are values, and unknown functions only return.
    Real(Range<u64>),
}

/// One invented value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    /// The topic of its bits.
    pub topic: Topic,
    pub keys: [u64; 2],
    pub kind: Kind,
    pub in_memory: bool,
}

impl Field {
    /// The questions that its bits answer, least significant first.
    pub fn questions(&self, big_endian: bool) -> impl Iterator<Item = Question> + use<> {
        let Field { topic, keys, kind, in_memory } = *self;
        let (count, width) =
            if in_memory { (u64::from(kind.width().div_ceil(8)), 8) } else { (1, kind.width()) };
        let offsets = (0..count).map(move |i| if big_endian { count - 1 - i } else { i });
        offsets.map(move |offset| Question { topic, width, keys: [keys[0], keys[1].wrapping_add(offset)] })
    }

    pub fn set(&self, value: Term, table: &mut Inputs, big_endian: bool) {
        let value = if self.in_memory { value.zext(value.width().next_multiple_of(8)) } else { value };
        for (question, i) in self.questions(big_endian).zip(0..) {
            table
                .0
                .extend(bits_of(value.extract(i * question.width, question.width)).map(|it| (question, it)));
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Inventor {
    rng: Rng,
    room: Room,
    /// Out of 100, how often to leave the ordinary: to alias, misalign, or pass poison.
    wildness: u8,
    /// Out of 100, how often a number is small.
    modesty: u8,
    numbers: Vec<u64>,
    floats: Vec<(Format, u128)>,
    /// Each as an id and an offset.
    pointers: Vec<(u64, u64)>,
    /// The values that the programs read, the latest last.
    pub fields: Vec<Field>,
}

impl Inventor {
    pub fn new(seed: u64, room: Room) -> Inventor {
        let mut rng = Rng::with_seed(seed);
        let (wildness, modesty) = ([0, 0, 10, 40][rng.usize(..4)], [10, 30, 60, 95][rng.usize(..4)]);
        Inventor {
            rng,
            room,
            wildness,
            modesty,
            numbers: vec![],
            floats: vec![],
            pointers: vec![],
            fields: vec![],
        }
    }

    fn percent(&mut self, chance: u8) -> bool {
        self.rng.u8(..100) < chance
    }

    /// Whether to do something that real memory and real values cannot.
    fn strays(&mut self, rarity: u8) -> bool {
        matches!(self.room, Room::Anywhere) && self.percent(self.wildness / rarity)
    }

    pub(super) fn does(&mut self, deed: Deed, permitted: bool) -> bool {
        use Deed::*;
        match deed {
            _ if !permitted => false,
            IsUndefined => false,
            Halts | Unwinds | FreesOther | FreesArgument | SparesReading | SparesWriting => self.strays(3),
            WritesOther => self.strays(1),
            Allocates => matches!(self.room, Room::Anywhere),
            _ => matches!(self.room, Room::Anywhere) && self.percent(70),
        }
    }

    pub(super) fn answer(&mut self, question: Question, hint: Hint, scene: &Scene) -> Term {
        let Question { topic, width, keys } = question;
        let value = match topic {
            Topic::VScale => self.rng.u64(..3),
            Topic::Base => self.base(keys[0], scene),
            Topic::Size if self.strays(3) => 1 << self.rng.u32(..6),
            Topic::Size => self.spacing(scene) / 2,
            Topic::Owner => 0,
            Topic::Digest => rustc_hash::FxBuildHasher.hash_one(keys).rotate_left(23) | 1 << 63,
            Topic::Argument(Part::Poison | Part::Undef) => self.strays(2).into(),
            _ if hint == Hint::Flag => self.strays(8).into(),
            _ => return self.integer(width, scene),
        };
        Term::constant(width, value)
    }

    /// The distance between anonymous blocks.
    fn spacing(&self, scene: &Scene) -> u64 {
        match self.room {
            Room::Anywhere => 1 << (scene.pointer_bits * 5 / 8).min(21),
            Room::Real(_) => 1 << 11,
        }
    }

    fn base(&self, id: u64, scene: &Scene) -> u64 {
        let spacing = self.spacing(scene);
        let globals = scene.shared.len() as u64;
        match &self.room {
            Room::Real(range) => range.start + id.saturating_sub(globals) * spacing,
            Room::Anywhere => {
                let before = scene.shared.iter().take(id as usize - 1);
                let room: u64 = before.map(|it| it.size.saturating_add(1).next_multiple_of(spacing)).sum();
                room.wrapping_add(id.saturating_sub(globals).max(1).wrapping_mul(spacing))
            }
        }
    }

    /// Invents the field, unless any of it is known.
    pub(super) fn fill(&mut self, field: Field, topic: fn(Part) -> Topic, table: &mut Inputs, scene: &Scene) {
        let questions = || field.questions(scene.big_endian);
        let again =
            self.fields.iter().rev().take(32).position(|it| (it.keys, it.topic) == (field.keys, field.topic));
        match again.map(|age| self.fields.len() - 1 - age) {
            Some(position) => self.fields[position..].rotate_left(1),
            None => self.fields.extend((self.fields.len() < 4096).then_some(field)),
        }
        if questions().any(|question| table.0.contains_key(&question)) {
            return;
        }
        let value = match field.kind {
            Kind::Int(width) => self.integer(width, scene),
            Kind::Float(format) => self.float(format, scene),
            Kind::Pointer(width) => {
                let (id, offset) = self.pointer(table, scene);
                let ids =
                    questions().map(|it| Question { topic: topic(Part::Id), width: Provenance::BITS, ..it });
                table.0.extend(ids.map(|question| (question, id.into())));
                let base = Question { topic: Topic::Base, width, keys: [id, 0] };
                let base = match id {
                    0 => 0,
                    _ => table.0.entry(base).or_insert(self.base(id, scene).into()).to_u64().unwrap_or(0),
                };
                Term::constant(width, if field.in_memory { base.wrapping_add(offset) } else { offset })
            }
        };
        field.set(value, table, scene.big_endian);
        if field.in_memory && self.strays(10) {
            let poison = questions().map(|it| Question { topic: topic(Part::Poison), width: 1, ..it });
            table.0.extend(poison.map(|question| (question, 1.into())));
        }
    }

    fn pointer(&mut self, table: &Inputs, scene: &Scene) -> (u64, u64) {
        let globals = scene.shared.len() as u64;
        let is_taken = |id| {
            table.0.contains_key(&Question { topic: Topic::Base, width: scene.pointer_bits, keys: [id, 0] })
        };
        let fresh = (globals + 1..).find(|&id| !is_taken(id)).unwrap_or(0);
        let crowded = matches!(&self.room, Room::Real(range) if self.base(fresh + 1, scene) > range.end);
        // Long chains of pointers end, so that a walk along one does.
        let pointer = if crowded
            || self.percent((self.wildness / 4 + 2).saturating_add(self.pointers.len().min(30) as u8))
        {
            (0, 0)
        } else if !self.pointers.is_empty() && self.percent(self.wildness + 10) {
            let (id, offset) = self.pointers[self.rng.usize(..self.pointers.len())];
            (id, offset.wrapping_add_signed([0, 0, 0, 0, 4, 8, -4, -8, 1, 2, 16][self.rng.usize(..11)]))
        } else if globals > 0 && self.percent(self.wildness / 2) {
            Some(self.rng.u64(1..=globals))
                .filter(|&id| scene.get(id).is_some_and(|it| !it.private))
                .map_or((0, 0), |id| (id, 0))
        } else if self.percent(self.wildness / 2) {
            (fresh, self.rng.u64(..9))
        } else {
            (fresh, if self.percent(70) { self.spacing(scene) / 8 } else { 0 })
        };
        self.pointers.extend((pointer.0 != 0).then_some(pointer));
        pointer
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        self.rng.choice(items).copied()
    }

    fn integer(&mut self, width: u32, scene: &Scene) -> Term {
        let near = Term::signed(width, [0, 0, 0, 1, -1][self.rng.usize(..5)]);
        let known = if self.rng.bool() {
            self.pick(&scene.constants)
        } else {
            self.rng.choice(&self.numbers).copied()
        };
        let value = match (self.rng.u8(..10), known) {
            _ if self.percent(self.modesty) => {
                let bound = [2, 4, 8, 20, 70][self.rng.usize(..5)];
                Term::constant(width, self.rng.u64(..bound))
            }
            (0..3, Some(known)) => Term::constant(width, known) + near,
            (3, Some(known)) => -Term::constant(width, known) + near,
            (0..5, _) => {
                [Term::zero(width), Term::signed_min(width), Term::signed_max(width)][self.rng.usize(..3)]
                    + near
            }
            (5, _) => Term::one(width).shl(Term::constant(width, self.rng.u64(..u64::from(width)))) + near,
            (6, _) => Term::constant(width, self.rng.u64(..) >> self.rng.u32(48..64)),
            (7, _) => Term::signed(width, self.rng.i64(-130..0)),
            _ => self.uniform(width),
        };
        self.numbers.extend(value.to_u64());
        value
    }

    fn uniform(&mut self, width: u32) -> Term {
        let mut word = || Term::constant(64, self.rng.u64(..));
        (1..width.div_ceil(64)).fold(word(), |high, _| high.concat(word())).trunc(width)
    }

    fn float(&mut self, format: Format, scene: &Scene) -> Term {
        let width = format.width();
        let earlier =
            self.rng.choice(&self.floats).filter(|it| it.0 == format).map(|it| Term::from_u128(width, it.1));
        let quiet_bit = format.quiet_nan() ^ format.infinity();
        let whole = format.from_int(self.integer(64, scene), true);
        let value = match (self.rng.u8(..12), earlier) {
            (0 | 1, Some(earlier)) => earlier,
            (0..3, _) => Term::zero(width),
            (3, _) => format.infinity(),
            (4, _) => {
                format.infinity()
                    | [quiet_bit, Term::one(width), quiet_bit | Term::one(width)][self.rng.usize(..3)]
            }
            (5, _) => Term::constant(width, self.rng.u64(1..4)),
            (6..9, _) => whole,
            (9, _) => format.div(whole, format.add(format.one(), format.one())),
            _ => format.add(self.uniform(width), Term::zero(width)),
        };
        let value = if self.percent(35) { format.negate(value) } else { value };
        self.floats.extend(value.to_u128().map(|bits| (format, bits)));
        value
    }
}
