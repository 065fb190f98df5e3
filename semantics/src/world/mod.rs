//! What a run takes from outside: arguments, the memory they reach, and what unknown functions do.
//!
//! A run asks, and source and target get the same answers. In a symbolic world each answer is a
//! variable or an uninterpreted function, so one run covers every input. In a concrete world it comes
//! from a table, or is invented when first asked for, so linked inputs grow as the program walks them.

mod blocks;
mod inputs;
mod invent;
mod seeds;
mod vary;

pub(crate) use blocks::{Facts, disjoint, fits};
pub use inputs::Inputs;
pub(crate) use inputs::{Deed, Part, Question, Topic};
pub(crate) use invent::{Field, Inventor, Room};
pub(crate) use seeds::{Seeds, Test};

use crate::program::Scene;
use crate::value::{Kind, Provenance, Scalar, bits_of, term_of};
use irref_terms::{Function, Hint, Model, Term};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::RefCell;

/// The keys of a question. Each has at most 64 bits.
pub(crate) type Keys = [Term; 2];

/// The keys of a question that has one.
pub(crate) fn key(key: Term) -> Keys {
    [key, Term::FALSE]
}

pub(crate) fn number(value: impl TryInto<u64>) -> Term {
    Term::constant(64, value.try_into().unwrap_or(u64::MAX))
}

#[derive(Default)]
struct Symbolic {
    functions: FxHashMap<(Topic, u32), Function>,
    asked: FxHashMap<(Topic, u32, Keys), Term>,
}

#[derive(Default)]
struct Concrete {
    table: Inputs,
    inventor: Option<Inventor>,
    /// The topics that were asked with an open key. That answer took in the whole table, so it must not
    /// grow any more.
    sealed: FxHashSet<Topic>,
}

enum Answers {
    Symbolic(Symbolic),
    Concrete(Concrete),
}

pub(crate) struct World<'a> {
    pub scene: &'a Scene<'a>,
    pub vscale: u32,
    is_real: bool,
    answers: RefCell<Answers>,
    blocks: RefCell<blocks::Known>,
}

