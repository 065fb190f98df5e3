//! Optimizers that are wrong on purpose.

use irref_campaign::generate::Features;
use irref_campaign::{Aim, Campaign, Steps, Toolchain};
use irref_ir::{BinaryOp, Instruction, Module, Op};
use irref_optimize::{Optimizer, Stage};
use irref_semantics::{Effort, Options};
use std::path::Path;
use std::sync::Arc;

/// A rewrite of single instructions. It returns false to crash.
pub type Rewrite = fn(&mut Instruction) -> bool;

/// Named rewrites, each a pass over the whole module.
pub struct Passes(pub Vec<(&'static str, Rewrite)>);

impl Optimizer for Passes {
    fn name(&self) -> String {
        "passes".into()
    }

    fn version(&self) -> String {
        "a test's optimizer".into()
    }

    fn optimize(&self, module: &Module) -> irref_optimize::Result<Module> {
        self.0.iter().try_fold(module.clone(), |module, (_, rewrite)| apply(module, *rewrite))
    }

    fn stages(&self, module: &Module) -> irref_optimize::Result<Vec<Stage>> {
        let mut module = module.clone();
        let stage = |(pass, rewrite): &(&str, Rewrite)| {
            module = apply(module.clone(), *rewrite)?;
            Ok(Stage { pass: (*pass).into(), unit: String::new(), ir: module.to_string() })
        };
        self.0.iter().map(stage).collect()
    }
}

pub fn apply(mut module: Module, rewrite: Rewrite) -> irref_optimize::Result<Module> {
    let survives = module.functions.iter_mut().flat_map(|function| function.instructions_mut()).all(rewrite);
    if survives { Ok(module) } else { Err(irref_llvm::Error::Crash("on purpose".into()).into()) }
}

/// A right rewrite.
pub fn commute(instruction: &mut Instruction) -> bool {
    if let Op::Binary { op: BinaryOp::Add | BinaryOp::And | BinaryOp::Xor, lhs, rhs, .. } =
        &mut instruction.op
    {
        std::mem::swap(lhs, rhs);
    }
    true
}

/// Another right rewrite.
pub fn drop_flags(instruction: &mut Instruction) -> bool {
    instruction.op.flags_mut().into_iter().for_each(|flags| *flags = irref_ir::Flags::empty());
    true
}

pub fn forget_sign(instruction: &mut Instruction) -> bool {
    if let Op::Binary { op: op @ BinaryOp::AShr, .. } = &mut instruction.op {
        *op = BinaryOp::LShr;
    }
    true
}

pub fn options() -> Options {
    Options { effort: Effort::Campaign, ..Options::default() }
}

/// A campaign of `programs` programs on `passes`.
pub fn campaign(
    passes: &[(&'static str, Rewrite)],
    without: Features,
    programs: u64,
    out: &Path,
) -> Campaign {
    let toolchain = Toolchain { optimizer: Some(Arc::new(Passes(passes.into()))), ..Toolchain::default() };
    let aim = Aim { steps: Steps::Optimize, without, options: options(), toolchain, ..Aim::default() };
    Campaign { programs: Some(programs), ..Campaign::new(aim, out) }
}
