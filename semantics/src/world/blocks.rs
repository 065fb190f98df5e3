//! The blocks of memory that exist before a run: shared globals, and whatever its inputs point at.

use super::{Topic, World, key};
use crate::program::Shared;
use crate::value::Provenance;
use irref_terms::{Hint, Term};
use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    pub id: Term,
    pub base: Term,
    pub size: Term,
    pub alive: Term,
    pub writable: Term,
    pub heap: Term,
}

impl Facts {
    pub fn contains(&self, address: Term) -> Term {
        self.alive & (address - self.base).ult(self.size)
    }

    fn select(condition: Term, a: Facts, b: Facts) -> Facts {
        Facts {
            id: b.id,
            base: condition.select(a.base, b.base),
            size: condition.select(a.size, b.size),
            alive: condition.select(a.alive, b.alive),
            writable: condition.select(a.writable, b.writable),
            heap: condition.select(a.heap, b.heap),
        }
    }
}

/// The blocks and addresses that have been asked about.
#[derive(Default)]
pub(super) struct Known {
    blocks: Vec<Facts>,
    positions: FxHashMap<Term, usize>,
    /// Addresses, each with the id of its block.
    owners: Vec<(Term, Term)>,
    /// The ids that inputs gave, as opposed to those that a program named.
    given: Vec<Term>,
}

fn id_term(id: u64) -> Term {
    Term::constant(Provenance::BITS, id)
}

impl World<'_> {
    /// The block of this id. Id 0 is an empty block at address 0.
    pub fn facts(&self, id: Term) -> Facts {
        if let Some(known) =
            Some(self.blocks.borrow()).and_then(|it| Some(it.blocks[*it.positions.get(&id)?]))
        {
            return known;
        }
        let zero = Term::zero(self.scene.pointer_bits);
        let none = Facts {
            id,
            base: zero,
            size: zero,
            alive: Term::FALSE,
            writable: Term::FALSE,
            heap: Term::FALSE,
        };
        let facts = match id.to_u64() {
            Some(0) => return none,
            Some(number) => {
                self.scene.get(number).map_or_else(|| self.anonymous(id), |it| self.global(id, it))
            }
            None => (1..=self.scene.shared.len() as u64)
                .map(id_term)
                .fold(Facts::select(id.is_zero(), none, self.anonymous(id)), |rest, global| {
                    Facts::select(id.equals(global), self.facts(global), rest)
                }),
        };
        let known = &mut *self.blocks.borrow_mut();
        known.positions.insert(id, known.blocks.len());
        known.blocks.push(facts);
        facts
    }

    fn anonymous(&self, id: Term) -> Facts {
        let width = self.scene.pointer_bits;
        let writable = !self.flag(Topic::ReadOnly, key(id));
        Facts {
            id,
            base: self.ask(Topic::Base, key(id), width, Hint::Address),
            size: self.ask(Topic::Size, key(id), width, Hint::Size),
            alive: !self.flag(Topic::Dead, key(id)),
            writable,
            heap: writable & !self.flag(Topic::NotHeap, key(id)),
        }
    }

    fn global(&self, id: Term, global: &Shared) -> Facts {
        let width = self.scene.pointer_bits;
        let base =
            self.ask(Topic::Base, key(id), width, Hint::Address) & -Term::constant(width, global.align);
        let size = match global.open_ended {
            true => self.ask(Topic::Size, key(id), width, Hint::Size),
            false => Term::constant(width, global.size),
        };
        let alive = if global.may_be_null { !self.flag(Topic::Dead, key(id)) } else { Term::TRUE };
        let (base, size) = (alive.select(base, Term::zero(width)), alive.select(size, Term::zero(width)));
        Facts { id, base, size, alive, writable: Term::bool(!global.constant), heap: Term::FALSE }
    }

    /// The id of the live block that holds an address, or of some block that does not.
    pub fn owner(&self, address: Term) -> Term {
        if let Some(block) =
            self.blocks.borrow().blocks.iter().find(|block| block.contains(address).is_true())
        {
            return block.id;
        }
        let mut id = self.ask(Topic::Owner, key(address), Provenance::BITS, Hint::Below(4));
        if self.is_concrete() {
            (1..=self.scene.shared.len() as u64).for_each(|global| _ = self.facts(id_term(global)));
            for block in &self.blocks.borrow().blocks {
                id = block.contains(address).select(block.id, id);
            }
        }
        self.blocks.borrow_mut().owners.push((address, id));
        id
    }

    /// Notes that an input pointer has this id.
    pub fn give(&self, id: Term) {
        if self.scene.shared.iter().any(|global| global.private) {
            self.blocks.borrow_mut().given.push(id);
        }
    }

    /// The blocks asked about so far.
    pub fn blocks(&self) -> Vec<Facts> {
        self.blocks.borrow().blocks.clone()
    }

    /// That this world can exist. LangRef, "Allocated Objects".
    pub fn is_possible(&self, null_is_valid: bool) -> Term {
        let Known { blocks, owners, .. } = &*self.blocks.borrow();
        let mut conditions = Vec::new();
        for (i, a) in blocks.iter().enumerate() {
            let anonymous = a.id.ugt(id_term(self.scene.shared.len() as u64));
            let exempt = anonymous.select(Term::bool(null_is_valid), !a.alive);
            conditions.push(exempt | a.base.is_nonzero());
            conditions.push(fits(a.base, a.size));
            for b in &blocks[..i] {
                let coexist = a.alive & b.alive & a.id.differs(b.id);
                conditions.push(coexist.implies(disjoint((a.base, a.size), (b.base, b.size))));
            }
            conditions
                .extend(owners.iter().map(|&(address, id)| a.contains(address).implies(id.equals(a.id))));
        }
        Term::all(conditions)
    }

    /// That no input points at an internal variable. One may, but only if the rest of the module hands
    /// out its address, so a proof must allow for it and a counterexample must not count on it.
    pub fn keeps_private(&self) -> Term {
        let known = self.blocks.borrow();
        let private = self.scene.shared.iter().zip(1..).filter(|(global, _)| global.private);
        Term::all(
            private.flat_map(|(_, global)| known.given.iter().map(move |id| id.differs(id_term(global)))),
        )
    }
}

/// That a block is no larger than the largest signed index, and ends before the address space does.
pub(crate) fn fits(base: Term, size: Term) -> Term {
    !size.is_negative() & !base.uadd_overflows(size)
}

/// That two ranges, each a start and a length, share no byte.
pub(crate) fn disjoint((a, a_len): (Term, Term), (b, b_len): (Term, Term)) -> Term {
    a_len.is_zero() | b_len.is_zero() | ((b - a).uge(a_len) & (a - b).uge(b_len))
}
