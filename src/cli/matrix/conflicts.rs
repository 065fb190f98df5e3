//! What `--conflicts` prints.

use super::Args;
use crate::cli::table::escaped;
use crate::cli::{Status, console};
use anyhow::Result;
use irref_campaign::matrix::{Compromise, Conflicts, Obstacle};
use irref_report::{Report, Style, printable};
use serde_json::{Map, Value, json};

pub(super) fn print(args: &Args, found: &Conflicts) -> Result<Status> {
    if args.json {
        objects(found).try_for_each(console::println)?;
    } else {
        for (depth, line) in outline(found, args.show) {
            console::println(match (args.markdown, depth) {
                (true, 0) => format!("\n### {}\n", escaped(&line)),
                (true, _) => format!("{}- {}", "  ".repeat(depth - 1), escaped(&line)),
                (false, _) => format!("{}{}", "  ".repeat(depth), printable(&line)),
            })?;
        }
    }
    Ok(match found {
        _ if !found.conflicts.is_empty() => Status::Failure,
        _ if !found.undecided.is_empty() => Status::Undecided,
        _ => Status::Success,
    })
}

/// Lines, each with how deep it stands.
fn outline(found: &Conflicts, with_compromises: bool) -> Vec<(usize, String)> {
    let mut lines =
        vec![(0, if found.conflicts.is_empty() { "No conflict." } else { "No dialect allows:" }.into())];
    for conflict in &found.conflicts {
        lines.push((1, conflict.rows.join(" with ")));
        lines.extend(conflict.obstacles.iter().map(|obstacle| (2, describe(obstacle))));
    }
    if with_compromises || found.conflicts.is_empty() {
        lines.push((0, "The dialects that allow the most:".into()));
        for Compromise { changes, forbidden } in &found.compromises {
            let changes: Vec<_> =
                changes.iter().map(|(rule, setting)| format!("--set {rule}={setting}")).collect();
            lines.push((
                1,
                if changes.is_empty() { "the dialect as it is".into() } else { changes.join(" ") },
            ));
            lines.extend((!forbidden.is_empty()).then(|| (2, format!("forbids {}", forbidden.join(", ")))));
        }
    }
    if !found.undecided.is_empty() {
        lines.push((0, "Left out as undecided:".into()));
        let reports =
            found.undecided.iter().map(|(row, verdict)| Report::new(row, verdict).text(Style::Plain));
        lines.extend(reports.map(|report| (1, report.trim().into())));
    }
    lines
}

fn describe(Obstacle { row, conditions }: &Obstacle) -> String {
    let condition = |(rule, settings): &(_, Vec<_>)| {
        format!("{rule} is {}", settings.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or "))
    };
    match conditions.iter().map(condition).collect::<Vec<_>>().join(", and ") {
        conditions if conditions.is_empty() => format!("{row} fails whatever the rules"),
        conditions => format!("{row} fails where {conditions}"),
    }
}

fn objects(found: &Conflicts) -> impl Iterator<Item = Value> {
    fn by_rule(entries: &[(&str, impl serde::Serialize)]) -> Map<String, Value> {
        entries.iter().map(|(rule, value)| (rule.to_string(), json!(value))).collect()
    }
    let conflicts = found.conflicts.iter().map(|conflict| {
        let obstacles = conflict
            .obstacles
            .iter()
            .map(|it| json!({"row": it.row, "fails_where": by_rule(&it.conditions)}));
        json!({"conflict": conflict.rows, "obstacles": obstacles.collect::<Vec<_>>()})
    });
    let compromises =
        found.compromises.iter().map(|it| json!({"set": by_rule(&it.changes), "forbids": it.forbidden}));
    let undecided =
        found.undecided.iter().map(|(row, verdict)| json!({"row": row, "verdict": verdict.name()}));
    conflicts.chain(compromises).chain(undecided)
}
