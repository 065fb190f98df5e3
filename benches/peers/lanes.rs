//! The lanes beside compiled loops, as the benchmark of `irref-terms` times them.

use crate::Result;
use crate::figure::{Figure, geometric_mean, number};
use std::collections::BTreeMap;
use std::process::Command;

pub fn measure() -> Result<Vec<Figure>> {
    let mut cargo = Command::new(env!("CARGO"));
    cargo
        .args(["bench", "-q", "-p", "irref-terms", "--bench", "lanes"])
        .current_dir(env!("CARGO_MANIFEST_DIR"));
    let finished = cargo.output()?;
    if !finished.status.success() {
        return Err(String::from_utf8_lossy(&finished.stderr).into());
    }
    let (output, mut sets) = (String::from_utf8(finished.stdout)?, BTreeMap::<_, Vec<_>>::new());
    for line in output.lines() {
        if let [set, expression, lanes, compiled] = line.split(['/', ' ']).collect::<Vec<_>>()[..] {
            sets.entry(set).or_default().push((expression, lanes.parse::<f64>()? / compiled.parse::<f64>()?));
        }
    }
    let figure = |(set, ratios): (&str, Vec<(&str, f64)>)| {
        let each: Vec<_> =
            ratios.iter().map(|&(expression, ratio)| format!("{expression} {}×", number(ratio))).collect();
        let mean = geometric_mean(ratios.iter().map(|&(_, ratio)| ratio));
        Figure::new(format!("lanes against a compiled loop, {set}"), each.join(", "))
            .of(mean, "×")
            .at_most(2.0)
    };
    Ok(sets.into_iter().map(figure).collect())
}
