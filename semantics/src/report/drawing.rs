//! What a counterexample takes from the world, besides its arguments.

use super::Reading;
use crate::Inputs;
use crate::world::{Deed, Part, Topic};
use std::collections::BTreeMap;

/// The most lines of either kind.
const MOST_LINES: usize = 24;

impl Reading<'_, '_> {
    /// Each block that the programs touch, with the bytes that they start from, eight to a line.
    pub fn memory_drawing(&self, inputs: &Inputs) -> Vec<String> {
        let world = self.outcome.memory.world;
        let mut bytes = BTreeMap::<u64, String>::new();
        let initial =
            |part| inputs.0.iter().filter(move |(question, _)| question.topic == Topic::Initial(part));
        bytes.extend(
            initial(Part::Bits).map(|(it, byte)| (it.keys[1], format!("{:02x}", byte.to_u64().unwrap_or(0)))),
        );
        bytes.extend(
            initial(Part::Poison)
                .filter(|(_, it)| it.to_u64() == Some(1))
                .map(|(it, _)| (it.keys[1], "pp".into())),
        );
        let mut blocks: Vec<_> = world.blocks().into_iter().map(|it| (self.number(it.id), it)).collect();
        let mut drawn = rustc_hash::FxHashSet::default();
        blocks.retain(|&(id, _)| drawn.insert(id));
        let mut lines = Vec::new();
        for (id, block) in blocks
            .into_iter()
            .filter(|&(id, _)| id != 0 && !world.scene.get(id).is_some_and(|it| it.is_function))
        {
            let (base, size) = (self.number(block.base), self.number(block.size));
            let state = [(!self.holds(block.alive), ", freed"), (!self.holds(block.writable), ", read-only")]
                .map(|(is, text)| if is { text } else { "" });
            lines.push(format!("{}: {size} bytes at {base:#x}{}", self.world_block(id), state.concat()));
            let mut rows: Vec<_> = bytes
                .range(base..base.saturating_add(size))
                .map(|(address, _)| (address - base) / 8 * 8)
                .collect();
            rows.dedup();
            for row in rows {
                let cells = (row..size.min(row + 8))
                    .map(|offset| bytes.get(&(base + offset)).map_or("..", String::as_str));
                lines.push(format!("  +{row:<4} {}", cells.collect::<Vec<_>>().join(" ")));
            }
        }
        shortened(lines)
    }

    /// What unknown functions do, and what else is not an argument or memory.
    pub fn world_facts(&self, inputs: &Inputs) -> Vec<String> {
        let (world, mut facts) = (self.outcome.memory.world, Vec::new());
        facts.extend(world.scene.scalable.then(|| format!("vscale is {}", world.vscale)));
        let is_set = |topic, key: Option<u64>| {
            inputs.0.iter().any(|(it, bits)| {
                it.topic == topic && key.is_none_or(|key| it.keys[0] == key) && bits.to_u64() == Some(1)
            })
        };
        facts.extend(is_set(Topic::OutOfMemory, None).then(|| "allocations may fail".into()));
        for answer in self.outcome.record.answers.iter().filter(|it| self.holds(it.when)).take(MOST_LINES + 1)
        {
            let ty = self
                .program
                .instruction(answer.site)
                .and_then(|(_, it)| it.op.call())
                .map(|call| &call.ty.result);
            let deeds = [
                (Deed::WritesArgument, "writes through an argument"),
                (Deed::WritesOther, "writes to memory"),
                (Deed::FreesArgument, "frees an argument"),
                (Deed::FreesOther, "frees memory"),
            ];
            let mut done: Vec<_> = deeds
                .into_iter()
                .filter(|&(deed, _)| is_set(Topic::Does(deed), Some(self.number(answer.key))))
                .map(|it| it.1.to_owned())
                .collect();
            done.extend(
                ty.filter(|_| !answer.result.is_empty())
                    .map(|ty| format!("returns {}", self.value(ty, &answer.result))),
            );
            let callee = answer.callee.as_ref().map_or("the callee".into(), |name| format!("@{name}"));
            facts.extend((!done.is_empty()).then(|| format!("{callee} {}", done.join(" and "))));
        }
        shortened(facts)
    }
}

fn shortened(mut lines: Vec<String>) -> Vec<String> {
    if lines.len() > MOST_LINES {
        lines.truncate(MOST_LINES);
        lines.push("...".into());
    }
    lines
}
