//! The work that a run may still do. Running out of time or of room for terms empties it too.

use irref_terms::{Moment, live_terms};
use std::cell::Cell;

/// The terms that a thread may hold before its runs are cut. Each takes about 200 bytes.
const MOST_TERMS: usize = 600_000;

/// The work between two looks at the clock.
const INTERVAL: i64 = 200;

pub(crate) struct Fuel {
    left: Cell<i64>,
    /// What is left when the clock is next looked at, and how many terms there were the last time.
    next_look: Cell<i64>,
    terms_seen: Cell<usize>,
    deadline: Option<Moment>,
}

impl Fuel {
    pub fn until(deadline: Moment, amount: i64) -> Fuel {
        Fuel { deadline: Some(deadline), ..Fuel::new(amount) }
    }

    /// Fuel that only spending empties.
    pub fn new(amount: i64) -> Fuel {
        Fuel { left: amount.into(), next_look: amount.max(0).into(), terms_seen: 0.into(), deadline: None }
    }

    /// Negative once it is gone.
    pub fn left(&self) -> i64 {
        self.left.get()
    }

    pub fn refill(&self, amount: i64) {
        self.left.set(amount);
        self.next_look.set(amount.max(0));
    }

    /// Says whether it is gone.
    #[inline(always)]
    pub fn spend(&self, work: u64) -> bool {
        self.left.set(self.left.get().saturating_sub_unsigned(work));
        self.left.get() <= self.next_look.get() && self.look()
    }

    /// Looks at the clock, and says whether the fuel is gone.
    #[cold]
    pub fn look(&self) -> bool {
        // Among many terms one instruction can take long, so while they grow every step looks.
        let terms = live_terms();
        let is_growing = self.terms_seen.replace(terms) + 16 < terms;
        if self.deadline.is_some_and(|deadline| terms > MOST_TERMS || deadline.is_past()) {
            self.left.set(-1);
        }
        self.next_look.set(self.left.get().saturating_sub(if is_growing { 0 } else { INTERVAL }).max(0));
        self.left.get() < 0
    }
}
