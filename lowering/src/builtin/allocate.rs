//! Register allocation by linear scan. Only caller-saved registers are used, so whatever lives across a call
//! lives on the stack.

use super::lir::{Function, Opcode, Temp};
use crate::abi::Home;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Place {
    Register(u8),
    Slot(usize),
}

pub struct Allocation {
    /// By temporary. The entry of one that never occurs means nothing.
    pub places: Vec<Place>,
    pub slots: usize,
}

/// The points at which a temporary may be live. Instruction `i` reads at `2i` and writes at `2i + 1`.
#[derive(Clone, Copy)]
struct Interval {
    start: usize,
    end: usize,
}

/// The spans of code that may run more than once: disjoint, and in order.
fn loops(function: &Function) -> Vec<Interval> {
    let mut labels = vec![None; function.labels];
    let mut loops: Vec<Interval> = Vec::new();
    for (index, instruction) in function.instructions.iter().enumerate() {
        match instruction.opcode {
            Opcode::Label(label) => labels[label.0] = Some(2 * index),
            Opcode::Jump(label) | Opcode::Branch(_, label) => {
                if let Some(mut start) = labels[label.0] {
                    while let Some(overlapping) = loops.pop_if(|last| last.end >= start) {
                        start = start.min(overlapping.start);
                    }
                    loops.push(Interval { start, end: 2 * index + 1 });
                }
            }
            _ => {}
        }
    }
    loops
}

/// The points at which the instructions that `matches` picks read.
fn points(function: &Function, matches: impl Fn(&Opcode) -> bool) -> Vec<usize> {
    let indexed = function.instructions.iter().enumerate();
    indexed.filter(|(_, it)| matches(&it.opcode)).map(|(index, _)| 2 * index).collect()
}

impl Interval {
    /// Whether it lives from before one of these instructions until after it.
    fn crosses(self, points: &[usize]) -> bool {
        points.get(points.partition_point(|&point| point < self.start)).is_some_and(|&point| point < self.end)
    }
}

/// The interval of each temporary that occurs, in order of their starts.
fn intervals(function: &Function) -> Vec<(Temp, Interval)> {
    let mut hulls = vec![None; function.temps];
    for (index, instruction) in function.instructions.iter().enumerate() {
        let reads = instruction.temps_read().map(|temp| (temp, 2 * index));
        for (temp, point) in reads.chain(instruction.outputs.iter().map(|&temp| (temp, 2 * index + 1))) {
            hulls[temp.0].get_or_insert(Interval { start: point, end: point }).end = point;
        }
    }
    let (loops, labels) = (loops(function), points(function, |it| matches!(it, Opcode::Label(_))));
    let around = |point| loops.get(loops.partition_point(|it| it.end < point)).filter(|it| it.start <= point);
    let mut intervals = Vec::new();
    for (temp, hull) in hulls.into_iter().enumerate() {
        let Some(mut interval) = hull else { continue };
        // A value that passes a label may come round again, and so lives through any loop that it meets.
        if interval.crosses(&labels) {
            interval.start = around(interval.start).map_or(interval.start, |it| it.start);
            interval.end = around(interval.end).map_or(interval.end, |it| it.end);
        }
        intervals.push((Temp(temp), interval));
    }
    intervals.sort_by_key(|(_, interval)| interval.start);
    intervals
}

pub fn allocate(function: &Function, registers: &[u8]) -> Allocation {
    let calls = points(function, |it| matches!(it, Opcode::Call { .. }));
    let mut allocation = Allocation { places: vec![Place::Slot(0); function.temps], slots: 0 };
    let mut free_registers: Vec<u8> = registers.iter().rev().copied().collect();
    let mut free_slots = Vec::new();
    let mut active = BinaryHeap::new();
    for (temp, interval) in intervals(function) {
        while let Some(&Reverse((_, place))) = active.peek().filter(|Reverse((end, _))| *end < interval.start)
        {
            active.pop();
            match place {
                Place::Register(register) => free_registers.push(register),
                Place::Slot(slot) => free_slots.push(slot),
            }
        }
        let origin = &function.instructions[interval.start / 2];
        // What is returned at once goes straight to its register, since nothing else is needed any more.
        if let Opcode::Return(homes) = &function.instructions[interval.end / 2].opcode
            && let ([Home::General(register)], [output]) = (&homes[..], &origin.outputs[..])
            && (*output, interval.start + 1) == (temp, interval.end)
        {
            allocation.places[temp.0] = Place::Register(*register);
            continue;
        }
        // An argument would rather stay where it arrives, and a result where its first operand was.
        let preferred = match &origin.opcode {
            Opcode::Enter(homes) => match origin.outputs.iter().zip(homes).find(|(it, _)| **it == temp) {
                Some((_, &Home::General(register))) => Some(Place::Register(register)),
                _ => None,
            },
            _ => origin.temps_read().next().map(|first| allocation.places[first.0]),
        };
        let choice = free_registers.iter().position(|&it| Some(Place::Register(it)) == preferred);
        let place = match choice.or(free_registers.len().checked_sub(1)) {
            Some(index) if !interval.crosses(&calls) => Place::Register(free_registers.remove(index)),
            _ => Place::Slot(free_slots.pop().unwrap_or_else(|| {
                allocation.slots += 1;
                allocation.slots - 1
            })),
        };
        allocation.places[temp.0] = place;
        active.push(Reverse((interval.end, place)));
    }
    allocation
}
