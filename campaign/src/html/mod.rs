//! A campaign's report: one page that needs no other file and runs no script.

mod chart;

use crate::progress::{Counts, Progress, Tally};
use crate::{Error, Record, Result, Shelf, store};
use chart::chart;
use indicatif::HumanCount;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use std::cmp::Reverse;
use std::path::{Path, PathBuf};

/// Writes `report.html` into the folder of a campaign, and returns its path.
pub fn write(out: &Path) -> Result<PathBuf> {
    crate::record::require_campaign(out)?;
    let runs = Progress::all(out)?;
    let mut tally = Tally::default();
    runs.iter().for_each(|run| tally.add(&run.tally));
    let shelves =
        Shelf::ALL.map(|shelf| cases(out, shelf, &tally)).into_iter().collect::<Result<Vec<_>>>()?;
    let path = out.join("report.html");
    store::write_file(out, &path, page(&runs, &tally, &shelves).into_string().as_bytes())?;
    Ok(path)
}

/// One cause, as the page shows it.
struct Case {
    id: String,
    record: Record,
    sightings: u64,
    source: String,
    target: Option<String>,
    report: String,
}

fn cases(out: &Path, shelf: Shelf, tally: &Tally) -> Result<Vec<Case>> {
    let case = |folder: PathBuf| {
        let id = folder.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let target = ["tgt.ll", "tgt.s"].map(|name| folder.join(name)).into_iter().find(|path| path.exists());
        Ok(Case {
            record: Record::open(&folder)?,
            sightings: tally.causes.get(&shelf.path_of(&id)).map_or(1, |sightings| sightings.count),
            source: store::read_text(&folder.join("src.ll"))?,
            target: target.map(|path| store::read_text(&path)).transpose()?,
            report: store::read_text(&folder.join("report.txt"))?,
            id,
        })
    };
    let mut cases = shelf.folders(out)?.into_iter().map(case).collect::<Result<Vec<_>, Error>>()?;
    cases.sort_by_key(|case| (case.record.cause.culprit.clone(), Reverse(case.sightings)));
    Ok(cases)
}

fn share(part: u64, whole: u64) -> String {
    format!("{:.1}%", 100.0 * part as f64 / whole.max(1) as f64)
}

fn page(runs: &[Progress], tally: &Tally, shelves: &[Vec<Case>]) -> Markup {
    let cpu_seconds: f64 = runs.iter().map(|run| run.cpu_seconds).sum();
    let mut compilers: Vec<&str> = runs.iter().map(|run| run.compiler.as_str()).collect();
    compilers.extend(shelves.iter().flatten().map(|case| case.record.compiler.as_str()));
    compilers.sort();
    compilers.dedup();
    let undecided = ["inconclusive", "unsupported"].iter().filter_map(|name| tally.verdicts.get(*name)).sum();
    let figures = [
        ("miscompilations", shelves[0].len().to_string()),
        ("compiler errors", shelves[1].len().to_string()),
        ("programs", HumanCount(tally.programs).to_string()),
        ("changed", share(tally.changed, tally.programs)),
        ("vacuous", share(tally.vacuous, tally.programs)),
        ("undecided", share(undecided, tally.programs)),
        ("CPU seconds", format!("{cpu_seconds:.0}")),
        (
            "programs a CPU second",
            HumanCount((tally.programs as f64 / cpu_seconds.max(0.001)) as u64).to_string(),
        ),
    ];
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "irref campaign" }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                h1 { "irref campaign" }
                p.faint { (compilers.join(", ")) }
                dl.figures { @for (name, value) in figures { div { dd { (value) } dt { (name) } } } }
                div.pair {
                    (chart("Causes found", &[discoveries(runs)]))
                    (chart("Programs a CPU second, in each run", &runs.iter().map(rates).collect::<Vec<_>>()))
                }
                @for (shelf, cases) in Shelf::ALL.iter().zip(shelves) {
                    @if !cases.is_empty() || *shelf == Shelf::Findings {
                        h2 { (shelf.title()) }
                        @if cases.is_empty() { p { "None were found." } }
                        @for (index, case) in cases.iter().enumerate() { (show(case, index == 0 && *shelf == Shelf::Findings)) }
                    }
                }
                (coverage(tally))
            }
        }
    }
}

