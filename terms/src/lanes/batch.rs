//! The values of every step of a tape, for a number of lanes.

use std::hash::BuildHasher;

use num_bigint::BigUint;
use pulp::Arch;
use pulp::bytemuck::{cast_slice, cast_slice_mut};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::kernels::{self, Column};
use super::tape::{Tape, word_bytes};
use crate::fold::fold;
use crate::node::Op;
use crate::{InstructionSet, Model, Term, scope};

/// Columns start on a cache line.
const LINE: usize = 64;

#[derive(Clone, Copy)]
struct Layout {
    /// In bytes, from the start of the memory.
    start: usize,
    /// The bytes of one lane.
    size: usize,
    width: u32,
}

pub(crate) struct Batch {
    pub lanes: usize,
    arch: Arch,
    memory: Vec<u128>,
    columns: Vec<Layout>,
    /// The first application in each lane with given arguments, by a hash of these.
    applied: FxHashMap<u64, u32>,
}

impl Batch {
    /// The most that the columns of one batch may take.
    pub const MAX_BYTES: usize = 64 << 20;

    /// As many lanes as wanted, or fewer where memory demands it. Every input starts as zero.
    pub fn new(tape: &Tape, wanted: usize) -> Self {
        let lanes = wanted.min(1 << (Self::MAX_BYTES / tape.lane_bytes()).max(2).ilog2());
        let span = |width| (word_bytes(width) * lanes).next_multiple_of(LINE.min(16 * lanes));
        let total: usize = tape.steps.iter().map(|step| span(step.term.width())).sum();
        let memory = vec![0u128; (total + LINE) / 16];
        let mut end = memory.as_ptr().addr().wrapping_neg() % LINE;
        let columns = tape.steps.iter().map(|step| {
            let (start, width) = (end, step.term.width());
            end += span(width);
            Layout { start, size: word_bytes(width), width }
        });
        let columns = columns.collect();
        let mut batch = Self { lanes, arch: Arch::new(), memory, columns, applied: FxHashMap::default() };
        for (place, step) in tape.steps.iter().enumerate().filter(|(_, step)| step.op == Op::Constant) {
            batch.fill(place, step.term);
        }
        batch
    }

    pub fn on(self, set: InstructionSet) -> Self {
        Self { arch: set.0, ..self }
    }

    #[inline]
    fn bytes(&self, step: usize, lane: usize) -> &[u8] {
        let Layout { start, size, .. } = self.columns[step];
        &cast_slice(&self.memory)[start + lane * size..][..size]
    }

    /// The lanes of a boolean step, each 0 or 1.
    pub fn truths(&self, step: usize) -> &[u8] {
        &cast_slice(&self.memory)[self.columns[step].start..][..self.lanes]
    }

    #[inline]
    pub fn get(&self, step: usize, lane: usize) -> Term {
        let Layout { start, size, width } = self.columns[step];
        let bits = match size {
            1 => cast_slice::<_, u8>(&self.memory)[start + lane].into(),
            2 => cast_slice::<_, u16>(&self.memory)[start / 2 + lane].into(),
            4 => cast_slice::<_, u32>(&self.memory)[start / 4 + lane].into(),
            8 => cast_slice::<_, u64>(&self.memory)[start / 8 + lane],
            16 => return Term::from_u128(width, self.memory[start / 16 + lane]),
            _ => return Term::big(width, &BigUint::from_bytes_le(self.bytes(step, lane))),
        };
        Term::inline(width, bits)
    }

    #[inline]
    pub fn set(&mut self, step: usize, lane: usize, value: Term) {
        let Layout { start, size, width } = self.columns[step];
        debug_assert!(value.is_const() && value.width() == width);
        let bits = value.to_u64().unwrap_or(0);
        match size {
            1 => cast_slice_mut(&mut self.memory)[start + lane] = bits as u8,
            2 => cast_slice_mut(&mut self.memory)[start / 2 + lane] = bits as u16,
            4 => cast_slice_mut(&mut self.memory)[start / 4 + lane] = bits as u32,
            8 => cast_slice_mut(&mut self.memory)[start / 8 + lane] = bits,
            16 => self.memory[start / 16 + lane] = value.to_u128().expect("a constant"),
            _ => {
                let mut bytes = value.to_big().expect("a constant").to_bytes_le();
                bytes.resize(size, 0);
                cast_slice_mut(&mut self.memory)[start + lane * size..][..size].copy_from_slice(&bytes);
            }
        }
    }

    /// Gives a step the same value in every lane.
    pub fn fill(&mut self, step: usize, value: Term) {
        let Layout { start, size, .. } = self.columns[step];
        self.set(step, 0, value);
        kernels::broadcast(
            self.arch,
            &mut cast_slice_mut(&mut self.memory)[start..][..size * self.lanes],
            size,
        );
    }

    /// Gives an input, in each lane, `count` bits of the lane's number from bit `low` upwards.
    pub fn number_lanes(&mut self, step: usize, low: u32, count: u32) {
        let Layout { start, size, width } = self.columns[step];
        kernels::number(
            &mut cast_slice_mut(&mut self.memory)[start..][..size * self.lanes],
            width,
            low,
            count,
        );
    }

    /// Sets the bits of an input from bit `low` upwards, in every lane.
    pub fn replace_above(&mut self, step: usize, low: u32, value: u64) {
        let Layout { start, size, width } = self.columns[step];
        let column = &mut cast_slice_mut(&mut self.memory)[start..][..size * self.lanes];
        kernels::replace_bits(self.arch, column, width, (1 << low) - 1, value << low);
    }

