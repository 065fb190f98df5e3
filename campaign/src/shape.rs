//! What a function is made of, in terms that outlast its names, widths and constants.

use irref_ir::{Function, Op};
use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

/// The opcode, or for a call of an intrinsic its name without `llvm.` and types.
pub fn kind(op: &Op) -> &str {
    let Some(name) = op.call().and_then(|call| call.callee_name()?.strip_prefix("llvm.")) else {
        return op.opcode();
    };
    let is_type = |part: &str| {
        let digits = part.trim_start_matches(['i', 'f', 'p', 'v', 'b', 'n', 'x']);
        digits.len() < part.len() && digits.starts_with(|c: char| c.is_ascii_digit())
    };
    let types = name.match_indices('.').find(|(at, _)| is_type(&name[at + 1..]));
    &name[..types.map_or(name.len(), |(at, _)| at)]
}

/// The kinds of instruction in `function`.
pub fn kinds(function: &Function) -> BTreeSet<&str> {
    function.instructions().map(|instruction| kind(&instruction.op)).collect()
}

/// An instruction's kind, predicate and flags, and which of its operands are constants.
fn shape(op: &Op) -> u64 {
    let mut hasher = fnv::FnvHasher::default();
    (kind(op), op.flags()).hash(&mut hasher);
    op.operands().take(3).for_each(|operand| operand.as_constant().is_some().hash(&mut hasher));
    match op {
        Op::ICmp { predicate, .. } => predicate.hash(&mut hasher),
        Op::FCmp { predicate, .. } => predicate.hash(&mut hasher),
        _ => {}
    }
    hasher.finish()
}

/// Those of `old` that have no counterpart of the same shape in `new`.
pub fn rewritten<'a, 'b>(
    old: impl Iterator<Item = &'a Op>,
    new: impl Iterator<Item = &'b Op>,
) -> Vec<&'a Op> {
    let mut left: Vec<u64> = new.map(shape).collect();
    let mut takes =
        |shape: u64| left.iter().position(|&it| it == shape).map(|at| left.swap_remove(at)).is_some();
    old.filter(|op| !takes(shape(op))).collect()
}

/// A number for each sort of rewrite that leads from `source` to `target`: each shape of instruction that
/// came, paired with each that went. Deleting alone counts for nothing.
pub fn rewrites(source: &Function, target: &Function) -> Vec<u64> {
    let [old, new] = [source, target].map(|function| move || function.instructions().map(|it| &it.op));
    let went: Vec<u64> = rewritten(old(), new()).into_iter().map(shape).collect();
    let came = rewritten(new(), old()).into_iter().map(shape);
    came.flat_map(|came| went.iter().map(move |went| came.rotate_left(17) ^ went)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use irref_ir::{Call, Type};

    #[test]
    fn an_intrinsic_is_named_without_its_types() {
        for (callee, expected) in [
            ("llvm.fshl.v4i32", "fshl"),
            ("llvm.vector.reduce.fmin.nxv2bf16", "vector.reduce.fmin"),
            ("llvm.is.fpclass.f32", "is.fpclass"),
            ("llvm.memcpy.p0.p0.i64", "memcpy"),
            ("llvm.assume", "assume"),
            ("puts", "call"),
        ] {
            assert_eq!(kind(&Op::Call(Call::direct(callee.into(), Type::Void, Vec::new()).into())), expected);
        }
    }
}
