use crate::fold::{fold, fold_big};
use crate::node::Op;
use crate::testing::{Program, assignments, constant, every_operation, for_seeds, model};
use crate::{Function, Hint, Term, live_terms, scope, substitute_undef};

fn check_rules(widths: &[u32], programs: u64) {
    for_seeds(programs, |rng| {
        let width = widths[rng.usize(..widths.len())];
        let program = Program::random(rng, width, 14);
        let terms = program.terms();
        for values in assignments(rng, &program.inputs) {
            let mut simplified = terms.clone();
            model(&program.inputs, &values).eval_all(&mut simplified);
            for (step, plain) in program.run(&values).into_iter().enumerate() {
                assert_eq!(simplified[step], plain, "{:?} at {values:?} in {program:#?}", terms[step]);
            }
        }
    });
}

#[test]
fn rules_keep_every_value_at_small_widths() {
    check_rules(&[1, 2, 2, 3, 3], 8000);
    check_rules(&[4], 400);
}

#[test]
fn rules_keep_values_at_large_widths() {
    check_rules(&[8, 16, 32, 64, 65, 128, 136], 1500);
}

#[test]
fn words_and_big_numbers_fold_alike() {
    for_seeds(1500, |rng| {
        let width = [1, 2, 3, 8, 31, 32, 63, 64, 65, 127, 128][rng.usize(..11)];
        for node in every_operation(constant(rng, width), constant(rng, width), Term::TRUE) {
            assert!(node.op == Op::Select || fold(&node) == fold_big(&node), "{node:?}");
        }
    });
}

#[test]
fn entailment_is_sound() {
    for_seeds(1500, |rng| {
        let program = Program::random(rng, 1, 10);
        let terms: Vec<Term> = program.terms().into_iter().filter(|term| term.width() == 1).collect();
        for values in assignments(rng, &program.inputs) {
            let mut truth = terms.clone();
            model(&program.inputs, &values).eval_all(&mut truth);
            for (i, j) in (0..terms.len()).flat_map(|i| (0..terms.len()).map(move |j| (i, j))) {
                assert!(truth[i].implies(truth[j]).is_true() || !terms[i].entails(terms[j]));
            }
        }
    });
}

#[test]
fn guards_rejoin() {
    let [g, c, d] = [(); 3].map(|()| Term::variable(1, Hint::Int));
    assert_eq!(g & c | g & !c, g);
    assert_eq!(g & c & d | g & !c | g & c & !d, g);
    assert!((g & c & d).entails(d & g) && (g & c).entails(c | d) && !g.entails(g & c));
}

#[test]
fn bytes_rejoin() {
    let (x, small) = (Term::variable(64, Hint::Int), Term::variable(16, Hint::Int));
    for word in [x, !x, x & x.like(0xff00_00ff), small.zext(64), small.sext(64), x + x.like(1)] {
        let bytes = || (0..8).map(|i| word.extract(8 * i, 8));
        assert_eq!(bytes().reduce(|low, high| high.concat(low)), Some(word));
    }
}

#[test]
fn addresses_compare_by_their_offsets() {
    let [p, q, i] = [(); 3].map(|()| Term::variable(64, Hint::Address));
    let at = |base: Term, offset| base + base.like(offset);
    assert_eq!(at(p, 4).equals(at(p, 8)), Term::FALSE);
    assert_eq!((at(p, 4) + i).equals(at(i + p, 4)), Term::TRUE);
    assert_eq!(at(p, 1).equals(at(q, 5)), at(q, 4).equals(p));
    assert_eq!(at(p + i, 4) - p, at(i, 4));
}

#[test]
fn a_scope_drops_only_its_own_terms() {
    let x = Term::variable(200, Hint::Int);
    let (sum, before) = (x + Term::ones(200), live_terms());
    scope(|| assert_ne!(sum * x, Term::signed_min(200)));
    assert_eq!(live_terms(), before);
    assert_eq!(sum + x.like(1), x);
}

#[test]
fn undef_is_tracked_and_replaced() {
    let (x, u) = (Term::variable(8, Hint::Int), Term::undef(8));
    assert!((x + u).has_undef() && !(x + u).only_undef() && (u * u).only_undef() && !x.has_undef());
    assert!(!Function::new(8, Hint::Int).apply(&[]).only_undef());
    let mut roots = [x + u];
    substitute_undef(&mut roots, |_| -x);
    assert_eq!(roots, [x.like(0)]);
}

#[test]
fn deep_terms_do_not_overflow_the_stack() {
    let x = Term::variable(32, Hint::Int);
    let step = |t: Term, x: Term| t.ult(x).select(t * t + x, t ^ x.like(5));
    let deep = (0..30_000).fold(x, |t, _| step(t, x));
    let seven = x.like(7);
    assert_eq!(model(&[x], &[seven]).eval(deep), (0..30_000).fold(seven, |t, _| step(t, seven)));
}