impl<'a> World<'a> {
    pub fn symbolic(scene: &'a Scene<'a>, vscale: u32) -> World<'a> {
        let answers = Answers::Symbolic(Symbolic::default()).into();
        World { scene, vscale, is_real: false, answers, blocks: RefCell::default() }
    }

    /// What `table` leaves open is invented, or without an inventor is 0.
    pub fn concrete(scene: &'a Scene<'a>, table: Inputs, inventor: Option<Inventor>) -> World<'a> {
        let answers = Answers::Concrete(Concrete { table, inventor, ..Concrete::default() }).into();
        let mut world = World { scene, vscale: 1, is_real: false, answers, blocks: RefCell::default() };
        if scene.scalable {
            world.vscale =
                1 << world.ask(Topic::VScale, key(Term::FALSE), 2, Hint::Choice).to_u64().unwrap_or(0);
        }
        world
    }

    /// A concrete world that machine code can be run in.
    pub fn real(scene: &'a Scene<'a>, table: Inputs, inventor: Option<Inventor>) -> World<'a> {
        World { is_real: true, ..World::concrete(scene, table, inventor) }
    }

    pub fn is_real(&self) -> bool {
        self.is_real
    }

    pub fn is_concrete(&self) -> bool {
        matches!(*self.answers.borrow(), Answers::Concrete(_))
    }

    pub fn ask(&self, topic: Topic, keys: Keys, width: u32, hint: Hint) -> Term {
        self.ask_or(topic, keys, width, hint, |inventor, question| {
            inventor.answer(question, hint, self.scene)
        })
    }

    fn ask_or(
        &self,
        topic: Topic,
        keys: Keys,
        width: u32,
        hint: Hint,
        invent: impl FnOnce(&mut Inventor, Question) -> Term,
    ) -> Term {
        match &mut *self.answers.borrow_mut() {
            Answers::Symbolic(Symbolic { functions, asked }) => {
                *asked.entry((topic, width, keys)).or_insert_with(|| match topic {
                    Topic::Argument(_) => Term::variable(width, hint),
                    _ => {
                        let function =
                            functions.entry((topic, width)).or_insert_with(|| Function::new(width, hint));
                        function.apply(&keys)
                    }
                })
            }
            Answers::Concrete(concrete) => match keys.map(Term::to_u64) {
                [Some(first), Some(second)] => {
                    concrete.answer(Question { topic, width, keys: [first, second] }, invent)
                }
                _ => concrete.open_answer(topic, keys, width),
            },
        }
    }

    pub fn flag(&self, topic: Topic, keys: Keys) -> Term {
        self.ask(topic, keys, 1, Hint::Flag)
    }

    /// Whether a call does something. If that would be UB, an inventor seldom says so.
    pub fn does(&self, deed: Deed, keys: Keys, permitted: bool) -> Term {
        use Deed::*;
        let rare = matches!(deed, Halts | Unwinds | IsUndefined | FreesOther | FreesArgument);
        let hint = if rare || !permitted { Hint::Flag } else { Hint::Choice };
        self.ask_or(Topic::Does(deed), keys, 1, hint, |inventor, _| {
            Term::bool(inventor.does(deed, permitted))
        })
    }

    /// Has an inventor say that a call does something, unless it has already answered.
    pub fn suggest(&self, deed: Deed, keys: Keys) {
        if self.is_concrete() {
            self.ask_or(Topic::Does(deed), keys, 1, Hint::Choice, |_, _| Term::TRUE);
        }
    }

    /// A digest of a list of terms. Nothing is known of it but that equal lists have equal digests.
    pub fn digest(&self, terms: impl IntoIterator<Item = Term>) -> Term {
        let words = terms.into_iter().flat_map(|term| {
            let lows = (0..term.width()).step_by(64);
            lows.map(move |low| term.extract(low, (term.width() - low).min(64)).zext(64))
        });
        words.fold(number(0), |digest, word| self.ask(Topic::Digest, [digest, word], 64, Hint::Address))
    }

    /// A scalar that is not poison. A pointer's bits are its offset in the block that its id names.
    pub fn scalar(&self, topic: fn(Part) -> Topic, keys: Keys, kind: Kind) -> Scalar {
        let width = kind.width();
        self.prepare(Field { topic: topic(Part::Bits), keys: [0; 2], kind, in_memory: false }, topic, keys);
        let hint = match kind {
            Kind::Int(_) => Hint::Int,
            Kind::Float(format) => Hint::Float(format),
            Kind::Pointer(_) => Hint::Offset,
        };
        let mut scalar = Scalar::from(self.ask(topic(Part::Bits), keys, width, hint));
        if kind.is_pointer() {
            scalar.provenance = Provenance::outside(self.id(topic(Part::Id), keys));
        }
        scalar
    }

    fn id(&self, topic: Topic, keys: Keys) -> Term {
        let ids = self.scene.shared.len() as u64 + 4;
        self.ask_or(topic, keys, Provenance::BITS, Hint::Below(ids), |_, _| Term::zero(Provenance::BITS))
    }

    /// The bytes of memory from `keys[1]` on, each as a scalar. Without `kind` they are only copied.
    pub fn bytes(
        &self,
        topic: fn(Part) -> Topic,
        keys: Keys,
        len: u64,
        kind: Option<Kind>,
        ids: bool,
    ) -> Vec<Scalar> {
        if let Some(kind) = kind {
            self.prepare(
                Field { topic: topic(Part::Bits), keys: [0; 2], kind, in_memory: true },
                topic,
                keys,
            );
        }
        let byte = |i| {
            let keys = [keys[0], keys[1] + Term::constant(keys[1].width(), i)];
            let id = if ids { self.id(topic(Part::Id), keys) } else { Term::zero(Provenance::BITS) };
            Scalar {
                bits: self.ask(topic(Part::Bits), keys, 8, Hint::Int),
                poison: match self.scene.is_clean {
                    true => Term::FALSE,
                    false => self.ask_or(topic(Part::Poison), keys, 1, Hint::Flag, |_, _| Term::FALSE),
                },
                provenance: Provenance::outside(id),
            }
        };
        (0..len).map(byte).collect()
    }

    /// Lets the inventor make up a whole value of the right kind, before its parts are asked for.
    fn prepare(&self, field: Field, topic: fn(Part) -> Topic, keys: Keys) {
        if let Answers::Concrete(Concrete { table, inventor: Some(inventor), sealed }) =
            &mut *self.answers.borrow_mut()
            && let [Some(first), Some(second)] = keys.map(Term::to_u64)
            && !(sealed.contains(&field.topic)
                || sealed.contains(&topic(Part::Id))
                || sealed.contains(&Topic::Base))
        {
            inventor.fill(Field { keys: [first, second], ..field }, topic, table, self.scene);
        }
    }

    /// The answers so far. In a symbolic world, those that `model` gives.
    pub fn inputs(&self, model: &Model) -> Inputs {
        let answers = self.answers.borrow();
        let Symbolic { functions, asked } = match &*answers {
            Answers::Concrete(concrete) => return concrete.table.clone(),
            Answers::Symbolic(symbolic) => symbolic,
        };
        let mut terms: Vec<_> =
            asked.iter().flat_map(|((.., keys), &answer)| [keys[0], keys[1], answer]).collect();
        model.eval_all(&mut terms);
        let mut inputs = Inputs::default();
        let mut record = |topic, keys: &[Term], answer: Term| {
            let keys = [0, 1].map(|i| keys[i].to_u64().unwrap_or(0));
            inputs
                .0
                .extend(bits_of(answer).map(|bits| (Question { topic, width: answer.width(), keys }, bits)));
        };
        for (&(topic, _), &function) in functions {
            model.table(function).iter().for_each(|(keys, answer)| record(topic, keys, *answer));
        }
        asked.keys().zip(terms.chunks(3)).for_each(|(&(topic, ..), terms)| record(topic, terms, terms[2]));
        record(Topic::VScale, &key(Term::FALSE), Term::constant(2, self.vscale.ilog2().into()));
        inputs
    }

    /// That no input so far is poison or undef.
    pub fn is_ordinary(&self) -> Term {
        use {Part::*, Topic::*};
        !self.any_flag(&[Argument(Poison), Argument(Undef), Result(Poison), Initial(Poison), Written(Poison)])
    }

    pub fn has_undef_argument(&self) -> Term {
        self.any_flag(&[Topic::Argument(Part::Undef)])
    }

    /// That one of the flags asked so far on these topics is set. Only a symbolic world keeps track.
    fn any_flag(&self, topics: &[Topic]) -> Term {
        let Answers::Symbolic(symbolic) = &*self.answers.borrow() else { return Term::FALSE };
        let asked = symbolic.asked.iter().filter(|((topic, ..), _)| topics.contains(topic));
        let mut flags: Vec<_> = asked.map(|(_, &flag)| flag).collect();
        flags.sort_unstable();
        Term::any(flags)
    }

    /// Whether a concrete world has answered for every key of a topic at once, with 0 for those not listed.
    pub fn is_sealed(&self, topic: Topic) -> bool {
        matches!(&*self.answers.borrow(), Answers::Concrete(concrete) if concrete.sealed.contains(&topic))
    }

    /// How many values the inventor has been asked for.
    pub fn fields_read(&self) -> usize {
        match &*self.answers.borrow() {
            Answers::Concrete(Concrete { inventor: Some(inventor), .. }) => inventor.fields.len(),
            _ => 0,
        }
    }

    /// The table and the inventor of a concrete world.
    pub fn into_parts(self) -> (Inputs, Option<Inventor>) {
        match self.answers.into_inner() {
            Answers::Concrete(concrete) => (concrete.table, concrete.inventor),
            Answers::Symbolic(_) => (Inputs::default(), None),
        }
    }
}

