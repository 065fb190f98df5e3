//! Right code generators pass, and each kind of wrong one is caught.

#[macro_use]
mod targets;

mod builtin;
mod llvm;
mod loader;
mod wrong;

use irref_ir::Module;
use irref_llvm::Llvm;
use irref_lowering::{Backend, Checker, CodegenOptions, LlvmBackend, Outcome, Target};
use irref_semantics::{Effort, Options, Verdict};
use std::sync::LazyLock;

static LLVM: LazyLock<Llvm> = LazyLock::new(|| Llvm::open(None).unwrap());

/// Programs that every back end takes, and those that need floats or vectors.
const INTEGER_PROGRAMS: &str = include_str!("programs/integers.ll");
const OTHER_PROGRAMS: &str = include_str!("programs/floats_and_vectors.ll");

fn llvm(target: Target) -> LlvmBackend {
    LlvmBackend { llvm: LLVM.clone(), options: CodegenOptions { target, ..CodegenOptions::default() } }
}

fn parse(ir: &str) -> Module {
    irref_ir::parse(ir).unwrap_or_else(|error| panic!("{error} in\n{ir}"))
}

fn quick() -> Options {
    Options { effort: Effort::Campaign, ..Options::default() }
}

/// The functions that are visible from outside.
fn names(module: &Module) -> Vec<&str> {
    module.definitions().filter(|it| !it.symbol.linkage.is_local()).map(|it| &**it.name()).collect()
}

#[track_caller]
fn assert_all_tested(backend: &dyn Backend, module: &Module, options: &Options) {
    let names = names(module);
    let outcomes = Checker::default().check(backend, module, &names, options).unwrap();
    let is_tested =
        |outcome: &Outcome| matches!(outcome, Outcome::Verdict(Verdict::Tested(it)) if it.defined > 0);
    let others: Vec<_> =
        names.iter().zip(outcomes).filter(|(_, it)| !is_tested(it)).map(|it| format!("{it:?}")).collect();
    assert!(others.is_empty(), "{}:\n{}", backend.name(), others.join("\n"));
}
