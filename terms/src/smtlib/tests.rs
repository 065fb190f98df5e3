use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::time::Duration;

use super::{Solver, ask};
use crate::float::FloatOp;
use crate::fold::fold;
use crate::lanes::{Tape, Values};
use crate::node::{Node, Op};
use crate::testing::{FORMATS, budget, constant, every_float_operation, every_operation, for_seeds};
use crate::{Answer, Budget, Format, Function, Hint, Term, solve};

struct Canned(&'static str);

impl Solver for Canned {
    fn run(&self, _: &str, _: Duration) -> Option<String> {
        Some(self.0.into())
    }
}

#[test]
fn a_reply_counts_only_if_it_is_plain_and_its_model_holds() {
    let x = Term::variable(64, Hint::Int);
    let goal = (x * x * x).equals(x.like(0x1_0001 * 0x1_0001 * 0x1_0001));
    let with = |reply| {
        solve(
            goal,
            &Budget { samples: 0, conflicts: Some(0), external: Some(Arc::new(Canned(reply))), ..budget() },
        )
    };
    for reply in [
        "sat\n((t0 #x0000000000010001))",
        "\u{feff}sat\r\n((t0 (_ bv65537 64)))",
        "sat ((t0 #b10000000000000001))",
    ] {
        assert!(matches!(with(reply), Answer::Sat(model) if model.eval(x) == x.like(0x1_0001)), "{reply}");
    }
    assert!(matches!(with("unsat\n(error \"no model\")"), Answer::Unsat));
    for reply in
        ["", "unknown", "sat", "sat ((t0 #x02))", "sat ((t0 #xzz))", "(error \"no such sort\")\nunsat"]
    {
        assert!(matches!(with(reply), Answer::Unknown), "{reply}");
    }
}

struct Z3;

impl Solver for Z3 {
    fn run(&self, script: &str, _: Duration) -> Option<String> {
        let mut z3 = Command::new("z3");
        let mut child =
            z3.args(["-in", "-T:60"]).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
        String::from_utf8(child.wait_with_output().unwrap().stdout).ok()
    }
}

/// Has Z3 confirm the value of each node, over variables that are tied to its constant operands.
fn assert_z3_agrees(nodes: &[Node]) {
    let (mut tied, mut agree) = (Term::TRUE, Term::TRUE);
    for node in nodes {
        let open = node.map(|value| {
            let variable = Term::variable(value.width(), Hint::Int);
            tied &= variable.equals(value);
            variable
        });
        agree &= open.build().equals(fold(node));
    }
    let deadline = budget().deadline;
    assert!(matches!(ask(&Z3, tied & !agree, &[], deadline), Answer::Unsat), "{nodes:#?}");
    assert!(
        matches!(ask(&Z3, tied & agree, &[], deadline), Answer::Sat(model) if model.eval(tied).is_true())
    );
}

#[test]
#[ignore = "needs z3"]
fn z3_gives_each_operation_our_meaning() {
    for_seeds(16, |rng| {
        let width = [1, 3, 8, 16][rng.usize(..4)];
        assert_z3_agrees(&every_operation(
            constant(rng, width),
            constant(rng, width),
            Term::bool(rng.bool()),
        ));
    });
}

#[test]
#[ignore = "needs z3"]
fn z3_gives_each_float_operation_our_meaning() {
    for_seeds(2, |rng| {
        let mut values = Values::new(&Tape::new(&[]), rng.u64(..));
        for format in FORMATS {
            let mut nodes = every_float_operation(format, &mut values);
            // Z3 spells a remainder out over the whole range of exponents. `x86_fp80` is written as our own
            // circuits, which other tests check and which Z3 4.8 takes minutes to read.
            nodes.retain(|node| match node.op {
                Op::Float(FloatOp::Rem, _) => format == Format::Half,
                Op::Float(op, Format::X87) => op == FloatOp::Convert(Format::Double),
                _ => true,
            });
            nodes.chunks(10).for_each(assert_z3_agrees);
        }
    });
}

#[test]
#[ignore = "needs z3"]
fn z3_reads_functions_and_quantifiers() {
    let ([x, y], f) = ([(); 2].map(|()| Term::variable(8, Hint::Int)), Function::new(8, Hint::Int));
    let deadline = budget().deadline;
    let goal = f.apply(&[x, x.like(1), y, y]).ult(f.apply(&[y, y.like(1), x, x])) & f.apply(&[]).equals(x);
    assert!(matches!(ask(&Z3, goal, &[], deadline), Answer::Sat(model) if model.eval(goal).is_true()));
    assert!(matches!(ask(&Z3, (y * y.like(3)).differs(x), &[vec![y]], deadline), Answer::Unsat));
    let odd = ask(&Z3, (y + y).differs(x), &[vec![y]], deadline);
    assert!(matches!(odd, Answer::Sat(model) if model.eval(x.bit(0)).is_true()));
}
