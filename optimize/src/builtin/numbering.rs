//! Value numbering: reuse an earlier result, and where a branch has found two values equal, use one for both.

use super::edit::*;
use irref_ir::*;
use rustc_hash::FxHashMap;

pub fn run(editor: &mut Editor, applies_to: fn(&Type) -> bool) {
    let cfg = editor.cfg();
    reuse_results(editor, &cfg, applies_to);
    substitute_equals(editor, &cfg, applies_to);
}

fn reuse_results(editor: &mut Editor, cfg: &Cfg, applies_to: fn(&Type) -> bool) {
    let mut seen: FxHashMap<Op, Vec<(Position, LocalId)>> = FxHashMap::default();
    let mut substitution = Substitution::default();
    for (here, Instruction { result, op, .. }) in editor.walk(cfg) {
        let Some(result) = result.filter(|_| is_arithmetic(op) && applies_to(&op.result_type())) else {
            continue;
        };
        let mut op = op.clone();
        op.operands_mut().for_each(|operand| substitute(&mut operand.value, &substitution));
        let twins = seen.entry(op).or_default();
        match twins.iter().rev().find(|(there, _)| precedes(cfg, *there, here)) {
            Some(&(_, twin)) => drop(substitution.insert(result, Value::Local(twin))),
            None => twins.push((here, result)),
        }
    }
    editor.apply(&substitution);
}

fn substitute_equals(editor: &mut Editor, cfg: &Cfg, applies_to: fn(&Type) -> bool) {
    let definitions = editor.definitions();
    // For each value, the blocks from which on another stands in for it.
    let mut equalities: FxHashMap<LocalId, Vec<(BlockId, Value)>> = FxHashMap::default();
    for &id in cfg.reverse_postorder() {
        if let Some((lhs, rhs)) = equality_on_entry(editor, cfg, &definitions, id)
            && applies_to(&lhs.ty)
        {
            // Both are available here. A constant stands in for a value, and an older value for a newer.
            let is_older = |a: &Operand, b: &Operand| match (definitions.position(a), definitions.position(b))
            {
                (Some(a), Some(b)) => precedes(cfg, a, b),
                (None, None) => a.as_local() < b.as_local(),
                (a, _) => a.is_none(),
            };
            let (leader, follower) = if is_older(lhs, rhs) { (lhs, rhs) } else { (rhs, lhs) };
            if let Some(follower) = follower.as_local() {
                equalities.entry(follower).or_default().push((id, leader.value.clone()));
            }
        }
    }
    let rewrite = |operand: &mut Operand, place: BlockId| {
        let known = operand.as_local().and_then(|id| equalities.get(&id)).into_iter().flatten();
        if let Some((_, leader)) = known.rev().find(|(from, _)| cfg.dominates(*from, place)) {
            operand.value = leader.clone();
        }
    };
    for id in editor.block_ids() {
        for instruction in editor.block_mut(id) {
            match &mut instruction.op {
                Op::Phi { incoming, .. } => {
                    incoming.iter_mut().for_each(|(value, from)| rewrite(value, *from))
                }
                // These take the allocation itself, not a pointer equal to it.
                Op::Call(call)
                    if call.callee_name().is_some_and(|name| name.starts_with("llvm.lifetime")) => {}
                op => op.operands_mut().for_each(|operand| rewrite(operand, id)),
            }
        }
    }
}

/// The two values that the only edge into `block` has found equal.
fn equality_on_entry<'e>(
    editor: &'e Editor,
    cfg: &Cfg,
    definitions: &Definitions,
    block: BlockId,
) -> Option<(&'e Operand, &'e Operand)> {
    let &[from] = cfg.predecessors(block) else { return None };
    let Op::CondBr { condition, then, .. } = &editor.block(from).last()?.op else { return None };
    let Op::ICmp { predicate, lhs, rhs, .. } = definitions.op(editor.function, condition)? else {
        return None;
    };
    let equal = if *then == block { IntPredicate::Eq } else { IntPredicate::Ne };
    (*predicate == equal).then_some((lhs, rhs))
}
