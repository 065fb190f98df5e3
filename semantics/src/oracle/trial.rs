//! What passes between the oracle and whoever runs machine code.
//!
//! A value is a list of scalars: one, or the elements of a vector, or the leaves of an aggregate. A float
//! is its encoding, and a pointer its address.

use crate::Inputs;
use irref_ir::{Bits, Name};
use std::ops::Range;

/// The real memory in which the blocks lie that arguments point at.
pub const WINDOW: Range<u64> = 0x4000_0000..0x4002_0000;

/// How many unknown calls at the start of a trial may read or write memory.
pub const ACTIVE_CALLS: usize = 8;

/// Real memory: part of [`WINDOW`], or a global variable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Region {
    pub address: u64,
    pub bytes: Vec<u8>,
    /// Whether the source may write to it.
    pub writable: bool,
}

/// A call of a function that the module only declares, with its arguments or with its result.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Exchange {
    pub callee: Name,
    pub scalars: Vec<Bits>,
    /// With arguments, the trial's blocks as the callee found them, if it [looks](Trial::callees_look).
    /// With a result, the blocks that the callee overwrites.
    pub memory: Vec<Region>,
}

/// One input on which the source binds the machine code.
#[derive(Clone, Debug)]
pub struct Trial {
    pub args: Vec<Vec<Bits>>,
    /// To be written before the call, and read back after it.
    pub blocks: Vec<Region>,
    /// What unknown functions return. A call gets the first unused answer of its callee, or else the last
    /// one again, or else anything.
    pub answers: Vec<Exchange>,
    /// Whether any of the first [`ACTIVE_CALLS`] unknown calls reads memory.
    pub callees_look: bool,
    /// How many instructions the source ran.
    pub steps: u64,
    pub inputs: Inputs,
    /// The one result, if the source does nothing but return it.
    pub(super) expected: Option<Vec<Bits>>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Ending {
    Return(Vec<Bits>),
    /// Any fatal signal.
    Trap,
    Exit(i32),
    Timeout,
    /// It broke this promise of the calling convention.
    Broken(String),
}

/// What machine code did in a trial.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Observed {
    pub end: Ending,
    /// Its calls of functions that are not [modelled](crate::is_modelled), with all their arguments.
    pub calls: Vec<Exchange>,
    pub output: Vec<u8>,
    /// The bytes of each of the trial's blocks afterwards.
    pub blocks: Vec<Vec<u8>>,
}
