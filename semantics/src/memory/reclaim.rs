//! Forgetting the stack frames that nothing can point at any more, so that a long run does not grow.

use super::{Memory, Storage};
use crate::value::Scalar;

/// The sizes of the memory's tables when a call began.
pub(crate) struct Watermark {
    blocks: usize,
    handles: usize,
    lowest_holder: u32,
}

impl Memory<'_> {
    pub fn mark(&mut self) -> Watermark {
        let lowest_holder = std::mem::replace(&mut self.lowest_holder, u32::MAX);
        Watermark { blocks: self.blocks.len(), handles: self.handles.len(), lowest_holder }
    }

    /// Drops the blocks and handles since a mark, if none can be reached. `result` is all that the call
    /// leaves outside memory, or `None` if that is not known.
    pub fn reclaim(&mut self, mark: Watermark, result: Option<&[Scalar]>) {
        let is_old = |scalar: &Scalar| {
            scalar.provenance.handle.to_u64().is_some_and(|handle| handle < mark.handles as u64)
        };
        let mut blocks = self.blocks[mark.blocks..].iter().rev();
        if self.lowest_holder as usize >= mark.handles
            && result.is_some_and(|result| result.iter().all(is_old))
            && self.exposed.last().is_none_or(|&(_, block)| (block.0 as usize) < mark.blocks)
            && blocks.all(|block| block.storage == Storage::Stack && block.origin.get().is_none())
        {
            self.blocks.truncate(mark.blocks);
            self.handles.truncate(mark.handles);
        }
        self.lowest_holder = self.lowest_holder.min(mark.lowest_holder);
    }
}
