//! `irref dialect`.

use super::options::DialectArgs;
use super::table::Table;
use super::{Status, console};
use anyhow::Result;
use irref_semantics::{Dialect, PRESETS, RULES, Rule, Setting};
use serde_json::json;

#[derive(clap::Args)]
#[group(skip)]
pub struct Args {
    /// A preset or a dialect file. Without one, all presets are shown side by side
    #[arg(value_name = "NAME|FILE.ron")]
    dialect: Option<String>,
    /// Change one rule
    #[arg(long, value_name = "RULE=VALUE")]
    set: Vec<String>,
    /// Show only this rule
    #[arg(long = "rule", value_name = "RULE")]
    rules: Vec<String>,
    /// Print one JSON object for each dialect
    #[arg(long)]
    json: bool,
    /// Print a dialect file that states every rule
    #[arg(long, conflicts_with_all = ["json", "rules"])]
    ron: bool,
}

impl Args {
    pub fn execute(self) -> Result<Status> {
        let is_one = self.dialect.is_some() || !self.set.is_empty() || self.ron;
        let names = if is_one { vec![self.dialect.as_deref().unwrap_or(PRESETS[0])] } else { PRESETS.into() };
        let read =
            |name: &&str| DialectArgs { dialect: Some(name.to_string()), set: self.set.clone() }.dialect();
        let dialects = names.iter().map(read).collect::<Result<Vec<_>>>()?;
        let rules = rules_named(&self.rules)?;
        let settings = |rule: &Rule| {
            dialects.iter().map(|dialect| dialect.get(rule.name)).collect::<Result<Vec<_>, _>>()
        };
        let settings = rules.iter().map(settings).collect::<Result<Vec<_>, _>>()?;
        let rows = rules.iter().zip(&settings);
        let text = if self.ron {
            dialects[0].to_ron()
        } else if self.json {
            let object = |(column, name): (usize, _)| {
                let rules: serde_json::Map<_, _> =
                    rows.clone().map(|(rule, row)| (rule.name.into(), json!(row[column]))).collect();
                format!("{}\n", json!({"dialect": name, "rules": rules}))
            };
            names.iter().enumerate().map(object).collect()
        } else if is_one {
            let line = |(rule, row): (&Rule, &Vec<Setting>)| {
                vec![
                    format!("{}={}", rule.name, row[0]),
                    format!("{}: {}", rule.about, meaning(rule, row[0])),
                ]
            };
            Table(rows.map(line).collect()).terminal(str::to_string)
        } else {
            let heading = ["rule"].iter().chain(&names).chain(&["values"]).map(ToString::to_string).collect();
            let line = |(rule, row): (&Rule, &Vec<Setting>)| {
                let values: Vec<_> = rule.settings.iter().map(Setting::to_string).collect();
                [rule.name.into()]
                    .into_iter()
                    .chain(row.iter().map(Setting::to_string))
                    .chain([values.join(" ")])
                    .collect()
            };
            Table([heading].into_iter().chain(rows.map(line)).collect()).terminal(str::to_string)
        };
        console::print(&text)?;
        Ok(Status::Success)
    }
}

/// The rules of these names, or all for none.
pub(super) fn rules_named(names: &[String]) -> Result<Vec<Rule>> {
    names.iter().try_for_each(|name| Dialect::LLVM.get(name).map(drop))?;
    let is_named = |rule: &Rule| names.is_empty() || names.iter().any(|name| name == rule.name);
    Ok(RULES.iter().copied().filter(is_named).collect())
}

fn meaning(rule: &Rule, setting: Setting) -> &'static str {
    match setting {
        Setting::Poison => "poison",
        Setting::Ub => "undefined behaviour",
        Setting::Wrap => "the low bits of the true result",
        Setting::Zero if rule.name == "division_by_zero" => "x / 0 is 0, and x % 0 is x",
        Setting::Zero => "0",
        Setting::Trap => "a trap",
        Setting::Mask => "the amount is taken modulo the register's width",
        Setting::LowByte => "the low 8 bits of the amount are used",
        Setting::Nondeterministic => "it may go either way",
        Setting::Allowed => "allowed",
        Setting::Undef => "undef",
        Setting::Kept => "it is kept",
        Setting::Lost => "it may be lost",
        Setting::Exposed => "any whose address was exposed",
        Setting::Integers => "the one that the integer came from",
        Setting::None => "whichever lies at the address",
        Setting::On => "breaking them is undefined behaviour",
        Setting::Off => "ignored",
        Setting::Saturate => "the nearest integer that fits, and 0 for a NaN",
        Setting::Minimum => "only the top bit is set",
    }
}
