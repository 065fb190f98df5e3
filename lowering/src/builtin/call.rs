//! Translates calls, of intrinsics too.

use super::builder::Builder;
use super::integer::Int;
use super::lir::{Opcode, Word};
use super::select::{Ints, Selected, Selector, homes, widths, words};
use crate::abi::{Convention, Home, Scalar, Signature};
use irref_ir::{Attribute, Call, Name};

impl Builder {
    /// The words of values that are about to be passed or returned, extended as the receiver expects.
    pub fn outgoing<'a>(&mut self, ints: &[Int], scalars: impl IntoIterator<Item = &'a Scalar>) -> Vec<Word> {
        let extend = |(int, scalar): (&Int, &Scalar)| match scalar.extension {
            Some(extension) => self.resize(int, extension.relied_on, extension.signed),
            None => int.clone(),
        };
        words(&ints.iter().zip(scalars).map(extend).collect::<Ints>())
    }
}

impl Selector<'_> {
    /// The callee's own copy of a `byval` argument. Between built-in functions such an argument is passed as
    /// a pointer, and anything else reaches them through an adapter.
    pub fn by_value(&mut self, pointer: &[Int], attributes: &[Attribute]) -> Option<Int> {
        let ty =
            attributes.iter().find_map(|it| if let Attribute::ByVal(ty) = it { Some(ty) } else { None })?;
        let align =
            attributes.iter().find_map(|it| if let Attribute::Align(it) = it { Some(*it) } else { None });
        let size = Word::Const(self.layout.alloc_size(ty));
        let copy = self.stack_block(size, align.unwrap_or(self.layout.align(ty)));
        self.call_library("memcpy", [copy.low(), pointer[0].low(), size]);
        Some(copy)
    }

    fn call_library(&mut self, name: &str, words: [Word; 3]) {
        let registers = &Convention::of(self.rules.target).arguments[..words.len()];
        let arguments = registers.iter().copied().map(Home::General).collect();
        let call = Opcode::Call {
            callee: Some(name.into()),
            arguments,
            results: vec![],
            memory: 0,
            variadic: false,
        };
        self.code.effect(call, &words);
    }

    pub fn call(&mut self, call: &Call) -> Selected<Ints> {
        let args = call.args.iter().map(|arg| self.value(&arg.value)).collect::<Selected<Vec<_>>>()?.concat();
        let callee = call.callee_name();
        if let Some(name) = callee.filter(|name| name.starts_with("llvm.")) {
            return self.intrinsic(name, call, &args);
        }
        // An attribute counts whether the call or the callee has it.
        let declared = callee.and_then(|name| self.functions.get(name));
        let attributes = |own: &[Attribute], declared: Option<&Vec<Attribute>>| {
            own.iter().chain(declared.into_iter().flatten()).cloned().collect::<Vec<_>>()
        };
        let params: Vec<_> = (call.args.iter().enumerate())
            .map(|(index, arg)| {
                (&arg.value.ty, attributes(&arg.attributes, declared.and_then(|it| it.params.get(index))))
            })
            .collect();
        let params = params.iter().map(|(ty, attributes)| (*ty, &attributes[..]));
        let signature = Signature::new(self.rules.target, params, (&call.ty.result, &[]))?;

        let mut inputs = self.code.outgoing(&args, signature.params.iter().flatten());
        if callee.is_none() {
            inputs.push(self.int(&call.callee)?.low());
        }
        let result = self.variables(&call.ty.result)?;
        let opcode = Opcode::Call {
            callee: callee.cloned(),
            arguments: homes(signature.params.iter().flatten()),
            results: homes(&signature.result),
            memory: signature.memory,
            variadic: call.ty.variadic,
        };
        self.code.define(opcode, &words(&result), &inputs);
        Ok(result)
    }

    fn intrinsic(&mut self, name: &Name, call: &Call, args: &[Int]) -> Selected<Ints> {
        let parts: Vec<_> = name.split('.').skip(1).collect();
        match (&parts[..], args) {
            (
                ["assume" | "donothing" | "sideeffect"]
                | ["lifetime" | "dbg", ..]
                | ["experimental", "noalias", ..],
                _,
            ) => {}
            (["trap" | "debugtrap" | "ubsantrap"], _) => self.code.effect(Opcode::Trap, &[]),
            ([routine @ ("memcpy" | "memmove" | "memset"), ..], [to, from, len, _]) => {
                let len = self.code.resize(len, 64, false).low();
                self.rules.access(&mut self.code, to.low(), 1)?;
                self.call_library(routine, [to.low(), from.low(), len]);
            }
            _ => {
                let bits = widths(&call.ty.result)?.first().copied();
                let result = bits.and_then(|bits| self.code.intrinsic(&parts, args, bits));
                return result.ok_or_else(|| format!("`@{name}`"));
            }
        }
        Ok(Vec::new())
    }
}
