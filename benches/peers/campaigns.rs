//! The rate of `irref fuzz` beside Alive2's, LLVM's and its own in other settings, and its time to a finding.

use crate::figure::{Figure, beside, number, percent, time};
use crate::programs::{PAIR, PIPELINE};
use crate::{Bench, Invocation, Outcome, Result};
use irref_campaign::{Aim, Campaign, Progress, Steps};
use irref_llvm::{CodegenOptions, Llvm, Target, cpu_time};
use std::path::{Path, PathBuf};

/// A finished campaign.
struct Run {
    outcome: Outcome,
    programs: f64,
    out: tempfile::TempDir,
}

impl Run {
    /// Programs for each CPU second.
    fn rate(&self) -> f64 {
        self.programs / self.outcome.cpu_seconds
    }
}

fn per_second(rate: f64) -> String {
    number(rate) + "/s"
}

fn fuzz(bench: &Bench, jobs: usize, options: impl FnOnce(Invocation) -> Invocation) -> Result<Run> {
    let out = tempfile::tempdir()?;
    let command =
        options(bench.irref("fuzz").option("seed", bench.seed).option("jobs", jobs).option("out", "."));
    let outcome = command.run_in(&out)?.expect(&[0, 1, 3])?;
    let programs = outcome.records().last().and_then(|summary| summary["programs"].as_f64());
    Ok(Run { programs: programs.ok_or("a campaign printed no summary")?, outcome, out })
}

/// The modules with which a campaign's batches begin, as text, and the number of programs in them.
fn first_rounds(bench: &Bench, aim: Aim, batches: usize) -> Result<(Vec<String>, f64)> {
    let campaign = Campaign { seed: bench.seed, ..Campaign::new(aim, "") };
    let modules = (0..batches as u64)
        .map(|turn| campaign.first_round(turn))
        .collect::<std::result::Result<Vec<_>, _>>()?;
    let programs =
        modules.iter().flat_map(|module| module.definitions()).filter(|each| !each.symbol.linkage.is_local());
    Ok((modules.iter().map(ToString::to_string).collect(), programs.count() as f64))
}

fn optimizing() -> Aim {
    Aim { steps: Steps::Optimize, passes: Some(PIPELINE.into()), ..Aim::default() }
}

pub fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let optimize =
        |command: Invocation| command.option("passes", PIPELINE).option("programs", bench.amount(15_000));
    let (one, two) = (fuzz(bench, 1, optimize)?, fuzz(bench, 2, optimize)?);
    let mut figures = vec![against_alive(bench, &one)?];

    let llvm = Llvm::open(None)?;
    figures
        .push(ceiling(bench, "optimizer", &one, optimizing(), |ir| llvm.optimize(ir, PIPELINE).map(drop))?);
    let host = if cfg!(target_arch = "aarch64") { Target::AArch64 } else { Target::X86_64 };
    let codegen = CodegenOptions { target: host, ..CodegenOptions::default() };
    let lower = fuzz(bench, 1, |command| {
        let fixed = command
            .option("target", host)
            .option("level", codegen.level)
            .option("selector", codegen.selector);
        fixed
            .option("cpu", &codegen.cpu)
            .option("features", &codegen.features)
            .option("programs", bench.amount(6000))
    })?;
    let aim = Aim { steps: Steps::Lower, targets: vec![host], ..Aim::default() };
    figures.push(ceiling(bench, "code generator", &lower, aim, |ir| llvm.compile(ir, &codegen).map(drop))?);

    let [alone, together] = [&one, &two].map(|run| run.outcome.wall_seconds);
    let [cpu_alone, cpu_together] = [&one, &two].map(|run| time(run.outcome.cpu_seconds));
    let detail = format!(
        "wall time {}, then {}; CPU time {cpu_alone}, then {cpu_together}",
        time(alone),
        time(together)
    );
    figures.push(Figure::new("two jobs against one", detail).of(alone / together, "×").at_least(1.8));

    let largest = one.outcome.megabytes;
    let detail = format!("at most twice the larger of irref and its LLVM worker, {} MB", number(largest));
    figures.push(Figure::new("memory for one job", detail).of(2.0 * largest, " MB").at_most(300.0));

    figures.extend(bench.fuzz_target.as_ref().map(|target| cargo_fuzz(bench, target, &one)).transpose()?);
    figures.extend(bench.old_llvm.as_ref().map(|library| first_finding(bench, library)).transpose()?);
    Ok(figures)
}

/// Alive2 runs with the options that LLVM's own fuzzing gives it.
fn against_alive(bench: &Bench, ours: &Run) -> Result<Figure> {
    let peers = |(opt, alive_tv): (&PathBuf, &PathBuf)| -> Result<f64> {
        let (folder, (modules, programs)) =
            (tempfile::tempdir()?, first_rounds(bench, optimizing(), bench.amount(20))?);
        let mut seconds = 0.0;
        for module in modules {
            std::fs::write(folder.path().join(PAIR[0]), module)?;
            let optimize =
                Invocation::of(opt).args([PAIR[0], "-S", "-o", PAIR[1]]).option("passes", PIPELINE);
            let check = Invocation::of(alive_tv).args(PAIR).args(["--smt-to=100", "--disable-undef-input"]);
            seconds += optimize.run_in(&folder)?.expect(&[0])?.cpu_seconds
                + check.cap(10).run_in(&folder)?.cpu_seconds;
        }
        Ok(programs / seconds)
    };
    let theirs = bench.opt.as_ref().zip(bench.alive_tv.as_ref()).map(peers).transpose()?;
    let detail = beside(per_second(ours.rate()), "`opt` with Alive2", theirs.map(per_second));
    let figure = Figure::new(format!("a campaign on `{PIPELINE}`"), detail);
    Ok(figure.of(theirs.map(|theirs| ours.rate() / theirs), "×").at_least(100.0))
}

