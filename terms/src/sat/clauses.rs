//! CaDiCaL, fed with just those gates that the assertions depend on.

use super::gates::{Bit, Circuit, Gate};
use crate::Moment;

/// Stops the search at the deadline, and counts its conflicts by the clauses that they teach.
struct Watch {
    deadline: Moment,
    conflicts: u64,
}

impl cadical::Callbacks for Watch {
    fn terminate(&mut self) -> bool {
        self.deadline.is_past()
    }

    fn max_length(&self) -> i32 {
        i32::MAX
    }

    fn learn(&mut self, _: &[i32]) {
        self.conflicts += 1;
    }
}

pub(super) struct Clauses {
    solver: cadical::Solver<Watch>,
    /// CaDiCaL's variable for each gate, or zero.
    variables: Vec<i32>,
    count: i32,
}

impl Clauses {
    pub fn new() -> Self {
        let mut solver = cadical::Solver::new();
        solver.add_clause([-1]);
        Self { solver, variables: vec![1], count: 1 }
    }

    fn literal(&self, bit: Bit) -> i32 {
        if bit.is_negated() { -self.variables[bit.gate()] } else { self.variables[bit.gate()] }
    }

    /// Asserts that one of `bits` holds.
    pub fn add(&mut self, circuit: &Circuit, bits: &[Bit]) {
        self.define(circuit, bits);
        let literals: Vec<i32> = bits.iter().map(|&bit| self.literal(bit)).collect();
        self.solver.add_clause(literals);
    }

    /// Gives a variable and clauses to each gate below `bits` that has none yet.
    fn define(&mut self, circuit: &Circuit, bits: &[Bit]) {
        self.variables.resize(circuit.gates.len(), 0);
        let (mut new, mut pending) = (Vec::new(), bits.to_vec());
        while let Some(bit) = pending.pop() {
            if self.variables[bit.gate()] == 0 {
                self.variables[bit.gate()] = -1;
                new.push(bit.gate());
                pending.extend(circuit.gates[bit.gate()].inputs());
            }
        }
        new.sort_unstable();
        if new.len() > self.count as usize {
            self.solver.reserve(self.count + new.len() as i32);
        }
        for gate in new {
            self.count += 1;
            self.variables[gate] = self.count;
            let inputs = circuit.gates[gate].inputs();
            let [a, b, c] = std::array::from_fn(|i| inputs.get(i).map_or(0, |&bit| self.literal(bit)));
            let x = self.count;
            let clauses: &[&[i32]] = match circuit.gates[gate] {
                Gate::Input => &[],
                Gate::And(_) => &[&[-x, a], &[-x, b], &[x, -a, -b]],
                Gate::Xor(_) => &[&[-x, a, b], &[-x, -a, -b], &[x, -a, b], &[x, a, -b]],
                Gate::Mux(_) => {
                    &[&[-x, -a, b], &[x, -a, -b], &[-x, a, c], &[x, a, -c], &[-x, b, c], &[x, -b, -c]]
                }
                Gate::Majority(_) => {
                    &[&[-x, a, b], &[-x, a, c], &[-x, b, c], &[x, -a, -b], &[x, -a, -c], &[x, -b, -c]]
                }
            };
            for clause in clauses {
                self.solver.add_clause(clause.iter().copied());
            }
        }
    }

    /// Whether the assertions can all hold, and how many conflicts it took to find out.
    pub fn solve(&mut self, conflicts: u64, deadline: Moment) -> (Option<bool>, u64) {
        self.solver.set_callbacks(Some(Watch { deadline, conflicts: 0 }));
        self.solver
            .set_limit("conflicts", conflicts.try_into().unwrap_or(i32::MAX))
            .expect("a limit of CaDiCaL");
        let outcome = self.solver.solve();
        let learnt = self.solver.get_callbacks().map_or(0, |watch| watch.conflicts);
        (outcome, if outcome.is_some() { learnt } else { conflicts })
    }

    /// The value of an input in the model that was just found.
    pub fn value(&self, gate: usize) -> bool {
        self.variables
            .get(gate)
            .is_some_and(|&variable| variable != 0 && self.solver.value(variable) == Some(true))
    }
}
