//! The integer vector intrinsics of SSE2 to AVX-512 that LLVM rewrites. Intel's manual, volume 2, has each
//! instruction under the same name.

use super::integer_intrinsic::IntegerOp;
use super::vector::element_at;
use crate::value::{Scalar, Value};
use irref_terms::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum X86Op {
    Shift(Shift, Count),
    Average,
    Sign,
    ShuffleBytes,
    Horizontal { subtracts: bool, saturates: bool },
    MultiplyAdd { unsigned: bool },
    MultiplyHigh { signed: bool },
    MultiplyRound,
    Pack { signed: bool },
    SumOfDifferences,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shift {
    Left,
    Logical,
    Arithmetic,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Count {
    /// The low 64 bits of a vector, or one integer.
    Shared,
    PerElement,
}

impl X86Op {
    /// From a name such as `sse2.psrl.w`.
    pub fn named(name: &str) -> Option<X86Op> {
        let mut parts = name.split('.');
        let (family, mnemonic, variant) = (parts.next()?, parts.next()?, parts.next().unwrap_or(""));
        ["sse2", "ssse3", "sse41", "avx2", "avx512"].contains(&family).then_some(())?;
        let count = if mnemonic.ends_with('v') { Count::PerElement } else { Count::Shared };
        Some(match mnemonic {
            "psll" | "psrl" if variant == "dq" => return None,
            "psll" | "pslli" | "psllv" => X86Op::Shift(Shift::Left, count),
            "psrl" | "psrli" | "psrlv" => X86Op::Shift(Shift::Logical, count),
            "psra" | "psrai" | "psrav" => X86Op::Shift(Shift::Arithmetic, count),
            "pavg" => X86Op::Average,
            "psign" => X86Op::Sign,
            "pshuf" if variant == "b" => X86Op::ShuffleBytes,
            "phadd" | "phsub" => {
                X86Op::Horizontal { subtracts: mnemonic == "phsub", saturates: variant == "sw" }
            }
            "pmadd" => X86Op::MultiplyAdd { unsigned: variant == "ub" },
            "pmaddw" | "pmaddubs" => X86Op::MultiplyAdd { unsigned: mnemonic == "pmaddubs" },
            "pmulh" | "pmulhu" => X86Op::MultiplyHigh { signed: mnemonic == "pmulh" },
            "pmul" if variant == "hr" => X86Op::MultiplyRound,
            "packsswb" | "packssdw" | "packuswb" | "packusdw" => {
                X86Op::Pack { signed: mnemonic.starts_with("packs") }
            }
            "psad" => X86Op::SumOfDifferences,
            _ => return None,
        })
    }

    pub fn apply(self, a: &[Scalar], b: &[Scalar]) -> Value {
        let width = a[0].width();
        let (wide, per_half) = (2 * width, (128 / width as usize).max(1));
        let each = |rule: &dyn Fn(Term, Term) -> Term| {
            a.iter().zip(b).map(|(a, b)| a.zip(b, rule)).collect::<Value>()
        };
        // Each 128 bits of the result come from the same 128 bits of the first operand, then of the second.
        let halves = || a.chunks(per_half).zip(b.chunks(per_half)).flat_map(|(a, b)| [a, b]);
        let extend = |x: Term, signed| if signed { x.sext(wide) } else { x.zext(wide) };
        match self {
            X86Op::Shift(shift, Count::PerElement) => each(&|x, count| shifted(shift, x, count)),
            X86Op::Shift(shift, Count::Shared) => {
                let low = b.iter().take(64 / b[0].width() as usize).copied();
                let count = low.reduce(|low, high| high.zip(&low, Term::concat)).unwrap_or(b[0]);
                a.iter().map(|x| x.zip(&count, |x, count| shifted(shift, x, count))).collect()
            }
            X86Op::Average => {
                each(&|x, y| (x.zext(width + 1) + y.zext(width + 1) + Term::one(width + 1)).extract(1, width))
            }
            X86Op::Sign => each(&|x, y| y.is_zero().select(y, y.is_negative().select(-x, x))),
            X86Op::MultiplyHigh { signed } => {
                each(&|x, y| (extend(x, signed) * extend(y, signed)).extract(width, width))
            }
            X86Op::MultiplyRound => {
                each(&|x, y| (x.sext(wide) * y.sext(wide) + Term::constant(wide, 1 << 14)).extract(15, width))
            }
            X86Op::ShuffleBytes => {
                let pick = |table: &[Scalar], index: &Scalar| {
                    let byte = element_at(table, index.bits.trunc(4));
                    Scalar::select(index.bits.is_negative(), Term::zero(8).into(), byte)
                        .poison_if(index.poison)
                };
                a.chunks(16)
                    .zip(b.chunks(16))
                    .flat_map(|(table, it)| it.iter().map(move |index| pick(table, index)))
                    .collect()
            }
            X86Op::Horizontal { subtracts, saturates } => {
                let combine = |pair: &[Scalar]| match (subtracts, saturates) {
                    (false, false) => pair[0].zip(&pair[1], |x, y| x + y),
                    (true, false) => pair[0].zip(&pair[1], |x, y| x - y),
                    (false, true) => IntegerOp::SaddSat.apply(pair, width),
                    (true, true) => IntegerOp::SsubSat.apply(pair, width),
                };
                halves().flat_map(|half| half.chunks_exact(2)).map(combine).collect()
            }
            X86Op::MultiplyAdd { unsigned } => {
                let sum = |pair: &[Scalar]| {
                    if unsigned {
                        IntegerOp::SaddSat.apply(pair, wide)
                    } else {
                        pair[0].zip(&pair[1], |x, y| x + y)
                    }
                };
                each(&|x, y| extend(x, !unsigned) * y.sext(wide)).chunks_exact(2).map(sum).collect()
            }
            X86Op::Pack { signed } => {
                let half = width / 2;
                let (low, high) = match signed {
                    true => (Term::signed_min(half).sext(width), Term::signed_max(half).zext(width)),
                    false => (Term::zero(width), Term::ones(half).zext(width)),
                };
                halves()
                    .flatten()
                    .map(|it| it.map(|x| x.slt(low).select(low, x.sgt(high).select(high, x)).trunc(half)))
                    .collect()
            }
            X86Op::SumOfDifferences => {
                let sum = |group: &[Scalar]| {
                    group.iter().fold(Term::zero(64).into(), |sum: Scalar, it| sum.zip(it, |x, y| x + y))
                };
                each(&|x, y| x.ult(y).select(y - x, x - y).zext(64)).chunks(8).map(sum).collect()
            }
        }
    }
}

/// A count of the width or more shifts every bit out.
fn shifted(shift: Shift, x: Term, count: Term) -> Term {
    let width = x.width();
    let fits = count.ult(Term::constant(count.width(), width.into()));
    let count = fits.select(count.resize(width), Term::constant(width, width.into()));
    match shift {
        Shift::Left => x.shl(count),
        Shift::Logical => x.lshr(count),
        Shift::Arithmetic => x.ashr(count),
    }
}
