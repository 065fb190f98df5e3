//! Moving arithmetic and branches out of loops.

use super::edit::*;
use irref_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// The loops that can be given a preheader, each before those inside it.
pub fn enterable(editor: &Editor, cfg: &Cfg) -> Vec<Loop> {
    let is_pad = |block| editor.block(block).iter().any(|each| matches!(each.op, Op::LandingPad { .. }));
    cfg.loops().into_iter().filter(|cycle| !is_pad(cycle.header)).collect()
}

/// The values that a loop computes.
pub fn varying(editor: &Editor, cycle: &Loop) -> FxHashSet<LocalId> {
    cycle.blocks.iter().flat_map(|&id| editor.block(id)).filter_map(|each| each.result).collect()
}

pub fn is_invariant(operand: &Operand, varying: &FxHashSet<LocalId>) -> bool {
    operand.as_local().is_none_or(|id| !varying.contains(&id))
}

/// Puts `hoisted` before a loop, in a new preheader unless a block already serves as one.
pub fn place_before(editor: &mut Editor, cfg: &Cfg, cycle: &Loop, hoisted: Vec<Instruction>) {
    if hoisted.is_empty() {
        return;
    }
    let entries: Vec<_> =
        cfg.predecessors(cycle.header).iter().filter(|&&from| !cycle.contains(from)).collect();
    let preheader = match entries[..] {
        [&only] if matches!(editor.block(only), [.., Instruction { op: Op::Br { .. }, .. }]) => only,
        _ => editor.add_preheader(cfg, cycle),
    };
    hoisted.into_iter().for_each(|instruction| editor.append(preheader, instruction));
}

/// Hoists all invariant arithmetic but division, whether or not the loop would have reached it.
pub fn hoist_invariant(editor: &mut Editor) {
    let cfg = editor.cfg();
    let mut rank = vec![0; editor.function.blocks.len()];
    cfg.reverse_postorder().iter().enumerate().for_each(|(position, id)| rank[id.index()] = position);
    for cycle in enterable(editor, &cfg) {
        let (mut varying, mut hoisted) = (varying(editor, &cycle), Vec::new());
        let mut blocks = cycle.blocks.clone();
        blocks.sort_by_key(|id| rank[id.index()]);
        for id in blocks {
            hoisted.extend(editor.block_mut(id).extract_if(.., |Instruction { op, result, .. }| {
                is_arithmetic(op)
                    && divisor(op).is_none()
                    && op.operands().all(|operand| is_invariant(operand, &varying))
                    && result.is_some_and(|result| varying.remove(&result))
            }));
        }
        place_before(editor, &cfg, &cycle, hoisted);
    }
}

/// Makes two versions of the first loop that branches on an invariant, one for each way, and chooses
/// between them beforehand. Doing so for every such branch would take exponential space.
pub fn unswitch(editor: &mut Editor, freeze: bool) {
    let cfg = editor.cfg();
    let candidate = |cycle: Loop| {
        let varying = varying(editor, &cycle);
        let (block, condition) = cycle.blocks.iter().find_map(|&id| match &editor.block(id).last()?.op {
            Op::CondBr { condition, then, otherwise } if then != otherwise => {
                (!varying.contains(&condition.as_local()?)).then(|| (id, condition.clone()))
            }
            _ => None,
        })?;
        Some((cycle, block, condition))
    };
    let Some((cycle, block, mut condition)) = enterable(editor, &cfg).into_iter().find_map(candidate) else {
        return;
    };

    // With all that the header dominates in the copy, only phis can use its values from outside.
    let region: Vec<_> = editor.block_ids().filter(|&id| cfg.dominates(cycle.header, id)).collect();
    let preheader = editor.add_preheader(&cfg, &cycle);
    let copies = duplicate(editor, &region);
    if freeze {
        let (instruction, frozen) = editor.compute(Op::Freeze { value: condition });
        editor.append(preheader, instruction);
        condition = frozen;
    }
    let choice = Op::CondBr { condition, then: cycle.header, otherwise: copies[&cycle.header] };
    for (id, taken) in [(block, 0), (copies[&block], 1)] {
        let branch = terminator(editor, id);
        let target = branch.op.successors().nth(taken).expect("a conditional branch has two successors");
        *branch = Instruction::new(None, Op::Br { target });
    }
    terminator(editor, preheader).op = choice;
    editor.prune();
}

fn terminator<'e>(editor: &'e mut Editor, block: BlockId) -> &'e mut Instruction {
    editor.block_mut(block).last_mut().expect("a block has a terminator")
}

/// Copies the blocks of `region`, and tells the phis outside it of the new edges.
fn duplicate(editor: &mut Editor, region: &[BlockId]) -> FxHashMap<BlockId, BlockId> {
    let (mut copies, mut values) = (FxHashMap::default(), Substitution::default());
    let outside: Vec<_> = editor.block_ids().filter(|id| region.binary_search(id).is_err()).collect();
    for &id in region {
        let mut instructions = editor.block(id).to_vec();
        for result in instructions.iter_mut().filter_map(|each| each.result.as_mut()) {
            let copy = editor.function.add_local(editor.function.operand(*result).ty);
            values.insert(std::mem::replace(result, copy), Value::Local(copy));
        }
        copies.insert(id, editor.add_block(instructions));
    }
    for &id in region {
        let instructions = editor.block_mut(copies[&id]);
        rename_blocks(instructions, |block| *copies.get(&block).unwrap_or(&block));
        let operands = instructions.iter_mut().flat_map(|each| each.op.operands_mut());
        operands.for_each(|operand| substitute(&mut operand.value, &values));
    }
    for id in outside {
        for incoming in editor.incoming_mut(id) {
            for (mut operand, from) in incoming.clone() {
                substitute(&mut operand.value, &values);
                incoming.extend(copies.get(&from).map(|&copy| (operand, copy)));
            }
        }
    }
    copies
}
