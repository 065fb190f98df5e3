//! Large inputs: one long run, one long file, and ten times as much of each kind of thing.

use crate::figure::{Figure, beside, number, time};
use crate::process::best_of;
use crate::programs::{self, TAGS};
use crate::{Bench, Invocation, Outcome, Result};
use irref_campaign::Dice;
use irref_campaign::generate::Features;
use std::path::{Path, PathBuf};

const FILE: &str = "input.ll";

/// Long enough that no input is cut short by the clock.
const NO_TIMEOUT: &str = "--timeout=300";

fn histogram(slots: usize, rounds: usize) -> String {
    include_str!("histogram.ll").replace("SLOTS", &slots.to_string()).replace("ROUNDS", &rounds.to_string())
}

/// Runs or checks [`FILE`] to its end.
fn finish(bench: &Bench, command: &str, folder: &Path) -> Result<Outcome> {
    let outcome = bench.irref(command).args([FILE, NO_TIMEOUT]).run_in(folder)?.expect(&[0])?;
    match outcome.records().iter().any(|record| record["complete"] == false) {
        true => Err("a run was cut short".into()),
        false => Ok(outcome),
    }
}

pub fn measure_running(bench: &Bench) -> Result<Vec<Figure>> {
    let scratch = tempfile::tempdir()?;
    Ok(vec![long_run(bench, scratch.path())?, long_file(bench, scratch.path())?])
}

fn long_run(bench: &Bench, folder: &Path) -> Result<Figure> {
    let program = bench.program.as_ref().map(std::fs::read_to_string).transpose()?;
    std::fs::write(folder.join(FILE), program.unwrap_or_else(|| histogram(4096, bench.amount(2_000_000))))?;
    let ours = finish(bench, "run", folder)?;
    let peer = |path: &PathBuf| Invocation::of(path).args([FILE]).run_in(folder)?.expect(&[0]);
    let theirs = bench.llubi.as_ref().map(peer).transpose()?;
    if theirs.as_ref().is_some_and(|theirs| ours.records()[0]["behaviours"][0]["output"] != theirs.output) {
        return Err("irref and llubi print different things".into());
    }
    let (ours, theirs) = (ours.cpu_seconds, theirs.map(|theirs| theirs.cpu_seconds));
    let figure = Figure::new("one long concrete run", beside(time(ours), "llubi", theirs.map(time)));
    Ok(figure.of(theirs.map(|theirs| theirs / ours), "×").at_least(3.0))
}

fn long_file(bench: &Bench, folder: &Path) -> Result<Figure> {
    let features: Features = TAGS.iter().map(|(_, features)| *features).collect();
    let mut module = programs::module(features, 500, &mut Dice::seeded(bench.seed));
    let (originals, each): (Vec<_>, _) = (module.definitions().cloned().collect(), module.to_string().len());
    for round in 0..bench.amount(10_000_000) / each {
        for mut function in originals.clone() {
            function.symbol.name = format!("{}.{round}", function.name()).into();
            module.functions.push(function);
        }
    }
    let text = format!("{module}\ndefine i32 @main() {{\n  ret i32 0\n}}\n");
    std::fs::write(folder.join(FILE), &text)?;
    let ours = best_of(3, || finish(bench, "run", folder))?.cpu_seconds;
    let assemble = |path| Invocation::of(path).args([FILE, "-o", "input.bc"]).run_in(folder)?.expect(&[0]);
    let theirs = bench.llvm_as.as_deref().map(|path| best_of(3, || assemble(path))).transpose()?;
    let theirs = theirs.map(|theirs| theirs.cpu_seconds);
    let work = format!("parse and verify {} MB", number(text.len() as f64 / 1e6));
    let figure = Figure::new(work, beside(time(ours), "`llvm-as`", theirs.map(time)));
    Ok(figure.of(theirs.map(|theirs| theirs / ours), "×").at_least(2.0))
}

/// `@srcN` and `@tgtN` for each number below `pairs`. `step` writes the code from `%v{i}` to `%v{i + 1}`,
/// given an instruction that doubles `%v{i}`, which the two sides spell differently.
fn chains(pairs: usize, steps: usize, step: fn(usize, String) -> String) -> String {
    let function = |name: String, (opcode, by): (&str, u32)| {
        let body: String = (0..steps).map(|i| step(i, format!("{opcode} i32 %v{i}, {by}"))).collect();
        format!("define i32 @{name}(i32 noundef %v0, i32 noundef %k) {{\n{body}  ret i32 %v{steps}\n}}\n")
    };
    (0..pairs)
        .map(|n| function(format!("src{n}"), ("mul", 2)) + &function(format!("tgt{n}"), ("shl", 1)))
        .collect()
}

fn straight(i: usize, double: String) -> String {
    format!("  %d{i} = {double}\n  %e{i} = xor i32 %d{i}, %k\n  %v{} = add i32 %e{i}, %v{i}\n", i + 1)
}

fn diamond(i: usize, double: String) -> String {
    format!(
        "  %c{i} = icmp ult i32 %v{i}, %k\n  br i1 %c{i}, label %l{i}, label %r{i}\n\
         l{i}:\n  %d{i} = {double}\n  br label %j{i}\n\
         r{i}:\n  %e{i} = xor i32 %v{i}, {i}\n  br label %j{i}\n\
         j{i}:\n  %v{} = phi i32 [ %d{i}, %l{i} ], [ %e{i}, %r{i} ]\n",
        i + 1
    )
}

pub fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    type Write = fn(usize) -> String;
    let kinds: [(&str, &str, usize, Write); 5] = [
        ("instructions", "check", 9000, |count| chains(1, count / 3, straight)),
        ("blocks", "check", 900, |count| chains(1, count / 3, diamond)),
        ("functions", "check", 2000, |count| chains(count / 2, 3, straight)),
        ("bytes of memory", "run", 1_000_000, |count| histogram(count / 4, count / 16)),
        ("iterations", "run", 500_000, |count| histogram(4096, count)),
    ];
    let (scratch, mut figures) = (tempfile::tempdir()?, Vec::new());
    for (kind, command, count, write) in kinds {
        let cost = |count| {
            std::fs::write(scratch.path().join(FILE), write(count))?;
            best_of(2, || finish(bench, command, scratch.path()))
        };
        let count = bench.amount(count);
        let (small, large) = (cost(count)?, cost(10 * count)?);
        let describe = |run: &Outcome| format!("{} and {} MB", time(run.cpu_seconds), number(run.megabytes));
        let detail = format!("`{command}` on {count}: {}, then {}", describe(&small), describe(&large));
        let growth = f64::max(large.cpu_seconds / small.cpu_seconds, large.megabytes / small.megabytes);
        figures.push(Figure::new(format!("10 times the {kind}"), detail).of(growth, "×").at_most(12.0));
    }
    Ok(figures)
}
