//! Testing a `; run:` line on a back end.

use super::Outcome;
use crate::cli::backend::BackendArgs;
use crate::cli::options::LlvmArgs;
use anyhow::Result;
use irref_campaign::Toolchain;
use irref_ir::*;
use irref_llvm::Target;
use irref_lowering::Checker;
use irref_report::{Report, Style};
use irref_semantics::{BehaviourSet, Dialect, End, Options, Subject, Verdict};
use std::cell::RefCell;

const CALLER: &str = "irref.test";

/// The arguments are fixed, so the calls differ only in the garbage around them.
const CALLS: usize = 4;

thread_local! {
    static CHECKER: RefCell<Checker> = RefCell::default();
}

pub(super) struct Machine<'a> {
    target: Target,
    backend: &'a BackendArgs,
    toolchain: Toolchain,
}

impl<'a> Machine<'a> {
    pub fn new(target: Target, backend: &'a BackendArgs, llvm: &LlvmArgs) -> Machine<'a> {
        Machine {
            target,
            backend,
            toolchain: Toolchain { library: llvm.llvm.clone(), ..Toolchain::default() },
        }
    }

    /// `set` is what the semantics allows, and has been found to be what the line states.
    pub fn run(
        &self,
        subject: Subject,
        arguments: Vec<Constant>,
        set: &BehaviourSet,
        options: &Options,
    ) -> Result<Outcome> {
        if set.behaviours.iter().any(|behaviour| matches!(behaviour.end, End::Ub | End::Diverge)) {
            return Ok(Outcome::Inapplicable("the function may be UB, or never end"));
        }
        if options.dialect != Dialect::LLVM && !self.backend.is_builtin() {
            return Ok(Outcome::Inapplicable("the back end knows only LLVM's rules"));
        }
        if subject.module.data_layout.is_some() {
            return Ok(Outcome::Inapplicable("the file has a data layout of its own"));
        }
        if !self.backend.is_builtin() && self.backend.llc_cmd.is_none() {
            // Opened here, it is shared by all the lines.
            self.toolchain.llvm()?;
        }
        let backend = self.backend.backend(&self.toolchain, self.target, options.dialect)?;
        let mut module = subject.module.clone();
        module.functions.push(caller(subject.function, arguments));
        let outcomes = CHECKER.with_borrow_mut(|checker| {
            checker.inputs = Some(CALLS);
            checker.check(&*backend, &module, &[CALLER], options)
        });
        let describe = |verdict| Report::new(subject.function.name(), verdict).text(Style::Plain);
        Ok(match &outcomes?[0] {
            irref_lowering::Outcome::Verdict(verdict) if verdict.holds() => Outcome::Passed,
            irref_lowering::Outcome::Verdict(verdict @ Verdict::Fails(_)) => {
                Outcome::Failed(describe(verdict))
            }
            irref_lowering::Outcome::Verdict(verdict) => Outcome::Undecided(describe(verdict)),
            irref_lowering::Outcome::CompilerError(how) => Outcome::Failed(how.clone()),
        })
    }
}

/// A function that passes the constants on. A back end does not inline, so `callee` computes with registers.
fn caller(callee: &Function, arguments: Vec<Constant>) -> Function {
    let result = callee.result.clone();
    let operands =
        callee.param_types().cloned().zip(arguments).map(|(ty, value)| Operand::constant(ty, value));
    let mut call = Call::direct(callee.name().clone(), result.clone(), operands.collect());
    (call.ty, call.convention) = (callee.ty().into(), callee.convention.clone());
    call.result_attributes.clone_from(&callee.result_attributes);
    call.args
        .iter_mut()
        .zip(&callee.params)
        .for_each(|(arg, attributes)| arg.attributes.clone_from(attributes));
    let mut caller = Function::new(
        CALLER.into(),
        &FunctionType { result: result.clone(), params: Vec::new(), variadic: false },
    );
    let id = (result != Type::Void).then(|| caller.add_local(result));
    let ret = Op::Ret { value: id.map(|id| caller.operand(id)) };
    let instructions = vec![Instruction::new(id, Op::Call(Box::new(call))), Instruction::new(None, ret)];
    caller.blocks.push(Block { name: None, instructions });
    caller
}
