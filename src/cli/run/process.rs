//! The process around a `main`: its command line, what runs before and after it, and the few functions of the
//! operating system that the runtimes of C, C++ and Rust call.

use irref_ir::{
    Block, Call, Constant, Function, Global, Instruction, Linkage, Module, Name, Op, Operand, Place, Symbol,
    Type,
};

const SYSTEM: &str = include_str!("process.ll");

/// Whether `function` is a `main` that takes nothing, or the command line.
pub fn is_main(function: &Function) -> bool {
    let usual = [Type::Int(32), Type::PTR, Type::PTR];
    &**function.name() == "main" && function.params.len() != 1 && usual.starts_with(&function.ty().params)
}

/// Makes a process of a module with a `main`. Returns the function to run, and its arguments.
pub fn start(module: &mut Module, main: &Name, words: &[String]) -> (Name, Vec<Constant>) {
    let arguments = command_line(module, words);
    link(module);
    let entry = entry(module, main, &arguments);
    let (name, count) = (entry.name().clone(), entry.params.len());
    module.functions.push(entry);
    (name, arguments[..count].to_vec())
}

/// Puts the words into the module's memory. Returns `argc`, `argv` and an empty `envp`.
fn command_line(module: &mut Module, words: &[String]) -> [Constant; 3] {
    let mut add = |element, len, initializer| {
        // The space keeps the name apart from any that a compiler writes.
        let name: Name = format!("command line {}", module.globals.len()).into();
        let symbol = Symbol { name: name.clone(), linkage: Linkage::Private, ..Symbol::default() };
        let (ty, initializer) = (Type::array(element, len as u64), Some(initializer));
        module.globals.push(Global {
            symbol,
            ty,
            constant: false,
            externally_initialized: false,
            initializer,
        });
        Constant::Global(name)
    };
    let mut string =
        |word: &String| add(Type::Int(8), word.len() + 1, Constant::Bytes(word.bytes().chain([0]).collect()));
    let pointers = words.iter().map(&mut string).chain([Constant::Null]).collect();
    let argv = add(Type::PTR, words.len() + 1, Constant::Aggregate(pointers));
    [Constant::Int((words.len() as u64).into()), argv, add(Type::PTR, 1, Constant::Zero)]
}

/// Gives bodies to the declarations that [`SYSTEM`] defines, and adds what those need.
fn link(module: &mut Module) {
    let system = irref_ir::parse(SYSTEM).expect("it is valid");
    let position = |module: &Module, name: &Name| module.functions.iter().position(|it| it.name() == name);
    for function in &system.functions {
        // A program's own `putchar` may well call `write`.
        let callees = function.instructions().filter_map(|it| it.op.call()?.callee_name());
        let is_circular = { callees }.any(|name| !name.contains(' ') && is_defined(module, name));
        let mut function = function.clone();
        function.instructions_mut().for_each(|instruction| instruction.place = Place::default());
        match position(module, function.name()).map(|position| &mut module.functions[position]) {
            None => module.functions.push(function),
            Some(old)
                if old.is_declaration()
                    && !function.is_declaration()
                    && old.ty() == function.ty()
                    && !is_circular =>
            {
                *old = function
            }
            Some(_) => {}
        }
    }
    module.globals.extend(system.globals);
}

fn is_defined(module: &Module, name: &str) -> bool {
    module.function(name).is_some_and(|function| !function.is_declaration())
}

/// The functions in an array such as `@llvm.global_ctors` and in a section such as `.init_array`, by priority.
/// LangRef, "Intrinsic Global Variables".
fn listed(module: &Module, array: &str, section: &str) -> Vec<Name> {
    const LAST: u64 = 65535;
    let mut found = Vec::new();
    if let Some(Constant::Aggregate(entries)) = module.global(array).and_then(|it| it.initializer.as_ref()) {
        for entry in entries.iter() {
            if let Constant::Aggregate(fields) = entry
                && let [Constant::Int(priority), Constant::Global(function), ..] = &fields[..]
            {
                found.push((priority.to_u64().unwrap_or(LAST), function.clone()));
            }
        }
    }
    let section = format!("section \"{section}");
    for global in &module.globals {
        if let Some(Constant::Global(function)) = &global.initializer
            && let Some(rest) = global.symbol.suffixes.iter().find_map(|it| it.strip_prefix(&section))
        {
            found.push((rest.trim_matches(['.', '"']).parse().unwrap_or(LAST), function.clone()));
        }
    }
    found.sort_by_key(|&(priority, _)| priority);
    found.into_iter().map(|(_, function)| function).collect()
}

/// A function like `main` that also runs the constructors, the destructors and the exit handlers.
fn entry(module: &Module, main: &Name, arguments: &[Constant; 3]) -> Function {
    let mut entry = Function::new("the process".into(), &module.function(main).expect("it is defined").ty());
    let mut instructions = Vec::new();
    let mut call = |callee: &Name, arguments: &mut dyn Iterator<Item = Constant>| {
        let ty = module.function(callee)?.ty();
        let arguments = ty.params.iter().zip(arguments).map(|(ty, it)| Operand::constant(ty.clone(), it));
        let call = Call::direct(callee.clone(), ty.result.clone(), arguments.collect());
        let result = (ty.result != Type::Void).then(|| entry.add_local(ty.result));
        instructions.push(Instruction::new(result, Op::Call(call.into())));
        result.map(|result| entry.operand(result))
    };
    for destructor in listed(module, "llvm.global_dtors", ".fini_array") {
        let handler = [Constant::Global(destructor), Constant::Int(0.into()), Constant::Null];
        call(&"add an exit handler".into(), &mut handler.into_iter());
    }
    for constructor in listed(module, "llvm.global_ctors", ".init_array") {
        call(&constructor, &mut arguments.iter().cloned());
    }
    let value = call(main, &mut arguments.iter().cloned());
    call(&"run the exit handlers".into(), &mut std::iter::empty());
    instructions.push(Instruction::new(None, Op::Ret { value }));
    entry.blocks.push(Block { name: None, instructions });
    entry
}
