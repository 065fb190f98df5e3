//! What may be concluded from a division, and where it may go.

use super::edit::*;
use irref_ir::*;
use rustc_hash::FxHashMap;

/// After a division by `d`, `d` is not zero.
pub fn fold_divisor_test(editor: &mut Editor) {
    let cfg = editor.cfg();
    let mut divisions: FxHashMap<LocalId, Vec<Position>> = FxHashMap::default();
    editor.replace(|_, here, instruction| {
        if let Some(divisor) = divisor(&instruction.op).and_then(Operand::as_local) {
            divisions.entry(divisor).or_default().push(here);
        }
        let (tested, result) = zero_test(&instruction.op)?;
        let earlier = divisions.get(&tested.as_local()?)?;
        earlier.iter().rev().any(|&division| precedes(&cfg, division, here)).then(|| boolean(result))
    });
}

/// Moves each division to just after the next call in its block, unless its result is used by then.
pub fn sink(editor: &mut Editor) {
    for block in &mut editor.function.blocks {
        let mut start = 0;
        for end in 0..block.instructions.len() {
            let Op::Call(call) = &block.instructions[end].op else { continue };
            if call.tail != Some(Tail::MustTail) {
                sink_to_end(&mut block.instructions[start..=end]);
            }
            start = end + 1;
        }
    }
}

fn sink_to_end(run: &mut [Instruction]) {
    let operands = run.iter().flat_map(|each| each.op.operands());
    let used: rustc_hash::FxHashSet<_> = operands.filter_map(Operand::as_local).collect();
    run.sort_by_key(|each| divisor(&each.op).is_some() && each.result.is_some_and(|id| !used.contains(&id)));
}
