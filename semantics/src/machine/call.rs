//! LangRef, "'call' Instruction": from a call to its callee, and the frame of one that is defined.

use super::{Cut, Frame, Machine, Step, Watch};
use crate::memory::{Base, Byte, Storage};
use crate::program::{Entity, Plan, Site};
use crate::rules::Builtin;
use crate::value::{Scalar, Value, select_value};
use irref_ir::{Attr, Attribute, Call, Function, Instruction, Type};
use irref_terms::Term;
use smallvec::SmallVec;

/// The most calls that may be running at once.
const DEEPEST: usize = 50_000;

pub(crate) type Args = SmallVec<[Value; 4]>;

/// A call, with the values of its arguments.
pub(crate) struct Invocation<'a> {
    pub instruction: &'a Instruction,
    pub call: &'a Call,
    /// `None` if it is called through a pointer from outside.
    pub callee: Option<&'a Function>,
    pub args: Args,
}

impl<'a> Invocation<'a> {
    /// The first scalar of an argument.
    pub fn arg(&self, index: usize) -> Scalar {
        self.args[index][0]
    }

    pub fn ty(&self, index: usize) -> &'a Type {
        &self.call.args[index].value.ty
    }

    pub fn result(&self) -> &'a Type {
        &self.call.ty.result
    }
}

impl<'a> Machine<'a> {
    pub(super) fn call(&mut self, instruction: &'a Instruction, call: &'a Call, plan: &Plan) -> Step<Value> {
        let direct = match *plan {
            Plan::Call(position) => self.program.function(position).map(|function| (position, function)),
            _ => None,
        };
        if let Some((position, function)) = direct
            && self.program.code(position, function).builtin == Some(Builtin::Nothing)
            && call.ty.result == Type::Void
        {
            return Ok(Value::new());
        }
        let args = call.args.iter().map(|argument| self.value(&argument.value)).collect::<Step<_>>()?;
        let invocation = Invocation { instruction, call, callee: None, args };
        let value = self.in_scopes(instruction, |machine| match direct {
            Some((position, function)) => machine.call_function(position, function, invocation),
            None => machine.call_indirect(invocation),
        })?;
        let value = self.annotate(instruction, &call.ty.result, value)?;
        if call.flags.is_empty() { Ok(value) } else { self.passed_float(call.flags, &call.ty.result, value) }
    }

    fn call_indirect(&mut self, invocation: Invocation<'a>) -> Step<Value> {
        let pointer = self.scalar(&invocation.call.callee)?;
        let pointer = self.defined(pointer, "call through an undefined pointer")?;
        let (mut result, mut outside) = (Value::new(), Term::FALSE);
        let again = || Invocation { args: invocation.args.clone(), ..invocation };
        for (when, handle) in self.memory.cases(pointer.provenance.handle) {
            let (position, start) = match self.memory.handle(handle).base {
                Base::Code(position) => (position as usize, self.world.facts(pointer.provenance.id).base),
                Base::Own(block) => match self.memory.block(block).storage {
                    Storage::Function(position) => (position, self.size(0)),
                    _ => {
                        self.ub_if(when, "call of something that is not a function")?;
                        continue;
                    }
                },
                _ => {
                    outside |= when;
                    continue;
                }
            };
            self.ub_if(when & pointer.bits.differs(start), "call into the middle of a function")?;
            let Entity::Function(function) = self.program.members[position].entity else { continue };
            let value = self.only_if(when, |machine| machine.call_function(position, function, again()))?;
            result = select_value(when, &value.unwrap_or_default(), &result);
        }
        let value = self.only_if(outside, |machine| {
            machine
                .ub_if(pointer.bits.is_zero() & Term::bool(!machine.null_is_valid()), "call through null")?;
            machine.under_claims(again(), |machine, invocation| machine.unknown_call(pointer, invocation))
        })?;
        let result = select_value(outside, &value.unwrap_or_default(), &result);
        if result.len() == self.count(invocation.result()) {
            Ok(result)
        } else {
            self.ub_if(Term::TRUE, "call that cannot return").map(|()| result)
        }
    }

