//! Rewrites of one instruction and those that feed it.

use super::edit::*;
use irref_ir::*;
use rustc_hash::FxHashSet;

/// `a + c < b + c` is `a < b`, and `a + c < c` is `a < 0`, if no sum wraps.
pub fn cancel_term(editor: &mut Editor) {
    use IntPredicate::*;
    let (definitions, mut sums) = (editor.definitions(), FxHashSet::default());
    for id in editor.block_ids() {
        for index in 0..editor.block(id).len() {
            let op = &editor.block(id)[index].op;
            let &Op::ICmp { predicate: predicate @ (Slt | Sle | Sgt | Sge), ref lhs, ref rhs, .. } = op
            else {
                continue;
            };
            let [left, right] = [lhs, rhs].map(|side| splits(side, definitions.op(editor.function, side)));
            let mut pairs = left.iter().flat_map(|left| right.iter().map(move |right| (left, right)));
            if let Some(((a, _), (b, _))) = pairs.find(|(left, right)| left.1 == right.1 && lhs != rhs) {
                sums.extend([lhs, rhs].into_iter().filter_map(Operand::as_local));
                let (flags, lhs, rhs) = (Flags::empty(), a.clone(), b.clone());
                editor.block_mut(id)[index].op = Op::ICmp { predicate, flags, lhs, rhs };
            }
        }
    }
    editor.remove_unused(|each| is_exact_sum(&each.op) && each.result.is_some_and(|id| sums.contains(&id)));
}

fn is_exact_sum(op: &Op) -> bool {
    matches!(op, Op::Binary { op: BinaryOp::Add, flags, .. } if flags.contains(Flags::NSW))
}

/// The ways to read `value` as a sum of two terms that does not wrap.
fn splits(value: &Operand, definition: Option<&Op>) -> Vec<(Operand, Operand)> {
    let mut splits = Vec::new();
    if let Some(Op::Binary { lhs, rhs, .. }) = definition.filter(|op| is_exact_sum(op)) {
        splits.extend([(lhs.clone(), rhs.clone()), (rhs.clone(), lhs.clone())]);
    }
    if let Type::Int(width) = value.ty {
        splits.push((Operand::int(width, 0), value.clone()));
    }
    splits
}

pub fn dead_code(editor: &mut Editor) {
    editor.remove_unused(|Instruction { op, .. }| match op {
        Op::Phi { .. } | Op::Freeze { .. } | Op::Alloca { .. } | Op::Cast { op: CastOp::IntToPtr, .. } => {
            true
        }
        Op::Load { .. } => plain_address(op).is_some(),
        _ => is_arithmetic(op),
    });
}

pub fn and_zero(editor: &mut Editor) {
    editor.replace(|_, _, instruction| match &instruction.op {
        op @ Op::Binary { op: BinaryOp::And, .. } => {
            Some(op.operands().find(|each| is_zero(each))?.value.clone())
        }
        _ => None,
    });
}

/// Any constant with a bit set does as well as 1.
pub fn or_one(editor: &mut Editor) {
    let definitions = editor.definitions();
    let sets_a_bit =
        |operand: &Operand| matches!(operand.as_constant(), Some(Constant::Int(_))) && !is_zero(operand);
    editor.replace(|editor, _, instruction| {
        let (tested, result) = zero_test(&instruction.op)?;
        let or @ Op::Binary { op: BinaryOp::Or, .. } = definitions.op(editor.function, tested)? else {
            return None;
        };
        or.operands().any(sets_a_bit).then(|| boolean(result))
    });
}

/// `c ? x : false` is `c & x`, and `c ? true : x` is `c | x`.
pub fn select_to_logic(editor: &mut Editor) {
    for instruction in editor.function.instructions_mut() {
        let Op::Select { condition, then, otherwise, .. } = &instruction.op else { continue };
        let (op, rhs) = match (&then.ty, then.as_u64(), otherwise.as_u64()) {
            (Type::Int(1), _, Some(0)) => (BinaryOp::And, then),
            (Type::Int(1), Some(1), _) => (BinaryOp::Or, otherwise),
            _ => continue,
        };
        instruction.op = Op::Binary { op, flags: Flags::empty(), lhs: condition.clone(), rhs: rhs.clone() };
    }
}

pub fn remove_round_trip(editor: &mut Editor) {
    let (definitions, layout) = (editor.definitions(), editor.module.layout());
    editor.replace(|editor, _, instruction| {
        let Op::Cast { op: CastOp::IntToPtr, value: address, to, .. } = &instruction.op else { return None };
        let Op::Cast { op: CastOp::PtrToInt, value: pointer, .. } =
            definitions.op(editor.function, address)?
        else {
            return None;
        };
        (pointer.ty == *to && layout.bits(&address.ty) >= layout.bits(to)).then(|| pointer.value.clone())
    });
}
