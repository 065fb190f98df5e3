//! When undef arguments need no pass of their own.

use crate::program::Program;
use irref_ir::{Attr, Op, Type};

/// Whether refinement on defined and poison arguments leaves undef ones open.
///
/// It does not if the target looks at each argument once: its behaviours on undef are then those on some
/// value, and the source can see that value at each of its own uses, unless it must choose before the target.
pub(super) fn matters([source, target]: [&Program; 2]) -> bool {
    let (before, after) = (source.entry(), target.entry());
    let noundef = Attr::NoUndef.into();
    let mut tainted: Vec<_> = (0..after.locals.len())
        .map(|i| before.params.get(i).is_some_and(|it| !it.contains(&noundef)))
        .collect();
    if !tainted.contains(&true) {
        return false;
    }
    let is_integer = |ty: &Type| {
        ty.scalar().is_int()
            || matches!(ty, Type::Struct(it) if it.fields.iter().all(|field| field.scalar().is_int()))
    };
    let chooses = before.instructions().any(|it| matches!(it.op, Op::Freeze { .. }))
        || !before.locals.iter().all(|it| is_integer(&it.ty));
    let demands = after
        .result_attributes
        .iter()
        .chain(after.params.iter().zip(&tainted).filter(|it| *it.1).flat_map(|it| it.0))
        .any(|it| *it == noundef);
    if chooses || demands || !source.is_arithmetic() || !target.is_arithmetic() || after.blocks.len() > 1 {
        return true;
    }
    let reused = &target.code(0, after).reused;
    for instruction in after.instructions() {
        let used = instruction
            .op
            .operands()
            .filter_map(|it| it.as_local())
            .filter(|id| tainted[id.index()])
            .collect::<Vec<_>>();
        let looks_twice = match &instruction.op {
            Op::ShuffleVector { .. } => true,
            Op::Call(call) => {
                call.ty.result == Type::Void
                    || !instruction.metadata.is_empty()
                    || call.result_attributes.contains(&noundef)
                    || call.args.iter().any(|it| !it.attributes.is_empty())
            }
            _ => false,
        };
        if used.iter().any(|id| looks_twice || reused[id.index()]) {
            return true;
        }
        instruction.result.into_iter().for_each(|id| tainted[id.index()] = !used.is_empty());
    }
    false
}
