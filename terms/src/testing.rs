//! Random expressions, kept beside their terms so that they can be evaluated without any rewriting.

use fastrand::Rng;

use crate::float::{FloatOp, LDEXP_BITS};
use crate::lanes::Values;
use crate::node::{Node, Op};
use crate::{Budget, Format, Hint, InstructionSet, Model, Rounding, Term, count_models};

pub const UNARY: [Op; 5] = [Op::Not, Op::Ctpop, Op::Ctlz, Op::Cttz, Op::BitReverse];
pub const BINARY: [Op; 13] = {
    use Op::*;
    [And, Or, Xor, Add, Sub, Mul, UDiv, URem, SDiv, SRem, Shl, LShr, AShr]
};
pub const TESTS: [Op; 7] = {
    use Op::*;
    [Eq, Ult, Slt, SAddOverflows, SSubOverflows, UMulOverflows, SMulOverflows]
};

/// Every operation at this width, over the operands given; `c` is a boolean.
pub fn every_operation(a: Term, b: Term, c: Term) -> Vec<Node> {
    let width = a.width();
    let mut nodes = vec![
        Node::new(Op::Select, width, &[c, a, b]),
        Node::new(Op::Concat, 2 * width, &[a, b]),
        Node::new(Op::ZExt, width + 3, &[a]),
        Node::new(Op::SExt, 2 * width + 1, &[a]),
        Node::new(Op::Extract(width / 2), width.div_ceil(3), &[a]),
    ];
    nodes.extend(width.is_multiple_of(8).then(|| Node::new(Op::Bswap, width, &[a])));
    nodes.extend(UNARY.map(|op| Node::new(op, width, &[a])));
    nodes.extend(BINARY.map(|op| Node::new(op, width, &[a, b])));
    nodes.extend(TESTS.map(|op| Node::new(op, 1, &[a, b])));
    nodes
}

pub const FORMATS: [Format; 6] =
    [Format::Half, Format::BFloat, Format::Single, Format::Double, Format::Quad, Format::X87];

/// Every float operation in this format, on constants.
pub fn every_float_operation(format: Format, values: &mut Values) -> Vec<Node> {
    values.next_lane(0);
    let hint = Hint::Float(format);
    let [a, mut b, c] = [(); 3].map(|()| values.draw(format.width(), hint));
    if values.rng.u8(..4) == 0 {
        b = values.relative(a, format.width(), hint);
    }
    let node = |op, operands: &[Term]| Node::new(Op::Float(op, format), format.width(), operands);
    let power = Term::signed(LDEXP_BITS, values.rng.i64(-40_000..40_000) >> values.rng.u8(..16));
    let mut nodes =
        vec![node(FloatOp::Fma, &[a, b, c]), node(FloatOp::Sqrt, &[a]), node(FloatOp::Ldexp, &[a, power])];
    nodes.extend([FloatOp::Add, FloatOp::Mul, FloatOp::Div, FloatOp::Rem].map(|op| node(op, &[a, b])));
    let roundings =
        [Rounding::Floor, Rounding::Ceil, Rounding::Trunc, Rounding::NearestAway, Rounding::NearestEven];
    nodes.extend(roundings.map(|rounding| node(FloatOp::Round(rounding), &[a])));
    nodes.extend(FORMATS.map(|to| Node { width: to.width(), ..node(FloatOp::Convert(to), &[a]) }));
    for (width, signed) in [1, 8, 32, 64, 100].into_iter().flat_map(|width| [(width, false), (width, true)]) {
        nodes.push(node(FloatOp::FromInt { signed }, &[values.draw(width, Hint::Int)]));
        nodes.push(Node { width, ..node(FloatOp::ToInt { signed }, &[a]) });
    }
    nodes
}

/// Ample for any test.
pub fn budget() -> Budget {
    Budget::within(std::time::Duration::from_secs(600))
}

/// By trying every input.
pub fn is_satisfiable(goal: Term) -> bool {
    count_models(goal, InstructionSet::widest()).expect("few inputs") > 0
}

/// A constant that is often a boundary.
pub fn constant(rng: &mut Rng, width: u32) -> Term {
    let random = (0..width.div_ceil(64)).map(|_| Term::constant(64, rng.u64(..))).reduce(Term::concat);
    let (random, amount) = (random.unwrap().trunc(width), Term::constant(width, rng.u32(..width).into()));
    match rng.u8(..8) {
        0..=2 => Term::signed(width, rng.i64(-2..4)),
        3 => Term::signed_min(width) + Term::signed(width, rng.i64(-1..2)),
        4 => Term::one(width).shl(amount),
        5 => random.ashr(amount),
        _ => random,
    }
}

/// A straight-line program over a few variables. Each step is a node over placeholders, which are
/// variables that stand for the earlier steps.
#[derive(Debug)]
pub struct Program {
    pub inputs: Vec<Term>,
    steps: Vec<(Term, Node)>,
}

impl Program {
    pub fn random(rng: &mut Rng, width: u32, length: usize) -> Self {
        Self::over(rng, [width, width, 1].map(|width| Term::variable(width, Hint::Int)).to_vec(), length)
    }

