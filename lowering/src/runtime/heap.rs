//! The blocks that one trial allocates.

use crate::runner::memory::HEAP;
use std::ops::Range;

/// No address is used twice.
#[derive(Default)]
pub struct Heap {
    /// In order of their addresses, each with whether it is live.
    blocks: Vec<(Range<u64>, bool)>,
}

impl Heap {
    /// `None` when the heap is full.
    pub fn allocate(&mut self, size: u64, align: u64) -> Option<u64> {
        let free = self.blocks.last().map_or(HEAP.start, |(block, _)| block.end + 1);
        let start = free.checked_next_multiple_of(align.max(16))?;
        let end = start.checked_add(size).filter(|&end| end < HEAP.end)?;
        self.blocks.push((start..end, true));
        Some(start)
    }

    /// Frees the live block that starts at `address`, and returns its size.
    pub fn free(&mut self, address: u64) -> Option<u64> {
        let index = self.blocks.binary_search_by_key(&address, |(block, _)| block.start).ok()?;
        let (block, live) = &mut self.blocks[index];
        std::mem::take(live).then_some(block.end - block.start)
    }
}
