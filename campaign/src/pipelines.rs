//! The pipelines and code generator options that a campaign goes through when the user names none.

use crate::Dice;
use crate::generate::Features as F;
use irref_llvm::{CodegenOptions, OptLevel, Selector, Target};

/// A pipeline, with the features that programs need for it to have work to do.
pub struct Pipeline {
    pub passes: &'static str,
    pub wants: F,
    weight: u32,
}

const fn pipeline(weight: u32, passes: &'static str, wants: F) -> Pipeline {
    Pipeline { passes, wants, weight }
}

const ANY: F = F::empty();
const LOOPS_ON_MEMORY: F = F::LOOPS.union(F::MEMORY);
const BRANCHES_ON_MEMORY: F = F::BRANCHES.union(F::MEMORY);

/// Only passes that LLVM 15 and later have.
const PIPELINES: &[Pipeline] = &[
    pipeline(150, "instcombine", ANY),
    pipeline(20, "instcombine", F::VECTORS.union(F::POISON)),
    pipeline(20, "instcombine", F::FLOATS.union(F::INTRINSICS).union(F::FLAGS)),
    pipeline(14, "default<O2>", ANY),
    pipeline(8, "default<O3>", F::LOOPS),
    pipeline(2, "default<O1>", ANY),
    pipeline(2, "default<Oz>", ANY),
    pipeline(14, "instsimplify", ANY),
    pipeline(6, "instcombine,aggressive-instcombine", ANY),
    pipeline(10, "reassociate", ANY),
    pipeline(3, "nary-reassociate,slsr", ANY),
    pipeline(6, "early-cse<memssa>", ANY),
    pipeline(8, "gvn", F::BRANCHES),
    pipeline(5, "gvn", BRANCHES_ON_MEMORY),
    pipeline(3, "newgvn", F::BRANCHES),
    pipeline(1, "newgvn", BRANCHES_ON_MEMORY),
    pipeline(2, "gvn-hoist,gvn-sink", F::BRANCHES),
    pipeline(2, "attributor", F::CALLS),
    pipeline(6, "sccp", F::BRANCHES),
    pipeline(2, "ipsccp", F::CALLS),
    pipeline(6, "bdce", ANY),
    pipeline(10, "correlated-propagation", F::BRANCHES),
    pipeline(8, "constraint-elimination", F::BRANCHES),
    pipeline(6, "jump-threading", F::BRANCHES),
    pipeline(
        12,
        "simplifycfg<switch-to-lookup;switch-range-to-icmp;hoist-common-insts;sink-common-insts>",
        F::BRANCHES,
    ),
    pipeline(2, "div-rem-pairs", ANY),
    pipeline(3, "float2int", F::FLOATS),
    pipeline(18, "vector-combine", F::VECTORS),
    pipeline(3, "vector-combine", F::VECTORS.union(F::MEMORY)),
    pipeline(2, "scalarizer", F::VECTORS),
    pipeline(12, "slp-vectorizer", F::VECTORS),
    pipeline(5, "slp-vectorizer", F::MEMORY),
    pipeline(4, "sroa", F::MEMORY),
    pipeline(3, "memcpyopt", F::MEMORY),
    pipeline(3, "dse", F::MEMORY),
    pipeline(2, "separate-const-offset-from-gep", F::MEMORY),
    pipeline(2, "mldst-motion,sink,adce", BRANCHES_ON_MEMORY),
    pipeline(3, "cgscc(function-attrs,argpromotion),deadargelim", F::CALLS),
    pipeline(3, "inline", F::CALLS),
    pipeline(8, "indvars", F::LOOPS),
    pipeline(2, "function(loop-mssa(licm))", F::LOOPS),
    pipeline(2, "function(loop-mssa(licm))", LOOPS_ON_MEMORY),
    pipeline(
        2,
        "function(loop-mssa(loop-rotate,simple-loop-unswitch<nontrivial>))",
        F::LOOPS.union(F::BRANCHES),
    ),
    pipeline(2, "function(loop(loop-rotate,loop-idiom,loop-deletion))", LOOPS_ON_MEMORY),
    pipeline(3, "loop-reduce", F::LOOPS),
    pipeline(2, "loop-unroll<runtime>", F::LOOPS),
    pipeline(4, "function(loop(loop-rotate),loop-vectorize)", F::LOOPS),
    pipeline(2, "function(loop(loop-rotate),loop-vectorize)", LOOPS_ON_MEMORY),
];

pub fn draw_pipeline(dice: &mut Dice) -> &'static Pipeline {
    &PIPELINES[dice.weighted(PIPELINES.iter().map(|pipeline| pipeline.weight)).unwrap_or(0)]
}

