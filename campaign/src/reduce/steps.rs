//! The edits that the reducer tries.

use super::tidy::make_param;
use crate::edit::{self, Retyping};
use irref_ir::{
    Attribute, Constant, Flags, FloatKind, Function, Instruction, Linkage, LocalId, Module, Op, Operand, Type,
};

/// A change to a function, which may declare things in its module.
pub type Edit = Box<dyn Fn(&mut Module, &mut Function)>;

/// Lists edits of one kind, the boldest first.
pub type Step = fn(&Function) -> Vec<Edit>;

pub const STEPS: [Step; 8] = [
    forget_body,
    straighten,
    return_early,
    remove_instructions,
    merge_params,
    drop_claims,
    retype,
    simplify_constants,
];

fn edit(change: impl Fn(&mut Function) + 'static) -> Edit {
    Box::new(move |_, function| change(function))
}

/// The position of an instruction: its block, and its index there.
type Site = (usize, usize);

fn sites(function: &Function) -> impl DoubleEndedIterator<Item = (Site, &Instruction)> {
    function.blocks.iter().enumerate().flat_map(|(block, contents)| {
        contents
            .instructions
            .iter()
            .enumerate()
            .map(move |(index, instruction)| ((block, index), instruction))
    })
}

fn at(function: &mut Function, (block, index): Site) -> &mut Instruction {
    &mut function.blocks[block].instructions[index]
}

fn forget_body(_: &Function) -> Vec<Edit> {
    let forget = |function: &mut Function| {
        function.blocks.clear();
        (function.symbol.linkage, function.personality) = (Linkage::External, None);
        function.symbol.metadata.clear();
    };
    vec![edit(forget), edit(|_| ())]
}

/// Keeps one way out of a block, or drops one case of a switch.
fn straighten(function: &Function) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (site, instruction) in
        sites(function).filter(|(_, instruction)| instruction.op.successors().len() > 1)
    {
        for target in instruction.op.successors() {
            edits.push(edit(move |function| at(function, site).op = Op::Br { target }));
        }
        if let Op::Switch { value, default, cases } = &instruction.op {
            for index in 0..cases.len() {
                let cases = [&cases[..index], &cases[index + 1..]].concat();
                let op = Op::Switch { value: value.clone(), default: *default, cases };
                edits.push(edit(move |function| at(function, site).op = op.clone()));
            }
        }
    }
    edits
}

/// Returns a value on the way to the result in its place.
fn return_early(function: &Function) -> Vec<Edit> {
    let early = |((block, index), instruction): (Site, &Instruction)| {
        let value = function.operand(instruction.result?);
        let end = (index + 1).max(function.blocks[block].phis().len());
        edit::is_number(&value.ty).then(|| {
            edit(move |function| {
                if function.result != value.ty {
                    function.result_attributes.clear();
                    function.result = value.ty.clone();
                    for instruction in function.instructions_mut() {
                        if let Op::Ret { value: returned } = &mut instruction.op {
                            *returned = Some(edit::zero(&value.ty));
                        }
                    }
                }
                let instructions = &mut function.blocks[block].instructions;
                instructions.truncate(end);
                instructions.push(Instruction::new(None, Op::Ret { value: Some(value.clone()) }));
            })
        })
    };
    sites(function).filter_map(early).collect()
}

/// Removes an instruction, and gives its users a new parameter, one of its operands or a constant.
fn remove_instructions(function: &Function) -> Vec<Edit> {
    let mut edits = Vec::new();
    for ((block, index), instruction) in sites(function).rev().filter(|(_, it)| !it.op.is_terminator()) {
        let remove = move |function: &mut Function| drop(function.blocks[block].instructions.remove(index));
        let Some(id) = instruction.result else {
            edits.push(edit(remove));
            continue;
        };
        let ty = function.operand(id).ty;
        edits.push(edit(move |function| {
            remove(function);
            make_param(function, id);
        }));
        let operands = instruction.op.operands().filter(|operand| operand.ty == ty).cloned();
        let ones = ty.scalar().is_int().then(|| [edit::integer(&ty, 1), edit::integer(&ty, -1)]);
        for substitute in operands.chain([edit::zero(&ty)]).chain(ones.into_iter().flatten()) {
            edits.push(edit(move |function| {
                remove(function);
                function.replace_uses(id, &substitute.value);
            }));
        }
    }
    edits
}

