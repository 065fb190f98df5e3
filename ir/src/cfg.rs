//! The control-flow graph of a function: its order, dominators and natural loops.

use crate::{BlockId, Function};
use smallvec::SmallVec;
use std::ops::Range;

/// A snapshot of a function's control flow. An edit to a terminator calls for a new one.
#[derive(Clone, Debug)]
pub struct Cfg {
    predecessors: Vec<SmallVec<[BlockId; 2]>>,
    reverse_postorder: Vec<BlockId>,
    /// `None` for the entry and for blocks that cannot be reached.
    immediate_dominators: Vec<Option<BlockId>>,
    /// The preorder numbers of each block's subtree of the dominator tree; empty if unreachable.
    subtrees: Vec<Range<u32>>,
}

/// A natural loop: all the back edges to one header.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Loop {
    pub header: BlockId,
    /// The blocks that branch back to the header.
    pub latches: Vec<BlockId>,
    /// Every block of the loop, inner loops included, in increasing order.
    pub blocks: Vec<BlockId>,
}

impl Loop {
    pub fn contains(&self, block: BlockId) -> bool {
        self.blocks.binary_search(&block).is_ok()
    }
}

impl Cfg {
    pub fn new(function: &Function) -> Cfg {
        let count = function.blocks.len();
        let mut predecessors = vec![SmallVec::new(); count];
        for (block, id) in function.blocks.iter().zip(0..) {
            block.successors().for_each(|successor| predecessors[successor.index()].push(BlockId(id)));
        }
        let mut cfg = Cfg {
            predecessors,
            reverse_postorder: reverse_postorder(function),
            immediate_dominators: vec![None; count],
            subtrees: vec![0..0; count],
        };
        cfg.find_dominators();
        cfg.number_subtrees();
        cfg
    }

    /// The source of each edge into the block, in increasing order, unreachable ones included.
    pub fn predecessors(&self, block: BlockId) -> &[BlockId] {
        &self.predecessors[block.index()]
    }

    /// The reachable blocks, each before its successors except along edges that close a cycle.
    pub fn reverse_postorder(&self) -> &[BlockId] {
        &self.reverse_postorder
    }

    pub fn is_reachable(&self, block: BlockId) -> bool {
        !self.subtrees[block.index()].is_empty()
    }

    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        self.immediate_dominators[block.index()]
    }

    /// Whether every path from the entry to `block` passes `dominator`. A block dominates itself, and
    /// every block dominates an unreachable one.
    pub fn dominates(&self, dominator: BlockId, block: BlockId) -> bool {
        !self.is_reachable(block)
            || self.subtrees[dominator.index()].contains(&self.subtrees[block.index()].start)
    }

    /// The natural loops, each before those inside it. A cycle with two entries is not one.
    pub fn loops(&self) -> Vec<Loop> {
        let mut last_seen_in = vec![None; self.predecessors.len()];
        let mut loops = Vec::new();
        for &header in &self.reverse_postorder {
            let mut latches: Vec<_> =
                self.reachable_predecessors(header).filter(|&from| self.dominates(header, from)).collect();
            if latches.is_empty() {
                continue;
            }
            latches.dedup();
            last_seen_in[header.index()] = Some(header);
            let (mut blocks, mut pending) = (vec![header], latches.clone());
            while let Some(block) = pending.pop() {
                if last_seen_in[block.index()].replace(header) != Some(header) {
                    blocks.push(block);
                    pending.extend(self.reachable_predecessors(block));
                }
            }
            blocks.sort_unstable();
            loops.push(Loop { header, latches, blocks });
        }
        loops
    }

    fn reachable_predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors(block).iter().copied().filter(|&from| self.is_reachable(from))
    }

    /// Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm", on positions in the order.
    fn find_dominators(&mut self) {
        const UNKNOWN: usize = usize::MAX;
        let order = &self.reverse_postorder;
        let mut position = vec![UNKNOWN; self.predecessors.len()];
        order.iter().enumerate().for_each(|(at, block)| position[block.index()] = at);
        let mut parent = vec![UNKNOWN; order.len()];
        let mut changed = order.len() > 1;
        let mut incoming = Vec::new();
        while std::mem::take(&mut changed) {
            parent[0] = 0;
            for (at, block) in order.iter().enumerate().skip(1) {
                incoming.extend(self.predecessors[block.index()].iter().map(|from| position[from.index()]));
                // Latest first, so that a chain of branches to one exit is climbed once.
                incoming.sort_unstable();
                let known =
                    incoming.drain(..).rev().filter(|&from| from != UNKNOWN && parent[from] != UNKNOWN);
                let common = known.reduce(|mut a, mut b| {
                    while a != b {
                        (a, b) = (parent[a.max(b)], a.min(b));
                    }
                    a
                });
                let common = common.expect("a reachable block follows one of its predecessors");
                changed |= std::mem::replace(&mut parent[at], common) != common;
            }
        }
        for (block, &parent) in order.iter().zip(&parent).skip(1) {
            self.immediate_dominators[block.index()] = Some(order[parent]);
        }
    }

    fn number_subtrees(&mut self) {
        let mut sizes = vec![1; self.predecessors.len()];
        for &block in self.reverse_postorder.iter().rev() {
            if let Some(parent) = self.immediate_dominator(block) {
                sizes[parent.index()] += sizes[block.index()];
            }
        }
        // A subtree grows by each child in turn, and so ends at its full size.
        for &block in &self.reverse_postorder {
            let start = self.immediate_dominators[block.index()].map_or(0, |parent| {
                let end = &mut self.subtrees[parent.index()].end;
                std::mem::replace(end, *end + sizes[block.index()])
            });
            self.subtrees[block.index()] = start..start + 1;
        }
    }
}

fn reverse_postorder(function: &Function) -> Vec<BlockId> {
    let Some(entry) = function.blocks.first() else { return Vec::new() };
    let mut order = Vec::with_capacity(function.blocks.len());
    let mut seen = vec![false; function.blocks.len()];
    seen[0] = true;
    let mut stack = vec![(BlockId::ENTRY, entry.successors())];
    while let Some((block, successors)) = stack.last_mut() {
        // The last successor is visited first, so that the first comes first in the reversed order.
        match successors.next_back() {
            Some(next) if std::mem::replace(&mut seen[next.index()], true) => {}
            Some(next) => stack.push((next, function.blocks[next.index()].successors())),
            None => {
                order.push(*block);
                stack.pop();
            }
        }
    }
    order.reverse();
    order
}
