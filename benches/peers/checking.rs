//! The CPU time of `irref check`, beside that of `alive-tv` on the same files.

use crate::figure::{Figure, beside, geometric_mean, time};
use crate::process::best_of;
use crate::programs::{self, PAIR, TAGS};
use crate::{Bench, Invocation, Result, alive};
use irref_campaign::Dice;
use irref_campaign::generate::Features;
use irref_optimize::Optimizer;
use std::path::{Path, PathBuf};

/// The CPU seconds after which a pair counts as undecided, for either tool.
const CAP: u32 = 2;

/// A time below this is noise, and counts as this.
const RESOLUTION: f64 = 2.5e-4;

#[derive(serde::Deserialize)]
struct Case {
    args: Vec<String>,
    #[serde(default)]
    peer_args: Vec<String>,
    tags: Vec<String>,
    #[serde(skip)]
    folder: PathBuf,
}

pub fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let scratch = tempfile::tempdir()?;
    let mut figures = vec![exhaust(bench, scratch.path())?];
    figures.extend(by_tag(bench, scratch.path())?);
    figures.push(one_file(bench, scratch.path())?);
    Ok(figures)
}

fn exhaust(bench: &Bench, folder: &Path) -> Result<Figure> {
    std::fs::write(folder.join("sums.ll"), include_str!("sums.ll"))?;
    let check = || bench.irref("check").args(["sums.ll", "--require=proved"]).run_in(folder)?.expect(&[0]);
    let ours = best_of(5, check)?.cpu_seconds;
    let peer =
        |path: &PathBuf| best_of(5, || Invocation::of(path).args(["sums.ll"]).run_in(folder)?.expect(&[0]));
    let theirs = bench.alive_tv.as_ref().map(peer).transpose()?.map(|outcome| outcome.cpu_seconds);
    let figure =
        Figure::new("prove `a+c<b+c` is `a<b` at i8", beside(time(ours), "Alive2", theirs.map(time)));
    Ok(figure.of(theirs.map(|theirs| theirs / ours), "×").at_least(5.0))
}

/// Pairs that LLVM has changed, every other one with a further change of one instruction.
fn generated_cases(bench: &Bench, scratch: &Path) -> Result<Vec<Case>> {
    let (optimizer, dice, mut cases) = (programs::optimizer()?, &mut Dice::seeded(bench.seed), Vec::new());
    for (tag, features) in TAGS {
        for index in 0..bench.amount(40) {
            let source = programs::module(features, 1, dice);
            let mut target = optimizer.optimize(&source)?;
            if index % 2 == 1 {
                programs::change_any(target.function_mut("f0").ok_or("LLVM dropped a function")?, dice);
            }
            let folder = scratch.join(format!("{tag}{index}"));
            programs::write_pair(&folder, &source, &target)?;
            let words = |words: &[&str]| words.iter().chain(&PAIR).map(|word| word.to_string()).collect();
            let (args, peer_args) = (words(&["check", "--fn=f0"]), words(&["--func=f0"]));
            cases.push(Case { args, peer_args, tags: vec![tag.into()], folder });
        }
    }
    Ok(cases)
}

/// Those cases of `--cases` that the peer can run. A quick run takes every tenth.
fn listed_cases(bench: &Bench) -> Result<Vec<Case>> {
    let mut cases = Vec::new();
    for manifest in &bench.cases {
        let folder = manifest.canonicalize()?.with_file_name("");
        for line in std::fs::read_to_string(manifest)?.lines().step_by(10 / bench.amount(10)) {
            cases.push(Case { folder: folder.clone(), ..serde_json::from_str(line)? });
        }
    }
    cases.retain(|case| !case.peer_args.is_empty());
    Ok(cases)
}

fn by_tag(bench: &Bench, scratch: &Path) -> Result<Vec<Figure>> {
    let cases = if bench.cases.is_empty() { generated_cases(bench, scratch)? } else { listed_cases(bench)? };
    let start = best_of(20, || Invocation::of("true".as_ref()).run_in(scratch))?.cpu_seconds;
    let net = |seconds: f64| (seconds - start).max(RESOLUTION);
    let mut timings = Vec::new();
    for case in &cases {
        let ours =
            Invocation::of(&bench.irref).args(&case.args).args(["--json"]).cap(CAP).run_in(&case.folder)?;
        let verdict = match ours.status {
            Some(1) if ours.count(&["fails"]) > 0 => "fails",
            Some(0) if ours.count(&["tested"]) == 0 => "proved",
            _ => continue,
        };
        let peer = |path: &PathBuf| Invocation::of(path).args(&case.peer_args).cap(CAP).run_in(&case.folder);
        let theirs = bench.alive_tv.as_ref().map(peer).transpose()?;
        if theirs.as_ref().is_none_or(|theirs| alive::verdict(&theirs.output) == verdict) {
            timings.push((
                case,
                verdict,
                net(ours.cpu_seconds),
                theirs.map(|theirs| net(theirs.cpu_seconds)),
            ));
        }
    }

    let mut figures = Vec::new();
    for (verdict, work, goal) in [("fails", "to a counterexample", 20.0), ("proved", "to a proof", 5.0)] {
        for (tag, _) in TAGS {
            let is_wanted = |case: &Case, found| found == verdict && case.tags.iter().any(|each| each == tag);
            let times: Vec<_> = timings.iter().filter(|timing| is_wanted(timing.0, timing.1)).collect();
            if times.is_empty() {
                continue;
            }
            let ours = geometric_mean(times.iter().map(|timing| timing.2));
            let theirs = times.iter().map(|timing| timing.3).collect::<Option<Vec<_>>>();
            let theirs = theirs.map(|times| geometric_mean(times.into_iter()));
            let detail = format!("{}; {} pairs", beside(time(ours), "Alive2", theirs.map(time)), times.len());
            let figure = Figure::new(format!("{work}, {tag}"), detail);
            figures.push(figure.of(theirs.map(|theirs| theirs / ours), "×").at_least(goal));
        }
    }
    Ok(figures)
}

fn one_file(bench: &Bench, folder: &Path) -> Result<Figure> {
    let count = bench.amount(1000);
    let source = programs::module(Features::empty(), count, &mut Dice::seeded(bench.seed));
    programs::write_pair(folder, &source, &programs::optimizer()?.optimize(&source)?)?;
    let ours = bench.irref("check").args(PAIR).args(["--no-undef-inputs", "--timeout=0.5"]);
    let ours = ours.run_in(folder)?.expect(&[0, 1, 3])?;
    let peer =
        |path: &PathBuf| Invocation::of(path).args(PAIR).args(["--disable-undef-input", "--smt-to=500"]);
    let theirs =
        bench.alive_tv.as_ref().map(|path| peer(path).run_in(folder)?.expect(&[0, 1])).transpose()?;
    let describe = |seconds, proved| format!("{} ({proved} proved)", time(seconds));
    let theirs_described = theirs.as_ref().map(|theirs| {
        let proved = alive::reports(theirs).into_values().filter(|report| alive::verdict(report) == "proved");
        describe(theirs.cpu_seconds, proved.count())
    });
    let detail = beside(describe(ours.cpu_seconds, ours.count(&["proved"])), "Alive2", theirs_described);
    let ratio = theirs.map(|theirs| theirs.cpu_seconds / ours.cpu_seconds);
    Ok(Figure::new(format!("one file of {count} integer pairs"), detail).of(ratio, "×").at_least(3.0))
}
