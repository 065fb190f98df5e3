//! Loops, nearly all of which end within a few dozen iterations.

use super::{Builder, Features, memory};
use crate::edit::{integer, width};
use irref_ir::BinaryOp::*;
use irref_ir::IntPredicate::{self, *};
use irref_ir::{BlockId, Flags, Op, Operand, Type};

/// How a loop's counter starts, steps and stops.
struct Counter {
    start: Operand,
    step: Step,
    predicate: IntPredicate,
    end: Operand,
    /// A bound on the counter as an unsigned number, where it may serve as an index.
    bound: Option<u32>,
}

enum Step {
    Add(i128),
    Shift(irref_ir::BinaryOp),
    ClearLowestBit,
}

fn counter(b: &mut Builder, may_be_empty: bool) -> Counter {
    let ty = Some(b.int_type()).filter(|ty| width(ty) >= 7).unwrap_or(Type::Int(8));
    let most = b.dice.pick(&[3, 7, 7, 15, 15, 31]);
    let trips = if b.dice.chance(35) {
        integer(&ty, b.dice.between(1, most + 1).into())
    } else {
        let value = b.leaf(&ty);
        let masked = b.plain(And, value, most.into());
        if may_be_empty { masked } else { b.plain(Add, masked, 1) }
    };
    let zero = integer(&ty, 0);
    match b.dice.below(12) {
        10 => {
            let (start, step, predicate, end) = match b.dice.chance(50) {
                true => (zero, 1, b.dice.pick(&[Ule, Sle]), trips),
                false => (trips, -1, Sge, zero),
            };
            Counter { start, step: Step::Add(step), predicate, end, bound: None }
        }
        11 => {
            // Anything goes: so narrow a counter soon stops, or comes round again and never does.
            let ty = if b.has(Features::ODD_WIDTHS) { Type::Int(b.dice.between(3, 5)) } else { Type::Int(8) };
            let step = Step::Add(b.number(width(&ty)));
            let predicate = b.dice.pick(&[Ne, Ne, Ult, Ule, Ugt, Uge, Slt, Sle, Sgt, Sge]);
            Counter { start: b.operand(&ty), step, predicate, end: b.operand(&ty), bound: None }
        }
        0..=4 => {
            let predicate = b.dice.pick(&[Ne, Ult, Slt]);
            Counter { start: zero, step: Step::Add(1), predicate, end: trips, bound: Some(most + 2) }
        }
        5 => {
            let predicate = b.dice.pick(&[Ne, Ugt, Sgt]);
            Counter { start: trips, step: Step::Add(-1), predicate, end: zero, bound: Some(most + 2) }
        }
        6 | 7 => {
            // Whatever the predicate, the counter meets `end` exactly, and that stops it.
            let (start, step) = (b.operand(&ty), b.dice.pick(&[1, 1, -1, 2, 3, -2, 4, -7]));
            let distance = b.plain(Mul, trips, step);
            let end =
                b.emit(Op::Binary { op: Add, flags: Flags::empty(), lhs: start.clone(), rhs: distance }, &ty);
            let predicate = b.dice.pick(if step > 0 { &[Ne, Ult, Slt] } else { &[Ne, Ugt, Sgt] });
            Counter { start, step: Step::Add(step), predicate, end, bound: None }
        }
        8 => {
            // Constant bounds, close to wherever the start happens to be, a point of wrapping included.
            let (start, step) = (b.number(width(&ty)), b.dice.pick(&[1, -1, 2, -3]));
            let end = integer(&ty, start.wrapping_add(step * i128::from(b.dice.between(1, most))));
            let predicate = b.dice.pick(if step > 0 { &[Ne, Ult, Slt] } else { &[Ne, Ugt, Sgt] });
            Counter { start: integer(&ty, start), step: Step::Add(step), predicate, end, bound: None }
        }
        _ => {
            let step = match b.dice.below(3) {
                0 => Step::ClearLowestBit,
                1 => Step::Shift(LShr),
                _ => Step::Shift(Shl),
            };
            Counter { start: b.leaf(&ty), step, predicate: Ne, end: zero, bound: None }
        }
    }
}

/// A loop that folds its counter and other values into one of type `ty`.
pub fn repeat(b: &mut Builder, ty: &Type) -> Option<Operand> {
    repeat_with(b, ty, |b, index| if b.dice.chance(60) { b.around(index, ty) } else { b.derived(ty) })
}

