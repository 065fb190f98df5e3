//! Fuzzing campaigns: the generator, the mutator, the reducer, findings and their report.
//!
//! A [`Campaign`] draws a plan for each batch from its [`Aim`], has a [`Court`] try the programs, and files
//! one reduced [`Finding`] for each [`Cause`].
//!
//! Invariants:
//! - Every program that leaves this crate is valid IR.
//! - A seed decides the programs, however many threads or machines share the work.
//! - A file or a finding is written whole or not at all.
//! - Only a [`Toolchain`] names programs to run or libraries to load, and none is ever read from a file.
#![forbid(unsafe_code)]

mod account;
mod batch;
mod blame;
mod breed;
mod campaign;
mod cause;
mod corpus;
mod dated;
mod demonstration;
mod dice;
mod edit;
mod error;
mod finding;
pub mod fuzzer;
pub mod generate;
mod handover;
pub mod html;
pub mod matrix;
mod merge;
pub mod mutate;
mod pipelines;
mod plan;
mod progress;
mod record;
pub mod reduce;
mod replay;
mod shape;
mod store;
mod toolchain;
mod triage;
mod trial;

pub use account::Account;
pub use blame::{Blame, blame};
pub use campaign::{Campaign, News, Shard};
pub use cause::Cause;
pub use corpus::Corpus;
pub use dice::Dice;
pub use error::{Error, Result};
pub use finding::Finding;
pub use merge::merge;
pub use plan::{Aim, Steps};
pub use progress::{Counts, Progress, Sightings, Tally, Usage};
pub use record::{Record, Shelf, causes_in};
pub use replay::Replay;
pub use toolchain::{Recipe, Toolchain};
pub use trial::{Case, Court, Outcome, Ruling};
