//! LangRef, "Conversion Operations".

use super::integer::under;
use crate::Setting;
use crate::machine::{Machine, Step};
use crate::value::{Kind, Scalar, Value};
use irref_ir::{CastOp, Flags, Type};
use irref_terms::{Format, Term};

impl Machine<'_> {
    #[inline(always)]
    pub fn cast(&mut self, op: CastOp, flags: Flags, from: Kind, to: Kind, a: Scalar) -> Step<Scalar> {
        let (x, width) = (a.bits, to.width());
        let negative = || under(flags, Flags::NNEG, || x.is_negative());
        let mut result = match (op, from, to) {
            (CastOp::Trunc, ..) => {
                let unsigned = under(flags, Flags::NUW, || x.trunc(width).zext(x.width()).differs(x));
                let signed = under(flags, Flags::NSW, || x.trunc(width).sext(x.width()).differs(x));
                a.map(|x| x.trunc(width)).poison_if(unsigned | signed)
            }
            (CastOp::ZExt, ..) => a.map(|x| x.zext(width)).poison_if(negative()),
            (CastOp::SExt, ..) => a.map(|x| x.sext(width)),
            (CastOp::PtrToInt | CastOp::PtrToAddr, ..) => {
                return Ok(self.ptrtoint(a, width, op == CastOp::PtrToInt));
            }
            (CastOp::IntToPtr, ..) => return Ok(self.inttoptr(a)),
            (CastOp::FpTrunc | CastOp::FpExt, Kind::Float(from), Kind::Float(to)) => {
                return self.float_operation(flags, from, to, [a], |[x]| from.convert(x, to));
            }
            (CastOp::UiToFp | CastOp::SiToFp, _, Kind::Float(to)) => {
                return Ok(a.map(|x| to.from_int(x, op == CastOp::SiToFp)).poison_if(negative()));
            }
            (CastOp::FpToUi | CastOp::FpToSi, Kind::Float(from), _) => {
                return self.fptoi(from, a, width, op == CastOp::FpToSi);
            }
            _ => return self.unsupported(format_args!("`{op}`")),
        };
        if self.rules.provenance == Setting::Integers {
            result.provenance = a.provenance;
        }
        Ok(result)
    }

    /// LangRef, "'fptosi .. to' Instruction", and likewise `fptoui`.
    fn fptoi(&mut self, format: Format, a: Scalar, width: u32, signed: bool) -> Step<Scalar> {
        let rule = self.rules.float_to_int_overflow;
        let [a] = self.as_seen_by(rule, [a]);
        let x = self.canonical(a.bits);
        let (result, overflows) =
            (a.map(|_| format.to_int(x, width, signed)), !format.fits_int(x, width, signed));
        let rule = if rule == Setting::Minimum { Setting::Zero } else { rule };
        self.apply(
            rule,
            overflows,
            a.poison,
            result,
            Term::signed_min(width),
            "the float does not fit the integer type",
        )
    }

    /// LangRef, "'bitcast .. to' Instruction": as if stored and loaded again.
    pub fn bitcast(&mut self, value: Value, from: &Type, to: &Type) -> Step<Value> {
        let (_, width) = (self.kind(from)?, self.kind(to)?.width());
        Ok(self.regroup(&value, width))
    }

    /// The same bits, in elements of another width. An element is poison if any of its bits is.
    pub(super) fn regroup(&self, elements: &[Scalar], width: u32) -> Value {
        let (old, big_endian) = (elements[0].width(), self.memory.big_endian());
        if old == width {
            return Value::from_slice(elements);
        }
        // Counted from the least significant.
        let element =
            |i: u32| elements[if big_endian { elements.len() - 1 - i as usize } else { i as usize }];
        let gather = |index: u32| {
            let (low, high) = (index * width, (index + 1) * width);
            let parts = (low / old..high.div_ceil(old)).map(|i| {
                let (start, end) = (low.max(i * old), high.min((i + 1) * old));
                element(i).map(|bits| bits.extract(start - i * old, end - start))
            });
            parts.reduce(|low, high| high.zip(&low, Term::concat)).unwrap_or(Scalar::poison(width))
        };
        let indices = 0..old * elements.len() as u32 / width;
        if big_endian { indices.rev().map(gather).collect() } else { indices.map(gather).collect() }
    }
}
