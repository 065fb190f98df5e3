//! Three things that compilers do when they see a division by zero or an access to null.

use super::edit::*;
use irref_ir::*;

pub const TRAP: &str = "llvm.trap";

fn is_certain_ub(editor: &Editor, op: &Op) -> bool {
    let null_is_valid = || editor.function.attributes.contains(&Attribute::Flag(Attr::NullPointerIsValid));
    let accessed = || if let Op::Store { value, .. } = op { value.ty.clone() } else { op.result_type() };
    let is_scalar = |ty: Type| matches!(ty.scalar(), Type::Int(_) | Type::Float(_) | Type::Ptr(_));
    divisor(op).is_some_and(is_zero)
        || plain_address(op).is_some_and(|pointer| {
            pointer.ty == Type::PTR && is_zero(pointer) && is_scalar(accessed()) && !null_is_valid()
        })
}

pub fn to_trap(editor: &mut Editor) {
    let trap = Instruction::new(None, Op::Call(Call::direct(TRAP.into(), Type::Void, Vec::new()).into()));
    cut_blocks(editor, |_, before| before.iter().chain([&trap]).cloned().collect());
}

pub fn to_poison(editor: &mut Editor) {
    editor
        .replace(|editor, _, each| is_certain_ub(editor, &each.op).then_some(Value::Const(Constant::Poison)));
    for id in editor.block_ids() {
        let kept = editor.block(id).iter().filter(|each| !is_certain_ub(editor, &each.op));
        *editor.block_mut(id) = kept.cloned().collect();
    }
}

/// Erases backwards from certain UB, up to an instruction that may not pass control on.
pub fn erase_before(editor: &mut Editor) {
    cut_blocks(editor, |editor, before| {
        let last_kept = before.iter().rposition(|each| !always_continues(editor, &each.op));
        before[..last_kept.map_or(0, |index| index + 1)].to_vec()
    });
}

/// Takes the C library's word that its output functions return.
fn always_continues(editor: &Editor, op: &Op) -> bool {
    match op {
        Op::Call(call) => call.callee_name().is_some_and(|name| {
            ["printf", "puts", "putchar"].contains(&&**name) && !editor.defined.contains(name)
        }),
        Op::Freeze { .. } | Op::Alloca { .. } | Op::Cast { .. } => true,
        _ => is_arithmetic(op) || plain_address(op).is_some(),
    }
}

/// Ends each block that has certain UB with `unreachable`, after what `keep` makes of the code before it.
fn cut_blocks(editor: &mut Editor, keep: impl Fn(&Editor, &[Instruction]) -> Vec<Instruction>) {
    for id in editor.block_ids() {
        if let Some(index) = editor.block(id).iter().position(|each| is_certain_ub(editor, &each.op)) {
            let mut kept = keep(editor, &editor.block(id)[..index]);
            kept.push(Instruction::new(None, Op::Unreachable));
            *editor.block_mut(id) = kept;
        }
    }
    // Whatever used a value that is gone was dominated by it, and is now out of reach.
    editor.prune();
}
