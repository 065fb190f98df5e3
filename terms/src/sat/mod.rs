//! The embedded solver: terms as circuits, decided by CaDiCaL.
//!
//! Functions, float operations, and wide products and quotients start out *opaque*: their results are
//! free bits. Two programs that apply the same operation to equal operands then agree without anyone
//! looking inside it. A model that gets such a result wrong is refined away: by congruence, then by
//! lemmas, and only then by the whole circuit.

mod clauses;
mod gates;
mod lemmas;
#[cfg(test)]
mod tests;
mod words;

use num_bigint::BigUint;
use rustc_hash::{FxHashMap, FxHashSet};

use self::clauses::Clauses;
use self::gates::{Bit, Circuit};
use self::words::Bits;
use crate::fold::fold;
use crate::model::all_equal;
use crate::node::{Node, Op};
use crate::walk::reachable;
use crate::{Answer, Model, Moment, Term};

/// The memory cap: with its clauses, a gate takes about half a kilobyte.
const MAX_GATES: usize = 400_000;
/// The most bits that the words of all terms may hold.
const MAX_BITS: usize = 16 << 20;
const GATE_COST: f64 = 500.0;
/// What one call of CaDiCaL is charged at the least, in conflicts.
const CALL_COST: u64 = 4;

/// The circuit would pass the memory cap, or the deadline has passed.
pub(crate) struct Exceeded;

pub(crate) struct Sat {
    goal: Term,
    circuit: Circuit,
    /// Made at the first need, since the circuit alone often folds to a constant.
    clauses: Option<Clauses>,
    words: FxHashMap<Term, Bits>,
    bits: usize,
    variables: Vec<Term>,
    opaque: Vec<Term>,
    /// How many of the opaque terms have had their lemmas asserted.
    with_lemmas: usize,
    /// What each opaque term that has been revealed is tied to: its definition, or its own circuit.
    revealed: FxHashMap<Term, Option<Term>>,
    contradicted: bool,
    deadline: Moment,
}

/// The value of every gate in one of CaDiCaL's models.
struct Assignment(Vec<bool>);

impl Sat {
    pub fn new(goal: Term, deadline: Moment) -> Self {
        Self {
            goal,
            circuit: Circuit::new(),
            clauses: None,
            words: FxHashMap::default(),
            bits: 0,
            variables: Vec::new(),
            opaque: Vec::new(),
            with_lemmas: 0,
            revealed: FxHashMap::default(),
            contradicted: false,
            deadline,
        }
    }

    /// About how many nanoseconds it has taken to build the circuit and its clauses.
    pub fn building_cost(&self) -> f64 {
        GATE_COST * self.circuit.gates.len() as f64
    }

    /// Adds a condition that every model must meet.
    fn assume(&mut self, fact: Term) -> Result<(), Exceeded> {
        let bit = self.blast(fact)?[0];
        self.add_clause(&[bit]);
        Ok(())
    }

    fn add_clause(&mut self, bits: &[Bit]) {
        self.contradicted |= bits == [Bit::FALSE];
        if !self.contradicted && !bits.contains(&Bit::TRUE) {
            self.clauses.get_or_insert_with(Clauses::new).add(&self.circuit, bits);
        }
    }

    fn word(&self, term: Term) -> Bits {
        if !term.is_const() {
            return self.words[&term].clone();
        }
        let value = term.to_big().expect("a constant");
        (0..term.width()).map(|place| Bit::FALSE.negate_if(value.bit(place.into()))).collect()
    }

    fn reserve(&mut self, gates: usize, bits: usize) -> Result<(), Exceeded> {
        self.bits += bits;
        let late = gates > 16 && self.deadline.is_past();
        if late || self.circuit.gates.len() + gates > MAX_GATES || self.bits > MAX_BITS {
            Err(Exceeded)
        } else {
            Ok(())
        }
    }

    fn blast(&mut self, root: Term) -> Result<Bits, Exceeded> {
        for term in reachable(&[root], |term| !self.words.contains_key(&term)) {
            let node = term.node();
            let bits = match node.op {
                Op::Rest => Vec::new(),
                Op::Variable(_) => {
                    self.variables.push(term);
                    self.free_bits(term)?
                }
                _ if is_opaque(&node) => {
                    self.opaque.push(term);
                    self.free_bits(term)?
                }
                _ => self.circuit_of(&node)?,
            };
            self.words.insert(term, bits);
        }
        Ok(self.word(root))
    }

