use super::gates::{Bit, Circuit};
use super::{Sat, lemmas};
use crate::fold::fold;
use crate::node::{Node, Op};
use crate::testing::{
    Program, assignments, budget, constant, every_operation, for_seeds, is_satisfiable, model,
};
use crate::{Answer, Hint, Term};

/// Checks the circuit of `node`. The bits in `fixed` are wired as constants, and the others are inputs.
fn check_circuit(node: &Node, fixed: [u64; 3]) {
    let (mut circuit, mut inputs) = (Circuit::new(), vec![false]);
    let [a, b, c] = [0, 1, 2].map(|index| {
        let bits = (0..node.args[index].width()).map(|place| {
            let value = node.args[index].bit(place).is_true();
            if fixed[index] >> (place % 64) & 1 != 0 {
                return Bit::FALSE.negate_if(value);
            }
            inputs.push(value);
            circuit.input()
        });
        bits.collect::<Vec<Bit>>()
    });
    let result = circuit.operation(node.op, node.width as usize, [&a, &b, &c]);
    let values = circuit.simulate(|gate| inputs[gate]);
    let bits = result.iter().map(|bit| Term::bool(values[bit.gate()] != bit.is_negated()));
    assert_eq!(bits.reduce(|low, high| high.concat(low)), Some(fold(node)), "{node:?} with {fixed:?} fixed");
}

fn with_circuits(a: Term, b: Term, c: bool) -> impl Iterator<Item = Node> {
    every_operation(a, b, Term::bool(c)).into_iter().filter(|node| !matches!(node.op, Op::SDiv | Op::SRem))
}

#[test]
fn every_circuit_is_right_at_small_widths() {
    for width in 1..=5 {
        for (a, b) in (0..1 << width).flat_map(|a| (0..1 << width).map(move |b| (a, b))) {
            for node in with_circuits(Term::constant(width, a), Term::constant(width, b), (a + b) % 2 == 0) {
                [[0, 0, 0], [0, !0, 0], [!0, 0, 0]].into_iter().for_each(|fixed| check_circuit(&node, fixed));
            }
        }
    }
}

#[test]
fn every_circuit_is_right_on_samples_at_large_widths() {
    for_seeds(200, |rng| {
        let width = [7, 8, 13, 16, 24, 32, 33, 72][rng.usize(..8)];
        for node in with_circuits(constant(rng, width), constant(rng, width), rng.bool()) {
            check_circuit(&node, [(); 3].map(|()| [0, !0, rng.u64(..)][rng.usize(..3)]));
        }
    });
}

#[test]
fn lemmas_and_definitions_hold() {
    for_seeds(1, |rng| {
        for width in [1, 2, 3, 4, 8, 64] {
            let inputs = [(); 2].map(|()| Term::variable(width, Hint::Int));
            for node in every_operation(inputs[0], inputs[1], Term::TRUE) {
                let term = node.build();
                let defined = lemmas::definition(&term.node()).map(|definition| definition.equals(term));
                let claim = Term::all(lemmas::about(term).into_iter().chain(defined));
                for values in assignments(rng, &inputs) {
                    assert!(model(&inputs, &values).eval(claim).is_true(), "{node:?} at {values:?}");
                }
            }
        }
    });
}

#[test]
fn lemmas_hold_whatever_the_operands_are_made_of() {
    for_seeds(1500, |rng| {
        let width = rng.u32(2..4);
        let program = Program::random(rng, width, 10);
        let claim = Term::all(program.terms().into_iter().flat_map(lemmas::about));
        assert!(!is_satisfiable(!claim), "{program:#?}");
    });
}

#[test]
fn the_solver_agrees_with_brute_force() {
    for_seeds(300, |rng| {
        let width = rng.u32(3..7);
        let program = Program::random(rng, width, 14);
        let goal = program.goal(rng);
        match Sat::new(goal, budget().deadline).solve(true, &mut 1_000_000) {
            Ok(Answer::Sat(model)) => assert!(model.eval(goal).is_true()),
            Ok(Answer::Unsat) => assert!(!is_satisfiable(goal), "{goal:?}"),
            _ => panic!("{goal:?} is left open"),
        }
    });
}
