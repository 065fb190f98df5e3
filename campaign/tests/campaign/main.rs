//! Campaigns from the outside: their programs, their findings, and what generated programs show of the judge.

mod campaigns;
mod generator;
mod properties;
mod wrong;
