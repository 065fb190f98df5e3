//! LangRef, "Vector Operations" and "Vector Reduction Intrinsics".

use super::float_intrinsic::FloatOp;
use super::integer_intrinsic::IntegerOp;
use crate::machine::{Invocation, Machine, Step};
use crate::value::{Scalar, Value};
use irref_ir::{Attribute, BinaryOp, Flags, Operand};
use irref_terms::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum VectorOp {
    VectorInsert,
    VectorExtract,
    VectorReverse,
    /// Before LLVM 22 there was one `splice`, which shifted right by a negative amount.
    #[strum(serialize = "vector_splice_left", serialize = "vector_splice")]
    VectorSpliceLeft,
    VectorSpliceRight,
    #[strum(
        serialize = "vector_interleave2",
        serialize = "vector_interleave3",
        serialize = "vector_interleave4"
    )]
    #[strum(
        serialize = "vector_interleave5",
        serialize = "vector_interleave6",
        serialize = "vector_interleave7"
    )]
    #[strum(serialize = "vector_interleave8")]
    VectorInterleave,
    #[strum(
        serialize = "vector_deinterleave2",
        serialize = "vector_deinterleave3",
        serialize = "vector_deinterleave4"
    )]
    #[strum(
        serialize = "vector_deinterleave5",
        serialize = "vector_deinterleave6",
        serialize = "vector_deinterleave7"
    )]
    #[strum(serialize = "vector_deinterleave8")]
    VectorDeinterleave,
    Stepvector,
    Vscale,
    GetActiveLaneMask,
    CttzElts,
}

impl VectorOp {
    pub fn arity(self) -> usize {
        use VectorOp::*;
        match self {
            Stepvector | Vscale => 0,
            VectorReverse | VectorDeinterleave => 1,
            VectorExtract | VectorInterleave | GetActiveLaneMask | CttzElts => 2,
            VectorInsert | VectorSpliceLeft | VectorSpliceRight => 3,
        }
    }
}

/// The operation that a reduction folds with.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Reduction {
    Binary(BinaryOp),
    Integer(IntegerOp),
    Float(FloatOp),
}

impl Reduction {
    pub fn named(name: &str) -> Option<Reduction> {
        Some(match name {
            "add" | "mul" | "and" | "or" | "xor" | "fadd" | "fmul" => Reduction::Binary(name.parse().ok()?),
            "smax" | "smin" | "umax" | "umin" => Reduction::Integer(name.parse().ok()?),
            "fmax" => Reduction::Float(FloatOp::Maxnum),
            "fmin" => Reduction::Float(FloatOp::Minnum),
            "fmaximum" => Reduction::Float(FloatOp::Maximum),
            "fminimum" => Reduction::Float(FloatOp::Minimum),
            _ => return None,
        })
    }
}

/// Whether an index is this position. Its type may be too narrow to hold it.
fn is_at(index: Term, position: usize) -> Term {
    let wide = index.zext(index.width().max(32));
    wide.equals(Term::constant(wide.width(), position as u64))
}

fn is_past(index: Term, len: usize) -> Term {
    let wide = index.zext(index.width().max(32));
    wide.uge(Term::constant(wide.width(), len as u64))
}

/// The element at an index, which must be in range.
pub(super) fn element_at(elements: &[Scalar], index: Term) -> Scalar {
    match index.to_u64() {
        Some(known) => elements[(known as usize).min(elements.len() - 1)],
        None => elements
            .iter()
            .enumerate()
            .skip(1)
            .fold(elements[0], |rest, (i, &it)| Scalar::select(is_at(index, i), it, rest)),
    }
}

impl<'a> Machine<'a> {
    /// LangRef, "'extractelement' Instruction".
    pub fn extractelement(&mut self, vector: &'a Operand, index: &'a Operand) -> Step<Value> {
        let (elements, index) = (self.value(vector)?, self.scalar(index)?);
        Ok(Value::from_buf([
            element_at(&elements, index.bits).poison_if(index.poison | is_past(index.bits, elements.len()))
        ]))
    }

    /// LangRef, "'insertelement' Instruction".
    pub fn insertelement(
        &mut self,
        vector: &'a Operand,
        value: &'a Operand,
        index: &'a Operand,
    ) -> Step<Value> {
        let (elements, value, index) = (self.value(vector)?, self.scalar(value)?, self.scalar(index)?);
        let poison = index.poison | is_past(index.bits, elements.len());
        Ok(elements
            .iter()
            .enumerate()
            .map(|(i, &old)| Scalar::select(is_at(index.bits, i), value, old).poison_if(poison))
            .collect())
    }

    /// LangRef, "'shufflevector' Instruction". An undef element of the mask is read as poison.
    pub fn shufflevector(&mut self, lhs: &'a Operand, rhs: &'a Operand, mask: &'a Operand) -> Step<Value> {
        let mut elements = self.value(lhs)?;
        elements.extend(self.value(rhs)?);
        let mut taken = vec![false; elements.len()];
        let pick = |index: Option<usize>| match index {
            Some(i) if i < elements.len() => {
                if std::mem::replace(&mut taken[i], true) {
                    self.choices.reuse(elements[i])
                } else {
                    elements[i]
                }
            }
            _ => Scalar::poison(elements[0].width()),
        };
        let indices = mask_of(mask, self.count(&mask.ty));
        Ok(indices.map(pick).collect())
    }

