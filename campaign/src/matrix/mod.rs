//! Which rewrites hold under which rules, and which no rules allow together.
//!
//! A [`Row`] is a rewrite with the pairs of functions that put it to the test. Nothing here knows what a
//! pass does or what a rule means: every answer comes from the checker.

mod conflicts;
mod row;
mod search;

pub use conflicts::{Compromise, Conflict, Conflicts, Obstacle};
pub use row::{Cell, Failure, Pair, Programs, Row};

use irref_semantics::{Dialect, Options};
use rayon::prelude::*;

/// For each row, its cell under each dialect. Counterexamples are reduced, and name the pass at fault.
pub fn cells(rows: &[Row], dialects: &[Dialect], options: &Options) -> Vec<Vec<Cell>> {
    let cell = |row: &Row, &dialect| {
        let options = Options { dialect, ..options.clone() };
        match row.judge(&options) {
            Cell::Fails(failure) => {
                let failure = row.reduce(*failure, &options);
                Cell::Fails(Failure { blame: row.blame(&failure, &options), ..failure }.into())
            }
            other => other,
        }
    };
    rows.par_iter().map(|row| dialects.par_iter().map(|dialect| cell(row, dialect)).collect()).collect()
}
