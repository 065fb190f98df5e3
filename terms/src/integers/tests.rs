use super::refutes;
use crate::lanes::Tape;
use crate::solve::Effort;
use crate::testing::{Program, assignments, budget, for_seeds, is_satisfiable, model};
use crate::{Budget, Hint, Term};

fn is_refuted(goal: Term) -> bool {
    refutes(goal, &Tape::new(&[goal]), &mut Effort::new(&Budget { conflicts: Some(200), ..budget() }))
}

#[test]
fn only_what_never_holds_is_refuted() {
    let mut refuted = 0;
    for_seeds(1500, |rng| {
        let width = rng.u32(2..6);
        let program = Program::random(rng, width, 10);
        let [x, y] = [program.inputs[0], program.inputs[1]];
        let product = [x * y, x.udiv(y), x.srem(y), x.sdiv(x.like(3))][rng.usize(..4)];
        let goal = program.goal(rng) & product.differs(x.like(rng.i64(..)));
        if is_refuted(goal) {
            refuted += 1;
            assert!(!is_satisfiable(goal), "{goal:.9?}");
        }
    });
    assert!(refuted > 50);
}

/// With the inputs pinned, any wrong statement about an operation is a contradiction.
#[test]
fn no_true_value_is_refuted() {
    for_seeds(500, |rng| {
        let width = [2, 3, 4, 8, 32, 62, 64, 126, 128][rng.usize(..9)];
        let program = Program::random(rng, width, 5);
        let (terms, free) = (program.terms(), Term::variable(8, Hint::Int));
        let points = assignments(rng, &program.inputs);
        for _ in 0..4 {
            let model = model(&program.inputs, &points[rng.usize(..points.len())]);
            let pinned = program.inputs.iter().chain(&terms).map(|&term| match rng.u8(..4) {
                0 => term.ule(model.eval(term)),
                1 => term.sge(model.eval(term)),
                _ => term.equals(model.eval(term)),
            });
            let goal = Term::all(pinned) & (free * free).is_zero();
            assert!(!is_refuted(goal), "{goal:.9?}");
        }
    });
}