    /// Computes every step from the inputs.
    pub fn run(&mut self, tape: &Tape) {
        self.applied.clear();
        for step in 0..tape.steps.len() {
            match tape.steps[step].op {
                Op::Constant | Op::Variable(_) => {}
                Op::Apply(symbol) if tape.is_applied_twice(symbol) => self.make_congruent(tape, step, symbol),
                Op::Apply(_) => {}
                _ => self.compute(tape, step),
            }
        }
    }

    /// Computes one step, which is not an input, from its operands.
    pub fn compute(&mut self, tape: &Tape, step: usize) {
        let (layout, lanes) = (self.columns[step], self.lanes);
        let (earlier, rest) = cast_slice_mut::<_, u8>(&mut self.memory).split_at_mut(layout.start);
        let mut operands = [Column { bytes: &[], width: 0, constant: None }; 3];
        for (column, &operand) in operands.iter_mut().zip(&tape.steps[step].operands) {
            let Layout { start, size, width } = self.columns[operand as usize];
            let constant = tape.steps[operand as usize].term.to_u64();
            *column = Column { bytes: &earlier[start..][..size * lanes], width, constant };
        }
        if !kernels::run(
            self.arch,
            tape.steps[step].op,
            layout.width,
            &mut rest[..layout.size * lanes],
            &operands,
        ) {
            scope(|| {
                for lane in 0..lanes {
                    self.set(step, lane, fold(&tape.node(step, |operand| self.get(operand, lane))));
                }
            });
        }
    }

    /// Where an earlier application had the same arguments, takes its result.
    fn make_congruent(&mut self, tape: &Tape, step: usize, symbol: u32) {
        for lane in 0..self.lanes {
            let key = tape.steps[step].operands.iter().fold(
                u64::from(symbol) << 32 | lane as u64,
                |key, &operand| {
                    FxBuildHasher.hash_one((
                        key,
                        tape.width(operand as usize),
                        self.bytes(operand as usize, lane),
                    ))
                },
            );
            let first = *self.applied.entry(key).or_insert(step as u32) as usize;
            if first != step && tape.width(first) == tape.width(step) {
                self.set(step, lane, self.get(first, lane));
            }
        }
    }

    /// Runs `model` in every lane.
    pub fn load(&mut self, tape: &Tape, model: &Model) {
        let mut values: Vec<Term> = tape.inputs.iter().map(|&input| tape.steps[input].term).collect();
        model.eval_all(&mut values);
        tape.inputs.iter().zip(values).for_each(|(&input, value)| self.fill(input, value));
        self.run(tape);
    }

    /// The lanes of a step, as bytes.
    pub fn column(&self, step: usize) -> &[u8] {
        let Layout { start, size, .. } = self.columns[step];
        &cast_slice(&self.memory)[start..][..size * self.lanes]
    }

    /// Sets a step from a column of the same width. Lanes that only one of them has are left alone.
    pub fn set_column(&mut self, step: usize, column: &[u8]) {
        let Layout { start, size, .. } = self.columns[step];
        let length = column.len().min(size * self.lanes);
        cast_slice_mut(&mut self.memory)[start..][..length].copy_from_slice(&column[..length]);
    }

    /// Runs `tape` on the inputs that it shares with the lanes of another tape. Its other inputs are zero.
    pub fn continued(tape: &Tape, (known, values): (&Tape, &Batch)) -> Self {
        let mut batch = Self::new(tape, values.lanes);
        for &input in &tape.inputs {
            if let Some(place) = known.place(tape.steps[input].term) {
                batch.set_column(input, values.column(place));
            }
        }
        batch.run(tape);
        batch
    }

    /// Writes the inputs of a lane into `model`.
    pub fn export(&self, tape: &Tape, lane: usize, model: &mut Model) {
        for &input in &tape.inputs {
            let arguments =
                tape.steps[input].operands.iter().map(|&operand| self.get(operand as usize, lane));
            model.assign(tape.steps[input].term, arguments.collect(), self.get(input, lane));
        }
    }

    pub fn model(&self, tape: &Tape, lane: usize) -> Model {
        let mut model = Model::default();
        self.export(tape, lane, &mut model);
        model
    }

    /// In how many lanes a boolean step holds.
    pub fn hits(&self, step: usize) -> u64 {
        let truths = self.truths(step);
        // Sums of bytes vectorize best, and a byte holds that of 255 truths.
        self.arch.dispatch(
            #[inline(always)]
            || {
                let (rows, rest) = truths.as_chunks::<64>();
                let mut hits = rest.iter().map(|&truth| u64::from(truth)).sum();
                for group in rows.chunks(255) {
                    let mut sums = [0u8; 64];
                    for row in group {
                        sums = std::array::from_fn(|i| sums[i] + row[i]);
                    }
                    hits += u64::from(sums.iter().map(|&sum| u16::from(sum)).sum::<u16>());
                }
                hits
            },
        )
    }

    /// The first lane in which a boolean step holds.
    pub fn find(&self, step: usize) -> Option<usize> {
        let truths = self.truths(step);
        let any = self.arch.dispatch(|| truths.iter().fold(0, |any, truth| any | truth));
        if any == 0 { None } else { truths.iter().position(|&truth| truth != 0) }
    }
}
