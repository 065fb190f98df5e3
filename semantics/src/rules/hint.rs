//! LangRef, "General Intrinsics" and "Memory Use Markers": assumptions, markers and traps.

use crate::End;
use crate::choice::Choice;
use crate::machine::{Invocation, Machine, Step, Verb};
use crate::memory::{Base, Byte, Region, Storage};
use crate::value::{Scalar, Value};
use irref_ir::{Bundle, ModRef};
use irref_terms::Term;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub(crate) enum HintOp {
    Assume,
    #[strum(
        serialize = "expect",
        serialize = "expect_with_probability",
        serialize = "ssa_copy",
        serialize = "annotation"
    )]
    #[strum(
        serialize = "ptr_annotation",
        serialize = "launder_invariant_group",
        serialize = "strip_invariant_group"
    )]
    #[strum(serialize = "threadlocal_address")]
    Identity,
    IsConstant,
    Objectsize,
    #[strum(serialize = "trap", serialize = "ubsantrap")]
    Trap,
    Sideeffect,
    LifetimeStart,
    LifetimeEnd,
    InvariantStart,
    InvariantEnd,
    NoaliasScopeDecl,
    Stacksave,
    Stackrestore,
    EhTypeidFor,
}

impl HintOp {
    pub fn arity(self) -> usize {
        use HintOp::*;
        match self {
            Trap | Sideeffect | Stacksave => 0,
            InvariantStart => 2,
            Objectsize | InvariantEnd => 3,
            _ => 1,
        }
    }
}

impl<'a> Machine<'a> {
    pub(super) fn hint(&mut self, op: HintOp, call: &Invocation<'a>) -> Step<Value> {
        let one = |bits: Term| Ok(Value::from_buf([bits.into()]));
        match op {
            HintOp::Identity => return Ok(call.args[0].clone()),
            HintOp::IsConstant => {
                // It is true of a constant, and of anything else that the optimizer may yet find to be one.
                let is_literal = matches!(
                    call.call.args[0].value.as_constant(),
                    Some(irref_ir::Constant::Int(_) | irref_ir::Constant::Float(_))
                );
                return one(if is_literal {
                    Term::TRUE
                } else {
                    self.choices.choose(Choice::Unspecified, Term::FALSE, Term::FALSE)
                });
            }
            HintOp::Objectsize => return self.objectsize(call).and_then(one),
            HintOp::EhTypeidFor => {
                let address = self.memory.address(call.arg(0));
                return one(self.world.digest([address]).trunc(32));
            }
            HintOp::Stacksave => return one(self.size(self.frame.allocas.len() as u64 + 1)),
            HintOp::Stackrestore => {
                let (kept, guard) = (call.arg(0).bits, self.thread.guard);
                for (&block, position) in self.frame.allocas.iter().zip(1..) {
                    let dies = guard & kept.ule(self.size(position));
                    if !(dies & self.memory.block(block).alive).is_false() {
                        self.memory.set_alive(block, dies, false, Byte::Poison, self.site);
                    }
                }
            }
            HintOp::Assume => {
                let holds = self.defined(call.arg(0), "the assumption is poison or undef")?;
                self.ub_if(!holds.bits, "the assumption is false")?;
                call.call.bundles.iter().try_for_each(|bundle| self.assume_bundle(bundle))?;
            }
            HintOp::Trap => {
                self.ub_if(Term::bool(self.limits.claims.willreturn), "a `willreturn` function traps")?;
                self.end_if(End::Trap, Term::TRUE, "it traps")?;
            }
            HintOp::Sideeffect => {
                self.touch_hidden(ModRef::all(), Term::TRUE)?;
                self.emit(Verb::SideEffect, &[], None);
            }
            HintOp::LifetimeStart | HintOp::LifetimeEnd => {
                self.lifetime(call.arg(call.args.len() - 1), op == HintOp::LifetimeStart)
            }
            HintOp::InvariantStart => {
                self.invariant_start(call.arg(0).bits, call.arg(1));
                return one(self.size(0));
            }
            HintOp::InvariantEnd => self.invariant_end(call.arg(1).bits, call.arg(2)),
            HintOp::NoaliasScopeDecl => {
                if let irref_ir::Value::Metadata(list) = &call.call.args[0].value.value {
                    self.declare_scope(list);
                }
            }
        }
        Ok(Value::new())
    }

