//! Campaigns from the outside: their programs, their findings, and what generated programs show of the judge.

mod generator;
