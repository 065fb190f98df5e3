//! Running an operation backwards.

use crate::Term;
use crate::float::FloatOp;
use crate::node::{Node, Op};

/// A value for the operand at `index` that is likely to make `node` come to `result`, where one is known.
///
/// This is a guess, for steering samples and for instantiating quantifiers. It works on constants and
/// on other terms alike.
pub(crate) fn invert(node: &Node, index: usize, result: Term) -> Option<Term> {
    let (own, first) = (node.args[index], index == 0);
    let other = node.args[usize::from(first)];
    Some(match node.op {
        Op::Not => !result,
        Op::Xor => result ^ other,
        Op::And => result | own & !other,
        Op::Or => result & (own | !other),
        Op::Add => result - other,
        Op::Sub if first => result + other,
        Op::Sub => other - result,
        Op::Mul if other.is_const() => result.lshr(other.cttz()) * other.lshr(other.cttz()).inverse(),
        Op::Mul => result.sdiv(other),
        Op::UDiv | Op::SDiv if first => result * other,
        Op::UDiv => other.udiv(result),
        Op::SDiv => other.sdiv(result),
        Op::URem | Op::SRem if first => result,
        Op::URem | Op::SRem => other - result,
        Op::Shl if first => result.lshr(other),
        Op::Shl => result.cttz() - other.cttz(),
        Op::LShr | Op::AShr if first => result.shl(other),
        Op::LShr | Op::AShr => result.ctlz() - other.ctlz(),
        Op::Ctpop => !own.like(-1).shl(result),
        Op::Ctlz => Term::signed_min(own.width()).lshr(result),
        Op::Cttz => own.like(1).shl(result),
        Op::Bswap => result.bswap(),
        Op::BitReverse => result.bitreverse(),
        Op::Eq => result.select(other, other + other.like(1)),
        Op::Ult | Op::Slt => result.select(other + other.like(if first { -1 } else { 1 }), other),
        Op::Select if !first => result,
        Op::Extract(low) => {
            let place = |field: Term| field.zext(own.width()).shl(own.like(low.into()));
            own & !place(result.like(-1)) | place(result)
        }
        Op::Concat if first => result.extract(other.width(), own.width()),
        Op::Concat | Op::ZExt | Op::SExt => result.trunc(own.width()),
        Op::Float(op, format) => match op {
            FloatOp::Add => format.sub(result, other),
            FloatOp::Mul => format.div(result, other),
            FloatOp::Div if first => format.mul(result, other),
            FloatOp::Div => format.div(other, result),
            FloatOp::Sqrt => format.mul(result, result),
            FloatOp::Round(_) | FloatOp::Rem if first => result,
            FloatOp::Convert(to) => to.convert(result, format),
            FloatOp::FromInt { signed } => format.to_int(result, own.width(), signed),
            FloatOp::ToInt { signed } => format.from_int(result, signed),
            _ => return None,
        },
        _ => return None,
    })
}
