//! The shape of a function's blocks, and that each definition dominates its uses.

use super::at;
use crate::*;

/// A block, and a position in it. Parameters are at 0 in the entry, and instructions count from 1.
type Point = (BlockId, usize);

pub(super) fn check(function: &Function) -> Result<(), Error> {
    if function.is_declaration() {
        return Ok(());
    }
    let mut definitions = vec![None; function.locals.len()];
    definitions[..function.params.len()].fill(Some((BlockId::ENTRY, 0)));
    if function.blocks.iter().any(|block| block.instructions.is_empty()) {
        return Err(at(function.symbol.place)("a block is empty".into()));
    }
    each_instruction(function, |instruction, point| {
        check_position(function, instruction, point)?;
        let declared =
            instruction.result.and_then(|id| function.locals.get(id.index())).map(|local| &local.ty);
        ensure!(
            *declared.unwrap_or(&Type::Void) == instruction.op.result_type(),
            "the result has the wrong type"
        );
        if let Some(definition) = instruction.result.and_then(|id| definitions.get_mut(id.index())) {
            ensure!(definition.replace(point).is_none(), "the result is defined twice");
        }
        Ok(())
    })?;
    let flow = Flow { function, cfg: Cfg::new(function), definitions };
    each_instruction(function, |instruction, point| flow.check_instruction(&instruction.op, point))
}

fn each_instruction(
    function: &Function,
    mut check: impl FnMut(&Instruction, Point) -> Result<(), String>,
) -> Result<(), Error> {
    for (block, id) in function.blocks.iter().zip(0..) {
        for (instruction, position) in block.instructions.iter().zip(1..) {
            check(instruction, (BlockId(id), position)).map_err(at(instruction.place))?;
        }
    }
    Ok(())
}

/// What must hold before a control-flow graph can be built.
fn check_position(
    function: &Function,
    instruction: &Instruction,
    (block, position): Point,
) -> Result<(), String> {
    let (op, instructions) = (&instruction.op, &function.blocks[block.index()].instructions);
    ensure!(
        op.is_terminator() == (position == instructions.len()),
        "a block must end with its only terminator"
    );
    if matches!(op, Op::Phi { .. } | Op::LandingPad { .. }) && position > 1 {
        ensure!(
            matches!(instructions[position - 2].op, Op::Phi { .. }),
            "only phis may come before a `{}`",
            op.opcode()
        );
    }
    if op.is_terminator() {
        ensure!(
            op.successors().all(|target| target != BlockId::ENTRY),
            "nothing may branch to the entry block"
        );
        ensure!(
            op.successors().all(|target| target.index() < function.blocks.len()),
            "a target does not exist"
        );
    }
    Ok(())
}

struct Flow<'f> {
    function: &'f Function,
    cfg: Cfg,
    definitions: Vec<Option<Point>>,
}

impl Flow<'_> {
    fn check_instruction(&self, op: &Op, point: Point) -> Result<(), String> {
        match op {
            Op::Phi { incoming, .. } => return self.check_phi(incoming, point.0),
            Op::Ret { value } => {
                let (found, result) =
                    (value.as_ref().map_or(&Type::Void, |value| &value.ty), &self.function.result);
                ensure!(found == result, "the function returns `{result}`, not `{found}`");
            }
            Op::Invoke { unwind, .. } => {
                let pad = &self.function.blocks[unwind.index()];
                let is_pad =
                    matches!(pad.instructions[pad.phis().len()].op, Op::LandingPad { .. } | Op::Other(_));
                ensure!(is_pad, "an `invoke` must unwind to a `landingpad`");
            }
            Op::LandingPad { .. } => {
                let unwinds_here = |from: &BlockId| matches!(*self.terminator(*from), Op::Invoke { normal, unwind, .. } if unwind == point.0 && normal != unwind);
                let is_unwound_to =
                    point.0 != BlockId::ENTRY && self.cfg.predecessors(point.0).iter().all(unwinds_here);
                ensure!(is_unwound_to, "only unwinding may lead to a `landingpad`");
            }
            _ => {}
        }
        if matches!(op, Op::LandingPad { .. } | Op::Resume { .. }) {
            ensure!(
                self.function.personality.is_some(),
                "`{}` needs a function with a `personality`",
                op.opcode()
            );
        }
        op.operands().try_for_each(|operand| self.check_use(operand, point, None))
    }

    fn check_phi(&self, incoming: &[(Operand, BlockId)], block: BlockId) -> Result<(), String> {
        let mut entries: smallvec::SmallVec<[_; 4]> = incoming.iter().collect();
        entries.sort_by_key(|(_, from)| *from);
        let sources = entries.iter().map(|(_, from)| from);
        ensure!(
            sources.eq(self.cfg.predecessors(block)),
            "a phi needs one entry for each edge into its block"
        );
        for pair in entries.windows(2).filter(|pair| pair[0].1 == pair[1].1) {
            ensure!(
                pair[0].0 == pair[1].0,
                "this phi has two values for `{}`",
                self.function.names().block(pair[0].1)
            );
        }
        incoming.iter().try_for_each(|(value, from)| self.check_use(value, (*from, usize::MAX), Some(block)))
    }

    /// A phi uses its operand at the end of a predecessor, on the edge to `phi_block`.
    fn check_use(
        &self,
        operand: &Operand,
        (block, position): Point,
        phi_block: Option<BlockId>,
    ) -> Result<(), String> {
        let Some(id) = operand.as_local() else { return Ok(()) };
        let Some(&Some((home, defined_at))) = self.definitions.get(id.index()) else {
            return Err("an operand is not defined".into());
        };
        let name = || self.function.local_name(id);
        ensure!(
            self.function.locals[id.index()].ty == operand.ty,
            "`{}` is used with the wrong type",
            name()
        );
        let is_last = defined_at == self.function.blocks[home.index()].instructions.len();
        let dominates = match *self.terminator(home) {
            // The result of an `invoke` exists only along its normal edge.
            Op::Invoke { normal, .. } if is_last => {
                (block, phi_block) == (home, Some(normal)) || self.edge_dominates(home, normal, block)
            }
            _ if home == block => defined_at < position,
            _ => self.cfg.dominates(home, block),
        };
        ensure!(
            dominates || !self.cfg.is_reachable(block),
            "`{}` is used where it may not have been defined",
            name()
        );
        Ok(())
    }

    fn edge_dominates(&self, from: BlockId, to: BlockId, block: BlockId) -> bool {
        let is_only_way_in = |other: &BlockId| *other == from || self.cfg.dominates(to, *other);
        self.cfg.dominates(to, block) && self.cfg.predecessors(to).iter().all(is_only_way_in)
    }

    fn terminator(&self, block: BlockId) -> &Op {
        &self.function.blocks[block.index()].instructions.last().expect("no block is empty").op
    }
}
