//! The source of every choice that the generator and the mutator make.

use arbitrary::Unstructured;

/// Choices read from a fuzzer's bytes or drawn from a seed.
///
/// Once the bytes run out, every number is 0 and every chance fails, so callers put their simplest
/// option there.
pub enum Dice<'u, 'data> {
    Bytes(&'u mut Unstructured<'data>),
    Seeded(fastrand::Rng),
}

impl Dice<'_, '_> {
    pub fn seeded(seed: u64) -> Self {
        Dice::Seeded(fastrand::Rng::with_seed(seed))
    }

    pub fn is_spent(&self) -> bool {
        matches!(self, Dice::Bytes(bytes) if bytes.is_empty())
    }

    /// A number in `0..bound`, or 0 if there is none.
    pub fn below(&mut self, bound: usize) -> usize {
        let last = bound.saturating_sub(1) as u32;
        match self {
            Dice::Bytes(bytes) => bytes.int_in_range(0..=last).unwrap_or(0) as usize,
            Dice::Seeded(rng) => rng.u32(0..=last) as usize,
        }
    }

    /// A number in `low..=high`.
    pub fn between(&mut self, low: u32, high: u32) -> u32 {
        low + self.below((high - low) as usize + 1) as u32
    }

    pub fn chance(&mut self, percent: u32) -> bool {
        self.between(0, 99) + percent >= 100
    }

    pub fn word(&mut self) -> u64 {
        match self {
            Dice::Bytes(bytes) => bytes.arbitrary().unwrap_or(0),
            Dice::Seeded(rng) => rng.u64(..),
        }
    }

    /// One of `items`, which must not be empty.
    pub fn pick<T: Clone>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())].clone()
    }

    /// One of `items`, if there are any.
    pub fn among<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// One of `items`, if there are any, and more likely one of the last few.
    pub fn recent<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items: Vec<T> = items.into_iter().collect();
        let reach = if self.chance(50) { items.len().min(3) } else { items.len() };
        (!items.is_empty()).then(|| items.swap_remove(items.len() - 1 - self.below(reach)))
    }

    /// An index into `weights`, each as likely as its weight.
    pub fn weighted(&mut self, weights: impl Iterator<Item = u32> + Clone) -> Option<usize> {
        let roll = self.below(weights.clone().sum::<u32>() as usize) as u32;
        let mut total = 0;
        weights.into_iter().position(|weight| {
            total += weight;
            roll < total
        })
    }
}
