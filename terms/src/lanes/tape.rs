//! Terms flattened to a list of steps.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Term;
use crate::float::FloatOp;
use crate::model::congruence;
use crate::node::{Node, Op};
use crate::walk::subterms;

pub(crate) struct Step {
    pub term: Term,
    pub op: Op,
    /// The steps that give the operands. For an application, these are all its arguments.
    pub operands: SmallVec<[u32; 4]>,
}

impl Step {
    pub fn operand(&self, index: usize) -> usize {
        self.operands[index] as usize
    }

    /// Variables are inputs, and so are applications, though those with equal arguments must agree.
    pub fn is_input(&self) -> bool {
        matches!(self.op, Op::Variable(_) | Op::Apply(_))
    }
}

/// Each step comes after its operands.
pub(crate) struct Tape {
    pub steps: Vec<Step>,
    pub inputs: Vec<usize>,
    /// How often each function is applied.
    applications: FxHashMap<u32, u32>,
    places: FxHashMap<Term, u32>,
}

impl Tape {
    pub fn new(roots: &[Term]) -> Self {
        let terms = subterms(roots);
        let mut tape = Self {
            steps: Vec::with_capacity(terms.len() + 16),
            inputs: Vec::new(),
            applications: FxHashMap::default(),
            places: FxHashMap::with_capacity_and_hasher(terms.len() + 16, Default::default()),
        };
        for term in terms {
            let node = term.node();
            let operands = match node.op {
                Op::Rest => continue,
                Op::Variable(_) => SmallVec::new(),
                Op::Apply(symbol) => {
                    *tape.applications.entry(symbol).or_default() += 1;
                    node.arguments().into_iter().map(|argument| tape.include(argument)).collect()
                }
                _ => node.operands().iter().map(|&operand| tape.include(operand)).collect(),
            };
            tape.push(Step { term, op: node.op, operands });
        }
        for &root in roots {
            tape.include(root);
        }
        tape
    }

    /// The step of a term that already has one, or of a constant.
    fn include(&mut self, term: Term) -> u32 {
        let known = self.places.get(&term).copied();
        known.unwrap_or_else(|| self.push(Step { term, op: Op::Constant, operands: SmallVec::new() }))
    }

    fn push(&mut self, step: Step) -> u32 {
        let place = self.steps.len();
        self.inputs.extend(step.is_input().then_some(place));
        self.places.insert(step.term, place as u32);
        self.steps.push(step);
        place as u32
    }

    /// The step that computes `term`.
    pub fn place(&self, term: Term) -> Option<usize> {
        self.places.get(&term).map(|&place| place as usize)
    }

    pub fn width(&self, step: usize) -> u32 {
        self.steps[step].term.width()
    }

    /// The operation of a step, over other operands.
    pub fn node(&self, step: usize, mut operand: impl FnMut(usize) -> Term) -> Node {
        let Step { term, op, operands } = &self.steps[step];
        let args = std::array::from_fn(|i| operands.get(i).map_or(Term::NONE, |&at| operand(at as usize)));
        Node { op: *op, width: term.width(), args }
    }

    pub fn is_applied_twice(&self, symbol: u32) -> bool {
        self.applications[&symbol] > 1
    }

    /// That applications of one function to equal arguments have equal results.
    pub fn congruence(&self) -> Term {
        let inputs = self.inputs.iter().map(|&input| self.steps[input].term);
        congruence(&inputs.filter(|input| !input.is_variable()).collect::<Vec<_>>())
    }

    pub fn input_bits(&self) -> u64 {
        self.inputs.iter().map(|&input| u64::from(self.width(input))).sum()
    }

    /// The bytes that one lane takes.
    pub fn lane_bytes(&self) -> usize {
        self.steps.iter().map(|step| word_bytes(step.term.width())).sum()
    }

    /// About how many nanoseconds one lane takes.
    pub fn lane_cost(&self) -> f64 {
        let cost = |step: &Step| {
            let widths = step.operands.iter().map(|&operand| self.width(operand as usize));
            let bytes = word_bytes(widths.fold(step.term.width(), u32::max)) as f64;
            match step.op {
                Op::Constant | Op::Variable(_) => 0.0,
                _ if bytes > 16.0 => 400.0 + bytes * bytes / 50.0,
                Op::Float(..) if bytes > 8.0 => 600.0,
                Op::Float(FloatOp::Add | FloatOp::Mul | FloatOp::Div | FloatOp::Sqrt, _) => 1.0,
                Op::Float(FloatOp::Rem | FloatOp::Fma | FloatOp::Ldexp, _) => 40.0,
                Op::Float(..) | Op::Apply(_) => 6.0,
                Op::UDiv | Op::URem | Op::SDiv | Op::SRem => 2.0 + bytes / 4.0,
                Op::UMulOverflows | Op::SMulOverflows | Op::Ctpop | Op::Ctlz | Op::Cttz => 0.15 * bytes,
                _ if bytes > 8.0 => 1.0,
                _ => 0.015 * bytes,
            }
        };
        self.steps.iter().map(cost).sum()
    }
}

/// The size of the word that holds a value of this width. Wider values take several of the largest.
pub(super) fn word_bytes(width: u32) -> usize {
    (if width <= 128 { width.div_ceil(8).next_power_of_two() } else { width.div_ceil(128) * 16 }) as usize
}