    fn call_function(
        &mut self,
        position: usize,
        function: &'a Function,
        mut invocation: Invocation<'a>,
    ) -> Step<Value> {
        let (call, code) = (invocation.call, self.program.code(position, function));
        let fits = function.result == call.ty.result
            && function.variadic == call.ty.variadic
            && function.param_types().eq(&call.ty.params);
        let is_builtin = |builtin: &Builtin| builtin.is_intrinsic() || fits && !is_plain_call(call, function);
        if let Some(builtin) = code.builtin.filter(is_builtin) {
            return self.call_builtin(builtin, function, invocation);
        }
        self.ub_if(
            Term::bool(function.convention != call.convention),
            "call with the wrong calling convention",
        )?;
        invocation.callee = Some(function).filter(|_| fits);
        if function.is_declaration() || function.symbol.linkage.is_interposable() {
            let pointer = self.global(function.name())?;
            self.ub_if(
                Term::bool(function.symbol.linkage == irref_ir::Linkage::ExternWeak) & self.is_null(pointer),
                "call through null",
            )?;
            return self
                .under_claims(invocation, |machine, invocation| machine.unknown_call(pointer, invocation));
        }
        self.ub_if(Term::bool(!fits), "call with the wrong function type")?;
        self.under_claims(invocation, |machine, invocation| {
            let variadic = function.variadic.then(|| machine.lay_out_variadic(&invocation)).transpose()?;
            machine.run_function(position, function, invocation.args, variadic)
        })
    }

    pub(super) fn run_function(
        &mut self,
        position: usize,
        function: &'a Function,
        args: Args,
        variadic: Option<Scalar>,
    ) -> Step<Value> {
        let code = self.program.code(position, function);
        if self.active[position] > 0 {
            self.ub_if(Term::bool(code.claims.norecurse), "a `norecurse` function is called again")?;
            self.limit_recursion(function)?;
        }
        let (base, caller, guard) = (self.registers.len(), self.site, self.thread.guard);
        if self.setup.watch == Watch::Calls {
            self.note_call(position, function, &args);
        }
        self.registers.extend(args.into_iter().take(function.params.len()));
        self.registers.resize_with(base + function.locals.len(), Value::new);
        self.memory.spend(function.locals.len() as u64 / 8);
        let frame =
            Frame { function, code, base, caller, guard, allocas: Vec::new(), variadic, scopes: None };
        self.callers.push(std::mem::replace(&mut self.frame, frame));
        self.site = Site { function: position as u32, block: 0, index: 0 };
        self.active[position] += 1;
        let result = self.deeper(Machine::run_body);
        self.active[position] -= 1;
        for block in std::mem::take(&mut self.frame.allocas) {
            self.memory.set_alive(block, self.memory.block(block).born.1, false, Byte::Poison, self.site);
        }
        self.frame = self.callers.pop().expect("it was pushed above");
        self.registers.truncate(base);
        // What the function under study claims of its result is blamed on its `ret`.
        if !self.callers.is_empty() {
            self.site = caller;
        }
        result
    }

    fn limit_recursion(&mut self, function: &Function) -> Step {
        if self.callers.len() >= DEEPEST {
            return self.cut(Term::TRUE, Cut::Fuel);
        }
        if self.thread.guard.is_true() {
            return Ok(());
        }
        let frames =
            self.callers.iter().skip(1).chain([&self.frame]).filter(|it| std::ptr::eq(it.function, function));
        let guards: Vec<_> = frames.map(|frame| frame.guard).chain([self.thread.guard]).collect();
        self.memory.spend(guards.len() as u64);
        let open = guards.windows(2).filter(|pair| pair[0] != pair[1]).count();
        self.cut(Term::bool(open > self.setup.bound as usize), Cut::Bound)
    }

    /// Runs something that recurses as deep as the program does.
    pub(super) fn deeper<T>(&mut self, run: impl FnOnce(&mut Self) -> T) -> T {
        stacker::maybe_grow(256 << 10, 4 << 20, || run(self))
    }
}

/// LangRef, "Function Attributes": `nobuiltin` takes away the meaning of a library function's name.
fn is_plain_call(call: &Call, function: &Function) -> bool {
    let has = |attributes: &[Attribute], flag: Attr| attributes.contains(&flag.into());
    (has(&call.attributes, Attr::NoBuiltin) || has(&function.attributes, Attr::NoBuiltin))
        && !has(&call.attributes, Attr::Builtin)
}
