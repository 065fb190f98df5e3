//! The text of pipelines, and of what LLVM prints as it runs them.

pub(crate) const TRACE_OPTIONS: [&str; 3] =
    ["-print-changed", "-print-before-changed", "-print-module-scope"];

/// A run of a pipeline, pass by pass.
#[derive(Clone, Debug)]
pub struct Trace {
    /// Empty if nothing changed, or if an outside compiler does not print as `opt` does.
    pub stages: Vec<Stage>,
    pub output: String,
}

/// A pass that changed the module.
#[derive(Clone, Debug)]
pub struct Stage {
    /// Its name in a pipeline, such as `instcombine`.
    pub pass: String,
    /// The function, loop or part of the call graph that it ran on, in LLVM's words.
    pub unit: String,
    /// The whole module afterwards.
    pub ir: String,
}

impl Trace {
    pub(crate) fn new(log: &str, output: String) -> Trace {
        let (mut stages, mut unseen) = (Vec::new(), None);
        // LLVM prints nothing after a pass that deletes the loop or the function that it ran on. What that pass
        // made shows only before the next change, or in the output.
        let stage = |class: &str, unit: &str, ir: &str| Stage {
            pass: pass_name(class),
            unit: unit.into(),
            ir: ir.into(),
        };
        let log = format!("\n{log}");
        for (heading, ir) in log.split("\n*** IR ").filter_map(|dump| dump.split_once(" ***")) {
            let ir = ir.trim_start_matches('\n');
            if let Some(class) = heading.strip_prefix("Pass ").and_then(|it| it.strip_suffix(" invalidated"))
            {
                let is_manager =
                    ["PassManager", "Adaptor", "RepeatedPass"].iter().any(|it| class.contains(it));
                unseen = unseen.or((!is_manager).then_some(class));
            } else if heading.starts_with("Dump Before ") {
                stages.extend(unseen.take().map(|class| stage(class, "[deleted]", ir)));
            } else if let Some((class, unit)) =
                heading.strip_prefix("Dump After ").and_then(|it| it.split_once(" on "))
            {
                stages.extend((!unit.ends_with("because no change")).then(|| stage(class, unit, ir)));
            }
        }
        stages.extend(unseen.map(|class| stage(class, "[deleted]", &output)));
        Trace { stages, output }
    }
}

/// The passes whose names in a pipeline are not their classes' names in kebab case.
const IRREGULAR_NAMES: &[(&str, &str)] = &[
    ("AggressiveInstCombine", "aggressive-instcombine"),
    ("AlwaysInliner", "always-inline"),
    ("Annotation2Metadata", "annotation2metadata"),
    ("ArgumentPromotion", "argpromotion"),
    ("CallSiteSplitting", "callsite-splitting"),
    ("ConstantMerge", "constmerge"),
    ("ControlHeightReduction", "chr"),
    ("CorrelatedValuePropagation", "correlated-propagation"),
    ("DeadArgumentElimination", "deadargelim"),
    ("EliminateAvailableExternally", "elim-avail-extern"),
    ("Float2Int", "float2int"),
    ("GlobalDCE", "globaldce"),
    ("GlobalOpt", "globalopt"),
    ("IndVarSimplify", "indvars"),
    ("InferFunctionAttrs", "inferattrs"),
    ("InjectTLIMappings", "inject-tli-mappings"),
    ("Inliner", "inline"),
    ("InstCombine", "instcombine"),
    ("InstSimplify", "instsimplify"),
    ("LibCallsShrinkWrap", "libcalls-shrinkwrap"),
    ("LoopFullUnroll", "loop-unroll-full"),
    ("LoopIdiomRecognize", "loop-idiom"),
    ("LoopInstSimplify", "loop-instsimplify"),
    ("LoopLoadElimination", "loop-load-elim"),
    ("LoopSimplifyCFG", "loop-simplifycfg"),
    ("LoopStrengthReduce", "loop-reduce"),
    ("LowerExpectIntrinsic", "lower-expect"),
    ("MemCpyOpt", "memcpyopt"),
    ("MergeFunctions", "mergefunc"),
    ("MergeICmps", "mergeicmps"),
    ("MergedLoadStoreMotion", "mldst-motion"),
    ("NewGVN", "newgvn"),
    ("PostOrderFunctionAttrs", "function-attrs"),
    ("Promote", "mem2reg"),
    ("ReversePostOrderFunctionAttrs", "rpo-function-attrs"),
    ("SimplifyCFG", "simplifycfg"),
    ("Sinking", "sink"),
    ("TailCallElim", "tailcallelim"),
];

/// LLVM's dumps name a pass by its C++ class, and it offers no way to look up the other name.
fn pass_name(class: &str) -> String {
    let class = class.strip_suffix("Pass").unwrap_or(class);
    if let Some((_, name)) = IRREGULAR_NAMES.iter().find(|(known, _)| *known == class) {
        return (*name).into();
    }
    let letters: Vec<char> = class.chars().collect();
    let mut name = String::new();
    for (index, letter) in letters.iter().enumerate() {
        let is_lower = |index: usize| letters.get(index).is_some_and(|letter| letter.is_lowercase());
        if index > 0 && letter.is_uppercase() && (is_lower(index - 1) || is_lower(index + 1)) {
            name.push('-');
        }
        name.extend(letter.to_lowercase());
    }
    name
}

/// From LLVM 18 on, an `instcombine` that a pipeline names aborts unless one round reaches a fixed point.
/// That is a check for LLVM's own tests, which `default<O2>` does not make.
pub(crate) fn without_fixpoint_check(pipeline: &str) -> String {
    const DELIMITERS: [char; 3] = [',', '(', ')'];
    let respell = |piece: &str| {
        let pass = piece.trim_end_matches(DELIMITERS);
        match pass.strip_prefix("instcombine") {
            Some("") => format!("instcombine<no-verify-fixpoint>{}", &piece[pass.len()..]),
            Some(parameters) if !parameters.contains("verify-fixpoint") => {
                piece.replacen('<', "<no-verify-fixpoint;", 1)
            }
            _ => piece.into(),
        }
    };
    pipeline.split_inclusive(DELIMITERS).map(respell).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_instcombine_is_respelt() {
        assert_eq!(
            without_fixpoint_check(
                "function(instcombine),aggressive-instcombine,instcombine<max-iterations=2>"
            ),
            "function(instcombine<no-verify-fixpoint>),aggressive-instcombine,\
             instcombine<no-verify-fixpoint;max-iterations=2>"
        );
        assert_eq!(without_fixpoint_check("instcombine<verify-fixpoint>"), "instcombine<verify-fixpoint>");
    }

    #[test]
    fn classes_become_pipeline_names() {
        let names = ["GVNPass", "EarlyCSEPass", "SLPVectorizerPass", "LoopRotatePass", "PromotePass"];
        assert_eq!(names.map(pass_name), ["gvn", "early-cse", "slp-vectorizer", "loop-rotate", "mem2reg"]);
    }
}
