use std::rc::Rc;
use std::time::Duration;

use super::{Effort, cases, polynomial};
use crate::lanes::{Sampler, Tape};
use crate::testing::{Program, assignments, budget, for_seeds, is_satisfiable, model};
use crate::{Answer, Budget, Format, Function, Hint, Term, sample, simplify_model, solve};

fn integers<const N: usize>(width: u32) -> [Term; N] {
    [(); N].map(|()| Term::variable(width, Hint::Int))
}

#[track_caller]
fn assert_valid(claim: Term) {
    let answer = solve(!claim, &Budget { conflicts: Some(50_000), samples: 1000, ..budget() });
    assert!(matches!(answer, Answer::Unsat), "{answer:?} for {claim:?}");
}

#[test]
fn every_route_agrees_with_brute_force() {
    for_seeds(400, |rng| {
        let program = Program::random(rng, 3, 16);
        let goal = program.goal(rng);
        if goal.is_const() {
            return;
        }
        let expected = is_satisfiable(goal);
        assert_eq!(matches!(solve(goal, &budget()), Answer::Sat(_)), expected, "{goal:?}");

        let mut sampler = Sampler::new(Rc::new(Tape::new(&[goal])), goal, 0);
        sampler.advance();
        let mut found = false;
        for mut case in cases::split(goal, &sampler) {
            match case.advance(100, &mut Effort::new(&budget())) {
                Answer::Sat(model) => {
                    assert!(model.eval(goal).is_true(), "{goal:?}");
                    found = true;
                }
                answer => assert!(matches!(answer, Answer::Unsat), "{goal:?}"),
            }
        }
        assert_eq!(found, expected, "{goal:?}");
    });
}

#[test]
fn equal_normal_forms_have_equal_values() {
    let mut matches = 0;
    for_seeds(1500, |rng| {
        let width = rng.u32(2..4);
        let program = Program::random(rng, width, 14);
        let mut terms = program.terms();
        terms.sort_unstable();
        terms.dedup();
        let tests = terms.iter().filter(|term| term.width() == 1 && !term.is_const());
        let facts: Vec<Term> =
            tests.take(rng.usize(..3)).map(|&test| test ^ Term::bool(rng.bool())).collect();
        let pairs = terms.iter().enumerate().flat_map(|(i, &a)| terms[..i].iter().map(move |&b| (a, b)));
        for (a, b) in pairs.filter(|&(a, b)| a.width() == b.width() && polynomial::are_equal(a, b, &facts)) {
            matches += 1;
            let differ = Term::all(facts.iter().copied()) & a.differs(b);
            assert!(!is_satisfiable(differ), "{a:?} and {b:?} under {facts:?}");
        }
    });
    assert!(matches > 20);
}

#[test]
fn normal_forms_keep_every_value() {
    for_seeds(1500, |rng| {
        let width = rng.u32(2..4);
        let program = Program::random(rng, width, 12);
        let terms = program.terms();
        let tests = terms.iter().filter(|term| term.width() == 1 && !term.is_const());
        let facts: Vec<Term> = tests.take(rng.usize(..3)).map(|&test| !test).collect();
        let mut claims = vec![Term::all(facts.iter().copied())];
        claims.extend(terms.iter().map(|&term| term.equals(polynomial::normal_form(term, &facts))));
        for values in assignments(rng, &program.inputs) {
            let mut truths = claims.clone();
            model(&program.inputs, &values).eval_all(&mut truths);
            assert!(truths[0].is_false() || truths.iter().all(|truth| truth.is_true()), "{program:#?}");
        }
    });
}

#[test]
fn wide_arithmetic_is_proved() {
    let [x, y, z] = integers(64);
    assert_valid((x * (y + z)).equals(z * x + y * x));
    assert_valid(((x + y) * (x - y)).equals(x * x - y * y));
    assert_valid(((x * y) * z).equals(x * (y * z)));
    assert_valid((x.shl(z) * y).equals((x * y).shl(z)));
    assert_valid((x.udiv(y) * y + x.urem(y)).equals(x));
    assert_valid(((x | y) * (x & y) + (x & !y) * (!x & y)).equals(x * y));
    assert_valid((x * y).trunc(32).equals(x.trunc(32) * y.trunc(32)));
    assert_valid(x.smul_overflows(y) | (x * y).sext(128).equals(x.sext(128) * y.sext(128)));
    assert_valid(x.urem(y).ule(x));
    assert_valid(x.sadd_overflows(z) | y.sadd_overflows(z) | (x + z).slt(y + z).equals(x.slt(y)));
}

