//! The matrix as a table or as JSON, with the counterexamples of its failing cells.

use super::{Args, Column};
use crate::cli::table::{Table, escaped};
use crate::cli::{Status, console};
use anstream::adapter::strip_str;
use anyhow::Result;
use clap::builder::styling::AnsiColor;
use irref_campaign::Toolchain;
use irref_campaign::matrix::{self, Cell, Failure, Row};
use irref_ir::Syntax;
use irref_optimize::builtin::PREFIX;
use irref_report::{Document, Report, printable};
use irref_semantics::{Options, Verdict};
use serde_json::{Value, json};
use std::path::PathBuf;

/// A cell in its place.
struct Entry<'a> {
    row: &'a Row,
    column: &'a Column,
    cell: &'a Cell,
    /// The folder of its finding.
    saved: Option<PathBuf>,
}

pub(super) fn print(
    args: &Args,
    rows: &[Row],
    columns: &[Column],
    options: &Options,
    toolchain: &Toolchain,
) -> Result<Status> {
    let dialects: Vec<_> = columns.iter().map(|column| column.dialect).collect();
    let (cells, mut entries) = (matrix::cells(rows, &dialects, options), Vec::new());
    for (row, cells) in rows.iter().zip(&cells) {
        for (column, cell) in columns.iter().zip(cells) {
            let options = Options { dialect: column.dialect, ..options.clone() };
            let saved = match (cell, &args.out) {
                (Cell::Fails(failure), Some(out)) => {
                    Some(row.finding(failure, &options).save(out, toolchain)?)
                }
                _ => None,
            };
            entries.push(Entry { row, column, cell, saved });
        }
    }
    if args.json {
        entries.iter().try_for_each(|entry| console::println(entry.json()?))?;
    } else {
        console::print(&table(args, columns, &entries))?;
        print_details(args, &entries)?;
    }
    let status = |entry: &Entry| match entry.cell {
        Cell::Holds { .. } => Status::Success,
        Cell::Undecided(_) => Status::Undecided,
        Cell::Fails(_) => Status::Failure,
    };
    Ok(entries.iter().map(status).max().unwrap_or_default())
}

fn table(args: &Args, columns: &[Column], entries: &[Entry]) -> String {
    let plain = |text: &str| if args.markdown { escaped(text) } else { text.into() };
    let cell = |entry: &Entry| {
        let word = match entry.pass().filter(|_| args.passes.is_some()) {
            Some(pass) => format!("fails: {}", plain(pass)),
            None => entry.cell.verdict().into(),
        };
        match (entry.cell, &entry.saved) {
            (_, Some(folder)) if args.markdown => {
                format!("[**{word}**](<{}/report.txt>)", escaped(&folder.to_string_lossy()))
            }
            (Cell::Fails(_), _) if args.markdown => format!("**{word}**"),
            _ => word,
        }
    };
    let corner = if let [rule] = &args.vary[..] { rule } else { "" };
    let heading = [corner].into_iter().chain(columns.iter().map(|column| &*column.name)).map(plain).collect();
    let line = |entries: &[Entry]| {
        [plain(&entries[0].row.name)].into_iter().chain(entries.iter().map(cell)).collect()
    };
    let table = Table([heading].into_iter().chain(entries.chunks(columns.len()).map(line)).collect());
    if args.markdown { table.markdown() } else { table.terminal(paint) }
}

fn paint(cell: &str) -> String {
    let colour = match cell.split(':').next() {
        Some("fails") => AnsiColor::Red,
        Some("proved" | "tested") => AnsiColor::Green,
        Some("inconclusive" | "unsupported") => AnsiColor::Yellow,
        _ => return cell.into(),
    };
    console::style().paint(colour, cell)
}

/// Why cells are undecided, and under `--show` why they fail.
fn print_details(args: &Args, entries: &[Entry]) -> Result<()> {
    for entry in entries {
        let details = match entry.cell {
            Cell::Undecided(verdict) => Report::new(&entry.row.name, verdict).text(console::style()),
            Cell::Fails(failure) if args.show => entry.report(failure, |report, [source, target]| {
                let [source, target] = [source, target].map(|side| printable(&side.text));
                format!("; source\n{source}; target\n{target}{}", report.text(console::style()))
            })?,
            _ => continue,
        };
        let title = format!("{} under {}", entry.row.name, entry.column.name);
        console::print(&if args.markdown {
            let block: String =
                strip_str(&details).to_string().lines().map(|line| format!("    {line}\n")).collect();
            format!("\n### {}\n\n{block}", escaped(&title))
        } else {
            format!("\n== {}\n{details}", printable(&title))
        })?;
    }
    let failing = entries.iter().filter(|entry| matches!(entry.cell, Cell::Fails(_))).count();
    match &args.out {
        _ if failing == 0 || args.show || args.markdown => Ok(()),
        Some(out) => console::println(printable(&format!(
            "\nThe counterexamples are in {}.",
            out.join("findings").display()
        ))),
        None => console::println("\n--show prints each counterexample, and --out DIR saves it."),
    }
}

impl Entry<'_> {
    fn pass(&self) -> Option<&str> {
        let Cell::Fails(failure) = self.cell else { return None };
        Some(failure.blame.as_ref()?.pass.trim_start_matches(PREFIX))
    }

    /// Gives `render` the report on a failure, and the two texts that it points into.
    fn report<T>(&self, failure: &Failure, render: impl FnOnce(Report, [&Document; 2]) -> T) -> Result<T> {
        let printed = |path, subject: irref_semantics::Subject| {
            Document::printed(path, &subject.module.extract(subject.function.name()), Syntax::LATEST)
        };
        let [source, target] = failure.pair.subjects();
        let (source, target) = (printed("source", source)?, printed("target", target)?);
        let verdict = Verdict::Fails(failure.counterexample.clone().into());
        let mut report = Report {
            source: Some(&source),
            target: Some(&target),
            ..Report::new(&failure.pair.names[0], &verdict)
        };
        report.notes.extend(self.pass().map(|pass| ("pass", pass.into())));
        report.notes.extend(self.saved.as_ref().map(|folder| ("finding", folder.display().to_string())));
        Ok(render(report, [&source, &target]))
    }

    fn json(&self) -> Result<Value> {
        let mut object = match self.cell {
            Cell::Holds { checked, undecided, .. } => {
                json!({"verdict": self.cell.verdict(), "checked": checked, "undecided": undecided})
            }
            Cell::Undecided(verdict) => Report::new(&self.row.name, verdict).json(),
            Cell::Fails(failure) => self.report(failure, |report, [source, target]| {
                let mut object = report.json();
                (object["source"], object["target"]) = (json!(source.text), json!(target.text));
                object
            })?,
        };
        (object["row"], object["dialect"]) = (json!(self.row.name), json!(self.column.name));
        Ok(object)
    }
}
