//! Where a concrete test went and what it compared, by which later tests are steered.

use super::{Machine, Watch};
use crate::program::Site;
use crate::value::Scalar;
use rustc_hash::FxHashMap;

/// From one block of a function to another. A function is entered from its entry block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Passage {
    pub function: u32,
    pub from: u32,
    pub to: u32,
}

/// How a comparison came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Relation {
    Equal,
    /// The signed order is told only where it is not the unsigned one.
    Apart {
        is_below: bool,
        signs_differ: bool,
        are_neighbours: bool,
    },
    /// It is with this case of a `switch`.
    Case(u32),
}

/// Two constants that were compared. Each has the id of its block, if it is a pointer to the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Comparison {
    pub sides: [(u64, u64); 2],
    /// How many inputs had been read by then.
    pub time: usize,
}

#[derive(Debug, Default)]
pub(crate) struct Trail {
    /// How often each was taken.
    pub passages: FxHashMap<Passage, u32>,
    /// The last of each kind.
    pub comparisons: FxHashMap<(Site, Relation), Comparison>,
}

impl Machine<'_> {
    /// Notes that the running block was entered from `from`.
    pub(super) fn note_passage(&mut self, from: u32) {
        let passage = Passage { function: self.site.function, from, to: self.site.block };
        let count = self.record.trail.passages.entry(passage).or_default();
        *count = count.saturating_add(1);
    }

    #[inline(always)]
    pub fn note_comparison(&mut self, a: &Scalar, b: &Scalar, case: Option<u32>) {
        if self.setup.watch == Watch::Coverage {
            self.note_relation(a, b, case);
        }
    }

    #[inline(never)]
    fn note_relation(&mut self, a: &Scalar, b: &Scalar, case: Option<u32>) {
        let side = |scalar: &Scalar| Some((scalar.bits.to_u64()?, scalar.provenance.id.to_u64()?));
        let (Some(first), Some(second)) = (side(a), side(b)) else { return };
        let relation = match case {
            Some(case) => Relation::Case(case),
            None if first.0 == second.0 => Relation::Equal,
            None => Relation::Apart {
                is_below: first.0 < second.0,
                signs_differ: a.bits.is_negative() != b.bits.is_negative(),
                are_neighbours: first.0.abs_diff(second.0) == 1,
            },
        };
        let comparison = Comparison { sides: [first, second], time: self.world.fields_read() };
        self.record.trail.comparisons.insert((self.site, relation), comparison);
    }
}
