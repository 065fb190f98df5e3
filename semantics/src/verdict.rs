//! What a run or a check concludes. Everything here is plain data, ready to print.

use crate::Inputs;
use irref_ir::{BlockId, Name, Place};

#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Refinement holds for every input and every choice.
    Proved {
        /// The source is UB on every input.
        vacuous: bool,
    },
    Tested(Coverage),
    Fails(Box<Counterexample>),
    Inconclusive(String),
    Unsupported(Unsupported),
}

impl Verdict {
    /// The word for it in reports.
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Proved { .. } => "proved",
            Verdict::Tested(_) => "tested",
            Verdict::Fails(_) => "fails",
            Verdict::Inconclusive(_) => "inconclusive",
            Verdict::Unsupported(_) => "unsupported",
        }
    }

    /// Whether it is `proved` or `tested`.
    pub fn holds(&self) -> bool {
        matches!(self, Verdict::Proved { .. } | Verdict::Tested(_))
    }

    pub fn counterexample(&self) -> Option<&Counterexample> {
        match self {
            Verdict::Fails(counterexample) => Some(counterexample),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    pub inputs: u64,
    /// The inputs on which the source binds the target.
    pub defined: u64,
    /// The function's blocks that were reached, and those that its control flow can reach.
    pub source_blocks: [usize; 2],
    /// Both are 0 for machine code.
    pub target_blocks: [usize; 2],
    /// How far the check went, and so why this is no proof.
    pub limit: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Side {
    Source,
    Target,
}

/// An instruction.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    pub function: Name,
    pub block: BlockId,
    /// The position in the block.
    pub index: usize,
    pub place: Place,
}

/// A construct that has no semantics here.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{construct} on line {}", place.line)]
pub struct Unsupported {
    pub construct: String,
    pub side: Side,
    pub place: Place,
}

/// A remark on an instruction, such as `-128 + -1 overflows` or `freed here`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Note {
    pub side: Side,
    pub at: Location,
    pub text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, strum::Display, strum::EnumString)]
#[strum(serialize_all = "lowercase")]
pub enum End {
    Return,
    Exit,
    Trap,
    Diverge,
    Ub,
    /// An exception leaves the function.
    Unwind,
    /// An unknown call does not come back.
    Halt,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Behaviour {
    /// The text printed up to the end.
    pub output: String,
    /// The unknown calls and volatile accesses, in order, such as `call @f(1, poison)`.
    pub events: Vec<String>,
    pub end: End,
    /// The result or exit status, as a constant without its type. In a set too large to list, a
    /// description such as `any i32`.
    pub value: Option<String>,
    /// For UB or a trap: the instruction and why, then the instructions that it conflicts with.
    pub notes: Vec<Note>,
    /// For UB or a trap: the calls that were running, innermost first.
    pub stack: Vec<Location>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BehaviourSet {
    pub behaviours: Vec<Behaviour>,
    /// False where there may be others.
    pub complete: bool,
    /// Why there may be, if that is known.
    pub limit: Option<&'static str>,
    /// How many behaviours there are, in decimal, where they are too many to list and the number is known.
    pub count: Option<String>,
}

/// The way in which the target leaves the source's set.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display, serde::Serialize, serde::Deserialize)]
#[strum(serialize_all = "kebab-case")]
#[serde(rename_all = "snake_case")]
pub enum Mismatch {
    /// The target is UB.
    Ub,
    /// It ends in another way: it traps, diverges or unwinds.
    End,
    /// Its calls, volatile accesses or output differ.
    Events,
    Poison,
    /// Its result may take more values, each time it is used.
    Undef,
    Value,
    Memory,
    /// The function is gone, or has another type.
    Signature,
    /// Machine code broke a promise of the calling convention.
    Abi,
}

/// A named value, as a constant without its type. A pointer reads like `&block1+8` or `&@g`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    /// With its sigil.
    pub name: String,
    pub value: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Counterexample {
    pub mismatch: Mismatch,
    /// One line, such as `the target is poison where the source is 127`.
    pub message: String,
    /// All that [`replay`](crate::replay) needs.
    pub inputs: Inputs,
    pub arguments: Vec<Binding>,
    /// A drawing of the memory that the programs start with, line by line.
    pub memory: Vec<String>,
    /// What else the world does, such as `@f returns 3` or `vscale is 2`.
    pub world: Vec<String>,
    pub target: Behaviour,
    pub source: BehaviourSet,
    /// The first is the instruction most to blame.
    pub notes: Vec<Note>,
    /// The last value of each instruction of the function that ran, in the source and in the target.
    pub values: [Vec<Binding>; 2],
    /// The callee in which the two sides part, if they do so in one that both define.
    pub callee: Option<Name>,
}

impl Counterexample {
    /// One that needs no input, such as a change of signature.
    pub fn bare(mismatch: Mismatch, message: String) -> Counterexample {
        Counterexample {
            mismatch,
            message,
            inputs: Inputs::default(),
            arguments: Vec::new(),
            memory: Vec::new(),
            world: Vec::new(),
            target: Behaviour::of(End::Return),
            source: BehaviourSet::default(),
            notes: Vec::new(),
            values: Default::default(),
            callee: None,
        }
    }
}

impl Behaviour {
    /// One with no output, events or value.
    pub fn of(end: End) -> Behaviour {
        let (output, events) = Default::default();
        Behaviour { output, events, end, value: None, notes: Vec::new(), stack: Vec::new() }
    }
}