    pub(super) fn reduce(&mut self, reduction: Reduction, call: &Invocation) -> Step<Scalar> {
        let (flags, ty) = (call.call.flags, call.result());
        let mut elements = call.args.iter().flatten().copied();
        if let Reduction::Float(FloatOp::Minnum | FloatOp::Maxnum) = reduction {
            // The order is open, and it matters only to which elements a signalling NaN takes with it.
            let format = self.format(ty)?;
            let signals = Term::any(elements.clone().map(|it| format.is_signalling(it.bits) & !it.poison));
            self.doubt(
                signals & Term::bool(!flags.contains(Flags::NNAN)),
                "a reduction meets a signalling NaN in an unspecified order",
            );
        }
        let first = elements.next().unwrap_or(Scalar::poison(1));
        elements.try_fold(first, |a, b| match reduction {
            Reduction::Binary(op) if op.is_float() => {
                self.format(ty).and_then(|f| self.float_binary(op, flags, f, a, b))
            }
            Reduction::Binary(op) => self.binary(op, Flags::empty(), a, b),
            Reduction::Integer(op) => Ok(op.apply(&[a, b], a.width())),
            Reduction::Float(op) => {
                self.format(ty).and_then(|f| self.float_intrinsic(op, flags, f, &[a, b], a.width()))
            }
        })
    }

    pub(super) fn vector_intrinsic(&mut self, op: VectorOp, call: &Invocation) -> Step<Value> {
        let (shape, args) = (self.shape(call.result())?, &call.args);
        let Some(width) = shape.kinds().next().map(|kind| kind.width()) else {
            return self.unsupported("an intrinsic without a result");
        };
        let len = shape.kinds().count();
        let immediate = |i: usize| call.arg(i).bits.to_i64().unwrap_or(i64::MAX);
        let scaled = |index: i64, ty: &irref_ir::Type| {
            (index as usize).saturating_mul(if ty.is_scalable() { self.world.vscale as usize } else { 1 })
        };
        let poison = || Value::from_elem(Scalar::poison(width), len);
        let count = |i: usize| {
            Scalar::from(Term::constant(width, i as u64)).poison_if(Term::bool(width < 64 && i >> width != 0))
        };
        Ok(match op {
            VectorOp::VectorReverse => args[0].iter().rev().copied().collect(),
            VectorOp::VectorExtract => {
                let start = scaled(immediate(1), call.result());
                args[0].get(start..start.saturating_add(len)).map_or_else(poison, Value::from_slice)
            }
            VectorOp::VectorInsert => {
                let (start, mut whole) = (scaled(immediate(2), call.ty(1)), args[0].clone());
                let part = whole.get_mut(start..start.saturating_add(args[1].len()));
                part.map(|part| part.copy_from_slice(&args[1])).map_or_else(poison, |()| whole)
            }
            VectorOp::VectorSpliceLeft | VectorOp::VectorSpliceRight => {
                let start = match immediate(2) {
                    amount if op == VectorOp::VectorSpliceRight => (len as i64).wrapping_sub(amount),
                    amount @ ..0 => len as i64 + amount,
                    amount => amount,
                };
                let spliced =
                    || args[0].iter().chain(&args[1]).skip(start as usize).take(len).copied().collect();
                if (0..=len as i64).contains(&start) { spliced() } else { poison() }
            }
            VectorOp::VectorInterleave => (0..len).map(|i| args[i % args.len()][i / args.len()]).collect(),
            VectorOp::VectorDeinterleave => {
                let factor = shape.leaves.len();
                (0..factor).flat_map(|part| args[0].iter().skip(part).step_by(factor).copied()).collect()
            }
            VectorOp::Stepvector => (0..len).map(|i| Term::constant(width, i as u64).into()).collect(),
            VectorOp::Vscale => Value::from_buf([count(self.world.vscale as usize)]),
            VectorOp::GetActiveLaneMask => {
                let wide = |x: Term| x.zext(x.width() + 32);
                let active = |i| {
                    call.arg(0).zip(&call.arg(1), |base, n| {
                        (wide(base) + Term::constant(wide(n).width(), i)).ult(wide(n))
                    })
                };
                (0..len as u64).map(active).collect()
            }
            VectorOp::CttzElts => {
                let none = count(args[0].len()).poison_if(call.arg(1).bits);
                let first = |rest, (i, it): (usize, &Scalar)| {
                    Scalar::select(it.bits.is_nonzero(), count(i), rest).poison_if(it.poison)
                };
                Value::from_buf([args[0].iter().enumerate().rev().fold(none, first)])
            }
        })
    }

    /// LangRef, "Function Attributes": `vscale_range`.
    pub(super) fn check_vscale(&mut self, attributes: &[Attribute]) -> Step {
        let vscale = self.world.vscale;
        let excludes = |attribute: &Attribute| match *attribute {
            Attribute::VScaleRange(min, max) => vscale < min || max.is_some_and(|max| vscale > max),
            _ => false,
        };
        self.ub_if(Term::bool(attributes.iter().any(excludes)), "`vscale` is outside `vscale_range`")
    }
}

/// The indices of a shuffle's mask. One that is not a number is `None`.
fn mask_of(mask: &Operand, len: usize) -> impl Iterator<Item = Option<usize>> {
    (0..len).map(|i| match mask.as_constant()?.member(i, mask.ty.scalar())? {
        irref_ir::Constant::Int(bits) => bits.to_u64().map(|index| index as usize),
        _ => None,
    })
}
