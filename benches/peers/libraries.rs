//! Real modules through `default<O2>`: what is decided, how much is reached, and which changes are caught.

use crate::figure::{Figure, percent, time};
use crate::programs::{self, PAIR};
use crate::{Bench, Invocation, Result, alive};
use irref_campaign::Dice;
use irref_ir::{Module, Name};
use irref_optimize::Optimizer;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;

const TIMEOUT: &str = "--timeout=3";

struct Unit {
    name: String,
    source: Module,
    target: Module,
}

pub fn measure(bench: &Bench) -> Result<Vec<Figure>> {
    let Some(folder) = &bench.modules else { return Ok(Vec::new()) };
    let mut paths = folder.read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "ll"));
    paths.sort();
    let (optimizer, mut units) = (programs::optimizer()?, Vec::new());
    for path in paths {
        let source = irref_ir::parse(&std::fs::read_to_string(&path)?)?;
        let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        units.push(Unit { name, target: optimizer.optimize(&source)?, source });
    }
    let scratch = tempfile::tempdir()?;
    let (mut figures, records) = verdicts(bench, &units, scratch.path())?;
    figures.push(changes(bench, &units, &records, scratch.path())?);
    Ok(figures)
}

fn verdicts(bench: &Bench, units: &[Unit], folder: &Path) -> Result<(Vec<Figure>, Vec<Value>)> {
    let (mut records, mut seconds) = (Vec::new(), 0.0);
    for unit in units {
        programs::write_pair(folder, &unit.source, &unit.target)?;
        let outcome = bench.irref("check").args(PAIR).args([TIMEOUT]).run_in(folder)?.expect(&[0, 1, 3])?;
        records.extend(outcome.records());
        seconds += outcome.cpu_seconds;
        bench.keep("verdicts", &[(&format!("{}.jsonl", unit.name), outcome.output)])?;
    }
    let mut counts = BTreeMap::new();
    records
        .iter()
        .filter_map(|record| record["verdict"].as_str())
        .for_each(|verdict| *counts.entry(verdict).or_insert(0) += 1);
    let count = |verdict| counts.get(verdict).copied().unwrap_or(0);
    let listed: Vec<_> = counts.iter().map(|(verdict, count)| format!("{count} `{verdict}`")).collect();
    let blocks = |side: &str, which: usize| {
        records.iter().filter_map(|record| record["coverage"]["blocks"][side][which].as_u64()).sum::<u64>()
            as usize
    };
    let mut figures = vec![
        Figure::new("library functions `proved` or `tested`", listed.join(", "))
            .of(percent(count("proved") + count("tested"), records.len()), "%")
            .at_least(95.0),
        Figure::new("time for each library function", format!("{} for {}", time(seconds), records.len()))
            .of(seconds / records.len() as f64, " s")
            .at_most(2.0),
    ];
    for side in ["source", "target"] {
        let (reached, all) = (blocks(side, 0), blocks(side, 1));
        let figure = Figure::new(
            format!("{side} blocks reached in `tested` functions"),
            format!("{reached} of {all}"),
        );
        figures.push(figure.of(percent(reached, all), "%").at_least(80.0));
    }
    Ok((figures, records))
}

/// The visible functions through which `name` is judged. `irref check` would take all that mention it, and to
/// save time this takes the smallest and the two largest.
fn callers<'m>(module: &'m Module, name: &'m Name) -> Vec<&'m Name> {
    let visible: Vec<_> =
        module.definitions().filter(|each| !each.symbol.linkage.is_local()).map(|each| each.name()).collect();
    if visible.contains(&name) {
        return vec![name];
    }
    let size = |caller: &'m Name| {
        let needed = module.extract(caller);
        needed.function(name).map(|_| (irref_campaign::reduce::size(&needed), caller))
    };
    let mut callers: Vec<_> = visible.into_iter().filter_map(size).collect();
    callers.sort();
    if callers.len() > 3 {
        callers.drain(1..callers.len() - 2);
    }
    callers.into_iter().map(|(_, caller)| caller).collect()
}

/// Each change is to an instruction drawn evenly from all the optimized code. A tool catches it by
/// rejecting a function that it does not reject without the change.
fn changes(bench: &Bench, units: &[Unit], unchanged: &[Value], folder: &Path) -> Result<Figure> {
    let functions =
        units.iter().flat_map(|unit| unit.target.definitions().map(move |function| (unit, function)));
    let functions: Vec<_> = functions.collect();
    let sizes: Vec<_> =
        functions.iter().map(|(_, function)| function.instructions().count() as u32).collect();
    let (dice, count, mut caught, mut caught_by_peer) =
        (&mut Dice::seeded(bench.seed), bench.amount(200), 0, 0);
    for index in 0..count {
        let (unit, changed, position) = loop {
            let (unit, function) =
                functions[dice.weighted(sizes.iter().copied()).ok_or("there is no code to change")?];
            let (mut changed, position) = (function.clone(), dice.below(function.instructions().count()));
            if programs::change(&mut changed, position, dice) {
                break (unit, changed, position);
            }
        };
        let (name, mut target) = (changed.name().clone(), unit.target.clone());
        let instruction = changed.instructions().nth(position).map(|each| changed.names().instruction(each));
        *target.function_mut(&name).ok_or("a function is gone")? = changed;

        let peer_rejects = |target: &Module| -> Result<bool> {
            let Some(path) = &bench.alive_tv else { return Ok(false) };
            programs::write_pair(folder, &unit.source, target)?;
            let outcome = Invocation::of(path).args(PAIR).option("func", &name).cap(2).run_in(folder)?;
            Ok(alive::verdict(&outcome.output) == "fails")
        };
        caught_by_peer += usize::from(peer_rejects(&target)? && !peer_rejects(&unit.target)?);

        programs::write_pair(folder, &unit.source, &target)?;
        let failed_before =
            |caller: &str| unchanged.iter().any(|it| it["function"] == caller && it["verdict"] == "fails");
        let mut is_caught = false;
        for caller in callers(&target, &name).into_iter().filter(|caller| !failed_before(caller)) {
            let check = bench.irref("check").args(PAIR).args([TIMEOUT]).option("fn", caller);
            is_caught = is_caught || check.run_in(folder)?.expect(&[0, 1, 3])?.count(&["fails"]) > 0;
        }
        caught += usize::from(is_caught);
        if !is_caught {
            let note = format!("{} @{name}: {}\n", unit.name, instruction.unwrap_or_default());
            let files =
                [(PAIR[0], unit.source.to_string()), (PAIR[1], target.to_string()), ("change.txt", note)];
            bench.keep(&format!("survivor-{index}"), &files)?;
        }
    }
    let peer = bench.alive_tv.as_ref().map(|_| caught_by_peer.to_string());
    let detail = crate::figure::beside(caught.to_string(), "Alive2", peer);
    let figure = Figure::new(format!("caught of {count} one-instruction changes"), detail);
    Ok(figure.of(percent(caught, count), "%").at_least(75.0))
}
