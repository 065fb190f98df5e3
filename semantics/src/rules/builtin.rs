//! The functions that have a meaning without a body: intrinsics, and what LLVM knows of the C library.

use super::claims::Activation;
use super::float_intrinsic::FloatOp;
use super::hint::HintOp;
use super::integer_intrinsic::{IntegerOp, OverflowOp};
use super::library::Library;
use super::memory_intrinsic::MemoryOp;
use super::vector::{Reduction, VectorOp};
use super::x86::X86Op;
use crate::machine::{Invocation, Machine, Step};
use crate::value::{Scalar, Value};
use irref_ir::Function;
use smallvec::SmallVec;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Builtin {
    Integer(IntegerOp),
    Overflow(OverflowOp),
    Float(FloatOp),
    Frexp,
    Ptrmask,
    Reduce(Reduction),
    Vector(VectorOp),
    X86(X86Op),
    Hint(HintOp),
    Memory(MemoryOp),
    Library(Library),
    /// It has no effect.
    Nothing,
    Unsupported,
}

/// Whether part of an intrinsic's name spells a type, as `i32`, `v4f32` and `p0` do.
fn is_type(part: &str) -> bool {
    let digits = part.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    let prefix = &part[..part.len() - digits.len()];
    part.starts_with("sl_")
        || !digits.is_empty() && ["i", "f", "bf", "ppcf", "p", "v", "nxv", "a"].contains(&prefix)
}

impl Builtin {
    pub fn of(function: &Function) -> Option<Builtin> {
        function.is_declaration().then_some(())?;
        if function.name().ends_with("__rust_no_alloc_shim_is_unstable_v2") {
            return Some(Builtin::Nothing);
        }
        match function.name().strip_prefix("llvm.") {
            Some(name) => Some(Builtin::intrinsic(name).unwrap_or(Builtin::Unsupported)),
            None => Library::of(function).map(Builtin::Library),
        }
    }

    fn intrinsic(name: &str) -> Option<Builtin> {
        if let Some(name) = name.strip_prefix("x86.") {
            return X86Op::named(name).map(Builtin::X86);
        }
        let parts = name.split('.').filter(|&part| part != "experimental").take_while(|part| !is_type(part));
        let name = parts.collect::<Vec<_>>().join("_");
        match &*name {
            "donothing"
            | "prefetch"
            | "pseudoprobe"
            | "fake_use"
            | "var_annotation"
            | "codeview_annotation" => Some(Builtin::Nothing),
            "frexp" => Some(Builtin::Frexp),
            "ptrmask" => Some(Builtin::Ptrmask),
            _ => (name.strip_prefix("vector_reduce_").and_then(Reduction::named).map(Builtin::Reduce))
                .or_else(|| name.parse().map(Builtin::Integer).ok())
                .or_else(|| name.parse().map(Builtin::Overflow).ok())
                .or_else(|| name.parse().map(Builtin::Float).ok())
                .or_else(|| name.parse().map(Builtin::Vector).ok())
                .or_else(|| name.parse().map(Builtin::Hint).ok())
                .or_else(|| name.parse().map(Builtin::Memory).ok()),
        }
    }

    pub fn is_intrinsic(self) -> bool {
        !matches!(self, Builtin::Library(_))
    }

    /// Whether a call has the arguments that the rule takes for granted.
    fn fits(self, call: &Invocation) -> bool {
        let (args, result) = (&call.call.args, call.result());
        let alike = |count: usize| {
            args.len() >= count && args[..count].iter().all(|it| it.value.ty == args[0].value.ty)
        };
        let is_int = |index: usize| args.get(index).is_some_and(|it| it.value.ty.scalar().is_int());
        let is_flag = |index: usize| args.get(index).is_some_and(|it| it.value.ty == irref_ir::Type::BOOL);
        let same_result = || args[0].value.ty == *result;
        match self {
            Builtin::Integer(IntegerOp::Abs | IntegerOp::Ctlz | IntegerOp::Cttz) => {
                is_int(0) && is_flag(1) && same_result()
            }
            Builtin::Integer(IntegerOp::Scmp | IntegerOp::Ucmp) => {
                is_int(0)
                    && alike(2)
                    && result.with_scalar(args[0].value.ty.scalar().clone()) == args[0].value.ty
            }
            Builtin::Integer(IntegerOp::Bswap) => {
                is_int(0) && same_result() && call.arg(0).width().is_multiple_of(16)
            }
            Builtin::Integer(op) => is_int(0) && alike(op.arity()) && same_result(),
            Builtin::Overflow(_) => is_int(0) && alike(2) && result.member(0) == Some(&args[0].value.ty),
            Builtin::Float(FloatOp::Ldexp | FloatOp::Powi) => is_int(1) && same_result(),
            Builtin::Float(FloatOp::IsFpclass) => is_int(1),
            Builtin::Float(FloatOp::FptosiSat | FloatOp::FptouiSat | FloatOp::Lround | FloatOp::Lrint) => {
                alike(1)
            }
            Builtin::Float(op) => alike(op.arity()) && same_result(),
            Builtin::Frexp => alike(1) && result.member(0) == Some(&args[0].value.ty),
            Builtin::Ptrmask => is_int(1) && same_result(),
            Builtin::Reduce(_) => !args.is_empty() && args.iter().all(|it| it.value.ty.scalar() == result),
            // The MMX forms have the same names, and hold their elements in a `<1 x i64>`.
            Builtin::X86(_) => args.len() == 2 && is_int(0) && is_int(1) && call.args[0].len() > 1,
            Builtin::Vector(op) => args.len() >= op.arity(),
            Builtin::Hint(op) => args.len() >= op.arity(),
            Builtin::Memory(op) => op.fits(call),
            Builtin::Library(_) | Builtin::Nothing => true,
            Builtin::Unsupported => false,
        }
    }
}

