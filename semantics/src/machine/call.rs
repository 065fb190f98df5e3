//! LangRef, "'call' Instruction": from a call to its callee, and the frame of one that is defined.

use super::{Cut, Frame, Machine, Step, Watch};
use crate::memory::{Base, Byte, Storage};
use crate::program::{Entity, Plan, Site};
use crate::rules::Builtin;
use crate::value::{Scalar, Value, select_value};
use irref_ir::{Attr, Attribute, Call, Constant, Function, Instruction, Metadata, Type};
use irref_terms::Term;

/// The most calls that may be running at once.
const DEEPEST: usize = 50_000;

pub(crate) type Args = Vec<Value>;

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
        if self.world.scene.is_closed && is_barrier(call) {
            return Ok(Value::new());
        }
        let mut args = Args::with_capacity(call.args.len());
        for argument in &call.args {
            match self.known(&argument.value) {
                Some(scalar) => args.push(Value::from_buf([scalar])),
                None => args.push(self.value(&argument.value)?),
            }
        }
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
        for (is_it, function) in self.named_callees(pointer, outside, invocation.instruction)? {
            let value = self.only_if(outside & is_it, |machine| {
                machine.call_declared(function, Builtin::of(function), again())
            })?;
            result = select_value(outside & is_it, &value.unwrap_or_default(), &result);
            outside &= !is_it;
        }
        let value = self.only_if(outside, |machine| {
            machine
                .ub_if(pointer.bits.is_zero() & Term::bool(!machine.null_is_valid()), "call through null")?;
            machine
                .under_claims(again(), |machine, invocation| machine.unknown_call(pointer, None, invocation))
        })?;
        let result = select_value(outside, &value.unwrap_or_default(), &result);
        if result.len() == self.count(invocation.result()) {
            Ok(result)
        } else {
            self.ub_if(Term::TRUE, "call that cannot return").map(|()| result)
        }
    }

    /// The declared functions that a pointer from outside may be the address of, each with the condition.
    /// LangRef, "'callees' Metadata".
    fn named_callees(
        &mut self,
        pointer: Scalar,
        when: Term,
        instruction: &Instruction,
    ) -> Step<Vec<(Term, &'a Function)>> {
        let (scene, mut callees) = (self.world.scene, Vec::new());
        let listed = instruction
            .attachment("callees")
            .and_then(|it| self.program.module.node(it))
            .map(|node| &node.items);
        let is_listed = |name: &str| {
            listed.into_iter().flatten().any(|item| matches!(item, Metadata::Value(it) if matches!(it.as_constant(), Some(Constant::Global(it)) if &**it == name)))
        };
        let mut is_allowed = Term::bool(listed.is_none());
        for (shared, id) in
            scene.shared.iter().zip(1..).filter(|(shared, _)| shared.is_function && !when.is_false())
        {
            let callee = scene.callee(shared.name);
            if callee.is_some_and(|it| !it.address_taken) && !is_listed(shared.name) {
                continue;
            }
            let is_it = pointer.bits.equals(self.world.facts(Term::constant(32, id)).base);
            is_allowed |= is_it & Term::bool(is_listed(shared.name));
            match callee {
                Some(callee) => callees.push((is_it, callee.declaration)),
                None => self.doubt(when & is_it, "a pointer from outside leads to a function of the module"),
            }
        }
        let known = scene.shared.iter().filter(|shared| is_listed(shared.name)).count();
        match listed.is_some_and(|listed| listed.iter().collect::<rustc_hash::FxHashSet<_>>().len() > known) {
            true => self.doubt(when & !is_allowed, "`!callees` names a function that is never used"),
            false => self.ub_if(when & !is_allowed, "the callee is not among the `!callees`")?,
        }
        Ok(callees)
    }

    /// Whether a call has its callee's type. It is UB if it has not, unless the callee's is left open.
    fn check_call(&mut self, call: &Call, function: &Function) -> Step<bool> {
        let fits = function.result == call.ty.result
            && function.variadic == call.ty.variadic
            && function.param_types().eq(&call.ty.params)
            || crate::program::is_same_type(&function.ty(), &call.ty);
        let is_open = function.is_declaration() && function.variadic && function.result == call.ty.result;
        self.ub_if(
            Term::bool(function.convention != call.convention),
            "call with the wrong calling convention",
        )?;
        self.ub_if(Term::bool(!fits && !is_open), "call with the wrong function type").map(|()| fits)
    }

    fn call_declared(
        &mut self,
        function: &'a Function,
        builtin: Option<Builtin>,
        mut invocation: Invocation<'a>,
    ) -> Step<Value> {
        let fits =
            builtin.is_some_and(Builtin::is_intrinsic) || self.check_call(invocation.call, function)?;
        if let Some(builtin) =
            builtin.filter(|it| it.is_intrinsic() || fits && !is_plain_call(invocation.call, function))
        {
            return self.call_builtin(builtin, function, invocation);
        }
        invocation.callee = Some(function).filter(|_| fits);
        let pointer = self.global(function.name())?;
        if function.symbol.linkage == irref_ir::Linkage::ExternWeak {
            self.ub_if(self.is_null(pointer), "call through null")?;
        }
        self.under_claims(invocation, |machine, invocation| {
            machine.unknown_call(pointer, Some(function.name()), invocation)
        })
    }

    fn call_function(
        &mut self,
        position: usize,
        function: &'a Function,
        mut invocation: Invocation<'a>,
    ) -> Step<Value> {
        if function.is_declaration()
            || function.symbol.linkage.is_interposable() && !self.world.scene.is_closed
        {
            return self.call_declared(function, self.program.code(position, function).builtin, invocation);
        }
        self.check_call(invocation.call, function)?;
        invocation.callee = Some(function);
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
        let (mark, events, thrown) = (self.memory.mark(), self.record.events.len(), self.thrown.len());
        let result = self.deeper(Machine::run_body);
        self.active[position] -= 1;
        for block in std::mem::take(&mut self.frame.allocas) {
            self.memory.set_alive(block, self.memory.block(block).born.1, false, Byte::Poison, self.site);
        }
        let is_quiet = self.world.scene.is_closed
            && guard.is_true()
            && self.aliasing.is_idle()
            && self.record.stops.is_empty();
        let is_simple = is_quiet && events == self.record.events.len() && thrown == self.thrown.len();
        self.memory.reclaim(mark, result.as_deref().ok().filter(|_| is_simple));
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

/// Whether it calls inline assembler without instructions or results, as Rust's `black_box` does. That only
/// restrains the compiler.
fn is_barrier(call: &Call) -> bool {
    let irref_ir::Value::Asm(text) = &call.callee.value else { return false };
    call.ty.result == Type::Void && text.split('"').nth(1) == Some("")
}

/// LangRef, "Function Attributes": `nobuiltin` takes away the meaning of a library function's name.
fn is_plain_call(call: &Call, function: &Function) -> bool {
    let has = |attributes: &[Attribute], flag: Attr| attributes.contains(&flag.into());
    (has(&call.attributes, Attr::NoBuiltin) || has(&function.attributes, Attr::NoBuiltin))
        && !has(&call.attributes, Attr::Builtin)
}