fn merge_params(function: &Function) -> Vec<Edit> {
    let params: Vec<Operand> =
        (0..function.params.len() as u32).map(|id| function.operand(LocalId(id))).collect();
    let mut edits = Vec::new();
    for (index, param) in params.iter().enumerate() {
        for earlier in params[..index].iter().filter(|earlier| earlier.ty == param.ty).cloned() {
            edits.push(edit(move |function| function.replace_uses(LocalId(index as u32), &earlier.value)));
        }
    }
    edits
}

/// Drops one flag, attribute or attachment.
fn drop_claims(function: &Function) -> Vec<Edit> {
    let mut edits = vec![edit(|function| {
        function.attributes.clear();
        function.symbol.metadata.clear();
        function.instructions_mut().for_each(|instruction| instruction.metadata.clear());
    })];
    let lists = attribute_lists(&mut function.clone()).iter().map(|list| list.len()).collect::<Vec<_>>();
    for (list, len) in lists.into_iter().enumerate() {
        edits.extend(
            (0..len).map(|index| edit(move |function| drop(attribute_lists(function)[list].remove(index)))),
        );
    }
    for (site, instruction) in sites(function) {
        for flag in instruction.op.flags() {
            // `inbounds` is stored with the `nusw` that it implies.
            let flag = if flag.intersects(Flags::INBOUNDS | Flags::NUSW) {
                Flags::INBOUNDS | Flags::NUSW
            } else {
                flag
            };
            edits.push(edit(move |function| {
                at(function, site).op.flags_mut().into_iter().for_each(|flags| *flags -= flag)
            }));
        }
        for index in 0..instruction.metadata.len() {
            edits.push(edit(move |function| drop(at(function, site).metadata.remove(index))));
        }
    }
    edits
}

fn attribute_lists(function: &mut Function) -> Vec<&mut Vec<Attribute>> {
    let mut lists = vec![&mut function.attributes, &mut function.result_attributes];
    lists.extend(&mut function.params);
    let instructions = function.blocks.iter_mut().flat_map(|block| &mut block.instructions);
    for call in instructions.filter_map(|instruction| instruction.op.call_mut()) {
        lists.extend([&mut call.attributes, &mut call.result_attributes]);
        lists.extend(call.args.iter_mut().map(|arg| &mut arg.attributes));
    }
    lists
}

/// Makes vectors scalars or shorter, and scalars smaller.
fn retype(function: &Function) -> Vec<Edit> {
    let mut retypings = Vec::new();
    for ty in edit::value_types(function) {
        if let Some(vector) = ty.as_vector() {
            retypings
                .extend([None, Some(2), Some(4)].map(|to| Retyping::Length { from: Some(vector.len), to }));
        }
        let from = ty.scalar().clone();
        let smaller: &[Type] = match from {
            Type::Int(2..) => &[Type::Int(8), Type::Int(32)],
            Type::Float(_) => &[Type::Float(FloatKind::Float)],
            _ => &[],
        };
        retypings.extend(smaller.iter().map(|to| Retyping::Scalar { from: from.clone(), to: to.clone() }));
    }
    let edit = |retyping: Retyping| {
        Box::new(move |module: &mut _, function: &mut _| retyping.apply(module, function)) as Edit
    };
    retypings.into_iter().map(edit).collect()
}

/// Makes a constant 0 or 1, or a vector's elements alike.
fn simplify_constants(function: &Function) -> Vec<Edit> {
    let mut edits = Vec::new();
    for (site, instruction) in sites(function) {
        for (index, operand) in instruction.op.operands().enumerate() {
            let Some(value) = operand.as_constant().filter(|_| edit::is_number(&operand.ty)) else {
                continue;
            };
            let ty = &operand.ty;
            let mut simpler = vec![edit::zero(ty)];
            simpler.extend(ty.scalar().is_int().then(|| edit::integer(ty, 1)));
            if let Constant::Aggregate(elements) = value {
                simpler.extend(elements.iter().take(4).map(|element| edit::splat(ty, element.clone())));
            }
            edits.extend(simpler.into_iter().map(|new| {
                edit(move |function| {
                    *at(function, site).op.operands_mut().nth(index).expect("it was listed") = new.clone()
                })
            }));
        }
    }
    edits
}
