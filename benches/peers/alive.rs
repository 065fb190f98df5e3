//! What `alive-tv` says of each function.

use crate::Outcome;
use std::collections::BTreeMap;

/// The first function's verdict, in irref's words.
pub fn verdict(report: &str) -> &'static str {
    if report.contains("Transformation seems to be correct!") {
        "proved"
    } else if report.contains("Transformation doesn't verify!") {
        "fails"
    } else {
        "undecided"
    }
}

/// The report on each function that it translated, by name.
pub fn reports(outcome: &Outcome) -> BTreeMap<&str, &str> {
    fn named(report: &str) -> Option<(&str, &str)> {
        let heading = report.lines().find(|line| line.starts_with("define "))?;
        Some((heading.split_once('@')?.1.split_once('(')?.0, report))
    }
    outcome.output.split("\n----------------------------------------\n").filter_map(named).collect()
}
