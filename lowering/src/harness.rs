//! The module that a back end is given: the source, and whatever it takes to call into and out of its code.

use crate::abi::Signature;
use crate::object::unescaped;
use crate::runtime::Import;
use crate::{Backend, Target, adapter};
use irref_ir::{Alias, Attribute, Call, Constant, Function, Linkage, Module, Name, Op, Symbol, Type, Value};
use rustc_hash::FxHashMap;

/// A symbol of the object that stands for a function of the source, and how values are passed to it.
#[derive(Clone)]
pub struct Door {
    pub name: Name,
    pub signature: Signature,
}

pub struct Harness {
    pub module: Module,
    /// By the name of each function to be checked, the symbol to call.
    pub entries: FxHashMap<Name, Door>,
    /// By the symbol that the code calls, each unknown function.
    pub exits: FxHashMap<Name, Door>,
}

/// The named functions with all that they need, as they are meant on the back end's target.
pub fn source(backend: &dyn Backend, module: &Module, names: &[&str]) -> Module {
    let target = backend.target();
    let mut source = module.extract_all(names.iter().copied());
    let architecture = module.triple.as_ref().and_then(|triple| triple.split('-').next());
    if architecture.is_some_and(|architecture| architecture.parse() != Ok(target)) {
        let names_a_processor = |attribute: &Attribute| matches!(attribute, Attribute::Text(key, _) if ["target-cpu", "target-features", "tune-cpu"].contains(&&**key));
        source.functions.iter_mut().for_each(|it| it.attributes.retain(|it| !names_a_processor(it)));
    }
    source.triple = Some(target.triple().into());
    source.data_layout = Some(crate::target::data_layout(target, backend.syntax()).into());
    source
}

/// The module that the back end compiles for the function `name`, if it holds adapters: code that passes a
/// signature for which no ABI has a rule. A failure may then come from the code for an adapter.
pub fn with_adapters(backend: &dyn Backend, module: &Module, name: &str) -> Option<Module> {
    let harness = Harness::new(backend.target(), &source(backend, module, &[name]), &[name]).ok()?;
    let mut doors = harness.entries.values().chain(harness.exits.values());
    doors.any(|door| door.signature.buffered).then_some(harness.module)
}

fn is_numbered(name: &str) -> bool {
    name.bytes().all(|byte| byte.is_ascii_digit())
}

/// The name under which an object holds a global of the source.
pub fn symbol(name: &str) -> Name {
    if is_numbered(name) { format!("irref.numbered.{name}").into() } else { unescaped(name).into() }
}

/// Whether an attribute says that the processor is set to flush denormals. The runner's never is.
fn flushes_denormals(attribute: &Attribute) -> bool {
    matches!(attribute, Attribute::Text(key, Some(mode)) if key.starts_with("denormal-fp-math") && (mode.contains("preserve-sign") || mode.contains("positive-zero")))
}

/// A construct whose machine code could not be judged.
fn obstacle(target: Target, module: &Module, function: &Function) -> Option<String> {
    let name = function.name();
    let intrinsic = name.strip_prefix("llvm.").and_then(|name| name.split('.').next());
    let foreign = if target == Target::X86_64 { "aarch64" } else { "x86" };
    if intrinsic == Some(foreign) {
        return Some(format!("`@{name}` on {target}"));
    }
    if intrinsic == Some("vscale") || function.locals.iter().any(|local| local.ty.is_scalable()) {
        return Some("a scalable vector in machine code".into());
    }
    if !function.is_declaration() && function.attributes.iter().any(flushes_denormals) {
        return Some("machine code that flushes denormals".into());
    }
    // LangRef, "'va_arg' Instruction": not every target supports it. On AArch64, only Darwin does.
    if target == Target::AArch64 && function.instructions().any(|it| matches!(it.op, Op::VaArg { .. })) {
        return Some(format!("`va_arg` on {target}"));
    }
    // The code for an intrinsic may call the library function of its name, and would get this one.
    let intrinsic = intrinsic?;
    let is_namesake = |it: &&Function| {
        it.name().strip_prefix(intrinsic).is_some_and(|suffix| ["", "f", "l"].contains(&suffix))
    };
    let namesake = module.definitions().find(is_namesake)?.name();
    Import::of_the_runtime(target, namesake)
        .map(|_| format!("`@{name}` beside a definition of `@{namesake}`"))
}

