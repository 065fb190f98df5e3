//! The edits that the passes share.

use irref_ir::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A block, and an index into its instructions.
pub type Position = (BlockId, usize);

/// Values that are to stand in for others.
pub type Substitution = FxHashMap<LocalId, Value>;

/// A function under edit, all of whose blocks can be reached.
pub struct Editor<'a> {
    /// Without its functions.
    pub module: &'a Module,
    /// The names of the functions that the module defines.
    pub defined: &'a FxHashSet<Name>,
    pub function: &'a mut Function,
}

/// Where each value of a function is computed. An edit that moves instructions calls for a new one.
pub struct Definitions(Vec<Option<Position>>);

impl Definitions {
    /// `None` for a constant or a parameter.
    pub fn position(&self, operand: &Operand) -> Option<Position> {
        *self.0.get(operand.as_local()?.index())?
    }

    pub fn op<'f>(&self, function: &'f Function, operand: &Operand) -> Option<&'f Op> {
        self.position(operand).map(|(block, index)| &function.blocks[block.index()].instructions[index].op)
    }
}

impl<'a> Editor<'a> {
    /// Removes the blocks that cannot be reached, where an instruction may use its own result.
    pub fn new(module: &'a Module, defined: &'a FxHashSet<Name>, function: &'a mut Function) -> Editor<'a> {
        let mut editor = Editor { module, defined, function };
        editor.prune();
        editor
    }

    pub fn cfg(&self) -> Cfg {
        Cfg::new(self.function)
    }

    pub fn block_ids(&self) -> impl Iterator<Item = BlockId> + use<> {
        (0..self.function.blocks.len() as u32).map(BlockId)
    }

    pub fn block(&self, id: BlockId) -> &[Instruction] {
        &self.function.blocks[id.index()].instructions
    }

    pub fn block_mut(&mut self, id: BlockId) -> &mut Vec<Instruction> {
        &mut self.function.blocks[id.index()].instructions
    }

    /// Every instruction, each after those that dominate it.
    pub fn walk<'s>(&'s self, cfg: &'s Cfg) -> impl Iterator<Item = (Position, &'s Instruction)> {
        let numbered = |&id| self.block(id).iter().enumerate().map(move |(index, each)| ((id, index), each));
        cfg.reverse_postorder().iter().flat_map(numbered)
    }

    pub fn definitions(&self) -> Definitions {
        let mut positions = vec![None; self.function.locals.len()];
        for id in self.block_ids() {
            for (index, instruction) in self.block(id).iter().enumerate() {
                if let Some(result) = instruction.result {
                    positions[result.index()] = Some((id, index));
                }
            }
        }
        Definitions(positions)
    }

    /// Replaces each instruction for which `rule` gives a value by that value.
    pub fn replace(&mut self, mut rule: impl FnMut(&Self, Position, &Instruction) -> Option<Value>) {
        let mut substitution = Substitution::default();
        for (position, instruction) in self.walk(&self.cfg()) {
            if let Some(result) = instruction.result
                && let Some(mut value) = rule(self, position, instruction)
            {
                substitute(&mut value, &substitution);
                substitution.insert(result, value);
            }
        }
        self.apply(&substitution);
    }

    /// Removes the instructions that compute the keys of `substitution`, and uses its values instead.
    pub fn apply(&mut self, substitution: &Substitution) {
        self.remove(|result| substitution.contains_key(&result));
        let operands = self.function.instructions_mut().flat_map(|each| each.op.operands_mut());
        operands.for_each(|operand| substitute(&mut operand.value, substitution));
    }

    /// Removes the instructions that are `removable` and whose results nothing else needs.
    pub fn remove_unused(&mut self, removable: impl Fn(&Instruction) -> bool) {
        let definitions = self.definitions();
        let mut needed = vec![false; self.function.locals.len()];
        let mut pending: Vec<_> = self.function.instructions().filter(|each| !removable(each)).collect();
        pending.iter().filter_map(|each| each.result).for_each(|result| needed[result.index()] = true);
        while let Some(instruction) = pending.pop() {
            for operand in instruction.op.operands() {
                if let (Some(id), Some((block, index))) = (operand.as_local(), definitions.position(operand))
                    && !std::mem::replace(&mut needed[id.index()], true)
                {
                    pending.push(&self.block(block)[index]);
                }
            }
        }
        self.remove(|result| !needed[result.index()]);
    }

    fn remove(&mut self, is_gone: impl Fn(LocalId) -> bool) {
        for block in &mut self.function.blocks {
            block.instructions.retain(|each| !each.result.is_some_and(&is_gone));
        }
    }

    pub fn add_block(&mut self, instructions: Vec<Instruction>) -> BlockId {
        self.function.blocks.push(Block { name: None, instructions });
        BlockId(self.function.blocks.len() as u32 - 1)
    }

    /// Puts `instruction` at the end of a block, before its terminator.
    pub fn append(&mut self, block: BlockId, instruction: Instruction) {
        let instructions = self.block_mut(block);
        instructions.insert(instructions.len() - 1, instruction);
    }

    /// Makes room for a result, and returns the instruction with a use of it.
    pub fn compute(&mut self, op: Op) -> (Instruction, Operand) {
        let result = self.function.add_local(op.result_type());
        (Instruction::new(Some(result), op), self.function.operand(result))
    }

    /// The lists of incoming values of a block's phis.
    pub fn incoming_mut(&mut self, block: BlockId) -> impl Iterator<Item = &mut Vec<(Operand, BlockId)>> {
        self.block_mut(block).iter_mut().map_while(|each| match &mut each.op {
            Op::Phi { incoming, .. } => Some(incoming),
            _ => None,
        })
    }