    fn free_bits(&mut self, term: Term) -> Result<Bits, Exceeded> {
        self.reserve(term.width() as usize, term.width() as usize)?;
        let facts = term.facts();
        let bit = |place| match place < 128 && (facts.possible ^ facts.ones) >> place & 1 == 0 {
            true => Bit::FALSE.negate_if(facts.ones >> place & 1 != 0),
            false => self.circuit.input(),
        };
        Ok((0..term.width()).map(bit).collect())
    }

    fn circuit_of(&mut self, node: &Node) -> Result<Bits, Exceeded> {
        let size = node.args[0].width().max(node.width) as usize;
        let gates = match node.op {
            Op::Mul | Op::UDiv | Op::URem | Op::UMulOverflows | Op::SMulOverflows => 2 * size * size,
            Op::Shl | Op::LShr | Op::AShr | Op::Ctpop | Op::Ctlz | Op::Cttz => {
                size * (size.ilog2() as usize + 2)
            }
            Op::Extract(_) => 0,
            _ => 3 * size,
        };
        self.reserve(gates, size)?;
        let [a, b, c] = node.args.map(|operand| self.word(operand));
        Ok(self.circuit.operation(node.op, node.width as usize, [&a, &b, &c]))
    }

    /// Looks for a model of the goal, and takes what it spends from `conflicts`. Unless it `reveals` them, it
    /// stops where it would need the circuits of opaque terms.
    pub fn solve(&mut self, reveals: bool, conflicts: &mut u64) -> Result<Answer, Exceeded> {
        let goal = self.goal;
        self.assume(goal)?;
        loop {
            if self.contradicted {
                return Ok(Answer::Unsat);
            }
            if *conflicts == 0 || self.deadline.is_past() {
                return Ok(Answer::Unknown);
            }
            let clauses = self.clauses.get_or_insert_with(Clauses::new);
            let (outcome, spent) = clauses.solve(*conflicts, self.deadline);
            *conflicts = conflicts.saturating_sub(spent + CALL_COST + self.circuit.gates.len() as u64 / 500);
            let assignment = match outcome {
                None => return Ok(Answer::Unknown),
                Some(false) => return Ok(Answer::Unsat),
                Some(true) => Assignment(self.circuit.simulate(|gate| clauses.value(gate))),
            };
            let model = self.model(&assignment);
            if model.eval(goal).is_true() {
                return Ok(Answer::Sat(model));
            }
            if !self.refine(&assignment, reveals)? {
                return Ok(Answer::Unknown);
            }
        }
    }

    fn value(&self, assignment: &Assignment, term: Term) -> Term {
        if term.is_const() {
            return term;
        }
        let digit = |bits: &[Bit]| {
            bits.iter()
                .rfold(0, |digit, bit| digit << 1 | u32::from(assignment.0[bit.gate()] != bit.is_negated()))
        };
        Term::big(term.width(), &BigUint::new(self.words[&term].chunks(32).map(digit).collect()))
    }

    fn values(&self, assignment: &Assignment, terms: &[Term]) -> Vec<Term> {
        terms.iter().map(|&term| self.value(assignment, term)).collect()
    }

    fn model(&self, assignment: &Assignment) -> Model {
        let mut model = Model::default();
        for &input in self.variables.iter().chain(self.opaque.iter().rev()) {
            match input.op() {
                Op::Variable(_) => model.set(input, self.value(assignment, input)),
                Op::Apply(_) => {
                    model.assign(
                        input,
                        self.values(assignment, &input.node().arguments()),
                        self.value(assignment, input),
                    );
                }
                _ => {}
            }
        }
        model
    }

