use crate::testing::{Program, budget, for_seeds};
use crate::{Answer, Budget, Hint, Query, Term, simplify_query_model, solve_query, substitute};

/// The goal with every variable of the blocks spelled out.
fn expanded(goal: Term, blocks: &[Term], universal: bool) -> Term {
    let Some((&variable, rest)) = blocks.split_first() else { return goal };
    let cases = (0..1 << variable.width()).map(|value| {
        let mut goal = [goal];
        substitute(&mut goal, |other| (other == variable).then(|| variable.like(value)));
        expanded(goal[0], rest, !universal)
    });
    if universal { Term::all(cases) } else { Term::any(cases) }
}

#[test]
fn alternation_agrees_with_expansion() {
    for_seeds(300, |rng| {
        let (count, width) = if rng.bool() { (2, 5) } else { (4, 2) };
        let inputs: Vec<Term> = (0..count).map(|_| Term::variable(width, Hint::Int)).collect();
        let goal = Program::over(rng, inputs.clone(), 12).goal(rng) ^ Term::bool(rng.bool());
        let guess = inputs.chunks(2).map(|pair| (pair[1], pair[0])).collect();
        let inner = inputs[1..].iter().map(|&variable| vec![variable]).collect();
        let query = Query { goal, inner, guesses: vec![guess; rng.usize(..2)], pool: vec![inputs[0]] };
        match solve_query(&query, &budget()) {
            Answer::Sat(model) => {
                let model = simplify_query_model(&query, model, &budget());
                assert!(model.eval(expanded(goal, &inputs[1..], true)).is_true(), "{query:?}");
            }
            Answer::Unsat => assert!(expanded(goal, &inputs, false).is_false(), "{query:?}"),
            Answer::Unknown => panic!("{query:?} is left open"),
        }
    });
}

fn answer(goal: Term, inner: &[&[Term]]) -> Answer {
    let query = Query { inner: inner.iter().map(|block| block.to_vec()).collect(), ..goal.into() };
    solve_query(&query, &Budget { conflicts: Some(2000), samples: 1000, ..budget() })
}

#[test]
fn wide_choices_are_solved_for_without_a_guess() {
    let [x, t, u, v] = [(); 4].map(|()| Term::variable(64, Hint::Choice));
    let sources = [u + x, x - (u ^ x.like(5)) * x.like(3), u + v, (u & x) | (v & !x), u * v, u.bswap() - x];
    for source in sources {
        assert!(matches!(answer(source.differs(t), &[&[u, v]]), Answer::Unsat), "{source:?}");
    }
    assert!(matches!(answer(u.ult(x).differs(x.is_nonzero() & t.bit(3)), &[&[u]]), Answer::Unsat));
}

#[test]
fn what_no_choice_explains_is_a_model() {
    let [x, t, u] = [(); 3].map(|()| Term::variable(64, Hint::Choice));
    let Answer::Sat(model) = answer((u + u).differs(t), &[&[u]]) else { panic!("odd numbers exist") };
    assert!(model.eval(t.bit(0)).is_true());
    let Answer::Sat(model) = answer((u & x).differs(t), &[&[u]]) else { panic!("masks clear bits") };
    assert!(model.eval((t & !x).is_nonzero()).is_true());
}

#[test]
fn undef_is_more_than_any_frozen_value() {
    let [frozen, target, source] = [(); 3].map(|()| Term::variable(64, Hint::Choice));
    assert!(matches!(answer(frozen.differs(target), &[&[frozen], &[target], &[]]), Answer::Sat(_)));
    let goal = (frozen + source).differs(target);
    assert!(matches!(answer(goal, &[&[frozen], &[target], &[source]]), Answer::Unsat));
}

#[test]
fn each_use_of_undef_finds_its_twin() {
    let [x, y] = [(); 2].map(|()| Term::variable(64, Hint::Int));
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    let look = |choices: &mut Vec<(Term, Term)>, usual: Term| {
        choices.push((Term::undef(64), usual));
        choices[choices.len() - 1].0
    };
    let product = |choices: &mut Vec<_>| look(choices, x) * look(choices, y);
    let [p, q, r] = [(); 3].map(|()| product(&mut ours));
    let [s, t, u] = [(); 3].map(|()| product(&mut theirs));
    let source = (p + look(&mut ours, x) - look(&mut ours, x)).ult(q).select(r, x);
    let target = t.ugt(u).select(s, x);
    let is_right = |guess: &Vec<(Term, Term)>| {
        let mut source = [source];
        substitute(&mut source, |variable| guess.iter().find(|pair| pair.0 == variable).map(|pair| pair.1));
        source[0] == target
    };
    assert!(crate::pair_off(&[(source, target)], &ours, &theirs).iter().any(is_right));
}
