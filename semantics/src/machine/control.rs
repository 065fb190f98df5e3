//! LangRef, "Terminator Instructions" and "'phi' Instruction".

use super::laps::Laps;
use super::{Ended, Machine, Step, Thread, Watch};
use crate::Setting;
use crate::choice::Choice;
use crate::program::Rank;
use crate::value::{Scalar, Value, select_value, term_of};
use irref_ir::{BlockId, Instruction, Op};
use irref_terms::Term;
use smallvec::SmallVec;
use std::collections::BTreeMap;

/// The paths that wait to enter a block.
struct Edge {
    to: BlockId,
    thread: Thread,
    /// The values of the block's phis, then of the function's carried values.
    values: Vec<Value>,
    exception: Value,
    must_progress: bool,
}

/// The paths of one call that are not running just now.
#[derive(Default)]
struct Flow {
    waiting: BTreeMap<Rank, Edge>,
    returned: Option<(Thread, Value)>,
    laps: Laps,
    /// What a `landingpad` at the top of the running block catches.
    exception: Value,
    /// The number of paths that were unwinding when the call began.
    thrown: usize,
    scratch: Vec<Value>,
}

impl<'a> Machine<'a> {
    /// Runs the function of the current frame. The paths that return go on.
    pub(super) fn run_body(&mut self) -> Step<Value> {
        let mut flow = Flow { thrown: self.thrown.len(), ..Flow::default() };
        let mut next = Some(BlockId::ENTRY);
        while let Some(block) = next {
            next = self.run_block(block, &mut flow).ok().or_else(|| self.resume(&mut flow));
        }
        let (thread, value) = flow.returned.ok_or(Ended)?;
        let guard = if self.thrown.len() == flow.thrown { self.frame.guard } else { thread.guard };
        self.thread = Thread { guard, ..thread };
        Ok(value)
    }