impl Harness {
    /// The error names a construct that stands in the way.
    pub fn new(target: Target, source: &Module, names: &[&str]) -> Result<Harness, String> {
        if let Some(obstacle) =
            source.functions.iter().find_map(|function| obstacle(target, source, function))
        {
            return Err(obstacle);
        }
        let (entries, exits) = Default::default();
        let mut harness = Harness { module: source.clone(), entries, exits };
        harness.expose_symbols();
        let names: rustc_hash::FxHashSet<_> = names.iter().collect();
        let mut variadic = FxHashMap::default();
        for (index, function) in source.functions.iter().enumerate() {
            if names.contains(&&**function.name()) {
                harness.add_entry(target, function)?;
            } else if function.is_declaration() && !irref_semantics::is_modelled(function) {
                match function.variadic {
                    true => _ = variadic.insert(function.name(), function),
                    false => harness.add_exit(target, index, function)?,
                }
            }
        }
        if !variadic.is_empty() {
            harness.add_variadic_exits(target, &variadic)?;
        }
        Ok(harness)
    }

    /// Sees to it that the object defines and names whatever the source defines.
    fn expose_symbols(&mut self) {
        let Module { globals, functions, aliases, .. } = &mut self.module;
        let variables = globals.iter_mut().filter(|it| it.initializer.is_some()).map(|it| &mut it.symbol);
        let functions = functions.iter_mut().filter(|it| !it.is_declaration()).map(|it| &mut it.symbol);
        for defined in variables.chain(functions) {
            if matches!(defined.linkage, Linkage::Private | Linkage::AvailableExternally) {
                defined.linkage = Linkage::Internal;
            }
            if is_numbered(&defined.name) {
                let symbol = Symbol { name: symbol(&defined.name), ..Symbol::default() };
                let target = Constant::Global(defined.name.clone());
                aliases.push(Alias { symbol, is_ifunc: false, ty: Type::Int(8), target });
            }
        }
    }

    fn add_entry(&mut self, target: Target, function: &Function) -> Result<(), String> {
        let mut door = Door { name: symbol(function.name()), signature: Signature::of(target, function)? };
        if !door.signature.standard {
            let (adapter, signature) = adapter::to_call(function)?;
            door = Door { name: adapter.name().clone(), signature };
            self.module.functions.push(adapter);
        }
        self.entries.insert(function.name().clone(), door);
        Ok(())
    }

    fn add_exit(&mut self, target: Target, index: usize, function: &Function) -> Result<(), String> {
        let (mut called, mut signature) = (symbol(function.name()), Signature::of(target, function)?);
        if !signature.standard {
            let (definition, declaration, buffered) = adapter::to_be_called(function)?;
            (called, signature) = (declaration.name().clone(), buffered);
            self.module.functions[index] = definition;
            self.module.functions.push(declaration);
        }
        self.exits.insert(called, Door { name: function.name().clone(), signature });
        Ok(())
    }

    /// Gives each call of these functions a callee of its own, since only the call says what is passed.
    fn add_variadic_exits(
        &mut self,
        target: Target,
        callees: &FxHashMap<&Name, &Function>,
    ) -> Result<(), String> {
        let mut declarations = Vec::new();
        let instructions = self.module.functions.iter_mut().flat_map(Function::instructions_mut);
        for call in instructions.filter_map(|instruction| instruction.op.call_mut()) {
            let Some(&callee) = call.callee_name().and_then(|name| callees.get(name)) else { continue };
            let Call { args, ty, convention, .. } = &*call;
            let params = args.iter().map(|arg| (&arg.value.ty, &arg.attributes[..]));
            let signature = Signature::new(target, params, (&ty.result, &callee.result_attributes))?;
            if !signature.standard || convention.is_some() {
                return Err(format!("these arguments of the variadic `@{}`", callee.name()));
            }
            let mut declaration = callee.clone();
            declaration.symbol.name = format!("irref.variadic.{}", declarations.len()).into();
            call.callee.value = Value::Const(Constant::Global(declaration.name().clone()));
            self.exits.insert(declaration.name().clone(), Door { name: callee.name().clone(), signature });
            declarations.push(declaration);
        }
        self.module.functions.extend(declarations);
        Ok(())
    }
}