/// Features that give the user's own pipeline work to do, as far as its passes are known.
pub fn wanted_by(passes: &str, dice: &mut Dice) -> F {
    if passes.starts_with(irref_optimize::builtin::PREFIX) {
        // These passes are about the edges of undefined behaviour.
        let memory = F::MEMORY | F::ADDRESSES | F::ALIASING;
        let around =
            dice.pick(&[ANY, F::LIBC, F::LOOPS, memory, memory, memory | F::LOOPS, memory | F::LIBC]);
        return F::HAZARDS | F::POISON | F::BRANCHES | F::FLAGS | around;
    }
    let names = |passes: &'static str| passes.split([',', '(', ')', '<']).filter(|name| name.len() > 2);
    let is_named = |pipeline: &&Pipeline| {
        names(pipeline.passes)
            .any(|name| !["function", "loop", "default"].contains(&name) && passes.contains(name))
    };
    dice.among(PIPELINES.iter().filter(is_named)).map_or(ANY, |pipeline| pipeline.wants)
}

/// The options that make the vectorizers act where their cost models would not.
pub fn vectorizer_options(eager: bool) -> &'static [&'static str] {
    const EAGER: [&str; 5] = [
        "-slp-threshold=-1000",
        "-force-vector-width=2",
        // A forced width would otherwise permit floating-point sums to be reordered.
        "-hints-allow-reordering=false",
        "-force-vector-interleave=2",
        "-vectorizer-min-trip-count=0",
    ];
    if eager { &EAGER } else { &[] }
}

/// A triple and a data layout for a module that is only optimized. Cost models need a target, and many
/// rewrites ask which integers are native.
pub fn draw_platform(needs_target: bool, dice: &mut Dice) -> (Option<&'static str>, Option<&'static str>) {
    let native = Some("e-i64:64-n8:16:32:64-S128");
    match dice.between(if needs_target { 4 } else { 0 }, 9) {
        0..=2 => (None, None),
        3 => (None, Some("E-i64:64-n32:64")),
        4..=6 => (Some(Target::X86_64.triple()), native),
        _ => (Some(Target::AArch64.triple()), Some("e-i64:64-n32:64-S128")),
    }
}

pub fn draw_codegen(target: Target, dice: &mut Dice) -> CodegenOptions {
    use Selector::*;
    let (level, selector) = match (dice.below(10), target) {
        (0..=4, _) => (dice.pick(&[OptLevel::O2, OptLevel::O2, OptLevel::O3, OptLevel::O1]), SelectionDag),
        (5, _) => (OptLevel::O0, FastIsel),
        (6, Target::X86_64) => (OptLevel::O0, SelectionDag),
        (6, Target::AArch64) => (OptLevel::O0, GlobalIsel),
        (7 | 8, Target::AArch64) => (OptLevel::O2, GlobalIsel),
        _ => (OptLevel::O2, SelectionDag),
    };
    let (cpu, features) = match target {
        Target::X86_64 => (dice.pick(&x86_levels()), ""),
        Target::AArch64 => ("", dice.pick(&["", "", "+fullfp16,+dotprod,+lse"])),
    };
    CodegenOptions {
        target,
        cpu: cpu.into(),
        features: features.into(),
        level,
        selector,
        ..Default::default()
    }
}

/// The levels of x86-64, with the highest that runs here in place of any that does not. The list is always
/// as long, so that the programs do not depend on the machine.
fn x86_levels() -> [&'static str; 4] {
    #[cfg(target_arch = "x86_64")]
    let highest = [
        is_x86_feature_detected!("sse4.2"),
        is_x86_feature_detected!("avx2"),
        is_x86_feature_detected!("avx512vl"),
    ]
    .into_iter()
    .take_while(|&runs| runs)
    .count();
    // qemu emulates up to AVX2.
    #[cfg(not(target_arch = "x86_64"))]
    let highest = 2;
    std::array::from_fn(|level| ["", "x86-64-v2", "x86-64-v3", "x86-64-v4"][level.min(highest)])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs Debian's LLVM 15, 16, 19 and 22"]
    fn every_release_runs_every_pipeline() {
        let mut releases = std::collections::BTreeSet::new();
        for llvm in irref_llvm::libraries().filter_map(|path| irref_llvm::Llvm::open(Some(&path)).ok()) {
            releases.insert(llvm.version().major);
            let llvm = llvm.with_options(vectorizer_options(true)).unwrap();
            for Pipeline { passes, .. } in PIPELINES {
                let output = llvm.optimize("define i8 @f(i8 %x) {\n ret i8 %x\n}", passes);
                assert!(output.as_ref().is_ok_and(|ir| ir.contains("@f")), "{}: {output:?}", llvm.version());
            }
        }
        assert!(releases.is_superset(&[15, 16, 19, 22].into()), "{releases:?}");
    }
}