    /// Returns the next block, if the one path that there is has entered it.
    #[inline]
    fn run_block(&mut self, id: BlockId, flow: &mut Flow) -> Step<BlockId> {
        let (instructions, plans) =
            (&self.frame.function.blocks[id.index()].instructions, &self.frame.code.plans[id.index()]);
        let (first, last) = (self.frame.code.phis[id.index()] as usize, instructions.len() - 1);
        let from = std::mem::replace(&mut self.site.block, id.0);
        self.site.index = first as u32;
        self.spend(instructions.len() as u64)?;
        if !matches!(self.setup.watch, Watch::Nothing | Watch::Stops) {
            self.note_block(from, first);
        }
        let is_quick = self.setup.watch != Watch::Values;
        for (instruction, plan) in instructions[first..last].iter().zip(&plans[first..last]) {
            if !(is_quick && self.step_quickly(instruction, plan)?) {
                self.step(instruction, plan, &flow.exception)?;
            }
            self.site.index += 1;
        }
        let terminator = &instructions[last];
        match &terminator.op {
            Op::Br { target } => self.jump(terminator, *target, flow),
            Op::CondBr { condition, then, otherwise } => {
                let condition = match self.number(condition) {
                    Some(known) => known.bits,
                    None => self.scalar(condition).and_then(|it| self.branch_on(it))?,
                };
                if condition.is_const() {
                    return self.jump(terminator, if condition.is_true() { *then } else { *otherwise }, flow);
                }
                self.fork(terminator, [(condition, *then), (!condition, *otherwise)], flow)
            }
            Op::Switch { value, default, cases } => {
                let scalar = self.scalar(value)?;
                let value = self.branch_on(scalar)?;
                let case = |bits| term_of(value.width(), bits);
                if self.setup.watch == Watch::Coverage {
                    for ((bits, _), index) in cases.iter().zip(0..64) {
                        self.note_comparison(&scalar, &case(bits).into(), Some(index));
                    }
                }
                if value.is_const() {
                    let taken = cases.iter().find(|(bits, _)| case(bits) == value);
                    return self.jump(terminator, taken.map_or(*default, |&(_, to)| to), flow);
                }
                let ways: Vec<_> = cases.iter().map(|(bits, to)| (value.equals(case(bits)), *to)).collect();
                let otherwise = !Term::any(ways.iter().map(|&(condition, _)| condition));
                self.fork(terminator, ways.into_iter().chain([(otherwise, *default)]), flow)
            }
            Op::IndirectBr { address, targets } => {
                let address = self.scalar(address)?;
                let address = self.defined(address, "branch to an undefined address")?;
                let (mut ways, function) = (Vec::new(), self.frame.function.name());
                for &to in targets {
                    let label = self.block_address(function, to)?;
                    ways.push((self.memory.address(address).equals(self.memory.address(label)), to));
                }
                self.ub_if(
                    !Term::any(ways.iter().map(|&(it, _)| it)),
                    "branch to a block that is not listed",
                )?;
                self.fork(terminator, ways, flow)
            }
            Op::Invoke { normal, unwind, .. } => {
                let before = self.thrown.len();
                let returned = self.step(terminator, &plans[last], &flow.exception).map(|()| self.thread);
                for (thread, exception) in self.thrown.split_off(before) {
                    self.thread = thread;
                    _ = self.wait(terminator, *unwind, exception, flow);
                }
                self.thread = returned?;
                self.jump(terminator, *normal, flow)
            }
            Op::Ret { value } => {
                let value = value.as_ref().map_or(Ok(Value::new()), |value| self.value(value))?;
                if self.setup.watch == Watch::Values && self.callers.len() == 1 {
                    self.record.returns.push((self.thread.guard, self.site));
                }
                flow.returned = Some(match flow.returned.take() {
                    Some((thread, other)) => {
                        (self.thread.merge(thread), select_value(self.thread.guard, &value, &other))
                    }
                    None => (self.thread, value),
                });
                Err(Ended)
            }
            Op::Resume { value } => {
                let exception = self.value(value)?;
                self.thrown.push((self.thread, exception));
                Err(Ended)
            }
            Op::Unreachable => self.ub_if(Term::TRUE, "this is reached").and(Err(Ended)),
            other => self.unsupported(format_args!("`{}`", other.opcode())),
        }
    }

    fn note_block(&mut self, from: u32, phis: usize) {
        match self.setup.watch {
            Watch::Guards => {
                let running = self.running();
                *self.record.guards.entry((self.site.function, self.site.block)).or_insert(Term::FALSE) |=
                    running;
            }
            Watch::Coverage if !self.thread.guard.is_false() => self.note_passage(from),
            Watch::Values => (0..phis).for_each(|index| self.note_value(index as u32)),
            _ => {}
        }
    }

    /// The value that decides a branch.
    #[inline(always)]
    fn branch_on(&mut self, value: Scalar) -> Step<Term> {
        if value.poison.is_false() && !value.bits.has_undef() {
            return Ok(value.bits);
        }
        Ok(match self.rules.branch_on_poison {
            Setting::Ub if value.has_undef() => self.defined(value, "branch on undef or poison")?.bits,
            Setting::Ub => self.defined(value, "branch on poison")?.bits,
            _ => self.frozen(value, Choice::Branch).bits,
        })
    }

    fn fork(
        &mut self,
        by: &Instruction,
        ways: impl IntoIterator<Item = (Term, BlockId)>,
        flow: &mut Flow,
    ) -> Step<BlockId> {
        let thread = self.thread;
        for (condition, to) in ways {
            self.thread = thread.only(condition);
            if !self.thread.guard.is_false() {
                _ = self.wait(by, to, Value::new(), flow);
            }
        }
        Err(Ended)
    }

