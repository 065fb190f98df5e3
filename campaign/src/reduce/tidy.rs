//! Putting a function back in order after an edit.

use irref_ir::{Attribute, BlockId, Cfg, Function, Instruction, LocalId, Op, Operand, Value};

/// Renumbers the locals, so that those in `params` are the parameters, in that order.
fn set_params(function: &mut Function, params: Vec<(LocalId, Vec<Attribute>)>) {
    let mut order: Vec<LocalId> = params.iter().map(|(id, _)| *id).collect();
    order.extend(function.instructions().filter_map(|instruction| instruction.result));
    let mut new_id = vec![LocalId(u32::MAX); function.locals.len()];
    (0..).zip(&order).for_each(|(new, old)| new_id[old.index()] = LocalId(new));
    for instruction in function.instructions_mut() {
        instruction.result = instruction.result.map(|id| new_id[id.index()]);
        for operand in instruction.op.operands_mut() {
            if let Value::Local(id) = &mut operand.value {
                *id = new_id[id.index()];
            }
        }
    }
    function.locals = order.iter().map(|id| function.locals[id.index()].clone()).collect();
    function.params = params.into_iter().map(|(_, attributes)| attributes).collect();
}

fn params(function: &Function) -> impl Iterator<Item = (LocalId, Vec<Attribute>)> {
    (0..).map(LocalId).zip(function.params.iter().cloned())
}

/// Numbers the locals in the order of their definitions, as the parser does.
pub fn renumber(function: &mut Function) {
    set_params(function, params(function).collect());
}

pub fn make_param(function: &mut Function, id: LocalId) {
    let params = params(function).chain([(id, Vec::new())]).collect();
    set_params(function, params);
}

fn used_locals(function: &Function) -> Vec<bool> {
    let mut used = vec![false; function.locals.len()];
    let operands = function.instructions().flat_map(|instruction| instruction.op.operands());
    operands.filter_map(Operand::as_local).for_each(|id| used[id.index()] = true);
    used
}

pub fn drop_unused_params(function: &mut Function) {
    let used = used_locals(function);
    let is_defined = |id: usize| {
        id < function.params.len() || function.instructions().any(|it| it.result == Some(LocalId(id as u32)))
    };
    // An edit may have cut off a definition that is still used, which the verifier must get to see.
    if (0..used.len()).all(|id| !used[id] || is_defined(id)) {
        let params = params(function).filter(|(id, _)| used[id.index()]).collect();
        set_params(function, params);
    }
}

/// Removes what an edit has left without a purpose.
pub fn tidy(function: &mut Function) {
    if function.is_declaration() {
        return;
    }
    remove_unreachable_blocks(function);
    while merge_a_block(function) {
        remove_unreachable_blocks(function);
    }
    loop {
        let (used, before) = (used_locals(function), function.instructions().count());
        for block in &mut function.blocks {
            block
                .instructions
                .retain(|it| it.result.is_none_or(|id| used[id.index()]) || has_effects(&it.op));
        }
        if function.instructions().count() == before {
            return;
        }
    }
}

fn has_effects(op: &Op) -> bool {
    match op {
        Op::Call(call) => !call.callee_name().is_some_and(|name| name.starts_with("llvm.")),
        _ => {
            op.is_terminator() || matches!(op, Op::AtomicRmw { .. } | Op::CmpXchg(_) | Op::LandingPad { .. })
        }
    }
}

/// Also drops the entries of phis for edges that are gone.
fn remove_unreachable_blocks(function: &mut Function) {
    let cfg = Cfg::new(function);
    let kept: Vec<BlockId> =
        (0..function.blocks.len() as u32).map(BlockId).filter(|&id| cfg.is_reachable(id)).collect();
    let new_id = |old: BlockId| kept.binary_search(&old).ok().map(|index| BlockId(index as u32));
    let blocks = kept.iter().map(|&id| {
        let mut block = std::mem::take(&mut function.blocks[id.index()]);
        for instruction in &mut block.instructions {
            instruction
                .op
                .successors_mut()
                .for_each(|target| *target = new_id(*target).expect("it is reachable"));
            if let Op::Phi { incoming, .. } = &mut instruction.op {
                let mut edges = cfg.predecessors(id).to_vec();
                incoming.retain_mut(|(_, from)| {
                    let edge = edges.iter().position(|edge| edge == from).map(|edge| edges.swap_remove(edge));
                    edge.and_then(new_id).map(|new| *from = new).is_some()
                });
            }
        }
        block
    });
    function.blocks = blocks.collect();
}

/// Appends a block to its only predecessor, if there is such a pair.
fn merge_a_block(function: &mut Function) -> bool {
    let cfg = Cfg::new(function);
    let pair =
        (0..).map(BlockId).zip(&function.blocks).find_map(|(id, block)| match block.terminator()?.op {
            Op::Br { target } if cfg.predecessors(target) == [id] && target != id => Some((id, target)),
            _ => None,
        });
    let Some((first, second)) = pair else { return false };
    while let Some(Instruction { result: Some(id), op: Op::Phi { incoming, .. }, .. }) =
        function.blocks[second.index()].instructions.first().cloned()
    {
        function.blocks[second.index()].instructions.remove(0);
        function.replace_uses(id, &incoming[0].0.value);
    }
    let unreachable = vec![Instruction::new(None, Op::Unreachable)];
    let moved = std::mem::replace(&mut function.blocks[second.index()].instructions, unreachable);
    let instructions = &mut function.blocks[first.index()].instructions;
    instructions.pop();
    instructions.extend(moved);
    for instruction in function.instructions_mut() {
        if let Op::Phi { incoming, .. } = &mut instruction.op {
            incoming.iter_mut().filter(|(_, from)| *from == second).for_each(|(_, from)| *from = first);
        }
    }
    true
}
