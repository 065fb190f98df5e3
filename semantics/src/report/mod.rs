//! From terms and a model to plain data that people can read.

mod behaviours;
mod blame;
mod counterexample;
mod drawing;
mod values;

pub(crate) use counterexample::Witness;

use crate::machine::Outcome;
use crate::program::{Program, Site};
use crate::{Note, Side};
use irref_terms::{Model, Term};

/// One side's outcome, with every choice made.
#[derive(Clone, Copy)]
pub(crate) struct Reading<'r, 'a> {
    pub program: &'r Program<'a>,
    pub outcome: &'r Outcome<'a>,
    pub side: Side,
    pub model: &'r Model,
}

impl Reading<'_, '_> {
    fn holds(&self, condition: Term) -> bool {
        self.model.eval(condition).is_true()
    }

    fn number(&self, term: Term) -> u64 {
        self.model.eval(term).to_u64().unwrap_or(u64::MAX)
    }

    fn note(&self, site: Site, text: impl Into<String>) -> Note {
        Note { side: self.side, at: self.program.location(site), text: text.into() }
    }
}