    #[inline]
    fn jump(&mut self, by: &Instruction, to: BlockId, flow: &mut Flow) -> Step<BlockId> {
        if !flow.waiting.is_empty() {
            return self.wait(by, to, Value::new(), flow).and(Err(Ended));
        }
        let code = self.frame.code;
        let phis = &self.frame.function.blocks[to.index()].instructions[..code.phis[to.index()] as usize];
        if !phis.is_empty() && !self.take_phis_quickly(phis) {
            flow.scratch.clear();
            self.incoming(to, &mut flow.scratch)?;
            self.set_phis(to, &mut flow.scratch.drain(..));
        }
        if code.is_header[to.index()] {
            let is_back_edge = code.rank(BlockId(self.site.block), to).is_back_edge();
            self.enter_header(to, is_back_edge, |machine| machine.loop_must_progress(by), &mut flow.laps)?;
        }
        Ok(to)
    }

    /// The values that the phis of `to` take on the edge from the running block.
    #[inline]
    fn incoming(&mut self, to: BlockId, values: &mut Vec<Value>) -> Step {
        for phi in &self.frame.function.blocks[to.index()].instructions {
            let Op::Phi { incoming, flags, ty } = &phi.op else { break };
            let Some((operand, _)) = incoming.iter().find(|(_, from)| from.0 == self.site.block) else {
                return self.unsupported("a phi without a value for each predecessor");
            };
            let value = self.value(operand)?;
            values.push(if flags.is_empty() { value } else { self.passed_float(*flags, ty, value)? });
        }
        Ok(())
    }

    #[inline]
    fn set_phis(&mut self, block: BlockId, values: &mut impl Iterator<Item = Value>) {
        let phis = &self.frame.function.blocks[block.index()].instructions
            [..self.frame.code.phis[block.index()] as usize];
        for (phi, value) in phis.iter().zip(values) {
            if let Some(id) = phi.result {
                self.registers[self.frame.base + id.index()] = value;
            }
        }
    }

    /// Sets the running paths aside until it is the turn of `to`.
    fn wait(&mut self, by: &Instruction, to: BlockId, exception: Value, flow: &mut Flow) -> Step {
        let (code, thread, mut values) = (self.frame.code, self.thread, Vec::new());
        self.incoming(to, &mut values)?;
        values.extend(code.carried.iter().map(|id| self.registers[self.frame.base + id.index()].clone()));
        self.memory.spend(values.len() as u64);
        let rank = code.rank(BlockId(self.site.block), to);
        let must_progress = rank.is_back_edge() && self.loop_must_progress(by);
        let mut edge = Edge { to, thread, values, exception, must_progress };
        if let Some(other) = flow.waiting.get(&rank) {
            edge.thread = thread.merge(other.thread);
            edge.exception = select_value(thread.guard, &edge.exception, &other.exception);
            edge.must_progress |= other.must_progress;
            let pairs = edge.values.iter_mut().zip(&other.values).filter(|(new, old)| new != old);
            pairs.for_each(|(new, old)| *new = select_value(thread.guard, new, old));
        }
        flow.waiting.insert(rank, edge);
        Ok(())
    }

    /// Lets the first waiting paths enter their block.
    fn resume(&mut self, flow: &mut Flow) -> Option<BlockId> {
        loop {
            let (rank, edge) = flow.waiting.pop_first()?;
            self.thread = edge.thread;
            if flow.waiting.is_empty() && flow.returned.is_none() && self.thrown.len() == flow.thrown {
                // Every path that is still going is here.
                self.thread.guard = self.frame.guard;
            }
            let mut values = edge.values.into_iter();
            self.set_phis(edge.to, &mut values);
            let phis = self.frame.function.blocks[edge.to.index()].phis();
            let own: SmallVec<[_; 4]> = phis.iter().filter_map(|phi| phi.result).collect();
            for (id, value) in self.frame.code.carried.iter().zip(values).filter(|(id, _)| !own.contains(id))
            {
                self.registers[self.frame.base + id.index()] = value;
            }
            flow.exception = edge.exception;
            let is_header = self.frame.code.is_header[edge.to.index()];
            if !is_header
                || self
                    .enter_header(edge.to, rank.is_back_edge(), |_| edge.must_progress, &mut flow.laps)
                    .is_ok()
            {
                return Some(edge.to);
            }
        }
    }
}