impl Concrete {
    fn answer(&mut self, question: Question, invent: impl FnOnce(&mut Inventor, Question) -> Term) -> Term {
        if let Some(answer) = self.table.0.get(&question) {
            return term_of(question.width, answer);
        }
        let answer = match &mut self.inventor {
            Some(inventor) if !self.sealed.contains(&question.topic) => invent(inventor, question),
            _ => Term::zero(question.width),
        };
        // Most of memory is neither poison nor a pointer, which need not be written down.
        let implied =
            matches!(question.topic, Topic::Initial(part) | Topic::Written(part) if part != Part::Bits);
        if !implied {
            self.table.0.extend(bits_of(answer).map(|bits| (question, bits)));
        }
        answer
    }

    fn open_answer(&mut self, topic: Topic, keys: Keys, width: u32) -> Term {
        self.sealed.insert(topic);
        let mut known: Vec<_> =
            self.table.0.iter().filter(|(it, _)| (it.topic, it.width) == (topic, width)).collect();
        known.sort_by_key(|&(question, _)| question);
        known.into_iter().fold(Term::zero(width), |otherwise, (question, answer)| {
            let matches = |i: usize| keys[i].zext(64).equals(number(question.keys[i]));
            (matches(0) & matches(1)).select(term_of(width, answer), otherwise)
        })
    }
}
