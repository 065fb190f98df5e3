//! The built-in passes: small rewrites, each of which takes some rule of the semantics for granted.
//!
//! A pass looks at nothing but the IR. Whether it is right under a dialect is for the checker to say.

mod alias;
mod division;
mod edit;
mod fold;
mod loops;
mod memory;
mod numbering;
mod undefined;

use crate::{Optimizer, Result, Stage, usage, whole_stage};
use alias::Evidence;
use edit::Editor;
use irref_ir::{Call, Function, FunctionType, Module, Op, Type};

/// What marks a pipeline as one of built-in passes.
pub const PREFIX: &str = "builtin:";

#[derive(Debug)]
pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    /// A module in which the pass changes every function.
    pub sample: &'static str,
    run: fn(&mut Editor),
}

macro_rules! passes {
    (@sample $name:literal) => { include_str!(concat!("../../samples/", $name, ".ll")) };
    (@sample $name:literal $shared:literal) => { passes!(@sample $shared) };
    ($($name:literal $(on $shared:literal)?, $summary:literal, $run:expr;)*) => {
        pub static PASSES: &[Pass] = &[$(Pass {
            name: $name,
            summary: $summary,
            sample: passes!(@sample $name $($shared)?),
            run: $run,
        }),*];
    };
}

// A pass's sample is the file of its name in `samples/`, unless it runs `on` another.
passes! {
    "cancel-term", "turn `a + c < b + c` into `a < b`", fold::cancel_term;
    "hoist-invariant", "move invariant arithmetic out of a loop", loops::hoist_invariant;
    "unswitch", "test an invariant condition once, before its loop", |editor| loops::unswitch(editor, false);
    "unswitch-freeze" on "unswitch", "unswitch, and freeze the condition",
        |editor| loops::unswitch(editor, true);
    "gvn-integers", "replace an integer by one known to be equal",
        |editor| numbering::run(editor, |ty| matches!(ty, Type::Int(_)));
    "gvn-pointers", "replace a pointer by one known to be equal",
        |editor| numbering::run(editor, |ty| matches!(ty, Type::Ptr(_)));
    "fold-divisor-test", "fold a test for zero of an earlier divisor", division::fold_divisor_test;
    "sink-division", "move a division past a call", division::sink;
    "ub-to-trap" on "certain-ub", "trap on certain UB, as GCC does", undefined::to_trap;
    "ub-to-poison" on "certain-ub", "carry on with poison after certain UB, as Clang does", undefined::to_poison;
    "erase-before-ub" on "certain-ub", "erase what leads up to certain UB", undefined::erase_before;
    "dead-code", "remove unused arithmetic, divisions and loads", fold::dead_code;
    "fold-and-zero", "turn `x & 0` into 0", fold::and_zero;
    "fold-or-one", "turn `(x | 1) != 0` into true", fold::or_one;
    "select-to-logic", "turn a `select` of booleans into `and` or `or`", fold::select_to_logic;
    "remove-round-trip", "turn `inttoptr (ptrtoint p)` into `p`", fold::remove_round_trip;
    "forward-provenance", "forward a store past stores to other allocations",
        |editor| memory::forward_stores(editor, Evidence::Provenance);
    "forward-tbaa", "forward a store past stores of other types",
        |editor| memory::forward_stores(editor, Evidence::Tbaa);
    "forward-noalias", "forward a store past stores that `noalias` sets apart",
        |editor| memory::forward_stores(editor, Evidence::NoAlias);
    "hoist-provenance", "hoist a load over a loop's stores to other allocations",
        |editor| memory::hoist_loads(editor, Evidence::Provenance);
    "hoist-tbaa", "hoist a load over a loop's stores of other types",
        |editor| memory::hoist_loads(editor, Evidence::Tbaa);
    "hoist-noalias", "hoist a load over a loop's stores that `noalias` sets apart",
        |editor| memory::hoist_loads(editor, Evidence::NoAlias);
}

impl Pass {
    pub fn named(name: &str) -> Result<&'static Pass> {
        PASSES.iter().find(|pass| pass.name == name).ok_or_else(|| {
            let names: Vec<_> = PASSES.iter().map(|pass| pass.name).collect();
            usage(format!("there is no built-in pass `{name}`; the passes are {}", names.join(", ")))
        })
    }

    fn apply(&self, module: &mut Module) {
        // The editor reads the rest of the module, and no pass looks into another function.
        let mut functions = std::mem::take(&mut module.functions);
        let defined = functions.iter().filter(|function| !function.is_declaration());
        let defined = defined.map(|function| function.name().clone()).collect();
        for function in functions.iter_mut().filter(|function| is_editable(function)) {
            (self.run)(&mut Editor::new(module, &defined, function));
        }
        let is_trap =
            |op: &Op| op.call().and_then(Call::callee_name).is_some_and(|name| &**name == undefined::TRAP);
        let traps = functions.iter().flat_map(Function::instructions).any(|each| is_trap(&each.op));
        module.functions = functions;
        if traps && module.function(undefined::TRAP).is_none() {
            let ty = FunctionType { result: Type::Void, params: Vec::new(), variadic: false };
            module.functions.push(Function::new(undefined::TRAP.into(), &ty));
        }
    }
}

/// Blocks whose addresses are taken, or that take part in Windows exceptions, cannot be copied or removed.
fn is_editable(function: &Function) -> bool {
    !function.is_declaration()
        && !function.instructions().any(|each| matches!(each.op, Op::IndirectBr { .. } | Op::Other(_)))
}

/// A sequence of built-in passes.
#[derive(Clone, Debug)]
pub struct Builtin {
    passes: Vec<&'static Pass>,
}

impl Builtin {
    /// Reads `NAME,NAME`.
    pub fn parse(names: &str) -> Result<Builtin> {
        Ok(Builtin { passes: names.split(',').map(|name| Pass::named(name.trim())).collect::<Result<_>>()? })
    }
}

impl From<&'static Pass> for Builtin {
    fn from(pass: &'static Pass) -> Builtin {
        Builtin { passes: vec![pass] }
    }
}

impl Optimizer for Builtin {
    fn name(&self) -> String {
        let names: Vec<_> = self.passes.iter().map(|pass| pass.name).collect();
        format!("{PREFIX}{}", names.join(","))
    }

    fn version(&self) -> String {
        concat!("irref ", env!("CARGO_PKG_VERSION")).into()
    }

    fn optimize(&self, module: &Module) -> Result<Module> {
        let mut module = module.clone();
        self.passes.iter().for_each(|pass| pass.apply(&mut module));
        module.verify().map_err(|error| irref_llvm::Error::InvalidOutput(error.to_string()))?;
        Ok(module)
    }

    fn stages(&self, module: &Module) -> Result<Vec<Stage>> {
        let (mut stages, mut before) = (Vec::new(), module.clone());
        for &pass in &self.passes {
            let single = Builtin::from(pass);
            let after = single.optimize(&before)?;
            if after != before {
                stages.push(whole_stage(single.name(), &after));
            }
            before = after;
        }
        Ok(stages)
    }
}
