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
