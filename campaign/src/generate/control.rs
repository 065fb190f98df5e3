//! Forms that choose: selects, branches and switches.

use super::{Builder, calls, floats, integers};
use crate::edit::{self, width};
use irref_ir::{Block, BlockId, Flags, Op, Operand, Type};

pub fn select(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let shape = if b.dice.chance(25) { Type::BOOL } else { ty.with_scalar(Type::BOOL) };
    let (condition, then, otherwise) = (b.derived(&shape), b.operand(ty), b.operand(ty));
    Some(b.select(condition, then, otherwise))
}

/// A select whose arms are computed from what its condition compares.
pub fn select_on_operands(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let compared = if *ty.scalar() == Type::BOOL || b.dice.chance(15) {
        ty.with_scalar(b.scalar_type())
    } else {
        ty.clone()
    };
    let (lhs, rhs) = (b.value(&compared), b.operand(&compared));
    let condition = match compared.scalar() {
        Type::Float(_) => floats::compare_values(b, lhs.clone(), rhs.clone()),
        _ => integers::compare_values(b, lhs.clone(), rhs.clone()),
    };
    let mut arms = [lhs.clone(), rhs].map(|side| match b.dice.below(6) {
        0 | 1 if side.ty == *ty => side,
        2 => b.constant(ty),
        _ => b.around(if edit::is_constant(&side) { &lhs } else { &side }, ty),
    });
    arms.rotate_left(b.dice.below(2));
    let [then, otherwise] = arms;
    Some(b.select(condition, then, otherwise))
}

pub fn assume(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let compared = b.scalar_type();
    let (lhs, rhs) = (b.value(&compared), b.operand(&compared));
    let condition = match compared {
        Type::Float(_) => floats::compare_values(b, lhs.clone(), rhs),
        _ => integers::compare_values(b, lhs.clone(), rhs),
    };
    b.void_intrinsic("assume", &[], vec![condition]);
    Some(b.around(&lhs, ty))
}

/// A way into a block that has not been written yet.
#[derive(Clone)]
pub struct Edge {
    from: BlockId,
    value: Operand,
    pool: Vec<Operand>,
}

impl Builder<'_, '_, '_> {
    pub(super) fn may_branch(&self) -> Option<()> {
        (!self.in_one_block).then_some(())
    }

    pub(super) fn new_block(&mut self) -> BlockId {
        self.function.blocks.push(Block::default());
        BlockId(self.function.blocks.len() as u32 - 1)
    }

    pub(super) fn edge(&self, value: Operand) -> Edge {
        Edge { from: self.block, value, pool: self.pool.clone() }
    }

    /// Moves to `block`, and returns the value that came along whichever of `edges` was taken.
    pub(super) fn join(&mut self, block: BlockId, edges: &[Edge]) -> Operand {
        let first = &edges[0];
        let shared = |edge: &Edge| edge.pool.iter().zip(&first.pool).take_while(|(a, b)| a == b).count();
        self.pool = first.pool[..edges.iter().map(shared).min().unwrap_or(0)].to_vec();
        self.block = block;
        if edges.iter().all(|edge| edge.from == first.from) {
            return first.value.clone();
        }
        let incoming = edges.iter().map(|edge| (edge.value.clone(), edge.from)).collect();
        let ty = &first.value.ty;
        self.emit_flagged(Op::Phi { flags: Flags::empty(), ty: ty.clone(), incoming }, ty)
    }

    /// Writes `block`, which `entry` leads to, and which leads to `next` with a value of type `ty`.
    fn arm(&mut self, entry: &Edge, block: BlockId, next: BlockId, constants: u32) -> Edge {
        let ty = self.join(block, std::slice::from_ref(entry)).ty;
        let value = if self.dice.chance(constants) { self.constant(&ty) } else { self.derived(&ty) };
        self.effect(Op::Br { target: next });
        self.edge(value)
    }

    /// What `write` computes if `condition` holds, and else `otherwise`.
    pub(super) fn only_if(
        &mut self,
        condition: Operand,
        otherwise: Operand,
        write: impl FnOnce(&mut Self) -> Operand,
    ) -> Operand {
        let (skipped, then, end) = (self.edge(otherwise), self.new_block(), self.new_block());
        self.effect(Op::CondBr { condition, then, otherwise: end });
        self.block = then;
        let value = write(self);
        self.effect(Op::Br { target: end });
        self.join(end, &[self.edge(value), skipped])
    }

    /// Ends the block with a switch to `targets`, the first of which is the default.
    fn switch_to(&mut self, value: Operand, targets: &[BlockId]) -> Vec<BlockId> {
        let width = width(&value.ty);
        let mut number = self.number(width);
        let stride = self.dice.pick(&[1, 1, 1, 2, 4, 0]);
        let mut cases: Vec<(irref_ir::Bits, BlockId)> = Vec::new();
        for &target in &targets[1..] {
            let case = edit::bits(width, number);
            if cases.iter().all(|(earlier, _)| *earlier != case) {
                cases.push((case, target));
            }
            number = if stride == 0 || self.dice.chance(15) {
                self.number(width)
            } else {
                number.wrapping_add(stride)
            };
        }
        let taken = [targets[0]].into_iter().chain(cases.iter().map(|case| case.1)).collect();
        self.effect(Op::Switch { value, default: targets[0], cases });
        taken
    }
}

