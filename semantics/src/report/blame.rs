//! The instruction that is most to blame for a result.

use super::Reading;
use crate::Note;
use crate::machine::Traced;
use crate::program::Site;
use crate::value::Value;
use irref_ir::{BinaryOp, Flags, Instruction, Name, Op};

impl<'a> Reading<'_, 'a> {
    /// The instructions that ran, in order.
    pub(super) fn trace(&self) -> impl DoubleEndedIterator<Item = (&Traced, &'a Instruction)> {
        let ran = self.outcome.record.trace.iter().filter(|traced| self.holds(traced.guard));
        ran.filter_map(|traced| Some((traced, self.program.instruction(traced.site)?.1)))
    }

    fn is_poison(&self, value: &Value) -> bool {
        value.iter().any(|scalar| self.holds(scalar.poison))
    }

    /// The `ret` that ran, and the last run of the instruction whose value it returns.
    pub(super) fn returned(&self) -> Option<(Site, Option<usize>)> {
        let site = self.outcome.record.returns.iter().find(|&&(guard, _)| self.holds(guard))?.1;
        let operand = self.program.instruction(site)?.1.op.operands().next().and_then(|it| it.as_local());
        Some((site, operand.and_then(|id| self.definition(site.function, id, usize::MAX))))
    }

    /// The position in the trace of the last definition of a value, before `end`.
    fn definition(&self, function: u32, id: irref_ir::LocalId, end: usize) -> Option<usize> {
        let trace = &self.outcome.record.trace;
        let defines = |it: &Traced| {
            it.site.function == function
                && self.program.instruction(it.site).is_some_and(|it| it.1.result == Some(id))
        };
        trace[..end.min(trace.len())].iter().rposition(|traced| defines(traced) && self.holds(traced.guard))
    }

    /// The instruction that made the poison which is returned.
    pub(super) fn poison_origin(&self) -> Option<Note> {
        let (trace, (ret, position)) = (&self.outcome.record.trace, self.returned()?);
        let Some(mut position) = position.filter(|&it| self.is_poison(&trace[it].result)) else {
            let is_claimed = !self.program.entry().result_attributes.is_empty();
            return Some(self.note(
                ret,
                if is_claimed {
                    "this is poison, or breaks an attribute of the result"
                } else {
                    "this is poison"
                },
            ));
        };
        loop {
            let (traced, instruction) = (&trace[position], self.program.instruction(trace[position].site)?.1);
            let mut poisoned = instruction
                .op
                .operands()
                .zip(&traced.operands)
                .filter(|(_, value)| self.is_poison(value))
                .peekable();
            let is_passed_on = poisoned.peek().is_some();
            match poisoned
                .find_map(|(operand, _)| self.definition(traced.site.function, operand.as_local()?, position))
            {
                Some(earlier) => position = earlier,
                None if is_passed_on => {
                    return Some(self.note(traced.site, "this passes on the poison of its operand"));
                }
                None => return Some(self.note(traced.site, self.why_poison(traced, instruction))),
            }
        }
    }

    fn why_poison(&self, traced: &Traced, instruction: &Instruction) -> String {
        let lane = traced.result.iter().position(|scalar| self.holds(scalar.poison)).unwrap_or(0);
        let shown = |(operand, value): (&irref_ir::Operand, &Value)| {
            Some(self.value(operand.ty.scalar(), value.get(lane..=lane)?))
        };
        let operands: Option<Vec<_>> = instruction.op.operands().zip(&traced.operands).map(shown).collect();
        let flags = instruction.op.flags();
        let named: Vec<_> = Flags::KEYWORDS
            .iter()
            .filter(|it| {
                flags.contains(it.0) && !Flags::FAST.difference(Flags::NNAN | Flags::NINF).contains(it.0)
            })
            .map(|it| format!("`{}`", it.1))
            .collect();
        let is_oversized =
            || traced.operands[1].get(lane).is_some_and(|it| self.number(it.bits) >= it.width().into());
        match (&instruction.op, operands.as_deref()) {
            (Op::Binary { op: BinaryOp::Add, .. }, Some([a, b])) => format!("{a} + {b} overflows"),
            (Op::Binary { op: BinaryOp::Sub, .. }, Some([a, b])) => format!("{a} - {b} overflows"),
            (Op::Binary { op: BinaryOp::Mul, .. }, Some([a, b])) => format!("{a} * {b} overflows"),
            (Op::Binary { op: BinaryOp::Shl | BinaryOp::LShr | BinaryOp::AShr, .. }, Some([_, b]))
                if is_oversized() =>
            {
                format!("a shift by {b} is oversized")
            }
            (Op::Load { .. }, _) => "this loads poison, or breaks its metadata".into(),
            (_, Some(operands)) if !named.is_empty() => {
                format!("{} does not hold for {}", named.join(" or "), operands.join(" and "))
            }
            _ if !named.is_empty() => format!("{} does not hold here", named.join(" or ")),
            _ => "this gives poison".into(),
        }
    }

    /// The first defined callee that is given the same by both sides, and gives this one something else.
    pub(super) fn parting_callee(&self, source: &Reading) -> Option<Name> {
        let calls = |reading: &Reading| -> Vec<(Name, Vec<String>, String)> {
            let call = |(traced, instruction): (&Traced, &Instruction)| {
                let (call, name) =
                    instruction.op.call().and_then(|call| Some((call, call.callee_name()?)))?;
                reading
                    .program
                    .function(reading.program.position(name)?)
                    .filter(|it| !it.is_declaration())?;
                let args = call
                    .args
                    .iter()
                    .zip(&traced.operands)
                    .map(|(it, value)| reading.value(&it.value.ty, value));
                Some((name.clone(), args.collect(), reading.value(&call.ty.result, &traced.result)))
            };
            reading.trace().filter_map(call).take(256).collect()
        };
        let theirs = calls(source);
        let parts = |ours: &(Name, Vec<String>, String)| {
            let mut same_call = theirs.iter().filter(|it| (&it.0, &it.1) == (&ours.0, &ours.1)).peekable();
            same_call.peek().is_some() && same_call.all(|it| it.2 != ours.2 && it.2 != "poison")
        };
        calls(self).into_iter().find(parts).map(|(name, ..)| name)
    }
}