/// The share of LLVM's own rate that a campaign reaches.
fn ceiling(
    bench: &Bench,
    part: &str,
    ours: &Run,
    aim: Aim,
    compile: impl Fn(&str) -> irref_llvm::Result<()>,
) -> Result<Figure> {
    let (modules, programs) = first_rounds(bench, aim, bench.amount(80))?;
    let start = cpu_time();
    for result in modules.iter().map(|module| compile(module)) {
        result.or_else(|error| if error.is_compiler_error() { Ok(()) } else { Err(error) })?;
    }
    let alone = programs / (cpu_time() - start).as_secs_f64();
    let detail = beside(per_second(ours.rate()), "LLVM alone", Some(per_second(alone)));
    Ok(Figure::new(format!("a campaign against LLVM's {part}"), detail)
        .of(ours.rate() / alone, "×")
        .at_least(0.5))
}

fn cargo_fuzz(bench: &Bench, target: &Path, ours: &Run) -> Result<Figure> {
    let (corpus, limit) = (tempfile::tempdir()?, format!("-max_total_time={}", bench.amount(20)));
    let command = Invocation::of(target).args([limit, format!("-seed={}", bench.seed)]);
    // A finding ends the run early, and what was done until then still counts.
    let outcome = command.env("IRREF_ARGS", &format!("--passes '{PIPELINE}'")).run_in(&corpus)?;
    let programs =
        outcome.output.lines().rev().find_map(|line| line.strip_suffix(" programs")?.parse::<f64>().ok());
    let rate = programs.unwrap_or(0.0) / outcome.cpu_seconds;
    let detail = format!("{}, against {}", per_second(rate), per_second(ours.rate()));
    Ok(Figure::new("cargo fuzz against `irref fuzz`", detail).of(rate / ours.rate(), "×").at_least(1.0 / 3.0))
}

/// A finding counts as true if the default LLVM has mended it.
fn first_finding(bench: &Bench, library: &Path) -> Result<Figure> {
    let (version, seconds) = (Llvm::open(Some(library))?.version(), bench.amount(20));
    let library = std::path::absolute(library)?;
    let run = fuzz(bench, 1, |command| {
        command.args(["--llvm".as_ref(), library.as_os_str()]).option("time", seconds)
    })?;
    let mut times = Vec::new();
    for (folder, sightings) in
        Progress::all(run.out.path())?.into_iter().flat_map(|progress| progress.tally.causes)
    {
        if folder.starts_with("findings")
            && bench.irref("replay").args([&folder]).run_in(&run.out)?.status == Some(0)
        {
            times.push(sightings.first_cpu_seconds);
        }
    }
    let detail = format!("{} since mended, in {} of CPU time", times.len(), time(run.outcome.cpu_seconds));
    let figure = Figure::new(format!("to the first true finding in LLVM {version}"), detail);
    Ok(figure.of(times.into_iter().reduce(f64::min), " s"))
}

pub fn measure_matrix(bench: &Bench) -> Result<Vec<Figure>> {
    const PATIENCE: u32 = 10;
    let matrix = bench.irref("matrix").run_in(".")?.expect(&[1])?;
    let conflicts = bench.irref("matrix").args(["--conflicts"]).run_in(".")?.expect(&[1])?;
    let cells = matrix.records();
    let failing: Vec<_> =
        cells.iter().filter(|cell| cell["verdict"] == "fails").step_by(10 / bench.amount(10)).collect();
    let mut times = Vec::new();
    for cell in &failing {
        let [row, dialect] = ["row", "dialect"].map(|key| cell[key].as_str().unwrap_or_default());
        let run = fuzz(bench, 1, |command| {
            let aimed = command.option("passes", format!("builtin:{row}")).option("dialect", dialect);
            aimed.option("time", PATIENCE).args(["--first"])
        })?;
        match run.outcome.records().last().is_some_and(|summary| summary["findings"] != 0) {
            true => times.push(run.outcome.cpu_seconds),
            false => eprintln!("no campaign found that `{row}` fails under `{dialect}`"),
        }
    }
    let slowest = time(times.iter().copied().fold(0.0, f64::max));
    Ok(vec![
        Figure::new(
            "the full matrix",
            format!("{} cells; `--conflicts` takes {}", cells.len(), time(conflicts.cpu_seconds)),
        )
        .of(matrix.cpu_seconds, " s")
        .at_most(60.0),
        Figure::new(
            format!("failing cells that a campaign finds in {PATIENCE} s"),
            format!("{} of {}; the slowest in {slowest}", times.len(), failing.len()),
        )
        .of(percent(times.len(), failing.len()), "%")
        .at_least(100.0),
    ])
}