/// A loop that reads one fixed place and writes another, which may be the same or overlap it.
pub fn through_memory(b: &mut Builder, ty: &Type) -> Option<Operand> {
    let stored = if b.dice.chance(50) { ty.clone() } else { b.scalar_type() };
    let (from, to) = (b.place(ty)?, b.place(&stored)?);
    repeat_with(b, ty, |b, index| {
        let loaded = memory::load_from(b, from, ty);
        let value = if b.dice.chance(50) { b.around(&loaded, &stored) } else { b.around(index, &stored) };
        memory::store_to(b, to, value);
        loaded
    })
}

/// `term` writes what each iteration adds, given the counter.
fn repeat_with(
    b: &mut Builder,
    ty: &Type,
    term: impl FnOnce(&mut Builder, &Operand) -> Operand,
) -> Option<Operand> {
    b.may_branch().filter(|()| b.counters.len() < 2)?;
    let tests_first = b.dice.chance(35);
    let counter = counter(b, tests_first);
    let mut starts = vec![counter.start.clone(), b.operand(ty)];
    if b.dice.chance(30) {
        starts.push(b.operand(ty));
    }
    let (before, header, exit) = (b.block, b.new_block(), b.new_block());
    b.effect(Op::Br { target: header });
    b.block = header;
    let phis: Vec<Operand> = (starts.into_iter())
        .map(|start| {
            let ty = start.ty.clone();
            b.emit(Op::Phi { flags: Flags::empty(), ty: ty.clone(), incoming: vec![(start, before)] }, &ty)
        })
        .collect();
    let (index, total) = (&phis[0], &phis[1]);

    let mut exits = Vec::new();
    let mut leave_unless = |b: &mut Builder, condition: Operand, value: Operand, next: BlockId| {
        b.effect(Op::CondBr { condition, then: next, otherwise: exit });
        exits.push(b.edge(value));
        b.block = next;
    };
    let test = |b: &mut Builder, lhs: &Operand| {
        let (lhs, rhs) = (lhs.clone(), counter.end.clone());
        b.emit(Op::ICmp { predicate: counter.predicate, flags: Flags::empty(), lhs, rhs }, &Type::BOOL)
    };
    if tests_first {
        let (condition, body) = (test(b, index), b.new_block());
        leave_unless(b, condition, total.clone(), body);
    }

    b.counters.push((index.clone(), counter.bound.unwrap_or(u32::MAX)));
    if b.uses(Features::BRANCHES, 40) {
        let (condition, rest) = (b.around(index, &Type::BOOL), b.new_block());
        let value = b.leaf(ty);
        leave_unless(b, condition, value, rest);
    }
    let term = term(b, index);
    let mut nexts =
        vec![if b.dice.chance(80) { b.combine(total.clone(), term.clone()) } else { b.around(total, ty) }];
    // A second recurrence trails the first, or the term.
    nexts.extend(phis.get(2).map(|_| b.dice.pick(&[total.clone(), term])));
    b.counters.pop();

    let stepped = step(b, index, &counter);
    let latch = b.block;
    if tests_first {
        b.effect(Op::Br { target: header });
    } else {
        let condition = test(b, &stepped);
        let value = if b.dice.chance(75) { nexts[0].clone() } else { b.dice.pick(&phis[1..]) };
        leave_unless(b, condition, value, header);
    }
    let header = &mut b.function.blocks[header.0 as usize].instructions;
    for (phi, next) in header.iter_mut().zip([stepped].into_iter().chain(nexts)) {
        if let Op::Phi { incoming, .. } = &mut phi.op {
            incoming.push((next, latch));
        }
    }
    Some(b.join(exit, &exits))
}

fn step(b: &mut Builder, index: &Operand, counter: &Counter) -> Operand {
    match counter.step {
        // Only a counter that rises from zero is sure to honour any flags.
        Step::Add(1) if counter.bound.is_some() => b.binary(Add, index.clone(), integer(&index.ty, 1)),
        Step::Add(step) => {
            let flags = if b.uses(Features::FLAGS, 30) { Flags::NSW } else { Flags::empty() };
            b.emit(
                Op::Binary { op: Add, flags, lhs: index.clone(), rhs: integer(&index.ty, step) },
                &index.ty,
            )
        }
        Step::Shift(op) => b.plain(op, index.clone(), 1),
        Step::ClearLowestBit => {
            let less = b.plain(Add, index.clone(), -1);
            b.binary(And, index.clone(), less)
        }
    }
}