    /// LangRef, "'llvm.lifetime.start' Intrinsic". Before LLVM 22 it also took other pointers, and filled
    /// their object with poison.
    fn lifetime(&mut self, pointer: Scalar, starts: bool) {
        let pointer = self.choices.settle_scalar(pointer);
        for target in self.memory.targets(&pointer, self.size(0), 1, self.thread.guard & !pointer.poison) {
            match target.region {
                _ if target.span.when.is_false() => {}
                Region::Own(block)
                    if self.memory.block(block).storage == Storage::Stack
                        && target.span.at.is_zero().is_true() =>
                {
                    let byte = if starts { self.uninitialized() } else { Byte::Poison };
                    self.memory.set_alive(block, target.span.when, starts, byte, self.site);
                }
                _ => self.memory.fill(&self.memory.around(&target), Byte::Poison),
            }
        }
    }

    /// LangRef, "'llvm.objectsize' Intrinsic": any bound on the bytes that are left.
    fn objectsize(&mut self, call: &Invocation) -> Step<Term> {
        let (pointer, is_minimum, width) = (call.arg(0), call.arg(1).bits, self.kind(call.result())?.width());
        let left = self.memory.by_cases(pointer.provenance.handle, |handle| {
            let facts = self.world.facts(pointer.provenance.id);
            let (offset, size) = match self.memory.handle(handle).base {
                Base::Own(block) => (pointer.bits, self.memory.block(block).size),
                _ => (pointer.bits - facts.base, facts.size),
            };
            offset.ule(size).select(size - offset, self.size(0)).resize(width)
        });
        let unknown = is_minimum.select(Term::zero(width), Term::ones(width));
        let bound = self.choices.choose(Choice::Unspecified, left, unknown);
        Ok(is_minimum.select(bound.ule(left), bound.uge(left)).select(bound, unknown))
    }

    /// LangRef, "Assume Operand Bundles".
    fn assume_bundle(&mut self, bundle: &'a Bundle) -> Step {
        let mut values = Vec::new();
        for operand in bundle.operands.iter().filter(|_| !matches!(&*bundle.tag, "ignore" | "cold")) {
            for scalar in self.value(operand)? {
                values.push(self.defined(scalar, "an operand of the assumption is poison or undef")?);
            }
        }
        let number = |scalar: &Scalar| scalar.bits.resize(self.memory.pointer_bits());
        let broken = match (&*bundle.tag, &values[..]) {
            ("ignore" | "cold" | "noundef", _) => Term::FALSE,
            ("nonnull", [pointer, ..]) => self.is_null(*pointer),
            ("align", [pointer, align, offset @ ..]) => {
                let (pointer, align) =
                    (offset.first().map_or(*pointer, |it| self.offset(*pointer, -number(it))), number(align));
                let low = match align.to_u64().filter(|it| it.is_power_of_two()) {
                    Some(align) => self.misalignment(&pointer, align),
                    None => {
                        self.memory.address(pointer)
                            & align.ctpop().equals(self.size(1)).select(align - self.size(1), !self.size(0))
                    }
                };
                low.is_nonzero()
            }
            ("dereferenceable", [pointer, bytes]) => {
                return self.dereferenceable(*pointer, number(bytes), Term::TRUE, false);
            }
            ("dereferenceable_or_null", [pointer, bytes]) => {
                return self.dereferenceable(*pointer, number(bytes), !self.is_null(*pointer), false);
            }
            ("separate_storage", [a, b]) => {
                let [a, b] = [a, b].map(|pointer| self.memory.targets(pointer, self.size(0), 1, Term::TRUE));
                let pairs = a
                    .iter()
                    .flat_map(|a| b.iter().map(move |b| (a, b)))
                    .filter(|(a, b)| a.region == b.region);
                Term::any(pairs.map(|(a, b)| {
                    a.span.when & b.span.when & a.span.id.equals(b.span.id) & self.memory.extent(a).alive
                }))
            }
            (tag, _) => return self.unsupported(format_args!("the assumption \"{tag}\"")),
        };
        self.ub_if(broken, "the assumption is false")
    }
}
