//! Variations on a function: its flags, constants, types, operands and order.

use crate::Dice;
use crate::edit::{self, Retyping, is_number};
use crate::generate::{Builder, Features, Mix};
use irref_ir::{Attribute, BlockId, Cfg, Function, Instruction, Linkage, LocalId, Module, Op, Operand, Type};

/// Adds to `module` a valid variation of `original`, called `name`. The module must hold all that
/// `original` refers to. Returns whether one was found.
pub fn add_mutant(module: &mut Module, original: &Function, name: &str, mix: &Mix, dice: &mut Dice) -> bool {
    for _ in 0..4 {
        let mut mutant = original.clone();
        for _ in 0..dice.pick(&[1, 1, 2, 2, 3, 5]) {
            mutant = mutate(module, mutant, mix, dice);
        }
        if mutant == *original {
            continue;
        }
        (mutant.symbol.name, mutant.symbol.linkage) = (name.into(), Linkage::External);
        // A function owns its debug record and its comdat, and what was inferred of it may no longer hold.
        mutant.symbol.metadata.clear();
        mutant.symbol.suffixes.clear();
        mutant
            .attributes
            .retain(|attribute| matches!(attribute, Attribute::Text(..) | Attribute::VScaleRange(..)));
        mutant
            .instructions_mut()
            .for_each(|instruction| instruction.metadata.retain(|(kind, _)| &**kind != "dbg"));
        module.functions.push(mutant);
        if module.extract(name).verify().is_ok() {
            return true;
        }
        module.functions.pop();
    }
    false
}

fn mutate(module: &mut Module, mut function: Function, mix: &Mix, dice: &mut Dice) -> Function {
    match dice.below(20) {
        19 | 18 => retype(module, &mut function, mix, dice),
        17 => reorder(&mut function, dice),
        16 => return redraw_attributes(Builder::open(module, function, mix, dice)),
        _ => return rewrite_instruction(Builder::open(module, function, mix, dice)),
    }
    function
}

fn retype(module: &mut Module, function: &mut Function, mix: &Mix, dice: &mut Dice) {
    let Some(ty) = dice.among(edit::value_types(function).into_iter().filter(is_number)) else { return };
    let from = ty.scalar().clone();
    let retyping = if from == Type::BOOL || dice.chance(30) {
        let to = (mix.has(Features::VECTORS) && dice.chance(80)).then(|| dice.pick(&mix.lengths));
        Retyping::Length { from: ty.as_vector().map(|vector| vector.len), to }
    } else if from.is_int() {
        Retyping::Scalar { from, to: Type::Int(dice.pick(&mix.widths)) }
    } else {
        Retyping::Scalar { from, to: Type::Float(dice.pick(&mix.floats)) }
    };
    retyping.apply(module, function);
}

/// Moves an instruction up its block, as far as its operands allow or less.
fn reorder(function: &mut Function, dice: &mut Dice) {
    let index = dice.below(function.blocks.len());
    let block = &mut function.blocks[index];
    let first = block.phis().len();
    let Some(from) = dice.among(first + 1..block.instructions.len() - 1) else { return };
    let uses = |earlier: &Instruction| {
        earlier
            .result
            .is_some_and(|id| block.instructions[from].op.operands().any(|used| used.as_local() == Some(id)))
    };
    let earliest = block.instructions[..from].iter().rposition(uses).map_or(0, |index| index + 1).max(first);
    let to = earliest + dice.below(from - earliest);
    block.instructions[to..=from].rotate_right(1);
}

fn redraw_attributes(mut b: Builder) -> Function {
    let index = b.dice.below(b.function.params.len() + 1);
    let ty = b.function.param_types().nth(index).unwrap_or(&b.function.result).clone();
    if is_number(&ty) {
        let attributes = b.value_attributes(&ty, 50);
        *b.function.params.get_mut(index).unwrap_or(&mut b.function.result_attributes) = attributes;
    }
    b.function
}

/// Changes one instruction, and may write new ones just before it.
fn rewrite_instruction(mut b: Builder) -> Function {
    let sites = (0..).zip(&b.function.blocks).flat_map(|(id, block)| {
        let has_operands = move |index: &usize| block.instructions[*index].op.operands().len() > 0;
        (0..block.instructions.len()).filter(has_operands).map(move |index| (BlockId(id), index))
    });
    let Some((block, index)) = b.dice.among(sites) else { return b.function };
    let is_phi = index < b.function.blocks[block.index()].phis().len();
    let mut rest = b.function.blocks[block.index()].instructions.split_off(index);
    b.block = block;
    b.numbers = (b.function.instructions().chain(&rest))
        .flat_map(|instruction| instruction.op.operands().flat_map(edit::integers))
        .collect();
    if !is_phi {
        b.pool = available(&b.function, block, &rest);
    }

    let op = &mut rest[0].op;
    match b.dice.below(10) {
        0..=2 if !is_phi => b.vary(op),
        3 => b.draw_flags(op),
        roll => {
            if let Some(operand) = b.dice.among(free_operands(op)) {
                let ty = operand.ty.clone();
                *operand = match roll {
                    _ if is_phi => b.constant(&ty),
                    4..=7 if edit::is_constant(operand) => b.constant(&ty),
                    4 => b.constant(&ty),
                    5 => b.leaf(&ty),
                    6 => b.compute(&ty),
                    _ => b.around(operand, &ty),
                };
            }
        }
    }
    b.function.blocks[block.index()].instructions.append(&mut rest);
    b.function
}

/// The results that dominate the end of `block`, from which `rest` has been cut off.
fn available(function: &Function, block: BlockId, rest: &[Instruction]) -> Vec<Operand> {
    let mut dominators = vec![block];
    if block != BlockId(0) {
        let mut whole = function.clone();
        whole.blocks[block.index()].instructions.extend_from_slice(rest);
        let cfg = Cfg::new(&whole);
        dominators = std::iter::successors(Some(block), |&block| cfg.immediate_dominator(block)).collect();
    }
    let instructions = dominators.iter().rev().flat_map(|block| &function.blocks[block.index()].instructions);
    instructions
        .filter_map(|instruction| instruction.result)
        .map(|id: LocalId| function.operand(id))
        .collect()
}

/// The operands that may be any number of their type, as far as LLVM's verifier is concerned.
fn free_operands(op: &mut Op) -> Vec<&mut Operand> {
    let operands: Vec<&mut Operand> = match op {
        Op::ShuffleVector { lhs, rhs, .. } => vec![lhs, rhs],
        Op::Call(call) => {
            let result = call.ty.result.clone();
            let is_immediate = |arg: &Operand| edit::is_constant(arg) && arg.ty != result && arg.ty.is_int();
            call.args.iter_mut().map(|arg| &mut arg.value).filter(|arg| !is_immediate(arg)).collect()
        }
        Op::Alloca { .. } | Op::Invoke { .. } | Op::Other(_) => Vec::new(),
        op => op.operands_mut().collect(),
    };
    operands.into_iter().filter(|operand| is_number(&operand.ty)).collect()
}
