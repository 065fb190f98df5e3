//! The sets of rewrites that no dialect allows together, and the rules over which they disagree.

use super::row::{Cell, Row};
use super::search::{Atlas, Point, Region};
use irref_semantics::{Dialect, Options, Rule, Setting, Verdict};
use rayon::prelude::*;

pub struct Conflicts {
    /// The smallest first.
    pub conflicts: Vec<Conflict>,
    /// The largest first.
    pub compromises: Vec<Compromise>,
    /// The rows that took no part, since the checker cannot decide them under the given dialect.
    pub undecided: Vec<(String, Verdict)>,
}

/// Rows that hold together under no dialect, though they do once any one is left out.
pub struct Conflict {
    pub rows: Vec<String>,
    /// Every dialect meets one of these.
    pub obstacles: Vec<Obstacle>,
}

/// The dialects under which one counterexample to a row stands.
pub struct Obstacle {
    pub row: String,
    /// Each rule that matters, with the settings that the counterexample needs.
    pub conditions: Vec<(&'static str, Vec<Setting>)>,
}

/// A dialect whose allowed rows no other dialect improves on.
pub struct Compromise {
    /// Where it differs from the given dialect.
    pub changes: Vec<(&'static str, Setting)>,
    pub forbidden: Vec<String>,
}

/// The dialects that differ from `base` in some rules. Each rule's settings begin with the base's.
struct Space {
    base: Dialect,
    rules: Vec<(&'static str, Vec<Setting>)>,
}

impl Space {
    fn new(base: Dialect, rules: &[Rule]) -> Space {
        let axis = |rule: &Rule| {
            let mut settings = rule.settings.to_vec();
            settings.sort_by_key(|&setting| base.get(rule.name) != Ok(setting));
            (rule.name, settings)
        };
        Space { base, rules: rules.iter().map(axis).collect() }
    }

    fn changes(&self, point: &Point) -> Vec<(&'static str, Setting)> {
        let changed = self.rules.iter().zip(point).filter(|(_, value)| **value != 0);
        changed.map(|((rule, settings), &value)| (*rule, settings[value])).collect()
    }

    fn dialect(&self, point: &Point) -> Dialect {
        let mut dialect = self.base;
        for (rule, setting) in self.changes(point) {
            dialect.set(rule, &setting.to_string()).expect("a rule takes its own settings");
        }
        dialect
    }

    fn conditions(&self, region: &Region) -> Vec<(&'static str, Vec<Setting>)> {
        let bounded = self.rules.iter().zip(&region.0).filter(|(_, inside)| inside.contains(&false));
        let condition = |((rule, settings), inside): (&(_, Vec<Setting>), &Vec<bool>)| {
            (
                *rule,
                settings.iter().zip(inside).filter(|(_, inside)| **inside).map(|(each, _)| *each).collect(),
            )
        };
        bounded.map(condition).collect()
    }
}

impl Conflicts {
    /// Searches the dialects that differ from `options.dialect` in any of `rules`.
    pub fn find(rows: &[Row], rules: &[Rule], options: &Options) -> Conflicts {
        let (rows, undecided): (Vec<_>, Vec<_>) =
            rows.par_iter().partition_map(|row| match row.judge(options) {
                Cell::Undecided(verdict) => rayon::iter::Either::Right((row.name.clone(), verdict)),
                _ => rayon::iter::Either::Left(row),
            });
        let space = Space::new(options.dialect, rules);
        let shape: Vec<_> = space.rules.iter().map(|(_, settings)| settings.len()).collect();
        let at = |point: &Point| Options { dialect: space.dialect(point), ..options.clone() };
        let atlas = Atlas::explore(&shape, rows.len(), |row, point| {
            let Cell::Fails(failure) = rows[row].judge(&at(point)) else { return None };
            // A small counterexample leans on few rules, so its region is large.
            let failure = rows[row].reduce(*failure, &at(point));
            let ([source, target], inputs) = (failure.pair.subjects(), &failure.counterexample.inputs);
            let replays = |probe: &Point| irref_semantics::replay(source, target, inputs, &at(probe));
            Some(Region::around(&shape, point, |probe| replays(probe).counterexample().is_some()))
        });

        let name = |&row: &usize| rows[row].name.clone();
        let obstacle = |(row, region)| Obstacle { row: name(&row), conditions: space.conditions(region) };
        let conflict = |set| Conflict {
            obstacles: atlas.cover(&shape, &set).into_iter().map(obstacle).collect(),
            rows: set.iter().map(name).collect(),
        };
        let compromise = |(allowed, point): &(super::search::Rows, Point)| Compromise {
            changes: space.changes(point),
            forbidden: (0..rows.len()).filter(|row| !allowed.contains(row)).map(|row| name(&row)).collect(),
        };
        Conflicts {
            conflicts: atlas.conflicts().into_iter().map(conflict).collect(),
            compromises: atlas.allowed.iter().map(compromise).collect(),
            undecided,
        }
    }
}