    /// Leads every edge into a loop through one new block, which it returns.
    pub fn add_preheader(&mut self, cfg: &Cfg, cycle: &Loop) -> BlockId {
        let header = cycle.header;
        let preheader = self.add_block(vec![Instruction::new(None, Op::Br { target: header })]);
        // An earlier preheader is not in `cfg`, but it leads to another header.
        for &from in cfg.predecessors(header).iter().filter(|&&from| !cycle.contains(from)) {
            let terminator = self.block_mut(from).last_mut().expect("a block has a terminator");
            terminator.op.successors_mut().filter(|to| **to == header).for_each(|to| *to = preheader);
        }
        let from_outside = |incoming: &mut Vec<(Operand, BlockId)>| -> Vec<_> {
            incoming.extract_if(.., |(_, from)| !cycle.contains(*from)).collect()
        };
        let entering: Vec<_> = self.incoming_mut(header).map(from_outside).collect();
        let mut merge = |mut incoming: Vec<(Operand, BlockId)>| {
            if incoming.len() == 1 {
                return incoming.remove(0).0;
            }
            let ty = incoming[0].0.ty.clone();
            let (phi, value) = self.compute(Op::Phi { flags: Flags::empty(), ty, incoming });
            self.append(preheader, phi);
            value
        };
        let merged: Vec<_> = entering.into_iter().map(&mut merge).collect();
        self.incoming_mut(header)
            .zip(merged)
            .for_each(|(incoming, value)| incoming.insert(0, (value, preheader)));
        preheader
    }

    /// Removes the blocks that cannot be reached, and the phi entries of edges that are gone.
    pub fn prune(&mut self) {
        let cfg = self.cfg();
        let mut numbers = Vec::new();
        let mut count = 0;
        for id in self.block_ids() {
            numbers.push(BlockId(count));
            count += u32::from(cfg.is_reachable(id));
        }
        for id in self.block_ids() {
            for incoming in self.incoming_mut(id) {
                incoming.retain(|(_, from)| {
                    cfg.is_reachable(*from) && cfg.predecessors(id).binary_search(from).is_ok()
                });
            }
            rename_blocks(self.block_mut(id), |block| numbers[block.index()]);
        }
        let mut ids = self.block_ids();
        self.function.blocks.retain(|_| ids.next().is_some_and(|id| cfg.is_reachable(id)));
    }
}

pub fn substitute(value: &mut Value, substitution: &Substitution) {
    if let Value::Local(id) = value
        && let Some(new) = substitution.get(id)
    {
        *value = new.clone();
    }
}

/// Rewrites the blocks that phis and terminators name.
pub fn rename_blocks(instructions: &mut [Instruction], rename: impl Fn(BlockId) -> BlockId) {
    for instruction in instructions {
        instruction.op.successors_mut().for_each(|to| *to = rename(*to));
        if let Op::Phi { incoming, .. } = &mut instruction.op {
            incoming.iter_mut().for_each(|(_, from)| *from = rename(*from));
        }
    }
}

/// Whether the instruction at `first` runs before the one at `second` on every path to that.
pub fn precedes(cfg: &Cfg, first: Position, second: Position) -> bool {
    if first.0 == second.0 { first.1 < second.1 } else { cfg.dominates(first.0, second.0) }
}

/// The divisor of an integer division or remainder.
pub fn divisor(op: &Op) -> Option<&Operand> {
    use BinaryOp::*;
    match op {
        Op::Binary { op: UDiv | SDiv | URem | SRem, rhs, .. } => Some(rhs),
        _ => None,
    }
}

/// Whether `op` only computes a value from its operands, if it is defined on them.
///
/// A cast between a pointer and an integer does more: it exposes an allocation, or looks for an exposed one.
pub fn is_arithmetic(op: &Op) -> bool {
    match op {
        Op::Cast { op, .. } => !matches!(op, CastOp::PtrToInt | CastOp::IntToPtr),
        Op::Binary { .. } | Op::FNeg { .. } | Op::ICmp { .. } | Op::FCmp { .. } | Op::Select { .. } => true,
        Op::ExtractValue { .. } | Op::InsertValue { .. } | Op::GetElementPtr { .. } => true,
        Op::ExtractElement { .. } | Op::InsertElement { .. } | Op::ShuffleVector { .. } => true,
        _ => false,
    }
}

/// The address of a load or store that is neither volatile nor atomic.
pub fn plain_address(op: &Op) -> Option<&Operand> {
    match op {
        Op::Load { pointer, access, .. } | Op::Store { pointer, access, .. } => {
            (!access.volatile && access.ordering.is_none()).then_some(pointer)
        }
        _ => None,
    }
}

pub fn is_zero(operand: &Operand) -> bool {
    operand.as_u64() == Some(0) || matches!(operand.as_constant(), Some(Constant::Zero | Constant::Null))
}

pub fn boolean(value: bool) -> Value {
    Operand::int(1, value.into()).value
}

/// Reads `x == 0` or `x != 0` at a scalar type, as `x` and the result where `x` is not zero.
pub fn zero_test(op: &Op) -> Option<(&Operand, bool)> {
    let Op::ICmp { predicate: predicate @ (IntPredicate::Eq | IntPredicate::Ne), lhs, rhs, .. } = op else {
        return None;
    };
    let (tested, _) = [(lhs, rhs), (rhs, lhs)].into_iter().find(|(_, other)| other.as_u64() == Some(0))?;
    Some((tested, *predicate == IntPredicate::Ne))
}