/// A diamond or a triangle.
pub fn branch(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.may_branch()?;
    let condition = if b.dice.chance(20) { b.leaf(&Type::BOOL) } else { b.compute(&Type::BOOL) };
    let skipped = b.leaf(ty);
    let skipped = if b.dice.chance(40) { b.constant(ty) } else { skipped };
    let entry = b.edge(skipped);
    let (then, end) = (b.new_block(), b.new_block());
    let otherwise = if b.dice.chance(55) { b.new_block() } else { end };
    let [yes, no] = b.dice.pick(&[[then, otherwise], [otherwise, then]]);
    b.effect(Op::CondBr { condition, then: yes, otherwise: no });
    let first = b.arm(&entry, then, end, 15);
    let second = if otherwise == end { entry } else { b.arm(&entry, otherwise, end, 25) };
    Some(b.join(end, &[first, second]))
}

pub fn switch(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.may_branch()?;
    let int = b.int_type();
    let (value, skipped) = (b.value(&int), b.operand(ty));
    let entry = b.edge(skipped);
    let end = b.new_block();
    let mut targets = Vec::new();
    for _ in 0..b.dice.between(3, 7) {
        let shared = b.dice.among(targets.iter().copied().chain([end]));
        targets.push(shared.filter(|_| b.dice.chance(30)).unwrap_or_else(|| b.new_block()));
    }
    let taken = b.switch_to(value, &targets);
    let constants = b.dice.pick(&[100, 100, 50]);
    let mut edges: Vec<Edge> = taken.iter().filter(|&&target| target == end).map(|_| entry.clone()).collect();
    targets.sort();
    targets.dedup();
    for target in targets.into_iter().filter(|&target| target != end) {
        edges.push(b.arm(&entry, target, end, constants));
    }
    Some(b.join(end, &edges))
}

/// A few blocks, each of which may jump to any later one.
pub fn web(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.may_branch()?;
    let blocks: Vec<BlockId> = (0..b.dice.between(3, 5)).map(|_| b.new_block()).collect();
    let mut edges = vec![Vec::new(); blocks.len()];
    let mut value = b.operand(ty);
    for next in 0..blocks.len() {
        let later = next + b.dice.below(blocks.len() - next);
        if later == next {
            b.effect(Op::Br { target: blocks[next] });
        } else {
            let condition = b.around(&value, &Type::BOOL);
            let [then, otherwise] = b.dice.pick(&[[next, later], [later, next]]).map(|index| blocks[index]);
            let carried = if b.dice.chance(50) { b.constant(ty) } else { value.clone() };
            b.effect(Op::CondBr { condition, then, otherwise });
            edges[later].push(b.edge(carried));
        }
        edges[next].push(b.edge(value));
        value = b.join(blocks[next], &edges[next]);
        if next + 1 < blocks.len() && b.dice.chance(60) {
            value = b.around(&value, ty);
        }
    }
    Some(value)
}

/// A test that leaves the function early, and so tells the optimizer something about what follows.
pub fn guard(b: &mut Builder, ty: &Type) -> Option<Operand> {
    b.may_branch()?;
    let int = b.int_type();
    let (lhs, rhs) = (b.value(&int), b.operand(&int));
    let condition = integers::compare_values(b, lhs.clone(), rhs);
    let (exit, rest) = (b.new_block(), b.new_block());
    b.effect(Op::CondBr { condition, then: exit, otherwise: rest });
    b.block = exit;
    let dominating = b.pool.len();
    let op = match b.dice.below(8) {
        7 => Op::Unreachable,
        6 => {
            let available = b.pool.len();
            calls::stop(b);
            b.pool.truncate(available);
            Op::Unreachable
        }
        _ => Op::Ret { value: Some(b.constant(&b.function.result.clone())) },
    };
    b.effect(op);
    b.pool.truncate(dominating);
    b.block = rest;
    Some(b.around(&lhs, ty))
}
