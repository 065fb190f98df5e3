//! Rules that LLVM has changed. A rewrite that was right when its release was made is no finding.

use crate::cause::holds_undef;
use crate::edit::{self, constant, lanes};
use irref_ir::{Constant, Instruction, Module, Op, Syntax};

/// `module` with the meaning that it had in the release `syntax`, if that differs from today's.
///
/// Before LLVM 17, an undef element of a shuffle's mask gave undef. Now it gives poison.
pub(crate) fn as_meant(module: &Module, syntax: Syntax) -> Option<Module> {
    if syntax.0 >= 17 {
        return None;
    }
    let (mut module, mut differs) = (module.clone(), false);
    for function in &mut module.functions {
        for block in 0..function.blocks.len() {
            for mut instruction in std::mem::take(&mut function.blocks[block].instructions) {
                if let Op::ShuffleVector { mask, .. } = &instruction.op
                    && let Some(holes) =
                        mask.as_constant().filter(|it| holds_undef(it) && !mask.ty.is_scalable())
                {
                    let (ty, len) = (instruction.op.result_type(), lanes(&mask.ty));
                    let is_hole =
                        |lane: u32| holes.member(lane as usize, mask.ty.scalar()) == Some(Constant::Undef);
                    let picks =
                        (0..len).map(|lane| edit::int(32, (lane + len * u32::from(is_hole(lane))).into()));
                    let mask = constant(&mask.ty, Constant::Aggregate(picks.collect()));
                    let shuffled = function.add_local(ty.clone());
                    let (lhs, rhs) = (function.operand(shuffled), constant(&ty, Constant::Undef));
                    let first = std::mem::replace(&mut instruction.op, Op::ShuffleVector { lhs, rhs, mask });
                    function.blocks[block].instructions.push(Instruction::new(Some(shuffled), first));
                    differs = true;
                }
                function.blocks[block].instructions.push(instruction);
            }
        }
    }
    differs.then_some(module)
}

#[cfg(test)]
mod tests {
    use super::*;
    use irref_semantics::{Options, Subject, check};

    #[test]
    fn a_hole_in_a_mask_was_once_undef() {
        let shuffle = |index: &str| {
            let body = format!("shufflevector <2 x i4> %x, <2 x i4> undef, <2 x i32> <i32 1, i32 {index}>");
            irref_ir::parse(&format!(
                "define <2 x i4> @f(<2 x i4> %x) {{\n %r = {body}\n ret <2 x i4> %r\n}}"
            ))
            .unwrap()
        };
        let (source, target) = (shuffle("2"), shuffle("undef"));
        let verdict = |target: &Module| {
            check(
                Subject::named(&source, "f").unwrap(),
                Subject::named(target, "f").unwrap(),
                &Options::default(),
            )
        };
        assert_eq!(verdict(&target).name(), "fails");
        assert!(verdict(&as_meant(&target, Syntax(16)).unwrap()).holds());
        assert!(as_meant(&target, Syntax(17)).is_none());
    }
}
