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
        let cases = cases::split(goal, &sampler).into_iter();
        for mut case in cases.flat_map(|case| case.halves().map_or(vec![case], Vec::from)) {
            match case.advance([100, 1600][rng.usize(..2)], &mut Effort::new(&budget())) {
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
    let [m, x, y] = integers(32);
    let sum = format.add(format.from_int(m, true), format.from_int(n, true));
    assert_valid(sum.equals(format.from_int(m.sext(64) + n.sext(64), true)));
    let single = Format::Single;
    let quotient = format.div(single.convert(x, format), single.convert(y, format));
    assert_valid(format.convert(quotient, single).equals(single.div(single.negate(x), single.negate(y))));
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

/// Claims about products and quotients of the kind that an optimizer rests on.
fn optimizer_claims() -> Vec<Term> {
    let width = 32;
    let [x, y, z] = integers(width);
    let k = |value| x.like(value);
    let (nuw, nsw) = (|a: Term, b| !a.umul_overflows(b), |a: Term, b| !a.smul_overflows(b));
    let (power, in_range) = (k(1).shl(y), y.ult(k(width.into())));
    let divides = |a: Term, b: Term| b.is_nonzero() & !(a.equals(Term::signed_min(width)) & b.equals(k(-1)));
    let wide = 2 * width;
    vec![
        (nuw(x, y) & y.is_nonzero()).implies((x * y).udiv(y).equals(x)),
        (nsw(x, y) & divides(x * y, y)).implies((x * y).sdiv(y).equals(x)),
        nuw(x, y).implies((x * y).urem(y).is_zero()),
        nsw(x, y).implies((x * y).srem(y).is_zero()),
        nuw(x, k(1200)).implies((x * k(1200)).udiv(k(100)).equals(x * k(12))),
        nsw(x, k(1200)).implies((x * k(1200)).sdiv(k(-100)).equals(x * k(-12))),
        nuw(x, k(100)).implies((x * k(100)).udiv(k(1200)).equals(x.udiv(k(12)))),
        nsw(x, k(100)).implies((x * k(100)).sdiv(k(1200)).equals(x.sdiv(k(12)))),
        x.sdiv(k(1234)).sdiv(k(-567)).equals(x.sdiv(k(-1234 * 567))),
        x.lshr(k(5)).udiv(k(12345)).equals(x.udiv(k(12345 << 5))),
        x.udiv(k(12345)).lshr(k(5)).equals(x.udiv(k(12345 << 5))),
        in_range.implies(x.udiv(power).equals(x.lshr(y))),
        in_range.implies(x.urem(power).equals(x & (power - k(1)))),
        (k(8).shl(y).is_nonzero()).implies(x.udiv(k(8).shl(y)).equals(x.lshr(y + k(3)))),
        x.sdiv(k(54321)).slt(k(-777)).equals(x.slt(k(-777 * 54321 - 54320))),
        x.udiv(k(54321)).equals(k(777)).equals((x - k(777 * 54321)).ult(k(54321))),
        x.sdiv(k(54321)).equals(k(777)).equals((x - k(777 * 54321)).ult(k(54321))),
        x.is_nonzero().implies(k(1_000_000).udiv(x).ugt(k(999)).equals(x.ult(k(1001)))),
        nsw(x, k(54321)).implies((x * k(54321)).slt(k(1_000_000)).equals(x.slt(k(19)))),
        nuw(x, k(54321)).implies((x * k(54321)).ult(k(1_000_000)).equals(x.ult(k(19)))),
        (nuw(x, z) & nuw(y, z) & z.is_nonzero()).implies((x * z).ult(y * z).equals(x.ult(y))),
        (nsw(x, z) & nsw(y, z) & z.is_nonzero()).implies((x * z).equals(y * z).equals(x.equals(y))),
        (x.urem(y).is_zero() & y.is_nonzero()).implies((x.udiv(y) * y).equals(x)),
        x.srem(k(1000)).is_zero().implies((x.sdiv(k(1000)) * k(3000)).equals(x * k(3))),
        (!x.is_negative() & y.sgt(k(0))).implies(x.sdiv(y).equals(x.udiv(y))),
        x.differs(Term::signed_min(width)).implies((-x).sdiv(k(777)).equals(x.sdiv(k(-777)))),
        x.is_nonzero().implies((x * y).udiv(x).differs(y).equals(x.umul_overflows(y))),
        x.is_nonzero().implies(k(-1).udiv(x).ult(y).equals(x.umul_overflows(y))),
        (x.zext(wide) * y.zext(wide)).ugt(k(-1).zext(wide)).equals(x.umul_overflows(y)),
        (x.sext(wide) * y.sext(wide)).differs((x * y).sext(wide)).equals(x.smul_overflows(y)),
        (nsw(x, k(321)) & nsw(x * k(321), k(-77))).implies(nsw(x, k(-77 * 321))),
        (nsw(-x, -y) & nsw(x, k(-1)) & nsw(y, k(-1))).implies(nsw(x, y)),
        x.urem(k(1200)).urem(k(100)).equals(x.urem(k(100))),
        divides(x, y).implies((x.sext(wide).sdiv(y.sext(wide))).equals(x.sdiv(y).sext(wide))),
        nuw(x.udiv(y), y),
        divides(x, y).implies(nsw(x.sdiv(y), y)),
        (x.urem(k(10)) + x.udiv(k(10)).urem(k(7)) * k(10)).equals(x.urem(k(70))),
        (x.ctpop() + (!x).ctpop()).equals(k(width.into())),
        ((x & y).ctpop() + (x | y).ctpop()).equals(x.ctpop() + y.ctpop()),
        x.ctpop().ult(k(2)).equals((x & (x - k(1))).is_zero()),
        ((x - k(1)) & !x).ctpop().equals(x.cttz()),
        (x.magnitude() * x.magnitude()).equals(x * x),
        (x.shl(y) + z.shl(y)).equals((x + z).shl(y)),
        (x.ult(y).select(x, y) * x.ult(y).select(y, x)).equals(x * y),
        (x * (y & k(1))).equals(y.bit(0).select(x, k(0))),
        (x * y.lshr(k(i64::from(width) - 1))).equals(x & y.ashr(k(i64::from(width) - 1))),
    ]
}

#[test]
fn what_optimizers_rest_on_is_proved() {
    optimizer_claims().into_iter().for_each(assert_valid);
}