/// The number of causes over time, with the runs taken one after another.
fn discoveries(runs: &[Progress]) -> Vec<(f64, f64)> {
    let (mut seen, mut times, mut elapsed) = (std::collections::BTreeSet::new(), Vec::new(), 0.0);
    for run in runs {
        let new = run.tally.causes.iter().filter(|(cause, _)| seen.insert(*cause));
        times.extend(new.map(|(_, sightings)| elapsed + sightings.first_cpu_seconds));
        elapsed += run.cpu_seconds;
    }
    times.sort_by(f64::total_cmp);
    let steps =
        (0..).zip(&times).flat_map(|(count, &time)| [(time, f64::from(count)), (time, f64::from(count + 1))]);
    [(0.0, 0.0)].into_iter().chain(steps).chain([(elapsed, times.len() as f64)]).collect()
}

fn rates(run: &Progress) -> Vec<(f64, f64)> {
    let samples = [&[(0.0, 0)], &run.samples[..]].concat();
    let samples: Vec<_> = samples.iter().step_by(samples.len().div_ceil(40)).collect();
    let pairs = samples.windows(2).filter(|pair| pair[1].0 > pair[0].0);
    let rate = |from: &(f64, u64), to: &(f64, u64)| to.1.saturating_sub(from.1) as f64 / (to.0 - from.0);
    pairs.flat_map(|pair| [pair[0].0, pair[1].0].map(|time| (time, rate(pair[0], pair[1])))).collect()
}

fn show(case: &Case, open: bool) -> Markup {
    let cause = &case.record.cause;
    html! {
        details id=(case.id) open[open] {
            summary {
                span.faint { (HumanCount(case.sightings)) "× · " code { (case.id) } }
                b { (cause.culprit) } ": " (cause.symptom) " " code { (cause.instructions.join(" ")) }
            }
            div.pair {
                div { h3 { "Source" } (listing(&case.source, case.target.as_deref(), |line| html! { del { (line) } })) }
                @if let Some(target) = &case.target {
                    div { h3 { "Target" } (listing(target, Some(&case.source), |line| html! { ins { (line) } })) }
                }
            }
            h3 { "Report" }
            pre { (case.report) }
        }
    }
}

/// `text`, with `mark` around each line that `other` lacks.
fn listing(text: &str, other: Option<&str>, mark: fn(&str) -> Markup) -> Markup {
    let shared: Option<std::collections::HashSet<&str>> = other.map(|other| other.lines().collect());
    let is_noise = |line: &str| {
        line.starts_with(';')
            || line.starts_with("source_filename")
            || line.starts_with("declare") && line.contains("@llvm.")
    };
    let lines = text.lines().filter(|line| !is_noise(line)).skip_while(|line| line.is_empty());
    html! {
        pre {
            @for line in lines {
                @if shared.as_ref().is_none_or(|shared| shared.contains(line)) { (line) } @else { (mark(line)) }
                "\n"
            }
        }
    }
}

fn by_count(counts: &Counts) -> Vec<(&String, u64)> {
    let mut rows: Vec<_> = counts.iter().map(|(name, &count)| (name, count)).collect();
    rows.sort_by_key(|&(_, count)| Reverse(count));
    rows
}

fn coverage(tally: &Tally) -> Markup {
    let table = |heading: &str, rows: &[(&String, u64)]| {
        html! {
            table {
                tr { th { (heading) } th { "programs" } th { "share" } }
                @for &(name, count) in rows {
                    tr { td { (name) } td { (HumanCount(count)) } td { (share(count, tally.programs)) } }
                }
            }
        }
    };
    let reasons = by_count(&tally.undecided);
    html! {
        h2 { "Verdicts" }
        div.pair {
            (table("verdict", &by_count(&tally.verdicts)))
            @if !reasons.is_empty() { (table("undecided because", &reasons[..reasons.len().min(10)])) }
        }
        h2 { "Passes and back ends" }
        table {
            tr { th { "run" } th { "programs" } th { "changed" } th { "failures" } }
            @for (name, usage) in &tally.compilers {
                tr {
                    td { code { (name) } }
                    td { (HumanCount(usage.programs)) }
                    td { (share(usage.changed, usage.programs)) }
                    td { (HumanCount(usage.fails)) }
                }
            }
        }
        h2 { "Instructions" }
        div.columns {
            @for (name, count) in by_count(&tally.instructions) { div { code { (name) } span { (HumanCount(count)) } } }
        }
    }
}
