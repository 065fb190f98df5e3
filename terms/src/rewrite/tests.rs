use crate::fold::{fold, fold_big};
use crate::lanes::{Batch, Tape};
use crate::node::{Node, Op};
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
    check_rules(&[1, 2, 2, 3, 3], 4000);
    check_rules(&[4], 400);
}

/// Checks what `node` simplifies to, on all values of `inputs`, against its operation on bare variables.
fn check_node(node: &Node, inputs: &[Term]) {
    let (simplified, bare) = (node.build(), node.map(|operand| Term::variable(operand.width(), Hint::Int)));
    let tape = Tape::new(&[&[simplified, bare.build()], inputs, node.operands(), bare.operands()].concat());
    let place = |term| tape.place(term).unwrap();
    let mut batch = Batch::new(&tape, 1 << inputs.iter().map(|input| input.width()).sum::<u32>());
    inputs.iter().fold(0, |low, &input| {
        batch.number_lanes(place(input), low, input.width());
        low + input.width()
    });
    batch.run(&tape);
    for (&variable, &operand) in bare.operands().iter().zip(node.operands()) {
        let column = batch.column(place(operand)).to_vec();
        batch.set_column(place(variable), &column);
    }
    batch.run(&tape);
    assert!(
        batch.column(place(simplified)) == batch.column(place(bare.build())),
        "{node:?} is not {simplified:?}"
    );
}

#[test]
fn rules_keep_every_value_of_every_pair_of_operations() {
    let inputs @ [x, y, c] = [3, 3, 1].map(|width| Term::variable(width, Hint::Int));
    let leaves: Vec<Term> = [x, y].into_iter().chain((0..8).map(|value| x.like(value))).collect();
    let pairs = leaves.iter().flat_map(|&leaf| [(x, leaf), (leaf, x)]);
    let mut terms: Vec<Term> = pairs.flat_map(|(a, b)| every_operation(a, b, c)).map(Node::build).collect();
    terms.retain(|term| term.width() == 3 && !term.is_const());
    terms.sort_unstable();
    terms.dedup();
    for (&term, &leaf) in terms.iter().flat_map(|term| leaves.iter().map(move |leaf| (term, leaf))) {
        scope(|| {
            let nodes = [every_operation(term, leaf, c), every_operation(leaf, term, c)].concat();
            let is_new = |node: &&Node| node.args.contains(&term) && (leaf == x || node.args.contains(&leaf));
            nodes.iter().filter(is_new).for_each(|node| check_node(node, &inputs));
        });
    }
}

#[test]
fn rules_keep_every_value_of_words_taken_apart_and_joined() {
    let inputs @ [x, y, c] = [4, 4, 1].map(|width| Term::variable(width, Hint::Int));
    let (word, other) = (x.concat(y) * y.concat(x), y.concat(x) + x.zext(8));
    let bytes =
        [word, other, !word, !other, x.zext(8), y.zext(8), x.sext(8), y.sext(8), x.concat(y), y.concat(x)];
    let mut bytes = bytes.to_vec();
    bytes.extend([
        c.select(word, other),
        c.select(word, !other),
        word.bitreverse(),
        other.bitreverse(),
        -word,
    ]);
    bytes.extend([
        word.trunc(4).zext(8),
        word.is_negative().sext(8),
        word.udiv(word.like(3)),
        word.like(0x6c),
        word.like(3),
    ]);
    let mut words = vec![word.concat(other).bswap(), other.concat(word).bswap(), Term::constant(16, 0x102)];
    words.extend([x.sext(16) + y.sext(16), word.zext(16).ashr(words[2].like(3))]);
    for terms in [bytes, words] {
        for (&a, &b) in terms.iter().flat_map(|a| terms.iter().map(move |b| (a, b))) {
            for node in every_operation(a, b, c) {
                check_node(&node, &inputs);
                let (whole, width) = (node.build(), node.width);
                for cut in [1, 4, 5, 8]
                    .into_iter()
                    .filter(|&cut| cut < width && (a == b || b.is_const() || cut == 4))
                {
                    let (low, high) = (whole.trunc(cut), whole.extract(cut, width - cut));
                    check_node(&Node::new(Op::Extract(0), cut, &[whole]), &inputs);
                    check_node(&Node::new(Op::Extract(cut), width - cut, &[whole]), &inputs);
                    check_node(&Node::new(Op::Concat, width, &[high, low]), &inputs);
                    check_node(&Node::new(Op::SExt, width, &[low]), &inputs);
                    check_node(&Node::new(Op::ZExt, width, &[low]), &inputs);
                }
            }
        }
    }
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
