//! Plain evaluation: one operation on constants of any width.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Zero};

use crate::node::{Node, Op};
use crate::word::{Ring, match_ring_op};
use crate::{Term, float};

/// The value of a node whose operands are constants.
pub(crate) fn fold(node: &Node) -> Term {
    let [a, b, c] = node.args;
    match node.op {
        Op::Select => a.select(b, c),
        Op::Float(op, format) => {
            let bits = node.args.map(|operand| operand.to_u64().unwrap_or(0));
            match float::native::evaluate(op, format, a.width(), node.width, bits) {
                Some(bits) => Term::inline(node.width, bits),
                None => float::exact::evaluate(op, format, node.width, node.args),
            }
        }
        _ if node.width.max(a.width()) <= 128 => {
            let [x, y] = [a, b].map(|operand| operand.to_u128().expect("a constant"));
            Term::from_u128(node.width, fold_word(node, x, y))
        }
        _ => fold_big(node),
    }
}

fn fold_word(node: &Node, a: u128, b: u128) -> u128 {
    let ring = Ring::<u128>::new(node.args[0].width());
    macro_rules! unary {
        ($method:ident) => {
            ring.$method(a)
        };
    }
    macro_rules! binary {
        ($method:ident) => {
            ring.$method(a, b).into()
        };
    }
    match_ring_op! { node.op, unary, binary, binary,
        Op::Extract(low) => a >> low,
        Op::Concat => a << node.args[1].width() | b,
        Op::ZExt => a,
        Op::SExt => ring.extend(a),
        op => unreachable!("{op:?} does not fold"),
    }
}

pub(crate) fn fold_big(node: &Node) -> Term {
    let width = node.args[0].width();
    let [a, b, _] = node.args.map(|operand| operand.to_big().expect("a constant"));
    let modulus = BigUint::one() << width;
    let signed = |value: &BigUint| match value.bit(u64::from(width) - 1) {
        true => -BigInt::from(&modulus - value),
        false => BigInt::from(value.clone()),
    };
    let wrap = |value: BigInt| (value & ((BigInt::one() << node.width) - 1u8)).into_parts().1;
    let overflows = |exact: BigInt| {
        let limit = BigInt::one() << (width - 1);
        (exact >= limit || exact < -limit).into()
    };
    let amount = u32::try_from(&b).map_or(width, |amount| amount.min(width));
    let value: BigUint = match node.op {
        Op::Not => &modulus - 1u8 - a,
        Op::And => a & b,
        Op::Or => a | b,
        Op::Xor => a ^ b,
        Op::Add => a + b,
        Op::Sub => a + &modulus - b,
        Op::Mul => a * b,
        Op::UDiv if b.is_zero() => &modulus - 1u8,
        Op::SDiv if b.is_zero() => wrap(if signed(&a) < BigInt::ZERO { 1 } else { -1 }.into()),
        Op::URem | Op::SRem if b.is_zero() => a,
        Op::UDiv => a / b,
        Op::URem => a % b,
        Op::SDiv => wrap(signed(&a) / signed(&b)),
        Op::SRem => wrap(signed(&a) % signed(&b)),
        Op::Shl => a << amount,
        Op::LShr => a >> amount,
        Op::AShr => wrap(signed(&a) >> amount),
        Op::Eq => (a == b).into(),
        Op::Ult => (a < b).into(),
        Op::Slt => (signed(&a) < signed(&b)).into(),
        Op::SAddOverflows => overflows(signed(&a) + signed(&b)),
        Op::SSubOverflows => overflows(signed(&a) - signed(&b)),
        Op::SMulOverflows => overflows(signed(&a) * signed(&b)),
        Op::UMulOverflows => (a * b >= modulus).into(),
        Op::Ctpop => a.count_ones().into(),
        Op::Ctlz => (u64::from(width) - a.bits()).into(),
        Op::Cttz => a.trailing_zeros().unwrap_or(width.into()).into(),
        Op::Bswap => reverse_digits(&a, width, 8),
        Op::BitReverse => reverse_digits(&a, width, 1),
        Op::Extract(low) => a >> low,
        Op::Concat => a << node.args[1].width() | b,
        Op::ZExt => a,
        Op::SExt => wrap(signed(&a)),
        op => unreachable!("{op:?} does not fold"),
    };
    Term::big(node.width, &value)
}

fn reverse_digits(value: &BigUint, width: u32, digit_bits: u32) -> BigUint {
    let mut digits = value.to_radix_le(1 << digit_bits);
    digits.resize((width / digit_bits) as usize, 0);
    BigUint::from_radix_be(&digits, 1 << digit_bits).expect("digits of this radix")
}