    /// Rules out an assignment that is no model, and says whether it could.
    fn refine(&mut self, assignment: &Assignment, reveals: bool) -> Result<bool, Exceeded> {
        let mut facts = self.broken_congruences(assignment);
        if facts.is_empty() {
            facts = self.opaque[self.with_lemmas..].iter().flat_map(|&term| lemmas::about(term)).collect();
            facts.retain(|fact| !fact.is_true());
            self.with_lemmas = self.opaque.len();
        }
        if !facts.is_empty() {
            return facts.into_iter().try_for_each(|fact| self.assume(fact)).map(|()| true);
        }
        let is_wrong = |&term: &Term| {
            let node = term.node();
            !matches!(node.op, Op::Apply(_))
                && !self.revealed.contains_key(&term)
                && fold(&node.map(|x| self.value(assignment, x))) != self.value(assignment, term)
        };
        let mut wrong: Vec<Term> = self.opaque.iter().copied().filter(is_wrong).collect();
        let relevant = self.relevant(assignment, self.goal);
        if wrong.iter().any(|term| relevant.contains(term)) {
            wrong.retain(|term| relevant.contains(term));
        }
        // These only bring in their unsigned kin, which may well be congruent to what is there.
        let is_signed = |term: &Term| matches!(term.op(), Op::SDiv | Op::SRem);
        if wrong.iter().any(is_signed) {
            wrong.retain(is_signed);
        } else if !reveals {
            return Ok(false);
        }
        assert!(!wrong.is_empty(), "the circuits disagree with plain evaluation");
        wrong.into_iter().try_for_each(|term| self.reveal(term, assignment)).map(|()| true)
    }

    /// Instances of congruence that the assignment breaks.
    fn broken_congruences(&self, assignment: &Assignment) -> Vec<Term> {
        let mut first = FxHashMap::default();
        let mut broken = Vec::new();
        for &term in &self.opaque {
            let node = term.node();
            let mut arguments = node.arguments();
            let mut values = self.values(assignment, &arguments);
            if node.op.commutes() && values[0] > values[1] {
                arguments.swap(0, 1);
                values.swap(0, 1);
            }
            let (other, others) =
                first.entry((node.op, node.width, values)).or_insert((term, arguments.clone()));
            if self.value(assignment, *other) != self.value(assignment, term) {
                broken.push(all_equal(&arguments, others).implies(term.equals(*other)));
            }
        }
        broken
    }

    /// The terms on which the assignment's claim to be a model rests.
    fn relevant(&self, assignment: &Assignment, goal: Term) -> FxHashSet<Term> {
        let (mut found, mut pending) = (FxHashSet::default(), vec![goal]);
        while let Some(term) = pending.pop() {
            if term.is_const() || !found.insert(term) {
                continue;
            }
            pending.extend(self.revealed.get(&term).copied().flatten());
            let holds = |term| self.value(assignment, term).is_true();
            match term.view() {
                (Op::Select, [c, a, b]) => pending.extend([c, if holds(c) { a } else { b }]),
                (op @ (Op::And | Op::Or), [a, b, _])
                    if term.width() == 1 && holds(term) == (op == Op::Or) =>
                {
                    pending.push(if holds(a) == holds(term) { a } else { b });
                }
                _ => pending.extend(term.node().operands()),
            }
        }
        found
    }

    /// Ties an opaque term to its meaning.
    fn reveal(&mut self, term: Term, assignment: &Assignment) -> Result<(), Exceeded> {
        let node = term.node();
        let definition = lemmas::definition(&node);
        let meaning = match (definition, node.op) {
            (Some(definition), _) => self.blast(definition)?,
            // Too large to spell out, so it is learnt one point at a time.
            (None, Op::Float(..)) => {
                let point = node.map(|operand| self.value(assignment, operand));
                let (here, result) =
                    (all_equal(node.operands(), point.operands()), term.equals(fold(&point)));
                return self.assume(here.implies(result));
            }
            (None, _) => self.circuit_of(&node)?,
        };
        self.revealed.insert(term, definition);
        for (free, bit) in self.word(term).into_iter().zip(meaning) {
            self.add_clause(&[free, !bit]);
            self.add_clause(&[!free, bit]);
        }
        Ok(())
    }
}

fn is_opaque(node: &Node) -> bool {
    let [a, b, _] = node.args;
    match node.op {
        Op::Apply(_) | Op::Float(..) | Op::SDiv | Op::SRem => true,
        // A constant with few runs of ones makes few rows.
        Op::Mul if b.is_const() => (b ^ b.shl(b.like(1))).ctpop().ugt(b.like(6)).is_true() && a.width() > 8,
        Op::Mul | Op::UDiv | Op::URem | Op::UMulOverflows | Op::SMulOverflows => a.width() > 4,
        _ => false,
    }
}
