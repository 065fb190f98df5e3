use super::{Batch, Tape, Values};
use crate::fold::fold;
use crate::node::Node;
use crate::testing::{FORMATS, constant, every_float_operation, every_operation, for_seeds};
use crate::{Hint, InstructionSet, Term, count_models};

/// Runs nodes of one shape, one in each lane, on every instruction set.
fn check_lanes(nodes: &[Node], constant_second: bool) {
    let mut index = 0;
    let open = nodes[0].map(|value| {
        index += 1;
        if constant_second && index == 2 { value } else { Term::variable(value.width(), Hint::Int) }
    });
    let root = open.build();
    let tape = Tape::new(&[&[root], open.operands()].concat());
    for set in InstructionSet::available() {
        let mut batch = Batch::new(&tape, nodes.len()).on(set);
        for (lane, node) in nodes.iter().enumerate() {
            for (&variable, &value) in
                open.operands().iter().zip(node.operands()).filter(|pair| !pair.0.is_const())
            {
                batch.set(tape.place(variable).unwrap(), lane, value);
            }
        }
        batch.run(&tape);
        for (lane, mut node) in nodes.iter().copied().enumerate() {
            node.args[1] = if constant_second { nodes[0].args[1] } else { node.args[1] };
            assert_eq!(batch.get(tape.place(root).unwrap(), lane), fold(&node), "{node:?} on {set:?}");
        }
    }
}

fn check_each_operation(lanes: &[Vec<Node>]) {
    for operation in 0..lanes[0].len() {
        let nodes: Vec<Node> = lanes.iter().map(|nodes| nodes[operation]).collect();
        check_lanes(&nodes, false);
        check_lanes(&nodes, true);
    }
}

#[test]
fn lanes_agree_with_folding_at_small_widths() {
    for width in 1..=5 {
        let number = |value| Term::constant(width, value);
        let lane = |n: u64| every_operation(number(n), number(n >> width), Term::bool(n.is_multiple_of(3)));
        check_each_operation(&(0..1 << (2 * width)).map(lane).collect::<Vec<_>>());
    }
}

#[test]
fn lanes_agree_with_folding_in_every_word() {
    for_seeds(1, |rng| {
        for width in [7, 8, 9, 16, 24, 31, 32, 33, 63, 64, 65, 128, 136] {
            let lane =
                |_| every_operation(constant(rng, width), constant(rng, width), Term::bool(rng.bool()));
            check_each_operation(&(0..128).map(lane).collect::<Vec<_>>());
        }
    });
}

#[test]
fn float_lanes_agree_with_folding() {
    for_seeds(1, |rng| {
        let mut values = Values::new(&Tape::new(&[]), rng.u64(..));
        for format in FORMATS {
            check_each_operation(
                &(0..128).map(|_| every_float_operation(format, &mut values)).collect::<Vec<_>>(),
            );
        }
    });
}

#[test]
fn exhaustion_meets_every_input_once() {
    let [a, b, c] = [5, 11, 3].map(|width| Term::variable(width, Hint::Int));
    let goal = (a.zext(11) + c.zext(11)).ult(b);
    let sums = (0..32).flat_map(|a| (0..8).map(move |c| a + c));
    for set in InstructionSet::available() {
        assert_eq!(count_models(goal, set), Some(sums.clone().map(|sum| 2047 - sum).sum()));
    }
}
