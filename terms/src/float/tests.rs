use super::{FloatOp, Format, Rounding, exact, lemmas, soft};
use crate::fold::fold;
use crate::lanes::{Tape, Values};
use crate::node::{Node, Op};
use crate::testing::{FORMATS, every_float_operation, for_seeds, model};
use crate::{Hint, Term};

fn for_nodes(count: u64, mut check: impl FnMut(&Node, FloatOp, Format)) {
    for_seeds(count, |rng| {
        let mut values = Values::new(&Tape::new(&[]), rng.u64(..));
        for node in FORMATS.into_iter().flat_map(|format| every_float_operation(format, &mut values)) {
            let Op::Float(op, format) = node.op else { unreachable!() };
            check(&node, op, format);
        }
    });
}

#[test]
fn the_processor_agrees_with_apfloat() {
    for_nodes(1500, |node, op, format| {
        if format.width() <= 64 {
            assert_eq!(fold(node), exact::evaluate(op, format, node.width, node.args), "{node:?}");
        }
    });
}

#[test]
fn the_processor_agrees_with_apfloat_on_every_narrow_float() {
    for format in [Format::Half, Format::BFloat] {
        for a in (0..1 << 16).map(|bits| Term::constant(16, bits)) {
            let (third, round) =
                (format.pattern(format.bias() - 2, 0x2b), FloatOp::Round(Rounding::NearestEven));
            for (op, operands) in
                [(FloatOp::Mul, &[a, third][..]), (FloatOp::Add, &[a, third]), (round, &[a])]
            {
                let node = Node::new(Op::Float(op, format), 16, operands);
                assert_eq!(fold(&node), exact::evaluate(op, format, 16, node.args), "{node:?}");
            }
        }
    }
}

#[test]
fn circuits_agree_with_folding() {
    for_nodes(200, |node, op, format| {
        let defined = soft::definition(op, format, node.width, node.args);
        assert!(
            op == FloatOp::Rem || defined == Some(fold(node)),
            "{node:?} is {:?}, not {defined:?}",
            fold(node)
        );
    });
}

#[test]
fn rules_and_lemmas_hold() {
    for_nodes(200, |node, op, format| {
        for kept in 0..node.operands().len() {
            let (mut open, mut inputs, mut values) = (*node, Vec::new(), Vec::new());
            for index in (0..node.operands().len()).filter(|&index| kept == 0 || index != kept) {
                open.args[index] = Term::variable(node.args[index].width(), Hint::Int);
                inputs.push(open.args[index]);
                values.push(node.args[index]);
            }
            let (term, model) = (open.build(), model(&inputs, &values));
            assert_eq!(model.eval(term), fold(node), "{node:?}");
            if term.op() == node.op {
                assert!(model.eval(Term::all(lemmas(op, format, term))).is_true(), "{node:?}");
            }
        }
    });
}

#[test]
fn rules_for_two_operations_hold() {
    let byte = Term::variable(8, Hint::Int);
    let shapes: [&dyn Fn(Format, Term, bool) -> Term; 4] = [
        &|format, x, signed| format.from_int(x.zext(20), signed),
        &|format, x, signed| format.from_int(x.sext(20), signed),
        &|format, x, signed| format.round(format.from_int(x.sext(20) * x.zext(20), signed), Rounding::Ceil),
        &|format, x, signed| {
            format.ldexp(format.one(), x.resize_signed(40).shl(Term::constant(40, 20 * signed as u64)))
        },
    ];
    for (format, shape) in FORMATS.into_iter().flat_map(|format| shapes.map(|shape| (format, shape))) {
        for (value, signed) in (0..512).map(|n| (byte.like(n), n < 256)) {
            assert_eq!(
                model(&[byte], &[value]).eval(shape(format, byte, signed)),
                shape(format, value, signed)
            );
        }
    }
}

/// The shapes that optimizers narrow, or move signs and conversions through, over floats `x` and integers `n`.
fn compounds(narrow: Format, wide: Format, [x, y, m, n]: [Term; 4], constant: Term) -> Vec<Term> {
    let (p, q, k) = (narrow.convert(x, wide), narrow.convert(y, wide), narrow.convert(constant, wide));
    let widened =
        [wide.add(p, q), wide.sub(p, q), wide.mul(p, q), wide.div(p, q), wide.rem(p, q), wide.add(p, k)];
    let others = [p, wide.sqrt(p), wide.round(p, Rounding::NearestAway), wide.from_int(m, true)];
    let mut terms: Vec<Term> =
        widened.into_iter().chain(others).map(|term| wide.convert(term, narrow)).collect();
    let [i, j, u] =
        [(m, true), (n, true), (n, false)].map(|(integer, signed)| narrow.from_int(integer, signed));
    let (minus, three) = (|term| narrow.negate(term), narrow.from_int(Term::signed(8, -3), true));
    let pairs = [
        (i, j),
        (i, u),
        (minus(i), j),
        (minus(i), minus(u)),
        (u, three),
        (i, constant),
        (minus(x), y),
        (minus(x), constant),
    ];
    for (a, b) in pairs {
        terms.extend([narrow.add(a, b), narrow.mul(a, b), narrow.add(narrow.div(a, b), x)]);
    }
    terms
}

#[test]
fn rules_for_compounds_hold() {
    for_seeds(120, |rng| {
        let mut values = Values::new(&Tape::new(&[]), rng.u64(..));
        let [narrow, wide] = [(); 2].map(|()| FORMATS[rng.usize(..FORMATS.len())]);
        let bits = [7, narrow.precision(), narrow.precision() + 1][rng.usize(..3)];
        let float = (narrow.width(), Hint::Float(narrow));
        let kinds = [float, float, (bits, Hint::Int), (bits, Hint::Int)];
        let (inputs, constant) =
            (kinds.map(|(width, hint)| Term::variable(width, hint)), values.draw(float.0, float.1));
        let open = compounds(narrow, wide, inputs, constant);
        for _ in 0..30 {
            let (point, mut results) = (kinds.map(|(width, hint)| values.draw(width, hint)), open.clone());
            model(&inputs, &point).eval_all(&mut results);
            assert_eq!(
                results,
                compounds(narrow, wide, point, constant),
                "{narrow:?} {wide:?} {point:?} {constant:?}"
            );
        }
    });
}

#[test]
fn comparisons_agree_with_the_processor() {
    for_seeds(2000, |rng| {
        let (format, mut values) = (Format::Double, Values::new(&Tape::new(&[]), rng.u64(..)));
        let [a, b] = [(); 2].map(|()| values.draw(64, Hint::Float(format)));
        let [x, y] = [a, b].map(|term| f64::from_bits(term.to_u64().unwrap()));
        let fits = x.trunc() >= f64::from(i32::MIN) && x.trunc() <= f64::from(i32::MAX);
        let ours =
            [format.less(a, b), format.equal(a, b), format.is_subnormal(a), format.fits_int(a, 32, true)];
        assert_eq!(ours, [x < y, x == y, x.is_subnormal(), fits].map(Term::bool), "{x} and {y}");
    });
}
