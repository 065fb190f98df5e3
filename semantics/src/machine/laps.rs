//! Loops: how far one that depends on unknowns is followed, and when one is known never to end.

use super::{Cut, Machine, Step, Thread};
use crate::End;
use crate::value::Value;
use irref_ir::{BlockId, Instruction, Metadata};
use irref_terms::Term;

/// The loops of one call that have been entered, the latest last.
#[derive(Default)]
pub(super) struct Laps(Vec<Lap>);

struct Lap {
    header: BlockId,
    /// The guard at the start of the last iteration, and the paths that had ended by then.
    paths: (Term, Term),
    /// The iterations that some paths left in.
    open: u32,
    count: u64,
    /// The state at the last iteration whose number is a power of two, as in Brent's cycle detection.
    saved: Option<State>,
}

struct State {
    thread: Thread,
    changes: u64,
    progress: u64,
    values: Vec<Value>,
}

impl Machine<'_> {
    #[inline]
    pub(super) fn enter_header(
        &mut self,
        header: BlockId,
        is_back_edge: bool,
        must_progress: impl FnOnce(&Self) -> bool,
        Laps(laps): &mut Laps,
    ) -> Step {
        let paths = (self.thread.guard, self.record.left);
        let position = laps.iter().rposition(|lap| lap.header == header);
        let Some(lap) = position.filter(|_| is_back_edge).map(|position| &mut laps[position]) else {
            position.map(|position| laps.remove(position));
            laps.push(Lap { header, paths, open: 0, count: 0, saved: None });
            return Ok(());
        };
        if let Some(saved) = &lap.saved
            && saved.changes == self.memory.changes
            && saved.thread == self.thread
            && saved.values.iter().eq(self.loop_values(header))
        {
            let idles = saved.progress == self.progress;
            if self.limits.claims.willreturn
                || idles && (self.frame.code.claims.mustprogress || must_progress(self))
            {
                return self.ub_if(Term::TRUE, "this loop never ends, and is claimed to");
            }
            return self.end_if(End::Diverge, Term::TRUE, "this loop never ends");
        }
        if std::mem::replace(&mut lap.paths, paths) != paths {
            lap.open += 1;
            if lap.open > self.setup.bound {
                return self.cut(Term::TRUE, Cut::Bound);
            }
        }
        lap.count += 1;
        if lap.count.is_power_of_two() {
            let values = self.loop_values(header).cloned().collect();
            lap.saved = Some(State {
                thread: self.thread,
                changes: self.memory.changes,
                progress: self.progress,
                values,
            });
        }
        Ok(())
    }

    /// The values that the next iteration depends on, and that an earlier one may have changed.
    fn loop_values(&self, header: BlockId) -> impl Iterator<Item = &Value> {
        let code = self.frame.code;
        let phis =
            &self.frame.function.blocks[header.index()].instructions[..code.phis[header.index()] as usize];
        let carried = if code.irreducible { &code.carried[..] } else { &[] };
        let ids = phis.iter().filter_map(|phi| phi.result).chain(carried.iter().copied());
        ids.map(|id| &self.registers[self.frame.base + id.index()])
    }

    /// LangRef, "'llvm.loop.mustprogress' Metadata".
    pub(super) fn loop_must_progress(&self, latch: &Instruction) -> bool {
        let module = self.program.module;
        let properties = latch.attachment("llvm.loop").and_then(|it| module.node(it));
        properties.iter().flat_map(|node| &node.items).filter_map(|item| module.node(item)).any(|property| {
            matches!(property.items.first(), Some(Metadata::Text(name)) if &**name == "llvm.loop.mustprogress")
        })
    }
}
