//! Generated functions, what LLVM makes of them, and changes to that.

use crate::Result;
use irref_campaign::Dice;
use irref_campaign::generate::{self, Features, Mix, Repertoire};
use irref_ir::{BinaryOp, CastOp, Function, IntPredicate, Module, Op, Operand, Type};
use irref_llvm::Llvm;
use irref_optimize::LlvmPipeline;
use std::path::Path;

pub const PIPELINE: &str = "default<O2>";

/// The kinds of program, each with what it adds to integer code without loops.
pub const TAGS: [(&str, Features); 6] = [
    ("integer", Features::empty()),
    ("memory", Features::MEMORY),
    ("call", Features::CALLS),
    ("vector", Features::VECTORS),
    ("float", Features::FLOATS),
    ("loop", Features::LOOPS),
];

pub fn optimizer() -> Result<LlvmPipeline> {
    Ok(LlvmPipeline::new(Llvm::open(None)?, PIPELINE))
}

/// Functions `@f0`, `@f1` and so on, each with a mix of its own.
pub fn module(wanted: Features, count: usize, dice: &mut Dice) -> Module {
    // Alive2 refuses aliasing annotations and atomics.
    let left_out = Features::LOOPS | Features::ALIASING | Features::ATOMICS;
    let features = Repertoire::INTEGERS.without(left_out).features | wanted;
    let mut module = Module::default();
    for index in 0..count {
        let mix = Mix::favouring(wanted, Repertoire { features, ..Repertoire::ALL }, dice);
        generate::add_function(&mut module, &format!("f{index}"), &mix, dice);
    }
    module
}

/// The files that [`write_pair`] writes.
pub const PAIR: [&str; 2] = ["src.ll", "tgt.ll"];

pub fn write_pair(folder: &Path, source: &Module, target: &Module) -> Result<()> {
    std::fs::create_dir_all(folder)?;
    std::fs::write(folder.join(PAIR[0]), source.to_string())?;
    Ok(std::fs::write(folder.join(PAIR[1]), target.to_string())?)
}

/// Changes the instruction at `position`, if it is of a kind that can be changed. Most changes are wrong.
pub fn change(function: &mut Function, position: usize, dice: &mut Dice) -> bool {
    use BinaryOp::*;
    const KIN: [&[BinaryOp]; 4] = [
        &[Add, Sub, Mul, And, Or, Xor],
        &[Shl, LShr, AShr],
        &[UDiv, SDiv, URem, SRem],
        &[FAdd, FSub, FMul, FDiv],
    ];
    let Some(instruction) = function.instructions_mut().nth(position) else { return false };
    let original = instruction.op.clone();
    let nudges = dice.chance(50);
    match &mut instruction.op {
        Op::Binary { rhs, .. } | Op::ICmp { rhs, .. } if nudges && rhs.as_u64().is_some() => nudge(rhs),
        Op::Binary { op, flags, .. } => {
            let kin = KIN.into_iter().filter(|kin| kin.contains(op)).flatten();
            if let Some(&other) = dice.among(kin.filter(|other| *other != op)) {
                (*op, *flags) = (other, Default::default());
            }
        }
        Op::ICmp { predicate, .. } => {
            use IntPredicate::*;
            *predicate = dice.pick(&[Eq, Ne, Ugt, Uge, Ult, Ule, Sgt, Sge, Slt, Sle]);
        }
        Op::Cast { op: op @ (CastOp::ZExt | CastOp::SExt), flags, .. } => {
            (*op, *flags) =
                (if *op == CastOp::ZExt { CastOp::SExt } else { CastOp::ZExt }, Default::default());
        }
        Op::FCmp { lhs: a, rhs: b, .. } | Op::Select { then: a, otherwise: b, .. } => std::mem::swap(a, b),
        Op::CondBr { then, otherwise, .. } => std::mem::swap(then, otherwise),
        Op::Store { value, .. } | Op::Ret { value: Some(value) } => nudge(value),
        Op::GetElementPtr { ty: Type::Int(_), indices, .. } => indices.iter_mut().for_each(nudge),
        _ => {}
    }
    instruction.op != original
}

/// Adds 1 to an integer constant.
fn nudge(operand: &mut Operand) {
    if let (Some(value), &Type::Int(width)) = (operand.as_u64(), &operand.ty) {
        *operand = Operand::int(width, (value as i64).wrapping_add(1));
    }
}

/// Changes one instruction, if a few tries find one that can be.
pub fn change_any(function: &mut Function, dice: &mut Dice) -> bool {
    let count = function.instructions().count();
    (0..8).any(|_| change(function, dice.below(count), dice))
}
