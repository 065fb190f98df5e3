//! Whether the peers give the same answers. `--keep` saves each case in which one does not.

use crate::figure::Figure;
use crate::programs::{self, PAIR, TAGS};
use crate::{Bench, Invocation, Result, alive};
use irref_campaign::Dice;
use irref_campaign::generate::Features;
use irref_ir::{Function, Module, Type};
use irref_optimize::Optimizer;
use std::collections::BTreeMap;
use std::path::Path;

/// How many pairs share a file, and so a start of each tool.
const BATCH: usize = 20;

/// Both peers take memory that was never written for poison.
const PEERS_RULE: &str = "--set=uninitialized_load=poison";

pub fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let scratch = tempfile::tempdir()?;
    let verdicts = bench.alive_tv.as_ref().map(|alive_tv| verdicts(bench, alive_tv, scratch.path()));
    let runs = bench.llubi.as_ref().map(|llubi| runs(bench, llubi, scratch.path()));
    verdicts.into_iter().chain(runs).collect()
}

fn listed(counts: &BTreeMap<String, usize>) -> String {
    counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect::<Vec<_>>().join(", ")
}

fn verdicts(bench: &Bench, alive_tv: &Path, folder: &Path) -> Result<Figure> {
    let (optimizer, dice) = (programs::optimizer()?, &mut Dice::seeded(bench.seed));
    let (batches, mut counts, mut disagreements) = (bench.amount(1000), BTreeMap::new(), 0);
    for (batch, (tag, features)) in TAGS.into_iter().cycle().take(batches).enumerate() {
        let source = programs::module(features, BATCH, dice);
        let mut target = optimizer.optimize(&source)?;
        let is_visible =
            |function: &&mut Function| !function.is_declaration() && !function.symbol.linkage.is_local();
        for function in target.functions.iter_mut().filter(is_visible).step_by(2) {
            programs::change_any(function, dice);
        }
        programs::write_pair(folder, &source, &target)?;
        let ours = bench.irref("check").args(PAIR).args([
            "--no-undef-inputs",
            "--jobs=1",
            "--timeout=0.1",
            PEERS_RULE,
        ]);
        let ours = ours.run_in(folder)?.expect(&[0, 1, 3])?;
        let theirs = Invocation::of(alive_tv).args(PAIR).args(["--disable-undef-input", "--smt-to=50"]);
        let theirs = theirs.args(["--src-unroll=4", "--tgt-unroll=4"]).cap(10).run_in(folder)?;
        let reports = alive::reports(&theirs);
        for record in ours.records() {
            let (Some(name), Some(verdict)) = (record["function"].as_str(), record["verdict"].as_str())
            else {
                continue;
            };
            let report = reports.get(name).copied().unwrap_or_default();
            let kind = match (verdict, alive::verdict(report)) {
                ("fails", "fails") | ("proved" | "tested", "proved") => "agree".into(),
                ("fails" | "proved" | "tested", "undecided") => "decided by irref alone".into(),
                (_, "undecided") => "decided by neither".into(),
                // Alive2 takes every callee for unknown, so it rejects what LLVM learns from a body.
                ("proved" | "tested", "fails") if source.extract(name).definitions().count() > 1 => {
                    "rejected by Alive2, with a defined callee".into()
                }
                (_, theirs) => {
                    let [source, target] = [&source, &target].map(|module| module.extract(name).to_string());
                    let files = [(PAIR[0], source), (PAIR[1], target), ("alive-tv.txt", report.into())];
                    bench.keep(&format!("{verdict}-{theirs}-{tag}-{batch}-{name}"), &files)?;
                    disagreements += usize::from(matches!(verdict, "fails" | "proved" | "tested"));
                    format!("`{verdict}` where Alive2 has `{theirs}`")
                }
            };
            *counts.entry(kind).or_default() += 1;
        }
    }
    let work = format!("disagreements with Alive2 on {} pairs", counts.values().sum::<usize>());
    Ok(Figure::new(work, listed(&counts)).of(disagreements as f64, ""))
}

/// The module with a `main` that prints what `@f0` makes of some integers. `None` if it takes or returns
/// anything else, or needs anything from outside.
fn with_main(module: &Module, dice: &mut Dice) -> Option<String> {
    let function = module.function("f0")?;
    let is_closed =
        module.functions.iter().all(|each| !each.is_declaration() || each.name().starts_with("llvm."))
            && module.globals.iter().all(|global| global.initializer.is_some());
    let result @ Type::Int(width @ ..=64) = function.result.clone() else { return None };
    let argument = |ty: &Type| {
        let &Type::Int(width) = ty else { return None };
        let value = dice.word() as i64 >> (64 - dice.between(1, width.min(64)));
        Some(format!("{ty} {value}"))
    };
    let arguments = function.param_types().map(argument).collect::<Option<Vec<_>>>()?.join(", ");
    let widen = if width == 64 { "bitcast" } else { "zext" };
    is_closed.then(|| {
        format!(
            "{module}
@format = private constant [4 x i8] c\"%d\\0A\\00\"
declare i32 @printf(ptr, ...)
define i32 @main() {{
  %result = call {result} @f0({arguments})
  %wide = {widen} {result} %result to i64
  %high = lshr i64 %wide, 32
  %mixed = xor i64 %high, %wide
  %hash = trunc i64 %mixed to i32
  %written = call i32 (ptr, ...) @printf(ptr @format, i32 noundef %hash)
  ret i32 0
}}
"
        )
    })
}

/// llubi makes each choice one way, so what it does must be in irref's set.
fn runs(bench: &Bench, llubi: &Path, folder: &Path) -> Result<Figure> {
    let (dice, mut counts, mut disagreements) = (&mut Dice::seeded(bench.seed), BTreeMap::new(), 0);
    let features: Vec<Features> = TAGS.iter().map(|(_, features)| *features).collect();
    let draw = || {
        let wanted = dice.pick(&features) | dice.pick(&features);
        Some(with_main(&programs::module(wanted, 1, dice), dice))
    };
    for (index, program) in std::iter::from_fn(draw).flatten().take(bench.amount(2000)).enumerate() {
        std::fs::write(folder.join("main.ll"), &program)?;
        let ours = bench.irref("run").args(["main.ll", "--timeout=0.5", PEERS_RULE]).run_in(folder)?;
        let theirs = Invocation::of(llubi).args([
            "main.ll",
            "--fill-uninitialized-mem-with-poison",
            "--store-poison-is-ub=false",
        ]);
        let theirs = theirs.cap(1).run_in(folder)?;
        let set = ours.records().pop().filter(|set| set["complete"] == true && set["count"].is_null());
        let behaviours = set.as_ref().and_then(|set| set["behaviours"].as_array());
        let is_theirs = |behaviour: &serde_json::Value| match theirs.status {
            Some(0) => behaviour["end"] == "return" && behaviour["output"] == theirs.output,
            _ => behaviour["end"] != "return",
        };
        let kind = match behaviours {
            None => "not listed by irref",
            Some(_) if theirs.status.is_none() => "not finished by llubi",
            Some(behaviours) if behaviours.iter().any(is_theirs) => "agree",
            Some(_) if program.contains(" range(") => "differ, with a `range`, which llubi ignores",
            Some(_) => {
                bench.keep(&format!("run-{index}"), &[("main.ll", program), ("irref.json", ours.output)])?;
                disagreements += 1;
                "differ"
            }
        };
        *counts.entry(kind.to_string()).or_default() += 1;
    }
    let work = format!("disagreements with llubi on {} runs", counts.values().sum::<usize>());
    Ok(Figure::new(work, listed(&counts)).of(f64::from(disagreements), ""))
}
