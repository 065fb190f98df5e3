//! The addresses of the program's own allocations. Each is a choice, made when it is first looked at.

use super::{Block, BlockId, Memory};
use crate::choice::Choice;
use crate::value::Provenance;
use crate::world::{disjoint, fits};
use irref_terms::Term;

impl Block {
    fn is_alive_at(&self, time: u32) -> Term {
        let since_birth = self.born.1 & Term::bool(self.born.0 <= time);
        let changes = self.lives.iter().take_while(|&&(at, ..)| at <= time);
        changes.fold(since_birth, |before, &(_, when, alive)| when.select(Term::bool(alive), before))
    }

    /// Whether `other` is alive whenever a life of this one starts.
    fn is_born_during(&self, other: &Block) -> Term {
        // An `alloca` with lifetime markers is dead from the start.
        let starts_dead = self.lives.first().is_some_and(|&(at, _, alive)| !alive && at == self.born.0 + 1)
            && self.lives.iter().any(|&(.., alive)| alive);
        let revivals = self.lives.iter().filter(|&&(.., alive)| alive).map(|&(at, when, _)| (at, when));
        let births = (!starts_dead).then_some(self.born).into_iter().chain(revivals);
        Term::any(births.map(|(at, when)| when & other.is_alive_at(at)))
    }
}

impl Memory<'_> {
    /// The address of a block.
    pub fn origin(&self, id: BlockId) -> Term {
        let block = self.block(id);
        *block.origin.get_or_init(|| {
            let width = self.pointer_bits();
            // The usual layout leaves a gap after each block, in the upper part of the address space.
            let start = (1u64 << (width - 1) >> (width / 4)).max(self.next_address.get());
            let usual = start.checked_next_multiple_of(block.align).unwrap_or(0);
            let size = block.size.to_u64().unwrap_or(1 << (width / 2));
            self.next_address.set(usual.saturating_add(size).saturating_add(1 << (width / 16)));
            let about = block.size.zext(64).concat(Term::constant(Provenance::BITS, block.storage.rank()));
            self.choices.choose(Choice::Address, about, Term::constant(width, usual))
                & -Term::constant(width, block.align)
        })
    }

    /// That the addresses which `matter` make a layout: none null, and live blocks apart.
    pub fn is_laid_out(&self, matters: impl Fn(Term) -> bool) -> Term {
        let placed = self.blocks.iter().filter_map(|block| Some((block, *block.origin.get()?)));
        let placed: Vec<_> = placed.filter(|&(_, origin)| matters(origin)).collect();
        let outside = if placed.is_empty() { Vec::new() } else { self.world.blocks() };
        let mut conditions = Vec::new();
        for (i, &(block, origin)) in placed.iter().enumerate() {
            let range = (origin, block.size);
            conditions.push(
                block
                    .born
                    .1
                    .implies(origin.is_nonzero() & (block.size.is_negative() | fits(origin, block.size))),
            );
            for &(other, other_origin) in &placed[..i] {
                let coexist = block.is_born_during(other) | other.is_born_during(block);
                conditions.push(coexist.implies(disjoint(range, (other_origin, other.size))));
            }
            let apart = outside
                .iter()
                .map(|it| (block.born.1 & it.alive).implies(disjoint(range, (it.base, it.size))));
            conditions.extend(apart);
        }
        Term::all(conditions)
    }

    pub fn is_placed(&self, id: BlockId) -> bool {
        self.block(id).origin.get().is_some()
    }

    /// The address and the size of each block that has an address.
    pub fn placements(&self) -> impl Iterator<Item = (Term, Term)> {
        self.blocks.iter().filter_map(|block| Some((*block.origin.get()?, block.size)))
    }
}

impl super::Storage {
    fn rank(self) -> u64 {
        match self {
            Self::Stack => 0,
            Self::Heap => 1,
            Self::Variable | Self::Constant | Self::Function(_) => 2,
        }
    }
}