    pub fn over(rng: &mut Rng, inputs: Vec<Term>, length: usize) -> Self {
        let width = inputs[0].width();
        let mut program = Self { inputs, steps: Vec::new() };
        // Few operations at a time make the shapes that rules look for more likely.
        let favourites: Vec<u8> = (0..rng.usize(2..8)).map(|_| rng.u8(..)).collect();
        while program.steps.len() < length {
            let kind = favourites[rng.usize(..favourites.len())];
            let node = program.random_node(rng, width, kind.into());
            program.push(node);
        }
        program
    }

    fn push(&mut self, node: Node) -> Term {
        self.steps.push((Term::variable(node.width, Hint::Int), node));
        self.steps[self.steps.len() - 1].0
    }

    fn pick(&self, rng: &mut Rng, width: Option<u32>) -> Option<Term> {
        let all = self.inputs.iter().copied().chain(self.steps.iter().map(|step| step.0));
        let fitting: Vec<Term> = all.filter(|term| width.is_none_or(|width| term.width() == width)).collect();
        let count = fitting.len();
        (count > 0).then(|| fitting[rng.usize(..count).max(rng.usize(..count))])
    }

    fn operand(&self, rng: &mut Rng, width: u32) -> Term {
        let chosen = self.pick(rng, Some(width)).filter(|_| rng.u8(..4) != 0);
        chosen.unwrap_or_else(|| constant(rng, width))
    }

    fn random_node(&self, rng: &mut Rng, usual: u32, kind: usize) -> Node {
        let width = self.pick(rng, None).unwrap().width();
        let (a, b) = (self.operand(rng, width), self.operand(rng, width));
        match kind % 44 {
            kind @ 0..13 => Node::new(BINARY[kind], width, &[a, b]),
            kind @ 13..18 => Node::new(BINARY[kind - 13], width, &[a, b]),
            kind @ 18..25 => Node::new(TESTS[kind - 18], 1, &[a, b]),
            kind @ 25..30 => Node::new(UNARY[kind - 25], width, &[a]),
            30 | 31 => Node::new(Op::Eq, 1, &[a, b]),
            32..35 => Node::new(Op::Select, width, &[self.operand(rng, 1), a, b]),
            35..38 if width > 1 => {
                let low = rng.u32(..width) * rng.u32(..2);
                Node::new(Op::Extract(low), rng.u32(1..=(width - low).min(width - 1)), &[a])
            }
            38 | 39 if width <= usual => {
                let low = self.pick(rng, None).unwrap();
                Node::new(Op::Concat, width + low.width(), &[a, low])
            }
            40..43 if width <= usual => {
                let to = if width < usual { usual } else { 2 * usual };
                Node::new(if rng.bool() { Op::ZExt } else { Op::SExt }, to, &[a])
            }
            43 if width.is_multiple_of(8) => Node::new(Op::Bswap, width, &[a]),
            _ => Node::new(Op::Not, width, &[a]),
        }
    }

    /// The result of each step, with these terms for the inputs. Constants meet no rewrite rule.
    pub fn run(&self, inputs: &[Term]) -> Vec<Term> {
        let mut known: Vec<(Term, Term)> = self.inputs.iter().copied().zip(inputs.iter().copied()).collect();
        for (name, node) in &self.steps {
            let value =
                node.map(|arg| known.iter().find(|entry| entry.0 == arg).map_or(arg, |entry| entry.1));
            known.push((*name, value.build()));
        }
        known[inputs.len()..].iter().map(|entry| entry.1).collect()
    }

    pub fn terms(&self) -> Vec<Term> {
        self.run(&self.inputs)
    }

    /// A boolean in the shape of a refinement's, which is about as often satisfiable as not.
    pub fn goal(&self, rng: &mut Rng) -> Term {
        let terms = self.terms();
        let mut test = || {
            let a = terms[rng.usize(..terms.len()).max(rng.usize(..terms.len()))];
            let peers: Vec<Term> =
                terms.iter().copied().filter(|&b| b != a && b.width() == a.width()).collect();
            let b = rng.choice(peers).unwrap_or_else(|| constant(rng, a.width()));
            [a.equals(b), a.differs(b), a.ult(b), a.sge(b)][rng.usize(..4)]
        };
        test() & test() & (test() & test() | test() & (test() | test()))
    }
}

/// Every assignment to `variables` if there are few, and otherwise some.
pub fn assignments(rng: &mut Rng, variables: &[Term]) -> Vec<Vec<Term>> {
    let bits: u32 = variables.iter().map(|variable| variable.width()).sum();
    if bits > 9 {
        return (0..24).map(|_| variables.iter().map(|v| constant(rng, v.width())).collect()).collect();
    }
    let split = |mut rest: u64| {
        let values = variables.iter().map(move |variable| {
            let value = Term::constant(variable.width(), rest);
            rest >>= variable.width();
            value
        });
        values.collect()
    };
    (0..1 << bits).map(split).collect()
}

pub fn model(variables: &[Term], values: &[Term]) -> Model {
    let mut model = Model::default();
    variables.iter().zip(values).for_each(|(&variable, &value)| model.set(variable, value));
    model
}

/// Runs `test` in a scope for each seed. `IRREF_TEST_ROUNDS` multiplies their number.
pub fn for_seeds(count: u64, mut test: impl FnMut(&mut Rng)) {
    let rounds = std::env::var("IRREF_TEST_ROUNDS").map_or(1, |rounds| rounds.parse().unwrap());
    for seed in 0..count * rounds {
        crate::scope(|| test(&mut Rng::with_seed(seed)));
    }
}
