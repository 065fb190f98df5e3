//! LangRef, "Function Attributes": a call runs under the claims of its site and of its callee.

use super::{Loan, Reach};
use crate::machine::{Args, Invocation, Machine, Step};
use crate::memory::{Base, BlockId, Byte, Initial, Storage};
use crate::program::{Claims, ParamClaims};
use crate::value::{Scalar, Value};
use irref_ir::{Attr, Attribute, Call, Function, ModRef, Tail, Type};
use irref_terms::Term;
use smallvec::SmallVec;

/// What the calls that are running claim of everything inside them.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    /// Only `hidden`, `other`, `willreturn` and `nosync` have a meaning here.
    pub claims: Claims,
    /// No allocation older than this may be freed.
    pub nofree_before: Option<BlockId>,
    /// The kinds of access that some loan must look at.
    pub watched: ModRef,
    /// Whether some loan hides unwritten bytes.
    pub hides: bool,
}

impl Limits {
    pub const NONE: Limits =
        Limits { claims: Claims::NONE, nofree_before: None, watched: ModRef::empty(), hides: false };

    fn and(self, inner: &Claims, first_block: BlockId, loans: &[Loan]) -> Limits {
        let Claims { hidden, other, willreturn, nosync, .. } = self.claims;
        let claims = Claims {
            hidden: hidden & inner.hidden,
            other: other & inner.other,
            willreturn: willreturn | inner.willreturn,
            nosync: nosync | inner.nosync,
            ..Claims::NONE
        };
        Limits {
            claims,
            nofree_before: inner.nofree.then_some(first_block).or(self.nofree_before),
            watched: loans.iter().fold(self.watched, |all, loan| all | loan.watched),
            hides: self.hides || loans.iter().any(Loan::hides_unwritten),
        }
    }
}

/// The two places where the attributes of a call stand. The function under study has no call site.
#[derive(Clone, Copy)]
pub(crate) struct Activation<'a> {
    pub call: Option<&'a Call>,
    pub callee: Option<&'a Function>,
}

impl<'a> Activation<'a> {
    fn lists(
        self,
        site: impl Fn(&'a Call) -> &'a [Attribute],
        callee: impl Fn(&'a Function) -> &'a [Attribute],
    ) -> [&'a [Attribute]; 2] {
        [self.call.map_or(&[], site), self.callee.map_or(&[], callee)]
    }

    pub fn of_param(self, index: usize) -> [&'a [Attribute]; 2] {
        self.lists(
            |call| &call.args[index].attributes,
            |callee| callee.params.get(index).map_or(&[], Vec::as_slice),
        )
    }

    pub fn of_result(self) -> [&'a [Attribute]; 2] {
        self.lists(|call| &call.result_attributes, |callee| &callee.result_attributes)
    }

    fn param_type(self, index: usize) -> &'a Type {
        let of_callee = self.callee.and_then(|callee| callee.locals.get(index)).map(|local| &local.ty);
        self.call.map(|call| &call.args[index].value.ty).or(of_callee).unwrap_or(&Type::Void)
    }

    fn result_type(self) -> &'a Type {
        self.call
            .map(|call| &call.ty.result)
            .or(self.callee.map(|callee| &callee.result))
            .unwrap_or(&Type::Void)
    }
}

