//! Skipping loads, on the word of an alias analysis.

use super::alias::{AliasAnalysis, Evidence};
use super::edit::*;
use super::loops;
use irref_ir::*;

/// How many instructions a load looks back over for its store.
const SEARCH_LIMIT: usize = 128;

/// Replaces a load by what was last stored at its address, in its block or on the only way there.
pub fn forward_stores(editor: &mut Editor, evidence: Evidence) {
    let (cfg, aliasing) = (editor.cfg(), AliasAnalysis::new(editor, evidence));
    let only_predecessor = |&block: &BlockId| match cfg.predecessors(block) {
        &[from] => Some(from),
        _ => None,
    };
    editor.replace(|editor, (block, index), load| {
        let (Op::Load { ty, .. }, address @ Some(_)) = (&load.op, plain_address(&load.op)) else {
            return None;
        };
        let above =
            std::iter::successors(only_predecessor(&block), only_predecessor).map(|id| editor.block(id));
        let earlier =
            [&editor.block(block)[..index]].into_iter().chain(above).flat_map(|run| run.iter().rev());
        let writer = earlier.take(SEARCH_LIMIT).find(|each| {
            matches!(each.op, Op::Store { .. }) && plain_address(&each.op) == address
                || !aliasing.spares(editor, each, load)
        })?;
        match &writer.op {
            Op::Store { value, .. } if plain_address(&writer.op) == address && value.ty == *ty => {
                Some(value.value.clone())
            }
            _ => None,
        }
    });
}

/// Hoists the loads from an invariant address with which a loop begins, if nothing in the loop writes there.
pub fn hoist_loads(editor: &mut Editor, evidence: Evidence) {
    let cfg = editor.cfg();
    let mut aliasing = AliasAnalysis::new(editor, evidence);
    for cycle in loops::enterable(editor, &cfg) {
        let varying = loops::varying(editor, &cycle);
        let body = || cycle.blocks.iter().flat_map(|&id| editor.block(id));
        let mut movable = Vec::new();
        for instruction in editor.block(cycle.header) {
            if matches!(instruction.op, Op::Load { .. })
                && plain_address(&instruction.op)
                    .is_some_and(|address| loops::is_invariant(address, &varying))
                && body().all(|other| aliasing.spares(editor, other, instruction))
            {
                movable.push(instruction.result);
            } else if !is_quiet(&instruction.op) {
                break;
            }
        }
        if !movable.is_empty() {
            let header = editor.block_mut(cycle.header);
            let hoisted = header.extract_if(.., |each| movable.contains(&each.result)).collect();
            loops::place_before(editor, &cfg, &cycle, hoisted);
            aliasing = AliasAnalysis::new(editor, evidence);
        }
    }
}

/// Whether a load may overtake `op`, which it may not if `op` could have stopped the program first.
fn is_quiet(op: &Op) -> bool {
    matches!(op, Op::Phi { .. } | Op::Freeze { .. })
        || is_arithmetic(op) && divisor(op).is_none() && !op.flags().contains(Flags::NSW)
}