#[test]
fn an_inner_equivalence_carries_through_products() {
    let [x, y, z] = integers(64);
    let rest = |start: Term| (0..6).fold(start, |value, _| (value * z).udiv(y) ^ value.ctpop());
    let average = (x & y) + (x ^ y).lshr(x.like(1));
    assert_valid(rest(average).equals(rest((x.zext(65) + y.zext(65)).extract(1, 64))));
}

#[test]
fn the_one_input_in_two_to_the_64_is_found() {
    let [x] = integers(64);
    let mix = |x: Term| (x ^ x.lshr(x.like(13))) + x.shl(x.like(7));
    let goal = mix(x).equals(mix(x.like(0x1234_5678_9abc_def0)));
    assert!(matches!(solve(goal, &budget()), Answer::Sat(model) if model.eval(goal).is_true()));
}

#[test]
fn functions_are_congruent() {
    for width in [2, 64] {
        let ([x, y], f) = (integers(width), Function::new(width, Hint::Int));
        assert_valid((x.ule(y) & y.ule(x)).implies(f.apply(&[x]).equals(f.apply(&[y]))));
        assert!(matches!(solve(f.apply(&[x]).differs(f.apply(&[y])), &budget()), Answer::Sat(_)));
    }
}

#[test]
fn float_signs_classes_and_conversions_are_proved() {
    let format = Format::Double;
    let [x, y] = [(); 2].map(|()| Term::variable(64, Hint::Float(format)));
    assert_valid(!format.less(format.mul(x, x), x.like(0)));
    assert_valid(!(format.less(x, y) & format.less(y, x)));
    let [n] = integers(32);
    assert_valid(format.to_int(format.from_int(n, true), 32, true).equals(n));
}

#[test]
fn budgets_end_a_hard_search() {
    let [x, y] = integers(32);
    let factors = (x.zext(64) * y.zext(64)).equals(Term::constant(64, 0x7fff_ffff_ffff_ffe7));
    for budget in [
        Budget { conflicts: Some(0), samples: 1000, ..budget() },
        Budget { conflicts: Some(500), samples: 1000, ..budget() },
        Budget::within(Duration::from_millis(20)),
    ] {
        assert!(matches!(solve(factors, &budget), Answer::Unknown));
    }
}

#[test]
fn a_circuit_past_the_memory_cap_is_not_built() {
    let [x, y] = integers(2048);
    let goal = x.udiv(y).udiv(x).ugt(x.like(2)) & x.is_nonzero() & y.is_nonzero() | (x * x).bit(1);
    assert!(matches!(solve(goal, &Budget { samples: 16, ..budget() }), Answer::Unknown));
}

#[test]
fn models_get_simple() {
    let ([x, y], flag) = (integers(32), Term::variable(1, Hint::Flag));
    let goal = flag | x.equals(y) & x.sgt(x.like(1));
    let start = model(&[x, y, flag], &[x.like(0x1234_5678), y.like(-77), Term::TRUE]);
    let simple = simplify_model(goal, start, &budget());
    assert_eq!([x, y, flag].map(|variable| simple.eval(variable)), [x.like(2), y.like(2), Term::FALSE]);
}

#[test]
fn counts_are_exact_where_inputs_are_few_and_steered_where_not() {
    let [x, y] = integers(4);
    let counts = sample(&[x.ult(y), Term::TRUE], &budget());
    assert_eq!((counts.inputs, counts.hits), (256, vec![120, 256]));
    let [x, y] = integers(64);
    let counts =
        sample(&[(x * x.like(77) + y).equals(x.like(123_456_789))], &Budget { samples: 512, ..budget() });
    assert!(counts.inputs == 512 && counts.hits[0] > 0);
}