impl<'a> Machine<'a> {
    pub fn under_claims(
        &mut self,
        invocation: Invocation<'a>,
        body: impl FnOnce(&mut Self, Invocation<'a>) -> Step<Value>,
    ) -> Step<Value> {
        let Invocation { instruction, call, callee, args } = invocation;
        if let Some(bundle) = call.bundles.first() {
            return self.unsupported(format_args!("the operand bundle \"{}\"", bundle.tag));
        }
        let activation = Activation { call: Some(call), callee };
        self.activate(activation, args, |machine, args| {
            body(machine, Invocation { instruction, call, callee, args })
        })
    }

    pub fn activate(
        &mut self,
        activation: Activation<'a>,
        mut args: Args,
        body: impl FnOnce(&mut Self, Args) -> Step<Value>,
    ) -> Step<Value> {
        let [site, callee] = activation.lists(|call| &call.attributes, |callee| &callee.attributes);
        let claims = Claims::NONE.and(site).and(callee);
        let (limits, first_loan, first_block, thrown) =
            (self.limits, self.loans.len(), self.memory.next_block(), self.thrown.len());
        let mut copies = SmallVec::<[BlockId; 1]>::new();
        let result = self.pass(activation, &claims, &mut args, &mut copies).and_then(|promised| {
            if self.world.scene.scalable {
                self.check_vscale(callee)?;
            }
            let excuses = |it: &Scalar| it.poison | Term::bool(it.has_undef());
            let excused = claims.creates_no_poison.then(|| Term::any(args.iter().flatten().map(excuses)));
            // LangRef, "'call' Instruction": a callee that is marked `tail` does not access its caller's stack.
            let is_tail =
                activation.call.is_some_and(|call| matches!(call.tail, Some(Tail::Tail | Tail::MustTail)));
            self.close_stack(is_tail, true);
            self.limits = limits.and(&claims, first_block, &self.loans[first_loan..]);
            let result = body(self, args);
            self.limits = limits;
            self.close_stack(is_tail, false);
            self.unwind_from(thrown, &claims, first_loan);
            let result = result?;
            self.ub_if(Term::bool(claims.noreturn), "a `noreturn` function returns")?;
            if let Some(excused) = excused {
                for &scalar in &result {
                    self.defined_if(
                        !excused,
                        scalar,
                        "it creates poison or undef in spite of `nocreateundeforpoison`",
                    )?;
                }
            }
            self.give_back(activation, result, promised, (first_loan, first_block))
        });
        self.end_loans(first_loan);
        for block in copies {
            self.memory.set_alive(block, self.memory.block(block).born.1, false, Byte::Poison, self.site);
        }
        result
    }

    fn close_stack(&mut self, is_tail: bool, closed: bool) {
        if is_tail {
            self.frame.allocas.iter().for_each(|&block| self.memory.block_mut(block).off_limits = closed);
        }
    }

    /// Applies the claims on the arguments, and returns the one that is claimed to be `returned`.
    fn pass(
        &mut self,
        activation: Activation<'a>,
        claims: &Claims,
        args: &mut Args,
        copies: &mut SmallVec<[BlockId; 1]>,
    ) -> Step<Option<Value>> {
        let (first_block, mut promised) = (self.memory.next_block(), None);
        let mut lent = Vec::new();
        let tells_apart = claims.argument != claims.other;
        for (index, value) in args.iter_mut().enumerate() {
            let (lists, ty) = (activation.of_param(index), activation.param_type(index));
            if lists.iter().all(|list| list.is_empty()) && !tells_apart {
                continue;
            }
            self.claim(value, ty, lists)?;
            if activation.callee.is_some_and(|callee| !callee.is_declaration()) {
                self.pin(value, lists[1]);
            }
            let mut param = ParamClaims::NONE.and(lists[0]).and(lists[1]);
            if std::mem::take(&mut param.returned) {
                promised = Some(value.clone());
            }
            if let Some(Attribute::ByVal(ty)) =
                lists.into_iter().flatten().find(|it| matches!(it, Attribute::ByVal(_)))
            {
                copies.push(self.copy_by_value(value[0], ty, lists)?);
                value[0] = self.memory.pointer(copies[copies.len() - 1]);
                if !param.access.contains(ModRef::WRITE) {
                    lent.push((index, ParamClaims { access: ModRef::READ, ..ParamClaims::NONE }, None));
                }
            } else if ty.scalar().is_ptr() && (param != ParamClaims::NONE || tells_apart) {
                let param = ParamClaims { access: param.access & claims.argument, ..param };
                lent.push((index, param, self.writable_bytes(lists)));
            }
        }
        let first_loan = self.loans.len() as u32;
        for (index, param, writable) in lent {
            args[index]
                .iter_mut()
                .for_each(|pointer| *pointer = self.lend(*pointer, param, writable, first_block));
        }
        if claims.other != ModRef::all() {
            self.lend_rest(
                first_loan..self.loans.len() as u32,
                claims.other,
                claims.other | claims.argument,
                first_block,
            );
        }
        Ok(promised)
    }

    /// LangRef, "Parameter Attributes": `byval`.
    fn copy_by_value(&mut self, pointer: Scalar, ty: &Type, lists: [&[Attribute]; 2]) -> Step<BlockId> {
        let stated = lists
            .into_iter()
            .flatten()
            .find_map(|it| if let Attribute::Align(align) = it { Some(*align) } else { None });
        let (size, align) = (
            self.size(self.program.layout.alloc_size(ty)),
            stated.unwrap_or_else(|| self.program.layout.align(ty)),
        );
        let block = self.memory.allocate(
            Storage::Stack,
            size,
            align,
            Initial::Uniform(Byte::Undef),
            self.thread.guard,
            self.site,
        );
        let copy = self.memory.all_of(block, self.thread.guard);
        let sources = self.reach(Reach::to(pointer), size, false)?;
        self.copy(&[copy], &sources).map(|()| block)
    }

    /// Holds the paths that unwind out of a call against its claims.
    fn unwind_from(&mut self, first: usize, claims: &Claims, first_loan: usize) {
        let returning = self.thread;
        for (thread, exception) in self.thrown.split_off(first) {
            self.thread = thread;
            let leaves = self.ub_if(Term::bool(claims.nounwind), "an exception leaves a `nounwind` function");
            if leaves.and_then(|()| self.settle_loans(first_loan, true)).is_ok() {
                self.thrown.push((thread, exception));
            }
        }
        self.thread = returning;
    }

    fn give_back(
        &mut self,
        activation: Activation<'a>,
        mut result: Value,
        promised: Option<Value>,
        (first_loan, first_block): (usize, BlockId),
    ) -> Step<Value> {
        let (lists, ty) = (activation.of_result(), activation.result_type());
        self.settle_loans(first_loan, false)?;
        if self.loans.len() > first_loan {
            for scalar in result.iter_mut().filter(|it| it.provenance.handle.to_u64() != Some(0)) {
                *scalar = self.hand_back(first_loan, *scalar)?;
            }
        }
        if let Some(promised) =
            promised.filter(|it| it.len() == result.len() && it[0].width() == result[0].width())
        {
            for (result, argument) in result.iter_mut().zip(promised) {
                let [given, got] = [argument, *result].map(|it| self.choices.first_look(it));
                let differs = match ty.scalar().is_ptr() && given.provenance != got.provenance {
                    true => self.memory.address(given).differs(self.memory.address(got)),
                    false => given.bits.differs(got.bits),
                };
                self.ub_if(
                    !given.poison & (got.poison | differs),
                    "it does not return its `returned` argument",
                )?;
                *result = self.choices.reuse(argument);
            }
        }
        let is_defined = activation.callee.is_some_and(|callee| !callee.is_declaration());
        if is_defined && ty.is_ptr() && lists.into_iter().flatten().any(|it| *it == Attr::NoAlias.into()) {
            let is_new = |handle| {
                Term::bool(
                    matches!(self.memory.handle(handle).base, Base::Own(block) if block >= first_block),
                )
            };
            let is_old = !self.memory.by_cases(result[0].provenance.handle, is_new)
                & !self.is_null(result[0])
                & !result[0].poison;
            self.doubt(is_old, "a `noalias` result is no new allocation");
        }
        self.claim(&mut result, ty, lists)?;
        if !self.callers.is_empty() {
            self.pin(&result, lists[0]);
        }
        Ok(result)
    }

    /// An access to memory that the module cannot name.
    pub(super) fn touch_hidden(&mut self, access: ModRef, when: Term) -> Step {
        self.ub_if(
            when & Term::bool(!self.limits.claims.hidden.contains(access)),
            "a side effect that `memory(...)` does not allow",
        )
    }
}