impl<'a> Machine<'a> {
    pub fn call_builtin(
        &mut self,
        builtin: Builtin,
        function: &'a Function,
        mut call: Invocation<'a>,
    ) -> Step<Value> {
        if !builtin.fits(&call) {
            return self.unsupported(format_args!("`@{}`", function.name()));
        }
        match builtin {
            Builtin::Memory(op) => {
                return self.under_claims(call, |machine, call| machine.memory_intrinsic(op, &call));
            }
            Builtin::Hint(op @ HintOp::Sideeffect) => {
                return self.under_claims(call, |machine, call| machine.hint(op, &call));
            }
            Builtin::Library(op) => {
                return self.under_claims(call, |machine, call| machine.library(op, function, call));
            }
            _ => {}
        }
        let activation = Activation { call: Some(call.call), callee: None };
        for (index, argument) in call.call.args.iter().enumerate().filter(|(_, it)| !it.attributes.is_empty())
        {
            self.claim(&mut call.args[index], &argument.value.ty, activation.of_param(index))?;
        }
        let mut result = self.pure_intrinsic(builtin, &call)?;
        if result.len() != self.count(call.result()) {
            return self.unsupported(format_args!("`@{}` with this type", function.name()));
        }
        self.claim(&mut result, call.result(), activation.of_result())?;
        Ok(result)
    }

    fn pure_intrinsic(&mut self, builtin: Builtin, call: &Invocation<'a>) -> Step<Value> {
        let (args, flags) = (&call.args, call.call.flags);
        // An argument that is no vector is the same for each element.
        let lanes = (0..args.first().map_or(0, Value::len))
            .map(|lane| args.iter().map(|it| it[lane.min(it.len() - 1)]).collect::<SmallVec<[Scalar; 3]>>());
        let both =
            |pairs: Vec<[Scalar; 2]>| (0..2).flat_map(|i| pairs.iter().map(move |pair| pair[i])).collect();
        Ok(match builtin {
            Builtin::Integer(op) => {
                let width = self.kind(call.result())?.width();
                lanes.map(|args| op.apply(&args, width)).collect()
            }
            Builtin::Overflow(op) => both(
                lanes
                    .map(|args| {
                        let (wrapped, overflows) = op.apply(args[0].bits, args[1].bits);
                        [wrapped, overflows].map(|bits| args[0].zip(&args[1], |_, _| bits))
                    })
                    .collect(),
            ),
            Builtin::Float(op) => {
                let (format, width) = (self.format(call.ty(0))?, self.kind(call.result())?.width());
                lanes
                    .map(|args| self.float_intrinsic(op, flags, format, &args, width))
                    .collect::<Step<_>>()?
            }
            Builtin::Frexp => {
                let (format, width) = (
                    self.format(call.ty(0))?,
                    self.kind(call.result().member(1).unwrap_or(call.result()))?.width(),
                );
                both(lanes.map(|args| self.frexp(flags, format, args[0], width)).collect::<Step<_>>()?)
            }
            Builtin::Ptrmask => lanes.map(|args| self.ptrmask(args[0], args[1])).collect(),
            Builtin::Reduce(reduction) => Value::from_buf([self.reduce(reduction, call)?]),
            Builtin::Vector(op) => self.vector_intrinsic(op, call)?,
            Builtin::X86(op) => op.apply(&args[0], &args[1]),
            Builtin::Hint(op) => self.hint(op, call)?,
            _ => Value::new(),
        })
    }
}
