//! What a search may spend, and what it has left.

use std::sync::Arc;
use std::time::Duration;

use crate::{Moment, Solver};

/// The limits of one call. Apart from the deadline, the same budget always gives the same answer.
#[derive(Clone, Debug)]
pub struct Budget {
    pub deadline: Moment,
    /// The most inputs that are sampled for one goal. A proof or a model ends the sampling early.
    pub samples: u64,
    /// The most conflicts that the embedded solver may have in all. `Some(0)` leaves only the lanes.
    pub conflicts: Option<u64>,
    pub seed: u64,
    /// Gets what is still open after a quarter of the time.
    pub external: Option<Arc<dyn Solver>>,
}

impl Budget {
    /// Everything that the embedded deciders can do in this time.
    pub fn within(time: Duration) -> Self {
        Self { deadline: Moment::now() + time, samples: 1 << 20, conflicts: None, seed: 0, external: None }
    }
}

/// About how many nanoseconds one conflict takes: the rate of exchange between the solver and the lanes.
pub(crate) const CONFLICT_COST: f64 = 20_000.0;

/// About how many nanoseconds one sample takes.
const SAMPLE_COST: f64 = 2_000.0;
/// How many inputs are sampled before any proof is tried.
pub(super) const FIRST_SAMPLES: u64 = 192;

/// What is left of a [`Budget`].
#[derive(Clone)]
pub(crate) struct Effort {
    pub deadline: Moment,
    pub samples: u64,
    pub conflicts: u64,
    pub external: Option<Arc<dyn Solver>>,
    seed: u64,
}

impl Effort {
    pub fn new(budget: &Budget) -> Self {
        let Budget { deadline, samples, conflicts, seed, external } = budget.clone();
        Self { deadline, samples, conflicts: conflicts.unwrap_or(u64::MAX), external, seed }
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_past()
    }

    /// Whether the embedded solver must stop.
    pub fn is_spent(&self) -> bool {
        self.conflicts == 0 || self.is_late()
    }

    /// Charges for work of this many nanoseconds.
    pub fn charge(&mut self, cost: f64) {
        self.conflicts = self.conflicts.saturating_sub((cost / CONFLICT_COST) as u64);
    }

    pub fn next_seed(&mut self) -> u64 {
        self.seed = self.seed.wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_add(1);
        self.seed
    }

    /// Runs `work` without the external solver and on at most `conflicts` and as many samples as those are worth.
    /// Charges what it spends.
    pub fn capped<R>(&mut self, conflicts: u64, work: impl FnOnce(&mut Self) -> R) -> R {
        let granted = conflicts.min(self.conflicts);
        let mut part = Self { conflicts: granted, external: None, seed: self.next_seed(), ..*self };
        if conflicts < u64::MAX {
            let worth = (granted as f64 * CONFLICT_COST / SAMPLE_COST) as u64;
            part.samples = part.samples.min(worth.max(FIRST_SAMPLES));
        }
        let result = work(&mut part);
        self.conflicts -= granted - part.conflicts;
        result
    }

    /// Runs `work` on the embedded deciders' share of the time.
    pub fn embedded<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (now, shared) = (Moment::now(), self.external.is_some());
        self.capped(u64::MAX, |part| {
            if shared {
                part.deadline = now + (part.deadline - now) / 4;
            }
            work(part)
        })
    }
}
